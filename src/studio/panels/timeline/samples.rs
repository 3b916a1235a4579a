//! The values of a few channels over the frames that are in sight.

use egui::{Painter, Pos2, Shape, Stroke};

use super::super::BAD;
use super::ruler::Ruler;
use crate::figure::{Channel, ChannelId};
use crate::studio::workspace::Workspace;

/// A curve has this many straight pieces, however long the clip is.
const PIECES: u32 = 400;

#[derive(Default)]
pub(super) struct Samples {
    /// The revision and the ruler that they were taken for.
    taken_for: Option<(u64, Ruler)>,
    channels: Vec<ChannelId>,
    /// For each channel, its (frame, value) points.
    curves: Vec<Vec<(f64, f64)>>,
}

impl Samples {
    pub(super) fn update(&mut self, workspace: &Workspace, ruler: Ruler, channels: Vec<ChannelId>) {
        let wanted = Some((workspace.revision, ruler));
        if self.taken_for == wanted && self.channels == channels {
            return;
        }
        self.curves = vec![Vec::new(); channels.len()];
        if let Some(clip) = workspace.playback.clip().filter(|_| !channels.is_empty()) {
            // An endless clip is sampled up to just before it starts again.
            let end = clip
                .last_frame()
                .map_or(clip.frames() as f64 - 1e-3, |last| last as f64);
            let (last, mut pose) = (ruler.last.min(end), workspace.scene().figure().rest_pose());
            for piece in (0..=PIECES).filter(|_| ruler.first <= last) {
                let frame =
                    ruler.first + (last - ruler.first) * f64::from(piece) / f64::from(PIECES);
                clip.apply_at(frame / clip.fps(), &mut pose);
                for (curve, &id) in self.curves.iter_mut().zip(&channels) {
                    curve.push((frame, pose.get(id)));
                }
            }
        }
        (self.taken_for, self.channels) = (wanted, channels);
    }

    pub(super) fn of(&self, channel: ChannelId) -> &[(f64, f64)] {
        let index = self.channels.iter().position(|&id| id == channel);
        index.map_or(&[], |index| &self.curves[index])
    }
}

/// Draws the (frame, value) `points` of `channel`. Where they are beyond a limit, they are red.
pub(super) fn draw_curve(
    painter: &Painter,
    points: &[(f64, f64)],
    channel: &Channel,
    place: impl Fn(&(f64, f64)) -> Pos2,
    stroke: Stroke,
) {
    painter.add(Shape::line(points.iter().map(&place).collect(), stroke));
    for broken in points
        .iter()
        .filter(|&&(_, value)| channel.is_broken_by(value))
    {
        painter.circle_filled(place(broken), 1.8, BAD.of(painter.ctx()));
    }
}

/// The least and the greatest of `values`, unless there are none.
pub(super) fn range_of(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    values
        .map(|value| [value; 2])
        .reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}
