//! Keeps the rows of a long recording away from the TOML parser, which needs some 400 bytes for
//! each number. They are blanked out before it runs, and later read straight from the text.

use std::borrow::Cow;
use std::ops::Range;

use toml_edit::{Document, Item, TableLike, TomlError, Value};

/// A shorter list is left to the parser.
const MIN_BYTES: usize = 64 << 10;

pub(super) type RigDocument<'a> = Document<Cow<'a, str>>;

/// Parses a rig. A long list of rows appears empty, with the span that it has in `text`.
pub(super) fn parse(text: &str) -> Result<RigDocument<'_>, TomlError> {
    let lists = long_lists(text);
    if !lists.is_empty() {
        let (mut blanked, mut end) = (String::with_capacity(text.len()), 0);
        for list in &lists {
            blanked.push_str(&text[end..list.start + 1]);
            blanked.extend(std::iter::repeat_n(' ', list.len() - 2));
            end = list.end - 1;
        }
        let document = Document::parse(Cow::Owned(blanked + &text[end..]))?;
        // Text that only looks like rows, as in a string, must not stay blanked.
        let mut found = Vec::new();
        find_rows(document.as_item(), &mut Vec::new(), &mut found);
        if lists.iter().all(|list| found.contains(list)) {
            return Ok(document);
        }
    }
    Document::parse(Cow::Borrowed(text))
}

/// The brackets, commas and words of a list, without its comments.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter.is_ascii_whitespace();
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_gap);
        while text.starts_with('#') {
            text = text.split_once('\n')?.1.trim_start_matches(is_gap);
        }
        let word = text.find(|letter| is_gap(letter) || "[],#".contains(letter));
        let token;
        (token, text) = text.split_at_checked(word.unwrap_or(text.len()).max(1))?;
        Some(token)
    })
}

/// Each long list of lists of plain numbers that follows `rows =`, with its brackets.
fn long_lists(text: &str) -> Vec<Range<usize>> {
    let list_at = |(at, key): (usize, &str)| {
        let list = text[at + key.len()..]
            .trim_ascii_start()
            .strip_prefix('=')?
            .trim_ascii_start();
        let (start, mut depth, mut follows_item) = (text.len() - list.len(), 0, false);
        for token in tokens(list) {
            // A comma goes after each item and nowhere else. The parser reports any other.
            if token != "]" && (token == ",") != follows_item {
                break;
            }
            follows_item = !matches!(token, "[" | ",");
            match (token, depth) {
                (",", _) => {}
                ("[", 0 | 1) => depth += 1,
                ("]", 2) => depth -= 1,
                ("]", 1) => {
                    return Some(start..start + (token.as_ptr().addr() - list.as_ptr().addr()) + 1);
                }
                (word, 2) if word.bytes().all(|byte| b"0123456789+-.eE".contains(&byte)) => {}
                _ => break,
            }
        }
        None
    };
    let mut lists: Vec<Range<usize>> = Vec::new();
    for found in text
        .match_indices("rows")
        .filter(|_| text.len() > MIN_BYTES)
    {
        if lists.last().is_none_or(|last| last.end <= found.0) {
            lists.extend(list_at(found).filter(|list| list.len() > MIN_BYTES));
        }
    }
    lists
}

/// Adds the span of each recording's `rows` below `item`, which is at `path`.
fn find_rows<'a>(item: &'a Item, path: &mut Vec<&'a str>, found: &mut Vec<Range<usize>>) {
    if matches!(path[..], [.., owner, "recording", "rows"] if !["keys", "relative"].contains(&owner))
    {
        found.extend(item.span());
    }
    let in_list = item
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_inline_table)
        .map(|table| table as &dyn TableLike);
    let in_headers = item
        .as_array_of_tables()
        .into_iter()
        .flatten()
        .map(|table| table as &dyn TableLike);
    for (key, inner) in item
        .as_table_like()
        .into_iter()
        .chain(in_list)
        .chain(in_headers)
        .flat_map(TableLike::iter)
    {
        path.push(key);
        find_rows(inner, path, found);
        path.pop();
    }
}
