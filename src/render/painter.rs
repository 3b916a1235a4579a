//! The render passes that make up one picture.

use std::rc::Rc;

use glam::{Mat4, Vec3, Vec4};
use glow::HasContext;

use super::batch::{Batch, Batches};
use super::decor::Decor;

use super::object::{Program, Texture};
use super::program::{Programs, Shader, Uniform, Variant};
use super::surfaces::Surfaces;
use super::target::{Region, ShadowMap, Target};
use super::{Gpu, IS_WEBGL, Quality, RenderError};
use crate::shape;
use crate::shot::DrawList;

/// Renders draw lists on one context, and caches GPU resources between pictures.
pub(crate) struct Painter {
    gpu: Rc<Gpu>,
    programs: Programs,
    surfaces: Surfaces,
    decor: Decor,
    shadow_map: Option<ShadowMap>,
    target: Option<Target>,
}

impl Painter {
    pub(crate) fn new(gpu: Rc<Gpu>) -> Result<Self, RenderError> {
        Ok(Self {
            programs: Programs::new(&gpu),
            surfaces: Surfaces::new(&gpu)?,
            decor: Decor::new(&gpu)?,
            shadow_map: None,
            target: None,
            gpu,
        })
    }

    /// Paints `region` of the picture, and returns the target that holds it.
    pub(crate) fn paint(
        &mut self,
        list: &DrawList,
        region: Region,
        quality: Quality,
    ) -> Result<&Target, RenderError> {
        let batches = Batches::of(list, quality.segment_pixels);
        self.reset_state();
        self.surfaces.begin(&batches)?;
        let shadow_taps = match list.lighting.world_to_shadow {
            Some(world_to_shadow) => self.cast_shadows(&batches, world_to_shadow, quality)?,
            None => 0,
        };
        let variant = Variant {
            lights: list.lighting.lights.len(),
            has_spots: list
                .lighting
                .lights
                .iter()
                .any(|light| light.cone.is_some()),
            shadow_taps,
            encodes_srgb: quality.encodes_srgb,
            ..Variant::default()
        };

        let reusable = self
            .target
            .take()
            .filter(|target| (target.size, target.quality) == (region.size, quality));
        let target = reusable.map_or_else(|| Target::new(&self.gpu, region.size, quality), Ok)?;
        target.bind();
        self.clear(list, region, quality);
        self.draw_surfaces(list, &batches.opaque, variant, quality)?;

        self.begin_blending();
        if let Some(floor) = &list.floor {
            let program = self.programs.activate(
                Shader::Floor,
                Variant {
                    lights: if floor.lit { variant.lights } else { 0 },
                    ..variant
                },
            )?;
            set_scene_uniforms(program, list, quality);
            self.decor.draw_floor(program, floor);
        }
        self.draw_surfaces(list, &batches.translucent, variant, quality)?;
        self.decor
            .draw_overlays(&mut self.programs, list, quality.encodes_srgb)?;
        if let Some(samples) = target.resolve() {
            let variant = Variant {
                samples,
                ..Variant::default()
            };
            self.programs.activate(Shader::Resolve, variant)?;
            self.decor.draw_rectangle();
        }

        self.leave_state();
        self.surfaces.forget_unused();
        self.gpu.check()?;
        Ok(self.target.insert(target))
    }

    /// Copies the picture last painted into `region` of the window, and `backdrop` around it.
    /// If painting failed, there is only the backdrop.
    #[cfg(feature = "studio")]
    pub(crate) fn show(
        &mut self,
        region: Region,
        backdrop: shape::Color,
    ) -> Result<(), RenderError> {
        self.leave_state();
        self.gpu.clear_window(backdrop);
        match &self.target {
            // There a blit would decode sRGB, and leave the picture too dark.
            Some(target) if IS_WEBGL && !target.quality.encodes_srgb => {
                target.bind_to_show(region);
                self.programs
                    .activate(Shader::Present, Variant::default())?;
                self.decor.draw_rectangle();
            }
            Some(target) => target.show(region),
            None => {}
        }
        Ok(())
    }

    /// Draws the shadow map, and returns how many samples per pixel to filter it with.
    fn cast_shadows(
        &mut self,
        batches: &Batches<'_>,
        world_to_shadow: Mat4,
        quality: Quality,
    ) -> Result<u32, RenderError> {
        let reusable = self
            .shadow_map
            .take()
            .filter(|map| map.side == quality.shadow_side);
        let map = reusable.map_or_else(|| ShadowMap::new(&self.gpu, quality.shadow_side), Ok)?;
        map.framebuffer.bind(glow::FRAMEBUFFER);
        let gl = self.gpu.gl();
        // SAFETY: the context is current.
        unsafe {
            gl.viewport(0, 0, map.side as i32, map.side as i32);
            gl.clear(glow::DEPTH_BUFFER_BIT);
        }
        let casters: Vec<&Batch<'_>> = batches
            .opaque
            .iter()
            .chain(&batches.translucent)
            .filter(|batch| batch.state.casts_shadow)
            .collect();
        for run in casters.chunk_by(|a, b| a.state.shadow_features() == b.state.shadow_features()) {
            let variant = Variant {
                features: run[0].state.shadow_features(),
                ..Variant::default()
            };
            let program = self.programs.activate(Shader::Shadow, variant)?;
            program.set("world_to_clip", Uniform::Mat4(world_to_shadow));
            // A character's normals need not be square to its faces, so an offset along them may not prevent acne.
            self.gpu.offset_depth(variant.features.deformed);
            let drawn = run
                .iter()
                .try_for_each(|batch| self.surfaces.draw_shadow(program, batch));
            self.gpu.offset_depth(false);
            drawn?;
        }
        self.shadow_map
            .insert(map)
            .depths
            .bind(Texture::SHADOW_UNIT);
        Ok(quality.shadow_taps)
    }

    fn draw_surfaces(
        &mut self,
        list: &DrawList,
        batches: &[Batch<'_>],
        variant: Variant,
        quality: Quality,
    ) -> Result<(), RenderError> {
        for run in batches.chunk_by(|a, b| a.state.features() == b.state.features()) {
            let features = run[0].state.features();
            let program = self.programs.activate(
                Shader::Surface,
                Variant {
                    features,
                    ..variant
                },
            )?;
            set_scene_uniforms(program, list, quality);
            for batch in run.iter().filter(|batch| batch.state.is_in_view) {
                self.surfaces.draw(program, batch)?;
            }
        }
        Ok(())
    }

    /// Sets all the state that the passes rely on, since the window's panels change it between
    /// pictures.
    fn reset_state(&self) {
        let gl = self.gpu.gl();
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.disable(glow::BLEND);
            gl.disable(glow::DITHER);
            if !IS_WEBGL {
                gl.enable(glow::FRAMEBUFFER_SRGB);
            }
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(glow::LEQUAL);
            gl.depth_mask(true);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 4);
        }
        self.gpu.cull(None, false);
    }

    fn clear(&self, list: &DrawList, region: Region, quality: Quality) {
        let (gl, [width, height]) = (self.gpu.gl(), list.size());
        let stored = |color: shape::Color| {
            if quality.encodes_srgb {
                color.to_array().into()
            } else {
                color.to_linear()
            }
        };
        let color = list
            .background
            .map_or(Vec4::ZERO, |color| stored(color).extend(1.0));
        // SAFETY: the context is current.
        unsafe {
            // The viewport is the whole picture, of which the target holds only the region.
            gl.viewport(
                -(region.corner.x as i32),
                -(region.corner.y as i32),
                width as i32,
                height as i32,
            );
            gl.clear_color(color.x, color.y, color.z, color.w);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// Turns on blending with premultiplied alpha, and turns off depth writes.
    fn begin_blending(&self) {
        let gl = self.gpu.gl();
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            gl.enable(glow::BLEND);
            gl.blend_equation(glow::FUNC_ADD);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.depth_mask(false);
        }
    }

    /// The picture is sRGB by now, so whatever copies it must not convert it again.
    fn leave_state(&self) {
        let gl = self.gpu.gl();
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            if !IS_WEBGL {
                gl.disable(glow::FRAMEBUFFER_SRGB);
            }
            gl.active_texture(glow::TEXTURE0);
        }
    }
}

impl Gpu {
    /// Pushes faces back by a few texels' worth of their slope, or stops doing so.
    fn offset_depth(&self, is_on: bool) {
        let gl = self.gl();
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            gl.polygon_offset(3.0, 4.0);
            if is_on {
                gl.enable(glow::POLYGON_OFFSET_FILL);
            } else {
                gl.disable(glow::POLYGON_OFFSET_FILL);
            }
        }
    }

    /// Culls front faces, back faces or neither. A reflection reverses the winding order.
    pub(super) fn cull(&self, side: Option<u32>, mirrored: bool) {
        let gl = self.gl();
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            gl.front_face(if mirrored { glow::CW } else { glow::CCW });
            match side {
                Some(side) => {
                    gl.enable(glow::CULL_FACE);
                    gl.cull_face(side);
                }
                None => gl.disable(glow::CULL_FACE),
            }
        }
    }
}

/// Sets the uniforms for the camera, the lights and the shadow map.
fn set_scene_uniforms(program: &Program, list: &DrawList, quality: Quality) {
    let lighting = &list.lighting;
    // This cone holds every direction.
    let all_round = Vec4::NEG_W;
    let (positions, colors, cones): (Vec<Vec4>, Vec<Vec3>, Vec<Vec4>) = (lighting.lights.iter())
        .map(|light| (light.position, light.color, light.cone.unwrap_or(all_round)))
        .collect();
    program.set("world_to_clip", Uniform::Mat4(list.eye.world_to_clip));
    program.set("eye", Uniform::Vec4(&[list.eye.position()]));
    program.set("up", Uniform::Vec3(&[lighting.up]));
    program.set("ambient", Uniform::Vec3(&[lighting.ambient]));
    program.set("light_positions", Uniform::Vec4(&positions));
    program.set("light_colors", Uniform::Vec3(&colors));
    program.set("light_cones", Uniform::Vec4(&cones));
    if let Some(world_to_clip) = lighting.world_to_shadow {
        // Clip space runs from -1 to 1, and a texture from 0 to 1.
        let world_to_shadow = Mat4::from_translation(Vec3::splat(0.5))
            * Mat4::from_scale(Vec3::splat(0.5))
            * world_to_clip;
        let width = world_to_shadow.row(0).truncate().length_recip();
        program.set("world_to_shadow", Uniform::Mat4(world_to_shadow));
        program.set(
            "shadow_texel",
            Uniform::Float(width / quality.shadow_side as f32),
        );
    }
}
