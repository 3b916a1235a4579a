//! Reads each mesh file once, and a robot's many meshes in parallel.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::texture::Textures;
use super::{Notes, Reading};
use crate::format::{Diagnostic, Loader, gather};
use crate::shape::{Shape, Texture};

/// The meshes and textures that have been read, or tried.
#[derive(Debug, Default)]
pub(in crate::format) struct Store {
    shapes: HashMap<PathBuf, Result<Shape, Diagnostic>>,
    textures: Textures,
}

impl Loader {
    /// The shape in a mesh file.
    pub(crate) fn mesh(&mut self, path: &Path) -> Result<Shape, Diagnostic> {
        let key = gather::identity(path);
        if !self.meshes.shapes.contains_key(&key) {
            let (shape, notes) = Reading::shape(path, &self.meshes.textures);
            self.keep(notes);
            self.meshes.shapes.insert(key.clone(), shape);
        }
        self.meshes.shapes[&key].clone()
    }

    /// Reads many meshes at once, on all cores, so that [`mesh`](Self::mesh) has them ready.
    pub(in crate::format) fn read_meshes<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) {
        let mut seen = HashSet::new();
        let mut fresh: Vec<(PathBuf, &Path)> =
            paths.map(|path| (gather::identity(path), path)).collect();
        fresh.retain(|(key, _)| !self.meshes.shapes.contains_key(key) && seen.insert(key.clone()));
        if fresh.len() < 2 {
            return;
        }
        let read = |(key, path)| (key, Reading::shape(path, &self.meshes.textures));
        let mut all = Notes::default();
        for (key, (shape, notes)) in fresh
            .into_par_iter()
            .with_max_len(1)
            .map(read)
            .collect::<Vec<_>>()
        {
            all.files.extend(notes.files);
            all.warnings.extend(notes.warnings);
            self.meshes.shapes.insert(key, shape);
        }
        self.keep(all);
    }

    /// The picture in a file. One that cannot be read is a warning.
    pub(in crate::format) fn texture(&mut self, path: &Path) -> Option<Arc<Texture>> {
        self.note(path);
        self.meshes
            .textures
            .read(path)
            .map_err(|error| self.warn(|| error))
            .ok()
    }

    fn keep(&mut self, mut notes: Notes) {
        // A robot that was shipped without its MTL files lacks dozens of them.
        const LISTED: usize = 4;
        notes.warnings.dedup();
        if let Some([first, _, ..]) = notes.warnings.get(LISTED..) {
            let cause = format!(
                "{} more textures or material files are missing or unreadable, starting with this one's",
                notes.warnings.len() - LISTED
            );
            notes.warnings[LISTED] =
                Diagnostic::new(first.path(), cause, "the meshes are drawn without them");
            notes.warnings.truncate(LISTED + 1);
        }
        notes.files.iter().for_each(|file| self.note(file));
        notes
            .warnings
            .into_iter()
            .for_each(|warning| self.warn(|| warning));
    }
}
