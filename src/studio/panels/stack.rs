//! The stack debugger: the frame's calls, and the stack after the current one.

use egui::{Align2, Color32, FontId, Rangef, RichText, ScrollArea, Sense, Ui, vec2};

use super::{ACCENT, KEY, action_button, indenting, matrix, scroll_to_row, visible_part};
use crate::figure::{Call, Figure};
use crate::studio::action::Action;
use crate::studio::debugger::{CallLine, Debugger};
use crate::studio::workspace::Workspace;

const ROW_HEIGHT: f32 = 17.0;

/// The height of one matrix with its name.
const LEVEL_HEIGHT: f32 = 84.0;

#[derive(Default)]
pub(super) struct StackPanel {
    /// The cursor as of the last frame, to notice when it moves.
    cursor: Option<usize>,
    visible: Option<Rangef>,
}

impl StackPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            for (text, action) in [
                ("⏪", Action::StepDraw(-1)),
                ("Back", Action::StepCall(-1)),
                ("Next call", Action::StepCall(1)),
                ("⏩", Action::StepDraw(1)),
            ] {
                action_button(ui, workspace, text, action);
            }
            if let Some(debugger) = &workspace.debugger {
                ui.weak(format!(
                    "{} of {}",
                    debugger.lines.len().min(debugger.cursor + 1),
                    debugger.lines.len()
                ));
            }
        });
        let (figure, Some(debugger)) = (workspace.pose.figure(), &mut workspace.debugger) else {
            return;
        };
        self.calls(ui, debugger, figure);
        ui.separator();
        ui.strong(format!(
            "The stack, top first: {} deep",
            debugger.stack.len()
        ));
        ScrollArea::vertical()
            .id_salt("levels")
            .auto_shrink(false)
            .show_rows(ui, LEVEL_HEIGHT, debugger.stack.len(), |ui, rows| {
                for &(node, level) in debugger.stack.iter().rev().take(rows.end).skip(rows.start) {
                    ui.label(
                        RichText::new(node.map_or("the world", |node| figure[node].name()))
                            .color(ACCENT),
                    );
                    matrix(ui, level);
                }
            });
    }

    fn calls(&mut self, ui: &mut Ui, debugger: &mut Debugger, figure: &Figure) {
        let moved = (self.cursor.replace(debugger.cursor) != Some(debugger.cursor))
            .then_some(debugger.cursor);
        let height = 0.52 * ui.available_height();
        let area = ScrollArea::vertical()
            .id_salt("calls")
            .auto_shrink(false)
            .max_height(height);
        let area = scroll_to_row(
            area,
            moved,
            ROW_HEIGHT,
            self.visible.unwrap_or(Rangef::new(0.0, height)),
        );
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let output = area.show_rows(ui, ROW_HEIGHT, debugger.lines.len(), |ui, rows| {
                let indents = debugger.lines[rows.clone()].iter().map(|line| line.indent);
                let indent = indenting(&indents.collect::<Vec<_>>(), 80.0);
                for row in rows {
                    let line = &debugger.lines[row];
                    if call_row(
                        ui,
                        line,
                        row.cmp(&debugger.cursor),
                        indent(line.indent),
                        figure,
                    ) {
                        debugger.cursor = row;
                    }
                }
            });
            self.visible = Some(visible_part(&output));
        });
    }
}

/// Draws one call, which is before, at or after the cursor. Returns whether it was clicked.
fn call_row(
    ui: &mut Ui,
    line: &CallLine,
    place: std::cmp::Ordering,
    indent: f32,
    figure: &Figure,
) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let painter = ui.painter_at(rect);
    if place.is_eq() {
        painter.rect_filled(rect, 3.0, ui.visuals().selection.bg_fill);
    }
    let (ink, note) = match line.call {
        Call::Push | Call::Pop => (ACCENT, figure[line.node].name()),
        Call::Draw => (KEY, figure[line.node].name()),
        Call::Transform(_) => (
            Color32::from_gray(20),
            line.channel.map_or("", |channel| figure[channel].name()),
        ),
    };
    let fade = if place.is_gt() { 0.5 } else { 1.0 };
    let start = rect.left_center() + vec2(3.0 + indent, 0.0);
    let call = painter.text(
        start,
        Align2::LEFT_CENTER,
        format!("{:.2}", line.call),
        FontId::monospace(11.5),
        ink.gamma_multiply(fade),
    );
    painter.text(
        call.right_center() + vec2(7.0, 0.0),
        Align2::LEFT_CENTER,
        note,
        FontId::proportional(12.0),
        Color32::from_gray(90).gamma_multiply(fade),
    );
    response.clicked()
}
