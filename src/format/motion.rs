//! Applies the options that make new clips: other figures' motions, and edits.

use std::fmt;
use std::path::{Path, PathBuf};

use super::detect::stem;
use super::{LoadOptions, Loader, find_figures, folders_to_search};
use crate::clip::{ClipError, ClipKind};
use crate::file::Diagnostic;
use crate::scene::{ClipId, Scene};
use crate::solve::Edit;

/// A callback that gets the name of some long work, the steps that are done, and their total.
pub(crate) type OnProgress = dyn FnMut(&str, u64, u64) + Send;

#[derive(Default)]
pub(crate) struct Watch(pub(crate) Option<Box<OnProgress>>);

impl fmt::Debug for Watch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Watch")
    }
}

impl Loader {
    /// `scene`, from the file at `path`, with the motions and the edits that `options` ask for.
    pub(super) fn with_new_clips(
        &mut self,
        mut scene: Scene,
        path: &Path,
        options: &LoadOptions,
    ) -> Result<Scene, Diagnostic> {
        let blame = |error: ClipError| Diagnostic::new(path, error.cause, error.cure);
        if options.motion.is_empty() && !options.matches.is_empty() {
            let cause = "joints are matched, but there is no motion to play";
            return Err(Diagnostic::new(path, cause, "name one with --motion"));
        }
        if let Some(up) = options.up.filter(|_| options.makes_clips()) {
            scene.set_up_axis(up);
        }
        let mut added = Vec::new();
        for (file, source) in self.sources(&options.motion)? {
            added.extend(self.retarget(&mut scene, &file, source, options)?);
        }
        let named = options.clip.as_ref().map(|name| scene.find_clip(name));
        let named = named
            .transpose()
            .map_err(|own| Diagnostic::new(path, own.cause, own.cure))?;
        if let Some(clip) = named.or(added.first().copied()) {
            scene.play(clip);
        }
        let joins = options
            .edits
            .iter()
            .any(|own| matches!(own, Edit::Join { .. }));
        if let (None, false, [first, others @ ..]) = (named, joins, &added[..]) {
            for &clip in others {
                scene.play(clip);
                if let Err(error) = self.edit(&mut scene, &options.edits) {
                    self.warn(|| blame(error).with_cure("it is left as it is"));
                }
            }
            scene.play(*first);
        }
        self.edit(&mut scene, &options.edits).map_err(blame)?;
        Ok(scene)
    }

    fn edit(&mut self, scene: &mut Scene, edits: &[Edit]) -> Result<(), ClipError> {
        for edit in edits {
            self.notes.extend(scene.edit(edit)?);
        }
        Ok(())
    }

    /// Each figure in `files`, under the name of the file that has its motion.
    fn sources(&mut self, files: &[PathBuf]) -> Result<Vec<(PathBuf, Scene)>, Diagnostic> {
        let found = self.store.search(files, || {
            (!folders_to_search(files).is_empty()).then(|| find_figures(files).concat())
        });
        let files = found.as_deref().unwrap_or(files);
        if found.as_ref().is_some_and(Vec::is_empty) {
            let cure = "name a folder with captures, characters or NumPy takes";
            return Err(Diagnostic::new(
                "--motion",
                "there is no motion in that folder",
                cure,
            ));
        }
        let mut sources = Vec::new();
        for group in self.groups(&Vec::from_iter(files.iter().map(PathBuf::as_path)))? {
            let name = group[1.min(group.len() - 1)].path.clone();
            sources.push((name, self.read_once(&group)?));
        }
        Ok(sources)
    }

    /// Gives `scene` each clip of `source`, the one that plays first. A lone clip is named after its `file`.
    fn retarget(
        &mut self,
        scene: &mut Scene,
        file: &Path,
        mut source: Scene,
        options: &LoadOptions,
    ) -> Result<Vec<ClipId>, Diagnostic> {
        let own = source
            .clips()
            .filter(|(_, clip)| clip.kind() != ClipKind::Generated);
        let mut clips: Vec<(ClipId, String)> =
            own.map(|(id, clip)| (id, clip.name().to_owned())).collect();
        clips.sort_by_key(|own| Some(own.0) != source.playing());
        match &mut clips[..] {
            [] => {
                return Err(Diagnostic::new(
                    file,
                    "it holds no motion",
                    "name a file that has one",
                ));
            }
            [(_, name)] => *name = stem(file),
            _ => {}
        }
        let pairs = options.matches.iter();
        let pairs =
            Vec::from_iter(pairs.map(|(target, source)| (target.as_str(), source.as_deref())));
        let mut added = Vec::new();
        for (clip, name) in clips {
            source.play(clip);
            let mut progress = |done, total| {
                self.watch
                    .0
                    .iter_mut()
                    .for_each(|own| own(&name, done, total))
            };
            let id = scene.retarget_as(&name, &source, &pairs, &mut progress);
            added.push(id.map_err(|error| Diagnostic::new(file, error.cause, error.cure))?);
            if let Some(report) = scene.retargeting() {
                self.notes.push(report.to_string());
                if let Some((cause, cure)) = report.warning() {
                    self.warn(|| Diagnostic::new(file, cause, cure));
                }
                let new = report.notes.iter().filter(|own| !self.notes.contains(own));
                self.notes.extend(Vec::from_iter(new.cloned()));
            }
        }
        Ok(added)
    }
}
