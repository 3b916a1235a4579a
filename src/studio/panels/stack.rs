//! The stack debugger's matrices: the stack after the current call, and that call as a product.

use egui::{Align2, FontId, Grid, Label, RichText, ScrollArea, Ui, vec2};

use super::calls::{fit_numbers_in_text, number};
use super::{ACCENT_INK, INK, MATRIX_WIDTH, matrix};
use crate::figure::{Call, Figure, Transform};
use crate::studio::alterations::Owner;
use crate::studio::debugger::Debugger;
use crate::studio::workspace::Workspace;

/// The height of one matrix with its name.
const LEVEL_HEIGHT: f32 = 84.0;

/// Every matrix on the stack, the top first.
pub(super) fn levels(ui: &mut Ui, workspace: &Workspace) {
    let Some(debugger) = &workspace.debugger else {
        return;
    };
    let stack = &debugger.replay.stack;
    ui.strong(format!("The stack, top first: {} deep", stack.len()));
    let area = ScrollArea::vertical().id_salt("levels").auto_shrink(false);
    area.show_rows(ui, LEVEL_HEIGHT, stack.len(), |ui, rows| {
        for &(owner, level) in stack.iter().rev().take(rows.end).skip(rows.start) {
            let name =
                RichText::new(name_of(owner, workspace.pose.figure())).color(ACCENT_INK.of(ui));
            ui.add(Label::new(name).truncate());
            matrix(ui, level);
        }
    });
}

fn name_of(owner: Option<Owner>, figure: &Figure) -> String {
    match owner.map(|Owner { node, shape }| (&figure[node], shape)) {
        Some((node, Some(index))) => format!("{} of {}", node.shapes()[index].kind(), node.name()),
        Some((node, None)) => node.name().to_owned(),
        None => "the world".to_owned(),
    }
}

/// The top before the current call, times that call's matrix, equals the top after it.
pub(super) fn product(ui: &mut Ui, workspace: &mut Workspace) {
    let size = workspace.shot.survey.size;
    let Some(debugger) = &mut workspace.debugger else {
        return;
    };
    let Some((&line, &(_, after))) = debugger.current().zip(debugger.replay.stack.last()) else {
        return;
    };
    let (before, has_failed) = (
        debugger.replay.before,
        debugger.replay.underflow == Some(debugger.cursor),
    );
    let (signs, meaning) = match line.call {
        _ if line.is_off => (
            ["", "="],
            "This call is switched off, so the stack stays as it is.",
        ),
        Call::Transform(_) => (["×", "="], ""),
        Call::Push => (
            ["", "="],
            "A copy of the top is saved, for the pop to come back to.",
        ),
        Call::Pop if has_failed => (
            ["", "="],
            "Nothing was saved, so this pop fails: a stack underflow.",
        ),
        Call::Pop => (
            ["", "→"],
            "The top is thrown away, and the matrix that the last push saved comes back.",
        ),
        Call::Draw => (
            ["", "="],
            "The top is this node's world matrix. Its shapes and its children start from it.",
        ),
        Call::Shape => (
            ["", "="],
            "Each vertex of the shape is multiplied by the top.",
        ),
    };
    let title = match line.call {
        Call::Transform(Transform::Multiply(_)) => line.call.name().to_owned(),
        call => format!("{call:.2}"),
    };
    // The usual scroll bar is hidden until it is pointed at, so a narrow window would seem to cut the product off.
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    ScrollArea::horizontal().id_salt("product").show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            factor(ui, "Top before", |ui| matrix(ui, before));
            sign(ui, signs[0]);
            factor(ui, &title, |ui| match line.call {
                Call::Transform(Transform::Multiply(_)) if !line.is_off => {
                    numbers(ui, debugger, size)
                }
                Call::Transform(call) if !line.is_off => matrix(ui, Transform::product([call])),
                _ => _ = ui.add(Label::new(meaning).wrap()),
            });
            sign(ui, signs[1]);
            factor(ui, "Top after", |ui| matrix(ui, after));
        });
    });
}

fn factor(ui: &mut Ui, title: &str, content: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| {
        ui.set_width(MATRIX_WIDTH);
        ui.add(Label::new(title).truncate());
        content(ui);
    });
}

fn sign(ui: &mut Ui, sign: &str) {
    let (_, area) = ui.allocate_space(vec2(20.0, LEVEL_HEIGHT));
    let place = area.center() + vec2(0.0, 8.0);
    ui.painter().text(
        place,
        Align2::CENTER_CENTER,
        sign,
        FontId::monospace(20.0),
        INK.of(ui),
    );
}

/// The 16 numbers of the current call, a `multiply`, to drag or to type.
fn numbers(ui: &mut Ui, debugger: &mut Debugger, size: f32) {
    ui.vertical(|ui| {
        fit_numbers_in_text(ui);
        let grid = Grid::new("numbers")
            .min_col_width(52.0)
            .min_row_height(15.0);
        grid.spacing([2.0, 1.0]).show(ui, |ui| {
            for row in 0..4 {
                for column in 0..4 {
                    number(ui, debugger, (debugger.cursor, 4 * column + row), size);
                }
                ui.end_row();
            }
        });
    });
}
