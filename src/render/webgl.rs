//! A WebGL 2 context, which takes the place of `context.rs` in a browser.

use std::sync::Arc;

use web_sys::WebGl2RenderingContext;

/// What to do when there is no context.
pub(super) fn cure(_reason: &str) -> &'static str {
    "render with the manikin command"
}

/// Owns a context. Every GL object holds it by `Rc`.
pub(crate) struct Gpu {
    gl: Arc<glow::Context>,
}

impl Gpu {
    #[expect(clippy::arc_with_non_send_sync, reason = "egui_glow asks for an `Arc`")]
    pub(crate) fn on_canvas(context: WebGl2RenderingContext) -> Self {
        Self {
            gl: Arc::new(glow::Context::from_webgl2_context(context)),
        }
    }

    /// WebGL's functions. A browser has no current context to choose.
    pub(crate) fn gl(&self) -> &Arc<glow::Context> {
        &self.gl
    }
}
