//! The JSON of a glTF file, and the extensions that it needs.

use std::io::Read;
use std::path::Path;

use gltf::json::Root;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use crate::file::{self, Diagnostic, Store};
use crate::format::mesh::MeshFile;

/// How a GLB starts: its magic number and its version.
pub(super) const GLB: &[u8] = b"glTF\x02";

/// The extensions that are understood.
const EXTENSIONS: [&str; 12] = [
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "VRM",
    "VRMC_vrm",
    "VRMC_vrm_animation",
];

pub(super) struct Document<'a> {
    pub(super) root: Root,
    /// The same, with the extensions and extras that `root` leaves out.
    pub(super) json: Value,
    /// The binary chunk of a GLB.
    pub(super) binary: &'a [u8],
    /// The size of the file.
    pub(super) bytes: usize,
}

impl<'a> Document<'a> {
    pub(super) fn parse(bytes: &'a [u8], file: &MeshFile<'_>) -> Result<Self, Diagnostic> {
        let (json, binary) = if bytes.starts_with(GLB) {
            let (text, binary) =
                chunks(bytes).ok_or_else(|| file.broken("the GLB is cut short"))?;
            (serde_json::from_slice(text), binary)
        } else {
            (serde_json::from_str(&file::decode(bytes.to_vec())), &[][..])
        };
        let unreadable = |error| file.broken(format!("the glTF does not parse: {error}"));
        let mut json = json.map_err(unreadable)?;
        simplify(&mut json);
        Ok(Self {
            root: Root::deserialize(&json).map_err(unreadable)?,
            json,
            binary,
            bytes: bytes.len(),
        })
    }

    /// Refuses a required extension that is not understood, unless `is_harmless` says that the file can
    /// be shown without it.
    pub(super) fn check_extensions(
        &self,
        is_harmless: fn(&str) -> bool,
        file: &mut MeshFile<'_>,
    ) -> Result<(), Diagnostic> {
        for needed in self
            .root
            .extensions_required
            .iter()
            .filter(|name| !EXTENSIONS.contains(&name.as_str()))
        {
            let cause = format!("it needs {needed}, which manikin does not read");
            if !is_harmless(needed) {
                return Err(Diagnostic::new(
                    file.path,
                    cause,
                    "export it without that extension",
                ));
            }
            file.warn(&cause, "it is drawn without that");
        }
        Ok(())
    }

    /// The roots of the default scene, or else of the first.
    pub(super) fn scene_roots(&self) -> Option<Vec<usize>> {
        let scene = self
            .root
            .scene
            .and_then(|scene| self.root.get(scene))
            .or(self.root.scenes.first())?;
        Some(scene.nodes.iter().map(|node| node.value()).collect())
    }
}

/// Whether the file has a skin or an animation, unless its JSON cannot be read. Of a GLB, only that is read.
pub(super) fn is_character(path: &Path, store: &Store) -> Option<bool> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Lists {
        skins: Vec<IgnoredAny>,
        animations: Vec<IgnoredAny>,
    }
    let lists = || -> Option<Lists> {
        let (mut stream, mut bytes) = (store.open(path).ok()?, vec![0; 20]);
        stream.read_exact(&mut bytes).ok()?;
        if bytes.starts_with(GLB) {
            let length = u32::from_le_bytes(*bytes[12..].first_chunk()?);
            stream.take(length.into()).read_to_end(&mut bytes).ok()?;
            serde_json::from_slice(&bytes[20..]).ok()
        } else {
            stream.read_to_end(&mut bytes).ok()?;
            serde_json::from_str(&file::decode(bytes)).ok()
        }
    };
    lists().map(|lists| lists.skins.len() + lists.animations.len() > 0)
}

/// The JSON of a GLB, and the binary chunk that follows it.
fn chunks(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        rest.get(4..)?
            .split_at_checked(u32::from_le_bytes(*length) as usize)
    }
    let (json, rest) = chunk(bytes.get(12..)?)?;
    // Some writers pad the file by less than a chunk's header.
    Some((json, if rest.len() < 8 { &[] } else { chunk(rest)?.0 }))
}

/// Rewrites what is valid but unknown to the `gltf` crate.
fn simplify(json: &mut Value) {
    fn each<'a>(
        json: &'a mut Value,
        list: &str,
    ) -> impl Iterator<Item = &'a mut Map<String, Value>> + use<'a> {
        let items = json.get_mut(list).and_then(Value::as_array_mut);
        items.into_iter().flatten().filter_map(Value::as_object_mut)
    }
    let extension =
        |item: &Map<String, Value>, path: &str| item.get("extensions")?.pointer(path).cloned();
    for scene in each(json, "scenes") {
        scene.entry("nodes").or_insert(json!([]));
    }
    for texture in each(json, "textures") {
        if let Some(source) = extension(texture, "/EXT_texture_webp/source")
            .or(extension(texture, "/KHR_texture_basisu/source"))
        {
            texture.entry("source").or_insert(source);
        }
    }
    for material in each(json, "materials") {
        if let Some(glossy) = extension(material, "/KHR_materials_pbrSpecularGlossiness") {
            let mut rough = json!({ "roughnessFactor": 1.0 - glossy["glossinessFactor"].as_f64().unwrap_or(1.0).min(0.6) });
            for (from, to) in [
                ("diffuseFactor", "baseColorFactor"),
                ("diffuseTexture", "baseColorTexture"),
            ] {
                glossy
                    .get(from)
                    .into_iter()
                    .for_each(|value| rough[to] = value.clone());
            }
            material.insert("pbrMetallicRoughness".to_owned(), rough);
        }
    }
    for animation in each(json, "animations") {
        animation.entry("samplers").or_insert(json!([]));
        if let Value::Array(channels) = animation.entry("channels").or_insert(json!([])) {
            channels.retain(|channel| channel["target"]["node"].is_u64());
        }
    }
}
