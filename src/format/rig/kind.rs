//! Infers the kind of figure for a rig that has no `kind`.

use crate::anatomy::feet;
use crate::figure::{Figure, FigureKind, NodeId};

/// A performer if the rig's own nodes have two feet under a free root, and otherwise a drawing.
/// So a rig that was saved from a capture is a performer, even if it has no `kind`.
pub(super) fn inferred_kind(figure: &Figure) -> FigureKind {
    let has_two_feet = |root: NodeId| {
        // Ignore nodes from a used file that has another kind.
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
