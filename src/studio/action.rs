//! Key bindings. One table serves the keyboard, the menus and the list that `?` shows.

use super::debugger::Debugger;
use super::document::Document;
use super::prompt::{PendingAction, Prompt};
use super::workspace::{Notice, Workspace};
use crate::scene::ClipId;
use crate::shot::{Orbit, Viewpoint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Step(i64),
    First,
    Last,
    PlayOrPause,
    ChangeClip(isize),
    NextFile,
    PreviousFile,
    FrameFigure,
    NextCamera,
    Toggle(Switch),
    StepCall(isize),
    StepDraw(isize),
    SetKeys,
    DeleteKeys,
    ResetPose,
    NewClip,
    Undo,
    Redo,
    RestoreDraft,
    Open,
    Save,
    SaveAs,
    Deselect,
    Quit,
}

/// Something that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Switch {
    Panels,
    Keys,
    Rate,
    Debugger,
    Axes,
    Names,
    Skeleton,
    Limits,
    Trail,
    Weights,
    Onion,
    Ghost,
    Collision,
    Inertia,
    Radians,
    Seconds,
}

/// A key as it is written, such as `Ctrl+S`, with its action and its name in menus.
pub(super) const BINDINGS: &[(&str, Action, &str)] = &[
    ("Right", Action::Step(1), "Step forward"),
    ("Left", Action::Step(-1), "Step back"),
    ("Shift+Right", Action::Step(10), "Ten frames forward"),
    ("Shift+Left", Action::Step(-10), "Ten frames back"),
    ("Home", Action::First, "First frame"),
    ("End", Action::Last, "Last frame"),
    ("Space", Action::PlayOrPause, "Play or pause"),
    ("Down", Action::ChangeClip(1), "Next clip"),
    ("Up", Action::ChangeClip(-1), "Previous clip"),
    ("PageDown", Action::NextFile, "Next file"),
    ("PageUp", Action::PreviousFile, "Previous file"),
    ("F", Action::FrameFigure, "Frame the figure"),
    ("C", Action::NextCamera, "Next camera"),
    ("Tab", Action::Toggle(Switch::Panels), "Panels"),
    ("?", Action::Toggle(Switch::Keys), "List of keys"),
    ("R", Action::Toggle(Switch::Rate), "Frame rate"),
    ("A", Action::Toggle(Switch::Axes), "Joint axes"),
    ("N", Action::Toggle(Switch::Names), "Names"),
    ("S", Action::Toggle(Switch::Skeleton), "Skeleton"),
    ("L", Action::Toggle(Switch::Limits), "Limits"),
    ("T", Action::Toggle(Switch::Trail), "Trail of the selection"),
    (
        "W",
        Action::Toggle(Switch::Weights),
        "Weights of the selection",
    ),
    ("O", Action::Toggle(Switch::Onion), "Onion skins"),
    (
        "Shift+O",
        Action::Toggle(Switch::Ghost),
        "Source of the motion",
    ),
    ("G", Action::Toggle(Switch::Collision), "Collision geometry"),
    ("I", Action::Toggle(Switch::Inertia), "Inertia"),
    ("U", Action::Toggle(Switch::Radians), "Radians"),
    ("Shift+U", Action::Toggle(Switch::Seconds), "Seconds"),
    ("D", Action::Toggle(Switch::Debugger), "Stack debugger"),
    (".", Action::StepCall(1), "Next call"),
    (",", Action::StepCall(-1), "Previous call"),
    (">", Action::StepDraw(1), "Next draw"),
    ("<", Action::StepDraw(-1), "Previous draw"),
    ("K", Action::SetKeys, "Set keys"),
    ("Delete", Action::DeleteKeys, "Delete keys"),
    ("Backspace", Action::ResetPose, "Reset the pose"),
    ("Escape", Action::Deselect, "Select nothing"),
    ("Ctrl+N", Action::NewClip, "New clip…"),
    ("Ctrl+Z", Action::Undo, "Undo"),
    ("Ctrl+Shift+Z", Action::Redo, "Redo"),
    ("Ctrl+Y", Action::Redo, "Redo"),
    ("Enter", Action::RestoreDraft, "Restore unsaved edits"),
    ("Ctrl+O", Action::Open, "Open…"),
    ("Ctrl+S", Action::Save, "Save"),
    ("Ctrl+Shift+S", Action::SaveAs, "Save as…"),
    ("Ctrl+Q", Action::Quit, "Quit"),
];

impl Action {
    /// The action bound to `key`. Shift is ignored unless the table has a binding with it.
    pub(super) fn of_key(key: &str, control: bool, shift: bool) -> Option<Self> {
        let bound = |shift: bool| {
            let chord = [
                if control { "Ctrl+" } else { "" },
                if shift { "Shift+" } else { "" },
                key,
            ]
            .concat();
            BINDINGS
                .iter()
                .find(|(known, ..)| known.eq_ignore_ascii_case(&chord))
        };
        bound(shift)
            .or_else(|| bound(false))
            .map(|&(_, action, _)| action)
    }

    /// Its key and its name.
    pub(super) fn labels(self) -> (&'static str, &'static str) {
        BINDINGS
            .iter()
            .find(|&&(_, action, _)| action == self)
            .map_or(("", ""), |&(key, _, name)| (key, name))
    }

    /// Whether it auto-repeats while its key is held down.
    pub(super) fn repeats(self) -> bool {
        matches!(
            self,
            Self::Step(_) | Self::StepCall(_) | Self::StepDraw(_) | Self::Undo | Self::Redo
        )
    }
}

impl Workspace {
    pub(super) fn perform(&mut self, action: Action) {
        // A failure stays until it is dismissed or replaced.
        self.notice
            .take_if(|notice| matches!(notice, Notice::Done(_)));
        match action {
            Action::Step(frames) => self.step(frames),
            Action::First => self.playback.place_cursor(0),
            Action::Last => self.playback.place_cursor(self.playback.frames() - 1),
            Action::PlayOrPause if self.playback.is_playing() => self.playback.pause(),
            Action::PlayOrPause => self.playback.play(),
            Action::ChangeClip(by) => self.change_clip(by),
            Action::NextFile => self.change_file(true),
            Action::PreviousFile => self.change_file(false),
            Action::FrameFigure => self.frame_figure(),
            Action::NextCamera => self.next_camera(),
            Action::Toggle(switch) => self.toggle(switch),
            Action::StepCall(by) => self.open_debugger().step(by),
            Action::StepDraw(by) => self.open_debugger().step_to_draw(by),
            Action::SetKeys => self.set_keys(),
            Action::DeleteKeys => self.delete_keys(),
            Action::ResetPose => self.release(None),
            Action::NewClip => {
                self.prompt = Some(Prompt::NewClip {
                    name: self.free_clip_name("clip"),
                })
            }
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::RestoreDraft => self.restore_draft(),
            Action::Open => {
                self.prompt = Some(Prompt::Open {
                    path: String::new(),
                })
            }
            Action::Save => self.save(PendingAction::Stay),
            Action::SaveAs => self.ask_where_to_save(PendingAction::Stay),
            Action::Deselect if self.shown.keys => self.shown.keys = false,
            Action::Deselect => (self.selection, self.channel, self.notice) = (None, None, None),
            Action::Quit => self.request(PendingAction::Close),
        }
    }

    pub(super) fn is_on(&self, switch: Switch) -> bool {
        let overlays = &self.shot.view.overlays;
        match switch {
            Switch::Panels => self.shown.panels,
            Switch::Keys => self.shown.keys,
            Switch::Rate => self.shown.rate,
            Switch::Trail => self.shown.trail,
            Switch::Weights => self.shown.weights,
            Switch::Debugger => self.debugger.is_some(),
            Switch::Axes => overlays.axes,
            Switch::Names => overlays.names,
            Switch::Skeleton => overlays.skeleton,
            Switch::Limits => overlays.limits,
            Switch::Onion => overlays.onion > 0,
            Switch::Ghost => overlays.ghost,
            Switch::Collision => overlays.collision,
            Switch::Inertia => overlays.inertia,
            Switch::Radians => self.shown.radians,
            Switch::Seconds => self.shown.seconds,
        }
    }

    fn toggle(&mut self, switch: Switch) {
        let on = !self.is_on(switch);
        let overlays = &mut self.shot.view.overlays;
        match switch {
            Switch::Panels => self.shown.panels = on,
            Switch::Keys => self.shown.keys = on,
            Switch::Rate => self.shown.rate = on,
            Switch::Trail => {
                self.shown.trail = on;
                if on && self.selection.is_none() {
                    self.notice = Some(Notice::Done("Select a limb to see its trail.".to_owned()));
                }
            }
            Switch::Weights => {
                self.shown.weights = on;
                let hint = match self.selection {
                    _ if !self.scene().figure().has_skin() => Some("This figure has no skin."),
                    None => Some("Select a limb to see its weights."),
                    Some(_) => None,
                };
                self.notice = hint
                    .filter(|_| on)
                    .map(|hint| Notice::Done(hint.to_owned()))
                    .or(self.notice.take());
            }
            Switch::Debugger if on => _ = self.open_debugger(),
            Switch::Debugger => self.debugger = None,
            Switch::Axes => overlays.axes = on,
            Switch::Names => overlays.names = on,
            Switch::Skeleton => overlays.skeleton = on,
            Switch::Limits => overlays.limits = on,
            Switch::Onion => overlays.onion = 2 * u32::from(on),
            Switch::Ghost => overlays.ghost = on,
            Switch::Collision => overlays.collision = on,
            Switch::Inertia => overlays.inertia = on,
            Switch::Radians => self.shown.radians = on,
            Switch::Seconds => self.shown.seconds = on,
        }
        if on && matches!(switch, Switch::Collision | Switch::Inertia) {
            self.read_physics();
        }
    }

    /// Reads the collision shapes and inertias, which a window leaves out until they are asked for.
    fn read_physics(&mut self) {
        if self
            .document
            .as_mut()
            .is_some_and(Document::ask_for_physics)
        {
            self.reload(true);
        }
        if !self.shot.shows_physics() {
            self.notice = Some(Notice::Done("This figure has none to show.".to_owned()));
        }
    }

    /// Returns the debugger. Opening it pauses the clip and starts at the selected node.
    fn open_debugger(&mut self) -> &mut Debugger {
        self.debugger.get_or_insert_with(|| {
            self.playback.pause();
            Debugger::new(&self.pose, self.selection)
        })
    }

    fn change_clip(&mut self, by: isize) {
        if let Some(ClipId(index)) = self.scene().playing() {
            let count = self.scene().clips().len() as isize;
            self.choose_clip(ClipId((index as isize + by).rem_euclid(count) as usize));
        }
    }

    /// Cycles through the file's cameras, and then back to the automatic one.
    fn next_camera(&mut self) {
        let next = self
            .scene()
            .cameras()
            .nth(self.shot.named_camera().map_or(0, |index| index + 1))
            .map(str::to_owned);
        self.notice = Some(Notice::Done(format!(
            "Camera: {}",
            next.as_deref().unwrap_or("automatic")
        )));
        self.shot.view.viewpoint = next.map_or(Viewpoint::THREE_QUARTER, Viewpoint::Camera);
        self.shot.orbit = Orbit::default();
    }
}
