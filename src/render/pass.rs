//! Draws the meshes and the floor of a draw list, as its camera sees them and its lights light them.

use glam::{Mat4, Vec2, Vec3, Vec4, vec4};

use super::batch::Batch;
use super::object::Program;
use super::program::{Shader, Uniform, Variant};
use super::quality::SHADOW_OFFSET_TEXELS;
use super::shadows::to_texture;
use super::state::{Blend, Depth};
use super::tools::Tools;
use super::{Region, RenderError, Settings};
use crate::shot::DrawList;

/// All of the floor, as the lowest and the highest corner of its square.
const WHOLE_FLOOR: [Vec2; 2] = [Vec2::NEG_ONE, Vec2::ONE];

#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) list: &'a DrawList,
    pub(super) settings: Settings,
    world_to_clip: Mat4,
    variant: Variant,
}

impl<'a> Pass<'a> {
    pub(super) fn new(list: &'a DrawList, settings: Settings) -> Self {
        let lights = &list.lighting.lights;
        Self {
            list,
            settings,
            world_to_clip: list.eye.world_to_clip,
            variant: Variant {
                lights: lights.len(),
                has_lamps: lights.iter().any(|light| light.position.w != 0.0),
                has_spots: lights.iter().any(|light| light.cone.is_some()),
                shadow_taps: (list.lighting.world_to_shadow).map_or(0, |_| settings.shadow_taps),
                encodes_srgb: settings.encodes_srgb,
                ..Variant::default()
            },
        }
    }

    /// The same for a viewport that shows only `region` of the picture.
    pub(super) fn cropped(self, region: Region) -> Self {
        Self {
            world_to_clip: region.cropping(self.list.eye.size) * self.list.eye.world_to_clip,
            ..self
        }
    }

    /// The background as a shader would write it.
    pub(super) fn background(&self) -> Vec4 {
        self.list.background.map_or(Vec4::ZERO, |color| {
            let stored = if self.settings.encodes_srgb {
                color.to_array().into()
            } else {
                color.to_linear()
            };
            stored.extend(1.0)
        })
    }

    pub(super) fn draw_surfaces(
        &self,
        tools: &mut Tools,
        batches: &[Batch<'_>],
    ) -> Result<(), RenderError> {
        for run in batches.chunk_by(|a, b| a.state.features() == b.state.features()) {
            let variant = Variant {
                features: run[0].state.features(),
                ..self.variant
            };
            let program = tools.programs.activate(Shader::Surface, variant)?;
            self.set_uniforms(program);
            for batch in run.iter().filter(|batch| batch.state.is_in_view) {
                tools.surfaces.draw(program, batch)?;
            }
        }
        Ok(())
    }

    /// Draws the floor on the background, without shadows, which make its shader much slower.
    pub(super) fn draw_floor(&self, tools: &mut Tools) -> Result<(), RenderError> {
        self.draw_floor_part(tools, WHOLE_FLOOR, false, self.background(), 1)
    }

    /// Draws again the part of the floor that has shadows.
    pub(super) fn draw_floor_shadows(&self, tools: &mut Tools) -> Result<(), RenderError> {
        tools.gpu.combine(Blend::Replace, Depth::Ignore);
        match (&self.list.floor, &self.list.lighting.floor_map) {
            (Some(floor), Some(map)) => {
                let part = floor.part_under(map.world_to_clip);
                self.draw_floor_part(tools, part, true, self.background(), 1)
            }
            _ => Ok(()),
        }
    }

    /// Draws the floor in the figure's layer, to be blended.
    pub(super) fn cover_with_floor(&self, tools: &mut Tools) -> Result<(), RenderError> {
        let is_shaded = self.list.lighting.floor_map.is_some();
        self.draw_floor_part(
            tools,
            WHOLE_FLOOR,
            is_shaded,
            Vec4::ZERO,
            self.settings.supersampling,
        )
    }

    fn draw_floor_part(
        &self,
        tools: &mut Tools,
        [low, high]: [Vec2; 2],
        is_shaded: bool,
        background: Vec4,
        supersampling: u32,
    ) -> Result<(), RenderError> {
        let Some(floor) = &self.list.floor else {
            return Ok(());
        };
        let variant = Variant {
            lights: if floor.lit { self.variant.lights } else { 0 },
            shadow_taps: if is_shaded {
                self.variant.shadow_taps
            } else {
                0
            },
            has_floor_map: is_shaded,
            has_edge: !floor.fades,
            ..self.variant
        };
        let program = tools.programs.activate(Shader::Floor, variant)?;
        self.set_uniforms(program);
        if let Some(map) = &self.list.lighting.floor_map {
            program.set("world_to_map", Uniform::Mat4(to_texture(map.world_to_clip)));
            program.set("softness", Uniform::Float(map.softness()));
        }
        program.set("square_to_world", Uniform::Mat4(floor.square_to_world));
        program.set("part", Uniform::Vec4(&[vec4(low.x, low.y, high.x, high.y)]));
        program.set("color", Uniform::Vec4(&[floor.color]));
        program.set("background", Uniform::Vec4(&[background]));
        program.set("cells", Uniform::Float(floor.cells));
        program.set("center_cell", Uniform::Vec2(floor.center_cell));
        program.set("supersampling", Uniform::Float(supersampling as f32));
        // It is culled when seen from below, so that the figure can be seen from any side.
        tools.gpu.cull(Some(glow::BACK), false);
        tools.decor.draw_rectangle();
        Ok(())
    }

    /// Sets the uniforms for the camera, the lights and the shadow map.
    fn set_uniforms(&self, program: &Program) {
        let lighting = &self.list.lighting;
        // This cone holds every direction.
        let all_round = Vec4::NEG_W;
        let (positions, colors, cones): (Vec<Vec4>, Vec<Vec3>, Vec<Vec4>) =
            (lighting.lights.iter())
                .map(|light| (light.position, light.color, light.cone.unwrap_or(all_round)))
                .collect();
        program.set("world_to_clip", Uniform::Mat4(self.world_to_clip));
        program.set("eye", Uniform::Vec4(&[self.list.eye.position()]));
        program.set("up", Uniform::Vec3(&[lighting.up]));
        program.set("ambient", Uniform::Vec3(&[lighting.ambient]));
        program.set("rim_light", Uniform::Vec4(&[lighting.rim]));
        program.set("light_positions", Uniform::Vec4(&positions));
        program.set("light_colors", Uniform::Vec3(&colors));
        program.set("light_cones", Uniform::Vec4(&cones));
        if let Some(world_to_clip) = lighting.world_to_shadow {
            program.set("world_to_shadow", Uniform::Mat4(to_texture(world_to_clip)));
            let offset = SHADOW_OFFSET_TEXELS * lighting.shadow_texel(self.settings.shadow_side);
            program.set("shadow_offset", Uniform::Float(offset));
        }
    }
}
