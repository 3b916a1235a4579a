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

use crate::file::{Diagnostic, MAX_BYTES};
use crate::format::mesh::MeshFile;

/// The item limit for an accessor with no buffer view, which is zero except for its sparse items.
const MAX_UNSTORED: usize = 1 << 20;

/// The JSON of a file, and the binary chunk that follows it in a GLB.
pub(super) fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        rest.get(4..)?
            .split_at_checked(u32::from_le_bytes(*length) as usize)
    }
    if !bytes.starts_with(b"glTF") {
        return Some((bytes, &[]));
    }
    let (json, rest) = chunk(bytes.get(12..)?)?;
    Some((json, chunk(rest).map_or(&[], |(binary, _)| binary)))
}

/// The bytes of a `data:` URI, or `None` if `uri` names a file.
pub(super) fn embedded(uri: &str, file: &MeshFile<'_>) -> Option<Result<Vec<u8>, Diagnostic>> {
    let (_, text) = uri.strip_prefix("data:")?.split_once(',')?;
    let bytes = STANDARD_NO_PAD.decode(text.trim_end_matches('='));
    Some(bytes.map_err(|error| file.broken(format!("its embedded data is not base64: {error}"))))
}

pub(super) struct Data<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Data<'a> {
    pub(super) fn read(
        root: &'a Root,
        binary: &'a [u8],
        file: &mut MeshFile<'_>,
    ) -> Result<Self, Diagnostic> {
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let Some(uri) = &buffer.uri else {
                buffers.push(Cow::Borrowed(binary));
                continue;
            };
            let bytes =
                embedded(uri, file).unwrap_or_else(|| file.store.bytes(&file.find(uri)?))?;
            total += bytes.len() as u64;
            if total > MAX_BYTES {
                return Err(file.broken("its buffers exceed the limit of 2 GiB"));
            }
            buffers.push(Cow::Owned(bytes));
        }
        Ok(Self { root, buffers })
    }

    pub(super) fn view(&self, index: Index<View>) -> Option<&[u8]> {
        let view = self.root.get(index)?;
        self.buffers
            .get(view.buffer.value())?
            .get(size(view.byte_offset)..)?
            .get(..size(Some(view.byte_length)))
    }

    /// The first `N` numbers of each of the accessor's items.
    pub(super) fn items<const N: usize>(&self, index: Index<Accessor>) -> Option<Vec<[f64; N]>> {
        let accessor = self.root.get(index)?;
        let layout = Layout {
            component: valid(accessor.component_type)?.0,
            width: valid(accessor.type_)?.multiplicity(),
            is_normalized: accessor.normalized,
        };
        let count = size(Some(accessor.count));
        let mut items = match accessor.buffer_view {
            Some(view) => self.stored(view, size(accessor.byte_offset), count, layout)?,
            // No stored data bounds this count, so limit it.
            None => (count <= MAX_UNSTORED).then(|| vec![[0.0; N]; count])?,
        };
        if let Some(Sparse {
            count,
            indices,
            values,
            ..
        }) = &accessor.sparse
        {
            let index_layout = Layout {
                component: valid(indices.component_type)?.0,
                width: 1,
                is_normalized: false,
            };
            let [count, places_start, values_start] =
                [*count, indices.byte_offset, values.byte_offset]
                    .map(Some)
                    .map(size);
            let places = self.stored(indices.buffer_view, places_start, count, index_layout)?;
            let values = self.stored(values.buffer_view, values_start, count, layout)?;
            for ([place], value) in places.into_iter().zip(values) {
                *items.get_mut(place as usize)? = value;
            }
        }
        Some(items)
    }

    /// Reads `count` items from `view`, starting at the byte `start`.
    fn stored<const N: usize>(
        &self,
        view: Index<View>,
        start: usize,
        count: usize,
        layout: Layout,
    ) -> Option<Vec<[f64; N]>> {
        let stated = self
            .root
            .get(view)?
            .byte_stride
            .map_or(0, |stride| stride.0);
        let stride = stated.max(layout.width * layout.component.size());
        let chunks = self.view(view)?.get(start..)?.chunks(stride).take(count);
        let items: Vec<[f64; N]> = chunks
            .map(|bytes| layout.item(bytes))
            .collect::<Option<_>>()?;
        (items.len() == count).then_some(items)
    }
}

/// How one item is stored: as `width` numbers of one type.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl Layout {
    fn item<const N: usize>(self, bytes: &[u8]) -> Option<[f64; N]> {
        let mut item = [0.0; N];
        for (index, value) in item.iter_mut().enumerate() {
            let bytes = bytes.get(index * self.component.size()..)?;
            *value = number(bytes, self.component, self.is_normalized)?;
        }
        Some(item)
    }
}

fn valid<T>(checked: Checked<T>) -> Option<T> {
    match checked {
        Checked::Valid(value) => Some(value),
        Checked::Invalid => None,
    }
}

fn size(stated: Option<USize64>) -> usize {
    stated.map_or(0, |size| size.0.try_into().unwrap_or(usize::MAX))
}

fn number(bytes: &[u8], component: ComponentType, is_normalized: bool) -> Option<f64> {
    let (value, full): (f64, f64) = match component {
        ComponentType::I8 => (
            i8::from_le_bytes(*bytes.first_chunk()?).into(),
            i8::MAX.into(),
        ),
        ComponentType::U8 => (
            u8::from_le_bytes(*bytes.first_chunk()?).into(),
            u8::MAX.into(),
        ),
        ComponentType::I16 => (
            i16::from_le_bytes(*bytes.first_chunk()?).into(),
            i16::MAX.into(),
        ),
        ComponentType::U16 => (
            u16::from_le_bytes(*bytes.first_chunk()?).into(),
            u16::MAX.into(),
        ),
        ComponentType::U32 => (u32::from_le_bytes(*bytes.first_chunk()?).into(), 1.0),
        ComponentType::F32 => (f32::from_le_bytes(*bytes.first_chunk()?).into(), 1.0),
    };
    Some(if is_normalized { value / full } else { value })
}
