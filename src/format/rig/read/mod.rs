//! Reads a rig into a scene.
//!
//! The file's top level and each of its composites is a [`Section`]. Each section is built once,
//! innermost first, into a figure with clips, and a `use` grafts a copy of one into another. Their
//! expanded size is checked before anything is built.

mod assembly;
mod catalog;
mod channels;
mod clips;
mod containing_box;
mod context;
mod expansion;
mod field;
mod forms;
mod hints;
mod linker;
mod materials;
mod movement;
mod order;
mod placement;
mod recording;
mod section;
mod shapes;
mod stage;
mod target;
mod uses;
mod values;
mod vocabulary;
mod warnings;

use toml_edit::TomlError;

use super::kind::inferred_kind;
use super::long_rows;
use crate::clip::DEFAULT_FPS;
use crate::figure::{AngleUnit, Figure, FigureKind};
use crate::file::{Diagnostic, Source};
use crate::format::Loader;
use crate::scene::Scene;
use assembly::Assembly;
use containing_box::ContainingBox;
use context::{Context, Geometry};
use expansion::ClipBudget;
use field::{Field, Table};
use materials::Materials;
use section::{Section, Sections};

/// The newest `format` that can be read.
const FORMAT: u32 = 1;

type Result<T> = std::result::Result<T, Diagnostic>;

/// Reads a rig. Files that it names are looked for beside `source.path`.
pub(crate) fn read(source: &Source, loader: &mut Loader) -> Result<Scene> {
    build(source, loader).map_err(|error| hints::misplaced_setting(source, error))
}

fn build(source: &Source, loader: &mut Loader) -> Result<Scene> {
    let document = long_rows::parse(&source.text).map_err(|error| syntax_error(source, &error))?;
    let file = Field::root(source, document.as_table());
    check_format(file.table()?)?;
    let top = file.table_of(&[vocabulary::TOP, vocabulary::SECTION])?;

    let sections = Sections::read(top, loader)?;
    let inherited = sections.main().inherited();
    let fps = top.read("fps", Field::rate)?;
    let mut context = Context {
        loader,
        materials: Materials::read(top)?,
        containing_box: ContainingBox::read(top)?,
        geometry: Geometry::default(),
        fps: fps.unwrap_or(inherited.map_or(DEFAULT_FPS, Scene::fps)),
        angle_unit: angle_unit(top, inherited)?,
        clip_budget: ClipBudget::default(),
    };
    let assembly = linker::assemble(&sections, &mut context)?;
    if assembly.figure.nodes().is_empty() {
        let cure = "add a [joint.NAME], a [part.NAME] or a [use.NAME]";
        return Err(Diagnostic::new(&source.path, "the rig has no nodes", cure));
    }
    scene(top, sections.main(), assembly, context.fps)
}

fn syntax_error(source: &Source, error: &TomlError) -> Diagnostic {
    let fault = error.span().unwrap_or_default();
    let (cause, cure) = match (error.message(), source.text.get(fault.clone())) {
        ("duplicate key", Some(name)) => (
            format!("the name \"{}\" is used twice", name.trim_matches('"')),
            "rename one of the two, or merge them",
        ),
        (message, _) => (
            format!("this is not TOML: {}", message.trim()),
            hints::syntax(source.line_at(fault.start)),
        ),
    };
    source.at(fault, cause, cure)
}

/// Comes before all other checks, since a newer format may have keys that are unknown here.
fn check_format(top: Table) -> Result<()> {
    let Some(field) = top.get("format") else {
        return Ok(());
    };
    match field.whole(1..=u32::MAX)? {
        FORMAT => Ok(()),
        newer => Err(field.error(
            format!("the rig is in format {newer}, and this manikin reads format {FORMAT}"),
            "update manikin",
        )),
    }
}

fn scene(top: Table, main: &Section, assembly: Assembly, fps: f64) -> Result<Scene> {
    let inherited = main.inherited().map(Scene::figure);
    let figure = orient(assembly.figure, top, inherited)?;
    let mut scene = Scene::new(set_kind_and_unit(figure, top, inherited)?);
    scene.idle_fps = fps;
    scene.legend = main
        .extended()
        .map(|scene| scene.legend.clone())
        .unwrap_or_default();
    if let Some(used) = main.extended() {
        scene.origins.clone_from(&used.origins);
    }
    scene.stage = stage::read(
        top,
        scene.figure(),
        main.extended().map(|scene| &scene.stage),
    )?;
    for clip in assembly.clips {
        scene.add_clip(clip);
    }
    if let Some(field) = top.get("play") {
        let clip = scene.find_clip(field.text()?);
        scene.play(clip.map_err(|unknown| field.unknown(unknown))?);
    } else if let Some(clip) = main
        .borrowed_clip()
        .and_then(|name| scene.find_clip(&name).ok())
    {
        scene.play(clip);
    }
    Ok(scene)
}

/// Sets the up axis and the front: the rig's own, or else the `inherited` ones.
fn orient(mut figure: Figure, top: Table, inherited: Option<&Figure>) -> Result<Figure> {
    if let Some(other) = inherited {
        figure = figure.with_up(other.up()).with_front(other.front());
    }
    if let Some(up) = top.read("up", Field::named_axis)? {
        figure = figure.with_up(up);
    }
    if let Some(field) = top.get("front") {
        let front = field.named_axis()?;
        figure = figure.with_front(front);
        if figure.front() != front {
            return Err(field.fault("lies along the up axis", "choose a horizontal direction"));
        }
    }
    Ok(figure)
}

/// Sets the kind and the unit of length: the rig's own, or else the `inherited` ones.
fn set_kind_and_unit(figure: Figure, top: Table, inherited: Option<&Figure>) -> Result<Figure> {
    let kind = top.read("kind", |field| field.choice(&FigureKind::NAMED))?;
    let inherited_kind = inherited
        .map(Figure::kind)
        .filter(|&kind| kind != FigureKind::Drawing);
    let figure = match kind {
        Some(kind) => figure.with_kind(kind),
        None => {
            let kind = inherited_kind.unwrap_or_else(|| inferred_kind(&figure));
            figure.with_own_kind(kind)
        }
    };
    let unit = top.read("meters_per_unit", Field::exact_positive)?;
    Ok(figure.with_meters_per_unit(unit.or(inherited.and_then(Figure::meters_per_unit))))
}

fn angle_unit(top: Table, inherited: Option<&Scene>) -> Result<AngleUnit> {
    let own = top.read("angles", Field::angle_unit)?;
    Ok(own
        .or(inherited.map(|scene| scene.figure().angle_unit()))
        .unwrap_or_default())
}
