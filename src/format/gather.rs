//! Groups files into figures with their motions, and finds missing skeletons.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Format, Input, Reader};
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
