//! What a key, a menu or a button can ask the workspace to do.

use super::debugger::Debugger;
use super::document::Document;
use super::keyboard::{Arrow, Side};
use super::marks::KeyMove;
use super::prompt::{BrowserRequest, Output, PendingAction, Prompt};
use super::workspace::{Notice, Workspace};
use crate::scene::ClipId;
use crate::shot::Viewpoint;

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
    LookFrom(Side),
    Orbit(Arrow),
    Pan(Arrow),
    Zoom(i8),
    ZoomTimeline(i8),
    /// Makes the text larger or smaller, or with 0 its usual size.
    SizeText(i8),
    GoThroughTree(Arrow),
    Search,
    Hide,
    ChangeChannel(isize),
    Nudge(i8),
    Toggle(Switch),
    StepCall(isize),
    StepDraw(isize),
    SwapCall(isize),
    SwitchCall,
    RestoreCalls,
    SetKeys,
    NextKey,
    PreviousKey,
    SelectKeys,
    MoveKeys(i64),
    /// Moves the last of the selected keys, and the others in proportion.
    StretchKeys(i64),
    NextEasing,
    Copy,
    Paste,
    MirrorPose,
    DeleteKeys,
    ResetPose,
    NewClip,
    Undo,
    Redo,
    RestoreDraft,
    Open,
    Save,
    SaveAs,
    Write(Output),
    #[cfg_attr(not(browser), expect(dead_code))]
    AskBrowser(BrowserRequest),
    Deselect,
    Quit,
}

/// Something that is on or off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Switch {
    Panels,
    Shortcuts,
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
    Orthographic,
    Curve,
    Sliders,
    Text,
    Dark,
}

/// The sizes of text to choose from, as multiples of the usual one.
const TEXT_SCALES: [f32; 7] = [0.8, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0];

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
            Action::LookFrom(side) => self.look_from_side(side),
            Action::Orbit(arrow) => self.orbit_by_key(arrow),
            Action::Pan(arrow) => self.pan_by_key(arrow),
            Action::Zoom(steps) => self.zoom(0.25 * f32::from(steps)),
            Action::ZoomTimeline(steps) => self.shown.zoom_timeline(0.5 * f32::from(steps)),
            Action::SizeText(by) => self.size_text(by),
            Action::GoThroughTree(arrow) => self.go_through_tree(arrow),
            Action::Search => (self.shown.panels, self.shown.wants_search) = (true, true),
            Action::Hide => self.hide_selection(),
            Action::ChangeChannel(by) => self.change_channel(by),
            Action::Nudge(steps) => self.nudge(steps),
            Action::Toggle(switch) => self.toggle(switch),
            Action::StepCall(by) => self.open_debugger().step(by),
            Action::StepDraw(by) => self.open_debugger().step_to_draw(by),
            Action::SwapCall(by) => self.alter_calls(|debugger| {
                debugger.swap_with(debugger.cursor.saturating_add_signed(by))
            }),
            Action::SwitchCall => self.alter_calls(Debugger::switch_current),
            Action::RestoreCalls => self.alter_calls(Debugger::restore),
            Action::SetKeys => self.set_keys(),
            Action::NextKey => self.go_to_key(true),
            Action::PreviousKey => self.go_to_key(false),
            Action::SelectKeys => self.selected_keys = self.key_marks(),
            Action::MoveKeys(frames) => self.step_keys(KeyMove::by(frames)),
            Action::StretchKeys(frames) => self.stretch_keys(frames),
            Action::NextEasing => self.next_easing(),
            Action::Copy => self.copy(),
            Action::Paste => self.paste(),
            Action::MirrorPose => self.mirror_pose(),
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
            Action::AskBrowser(request) => self.browser_request = Some(request),
            Action::Open if cfg!(browser) => self.browser_request = Some(BrowserRequest::PickFiles),
            Action::Open => {
                self.prompt = Some(Prompt::Open {
                    path: String::new(),
                })
            }
            Action::Save => self.save(PendingAction::Stay),
            Action::SaveAs => self.ask_where_to_save(PendingAction::Stay),
            Action::Write(output) => self.ask_where_to_write(output),
            Action::Deselect if self.shown.shortcuts => self.shown.shortcuts = false,
            Action::Deselect if self.job.is_some() => self.cancel_job(),
            Action::Deselect if !self.selected_keys.is_empty() => self.selected_keys.clear(),
            Action::Deselect => (self.selection, self.channel, self.notice) = (None, None, None),
            Action::Quit => self.request(PendingAction::Close),
        }
    }

    pub(super) fn is_on(&self, switch: Switch) -> bool {
        let overlays = &self.shot.view.overlays;
        match switch {
            Switch::Panels => self.shown.panels,
            Switch::Shortcuts => self.shown.shortcuts,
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
            Switch::Dark => self.shot.view.dark,
            Switch::Radians => self.shown.radians,
            Switch::Seconds => self.shown.seconds,
            Switch::Orthographic => self.shot.view.orthographic,
            Switch::Curve => self.shown.curve,
            Switch::Sliders => self.shown.sliders,
            Switch::Text => self.shown.text,
        }
    }

    pub(super) fn toggle(&mut self, switch: Switch) {
        let on = !self.is_on(switch);
        let overlays = &mut self.shot.view.overlays;
        match switch {
            Switch::Panels => self.shown.panels = on,
            Switch::Shortcuts => self.shown.shortcuts = on,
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
            Switch::Dark => self.shot.view.dark = on,
            Switch::Radians => self.shown.radians = on,
            Switch::Seconds => self.shown.seconds = on,
            Switch::Orthographic => self.shot.view.orthographic = on,
            Switch::Curve => self.shown.curve = on,
            Switch::Sliders => self.shown.sliders = on,
            Switch::Text => {
                (self.shown.text, self.shown.wants_text) = (on, on);
                self.shown.panels |= on;
            }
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
    pub(super) fn open_debugger(&mut self) -> &mut Debugger {
        self.debugger.get_or_insert_with(|| {
            self.playback.pause();
            Debugger::new(&self.pose, self.selection)
        })
    }

    fn alter_calls(&mut self, alter: impl FnOnce(&mut Debugger)) {
        match &mut self.debugger {
            Some(debugger) => alter(debugger),
            None => {
                let hint = "That key changes a call in the stack debugger, which D opens.";
                self.notice = Some(Notice::Done(hint.to_owned()));
            }
        }
    }

    fn size_text(&mut self, by: i8) {
        let (mut scales, now) = (TEXT_SCALES.into_iter(), self.shot.text_scale);
        self.shot.text_scale = match by {
            0 => 1.0,
            1.. => scales.find(|&scale| scale > now).unwrap_or(now),
            _ => scales.rfind(|&scale| scale < now).unwrap_or(now),
        };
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
        self.set_viewpoint(next.map_or(Viewpoint::THREE_QUARTER, Viewpoint::Camera));
    }
}
