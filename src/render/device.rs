//! What any context can be asked, whether it is OpenGL's or WebGL's.

use glow::HasContext;

use super::{Gpu, RenderError};

impl Gpu {
    /// What the driver calls the device.
    pub(super) fn name(&self) -> String {
        // A browser calls every device "WebKit WebGL", unless it is asked through this extension.
        const UNMASKED_RENDERER: u32 = 0x9246;
        let extensions = self.gl().supported_extensions();
        let parameter = if extensions.contains("WEBGL_debug_renderer_info") {
            UNMASKED_RENDERER
        } else {
            glow::RENDERER
        };
        // SAFETY: the context is current, and has this string.
        unsafe { self.gl().get_parameter_string(parameter) }
    }

    /// Whether the driver is a software renderer, which draws on the CPU.
    pub(crate) fn is_software(&self) -> bool {
        let name = self.name().to_lowercase();
        [
            "llvmpipe",
            "softpipe",
            "software",
            "swiftshader",
            "basic render",
        ]
        .iter()
        .any(|word| name.contains(word))
    }

    /// The most pixels along a side of a picture that is painted in one piece.
    pub(crate) fn largest_side(&self) -> u32 {
        self.limit(glow::MAX_RENDERBUFFER_SIZE)
            .min(self.limit(glow::MAX_TEXTURE_SIZE))
    }

    pub(super) fn limit(&self, name: u32) -> u32 {
        // SAFETY: the context is current, and callers name a limit that is one integer.
        unsafe { self.gl().get_parameter_i32(name) }.max(0) as u32
    }

    /// Reports the first OpenGL error since the last check.
    pub(super) fn check(&self) -> Result<(), RenderError> {
        // SAFETY: the context is current.
        match unsafe { self.gl().get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(RenderError::Driver("it ran out of memory".to_owned())),
            code => Err(RenderError::Driver(format!("error {code:#06x}"))),
        }
    }

    /// Binds the window for drawing, and fills it with `color`.
    #[cfg(feature = "studio")]
    pub(super) fn clear_window(&self, color: crate::shape::Color) {
        let (gl, [red, green, blue]) = (self.gl(), color.to_array());
        // SAFETY: the context is current, and `None` is the window.
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            gl.clear_color(red, green, blue, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT);
        }
    }
}
