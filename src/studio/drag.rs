//! The state of a drag in the view.

use glam::{Vec2, Vec3};

use crate::figure::{ChannelId, NodeId, Pose};
use crate::shot::Gizmo;

/// What is being dragged.
#[derive(Clone, Debug)]
pub(super) enum Drag {
    Orbit,
    Pan,
    /// A rotation gizmo's ring. `degrees` is the pointer's angle around it, measured from where its
    /// spoke was when the drag began.
    Ring {
        gizmo: Gizmo,
        radius: f32,
        start_value: f64,
        start_degrees: f32,
        degrees: f32,
    },
    /// A translation's arrow.
    Arrow {
        channel: ChannelId,
        start_value: f64,
        start_pixel: Vec2,
        /// How far the joint moves in the picture for each unit of the value.
        pixels_per_unit: Vec2,
    },
    Pull(Box<Pull>),
}

/// A hand or a foot that is pulled by inverse kinematics.
#[derive(Clone, Debug)]
pub(super) struct Pull {
    pub(super) node: NodeId,
    pub(super) target: Vec3,
    pub(super) start: Pose,
    /// The solver's pose, before it is rounded.
    pub(super) reached: Pose,
    /// The channels that this drag holds, and that were not held before it.
    pub(super) taken: Vec<ChannelId>,
}

impl Drag {
    /// The channel whose ring or arrow is dragged.
    pub(super) fn channel(&self) -> Option<ChannelId> {
        match self {
            Self::Ring { gizmo, .. } => Some(gizmo.channel),
            Self::Arrow { channel, .. } => Some(*channel),
            Self::Orbit | Self::Pan | Self::Pull(_) => None,
        }
    }
}
