//! The timeline: the clip, the playback controls, key marks and the selected channel's curve.

use egui::{
    Align, Align2, Color32, ComboBox, DragValue, FontId, Layout, Painter, Pos2, Rect, Response,
    Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::inspector::slider_range;
use super::{ACCENT, BAD, KEY, action_button, findings};
use crate::figure::{ChannelId, NodeId};
use crate::studio::action::Action;
use crate::studio::findings::Findings;
use crate::studio::workspace::Workspace;

const RULER_HEIGHT: f32 = 16.0;
const MARKS_HEIGHT: f32 = 16.0;
const CURVE_HEIGHT: f32 = 40.0;
/// A curve and the marks are subsampled to this many points, however long the clip is.
const MAX_POINTS: u64 = 400;

#[derive(Default)]
pub(super) struct Timeline {
    /// The revision, joint and channel that `marks` and `curve` were computed for.
    cache_key: Option<(u64, Option<NodeId>, Option<ChannelId>)>,
    marks: Vec<u64>,
    curve: Vec<(u64, f64)>,
    findings: Findings,
    /// The frame of the keys that are being dragged.
    dragged: Option<u64>,
    /// The last frame on the ruler. It does not change during a drag.
    last: u64,
}

/// Converts between frames and x coordinates on the timeline.
#[derive(Clone, Copy)]
struct Ruler {
    rect: Rect,
    last: u64,
}

impl Ruler {
    fn x(self, frame: u64) -> f32 {
        self.rect.left() + self.rect.width() * (frame as f64 / self.last as f64) as f32
    }

    fn frame(self, x: f32) -> u64 {
        (f64::from((x - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0) * self.last as f64)
            .round() as u64
    }
}

impl Timeline {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.add_space(4.0);
        ui.horizontal(|ui| controls(ui, workspace));
        self.update(workspace);
        let size = vec2(
            ui.available_width(),
            RULER_HEIGHT + MARKS_HEIGHT + CURVE_HEIGHT,
        );
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        if !response.dragged() {
            // Leave space after the end of a keyed clip, for the next key.
            let (frames, second) = (workspace.playback.frames(), workspace.scene().fps() as u64);
            let margin = if frames == 1 {
                2 * second
            } else if self.marks.is_empty() {
                0
            } else {
                (frames / 4).max(second / 2)
            };
            self.last = (frames - 1 + margin).max(workspace.playback.place()).max(1);
        }
        let ruler = Ruler {
            rect: rect.shrink2(vec2(8.0, 0.0)),
            last: self.last,
        };
        self.interact(ui, &response, ruler, workspace);

        let painter = ui.painter_at(rect);
        let after_the_end = rect.with_min_x(ruler.x(workspace.playback.frames() - 1) + 8.0);
        if after_the_end.is_positive() {
            painter.rect_filled(after_the_end, 3.0, Color32::from_gray(232));
        }
        painter.rect_stroke(
            rect,
            3.0,
            Stroke::new(1.0, Color32::from_gray(220)),
            egui::StrokeKind::Inside,
        );
        draw_ticks(
            &painter,
            ruler,
            workspace.shown.seconds.then(|| workspace.scene().fps()),
        );
        self.draw_curve(&painter, ruler, workspace);
        match self.findings.of(workspace.scene()) {
            Some(found) => findings::show(
                &painter,
                &response,
                |frame| ruler.x(frame),
                found,
                workspace,
            ),
            None => ui.ctx().request_repaint_after_secs(0.05),
        }
        let dropped_at = self
            .dragged
            .and(response.interact_pointer_pos())
            .map(|pointer| ruler.frame(pointer.x));
        for &frame in &self.marks {
            let shown = dropped_at
                .filter(|_| self.dragged == Some(frame))
                .unwrap_or(frame);
            painter.add(diamond(pos2(
                ruler.x(shown),
                rect.top() + RULER_HEIGHT + MARKS_HEIGHT / 2.0,
            )));
        }
        painter.vline(
            ruler.x(workspace.playback.place()),
            rect.y_range(),
            Stroke::new(2.0, ACCENT),
        );
        ui.add_space(2.0);
    }

    fn update(&mut self, workspace: &Workspace) {
        let cache_key = Some((
            workspace.revision,
            workspace.selected_joint(),
            workspace.channel,
        ));
        if std::mem::replace(&mut self.cache_key, cache_key) == cache_key {
            return;
        }
        let last = workspace.playback.frames() - 1;
        self.marks = workspace
            .key_marks()
            .into_iter()
            .map(|(frame, _)| frame)
            .collect();
        self.marks
            .dedup_by_key(|frame| *frame / (last / MAX_POINTS).max(1));
        self.curve.clear();
        if let Some((clip, channel)) = workspace.playback.clip().zip(workspace.channel) {
            let (mut pose, gaps) = (
                workspace.scene().figure().rest_pose(),
                last.clamp(1, MAX_POINTS),
            );
            for frame in (0..=gaps).map(|point| last * point / gaps) {
                clip.apply(frame, &mut pose);
                self.curve.push((frame, pose.get(channel)));
            }
        }
    }

    fn interact(&mut self, ui: &Ui, response: &Response, ruler: Ruler, workspace: &mut Workspace) {
        let Some(pointer) = response.interact_pointer_pos() else {
            return;
        };
        let mark_at = |place: Pos2| {
            let distance = |frame: &u64| (ruler.x(*frame) - place.x).abs();
            let in_lane =
                (0.0..MARKS_HEIGHT).contains(&(place.y - ruler.rect.top() - RULER_HEIGHT));
            self.marks
                .iter()
                .copied()
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
                .filter(|frame| in_lane && distance(frame) < 7.0)
        };
        let pressed = mark_at(
            ui.input(|input| input.pointer.press_origin())
                .unwrap_or(pointer),
        );
        if response.drag_started() {
            self.dragged = pressed;
        }
        match self.dragged {
            Some(from) if response.drag_stopped() => {
                if from != ruler.frame(pointer.x) {
                    workspace.move_keys(from, ruler.frame(pointer.x));
                }
                self.dragged = None;
            }
            Some(_) => {}
            None => {
                let snapped = pressed.filter(|_| !response.dragged() && !response.drag_stopped());
                workspace
                    .playback
                    .place_cursor(snapped.unwrap_or(ruler.frame(pointer.x)));
            }
        }
    }

    fn draw_curve(&self, painter: &Painter, ruler: Ruler, workspace: &Workspace) {
        let lane = ruler
            .rect
            .with_min_y(ruler.rect.bottom() - CURVE_HEIGHT)
            .shrink2(vec2(0.0, 4.0));
        let note = |text: &str, at: Pos2, align| {
            painter.text(
                at,
                align,
                text,
                FontId::proportional(11.0),
                Color32::from_gray(110),
            )
        };
        let Some(id) = workspace.channel.filter(|_| !self.curve.is_empty()) else {
            note(
                "Select a joint to see its curve",
                lane.center(),
                Align2::CENTER_CENTER,
            );
            return;
        };
        let (figure, values) = (
            workspace.scene().figure(),
            self.curve.iter().map(|&(_, value)| value),
        );
        let channel = &figure[id];
        let (factor, unit) = workspace.shown.unit_of(channel);
        let decimals = if unit == "°" { 1 } else { 3 };
        let limits = [channel.min(), channel.max()]
            .into_iter()
            .filter(|limit| limit.is_finite());
        let (low, high) = values
            .chain(limits.clone())
            .fold((f64::MAX, f64::MIN), |(low, high), value| {
                (low.min(value), high.max(value))
            });
        let (low, high) = if high > low {
            (low, high)
        } else {
            slider_range(channel, 1.0)
        };
        let y = |value: f64| {
            lane.bottom()
                - lane.height() * ((value - low) / (high - low).max(1e-12)).clamp(0.0, 1.0) as f32
        };
        for limit in limits {
            painter.hline(
                lane.x_range(),
                y(limit),
                Stroke::new(1.0, BAD.gamma_multiply(0.35)),
            );
        }
        let point = |&(frame, value): &(u64, f64)| pos2(ruler.x(frame), y(value));
        painter.add(Shape::line(
            self.curve.iter().map(point).collect(),
            Stroke::new(1.5, Color32::from_gray(50)),
        ));
        for broken in self
            .curve
            .iter()
            .filter(|&&(_, value)| channel.is_broken_by(value))
        {
            painter.circle_filled(point(broken), 1.8, BAD);
        }
        note(
            &format!(
                "{}   {:.decimals$} to {:.decimals$}{unit}",
                figure.channel_name(id),
                low * factor,
                high * factor
            ),
            lane.right_top(),
            Align2::RIGHT_TOP,
        );
    }
}

fn controls(ui: &mut Ui, workspace: &mut Workspace) {
    let play = if workspace.playback.is_playing() {
        "⏸"
    } else {
        "▶"
    };
    ui.spacing_mut().button_padding.x = 7.0;
    for (text, action) in [
        ("⏮", Action::First),
        ("⏴", Action::Step(-1)),
        (play, Action::PlayOrPause),
        ("⏵", Action::Step(1)),
        ("⏭", Action::Last),
    ] {
        action_button(ui, workspace, text, action);
    }
    let mut frame = workspace.playback.frame();
    ui.label("Frame");
    if ui
        .add_sized(
            [64.0, 18.0],
            DragValue::new(&mut frame).update_while_editing(false),
        )
        .changed()
    {
        workspace.playback.place_cursor(frame);
    }
    if let Some(clip) = workspace.playback.clip() {
        ui.weak(match clip.last_frame() {
            Some(last) if frame > last => "past the end".to_owned(),
            Some(last) => format!("of {last}"),
            None => format!("cycle of {}", clip.frames()),
        });
    }
    if workspace.shown.seconds {
        ui.label(format!("{:.3} s", workspace.playback.seconds()));
    }
    ui.separator();
    clip_choice(ui, workspace);
    ui.label("Speed");
    ui.add(
        DragValue::new(&mut workspace.playback.speed)
            .range(0.01..=16.0)
            .speed(0.01)
            .suffix("×"),
    );
    let mut looping = workspace.playback.is_looping();
    if ui.checkbox(&mut looping, "Loop").changed() {
        workspace.playback.set_looping(looping);
    }
    if ui.available_width() > 250.0 {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (text, action) in [
                ("New clip", Action::NewClip),
                ("Delete keys", Action::DeleteKeys),
                ("Set keys", Action::SetKeys),
            ] {
                action_button(ui, workspace, text, action);
            }
        });
    }
}

fn clip_choice(ui: &mut Ui, workspace: &mut Workspace) {
    let (scene, mut chosen) = (workspace.scene(), None);
    ComboBox::from_id_salt("clip")
        .width(130.0)
        .truncate()
        .selected_text(scene.clip().map_or("no clip", |clip| clip.name()))
        .show_ui(ui, |ui| {
            for (id, clip) in scene.clips() {
                if ui
                    .selectable_label(scene.playing() == Some(id), clip.name())
                    .clicked()
                {
                    chosen = Some(id);
                }
            }
        });
    chosen
        .into_iter()
        .for_each(|clip| workspace.choose_clip(clip));
}

/// Marks round numbers of frames, or of seconds if their frame rate is given.
fn draw_ticks(painter: &Painter, ruler: Ruler, fps: Option<f64>) {
    let (end, unit) = fps.map_or((ruler.last as f64, ""), |fps| {
        (ruler.last as f64 / fps, " s")
    });
    let shortest = end / f64::from(ruler.rect.width() / 70.0).max(1.0);
    let powers = if fps.is_some() { -6..19 } else { 0..19 };
    let mut round_numbers =
        powers.flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10f64.powi(power), power)));
    let (step, power) = round_numbers
        .find(|&(step, _)| step >= shortest)
        .unwrap_or((end, 0));
    for value in (0..=(end / step) as u32).map(|tick| f64::from(tick) * step) {
        let x = ruler.rect.left() + ruler.rect.width() * (value / end) as f32;
        if x < ruler.rect.right() - 30.0 {
            painter.vline(
                x,
                ruler.rect.y_range(),
                Stroke::new(1.0, Color32::from_gray(220)),
            );
            painter.text(
                pos2(x + 3.0, ruler.rect.top() + 1.0),
                Align2::LEFT_TOP,
                format!("{value:.*}{unit}", (-power).max(0) as usize),
                FontId::proportional(11.0),
                Color32::from_gray(110),
            );
        }
    }
}

fn diamond(center: Pos2) -> Shape {
    let corners = [
        vec2(0.0, -6.0),
        vec2(6.0, 0.0),
        vec2(0.0, 6.0),
        vec2(-6.0, 0.0),
    ];
    Shape::convex_polygon(
        corners.map(|corner| center + corner).to_vec(),
        KEY,
        Stroke::new(1.0, Color32::WHITE),
    )
}
