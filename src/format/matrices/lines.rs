//! Matrices as plain text: a name and then 16 numbers, on one line or on several.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use glam::DMat4;

use super::entry::{Entry, Item, Label};
use super::syntax::{Line, parse_line, trailing_numbers, words};
use crate::figure::Figure;
use crate::file::{Diagnostic, decode};

const MAX_LINE_BYTES: usize = 1 << 16;
const CURE: &str = "write a name and then 16 numbers, column after column, with decimal points";

/// A matrix whose numbers may not all have been read.
struct Pending {
    name: String,
    is_known: bool,
    numbers: Vec<f64>,
    label: Option<Label>,
    line: usize,
    text: String,
}

pub(super) struct LineItems {
    path: PathBuf,
    input: Box<dyn BufRead>,
    figure: Figure,
    line: usize,
    pending: Option<Pending>,
    /// A frame's start, which waits for the matrix before it to be returned.
    next_frame: Option<Label>,
}

impl LineItems {
    pub(super) fn new(path: &Path, input: Box<dyn BufRead>, figure: &Figure) -> Self {
        Self {
            path: path.to_owned(),
            input,
            figure: figure.clone(),
            line: 0,
            pending: None,
            next_frame: None,
        }
    }

    fn read_line(&mut self) -> Result<Option<String>, Diagnostic> {
        let mut bytes = Vec::with_capacity(256);
        let read = (self.input.by_ref().take(MAX_LINE_BYTES as u64)).read_until(b'\n', &mut bytes);
        let length = read.map_err(|error| Diagnostic::io(&self.path, "read", &error))?;
        self.line += 1;
        let mut text = decode(bytes);
        text.truncate(text.trim_end().len());
        if length == MAX_LINE_BYTES {
            return Err(self.error("the line exceeds the limit of 64 KiB", self.line, &text));
        }
        Ok((length > 0).then_some(text))
    }

    fn error(&self, cause: impl Into<String>, line: usize, text: &str) -> Diagnostic {
        Diagnostic::new(&self.path, cause, CURE).on_line(line, text, 0..text.len())
    }

    fn next_item(&mut self) -> Result<Option<Item>, Diagnostic> {
        loop {
            if let Some(label) = self.next_frame.take() {
                return Ok(Some(Item::Frame(label)));
            }
            let Some(text) = self.read_line()? else {
                return self
                    .pending
                    .take()
                    .map_or(Ok(None), |last| self.finish(last));
            };
            let finished = match (parse_line(&text, &self.figure), &mut self.pending) {
                (Line::Blank, _) => None,
                (Line::Frame(label), pending) => {
                    self.next_frame = Some(label);
                    pending.take()
                }
                (Line::Numbers(more), Some(pending)) if pending.numbers.len() < 16 => {
                    pending.numbers.extend(more);
                    None
                }
                (Line::Numbers(_), _) => {
                    return Err(self.error("these numbers have no name", self.line, &text));
                }
                (
                    Line::Named {
                        name,
                        is_known,
                        numbers,
                        label,
                    },
                    pending,
                ) => pending.replace(Pending {
                    name: name.to_owned(),
                    is_known,
                    numbers,
                    label,
                    line: self.line,
                    text: text.clone(),
                }),
            };
            if let Some(item) = finished.map(|own| self.finish(own)).transpose()?.flatten() {
                return Ok(Some(item));
            }
        }
    }

    /// The matrix, or `None` if the line was a heading or some other output of the program.
    fn finish(&self, pending: Pending) -> Result<Option<Item>, Diagnostic> {
        let Pending {
            name,
            numbers,
            line,
            text,
            ..
        } = &pending;
        if !pending.is_known {
            let words = words(text);
            let count = words.iter().filter(|word| word.value.is_some()).count();
            // A heading may number its columns.
            let counts_up =
                numbers.len() == 16 && numbers.windows(2).all(|own| own[1] == own[0] + 1.0);
            if count.max(numbers.len()) < 8 || counts_up {
                return Ok(None);
            }
            let mut after_name = words
                .iter()
                .skip_while(|own| own.value.is_some())
                .skip_while(|own| own.value.is_none());
            if let Some(word) = after_name
                .find(|word| word.value.is_none())
                .filter(|_| numbers.len() < 16)
            {
                let error = Diagnostic::new(
                    &self.path,
                    format!("\"{}\" is not a number", word.text),
                    CURE,
                );
                return Err(error.on_line(*line, text, word.start..word.start + word.text.len()));
            }
            if trailing_numbers(&words).len() > 18 {
                return Err(self.error(
                    format!("the line has {count} numbers, and a matrix has 16"),
                    *line,
                    text,
                ));
            }
        }
        let Ok(numbers) = <[f64; 16]>::try_from(&numbers[..]) else {
            let cause = format!(
                "\"{name}\" has {} numbers, and a matrix has 16",
                numbers.len()
            );
            return Err(self.error(cause, *line, text));
        };
        Ok(Some(Item::Matrix(Entry {
            name: pending.name,
            matrix: DMat4::from_cols_array(&numbers),
            label: pending.label,
            line: pending.line,
        })))
    }
}

impl Iterator for LineItems {
    type Item = Result<Item, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_item().transpose()
    }
}
