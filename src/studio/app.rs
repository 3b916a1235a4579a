//! The event loop: passes input to the workspace, and draws when something has changed. It sleeps
//! while playback is paused and there is no input.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window, WindowId};

use super::StudioError;
use super::action::Action;
use super::document::Document;
use super::prompt::{PendingAction, Prompt};
use super::screen::Screen;
use super::system::{self, Desktop, DesktopEvent};
use super::workspace::Workspace;
use crate::render::{Gpu, NoEventLoop, RenderError, with_event_loop};

/// An editor may save in several steps, so wait until a file has been unchanged for this long.
const RELOAD_DELAY: Duration = Duration::from_millis(120);
/// The longest time step, so that the clip does not jump ahead after a stall or a system sleep.
const LONGEST_TICK: Duration = Duration::from_secs(1);

pub(super) fn run(workspace: Workspace, [width, height]: [u32; 2]) -> Result<(), StudioError> {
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
    workspace: Workspace,
    /// `None` until the event loop runs.
    screen: Option<Screen>,
    gpu: Rc<Gpu>,
    window: Arc<Window>,
    desktop: Desktop,
    modifiers: ModifiersState,
    /// When the workspace's clock was last advanced.
    ticked: Instant,
    reload_at: Option<Instant>,
    dropped: Vec<PathBuf>,
    watching: Vec<PathBuf>,
    /// The revision that `watching` was last compared with.
    revision: Option<u64>,
    dialog_offered: bool,
    /// Whether a click or a key may have moved the focus since the panels were last laid out.
    focus_is_stale: bool,
    failure: Option<RenderError>,
}

impl App {
    fn new(workspace: Workspace, gpu: Rc<Gpu>, window: Arc<Window>, desktop: Desktop) -> Self {
        Self {
            workspace,
            screen: None,
            gpu,
            window,
            desktop,
            modifiers: ModifiersState::empty(),
            ticked: Instant::now(),
            reload_at: None,
            dropped: Vec::new(),
            watching: Vec::new(),
            revision: None,
            dialog_offered: false,
            focus_is_stale: false,
            failure: None,
        }
    }

    fn tick(&mut self) {
        let now = Instant::now();
        self.workspace.tick(
            (now - std::mem::replace(&mut self.ticked, now))
                .min(LONGEST_TICK)
                .as_secs_f64(),
        );
    }

    fn redraw(&mut self) {
        self.tick();
        self.focus_is_stale = false;
        if let Some(screen) = &mut self.screen {
            screen.draw(&mut self.workspace);
        }
    }

    /// Handles a key, and returns whether it was consumed. The panels get keys only while text is
    /// being typed, so the arrows step frames whatever was clicked last.
    fn take_key(&mut self, event: &KeyEvent) -> bool {
        if self.focus_is_stale {
            self.redraw();
        }
        let closes_a_menu = event.logical_key == Key::Named(NamedKey::Escape)
            && self.screen.as_ref().is_some_and(Screen::has_open_menu);
        let changes_file = matches!(
            event.logical_key,
            Key::Named(NamedKey::PageDown | NamedKey::PageUp)
        );
        if closes_a_menu
            || self.workspace.prompt.is_some()
            || self.screen.as_ref().is_some_and(Screen::is_typing) && !changes_file
        {
            self.focus_is_stale = matches!(
                event.logical_key,
                Key::Named(NamedKey::Enter | NamedKey::Escape | NamedKey::Tab)
            );
            return false;
        }
        let name = key_name(event);
        let control = self.modifiers.control_key()
            || (cfg!(target_os = "macos") && self.modifiers.super_key());
        let held = [
            control,
            self.modifiers.alt_key(),
            self.modifiers.shift_key(),
        ];
        let action = Action::of_key(&name, held).filter(|action| !event.repeat || action.repeats());
        if let Some(action) = action.filter(|_| event.state == ElementState::Pressed) {
            self.workspace.perform(action);
            // The next key may come before the next frame, and must find this one's effect.
            self.workspace.refresh();
            self.focus_is_stale = self.workspace.prompt.is_some() || action == Action::Search;
            self.window.request_redraw();
        }
        // The panels must receive every release, or they would think a key is still down.
        event.state == ElementState::Pressed
    }

    fn handle_desktop_events(&mut self) {
        for event in self.desktop.events() {
            match event {
                DesktopEvent::FileChanged => self.reload_at = Some(Instant::now() + RELOAD_DELAY),
                DesktopEvent::Chosen(asked, files) => {
                    self.workspace.answer_from_dialog(&asked, files);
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
            self.workspace.files_changed();
            // Even a reload that fails may name more files to watch.
            self.revision = None;
            self.window.request_redraw();
        }
        if !self.dropped.is_empty() {
            self.workspace.drop_files(std::mem::take(&mut self.dropped));
            self.window.request_redraw();
        }
    }

    fn watch_files(&mut self) {
        self.watching = self
            .workspace
            .document
            .iter()
            .flat_map(Document::sources)
            .cloned()
            .collect();
        self.desktop.watch(self.watching.iter());
    }

    fn sync_desktop(&mut self) {
        let is_revised =
            self.revision.replace(self.workspace.revision) != Some(self.workspace.revision);
        if is_revised
            && !self
                .workspace
                .document
                .iter()
                .flat_map(Document::sources)
                .eq(&self.watching)
        {
            self.watch_files();
        }
        let asking = self.workspace.prompt.as_ref().filter(|prompt| {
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
        if self.screen.is_none() {
            match Screen::new(events, Rc::clone(&self.gpu), Arc::clone(&self.window)) {
                Ok(screen) => self.screen = Some(screen),
                Err(failure) => self.failure = Some(failure),
            }
            self.ticked = Instant::now();
            self.window.request_redraw();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if !self.workspace.playback.is_playing() {
            self.ticked = Instant::now();
        }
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
                if self.focus_is_stale {
                    self.redraw();
                }
                self.focus_is_stale = true;
            }
            WindowEvent::CloseRequested => self.workspace.request(PendingAction::Close),
            WindowEvent::Destroyed => self.workspace.closed = true,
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
            .screen
            .as_mut()
            .is_some_and(|screen| screen.take_event(&event))
        {
            self.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.handle_desktop_events();
        self.sync_desktop();
        if self.workspace.closed || self.failure.is_some() {
            return events.exit();
        }
        if let Some(screen) = self
            .screen
            .as_mut()
            .filter(|_| self.workspace.job.is_some())
        {
            screen.serve_job(&mut self.workspace);
            self.window.request_redraw();
            return events.set_control_flow(ControlFlow::Poll);
        }
        let mut draw_at = self
            .screen
            .as_ref()
            .and_then(|screen| screen.next_draw(&self.workspace));
        if draw_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.window.request_redraw();
        }
        let wake_at = draw_at.into_iter().chain(self.reload_at).min();
        events.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.workspace.cancel_job();
        self.screen = None;
        self.window.set_visible(false);
    }
}
