//! The colours and the type of a diagram. Lengths are in pixels.

use glam::I64Vec2;

use super::label::Label;
use crate::figure::NodeKind;

/// Monospaced, so that the width of a line is known without knowing the viewer's fonts.
pub(super) const FONT_FAMILY: &str = "Consolas, Menlo, 'DejaVu Sans Mono', monospace";
pub(super) const NAME_FONT: Font = Font {
    size: 13,
    line_height: 17,
};
pub(super) const CHANNEL_FONT: Font = Font {
    size: 12,
    line_height: 15,
};

pub(super) const TEXT_COLOR: &str = "#1f2933";
pub(super) const EDGE_COLOR: &str = "#8d98a5";
/// The space between a box and its text.
pub(super) const PADDING: I64Vec2 = I64Vec2::new(10, 5);

pub(super) struct Font {
    pub(super) size: i64,
    pub(super) line_height: i64,
}

impl Font {
    /// A width that `text` stays within, whichever monospaced font the viewer has.
    pub(super) fn width(&self, text: &str) -> i64 {
        // Such fonts cover Latin, Greek and Cyrillic, at up to 0.61 em a letter. Any other letter
        // may come from a fallback font: CJK takes 1 em there, and an emoji about 1.25.
        let ems = |letter| if letter < '\u{500}' { 0.61 } else { 1.3 };
        (text.chars().map(ems).sum::<f64>() * self.size as f64).ceil() as i64
    }

    /// The distance from the top of a line down to its baseline.
    pub(super) fn baseline(&self) -> i64 {
        self.line_height * 3 / 4 + 1
    }
}

/// How the box of one kind of node is drawn. The corners tell the kinds apart without colour.
pub(super) struct BoxStyle {
    pub(super) name: &'static str,
    pub(super) fill: &'static str,
    pub(super) stroke: &'static str,
    pub(super) corner_radius: i64,
}

impl BoxStyle {
    pub(super) fn of(kind: NodeKind) -> Self {
        match kind {
            NodeKind::Joint => Self {
                name: "joint",
                fill: "#fff1d6",
                stroke: "#c77700",
                corner_radius: 13,
            },
            NodeKind::Part => Self {
                name: "part",
                fill: "#e1ecf7",
                stroke: "#3f6f9f",
                corner_radius: 0,
            },
        }
    }
}

/// The width of the widest line of channels.
pub(super) fn channels_width(label: &Label) -> i64 {
    let widths = label.channels.iter().map(|line| CHANNEL_FONT.width(line));
    widths.max().unwrap_or(0)
}

/// The size of the box that holds `label`. It is even, so that the centre is on a whole pixel.
pub(super) fn box_size(label: &Label) -> I64Vec2 {
    let text = I64Vec2::new(
        NAME_FONT.width(&label.name).max(channels_width(label)),
        NAME_FONT.line_height + CHANNEL_FONT.line_height * label.channels.len() as i64,
    );
    text + text % 2 + 2 * PADDING
}
