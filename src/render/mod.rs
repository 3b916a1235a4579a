//! From a draw list to pixels, through OpenGL 3.3 core or WebGL 2. No other module calls OpenGL.
//!
//! A picture is drawn in this order: the shadow maps, the floor, the figure, and the overlays. The
//! figure has a layer of its own: opaque parts in instanced batches, and then translucent parts from
//! back to front. Lighting is computed in linear colour and stored as sRGB. The window and
//! [`Renderer`] draw through the same code.
#![expect(unsafe_code, reason = "every OpenGL call is unsafe")]

mod batch;
mod cache;
#[cfg_attr(target_family = "wasm", path = "webgl.rs")]
mod context;
mod decor;
mod details;
mod device;
mod draw_state;
mod framebuffer;
mod frustum;
mod layer;
mod mesh;
mod object;
#[cfg(not(target_family = "wasm"))]
#[cfg_attr(any(windows, target_os = "macos"), path = "hidden_window.rs")]
mod offscreen;
mod painter;
mod pass;
mod program;
mod quality;
mod region;
mod shadows;
mod state;
mod surfaces;
mod tables;
mod target;
mod text;
mod tools;
#[cfg(not(target_family = "wasm"))]
#[cfg(any(feature = "studio", windows, target_os = "macos"))]
mod window;

use std::rc::Rc;

use glam::{UVec2, Vec3};

pub(crate) use context::Gpu;
pub(crate) use painter::Painter;
pub(crate) use quality::Settings;
pub(crate) use region::Region;
#[cfg(feature = "python")]
pub(crate) use window::IS_MAIN_THREAD;
#[cfg(all(feature = "studio", not(target_family = "wasm")))]
pub(crate) use window::{NoEventLoop, with_event_loop};

use crate::shape::Color;
use crate::shot::{DrawList, Quality};

/// WebGL 2 is OpenGL ES 3.0. It has no multisample textures, and always converts to and from sRGB.
const IS_WEBGL: bool = cfg!(target_family = "wasm");
/// The most pixels along a side of a picture.
const MAX_SIDE: u32 = 16_384;
/// A large picture is drawn in square tiles of this side, so that the multisample buffers fit any
/// GPU's memory.
const TILE: u32 = 2048;

/// Why nothing could be drawn.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}; {}", self.cause(), self.cure())]
#[non_exhaustive]
pub enum RenderError {
    /// The machine offers no OpenGL 3.3. The text is the system's reason.
    NoOpenGl(String),
    /// The picture is too large.
    TooLarge(u32, u32),
    /// The driver refused something that OpenGL 3.3 promises, or ran out of memory.
    Driver(String),
    /// There is no graphics device with this number. The list has the names of those that exist.
    NoSuchDevice(usize, Vec<String>),
    /// On macOS and Windows, a renderer can only be made on the main thread.
    NotMainThread,
}

impl RenderError {
    /// What is wrong.
    pub fn cause(&self) -> String {
        match self {
            Self::NoOpenGl(reason) => format!("OpenGL 3.3 is not available ({reason})"),
            Self::TooLarge(width, height) => {
                format!("{width}x{height} exceeds the limit of 16,384 pixels a side")
            }
            Self::Driver(reason) => format!("the OpenGL driver failed: {reason}"),
            Self::NoSuchDevice(index, names) => {
                let listed: Vec<String> = names
                    .iter()
                    .enumerate()
                    .map(|(index, name)| format!("{index} is {name}"))
                    .collect();
                format!(
                    "there is no graphics device {index} ({})",
                    listed.join("; ")
                )
            }
            Self::NotMainThread => {
                "on this system, OpenGL can only be started from the main thread".to_owned()
            }
        }
    }

    /// What to do about it.
    pub fn cure(&self) -> &str {
        match self {
            Self::NoOpenGl(reason) => context::cure(reason),
            Self::NoSuchDevice(..) => "choose one of those",
            Self::NotMainThread => "make the renderer there, and send it the draw lists",
            Self::TooLarge(..) => "choose a smaller size",
            Self::Driver(_) => "try a smaller size, or update the driver",
        }
    }
}

/// A drawn picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    size: [u32; 2],
    rgba: Vec<u8>,
}

impl Picture {
    /// The width and the height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Four bytes a pixel, the top row first: sRGB, and straight (not premultiplied) alpha.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

/// Draws pictures without a display. It stays on the thread that made it.
///
/// ```
/// use manikin::{Shot, View, format, render::Renderer};
///
/// let scene = format::load(&["demo:robot"], &Default::default())?.scene;
/// let shot = Shot::new(scene, View::default(), [320, 240])?;
/// let picture = Renderer::new()?.render(&shot.draw_list(0.0))?;
/// assert_eq!(picture.rgba().len(), 320 * 240 * 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer {
    painter: Painter,
    device_name: String,
    passed_over: Option<RenderError>,
    /// The pixels of one tile, as OpenGL gives them.
    tile: Vec<u8>,
}

impl Renderer {
    /// Opens an OpenGL context, on a GPU if there is one.
    ///
    /// # Errors
    /// [`RenderError::NoOpenGl`] if the machine has no driver for OpenGL 3.3.
    pub fn new() -> Result<Self, RenderError> {
        Self::open(None)
    }

    /// Opens a context on one graphics device, so that parallel jobs can each have their own. They
    /// count from 0, with software renderers last. macOS and Windows have only device 0.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if there is no such device.
    pub fn on_device(index: usize) -> Result<Self, RenderError> {
        Self::open(Some(index))
    }

    #[cfg(target_family = "wasm")]
    fn open(_device: Option<usize>) -> Result<Self, RenderError> {
        Err(RenderError::NoOpenGl(
            "a browser draws only on a canvas".to_owned(),
        ))
    }

    #[cfg(not(target_family = "wasm"))]
    fn open(device: Option<usize>) -> Result<Self, RenderError> {
        let (gpu, passed_over) = offscreen::open(device)?;
        Ok(Self {
            passed_over,
            ..Self::on(Rc::new(gpu))?
        })
    }

    /// Draws with a context that is already open, such as a window's.
    pub(crate) fn on(gpu: Rc<Gpu>) -> Result<Self, RenderError> {
        Ok(Self {
            device_name: gpu.name(),
            painter: Painter::new(gpu)?,
            passed_over: None,
            tile: Vec::new(),
        })
    }

    /// What the driver calls the device that draws.
    pub fn device_name(&self) -> &str {
        &self.device_name
    }

    /// Why [`new`](Self::new) could not use the first device, if it had to fall back on another.
    pub fn passed_over(&self) -> Option<&RenderError> {
        self.passed_over.as_ref()
    }

    /// Draws one picture.
    ///
    /// # Errors
    /// If a side has more than 16,384 pixels, or the driver fails.
    pub fn render(&mut self, list: &DrawList) -> Result<Picture, RenderError> {
        let [width, height] = list.size();
        if width.max(height) > MAX_SIDE {
            return Err(RenderError::TooLarge(width, height));
        }
        let [red, green, blue] = list.background.map_or([0; 3], Color::to_bytes);
        let background = [red, green, blue, 255 * u8::from(list.background.is_some())];
        let mut picture = Picture {
            size: [width, height],
            rgba: vec![background; width as usize * height as usize].into_flattened(),
        };
        if list.panels.is_empty() {
            self.draw(list, UVec2::ZERO, &mut picture)?;
        }
        for (corner, panel) in &list.panels {
            self.draw(panel, *corner, &mut picture)?;
        }
        if list.background.is_none() {
            (picture.rgba.as_chunks_mut().0.iter_mut()).for_each(unpremultiply);
        }
        Ok(picture)
    }

    /// Draws `list` into `picture`, with its top left corner at `place`.
    fn draw(
        &mut self,
        list: &DrawList,
        place: UVec2,
        picture: &mut Picture,
    ) -> Result<(), RenderError> {
        let (whole, settings) = (UVec2::from(list.size()), Settings::of(list, Quality::Full));
        // The picture must not depend on which levels happen to be ready.
        if settings.simplifies() {
            self.painter.simplify(list);
        }
        let size = whole.min(UVec2::splat(TILE / settings.supersampling));
        for y in (0..whole.y).step_by(size.y as usize) {
            for x in (0..whole.x).step_by(size.x as usize) {
                // The last tile overlaps its neighbour, so that all have one size.
                let corner = UVec2::new(x, y).min(whole - size);
                (self
                    .painter
                    .paint(list, Region { corner, size }, settings)?)
                .read(&mut self.tile);
                // OpenGL counts rows from the bottom.
                let top = place.y + whole.y - corner.y - size.y;
                let rows = picture.rgba.chunks_exact_mut(picture.size[0] as usize * 4);
                let tile_rows = self.tile.rchunks_exact(size.x as usize * 4);
                for (row, pixels) in rows.skip(top as usize).zip(tile_rows) {
                    row[(place.x + corner.x) as usize * 4..][..pixels.len()]
                        .copy_from_slice(pixels);
                }
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Renderer").finish_non_exhaustive()
    }
}

/// Converts a pixel from premultiplied alpha, which blending leaves, to straight alpha.
fn unpremultiply(pixel: &mut [u8; 4]) {
    let [red, green, blue, alpha] = *pixel;
    if (1..255).contains(&alpha) {
        let linear = Color::hex(u32::from_be_bytes([0, red, green, blue])).to_linear() * 255.0
            / f32::from(alpha);
        let straight = Color::from_linear(linear.min(Vec3::ONE));
        pixel[..3].copy_from_slice(&straight.to_bytes());
    }
}
