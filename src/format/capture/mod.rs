//! What a motion capture leaves unsaid: it has no shapes, and does not tell which way is up.

mod anatomy;
mod body;
mod upright;

use glam::Mat4;

use super::source::Source;
use super::{Diagnostic, overflow};
use crate::clip::Clip;
use crate::figure::{BuildError, Figure, NodeBuilder, NodeId};
use crate::scene::Scene;
use anatomy::Anatomy;

/// A figure without shapes, with the nodes that it was built from. Parents come before children.
pub(super) struct Skeleton<'a> {
    source: &'a Source,
    nodes: Vec<NodeBuilder>,
    figure: Figure,
}

impl<'a> Skeleton<'a> {
    /// `place_of` gives the text in `source` that a node came from.
    pub(super) fn new(
        nodes: Vec<NodeBuilder>,
        source: &'a Source,
        place_of: impl Fn(NodeId) -> &'a str,
    ) -> Result<Self, Diagnostic> {
        let figure = build(nodes.iter().cloned())
            .map_err(|error| source.about(place_of(error.node), error.cause, error.cure))?;
        Ok(Self {
            source,
            nodes,
            figure,
        })
    }

    pub(super) fn figure(&self) -> &Figure {
        &self.figure
    }

    /// Gives the figure a body, and stands it upright. `fps` is the rate to report with no clips.
    pub(super) fn into_scene(
        self,
        clips: impl IntoIterator<Item = Clip>,
        fps: f64,
    ) -> Result<Scene, Diagnostic> {
        let clips: Vec<Clip> = clips.into_iter().collect();
        let scene_of = |figure: Figure| {
            let mut scene = Scene::new(figure);
            scene.idle_fps = fps;
            for clip in &clips {
                scene.add_clip(clip.clone());
            }
            scene
        };
        let bare = scene_of(self.figure);
        overflow::check(&bare, &self.source.path)?;
        let samples = samples(&bare);
        let anatomy = Anatomy::of(bare.figure(), &samples[0]);
        let (up, front) = upright::guess(&anatomy, &samples);
        let figure = build(body::dress(self.nodes, &anatomy, &samples))
            .map_err(|error| Diagnostic::new(&self.source.path, error.cause, error.cure))?;
        Ok(scene_of(figure.with_up(up).with_front(front)))
    }
}

fn build(nodes: impl Iterator<Item = NodeBuilder>) -> Result<Figure, BuildError> {
    let mut figure = Figure::builder();
    for node in nodes {
        figure.add(node);
    }
    figure.build()
}

/// The world matrices of frame 0, and of a few more spread over the motion.
fn samples(scene: &Scene) -> Vec<Vec<Mat4>> {
    const MOST_SAMPLES: u64 = 32;
    const MOST_MATRICES: u64 = 100_000;
    let affordable = MOST_MATRICES / scene.figure().nodes().len() as u64;
    let count = scene.frames().min(affordable).clamp(1, MOST_SAMPLES);
    let frames = (0..count).map(|sample| sample * scene.frames() / count);
    frames
        .map(|frame| scene.pose(frame).world_matrices())
        .collect()
}
