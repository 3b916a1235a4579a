//! Code shared by the capture readers. A capture has a skeleton, but no shapes and no up axis.

use std::path::Path;

use crate::anatomy;
use crate::clip::Clip;
use crate::figure::{BuildError, Figure, FigureBuilder, FigureKind, NodeBuilder, NodeId};
use crate::file::{Diagnostic, Source};
use crate::scene::{Scene, overflow};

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
        let figure = FigureBuilder::of(nodes.iter().cloned())
            .build()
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

    /// Adds body shapes and infers the up axis. `fps` is the frame rate to report if there are no
    /// clips.
    pub(super) fn into_scene(self, clips: &[Clip], fps: f64) -> Result<Scene, Diagnostic> {
        let figure = with_body(self.nodes, &self.figure, clips, &self.source.path)?;
        let mut scene = scene_of(figure, clips);
        scene.idle_fps = fps;
        Ok(scene)
    }
}

/// The performer that `nodes` make, with body shapes and an inferred up axis. `skeleton` is the figure
/// of those nodes, for which the `clips` were built.
pub(super) fn with_body(
    nodes: Vec<NodeBuilder>,
    skeleton: &Figure,
    clips: &[Clip],
    path: &Path,
) -> Result<Figure, Diagnostic> {
    let located = |error: BuildError| Diagnostic::new(path, error.cause, error.cure);
    overflow::check(&scene_of(skeleton.clone(), clips)).map_err(located)?;
    let figure = anatomy::with_body(nodes, skeleton, clips.first()).map_err(located)?;
    Ok(figure.with_kind(FigureKind::Performer))
}

pub(super) fn scene_of(figure: Figure, clips: &[Clip]) -> Scene {
    let mut scene = Scene::new(figure);
    for clip in clips {
        scene.add_clip(clip.clone());
    }
    scene
}
