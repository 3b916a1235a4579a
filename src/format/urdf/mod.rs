//! URDF, the robot description of ROS. It is Z-up, faces +X, and measures in metres and radians.
//!
//! Each joint becomes a joint node, and its child link a part under it that carries the visuals.

mod joint;
mod locate;
mod tour;
mod tree;
mod typos;
mod values;
mod visual;

use std::collections::VecDeque;
use std::path::Path;

use super::detect::Confidence;
use super::{Format, Input, Loader, Reader};
use crate::figure::{AngleUnit, Direction, Figure, FigureKind, Node, NodeId, UniqueNames};
use crate::file::Diagnostic;
use crate::file::xml::{self, Element};
use crate::scene::Scene;

use tree::LinkTree;
use values::{EXPAND, children};
use visual::Visuals;

pub(super) static URDF: Format = Format {
    name: "URDF",
    extensions: &["urdf", "xacro"],
    recognise: |head| match head.xml_root() {
        Some("robot") => Confidence::Certain,
        _ => Confidence::Likely.when(head.line(0).starts_with('<')),
    },
    reader: Reader::Figure(read),
    writer: None,
};

fn read(path: &Path, motions: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let figure = xml::parse(loader.text(path)?, |robot| {
        if robot.local_name() != "robot" {
            let cause = format!(
                "the root element is <{}>, and not <robot>",
                robot.qualified_name()
            );
            return Err(robot.fault(cause, "name a URDF file"));
        }
        refuse_xacro(robot)?;
        // If it uses xacro, a missing or misnamed link may be one that a macro would have made.
        let has_macros = robot
            .children()
            .any(|child| child.qualified_name().starts_with("xacro:"));
        let tree = LinkTree::of(robot).map_err(|error| {
            if has_macros {
                error.with_cure(EXPAND)
            } else {
                error
            }
        })?;
        typos::warn(robot, loader);
        let visuals = Visuals::of(robot, path, loader);
        figure(&tree, visuals, loader)
    })?;
    let figure = figure
        .with_kind(FigureKind::Machine)
        .with_up(Direction::Z)
        .with_front(Direction::X)
        .with_angle_unit(AngleUnit::Radians)
        .with_meters_per_unit(Some(1.0));
    let mut scene = Scene::new(figure);
    if motions.is_empty()
        && let Some(tour) = tour::tour(scene.figure())
    {
        scene.add_clip(tour);
    }
    Ok(scene)
}

/// Refuses a macro that would add to the robot if it were expanded. A mere definition adds nothing.
fn refuse_xacro(robot: Element<'_>) -> Result<(), Diagnostic> {
    let mut waiting = VecDeque::from([robot]);
    while let Some(parent) = waiting.pop_front() {
        for element in parent.children() {
            match element.qualified_name() {
                "xacro:property" | "xacro:arg" | "xacro:macro" => {}
                name if name.starts_with("xacro:") => {
                    return Err(element.fault(
                        format!("<{name}> is xacro, which manikin does not expand"),
                        EXPAND,
                    ));
                }
                name if parent != robot || matches!(name, "link" | "joint") => {
                    waiting.push_back(element)
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn figure<'a>(
    tree: &LinkTree<'a>,
    mut visuals: Visuals<'a>,
    loader: &mut Loader,
) -> Result<Figure, Diagnostic> {
    let (mut builder, names) = (Figure::builder(), link_names(tree));
    // The element that each node came from, and the node of each link.
    let (mut places, mut ids) = (Vec::new(), vec![NodeId::at(0); tree.links.len()]);
    for &index in &tree.order {
        let link = &tree.links[index];
        let mut part = Node::part(&names[index]);
        if let Some((joint, parent)) = &link.parent {
            part = part.parent(builder.add(joint.node(&tree.joints, loader)?.parent(ids[*parent])));
            places.push(joint.element);
        }
        for visual in children(link.element, "visual") {
            part = visuals
                .shape(visual, loader)?
                .into_iter()
                .fold(part, |part, shape| part.shape(shape));
        }
        ids[index] = builder.add(part);
        places.push(link.element);
        builder
            .check_limits(0, 0, 0)
            .map_err(|error| link.element.fault(error.cause, error.cure))?;
    }
    builder
        .build()
        .map_err(|error| places[error.node.index()].fault(error.cause, error.cure))
}

/// A link keeps its name, unless a joint has it too.
fn link_names(tree: &LinkTree<'_>) -> Vec<String> {
    let names = || tree.links.iter().map(|link| link.name);
    let mut unique = UniqueNames::reserving(names().chain(tree.joints.keys().copied()));
    let name = |name: &str| {
        if tree.joints.contains_key(name) {
            unique.made_up(format!("{name}_link"))
        } else {
            name.to_owned()
        }
    };
    names().map(name).collect()
}
