//! The desktop's event loop: passes input to the workspace, and draws when something has changed. It sleeps
//! while playback is paused and there is no input.

mod system;
mod watcher;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use super::StudioError;
use super::document::Document;
use super::prompt::{PendingAction, Prompt};
use super::screen::{Screen, Surface};
use super::session::{KeyPress, KeyUse, Session};
use super::workspace::Workspace;
use crate::render::{Gpu, NoEventLoop, RenderError, with_event_loop};
use system::{Desktop, DesktopEvent};

/// An editor may save in several steps, so wait until a file has been unchanged for this long.
const RELOAD_DELAY: Duration = Duration::from_millis(120);

pub(super) fn run(mut workspace: Workspace, [width, height]: [u32; 2]) -> Result<(), StudioError> {
    workspace.keep_drafts_in(system::drafts_folder());
    system::check_display().map_err(StudioError::NoDisplay)?;
    let no_display = |error: NoEventLoop| StudioError::NoDisplay(system::explain(&error));
    with_event_loop(|events| {
        let attributes = Window::default_attributes()
            .with_title(workspace.title())
            .with_inner_size(LogicalSize::new(width, height));
        let (gpu, window) = Gpu::with_window(events, attributes)?;
        let mut app = App::new(
            workspace,
            Rc::new(gpu),
            window,
            Desktop::new(events.create_proxy()),
        );
        events
            .run_app_on_demand(&mut app)
            .map_err(|error| no_display(error.into()))?;
        app.failure.map_or(Ok(()), |failure| Err(failure.into()))
    })
    .map_err(no_display)?
}

struct App {
    session: Session,
    /// Turns the window's events into the panels' input. `None` until the event loop runs.
    input: Option<egui_winit::State>,
    title: String,
    gpu: Rc<Gpu>,
    window: Arc<Window>,
    desktop: Desktop,
    modifiers: ModifiersState,
    reload_at: Option<Instant>,
    dropped: Vec<PathBuf>,
    watching: Vec<PathBuf>,
    /// The revision that `watching` was last compared with.
    revision: Option<u64>,
    dialog_offered: bool,
    failure: Option<RenderError>,
}

impl App {
    fn new(workspace: Workspace, gpu: Rc<Gpu>, window: Arc<Window>, desktop: Desktop) -> Self {
        Self {
            session: Session::new(workspace),
            input: None,
            title: String::new(),
            gpu,
            window,
            desktop,
            modifiers: ModifiersState::empty(),
            reload_at: None,
            dropped: Vec::new(),
            watching: Vec::new(),
            revision: None,
            dialog_offered: false,
            failure: None,
        }
    }

    fn open_screen(&mut self, events: &ActiveEventLoop) -> Result<(), RenderError> {
        let monitor = self.window.current_monitor();
        let millihertz = monitor.and_then(|monitor| monitor.refresh_rate_millihertz());
        let screen = Screen::new(Rc::clone(&self.gpu), millihertz)?;
        self.input = Some(egui_winit::State::new(
            screen.egui.clone(),
            egui::ViewportId::ROOT,
            events,
            Some(self.window.scale_factor() as f32),
            None,
            Some(screen.largest_texture()),
        ));
        self.session.show_on(screen);
        Ok(())
    }

    fn redraw(&mut self) {
        self.session.begin_frame();
        let Session {
            workspace, screen, ..
        } = &mut self.session;
        let (Some(screen), Some(input), window) = (screen, &mut self.input, &self.window) else {
            return;
        };
        let surface = Surface {
            size: UVec2::from(<[u32; 2]>::from(window.inner_size())),
            scale_factor: window.scale_factor() as f32,
            present: &|| {
                window.pre_present_notify();
                self.gpu.show_frame()
            },
        };
        if surface.size.min_element() > 0 && window.is_minimized() != Some(true) {
            let output = screen.draw(workspace, input.take_egui_input(window), &surface);
            input.handle_platform_output(window, output);
        } else {
            screen.count_frame();
        }
        let title = screen.title(workspace);
        if title != self.title {
            window.set_title(&title);
            self.title = title;
        }
    }

    /// Handles a key, and returns whether it was consumed. The panels must receive every release, or
    /// they would think that a key is still down.
    fn take_key(&mut self, event: &KeyEvent) -> bool {
        if event.state == ElementState::Released {
            return false;
        }
        if self.session.has_unseen_input {
            self.redraw();
        }
        let control = self.modifiers.control_key()
            || (cfg!(target_os = "macos") && self.modifiers.super_key());
        let used = self.session.take_key(&KeyPress {
            name: &key_name(event),
            held: [
                control,
                self.modifiers.alt_key(),
                self.modifiers.shift_key(),
            ],
            is_repeat: event.repeat,
        });
        if used == KeyUse::Performed {
            self.window.request_redraw();
        }
        used != KeyUse::ForPanels
    }

    fn handle_desktop_events(&mut self) {
        for event in self.desktop.events() {
            match event {
                DesktopEvent::FileChanged => self.reload_at = Some(Instant::now() + RELOAD_DELAY),
                DesktopEvent::Chosen(asked, files) => {
                    self.session.workspace.answer_from_dialog(&asked, files);
                    self.window.request_redraw();
                }
            }
        }
        if self
            .reload_at
            .take_if(|due| *due <= Instant::now())
            .is_some()
        {
            // Watch again before reading, in case a folder was deleted or made.
            self.watch_files();
            self.session.workspace.files_changed();
            // Even a reload that fails may name more files to watch.
            self.revision = None;
            self.window.request_redraw();
        }
        if !self.dropped.is_empty() {
            self.session
                .workspace
                .drop_files(std::mem::take(&mut self.dropped));
            self.window.request_redraw();
        }
    }

    fn watch_files(&mut self) {
        self.watching = self
            .session
            .workspace
            .document
            .iter()
            .flat_map(Document::sources)
            .cloned()
            .collect();
        self.desktop.watch(self.watching.iter());
    }

    fn sync_desktop(&mut self) {
        let is_revised = self.revision.replace(self.session.workspace.revision)
            != Some(self.session.workspace.revision);
        if is_revised
            && !self
                .session
                .workspace
                .document
                .iter()
                .flat_map(Document::sources)
                .eq(&self.watching)
        {
            self.watch_files();
        }
        let asking = self.session.workspace.prompt.as_ref().filter(|prompt| {
            matches!(
                prompt,
                Prompt::Open { .. } | Prompt::SaveAs { .. } | Prompt::Output { .. }
            )
        });
        if let Some(prompt) = asking.filter(|_| !self.dialog_offered) {
            self.desktop.offer_dialog(prompt.clone());
        }
        self.dialog_offered = asking.is_some();
    }
}

/// The key's name in the bindings. On a non-Latin layout, it uses the physical key's position.
fn key_name(event: &KeyEvent) -> String {
    match (&event.logical_key, event.physical_key) {
        (Key::Named(named), _) => format!("{named:?}").replace("Arrow", ""),
        (Key::Character(letter), PhysicalKey::Code(code)) if !letter.is_ascii() => {
            format!("{code:?}").replace("Key", "")
        }
        (other, _) => other.to_text().unwrap_or_default().to_owned(),
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.input.is_none() {
            self.failure = self.open_screen(events).err();
            self.window.request_redraw();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.session.wake();
        match &event {
            WindowEvent::RedrawRequested => return self.redraw(),
            // Keys that were already down when the window got the focus were meant for another
            // window.
            WindowEvent::KeyboardInput {
                is_synthetic: true, ..
            } => return,
            WindowEvent::KeyboardInput { event, .. } if self.take_key(event) => return,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::MouseInput { .. } => {
                // A slider misses a press and a release that reach it in the same frame.
                if self.session.has_unseen_input {
                    self.redraw();
                }
                self.session.has_unseen_input = true;
            }
            WindowEvent::CloseRequested => self.session.workspace.request(PendingAction::Close),
            WindowEvent::Destroyed => self.session.workspace.closed = true,
            WindowEvent::DroppedFile(file) => self.dropped.push(file.clone()),
            WindowEvent::Resized(size) => {
                if let Some((width, height)) =
                    NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height))
                {
                    self.gpu.resize_window(width, height);
                }
            }
            _ => {}
        }
        if self
            .input
            .as_mut()
            .is_some_and(|input| input.on_window_event(&self.window, &event).repaint)
        {
            self.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.handle_desktop_events();
        self.sync_desktop();
        if self.session.workspace.closed || self.failure.is_some() {
            return events.exit();
        }
        if let Some(screen) = self
            .session
            .screen
            .as_mut()
            .filter(|_| self.session.workspace.job.is_some())
        {
            screen.serve_job(&mut self.session.workspace);
            self.window.request_redraw();
            return events.set_control_flow(ControlFlow::Poll);
        }
        let mut draw_at = self
            .session
            .screen
            .as_ref()
            .and_then(|screen| screen.next_draw(&self.session.workspace));
        if draw_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.window.request_redraw();
        }
        let wake_at = draw_at.into_iter().chain(self.reload_at).min();
        events.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.session.workspace.cancel_job();
        (self.session.screen, self.input) = (None, None);
        self.window.set_visible(false);
    }
}
