//! The settings of a load.

use std::path::{Path, PathBuf};

use super::QuaternionOrder;
use crate::figure::{AngleUnit, Direction};
use crate::file::Store;
use crate::solve::Edit;

/// Settings that supply or override what files store.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The up axis, in place of the file's or a guess.
    pub up: Option<Direction>,
    /// The frame rate of recorded motion, in place of the file's.
    pub source_fps: Option<f64>,
    /// The unit of the angles in a table, in place of the figure's own.
    pub angles: Option<AngleUnit>,
    /// The folder of each `package://` name, in place of searching for it.
    pub packages: Vec<(String, PathBuf)>,
    /// Whether several figures are overlaid, rather than placed side by side. One figure with several
    /// motions is then shown once for each.
    pub overlaid: bool,
    /// The up axis of a robot's glTF meshes, for those that are not Y-up as the format says.
    pub mesh_up: Option<Direction>,
    /// The arguments of xacro files, each a name and a value.
    pub arguments: Vec<(String, String)>,
    /// What each column of a table or an array is, in place of its header or its names. `_` skips one.
    pub columns: Vec<String>,
    /// The order of the quaternions in a motion whose columns have no names, in place of a guess.
    pub quaternion: Option<QuaternionOrder>,
    /// Whether to read a robot's collision shapes and inertias, so that
    /// [overlays](crate::Overlays::collision) can show them.
    pub physics: bool,
    /// Whether to read those too, and list the [defects](super::Loaded::defects) of a robot's description.
    pub find_defects: bool,
    /// Files, or folders of them, whose clips are [retargeted](crate::Scene::retarget) onto each
    /// figure. The first of those clips plays.
    pub motion: Vec<PathBuf>,
    /// The pairs that correct how their joints are matched: the figure's joint, and the motion's
    /// or none to keep it still.
    pub matches: Vec<(String, Option<String>)>,
    /// The clip to play and to edit. By default the first retargeted clip plays, and all of them are
    /// edited; without any, the clip that plays is.
    pub clip: Option<String>,
    /// The edits, in order. Those after a join change only the joined clip.
    pub edits: Vec<Edit>,
    /// Set if a rig uses the file without `own_axes`: the names that the rig has taken, less the use's prefix.
    pub(crate) names_taken_by_rig: Option<Vec<String>>,
}

impl LoadOptions {
    /// Moves each `name:=value` among the `words` of a command line into the
    /// [`arguments`](Self::arguments), and returns the others, which are files.
    pub fn take_arguments(&mut self, words: &[impl AsRef<Path>]) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for word in words.iter().map(AsRef::as_ref) {
            match word.to_str().and_then(|word| word.split_once(":=")) {
                Some((name, value))
                    if !name.is_empty()
                        && !name.contains(['/', '\\'])
                        && !Store::Disk.is_file(word) =>
                {
                    self.arguments.push((name.to_owned(), value.to_owned()))
                }
                _ => files.push(word.to_owned()),
            }
        }
        files
    }

    /// The defaults, but reading collision shapes too, so that a load comes to every file that a figure has.
    pub(crate) fn with_physics() -> Self {
        Self {
            physics: true,
            ..Self::default()
        }
    }

    /// Whether they ask for clips that the files do not have.
    pub(crate) fn makes_clips(&self) -> bool {
        !(self.motion.is_empty() && self.edits.is_empty())
    }

    /// The same options without a motion or edits.
    pub(crate) fn without_new_clips(&self) -> Self {
        Self {
            motion: Vec::new(),
            matches: Vec::new(),
            clip: None,
            edits: Vec::new(),
            ..self.clone()
        }
    }

    pub(super) fn reads_physics(&self) -> bool {
        self.physics || self.find_defects
    }

    /// These options, with the `defaults` for whatever they do not set. The up axis stays as it is.
    pub(super) fn or(&self, defaults: Self) -> Self {
        Self {
            source_fps: self.source_fps.or(defaults.source_fps),
            angles: self.angles.or(defaults.angles),
            packages: [defaults.packages, self.packages.clone()].concat(),
            overlaid: self.overlaid || defaults.overlaid,
            mesh_up: self.mesh_up.or(defaults.mesh_up),
            arguments: [defaults.arguments, self.arguments.clone()].concat(),
            // A rig's columns are those of its own table, and the user's may be meant for another.
            columns: if defaults.columns.is_empty() {
                self.columns.clone()
            } else {
                defaults.columns
            },
            quaternion: self.quaternion.or(defaults.quaternion),
            names_taken_by_rig: defaults.names_taken_by_rig,
            ..self.without_new_clips()
        }
    }
}
