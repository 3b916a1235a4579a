//! A robot's free base, and its other joints that gain channels only when a motion drives them.
//!
//! A motion is read for the figure with all of those channels. The scene then keeps only the
//! ones that were driven, so a robot without such a motion has just the channels of its file.

use glam::{Quat, Vec3};

use super::mechanics::{ColumnOrder, Mechanics, OptionalChannels};
use super::{
    BuildError, Channel, ChannelId, Figure, FigureBuilder, FigureKind, Motion, Node, NodeBuilder,
    NodeId, Parent, UniqueNames,
};

impl Channel {
    /// Yaw, pitch and roll, which multiply as Rz·Ry·Rx.
    pub(crate) fn ball() -> [Self; 3] {
        [Self::rz(), Self::ry(), Self::rx()]
    }

    /// A position, and then the angles of a [`ball`](Self::ball).
    pub(crate) fn floating() -> [Self; 6] {
        let [yaw, pitch, roll] = Self::ball();
        [Self::tx(), Self::ty(), Self::tz(), yaw, pitch, roll]
    }
}

impl OptionalChannels {
    fn channels(self) -> Vec<Channel> {
        let Self::Planar(normal) = self else {
            return Channel::floating().into();
        };
        let turn = Quat::from_rotation_arc(Vec3::Z, normal);
        // Rounding keeps the axes exact for a normal along X or Y.
        let turned = |axis: Vec3| (turn * axis * 1e6).round() / 1e6;
        vec![
            Channel::new("tx", Motion::Translate, turned(Vec3::X)),
            Channel::new("ty", Motion::Translate, turned(Vec3::Y)),
            Channel::new("rz", Motion::Rotate, normal),
        ]
    }
}

impl Figure {
    /// The joint that a base pose drives, if the figure has one.
    pub(crate) fn base_joint(&self) -> Option<NodeId> {
        let is_floating = |&joint: &NodeId| self.is_floating(joint);
        let first_inner = self
            .channels()
            .map(|id| self.joint_of(id))
            .find(|joint| !is_floating(joint));
        let carries_the_robot = |joint: NodeId| match self[joint].column_order() {
            // In a MuJoCo scene, loose objects have free joints too.
            Some(ColumnOrder::Qpos) => first_inner.is_none_or(|inner| self.is_within(inner, joint)),
            _ => self[joint].parent().is_none_or(|root| {
                self[root].parent().is_none() && self[root].children().len() == 1
            }),
        };
        self.depth_first()
            .filter(is_floating)
            .find(|&joint| self.is_free_root(joint) && carries_the_robot(joint))
    }

    /// The name that its file gives the link that the base joint carries.
    pub(crate) fn root_link(&self) -> Option<&str> {
        let name = self[*self[self.base_joint()?].children().first()?].name();
        // A link that shares its name with a joint was given this ending.
        let is_joint = |name: &&str| {
            self.node_named(name)
                .is_some_and(|joint| self[joint].column_order().is_some())
        };
        Some(name.strip_suffix("_link").filter(is_joint).unwrap_or(name))
    }

    /// Whether `joint` has exactly the channels of [`Channel::floating`].
    pub(crate) fn is_floating(&self, joint: NodeId) -> bool {
        let is_like = |(id, usual): (ChannelId, Channel)| {
            (self[id].motion(), self[id].axis()) == (usual.motion(), usual.axis())
                && self[id].leader.is_none()
        };
        self[joint].channels().len() == 6
            && self[joint].channels().zip(Channel::floating()).all(is_like)
    }

    /// The figure with all its optional channels. A machine that then has no
    /// [base joint](Self::base_joint) gains `floating_base` above its roots.
    pub(crate) fn with_all_optional_channels(&self) -> Result<Self, BuildError> {
        let full = self.with_optional_channels(|_| true, None)?;
        if full.kind() != FigureKind::Machine || full.base_joint().is_some() {
            return Ok(full);
        }
        self.with_optional_channels(|_| true, Some(&self.name_for_base()))
    }

    /// The figure with a free base: the one that its file provides for, or else `floating_base`.
    pub(crate) fn with_free_base(&self) -> Result<Self, BuildError> {
        let full = self.with_optional_channels(|_| true, None)?;
        let base = full
            .base_joint()
            .filter(|&own| self[own].channels().len() == 0);
        match base {
            Some(base) => self.with_optional_channels(|name| name == self[base].name(), None),
            None => self.with_optional_channels(|_| false, Some(&self.name_for_base())),
        }
    }

    fn name_for_base(&self) -> String {
        UniqueNames::reserving(self.nodes().iter().map(Node::name))
            .made_up("floating_base".to_owned())
    }

    /// The figure with the optional channels of the joints that `is_driven`, by name. With a `base`, it
    /// gains a floating joint of that name above its roots.
    pub(crate) fn with_optional_channels(
        &self,
        is_driven: impl Fn(&str) -> bool,
        base: Option<&str>,
    ) -> Result<Self, BuildError> {
        let freedom = |node: &Node| {
            node.optional_channels()
                .filter(|_| node.channels().len() == 0 && is_driven(node.name()))
        };
        if base.is_none() && self.nodes().iter().all(|node| freedom(node).is_none()) {
            return Ok(self.clone());
        }
        let mut builder = FigureBuilder::default();
        let base = base.map(|name| {
            let joint = Node::joint(name).mechanics(Mechanics {
                optional_channels: Some(OptionalChannels::Floating),
                ..Mechanics::default()
            });
            builder.add(
                Channel::floating()
                    .into_iter()
                    .fold(joint, NodeBuilder::channel),
            )
        });
        for node in self.nodes() {
            let mut copy = self.copy_of(node, base.is_some().into());
            copy.parent = copy.parent.or(base.map(Parent::Id));
            copy.channels = freedom(node).map_or(copy.channels, OptionalChannels::channels);
            builder.add(copy);
        }
        Ok(Self {
            tree: builder.build()?.tree,
            ..*self
        })
    }
}
