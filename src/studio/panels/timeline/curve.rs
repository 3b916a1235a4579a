//! The curve view: the selected channel's value over time, with keys that can be dragged.

use egui::{
    Align2, Painter, Rect, RichText, ScrollArea, Sense, Shape, Stroke, Ui, UiBuilder, pos2,
};

use super::super::{BAD, INK, Themed, WEAK, axis_ink, small_font};
use super::lanes::{Lane, Lanes};
use super::ruler::{Ruler, round_numbers};
use super::samples::{Samples, draw_curve, range_of};
use super::selector::Selector;
use crate::figure::ChannelId;
use crate::studio::marks::frames_of;
use crate::studio::workspace::{Mark, Workspace};

/// The fewest of a channel's drag steps that the view's height covers.
const FEWEST_STEPS: f64 = 60.0;
/// The room above and below the curve to drag a key into, as a fraction of the curve's height.
const HEADROOM: f64 = 0.3;
/// The width of the numbers to the left of the curve.
const NUMBERS_WIDTH: f32 = 48.0;

#[derive(Default)]
pub(super) struct CurveView {
    samples: Samples,
    /// The revision and the channel that the keys were found for.
    found_for: Option<(u64, ChannelId)>,
    /// The keys in order of time, and the value that the channel has at each.
    marks: Vec<Mark>,
    values: Vec<f64>,
}

/// Converts between values and y coordinates.
#[derive(Clone, Copy)]
struct Scale {
    area: Rect,
    low: f64,
    high: f64,
}

impl Scale {
    fn per_point(self) -> f64 {
        (self.high - self.low) / f64::from(self.area.height().max(1.0))
    }

    fn y(self, value: f64) -> f32 {
        self.area.bottom() - ((value - self.low) / self.per_point()) as f32
    }

    fn value(self, y: f32) -> f64 {
        self.low + f64::from(self.area.bottom() - y) * self.per_point()
    }
}

impl CurveView {
    /// The channels to choose from go to the left of `track`, the area for the curve.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        (track, ruler): (Rect, Ruler),
        selector: &mut Selector,
        workspace: &mut Workspace,
    ) {
        let names = ui.max_rect().with_max_x(track.left() - NUMBERS_WIDTH);
        choose_channel(
            &mut ui.new_child(UiBuilder::new().max_rect(names)),
            workspace,
        );
        let response = ui.interact(track, ui.scope_id().with("curve"), Sense::click_and_drag());
        let painter = ui.painter_at(track);
        let Some(id) = workspace.channel else {
            painter.text(
                track.center(),
                Align2::CENTER_CENTER,
                "Select a joint to see its curve",
                small_font(),
                WEAK.of(painter.ctx()),
            );
            return;
        };
        self.update(workspace, ruler, id);
        let scale = self.scale(track, workspace, id);
        draw_values(ui.painter(), scale, workspace, id);

        let lane = Lane {
            marks: &self.marks,
            y: Box::new(|index| scale.y(self.values[index])),
        };
        let lanes = Lanes {
            area: track,
            ruler,
            lanes: vec![lane],
            values: Some((id, scale.per_point())),
        };
        selector.interact(ui, &response, &lanes, workspace);
        let pointer = response
            .interact_pointer_pos()
            .filter(|_| response.double_clicked());
        if let Some(place) = pointer.filter(|&place| lanes.marks_at(place).is_empty()) {
            workspace.set_key(id, scale.value(place.y));
        }

        let (channel, points) = (&workspace.scene().figure()[id], self.samples.of(id));
        let place = |&(frame, value): &(f64, f64)| pos2(ruler.x(frame), scale.y(value));
        draw_curve(
            &painter,
            points,
            channel,
            place,
            Stroke::new(1.8, INK.of(painter.ctx())),
        );
        if let Some(moved) = selector.preview.and_then(|by| workspace.moved_keys(id, by)) {
            let frames = track.x_range().min as i32..=track.x_range().max as i32;
            let frames = frames.step_by(3).map(|x| ruler.exact_frame(x as f32));
            let value = |frame: f64| channel.clamp(moved.value_at(frame / workspace.scene().fps()));
            let line = frames.map(|frame| place(&(frame, value(frame))));
            painter.add(Shape::line(
                line.collect(),
                Stroke::new(1.8, super::super::ACCENT.of(painter.ctx())),
            ));
        }
        selector.draw(&painter, &response, &lanes, workspace);
    }

    fn update(&mut self, workspace: &Workspace, ruler: Ruler, id: ChannelId) {
        self.samples.update(workspace, ruler, vec![id]);
        if self.found_for.replace((workspace.revision, id)) == self.found_for {
            return;
        }
        (self.marks, self.values) = keys_of(workspace, id).into_iter().unzip();
    }

    /// It shows the curve with room around it, but little that is beyond a limit.
    fn scale(&self, area: Rect, workspace: &Workspace, id: ChannelId) -> Scale {
        let channel = &workspace.scene().figure()[id];
        let values = self.samples.of(id).iter().map(|&(_, value)| value);
        let [low, high] = range_of(values).unwrap_or([channel.rest(); 2]);
        let least = FEWEST_STEPS * workspace.drag_step(id);
        let room = (HEADROOM * (high - low)).max((least - (high - low)) / 2.0);
        let (low, high) = (
            (low - room).max(channel.min().min(low)),
            (high + room).min(channel.max().max(high)),
        );
        let margin = 0.06 * (high - low).max(1e-6);
        Scale {
            area,
            low: low - margin,
            high: high + margin,
        }
    }
}

/// The keys of a channel in order of time, each with the value that the channel has there.
fn keys_of(workspace: &Workspace, id: ChannelId) -> Vec<(Mark, f64)> {
    let (Some(clip), figure) = (workspace.playback.clip(), workspace.scene().figure()) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for keys in clip.keys().filter(|keys| keys.channel() == id) {
        let is_absolute = !keys.is_relative() && !keys.starts_from_current();
        for (frame, &(_, own)) in frames_of(&keys, clip).zip(keys.points()) {
            let value = if is_absolute {
                figure[id].clamp(own)
            } else {
                clip.pose(figure, frame).get(id)
            };
            found.push(((frame, id), value));
        }
    }
    found.sort_by_key(|&(mark, _)| mark);
    found
}

/// The selected joint's name and its channels.
fn choose_channel(ui: &mut Ui, workspace: &mut Workspace) {
    let figure = workspace.scene().figure().clone();
    let Some(joint) = workspace.channel.map(|id| &figure[figure.joint_of(id)]) else {
        return;
    };
    ScrollArea::vertical().id_salt("channels").show(ui, |ui| {
        ui.add(egui::Label::new(joint.name()).truncate());
        for id in joint.all_channels() {
            let name = RichText::new(figure[id].name()).color(axis_ink(figure[id].axis()).of(ui));
            if ui
                .add(egui::Button::selectable(workspace.channel == Some(id), name).truncate())
                .clicked()
            {
                workspace.channel = Some(id);
            }
        }
    });
}

/// Lines at round values, with their numbers, and at the channel's limits.
fn draw_values(painter: &Painter, scale: Scale, workspace: &Workspace, id: ChannelId) {
    let channel = &workspace.scene().figure()[id];
    let ((factor, unit), across) = (workspace.shown.unit_of(channel), scale.area.x_range());
    let shown = [scale.low, scale.high].map(|value| value * factor);
    for (value, text) in round_numbers(shown, 24.0 * scale.per_point() * factor) {
        let y = scale.y(value / factor);
        painter.hline(
            across,
            y,
            Stroke::new(1.0, Themed::gray(225).of(painter.ctx())),
        );
        if scale.area.y_range().shrink(5.0).contains(y) {
            painter.text(
                pos2(across.min - 4.0, y),
                Align2::RIGHT_CENTER,
                text + unit,
                small_font(),
                WEAK.of(painter.ctx()),
            );
        }
    }
    for limit in [channel.min(), channel.max()] {
        if (scale.low..=scale.high).contains(&limit) {
            painter.hline(
                across,
                scale.y(limit),
                Stroke::new(1.0, BAD.of(painter.ctx()).gamma_multiply(0.6)),
            );
        }
    }
}
