//! Splits the lines of both files into words.

use crate::file::number;

/// The words of a line. Parentheses and commas are white space, and `#` starts a comment.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    // Windows prints values that are not finite as `1.#INF` and `-nan(ind)`.
    let is_comment = |&at: &usize| {
        !(line[..at].ends_with("1.") && line[at + 1..].starts_with(['I', 'Q', 'S', 'i', 'q', 's']))
    };
    let comment = memchr::memchr_iter(b'#', line.as_bytes()).find(is_comment);
    let words = line[..comment.unwrap_or(line.len())]
        .split(|letter: char| letter.is_ascii_whitespace() || letter == ',');
    words.flat_map(|word| {
        let is_nan =
            number::strip_word(word.trim_start_matches(['+', '-']).as_bytes(), b"nan(").is_some();
        word.split(move |letter| !is_nan && matches!(letter, '(' | ')'))
            .filter(|word| !word.is_empty())
    })
}
