//! The list of the files in a folder.

use egui::{Button, Key, Rangef, RichText, ScrollArea, TextEdit, TextStyle, Ui};

use super::{BAD, action_button, scroll_to_row, visible_part};
use crate::studio::action::Action;
use crate::studio::prompt::PendingAction;
use crate::studio::workspace::Workspace;

const ROW_HEIGHT: f32 = 19.0;

#[derive(Default)]
pub(super) struct FilePanel {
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
        if search.changed() {
            folder.filter();
        }
        let (listed, count) = (&folder.listed, folder.listed.len());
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
                Some(place) => format!("{} of {count}", place + 1),
                None => format!("{count} found"),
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
        let output = area.show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            for &index in &folder.listed[rows] {
                let name = &folder.entries[index].name;
                let text = RichText::new(shortened(name, ui));
                let text = if folder.failed.contains(&index) {
                    text.color(BAD.of(ui))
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
fn shortened(path: &str, ui: &Ui) -> String {
    let font = TextStyle::Button.resolve(ui.style());
    let width_of = |letter: char| ui.fonts_mut(|fonts| fonts.glyph_width(&font, letter));
    let mut room = ui.available_width() - 2.0 * (ui.spacing().button_padding.x + width_of('…'));
    let last_cut = path.char_indices().rev().find(|&(_, letter)| {
        room -= width_of(letter);
        room < 0.0
    });
    match last_cut {
        Some((start, letter)) if start > 0 => format!("…{}", &path[start + letter.len_utf8()..]),
        _ => path.to_owned(),
    }
}
