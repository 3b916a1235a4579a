//! An offscreen context for macOS and Windows. They have no EGL, so it uses a hidden window.

use winit::window::Window;

use super::window::with_event_loop;
use super::{Gpu, RenderError};

pub(super) fn open() -> Result<Gpu, RenderError> {
    let opened = with_event_loop(|events| {
        Gpu::with_window(events, Window::default_attributes().with_visible(false))
    });
    Ok(opened
        .map_err(|error| RenderError::NoOpenGl(error.to_string()))??
        .0)
}
