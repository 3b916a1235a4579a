//! The tree of joints and parts, its poses, and the traversal that places it.
//!
//! A [`Figure`] is checked once, when it is built, and never changes. What moves lives apart from
//! it, in a [`Pose`]. Nothing here touches OpenGL, so any pose can be tested without a window.

mod base;
mod bone;
mod builder;
mod call;
mod channel;
mod direction;
mod euler;
mod far;
mod fast_path;
mod graft;
mod kind;
mod linkage;
mod mechanics;
mod names;
mod node;
mod pose;
mod shape_calls;
mod skin;
mod space;
mod step;
mod traversal;
mod trs;
mod turn;
mod unique_names;

use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

pub(crate) use builder::cycle_from;
pub use builder::{BuildError, FigureBuilder};
pub use call::{Call, Transform};
pub use channel::{AngleUnit, Channel, ChannelId, Motion};
pub use direction::Direction;
pub(crate) use euler::{EulerAngles, EulerAxes, nearest_angle, twist_angle};
pub use graft::Graft;
pub use kind::FigureKind;
pub(crate) use linkage::{Linkage, Point, rotation_of};
pub(crate) use mechanics::{ColumnOrder, Inertia, Mechanics, OptionalChannels};
pub use names::UnknownName;
pub(crate) use names::{matches_pattern, nearest_name, typo_for};
pub use node::{Node, NodeBuilder, NodeId, NodeKind, Parent};
pub use pose::Pose;
pub(crate) use skin::Skin;
pub use space::Space;
pub use step::Step;
pub(crate) use trs::{Segment, Trs};
pub(crate) use unique_names::{RotationNames, UniqueNames};

/// The most nodes in a figure. Meshes and channels have their own limits.
pub(crate) const MAX_NODES: usize = 1_000_000;
/// The most mesh instances in a figure.
pub(crate) const MAX_MESHES: usize = 1_000_000;
/// The most channels in a figure: nine on every node.
pub(crate) const MAX_CHANNELS: usize = 9 * MAX_NODES;
/// The deepest nesting of anything that is walked recursively.
pub(crate) const MAX_DEPTH: usize = 1024;

/// A tree of named joints and parts. It is immutable, and its clones share it.
///
/// Index it with a [`NodeId`] or a [`ChannelId`]; an id from another figure may panic.
///
/// ```
/// use manikin::{Channel, Figure, Node, glam::Vec3};
///
/// let mut arm = Figure::builder();
/// arm.add(Node::joint("elbow").channel(Channel::rz().with_limits(0.0, 90.0)));
/// let hand = arm.add(Node::part("hand").parent("elbow").at(Vec3::X));
/// let arm = arm.build()?;
///
/// let mut pose = arm.rest_pose();
/// pose.set(arm.find_channel("elbow.rz")?, 120.0); // Clamped to 90.
/// assert_eq!(pose.world_matrix(hand).transform_point3(Vec3::ZERO), Vec3::Y);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Figure {
    tree: Arc<Tree>,
    up: Direction,
    front: Direction,
    angle_unit: AngleUnit,
    /// The kind that was declared for every node.
    kind: Option<FigureKind>,
    /// The kind that was declared for the nodes that have none from a graft.
    own_kind: Option<FigureKind>,
    meters_per_unit: Option<f64>,
    /// Whether a format that is always in metres gets the figure scaled to them. A rig's unit scales nothing.
    pub(crate) exports_in_meters: bool,
}

#[derive(Debug)]
struct Tree {
    nodes: Vec<Node>,
    roots: Vec<NodeId>,
    by_name: HashMap<Arc<str>, NodeId>,
    /// Each node's channels are contiguous: those that make calls, in order, and then its morphs.
    channels: Vec<Channel>,
    /// The rest value of each channel, ready to copy.
    rest: Vec<f64>,
    /// The joint of each channel.
    owners: Vec<NodeId>,
    /// Pairs of follower and leader. A channel that is both is evaluated before its own followers.
    followers: Vec<(ChannelId, ChannelId)>,
    /// The channels that others follow, sorted.
    leaders: Vec<ChannelId>,
    flat: fast_path::FlatTree,
    has_far_placement: bool,
    has_skin: bool,
}

impl Figure {
    /// Starts an empty figure.
    pub fn builder() -> FigureBuilder {
        FigureBuilder::default()
    }

    /// Every node, in the order in which they were added.
    pub fn nodes(&self) -> &[Node] {
        &self.tree.nodes
    }

    /// The nodes that have no parent.
    pub fn roots(&self) -> &[NodeId] {
        &self.tree.roots
    }

    /// Every channel, in the order of a pose's values.
    pub fn channels(&self) -> impl ExactSizeIterator<Item = ChannelId> + use<> {
        (0..self.tree.channels.len()).map(ChannelId::at)
    }

    pub(crate) fn channel_list(&self) -> &[Channel] {
        &self.tree.channels
    }

    /// The joint that `channel` moves.
    pub fn joint_of(&self, channel: ChannelId) -> NodeId {
        self.tree.owners[channel.index()]
    }

    /// The channel that `channel` follows, if it follows one.
    pub fn leader_of(&self, channel: ChannelId) -> Option<ChannelId> {
        let leader = self[channel].leader.as_ref()?;
        self.channel_on(self.node_named(&leader.joint)?, &leader.channel)
    }

    /// The independent channel that drives `channel`, and the derivative of `channel` with respect
    /// to it.
    pub(crate) fn driver_of(&self, mut channel: ChannelId) -> (ChannelId, f64) {
        let mut multiplier = 1.0;
        while let (Some(leader), Some(rule)) = (self.leader_of(channel), &self[channel].leader) {
            (channel, multiplier) = (leader, multiplier * rule.multiplier);
        }
        (channel, multiplier)
    }

    /// Whether any node has a skin.
    pub(crate) fn has_skin(&self) -> bool {
        self.tree.has_skin
    }

    pub(crate) fn has_morphs(&self) -> bool {
        self.nodes().iter().any(|node| node.morphs().len() > 0)
    }

    /// The channels that follow another.
    pub(crate) fn followers(&self) -> impl Iterator<Item = ChannelId> {
        self.tree.followers.iter().map(|&(follower, _)| follower)
    }

    /// Whether any channel follows `channel`.
    pub(crate) fn is_leader(&self, channel: ChannelId) -> bool {
        self.tree.leaders.binary_search(&channel).is_ok()
    }

    /// Whether none of `channels` translates after one that rotates or scales.
    pub(crate) fn translations_come_first(
        &self,
        channels: impl Iterator<Item = ChannelId>,
    ) -> bool {
        channels.is_sorted_by_key(|id| self[id].motion() != Motion::Translate)
    }

    /// The channels that follow no other. A motion has to give only these.
    pub(crate) fn independent_channels(&self) -> impl Iterator<Item = ChannelId> {
        self.channels().filter(|&id| self[id].leader.is_none())
    }

    /// Whether `other` is this figure or a clone of it, so that they share their ids.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.tree, &other.tree)
    }

    /// Every node, each parent before its children.
    pub(crate) fn depth_first(&self) -> impl Iterator<Item = NodeId> {
        self.roots().iter().flat_map(|&root| self.subtree(root))
    }

    /// `node`, then its parent, and so on up to its root.
    pub fn path_to_root(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self[node].parent())
    }

    /// Whether `node` is `top`, or lies below it.
    pub(crate) fn is_within(&self, node: NodeId, top: NodeId) -> bool {
        self.path_to_root(node).any(|above| above == top)
    }

    /// `node` and everything below it, each parent before its children.
    pub(crate) fn subtree(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let mut waiting = vec![node];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(self[next].children().iter().rev());
            Some(next)
        })
    }

    /// The pose with every channel at rest.
    pub fn rest_pose(&self) -> Pose {
        Pose::at_rest(self.clone())
    }

    /// The up axis. Only cameras and the floor use it; matrices stay in the figure's own axes.
    pub fn up(&self) -> Direction {
        self.up
    }

    /// The direction that the figure faces. The front view looks from there.
    pub fn front(&self) -> Direction {
        self.front
    }

    /// The unit of the angles in this figure's motion tables. Poses always hold degrees.
    pub fn angle_unit(&self) -> AngleUnit {
        self.angle_unit
    }

    /// A `value` of `channel` as the figure's motion tables have it.
    pub(crate) fn in_table_unit(&self, channel: ChannelId, value: f64) -> f64 {
        match (self[channel].motion(), self.angle_unit) {
            (Motion::Rotate, AngleUnit::Radians) => value.to_radians(),
            _ => value,
        }
    }

    /// How many metres the figure's unit of length is, if its file says so.
    pub fn meters_per_unit(&self) -> Option<f64> {
        self.meters_per_unit
    }

    /// The same figure with its unit of length declared. Nothing is scaled. A length
    /// that is not above 0 counts as none.
    #[must_use]
    pub fn with_meters_per_unit(self, meters_per_unit: Option<f64>) -> Self {
        let meters_per_unit =
            meters_per_unit.filter(|&meters| (meters as f32).is_normal() && meters > 0.0);
        Self {
            meters_per_unit,
            ..self
        }
    }

    /// The same figure with another up axis, and the front that usually goes with it.
    #[must_use]
    pub fn with_up(self, up: Direction) -> Self {
        if up == self.up {
            self
        } else {
            Self {
                up,
                front: up.usual_front(),
                ..self
            }
        }
    }

    /// The same figure facing in another direction. A front along the up axis is ignored.
    #[must_use]
    pub fn with_front(self, front: Direction) -> Self {
        if front.vector().dot(self.up.vector()) == 0.0 {
            Self { front, ..self }
        } else {
            self
        }
    }

    /// The same figure with another unit for the angles in its motion tables.
    #[must_use]
    pub fn with_angle_unit(self, angle_unit: AngleUnit) -> Self {
        Self { angle_unit, ..self }
    }

    /// `vector` without its height.
    pub(crate) fn level(&self, vector: glam::DVec3) -> glam::DVec3 {
        vector.reject_from_normalized(self.up.vector().as_dvec3())
    }

    /// The rotation that takes the figure's up to +Y and its front to +Z.
    pub(crate) fn to_upright(&self) -> glam::Mat4 {
        self.up.to_upright(self.front)
    }
}

impl Index<NodeId> for Figure {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.tree.nodes[node.index()]
    }
}

impl Index<ChannelId> for Figure {
    type Output = Channel;

    #[inline]
    fn index(&self, channel: ChannelId) -> &Channel {
        &self.tree.channels[channel.index()]
    }
}
