//! Names the bodies, joints and sites, and makes the figure's nodes of them.

use std::collections::HashSet;

use super::bodies::{Bodies, Item};
use super::equality::{NamedJoint, add_followers};
use super::geoms::Geoms;
use super::joints::Joint;
use super::placement::Placement;
use crate::figure::{
    ColumnOrder, Figure, FigureBuilder, Mechanics, Node, NodeBuilder, NodeId, UniqueNames,
};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::format::Loader;
use crate::format::robot::plausibility;

pub(super) fn figure<'a>(
    bodies: &'a Bodies<'a>,
    loader: &mut Loader,
) -> Result<Figure, Diagnostic> {
    let written = WrittenNames::of(bodies)?;
    let mut names = written.reserved();
    let body_names = written.for_bodies(bodies, &mut names);
    let mut joints = Vec::new();
    for (body, body_name) in bodies.list.iter().zip(&body_names) {
        for item in &body.joints {
            let name = item.name().unwrap_or_else(|| {
                names.made_up(format!(
                    "{}_joint",
                    &body_name[..body_name.floor_char_boundary(100)]
                ))
            });
            joints.push(NamedJoint {
                item,
                joint: Joint::of(item, &name, loader)?,
                name,
            });
        }
    }
    add_followers(bodies, &mut joints, loader)?;

    let (mut geoms, mut joints) = (Geoms::of(bodies, loader)?, joints.into_iter());
    let (mut nodes, mut ids) = (Nodes::default(), Vec::new());
    for (body, name) in bodies.list.iter().zip(&body_names) {
        let (mut tag, mut parent, mut placement) =
            (bodies.instances[0].model.root, None, Placement::default());
        if let Some((item, above)) = &body.own {
            (tag, parent) = (item.element.tag, Some(ids[*above]));
            placement = item.frame * item.model().angles.placement(&item.element)?;
        }
        for NamedJoint { item, name, joint } in joints.by_ref().take(body.joints.len()) {
            let (own, channels, rest) = joint.split(placement);
            let node = channels
                .into_iter()
                .fold(Node::joint(&name), NodeBuilder::channel);
            let node = node.mechanics(Mechanics {
                column_order: Some(ColumnOrder::Qpos),
                ..Mechanics::default()
            });
            (parent, placement) = (Some(nodes.add(node, parent, own, item.element.tag)?), rest);
        }
        let mut part = geoms
            .visuals(body, loader)?
            .into_iter()
            .fold(Node::part(name), NodeBuilder::shape);
        if loader.options.reads_physics() {
            part = part.mechanics(geoms.mechanics(body, name, loader)?);
        }
        let id = nodes.add(part, parent, placement, tag)?;
        ids.push(id);
        for (site, name) in body
            .sites
            .iter()
            .filter_map(|site| Some((site, site.name()?)))
        {
            let is_taken = written.joints.contains(&name) || written.bodies.contains(&name);
            let name = if is_taken {
                names.made_up(format!("{name}_site"))
            } else {
                names.written(&name)
            };
            let placement = site.frame * site.model().angles.placement_or_ends(&site.element)?.0;
            nodes.add(Node::part(&name), Some(id), placement, site.element.tag)?;
        }
    }
    let figure = nodes
        .builder
        .build()
        .map_err(|error| nodes.tags[error.node.index()].fault(error.cause, error.cure))?;
    if loader.options.find_defects {
        plausibility::check_sizes(&geoms.meshes.scaled, &figure, loader);
    }
    Ok(figure)
}

#[derive(Default)]
struct Nodes<'a> {
    builder: FigureBuilder,
    /// The tag that each node came from.
    tags: Vec<&'a Tag>,
}

impl<'a> Nodes<'a> {
    fn add(
        &mut self,
        node: NodeBuilder,
        parent: Option<NodeId>,
        placement: Placement,
        tag: &'a Tag,
    ) -> Result<NodeId, Diagnostic> {
        let node = placement.calls().fold(
            parent.into_iter().fold(node, NodeBuilder::parent),
            NodeBuilder::place,
        );
        self.builder
            .check_limits(1, 0, 0)
            .map_err(|error| tag.fault(error.cause, error.cure))?;
        self.tags.push(tag);
        Ok(self.builder.add(node))
    }
}

/// MJCF keeps the names of each kind of element apart, and a figure does not. A joint keeps its name,
/// and then a body does.
struct WrittenNames {
    joints: HashSet<String>,
    bodies: HashSet<String>,
    sites: HashSet<String>,
}

impl WrittenNames {
    fn of(bodies: &Bodies<'_>) -> Result<Self, Diagnostic> {
        let mut joints = HashSet::new();
        for item in bodies.list.iter().flat_map(|body| &body.joints) {
            if let Some(name) = item.name().and_then(|name| joints.replace(name)) {
                return Err(item.element.tag.fault_in(
                    "name",
                    format!("two joints are called \"{name}\""),
                    "rename one of the two",
                ));
            }
        }
        Ok(Self {
            joints,
            bodies: bodies
                .list
                .iter()
                .filter_map(|body| body.own.as_ref()?.0.name())
                .collect(),
            sites: bodies
                .list
                .iter()
                .flat_map(|body| &body.sites)
                .filter_map(Item::name)
                .collect(),
        })
    }

    fn reserved(&self) -> UniqueNames<'_> {
        UniqueNames::reserving(
            self.joints
                .iter()
                .chain(&self.bodies)
                .chain(&self.sites)
                .map(String::as_str),
        )
    }

    /// A body without a name gets the number that MuJoCo gives it.
    fn for_bodies(&self, bodies: &Bodies<'_>, names: &mut UniqueNames<'_>) -> Vec<String> {
        let written = bodies
            .list
            .iter()
            .map(|body| body.own.as_ref().map(|(item, _)| item.name()));
        let name = |(index, written): (usize, Option<Option<String>>)| match written {
            None => names.made_up("world".to_owned()),
            Some(None) => names.made_up(format!("body_{index}")),
            Some(Some(name)) if self.joints.contains(&name) => {
                names.made_up(format!("{name}_link"))
            }
            Some(Some(name)) => names.written(&name),
        };
        written.enumerate().map(name).collect()
    }
}
