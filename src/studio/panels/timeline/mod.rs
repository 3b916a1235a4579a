//! The timeline: the playback controls, a ruler, and below it the rows of keys or one curve.

mod controls;
mod curve;
mod findings;
mod lanes;
mod ruler;
mod samples;
mod selector;
mod sheet;

use egui::{PointerButton, Rect, Sense, Stroke, Ui, UiBuilder, vec2};

use super::{ACCENT, Themed, action_button};
use crate::studio::action::{Action, Switch};
use crate::studio::findings::Findings;
use crate::studio::workspace::Workspace;
use ruler::{Ruler, VisibleFrames};

const RULER_HEIGHT: f32 = 20.0;
/// The width of the names to the left of the marks.
const NAMES_WIDTH: f32 = 164.0;
/// The room at each end of the ruler, for a mark and its grip.
const PADDING: f32 = 20.0;

#[derive(Default)]
pub(super) struct Timeline {
    visible: VisibleFrames,
    sheet: sheet::Sheet,
    curve: curve::CurveView,
    selector: selector::Selector,
    findings: Findings,
}

impl Timeline {
    /// It fills the height that it is given, or is only the controls and the ruler.
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, has_lanes: bool) {
        ui.add_space(4.0);
        ui.horizontal(|ui| controls::show(ui, workspace));
        let reveal = self.sheet.update(workspace);
        let height = if has_lanes {
            ui.available_height()
        } else {
            0.0
        };
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height.max(RULER_HEIGHT)));
        let track = whole.with_min_x(whole.left() + if has_lanes { NAMES_WIDTH } else { 0.0 });
        let (heading, lanes) = whole.split_top_bottom_at_y(whole.top() + RULER_HEIGHT);
        let ruler = self.fit(ui, track, workspace);

        let painter = ui.painter_at(track);
        let after_the_end =
            track.with_min_x(ruler.x((workspace.playback.frames() - 1) as f64) + 8.0);
        if after_the_end.is_positive() {
            painter.rect_filled(after_the_end, 3.0, Themed::gray(236).of(painter.ctx()));
        }
        painter.rect_stroke(
            track,
            3.0,
            Stroke::new(1.0, Themed::gray(210).of(painter.ctx())),
            egui::StrokeKind::Inside,
        );
        ruler.draw_ticks(
            &painter,
            track,
            workspace.shown.seconds.then(|| workspace.scene().fps()),
        );
        self.scrub(ui, heading.intersect(track), ruler, workspace);
        painter.vline(
            ruler.x(workspace.playback.place() as f64),
            track.y_range(),
            Stroke::new(2.0, ACCENT.of(painter.ctx())),
        );
        if has_lanes {
            let corner = UiBuilder::new().max_rect(heading.with_max_x(track.left()));
            ui.new_child(corner)
                .horizontal(|ui| choose_view(ui, workspace));
            let (ui, place) = (
                &mut ui.new_child(UiBuilder::new().max_rect(lanes)),
                (lanes.intersect(track), ruler),
            );
            if workspace.shown.curve {
                self.curve.show(ui, place, &mut self.selector, workspace);
            } else {
                self.sheet
                    .show(ui, place, reveal, &mut self.selector, workspace);
            }
        }
    }

    /// Zooms and pans as the pointer over `track` asks, and returns the scale.
    fn fit(&mut self, ui: &Ui, track: Rect, workspace: &mut Workspace) -> Ruler {
        let (across, cursor) = (track.x_range().shrink(PADDING), workspace.playback.place());
        let mut anchor = cursor as f64;
        if ui.rect_contains_pointer(track) {
            ui.input(|input| {
                let is_panning = input.pointer.button_down(PointerButton::Middle)
                    || input.pointer.secondary_down();
                let dragged = if is_panning {
                    input.pointer.delta().x
                } else {
                    0.0
                };
                self.visible
                    .pan((input.smooth_scroll_delta.x + dragged) / across.span().max(1.0));
                if let Some(pointer) = input
                    .pointer
                    .hover_pos()
                    .filter(|_| input.zoom_delta() != 1.0)
                {
                    workspace.shown.zoom_timeline(input.zoom_delta().log2());
                    anchor = self.visible.ruler(across).exact_frame(pointer.x);
                }
            });
        }
        // The scale does not change under a drag.
        if !ui.input(|input| input.pointer.primary_down()) || self.visible.is_new() {
            // Leave space after the end of a keyed clip, for the next key.
            let (frames, second) = (workspace.playback.frames(), workspace.scene().fps() as u64);
            let margin = match frames {
                1 => 4 * second,
                _ if workspace.can_lengthen_clip() => (frames / 4).max(2 * second),
                _ if self.sheet.has_keys() => (frames / 4).max(second / 2),
                _ => 0,
            };
            let whole = (frames - 1 + margin).max(cursor).max(1);
            self.visible
                .fit(whole, workspace.shown.timeline_zoom, anchor, cursor);
        }
        self.visible.ruler(across)
    }

    /// Moves the cursor with the pointer on the ruler's `area`, and marks the findings there.
    fn scrub(&mut self, ui: &Ui, area: Rect, ruler: Ruler, workspace: &mut Workspace) {
        let response = ui.interact(area, ui.scope_id().with("ruler"), Sense::click_and_drag());
        let is_pressed = response.clicked() || ui.input(|input| input.pointer.primary_down());
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_pressed) {
            workspace
                .playback
                .place_cursor(ruler.frame(ruler.across.clamp(pointer.x)));
            workspace.selected_keys.clear();
        }
        match self.findings.of(workspace.scene()) {
            Some(found) => findings::show(&ui.painter_at(area), &response, ruler, found, workspace),
            None => ui.ctx().request_repaint_after_secs(0.05),
        }
    }
}

fn choose_view(ui: &mut Ui, workspace: &mut Workspace) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for (text, is_curve) in [("Keys", false), ("Curve", true)] {
        let tab = ui.selectable_label(workspace.shown.curve == is_curve, text);
        if tab
            .on_hover_text(Action::Toggle(Switch::Curve).labels().0)
            .clicked()
        {
            workspace.shown.curve = is_curve;
        }
    }
    action_button(ui, workspace, " − ", Action::ZoomTimeline(-1));
    action_button(ui, workspace, " + ", Action::ZoomTimeline(1));
}
