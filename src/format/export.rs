//! Exports a scene as a rig file, binary glTF, BVH, NumPy arrays, a CSV table, a diagram of its tree
//! or a web page.
//!
//! Files are written atomically. Motion keeps its speed however it is trimmed or resampled, and
//! captured angles are unwrapped, so that they do not spin between two frames.

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use glam::DQuat;

use super::writing::Export;
pub use super::writing::ExportOptions;
pub use super::xacro::expand_xacro;
use super::{FORMATS, Writer, diagram, html, rig};
use crate::file::{self, Diagnostic, Progress, Store, WriteError, number, write_atomically};
use crate::scene::{Frames, Sampler, Scene};

/// The extensions that [`save`] knows, in any letter case. `html` is among them only if this build has the
/// viewer for it, so that each of them can be written.
pub const EXTENSIONS: &[&str] = {
    // Iterators cannot run in a constant.
    const FOUND: ([&str; FORMATS.len()], usize) = {
        let (mut extensions, mut count, mut row) = ([""; FORMATS.len()], 0, 0);
        while row < FORMATS.len() {
            if let Some(writer) = &FORMATS[row].writer {
                extensions[count] = writer.extension;
                count += 1;
            }
            row += 1;
        }
        (extensions, count)
    };
    // HTML is the last row of the table.
    FOUND.0.split_at(FOUND.1 - !html::HAS_VIEWER as usize).0
};

/// Whether the format with this extension, in lower case, takes a [`scale`](ExportOptions::scale).
pub fn can_scale(extension: &str) -> bool {
    writer_for(extension).is_some_and(|writer| writer.can_scale)
}

/// Whether the format with this extension, in lower case, is a diagram of the tree. A diagram shows
/// no pose or motion, and takes none of the [`ExportOptions`].
pub fn is_diagram(extension: &str) -> bool {
    [&diagram::SVG, &diagram::DOT]
        .iter()
        .any(|format| format.extensions.contains(&extension))
}

fn writer_for(extension: &str) -> Option<&'static Writer> {
    let mut writers = FORMATS.iter().filter_map(|format| format.writer.as_ref());
    writers.find(|writer| writer.extension == extension)
}

/// Writes `scene` to `path`, in the format that its extension names, and returns warnings about
/// what that format cannot store. glb, toml and html store every clip, svg and dot none, and the others only
/// the current one.
///
/// `watch` is called with the number of frames done and the total, and can cancel the export.
///
/// ```
/// use std::ops::ControlFlow;
/// use manikin::format::{self, LoadOptions, export::{self, ExportOptions}};
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
///
/// let scene = format::load(&["demo:arm"], &LoadOptions::default())?.scene;
/// let mut options = ExportOptions::default();
/// options.fps = Some(60.0);
/// let go_on = |_, _| ControlFlow::Continue(());
/// let warnings = export::save(&scene, folder.join("arm.bvh"), &options, go_on)?;
/// assert!(warnings[0].cause().contains("shapes"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the extension or an option is invalid, the file cannot be written, or `watch` cancels. Any
/// existing file at `path` is then left as it was.
pub fn save(
    scene: &Scene,
    path: impl AsRef<Path>,
    options: &ExportOptions,
    mut watch: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (path, mut warnings) = (path.as_ref(), Vec::new());
    write_atomically(path, |out| {
        warnings = export(scene, out, path, options, &mut Progress::new(&mut watch))?;
        Ok(())
    })?;
    Ok(warnings)
}

/// As [`save`], but to any writer. No file is created: `name` picks the format by its extension,
/// and appears in errors. A rig refers to its mesh files as if it were saved under that name.
///
/// # Errors
/// As [`save`]. `out` may then have been given part of the file.
pub fn write(
    scene: &Scene,
    out: impl Write,
    name: impl AsRef<Path>,
    options: &ExportOptions,
    mut watch: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (path, mut out) = (name.as_ref(), BufWriter::new(out));
    export(
        scene,
        &mut out,
        path,
        options,
        &mut Progress::new(&mut watch),
    )
    .map_err(|error| error.about(path))
}

/// Copies the rig file or `demo:NAME` at `rig` to `path`, as it is written. Only the names of the
/// files that it refers to change, and only if they must in order to work from the new folder. If
/// `path` ends in `.html`, the copy is inside a page, with those files.
///
/// Returns `false`, and writes nothing, if `rig` is not a rig that can be read, or if a page could
/// not read it. [`save`] can still write its scene.
///
/// # Errors
/// If `path` cannot be written.
pub fn copy_rig(rig: impl AsRef<Path>, path: impl AsRef<Path>) -> Result<bool, Diagnostic> {
    copy_rig_from(&Store::Disk, rig.as_ref(), path.as_ref())
}

pub(crate) fn copy_rig_from(store: &Store, rig: &Path, path: &Path) -> Result<bool, Diagnostic> {
    if !html::is_page(path) {
        return rig::copy(store, rig, path);
    }
    rig::text_if_rig(rig, store)
        .map_or(Ok(false), |source| html::save_rig(store, &source, "", path))
}

fn export(
    scene: &Scene,
    out: &mut dyn Write,
    path: &Path,
    options: &ExportOptions,
    progress: &mut Progress,
) -> Result<Vec<Diagnostic>, WriteError> {
    let extension = file::extension(path);
    let writer = writer_for(&extension).ok_or_else(|| {
        WriteError::refused(
            "its extension names no format that is exported",
            format!("end the name in one of {}", EXTENSIONS.join(", ")),
        )
    })?;
    check(options, writer)?;

    let turn = options
        .to_up
        .map_or(DQuat::IDENTITY, |up| scene.figure().up().turn_to(up));
    let turned = options
        .to_up
        .filter(|&up| up != scene.figure().up())
        .map(|up| scene.turned(up));
    let scene = turned.as_ref().unwrap_or(scene);
    let others = if writer.holds_every_clip {
        playing_the_other_clips(scene)
    } else {
        Vec::new()
    };
    let mut clips = vec![sampler(scene, options.frames, options.fps)?];
    for other in &others {
        clips.push(sampler(other, None, options.fps)?);
    }
    let losses = (writer.write)(
        out,
        &Export {
            clips,
            path,
            options,
            turn,
        },
        progress,
    )?;
    out.flush()?;

    let warning = (!losses.is_empty()).then(|| {
        let cause = format!(
            "{} cannot store {}",
            extension.to_uppercase(),
            losses.join(", nor ")
        );
        Diagnostic::new(path, cause, "that is left out, and the rest is kept")
    });
    Ok(Vec::from_iter(warning))
}

fn check(options: &ExportOptions, writer: &Writer) -> Result<(), WriteError> {
    let (cause, cure) = if is_diagram(writer.extension) && *options != ExportOptions::default() {
        (
            "a diagram shows only the tree",
            "leave out the frames, rate, scale, up axis and layout",
        )
    } else if options.fps.is_some_and(|fps| !number::is_rate(fps)) {
        (
            "that rate cannot be played",
            "use one above 0, up to 1,000,000",
        )
    } else if options
        .scale
        .is_some_and(|scale| !(1e-9..=1e9).contains(&scale))
    {
        ("that scale is out of range", "use one from 1e-9 to 1e9")
    } else if options.scale.is_some() && !writer.can_scale {
        ("this format cannot be scaled", "leave the scale out")
    } else if options.bare && writer.extension != "csv" {
        (
            "only a table has a bare layout",
            "leave the layout out, or export csv",
        )
    } else if options.to_up.is_some() && writer.up_axes.is_empty() {
        (
            "this format holds channel values, which have no up axis",
            "leave the up axis out, or export npz",
        )
    } else if options
        .to_up
        .is_some_and(|up| !writer.up_axes.contains(&up))
    {
        ("this format has its own up axis", "leave the up axis out")
    } else {
        return Ok(());
    };
    Err(WriteError::refused(cause, cure))
}

fn sampler(
    scene: &Scene,
    frames: Option<Frames>,
    fps: Option<f64>,
) -> Result<Sampler<'_>, WriteError> {
    let range = scene
        .select(frames.unwrap_or(Frames::ALL))
        .map_err(|error| WriteError::refused(error.cause(), error.cure()))?;
    Sampler::new(scene, range, fps).ok_or_else(|| {
        WriteError::refused(
            "the motion exceeds the limit of 2^31 frames",
            "choose fewer frames, or fewer a second",
        )
    })
}

/// A copy of `scene` for each clip other than the current one, with that clip playing.
fn playing_the_other_clips(scene: &Scene) -> Vec<Scene> {
    let others = scene.clips().filter(|&(id, _)| Some(id) != scene.playing());
    let playing = |(id, _)| {
        let mut copy = scene.clone();
        copy.play(id);
        copy
    };
    others.map(playing).collect()
}
