//! URDF, the robot description of ROS. It is Z-up, faces +X, and measures in metres and radians.
//!
//! Each joint becomes a joint node, and its child link a part under it that carries the visuals.

mod geometry;
mod joint;
mod materials;
mod physics;
mod tree;
mod typos;
mod values;

use std::path::Path;

pub(super) use typos::is_element;

use super::detect::Confidence;
use super::robot::{self, DefectKind, Locator, Outline, plausibility};
use super::{Format, Input, Loader, Reader, xacro};
use crate::figure::{Figure, Node, NodeId, UniqueNames};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::scene::Scene;
use geometry::Geometries;
use materials::Materials;
use tree::LinkTree;

pub(super) static URDF: Format = Format {
    name: "URDF",
    extensions: &["urdf"],
    recognise: |head| match head.xml_root() {
        Some("robot") => Confidence::Certain,
        _ => Confidence::Likely.when(head.line(0).starts_with('<')),
    },
    reader: Reader::Robot { read, outline },
    writer: None,
};

pub(super) fn read(
    path: &Path,
    motions: &[Input],
    loader: &mut Loader,
) -> Result<Scene, Diagnostic> {
    let root = Tag::parse(loader.text(path)?)?;
    if root.name().rsplit(':').next() != Some("robot") {
        let cause = format!(
            "the root element is <{}>, and not <robot> or <mujoco>",
            root.name
        );
        return Err(root.fault(cause, "name a URDF or an MJCF file"));
    }
    let figure = match xacro::is_xacro(&root).then(|| xacro::expand(&root, loader)) {
        None => figure(&root, loader)?,
        Some(Ok(robot)) if robot.child("link").is_none() => {
            let cure = "if this xacro only defines macros, name the file that calls them";
            return Err(robot.fault("the robot has no links", cure));
        }
        Some(Ok(robot)) => figure(&robot, loader)?,
        Some(Err(error)) if xacro::is_named_as_xacro(path) || needs_expanding(&root) => {
            return Err(error);
        }
        Some(Err(error)) => {
            let figure = figure(&root, loader).map_err(|_| error.clone())?;
            let cure = format!(
                "the file is read as plain URDF; to have its xacro expanded, {}",
                error.cure()
            );
            loader.warn(|| error.with_cure(cure));
            figure
        }
    };
    let mut scene = Scene::new(robot::as_machine(figure));
    if motions.is_empty()
        && let Some(tour) = robot::tour("tour", &scene.figure().rest_pose())
    {
        scene.add_clip(tour);
    }
    Ok(scene)
}

/// Whether xacro could add to the links and joints. A mere definition adds nothing.
fn needs_expanding(robot: &Tag) -> bool {
    let adds = |tag: &Tag| tag.name().starts_with("xacro:") && !is_definition(tag);
    robot.children().any(|child| {
        adds(child) || matches!(child.name(), "link" | "joint") && child.descendants().any(adds)
    })
}

fn is_definition(tag: &Tag) -> bool {
    matches!(tag.name(), "xacro:property" | "xacro:arg" | "xacro:macro")
}

pub(super) fn outline(root: &Tag) -> Outline {
    fn has_links(parent: &Tag) -> bool {
        parent.children().any(|child| match child.name() {
            "xacro:if" | "xacro:unless" => has_links(child),
            "xacro:include" => false,
            name => name == "link" || name.starts_with("xacro:") && !is_definition(child),
        })
    }
    // ROS needs a name on a whole robot, and fragments mostly have none.
    let is_whole = !xacro::is_xacro(root) || root.attribute("name").is_some() && has_links(root);
    Outline::new(root, "filename", is_whole)
}

fn figure(robot: &Tag, loader: &mut Loader) -> Result<Figure, Diagnostic> {
    let tree = LinkTree::of(robot)?;
    typos::warn(robot, loader);
    let mut locator = Locator::new(&robot.source.path, loader);
    let mut visuals = Geometries::of(
        robot,
        "visual",
        &mut locator,
        |loader, problem| loader.warn(problem),
        loader,
    );
    let mut collisions = loader.options.reads_physics().then(|| {
        Geometries::of(
            robot,
            "collision",
            &mut locator,
            |loader, problem| loader.defect(DefectKind::Collision, problem),
            loader,
        )
    });
    let mut materials = Materials::of(robot, locator, loader);
    let (mut builder, names) = (Figure::builder(), link_names(&tree));
    // The element that each node came from, and the node of each link.
    let (mut places, mut ids) = (Vec::new(), vec![NodeId::at(0); tree.links.len()]);
    for &index in &tree.order {
        let link = &tree.links[index];
        let mut part = Node::part(&names[index]);
        if let Some((joint, parent)) = &link.parent {
            part = part.parent(builder.add(joint.node(&tree.joints, loader)?.parent(ids[*parent])));
            places.push(joint.element);
        }
        for visual in link.element.all("visual") {
            if let Some(shape) = visuals.shape(visual, loader)? {
                part = part.shape(materials.dressed(shape, visual, loader));
            }
        }
        if let Some(collisions) = &mut collisions {
            part = part.mechanics(physics::of_link(link.element, collisions, loader));
        }
        ids[index] = builder.add(part);
        places.push(link.element);
        builder
            .check_limits(0, 0, 0)
            .map_err(|error| link.element.fault(error.cause, error.cure))?;
    }
    let figure = builder
        .build()
        .map_err(|error| places[error.node.index()].fault(error.cause, error.cure))?;
    if loader.options.find_defects {
        physics::check_limits(robot, loader);
        for geometries in [&visuals].into_iter().chain(&collisions) {
            plausibility::check_sizes(&geometries.scaled_meshes, &figure, loader);
        }
    }
    Ok(figure)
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
