//! An OpenGL 3.3 core context, with or without a window.

use std::sync::Arc;

use glow::HasContext;
use glutin::config::Config;
use glutin::context::{
    ContextApi, ContextAttributesBuilder, GlProfile, NotCurrentContext, PossiblyCurrentContext,
    Version,
};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};

use super::RenderError;

/// How the reason starts when there is a driver, but not for OpenGL 3.3.
const TOO_OLD: &str = "the driver offers only an older version";

const CURE_IF_TOO_OLD: &str = if cfg!(any(windows, target_os = "macos")) {
    "use a machine with a newer graphics card; a remote desktop or a virtual machine needs 3D acceleration turned on"
} else {
    "draw on the processor, by setting LIBGL_ALWAYS_SOFTWARE=1, and unset MESA_GL_VERSION_OVERRIDE if it is set"
};

const CURE_IF_MISSING: &str = if cfg!(any(windows, target_os = "macos")) {
    "install the latest driver for your graphics card"
} else {
    "install Mesa, on Debian or Ubuntu with: sudo apt-get install libgl1 libegl1 libegl-mesa0 libglx-mesa0 libgl1-mesa-dri"
};

/// What to do when there is no OpenGL 3.3 for this `reason`.
pub(super) fn cure(reason: &str) -> &'static str {
    if reason.starts_with(TOO_OLD) {
        CURE_IF_TOO_OLD
    } else {
        CURE_IF_MISSING
    }
}

impl RenderError {
    /// Why a driver that was found did not make a context of version 3.3.
    pub(super) fn no_context(error: glutin::error::Error) -> Self {
        use glutin::error::ErrorKind::{BadAccess, ContextLost, OutOfMemory};
        if matches!(error.error_kind(), BadAccess | ContextLost | OutOfMemory) {
            error.into()
        } else {
            Self::too_old(error)
        }
    }

    fn too_old(detail: impl std::fmt::Display) -> Self {
        Self::NoOpenGl(format!("{TOO_OLD}: {detail}"))
    }
}

impl From<glutin::error::Error> for RenderError {
    fn from(error: glutin::error::Error) -> Self {
        Self::NoOpenGl(error.to_string())
    }
}

/// Owns a context. Every GL object holds it by `Rc`, which keeps it alive and on its thread.
pub(crate) struct Gpu {
    gl: Arc<glow::Context>,
    pub(super) context: PossiblyCurrentContext,
    pub(super) surface: Option<Surface<WindowSurface>>,
    /// The surface's window, which must outlive it.
    _window: Option<Arc<dyn std::any::Any>>,
}

impl Gpu {
    pub(super) fn attributes() -> ContextAttributesBuilder {
        ContextAttributesBuilder::new()
            .with_profile(GlProfile::Core)
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
    }

    pub(super) fn new(
        config: &Config,
        context: NotCurrentContext,
        window: Option<(Surface<WindowSurface>, Arc<dyn std::any::Any>)>,
    ) -> Result<Self, RenderError> {
        let (surface, window) = window.unzip();
        let context = context.treat_as_possibly_current();
        make_current(&context, surface.as_ref())?;
        let display = config.display();
        // SAFETY: the context is current, and the functions come from its own display.
        let gl = unsafe {
            glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name))
        };
        let version = gl.version();
        if (version.major, version.minor) < (3, 3) {
            return Err(RenderError::too_old(format!(
                "{}.{}",
                version.major, version.minor
            )));
        }
        Ok(Self {
            gl: Arc::new(gl),
            context,
            surface,
            _window: window,
        })
    }

    /// OpenGL's functions, with this context made current: a thread may have several.
    pub(crate) fn gl(&self) -> &Arc<glow::Context> {
        if !self.context.is_current() {
            // If this fails the context is lost. Calls then do nothing, and the next check says so.
            let _ = make_current(&self.context, self.surface.as_ref());
        }
        &self.gl
    }
}

fn make_current(
    context: &PossiblyCurrentContext,
    surface: Option<&Surface<WindowSurface>>,
) -> glutin::error::Result<()> {
    match (surface, context) {
        (Some(surface), _) => context.make_current(surface),
        #[cfg(not(any(windows, target_os = "macos")))]
        (None, PossiblyCurrentContext::Egl(context)) => context.make_current_surfaceless(),
        (None, _) => {
            Err(glutin::error::ErrorKind::NotSupported("a context needs a window here").into())
        }
    }
}
