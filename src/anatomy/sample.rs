//! The poses that a skeleton is measured in.

use glam::{Mat4, Vec3};

use crate::clip::Clip;
use crate::figure::{Figure, NodeId, Pose};

/// One pose of a skeleton.
pub(super) struct Sample {
    /// Each node's matrix, relative to `origin`.
    pub(super) world: Vec<Mat4>,
    pub(super) origin: Vec3,
    /// Each node's position on its parent.
    pub(super) offsets: Vec<Vec3>,
}

impl Sample {
    pub(super) fn of(pose: &Pose) -> Self {
        let (origin, local) = (pose.local_origin(), pose.local_matrices());
        Self {
            world: pose.matrices_from(origin),
            origin,
            offsets: local
                .iter()
                .map(|matrix| matrix.w_axis.truncate())
                .collect(),
        }
    }

    /// Frame 0, and a few more frames spread over the motion.
    pub(super) fn spread_over(skeleton: &Figure, motion: Option<&Clip>) -> Vec<Self> {
        const MAX_SAMPLES: u64 = 32;
        const MAX_MATRICES: u64 = 100_000;
        let (mut pose, frames) = (skeleton.rest_pose(), motion.map_or(0, Clip::frames));
        let affordable = MAX_MATRICES / skeleton.nodes().len() as u64;
        let count = frames.min(affordable).clamp(1, MAX_SAMPLES);
        let sample = |index: u64| {
            if let Some(motion) = motion {
                motion.apply(index * frames / count, &mut pose);
            }
            Self::of(&pose)
        };
        (0..count).map(sample).collect()
    }

    pub(super) fn position(&self, node: NodeId) -> Vec3 {
        self.world[node.index()].w_axis.truncate()
    }

    pub(super) fn between(&self, from: NodeId, to: NodeId) -> Vec3 {
        self.position(to) - self.position(from)
    }

    pub(super) fn midpoint(&self, [a, b]: [NodeId; 2]) -> Vec3 {
        self.position(a).midpoint(self.position(b))
    }
}
