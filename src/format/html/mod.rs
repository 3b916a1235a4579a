//! One web page that holds the viewer and a scene, and needs no other file.
//!
//! The scene is a zip file, written in Base64, so no name in it can be taken for markup. Its first
//! entry is the file to open: a rig, which keeps joints, limits and the stage, or else a glb.

mod bundle;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::detect::{Confidence, stem};
use super::writing::{Export, has_own_meshes};
use super::{Format, Losses, Reader, Writer, gltf, rig};
use crate::file::archive::{self, Entry};
use crate::file::{self, Diagnostic, Progress, Source, Store, WriteError, write_atomically};

pub(super) static HTML: Format = Format {
    name: "HTML",
    extensions: &["html"],
    recognise: |head| Confidence::Likely.when(head.line(0).starts_with("<!doctype html")),
    reader: Reader::None,
    writer: Some(Writer {
        extension: "html",
        holds_every_clip: true,
        can_scale: false,
        up_axes: &[],
        write,
    }),
};

/// What `src/web/build.rs` found, which may be nothing. A page has its own source in its place.
const BUILT_VIEWER: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.html"));
pub(super) const HAS_VIEWER: bool = cfg!(browser) || !BUILT_VIEWER.is_empty();

/// The viewer's empty element for the scene.
const SCENE_TAG: &str = "<script id=\"scene\" type=\"application/zip\">";
/// The entry that says how the page opens, as the part of a link after `#` does.
pub(crate) const LINK_ENTRY: &str = ".link";

pub(crate) fn is_page(path: &Path) -> bool {
    HTML.extensions.contains(&file::extension(path).as_str())
}

/// Writes a page that has the text of `rig` and the files that it refers to, and opens as `link` says.
/// Returns `false`, and writes nothing, if a page could not read those.
pub(crate) fn save_rig(
    store: &Store,
    rig: &Source,
    link: &str,
    path: &Path,
) -> Result<bool, Diagnostic> {
    let viewer = viewer().map_err(|error| error.about(path))?;
    let Some(mut entries) = bundle::with_its_files(rig, store) else {
        return Ok(false);
    };
    entries.push((LINK_ENTRY.into(), link.into()));
    write_atomically(path, |out| write_page(out, &viewer, &entries))?;
    Ok(true)
}

fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let (viewer, name) = (viewer()?, PathBuf::from(stem(export.path)));
    let (entries, losses) = match as_rig(export, &name, progress)? {
        Some(found) => found,
        None => as_glb(export, &name, progress)?,
    };
    write_page(out, &viewer, &entries)?;
    Ok(losses)
}

/// `None` if a rig would not look as the scene does.
fn as_rig(
    export: &Export,
    name: &Path,
    progress: &mut Progress,
) -> Result<Option<(Vec<Entry>, Losses)>, WriteError> {
    let figure = export.clips[0].scene.figure();
    // Its meshes may have come from memory, or have gone from the disk since.
    if has_own_meshes(figure) || !bundle::mesh_files(figure).all(|mesh| Store::Disk.is_file(mesh)) {
        return Ok(None);
    }
    let path = bundle::folder_of_meshes(figure).join(name.with_added_extension("toml"));
    let (text, mut losses) = written_as(&rig::RIG, export, &path, progress)?;
    if losses.iter().any(|loss| loss == rig::LOOSE_TEXTURE) {
        return Ok(None);
    }
    // It matters only to a table that is read later.
    losses.retain(|loss| loss != rig::FILE_ORDER);
    let rig = Source::new(path, file::decode(text));
    Ok(bundle::with_its_files(&rig, &Store::Disk).map(|entries| (entries, losses)))
}

fn as_glb(
    export: &Export,
    name: &Path,
    progress: &mut Progress,
) -> Result<(Vec<Entry>, Losses), WriteError> {
    let (path, scene) = (name.with_added_extension("glb"), export.clips[0].scene);
    let (bytes, mut losses) = written_as(&gltf::GLTF, export, &path, progress)?;
    let figure = scene.figure();
    if scene.cameras().len() > 0 || figure.channels().any(|id| figure[id].is_limited()) {
        losses.push(
            "the limits and cameras of a figure whose meshes are not in files of their own"
                .to_owned(),
        );
    }
    Ok((vec![(path, bytes)], losses))
}

/// The bytes of `export` as a file at `path`, in another `format` that has a writer.
fn written_as(
    format: &Format,
    export: &Export,
    path: &Path,
    progress: &mut Progress,
) -> Result<(Vec<u8>, Losses), WriteError> {
    let (writer, mut bytes) = (format.writer.as_ref().expect("it is written"), Vec::new());
    let export = Export {
        clips: export.clips.clone(),
        path,
        ..*export
    };
    let losses = (writer.write)(&mut bytes, &export, progress)?;
    Ok((bytes, losses))
}

fn viewer() -> Result<Arc<str>, WriteError> {
    #[cfg(browser)]
    let viewer = Arc::clone(&file::page_disk().viewer);
    #[cfg(not(browser))]
    let viewer = Arc::<str>::from(BUILT_VIEWER);
    Some(viewer).filter(|viewer| viewer.contains(SCENE_TAG)).ok_or_else(|| {
        WriteError::refused(
            "this build of manikin has no viewer to put in a page",
            "in a clone of its source, run docs/web.sh --build, and then build or install it from there",
        )
    })
}

fn write_page(out: &mut dyn Write, viewer: &str, entries: &[Entry]) -> Result<(), WriteError> {
    let (before, after) = viewer.split_once(SCENE_TAG).unwrap_or_default();
    let scene = BASE64_STANDARD.encode(archive::pack(entries)?);
    Ok(write!(out, "{before}{SCENE_TAG}{scene}{after}")?)
}
