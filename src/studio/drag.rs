//! The state of a drag in the view.

use glam::Vec3;

use crate::figure::NodeId;
use crate::shot::Gizmo;

/// What is being dragged.
#[derive(Clone, Copy, Debug)]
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
    Pull {
        node: NodeId,
        target: Vec3,
    },
}
