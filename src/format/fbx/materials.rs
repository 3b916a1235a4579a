//! Reads materials: their diffuse colour and emission, with embedded or outside textures.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::values::{matrix, rgb};
use crate::file::Diagnostic;
use crate::format::material::{diffuse, linear_color};
use crate::format::mesh::{Image, MeshFile};
use crate::shape::{AlphaMode, Material, Sampling, Texture, Wrap};

/// A material, and the texture coordinates that it needs.
pub(super) struct Paint<'a> {
    pub(super) material: Option<Arc<Material>>,
    pub(super) uv_set: &'a str,
    pub(super) uv_to_texture: Mat4,
}

/// Reads every material, in the order of their ids.
pub(super) fn read<'a>(
    scene: &'a ufbx::Scene,
    file: &mut MeshFile<'_>,
) -> Result<Vec<Paint<'a>>, Diagnostic> {
    let images = images(scene, file)?;
    let image = |map: Option<&ufbx::Texture>| images.get(&(map?.file_index as usize)).cloned();
    let paint = |own: &'a ufbx::Material| {
        let ([base_map, emission_map], pbr, classic) = (texture_maps(own), &own.pbr, &own.fbx);
        let main_map = base_map.or(emission_map);
        let wrap = |mode| {
            if mode == ufbx::WrapMode::Clamp {
                Wrap::Clamp
            } else {
                Wrap::Repeat
            }
        };
        let blends = [
            &pbr.opacity,
            &classic.transparency_color,
            &classic.transparency_factor,
        ]
        .iter()
        .any(|map| map.texture.is_some());
        let sampling = Sampling {
            alpha: if blends {
                AlphaMode::Blend
            } else {
                AlphaMode::Opaque
            },
            wrap: main_map
                .map(|map| [map.wrap_u, map.wrap_v].map(wrap))
                .unwrap_or_default(),
            is_pixelated: false,
        };
        let transparency = rgb(classic.transparency_color.value_vec4).element_sum() / 3.0
            * classic.transparency_factor.value_vec4.x as f32;
        let color = pbr.base_color.has_value.then(|| {
            linear_color(rgb(pbr.base_color.value_vec4))
                .to_array()
                .into()
        });
        let material = diffuse(
            color,
            image(base_map),
            sampling,
            if blends { 1.0 } else { 1.0 - transparency },
        )
        .map(|plain| {
            let emission = match (emission_map, image(emission_map)) {
                (None, _) => rgb(pbr.emission_color.value_vec4),
                (Some(_), image) => Vec3::splat(image.is_some().into()),
            };
            let glowing = Material {
                emission: linear_color(emission * pbr.emission_factor.value_vec4.x as f32),
                emission_texture: image(emission_map),
                ..Arc::unwrap_or_clone(plain)
            };
            Arc::new(if pbr.roughness.has_value {
                glowing.with_roughness(pbr.roughness.value_vec4.x as f32)
            } else {
                glowing
            })
        });
        Paint {
            material,
            uv_set: main_map.map_or("", |map| &map.uv_set),
            uv_to_texture: main_map
                .filter(|map| map.has_uv_transform)
                .map_or(Mat4::IDENTITY, |map| matrix(&map.uv_to_texture)),
        }
    };
    Ok((&scene.materials).into_iter().map(paint).collect())
}

/// The image textures of the base colour and of the emission.
fn texture_maps(material: &ufbx::Material) -> [Option<&ufbx::Texture>; 2] {
    let (pbr, classic) = (&material.pbr, &material.fbx);
    [
        [&pbr.base_color, &classic.diffuse_color],
        [&pbr.emission_color, &classic.emission_color],
    ]
    .map(|maps| {
        let mut files = maps
            .into_iter()
            .flat_map(|map| &map.texture)
            .flat_map(|texture| &texture.file_textures);
        files.find(|texture| texture.has_file)
    })
}

/// The images that materials show, by the index of their file. One that cannot be read is warned about.
fn images(
    scene: &ufbx::Scene,
    file: &mut MeshFile<'_>,
) -> Result<HashMap<usize, Arc<Texture>>, Diagnostic> {
    let maps = (&scene.materials)
        .into_iter()
        .flat_map(texture_maps)
        .flatten();
    let mut wanted: Vec<usize> = maps.map(|map| map.file_index as usize).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let source = |index: usize| {
        let image = scene.texture_files.get(index)?;
        Some((
            index,
            if !image.content.is_empty() {
                Image::Embedded((*image.content).into())
            } else if image.relative_filename.is_empty() {
                Image::File(&image.absolute_filename)
            } else {
                Image::File(&image.relative_filename)
            },
        ))
    };
    file.textures(wanted.into_iter().filter_map(source).collect())
}
