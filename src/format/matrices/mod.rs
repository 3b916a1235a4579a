//! Reads a file of another program's matrices, a frame at a time.
//!
//! It is no row of the table of formats, because matrices alone make neither a figure nor a clip.

mod entry;
mod json;
mod lines;
mod syntax;

use std::collections::HashSet;
use std::fmt;
use std::io::{BufRead, BufReader, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::detect::{Head, demo_name};
use super::{Format, table, unsupported};
use crate::check::diff::Sample;
use crate::figure::Figure;
use crate::file::{Diagnostic, MemoryFiles, Store, decode, pipe};
use entry::{Entry, Item, Label};
use json::{JsonItems, is_json};
use lines::LineItems;
use syntax::has_matrix_lines;

/// Whether the file at `path` is matrices for `figure`, and not a figure or a motion.
pub(super) fn holds_matrices(path: &Path, figure: &Figure, store: &Store) -> bool {
    let is_table = |format: &Format| format.is(&table::TABLE);
    let named = Format::by_content(path, store).or(Format::by_extension(path));
    if demo_name(path).is_some() || named.is_some_and(|format| !is_table(format)) {
        return false;
    }
    let Some(head) = Head::read(path, store).ok().filter(|own| !own.is_binary()) else {
        return false;
    };
    if is_json(&head) {
        let gltf_keys = ["\"asset\"", "\"accessors\""];
        return !gltf_keys.iter().any(|key| head.text.contains(key));
    }
    // Text that no format claims is read as matrices, so that the error can point at a line.
    has_matrix_lines(&decode(head.bytes.clone()), figure)
        || Format::of(path, store).is_err() && unsupported::refusal(path, &head.bytes).is_none()
}

/// The frames in a file of matrices, for [`diff::matrices`](crate::check::diff::matrices).
///
/// The file is JSON, such as `manikin matrices` prints, or has lines of a name and 16 numbers.
/// The iterator ends after its first error.
pub struct MatrixReader {
    path: PathBuf,
    /// `None` after the end or an error.
    items: Option<Box<dyn Iterator<Item = Result<Item, Diagnostic>>>>,
    /// The frame that is being read, and the names in it.
    sample: Option<Sample>,
    names: HashSet<String>,
    has_matrices: bool,
}

impl MatrixReader {
    /// Reads the file called `name` in `memory`. The names of `figure` tell where a name ends and
    /// its numbers begin.
    ///
    /// # Errors
    /// If there is no such file.
    pub fn from_memory(
        memory: &MemoryFiles,
        name: impl AsRef<Path>,
        figure: &Figure,
    ) -> Result<Self, Diagnostic> {
        let store = Store::Memory(Arc::new(memory.clone()));
        Self::open(name.as_ref(), figure, &store)
    }

    pub(super) fn open(path: &Path, figure: &Figure, store: &Store) -> Result<Self, Diagnostic> {
        let head = Head::read(path, store)?;
        let is_utf16 = matches!(head.bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let has_only_returns = head.bytes.contains(&b'\r') && !head.bytes.contains(&b'\n');
        let input: Box<dyn BufRead> = if is_utf16 || has_only_returns {
            Box::new(Cursor::new(store.text(path)?.text))
        } else if pipe::received(path).is_some() {
            // A pipe is cut off at the size limit, which `open` reports.
            Box::new(BufReader::new(store.open(path)?))
        } else {
            Box::new(BufReader::with_capacity(1 << 16, store.stream(path)?.0))
        };
        Ok(Self {
            path: path.to_owned(),
            items: Some(if is_json(&head) {
                Box::new(JsonItems::new(path, input))
            } else {
                Box::new(LineItems::new(path, input, figure))
            }),
            sample: None,
            names: HashSet::new(),
            has_matrices: false,
        })
    }

    fn next_sample(&mut self) -> Result<Option<Sample>, Diagnostic> {
        while let Some(item) = self.items.as_mut().and_then(Iterator::next) {
            let finished = match item? {
                // A frame's time may have a line of its own, after its number.
                Item::Frame(Label {
                    frame: None,
                    time: Some(time),
                }) if let Some(sample) = &mut self.sample
                    && sample.matrices.is_empty()
                    && sample.time.is_none() =>
                {
                    sample.time = Some(time);
                    None
                }
                Item::Frame(label) => self.start(label),
                Item::Matrix(entry) => self.add(entry)?,
            };
            if finished.is_some() {
                return Ok(finished);
            }
        }
        if self.items.take().is_some() && !self.has_matrices {
            let cure =
                "write a name and 16 numbers on each line, or JSON as `manikin matrices` prints it";
            return Err(Diagnostic::new(&self.path, "it holds no matrices", cure));
        }
        Ok(self.sample.take())
    }

    /// Starts a frame, and returns the one before it.
    fn start(&mut self, Label { frame, time }: Label) -> Option<Sample> {
        self.names.clear();
        self.sample.replace(Sample {
            frame,
            time,
            matrices: Vec::new(),
        })
    }

    /// Adds a matrix. If it is the first of a new frame, returns the frame before.
    fn add(&mut self, entry: Entry) -> Result<Option<Sample>, Diagnostic> {
        let current = self.sample.as_ref().map(|sample| Label {
            frame: sample.frame,
            time: sample.time,
        });
        let label = entry.label.or(current).unwrap_or_default();
        let is_repeat = self.names.contains(&entry.name);
        if is_repeat && Some(label) == current && label != Label::default() {
            let cause = format!("\"{}\" has a second matrix in one frame", entry.name);
            let cure = "give each node once in a frame, and give every frame its number";
            let error = Diagnostic::new(&self.path, cause, cure);
            return Err(error.on_line(entry.line, &entry.name, 0..entry.name.len()));
        }
        let finished = (is_repeat || Some(label) != current).then(|| self.start(label));
        self.has_matrices = true;
        self.names.insert(entry.name.clone());
        let sample = self.sample.get_or_insert_default();
        sample.matrices.push((entry.name, entry.matrix));
        Ok(finished.flatten())
    }
}

impl Iterator for MatrixReader {
    type Item = Result<Sample, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.next_sample();
        if next.is_err() {
            (self.items, self.sample) = (None, None);
        }
        next.transpose()
    }
}

impl fmt::Debug for MatrixReader {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("MatrixReader").field(&self.path).finish()
    }
}
