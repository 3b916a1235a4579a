//! A window, and the context that draws in it: EGL or GLX on Linux, CGL on macOS, WGL on Windows.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use std::sync::Arc;

use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, SwapInterval};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

use super::{Gpu, RenderError};

/// Why there is no event loop.
#[derive(Debug, thiserror::Error)]
pub(crate) enum NoEventLoop {
    #[error("a window can only be opened from the main thread")]
    NotMainThread,
    #[error(transparent)]
    System(#[from] EventLoopError),
}

thread_local! {
    /// Whether this is the main thread. Rust names that only in a program of its own, so Python's must be marked.
    pub(crate) static IS_MAIN_THREAD: Cell<bool> = Cell::new(std::thread::current().name() == Some("main"));
}

/// Runs `body` with the event loop, which is kept because a process can create only one.
pub(crate) fn with_event_loop<R>(
    body: impl FnOnce(&mut EventLoop<()>) -> R,
) -> Result<R, NoEventLoop> {
    thread_local!(static EVENTS: RefCell<Option<EventLoop<()>>> = const { RefCell::new(None) });
    if !IS_MAIN_THREAD.get() {
        return Err(NoEventLoop::NotMainThread);
    }
    let mut events = EVENTS.take().map_or_else(new_event_loop, Ok)?;
    let result = body(&mut events);
    EVENTS.set(Some(events));
    Ok(result)
}

fn new_event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    // The default menu's Cmd+Q ends the process at once. Without it, the window gets the key, and
    // asks about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build()
}

impl Gpu {
    pub(crate) fn with_window(
        events: &EventLoop<()>,
        attributes: WindowAttributes,
    ) -> Result<(Self, Arc<Window>), RenderError> {
        let missing = |reason: &dyn std::fmt::Display| RenderError::NoOpenGl(reason.to_string());
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let template = ConfigTemplateBuilder::new()
            .with_alpha_size(0)
            .with_depth_size(0)
            .with_stencil_size(0);
        let (window, config) = builder
            .build(events, template, simplest_config)
            .map_err(|error| missing(&error))?;
        let window = Arc::new(window.ok_or_else(|| missing(&"no window was made"))?);
        let handle = window
            .window_handle()
            .map_err(|error| missing(&error))?
            .as_raw();
        let surface = window
            .build_surface_attributes(SurfaceAttributesBuilder::new())
            .map_err(|error| missing(&error))?;

        let display = config.display();
        // SAFETY: the handle is that of `window`, which the `Gpu` drops after the context.
        let context =
            unsafe { display.create_context(&config, &Self::attributes().build(Some(handle))) }
                .map_err(RenderError::no_context)?;
        // SAFETY: as above, and the `Gpu` drops `window` after the surface too.
        let surface = unsafe { display.create_window_surface(&config, &surface) }?;
        let gpu = Self::new(&config, context, Some((surface, window.clone())))?;

        // Waiting for vsync on a hidden Wayland window blocks for ever. There, frame callbacks set
        // the pace.
        let interval = if matches!(handle, RawWindowHandle::Wayland(_)) {
            SwapInterval::DontWait
        } else {
            SwapInterval::Wait(NonZeroU32::MIN)
        };
        if let Some(surface) = &gpu.surface {
            // Where the driver has no such setting, the clock still sets the pace.
            let _ = surface.set_swap_interval(&gpu.context, interval);
        }
        Ok((gpu, window))
    }

    #[cfg(feature = "studio")]
    pub(crate) fn resize_window(&self, width: NonZeroU32, height: NonZeroU32) {
        if let Some(surface) = &self.surface {
            surface.resize(&self.context, width, height);
        }
    }

    #[cfg(feature = "studio")]
    pub(crate) fn show_frame(&self) -> Result<(), RenderError> {
        let swapped = self
            .surface
            .as_ref()
            .map_or(Ok(()), |surface| surface.swap_buffers(&self.context));
        swapped.map_err(|error| RenderError::Driver(error.to_string()))
    }
}

/// Picks the configuration with the fewest extras. The painter has its own multisample and depth
/// buffers, and alpha would make the window translucent.
fn simplest_config(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let extras = |config: &Config| {
        (
            !config.hardware_accelerated(),
            config.num_samples(),
            config.supports_transparency(),
            config.alpha_size(),
            config.depth_size(),
        )
    };
    configs
        .min_by_key(extras)
        .expect("glutin reports an error in place of an empty list")
}
