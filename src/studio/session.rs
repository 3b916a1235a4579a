//! A workspace on a screen: what the desktop's event loop and a browser's have in common.

use std::time::Duration;

use web_time::Instant;

use super::action::Action;
use super::screen::Screen;
use super::workspace::Workspace;

/// The longest time step, so that the clip does not jump ahead after a stall or a system sleep.
const LONGEST_TICK: Duration = Duration::from_secs(1);

pub(super) struct Session {
    pub(super) workspace: Workspace,
    /// `None` while there is no context to draw with.
    pub(super) screen: Option<Screen>,
    /// Whether the panels have input that they have not yet seen, which may move the focus or change the
    /// rig's text. A frame must be drawn before the next key.
    pub(super) has_unseen_input: bool,
    /// When the workspace's clock was last advanced.
    ticked: Instant,
}

/// A key that went down.
pub(crate) struct KeyPress<'a> {
    /// Its name in the bindings.
    pub(crate) name: &'a str,
    /// Whether Ctrl, Alt and Shift are held.
    pub(crate) held: [bool; 3],
    pub(crate) is_repeat: bool,
}

/// Where a key went.
#[derive(PartialEq)]
pub(crate) enum KeyUse {
    Performed,
    ForPanels,
    Unbound,
}

impl Session {
    pub(super) fn new(workspace: Workspace) -> Self {
        Self {
            workspace,
            screen: None,
            has_unseen_input: false,
            ticked: Instant::now(),
        }
    }

    pub(super) fn show_on(&mut self, screen: Screen) {
        (self.screen, self.ticked) = (Some(screen), Instant::now());
    }

    /// Call it before any input, so that a clip that starts to play does not count the pause.
    pub(super) fn wake(&mut self) {
        if !self.workspace.playback.is_playing() {
            self.ticked = Instant::now();
        }
    }

    /// Advances the clock, for a frame that is about to be drawn.
    pub(super) fn begin_frame(&mut self) {
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut self.ticked, now);
        self.workspace.tick(passed.min(LONGEST_TICK).as_secs_f64());
        self.has_unseen_input = false;
    }

    /// The panels get keys only while text is being typed, so the arrows step frames whatever was
    /// clicked last.
    pub(super) fn take_key(&mut self, key: &KeyPress<'_>) -> KeyUse {
        let action = Action::of_key(key.name, key.held);
        let wants_key = |screen: &Screen| screen.wants_key(key.name, action);
        if self.workspace.prompt.is_some() || self.screen.as_ref().is_some_and(wants_key) {
            self.has_unseen_input = true;
            return KeyUse::ForPanels;
        }
        let Some(action) = action else {
            return KeyUse::Unbound;
        };
        if !key.is_repeat || action.repeats() {
            self.workspace.perform(action);
            // The next key may come before the next frame, and must find this one's effect.
            self.workspace.refresh();
            self.has_unseen_input =
                self.workspace.prompt.is_some() || self.workspace.shown.wants_focus();
        }
        KeyUse::Performed
    }
}
