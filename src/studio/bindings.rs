//! Key bindings. One table serves the keyboard, the menus and the list that `?` shows.

use super::action::Action::{self, *};
use super::action::Switch;
use super::keyboard::Arrow::{Down, Left, Right, Up};
use super::keyboard::Side;
#[cfg(browser)]
use super::prompt::BrowserRequest;
use super::prompt::Output;

/// A key as it is written, such as `Ctrl+S`, with its action and its name in menus.
pub(super) type Binding = (&'static str, Action, &'static str);

/// The bindings under their headings. A browser keeps Ctrl+N, Ctrl+R and Ctrl+Q for itself.
#[rustfmt::skip]
pub(super) const GROUPS: [(&str, &[Binding]); 8] = [
    ("Time", &[
        ("Right", Step(1), "Step forward"),
        ("Left", Step(-1), "Step back"),
        ("Shift+Right", Step(10), "Ten frames forward"),
        ("Shift+Left", Step(-10), "Ten frames back"),
        ("Home", First, "First frame"),
        ("End", Last, "Last frame"),
        ("Space", PlayOrPause, "Play or pause"),
        ("Down", ChangeClip(1), "Next clip"),
        ("Up", ChangeClip(-1), "Previous clip"),
        ("Alt++", ZoomTimeline(1), "Zoom the timeline in"),
        ("Alt+=", ZoomTimeline(1), "Zoom the timeline in"),
        ("Alt+-", ZoomTimeline(-1), "Zoom the timeline out"),
    ]),
    ("Stack debugger", &[
        ("D", Toggle(Switch::Debugger), "Stack debugger"),
        (".", StepCall(1), "Next call"),
        (",", StepCall(-1), "Previous call"),
        (">", StepDraw(1), "Next draw"),
        ("<", StepDraw(-1), "Previous draw"),
        ("]", SwapCall(1), "Swap with the next call"),
        ("[", SwapCall(-1), "Swap with the previous call"),
        ("X", SwitchCall, "Switch the call off or on"),
        ("Z", RestoreCalls, "Restore the true calls"),
    ]),
    ("Selecting and posing", &[
        ("Alt+Down", GoThroughTree(Down), "Next node"),
        ("Alt+Up", GoThroughTree(Up), "Previous node"),
        ("Alt+Left", GoThroughTree(Left), "Fold, or go to the parent"),
        ("Alt+Right", GoThroughTree(Right), "Unfold, or go to a child"),
        ("/", Search, "Search the tree"),
        ("H", Hide, "Hide or show the selection"),
        ("Escape", Deselect, "Select nothing"),
        ("P", ChangeChannel(1), "Next channel"),
        ("Shift+P", ChangeChannel(-1), "Previous channel"),
        ("Shift+Up", Nudge(5), "Raise the channel"),
        ("Shift+Down", Nudge(-5), "Lower the channel"),
        ("Alt+Shift+Up", Nudge(1), "Raise it a little"),
        ("Alt+Shift+Down", Nudge(-1), "Lower it a little"),
        ("M", MirrorPose, "Mirror the pose"),
        ("Backspace", ResetPose, "Reset the pose"),
    ]),
    ("Keying", &[
        ("K", SetKeys, "Set keys"),
        ("Delete", DeleteKeys, "Delete keys"),
        ("E", NextEasing, "Next easing"),
        ("J", NextKey, "Next key"),
        ("Shift+J", PreviousKey, "Previous key"),
        ("Ctrl+A", SelectKeys, "Select all keys"),
        ("Alt+Shift+Right", MoveKeys(1), "Move keys later"),
        ("Alt+Shift+Left", MoveKeys(-1), "Move keys earlier"),
        (")", StretchKeys(1), "Stretch the selected keys"),
        ("(", StretchKeys(-1), "Squeeze the selected keys"),
        ("Ctrl+C", Action::Copy, "Copy the keys or the pose"),
        ("Ctrl+V", Paste, "Paste"),
        (if cfg!(browser) { "Alt+N" } else { "Ctrl+N" }, NewClip, "New clip…"),
        ("Ctrl+Z", Undo, "Undo"),
        ("Ctrl+Shift+Z", Redo, "Redo"),
        ("Ctrl+Y", Redo, "Redo"),
    ]),
    ("Camera", &[
        ("F", FrameFigure, "Frame the figure"),
        ("C", NextCamera, "Next camera"),
        ("1", LookFrom(Side::Front), "Front"),
        ("3", LookFrom(Side::Right), "Side"),
        ("7", LookFrom(Side::Top), "Top"),
        ("0", LookFrom(Side::Corner), "Three-quarter view"),
        ("5", Toggle(Switch::Orthographic), "Orthographic"),
        ("Ctrl+Left", Orbit(Left), "Orbit left"),
        ("Ctrl+Right", Orbit(Right), "Orbit right"),
        ("Ctrl+Up", Orbit(Up), "Orbit up"),
        ("Ctrl+Down", Orbit(Down), "Orbit down"),
        ("Ctrl+Shift+Left", Pan(Left), "Pan left"),
        ("Ctrl+Shift+Right", Pan(Right), "Pan right"),
        ("Ctrl+Shift+Up", Pan(Up), "Pan up"),
        ("Ctrl+Shift+Down", Pan(Down), "Pan down"),
        ("+", Zoom(1), "Zoom in"),
        ("=", Zoom(1), "Zoom in"),
        ("-", Zoom(-1), "Zoom out"),
    ]),
    ("Overlays", &[
        ("A", Toggle(Switch::Axes), "Joint axes"),
        ("N", Toggle(Switch::Names), "Names"),
        ("S", Toggle(Switch::Skeleton), "Skeleton"),
        ("L", Toggle(Switch::Limits), "Limits"),
        ("T", Toggle(Switch::Trail), "Trail of the selection"),
        ("W", Toggle(Switch::Weights), "Weights of the selection"),
        ("O", Toggle(Switch::Onion), "Onion skins"),
        ("Shift+O", Toggle(Switch::Ghost), "Source of the motion"),
        ("G", Toggle(Switch::Collision), "Collision geometry"),
        ("I", Toggle(Switch::Inertia), "Inertia"),
    ]),
    ("Panels", &[
        ("Tab", Toggle(Switch::Panels), "Panels"),
        ("Y", Toggle(Switch::Text), "Rig text"),
        ("B", Toggle(Switch::Sliders), "All sliders"),
        ("V", Toggle(Switch::Curve), "Curve view"),
        ("U", Toggle(Switch::Radians), "Radians"),
        ("Shift+U", Toggle(Switch::Seconds), "Seconds"),
        ("Shift+D", Toggle(Switch::Dark), "Dark theme"),
        ("Ctrl++", SizeText(1), "Larger text"),
        ("Ctrl+=", SizeText(1), "Larger text"),
        ("Ctrl+-", SizeText(-1), "Smaller text"),
        ("Ctrl+0", SizeText(0), "Usual text"),
        ("R", Toggle(Switch::Rate), "Frame rate"),
        ("?", Toggle(Switch::Shortcuts), "List of shortcuts"),
    ]),
    ("Files", &[
        ("Ctrl+O", Open, "Open…"),
        #[cfg(browser)]
        ("Ctrl+Shift+O", AskBrowser(BrowserRequest::PickFolder), "Open a folder…"),
        #[cfg(browser)]
        ("Shift+L", AskBrowser(BrowserRequest::CopyLink), "Copy a link"),
        ("Ctrl+S", Save, "Save"),
        ("Ctrl+Shift+S", SaveAs, "Save as…"),
        ("Ctrl+E", Write(Output::Export), "Export…"),
        (if cfg!(browser) { "Alt+R" } else { "Ctrl+R" }, Write(Output::Render), "Render…"),
        ("PageDown", NextFile, "Next file"),
        ("PageUp", PreviousFile, "Previous file"),
        #[cfg(not(browser))]
        ("Enter", RestoreDraft, "Restore unsaved edits"),
        #[cfg(not(browser))]
        ("Ctrl+Q", Quit, "Quit"),
    ]),
];

/// How a binding writes the modifier keys, in its order.
pub(super) const MODIFIERS: [&str; 3] = ["Ctrl+", "Alt+", "Shift+"];

pub(super) fn bindings() -> impl DoubleEndedIterator<Item = Binding> {
    GROUPS.into_iter().flat_map(|(_, group)| group).copied()
}

impl Action {
    /// The action bound to `key`, while these [`MODIFIERS`] are held. Shift is ignored unless the
    /// table has a binding with it.
    pub(super) fn of_key(key: &str, [control, alt, shift]: [bool; 3]) -> Option<Self> {
        let bound = |shift: bool| {
            let held = MODIFIERS.into_iter().zip([control, alt, shift]);
            let chord: String = held
                .filter_map(|(name, is_held)| is_held.then_some(name))
                .chain([key])
                .collect();
            bindings().find(|(known, ..)| known.eq_ignore_ascii_case(&chord))
        };
        bound(shift)
            .or_else(|| bound(false))
            .map(|(_, action, _)| action)
    }

    /// Its key and its name.
    pub(super) fn labels(self) -> (&'static str, &'static str) {
        let bound = bindings().find(|&(_, action, _)| action == self);
        bound.map_or(("", ""), |(key, _, name)| (key, name))
    }

    /// Whether it auto-repeats while its key is held down.
    pub(super) fn repeats(self) -> bool {
        matches!(
            self,
            Step(_)
                | StepCall(_)
                | StepDraw(_)
                | Undo
                | Redo
                | Orbit(_)
                | Pan(_)
                | Zoom(_)
                | ZoomTimeline(_)
                | GoThroughTree(_)
                | Nudge(_)
                | MoveKeys(_)
                | StretchKeys(_)
        )
    }
}
