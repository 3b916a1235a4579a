//! Gives a scene another figure's motion, and edits its clips.

use std::sync::Arc;

use glam::DAffine3;

use super::{ClipId, Scene};
use crate::clip::{Clip, ClipError, ClipKind};
use crate::figure::{Node, UniqueNames, UnknownName};
use crate::solve::{self, Edit, Edited, Matching, Retargeting, Subject};

/// Where a retargeted clip came from.
#[derive(Debug)]
pub(crate) struct Origin {
    /// The source, playing its clip, and the matrix from its world to this one. There is none if
    /// the two do not move together, as after an edit.
    pub(crate) ghost: Option<(Scene, DAffine3)>,
    report: Retargeting,
}

impl Scene {
    /// Retargets the clip that `source` plays onto this figure, adds it, and plays it.
    ///
    /// The joints are matched without help. Each of `pairs` corrects that: it names a joint here, and
    /// the source's joint for it, or `None` to keep it still. If the figure cannot travel as the source
    /// does, it gains a joint `floating_base`. Its ids then change, and what was set, reached or
    /// hidden is undone.
    ///
    /// ```
    /// use manikin::format;
    ///
    /// let mut android = format::load(&["demo:android"], &Default::default())?.scene;
    /// let robot = format::load(&["demo:robot"], &Default::default())?.scene;
    /// android.retarget(&robot, &[])?;
    /// let report = android.retargeting().expect("the new clip plays");
    /// assert!(report.pairs.iter().any(|pair| pair.target == "left_knee" && pair.source == "leftKnee"));
    /// assert_eq!(android.frames(), robot.frames());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the source has no clip, a name is unknown, or the figures are too unlike. The scene then
    /// stays as it was.
    pub fn retarget(
        &mut self,
        source: &Self,
        pairs: &[(&str, Option<&str>)],
    ) -> Result<ClipId, ClipError> {
        let name = source.clip().map_or("", Clip::name);
        self.retarget_as(name, source, pairs, &mut |_, _| {})
    }

    /// As `retarget`, with a `name` for the clip. `progress` gets the steps done and their total.
    pub(crate) fn retarget_as(
        &mut self,
        name: &str,
        source: &Self,
        pairs: &[(&str, Option<&str>)],
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<ClipId, ClipError> {
        let clip = source.clip().ok_or_else(|| no_clip("source"))?;
        let from = Subject {
            figure: &source.figure,
            clip: Some(clip),
        };
        let mut based = self.clone();
        let mut matching = Matching::new([self.subject(), from], pairs)?;
        if matching.needs_base() {
            let figure = self.figure.with_free_base();
            based.replace_figure(figure.map_err(|own| ClipError::new(own.cause, own.cure))?)?;
            (based.settings, based.goals) = Default::default();
            matching = Matching::new([based.subject(), from], pairs)?;
        }
        let played = matching.play(clip, &self.unused_clip_name(name), progress)?;
        let (id, mut report) = (based.try_add_clip(played.clip)?, played.report);
        let is_new = |node: &&Node| self.figure.node_named(node.name()).is_none();
        let base = based.figure.nodes().iter().find(is_new);
        report.notes.extend(
            base.map(|own| format!("the figure gains the joint {} to travel by", own.name())),
        );
        based.origins.push(Arc::new(Origin {
            ghost: played.mapping.map(|own| (source.clone(), own)),
            report,
        }));
        based.play(id);
        *self = based;
        Ok(id)
    }

    /// Whether `source` has a motion of its own that can be retargeted onto this figure.
    pub(crate) fn fits_motion_of(&self, source: &Self) -> bool {
        let from = source.subject();
        from.clip.is_some_and(|own| own.frames() > 1)
            && Matching::new([self.subject(), from], &[]).is_ok()
    }

    /// How the clip that plays was retargeted, if it was.
    pub fn retargeting(&self) -> Option<&Retargeting> {
        Some(&self.origin()?.report)
    }

    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.origin_of(self.playing?)
    }

    fn origin_of(&self, clip: ClipId) -> Option<&Origin> {
        self.origins
            .iter()
            .find(|own| own.report.clip == self.clips[clip.0].name())
            .map(Arc::as_ref)
    }

    /// Replaces the clip that plays by an edited one, or for [`Edit::Join`] adds a clip and plays it.
    /// Returns a note if the edit chose something, or had nothing to do.
    ///
    /// # Errors
    /// If there is no such clip, or the figure does not suit the edit: it has no sides to mirror, or no
    /// feet to lock. The scene then stays as it was.
    pub fn edit(&mut self, edit: &Edit) -> Result<Option<String>, ClipError> {
        let (id, clip) = self
            .playing
            .zip(self.clip())
            .ok_or_else(|| no_clip("figure"))?;
        let Edited { clip, note } = match edit {
            Edit::Join { clips, blend } => return self.join(clips, *blend).map(|()| None),
            Edit::LockFeet => solve::lock_feet(&self.figure, clip)?,
            Edit::Mirror => solve::mirror(&self.figure, clip)?,
            Edit::InPlace => solve::in_place(&self.figure, clip)?,
            Edit::Loop => solve::close_loop(&self.figure, clip)?,
        };
        let note = note.map(|own| format!("{}: {own}", clip.name()));
        let name = clip.name().to_owned();
        Arc::make_mut(&mut self.clips)[id.0] = clip;
        for origin in self
            .origins
            .iter_mut()
            .filter(|own| own.report.clip == name && *edit != Edit::LockFeet)
        {
            *origin = Arc::new(Origin {
                ghost: None,
                report: origin.report.clone(),
            });
        }
        Ok(note)
    }

    fn join(&mut self, names: &[String], blend: f64) -> Result<(), ClipError> {
        let find = |name: &String| Ok(&self.clips[self.find_clip(name)?.0]);
        let clips = names.iter().map(find).collect::<Result<Vec<&Clip>, _>>();
        let clips = clips.map_err(|own: UnknownName| {
            ClipError::new(
                own.cause,
                format!(
                    "{} (takes from other files come in with --motion)",
                    own.cure
                ),
            )
        })?;
        let joined = solve::join(
            &self.figure,
            &clips,
            blend,
            &self.unused_clip_name("joined"),
        )?;
        let id = self.try_add_clip(joined.clip)?;
        self.play(id);
        Ok(())
    }

    /// The figure with the first clip that its own file has.
    fn subject(&self) -> Subject<'_> {
        let is_own = |&(id, clip): &(ClipId, &Clip)| {
            clip.kind() != ClipKind::Generated && self.origin_of(id).is_none()
        };
        Subject {
            figure: &self.figure,
            clip: self.clips().find(is_own).map(|(_, clip)| clip),
        }
    }

    pub(crate) fn unused_clip_name(&self, name: &str) -> String {
        UniqueNames::reserving(self.clips.iter().map(Clip::name)).made_up(name.to_owned())
    }
}

fn no_clip(owner: &str) -> ClipError {
    ClipError::new(
        format!("the {owner} has no motion"),
        "use a file that has one",
    )
}
