//! Converts the bones of an ASF file to nodes and channels.
//!
//! A bone's matrix is `T * C * M * inverse(C)`, where C is its local axes and M its rotations.
//! Since `C * Rx * inverse(C)` is a rotation about the bone's own X axis, each degree of freedom
//! (dof) becomes one channel about such an axis, and C needs no stack call of its own.

use glam::{DVec3, Vec3};

use super::skeleton::{Asf, Bone, Dof};
use crate::figure::{
    Channel, ChannelId, Motion, Node, NodeBuilder, NodeId, RotationNames, UniqueNames,
};
use crate::file::Diagnostic;
use crate::format::Loader;

/// For each bone, the channel of each value in its line.
pub(super) type Columns = Vec<Vec<Option<ChannelId>>>;

/// The nodes of a skeleton, each parent before its children.
pub(super) struct Nodes<'a> {
    pub(super) nodes: Vec<NodeBuilder>,
    /// Where in the file each node is named.
    pub(super) places: Vec<&'a str>,
    pub(super) columns: Columns,
    channels: usize,
}

impl<'a> Nodes<'a> {
    pub(super) fn of(asf: &Asf<'a>, loader: &mut Loader) -> Result<Self, Diagnostic> {
        let mut tree = Self {
            nodes: Vec::new(),
            places: Vec::new(),
            columns: vec![Vec::new(); asf.bones.len()],
            channels: 0,
        };
        let mut names = UniqueNames::reserving(asf.by_name.keys().copied());
        let mut reached = vec![false; asf.bones.len()];
        let mut waiting = vec![(0, None, asf.bones[0].position)];
        while let Some((index, parent, offset)) = waiting.pop() {
            let bone = &asf.bones[index];
            let node = tree.with_channels(Node::joint(bone.name), asf, index, loader);
            let (id, tip) = (
                tree.add(node, bone, parent, offset),
                bone.direction * bone.length,
            );
            if bone.children.is_empty() && index > 0 {
                tree.add(
                    Node::part(&names.made_up(format!("{}_end", bone.name))),
                    bone,
                    Some(id),
                    tip,
                );
            }
            waiting.extend(
                bone.children
                    .iter()
                    .rev()
                    .map(|&child| (child, Some(id), tip)),
            );
            reached[index] = true;
        }
        check_unconnected(asf, reached, loader)?;
        Ok(tree)
    }

    fn add(
        &mut self,
        mut node: NodeBuilder,
        bone: &Bone<'a>,
        parent: Option<NodeId>,
        offset: DVec3,
    ) -> NodeId {
        if let Some(parent) = parent {
            node = node.parent(parent);
        }
        self.nodes.push(if offset == DVec3::ZERO {
            node
        } else {
            node.at(offset.as_vec3())
        });
        self.places.push(bone.name);
        NodeId::at(self.nodes.len() - 1)
    }

    /// Adds the translations, then the rotations. The first rotation listed applies to a point
    /// first, so it is the last stack call.
    fn with_channels(
        &mut self,
        mut node: NodeBuilder,
        asf: &Asf<'_>,
        index: usize,
        loader: &mut Loader,
    ) -> NodeBuilder {
        let bone = &asf.bones[index];
        let mut warn = |fault: &str, cure: &str| {
            loader.warn(|| {
                asf.source.about(
                    bone.name,
                    format!("the bone \"{}\" {fault}", bone.name),
                    cure,
                )
            });
        };
        let (own_axes, mut names) = (
            bone.own_axes(asf.degrees_per_unit),
            RotationNames::default(),
        );
        let dofs = || bone.dofs.iter().copied().enumerate();
        let rotations = dofs()
            .rev()
            .filter(|(_, dof)| matches!(dof, Dof::Rotation(_)));
        self.columns[index] = vec![None; bone.dofs.len()];
        for (column, dof) in dofs()
            .filter(|(_, dof)| !matches!(dof, Dof::Rotation(_)))
            .chain(rotations)
        {
            let (mut channel, unit) = match dof {
                Dof::Translation(axis) => (
                    Channel::new(Channel::STANDARD[axis], Motion::Translate, Vec3::AXES[axis]),
                    1.0,
                ),
                Dof::Rotation(axis) => {
                    // Rounding would leave 1e-17 where a 90-degree rotation should give 0.
                    let own = (own_axes * DVec3::AXES[axis])
                        .map(|part| if part.abs() < 1e-9 { 0.0 } else { part });
                    (
                        Channel::new(names.next(axis), Motion::Rotate, own.as_vec3()),
                        asf.degrees_per_unit,
                    )
                }
                Dof::Length => {
                    warn(
                        "has the dof l, which changes its length",
                        "that dof is ignored",
                    );
                    continue;
                }
            };
            // `(inf inf)` can only be meant as no limits.
            if let Some(&[low, high]) = bone.limits.as_chunks().0.get(column)
                && (low != high || low.is_finite())
            {
                if low > high {
                    warn("has limits the wrong way round", "they are swapped");
                }
                channel = channel.with_limits(low.min(high) * unit, low.max(high) * unit);
            }
            node = node.channel(channel);
            self.columns[index][column] = Some(ChannelId::at(self.channels));
            self.channels += 1;
        }
        node
    }
}

/// Warns about bones that are not connected to the root, and rejects cycles.
fn check_unconnected(
    asf: &Asf<'_>,
    mut reached: Vec<bool>,
    loader: &mut Loader,
) -> Result<(), Diagnostic> {
    let mut waiting: Vec<usize> = (1..reached.len())
        .rev()
        .filter(|&bone| asf.bones[bone].parent.is_none())
        .collect();
    while let Some(index) = waiting.pop() {
        let Bone { name, children, .. } = &asf.bones[index];
        let cause = format!("the bone \"{name}\" does not hang from the root");
        loader.warn(|| {
            asf.source
                .about(name, cause, "it is left out; add it to :hierarchy")
        });
        reached[index] = true;
        waiting.extend(children);
    }
    let Some(lost) = reached.iter().position(|reached| !reached) else {
        return Ok(());
    };
    let cycle = crate::figure::cycle_from(lost, |bone| asf.bones[bone].parent);
    let names: Vec<&str> = cycle.iter().map(|&bone| asf.bones[bone].name).collect();
    let cause = format!(
        "these bones are each other's ancestors, in a cycle: {}",
        names.join(", ")
    );
    Err(asf
        .source
        .about(names[0], cause, "give one of them another parent"))
}
