//! The WebAssembly half of the web page. `page.mjs` beside this file is the other: it has the event loop,
//! and does what needs the browser. Events and answers cross as JSON.

mod input;

use std::path::{Path, PathBuf};

use glam::UVec2;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use crate::file::archive::with_slashes;
use crate::file::{Store, page_disk};
use crate::render::Gpu;
use crate::studio::browser::{Arrivals, BrowserRequest, Tab, files_to_fetch};
use input::Input;

/// Files on their way to the page.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Arrivals);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file that the user has dropped or picked.
    pub fn given(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.given.push((path.into(), bytes));
    }

    /// Adds a file that `?open=` names.
    pub fn fetched(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.fetched.push((path.into(), bytes));
    }

    /// Adds a file of the user's that was kept over a reload.
    pub fn kept(&mut self, path: &str, bytes: Vec<u8>) {
        self.0.kept.push((path.into(), bytes));
    }

    /// Adds the zip file that an exported page holds.
    pub fn scene(&mut self, bytes: Vec<u8>) {
        self.0.scene = bytes;
    }

    /// The paths on the site that those may need.
    pub fn wanted(&self) -> Vec<String> {
        names(&files_to_fetch(&self.0.fetched))
    }
}

/// Puts a file of the site where a figure can find it, without opening it.
#[wasm_bindgen]
pub fn store_file(path: &str, bytes: &[u8]) {
    page_disk().insert(Path::new(path), bytes, false);
}

#[wasm_bindgen]
pub fn read_file(path: &str) -> Result<Vec<u8>, JsError> {
    Ok(Store::Disk.bytes(Path::new(path))?)
}

/// The bytes of the first of a frame's downloads that has not been taken.
#[wasm_bindgen]
pub fn take_download() -> Option<Vec<u8>> {
    let mut disk = page_disk();
    (!disk.downloads.is_empty()).then(|| disk.downloads.remove(0).1)
}

/// What the page must do after a frame.
#[derive(Serialize)]
struct FrameResult {
    title: String,
    status: String,
    /// The CSS name of the pointer's shape.
    cursor: &'static str,
    /// Where the text cursor is, while text is being typed.
    caret: Option<[f32; 2]>,
    copied: Option<String>,
    /// `files` or `folder` to open a picker, or `link` to copy one.
    request: Option<&'static str>,
    downloads: Vec<String>,
    /// The milliseconds until the next frame, if one is due.
    delay: Option<f64>,
}

#[wasm_bindgen]
pub struct Page {
    tab: Tab,
    input: Input,
}

#[wasm_bindgen]
impl Page {
    /// `viewer` is the page's own source, without a scene. `address` and `earlier` are links.
    #[wasm_bindgen(constructor)]
    pub fn new(
        viewer: &str,
        files: Files,
        address: &str,
        earlier: Option<String>,
        is_mac: bool,
    ) -> Self {
        page_disk().viewer = viewer.into();
        Self {
            tab: Tab::new(files.0, address, earlier.as_deref()),
            input: Input::new(is_mac),
        }
    }

    /// Draws with `context` from now on. Without one, it lets go of a context that is lost.
    pub fn draw_with(&mut self, context: Option<WebGl2RenderingContext>) -> Result<(), JsError> {
        Ok(self.tab.draw_with(context.map(Gpu::on_canvas))?)
    }

    /// Takes an [`input::Event`], and returns whether to prevent its default action.
    pub fn take_event(&mut self, event: &str) -> Result<bool, JsError> {
        Ok(self.input.take(serde_json::from_str(event)?, &mut self.tab))
    }

    /// Draws a frame of this many physical pixels, and returns a [`FrameResult`].
    pub fn draw(&mut self, width: u32, height: u32, scale_factor: f32) -> Result<String, JsError> {
        let (size, zoom) = (
            UVec2::new(width, height).max(UVec2::ONE),
            self.tab.zoom_factor(),
        );
        let panels = self.tab.draw(
            self.input.for_frame(size, scale_factor, zoom),
            size,
            scale_factor,
        );
        let copied = panels
            .commands
            .into_iter()
            .find_map(|command| match command {
                egui::OutputCommand::CopyText(text) => Some(text),
                _ => None,
            });
        let downloads = Vec::from_iter(page_disk().downloads.iter().map(|(path, _)| path.clone()));
        Ok(serde_json::to_string(&FrameResult {
            title: self.tab.title(),
            status: self.tab.status(),
            cursor: cursor_name(panels.cursor_icon),
            caret: panels.ime.map(|ime| (ime.cursor_rect.min * zoom).into()),
            copied,
            request: self.tab.take_request().map(|request| match request {
                BrowserRequest::PickFiles => "files",
                BrowserRequest::PickFolder => "folder",
                BrowserRequest::CopyLink => "link",
            }),
            downloads: names(&downloads),
            delay: self.tab.next_draw().map(|delay| delay.as_secs_f64() * 1e3),
        })?)
    }

    pub fn open(&mut self, files: Files, were_dropped: bool) {
        self.tab.open(files.0, were_dropped);
    }

    pub fn tell(&mut self, text: String, is_failure: bool) {
        self.tab.tell(text, is_failure);
    }

    /// If there can be none, the page shows why.
    pub fn link_to_share(&mut self) -> Option<String> {
        let link = self.tab.link_to_share();
        link.map_err(|why| self.tab.tell(format!("There is no link: {why}."), true))
            .ok()
    }

    pub fn link_to_return_to(&self) -> Option<String> {
        self.tab.link_to_return_to()
    }

    pub fn files_to_keep(&self) -> Result<Vec<String>, JsError> {
        Ok(names(&self.tab.files_to_keep().map_err(JsError::new)?))
    }

    /// It grows whenever a file is stored or replaced.
    pub fn file_changes(&self) -> u32 {
        page_disk().changes
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.tab.has_unsaved_edits()
    }
}

fn names(paths: &[PathBuf]) -> Vec<String> {
    paths.iter().map(|path| with_slashes(path)).collect()
}

fn cursor_name(icon: egui::CursorIcon) -> &'static str {
    use egui::CursorIcon::*;
    match icon {
        Text => "text",
        PointingHand => "pointer",
        Grab => "grab",
        Grabbing => "grabbing",
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => "ew-resize",
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => "ns-resize",
        _ => "default",
    }
}
