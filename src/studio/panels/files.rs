//! The list of the files in a folder.

use egui::{Button, Key, Rangef, RichText, ScrollArea, TextEdit, Ui};

use super::{BAD, action_button, scroll_to_row, visible_part};
use crate::studio::action::Action;
use crate::studio::prompt::PendingAction;
use crate::studio::workspace::Workspace;

const ROW_HEIGHT: f32 = 19.0;

#[derive(Default)]
pub(super) struct FilePanel {
    /// The entries that are listed, unless they must be found again.
    listed: Option<Vec<usize>>,
    /// The current entry as of the last frame, to notice when a key changes it.
    current: Option<usize>,
    visible: Option<Rangef>,
}

impl FilePanel {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(folder) = &mut workspace.folder else {
            return;
        };
        ui.add_space(6.0);
        let search = ui.add(
            TextEdit::singleline(&mut folder.search)
                .hint_text("Search files")
                .desired_width(f32::INFINITY),
        );
        self.listed.take_if(|_| search.changed());
        let listed = self.listed.get_or_insert_with(|| folder.listed());
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let (mut chosen, place) = (
            listed.first().copied().filter(|_| is_entered),
            listed.binary_search(&folder.current).ok(),
        );
        let reveal = place.filter(|_| self.current.replace(folder.current) != Some(folder.current));

        ui.horizontal(|ui| {
            action_button(ui, workspace, "⏶", Action::PreviousFile);
            action_button(ui, workspace, "⏷", Action::NextFile);
            ui.weak(match place {
                Some(place) => format!("{} of {}", place + 1, listed.len()),
                None => format!("{} found", listed.len()),
            });
        });
        let Some(folder) = &workspace.folder else {
            return;
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = scroll_to_row(
            ScrollArea::vertical().auto_shrink(false),
            reveal,
            ROW_HEIGHT,
            self.visible.unwrap_or(Rangef::point(0.0)),
        );
        let output = area.show_rows(ui, ROW_HEIGHT, listed.len(), |ui, rows| {
            for &index in &listed[rows] {
                let name = &folder.entries[index].name;
                let text = RichText::new(shortened(name, ui.available_width()));
                let text = if folder.failed.contains(&index) {
                    text.color(BAD)
                } else {
                    text
                };
                let row = Button::selectable(index == folder.current, (text, egui::Atom::grow()))
                    .truncate();
                if ui
                    .add_sized([ui.available_width(), ROW_HEIGHT], row)
                    .on_hover_text(name)
                    .clicked()
                {
                    chosen = Some(index);
                }
            }
        });
        self.visible = Some(visible_part(&output));
        if let Some(index) = chosen {
            workspace.request(PendingAction::Browse(index));
            ui.ctx().request_repaint();
        }
    }
}

/// The end of a path that is too long for `width`, since its start is the same as its neighbours'.
fn shortened(path: &str, width: f32) -> String {
    const LETTER_WIDTH: f32 = 6.8;
    match path
        .char_indices()
        .rev()
        .nth((width / LETTER_WIDTH) as usize)
    {
        Some((start, _)) if start > 0 => format!("…{}", &path[start..]),
        _ => path.to_owned(),
    }
}
