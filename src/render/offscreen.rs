//! A context with no display, on one of EGL's devices.

use glutin::api::egl::{device::Device, display::Display as EglDisplay};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::display::Display;
use glutin::prelude::*;

use super::{Gpu, RenderError};

/// Opens the `wanted` device, or else the first that works. GPUs come before software renderers.
/// The error that is returned with it is why an earlier one did not work.
pub(super) fn open(wanted: Option<usize>) -> Result<(Gpu, Option<RenderError>), RenderError> {
    let listed = Device::query_devices()
        .map_err(|error| RenderError::NoOpenGl(format!("no EGL library or driver: {error}")))?;
    let mut devices: Vec<Device> = listed.collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
    if let Some(index) = wanted {
        let Some(device) = devices.get(index) else {
            let name =
                |device| open_on(device).map_or_else(|error| error.cause(), |gpu| gpu.name());
            return Err(RenderError::NoSuchDevice(
                index,
                devices.iter().map(name).collect(),
            ));
        };
        return Ok((open_on(device)?, None));
    }
    let mut failure = None;
    for device in &devices {
        match open_on(device) {
            Ok(gpu) => return Ok((gpu, failure)),
            Err(error) => _ = failure.get_or_insert(error),
        }
    }
    Err(failure.unwrap_or_else(|| RenderError::NoOpenGl("EGL has no device".to_owned())))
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
    let context = unsafe { display.create_context(&config, &Gpu::attributes().build(None)) }
        .map_err(RenderError::no_context)?;
    Gpu::new(&config, context, None)
}
