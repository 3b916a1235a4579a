//! The window: watch a figure, step its frames and its stack calls, pose it, key it and save it.
//!
//! All logic lives in the workspace, which is plain state that a test can drive without a window.
//! The panels only show that state and request changes to it.

mod action;
mod alterations;
mod bindings;
#[cfg(browser)]
pub(crate) mod browser;
mod browsing;
mod canvas;
mod clipboard;
mod copying;
mod correction;
mod debugger;
#[cfg(not(browser))]
mod desktop;
mod document;
mod drafts;
mod drag;
mod editing;
mod files;
mod findings;
mod folder;
mod gizmos;
mod handles;
mod history;
#[cfg_attr(browser, path = "browser/job.rs")]
mod job;
mod keyboard;
mod keying;
mod link;
mod marks;
mod meter;
mod motions;
mod output;
mod panels;
mod playback;
mod prompt;
mod recovery;
mod resolution;
mod rounding;
mod screen;
mod session;
mod shown;
#[cfg(test)]
mod tests;
mod typing;
mod work;
mod workspace;

#[cfg(all(target_family = "wasm", not(browser)))]
compile_error!("in a browser, the window needs the feature \"web\"");

use std::path::Path;

pub use canvas::Canvas;
use canvas::FrameCallback;
use document::Document;
use folder::Folder;
use playback::Position;

use crate::clip::Completion;
use crate::figure::{Pose, UnknownName};
use crate::file::Diagnostic;
use crate::format::LoadOptions;
use crate::render::RenderError;
use crate::scene::Scene;
use crate::shot::View;
use crate::stack::StackError;

/// Why the window could not open, or had to close.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StudioError {
    /// There is no display. The text says what is missing.
    #[error("no window can be opened: {0}")]
    NoDisplay(String),
    /// OpenGL is missing or failed.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// The view names a camera or a node that the scene does not have.
    #[error(transparent)]
    View(#[from] UnknownName),
}

type OnComplete = Box<dyn FnMut(&Completion, &mut Scene)>;

/// A builder for the window.
///
/// ```no_run
/// use manikin::studio::Studio;
///
/// Studio::open(&["demo:robot"], &Default::default())?.paused_at(12).run()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "run it"]
pub struct Studio {
    scene: Scene,
    /// The files behind the scene, unless it was built in code.
    document: Option<Document>,
    folder: Option<Folder>,
    view: View,
    size: [u32; 2],
    paused_at: Option<Position>,
    callback: Option<FrameCallback>,
    on_complete: Option<OnComplete>,
}

impl Studio {
    /// A window on a scene that was built in code. It can be posed, but has no file for keys.
    pub fn new(scene: Scene) -> Self {
        Self {
            scene,
            document: None,
            folder: None,

            view: View::default(),
            size: [1280, 720],
            paused_at: None,
            callback: None,
            on_complete: None,
        }
    }

    /// A window on files, as [`load`](crate::format::load) reads them. It reloads them when they
    /// change. Given a folder, it lists the [figures in it](crate::format::find_figures), and shows the
    /// first that can be read.
    ///
    /// # Errors
    /// If the files cannot be read, or the folder has no figure that can.
    pub fn open(files: &[impl AsRef<Path>], options: &LoadOptions) -> Result<Self, Diagnostic> {
        let files: Vec<_> = files.iter().map(|file| file.as_ref().to_owned()).collect();
        let mut folder = Folder::search(&files, options)?;
        let (document, scene) = match &mut folder {
            Some(folder) => folder.open_first()?,
            None => Document::open(files, options.clone())?,
        };
        Ok(Self {
            document: Some(document),
            folder,
            ..Self::new(scene)
        })
    }

    /// The problems in the files that were repaired or ignored. The window lists them too.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.document.as_ref().map_or(&[], Document::warnings)
    }

    /// The [notes](crate::format::Loaded::notes) of retargeting and of edits.
    pub fn notes(&self) -> &[String] {
        self.document.as_ref().map_or(&[], Document::notes)
    }

    /// The scene that the window will open with.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// Sets the camera and the overlays to open with.
    pub fn view(self, view: View) -> Self {
        Self { view, ..self }
    }

    /// Sets the width and the height, in the screen's logical pixels. The default is 1280 by 720.
    pub fn size(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }

    /// Opens paused at `frame`, and not playing.
    pub fn paused_at(self, frame: u64) -> Self {
        Self {
            paused_at: Some(Position::Frame(frame)),
            ..self
        }
    }

    /// Opens paused at a time in seconds, which may lie between two frames.
    pub fn paused_at_time(self, seconds: f64) -> Self {
        Self {
            paused_at: Some(Position::Time(seconds)),
            ..self
        }
    }

    /// Lets `pose` change the pose of every frame, given its time in seconds. It may be called with
    /// any time in any order, as when stepping back or fitting the camera.
    pub fn posed_by(self, pose: impl Fn(&mut Pose, f64) + 'static) -> Self {
        Self {
            callback: Some(FrameCallback::Pose(Box::new(pose))),
            ..self
        }
    }

    /// Calls `react` once for each clip or step that completes. It may change the scene, such as
    /// by [playing](Scene::play) another clip, which then starts at its frame 0.
    pub fn on_complete(self, react: impl FnMut(&Completion, &mut Scene) + 'static) -> Self {
        Self {
            on_complete: Some(Box::new(react)),
            ..self
        }
    }

    /// Opens the window, and returns when it is closed. Call it on the main thread.
    ///
    /// # Errors
    /// If there is no display or no OpenGL 3.3, or the view names something that is not there.
    #[cfg(not(browser))]
    pub fn run(self) -> Result<(), StudioError> {
        let size = self.size;
        desktop::run(workspace::Workspace::new(self)?, size)
    }
}

impl std::fmt::Debug for Studio {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Studio")
            .field("view", &self.view)
            .finish_non_exhaustive()
    }
}

/// Opens a window on whatever `draw` draws, with no scene graph: push, rotate, draw a shape, pop.
/// `draw` gets the time in seconds, and may be called with any time in any order.
///
/// ```no_run
/// use manikin::{Shape, glam::Vec3};
///
/// let cube = Shape::cuboid(Vec3::ONE);
/// manikin::studio::sketch(move |canvas, seconds| {
///     canvas.rotate(45.0 * seconds as f32, Vec3::Y);
///     canvas.draw(&cube);
///     Ok(())
/// })?;
/// # Ok::<(), manikin::studio::StudioError>(())
/// ```
///
/// # Errors
/// As [`Studio::run`]. An error from `draw`, such as a pop too many, shows in the window.
#[cfg(not(browser))]
pub fn sketch(
    draw: impl Fn(&mut Canvas, f64) -> Result<(), StackError> + 'static,
) -> Result<(), StudioError> {
    Studio {
        callback: Some(FrameCallback::Sketch(Box::new(draw))),
        ..Studio::new(Canvas::default().into_scene())
    }
    .run()
}
