//! The binary data of a glTF file: its buffers, and the accessors that pick numbers out of them.
//! Every index and length comes from the file, so each is checked as it is used.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::accessor::ComponentType;
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Accessor, Index, Root};

use crate::format::mesh::Reading;
use crate::format::{Diagnostic, source};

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

/// The bytes of a `data:` URI, unless `uri` is a file's name.
pub(super) fn embedded(uri: &str, reading: &Reading<'_>) -> Option<Result<Vec<u8>, Diagnostic>> {
    let (_, text) = uri.strip_prefix("data:")?.split_once(',')?;
    let bytes = STANDARD_NO_PAD.decode(text.trim_end_matches('='));
    Some(bytes.map_err(|error| reading.broken(format!("its embedded data is not base64: {error}"))))
}

pub(super) struct Data<'a> {
    root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl<'a> Data<'a> {
    pub(super) fn read(
        root: &'a Root,
        binary: &'a [u8],
        reading: &mut Reading<'_>,
    ) -> Result<Self, Diagnostic> {
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let Some(uri) = &buffer.uri else {
                buffers.push(Cow::Borrowed(binary));
                continue;
            };
            let bytes = embedded(uri, reading)
                .unwrap_or_else(|| source::read_bytes(&reading.find(uri)?))?;
            total += bytes.len() as u64;
            if total > source::MAX_BYTES {
                return Err(reading.broken("its buffers pass the limit of 2 GiB"));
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
        let accessor = self
            .root
            .get(index)
            .filter(|accessor| accessor.sparse.is_none())?;
        let Checked::Valid(component) = accessor.component_type else {
            return None;
        };
        let (component, view) = (component.0, accessor.buffer_view?);
        let stride = self
            .root
            .get(view)?
            .byte_stride
            .map_or(0, |stride| stride.0)
            .max(N * component.size());
        let (bytes, count) = (
            self.view(view)?.get(size(accessor.byte_offset)..)?,
            size(Some(accessor.count)),
        );
        let item = |bytes: &[u8]| {
            let mut item = [0.0; N];
            for (index, value) in item.iter_mut().enumerate() {
                *value = number(
                    bytes.get(index * component.size()..)?,
                    component,
                    accessor.normalized,
                )?;
            }
            Some(item)
        };
        let items: Vec<[f64; N]> = bytes
            .chunks(stride)
            .take(count)
            .map(item)
            .collect::<Option<_>>()?;
        (items.len() == count).then_some(items)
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
