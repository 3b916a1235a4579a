//! The modelview stack of a real OpenGL compatibility context, made through EGL with no display.
//!
//! The two GLU calls are written out from the formulas on their manual pages.
#![expect(unsafe_code, reason = "it calls OpenGL")]

use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::prelude::*;
use manikin::glam::{DMat4, Mat4, Vec3};

const MODELVIEW_STACK_DEPTH: u32 = 0x0BA3;
const MODELVIEW_MATRIX: u32 = 0x0BA6;
const CURE: &str = "legacy OpenGL is needed: install libegl1, libegl-mesa0 and libgl1-mesa-dri";

/// All threads share one display, since ending it would end every context.
static DISPLAY: LazyLock<Display> = LazyLock::new(|| {
    let mut devices: Vec<Device> = Device::query_devices().expect(CURE).collect();
    devices.sort_by_key(|device| !device.extensions().contains("EGL_MESA_device_software"));
    // SAFETY: no native display is passed, so none can dangle.
    let open = |device| unsafe { Display::with_device(device, None) }.ok();
    devices.iter().find_map(open).expect(CURE)
});

fn address(name: &CStr) -> *const c_void {
    let address = DISPLAY.get_proc_address(name);
    assert!(!address.is_null(), "{name:?} is missing; {CURE}");
    address
}

/// Declares `Functions`, with a pointer to each function, and loads them.
macro_rules! functions {
    ($($field:ident = $name:literal: fn($($argument:ty),*) $(-> $result:ty)?;)*) => {
        struct Functions {
            $($field: extern "system" fn($($argument),*) $(-> $result)?,)*
        }

        impl Functions {
            fn load() -> Self {
                // SAFETY: the signatures are those of gl.h, with arrays as references of the right
                // length. `LegacyGl` calls them only while its context is current.
                unsafe {
                    Self {
                        $($field: std::mem::transmute::<
                            *const c_void,
                            extern "system" fn($($argument),*) $(-> $result)?,
                        >(address($name)),)*
                    }
                }
            }
        }
    };
}

functions! {
    push = c"glPushMatrix": fn();
    pop = c"glPopMatrix": fn();
    load_identity = c"glLoadIdentity": fn();
    load = c"glLoadMatrixf": fn(&[f32; 16]);
    multiply = c"glMultMatrixf": fn(&[f32; 16]);
    translate = c"glTranslatef": fn(f32, f32, f32);
    rotate = c"glRotatef": fn(f32, f32, f32, f32);
    scale = c"glScalef": fn(f32, f32, f32);
    frustum = c"glFrustum": fn(f64, f64, f64, f64, f64, f64);
    ortho = c"glOrtho": fn(f64, f64, f64, f64, f64, f64);
    get_floats = c"glGetFloatv": fn(u32, &mut [f32; 16]);
    get_integer = c"glGetIntegerv": fn(u32, &mut i32);
    get_error = c"glGetError": fn() -> u32;
}

/// A context that is current on this thread. Make one at a time on each.
pub struct LegacyGl {
    gl: Functions,
    _context: PossiblyCurrentContext,
}

impl LegacyGl {
    /// Panics where there is no OpenGL, so that no test passes without it.
    pub fn new() -> Self {
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_surface_type(ConfigSurfaceTypes::empty());
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(2, 1))))
            .with_profile(GlProfile::Compatibility);
        // SAFETY: neither the template nor the attributes name a window.
        let context = unsafe {
            let config = DISPLAY.find_configs(template.build()).expect(CURE).next();
            DISPLAY.create_context(&config.expect(CURE), &attributes.build(None))
        };
        Self {
            _context: context.expect(CURE).make_current_surfaceless().expect(CURE),
            gl: Functions::load(),
        }
    }

    pub fn push(&self) {
        (self.gl.push)();
    }

    pub fn pop(&self) {
        (self.gl.pop)();
    }

    pub fn load_identity(&self) {
        (self.gl.load_identity)();
    }

    pub fn load(&self, matrix: Mat4) {
        (self.gl.load)(&matrix.to_cols_array());
    }

    pub fn multiply(&self, matrix: Mat4) {
        (self.gl.multiply)(&matrix.to_cols_array());
    }

    pub fn translate(&self, offset: Vec3) {
        (self.gl.translate)(offset.x, offset.y, offset.z);
    }

    pub fn rotate(&self, degrees: f32, axis: Vec3) {
        (self.gl.rotate)(degrees, axis.x, axis.y, axis.z);
    }

    pub fn scale(&self, factors: Vec3) {
        (self.gl.scale)(factors.x, factors.y, factors.z);
    }

    pub fn frustum(&self, sides: [f32; 6]) {
        let [left, right, bottom, top, near, far] = sides.map(f64::from);
        (self.gl.frustum)(left, right, bottom, top, near, far);
    }

    pub fn ortho(&self, sides: [f32; 6]) {
        let [left, right, bottom, top, near, far] = sides.map(f64::from);
        (self.gl.ortho)(left, right, bottom, top, near, far);
    }

    pub fn perspective(&self, lens: [f32; 4]) {
        let [degrees, aspect, near, far] = lens.map(f64::from);
        let f = 1.0 / (degrees.to_radians() / 2.0).tan();
        self.multiply_rows([
            [f / aspect, 0.0, 0.0, 0.0],
            [0.0, f, 0.0, 0.0],
            [
                0.0,
                0.0,
                (far + near) / (near - far),
                2.0 * far * near / (near - far),
            ],
            [0.0, 0.0, -1.0, 0.0],
        ]);
    }

    pub fn look_at(&self, eye: Vec3, target: Vec3, up: Vec3) {
        let f = (target - eye).as_dvec3().normalize();
        let s = f.cross(up.as_dvec3()).normalize();
        let u = s.cross(f);
        self.multiply_rows([
            [s.x, s.y, s.z, 0.0],
            [u.x, u.y, u.z, 0.0],
            [-f.x, -f.y, -f.z, 0.0],
            [0.0, 0.0, 0.0, 1.0],
        ]);
        self.translate(-eye);
    }

    fn multiply_rows(&self, rows: [[f64; 4]; 4]) {
        self.multiply(DMat4::from_cols_array_2d(&rows).transpose().as_mat4());
    }

    pub fn top(&self) -> Mat4 {
        let mut numbers = [f32::NAN; 16];
        (self.gl.get_floats)(MODELVIEW_MATRIX, &mut numbers);
        Mat4::from_cols_array(&numbers)
    }

    pub fn depth(&self) -> usize {
        let mut depth = 0;
        (self.gl.get_integer)(MODELVIEW_STACK_DEPTH, &mut depth);
        depth as usize
    }

    /// `glGetError`: the code of the first call refused since the last time of asking, if any.
    pub fn error(&self) -> Option<u32> {
        Some((self.gl.get_error)()).filter(|&code| code != 0)
    }
}
