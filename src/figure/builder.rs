//! Collects nodes in any order, checks them once, and links them into a figure.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::fast_path::FlatTree;
use super::{
    AngleUnit, Channel, ChannelId, Direction, Figure, MAX_CHANNELS, MAX_DEPTH, MAX_MESHES,
    MAX_NODES, Motion, Node, NodeBuilder, NodeId, NodeKind, Parent, Transform, Tree, UnknownName,
    bone, far, skin,
};

/// Why a figure cannot be built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError {
    pub(crate) node: NodeId,
    /// The channel at fault, or `parent`, so that a file reader can point at that key.
    pub(crate) key: Option<String>,
    pub(crate) cause: String,
    pub(crate) cure: String,
}

impl BuildError {
    pub(crate) fn new(node: NodeId, cause: String, cure: impl Into<String>) -> Self {
        Self {
            node,
            key: None,
            cause,
            cure: cure.into(),
        }
    }

    fn about(self, key: &str) -> Self {
        Self {
            key: Some(key.to_owned()),
            ..self
        }
    }

    /// The node at fault, by the id that [`FigureBuilder::add`] returned.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn cure(&self) -> &str {
        &self.cure
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.cause, self.cure)
    }
}

impl std::error::Error for BuildError {}

/// Builds a figure. [`Figure::builder`] starts one.
#[derive(Clone, Debug, Default)]
pub struct FigureBuilder {
    pub(super) nodes: Vec<Node>,
    parents: Vec<Option<Parent>>,
    pub(super) channels: Vec<Channel>,
    pub(super) meshes: usize,
}

impl FigureBuilder {
    pub(crate) fn of(nodes: impl IntoIterator<Item = NodeBuilder>) -> Self {
        let mut builder = Self::default();
        for node in nodes {
            builder.add(node);
        }
        builder
    }

    /// Adds a node and returns the id that it has in the built figure.
    pub fn add(&mut self, node: NodeBuilder) -> NodeId {
        let NodeBuilder {
            mut node,
            parent,
            mut channels,
        } = node;
        let (id, first) = (NodeId::at(self.nodes.len()), self.channels.len() as u32);

        let is_morph = |channel: &Channel| channel.motion == Motion::Morph;
        channels.sort_by_key(is_morph);
        node.morph_count = channels.iter().filter(|channel| is_morph(channel)).count() as u32;
        self.channels.extend(channels);
        self.meshes += node.mesh_count();
        (node.id, node.channels) = (id, first..self.channels.len() as u32 - node.morph_count);
        self.nodes.push(node);
        self.parents.push(parent);
        id
    }

    /// Checks the nodes and makes the figure, with Y up and facing +Z.
    ///
    /// # Errors
    /// For a name used twice, an unknown parent or leader, a cycle, a channel on a part, a min
    /// above its max, a number that is not finite, over 1,000,000 nodes, or a depth over 1,024.
    pub fn build(self) -> Result<Figure, BuildError> {
        self.check_limits(0, 0, 0)?;
        let Self {
            mut nodes,
            parents,
            channels,
            ..
        } = self;
        let mut by_name = HashMap::with_capacity(nodes.len());
        for node in &nodes {
            check_node(node, &channels)?;
            if by_name.insert(Arc::clone(&node.name), node.id).is_some() {
                return Err(BuildError::new(
                    node.id,
                    format!("the name \"{}\" is used twice", node.name),
                    "rename one of the two",
                ));
            }
        }
        let roots = link_nodes(&mut nodes, parents, &by_name)?;
        check_tree(&nodes, &roots)?;
        skin::link(&mut nodes)?;

        let owners = nodes
            .iter()
            .flat_map(|node| node.all_channels().map(|_| node.id))
            .collect();
        let tree = Arc::new(Tree {
            flat: FlatTree::new(&nodes, &roots, &channels),
            has_far_placement: far::has_far_placement(&nodes),
            has_skin: nodes.iter().any(|node| node.skin.is_some()),
            nodes,
            roots,
            by_name,
            rest: channels.iter().map(Channel::rest).collect(),
            channels,
            owners,
            followers: Vec::new(),
            leaders: Vec::new(),
        });
        let mut figure = Figure {
            tree,
            up: Direction::Y,
            front: Direction::Z,
            angle_unit: AngleUnit::Degrees,
            kind: None,
            own_kind: None,
            meters_per_unit: None,
            exports_in_meters: false,
        };
        bone::check(&figure)?;
        let followers = order_followers(&figure)?;
        let tree = Arc::get_mut(&mut figure.tree).expect("no clone has been made yet");
        tree.leaders = followers.iter().map(|&(_, leader)| leader).collect();
        tree.leaders.sort_unstable();
        tree.followers = followers;
        Ok(figure)
    }

    /// Fails if adding this much would exceed a size limit. File readers call it as they go, before
    /// they allocate.
    pub(crate) fn check_limits(
        &self,
        nodes: usize,
        channels: usize,
        meshes: usize,
    ) -> Result<(), BuildError> {
        let budgets = [
            (
                self.nodes.len().saturating_add(nodes),
                MAX_NODES,
                "1,000,000 nodes",
            ),
            (
                self.channels.len().saturating_add(channels),
                MAX_CHANNELS,
                "9,000,000 channels",
            ),
            (
                self.meshes.saturating_add(meshes),
                MAX_MESHES,
                "1,000,000 placed meshes",
            ),
        ];
        match budgets.iter().find(|(used, most, _)| used > most) {
            None => Ok(()),
            Some((.., limit)) => {
                let last = NodeId::at(self.nodes.len().saturating_sub(1));
                Err(BuildError::new(
                    last,
                    format!("the figure exceeds the limit of {limit}"),
                    "split it into smaller figures",
                ))
            }
        }
    }
}

impl Node {
    pub(super) fn mesh_count(&self) -> usize {
        self.shapes.iter().map(|shape| shape.surfaces.len()).sum()
    }
}

fn check_node(node: &Node, channels: &[Channel]) -> Result<(), BuildError> {
    let shapes_are_finite = node
        .shapes
        .iter()
        .all(|shape| shape.size.is_finite() && shape.shape_to_node.is_finite());
    let has_bad_axis =
        |call: &Transform| matches!(call, Transform::Rotate(_, axis) if !axis.is_finite());
    let is_placed = node.placement_matrix().is_finite() && !node.placement.iter().any(has_bad_axis);
    if !is_placed || !shapes_are_finite {
        let cause = format!("the place or size of \"{}\" is not finite", node.name);
        return Err(BuildError::new(node.id, cause, "use numbers below 1e38"));
    }
    let mut names = HashSet::new();
    for channel in node.all_channels().map(|id| &channels[id.index()]) {
        let twice = node.all_channels().len() > 1 && !names.insert(channel.name());
        if let Some((fault, cure)) = channel_fault(channel, node.kind, twice) {
            let cause = format!("{}.{} {fault}", node.name, channel.name());
            return Err(BuildError::new(node.id, cause, cure).about(channel.name()));
        }
    }
    Ok(())
}

fn channel_fault(channel: &Channel, kind: NodeKind, twice: bool) -> Option<(String, String)> {
    let Channel { min, max, rest, .. } = *channel;
    let follows_finitely = channel
        .leader
        .as_ref()
        .is_none_or(|leader| leader.multiplier.is_finite() && leader.offset.is_finite());
    let (fault, cure) = if kind == NodeKind::Part && channel.motion != Motion::Morph {
        (
            "is a channel on a part, and only joints move",
            "make the node a joint",
        )
    } else if twice {
        (
            "is there twice",
            "give each channel of a joint its own name",
        )
    } else if channel.axis == Vec3::ZERO {
        ("has no axis", "give it a direction that is not zero")
    } else if channel.motion == Motion::Scale && !Vec3::AXES.contains(&channel.axis) {
        (
            "scales along a slanted axis",
            "scale along X, Y or Z, and turn the joint",
        )
    } else if min > max {
        return Some((
            format!("has min {min} above max {max}"),
            format!("swap them: [{max}, {min}]"),
        ));
    } else if channel.max_speed.is_nan() || channel.max_speed <= 0.0 {
        (
            "has a speed limit that is not above 0",
            "raise it, or leave it out",
        )
    } else if min.is_nan()
        || max.is_nan()
        || !rest.is_finite()
        || !(channel.rest() as f32).is_finite()
        || !follows_finitely
    {
        ("has a number that is not finite", "use numbers below 1e38")
    } else {
        return None;
    };
    Some((fault.to_owned(), cure.to_owned()))
}

/// Gives every node its parent and its children, and returns the roots.
fn link_nodes(
    nodes: &mut [Node],
    parents: Vec<Option<Parent>>,
    by_name: &HashMap<Arc<str>, NodeId>,
) -> Result<Vec<NodeId>, BuildError> {
    let mut roots = Vec::new();
    for (index, parent) in parents.into_iter().enumerate() {
        let child = NodeId::at(index);
        let parent = match parent {
            None => {
                roots.push(child);
                continue;
            }
            Some(Parent::Id(id)) if id.index() < nodes.len() => id,
            Some(Parent::Id(_)) => {
                let cause = format!(
                    "the parent of \"{}\" is not in this figure",
                    nodes[index].name
                );
                return Err(BuildError::new(
                    child,
                    cause,
                    "use an id that this builder returned",
                ));
            }
            Some(Parent::Named(name)) => *by_name.get(name.as_str()).ok_or_else(|| {
                let others = nodes.iter().filter(|node| node.id != child).map(Node::name);
                let UnknownName { cause, cure } = UnknownName::among("node", &name, others);
                BuildError::new(
                    child,
                    format!("{cause} to be the parent of \"{}\"", nodes[index].name),
                    cure,
                )
                .about("parent")
            })?,
        };
        let pivot = nodes[parent.index()].pivot;
        let node = &mut nodes[index];
        if pivot != Vec3::ZERO && !node.is_on_pivot {
            node.placement.insert(0, Transform::Translate(-pivot + 0.0));
        }
        (node.parent, node.is_on_pivot) = (Some(parent), true);
        nodes[parent.index()].children.push(child);
    }
    Ok(roots)
}

/// Checks for cycles and excess depth. It goes breadth first, without recursion, since the depth is
/// not yet known to be safe.
fn check_tree(nodes: &[Node], roots: &[NodeId]) -> Result<(), BuildError> {
    let mut reached = vec![false; nodes.len()];
    let mut level = roots.to_vec();
    for _ in 0..MAX_DEPTH {
        level.iter().for_each(|node| reached[node.index()] = true);
        level = level
            .iter()
            .flat_map(|node| nodes[node.index()].children())
            .copied()
            .collect();
    }
    if let Some(&deep) = level.first() {
        let cause = format!(
            "\"{}\" lies past the depth limit of 1,024 nodes",
            nodes[deep.index()].name
        );
        return Err(BuildError::new(deep, cause, "shorten the chain"));
    }
    // A node that no root reaches is in a cycle, or below one.
    let Some(unreached) = reached.iter().position(|reached| !reached) else {
        return Ok(());
    };
    let cycle = cycle_from(NodeId::at(unreached), |node| nodes[node.index()].parent);
    let cause = format!(
        "these nodes are each other's ancestors, in a cycle: {}",
        list(&cycle, |node| nodes[node.index()].name().to_owned())
    );
    Err(
        BuildError::new(cycle[0], cause, "give one of them another parent, or none")
            .about("parent"),
    )
}

/// Pairs each follower with its leader, in an order in which they can be evaluated.
fn order_followers(figure: &Figure) -> Result<Vec<(ChannelId, ChannelId)>, BuildError> {
    let error = |channel: ChannelId, cause, cure: String| {
        BuildError::new(figure.joint_of(channel), cause, cure).about(figure[channel].name())
    };
    let (mut ordered, mut done) = (Vec::new(), HashSet::new());
    for start in figure.channels() {
        let (mut chain, mut follower) = (Vec::new(), start);
        while let Some(wanted) = figure[follower]
            .leader
            .as_ref()
            .filter(|_| !done.contains(&follower))
        {
            let leader = figure.leader_of(follower).ok_or_else(|| {
                let known = figure.channels().map(|id| figure.channel_name(id));
                let UnknownName { cause, cure } = UnknownName::among(
                    "channel",
                    &format!("{}.{}", wanted.joint, wanted.channel),
                    known,
                );
                error(
                    follower,
                    format!("{cause} for {} to follow", figure.channel_name(follower)),
                    cure,
                )
            })?;
            chain.push((follower, leader));
            if chain.len() > figure.channels().len() {
                let cycle = cycle_from(follower, |channel| figure.leader_of(channel));
                let cause = format!(
                    "these channels follow each other, in a cycle: {}",
                    list(&cycle, |id| figure.channel_name(id))
                );
                return Err(error(
                    cycle[0],
                    cause,
                    "let one of them move on its own".to_owned(),
                ));
            }
            follower = leader;
        }
        done.extend(chain.iter().map(|&(follower, _)| follower));
        ordered.extend(chain.into_iter().rev());
    }
    Ok(ordered)
}

/// The cycle that following `next` from `start` runs into.
pub(crate) fn cycle_from<T: Copy + Eq + std::hash::Hash>(
    start: T,
    next: impl Fn(T) -> Option<T>,
) -> Vec<T> {
    let walk = |from: T| std::iter::successors(Some(from), |&item| next(item));
    let mut seen = HashSet::new();
    let entry = walk(start)
        .find(|&item| !seen.insert(item))
        .unwrap_or(start);
    std::iter::once(entry)
        .chain(walk(entry).skip(1).take_while(|&item| item != entry))
        .collect()
}

fn list<T: Copy>(items: &[T], name: impl Fn(T) -> String) -> String {
    const LISTED: usize = 20;
    let names: Vec<String> = items.iter().take(LISTED).map(|&item| name(item)).collect();
    names.join(", ") + if items.len() > LISTED { ", ..." } else { "" }
}
