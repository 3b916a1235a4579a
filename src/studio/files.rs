//! Opening, reloading, saving and closing, with prompts that protect unsaved edits.

use std::path::{Path, PathBuf};

use super::document::Document;
use super::folder::Folder;
use super::history::History;
use super::prompt::{PendingAction, Prompt};
use super::workspace::{Notice, Workspace};
use crate::format::{is_motion_of, is_named_as_motion, rig};
use crate::scene::Scene;

impl Workspace {
    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.document
            .as_ref()
            .is_some_and(Document::has_unsaved_edits)
    }

    /// Does `next`, after asking about any unsaved edits.
    pub(super) fn request(&mut self, next: PendingAction) {
        if self.has_unsaved_edits() {
            self.prompt = Some(Prompt::Unsaved(next))
        } else {
            self.proceed(next)
        }
    }

    /// Does `next`, even if there are unsaved edits.
    pub(super) fn proceed(&mut self, next: PendingAction) {
        self.prompt = None;
        match next {
            PendingAction::Stay => {}
            PendingAction::Close => {
                self.remove_draft();
                self.cancel_job();
                self.closed = true;
            }
            PendingAction::Open(files) => self.open(files),
            PendingAction::Retarget(files) => self.retarget(files),
            PendingAction::Browse(index) => self.browse(index),
        }
    }

    /// Opens dropped or chosen files. If they are all motions, they animate the current figure.
    pub(super) fn request_files(&mut self, mut files: Vec<PathBuf>) {
        files.sort_by_key(|file| is_named_as_motion(file));
        let open = self
            .document
            .as_ref()
            .map_or(&[][..], |document| &document.files);
        if let Some(figure) = open
            .first()
            .filter(|figure| files.iter().all(|file| is_motion_of(file, figure)))
        {
            let figures = open
                .iter()
                .filter(|&file| file == figure || !is_motion_of(file, figure));
            files.splice(0..0, figures.cloned());
        }
        self.request(PendingAction::Open(files));
    }

    fn open(&mut self, files: Vec<PathBuf>) {
        // The old load options do not apply to the new files, except for the package folders.
        let mut options = crate::format::LoadOptions::default();
        options.physics = self.shot.view.overlays.collision || self.shot.view.overlays.inertia;
        options.packages = self
            .document
            .as_ref()
            .map(|document| document.options().packages.clone())
            .unwrap_or_default();
        // A xacro robot keeps its arguments when it is given another motion.
        if let Some(document) = self
            .document
            .as_ref()
            .filter(|document| document.files.first() == files.first())
        {
            options.arguments.clone_from(&document.options().arguments);
        }
        let opened = Folder::search(&files, &options).and_then(|folder| {
            if let Some(folder) = folder {
                let count = folder.entries.len();
                self.folder = Some(folder);
                // It starts on the first that can be read, or else on the error of the last.
                for index in 0..count {
                    self.browse(index);
                    if self.load_error.is_none() {
                        break;
                    }
                }
            } else {
                let (document, scene) = Document::open(files, options)?;
                self.notice = Some(Notice::Done(format!("Opened {}.", document.name())));
                self.folder = None;
                self.show_opened(Some(document), scene);
            }
            Ok(())
        });
        match opened {
            Ok(()) => self.playback.play(),
            Err(error) => self.notice = Some(Notice::Failed(error.to_string())),
        }
    }

    /// Replaces the figure by one that was just read. It plays if the last one did.
    pub(super) fn show_opened(&mut self, document: Option<Document>, scene: Scene) {
        (self.document, self.shot.scene, self.callback) = (document, scene, None);
        self.reset_for_new_figure();
        self.remove_draft();
        self.look_for_draft();
    }

    /// Reads the files again, after they changed on disk. Unsaved edits stay.
    pub(super) fn files_changed(&mut self) {
        let Some(document) = &self.document else {
            return;
        };
        let (edited, replaced) = (document.has_unsaved_edits(), document.changed_on_disk());
        if edited && replaced {
            (self.conflict, self.load_error) = (true, None);
        } else {
            self.reload(!replaced);
        }
    }

    /// Reads the files again. Without `keep_text`, the text on disk replaces the rig. Unsaved
    /// edits can then be brought back by undo. Without any, the earlier steps are forgotten, since
    /// each would also undo what the other program wrote.
    pub(super) fn reload(&mut self, keep_text: bool) {
        let before = self.snapshot();
        let Some(document) = &mut self.document else {
            return;
        };
        let was_edited = document.has_unsaved_edits();
        match document.reload(keep_text) {
            Ok(scene) => {
                (self.load_error, self.conflict) =
                    (None, self.conflict && document.is_in_conflict());
                self.show_revised(scene, &before);
                self.shot.refit();
                self.refresh();
                if !keep_text {
                    if was_edited {
                        self.history.record(before)
                    } else {
                        self.history = History::new()
                    }
                    self.notice = Some(Notice::Done("Reloaded.".to_owned()));
                    self.update_draft();
                }
            }
            Err(error) => self.load_error = Some(error),
        }
    }

    /// Saves to the rig's own file if it has one, and then does `next`.
    pub(super) fn save(&mut self, next: PendingAction) {
        let Some(document) = &self.document else {
            return self.ask_where_to_save(next);
        };
        match document.own_file().map(Path::to_owned) {
            Some(path) if document.is_in_conflict() => {
                self.prompt = Some(Prompt::Overwrite { path, next })
            }
            Some(path) => self.write(&path, next),
            None => self.ask_where_to_save(next),
        }
    }

    pub(super) fn ask_where_to_save(&mut self, next: PendingAction) {
        match &self.document {
            Some(document) if let Err(error) = document.check_can_be_saved() => {
                self.notice = Some(Notice::Failed(format!("Not saved: {error}.")))
            }
            Some(document) => {
                self.prompt = Some(Prompt::SaveAs {
                    path: document.suggested_path().display().to_string(),
                    next,
                })
            }
            None => {
                self.notice = Some(Notice::Failed(
                    "This figure was built by a program, so there is no rig to save.".to_owned(),
                ))
            }
        }
    }

    /// Saves under a new name, and adds the extension `.toml` if it is missing.
    pub(super) fn save_as(&mut self, mut path: PathBuf, next: PendingAction) {
        if !path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
        {
            path.add_extension("toml");
        }
        if path.exists() {
            self.prompt = Some(Prompt::Overwrite { path, next })
        } else {
            self.write(&path, next)
        }
    }

    pub(super) fn write(&mut self, path: &Path, next: PendingAction) {
        self.prompt = None;
        let Some(document) = &mut self.document else {
            return;
        };
        let (old_path, unkeyed) = (
            document.rig_path(),
            document.referring_text(&self.shot.scene),
        );
        if let Err(error) = document.save(path, &self.shot.scene) {
            self.notice = Some(Notice::Failed(format!(
                "Not saved, and the old file is as it was. {error}"
            )));
            return;
        }
        // Every undo state must now be a rig too, with paths relative to the new folder.
        for state in self.history.states_mut() {
            let text = state.text.as_deref().unwrap_or(&unkeyed);
            state.text = Some(
                rig::relocated(text, &old_path, path)
                    .as_deref()
                    .unwrap_or(text)
                    .into(),
            );
        }
        let held = if self.scene().settings.is_empty() {
            ""
        } else {
            " The current pose is not saved until you key it: press K."
        };
        self.notice = Some(Notice::Done(format!("Saved {}.{held}", path.display())));
        (self.load_error, self.conflict) = (None, false);
        self.revision += 1;
        self.remove_draft();
        self.proceed(next);
    }

    /// Handles the system dialog's answer to `asked`, if that prompt is still open.
    pub(super) fn answer_from_dialog(&mut self, asked: &Prompt, mut files: Vec<PathBuf>) {
        match (self.prompt.clone(), asked) {
            // Cancelling the dialog closes the prompt, unless the user has begun to type a path in
            // it.
            (open, _) if files.is_empty() => self.prompt = open.filter(|open| open != asked),
            (Some(Prompt::Open { .. }), Prompt::Open { .. }) => self.request_files(files),
            (Some(Prompt::SaveAs { next, .. }), Prompt::SaveAs { .. }) => match files.remove(0) {
                // The dialog has already asked about overwriting this exact name.
                path if path.extension().is_some_and(|ending| ending == "toml") => {
                    self.write(&path, next)
                }
                path => self.save_as(path, next),
            },
            (Some(Prompt::Output { output, .. }), Prompt::Output { .. }) => match files.remove(0) {
                path if path.extension().is_some() => self.start_job(output, path),
                path => self.request_output(output, path),
            },
            _ => {}
        }
    }
}
