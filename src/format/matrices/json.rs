//! Matrices as JSON: objects one after another or in a list, on one line each or pretty-printed.
//!
//! An object is a frame with `nodes`, one node with a `name`, or a map from names to matrices.

use std::collections::VecDeque;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use glam::DMat4;
use rayon::prelude::*;
use serde_json::{Map, Value};

use super::entry::{Entry, Item, Label};
use crate::file::{Diagnostic, decode, number};
use crate::format::detect::Head;

/// About how much text is parsed at once, on all cores.
const BATCH_BYTES: usize = 2 << 20;
const MAX_OBJECT_BYTES: usize = 256 << 20;
const FORM: &str =
    r#"write each frame as {"frame": 0, "nodes": [{"name": "hip", "world": [16 numbers]}]}"#;

/// Whether a file starts with an object, or with a list of them.
pub(super) fn is_json(head: &Head) -> bool {
    let lines = head.lines().filter(|line| !line.starts_with("//"));
    let mut letters = lines
        .flat_map(str::chars)
        .filter(|own| !own.is_whitespace());
    let first = letters.by_ref().find(|&letter| letter != '[');
    first == Some('{') && matches!(letters.next(), Some('"' | '\'' | '}') | None)
}

pub(super) struct JsonItems {
    path: PathBuf,
    input: Box<dyn BufRead>,
    line: usize,
    ready: VecDeque<Result<Item, Diagnostic>>,
}

/// The text of one object, and the line on which it starts.
struct Object {
    text: String,
    line: usize,
}

impl JsonItems {
    pub(super) fn new(path: &Path, input: Box<dyn BufRead>) -> Self {
        Self {
            path: path.to_owned(),
            input,
            line: 1,
            ready: VecDeque::new(),
        }
    }

    /// Finds the next object by counting braces. Between objects there may be a list's brackets and
    /// commas, or a program's other output, which is skipped.
    fn next_object(&mut self) -> Result<Option<Object>, Diagnostic> {
        let (mut bytes, mut line, mut scanner) = (Vec::new(), self.line, Scanner::default());
        loop {
            let chunk =
                (self.input.fill_buf()).map_err(|own| Diagnostic::io(&self.path, "read", &own))?;
            let start = match scanner.depth {
                0 => memchr::memchr(b'{', chunk).unwrap_or(chunk.len()),
                _ => 0,
            };
            if scanner.depth == 0 {
                line += memchr::memchr_iter(b'\n', &chunk[..start]).count();
            }
            let last = chunk[start..].iter().position(|&byte| scanner.closes(byte));
            let end = last.map_or(chunk.len(), |last| start + last + 1);
            bytes.extend_from_slice(&chunk[start..end]);
            self.input.consume(end);
            if bytes.len() > MAX_OBJECT_BYTES {
                let cause = "an object exceeds the limit of 256 MiB";
                return Err(Diagnostic::new(&self.path, cause, FORM).on_line(line, "{", 0..1));
            }
            // An object that is cut off is returned too, for the parser to refuse.
            if last.is_some() || end == 0 {
                self.line = line + memchr::memchr_iter(b'\n', &bytes).count();
                let text = Some(decode(bytes)).filter(|text| !text.is_empty());
                return Ok(text.map(|text| Object { text, line }));
            }
        }
    }

    fn read_batch(&mut self) {
        let (mut objects, mut size, mut failure) = (Vec::new(), 0, None);
        while size < BATCH_BYTES {
            let next = self.next_object().map_err(|error| failure = Some(error));
            let Ok(Some(object)) = next else { break };
            size += object.text.len();
            objects.push(object);
        }
        let path = &self.path;
        let parsed: Vec<_> = objects.par_iter().map(|own| own.items(path)).collect();
        for items in parsed {
            match items {
                Ok(items) => self.ready.extend(items.into_iter().map(Ok)),
                Err(error) => self.ready.push_back(Err(error)),
            }
        }
        self.ready.extend(failure.map(Err));
    }
}

impl Iterator for JsonItems {
    type Item = Result<Item, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty() {
            self.read_batch();
        }
        self.ready.pop_front()
    }
}

/// Follows the braces and the strings of JSON, a byte at a time.
#[derive(Default)]
struct Scanner {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Scanner {
    /// Whether `byte` closes the outermost object.
    fn closes(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            _ => {}
        }
        false
    }
}

impl Object {
    fn items(&self, path: &Path) -> Result<Vec<Item>, Diagnostic> {
        let parse = |text: &str| serde_json::from_str::<Map<String, Value>>(text);
        let object = parse(&self.text).or_else(|_| parse(&with_nulls(&self.text)));
        let object = object.map_err(|error| {
            let message = error.to_string();
            let cause = format!(
                "this is not JSON: {}",
                message.split(" at line").next().unwrap_or_default()
            );
            self.error(
                path,
                cause,
                error.line().saturating_sub(1),
                error.column().saturating_sub(1),
            )
        })?;
        items(&object, self.line).map_err(|cause| self.error(path, cause, 0, 0))
    }

    /// An error at a line and a column of the object, both counted from 0.
    fn error(&self, path: &Path, cause: String, line: usize, column: usize) -> Diagnostic {
        let line = line.min(self.text.lines().count().saturating_sub(1));
        let text = self.text.lines().nth(line).unwrap_or_default();
        Diagnostic::new(path, cause, FORM).on_line(self.line + line, text, column..column + 1)
    }
}

/// `text` with `null` for each `NaN` or `Infinity`, which Python and C print although JSON has neither.
fn with_nulls(text: &str) -> String {
    let (mut result, mut scanner) = (String::new(), Scanner::default());
    for piece in text.split_inclusive([',', '[', ']']) {
        let word = piece.trim_end_matches([',', ']']).trim();
        if !scanner.in_string && number::recorded(word).is_some_and(f64::is_nan) {
            result.push_str(&piece.replace(word, "null"));
        } else {
            result.push_str(piece);
        }
        piece.bytes().for_each(|byte| _ = scanner.closes(byte));
    }
    result
}

fn items(object: &Map<String, Value>, line: usize) -> Result<Vec<Item>, String> {
    // A node may be called "frame" or "time", and then the value is its matrix.
    let field = |key: &str| {
        object
            .get(key)
            .filter(|own| !own.is_null() && !own.is_array())
    };
    let frame = field("frame").map(|value| {
        let whole = value
            .as_f64()
            .filter(|own| *own >= 0.0 && own.fract() == 0.0);
        (value.as_u64().or(whole.map(|own| own as u64)))
            .ok_or("\"frame\" is not a whole number from 0 up")
    });
    let time = field("time").map(|value| {
        let seconds = value.as_f64().filter(|&seconds| seconds >= 0.0);
        seconds.ok_or("\"time\" is not a number of seconds from 0 up")
    });
    let label = Label {
        frame: frame.transpose()?,
        time: time.transpose()?,
    };
    let item = |name: &str, value: &Value, label| {
        let matrix =
            matrix(value).ok_or_else(|| format!("the matrix of \"{name}\" is not 16 numbers"))?;
        Ok(Item::Matrix(Entry {
            name: name.to_owned(),
            matrix,
            label,
            line,
        }))
    };
    let node = |node: &Map<String, Value>, label| {
        let name = node.get("name").and_then(Value::as_str);
        let name = name.ok_or("a node has no \"name\"")?;
        let value = node.get("world").or(node.get("matrix"));
        item(
            name,
            value.ok_or_else(|| format!("\"{name}\" has no \"world\""))?,
            label,
        )
    };
    let matrices: Vec<Result<Item, String>> = match object.get("nodes") {
        Some(Value::Array(nodes)) => (nodes.iter())
            .map(|own| node(own.as_object().ok_or("a node is not an object")?, None))
            .collect(),
        Some(Value::Object(map)) => map
            .iter()
            .map(|(name, own)| item(name, own, None))
            .collect(),
        _ if field("name").is_some() => {
            let label = Some(label).filter(|&label| label != Label::default());
            return Ok(vec![node(object, label)?]);
        }
        _ => (object.iter().filter(|(_, value)| value.is_array()))
            .map(|(name, value)| item(name, value, None))
            .collect(),
    };
    if matrices.is_empty() && !object.contains_key("nodes") {
        return Err("this object has no \"nodes\"".to_owned());
    }
    [Ok(Item::Frame(label))]
        .into_iter()
        .chain(matrices)
        .collect()
}

/// A list of 16 numbers, or of four columns. `null` is NaN.
fn matrix(value: &Value) -> Option<DMat4> {
    let cells = (value.as_array()?.iter()).flat_map(|cell| {
        cell.as_array()
            .map_or(std::slice::from_ref(cell), Vec::as_slice)
    });
    let numbers = cells.map(|cell| cell.as_f64().or(cell.is_null().then_some(f64::NAN)));
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    Some(DMat4::from_cols_array(&numbers.try_into().ok()?))
}
