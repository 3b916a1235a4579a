//! The state of a drag in the view.

use glam::Vec3;

use crate::figure::NodeId;
use crate::shot::Gizmo;

/// What a drag has hold of.
#[derive(Clone, Copy, Debug)]
pub(super) enum Drag {
    Orbit,
    Pan,
    /// `degrees` is where on the ring the pointer is, counted from the spoke at the start.
    Ring {
        gizmo: Gizmo,
        radius: f32,
        start_value: f64,
        start_degrees: f32,
        degrees: f32,
    },
    Pull {
        node: NodeId,
        target: Vec3,
    },
}
