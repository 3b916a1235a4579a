//! Takes apart one line of a text file of matrices.
//!
//! Programs print these in many ways, so any punctuation may separate the numbers. A name may hold
//! spaces, punctuation and digits too, so the figure's own names decide where it ends.

use std::ops::RangeInclusive;

use super::entry::Label;
use crate::figure::Figure;
use crate::file::number;

/// What libraries print around numbers, and the second half of Windows's `-nan(ind)`.
const WRAPPERS: [&str; 7] = [
    "array",
    "mat4",
    "mat4x4",
    "dmat4x4",
    "np.float32",
    "np.float64",
    "ind",
];

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;:=|()[]{}\"'".contains(letter)
}

/// A word of a line: where it starts, and its value if it is a number.
pub(super) struct Word<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
    pub(super) value: Option<f64>,
}

pub(super) fn words(line: &str) -> Vec<Word<'_>> {
    let parse =
        |text: &str| number::recorded(text).or_else(|| number::finite(text.strip_suffix('f')?));
    let word = |text| Word {
        text,
        start: str::as_ptr(text).addr() - line.as_ptr().addr(),
        value: parse(text),
    };
    let mut words = Vec::new();
    for text in line.split(is_separator).filter(|text| !text.is_empty()) {
        let whole = word(text);
        if whole.value.is_none() && number::unglued(text).all(|part| parse(part).is_some()) {
            words.extend(number::unglued(text).map(word));
        } else if words.is_empty() || !WRAPPERS.contains(&text) {
            words.push(whole);
        }
    }
    words
}

/// One line, taken apart.
pub(super) enum Line<'a> {
    Blank,
    Frame(Label),
    /// More numbers of the matrix before.
    Numbers(Vec<f64>),
    Named {
        name: &'a str,
        is_known: bool,
        numbers: Vec<f64>,
        label: Option<Label>,
    },
}

pub(super) fn parse_line<'a>(line: &'a str, figure: &Figure) -> Line<'a> {
    // Trying the whole line first lets a node's name look like a comment or a frame's number.
    if let Some(known) = known_node(line, &words(line), figure, None, 16..=16) {
        return known;
    }
    let decorated =
        words(line.trim_matches(|own: char| own.is_whitespace() || "#/-=*".contains(own)));
    if let (Some(label), [] | [Word { text: "of", .. }, _]) = label(&decorated, true) {
        return Line::Frame(label);
    }
    let is_comment = |(at, _): &(usize, char)| {
        ["#", "//", "%"]
            .iter()
            .any(|mark| line[*at..].starts_with(mark))
            && line[..*at]
                .chars()
                .next_back()
                .is_none_or(|own| is_separator(own) || own.is_numeric())
    };
    let line = &line[..line
        .char_indices()
        .find(is_comment)
        .map_or(line.len(), |(at, _)| at)];
    let all = words(line);
    let numbers = trailing_numbers(&all);
    if all.is_empty() {
        return Line::Blank;
    } else if numbers.len() == all.len() && all.len() <= 16 {
        return Line::Numbers(numbers);
    }
    let (label, rest) = label(&all, false);
    let counts = numbers.len().saturating_sub(3)..=numbers.len();
    let known = known_node(line, &all, figure, None, counts.clone())
        .or_else(|| known_node(line, rest, figure, Some(label?), counts));
    known.unwrap_or_else(|| {
        let label = label.filter(|_| rest.len() > 16);
        let own = if label.is_some() { rest } else { &all };
        let count = numbers.len().min(16).min(own.len() - 1);
        let last = &own[own.len() - count - 1];
        Line::Named {
            name: &line[own[0].start..last.start + last.text.len()],
            is_known: false,
            numbers: numbers[numbers.len() - count..].to_vec(),
            label,
        }
    })
}

pub(super) fn trailing_numbers(words: &[Word]) -> Vec<f64> {
    let mut numbers = Vec::from_iter(words.iter().rev().map_while(|word| word.value));
    numbers.reverse();
    numbers
}

/// The `words` as a node of the figure and then some numbers, as many as one of the `counts`.
fn known_node<'a>(
    line: &'a str,
    words: &[Word],
    figure: &Figure,
    label: Option<Label>,
    counts: RangeInclusive<usize>,
) -> Option<Line<'a>> {
    let numbers = trailing_numbers(words);
    // The longest name wins: "finger 2" and "finger" may both be nodes.
    let mut counts = counts.filter(|&count| count <= numbers.len() && count < words.len());
    counts.find_map(|count| {
        let (first, last) = (&words[0], &words[words.len() - count - 1]);
        let (start, end) = (first.start, last.start + last.text.len());
        // A name may begin or end with punctuation, as "arm[0]" does.
        let spans = [
            start..end,
            start..end + 1,
            start.saturating_sub(1)..end + 1,
            start.saturating_sub(1)..end,
        ];
        let mut names = spans.into_iter().filter_map(|span| line.get(span));
        Some(Line::Named {
            name: names.find(|name| figure.node_named(name).is_some())?,
            is_known: true,
            numbers: numbers[numbers.len() - count..].to_vec(),
            label,
        })
    })
}

/// The `frame 12`, `time 0.4` or both that the words start with, and the words after that. Before a
/// name, bare numbers will do: a frame, a time with a decimal point, or both.
fn label<'a, 'b>(
    mut words: &'a [Word<'b>],
    needs_keywords: bool,
) -> (Option<Label>, &'a [Word<'b>]) {
    let mut take = |keywords: &[&str], is_valid: &dyn Fn(&str) -> bool| {
        let is_keyword = |word: &Word| {
            keywords
                .iter()
                .any(|own| word.text.eq_ignore_ascii_case(own))
        };
        let rest = match words {
            [first, rest @ ..] if is_keyword(first) => rest,
            _ if needs_keywords => return None,
            _ => words,
        };
        let (value, rest) = rest.split_first().filter(|(word, _)| is_valid(word.text))?;
        words = rest;
        Some(value.text)
    };
    let seconds = |text: &str| number::finite(text.trim_end_matches('s')).filter(|&own| own >= 0.0);
    let frame =
        take(&["frame"], &|text| text.parse::<u64>().is_ok()).and_then(|own| own.parse().ok());
    let time = take(&["time", "t"], &|text| seconds(text).is_some()).and_then(seconds);
    if let [unit] = words
        && time.is_some()
        && unit.text == "s"
    {
        words = &[];
    }
    let label = Label { frame, time };
    (Some(label).filter(|&own| own != Label::default()), words)
}

/// Whether `text`, the start of a file, has named matrices, and so is no table of channels.
pub(super) fn has_matrix_lines(text: &str, figure: &Figure) -> bool {
    let lines = Vec::from_iter(
        text.split(['\n', '\r'])
            .filter(|own| !own.is_empty())
            .map(|line| parse_line(line, figure)),
    );
    lines.iter().enumerate().any(|(index, line)| match line {
        Line::Named {
            name,
            is_known,
            numbers,
            ..
        } => {
            let is_word = name.starts_with(char::is_alphabetic);
            match (numbers.len(), lines.get(index + 1)) {
                (16, _) => *is_known || is_word && index > 0,
                (0, Some(Line::Numbers(next))) => *is_known && next.len() >= 4,
                (count, _) => *is_known && is_word && count > 0,
            }
        }
        _ => false,
    })
}
