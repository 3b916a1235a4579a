//! Shapes that run from a joint to one of its children, and follow when the child translates.

use glam::{DQuat, DVec3, Mat4, Vec3};

use super::{BuildError, Figure, NodeId, Pose, Trs};
use crate::shape::Bone;

/// A bone never shrinks to nothing, which would make its matrix singular.
const MIN_STRETCH: f64 = 1e-2;

impl Bone {
    /// The rotation that takes +Y along the bone, as its shape was made.
    pub(crate) fn frame(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::Y, self.tip.as_dvec3().normalize())
    }
}

impl Figure {
    /// The node that `bone` runs to.
    pub(crate) fn tip_of(&self, bone: &Bone) -> NodeId {
        self.node_named(&bone.child)
            .expect("it was checked when the figure was built")
    }
}

impl Pose {
    /// The bone's [`frame`](Bone::frame), turned to where its child is now and stretched along Y.
    pub(crate) fn bone_frame(&self, bone: &Bone) -> Trs {
        let (made, now) = (
            bone.tip.as_dvec3(),
            self.position_on_parent(self.figure().tip_of(bone)),
        );
        let turn = DQuat::from_rotation_arc(made.normalize(), now.normalize_or(made.normalize()));
        let stretch = (now.length() / made.length()).max(MIN_STRETCH);
        Trs {
            translation: DVec3::ZERO,
            rotation: turn * bone.frame(),
            scale: DVec3::ONE.with_y(stretch),
        }
    }

    /// The matrix that takes a shape from where it was made for `bone` to where the bone is now.
    pub(crate) fn bone_matrix(&self, bone: &Bone) -> Mat4 {
        Mat4::from(self.bone_frame(bone).matrix().as_affine3a())
            * Mat4::from_quat(bone.frame().inverse().as_quat())
    }
}

pub(super) fn check(figure: &Figure) -> Result<(), BuildError> {
    for node in figure.nodes() {
        for bone in node
            .shapes()
            .iter()
            .filter_map(|shape| shape.bone.as_deref())
        {
            let parent = figure
                .node_named(&bone.child)
                .and_then(|child| figure[child].parent());
            if parent != Some(node.id()) {
                let cause = format!(
                    "a shape of \"{}\" is a bone to \"{}\", which is not its child",
                    node.name(),
                    bone.child
                );
                return Err(BuildError::new(
                    node.id(),
                    cause,
                    "name one of its children",
                ));
            }
            if bone.tip == Vec3::ZERO {
                let cause = format!(
                    "a bone of \"{}\" ends at its pivot, so it has no length",
                    node.name()
                );
                return Err(BuildError::new(
                    node.id(),
                    cause,
                    "move the pivot, or remove the bone",
                ));
            }
        }
    }
    Ok(())
}
