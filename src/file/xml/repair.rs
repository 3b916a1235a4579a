//! Repairs XML that ROS or MuJoCo accepts but the standard forbids. Repairs preserve line numbers.

use std::collections::HashSet;
use std::ops::Range;

use roxmltree::Error;

/// Removes trailing padding and the XML declaration. The text is already decoded, and the
/// declaration is often misplaced after a blank line or a comment.
pub(super) fn trim(text: &mut String) {
    text.truncate(text.trim_end_matches(['\0', '\x1a']).len());
    if let Some(declaration) = between(&text[..root_start(text)], 0, "<?xml", "?>") {
        *text = blanked(text, [declaration]);
    }
}

/// Returns `text` with the cause of `error` repaired, or `None` if it cannot be repaired.
pub(super) fn repaired(text: &str, error: &Error) -> Option<String> {
    match error {
        Error::UnknownNamespace(prefix, _) => {
            let root = root_start(text);
            let name_end = root + text[root..].find([' ', '\t', '\n', '/', '>'])?;
            let (before, after) = text.split_at(name_end);
            Some(format!("{before} xmlns:{prefix}=\"urn:{prefix}\"{after}"))
        }
        // The standard forbids `--` in a comment, but ROS accepts it, and rows of dashes are
        // common.
        Error::InvalidComment(_) => {
            let comment = |from| between(text, from, "<!--", "-->");
            let repaired = blanked(
                text,
                std::iter::successors(comment(0), |last| comment(last.end)),
            );
            (repaired != text).then_some(repaired)
        }
        Error::MalformedEntityReference(_) | Error::UnknownEntityReference(..) => {
            Some(with_ampersands_escaped(text)).filter(|repaired| repaired != text)
        }
        Error::InvalidChar(b'"' | b'\'', b'<', _) => {
            Some(with_less_than_escaped(text)).filter(|repaired| repaired != text)
        }
        _ => None,
    }
}

/// Escapes each `<` in a value. A value that lacks its closing quote is left to be reported.
fn with_less_than_escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let mut rest = line;
        while let Some((before, after)) = rest.split_once('=') {
            escaped.extend([before, "="]);
            rest = after;
            if let Some(quote @ ('"' | '\'')) = after.chars().next()
                && let Some((value, after)) = after[1..].split_once(quote)
                && after.starts_with([' ', '\t', '\n', '/', '>'])
            {
                escaped += &format!("{quote}{}{quote}", value.replace('<', "&lt;"));
                rest = after;
            }
        }
        escaped += rest;
    }
    escaped
}

/// Escapes each `&` that starts no known reference, as in `a & b` or in a URL.
fn with_ampersands_escaped(text: &str) -> String {
    const LONGEST_NAME: usize = 200;
    let declarations = text[..root_start(text)].split("<!ENTITY").skip(1);
    let declared = declarations.filter_map(|rest| rest.split_ascii_whitespace().next());
    let known: HashSet<&str> = declared
        .chain(["amp", "lt", "gt", "quot", "apos"])
        .collect();
    let mut pieces = text.split('&');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece[..piece.floor_char_boundary(LONGEST_NAME)]
            .split_once(';')
            .map(|(name, _)| name);
        let is_reference = name.is_some_and(|name| name.starts_with('#') || known.contains(name));
        escaped.extend([if is_reference { "&" } else { "&amp;" }, piece]);
    }
    escaped
}

/// The first range of `text` after `from` that starts with `open` and ends with `close`.
fn between(text: &str, from: usize, open: &str, close: &str) -> Option<Range<usize>> {
    let start = from + text[from..].find(open)?;
    let inside = start + open.len();
    Some(start..inside + text[inside..].find(close)? + close.len())
}

/// Removes each range from `text`, but keeps its newlines.
fn blanked(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut kept, mut from) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        kept.push_str(&text[from..range.start]);
        from = range.end;
        kept.extend(text[range].matches('\n'));
    }
    kept + &text[from..]
}

/// The offset of the root element: the first `<` that is not part of a comment, a processing
/// instruction or a declaration.
pub(super) fn root_start(text: &str) -> usize {
    let mut from = 0;
    while let Some(start) = text[from..].find('<').map(|at| from + at) {
        let end = match &text.as_bytes()[start + 1..] {
            [b'!', b'-', b'-', ..] => between(text, start, "<!--", "-->").map(|found| found.end),
            [b'?', ..] => between(text, start, "<?", "?>").map(|found| found.end),
            [b'!', ..] => declaration_length(&text[start..]).map(|length| start + length),
            _ => return start,
        };
        from = end.unwrap_or(text.len());
    }
    text.len()
}

/// The distance to the `>` that ends a declaration, or to the `[` that opens a DOCTYPE's subset.
fn declaration_length(text: &str) -> Option<usize> {
    let mut quote = None;
    text.bytes().position(|byte| {
        match quote {
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            Some(open) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && matches!(byte, b'>' | b'[')
    })
}
