//! Infers the kind of figure for a rig that has no `kind`.

use crate::figure::{Figure, FigureKind, NodeId};

/// A performer if the rig's own nodes have ball joints under a free root, and otherwise a drawing.
/// So a rig that was saved from a capture is a performer, even if it has no `kind`.
pub(super) fn inferred_kind(figure: &Figure) -> FigureKind {
    // A node of another kind comes from a used file.
    let is_own_ball_joint = |node: NodeId| {
        figure.kind_at(node) == FigureKind::Drawing && figure.euler_angles(node).next().is_some()
    };
    let mut free_roots = figure
        .depth_first()
        .filter(|&node| figure.is_free_root(node));
    if free_roots.any(|root| figure.subtree(root).skip(1).any(is_own_ball_joint)) {
        FigureKind::Performer
    } else {
        FigureKind::Drawing
    }
}
