//! Finds the joint that carries the figure over the floor.

use crate::anatomy::{Humanoid, moves_whole_body};
use crate::figure::{Figure, NodeId};
use crate::solve::baked::Baked;
use crate::solve::root::Root;

/// The root of a figure that can travel.
pub(super) fn root_of(baked: &Baked) -> Option<Root> {
    let figure = baked.figure();
    let hips = Humanoid::find(figure, None, &[]).map(|body| body.top());
    Root::travelling(&baked.poses, hips.ok().or_else(|| lowest_carrier(figure))?)
}

/// The lowest node that moves all of the first tree with a free root.
fn lowest_carrier(figure: &Figure) -> Option<NodeId> {
    let root = figure.depth_first().find(|&own| figure.is_free_root(own))?;
    let carriers = figure
        .subtree(root)
        .take_while(|&own| own == root || moves_whole_body(figure, own));
    // In a bare chain, every node is above all the rest.
    carriers
        .filter(|&own| figure.translates_freely(own))
        .take(2)
        .last()
}
