//! What the panels show, and in which units.

use crate::figure::{Channel, Motion};

/// What is shown besides the figure.
#[derive(Default)]
pub(super) struct Shown {
    pub(super) panels: bool,
    pub(super) shortcuts: bool,
    pub(super) rate: bool,
    pub(super) trail: bool,
    /// Whether a skin shows the selected joint's weights.
    pub(super) weights: bool,
    /// Whether angles are shown in radians.
    pub(super) radians: bool,
    /// Whether the timeline counts seconds.
    pub(super) seconds: bool,
    /// Whether the timeline shows the selected channel's curve, in place of the rows of keys.
    pub(super) curve: bool,
    /// Whether the sliders of every joint are shown, whatever is selected.
    pub(super) sliders: bool,
    /// How many times the timeline's scale has been doubled.
    pub(super) timeline_zoom: f32,
    /// Whether the tree's search field is to get the focus.
    pub(super) wants_search: bool,
    /// Whether the pane with the rig's text is open, and whether it is to get the focus.
    pub(super) text: bool,
    pub(super) wants_text: bool,
    /// Whether there is a button for each demo.
    pub(super) demos: bool,
}

impl Shown {
    /// Whether a text field is about to get the focus.
    pub(super) fn wants_focus(&self) -> bool {
        self.wants_search || self.wants_text
    }

    /// The factor from a value of `channel` to the number that is shown, and the unit after it.
    pub(super) fn unit_of(&self, channel: &Channel) -> (f64, &'static str) {
        match channel.motion() {
            Motion::Rotate if self.radians => (1f64.to_radians(), " rad"),
            Motion::Rotate => (1.0, "°"),
            _ => (1.0, ""),
        }
    }

    /// A value of `channel` as it is shown, with its unit.
    pub(super) fn value_text(&self, channel: &Channel, value: f64) -> String {
        let (factor, unit) = self.unit_of(channel);
        number_text(value * factor, unit) + unit
    }

    pub(super) fn zoom_timeline(&mut self, doublings: f32) {
        self.timeline_zoom = (self.timeline_zoom + doublings).clamp(-3.0, 24.0);
    }
}

/// A number in `unit`, with the decimals that suit it.
pub(super) fn number_text(number: f64, unit: &str) -> String {
    let decimals = if unit == "°" { 1 } else { 3 };
    format!(
        "{:.decimals$}",
        egui::emath::round_to_decimals(number, decimals) + 0.0
    )
}
