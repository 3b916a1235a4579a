//! What a folder search needs to tell a whole robot from a fragment of one.

use std::path::{Path, PathBuf};

use crate::figure::matches_pattern;
use crate::file::xml::Tag;

/// What a description's own text shows, without the files that it includes.
pub(in crate::format) struct Outline {
    /// Whether it adds bodies to a robot. Otherwise it only defines things, or includes files.
    pub(in crate::format) has_bodies: bool,
    /// Whether a file that only includes others must load on its own, as a MuJoCo scene must.
    pub(in crate::format) is_scene: bool,
    /// The end of each path that it includes, in which `*` stands for what is computed.
    includes: Vec<PathBuf>,
}

impl Outline {
    /// A file that cannot be parsed counts as a robot, so that loading it reports the fault.
    pub(in crate::format) const BROKEN: Self = Self {
        has_bodies: true,
        is_scene: false,
        includes: Vec::new(),
    };

    /// The paths that `root` includes are in this `attribute` of its `include` tags.
    pub(in crate::format) fn new(root: &Tag, attribute: &str, has_bodies: bool) -> Self {
        let includes = root
            .descendants()
            .filter(|tag| matches!(tag.name(), "include" | "xacro:include"));
        Self {
            has_bodies,
            is_scene: false,
            includes: includes
                .filter_map(|tag| ending(tag.attribute(attribute)?))
                .collect(),
        }
    }

    pub(in crate::format) fn has_includes(&self) -> bool {
        !self.includes.is_empty()
    }

    /// Whether one of the includes could mean `file`.
    pub(in crate::format) fn may_include(&self, file: &Path) -> bool {
        self.includes.iter().any(|ending| {
            let mut pairs = ending.iter().rev().zip(file.iter().rev());
            pairs.all(|(pattern, name)| {
                matches_pattern(&pattern.to_string_lossy(), &name.to_string_lossy())
            })
        })
    }
}

/// The part of `path` after its last `..`, with a `*` for each substitution. `None` if that could be
/// any file at all.
fn ending(path: &str) -> Option<PathBuf> {
    let (mut pattern, mut rest) = (String::new(), path);
    while let Some((before, after)) = rest.split_once('$') {
        pattern = pattern + before + "*";
        rest = after
            .split_once(if after.starts_with('{') { '}' } else { ')' })
            .map_or("", |(_, rest)| rest);
    }
    pattern += rest;
    let parts = pattern
        .rsplit(['/', '\\'])
        .take_while(|part| !matches!(*part, ".." | "." | ""));
    let parts: Vec<&str> = parts
        .enumerate()
        .take_while(|(index, part)| *index == 0 || *part != "*")
        .map(|(_, part)| part)
        .collect();
    let is_any_file = parts.len() == 1 && parts[0].split('.').next() == Some("*");
    (!parts.is_empty() && !is_any_file).then(|| parts.into_iter().rev().collect())
}
