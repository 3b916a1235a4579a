//! Sorts file names into figures, each with its motions, and finds the files that go unnamed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::kind::{self, Kind};

/// The files of one figure: its own first, unless that cannot be found, then its motions.
pub(super) type Group = Vec<(PathBuf, Kind)>;

/// Lists the figures in files and folders, each as the files to give to [`load`](super::load).
///
/// Folders are searched to any depth, in the order of their names. Each AMC motion comes with its
/// skeleton. Meshes, tables, hidden files and all else in a folder are passed over, but a path that
/// is named is always listed, so that loading it can say what is wrong.
pub fn find_figures(paths: &[impl AsRef<Path>]) -> Vec<Vec<PathBuf>> {
    let (mut groups, mut named, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            groups.extend(group(std::mem::take(&mut named)));
            search(path, &mut seen, &mut groups);
        } else {
            named.push((path.to_owned(), Kind::of(path).unwrap_or(Kind::Rig)));
        }
    }
    groups.extend(group(named));
    let mut figures = Vec::new();
    for group in groups {
        let files: Vec<PathBuf> = group.into_iter().map(|(path, _)| path).collect();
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

fn search(folder: &Path, seen: &mut HashSet<PathBuf>, groups: &mut Vec<Group>) {
    if !seen.insert(identity(folder)) {
        return;
    }
    let Some(entries) = entries(folder) else {
        return groups.push(vec![(folder.to_owned(), Kind::Rig)]);
    };
    let skeletons = of_kind(&entries, Kind::Asf);
    let (first, mut paired) = (groups.len(), HashSet::new());
    for path in entries {
        if path.is_dir() {
            search(&path, seen, groups);
        } else if let Some(kind) = figure_kind(&path) {
            let skeleton = (kind == Kind::Amc)
                .then(|| skeleton_among(&skeletons, &path))
                .flatten();
            paired.extend(skeleton);
            let skeleton = skeleton.map(|skeleton| (skeleton.clone(), Kind::Asf));
            groups.push(skeleton.into_iter().chain([(path, kind)]).collect());
        }
    }
    let mut found = groups.split_off(first);
    found.retain(|group| group.len() > 1 || !paired.contains(&group[0].0));
    groups.append(&mut found);
}

/// The kind of a file that was come upon, if it is a figure or an AMC motion.
fn figure_kind(path: &Path) -> Option<Kind> {
    let kind = match kind::extension(path).as_str() {
        "bvh" | "asf" | "amc" | "urdf" => Kind::of(path).ok().or(Kind::by_extension(path)),
        "toml" | "xml" | "txt" | "" => Kind::by_content(path),
        _ => None,
    };
    kind.filter(|kind| !matches!(kind, Kind::Table | Kind::Mesh))
}

/// Gives each motion to the figure before it. A motion that comes first goes to the one after.
pub(super) fn group(mut files: Vec<(PathBuf, Kind)>) -> Vec<Group> {
    let is_motion = |kind: Kind| matches!(kind, Kind::Amc | Kind::Table);
    if let Some(figure) = files.iter().position(|&(_, kind)| !is_motion(kind))
        && (files[figure].1 == Kind::Asf || files[0].1 == Kind::Table)
    {
        files[..=figure].rotate_right(1);
    }
    let (mut groups, mut skeleton_was_named) = (Vec::<Group>::new(), false);
    for (path, kind) in files {
        if kind == Kind::Amc && !skeleton_was_named {
            let skeleton = skeleton_beside(&path);
            if groups.last().map(|group| &group[0].0) != skeleton.as_ref() || skeleton.is_none() {
                groups.push(skeleton.map(|path| (path, Kind::Asf)).into_iter().collect());
            }
        } else if !is_motion(kind) || groups.is_empty() {
            skeleton_was_named = kind == Kind::Asf;
            groups.push(Vec::new());
        }
        if let Some(group) = groups.last_mut() {
            group.push((path, kind));
        }
    }
    groups
}

fn skeleton_beside(motion: &Path) -> Option<PathBuf> {
    let skeletons = of_kind(&entries(motion.parent()?)?, Kind::Asf);
    skeleton_among(&skeletons, motion).cloned()
}

/// The first motion in the skeleton's folder that belongs to it.
pub(super) fn motion_beside(skeleton: &Path) -> Option<PathBuf> {
    let entries = entries(skeleton.parent()?)?;
    let skeletons = of_kind(&entries, Kind::Asf);
    let mut motions = of_kind(&entries, Kind::Amc);
    motions.sort_by_key(|motion| motion.file_stem() != skeleton.file_stem());
    motions.into_iter().find(|motion| {
        skeleton_among(&skeletons, motion)
            .is_some_and(|own| own.file_name() == skeleton.file_name())
    })
}

/// The skeleton whose name starts the motion's (`01.asf` for `01_02.amc`), or else the one that
/// the motion's opening comment names, or else the only one.
fn skeleton_among<'a>(skeletons: &'a [PathBuf], motion: &Path) -> Option<&'a PathBuf> {
    let stem = |path: &Path| kind::stem(path).to_ascii_lowercase();
    let name = stem(motion);
    let by_name = skeletons.iter().filter(|skeleton| {
        let rest = name.strip_prefix(&stem(skeleton));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    });
    let by_comment = || {
        let head = kind::head(motion).ok()?;
        let named = head
            .split(['\n', '\r'])
            .next()?
            .rsplit(['\\', '/', ' '])
            .next()?;
        skeletons
            .iter()
            .find(|skeleton| named.strip_suffix(".asf") == Some(&stem(skeleton)))
    };
    let longest = by_name.max_by_key(|skeleton| stem(skeleton).len());
    longest
        .or_else(by_comment)
        .or(skeletons.first().filter(|_| skeletons.len() == 1))
}

fn of_kind(paths: &[PathBuf], kind: Kind) -> Vec<PathBuf> {
    let matching = paths
        .iter()
        .filter(|path| Kind::by_extension(path) == Some(kind));
    matching.cloned().collect()
}

/// What a folder holds, sorted, without hidden files.
pub(super) fn entries(folder: &Path) -> Option<Vec<PathBuf>> {
    let listing = Path::new(".").join(folder).read_dir().ok()?;
    let names = listing.flatten().map(|entry| entry.file_name());
    let shown = names.filter(|name| !name.as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = shown.map(|name| folder.join(name)).collect();
    paths.sort();
    Some(paths)
}

/// The same for every path to one file.
pub(super) fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
