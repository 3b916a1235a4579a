//! Reads each mesh file once, and a robot's many meshes in parallel.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::mesh::{self, ReadLog};
use super::texture::Textures;
use crate::file::{Diagnostic, Store};
use crate::shape::Shape;

/// The meshes and textures that have been read, or tried.
#[derive(Debug, Default)]
pub(super) struct MeshCache {
    /// By the file, and by whether it was read without its materials.
    shapes: HashMap<(PathBuf, bool), Result<Shape, Diagnostic>>,
    pub(super) textures: Textures,
}

impl MeshCache {
    /// The shape in each of `paths`. Files that are not yet cached are read in parallel.
    pub(super) fn read(
        &mut self,
        paths: &[&Path],
        is_bare: bool,
        store: &Store,
    ) -> (Vec<Result<Shape, Diagnostic>>, ReadLog) {
        let keys: Vec<_> = paths
            .iter()
            .map(|path| (store.identity(path), is_bare))
            .collect();
        let mut seen = HashSet::new();
        let mut fresh: Vec<_> = keys.iter().zip(paths.iter().copied()).collect();
        fresh.retain(|&(key, _)| !self.shapes.contains_key(key) && seen.insert(key));
        let read = |(key, path)| (key, mesh::read(path, is_bare, store, &self.textures));
        let results: Vec<_> = fresh.into_par_iter().with_max_len(1).map(read).collect();
        let mut all = ReadLog::default();
        for (key, (shape, log)) in results {
            all.files.extend(log.files);
            all.warnings.extend(log.warnings);
            self.shapes.insert(key.clone(), shape);
        }
        shorten(&mut all.warnings);
        (
            keys.iter().map(|key| self.shapes[key].clone()).collect(),
            all,
        )
    }
}

/// Merges all but the first few warnings into one. A robot without its MTL files raises dozens.
pub(super) fn shorten(warnings: &mut Vec<Diagnostic>) {
    const LISTED: usize = 4;
    warnings.dedup();
    if let Some([first, _, ..]) = warnings.get(LISTED..) {
        let cause = format!(
            "{} more textures, material files or other details cannot be read, starting with this mesh's",
            warnings.len() - LISTED
        );
        warnings[LISTED] =
            Diagnostic::new(first.path(), cause, "the meshes are drawn without them");
        warnings.truncate(LISTED + 1);
    }
}
