//! Code shared by the readers of motions for any figure: tables, NumPy arrays and MCAP.
//!
//! Rows that share their times go into a [`Sheet`]. Messages, in which each joint has samples of its
//! own, go into a [`MessageLog`]. Either gives a [`Take`].

mod base;
mod column;
mod headings;
mod layout;
mod messages;
mod quaternion;
mod sheet;
mod takes;
mod timing;
mod track;
mod transforms;

use std::path::Path;

pub(super) use column::{Column, ColumnKind, Coordinate, Unit};
pub(super) use headings::Headings;
pub(super) use layout::{Layout, qpos};
pub(super) use messages::MessageLog;
pub(super) use quaternion::OrderRule;
pub use quaternion::QuaternionOrder;
pub(super) use sheet::{ArrayRow, Cells, Sheet};
pub(super) use takes::with_takes;
pub(super) use track::Stamp;

use super::detect::stem;
use crate::clip::{Clip, ClipBuilder, Recording};
use crate::figure::{Direction, Figure};
use crate::file::Diagnostic;

/// Makes a diagnostic about some place in a file from a cause and a cure.
pub(super) type Place<'a> = &'a dyn Fn(String, String) -> Diagnostic;

/// One recorded motion. Channels that share their times share a recording.
pub(super) struct Take {
    pub(super) recordings: Vec<Recording>,
    pub(super) fps: f64,
    /// Its number, if its file has several.
    pub(super) episode: Option<f64>,
    /// The up axis of the world that its base moves in, if its file states one.
    pub(super) up: Option<Direction>,
}

impl Take {
    /// The name of its clip, after its file.
    pub(super) fn name(&self, path: &Path) -> String {
        self.episode
            .map_or_else(|| stem(path), |episode| format!("{}_{episode}", stem(path)))
    }

    /// The clip that plays it. `path` is its file.
    pub(super) fn into_clip(
        self,
        name: &str,
        path: &Path,
        figure: &Figure,
    ) -> Result<Clip, Diagnostic> {
        let clip = self
            .recordings
            .into_iter()
            .fold(Clip::builder(name).fps(self.fps), ClipBuilder::recording);
        clip.build(figure)
            .map_err(|error| Diagnostic::new(path, error.cause, error.cure))
    }
}

/// The first few of `names`, as a list for a message.
pub(super) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const LISTED: usize = 16;
    let mut names: Vec<String> = names
        .into_iter()
        .take(LISTED + 1)
        .map(|name| name.as_ref().to_owned())
        .collect();
    if let Some(more) = names.get_mut(LISTED) {
        "...".clone_into(more);
    }
    if names.is_empty() {
        "none".to_owned()
    } else {
        names.join(", ")
    }
}

/// "1 column" or "2 columns", for a message.
fn columns_text(count: usize) -> String {
    format!("{count} column{}", if count == 1 { "" } else { "s" })
}
