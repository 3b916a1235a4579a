//! Counts what a section would hold with its composites written out, before any of it is built.
//!
//! Forty short composites, each holding the last one twice, stand for a million million nodes.

use std::collections::HashSet;
use std::ops::{Add, Mul};
use std::path::PathBuf;

use super::Result;
use super::assembly::Assembly;
use super::field::{Field, Table};
use crate::figure::{Channel, MAX_NODES};

/// The most nodes, channels, shapes and clips in a rig and all its composites together.
const MAX_PIECES: usize = 20_000_000;
/// The most bytes in all their names.
const MAX_LETTERS: usize = 500_000_000;
/// The most names and numbers that clips may go through without the rig spelling them out.
const MAX_COPIED: usize = 50_000_000;

/// What a short line of a clip can multiply: a pattern's keys, and a table that is read again.
#[derive(Default)]
pub(super) struct Copies {
    count: usize,
    pub(super) tables: HashSet<PathBuf>,
}

impl Copies {
    pub(super) fn charge(&mut self, count: usize, field: Field) -> Result<()> {
        self.count = self.count.saturating_add(count);
        if self.count <= MAX_COPIED {
            return Ok(());
        }
        let cause = "patterns and repeated tables pass the limit of 50,000,000 names and numbers";
        Err(field.error(
            cause,
            "name joints in full, and play one clip in several places",
        ))
    }
}

/// Sums and products stop at the largest number, which is past every limit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Expansion {
    nodes: usize,
    clips: usize,
    /// Channels and shapes.
    details: usize,
    letters: usize,
}

impl Expansion {
    pub(super) fn of(assembly: &Assembly) -> Self {
        let (nodes, clips) = (assembly.figure.nodes(), &assembly.clips);
        let names = nodes
            .iter()
            .map(|node| node.name())
            .chain(clips.iter().map(|clip| clip.name()));
        Self {
            nodes: nodes.len(),
            clips: clips.len(),
            details: nodes
                .iter()
                .map(|node| node.channels().len() + node.shapes().len())
                .sum(),
            letters: names.map(str::len).sum(),
        }
    }

    /// One node with a name of `letters`, and nothing on it.
    pub(super) fn bare_node(letters: usize) -> Self {
        Self {
            nodes: 1,
            letters,
            ..Self::default()
        }
    }

    pub(super) fn node(node: Table) -> Self {
        let keys = Channel::STANDARD.iter().chain(&["shape", "mesh"]);
        let lists = ["channels", "shapes"]
            .iter()
            .filter_map(|key| node.get(key)?.as_list());
        let listed: usize = lists.map(|list| list.len()).sum();
        let details = listed + keys.filter_map(|key| node.get(key)).count();
        Self {
            details,
            ..Self::bare_node(node.field.key.len())
        }
    }

    pub(super) fn clip(clip: Field) -> Self {
        Self {
            clips: 1,
            letters: clip.key.len(),
            ..Self::default()
        }
    }

    /// The same with `letters` more in front of every name.
    pub(super) fn prefixed(self, letters: usize) -> Self {
        let letters = letters.saturating_mul(self.nodes.saturating_add(self.clips));
        self + Self {
            letters,
            ..Self::default()
        }
    }

    /// Refuses, at `field`, a section of this size on top of what has been `built` before it.
    pub(super) fn check(self, built: Self, field: Field) -> Result<()> {
        let all = built + self;
        let limit = if self.nodes > MAX_NODES {
            "1,000,000 nodes"
        } else if all
            .nodes
            .saturating_add(all.clips)
            .saturating_add(all.details)
            > MAX_PIECES
        {
            "20,000,000 nodes, channels, shapes and clips, over all composites"
        } else if all.letters > MAX_LETTERS {
            "500 MB of names, over all composites"
        } else {
            return Ok(());
        };
        Err(field.fault(
            &format!("takes the figure past the limit of {limit}"),
            "place fewer copies",
        ))
    }

    fn combine(self, other: Self, with: fn(usize, usize) -> usize) -> Self {
        Self {
            nodes: with(self.nodes, other.nodes),
            clips: with(self.clips, other.clips),
            details: with(self.details, other.details),
            letters: with(self.letters, other.letters),
        }
    }
}

impl Add for Expansion {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, usize::saturating_add)
    }
}

impl Mul<usize> for Expansion {
    type Output = Self;

    fn mul(self, copies: usize) -> Self {
        let each = Self {
            nodes: copies,
            clips: copies,
            details: copies,
            letters: copies,
        };
        self.combine(each, usize::saturating_mul)
    }
}
