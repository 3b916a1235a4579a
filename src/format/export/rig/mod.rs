//! An editable rig file for any scene. It says all that the model holds, and nothing that is the
//! default. Mesh files are referred to, from the rig's own folder.

mod clips;
mod copy;
mod nodes;
mod paths;
mod shapes;
mod spelling;
mod stage;

use std::io::Write;
use std::path::Path;

pub use copy::copy_rig;
#[cfg(feature = "studio")]
pub(crate) use copy::relocated;
use shapes::Shapes;
use spelling::{Entries, number, text};

use super::ExportOptions;
use super::sampling::Sampler;
use crate::clip::DEFAULT_FPS;
use crate::figure::{AngleUnit, Direction};
use crate::format::job::{Failure, Progress};
use crate::scene::Scene;

/// `clips` has a sampler for each clip, the default one first, or one for a scene without any.
/// Returns what the file cannot say.
pub(super) fn write(
    out: &mut impl Write,
    clips: &[Sampler],
    path: &Path,
    options: &ExportOptions,
    progress: &mut Progress,
) -> Result<Vec<String>, Failure> {
    let scene = clips[0].scene;
    let clips = clips::Clips::new(clips, options);
    let mut top = opening(scene, clips.fps());
    top.add_some("play", clips.default_name().map(text));
    stage::add_settings(&mut top, &scene.stage);
    top.write_lines(out)?;

    // With no clip to hold them, channels that were set by hand rest there.
    let rest = match scene.clip() {
        Some(_) => scene.figure().rest_pose(),
        None => scene.pose(0),
    };
    let mut shapes = Shapes::new(paths::folder_of(path));
    for node in scene.figure().nodes() {
        nodes::write(out, node, scene, &rest, &mut shapes)?;
    }
    shapes.write_materials(out)?;
    stage::write_tables(out, &scene.stage)?;
    clips.write(out, progress)?;
    Ok(shapes.losses())
}

fn opening(scene: &Scene, fps: f64) -> Entries {
    let (figure, mut top) = (scene.figure(), Entries::default());
    top.add("format", 1);
    top.add_if(fps != DEFAULT_FPS, "fps", number(fps));
    let (up, front) = (figure.up(), figure.front());
    top.add_if(up != Direction::Y, "up", text(&up.to_string()));
    top.add_if(front != up.usual_front(), "front", text(&front.to_string()));
    let in_radians = figure.angle_unit() == AngleUnit::Radians;
    top.add_if(in_radians, "angles", text("radians"));
    top
}
