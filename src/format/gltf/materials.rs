//! Reads materials: their base colour and emission, with textures, and how they blend.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::{Affine2, Vec3, Vec4};
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use super::data::{self, Data};
use super::document::Document;
use crate::file::Diagnostic;
use crate::format::material::linear_color;
use crate::format::mesh::{Image, MeshFile};
use crate::shape::{AlphaMode, Material, Sampling, Texture, Wrap};

/// A material, and the texture coordinates that it needs.
pub(super) struct Paint {
    pub(super) material: Arc<Material>,
    pub(super) uv_set: u32,
    pub(super) uv_transform: Affine2,
}

/// Reads every material. A still mesh's have only their colour, texture and transparency. They show both
/// sides, since the parts of robots are often inside out.
pub(super) fn read(
    document: &Document<'_>,
    data: &Data<'_>,
    is_character: bool,
    file: &mut MeshFile<'_>,
) -> Result<Vec<Paint>, Diagnostic> {
    let (root, images) = (&document.root, images(document, data, file)?);
    let paint = |(index, own): (usize, &json::Material)| {
        let extensions = &document.json["materials"][index]["extensions"];
        let [base_map, emission_map] = texture_maps(own);
        let image = |map: Option<&Info>| images.get(&root.get(map?.index)?.source.value()).cloned();
        let base = Vec4::from(own.pbr_metallic_roughness.base_color_factor.0);
        let cutoff = own.alpha_cutoff.unwrap_or_default().0;
        let (alpha, opacity) = match own.alpha_mode {
            Valid(json::material::AlphaMode::Blend) => (AlphaMode::Blend, base.w),
            // The cutoff applies to the texture's alpha times the colour's.
            Valid(json::material::AlphaMode::Mask) if base.w >= cutoff => {
                (AlphaMode::Mask(cutoff / base.w.max(f32::MIN_POSITIVE)), 1.0)
            }
            Valid(json::material::AlphaMode::Mask) => (AlphaMode::Opaque, 0.0),
            _ => (AlphaMode::Opaque, 1.0),
        };
        let main_map = base_map.or(emission_map);
        let sampler = main_map.and_then(|map| root.get(root.get(map.index)?.sampler?));
        let is_unlit = is_character && extensions.get("KHR_materials_unlit").is_some();
        // Without its texture, an emission would light up the whole surface.
        let strength =
            if !is_character || is_unlit || emission_map.is_some() && image(emission_map).is_none()
            {
                0.0
            } else {
                extensions["KHR_materials_emissive_strength"]["emissiveStrength"]
                    .as_f64()
                    .unwrap_or(1.0) as f32
            };
        let emission = strength * Vec3::from(own.emissive_factor.0);
        let mut material = Material {
            texture: image(base_map),
            emission: linear_color(emission),
            emission_texture: image(emission_map).filter(|_| emission != Vec3::ZERO),
            sampling: Sampling {
                alpha,
                wrap: sampler
                    .map(|sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap))
                    .unwrap_or_default(),
                is_pixelated: is_character
                    && sampler.is_some_and(|sampler| {
                        sampler.mag_filter == Some(Valid(MagFilter::Nearest))
                    }),
            },
            is_unlit,
            ..linear_color(base.truncate()).into()
        }
        .with_opacity(opacity);
        if is_character {
            material = material.with_roughness(own.pbr_metallic_roughness.roughness_factor.0);
            material.is_one_sided = !own.double_sided;
        }
        let (uv_set, uv_transform) = main_map.map_or((0, Affine2::IDENTITY), uv_set_and_transform);
        Paint {
            material: material.into(),
            uv_set,
            uv_transform,
        }
    };
    Ok(root.materials.iter().enumerate().map(paint).collect())
}

/// The textures of the base colour and of the emission.
fn texture_maps(material: &json::Material) -> [Option<&Info>; 2] {
    [
        material.pbr_metallic_roughness.base_color_texture.as_ref(),
        material.emissive_texture.as_ref(),
    ]
}

/// The images that materials show, by their indices. One that cannot be read is warned about.
fn images(
    document: &Document<'_>,
    data: &Data<'_>,
    file: &mut MeshFile<'_>,
) -> Result<HashMap<usize, Arc<Texture>>, Diagnostic> {
    let root = &document.root;
    let maps = root.materials.iter().flat_map(texture_maps).flatten();
    let wanted: BTreeSet<Index<json::Image>> = maps
        .filter_map(|map| Some(root.get(map.index)?.source))
        .collect();
    let mut sources = Vec::new();
    for (index, image) in wanted
        .into_iter()
        .filter_map(|index| Some((index.value(), root.get(index)?)))
    {
        let source = match &image.uri {
            None => image
                .buffer_view
                .and_then(|view| data.view(view))
                .map(|bytes| Image::Embedded(bytes.into())),
            Some(uri) => match data::embedded(uri, file) {
                Some(bytes) => file
                    .optional(bytes)
                    .map(|bytes| Image::Embedded(bytes.into())),
                None => Some(Image::File(uri)),
            },
        };
        sources.extend(source.map(|source| (index, source)));
    }
    file.textures(sources)
}

/// Which set of coordinates a texture uses, and its `KHR_texture_transform`.
fn uv_set_and_transform(paint: &Info) -> (u32, Affine2) {
    let Some(own) = paint
        .extensions
        .as_ref()
        .and_then(|all| all.texture_transform.as_ref())
    else {
        return (paint.tex_coord, Affine2::IDENTITY);
    };
    // The angle is counter-clockwise in the picture, where V points down.
    let matrix = Affine2::from_scale_angle_translation(
        own.scale.0.into(),
        -own.rotation.0,
        own.offset.0.into(),
    );
    (own.tex_coord.unwrap_or(paint.tex_coord), matrix)
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
