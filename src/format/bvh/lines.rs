//! Reads a file line by line through one small buffer, so that a long capture is never in memory
//! as text. LF, CRLF and a lone CR each end a line.

use std::io::{Cursor, Read};
use std::ops::Range;
use std::path::Path;

use crate::file::{Diagnostic, Store, decode};

const BLOCK: usize = 1 << 20;

pub(super) struct Lines<'a> {
    pub(super) path: &'a Path,
    input: Box<dyn Read>,
    buffer: Vec<u8>,
    /// The part of `buffer` that has been read but not yet returned as lines.
    unread: Range<usize>,
    current: Range<usize>,
    number: usize,
    ended_in_cr: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn open(path: &'a Path, store: &Store) -> Result<Self, Diagnostic> {
        let mut lines = Self {
            path,
            input: store.open(path)?,
            buffer: vec![0; BLOCK],
            unread: 0..0,
            current: 0..0,
            number: 0,
            ended_in_cr: false,
        };
        lines.refill()?;
        if matches!(lines.buffer[..2], [0xff, 0xfe] | [0xfe, 0xff]) {
            // UTF-16 is rare, so simply convert the whole file to UTF-8 in memory.
            lines.input = Box::new(Cursor::new(decode(store.bytes(path)?)));
            lines.unread = 0..0;
        }
        Ok(lines)
    }

    /// Moves to the next line. Returns `false` at the end of the file.
    pub(super) fn advance(&mut self) -> Result<bool, Diagnostic> {
        let mut searched = 0;
        loop {
            let Range { start, end } = self.unread;
            let found = memchr::memchr2(b'\n', b'\r', &self.buffer[start + searched..end]);
            if let Some(stop) = found.map(|at| start + searched + at) {
                let completes_crlf =
                    self.ended_in_cr && stop == start && self.buffer[stop] == b'\n';
                self.ended_in_cr = self.buffer[stop] == b'\r';
                (self.current, self.unread.start) = (start..stop, stop + 1);
                if !completes_crlf {
                    break;
                }
            } else if self.refill()? {
                searched = end - start;
            } else if self.unread.is_empty() {
                self.current = 0..0;
                return Ok(false);
            } else {
                self.current = std::mem::take(&mut self.unread);
                break;
            }
        }
        self.number += 1;
        Ok(true)
    }

    /// Peeks at the lines that are already buffered, as long as they end in LF or CRLF.
    pub(super) fn ahead(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.buffer[self.unread.clone()];
        if self.ended_in_cr {
            rest = rest.strip_prefix(b"\n").unwrap_or_default();
        }
        std::iter::from_fn(move || {
            let (line, end) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest)?);
            rest = end.strip_prefix(b"\r").unwrap_or(end).strip_prefix(b"\n")?;
            Some(line)
        })
    }

    /// Appends another block to the unread bytes. Returns `false` at the end of the file.
    fn refill(&mut self) -> Result<bool, Diagnostic> {
        let kept = self.unread.len();
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
        }
        self.buffer.resize(self.buffer.len().max(kept + BLOCK), 0);
        let count = self.input.read(&mut self.buffer[kept..]);
        let count = count.map_err(|error| Diagnostic::io(self.path, "read", &error))?;
        self.unread = 0..kept + count;
        Ok(count > 0)
    }

    pub(super) fn line(&self) -> &[u8] {
        &self.buffer[self.current.clone()]
    }

    /// A diagnostic about the bytes `fault` of the current line.
    pub(super) fn at(
        &self,
        fault: Range<usize>,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Diagnostic {
        let text = decode(self.line().to_vec());
        Diagnostic::new(self.path, cause, cure).on_line(self.number, &text, fault)
    }

    /// A diagnostic about the whole of the current line.
    pub(super) fn here(&self, cause: impl Into<String>, cure: impl Into<String>) -> Diagnostic {
        self.at(0..self.current.len(), cause, cure)
    }
}
