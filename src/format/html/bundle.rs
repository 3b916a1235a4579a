//! Gathers a rig and the files that it refers to, under names that tell nothing of the folders above them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::figure::Figure;
use crate::file::archive::Entry;
use crate::file::{self, MemoryFiles, Source, Store, normalized};
use crate::format::{LoadOptions, Loader, demo_name, rig};
use crate::shape::Form;

/// The rig and then its files, or `None` if a page would not read them as they are read from `store`.
pub(super) fn with_its_files(rig: &Source, store: &Store) -> Option<Vec<Entry>> {
    let mut loader = loader_on(store.clone());
    rig::read(rig, &mut loader).ok()?;
    let own = demo_name(&rig.path).map_or(rig.path.clone(), |demo| format!("{demo}.toml").into());
    let place = |path: &Path| normalized(&store.absolute(path));

    let mut others = BTreeMap::new();
    for path in loader.files.iter().filter(|path| store.is_file(path)) {
        // A page has no reader for it.
        if file::extension(path) == "fbx" {
            return None;
        }
        others.insert(place(path), store.bytes(path).ok()?);
    }
    others.remove(&place(&own));
    let mut entries = vec![(place(&own), rig.text.clone().into_bytes())];
    entries.extend(others);

    let top = common_folder(
        entries
            .iter()
            .filter_map(|(path, _)| Some(path.parent()?.to_owned())),
    );
    let mut memory = MemoryFiles::new();
    for (path, bytes) in &mut entries {
        *path = path.strip_prefix(&top).ok()?.to_owned();
        memory.insert(path, bytes);
    }
    // An absolute path, or a package that is known by its folder's name, may lead nowhere now.
    let mut page = loader_on(Store::Memory(Arc::new(memory)));
    page.load(&[&entries[0].0]).ok()?;
    (page.warnings.len() <= loader.warnings.len()).then_some(entries)
}

/// The deepest folder that has all the mesh files of `figure`. A rig there refers to them by relative paths.
pub(super) fn folder_of_meshes(figure: &Figure) -> PathBuf {
    common_folder(mesh_files(figure).map(rig::folder_of))
}

pub(super) fn mesh_files(figure: &Figure) -> impl Iterator<Item = &Path> {
    let shapes = figure.nodes().iter().flat_map(|node| node.shapes());
    shapes.filter_map(|shape| match &*shape.form {
        Form::File(path) => Some(path.as_path()),
        _ => None,
    })
}

fn loader_on(store: Store) -> Loader {
    let mut loader = Loader::new(LoadOptions::with_physics());
    loader.store = store;
    loader
}

fn common_folder(folders: impl Iterator<Item = PathBuf>) -> PathBuf {
    let shared = |a: PathBuf, b: PathBuf| {
        let pairs = a.components().zip(b.components());
        pairs.map_while(|(a, b)| (a == b).then_some(a)).collect()
    };
    folders.reduce(shared).unwrap_or_default()
}
