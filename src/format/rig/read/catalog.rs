//! What a `use` can name: the composites of its rig, and other files.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Result;
use super::assembly::Assembly;
use super::expansion::Expansion;
use super::field::{Field, Table};
use crate::figure::{Direction, UnknownName};
use crate::format::{LoadOptions, Loader, QuaternionOrder};
use crate::scene::Scene;
use crate::solve::Edit;

/// What a `use` copies.
pub(super) enum Original {
    Composite(usize),
    File(Rc<UsedFile>),
}

pub(super) struct UsedFile {
    pub(super) scene: Scene,
    pub(super) assembly: Assembly,
    pub(super) expansion: Expansion,
}

pub(super) struct Catalog<'a> {
    composites: BTreeMap<&'a str, usize>,
    files: HashMap<Vec<PathBuf>, (LoadOptions, Rc<UsedFile>)>,
    loader: &'a mut Loader,
}

impl<'a> Catalog<'a> {
    pub(super) fn new(composites: &[Field<'a>], loader: &'a mut Loader) -> Self {
        let composites = composites.iter().map(|field| field.key).zip(0..).collect();
        Self {
            composites,
            files: HashMap::new(),
            loader,
        }
    }

    /// The `composite` or the `file` that a use names. Its names may not be any of those `taken`.
    pub(super) fn find(&mut self, placed: Table, taken: Vec<String>) -> Result<Original> {
        let Some(field) = placed.one_of(&["composite", "file"])? else {
            let cure = "add composite = \"NAME\" or file = \"PATH\"";
            return Err(placed.field.fault("does not say what to use", cure));
        };
        if field.key == "file" {
            let options = LoadOptions {
                names_taken_by_rig: (!placed.flag("own_axes")?).then_some(taken),
                ..options(placed)?
            };
            return self.file(field, options).map(Original::File);
        }
        let name = field.text()?;
        let unknown = || {
            field.unknown(UnknownName::among(
                "composite",
                name,
                self.composites.keys(),
            ))
        };
        self.composites
            .get(name)
            .copied()
            .map(Original::Composite)
            .ok_or_else(unknown)
    }

    /// A file, or a list of files that make one figure. The loader refuses one that uses itself.
    fn file(&mut self, field: Field, options: LoadOptions) -> Result<Rc<UsedFile>> {
        let paths = paths(field)?;
        if let Some((_, known)) = self.files.get(&paths).filter(|(own, _)| *own == options) {
            return Ok(Rc::clone(known));
        }
        let files: Vec<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let scene = self
            .loader
            .load_with(&files, options.clone())
            .map_err(|problem| field.blame(problem))?;
        let assembly = Assembly {
            figure: scene.figure().clone(),
            clips: scene.clips().map(|(_, clip)| clip.clone()).collect(),
            box_positions: None,
        };
        let used = Rc::new(UsedFile {
            expansion: Expansion::of(&assembly),
            scene,
            assembly,
        });
        self.files.insert(paths, (options, Rc::clone(&used)));
        Ok(used)
    }
}

/// A path, or a list of them.
fn paths(field: Field) -> Result<Vec<PathBuf>> {
    let names = field.as_list().unwrap_or(vec![field]);
    names.into_iter().map(Field::path).collect()
}

/// The `join`, and then each `edit`.
fn edits(placed: Table) -> Result<Vec<Edit>> {
    placed.only_with("join", &["blend"])?;
    let clips = placed.read("join", |field| {
        field.each(|name| name.text().map(str::to_owned))
    })?;
    let blend = placed
        .read("blend", Field::not_negative)?
        .unwrap_or(Edit::USUAL_BLEND);
    let named = |field: Field| {
        let names = field.as_list().unwrap_or(vec![field]).into_iter();
        names
            .map(|name| name.choice(&Edit::NAMED))
            .collect::<Result<Vec<Edit>>>()
    };
    let join = clips.map(|clips| Edit::Join { clips, blend });
    Ok(join
        .into_iter()
        .chain(placed.read("edit", named)?.unwrap_or_default())
        .collect())
}

fn options(placed: Table) -> Result<LoadOptions> {
    let packages = |field: Field| -> Result<Vec<(String, PathBuf)>> {
        field
            .table()?
            .entries()
            .map(|folder| Ok((folder.key.to_owned(), folder.path()?)))
            .collect()
    };
    let texts = |field: Field| -> Result<Vec<(String, String)>> {
        field
            .table()?
            .entries()
            .map(|entry| Ok((entry.key.to_owned(), entry.text()?.to_owned())))
            .collect()
    };
    let columns = |field: Field| field.each(|name| name.text().map(str::to_owned));
    let matches = placed.read("match", texts)?.unwrap_or_default();
    Ok(LoadOptions {
        arguments: placed.read("arguments", texts)?.unwrap_or_default(),
        motion: placed.read("motion", paths)?.unwrap_or_default(),
        matches: Vec::from_iter(
            matches
                .into_iter()
                .map(|(target, source)| (target, Some(source).filter(|own| !own.is_empty()))),
        ),
        up: placed.read("up", Field::named_axis)?,
        clip: placed.read("clip", Field::text)?.map(str::to_owned),
        edits: edits(placed)?,
        columns: placed.read("columns", columns)?.unwrap_or_default(),
        quaternion: placed.read("quaternion", |field| field.choice(&QuaternionOrder::NAMED))?,
        source_fps: placed.read("source_fps", Field::rate)?,
        angles: placed.read("angles", Field::angle_unit)?,
        packages: placed.read("packages", packages)?.unwrap_or_default(),
        overlaid: placed.flag("overlaid")?,
        mesh_up: placed.read("mesh_up", |field| {
            field.choice(&[("y", Direction::Y), ("z", Direction::Z)])
        })?,
        ..LoadOptions::default()
    })
}
