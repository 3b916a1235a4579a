//! A foot's toe, and how far its sole lies below its joints.

use glam::{DAffine3, DQuat, DVec3, Mat4};

use super::limb::Limb;
use super::stance::{Stance, frame};
use crate::figure::{FigureKind, NodeId, Point};
use crate::shape::{Bounds, PosedMesh};

/// Where no shapes show it, the ankle is this high, and the ball of the foot this far ahead of it, in legs.
const ANKLE_HEIGHT: f64 = 0.06;
const TOE_DISTANCE: f64 = 0.155;
/// A foot without a toe joint rolls over a point this far towards its tip.
const TIP_FRACTION: f64 = 0.8;

#[derive(Clone, Debug)]
pub(crate) struct Foot {
    pub(crate) node: NodeId,
    pub(crate) ankle: Point,
    /// Whether it can turn on its shin.
    pub(crate) has_ankle: bool,
    /// The point that the foot rolls over as its heel rises. It is fixed in `node`. A foot that
    /// cannot turn on its shin does not roll, so its toe is its ankle.
    pub(crate) toe: Point,
    pub(crate) toe_joint: Option<NodeId>,
    leg_length: f64,
}

impl Foot {
    pub(super) fn of(leg: &Limb, stance: &Stance) -> Self {
        let (figure, world, node) = (stance.figure(), &stance.world, leg.end());
        let mut foot = Self {
            node,
            ankle: leg.points[2],
            has_ankle: !leg.joints[2].is_empty(),
            toe: leg.points[2],
            toe_joint: None,
            leg_length: leg.lengths(world).iter().sum(),
        };
        if !foot.has_ankle {
            return foot;
        }
        let ankle = world.position(foot.ankle);
        let below = leg.path.iter().copied().skip_while(|&own| own != node);
        let mut ahead = below.skip(1).filter(|&own| {
            let offset = (world.position(own) - ankle).reject_from_normalized(stance.up());
            // A robot's fixed nodes are sensors, and may be anywhere.
            offset.length() > 0.04 * foot.leg_length
                && (figure.rotations_of(own).count() > 0
                    || figure.kind_at(own) == FigureKind::Performer)
        });
        let toe = ahead.next();
        foot.toe_joint = toe.filter(|&own| figure.rotations_of(own).count() > 0);
        let guess = || {
            let shape = foot.extent(stance, stance.axes);
            let length = shape.map(|own| TIP_FRACTION * f64::from(own.max().z) / foot.leg_length);
            let length = length.filter(|own| (0.05..0.3).contains(own) && !figure.has_skin());
            let depth = foot.sole_depth(stance, stance.up());
            let offset = DVec3::new(
                0.0,
                -depth.unwrap_or(ANKLE_HEIGHT * foot.leg_length),
                length.unwrap_or(TOE_DISTANCE) * foot.leg_length,
            );
            ankle + stance.axes * offset
        };
        foot.toe = world.point_at(node, toe.map_or_else(guess, |own| world.position(own)));
        foot
    }

    /// From the ankle to the toe, in the stance.
    pub(crate) fn span(&self, stance: &Stance) -> DVec3 {
        stance.world.position(self.toe) - stance.world.position(self.ankle)
    }

    /// The rotation that takes Y to `normal`, the normal of the sole in the stance, and Z to the toe.
    pub(crate) fn axes(&self, stance: &Stance, normal: DVec3) -> DQuat {
        frame(normal.cross(self.span(stance)), normal)
    }

    /// How high the ankle and the toe are when the sole, with this `normal`, is on the floor. The
    /// flag says whether that is a guess, for lack of shapes.
    pub(crate) fn heights(&self, stance: &Stance, normal: DVec3) -> ([f64; 2], bool) {
        let (drop, depth) = (
            -self.span(stance).dot(normal),
            self.sole_depth(stance, normal),
        );
        let ankle = depth.unwrap_or(drop.max(ANKLE_HEIGHT * self.leg_length));
        ([ankle, ankle - drop], depth.is_none())
    }

    /// How far the foot's shapes reach below the ankle, if that can be a sole. A foot
    /// without a joint may have its origin under it.
    fn sole_depth(&self, stance: &Stance, normal: DVec3) -> Option<f64> {
        let extent = self.extent(stance, frame(DVec3::X, normal))?;
        Some(-f64::from(extent.min().y))
            .filter(|depth| (-0.1..0.4).contains(&(depth / self.leg_length)))
    }

    /// The bounds of the foot's shapes and of every skin, from the ankle and along `axes`.
    fn extent(&self, stance: &Stance, axes: DQuat) -> Option<Bounds> {
        let figure = stance.figure();
        let to_foot = DAffine3::from_rotation_translation(axes, stance.world.position(self.ankle));
        let matrix = |node| Mat4::from((to_foot.inverse() * stance.world[node]).as_affine3a());
        let world: Vec<Mat4> = figure.nodes().iter().map(|own| matrix(own.id())).collect();
        let nodes = figure.nodes().iter().filter(|node| match node.skin {
            Some(_) => (node.skin_joints().iter()).any(|&own| figure.is_within(own, self.node)),
            None => figure.is_within(node.id(), self.node),
        });
        let mut boxes = Vec::new();
        for node in nodes {
            for shape in node.shapes() {
                let deformation =
                    (node.skin.as_ref()).map(|_| stance.pose.deformation(node, shape, &world));
                boxes.extend(shape.meshes().filter_map(|(mesh, _, mesh_to_node)| {
                    let posed = PosedMesh {
                        mesh,
                        mesh_to_world: world[node.id().index()] * mesh_to_node,
                        deformation: deformation.as_ref(),
                    };
                    posed.bounds()
                }));
            }
        }
        boxes.into_iter().reduce(Bounds::union)
    }
}
