//! Selecting key marks with the pointer, and dragging them. The rows and the curve share this.

use std::collections::HashSet;

use egui::{
    Color32, CursorIcon, Painter, PointerButton, Pos2, Rangef, Rect, Response, Shape, Stroke, Ui,
    pos2, vec2,
};

use super::super::{ACCENT, KEY, PAPER};
use super::lanes::{CROWDED, Dot, Lanes, REACH};
use crate::studio::marks::KeyMove;
use crate::studio::workspace::Workspace;

/// How far the grips that scale a selection stand from its first and last keys.
const GRIP_GAP: f32 = 14.0;

#[derive(Clone, Copy)]
enum Gesture {
    Scrub,
    Box,
    Move,
    /// Drags the end of the selection that is at the frame `end`.
    Scale {
        anchor: u64,
        end: u64,
    },
}

#[derive(Default)]
pub(super) struct Selector {
    /// What is being dragged, and from where.
    gesture: Option<(Gesture, Pos2)>,
    /// The move that releasing the button would make.
    pub(super) preview: Option<KeyMove>,
}

impl Lanes<'_> {
    /// The places of the grips for keys that `span` these frames.
    fn grips(&self, span: [u64; 2]) -> [Pos2; 2] {
        let [first, last] = span.map(|frame| self.ruler.x(frame as f64));
        [first - GRIP_GAP, last + GRIP_GAP].map(|x| pos2(x, self.area.top() + 9.0))
    }

    fn scaling_at(&self, place: Pos2, workspace: &Workspace) -> Option<Gesture> {
        let span = workspace.selected_span()?;
        let end = self
            .grips(span)
            .iter()
            .position(|grip| grip.distance(place) <= REACH)?;
        Some(Gesture::Scale {
            anchor: span[1 - end],
            end: span[end],
        })
    }
}

impl Selector {
    pub(super) fn interact(
        &mut self,
        ui: &Ui,
        response: &Response,
        lanes: &Lanes,
        workspace: &mut Workspace,
    ) {
        if response
            .hover_pos()
            .is_some_and(|place| lanes.scaling_at(place, workspace).is_some())
        {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        let Some(pointer) = response.interact_pointer_pos() else {
            return *self = Self::default();
        };
        let (adds, origin) =
            ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        if response.clicked() {
            click(lanes, pointer, adds, workspace);
        } else if response.drag_started_by(PointerButton::Primary) {
            let origin = origin.unwrap_or(pointer);
            self.gesture = Some((begin(lanes, origin, adds, workspace), origin));
        }
        let Some((gesture, origin)) = self.gesture else {
            return;
        };
        let frames =
            (lanes.ruler.exact_frame(pointer.x) - lanes.ruler.exact_frame(origin.x)).round() as i64;
        match gesture {
            Gesture::Scrub => workspace
                .playback
                .place_cursor(lanes.ruler.frame(pointer.x)),
            Gesture::Box if response.drag_stopped() => workspace
                .selected_keys
                .extend(lanes.marks_in(Rect::from_two_pos(origin, pointer))),
            Gesture::Box => {}
            Gesture::Move => {
                // A drag along the time axis is seldom quite level, and should leave the values alone.
                let up = Some(origin.y - pointer.y)
                    .filter(|up| up.abs() > 3.0)
                    .unwrap_or(0.0);
                let value = lanes
                    .values
                    .map(|(id, per_point)| workspace.rounded(id, f64::from(up) * per_point));
                let value = value.unwrap_or(0.0);
                self.preview = Some(workspace.possible_move(KeyMove {
                    value,
                    ..KeyMove::by(frames)
                }));
            }
            Gesture::Scale { anchor, end } => {
                self.preview = Some(KeyMove::scaling(
                    anchor,
                    end,
                    end.saturating_add_signed(frames),
                ))
            }
        }
        if response.drag_stopped() {
            std::mem::take(self)
                .preview
                .into_iter()
                .for_each(|by| workspace.move_keys(by));
        }
    }

    pub(super) fn draw(
        &self,
        painter: &Painter,
        response: &Response,
        lanes: &Lanes,
        workspace: &Workspace,
    ) {
        let by = self.preview.unwrap_or(KeyMove::by(0));
        if let Some(span) = workspace.selected_span() {
            let [left, right] = lanes.grips(span.map(|frame| by.frame(frame)));
            painter.rect_filled(
                Rect::from_two_pos(left, right).expand2(vec2(0.0, 7.0)),
                0.0,
                ACCENT.of(painter.ctx()).gamma_multiply(0.15),
            );
            for grip in [left, right] {
                painter.rect_filled(
                    Rect::from_center_size(grip, vec2(6.0, 16.0)),
                    2.0,
                    ACCENT.of(painter.ctx()),
                );
            }
        }
        let boxed = match (self.gesture, response.interact_pointer_pos()) {
            (Some((Gesture::Box, origin)), Some(pointer)) => Rect::from_two_pos(origin, pointer),
            _ => Rect::NOTHING,
        };
        let keys = &workspace.selected_keys;
        let is_selected = |dot: &Dot| keys.contains(&dot.mark) || boxed.contains(dot.place);
        // Selected keys that are out of sight can be dragged into it.
        let ends = keys.first().into_iter().chain(keys.last());
        let across = ends
            .map(|&(frame, _)| lanes.ruler.x(frame as f64))
            .fold(boxed.x_range(), |all, x| {
                Rangef::new(all.min.min(x), all.max.max(x))
            });
        let up = lanes
            .values
            .map_or(0.0, |(_, per_point)| (by.value / per_point) as f32);
        let moved = |dot: Dot| pos2(lanes.ruler.x(by.frame(dot.mark.0) as f64), dot.place.y - up);
        draw_diamonds(
            painter,
            lanes.places(|dot| !is_selected(dot)).into_iter(),
            KEY.of(painter.ctx()),
        );
        draw_diamonds(
            painter,
            lanes.dots(across).filter(is_selected).map(moved),
            ACCENT.of(painter.ctx()),
        );
        if boxed.is_positive() {
            painter.rect_filled(boxed, 0.0, ACCENT.of(painter.ctx()).gamma_multiply(0.15));
            painter.rect_stroke(
                boxed,
                0.0,
                Stroke::new(1.0, ACCENT.of(painter.ctx())),
                egui::StrokeKind::Inside,
            );
        }
    }
}

/// Selects the keys under the pointer and goes to their frame. With `adds`, they join the
/// selection, or leave it.
fn click(lanes: &Lanes, place: Pos2, adds: bool, workspace: &mut Workspace) {
    let marks = lanes.marks_at(place);
    if adds {
        return workspace.selected_keys = &workspace.selected_keys ^ &marks;
    }
    let frame = marks
        .first()
        .map_or(lanes.ruler.frame(place.x), |&(frame, _)| frame);
    workspace.playback.place_cursor(frame);
    workspace.selected_keys = marks;
}

/// What a drag from `place` does.
fn begin(lanes: &Lanes, place: Pos2, adds: bool, workspace: &mut Workspace) -> Gesture {
    let marks = lanes.marks_at(place);
    if let Some(scaling) = lanes.scaling_at(place, workspace) {
        return scaling;
    }
    if !adds && (marks.is_empty() || !marks.is_subset(&workspace.selected_keys)) {
        workspace.selected_keys.clear();
    }
    if marks.is_empty() {
        return if lanes.is_empty() {
            Gesture::Scrub
        } else {
            Gesture::Box
        };
    }
    workspace.selected_keys.extend(marks);
    // A change of value is in the unit of one channel.
    if let Some((channel, _)) = lanes.values {
        workspace.selected_keys.retain(|&(_, id)| id == channel);
    }
    Gesture::Move
}

/// Of those that would cover each other, only one is drawn.
fn draw_diamonds(painter: &Painter, places: impl Iterator<Item = Pos2>, color: Color32) {
    let (mut taken, in_sight) = (HashSet::new(), painter.clip_rect().expand(REACH));
    for center in places.filter(|&place| in_sight.contains(place)) {
        if taken.insert(((center.x / CROWDED) as i32, (center.y / CROWDED) as i32)) {
            let corners = [
                vec2(0.0, -6.0),
                vec2(6.0, 0.0),
                vec2(0.0, 6.0),
                vec2(-6.0, 0.0),
            ];
            let corners = corners.map(|corner| center + corner).to_vec();
            painter.add(Shape::convex_polygon(
                corners,
                color,
                Stroke::new(1.0, PAPER.of(painter.ctx())),
            ));
        }
    }
}
