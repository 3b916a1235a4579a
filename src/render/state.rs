//! The switches of OpenGL's pipeline that the passes set.

use glam::{IVec2, UVec2, Vec4};
use glow::HasContext;

use super::{Gpu, IS_WEBGL, Region};

/// How a fragment, whose alpha is premultiplied, is combined with what is there. These are Porter
/// and Duff's operators.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blend {
    Replace,
    Over,
    /// As `Over`, but only where something has been drawn.
    Atop,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    Ignore,
    Test,
    TestAndWrite,
}

impl Gpu {
    fn switch(&self, capability: u32, is_on: bool) {
        // SAFETY: the context is current, and callers name a capability.
        unsafe {
            if is_on {
                self.gl().enable(capability)
            } else {
                self.gl().disable(capability)
            }
        }
    }

    /// Sets the state that no pass sets, since the window's panels change it between pictures.
    pub(super) fn reset_state(&self) {
        self.scissor(None);
        self.switch(glow::DITHER, false);
        self.convert_srgb(true);
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            self.gl().depth_func(glow::LEQUAL);
            self.gl().blend_equation(glow::FUNC_ADD);
            self.gl().pixel_store_i32(glow::UNPACK_ALIGNMENT, 4);
        }
    }

    /// The picture is sRGB by now, so whatever copies it must not convert it again.
    pub(super) fn leave_state(&self) {
        self.convert_srgb(false);
        // SAFETY: the context is current, and this call takes only a constant.
        unsafe { self.gl().active_texture(glow::TEXTURE0) };
    }

    fn convert_srgb(&self, is_on: bool) {
        if !IS_WEBGL {
            self.switch(glow::FRAMEBUFFER_SRGB, is_on);
        }
    }

    pub(super) fn combine(&self, blend: Blend, depth: Depth) {
        self.switch(glow::BLEND, blend != Blend::Replace);
        self.switch(glow::DEPTH_TEST, depth != Depth::Ignore);
        let source = match blend {
            Blend::Replace | Blend::Over => glow::ONE,
            Blend::Atop => glow::DST_ALPHA,
        };
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            self.gl().blend_func(source, glow::ONE_MINUS_SRC_ALPHA);
            self.gl().depth_mask(depth == Depth::TestAndWrite);
        }
    }

    /// Clears the bound framebuffer. Its depths are cleared only while they can be written.
    pub(super) fn clear(&self, color: Vec4) {
        // SAFETY: the context is current.
        unsafe {
            self.gl().clear_color(color.x, color.y, color.z, color.w);
            (self.gl()).clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    pub(super) fn viewport(&self, corner: IVec2, size: UVec2) {
        // SAFETY: the context is current.
        unsafe { (self.gl()).viewport(corner.x, corner.y, size.x as i32, size.y as i32) };
    }

    /// Draws only within `region`, if there is one.
    pub(super) fn scissor(&self, region: Option<Region>) {
        self.switch(glow::SCISSOR_TEST, region.is_some());
        if let Some(Region { corner, size }) = region {
            let (corner, size) = (corner.as_ivec2(), size.as_ivec2());
            // SAFETY: the context is current.
            unsafe { self.gl().scissor(corner.x, corner.y, size.x, size.y) };
        }
    }

    /// Pushes faces back by a few texels' worth of their slope, or stops doing so.
    pub(super) fn offset_depth(&self, is_on: bool) {
        self.switch(glow::POLYGON_OFFSET_FILL, is_on);
        // SAFETY: the context is current, and this call takes only constants.
        unsafe { self.gl().polygon_offset(3.0, 4.0) };
    }

    /// Culls front faces, back faces or neither. A reflection reverses the winding order.
    pub(super) fn cull(&self, side: Option<u32>, mirrored: bool) {
        self.switch(glow::CULL_FACE, side.is_some());
        // SAFETY: the context is current, and these calls take only constants.
        unsafe {
            (self.gl()).front_face(if mirrored { glow::CW } else { glow::CCW });
            self.gl().cull_face(side.unwrap_or(glow::BACK));
        }
    }
}
