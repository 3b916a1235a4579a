//! The timeline's scale: which frames are in sight, where each one is, and the numbers above them.

use egui::{Align2, Painter, Rangef, Rect, Stroke, pos2};

use super::super::{Themed, WEAK, small_font};

/// The fewest frames that the timeline zooms in to.
const FEWEST_FRAMES: f64 = 4.0;

/// Converts between frames and x coordinates on the timeline.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ruler {
    pub(super) across: Rangef,
    /// The frames at its two ends.
    pub(super) first: f64,
    pub(super) last: f64,
}

impl Ruler {
    pub(super) fn x(self, frame: f64) -> f32 {
        egui::lerp(
            self.across,
            ((frame - self.first) / (self.last - self.first)) as f32,
        )
    }

    pub(super) fn exact_frame(self, x: f32) -> f64 {
        let t = f64::from((x - self.across.min) / self.across.span().max(1.0));
        self.first + t * (self.last - self.first)
    }

    pub(super) fn frame(self, x: f32) -> u64 {
        self.exact_frame(x).round() as u64
    }

    /// Marks round numbers of frames in `area`, or of seconds if their frame rate is given.
    pub(super) fn draw_ticks(self, painter: &Painter, area: Rect, fps: Option<f64>) {
        let (per_unit, unit) = fps.map_or((1.0, ""), |fps| (fps, " s"));
        let [low, high] = [self.first, self.last].map(|frame| frame / per_unit);
        let shortest = (high - low) / f64::from(self.across.span() / 70.0).max(1.0);
        let shortest = if fps.is_some() {
            shortest
        } else {
            shortest.max(1.0)
        };
        for (value, text) in round_numbers([low, high], shortest) {
            let x = self.x(value * per_unit);
            painter.vline(
                x,
                area.y_range(),
                Stroke::new(1.0, Themed::gray(220).of(painter.ctx())),
            );
            if x < area.right() - 30.0 {
                let place = pos2(x + 3.0, area.top() + 1.0);
                painter.text(
                    place,
                    Align2::LEFT_TOP,
                    text + unit,
                    small_font(),
                    WEAK.of(painter.ctx()),
                );
            }
        }
    }
}

/// The multiples, from `low` to `high`, of the least of 1, 2 or 5 times a power of ten that is no
/// less than `shortest`. Each comes with its text.
pub(super) fn round_numbers(
    [low, high]: [f64; 2],
    shortest: f64,
) -> impl Iterator<Item = (f64, String)> {
    let steps =
        (-6..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10f64.powi(power), power)));
    let found = steps.into_iter().find(|&(step, _)| step >= shortest);
    found.into_iter().flat_map(move |(step, power)| {
        ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |multiple| {
            let value = multiple as f64 * step;
            (value, format!("{value:.*}", (-power).max(0) as usize))
        })
    })
}

/// The part of a clip that is in sight.
#[derive(Default)]
pub(super) struct VisibleFrames {
    first: f64,
    span: f64,
    /// The cursor as of the last frame, to notice when it moves.
    cursor: u64,
}

impl VisibleFrames {
    /// Shows the frames up to `whole`, doubled in scale `zoom` times. The frame `anchor` stays where
    /// it is, and a `cursor` that has moved out of sight comes back.
    pub(super) fn fit(&mut self, whole: u64, zoom: f32, anchor: f64, cursor: u64) {
        let whole = whole as f64;
        let span = (whole / f64::from(zoom).exp2()).max(FEWEST_FRAMES.min(whole));
        if self.span > 0.0 && self.span != span {
            self.first = anchor - (anchor - self.first) * span / self.span;
        }
        let is_in_sight = (self.first..=self.first + span).contains(&(cursor as f64));
        if std::mem::replace(&mut self.cursor, cursor) != cursor && !is_in_sight {
            self.first = cursor as f64 - 0.2 * span;
        }
        (self.first, self.span) = (self.first.min(whole - span).max(0.0), span);
    }

    pub(super) fn is_new(&self) -> bool {
        self.span == 0.0
    }

    /// Moves what is shown to the right, by a fraction of its width.
    pub(super) fn pan(&mut self, by: f32) {
        self.first -= f64::from(by) * self.span;
    }

    pub(super) fn ruler(&self, across: Rangef) -> Ruler {
        Ruler {
            across,
            first: self.first,
            last: self.first + self.span.max(1.0),
        }
    }
}
