//! Writes any scene as an editable rig file, and omits default values. Mesh files are not embedded,
//! but referred to by relative paths.

mod clips;

mod nodes;

mod shapes;
mod stage;
mod syntax;

use std::io::Write;

pub(in crate::format) use shapes::LOOSE_TEXTURE;
use shapes::Shapes;
use syntax::{TableText, number, text};

use super::kind::inferred_kind;
use super::paths::folder_of;
use crate::clip::DEFAULT_FPS;
use crate::figure::{AngleUnit, Direction, Figure, FigureKind};
use crate::file::{Progress, WriteError};
use crate::format::Losses;
use crate::format::log::Layout;
use crate::format::writing::{Export, ROWS_BETWEEN_FRAMES};
use crate::scene::Scene;

pub(in crate::format) const FILE_ORDER: &str =
    "the order of the columns in a table that has no header";

pub(super) fn write(
    out: &mut dyn Write,
    export: &Export,
    progress: &mut Progress,
) -> Result<Losses, WriteError> {
    let scene = export.clips[0].scene;
    let clips = clips::Clips::new(&export.clips, export.options);
    let mut top = opening(scene, clips.fps());
    top.add_some("play", clips.default_name().map(text));
    stage::add_settings(&mut top, &scene.stage);
    top.write_lines(out)?;

    // With no clip to store them in, channel values that were set by hand become the rest values.
    let rest = match scene.clip() {
        Some(_) => scene.figure().rest_pose(),
        None => scene.pose(0),
    };
    let mut shapes = Shapes::new(folder_of(export.path));
    for node in scene.figure().nodes() {
        nodes::write(out, node, scene, &rest, &mut shapes)?;
    }

    shapes.write_materials(out)?;
    stage::write_tables(out, &scene.stage)?;
    clips.write(out, progress)?;
    let mut losses = shapes.losses();
    losses.extend(clips.skips_rows().then(|| ROWS_BETWEEN_FRAMES.to_owned()));
    if scene.figure().channels().len() > 0 && scene.figure().common_kind().is_none() {
        losses.push("that its joints belong to figures of several kinds".to_owned());
    }
    if Layout::of(scene.figure()).needs_file_order() {
        losses.push(FILE_ORDER.to_owned());
    }
    Ok(losses)
}

fn opening(scene: &Scene, fps: f64) -> TableText {
    let (figure, mut top) = (scene.figure(), TableText::default());
    top.add("format", 1);
    top.add_if(fps != DEFAULT_FPS, "fps", number(fps));
    let (up, front) = (figure.up(), figure.front());
    top.add_if(up != Direction::Y, "up", text(&up.to_string()));
    top.add_if(front != up.usual_front(), "front", text(&front.to_string()));
    let in_radians = figure.angle_unit() == AngleUnit::Radians;
    top.add_if(in_radians, "angles", text("radians"));
    top.add_some(
        "kind",
        stated_kind(figure).map(|kind| text(&kind.to_string())),
    );
    top.add_some("meters_per_unit", figure.meters_per_unit().map(number));
    top
}

/// The `kind` to write, unless reading would infer it. Among several, a machine comes first, so
/// that no limit becomes less strict.
fn stated_kind(figure: &Figure) -> Option<FigureKind> {
    let has = |kind: &FigureKind| {
        figure
            .channels()
            .any(|id| figure.kind_at(figure.joint_of(id)) == *kind)
    };
    let kind = [FigureKind::Machine, FigureKind::Performer]
        .into_iter()
        .find(has);
    kind.or_else(|| (inferred_kind(figure) != FigureKind::Drawing).then_some(FigureKind::Drawing))
}
