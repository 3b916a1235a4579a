//! A gizmo is a channel's pivot and axis in world space. Limit arcs and the window's rotation rings
//! are drawn from it.

use glam::{Mat4, Quat, Vec3};

use crate::figure::{Call, ChannelId, Figure, Node, NodeId, Pose};
use crate::shape::Color;
use crate::stack::MatrixStack;

/// X, Y and Z.
pub(crate) const AXIS_COLORS: [Color; 3] = [
    Color::hex(0xe5533d),
    Color::hex(0x3fa94d),
    Color::hex(0x3b7ddd),
];

/// The colour of the coordinate axis that `axis` is nearest to.
pub(crate) fn axis_color(axis: Vec3) -> Color {
    AXIS_COLORS[axis.abs().max_position()]
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gizmo {
    pub(crate) channel: ChannelId,
    pub(crate) center: Vec3,
    /// The unit axis. An increasing value rotates counter-clockwise about it.
    pub(crate) axis: Vec3,
    /// The displacement in the world for each unit of a translation channel's value.
    pub(crate) displacement: Vec3,
    /// A unit direction perpendicular to the axis. It rotates with the limb, and points along the
    /// limb if it can.
    pub(crate) spoke: Vec3,
    pub(crate) color: Color,
}

impl Gizmo {
    /// The gizmo of each channel of the `wanted` joints, whose matrices are in `world`.
    pub(crate) fn of(pose: &Pose, world: &[Mat4], wanted: impl Fn(NodeId) -> bool) -> Vec<Self> {
        let (figure, mut frames, mut gizmos) = (pose.figure(), Vec::new(), Vec::new());
        pose.trace(&mut MatrixStack::new(), |step| {
            match (step.channel, step.call) {
                (Some(channel), _) if wanted(step.node.id()) => {
                    frames.push((channel, step.stack.top()))
                }
                (_, Call::Draw) if !frames.is_empty() => {
                    let limb = step.stack.top().transform_vector3(limb(figure, step.node));
                    // `world` may be relative to another origin than the stack's.
                    let (drawn_at, placed_at) = (
                        step.stack.top().w_axis,
                        world[step.node.id().index()].w_axis,
                    );
                    gizmos.extend(frames.drain(..).filter_map(
                        |(channel, mut frame): (_, Mat4)| {
                            frame.w_axis = frame.w_axis - drawn_at + placed_at;
                            Self::new(channel, figure[channel].axis(), frame, limb)
                        },
                    ));
                }
                _ => {}
            }
        });
        gizmos
    }

    fn new(channel: ChannelId, own_axis: Vec3, frame: Mat4, limb: Vec3) -> Option<Self> {
        let displacement = frame.transform_vector3(own_axis);
        let axis = (displacement * frame.determinant().signum()).try_normalize()?;
        let across = |direction: Vec3| {
            Some(direction.normalize_or_zero().reject_from_normalized(axis))
                .filter(|across| across.length() > 0.2)
        };
        let spoke = across(limb)
            .or_else(|| across(frame.transform_vector3(own_axis.any_orthonormal_vector())))?
            .normalize();
        Some(Self {
            channel,
            center: frame.w_axis.truncate(),
            axis,
            displacement,
            spoke,
            color: axis_color(own_axis),
        })
    }

    /// Where the spoke's tip would be, `radius` from the centre, with the value `degrees` higher.
    pub(crate) fn ring_point(&self, degrees: f32, radius: f32) -> Vec3 {
        self.center + Quat::from_axis_angle(self.axis, degrees.to_radians()) * self.spoke * radius
    }
}

/// The direction of the limb from `joint`, in the joint's coordinates.
fn limb(figure: &Figure, joint: &Node) -> Vec3 {
    let shapes = |node: &Node| {
        node.shapes()
            .iter()
            .map(|shape| shape.shape_to_node.w_axis.truncate())
            .sum::<Vec3>()
    };
    let children = joint.children().iter().map(|&child| {
        figure[child]
            .placement_matrix()
            .transform_point3(shapes(&figure[child]))
    });
    children.sum::<Vec3>() + shapes(joint)
}
