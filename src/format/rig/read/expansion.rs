//! Computes the size of a section with its composites expanded, before any of it is built.
//!
//! Growth is exponential: forty composites that each use the previous one twice make 10^12 nodes.

use std::collections::HashSet;
use std::ops::{Add, Mul};
use std::path::PathBuf;

use super::Result;
use super::assembly::Assembly;
use super::field::{Field, Table};
use crate::figure::{Channel, MAX_NODES};

/// The limit on nodes, channels, shapes and clips in a rig and all its composites together.
const MAX_PIECES: usize = 20_000_000;
/// The limit on the bytes in all their names.
const MAX_NAME_BYTES: usize = 500_000_000;
/// The limit on the names and numbers that clips process through patterns and repeated tables.
const MAX_COPIED: usize = 50_000_000;

/// Limits the work that one short line of a clip can cause, by matching many channels with a
/// pattern or by reading a table again.
#[derive(Default)]
pub(super) struct ClipBudget {
    count: usize,
    pub(super) tables: HashSet<PathBuf>,
}

impl ClipBudget {
    pub(super) fn charge(&mut self, count: usize, field: Field) -> Result<()> {
        self.count = self.count.saturating_add(count);
        if self.count <= MAX_COPIED {
            return Ok(());
        }
        let cause = "patterns and repeated tables exceed the limit of 50,000,000 names and numbers";
        Err(field.error(
            cause,
            "name joints in full, and play one clip in several places",
        ))
    }
}

/// The expanded size of a section. Arithmetic saturates, so an overflow exceeds every limit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Expansion {
    nodes: usize,
    clips: usize,
    /// Channels and shapes.
    details: usize,
    name_bytes: usize,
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
                .map(|node| {
                    node.all_channels().len() + node.shapes().len() + node.skin_joints().len()
                })
                .sum(),
            name_bytes: names.map(str::len).sum(),
        }
    }

    /// One node without channels or shapes, whose name is `name_bytes` long.
    pub(super) fn bare_node(name_bytes: usize) -> Self {
        Self {
            nodes: 1,
            name_bytes,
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
            name_bytes: clip.key.len(),
            ..Self::default()
        }
    }

    /// The size after a prefix of `name_bytes` is added to every name.
    pub(super) fn prefixed(self, name_bytes: usize) -> Self {
        let name_bytes = name_bytes.saturating_mul(self.nodes.saturating_add(self.clips));
        self + Self {
            name_bytes,
            ..Self::default()
        }
    }

    /// Fails at `field` if this section, on top of what is already `built`, exceeds a limit.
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
        } else if all.name_bytes > MAX_NAME_BYTES {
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
            name_bytes: with(self.name_bytes, other.name_bytes),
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
            name_bytes: copies,
        };
        self.combine(each, usize::saturating_mul)
    }
}
