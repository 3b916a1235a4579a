//! The binary data of a glTF file: its buffers, and the accessors that pick numbers out of them.
//! Every index and length comes from the file, so each is checked as it is used.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index, Root};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{self, Filter, Mode};
use serde_json::Value;

use super::document::Document;
use crate::file::{Diagnostic, MAX_BYTES};
use crate::format::budget::Budget;
use crate::format::mesh::MeshFile;

/// The bytes of a `data:` URI, or `None` if `uri` names a file.
pub(super) fn embedded(uri: &str, file: &MeshFile<'_>) -> Option<Result<Vec<u8>, Diagnostic>> {
    let (_, text) = uri.strip_prefix("data:")?.split_once(',')?;
    let bytes = STANDARD_NO_PAD.decode(text.trim_end_matches('='));
    Some(bytes.map_err(|error| file.broken(format!("its embedded data is not base64: {error}"))))
}

/// The items of an accessor, each of `width` numbers.
pub(super) struct Numbers {
    pub(super) width: usize,
    pub(super) values: Vec<f64>,
}

impl Numbers {
    pub(super) fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub(super) fn item(&self, index: usize) -> &[f64] {
        &self.values[index * self.width..][..self.width]
    }

    /// Each item as a vector. If it is shorter than that, the rest is taken from `padding`.
    pub(super) fn vectors<const N: usize, V: From<[f32; N]>>(&self, padding: [f32; N]) -> Vec<V> {
        let vector = |item: &[f64]| {
            std::array::from_fn(|at| item.get(at).map_or(padding[at], |&number| number as f32))
                .into()
        };
        self.values.chunks(self.width).map(vector).collect()
    }
}

pub(super) struct Data<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The bytes of each view that was compressed.
    unpacked_views: Vec<Option<Vec<u8>>>,
    pub(super) unpacking: Budget,
    /// Many meshes and samplers can share one accessor, so all that is read from them is counted.
    reading: Budget,
    /// The item limit for an accessor with no buffer view, which is zero except for its sparse items.
    max_unstored: usize,
    broken: Diagnostic,
}

impl<'a> Data<'a> {
    pub(super) fn read(
        document: &'a Document<'a>,
        file: &mut MeshFile<'_>,
    ) -> Result<Self, Diagnostic> {
        let (mut buffers, mut stored) = (Vec::new(), document.bytes);
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let is_fallback = meshopt(&document.json["buffers"][index])
                .is_some_and(|own| own["fallback"] == true);
            buffers.push(match &buffer.uri {
                _ if is_fallback => Cow::Borrowed(&[][..]),
                None => Cow::Borrowed(document.binary),
                Some(uri) => {
                    let bytes = embedded(uri, file)
                        .unwrap_or_else(|| file.store.bytes(&file.find(uri)?))?;
                    stored += bytes.len();
                    Cow::Owned(bytes)
                }
            });
            if stored as u64 > MAX_BYTES {
                return Err(file.broken("its buffers exceed the limit of 2 GiB"));
            }
        }
        let unpacking = Budget::for_unpacking(file.path, stored);
        let mut data = Self {
            root: &document.root,
            buffers,
            unpacked_views: Vec::new(),
            reading: Budget::new(
                file.path,
                unpacking.left(),
                "numbers in the meshes and animations of a file of this size",
            ),
            unpacking,
            max_unstored: stored.saturating_mul(16).min(1 << 20),
            broken: file.broken("its vertices or keys are missing or out of range"),
        };
        for view in document.json["bufferViews"]
            .as_array()
            .into_iter()
            .flatten()
        {
            let unpacked = meshopt(view)
                .map(|packed| data.unpack(packed, file))
                .transpose()?;
            data.unpacked_views.push(unpacked);
        }
        Ok(data)
    }

    /// Decodes a view that meshopt has `packed`.
    fn unpack(&self, packed: &Value, file: &MeshFile<'_>) -> Result<Vec<u8>, Diagnostic> {
        let number = |key: &str| size(packed[key].as_u64().map(USize64));
        let (count, stride) = (number("count"), number("byteStride"));
        self.unpacking.spend(count.saturating_mul(stride))?;
        let decode = || {
            let source = self
                .buffers
                .get(number("buffer"))?
                .get(number("byteOffset")..)?
                .get(..number("byteLength"))?;
            let mode = Mode::parse(packed["mode"].as_str()?).ok()?;
            let mut workspace = Workspace::default();
            match packed["filter"].as_str().unwrap_or("NONE") {
                "COLOR" => {
                    let mut bytes =
                        codec::decode_vertex_buffer(count, stride, source, &mut workspace).ok()?;
                    codec::decode_filter_color(&mut bytes, count, stride, &mut workspace)
                        .ok()
                        .map(|_| bytes)
                }
                filter => codec::decode_buffer_view(
                    mode,
                    Filter::parse(filter).ok()?,
                    count,
                    stride,
                    source,
                    &mut workspace,
                )
                .ok(),
            }
        };
        decode().ok_or_else(|| file.broken("its meshopt data cannot be unpacked"))
    }

    pub(super) fn view(&self, index: Index<View>) -> Option<&[u8]> {
        if let Some(Some(unpacked)) = self.unpacked_views.get(index.value()) {
            return Some(unpacked);
        }
        let view = self.root.get(index)?;
        self.buffers
            .get(view.buffer.value())?
            .get(size(view.byte_offset)..)?
            .get(..size(Some(view.byte_length)))
    }

    /// The error for numbers that are not there, or do not fit together.
    pub(super) fn broken(&self) -> Diagnostic {
        self.broken.clone()
    }

    pub(super) fn numbers(&self, index: Index<Accessor>) -> Result<Numbers, Diagnostic> {
        let numbers = self
            .root
            .get(index)
            .and_then(|accessor| self.numbers_of(accessor))
            .ok_or_else(|| self.broken())?;
        self.reading.spend(numbers.values.len())?;
        Ok(numbers)
    }

    /// How the accessor's items are stored.
    pub(super) fn layout(&self, index: Index<Accessor>) -> Option<Layout> {
        Layout::of(self.root.get(index)?)
    }

    fn numbers_of(&self, accessor: &Accessor) -> Option<Numbers> {
        let (layout, count) = (Layout::of(accessor)?, size(Some(accessor.count)));
        let mut values = match accessor.buffer_view {
            Some(view) => self.stored(view, size(accessor.byte_offset), count, layout)?,
            // No stored data bounds this count, so limit it.
            None => (count <= self.max_unstored).then(|| vec![0.0; count * layout.width])?,
        };
        if let Some(Sparse {
            count,
            indices,
            values: changed,
            ..
        }) = &accessor.sparse
        {
            let index_layout = Layout {
                component: valid(indices.component_type)?.0,
                width: 1,
                is_normalized: false,
            };
            let [count, places_start, values_start] =
                [*count, indices.byte_offset, changed.byte_offset]
                    .map(Some)
                    .map(size);
            let places = self.stored(indices.buffer_view, places_start, count, index_layout)?;
            let changed = self.stored(changed.buffer_view, values_start, count, layout)?;
            self.reading.spend(changed.len()).ok()?;
            for (place, item) in places.into_iter().zip(changed.chunks(layout.width)) {
                values
                    .chunks_mut(layout.width)
                    .nth(place as usize)?
                    .copy_from_slice(item);
            }
        }
        Some(Numbers {
            width: layout.width,
            values,
        })
    }

    /// Reads `count` items from `view`, starting at the byte `start`.
    fn stored(
        &self,
        view: Index<View>,
        start: usize,
        count: usize,
        layout: Layout,
    ) -> Option<Vec<f64>> {
        let (number_bytes, item_bytes) = (
            layout.component.size(),
            layout.width * layout.component.size(),
        );
        let stride = self
            .root
            .get(view)?
            .byte_stride
            .map_or(0, |stride| stride.0)
            .max(item_bytes);
        let items = self.view(view)?.get(start..)?.chunks(stride);
        let mut values = Vec::new();
        values
            .try_reserve_exact(Some(count).filter(|&count| count <= items.len())? * layout.width)
            .ok()?;
        for item in items.take(count) {
            for bytes in item.get(..item_bytes)?.chunks(number_bytes) {
                values.push(layout.scaled(number(bytes, layout.component)?));
            }
        }
        Some(values)
    }
}

/// What the meshopt extension, under either of its names, says about a buffer or a view.
fn meshopt(item: &Value) -> Option<&Value> {
    ["EXT_meshopt_compression", "KHR_meshopt_compression"]
        .iter()
        .find_map(|name| item["extensions"].get(name))
}

/// How one item is stored: as `width` numbers of one type.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    component: ComponentType,
    pub(super) width: usize,
    is_normalized: bool,
}

impl Layout {
    fn of(accessor: &Accessor) -> Option<Self> {
        Some(Self {
            component: valid(accessor.component_type)?.0,
            width: valid(accessor.type_)?.multiplicity(),
            is_normalized: accessor.normalized,
        })
    }

    /// What a `stored` number stands for.
    pub(super) fn scaled(self, stored: f64) -> f64 {
        let largest: f64 = match self.component {
            ComponentType::I8 if self.is_normalized => i8::MAX.into(),
            ComponentType::U8 if self.is_normalized => u8::MAX.into(),
            ComponentType::I16 if self.is_normalized => i16::MAX.into(),
            ComponentType::U16 if self.is_normalized => u16::MAX.into(),
            _ => return stored,
        };
        (stored / largest).max(-1.0)
    }
}

pub(super) fn valid<T>(checked: Checked<T>) -> Option<T> {
    match checked {
        Checked::Valid(value) => Some(value),
        Checked::Invalid => None,
    }
}

fn size(stated: Option<USize64>) -> usize {
    stated.map_or(0, |size| size.0.try_into().unwrap_or(usize::MAX))
}

fn number(bytes: &[u8], component: ComponentType) -> Option<f64> {
    Some(match component {
        ComponentType::I8 => i8::from_le_bytes(*bytes.first_chunk()?).into(),
        ComponentType::U8 => u8::from_le_bytes(*bytes.first_chunk()?).into(),
        ComponentType::I16 => i16::from_le_bytes(*bytes.first_chunk()?).into(),
        ComponentType::U16 => u16::from_le_bytes(*bytes.first_chunk()?).into(),
        ComponentType::U32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        ComponentType::F32 => f32::from_le_bytes(*bytes.first_chunk()?).into(),
    })
}
