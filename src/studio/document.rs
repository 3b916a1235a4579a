//! The files that are open, and the rig text that holds the edits made to them.
//!
//! Every edit changes that text, which is then parsed again, so the window always shows what the
//! saved file will contain. A figure in another format is never overwritten: its keys go into a rig
//! that refers to it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::file::{Diagnostic, Source, Store, encode_like, pipe, write_atomically};
use crate::format::{LoadOptions, Loader, demo_name, rig};
use crate::scene::Scene;

/// The text of the rig, or `None` for files in other formats that have no keys yet.
pub(super) type RigText = Option<Arc<str>>;

/// What the text pane holds while that is no valid rig.
#[derive(Clone)]
pub(super) struct Unreadable {
    pub(super) text: Arc<str>,
    pub(super) error: Diagnostic,
}

pub(super) struct Document {
    pub(super) files: Vec<PathBuf>,
    /// Caches the files that the rig refers to, so that an edit does not read them again.
    loader: Loader,
    pub(super) text: RigText,
    /// What has been typed since `text`, which the scene still shows.
    pub(super) unreadable: Option<Unreadable>,
    /// The text as it was opened or last saved.
    saved: RigText,
    /// The version of the file that was last loaded. Saving asks first if it is not `base`.
    loaded: RigText,
    /// The version of the file that the edits were made to. Undo, or a draft, can bring back edits
    /// from before another program changed the file.
    pub(super) base: RigText,
}

impl Document {
    pub(super) fn open(
        files: Vec<PathBuf>,
        options: LoadOptions,
    ) -> Result<(Self, Scene), Diagnostic> {
        (files.iter().chain(&options.motion)).try_for_each(|file| pipe::receive(file))?;
        let mut document = Self::unread(files, options);
        let scene = document.adopt(document.text.clone())?;
        document.loader.warn_of_unused_arguments(&document.files[0]);
        Ok((document, scene))
    }

    fn unread(files: Vec<PathBuf>, options: LoadOptions) -> Self {
        // A rig that is given new clips is referred to, as any other file is: its own text lacks them.
        let text = text_of(&files).filter(|_| !options.makes_clips());
        Self {
            files,
            loader: Loader::new(options),
            text: text.clone(),
            unreadable: None,
            saved: text.clone(),
            loaded: text.clone(),
            base: text,
        }
    }

    /// Makes the next reload read collision shapes and inertias. Returns whether the last one did not.
    pub(super) fn ask_for_physics(&mut self) -> bool {
        !std::mem::replace(&mut self.loader.options.physics, true)
    }

    pub(super) fn options(&self) -> &LoadOptions {
        &self.loader.options
    }

    pub(super) fn warnings(&self) -> &[Diagnostic] {
        &self.loader.warnings
    }

    pub(super) fn notes(&self) -> &[String] {
        &self.loader.notes
    }

    /// Every file on disk that the scene depends on.
    pub(super) fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        self.files
            .iter()
            .chain(&self.loader.files)
            .filter(|file| !is_demo(file))
    }

    pub(super) fn is_read_from(&self, path: &Path) -> bool {
        self.sources().any(|source| is_same_file(source, path))
    }

    pub(super) fn name(&self) -> String {
        let names = self
            .files
            .iter()
            .map(|file| file.file_name().unwrap_or_default().to_string_lossy());
        names.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.text != self.saved || self.unreadable.is_some()
    }

    pub(super) fn is_rig(&self) -> bool {
        self.saved.is_some()
    }

    /// The file that Save writes, unless one has to be chosen first.
    pub(super) fn own_file(&self) -> Option<&Path> {
        self.files
            .first()
            .filter(|file| self.is_rig() && !is_demo(file) && pipe::received(file).is_none())
            .map(PathBuf::as_path)
    }

    /// The rig's file, or a name for it beside the files that it refers to.
    pub(super) fn rig_path(&self) -> PathBuf {
        let first = self
            .files
            .first()
            .map_or(Path::new("rig"), PathBuf::as_path);
        match demo_name(first) {
            Some(demo) => format!("{demo}.toml").into(),
            None if pipe::received(first).is_some() => "rig.toml".into(),
            None if self.is_rig() => first.to_owned(),
            // Compared rigs cannot be saved over the first of them.
            None if self.files.contains(&first.with_extension("toml")) => {
                first.with_extension("edit.toml")
            }
            None => first.with_extension("toml"),
        }
    }

    /// The path to suggest for saving. A download has no folder, so it must not count on one.
    pub(super) fn suggested_path(&self) -> PathBuf {
        match self.rig_path() {
            path if cfg!(browser) => path.file_name().unwrap_or_default().into(),
            path => path,
        }
    }

    /// The rig, if there is one that gives this scene without any flags.
    pub(super) fn standalone_rig(&self) -> Option<Source> {
        let needs_no_flags =
            [LoadOptions::default(), LoadOptions::with_physics()].contains(self.options());
        let text = self.text.as_deref().filter(|_| needs_no_flags)?;
        Some(Source::new(self.rig_path(), text.to_owned()))
    }

    /// Parses `text` and makes it the current text. On an error, nothing changes.
    pub(super) fn adopt(&mut self, text: RigText) -> Result<Scene, Diagnostic> {
        let mut scene = match &text {
            Some(text) => {
                // The warnings about the old text's lines go with it.
                let (path, before) = (self.rig_path(), self.loader.warnings.clone());
                (self.loader.warnings).retain(|own| own.path() != path || own.line().is_none());
                rig::read(&Source::new(path, text.to_string()), &mut self.loader)
                    .inspect_err(|_| self.loader.warnings = before)?
            }
            None => self.loader.load(&paths(&self.files))?,
        };
        if let Some(up) = self.loader.options.up {
            scene.set_up_axis(up);
        }
        self.text = text;
        Ok(scene)
    }

    /// Fails if the rig cannot be saved as it is, so that no keys are set that would be lost.
    pub(super) fn check_can_be_saved(&self) -> Result<(), Diagnostic> {
        self.check_can_be_referred_to()?;
        self.unreadable.as_ref().map_or(Ok(()), |own| {
            Err(own
                .error
                .clone()
                .with_cure("correct the rig's text first, which Y shows"))
        })
    }

    /// Fails if a rig could not refer to the files.
    pub(super) fn check_can_be_referred_to(&self) -> Result<(), Diagnostic> {
        let pipe = self
            .files
            .iter()
            .chain(&self.options().motion)
            .find(|file| !self.is_rig() && pipe::received(file).is_some());
        pipe.map_or(Ok(()), |pipe| {
            Err(Diagnostic::new(
                pipe,
                "a rig cannot refer to a figure from a pipe",
                "write the figure to a file, and open that",
            ))
        })
    }

    /// The text to apply an edit to. `scene` is the scene that was loaded from the files.
    pub(super) fn text_to_edit(&self, scene: &Scene) -> Arc<str> {
        self.text
            .clone()
            .unwrap_or_else(|| self.referring_text(scene).into())
    }

    /// The text of a rig that only refers to the open files.
    pub(super) fn referring_text(&self, scene: &Scene) -> String {
        rig::edit::referring_to(
            &self.files,
            self.rig_path().parent(),
            scene.fps(),
            self.options(),
        )
    }

    /// Whether another program has changed the rig's file since it was opened or saved.
    pub(super) fn changed_on_disk(&self) -> bool {
        self.own_file()
            .is_some_and(|file| Store::Disk.is_file(file))
            && text_of(&self.files) != self.saved
    }

    /// Whether saving would replace changes that another program made to the file.
    pub(super) fn is_in_conflict(&self) -> bool {
        self.base != self.loaded || self.changed_on_disk()
    }

    /// What the file held when the edits were made, for a draft.
    pub(super) fn saved_base(&self) -> &RigText {
        if self.base == self.loaded {
            &self.saved
        } else {
            &self.base
        }
    }

    /// The `base` for a draft's edits, given its [`saved_base`](Self::saved_base).
    pub(super) fn base_for(&self, saved_base: Option<&str>) -> RigText {
        if saved_base == self.saved.as_deref() {
            self.loaded.clone()
        } else {
            saved_base.map(Arc::from)
        }
    }

    /// Reads the files again. With `keep_text`, the rig's text in memory is kept. On an error,
    /// nothing changes.
    pub(super) fn reload(&mut self, keep_text: bool) -> Result<Scene, Diagnostic> {
        let mut fresh = Self::unread(self.files.clone(), self.options().clone());
        let read = fresh.adopt(fresh.text.clone());
        // The fault may lie in a file that has just been included, which must be watched too.
        fresh
            .loader
            .files
            .iter()
            .for_each(|file| self.loader.note(file));
        let mut scene = read?;
        if keep_text {
            scene = fresh.adopt(self.text.clone())?;
            fresh.unreadable = self.unreadable.take();
            (fresh.saved, fresh.loaded, fresh.base) =
                (self.saved.take(), self.loaded.take(), self.base.take());
        }
        *self = fresh;
        Ok(scene)
    }

    /// Writes the rig to `path`, which becomes the open file. If that fails, nothing changes.
    pub(super) fn save(&mut self, path: &Path, scene: &Scene) -> Result<(), Diagnostic> {
        if !self.own_file().is_some_and(|own| is_same_file(own, path)) && self.is_read_from(path) {
            return Err(Diagnostic::new(
                path,
                "the figure is read from this file, so it is not overwritten",
                "choose another name",
            ));
        }
        self.check_can_be_saved()?;
        let text: Arc<str> =
            rig::relocated(&self.text_to_edit(scene), &self.rig_path(), path)?.into();
        let old = self
            .own_file()
            .and_then(|file| Store::Disk.bytes(file).ok())
            .unwrap_or_default();
        write_atomically(path, |out| Ok(out.write_all(&encode_like(&old, &text))?))?;
        // The saved rig names the motions and the edits itself.
        self.loader.options = self.options().without_new_clips();
        self.files = vec![path.to_owned()];
        // Saving has settled any conflict.
        self.loaded = self.base.clone();
        (self.text, self.saved) = (Some(Arc::clone(&text)), Some(text));
        Ok(())
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    Store::Disk.is_file(a) && Store::Disk.identity(a) == Store::Disk.identity(b)
}

fn paths(files: &[PathBuf]) -> Vec<&Path> {
    files.iter().map(PathBuf::as_path).collect()
}

fn text_of(files: &[PathBuf]) -> RigText {
    match files {
        [file] => rig::text_if_rig(file, &Store::Disk).map(|source| source.text.into()),
        _ => None,
    }
}

fn is_demo(file: &Path) -> bool {
    demo_name(file).is_some()
}
