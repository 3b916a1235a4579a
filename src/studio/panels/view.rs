//! The area of the 3D view: it handles the pointer, and shows messages over the picture.

use egui::{Frame, PointerButton, Pos2, Rect, Response, RichText, Sense, Ui};
use glam::Vec2;

use super::{BAD, PAPER, compass};
use crate::shot::DrawList;
use crate::studio::action::Action;
use crate::studio::drag::Drag;
use crate::studio::workspace::{Notice, Workspace};

const SCROLL_PER_DOUBLING: f32 = 300.0;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    displayed: Option<&DrawList>,
    rate: &str,
) -> Rect {
    let area = ui.max_rect();
    let response = ui.interact(area, egui::Id::unique("view"), Sense::click_and_drag());
    if let Some(list) = displayed {
        handle_pointer(ui, &response, workspace, list);
    }
    if workspace.shown.panels && area.size().min_elem() > 160.0 {
        compass::show(ui, area, workspace);
    }
    Frame::new()
        .inner_margin(8)
        .show(ui, |ui| messages(ui, workspace, rate));
    area
}

fn handle_pointer(ui: &Ui, response: &Response, workspace: &mut Workspace, list: &DrawList) {
    // The picture may have fewer pixels than the view that it fills.
    let pixels = |points: egui::Vec2| {
        Vec2::new(points.x, points.y) * list.eye.size.y / response.rect.height().max(1.0)
    };
    let pixel = |place: Pos2| pixels(place - response.rect.min);
    if response.hovered() {
        workspace.zoom(ui.input(|input| {
            input.smooth_scroll_delta.y / SCROLL_PER_DOUBLING + input.zoom_delta().log2()
        }));
    }
    // Two fingers pan, and do not orbit or pull a limb.
    if let Some(touch) = ui
        .multi_touch()
        .filter(|touch| response.rect.contains(touch.start_pos))
    {
        workspace.drag = Some(Drag::Pan);
        let moved = touch.translation_delta;
        return workspace.drag_to(list, pixel(touch.center_pos), pixels(moved));
    }
    let Some(pointer) = response.interact_pointer_pos() else {
        workspace.drag = None;
        return;
    };
    let mut moved = response.drag_delta();
    if response.clicked() {
        workspace.click(list, pixel(pointer));
    } else if response.drag_started_by(PointerButton::Primary)
        && !ui.input(|input| input.modifiers.shift)
    {
        let pressed_at = ui
            .input(|input| input.pointer.press_origin())
            .unwrap_or(pointer);
        workspace.grab(list, pixel(pressed_at));
        moved = pointer - pressed_at;
    } else if response.drag_started() {
        workspace.drag = Some(Drag::Pan);
    }
    if moved != egui::Vec2::ZERO {
        workspace.drag_to(list, pixel(pointer), pixels(moved));
    }
    if response.drag_stopped() {
        workspace.drag = None;
    }
}

fn messages(ui: &mut Ui, workspace: &mut Workspace, rate: &str) {
    if workspace.shown.rate {
        card(ui, |ui| _ = ui.monospace(rate));
    }
    if let Some(error) = &workspace.load_error {
        card(ui, |ui| {
            ui.label(
                RichText::new(error.report("error"))
                    .monospace()
                    .color(BAD.of(ui)),
            );
            ui.label(match workspace.document {
                Some(_) => "This is the last figure that could be read.",
                None => "Page Down goes on to the next file.",
            });
        });
    }
    if let Some(unreadable) = workspace
        .unreadable()
        .filter(|_| !(workspace.shown.text && workspace.shown.panels))
    {
        card(ui, |ui| {
            ui.colored_label(BAD.of(ui), unreadable.error.to_string());
            ui.label("This is the last figure that could be read. Y shows the text.");
        });
    }
    if let Some(debugger) = workspace.debugger.as_ref().filter(|own| own.is_altered()) {
        let (underflows, unpopped) = (
            debugger.replay.underflow.is_some(),
            debugger.replay.unpopped,
        );
        card(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                if ui.button("Restore (Z)").clicked() {
                    workspace.perform(Action::RestoreCalls);
                }
                ui.label("The blue ghost is the true figure.");
            });
            if underflows {
                ui.colored_label(
                    BAD.of(ui),
                    "A pop finds nothing to pop: the stack underflows.",
                );
            }
            if unpopped > 0 {
                ui.colored_label(
                    BAD.of(ui),
                    format!(
                        "The stack ends {} deep, not 1: a pop is missing.",
                        unpopped + 1
                    ),
                );
            }
        });
    }
    if let Some(job) = &workspace.job {
        let text = format!("Writing {}: {}%", job.path.display(), job.percent_done());
        card(ui, |ui| {
            ui.label(text);
            if ui.button("Cancel (Escape)").clicked() {
                workspace.cancel_job();
            }
        });
    }
    if workspace.offers_draft() {
        card(ui, |ui| {
            ui.label("An earlier window left unsaved edits to this figure.");
            ui.horizontal(|ui| {
                if ui.button("Restore them (Enter)").clicked() {
                    workspace.perform(Action::RestoreDraft);
                }
                if ui.button("Discard them").clicked() {
                    workspace.discard_offer();
                }
            });
        });
    }
    if workspace.conflict {
        card(ui, |ui| {
            ui.label("The file has changed on disk, and you have unsaved edits here.");
            ui.horizontal(|ui| {
                workspace.conflict &= !ui.button("Keep mine").clicked();
                if ui
                    .button("Load the file")
                    .on_hover_text("Undo brings your edits back")
                    .clicked()
                {
                    workspace.reload(false);
                }
            });
        });
    }
    match &workspace.notice {
        Some(Notice::Failed(text)) => card(ui, |ui| _ = ui.colored_label(BAD.of(ui), text)),
        Some(Notice::Done(text)) if workspace.shown.panels => card(ui, |ui| _ = ui.label(text)),
        _ => {}
    }
}

fn card(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    Frame::new()
        .fill(PAPER.of(ui).gamma_multiply(0.96))
        .inner_margin(6)
        .corner_radius(4)
        .show(ui, content);
}
