//! Code shared by the capture readers. A capture has a skeleton, but no shapes and no up axis.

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
        let scene_of = |figure: Figure| {
            let mut scene = Scene::new(figure);
            scene.idle_fps = fps;
            for clip in clips {
                scene.add_clip(clip.clone());
            }
            scene
        };
        let located =
            |error: BuildError| Diagnostic::new(&self.source.path, error.cause, error.cure);
        overflow::check(&scene_of(self.figure.clone())).map_err(located)?;
        let figure =
            anatomy::with_body(self.nodes, &self.figure, clips.first()).map_err(located)?;
        Ok(scene_of(figure.with_kind(FigureKind::Performer)))
    }
}
