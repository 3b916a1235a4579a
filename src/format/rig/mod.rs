//! The rig file: a figure, its clips and its stage, typed by hand in TOML.
//!
//! `docs/rig-format.md` is the reference. `read` builds a scene from a rig, `write` makes a new rig
//! for any scene, and `edit` changes the text of an existing one.

mod copy;
mod demos;
pub(crate) mod edit;
mod kind;
mod long_rows;
mod paths;
mod read;
mod write;

use std::path::Path;

pub(super) use copy::copy;
pub(crate) use copy::relocated;
pub(crate) use demos::demo_names;
pub(super) use paths::folder_of;
pub(crate) use read::read;
pub(super) use write::{FILE_ORDER, LOOSE_TEXTURE};

use super::detect::{Confidence, Head, demo_name};
use super::{Format, Reader, Writer};
use crate::figure::Direction;
use crate::file::{Diagnostic, Source, Store};

pub(super) static RIG: Format = Format {
    name: "rig (TOML)",
    extensions: &["toml"],
    recognise,
    reader: Reader::Figure(|path, _, loader| read(&text(path, &loader.store)?, loader)),
    writer: Some(Writer {
        extension: "toml",
        holds_every_clip: true,
        can_scale: false,
        up_axes: &Direction::ALL,
        write: write::write,
    }),
};

fn recognise(head: &Head) -> Confidence {
    const TABLES: [&str; 5] = ["joint", "part", "use", "clip", "composite"];
    // A header such as `[joint.knee]`, or a key such as `joint.knee.rx =` or `joint = {`.
    let opens_a_table = |line: &str| {
        let (key, is_header) = line
            .strip_prefix('[')
            .map_or((line, false), |key| (key, true));
        let (first, rest) = key.split_at(key.find(['.', ']', '=']).unwrap_or(0));
        let is_table = match rest.strip_prefix('=') {
            Some(value) => value.trim_ascii_start().starts_with('{'),
            None => is_header || rest.contains('='),
        };
        is_table && TABLES.contains(&first.trim_matches([' ', '\t', '"', '\'']))
    };
    // Keys below some other header belong to that, as they may in another program's TOML file.
    let at_top = head.lines().take_while(|line| !line.starts_with('['));
    let headers = head.lines().filter(|line| line.starts_with('['));
    if at_top.chain(headers).any(opens_a_table) {
        Confidence::Certain
    } else {
        Confidence::Likely.when(head.line(0).starts_with('[') || head.line(0).contains('='))
    }
}

fn text(path: &Path, store: &Store) -> Result<Source, Diagnostic> {
    demo_name(path).map_or_else(|| store.text(path), demos::demo)
}

/// The text of `path`, if it is a demo or a rig file that can be read.
pub(crate) fn text_if_rig(path: &Path, store: &Store) -> Option<Source> {
    let is_rig = Format::of(path, store).is_ok_and(|format| format.is(&RIG));
    is_rig.then(|| text(path, store).ok())?
}
