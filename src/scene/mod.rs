//! A figure with its clips and its stage, and its pose at any time.
//!
//! Nothing here remembers earlier frames: a pose depends only on the scene and the time.

mod compare;
mod frames;
mod meshes;
mod motion;
pub(crate) mod overflow;
mod sampler;
mod stage;
mod survey;
mod turn;

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Quat, Vec3};
use rayon::prelude::*;

pub(crate) use compare::put_on_one_clock;
pub use frames::{FrameError, FrameRange, Frames};
pub(crate) use meshes::PlacedMesh;
pub(crate) use sampler::{Change, Sampler};
pub use stage::{Camera, Lens, Light, StageError};
pub(crate) use stage::{Cone, Floor, LightSource, MAX_LIGHTS, Stage};
pub(crate) use survey::Survey;

use crate::clip::{Clip, ClipError, ClipKind, DEFAULT_FPS};
use crate::figure::{ChannelId, Direction, Figure, NodeId, NodeKind, Pose, UnknownName};
use crate::shape::{Color, Shape};
use crate::solve::{self, Goal};

/// Identifies a clip of one scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClipId(pub(crate) usize);

/// What a node's shapes are for.
#[derive(Clone, Copy, Debug)]
enum Purpose {
    Visual,
    Collision,
}

/// A figure, its clips and its surroundings: all that a file describes.
///
/// It also holds the user's choices: which clip plays, which channels are set by hand, and which
/// parts are hidden. Clones share the figure and the clips.
#[derive(Clone, Debug)]
pub struct Scene {
    figure: Figure,
    clips: Arc<Vec<Clip>>,
    playing: Option<ClipId>,
    /// The frame rate that is reported while there is no clip.
    pub(crate) idle_fps: f64,
    pub(crate) stage: Stage,
    /// The name and the colour of each figure in a comparison.
    pub(crate) legend: Vec<(String, Color)>,
    hidden: Arc<[bool]>,
    /// The shapes of the skins that have hidden joints. They are made when they are first drawn.
    trimmed: Arc<OnceLock<HashMap<NodeId, Vec<Shape>>>>,
    pub(crate) settings: Vec<(ChannelId, f64)>,
    pub(crate) goals: Vec<(NodeId, Goal)>,
    /// Where each retargeted clip came from.
    pub(crate) origins: Vec<Arc<motion::Origin>>,
    /// Which shapes are drawn and measured.
    purpose: Purpose,
}

impl Scene {
    /// A scene with no clips, whose lights, camera and floor fit themselves to `figure`.
    pub fn new(figure: Figure) -> Self {
        Self {
            hidden: figure.nodes().iter().map(|node| node.is_hidden()).collect(),
            figure,
            trimmed: Arc::default(),
            clips: Arc::default(),
            playing: None,
            idle_fps: DEFAULT_FPS,
            stage: Stage::default(),
            legend: Vec::new(),
            settings: Vec::new(),
            goals: Vec::new(),
            origins: Vec::new(),
            purpose: Purpose::Visual,
        }
    }

    /// A scene with no nodes.
    pub(crate) fn empty() -> Self {
        Self::new(
            Figure::builder()
                .build()
                .expect("a figure with no nodes is valid"),
        )
    }

    /// The figure.
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    pub(crate) fn set_up_axis(&mut self, up: Direction) {
        self.figure = self.figure.clone().with_up(up);
    }

    /// Replaces the figure by one that has all its nodes and channels, and perhaps more. Only a scene
    /// that was just read may be changed so, since what the user has set is not carried over.
    pub(crate) fn replace_figure(&mut self, figure: Figure) -> Result<(), ClipError> {
        if !figure.is_same(&self.figure) {
            let clips = self
                .clips
                .iter()
                .map(|clip| clip.clone().fitted_to(&figure));
            self.clips = Arc::new(clips.collect::<Result<_, _>>()?);
            self.hidden = figure.nodes().iter().map(|node| node.is_hidden()).collect();
            (self.figure, self.trimmed) = (figure, Arc::default());
        }
        Ok(())
    }

    /// Adds a clip. The first one plays.
    ///
    /// # Panics
    /// If the clip was built for another figure, and moves a channel that this one lacks. If the
    /// clip may not fit, use [`try_add_clip`](Self::try_add_clip).
    #[track_caller]
    pub fn add_clip(&mut self, clip: Clip) -> ClipId {
        match self.try_add_clip(clip) {
            Ok(id) => id,
            Err(error) => panic!("{error}"),
        }
    }

    /// Adds a clip. If it was built for another figure, it moves the channels here that have the
    /// same names, with the same values: nothing is retargeted.
    ///
    /// # Errors
    /// If it moves a channel that this figure lacks.
    pub fn try_add_clip(&mut self, clip: Clip) -> Result<ClipId, ClipError> {
        let id = ClipId(self.clips.len());
        Arc::make_mut(&mut self.clips).push(clip.fitted_to(&self.figure)?);
        self.playing.get_or_insert(id);
        Ok(id)
    }

    /// Every clip, in the order in which they were added.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (ClipId, &Clip)> {
        self.clips
            .iter()
            .enumerate()
            .map(|(index, clip)| (ClipId(index), clip))
    }

    /// Whether it has a clip beside the active one, other than one that manikin generated.
    pub(crate) fn has_other_clips(&self) -> bool {
        let is_other = |(id, clip): (ClipId, &Clip)| {
            Some(id) != self.playing && clip.kind() != ClipKind::Generated
        };
        self.clips().any(is_other)
    }

    /// The clip called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn find_clip(&self, name: &str) -> Result<ClipId, UnknownName> {
        let found = self.clips().find(|(_, clip)| clip.name() == name);
        found
            .map(|(id, _)| id)
            .ok_or_else(|| UnknownName::among("clip", name, self.clips.iter().map(Clip::name)))
    }

    /// Makes `clip` the active clip: the one that plays.
    pub fn play(&mut self, clip: ClipId) {
        self.playing = Some(clip);
    }

    pub(crate) fn playing(&self) -> Option<ClipId> {
        self.playing
    }

    /// The active clip, unless the scene has none.
    pub fn clip(&self) -> Option<&Clip> {
        self.clips.get(self.playing?.0)
    }

    /// The [frames](Clip::frames) of the active clip, or 0.
    pub fn frames(&self) -> u64 {
        self.clip().map_or(0, Clip::frames)
    }

    /// The frame rate of the active clip.
    pub fn fps(&self) -> f64 {
        self.clip().map_or(self.idle_fps, Clip::fps)
    }

    /// The names of the cameras that the file defines.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = &str> {
        self.stage.cameras.iter().map(|camera| camera.name.as_str())
    }

    /// Adds a camera, which a [`View`](crate::View) can then choose by its name.
    ///
    /// # Errors
    /// If the name is taken, its parent is unknown, or the camera's numbers describe no view.
    pub fn add_camera(&mut self, camera: Camera) -> Result<(), StageError> {
        stage::check_parent(camera.parent.as_deref(), &self.figure)?;
        self.stage.add_camera(camera)
    }

    /// Adds a light. Once a scene has one, the default lights are off. The first directional light
    /// casts the shadows.
    ///
    /// # Errors
    /// If the name is taken, its parent is unknown, a number is out of range, or the scene has 8
    /// lights already.
    pub fn add_light(&mut self, light: Light) -> Result<(), StageError> {
        stage::check_parent(light.parent.as_deref(), &self.figure)?;
        self.stage.add_light(light)
    }

    /// Holds `channel` at `value` on every frame, overriding the clip, as [`Pose::set`] would.
    pub fn set(&mut self, channel: ChannelId, value: f64) {
        self.unset(channel);
        self.settings.push((channel, value));
    }

    /// Undoes [`set`](Self::set), so that the clip moves `channel` again.
    pub fn unset(&mut self, channel: ChannelId) {
        self.settings.retain(|&(other, _)| other != channel);
    }

    /// Brings `node` to `target` on every frame, after the clip and [`set`](Self::set), as
    /// [`Pose::reach`] would.
    pub fn reach(&mut self, node: NodeId, target: Vec3) {
        self.stop_reaching(node);
        self.goals.push((node, Goal::at(target.as_dvec3())));
    }

    /// As [`reach`](Self::reach), with an orientation too, as [`Pose::reach_oriented`] would.
    pub fn reach_oriented(&mut self, node: NodeId, target: Vec3, orientation: Quat) {
        self.stop_reaching(node);
        let orientation = Some(orientation.as_dquat().normalize());
        self.goals.push((
            node,
            Goal {
                orientation,
                ..Goal::at(target.as_dvec3())
            },
        ));
    }

    /// Undoes [`reach`](Self::reach) for `node`.
    pub fn stop_reaching(&mut self, node: NodeId) {
        self.goals.retain(|&(other, _)| other != node);
    }

    /// Hides or shows a part's own shapes, or everything below a joint.
    pub fn set_hidden(&mut self, node: NodeId, hidden: bool) {
        let count = if self.figure[node].kind() == NodeKind::Part {
            1
        } else {
            usize::MAX
        };
        for node in self.figure.clone().subtree(node).take(count) {
            self.set_own_hidden(node, hidden);
        }
    }

    /// Hides or shows each node as `other` does its node of that name, unless they have one figure.
    #[cfg(feature = "python")]
    pub(crate) fn hide_as(&mut self, other: &Self) {
        if !self.figure.is_same(&other.figure) {
            for node in other.figure.nodes() {
                if let Some(own) = self.figure.node_named(node.name()) {
                    self.set_own_hidden(own, other.is_hidden(node.id()));
                }
            }
        }
    }

    /// Hides or shows only the node's own shapes.
    pub(crate) fn set_own_hidden(&mut self, node: NodeId, hidden: bool) {
        Arc::make_mut(&mut self.hidden)[node.index()] = hidden;
        self.trimmed = Arc::default();
    }

    /// Whether the node's own shapes are hidden.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        self.hidden[node.index()]
    }

    /// The pose at `frame`.
    pub fn pose(&self, frame: u64) -> Pose {
        self.pose_at(frame as f64 / self.fps())
    }

    /// The pose at any time in seconds, between frames too.
    pub fn pose_at(&self, seconds: f64) -> Pose {
        let mut pose = self.figure.rest_pose();
        self.apply_at(seconds, &mut pose);
        pose
    }

    /// Makes `pose`, a pose of this figure, the pose at any time in seconds.
    pub fn apply_at(&self, seconds: f64, pose: &mut Pose) {
        self.apply_clip(seconds, pose);
        self.apply_overrides(pose);
    }

    /// Applies the effects of `set` and `reach`.
    pub(crate) fn apply_overrides(&self, pose: &mut Pose) {
        for &(channel, value) in &self.settings {
            pose.set(channel, value);
        }
        for &(node, goal) in &self.goals {
            solve::reach(pose, node, goal);
        }
    }

    /// As `apply_at`, without the effects of `set` and `reach`.
    pub(crate) fn apply_clip(&self, seconds: f64, pose: &mut Pose) {
        match self.clip() {
            Some(clip) => clip.apply_at(seconds, pose),
            None => pose.reset(),
        }
    }

    /// The world matrices of many frames, computed on all cores. They come frame after frame, each
    /// frame in the order of [`Figure::nodes`].
    ///
    /// A matrix takes 64 bytes, so go through a long clip in [chunks](FrameRange::chunks).
    ///
    /// # Panics
    /// If the matrices do not fit in memory.
    pub fn world_matrices(&self, frames: FrameRange) -> Vec<Mat4> {
        const MATRICES_PER_JOB: usize = 8192;
        let nodes = self.figure.nodes().len();
        if nodes == 0 {
            return Vec::new();
        }
        let frames_per_job = MATRICES_PER_JOB.div_ceil(nodes);
        let mut matrices = vec![Mat4::IDENTITY; (frames.count() as usize).saturating_mul(nodes)];
        let chunks: Vec<FrameRange> = frames.chunks(frames_per_job as u64).collect();
        let jobs = matrices.par_chunks_mut(frames_per_job * nodes).zip(chunks);
        jobs.for_each(|(matrices, chunk)| {
            let Ok(()) = self.figure.traverse_many::<_, Infallible>(
                chunk.times(self.fps()).zip(matrices.chunks_mut(nodes)),
                |&(seconds, _), pose| self.apply_at(seconds, pose),
                |(_, out), _, world| {
                    out.copy_from_slice(world);
                    Ok(())
                },
            );
        });
        matrices
    }
}
