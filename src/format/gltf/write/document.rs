//! Builds the two chunks of a GLB file: the JSON, and the binary data that it refers to.

use std::io::Write;

use serde_json::{Map, Value, json};

use crate::file::WriteError;

/// The file is built in memory, and states its length in 32 bits.
const MAX_BYTES: u64 = 2 << 30;

/// What an accessor's numbers are for. The values are OpenGL's buffer targets.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Other = 0,
    Vertices = 34962,
    Indices = 34963,
}

#[derive(Default)]
pub(super) struct GlbBuilder {
    lists: Map<String, Value>,
    bytes: Vec<u8>,
}

impl GlbBuilder {
    /// Appends `item` to the top-level list of that name, and returns its index there.
    pub(super) fn add(&mut self, list: &str, item: Value) -> usize {
        let Value::Array(items) = self.lists.entry(list).or_insert(json!([])) else {
            unreachable!("only lists are kept")
        };
        items.push(item);
        items.len() - 1
    }

    /// Fails if `bytes` more would exceed the size limit, so that callers can check before
    /// allocating.
    pub(super) fn check_size_limit(&self, bytes: u64) -> Result<(), WriteError> {
        if bytes.saturating_add(self.bytes.len() as u64) <= MAX_BYTES {
            return Ok(());
        }
        Err(WriteError::refused(
            "it would exceed the limit of 2 GiB for a file",
            "export fewer frames, or fewer a second",
        ))
    }

    /// Adds a buffer view of `bytes`.
    pub(super) fn view(&mut self, bytes: &[u8], purpose: Purpose) -> Result<usize, WriteError> {
        self.check_size_limit(bytes.len() as u64)?;
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if purpose != Purpose::Other {
            view["target"] = (purpose as u32).into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        Ok(self.add("bufferViews", view))
    }

    /// Adds an accessor of elements that are `width` numbers each: 1 to 4, or the 16 of a matrix.
    pub(super) fn floats(
        &mut self,
        numbers: &[f32],
        width: usize,
        purpose: Purpose,
    ) -> Result<usize, WriteError> {
        check_finite(numbers)?;
        let extreme = |pick: fn(f32, f32) -> f32| -> Value {
            let column = |first| numbers.iter().copied().skip(first).step_by(width);
            (0..width).map(|first| column(first).reduce(pick)).collect()
        };
        let bytes: Vec<u8> = numbers.iter().flat_map(|n| n.to_le_bytes()).collect();
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"]
            .get(width - 1)
            .unwrap_or(&"MAT4");
        let accessor = json!({
            "bufferView": self.view(&bytes, purpose)?,
            "componentType": 5126,
            "type": kind,
            "count": numbers.len() / width,
            "min": extreme(f32::min),
            "max": extreme(f32::max),
        });
        Ok(self.add("accessors", accessor))
    }

    /// Adds an accessor of four joints for each vertex.
    pub(super) fn joints(
        &mut self,
        joints: impl Iterator<Item = u16>,
    ) -> Result<usize, WriteError> {
        let bytes: Vec<u8> = joints.flat_map(u16::to_le_bytes).collect();
        let accessor = json!({ "bufferView": self.view(&bytes, Purpose::Vertices)?, "componentType": 5123, "type": "VEC4", "count": bytes.len() / 8 });
        Ok(self.add("accessors", accessor))
    }

    /// Lists an extension that a reader may do without.
    pub(super) fn use_extension(&mut self, name: &str) {
        let used = self.lists.get("extensionsUsed").and_then(Value::as_array);
        if used.is_none_or(|used| !used.contains(&name.into())) {
            self.add("extensionsUsed", name.into());
        }
    }

    /// Adds an accessor of vertex indices, in 16 bits if they fit.
    pub(super) fn indices(&mut self, indices: &[u32]) -> Result<usize, WriteError> {
        let is_short = indices.iter().all(|&index| index < u16::MAX.into());
        let (component_type, size) = if is_short { (5123, 2) } else { (5125, 4) };
        let narrow = |index: &u32| index.to_le_bytes().into_iter().take(size);
        let bytes: Vec<u8> = indices.iter().flat_map(narrow).collect();
        let accessor = json!({
            "bufferView": self.view(&bytes, Purpose::Indices)?,
            "componentType": component_type,
            "type": "SCALAR",
            "count": indices.len(),
        });
        Ok(self.add("accessors", accessor))
    }

    pub(super) fn write(mut self, out: &mut dyn Write) -> Result<(), WriteError> {
        if !self.bytes.is_empty() {
            self.add("buffers", json!({ "byteLength": self.bytes.len() }));
        }
        let generator = concat!("manikin ", env!("CARGO_PKG_VERSION"));
        let mut root = json!({ "asset": { "version": "2.0", "generator": generator }, "scene": 0 });
        for (name, list) in std::mem::take(&mut self.lists) {
            root[name] = list;
        }
        let mut text = root.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        self.check_size_limit(text.len() as u64)?;

        let mut chunks = vec![(b"JSON", &text), (b"BIN\0", &self.bytes)];
        chunks.retain(|(_, content)| !content.is_empty());
        let length: usize = chunks.iter().map(|(_, content)| 8 + content.len()).sum();
        let word = |number: usize| (number as u32).to_le_bytes();
        out.write_all([*b"glTF", word(2), word(12 + length)].as_flattened())?;
        for (kind, content) in chunks {
            out.write_all([word(content.len()), *kind].as_flattened())?;
            out.write_all(content)?;
        }
        Ok(())
    }
}

pub(super) fn check_finite(numbers: &[f32]) -> Result<(), WriteError> {
    if numbers.iter().all(|number| number.is_finite()) {
        return Ok(());
    }
    Err(WriteError::refused(
        "a position or size of the figure is too large for glTF's numbers",
        "keep them below 1e38",
    ))
}
