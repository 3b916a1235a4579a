//! The order of the passes that make up one picture.

use std::rc::Rc;

use glam::{IVec2, Vec4};

use super::batch::Batches;
use super::details::Details;
use super::layer::Layer;
use super::pass::Pass;
use super::program::{Shader, Uniform, Variant};
use super::shadows::Shadows;
use super::state::{Blend, Depth};
use super::target::Target;
use super::tools::Tools;
use super::{Gpu, Region, RenderError, Settings};
use crate::shot::DrawList;

/// Renders draw lists on one context, and caches GPU resources between pictures.
pub(crate) struct Painter {
    is_software: bool,
    largest_side: u32,
    tools: Tools,
    details: Details,
    shadows: Shadows,
    layer: Option<Layer>,
    target: Option<Target>,
}

impl Painter {
    pub(crate) fn new(gpu: Rc<Gpu>) -> Result<Self, RenderError> {
        Ok(Self {
            is_software: gpu.is_software(),
            largest_side: gpu.largest_side(),
            tools: Tools::new(gpu)?,
            details: Details::new(),
            shadows: Shadows::default(),
            layer: None,
            target: None,
        })
    }

    /// Makes the levels of detail of `list`. Without them, [`paint`](Self::paint) draws whole meshes.
    pub(super) fn simplify(&mut self, list: &DrawList) {
        self.details.simplify(list);
    }

    /// Goes on making them without waiting, and returns whether any are still missing.
    #[cfg(feature = "studio")]
    pub(crate) fn simplify_gradually(&mut self, list: &DrawList) -> bool {
        self.details.simplify_gradually(list)
    }

    /// Paints `region` of the picture, and returns the target that holds it.
    pub(crate) fn paint(
        &mut self,
        list: &DrawList,
        region: Region,
        settings: Settings,
    ) -> Result<&Target, RenderError> {
        self.details.examine(list);
        let (tools, size) = (&mut self.tools, list.eye.size);
        let (gpu, batches) = (
            Rc::clone(&tools.gpu),
            Batches::of(list, &self.details, settings),
        );
        let target = Target::fitting(&gpu, self.target.take(), region.size, settings)?;
        // The viewport is the whole picture, of which the target holds only the region.
        let begin_picture = || {
            target.image.begin();
            gpu.viewport(-region.corner.as_ivec2(), size.as_uvec2());
        };
        gpu.reset_state();
        tools.surfaces.begin(&batches)?;

        // This pass needs no shadows, so a software renderer can draw it while they are being set up.
        let picture = Pass::new(list, settings);
        begin_picture();
        gpu.combine(Blend::Replace, Depth::Ignore);
        gpu.clear(picture.background());
        picture.draw_floor(tools)?;

        self.shadows
            .cast(tools, &batches, &list.lighting, settings)?;
        begin_picture();
        picture.draw_floor_shadows(tools)?;

        if let Some(figure) = region.part_in(batches.extent, size) {
            let suited = if self.is_software {
                settings.for_software(batches.triangles_per_pixel)
            } else {
                settings
            };
            let settings = suited.within(figure.size, self.largest_side);
            let scale = settings.supersampling;
            let layer = Layer::fitting(&gpu, self.layer.take(), figure.size * scale, settings)?;
            layer.bind();
            gpu.viewport(IVec2::ZERO, figure.size * scale);
            draw_figure(
                tools,
                Pass::new(list, settings).cropped(figure),
                &batches,
                figure,
            )?;

            let variant = Variant {
                samples: layer.bind_colors(),
                supersampling: scale,
                ..Variant::default()
            };
            target.image.begin();
            let corner = figure.corner - region.corner;
            gpu.viewport(corner.as_ivec2(), figure.size);
            gpu.combine(Blend::Over, Depth::Ignore);
            let program = tools.programs.activate(Shader::Resolve, variant)?;
            program.set("corner", Uniform::Vec2(corner.as_vec2()));
            tools.decor.fill_viewport();
            self.layer = Some(layer);
        }

        begin_picture();
        gpu.combine(Blend::Over, Depth::Ignore);
        (tools.decor).draw_overlays(&mut tools.programs, list, settings.encodes_srgb)?;

        gpu.leave_state();
        tools.surfaces.forget_unused();
        gpu.check()?;
        Ok(self.target.insert(target))
    }

    /// Copies the picture last painted into `region` of the window, and `backdrop` around it.
    /// If painting failed, there is only the backdrop.
    #[cfg(feature = "studio")]
    pub(crate) fn show(
        &mut self,
        region: Region,
        backdrop: crate::shape::Color,
    ) -> Result<(), RenderError> {
        let Tools {
            gpu,
            programs,
            decor,
            ..
        } = &mut self.tools;
        gpu.leave_state();
        gpu.clear_window(backdrop);
        match &self.target {
            // There a blit would decode sRGB, and leave the picture too dark.
            Some(target) if super::IS_WEBGL && !target.encodes_srgb => {
                (target.image.texture).bind(super::object::Texture::PICTURE_UNIT);
                gpu.viewport(region.corner.as_ivec2(), region.size);
                gpu.combine(Blend::Replace, Depth::Ignore);
                programs.activate(Shader::Present, Variant::default())?;
                decor.fill_viewport();
            }
            Some(target) => target.show(region),
            None => {}
        }
        Ok(())
    }
}

/// Draws the meshes into the layer, which is bound and shows `region` of the picture.
fn draw_figure(
    tools: &mut Tools,
    pass: Pass<'_>,
    batches: &Batches<'_>,
    region: Region,
) -> Result<(), RenderError> {
    let gpu = Rc::clone(&tools.gpu);
    gpu.combine(Blend::Replace, Depth::TestAndWrite);
    gpu.clear(Vec4::ZERO);
    pass.draw_surfaces(tools, &batches.opaque)?;

    // The layer goes over the floor, so what has sunk into the floor must be covered again.
    if let Some(sunken) = region.part_in(batches.sunken_extent, pass.list.eye.size) {
        let scale = pass.settings.supersampling;
        gpu.combine(Blend::Atop, Depth::Test);
        gpu.scissor(Some(Region {
            corner: (sunken.corner - region.corner) * scale,
            size: sunken.size * scale,
        }));
        let drawn = pass.cover_with_floor(tools);
        gpu.scissor(None);
        drawn?;
    }

    gpu.combine(Blend::Over, Depth::Test);
    pass.draw_surfaces(tools, &batches.translucent)
}
