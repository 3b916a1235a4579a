//! A figure with its clips and its surroundings, and what to draw for a frame number.
//!
//! Nothing here remembers earlier frames: the pose, the automatic camera, the floor and the
//! shadows depend only on the scene and the frame.

mod camera;
mod compare;
mod dial;
mod draw_list;
mod frames;
mod overlay;
mod pen;
mod scenery;
mod shot;
mod stage;
mod strobe;
mod survey;
mod view;

use std::sync::Arc;

use glam::{Mat4, Vec3};

pub(crate) use camera::{Camera, Eye};
pub(crate) use dial::{AXIS_COLORS, Dial};
pub use draw_list::DrawList;
pub(crate) use draw_list::{FloorPlan, Item, Label, Lighting, Look, Stroke};
pub use frames::{FrameError, FrameRange, Frames};
pub use shot::Shot;
pub(crate) use stage::{Floor, Lens, Light, LightSource, MAX_LIGHTS, NamedCamera, Stage};
pub(crate) use survey::Survey;
pub use view::{Overlays, View, Viewpoint};
#[cfg(feature = "studio")]
pub(crate) use {dial::axis_color, pen::Pen, shot::Nudge};

use crate::clip::{Clip, DEFAULT_FPS};
use crate::figure::{ChannelId, Direction, Figure, NodeId, NodeKind, Pose, UnknownName};
use crate::shape::{Bounds, Color, Material, Mesh, Shape};
use crate::stack::MatrixStack;

/// Names a clip of one scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClipId(pub(crate) usize);

/// A figure, its clips and its surroundings: all that a file describes.
///
/// It also holds what is asked of them: which clip plays, which channels are set by hand, and
/// which parts are hidden. Clones share the figure and the clips.
#[derive(Clone, Debug)]
pub struct Scene {
    figure: Figure,
    clips: Vec<Clip>,
    playing: Option<ClipId>,
    /// The rate that is reported while there is no clip.
    pub(crate) idle_fps: f64,
    pub(crate) stage: Stage,
    /// The name and the colour of each figure in a comparison.
    legend: Vec<(String, Color)>,
    pub(crate) hidden: Vec<bool>,
    pub(crate) settings: Vec<(ChannelId, f64)>,
    pub(crate) goals: Vec<(NodeId, Vec3)>,
}

impl Scene {
    /// A scene with no clips, whose lights, camera and floor fit themselves to `figure`.
    pub fn new(figure: Figure) -> Self {
        Self {
            hidden: figure.nodes().iter().map(|node| node.is_hidden()).collect(),
            figure,
            clips: Vec::new(),
            playing: None,
            idle_fps: DEFAULT_FPS,
            stage: Stage::default(),
            legend: Vec::new(),
            settings: Vec::new(),
            goals: Vec::new(),
        }
    }

    /// The figure.
    pub fn figure(&self) -> &Figure {
        &self.figure
    }

    pub(crate) fn set_up(&mut self, up: Direction) {
        self.figure = self.figure.clone().with_up(up);
    }

    /// Adds a clip that was built for this figure. The first one plays.
    pub fn add_clip(&mut self, clip: Clip) -> ClipId {
        let id = ClipId(self.clips.len());
        self.clips.push(clip);
        self.playing.get_or_insert(id);
        id
    }

    /// Every clip, in the order in which they were added.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (ClipId, &Clip)> {
        self.clips
            .iter()
            .enumerate()
            .map(|(index, clip)| (ClipId(index), clip))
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

    /// Chooses the clip that plays.
    pub fn play(&mut self, clip: ClipId) {
        self.playing = Some(clip);
    }

    pub(crate) fn playing(&self) -> Option<ClipId> {
        self.playing
    }

    /// The clip that plays, unless the scene has none.
    pub fn clip(&self) -> Option<&Clip> {
        self.clips.get(self.playing?.0)
    }

    /// The [frames](Clip::frames) of the clip that plays, or 0.
    pub fn frames(&self) -> u64 {
        self.clip().map_or(0, Clip::frames)
    }

    /// The frames a second of the clip that plays.
    pub fn fps(&self) -> f64 {
        self.clip().map_or(self.idle_fps, Clip::fps)
    }

    /// The names of the cameras that the file defines.
    pub fn cameras(&self) -> impl ExactSizeIterator<Item = &str> {
        self.stage.cameras.iter().map(|camera| camera.name.as_str())
    }

    /// Holds `channel` at `value` on every frame, over the clip, as [`Pose::set`] would.
    pub fn set(&mut self, channel: ChannelId, value: f64) {
        self.settings.retain(|&(other, _)| other != channel);
        self.settings.push((channel, value));
    }

    /// Brings `node` to `target` on every frame, after the clip and [`set`](Self::set), as
    /// [`Pose::reach`] would.
    pub fn reach(&mut self, node: NodeId, target: Vec3) {
        self.goals.retain(|&(other, _)| other != node);
        self.goals.push((node, target));
    }

    /// Hides or shows a part's own shapes, or everything below a joint.
    pub fn set_hidden(&mut self, node: NodeId, hidden: bool) {
        let count = if self.figure[node].kind() == NodeKind::Part {
            1
        } else {
            usize::MAX
        };
        for node in self.figure.subtree(node).take(count) {
            self.hidden[node.index()] = hidden;
        }
    }

    /// Whether the node's own shapes are hidden.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        self.hidden[node.index()]
    }

    /// The pose at `frame`.
    pub fn pose(&self, frame: u64) -> Pose {
        self.pose_at(frame as f64 / self.fps())
    }

    pub(crate) fn pose_at(&self, seconds: f64) -> Pose {
        let mut pose = self.figure.rest_pose();
        self.apply_at(seconds, &mut pose);
        pose
    }

    /// Makes `pose`, a pose of this figure, the pose at any time in seconds.
    pub fn apply_at(&self, seconds: f64, pose: &mut Pose) {
        self.apply_clip(seconds, pose);
        for &(channel, value) in &self.settings {
            pose.set(channel, value);
        }
        for &(node, target) in &self.goals {
            pose.reach(node, target);
        }
    }

    fn apply_clip(&self, seconds: f64, pose: &mut Pose) {
        match self.clip() {
            Some(clip) => clip.apply_at(seconds, pose),
            None => pose.reset(),
        }
    }

    /// The exact box, in the world, of all that is visible in `pose`, unless nothing is.
    pub fn bounds(&self, pose: &Pose) -> Option<Bounds> {
        self.bounds_in(Mat4::IDENTITY, pose)
    }

    fn bounds_in(&self, world_to_space: Mat4, pose: &Pose) -> Option<Bounds> {
        let mut bounds: Option<Bounds> = None;
        self.for_each_mesh(pose, world_to_space, |_, mesh, _, mesh_to_space| {
            // Most meshes lie well inside what is known already, and their vertices can be skipped.
            let loose = mesh.bounds.map(|own| own.under(mesh_to_space));
            if bounds
                .zip(loose)
                .is_none_or(|(known, loose)| known.union(loose) != known)
            {
                bounds = mesh
                    .bounds_under(mesh_to_space)
                    .into_iter()
                    .chain(bounds)
                    .reduce(Bounds::union);
            }
        });
        bounds
    }

    /// Traverses `pose` from `base`, and gives `visit` each visible mesh with its matrix.
    pub(crate) fn for_each_mesh(
        &self,
        pose: &Pose,
        base: Mat4,
        mut visit: impl FnMut(NodeId, &Arc<Mesh>, &Arc<Material>, Mat4),
    ) {
        let mut stack = MatrixStack::new();
        stack.load(base);
        pose.traverse(&mut stack, |node, node_to_world| {
            if !self.is_hidden(node.id()) {
                for (mesh, material, mesh_to_node) in
                    node.shapes().iter().flat_map(Shape::shared_meshes)
                {
                    visit(node.id(), mesh, material, node_to_world * mesh_to_node);
                }
            }
        });
    }
}
