//! Converts materials to glTF's metallic-roughness model, and embeds their textures as PNG.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde_json::{Value, json};

use super::document::{GlbBuilder, Purpose};
use crate::file::WriteError;
use crate::shape::{AlphaMode, Color, Material, Sampling, Texture, Wrap};

/// Which faces of a mesh a primitive draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Side {
    Both,
    Front,
    Back,
}

impl Side {
    /// glTF has no back colour, so a mesh that has one is drawn twice, once inside out.
    pub(super) fn all_of(material: &Material) -> &'static [Self] {
        match material.back_color {
            Some(_) => &[Self::Front, Self::Back],
            None => &[Self::Both],
        }
    }
}

#[derive(Default)]
pub(super) struct MaterialCache {
    /// The index of each material, keyed by its JSON text.
    known: HashMap<String, usize>,
    images: HashMap<*const Texture, usize>,
    /// The index of the texture for each image and its way of being sampled.
    textures: HashMap<(usize, [Wrap; 2], bool), usize>,
}

impl MaterialCache {
    pub(super) fn add(
        &mut self,
        document: &mut GlbBuilder,
        material: &Material,
        side: Side,
        has_uvs: bool,
    ) -> Result<usize, WriteError> {
        let light = |color: Color| color.to_linear().saturate();
        let color = material.back_color.filter(|_| side == Side::Back);
        let color = light(color.unwrap_or(material.color));
        let mut surface = json!({
            "baseColorFactor": color.extend(material.opacity.clamp(0.0, 1.0)).to_array(),
            "metallicFactor": 0,
            "roughnessFactor": material.roughness(),
        });
        let mut texture = |texture: &Option<Arc<Texture>>| -> Result<Option<Value>, WriteError> {
            let index = texture
                .as_ref()
                .filter(|_| has_uvs)
                .map(|texture| self.texture(document, texture, material.sampling));
            Ok(index.transpose()?.map(|index| json!({ "index": index })))
        };
        let (base_map, emission_map) = (
            texture(&material.texture)?,
            texture(&material.emission_texture)?,
        );
        let mut alpha = if base_map.is_some() || material.uses_vertex_colors {
            material.alpha_mode()
        } else {
            AlphaMode::Opaque
        };
        base_map
            .into_iter()
            .for_each(|map| surface["baseColorTexture"] = map);
        if material.opacity < 1.0 {
            alpha = AlphaMode::Blend;
        }
        let is_unlit = material.is_unlit;
        let mut material = json!({
            "pbrMetallicRoughness": surface,
            "emissiveFactor": light(material.emission).to_array(),
            "alphaMode": match alpha {
                AlphaMode::Opaque => "OPAQUE",
                AlphaMode::Mask(_) => "MASK",
                AlphaMode::Blend => "BLEND",
            },
            "doubleSided": side == Side::Both && !material.is_one_sided,
        });
        if let AlphaMode::Mask(cutoff) = alpha {
            material["alphaCutoff"] = cutoff.into();
        }
        emission_map
            .into_iter()
            .for_each(|map| material["emissiveTexture"] = map);
        if is_unlit {
            document.use_extension("KHR_materials_unlit");
            material["extensions"] = json!({ "KHR_materials_unlit": {} });
        }
        let known = self.known.entry(material.to_string());
        Ok(*known.or_insert_with(|| document.add("materials", material)))
    }

    fn texture(
        &mut self,
        document: &mut GlbBuilder,
        texture: &Arc<Texture>,
        Sampling {
            wrap, is_pixelated, ..
        }: Sampling,
    ) -> Result<usize, WriteError> {
        let image = self.image(document, texture)?;
        Ok(*self
            .textures
            .entry((image, wrap, is_pixelated))
            .or_insert_with(|| {
                let mut texture = json!({ "source": image });
                if wrap != [Wrap::Repeat; 2] || is_pixelated {
                    const NEAREST: u32 = 9728;
                    let mut sampler = json!({ "wrapS": wrap[0].code(), "wrapT": wrap[1].code() });
                    if is_pixelated {
                        sampler["magFilter"] = NEAREST.into();
                    }
                    texture["sampler"] = document.add("samplers", sampler).into();
                }
                document.add("textures", texture)
            }))
    }

    fn image(
        &mut self,
        document: &mut GlbBuilder,
        texture: &Arc<Texture>,
    ) -> Result<usize, WriteError> {
        if let Some(&known) = self.images.get(&Arc::as_ptr(texture)) {
            return Ok(known);
        }
        let Texture {
            width,
            height,
            rgba,
        } = &**texture;
        let mut png = Vec::new();
        PngEncoder::new(&mut png)
            .write_image(rgba, *width, *height, ExtendedColorType::Rgba8)
            .map_err(io::Error::other)?;
        let view = document.view(&png, Purpose::Other)?;
        let image = json!({ "bufferView": view, "mimeType": "image/png" });
        let image = document.add("images", image);
        self.images.insert(Arc::as_ptr(texture), image);
        Ok(image)
    }
}
