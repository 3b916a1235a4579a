//! A context with no display, on one of EGL's devices.

use glutin::api::egl::{device::Device, display::Display as EglDisplay};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::display::Display;
use glutin::prelude::*;

use super::{Gpu, RenderError};

/// Tries each device, the real GPUs first.
pub(super) fn open() -> Result<Gpu, RenderError> {
    let listed = Device::query_devices()
        .map_err(|error| RenderError::NoOpenGl(format!("no EGL library or driver: {error}")))?;
    let mut devices: Vec<Device> = listed.collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
    let mut outcome = Err(RenderError::NoOpenGl("EGL has no device".to_owned()));
    for device in &devices {
        outcome = outcome.or_else(|_| open_on(device));
    }
    outcome
}

fn open_on(device: &Device) -> Result<Gpu, RenderError> {
    // SAFETY: no native display is passed, so there is no handle that could dangle.
    let display = Display::Egl(unsafe { EglDisplay::with_device(device, None) }?);
    let template = ConfigTemplateBuilder::new()
        .with_surface_type(ConfigSurfaceTypes::empty())
        .with_api(Api::OPENGL);
    // SAFETY: the template names no native window.
    let config = unsafe { display.find_configs(template.build()) }?.next();
    let config =
        config.ok_or_else(|| RenderError::NoOpenGl("EGL offers no desktop OpenGL".to_owned()))?;
    // SAFETY: the attributes name no native window.
    let context = unsafe { display.create_context(&config, &Gpu::attributes().build(None)) }?;
    Gpu::new(&config, context, None)
}
