//! What a `use` can name: the composites of its rig, and other files.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Result;
use super::assembly::Assembly;
use super::expansion::Expansion;
use super::field::{Field, Table};
use crate::figure::UnknownName;
use crate::format::Loader;
use crate::scene::Scene;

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
    files: HashMap<Vec<PathBuf>, Rc<UsedFile>>,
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

    /// The `composite` or the `file` that a use names.
    pub(super) fn find(&mut self, placed: Table) -> Result<Original> {
        let Some(field) = placed.one_of(&["composite", "file"])? else {
            let cure = "add composite = \"NAME\" or file = \"PATH\"";
            return Err(placed.field.fault("does not say what to use", cure));
        };
        if field.key == "file" {
            return self.file(field).map(Original::File);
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
    fn file(&mut self, field: Field) -> Result<Rc<UsedFile>> {
        let names = field.as_list().unwrap_or(vec![field]);
        let paths: Vec<PathBuf> = names.into_iter().map(Field::path).collect::<Result<_>>()?;
        if let Some(known) = self.files.get(&paths) {
            return Ok(Rc::clone(known));
        }
        let files: Vec<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let scene = self
            .loader
            .load(&files)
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
        self.files.insert(paths, Rc::clone(&used));
        Ok(used)
    }
}
