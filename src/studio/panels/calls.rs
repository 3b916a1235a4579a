//! The stack debugger's list of calls. Each can be clicked, switched off, dragged onto another to
//! swap the two, and have its numbers dragged or typed.

use egui::{
    Align, CursorIcon, DragValue, Layout, Rangef, Rect, Response, RichText, ScrollArea, Sense,
    Stroke, TextStyle, Ui, UiBuilder, vec2,
};

use super::{
    ACCENT_INK, BAD, CHANGED, INK, KEY_INK, WEAK, action_button, indenting, scroll_to_row,
    visible_part,
};
use crate::figure::{Call, Figure, Transform};
use crate::studio::action::Action;
use crate::studio::alterations::{CallLine, Owner};
use crate::studio::debugger::Debugger;
use crate::studio::workspace::Workspace;

const ROW_HEIGHT: f32 = 19.0;

#[derive(Default)]
pub(super) struct CallList {
    /// The cursor and the list's height as of the last frame, to notice when they change.
    shown: Option<(usize, f32)>,
    /// How far the list is scrolled.
    scrolled: f32,
}

impl CallList {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        buttons(ui, workspace);
        let (figure, size) = (workspace.pose.figure(), workspace.shot.survey.size);
        let Some(debugger) = &mut workspace.debugger else {
            return;
        };
        let (cursor, height) = (debugger.cursor, ui.available_height());
        let moved = (self.shown.replace((cursor, height)) != self.shown).then_some(cursor);
        let visible = Rangef::new(self.scrolled, self.scrolled + height);
        let area = ScrollArea::vertical().id_salt("calls").auto_shrink(false);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = scroll_to_row(area, moved, ROW_HEIGHT, visible);
        let output = area.show_rows(ui, ROW_HEIGHT, debugger.lines.len(), |ui, rows| {
            let indents =
                Vec::from_iter(debugger.lines[rows.clone()].iter().map(|line| line.indent));
            let indent = indenting(&indents, 70.0);
            for row in rows {
                let (_, area) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
                background(ui, area, row, debugger);
                let builder = UiBuilder::new().id_salt(row).max_rect(area);
                let mut ui = ui.new_child(builder.layout(Layout::left_to_right(Align::Center)));
                let indent = indent(debugger.lines[row].indent);
                call(&mut ui, row, indent, debugger, (figure, size));
            }
        });
        self.scrolled = visible_part(&output).min;
    }
}

pub(super) fn buttons(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal(|ui| {
        for (text, action) in [
            ("⏪", Action::StepDraw(-1)),
            ("Back", Action::StepCall(-1)),
            ("Next", Action::StepCall(1)),
            ("⏩", Action::StepDraw(1)),
            ("Swap ⏶", Action::SwapCall(-1)),
            ("Swap ⏷", Action::SwapCall(1)),
        ] {
            action_button(ui, workspace, text, action);
        }
    });
    ui.add_space(2.0);
}

/// Paints behind a row, and handles clicks on it and drags from it.
fn background(ui: &Ui, area: Rect, row: usize, debugger: &mut Debugger) {
    // A finger that drags scrolls the list. The buttons swap.
    let sense = if ui.input(|input| input.has_touch_screen()) {
        Sense::click()
    } else {
        Sense::click_and_drag()
    };
    let response = ui.interact(area, ui.scope_id().with(("row", row)), sense);
    if response.clicked() || response.drag_started() {
        debugger.cursor = row;
    }
    response.dnd_set_drag_payload(row);
    if response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    let (painter, is_changed) = (ui.painter(), debugger.lines[row].is_changed);
    if row == debugger.cursor {
        painter.rect_filled(area, 3.0, ui.visuals().selection.bg_fill);
    } else if is_changed {
        painter.rect_filled(area, 3.0, CHANGED.of(ui));
    }
    if response.dnd_hover_payload::<usize>().is_some() {
        painter.rect_stroke(
            area,
            3.0,
            Stroke::new(1.5, ACCENT_INK.of(ui)),
            egui::StrokeKind::Inside,
        );
    }
    if response.dnd_release_payload::<usize>().is_some() {
        debugger.swap_with(row);
        ui.ctx().request_repaint();
    }
}

/// One call of a figure of this `size`: its switch, its name, its numbers, and what it is for.
fn call(
    ui: &mut Ui,
    row: usize,
    indent: f32,
    debugger: &mut Debugger,
    (figure, size): (&Figure, f32),
) {
    let line = debugger.lines[row];
    fit_numbers_in_text(ui);
    if ui.checkbox(&mut !line.is_off, "").changed() {
        debugger.cursor = row;
        debugger.switch_current();
    }
    ui.add_space(indent);
    let ink = match line.call {
        _ if debugger.replay.underflow == Some(row) => BAD.of(ui),
        Call::Push | Call::Pop => ACCENT_INK.of(ui),
        Call::Draw | Call::Shape => KEY_INK.of(ui),
        Call::Transform(_) => INK.of(ui),
    };
    let word = |ui: &mut Ui, text: &str| {
        let text = RichText::new(text).monospace().color(ink);
        ui.label(if line.is_off {
            text.strikethrough()
        } else {
            text
        });
    };
    word(ui, line.call.name());
    match line.call {
        // Its 16 numbers are in the product below the view.
        Call::Transform(Transform::Multiply(_)) => word(ui, "(…)"),
        Call::Transform(_) => {
            for argument in 0..line.call.arguments().len() {
                word(ui, if argument == 0 { "(" } else { "," });
                number(ui, debugger, (row, argument), size);
            }
            word(ui, ")");
        }
        _ => {}
    }
    ui.add_space(6.0);
    ui.add(egui::Label::new(RichText::new(note(&line, figure)).color(WEAK.of(ui))).truncate());
}

/// Makes a draggable number no larger than its text.
pub(super) fn fit_numbers_in_text(ui: &mut Ui) {
    let style = ui.style_mut();
    style.drag_value_text_style = TextStyle::Monospace;
    style.spacing.item_spacing = vec2(0.0, 0.0);
    style.spacing.button_padding = vec2(3.0, 0.0);
    style.spacing.interact_size = vec2(16.0, 15.0);
    style.visuals.widgets.inactive.weak_bg_fill = style.visuals.text_color().gamma_multiply(0.07);
}

/// One argument of the call in a row, to drag or to type. `size` is the figure's.
pub(super) fn number(
    ui: &mut Ui,
    debugger: &mut Debugger,
    (row, argument): (usize, usize),
    size: f32,
) -> Response {
    let call = debugger.lines[row].call;
    let length = 10f64.powf(f64::from(size / 100.0).log10().floor());
    let per_point = match (call, argument) {
        (Call::Transform(Transform::Rotate(..)), 0) => 1.0,
        (Call::Transform(Transform::Translate(_)), _) | (_, 12..15) => length,
        _ => 0.01,
    };
    let decimals = (-per_point.log10()).round().max(0.0) as usize + 1;
    let text =
        move |number: f64| (egui::emath::round_to_decimals(number, decimals) + 0.0).to_string();
    let old = f64::from(call.arguments()[argument]);
    let mut new = old;
    let field = DragValue::new(&mut new)
        .speed(per_point)
        .update_while_editing(false);
    let response = ui.add(field.custom_formatter(move |number, _| text(number)));
    // Leaving the field without typing gives back the rounded number, which is no change.
    if text(new) != text(old) {
        debugger.cursor = row;
        debugger.alterations.set_number(row, argument, new as f32);
        ui.ctx().request_repaint();
    }
    response
}

/// What a call is for: its channel, its node, or its shape.
fn note<'a>(line: &CallLine, figure: &'a Figure) -> &'a str {
    let Owner { node, shape } = line.owner;
    match (line.call, shape) {
        (Call::Transform(_), _) => line.channel.map_or("", |channel| figure[channel].name()),
        (_, Some(index)) => figure[node].shapes()[index].kind(),
        _ => figure[node].name(),
    }
}
