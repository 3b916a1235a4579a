//! FBX, binary or text, through the `ufbx` crate.
//!
//! ufbx adds helper nodes until every node is plain translation × rotation × scale, and evaluates the
//! pivots, the rotation orders and the curves. Each take is baked at the file's frame rate.

mod materials;
mod meshes;
mod morphs;
mod takes;
mod values;

use std::path::Path;

use ufbx::{
    CoordinateAxis, ErrorType, GeometryTransformHandling, InheritModeHandling, WarningType,
};

use super::budget::Budget;
use super::character::{Character, FileNode, Name, Rest};
use super::detect::{Confidence, Head};
use super::mesh::MeshFile;
use super::{Format, Input, Loader, Reader};
use crate::clip::DEFAULT_FPS;
use crate::figure::{Direction, MAX_DEPTH};
use crate::file::{Diagnostic, number};
use crate::scene::Scene;
use meshes::Meshes;

/// How a binary file starts.
const BINARY: &[u8] = b"Kaydara FBX Binary";

pub(super) static FBX: Format = Format {
    name: "FBX",
    extensions: &["fbx"],
    recognise,
    reader: Reader::Figure(read),
    writer: None,
};

fn recognise(head: &Head) -> Confidence {
    Confidence::Certain
        .when(head.bytes.starts_with(BINARY) || head.has_line_starting(&["fbxheaderextension:"]))
}

fn read(path: &Path, _: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let source_fps = loader.options.source_fps;
    let character = loader.read_meshes_with(path, |file| {
        let scene = parse(file)?;
        character(&scene, source_fps, file)
    })?;
    character.into_scene(path)
}

fn parse(file: &mut MeshFile<'_>) -> Result<ufbx::SceneRoot, Diagnostic> {
    let bytes = file.bytes()?;
    let budget = Budget::for_unpacking(file.path, bytes.len());
    let allocator = || ufbx::AllocatorOpts {
        memory_limit: budget.left() as usize,
        ..Default::default()
    };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        node_depth_limit: MAX_DEPTH as u32,
        geometry_transform_handling: GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: InheritModeHandling::HelperNodes,
        ..Default::default()
    };
    let scene = ufbx::load_memory(&bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => budget.exceeded(),
        _ if !is_whole(&bytes) => file.broken("the FBX is cut short, or is no FBX at all"),
        ErrorType::NodeDepthLimit => file.broken("its nodes exceed the depth limit of 1,024"),
        _ => file.broken(format!(
            "the FBX cannot be read: {}",
            error.description.to_lowercase()
        )),
    })?;
    if scene.metadata.ascii && !is_whole(&bytes) {
        return Err(file.broken("the FBX is cut short"));
    }
    let repairs = [
        WarningType::TruncatedArray,
        WarningType::MissingGeometryData,
        WarningType::IndexClamped,
    ];
    for warning in scene
        .metadata
        .warnings
        .iter()
        .filter(|warning| repairs.contains(&warning.type_))
        .take(1)
    {
        file.warn(
            &format!("a mesh is damaged: {}", warning.description.to_lowercase()),
            "it is drawn as far as it can be",
        );
    }
    Ok(scene)
}

/// Whether a binary file has its footer, or a text file has the connections that come near its end. ufbx
/// reads text that stops between two sections, and then nothing is attached to anything.
fn is_whole(bytes: &[u8]) -> bool {
    const END_OF_FOOTER: &[u8] = b"\x75\x8f\x29\x0b";
    if bytes.starts_with(BINARY) {
        return bytes.ends_with(END_OF_FOOTER);
    }
    memchr::memmem::rfind(bytes, b"Connections:")
        .is_some_and(|start| bytes[start..].contains(&b'}'))
}

fn character(
    scene: &ufbx::Scene,
    source_fps: Option<f64>,
    file: &mut MeshFile<'_>,
) -> Result<Character, Diagnostic> {
    let (mut order, mut waiting): (Vec<&ufbx::Node>, Vec<&ufbx::Node>) =
        (Vec::new(), vec![&scene.root_node]);
    while let Some(node) = waiting.pop() {
        order.extend((!node.is_root).then_some(node));
        waiting.extend(node.children.iter().rev().map(|child| &**child));
    }
    if order.is_empty() {
        return Err(file.broken("it has no nodes"));
    }
    let ids = order
        .iter()
        .map(|node| node.element.typed_id)
        .zip(0..)
        .collect();
    let (mut meshes, mut nodes) = (Meshes::new(scene, &ids, file)?, Vec::new());
    for own in &order {
        let parent = own
            .parent
            .as_ref()
            .and_then(|parent| ids.get(&parent.element.typed_id).copied());
        let mut node = FileNode::new(
            name(own, nodes.len()),
            parent,
            Rest::Parts(values::trs(own.local_transform)),
        );
        node.is_bone = model_of(own).bone.is_some() && !own.is_geometry_transform_helper;
        node.is_hidden = own.mesh.is_some() && !model_of(own).visible;
        meshes.add_to(&mut node, own, file)?;
        nodes.push(node);
    }
    // A file whose every mesh is hidden would be an empty picture.
    if nodes
        .iter()
        .all(|node| node.is_hidden || node.surfaces.is_empty())
    {
        nodes.iter_mut().for_each(|node| node.is_hidden = false);
    }
    let settings = &scene.settings;
    let fps = Some(settings.frames_per_second)
        .filter(|&fps| number::is_rate(fps))
        .unwrap_or(DEFAULT_FPS);
    let up = direction(settings.axes.up).unwrap_or(Direction::Y);
    Ok(Character {
        animations: takes::bake(scene, &order, [fps, source_fps.unwrap_or(fps)], file)?,
        nodes,
        up,
        front: direction(settings.axes.front).unwrap_or(up.usual_front()),
        meters_per_unit: settings.unit_meters,
        taken_names: Vec::new(),
    })
}

/// The model of the file that `node` is, or that it is a helper of.
fn model_of(node: &ufbx::Node) -> &ufbx::Node {
    match &node.parent {
        Some(parent) if node.is_scale_helper || node.is_geometry_transform_helper => {
            model_of(parent)
        }
        _ => node,
    }
}

/// A scale helper takes its model's scale, so it has the model's matrix, and gets its name.
fn name(node: &ufbx::Node, index: usize) -> Name {
    let model = model_of(node);
    let has_its_matrix = match &model.scale_helper {
        Some(helper) => helper.element.typed_id == node.element.typed_id,
        None => std::ptr::eq(model, node),
    };
    match &*model.element.name {
        "" => Name::MadeUp(format!("node_{index}")),
        name if has_its_matrix => Name::Written(name.to_owned()),
        name if node.is_geometry_transform_helper => Name::MadeUp(format!("{name}_geometry")),
        name => Name::MadeUp(format!("{name}_unscaled")),
    }
}

fn direction(axis: CoordinateAxis) -> Option<Direction> {
    Some(match axis {
        CoordinateAxis::PositiveX => Direction::X,
        CoordinateAxis::NegativeX => Direction::NegX,
        CoordinateAxis::PositiveY => Direction::Y,
        CoordinateAxis::NegativeY => Direction::NegY,
        CoordinateAxis::PositiveZ => Direction::Z,
        CoordinateAxis::NegativeZ => Direction::NegZ,
        CoordinateAxis::Unknown => return None,
    })
}
