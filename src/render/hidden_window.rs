//! An offscreen context for macOS and Windows. They have no EGL, so it uses a hidden window.

use winit::window::Window;

use super::window::{NoEventLoop, with_event_loop};
use super::{Gpu, RenderError};

/// The system chooses the device, so there is only device 0, and none is ever passed over.
pub(super) fn open(wanted: Option<usize>) -> Result<(Gpu, Option<RenderError>), RenderError> {
    let opened = with_event_loop(|events| {
        Gpu::with_window(events, Window::default_attributes().with_visible(false))
    });
    let (gpu, _) = opened.map_err(|error| match error {
        NoEventLoop::NotMainThread => RenderError::NotMainThread,
        NoEventLoop::System(error) => RenderError::NoOpenGl(error.to_string()),
    })??;
    match wanted {
        Some(index @ 1..) => Err(RenderError::NoSuchDevice(index, vec![gpu.name()])),
        _ => Ok((gpu, None)),
    }
}
