//! Groups files into figures with their motions, searches folders, and finds missing skeletons.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Format, Input, Reader, rig};
use crate::file::{self, Store, pipe};

/// The files of one figure: its own first, unless that cannot be found, then its motions.
pub(super) type Group = Vec<Input>;

/// Unrelated files use these extensions too, so a search identifies such files by content alone.
const COMMON_EXTENSIONS: [&str; 4] = ["toml", "xml", "txt", ""];

/// Lists the figures in files and folders, each as the files to give to [`load`](super::load).
///
/// Folders are searched to any depth, in name order. Each AMC motion is listed with its skeleton.
/// Meshes, tables, hidden files and anything else in a folder are skipped. A path that is named
/// explicitly is always listed, so that loading it can report what is wrong.
pub fn find_figures(paths: &[impl AsRef<Path>]) -> Vec<Vec<PathBuf>> {
    let (mut groups, mut named, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let store = &Store::Disk;
    for path in paths.iter().map(AsRef::as_ref) {
        if store.is_dir(path) {
            groups.extend(group(std::mem::take(&mut named), store));
            search(path, store, &mut seen, &mut groups);
        } else {
            // If this fails, loading the file reports it.
            let _ = pipe::receive(path);
            named.push(input(path, Format::of(path, store).unwrap_or(&rig::RIG)));
        }
    }
    groups.extend(group(named, store));
    let mut figures = Vec::new();
    for group in groups {
        let files: Vec<PathBuf> = group.into_iter().map(|input| input.path).collect();
        match files.as_slice() {
            [figure, motions @ ..] if motions.len() > 1 => {
                figures.extend(
                    motions
                        .iter()
                        .map(|motion| vec![figure.clone(), motion.clone()]),
                );
            }
            _ => figures.push(files),
        }
    }
    figures
}

fn input(path: impl Into<PathBuf>, format: &'static Format) -> Input {
    Input {
        path: path.into(),
        format,
    }
}

fn search(folder: &Path, store: &Store, seen: &mut HashSet<PathBuf>, groups: &mut Vec<Group>) {
    if !seen.insert(store.identity(folder)) {
        return;
    }
    let Some(entries) = store.entries(folder) else {
        return groups.push(vec![input(folder, &rig::RIG)]);
    };
    let (first, mut paired, mut candidates) = (groups.len(), HashSet::new(), HashMap::new());
    for path in &entries {
        if store.is_dir(path) {
            search(path, store, seen, groups);
        } else if let Some(format) = searched_format(path, store) {
            let mut group = vec![input(path, format)];
            if let Reader::Companion { of, pick_figure } = format.reader {
                let candidates = candidates
                    .entry(of.name)
                    .or_insert_with(|| of.files_among(&entries));
                if let Some(figure) = pick_figure(path, candidates, store) {
                    paired.insert(figure.clone());
                    group.insert(0, input(figure, of));
                }
            }
            groups.push(group);
        }
    }
    // A figure that has motions is not listed again on its own.
    let mut found = groups.split_off(first);
    found.retain(|group| group.len() > 1 || !paired.contains(&group[0].path));
    groups.append(&mut found);
}

/// The format of a file found in a folder, if it is a figure or a motion that can find its figure.
fn searched_format(path: &Path, store: &Store) -> Option<&'static Format> {
    let is_wanted =
        |format: &&Format| matches!(format.reader, Reader::Figure(_) | Reader::Companion { .. });
    let extension = file::extension(path);
    let format = if COMMON_EXTENSIONS.contains(&extension.as_str()) {
        Format::by_content(path, store)
    } else {
        let named = Format::by_extension(path)
            .filter(|format| format.extensions[0] == extension && is_wanted(format))?;
        Format::by_content(path, store).or(Some(named))
    };
    format.filter(is_wanted)
}

/// Groups each motion with the figure before it. A motion that comes first joins the one after.
pub(super) fn group(mut files: Vec<Input>, store: &Store) -> Vec<Group> {
    if let Some(figure) = files.iter().position(|file| !file.format.is_motion())
        && !matches!(files[0].format.reader, Reader::Companion { of, .. } if !of.is(files[figure].format))
    {
        files[..=figure].rotate_right(1);
    }
    let (mut groups, mut named_format) = (Vec::<Group>::new(), None::<&Format>);
    // Each folder is listed once, however many of its motions are named.
    let mut candidates = HashMap::new();
    for file in files {
        match file.format.reader {
            Reader::Companion { of, pick_figure }
                if !named_format.is_some_and(|named| named.is(of)) =>
            {
                let folder = file.path.parent().unwrap_or(Path::new(""));
                let beside = candidates
                    .entry((of.name, folder.to_owned()))
                    .or_insert_with(|| of.files_among(&store.entries(folder).unwrap_or_default()));
                let figure = pick_figure(&file.path, beside, store);
                if figure.is_none() || groups.last().map(|group| &group[0].path) != figure.as_ref()
                {
                    groups.push(Vec::from_iter(figure.map(|path| input(path, of))));
                }
            }
            _ if !file.format.is_motion() || groups.is_empty() => {
                named_format = Some(file.format);
                groups.push(Vec::new());
            }
            _ => {}
        }
        if let Some(group) = groups.last_mut() {
            group.push(file);
        }
    }
    groups
}
