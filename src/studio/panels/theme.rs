//! The panels' colours, in the light theme and in the dark one.

use egui::{Color32, Context, Theme};
use glam::Vec3;

use crate::shot::axis_color;

/// A colour for each theme.
#[derive(Clone, Copy)]
pub(super) struct Themed {
    light: Color32,
    dark: Color32,
}

impl Themed {
    const fn new(light: u32, dark: u32) -> Self {
        const fn color(digits: u32) -> Color32 {
            let [_, red, green, blue] = digits.to_be_bytes();
            Color32::from_rgb(red, green, blue)
        }
        Self {
            light: color(light),
            dark: color(dark),
        }
    }

    /// A line or a fill that is as far from the dark panel as this `gray` is from the light one.
    pub(super) const fn gray(gray: u8) -> Self {
        Self {
            light: Color32::from_gray(gray),
            dark: Color32::from_gray(30 + (250u32.saturating_sub(gray as u32) * 3 / 4) as u8),
        }
    }

    /// The colour in the theme that is shown.
    pub(super) fn of(self, context: &Context) -> Color32 {
        self.in_theme(context.theme())
    }

    fn in_theme(self, theme: Theme) -> Color32 {
        match theme {
            Theme::Light => self.light,
            Theme::Dark => self.dark,
        }
    }
}

const PANEL: Themed = Themed::new(0xf7f8fa, 0x191c21);
const SELECTED_ROW: Themed = Themed::new(0xc4dbfb, 0x22395c);
/// Under a matrix, a message or the rig's text.
pub(super) const PAPER: Themed = Themed::new(0xffffff, 0x101216);
/// Under a call that the debugger has changed.
pub(super) const CHANGED: Themed = Themed::new(0xffecc2, 0x41341a);
pub(super) const ACCENT: Themed = Themed::new(0x2f6fd0, 0x5b9bf8);
pub(super) const KEY: Themed = Themed::new(0xd9820b, 0xf0a030);
// Colours for text. Each has a contrast of 4.5 or more on a panel and on a selected row.
pub(super) const INK: Themed = Themed::new(0x0f0f0f, 0xeceef1);
pub(super) const WEAK: Themed = Themed::new(0x464646, 0xb0b5bd);
pub(super) const ACCENT_INK: Themed = Themed::new(0x144aa8, 0x8fbcff);
pub(super) const KEY_INK: Themed = Themed::new(0x854500, 0xf5b85c);
pub(super) const COMMENT_INK: Themed = Themed::new(0x2f663a, 0x86c793);
pub(super) const BAD: Themed = Themed::new(0xb01010, 0xff948c);

/// The colour of the coordinate axis that `axis` is nearest to, as it suits text.
pub(super) fn axis_ink(axis: Vec3) -> Themed {
    let [red, green, blue] = axis_color(axis).to_bytes();
    let color = Color32::from_rgb(red, green, blue);
    Themed {
        light: color.lerp_to_gamma(Color32::BLACK, 0.38),
        dark: color.lerp_to_gamma(Color32::WHITE, 0.42),
    }
}

/// Shows the dark theme or the light one from now on, and returns the colour behind its panels.
///
/// The panels do not paint that themselves. Without a GPU, clearing the window to it takes a tenth of the time.
pub(in crate::studio) fn choose_theme(context: &Context, is_dark: bool) -> Color32 {
    context.set_theme(Theme::from_dark_mode(is_dark));
    PANEL.of(context)
}

pub(super) fn set_colors(context: &Context) {
    for theme in [Theme::Light, Theme::Dark] {
        context.style_mut_of(theme, |style| {
            let (visuals, ink) = (&mut style.visuals, INK.in_theme(theme));
            visuals.panel_fill = Color32::TRANSPARENT;
            visuals.widgets.noninteractive.fg_stroke.color = ink;
            visuals.widgets.inactive.fg_stroke.color = ink;
            visuals.weak_text_color = Some(WEAK.in_theme(theme));
            visuals.selection.stroke.color = ink;
            visuals.selection.bg_fill = SELECTED_ROW.in_theme(theme);
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_is_faint() {
        // The contrast ratio of the Web Content Accessibility Guidelines, whose least is 4.5.
        let luminance = |color: Color32| {
            let linear = egui::Rgba::from(color);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        let inks = [INK, WEAK, ACCENT_INK, KEY_INK, COMMENT_INK, BAD];
        for ink in inks.into_iter().chain(Vec3::AXES.map(axis_ink)) {
            for paper in [PANEL, SELECTED_ROW, PAPER, CHANGED] {
                for theme in [Theme::Light, Theme::Dark] {
                    let (ink, paper) = (ink.in_theme(theme), paper.in_theme(theme));
                    let ratio = luminance(paper) / luminance(ink);
                    assert!(ratio.max(ratio.recip()) >= 4.5, "{ink:?} on {paper:?}");
                }
            }
        }
    }
}
