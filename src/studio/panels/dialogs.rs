//! Dialogs: prompts, the list of keys, and the warnings.

use std::mem::{Discriminant, discriminant};
use std::path::PathBuf;

use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Context, Grid, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui, Window};

use crate::studio::bindings::GROUPS;
use crate::studio::prompt::{Output, PendingAction, Prompt};
use crate::studio::workspace::Workspace;

/// A browser decides itself where a download goes.
const PLACE: &str = if cfg!(browser) { "name" } else { "path" };
const COLUMN_WIDTH: f32 = 304.0;
const POINTER: [(&str, &str); 11] = [
    ("Drag", "Orbit"),
    ("Right-drag", "Pan"),
    ("Scroll", "Zoom"),
    ("Drag a ring", "Rotate the joint"),
    ("Drag an arrow", "Slide the joint"),
    ("Drag a hand", "Reach, while paused"),
    ("Drag a call", "Swap it with another"),
    ("Drag a number", "Change the call"),
    ("Drag a box", "Select keys"),
    ("Drag a grip", "Scale the selected keys"),
    ("Ctrl+scroll", "Zoom the timeline"),
];

#[derive(Default)]
pub(super) struct Dialogs {
    pub(super) warnings: bool,
    /// Which prompt was open in the last frame, to detect a new one.
    asked: Option<Discriminant<Prompt>>,
}

impl Dialogs {
    pub(super) fn show(&mut self, context: &Context, workspace: &mut Workspace) {
        let window = |title: &'static str| {
            Window::new(title)
                .collapsible(false)
                .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        };
        window("Shortcuts")
            .resizable(false)
            .open(&mut workspace.shown.shortcuts)
            .show(context, keys);
        if let Some(document) = workspace
            .document
            .as_ref()
            .filter(|document| !document.warnings().is_empty())
        {
            window("Warnings")
                .default_width(640.0)
                .vscroll(true)
                .open(&mut self.warnings)
                .show(context, |ui| {
                    document
                        .warnings()
                        .iter()
                        .for_each(|warning| _ = ui.label(warning.to_string()));
                });
        }
        let asked = std::mem::replace(&mut self.asked, workspace.prompt.as_ref().map(discriminant));
        let Some(mut prompt) = workspace.prompt.take() else {
            return;
        };
        let modal = Modal::new(Id::unique("prompt")).show(context, |ui| {
            ui.set_width(440f32.min(context.content_rect().width() - 40.0).max(100.0));
            ask(ui, &mut prompt, asked != self.asked)
        });
        match modal.inner {
            Some(Answer::Yes) => workspace.answer(prompt),
            Some(Answer::No) => match prompt {
                Prompt::Unsaved(next) => workspace.proceed(next),
                Prompt::Motion(files) => workspace.request_files(files),
                _ => {}
            },
            Some(Answer::Cancel) => {}
            None if modal.should_close() => {}
            None => return workspace.prompt = Some(prompt),
        }
        self.asked = None;
        context.request_repaint();
    }
}

enum Answer {
    Yes,
    No,
    Cancel,
}

fn ask(ui: &mut Ui, prompt: &mut Prompt, is_new: bool) -> Option<Answer> {
    let no = match prompt {
        Prompt::Unsaved(_) => Some("Don't save"),
        Prompt::Motion(_) => Some("Open it instead"),
        _ => None,
    };
    let (title, note, field, yes) = match prompt {
        Prompt::Open { path } => (
            "Open",
            "Type the path of a figure, a motion or a folder, or demo:NAME.".to_owned(),
            Some(path),
            "Open",
        ),
        Prompt::SaveAs { path, .. } => (
            "Save as",
            format!("Type the {PLACE} of the rig file to write."),
            Some(path),
            "Save",
        ),
        Prompt::NewClip { name } => (
            "New clip",
            "Type its name.".to_owned(),
            Some(name),
            "Create",
        ),
        Prompt::Output { output, path } => {
            let (title, what) = match output {
                Output::Export => (
                    "Export",
                    "the figure and its motion, a page that plays it, or a diagram of its tree",
                ),
                Output::Render => ("Render", "a film of the clip, or a PNG of this frame"),
            };
            let kinds = output.extensions().join(", ");
            (
                title,
                format!("Type the {PLACE} for {what}. Its extension picks the format: {kinds}."),
                Some(path),
                title,
            )
        }
        Prompt::Overwrite { path, .. } | Prompt::ReplaceOutput { path, .. } => (
            "Replace the file?",
            format!("The current contents of {} would be lost.", path.display()),
            None,
            "Replace",
        ),
        Prompt::Unsaved(_) => (
            "Save your edits?",
            "They are lost if you do not.".to_owned(),
            None,
            "Save",
        ),
        Prompt::Motion(files) => (
            "Play this motion on the open figure?",
            format!(
                "{} has a figure of its own, which would show as a ghost.",
                files[0].file_name().unwrap_or_default().display()
            ),
            None,
            "Play it",
        ),
    };
    ui.heading(title);
    ui.label(note);
    if let Some(text) = field {
        let id = Id::unique("answer");
        if is_new {
            // Typing replaces the suggestion.
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::two(
                CCursor::new(0),
                CCursor::new(text.chars().count()),
            )));
            state.store(ui.ctx(), id);
        }
        ui.memory_mut(|memory| {
            if !memory.has_focus(id) {
                memory.request_focus(id);
            }
        });
        ui.add(
            TextEdit::singleline(text)
                .id(id)
                .desired_width(f32::INFINITY),
        );
    }
    ui.add_space(6.0);
    let entered = !is_new && ui.input(|input| input.key_pressed(Key::Enter));
    ui.horizontal(|ui| {
        let choices = [
            (Some(yes), Answer::Yes),
            (no, Answer::No),
            (Some("Cancel"), Answer::Cancel),
        ];
        let clicked = choices
            .into_iter()
            .filter(|(text, _)| text.is_some_and(|text| ui.button(text).clicked()))
            .last();
        clicked
            .map(|(_, answer)| answer)
            .or(entered.then_some(Answer::Yes))
    })
    .inner
}

impl Workspace {
    /// Carries out `prompt`, which the user has confirmed.
    fn answer(&mut self, prompt: Prompt) {
        match prompt {
            Prompt::Open { path } if !path.trim().is_empty() => {
                self.request_files(vec![typed_path(&path)])
            }
            Prompt::SaveAs { path, next } if !path.trim().is_empty() => {
                self.save_as(typed_path(&path), next)
            }
            Prompt::Output { output, path } if !path.trim().is_empty() => {
                self.request_output(output, typed_path(&path))
            }
            Prompt::ReplaceOutput { output, path } => self.start_job(output, path),
            Prompt::Open { .. } | Prompt::SaveAs { .. } | Prompt::Output { .. } => {
                self.prompt = Some(prompt)
            }
            Prompt::Overwrite { path, next } => self.write(&path, next),
            Prompt::Unsaved(next) => self.save(next),
            Prompt::NewClip { name } => self.new_clip(&name),
            Prompt::Motion(files) => self.request(PendingAction::Retarget(files)),
        }
    }
}

/// Parses a typed or pasted path, which may be in quotes or start with `~/`.
fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    text.strip_prefix("~/")
        .zip(std::env::home_dir())
        .map_or_else(|| text.into(), |(rest, home)| home.join(rest))
}

/// The bindings and the pointer's uses, in as many columns as fit.
fn keys(ui: &mut Ui) {
    let mut groups = Vec::from_iter(GROUPS.map(|(title, bindings)| {
        let mut entries = Vec::from_iter(bindings.iter().map(|&(key, _, name)| (key, name)));
        entries.dedup_by_key(|&mut (_, name)| name);
        (title, entries)
    }));
    groups.insert(1, ("Mouse", POINTER.to_vec()));
    let room = ui.ctx().content_rect().size() - egui::vec2(40.0, 90.0);
    let count = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 4);
    ui.set_width(count as f32 * COLUMN_WIDTH);
    ScrollArea::vertical()
        .max_height(room.y)
        .min_scrolled_height(room.y)
        .show(ui, |ui| {
            ui.columns(count, |columns| {
                for (title, entries) in groups {
                    let by_height =
                        |a: &&mut Ui, b: &&mut Ui| a.cursor().top().total_cmp(&b.cursor().top());
                    let Some(ui) = columns.iter_mut().min_by(by_height) else {
                        return;
                    };
                    ui.strong(title);
                    Grid::new(title)
                        .min_row_height(0.0)
                        .spacing([8.0, 1.0])
                        .show(ui, |ui| {
                            for (key, name) in entries {
                                ui.label(
                                    RichText::new(key)
                                        .monospace()
                                        .color(super::ACCENT_INK.of(ui)),
                                );
                                ui.label(name);
                                ui.end_row();
                            }
                        });
                    ui.add_space(6.0);
                }
            })
        });
}
