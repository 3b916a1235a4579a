//! One node of the tree, and the description that it is built from.

use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::mechanics::{ColumnOrder, Inertia, Mechanics, OptionalChannels};
use super::{Channel, ChannelId, FigureKind, Skin, Transform};
use crate::shape::Shape;

/// Identifies a node of one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The node's index in [`Figure::nodes`](crate::Figure::nodes), and in a list of matrices.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Whether a node can move relative to its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// Moves by its channels.
    Joint,
    /// Stays where it was placed.
    Part,
}

/// A joint or a part of a built figure.
#[derive(Clone, Debug)]
pub struct Node {
    pub(super) id: NodeId,
    pub(super) channels: Range<u32>,
    /// How many morph weights follow those channels.
    pub(super) morph_count: u32,
    pub(super) placement: Vec<Transform>,
    /// Where its origin is, in the coordinates that its shapes and children were given in.
    pub(crate) pivot: Vec3,
    /// Whether its placement already starts from its parent's pivot.
    pub(super) is_on_pivot: bool,
    pub(super) children: Vec<NodeId>,
    pub(super) parent: Option<NodeId>,
    pub(super) name: Arc<str>,
    pub(super) kind: NodeKind,
    pub(super) shapes: Vec<Shape>,
    pub(crate) skin: Option<Arc<Skin>>,
    /// Whether a vertex of some skin has weight on it.
    pub(crate) moves_skin: bool,
    pub(super) hidden: bool,
    /// The kind of the figure that the node was grafted from, if that figure declared one.
    pub(super) figure_kind: Option<FigureKind>,
    pub(super) mechanics: Option<Arc<Mechanics>>,
}

impl Node {
    /// Describes a joint, to add to a [`FigureBuilder`](crate::FigureBuilder).
    pub fn joint(name: &str) -> NodeBuilder {
        NodeBuilder::new(name, NodeKind::Joint)
    }

    /// Describes a part, to add to a [`FigureBuilder`](crate::FigureBuilder).
    pub fn part(name: &str) -> NodeBuilder {
        NodeBuilder::new(name, NodeKind::Part)
    }

    /// The node's id in its figure.
    #[inline]
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// The name, which no other node of the figure has.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Joint or part.
    pub fn kind(&self) -> NodeKind {
        self.kind
    }

    /// The node that this one hangs from, unless it is a root.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// The nodes that hang from this one, in the order in which they were added.
    #[inline]
    pub fn children(&self) -> &[NodeId] {
        &self.children
    }

    /// The fixed calls that place the node on its parent. They come before its channels.
    #[inline]
    pub fn placement(&self) -> &[Transform] {
        &self.placement
    }

    /// The product of the placement's calls.
    pub(crate) fn placement_matrix(&self) -> Mat4 {
        Transform::product(self.placement.iter().copied())
    }

    /// The joint's channels, in the order of their calls. A part has none.
    #[inline]
    pub fn channels(
        &self,
    ) -> impl ExactSizeIterator<Item = ChannelId> + DoubleEndedIterator + use<> {
        self.channels
            .clone()
            .map(|index| ChannelId::at(index as usize))
    }

    /// The weights of the morph targets of its meshes. They make no calls, and a part may have them.
    pub fn morphs(&self) -> impl ExactSizeIterator<Item = ChannelId> + use<> {
        (self.channels.end..self.channels.end + self.morph_count)
            .map(|index| ChannelId::at(index as usize))
    }

    /// Its channels, and then its morphs.
    pub(crate) fn all_channels(&self) -> impl ExactSizeIterator<Item = ChannelId> + use<> {
        (self.channels.start..self.channels.end + self.morph_count)
            .map(|index| ChannelId::at(index as usize))
    }

    /// Whether something visible moves with it: its own shapes, or a part of a skin.
    pub(crate) fn carries_anything(&self) -> bool {
        self.moves_skin || !self.shapes.is_empty() && self.skin.is_none()
    }

    /// What is drawn at the node.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The shapes that a simulator collides, if they were read.
    pub(crate) fn collision_shapes(&self) -> &[Shape] {
        self.mechanics
            .as_ref()
            .map_or(&[], |own| &own.collision_shapes)
    }

    pub(crate) fn inertia(&self) -> Option<Inertia> {
        self.mechanics.as_ref()?.inertia
    }

    pub(crate) fn column_order(&self) -> Option<ColumnOrder> {
        self.mechanics.as_ref()?.column_order
    }

    pub(crate) fn optional_channels(&self) -> Option<OptionalChannels> {
        self.mechanics.as_ref()?.optional_channels
    }

    /// Whether the node's shapes start out hidden.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }
}

/// A parent, given by its name or by the id that adding it returned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Parent {
    /// A node of this name, added before or after its child.
    Named(String),
    /// A node that was added before.
    Id(NodeId),
}

impl From<&str> for Parent {
    fn from(name: &str) -> Self {
        Self::Named(name.to_owned())
    }
}

impl From<NodeId> for Parent {
    fn from(id: NodeId) -> Self {
        Self::Id(id)
    }
}

/// A node that is not in a figure yet. [`Node::joint`] and [`Node::part`] start one.
///
/// Placement calls multiply in the order written, as on the stack, and children inherit them.
#[derive(Clone, Debug)]
#[must_use = "add it to a FigureBuilder"]
pub struct NodeBuilder {
    pub(super) node: Node,
    pub(super) parent: Option<Parent>,
    pub(super) channels: Vec<Channel>,
}

impl NodeBuilder {
    fn new(name: &str, kind: NodeKind) -> Self {
        let node = Node {
            id: NodeId(0),
            channels: 0..0,
            morph_count: 0,
            skin: None,
            moves_skin: false,
            figure_kind: None,
            mechanics: None,
            placement: Vec::new(),
            pivot: Vec3::ZERO,
            is_on_pivot: false,
            children: Vec::new(),
            parent: None,
            name: name.into(),
            kind,
            shapes: Vec::new(),
            hidden: false,
        };
        Self {
            node,
            parent: None,
            channels: Vec::new(),
        }
    }

    /// Hangs the node from `parent`, a name or a [`NodeId`]. Without one it is a root.
    pub fn parent(mut self, parent: impl Into<Parent>) -> Self {
        self.parent = Some(parent.into());
        self
    }

    /// Adds a `translate` to the placement.
    pub fn at(self, offset: Vec3) -> Self {
        self.place(Transform::Translate(offset))
    }

    /// Makes the later calls, and the channels, rotate and scale about `point`.
    ///
    /// This adds `translate(point)` to the placement, so the node's origin is at the pivot. Its
    /// children, and the shapes that are added from here on, each start with `translate(-point)`.
    pub fn pivot(mut self, point: Vec3) -> Self {
        self.node.pivot += point;
        self.at(point)
    }

    /// Adds a `rotate` to the placement.
    pub fn rotate(self, degrees: f32, axis: Vec3) -> Self {
        self.place(Transform::Rotate(degrees, axis))
    }

    /// Adds a `scale` to the placement.
    pub fn scale(self, factors: Vec3) -> Self {
        self.place(Transform::Scale(factors))
    }

    /// Adds any matrix to the placement.
    pub fn multiply(self, matrix: Mat4) -> Self {
        self.place(Transform::Multiply(matrix))
    }

    pub(crate) fn place(mut self, transform: Transform) -> Self {
        // Reserve no spare capacity: most nodes have one call, and there may be a million nodes.
        self.node.placement.reserve_exact(1);
        self.node.placement.push(transform);
        self
    }

    /// Adds a channel to a joint, after those that it has.
    pub fn channel(mut self, channel: Channel) -> Self {
        self.channels.push(channel);
        self
    }

    /// Adds a shape to draw at the node. Children inherit nothing from it.
    pub fn shape(mut self, shape: Shape) -> Self {
        if self.node.shapes.is_empty() {
            self.node.shapes.reserve_exact(1);
        }
        self.node.shapes.push(shape.around(self.node.pivot));
        self
    }

    pub(crate) fn skin(mut self, skin: Skin) -> Self {
        self.node.skin = Some(Arc::new(skin));
        self
    }

    pub(crate) fn mechanics(mut self, mechanics: Mechanics) -> Self {
        self.node.mechanics = Some(Arc::new(mechanics));
        self
    }

    /// Hides the node's shapes until a scene shows them.
    pub fn hidden(mut self) -> Self {
        self.node.hidden = true;
        self
    }
}
