//! The dope sheet: a row of key marks for each keyed joint, and one for each channel of the
//! selected joint, with its curve.

use std::collections::HashMap;
use std::ops::Range;

use egui::{Align2, Painter, Rect, ScrollArea, Sense, Stroke, Ui, pos2, vec2};

use super::super::{INK, Themed, WEAK, axis_ink, small_font, visible_part};
use super::lanes::{Lane, Lanes};
use super::ruler::Ruler;
use super::samples::{Samples, draw_curve, range_of};
use super::selector::Selector;
use crate::figure::{Channel, ChannelId, NodeId};
use crate::studio::workspace::{Mark, Workspace};

const ROW_HEIGHT: f32 = 18.0;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Figure,
    Joint(NodeId),
    Channel(ChannelId),
}

#[derive(Default)]
pub(super) struct Sheet {
    /// The revision and the selected joint that `rows` was built for.
    built_for: Option<(u64, Option<NodeId>)>,
    rows: Vec<(Subject, Vec<Mark>)>,
    samples: Samples,
    scrolled: f32,
}

impl Sheet {
    /// Builds the rows again if they are out of date. Returns the rows to bring into sight.
    pub(super) fn update(&mut self, workspace: &Workspace) -> Option<Range<usize>> {
        let (figure, selected) = (workspace.scene().figure(), workspace.selected_joint());
        let before = self.built_for.replace((workspace.revision, selected));
        if before == self.built_for {
            return None;
        }
        let (marks, mut of_joint) = (workspace.all_key_marks(), HashMap::<_, Vec<_>>::new());
        for &mark in &marks {
            of_joint
                .entry(figure.joint_of(mark.1))
                .or_default()
                .push(mark);
        }
        self.rows = vec![(Subject::Figure, Vec::from_iter(marks))];
        for joint in figure.depth_first() {
            if selected == Some(joint) {
                let own = of_joint.remove(&joint).unwrap_or_default();
                self.rows.push((Subject::Joint(joint), own.clone()));
                self.rows.extend(figure[joint].channels().map(|id| {
                    let marks = own.iter().filter(|&&(_, channel)| channel == id);
                    (Subject::Channel(id), marks.copied().collect())
                }));
            } else {
                self.rows.extend(
                    of_joint
                        .remove(&joint)
                        .map(|own| (Subject::Joint(joint), own)),
                );
            }
        }
        let joint = selected.filter(|_| before.is_none_or(|(_, joint)| joint != selected))?;
        let first = self
            .rows
            .iter()
            .position(|(subject, _)| *subject == Subject::Joint(joint))?;
        Some(first..first + 1 + figure[joint].channels().len())
    }

    pub(super) fn has_keys(&self) -> bool {
        self.rows
            .first()
            .is_some_and(|(_, marks)| !marks.is_empty())
    }

    /// The names go to the left of `track`, the area for the marks. `reveal` are rows to scroll to.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        (track, ruler): (Rect, Ruler),
        reveal: Option<Range<usize>>,
        selector: &mut Selector,
        workspace: &mut Workspace,
    ) {
        let figure = workspace.scene().figure().clone();
        let channels = workspace
            .selected_joint()
            .into_iter()
            .flat_map(|joint| figure[joint].channels());
        self.samples.update(workspace, ruler, channels.collect());
        let mut area = ScrollArea::vertical().id_salt("rows").auto_shrink(false);
        if let Some(rows) = reveal {
            let [top, bottom] = [rows.start, rows.end].map(|row| row as f32 * ROW_HEIGHT);
            area = area.vertical_scroll_offset(self.scrolled.max(bottom - track.height()).min(top));
        }
        let output = area.show_viewport(ui, |ui, viewport| {
            let height = (self.rows.len() as f32 * ROW_HEIGHT).max(track.height());
            let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
            let response = ui.interact(track, ui.scope_id().with("marks"), Sense::click_and_drag());
            let (painter, mut lanes) = (ui.painter_at(track), Vec::new());
            let first = (viewport.min.y / ROW_HEIGHT) as usize;
            let count = (viewport.height() / ROW_HEIGHT) as usize + 2;
            for (index, (subject, marks)) in self.rows.iter().enumerate().skip(first).take(count) {
                let top = whole.top() + index as f32 * ROW_HEIGHT;
                let row = Rect::from_x_y_ranges(whole.x_range(), top..=top + ROW_HEIGHT);
                name(ui, row.with_max_x(track.left()), *subject, workspace);
                painter.hline(track.x_range(), row.bottom(), Stroke::new(1.0, Themed::gray(228).of(painter.ctx())));
                if let Subject::Channel(id) = *subject {
                    draw_small_curve(&painter, row, ruler, self.samples.of(id), &figure[id]);
                }
                let y = Box::new(move |_| row.center().y);
                lanes.push(Lane { marks, y });
            }
            if self.rows.len() == 1 {
                let hint = "This clip has no keys of its own. Select a joint to see its motion; K keys it.";
                painter.text(track.center(), Align2::CENTER_CENTER, hint, small_font(), WEAK.of(painter.ctx()));
            }
            let lanes = Lanes {
                area: track,
                ruler,
                lanes,
                values: None,
            };
            selector.interact(ui, &response, &lanes, workspace);
            selector.draw(&painter, &response, &lanes, workspace);
        });
        self.scrolled = visible_part(&output).min;
    }
}

/// A row's name. A click on it selects its joint or its channel.
fn name(ui: &Ui, area: Rect, subject: Subject, workspace: &mut Workspace) {
    let figure = workspace.scene().figure();
    let (text, indent, ink, is_selected) = match subject {
        Subject::Figure => ("All keys", 0.0, WEAK.of(ui), false),
        Subject::Joint(joint) => (figure[joint].name(), 0.0, INK.of(ui), false),
        Subject::Channel(id) => (
            figure[id].name(),
            14.0,
            axis_ink(figure[id].axis()).of(ui),
            workspace.channel == Some(id),
        ),
    };
    let painter = ui.painter_at(area);
    if is_selected {
        painter.rect_filled(area, 3.0, ui.visuals().selection.bg_fill);
    }
    painter.text(
        area.left_center() + vec2(4.0 + indent, 0.0),
        Align2::LEFT_CENTER,
        text,
        small_font(),
        ink,
    );
    if ui
        .interact(area, ui.scope_id().with(area.top() as i32), Sense::click())
        .clicked()
    {
        match subject {
            Subject::Figure => workspace.select(None),
            Subject::Joint(joint) => workspace.select(Some(joint)),
            Subject::Channel(id) => workspace.channel = Some(id),
        }
    }
}

/// A curve that fills the height of its `row`.
fn draw_small_curve(
    painter: &Painter,
    row: Rect,
    ruler: Ruler,
    points: &[(f64, f64)],
    channel: &Channel,
) {
    let Some([low, high]) = range_of(points.iter().map(|&(_, value)| value)) else {
        return;
    };
    let place = |&(frame, value): &(f64, f64)| {
        let up = (value - low.midpoint(high)) / (high - low).max(1e-4);
        pos2(
            ruler.x(frame),
            row.center().y - up as f32 * (row.height() - 4.0),
        )
    };
    let stroke = Stroke::new(1.2, Themed::gray(90).of(painter.ctx()));
    draw_curve(painter, points, channel, place, stroke);
}
