//! MJCF, the model format of MuJoCo. It is Z-up and measures in metres.
//!
//! The files are parsed into [models](model), whose bodies are [listed](bodies) with every
//! `frame`, `replicate` and `attach` written out. Each joint then becomes a joint node, and its
//! body a part below the last of them.

mod bodies;
mod classes;
mod document;
mod equality;
mod geoms;
mod joints;
mod keyframes;
mod materials;
mod meshes;
mod model;
mod nodes;
mod placement;

use std::path::Path;

use super::detect::Confidence;
use super::robot::{self, Outline};
use super::{Format, Input, Loader, Reader};
use crate::figure::UniqueNames;
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::scene::Scene;
use bodies::Bodies;
use document::Document;
use model::Model;

pub(super) static MJCF: Format = Format {
    name: "MJCF",
    extensions: &["mjcf"],
    recognise: |head| {
        Confidence::Certain.when(matches!(head.xml_root(), Some("mujoco" | "mujocoinclude")))
    },
    reader: Reader::Robot { read, outline },
    writer: None,
};

fn read(path: &Path, motions: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let document = Document::read(path, loader)?;
    let model = Model::of(&document, loader)?;
    let bodies = Bodies::of(&model, loader)?;
    if bodies.list.len() == 1 && bodies.list[0].geoms.is_empty() {
        let cure = "if this is a part of a model, name the file that includes it";
        loader.warn(|| {
            document
                .root
                .fault("the model has no <worldbody> with a body or a geom", cure)
        });
    }
    let mut scene = Scene::new(robot::as_machine(nodes::figure(&bodies, loader)?));
    scene.stage.floor.height = geoms::floor_height(&bodies.list[0]);
    let keys = keyframes::clips(&document.root, scene.figure(), loader)?;
    if motions.is_empty() {
        let mut start = scene.figure().rest_pose();
        keys.iter().take(1).for_each(|key| key.apply(0, &mut start));
        let name =
            UniqueNames::reserving(keys.iter().map(|key| key.name())).made_up("tour".to_owned());
        robot::tour(&name, &start)
            .into_iter()
            .for_each(|tour| _ = scene.add_clip(tour));
    }
    keys.into_iter().for_each(|key| _ = scene.add_clip(key));
    Ok(scene)
}

fn outline(root: &Tag) -> Outline {
    let is_solid = |tag: &Tag| match tag.name() {
        "geom" => tag.attribute("type") != Some("plane"),
        name => matches!(name, "body" | "attach" | "include"),
    };
    let has_bodies = root.name() == "mujoco"
        && root
            .all("worldbody")
            .flat_map(Tag::descendants)
            .any(is_solid);
    let mut outline = Outline::new(root, "file", has_bodies);
    outline.is_scene = root.name() == "mujoco" && root.child("include").is_some();
    outline
}
