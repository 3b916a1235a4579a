//! The studio in a browser's tab. The page runs the event loop, and calls this.

mod arrivals;
mod opening;
mod sharing;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use glam::UVec2;
use web_time::Instant;

pub(crate) use arrivals::{Arrivals, files_to_fetch};

use super::Studio;
use super::document::Document;
pub(crate) use super::prompt::BrowserRequest;
use super::screen::{Screen, Surface};
use super::session::Session;
pub(crate) use super::session::{KeyPress, KeyUse};
use super::workspace::{Notice, Workspace};
use crate::format::without_supporting_files;
use crate::render::{Gpu, RenderError};
use crate::scene::Scene;

/// The browser paces the frames, so the screen's own limit is set above any display's rate.
const MILLIHERTZ: u32 = 240_000;

pub(crate) struct Tab {
    session: Session,
    /// The workspace's revision at which it opened the robot, because nothing else was asked for.
    placeholder: Option<u64>,
}

impl Tab {
    /// Goes on with an `earlier` visit, or else opens what the link of the `address` names, or else what has
    /// `arrived` with the page, or else the robot.
    pub(crate) fn new(arrived: Arrivals, address: &str, earlier: Option<&str>) -> Self {
        let workspace =
            Workspace::new(Studio::new(Scene::empty())).expect("the default view names nothing");
        let mut tab = Self {
            session: Session::new(workspace),
            placeholder: None,
        };
        if let Err(error) = tab.open_address(arrived, address, earlier) {
            tab.tell(error.to_string(), true);
        }
        tab
    }

    /// Draws with `gpu` from now on, or with `None` lets go of a context that is lost.
    pub(crate) fn draw_with(&mut self, gpu: Option<Gpu>) -> Result<(), RenderError> {
        self.session.screen = None;
        if let Some(gpu) = gpu {
            self.session
                .show_on(Screen::new(Rc::new(gpu), Some(MILLIHERTZ))?);
        }
        Ok(())
    }

    /// The factor by which the user has enlarged the panels.
    pub(crate) fn zoom_factor(&self) -> f32 {
        (self.session.screen.as_ref()).map_or(1.0, |screen| screen.egui.zoom_factor())
    }

    pub(crate) fn take_key(&mut self, key: &KeyPress<'_>) -> KeyUse {
        self.session.take_key(key)
    }

    /// Call it before any input.
    pub(crate) fn wake(&mut self) {
        self.session.wake();
    }

    /// Draws a frame of `size` pixels, unless there is no context.
    pub(crate) fn draw(
        &mut self,
        mut input: egui::RawInput,
        size: UVec2,
        scale_factor: f32,
    ) -> egui::PlatformOutput {
        self.session.begin_frame();
        let Session {
            workspace,
            screen: Some(screen),
            ..
        } = &mut self.session
        else {
            return egui::PlatformOutput::default();
        };
        screen.serve_job(workspace);
        input.max_texture_side = Some(screen.largest_texture());
        screen.draw(
            workspace,
            input,
            &Surface {
                size,
                scale_factor,
                present: &|| Ok(()),
            },
        )
    }

    /// How long until the next frame is due, unless nothing is going to change.
    pub(crate) fn next_draw(&self) -> Option<Duration> {
        let (workspace, screen) = (&self.session.workspace, self.session.screen.as_ref()?);
        let due = screen
            .next_draw(workspace)
            .map(|due| due.saturating_duration_since(Instant::now()));
        workspace.job.as_ref().map(|_| Duration::ZERO).or(due)
    }

    pub(crate) fn title(&self) -> String {
        self.session.workspace.title()
    }

    /// The errors and the notice that are on show, as text for a screen reader.
    pub(crate) fn status(&self) -> String {
        let workspace = &self.session.workspace;
        let errors = workspace
            .load_error
            .iter()
            .chain(workspace.unreadable().map(|own| &own.error));
        let notice = workspace
            .notice
            .iter()
            .map(|(Notice::Done(text) | Notice::Failed(text))| text.clone());
        Vec::from_iter(errors.map(ToString::to_string).chain(notice)).join("\n")
    }

    pub(crate) fn take_request(&mut self) -> Option<BrowserRequest> {
        self.session.workspace.browser_request.take()
    }

    /// Shows something that the browser has to say.
    pub(crate) fn tell(&mut self, text: String, is_failure: bool) {
        let notice = if is_failure {
            Notice::Failed
        } else {
            Notice::Done
        };
        self.session.workspace.notice = Some(notice(text));
    }

    /// Opens files that were dropped, or else picked.
    pub(crate) fn open(&mut self, arrived: Arrivals, were_dropped: bool) {
        self.wake();
        // A take that is dropped on a new page is meant to be seen, and not to be played on the robot.
        let may_be_motion = were_dropped && !self.shows_placeholder();
        match arrived.store() {
            Ok(files) if files.is_empty() => self.tell("That holds no file.".to_owned(), true),
            Ok(files) if self.completes_figure(&files) => {
                self.tell("The figure now has these files.".to_owned(), false)
            }
            Ok(files) if may_be_motion => self.session.workspace.drop_files(files),
            Ok(files) => self
                .session
                .workspace
                .request_files(without_supporting_files(files)),
            Err(error) => self.tell(error.to_string(), true),
        }
    }

    /// Whether the open figure lacked `files`, such as its meshes, and has now found them.
    fn completes_figure(&mut self, files: &[PathBuf]) -> bool {
        let workspace = &mut self.session.workspace;
        let warnings = |workspace: &Workspace| {
            let document = workspace.document.as_ref();
            let is_another = |own: &&Document| {
                files
                    .iter()
                    .all(|file| own.files.iter().all(|open| !open.starts_with(file)))
            };
            document
                .filter(is_another)
                .map_or(0, |own| own.warnings().len())
        };
        let before = warnings(workspace);
        if before > 0 {
            workspace.reload(true);
        }
        warnings(workspace) < before
    }

    fn shows_placeholder(&self) -> bool {
        let workspace = &self.session.workspace;
        self.placeholder == Some(workspace.revision) && !workspace.history.can_undo()
    }
}
