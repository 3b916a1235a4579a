//! Writing a scene in another format: a rig file, binary glTF, BVH or a table of motion.
//!
//! A file is written whole or not at all. Motion keeps its speed however it is trimmed or
//! resampled, and recorded angles are made continuous, so that nothing spins between two frames.

mod bvh;
pub(crate) mod captured;
mod euler;
mod glb;
mod rig;
pub(crate) mod sampling;
mod stages;
mod table;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::Path;

pub use rig::copy_rig;
#[cfg(feature = "studio")]
pub(crate) use rig::relocated;
use sampling::Sampler;

use super::job::{Failure, Progress, write_whole};
use super::names::Names;
use super::{Diagnostic, kind, number};
use crate::figure::{ChannelId, Figure};
use crate::scene::{Frames, Scene};

/// The extensions that [`save`] knows, in any letter case.
pub const EXTENSIONS: &[&str] = &["glb", "bvh", "csv", "toml"];

/// Which motion to write, and in what units. The default is all of it, as it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Only these frames of the clip that plays.
    pub frames: Option<Frames>,
    /// Frames a second to resample every clip at.
    pub fps: Option<f64>,
    /// A factor for all lengths in glb and BVH, such as 0.01 from centimetres to metres.
    pub scale: Option<f64>,
}

/// Writes `scene` to `path`, in the format that its extension names, and returns warnings about
/// what that format cannot say. glb and toml hold every clip; BVH and CSV, the one that plays.
///
/// `watch` hears how many frames are done out of how many, and can stop the work.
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
/// If the extension or an option makes no sense, the file cannot be written, or `watch` says stop.
/// What was at `path` is then left as it was.
pub fn save(
    scene: &Scene,
    path: impl AsRef<Path>,
    options: &ExportOptions,
    mut watch: impl FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (path, mut lost) = (path.as_ref(), Vec::new());
    write_whole(path, |out| {
        lost = write(out, scene, path, options, &mut Progress::new(&mut watch))?;
        Ok(())
    })?;
    let warning = (!lost.is_empty()).then(|| {
        let format = kind::extension(path).to_uppercase();
        let cause = format!("{format} cannot say {}", lost.join(", nor "));
        Diagnostic::new(
            path,
            cause,
            "that is left out, and every node keeps its place",
        )
    });
    Ok(warning.into_iter().collect())
}

/// Returns what the format cannot say.
fn write(
    out: &mut impl Write,
    scene: &Scene,
    path: &Path,
    options: &ExportOptions,
    progress: &mut Progress,
) -> Result<Vec<String>, Failure> {
    let format = kind::extension(path);
    options.check(&format)?;
    let scale = options.scale.unwrap_or(1.0);
    let others = match format.as_str() {
        "glb" | "toml" => playing_the_other_clips(scene),
        _ => Vec::new(),
    };
    let mut clips = vec![options.sampler(scene, options.frames)?];
    for other in &others {
        clips.push(options.sampler(other, None)?);
    }
    match format.as_str() {
        "glb" => glb::write(out, &clips, scale, progress).map(|()| Vec::new()),
        "bvh" => bvh::write(out, &clips[0], scale, progress),
        "csv" => table::write(out, &clips[0], progress).map(|()| Vec::new()),
        "toml" => rig::write(out, &clips, path, options, progress),
        _ => Err(Failure::refused(
            "its extension names no format that is exported",
            format!("end the name in one of {}", EXTENSIONS.join(", ")),
        )),
    }
}

impl ExportOptions {
    fn check(&self, format: &str) -> Result<(), Failure> {
        let (cause, cure) = if self.fps.is_some_and(|fps| !number::is_rate(fps)) {
            (
                "that rate cannot be played",
                "use one above 0, up to 1,000,000",
            )
        } else if self
            .scale
            .is_some_and(|scale| !(1e-9..=1e9).contains(&scale))
        {
            ("that scale is out of range", "use one from 1e-9 to 1e9")
        } else if self.scale.is_some() && matches!(format, "csv" | "toml") {
            ("only glb and BVH can be scaled", "leave the scale out")
        } else {
            return Ok(());
        };
        Err(Failure::refused(cause, cure))
    }

    fn sampler<'a>(
        &self,
        scene: &'a Scene,
        frames: Option<Frames>,
    ) -> Result<Sampler<'a>, Failure> {
        Sampler::new(
            scene,
            scene.select(frames.unwrap_or(Frames::ALL))?,
            self.fps,
        )
    }
}

/// A copy of `scene` for each clip that does not play in it.
fn playing_the_other_clips(scene: &Scene) -> Vec<Scene> {
    let others = scene.clips().filter(|&(id, _)| Some(id) != scene.playing());
    let playing = |(id, _)| {
        let mut copy = scene.clone();
        copy.play(id);
        copy
    };
    others.map(playing).collect()
}

/// The channels that follow no other, and so are all that a motion needs to state.
fn free_channels(figure: &Figure) -> Vec<ChannelId> {
    let channels = figure.channels();
    channels.filter(|&id| figure[id].leader.is_none()).collect()
}

/// Makes up names for helper nodes, which none of the figure's has.
fn names_beside(figure: &Figure) -> Names<'_> {
    Names::reserving(figure.nodes().iter().map(|node| node.name()))
}

/// `number` without the dust of rounding: 0.3 for 0.30000000000000004, and 0 for -0.
fn tidy(number: f64) -> f64 {
    if number.abs() < 1e6 {
        (number * 1e10).round() / 1e10 + 0.0
    } else {
        number
    }
}
