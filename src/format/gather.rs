//! Groups files into figures with their motions, and finds missing skeletons.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::detect::is_named_as_motion;
use super::{Content, Format, Input, Reader};
use crate::file::Store;

/// The files of one figure: its own first, unless that cannot be found, then its motions.
pub(super) type Group = Vec<Input>;

pub(super) fn input(path: impl Into<PathBuf>, format: &'static Format) -> Input {
    Input {
        path: path.into(),
        format,
    }
}

/// Groups each motion with the figure before it. A motion that comes first joins the one after.
pub(super) fn group(files: Vec<Input>, store: &Store) -> Vec<Group> {
    let mut files = look_inside(files, store);
    if let Some(figure) = files.iter().position(|(_, is_motion)| !is_motion)
        && !matches!(files[0].0.format.reader, Reader::Companion { of, .. } if !of.is(files[figure].0.format))
    {
        files[..=figure].rotate_right(1);
    }
    let (mut groups, mut named_format) = (Vec::<Group>::new(), None::<&Format>);
    // Each folder is listed once, however many of its motions are named.
    let mut candidates = HashMap::new();
    for (file, is_motion) in files {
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
            _ if !is_motion || groups.is_empty() => {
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

/// Finds the figures among meshes and motions. Returns each file with whether it is a motion.
fn look_inside(files: Vec<Input>, store: &Store) -> Vec<(Input, bool)> {
    let contents: Vec<Option<&Content>> = files
        .iter()
        .map(|file| {
            file.format
                .contents()
                .find(|content| (content.matches)(&file.path, store) == Some(true))
        })
        .collect();
    let as_figure =
        |index: usize| contents[index].map_or(files[index].format, |content| &content.format);
    let may_be_motion = |index: usize| {
        contents[index].map_or(files[index].format.is_motion(), |content| {
            content.as_motion.is_some()
        })
    };
    // The figure before each file or, for those in front, the first that can be nothing but a figure.
    let mut figure = (0..files.len())
        .find(|&index| !may_be_motion(index))
        .map(as_figure);
    let mut decided = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let as_motion = match contents[index] {
            Some(content) => content
                .as_motion
                .zip(figure)
                .and_then(|(as_motion, figure)| as_motion(&file.path, store, figure)),
            None => file.format.is_motion().then_some(file.format),
        };
        let format = as_motion.unwrap_or_else(|| *figure.insert(as_figure(index)));
        decided.push((input(&file.path, format), as_motion.is_some()));
    }
    decided
}

/// Whether the file `motion` would play on the figure in the file `figure`, and not stand beside it.
pub(crate) fn is_motion_of(motion: &Path, figure: &Path) -> bool {
    let known = |path: &Path| Some(input(path, Format::of(path, &Store::Disk).ok()?));
    is_named_as_motion(motion)
        && known(figure)
            .zip(known(motion))
            .is_none_or(|pair| look_inside(<[Input; 2]>::from(pair).into(), &Store::Disk)[1].1)
}
