//! The passes that come before the picture: the shadow map, and the soft shadows on the floor.
//!
//! Soft shadows have no fine detail, so they are worked out once in a small map of the floor, and not
//! for every pixel. `shaders/floor_map.frag` says what that map holds.

use std::rc::Rc;

use glam::{Mat4, UVec2, Vec2, Vec4};

use super::batch::{Batch, Batches};
use super::framebuffer::Image;
use super::object::Texture;
use super::program::{BLUR_REACH, Shader, Uniform, Variant};
use super::state::{Blend, Depth};
use super::tools::Tools;
use super::{Gpu, RenderError, Settings};
use crate::shot::{FloorMap, Lighting};

#[derive(Default)]
pub(super) struct Shadows {
    /// The depths that the first light sees.
    shadow_map: Option<Image>,
    /// The depths that the floor sees, looking up.
    height_map: Option<Image>,
    /// A blur reads one of these, and writes the other.
    floor_maps: [Option<Image>; 2],
}

/// The matrix to a map's texture coordinates, which run from 0 to 1 where clip space runs from -1.
pub(super) fn to_texture(world_to_clip: Mat4) -> Mat4 {
    Mat4::from_translation(glam::Vec3::splat(0.5))
        * Mat4::from_scale(glam::Vec3::splat(0.5))
        * world_to_clip
}

impl Shadows {
    /// Draws the maps that `lighting` has matrices for, and binds them for the picture's shaders.
    pub(super) fn cast(
        &mut self,
        tools: &mut Tools,
        batches: &Batches<'_>,
        lighting: &Lighting,
        settings: Settings,
    ) -> Result<(), RenderError> {
        let gpu = Rc::clone(&tools.gpu);
        let casters = || batches.all().filter(|batch| batch.state.casts_shadow);
        if let Some(map) = &lighting.floor_map {
            let image = begin_depths(&gpu, &mut self.height_map, 2 * map.size)?;
            image.texture.set_filter(glow::NEAREST);
            let low = casters().filter(|batch| batch.state.is_near_floor);
            draw_depths(tools, low.collect(), map.world_to_clip)?;
            image.texture.bind(Texture::HEIGHT_MAP_UNIT);
        }
        if let Some(world_to_clip) = lighting.world_to_shadow {
            let size = UVec2::splat(settings.shadow_side);
            let image = begin_depths(&gpu, &mut self.shadow_map, size)?;
            image.texture.set_parameters([
                (glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE),
                (glow::TEXTURE_COMPARE_FUNC, glow::LEQUAL),
            ]);
            draw_depths(tools, casters().collect(), world_to_clip)?;
            image.texture.bind(Texture::SHADOW_UNIT);
        }
        (lighting.floor_map.as_ref()).map_or(Ok(()), |map| self.shade_floor(tools, map, lighting))
    }

    /// Gathers both kinds of shadow into the floor map, and blurs it across and then along.
    fn shade_floor(
        &mut self,
        tools: &mut Tools,
        map: &FloorMap,
        lighting: &Lighting,
    ) -> Result<(), RenderError> {
        let gpu = &tools.gpu;
        let [first, second] = (self.floor_maps.each_mut()).map(|slot| {
            Image::fitting(gpu, slot.take(), glow::RGBA8, map.size).map(|own| &*slot.insert(own))
        });
        let (first, second) = (first?, second?);
        gpu.combine(Blend::Replace, Depth::Ignore);

        first.begin();
        let variant = Variant {
            shadow_taps: lighting.world_to_shadow.is_some().into(),
            ..Variant::default()
        };
        let program = tools.programs.activate(Shader::FloorMap, variant)?;
        if let Some(world_to_clip) = lighting.world_to_shadow {
            let map_to_shadow = to_texture(world_to_clip) * to_texture(map.world_to_clip).inverse();
            program.set("map_to_shadow", Uniform::Mat4(map_to_shadow));
        }
        tools.decor.fill_viewport();

        let program = tools.programs.activate(Shader::Blur, Variant::default())?;
        program.set("weights", Uniform::Vec4(&blur_weights(map)));
        for (from, to, direction) in [(first, second, Vec2::X), (second, first, Vec2::Y)] {
            to.begin();
            from.texture.bind(Texture::FLOOR_MAP_UNIT);
            program.set("direction", Uniform::Vec2(direction));
            tools.decor.fill_viewport();
        }
        first.texture.bind(Texture::FLOOR_MAP_UNIT);
        Ok(())
    }
}

/// Puts a map of depths of `size` in `slot`, and prepares to draw into it. Its texture is left bound.
fn begin_depths<'a>(
    gpu: &Rc<Gpu>,
    slot: &'a mut Option<Image>,
    size: UVec2,
) -> Result<&'a Image, RenderError> {
    let image = Image::fitting(gpu, slot.take(), glow::DEPTH_COMPONENT32F, size)?;
    image.begin();
    image.texture.bind(Texture::SPARE_UNIT);
    gpu.combine(Blend::Replace, Depth::TestAndWrite);
    gpu.clear(Vec4::ZERO);
    Ok(slot.insert(image))
}

fn draw_depths(
    tools: &mut Tools,
    casters: Vec<&Batch<'_>>,
    world_to_clip: Mat4,
) -> Result<(), RenderError> {
    for run in casters.chunk_by(|a, b| a.state.shadow_features() == b.state.shadow_features()) {
        let variant = Variant {
            features: run[0].state.shadow_features(),
            ..Variant::default()
        };
        let program = tools.programs.activate(Shader::Shadow, variant)?;
        program.set("world_to_clip", Uniform::Mat4(world_to_clip));
        // A character's normals need not be square to its faces, so an offset along them may not prevent acne.
        tools.gpu.offset_depth(variant.features.deformed);
        let drawn = (run.iter()).try_for_each(|batch| tools.surfaces.draw_shadow(program, batch));
        tools.gpu.offset_depth(false);
        drawn?;
    }
    Ok(())
}

/// For each distance in texels, its weight in each channel: a bell that ends at the channel's radius.
fn blur_weights(map: &FloorMap) -> Vec<Vec4> {
    let radii = (map.blur_radii.extend(1.0)).clamp(Vec4::ONE, Vec4::splat(BLUR_REACH as f32 + 1.0));
    let bell = |distance: u32| {
        (1.0 - (distance as f32 / radii).powf(2.0))
            .max(Vec4::ZERO)
            .powf(2.0)
    };
    let total = bell(0) + 2.0 * (1..=BLUR_REACH).map(bell).sum::<Vec4>();
    (0..=BLUR_REACH)
        .map(|distance| bell(distance) / total)
        .collect()
}
