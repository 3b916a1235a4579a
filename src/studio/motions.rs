//! Offers to play a dropped take on the open figure.

use std::path::PathBuf;

use super::document::Document;
use super::prompt::Prompt;
use super::workspace::{Notice, Workspace};
use crate::format::{self, LoadOptions, folders_to_search, is_motion_of, without_supporting_files};

impl Workspace {
    /// Opens `files`. If they hold a motion that fits the open figure, it first asks which is meant.
    pub(super) fn drop_files(&mut self, files: Vec<PathBuf>) {
        let files = without_supporting_files(files);
        if self.could_retarget(&files) {
            self.prompt = Some(Prompt::Motion(files));
        } else {
            self.request_files(files);
        }
    }

    fn could_retarget(&self, files: &[PathBuf]) -> bool {
        let Some(document) = &self.document else {
            return false;
        };
        let is_take = |file: &PathBuf| {
            !document.files.contains(file) && !is_motion_of(file, &document.files[0])
        };
        // Several figures are compared, and a folder is browsed.
        folders_to_search(files).is_empty()
            && self.scene().legend.is_empty()
            && files.iter().any(is_take)
            && format::load(files, &LoadOptions::default()).is_ok_and(|own| {
                own.scene.legend.is_empty() && self.scene().fits_motion_of(&own.scene)
            })
    }

    /// Reads the open files again, with the motion in `files` in place of any that they were given.
    pub(super) fn retarget(&mut self, files: Vec<PathBuf>) {
        let Some(document) = &self.document else {
            return;
        };
        let options = LoadOptions {
            motion: files,
            ..document.options().without_new_clips()
        };
        match Document::open(document.files.clone(), options) {
            Ok((document, scene)) => {
                self.notice = scene
                    .retargeting()
                    .map(|own| Notice::Done(format!("{own}.")));
                self.show_opened(Some(document), scene);
                self.shot.view.overlays.ghost = true;
                self.playback.play();
            }
            Err(error) => self.notice = Some(Notice::Failed(error.to_string())),
        }
    }
}
