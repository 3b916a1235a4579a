//! What a figure represents. The file reader declares it, so later code never has to guess it.

use std::fmt;

use super::{Figure, NodeId};

/// What a figure represents. It displays as `drawing`, `performer` or `machine`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FigureKind {
    /// Something that was modelled, such as a rig written by hand.
    #[default]
    Drawing,
    /// A person or an animal whose motion was captured. Its limits are approximate, and its feet
    /// should stay on the floor.
    Performer,
    /// A robot. Its limits are exact, and its joints can take any value within them.
    Machine,
}

impl FigureKind {
    pub(crate) const NAMED: [(&str, Self); 3] = [
        ("drawing", Self::Drawing),
        ("performer", Self::Performer),
        ("machine", Self::Machine),
    ];
}

impl fmt::Display for FigureKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(Self::NAMED[*self as usize].0)
    }
}

impl Figure {
    /// What the figure represents.
    pub fn kind(&self) -> FigureKind {
        self.kind.or(self.own_kind).unwrap_or_default()
    }

    /// The kind of the figure that `node` came from. A node that was
    /// [grafted](crate::FigureBuilder::graft) keeps the kind that its own figure declared, so a
    /// robot is still a machine beside a performer, or on a moving base.
    pub fn kind_at(&self, node: NodeId) -> FigureKind {
        self.declared_kind_at(node).unwrap_or_default()
    }

    pub(super) fn declared_kind_at(&self, node: NodeId) -> Option<FigureKind> {
        self.kind.or(self[node].figure_kind).or(self.own_kind)
    }

    /// Whether `node` was declared to be a performer's. A kind that was only guessed does not count.
    pub(crate) fn is_stated_performer(&self, node: NodeId) -> bool {
        self.kind.or(self[node].figure_kind) == Some(FigureKind::Performer)
    }

    /// The same figure with its kind declared, for every node, grafted or not.
    #[must_use]
    pub fn with_kind(self, kind: FigureKind) -> Self {
        Self {
            kind: Some(kind),
            ..self
        }
    }

    /// As `with_kind`, for only the nodes that did not bring a kind with them.
    pub(crate) fn with_own_kind(self, kind: FigureKind) -> Self {
        Self {
            own_kind: Some(kind),
            ..self
        }
    }

    /// The kind of all its joints, unless it has none or they are of several kinds.
    pub(crate) fn common_kind(&self) -> Option<FigureKind> {
        let mut kinds = self.channels().map(|id| self.kind_at(self.joint_of(id)));
        let first = kinds.next()?;
        kinds.all(|kind| kind == first).then_some(first)
    }

    /// Whether `joint` carries its figure through the world: it translates without limits, and no
    /// joint above it moves. Giving a root such a channel is how a file reader declares it free.
    pub(crate) fn is_free_root(&self, joint: NodeId) -> bool {
        let mut above = self.path_to_root(joint).skip(1);
        self.translates_freely(joint) && above.all(|node| self[node].channels().len() == 0)
    }

    /// Whether `joint` has a translation without limits.
    pub(crate) fn translates_freely(&self, joint: NodeId) -> bool {
        self[joint]
            .channels()
            .any(|id| self[id].is_free_translation())
    }
}
