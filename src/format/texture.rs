//! Decodes texture images, and caches them so that each is decoded once.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use image::{ImageError, ImageFormat, ImageReader, Limits};
use rayon::prelude::*;

use super::budget::Budget;
use crate::file::{Diagnostic, Store};
use crate::shape::Texture;

const MAX_SIDE: u32 = 16_384;
/// Larger images are downscaled, since a robot may have dozens and few drivers accept more.
const KEPT_SIDE: u32 = 4096;

type Decoded = Result<Arc<Texture>, Diagnostic>;

#[derive(Debug, Default)]
pub(super) struct Textures(Mutex<HashMap<PathBuf, Arc<OnceLock<Decoded>>>>);

impl Textures {
    pub(super) fn read(&self, path: &Path, store: &Store) -> Decoded {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(known.entry(store.identity(path)).or_default());
        drop(known); // Other threads decode other pictures meanwhile.
        slot.get_or_init(|| decode(&store.bytes(path)?, path))
            .clone()
    }
}

/// Decodes the numbered images that are embedded in the file at `path`, in parallel.
pub(super) fn decode_all(
    images: &[(usize, Cow<'_, [u8]>)],
    path: &Path,
) -> Result<Vec<(usize, Decoded)>, Diagnostic> {
    /// The total size is checked after this many.
    const AT_ONCE: usize = 4;
    let (budget, mut all) = (Budget::for_textures(path), Vec::new());
    for some in images.chunks(AT_ONCE) {
        let decoded: Vec<_> = some
            .par_iter()
            .map(|(number, bytes)| (*number, decode(bytes, path)))
            .collect();
        budget.spend(
            decoded
                .iter()
                .flat_map(|(_, texture)| texture)
                .map(|texture| texture.rgba.len())
                .sum(),
        )?;
        all.extend(decoded);
    }
    Ok(all)
}

/// `path` is the file that holds the `bytes`.
pub(super) fn decode(bytes: &[u8], path: &Path) -> Decoded {
    if bytes.starts_with(b"\xabKTX") {
        return Err(Diagnostic::new(
            path,
            "a KTX2 texture is not read",
            "save it again as PNG or JPEG",
        ));
    }
    // TGA is the one format that has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    reader.limits(limits);
    let mut picture = reader.decode().map_err(|error| {
        let cause = match error {
            ImageError::Limits(_) => {
                "the texture exceeds the limit of 16,384 pixels a side, or of 512 MiB".to_owned()
            }
            error => format!("the texture cannot be read: {error}"),
        };
        Diagnostic::new(path, cause, "save it again as PNG or JPEG")
    })?;
    if picture.width().min(picture.height()) == 0 {
        return Err(Diagnostic::new(
            path,
            "the texture has no pixels",
            "save it again",
        ));
    }
    if picture.width().max(picture.height()) > KEPT_SIDE {
        picture = picture.thumbnail(KEPT_SIDE, KEPT_SIDE);
    }
    let picture = picture.into_rgba8();
    Ok(Arc::new(Texture {
        width: picture.width(),
        height: picture.height(),
        rgba: picture.into_raw(),
    }))
}
