//! The pane with the rig's text: line numbers, a little colour, and each error at its line.

use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align2, Color32, Context, FontId, Frame, Galley, Id, Margin, Panel, Pos2, Rect, RichText,
    ScrollArea, TextEdit, Ui, pos2,
};

use super::{ACCENT_INK, BAD, COMMENT_INK, INK, KEY_INK, PAPER, WEAK};
use crate::file::Diagnostic;
use crate::studio::workspace::Workspace;

/// The room for the line numbers.
const GUTTER: i8 = 36;

fn editor_id() -> Id {
    Id::unique("rig text")
}

pub(in crate::studio) fn is_editing_rig(context: &Context) -> bool {
    context.memory(|memory| memory.has_focus(editor_id()))
}

fn font() -> FontId {
    FontId::monospace(12.0)
}

#[derive(Default)]
pub(super) struct TextPane {
    /// The text as it was last shown, to notice when something else than typing changes it.
    text: String,
    /// Why there is no text.
    refusal: Option<String>,
    /// The workspace's revision that those are from.
    revision: Option<u64>,
}

impl TextPane {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let wants_focus = std::mem::take(&mut workspace.shown.wants_text);
        self.update(ui.ctx(), workspace);
        ui.add_space(6.0);
        if let Some(refusal) = &self.refusal {
            ui.label(refusal);
            return;
        }
        if wants_focus {
            ui.memory_mut(|memory| memory.request_focus(editor_id()));
        }
        let problems = problems(ui, workspace);
        let mut wanted_line = None;
        // The height is fixed, so that the text does not jump as errors come and go.
        let height = (0.3 * ui.available_height()).min(64.0);
        let report = Panel::bottom("problems")
            .frame(Frame::NONE)
            .exact_size(height);
        report.show(ui, |ui| wanted_line = list(ui, &problems));

        let has_changed = ScrollArea::vertical()
            .id_salt("rig text")
            .auto_shrink(false)
            .show(ui, |ui| {
                let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width: f32| {
                    let job = coloured(ui, text.as_str(), width);
                    ui.fonts_mut(|fonts| fonts.layout_job(job))
                };
                let margin = Margin {
                    left: GUTTER,
                    ..Margin::same(4)
                };
                let editor = TextEdit::multiline(&mut self.text)
                    .id(editor_id())
                    .code_editor()
                    .frame(Frame::new().fill(PAPER.of(ui)).inner_margin(margin))
                    .desired_width(f32::INFINITY)
                    .min_size(ui.available_size())
                    .layouter(&mut layouter)
                    .show(ui);
                mark_lines(
                    ui,
                    &editor.galley,
                    editor.galley_pos,
                    &problems,
                    wanted_line,
                );
                editor.response.changed()
            });
        if has_changed.inner {
            workspace.type_text(&self.text);
            ui.ctx().request_repaint();
        }
    }

    fn update(&mut self, context: &Context, workspace: &Workspace) {
        if self.revision.replace(workspace.revision) == Some(workspace.revision) {
            return;
        }
        let text = workspace.text_to_type_in();
        self.refusal = text.as_ref().err().cloned();
        if let Some(text) = text.ok().filter(|text| **text != self.text) {
            self.text = text.to_string();
            // The editor's own undo would bring back another file, or take away keys that were set since.
            let mut state = TextEdit::load_state(context, editor_id()).unwrap_or_default();
            state.clear_undoer();
            // It would otherwise start at the end.
            let place = state.cursor.char_range().unwrap_or_default();
            state.cursor.set_char_range(Some(place));
            state.store(context, editor_id());
        }
    }
}

/// An error or a warning, with its line in this text if it has one.
struct Problem {
    line: Option<usize>,
    message: String,
    ink: Color32,
}

/// The error in the text, or else the warnings about its lines.
fn problems(ui: &Ui, workspace: &Workspace) -> Vec<Problem> {
    let Some(document) = &workspace.document else {
        return Vec::new();
    };
    let rig = document.rig_path();
    let problem = |own: &Diagnostic, ink| {
        let line = own.line().filter(|_| own.path() == rig);
        let message = line.map_or_else(
            || own.to_string(),
            |line| format!("Line {line}: {}; {}", own.cause(), own.cure()),
        );
        Problem { line, message, ink }
    };
    match &document.unreadable {
        Some(unreadable) => vec![problem(&unreadable.error, BAD.of(ui))],
        None => {
            let warnings = document
                .warnings()
                .iter()
                .map(|own| problem(own, KEY_INK.of(ui)));
            warnings.filter(|own| own.line.is_some()).collect()
        }
    }
}

/// Lists the `problems`, and returns the line of one that is clicked.
fn list(ui: &mut Ui, problems: &[Problem]) -> Option<usize> {
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.add_space(3.0);
        if problems.is_empty() {
            ui.weak("The figure follows as you type. Escape, or a click on the view, leaves the text.");
        }
        for Problem { line, message, ink } in problems {
            let label = egui::Label::new(RichText::new(message).color(*ink));
            if ui.add(label.sense(egui::Sense::click())).clicked() {
                clicked = *line;
            }
        }
    });
    clicked
}

/// Numbers the lines of `text`, which is drawn at `corner`, tints those of the `problems`, and scrolls to the `wanted` one.
fn mark_lines(ui: &Ui, text: &Galley, corner: Pos2, problems: &[Problem], wanted: Option<usize>) {
    // A long line is wrapped into several rows.
    let lines = text.rows.split_inclusive(|row| row.ends_with_newline);
    for (number, rows) in (1..).zip(lines) {
        let (top, bottom) = (rows[0].min_y(), rows[rows.len() - 1].max_y());
        let area =
            Rect::from_x_y_ranges(ui.max_rect().x_range(), corner.y + top..=corner.y + bottom);
        if wanted == Some(number) {
            ui.scroll_to_rect(area, Some(egui::Align::Center));
        }
        if ui.is_rect_visible(area) {
            let problem = problems.iter().find(|own| own.line == Some(number));
            if let Some(problem) = problem {
                ui.painter()
                    .rect_filled(area, 0.0, problem.ink.gamma_multiply(0.16));
            }
            let (place, ink) = (
                pos2(corner.x - 8.0, area.top()),
                problem.map_or(WEAK.of(ui), |own| own.ink),
            );
            ui.painter()
                .text(place, Align2::RIGHT_TOP, number, font(), ink);
        }
    }
}

/// `text` with its tables' headers and its comments in colour.
fn coloured(ui: &Ui, text: &str, width: f32) -> LayoutJob {
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    for line in text.split_inclusive('\n') {
        let (code, comment) = line.split_at(comment_start(line));
        let ink = if code.starts_with('[') {
            ACCENT_INK.of(ui)
        } else {
            INK.of(ui)
        };
        for (part, ink) in [(code, ink), (comment, COMMENT_INK.of(ui))] {
            if !part.is_empty() {
                job.append(part, 0.0, TextFormat::simple(font(), ink));
            }
        }
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(font(), INK.of(ui)));
    }
    job
}

/// Where the first `#` outside quotes is, or else the end of `line`.
fn comment_start(line: &str) -> usize {
    let mut quote = None;
    let starts_comment = |letter: char| {
        match letter {
            '"' | '\'' if quote.is_none() => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            _ => {}
        }
        letter == '#' && quote.is_none()
    };
    line.find(starts_comment).unwrap_or(line.len())
}
