//! What the edits share: their result, and the joint that carries the figure over the floor.

use glam::DVec3;

use crate::anatomy::{Humanoid, moves_whole_body};
use crate::clip::{Clip, ClipError};
use crate::figure::{Figure, NodeId};
use crate::solve::baked::Baked;
use crate::solve::root::Root;

/// An edited clip, and a note on what the edit chose or could not do.
pub(crate) struct Edited {
    pub(crate) clip: Clip,
    pub(crate) note: Option<String>,
}

impl Edited {
    pub(super) fn of(baked: Baked, name: &str, note: Option<String>) -> Result<Self, ClipError> {
        let clip = baked.into_clip(name)?;
        Ok(Self { clip, note })
    }

    pub(super) fn unchanged(clip: &Clip, reason: &str) -> Self {
        Self {
            clip: clip.clone(),
            note: Some(format!("{reason}, so it stays as it is")),
        }
    }
}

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

/// `vector` without its height.
pub(super) fn level(figure: &Figure, vector: DVec3) -> DVec3 {
    vector.reject_from_normalized(figure.up().vector().as_dvec3())
}
