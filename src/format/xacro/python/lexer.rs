//! Splits an expression into tokens.

use super::error::{Error, Result};

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 29] = [
    "**", "//", "==", "!=", "<=", ">=", "<<", ">>", "+", "-", "*", "/", "%", "<", ">", "(", ")",
    "[", "]", "{", "}", ",", ":", ".", "=", "&", "|", "^", "~",
];
const KEYWORDS: [&str; 12] = [
    "and", "or", "not", "in", "is", "if", "else", "for", "lambda", "True", "False", "None",
];

#[derive(Clone, PartialEq)]
pub(super) enum Token<'a> {
    Int(i64),
    Float(f64),
    Text(String),
    Name(&'a str),
    /// An operator, a bracket or a keyword.
    Symbol(&'static str),
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_in_name)
}

/// Each token, with the text that it was read from.
pub(super) fn tokens(mut text: &str) -> Result<Vec<(Token<'_>, &str)>> {
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\\');
        let (token, length) = match text.as_bytes() {
            [] | [b'#', ..] => return Ok(tokens),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(text)?,
            [b'"' | b'\'', ..] => quoted(text)?,
            _ => word_or_symbol(text)?,
        };
        tokens.push((token, &text[..length]));
        text = &text[length..];
    }
}

fn word_or_symbol(text: &str) -> Result<(Token<'_>, usize)> {
    let word = &text[..text
        .find(|letter| !is_in_name(letter))
        .unwrap_or(text.len())];
    if word.starts_with("__") {
        return Err(Error::new(
            format!("the name \"{word}\" is not allowed, since nothing in a file is run"),
            "use no name that starts with two underscores",
        ));
    }
    let keyword = KEYWORDS.iter().find(|keyword| **keyword == word);
    match keyword.or_else(|| SYMBOLS.iter().find(|symbol| text.starts_with(**symbol))) {
        Some(symbol) => Ok((Token::Symbol(symbol), symbol.len())),
        None if word.is_empty() => Err(Error::invalid(format!(
            "\"{}\" cannot stand in an expression",
            &text[..text.ceil_char_boundary(1)]
        ))),
        None => Ok((Token::Name(word), word.len())),
    }
}

fn number(text: &str) -> Result<(Token<'_>, usize)> {
    let bytes = text.as_bytes();
    let radix = match bytes {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    };
    let digits_from = |start: usize| {
        start
            + bytes[start..]
                .iter()
                .take_while(|&&byte| char::from(byte).is_digit(radix) || byte == b'_')
                .count()
    };
    let mut end = digits_from(if radix == 10 { 0 } else { 2 });
    if radix == 10 && bytes.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    if radix == 10
        && let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] | [b'e' | b'E', b'0'..=b'9', ..] =
            bytes[end..]
    {
        end = digits_from(end + 2);
    }
    let digits = text[..end].replace('_', "");
    let whole = i64::from_str_radix(&digits[if radix == 10 { 0 } else { 2 }..], radix);
    let token = whole
        .map(Token::Int)
        .or_else(|_| digits.parse().map(Token::Float));
    Ok((
        token.map_err(|_| Error::invalid(format!("\"{digits}\" is not a number")))?,
        end,
    ))
}

fn quoted(text: &str) -> Result<(Token<'_>, usize)> {
    let (quote, mut value) = (char::from(text.as_bytes()[0]), String::new());
    let mut letters = text.char_indices().skip(1);
    while let Some((at, letter)) = letters.next() {
        match letter {
            _ if letter == quote => return Ok((Token::Text(value), at + 1)),
            '\\' => match letters.next().map(|(_, escaped)| escaped) {
                Some('n') => value.push('\n'),
                Some('t') => value.push('\t'),
                Some(same @ ('\\' | '\'' | '"')) => value.push(same),
                other => value.extend(['\\'].into_iter().chain(other)),
            },
            _ => value.push(letter),
        }
    }
    Err(Error::new(
        "a string has no closing quote",
        "add one; note that ${...} ends at the first }, even inside a string",
    ))
}
