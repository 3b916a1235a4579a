//! glTF 2.0, GLB and VRM. A file with a skin or an animation is a character, and any other is one still
//! mesh. The writer makes an animated GLB.

mod animations;
mod data;
mod document;
mod draco;
mod materials;
mod meshes;
mod nodes;
mod write;

use std::path::Path;

use glam::Mat4;

use super::character::{FileNode, Name, Rest};
use super::detect::{Confidence, Head, stem};
use super::{Content, Format, Input, Loader, Reader, Writer};
use crate::clip::DEFAULT_FPS;
use crate::figure::{Direction, Trs};
use crate::file::Diagnostic;
use crate::scene::Scene;
use document::{Document, GLB};
use nodes::Y_UP_TO_Z_UP;

pub(super) static GLTF: Format = Format {
    name: "glTF",
    extensions: &["gltf", "glb", "vrm", "vrma"],
    recognise: |head| Confidence::Certain.when(head.line(0).starts_with("gltf\x02")),
    reader: Reader::Mesh {
        recognise,
        read: |bytes, file| nodes::still_mesh(&Document::parse(&bytes, file)?, file),
        is_in_meters: true,
    },
    writer: Some(Writer {
        extension: "glb",
        holds_every_clip: true,
        can_scale: true,
        up_axes: &[Direction::Y],
        write: write::write,
    }),
};

pub(super) static CHARACTER: Content = Content {
    format: Format::for_content("glTF", read_character),
    container: &GLTF,
    matches: document::is_character,
    as_motion: None,
    is_searched: true,
};

fn recognise(head: &Head, bytes: &[u8]) -> Confidence {
    if bytes.starts_with(GLB) {
        Confidence::Certain
    } else {
        Confidence::Likely.when(head.text.trim_ascii_start().starts_with('{'))
    }
}

fn read_character(path: &Path, _: &[Input], loader: &mut Loader) -> Result<Scene, Diagnostic> {
    let (stated_up, rig_names) = (
        loader.options.mesh_up,
        loader.options.names_taken_by_rig.clone(),
    );
    let up = stated_up.unwrap_or(Direction::Y);
    let turn = correction_for(up) * Y_UP_TO_Z_UP;
    // A rig finds a character where it finds any other glTF: Z-up, on a part that is named after the file.
    let holders = rig_names.as_ref().map_or(Vec::new(), |_| {
        vec![
            FileNode::new(Name::Reserved(stem(path)), None, Rest::Parts(Trs::IDENTITY)),
            FileNode::new(
                Name::MadeUp(format!("{}_axes", stem(path))),
                Some(0),
                Rest::Matrix(turn),
            ),
        ]
    });
    let mut character = loader.read_meshes_with(path, |file| {
        let bytes = file.store.bytes(path)?;
        nodes::character(&Document::parse(&bytes, file)?, holders, file)
    })?;
    if let Some(names) = rig_names {
        character.taken_names = [names, vec![stem(path)]].concat();
        (character.up, character.front) = (Direction::Z, Direction::Z.usual_front());
        // The rig takes its frame rate from the file, and its own keys were made at this one.
        character
            .animations
            .iter_mut()
            .for_each(|animation| animation.fps = DEFAULT_FPS);
    } else if let Some(up) = stated_up.filter(|&up| up != character.up) {
        (character.up, character.front) = (up, up.usual_front());
    }
    character.into_scene(path)
}

/// The rotation that makes a mesh Z-up, after it was read as if Y were up, when really `up` is.
pub(super) fn correction_for(up: Direction) -> Mat4 {
    Y_UP_TO_Z_UP * up.to_upright(up.usual_front()) * Y_UP_TO_Z_UP.transpose()
}
