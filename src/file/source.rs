//! Decodes a file's text, and makes diagnostics that point into it.

use std::ops::Range;
use std::path::PathBuf;

use super::Diagnostic;

/// Decodes UTF-16 if a byte order mark says so, else UTF-8, and falls back on Latin-1. The mark is
/// removed.
pub(crate) fn decode(mut bytes: Vec<u8>) -> String {
    let utf16 = |pairs: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = pairs.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units)
            .map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    };
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => return utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => return utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes)
        .unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect())
}

/// `text` as UTF-8, with the line ends and the byte order mark of the `old` file.
pub(crate) fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    const MARK: &str = "\u{feff}";
    let mark = if old.starts_with(MARK.as_bytes()) {
        MARK
    } else {
        ""
    };
    let line_end = if old.contains(&b'\r') { "\r\n" } else { "\n" };
    [mark, &text.replace('\n', line_end)].concat().into_bytes()
}

/// The text of a file, with line endings normalised to LF.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

impl Source {
    pub(crate) fn new(path: impl Into<PathBuf>, text: String) -> Self {
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text
        };
        Self {
            path: path.into(),
            text,
        }
    }

    /// The line that contains the byte offset `at`.
    pub(crate) fn line_at(&self, at: usize) -> &str {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(at));
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        &self.text[start..before.len() + after.find('\n').unwrap_or(after.len())]
    }

    /// The number of the line that contains the byte offset `at`, counted from 1.
    pub(crate) fn line_number(&self, at: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..at.min(self.text.len())]).count() + 1
    }

    /// A diagnostic about the bytes `fault` of the text.
    pub(crate) fn at(
        &self,
        fault: Range<usize>,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Diagnostic {
        let start = self.text.floor_char_boundary(fault.start);
        let before = &self.text[..start];
        let line_start = before.rfind('\n').map_or(0, |end| end + 1);

        Diagnostic::new(&self.path, cause, cure).on_line(
            self.line_number(start),
            self.line_at(start),
            start - line_start..fault.end.saturating_sub(line_start),
        )
    }

    /// A diagnostic about `token`, which is a slice of the text.
    pub(crate) fn about(
        &self,
        token: &str,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Diagnostic {
        self.at(self.range_of(token), cause, cure)
    }

    /// Where `token`, which is a slice of the text, lies in it.
    pub(crate) fn range_of(&self, token: &str) -> Range<usize> {
        let start = token
            .as_ptr()
            .addr()
            .saturating_sub(self.text.as_ptr().addr())
            .min(self.text.len());
        start..start + token.len()
    }
}
