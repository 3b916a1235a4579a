//! Finds the figures in folders.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::detect::{is_bag, is_named_as_motion};
use super::gather::{Group, group, input};
use super::robot::Outline;
use super::{Format, LoadOptions, Loader, Reader, numpy, rig, table};
use crate::file::xml::Tag;
use crate::file::{self, Store, pipe};

/// Unrelated files use these extensions too, so a search identifies such files by content alone.
const COMMON_EXTENSIONS: [&str; 4] = ["toml", "xml", "txt", ""];

/// Lists the figures in files and folders, each as the files to give to [`load`](super::load).
///
/// Folders are searched to any depth, in name order. Each AMC motion is listed with its skeleton, and each
/// SMPL take with a body model that is named just before its folder. Still meshes, logs, arrays that are no
/// take of a person, fragments of robots, hidden files and anything else in a folder are skipped. A path
/// that is named explicitly is always listed, so that loading it can report what is wrong.
pub fn find_figures(paths: &[impl AsRef<Path>]) -> Vec<Vec<PathBuf>> {
    let (mut groups, mut named, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let store = &Store::Disk;
    let folders = folders_to_search(paths);
    for path in paths.iter().map(AsRef::as_ref) {
        if folders.contains(path) {
            groups.extend(group(std::mem::take(&mut named), store));
            let mut found = Vec::new();
            search(path, store, &mut seen, &mut found);
            let mut found = without_meshes_of_robots(without_fragments(found, store), store);
            put_on_body_model(&mut found, &mut groups);
            groups.append(&mut found);
        } else {
            // If this fails, loading the file reports it.
            let _ = pipe::receive(path);
            let unreadable = if is_named_as_motion(path) {
                &table::TABLE
            } else {
                &rig::RIG
            };
            named.push(input(path, Format::of(path, store).unwrap_or(unreadable)));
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

/// Those of `paths` that [`find_figures`] searches: every folder, but for a rosbag2 that follows a
/// file and so is a motion.
pub fn folders_to_search(paths: &[impl AsRef<Path>]) -> HashSet<PathBuf> {
    let (mut folders, mut follows_a_file) = (HashSet::new(), false);
    for path in paths.iter().map(AsRef::as_ref) {
        follows_a_file = !Store::Disk.is_dir(path) || follows_a_file && is_bag(path, &Store::Disk);
        if !follows_a_file {
            folders.insert(path.to_owned());
        }
    }
    folders
}

/// Those of several dropped `files` that are to be opened. The others came along to be found: they are
/// meshes, textures, or the files and folders that a rig or a robot among them refers to.
pub(crate) fn without_supporting_files(files: Vec<PathBuf>) -> Vec<PathBuf> {
    let store = &Store::Disk;
    let mut used = HashSet::new();
    for file in files.iter().filter(|_| files.len() > 1) {
        let refers_to_files = |format: &Format| {
            format.is_robot()
                || format.is(&rig::RIG)
                || matches!(format.reader, Reader::Mesh { .. })
        };
        if Format::of(file, store).is_ok_and(refers_to_files) {
            let own = store.identity(file);
            used.extend(files_used_by(file, store).filter(|used| *used != own));
        }
    }
    // Even a robot that fails before it comes to its meshes is not compared with them.
    let has_robot = (files.iter()).any(|file| Format::of(file, store).is_ok_and(Format::is_robot));
    let is_part_of_robot = |file: &Path| {
        let is_figure_or_motion =
            searched_format(file, store).is_some() || is_named_as_motion(file);
        has_robot && !is_figure_or_motion && !store.is_dir(file)
    };
    let is_used = |file: PathBuf| used.iter().any(|used| used.starts_with(&file));
    let mut wanted = files.clone();
    wanted.retain(|file| !is_used(store.identity(file)) && !is_part_of_robot(file));
    // Files that include each other leave none, and loading them reports that.
    if wanted.is_empty() { files } else { wanted }
}

/// The files that reading `file` comes to, even if it fails. It is among them.
fn files_used_by(file: &Path, store: &Store) -> impl Iterator<Item = PathBuf> {
    let mut loader = Loader::new(LoadOptions::with_physics());
    let _ = loader.load(&[file]);
    loader.files.into_iter().map(|path| store.identity(&path))
}

/// Leaves out the characters that a robot has as its meshes. An exporter may leave an animation in one.
fn without_meshes_of_robots(mut groups: Vec<Group>, store: &Store) -> Vec<Group> {
    let may_be_mesh = |group: &Group| {
        let format = Format::by_extension(&group[0].path);
        format.is_some_and(|format| matches!(format.reader, Reader::Mesh { .. }))
            || file::extension(&group[0].path) == "fbx"
    };
    if groups.iter().any(may_be_mesh) {
        let robots = groups.iter().filter(|group| group[0].format.is_robot());
        let used: HashSet<PathBuf> = robots
            .flat_map(|robot| files_used_by(&robot[0].path, store))
            .collect();
        groups.retain(|group| {
            !(may_be_mesh(group) && used.contains(&store.identity(&group[0].path)))
        });
    }
    groups
}

/// Puts the SMPL takes that were `found` in a folder on a body model that is the last of `groups`.
fn put_on_body_model(found: &mut [Group], groups: &mut Vec<Group>) {
    let is_take = |group: &Group| group[0].format.is(&numpy::SMPL_TAKE.format);
    let is_body =
        |group: &mut Group| group.len() == 1 && group[0].format.is(&numpy::BODY_MODEL.format);
    if found.iter().any(is_take)
        && let Some(body) = groups.pop_if(is_body)
    {
        found
            .iter_mut()
            .filter(|group| is_take(group))
            .for_each(|take| take.insert(0, body[0].clone()));
    }
}

/// Leaves out the descriptions that are only parts of a robot. A file that has bodies and that no
/// other includes is kept even if it is broken, so that a check reports it.
fn without_fragments(groups: Vec<Group>, store: &Store) -> Vec<Group> {
    let outline = |group: &Group| {
        let Reader::Robot { outline, .. } = group[0].format.reader else {
            return None;
        };
        Some(
            store
                .text(&group[0].path)
                .and_then(Tag::parse)
                .map_or(Outline::BROKEN, |root| outline(&root)),
        )
    };
    let outlines: Vec<Option<Outline>> = groups.par_iter().map(outline).collect();
    let includers: Vec<_> = groups
        .iter()
        .zip(&outlines)
        .filter_map(|(group, outline)| {
            Some((
                &group[0].path,
                outline.as_ref().filter(|own| own.has_includes())?,
            ))
        })
        .collect();
    let is_whole = |path: &PathBuf, own: &Outline| {
        let is_included = includers
            .iter()
            .any(|&(other, outline)| other != path && outline.may_include(path));
        let can_move = || {
            Loader::default()
                .load(&[path])
                .map(|scene| scene.figure().channels().len() > 0)
        };
        match (own.has_bodies, is_included) {
            (true, false) => true,
            (true, true) => can_move().unwrap_or(false),
            (false, _) => !is_included && own.has_includes() && can_move().unwrap_or(own.is_scene),
        }
    };
    let kept = groups.iter().zip(&outlines).filter(|(group, outline)| {
        outline
            .as_ref()
            .is_none_or(|own| is_whole(&group[0].path, own))
    });
    kept.map(|(group, _)| group.clone()).collect()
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
    let is_wanted = |format: &&Format| {
        matches!(
            format.reader,
            Reader::Figure(_) | Reader::Robot { .. } | Reader::Companion { .. }
        )
    };
    let extension = file::extension(path);
    if let Some(container) =
        Format::by_extension(path).filter(|format| format.contents().next().is_some())
    {
        // A file that is too damaged to tell is listed, so that loading it reports that.
        let content = container
            .contents()
            .find(|content| (content.matches)(path, store) != Some(false))?;
        return content.is_searched.then_some(&content.format);
    }
    let format = if COMMON_EXTENSIONS.contains(&extension.as_str()) {
        Format::by_content(path, store)
    } else {
        let named = Format::by_extension(path)
            .filter(|format| format.extensions[0] == extension && is_wanted(format))?;
        Format::by_content(path, store).or(Some(named))
    };
    format.filter(is_wanted)
}
