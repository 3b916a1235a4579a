//! The kind of a rig that does not state one.

use crate::anatomy::feet;
use crate::figure::{Figure, FigureKind, NodeId};

/// A performer if the rig's own nodes have two feet under a free root, and otherwise a drawing.
/// So a rig that was saved from a capture is a performer, even if it has no `kind`.
pub(super) fn unstated_kind(figure: &Figure) -> FigureKind {
    let has_two_feet = |root: NodeId| {
        // A node that another file has declared as something else is not the rig's own.
        let own = feet(figure, root)
            .into_iter()
            .filter(|&foot| figure.kind_at(foot) == FigureKind::Drawing);
        own.count() >= 2
    };
    let mut free_roots = figure
        .depth_first()
        .filter(|&node| figure.is_free_root(node));
    if free_roots.any(has_two_feet) {
        FigureKind::Performer
    } else {
        FigureKind::Drawing
    }
}
