//! Immediate-mode drawing and posing: callbacks that a program supplies to run on every frame.

use std::ops::{Deref, DerefMut};

use crate::clip::{Clip, Repeat};
use crate::figure::{Figure, Node, Pose};
use crate::scene::{Scene, Survey};
use crate::shape::Shape;
use crate::stack::{MatrixStack, StackError};

/// The seconds that the timeline shows, and that the camera is fitted to, when there is no clip.
const SECONDS: f64 = 12.0;

/// A [`MatrixStack`] that can also draw. It has all of the stack's calls.
#[derive(Debug, Default)]
pub struct Canvas {
    stack: MatrixStack,
    drawn: Vec<Shape>,
}

impl Canvas {
    /// Draws `shape`, transformed by the matrix on top of the stack.
    pub fn draw(&mut self, shape: &Shape) {
        self.drawn.push(shape.clone().transformed(self.stack.top()));
    }

    /// As [`MatrixStack::scoped`], but `body` gets the canvas to draw on.
    pub fn scoped<R>(&mut self, body: impl FnOnce(&mut Self) -> R) -> R {
        let scope = self.stack.open_scope();
        let result = body(self);
        self.stack.close_scope(scope);
        result
    }

    /// A scene of one part that carries everything drawn. The part is bare if the shapes are
    /// invalid.
    pub(super) fn into_scene(self) -> Scene {
        let build = |shapes: Vec<Shape>| {
            let mut figure = Figure::builder();
            figure.add(
                shapes
                    .into_iter()
                    .fold(Node::part("sketch"), |part, shape| part.shape(shape)),
            );
            figure.build()
        };
        Scene::new(
            build(self.drawn)
                .or_else(|_| build(Vec::new()))
                .expect("one bare part is a figure"),
        )
    }
}

impl Deref for Canvas {
    type Target = MatrixStack;

    fn deref(&self) -> &MatrixStack {
        &self.stack
    }
}

impl DerefMut for Canvas {
    fn deref_mut(&mut self) -> &mut MatrixStack {
        &mut self.stack
    }
}

type PoseFn = dyn Fn(&mut Pose, f64);
type SketchFn = dyn Fn(&mut Canvas, f64) -> Result<(), StackError>;

/// A program's per-frame callback.
pub(super) enum FrameCallback {
    Pose(Box<PoseFn>),
    Sketch(Box<SketchFn>),
}

impl FrameCallback {
    /// If the scene has no clips, adds an empty looping one, so that time passes.
    pub(super) fn ensure_clip(scene: &mut Scene) {
        if scene.clip().is_none() {
            let nothing = Clip::builder("").build(scene.figure());
            let clock = nothing.and_then(|nothing| {
                Clip::builder("live")
                    .repeat(Repeat::Loop)
                    .together(nothing, SECONDS)
                    .build(scene.figure())
            });
            scene.add_clip(clock.expect("a clip that moves nothing fits any figure"));
        }
    }

    /// The pose at `seconds`. A sketch replaces the scene with what it draws.
    pub(super) fn pose(&self, scene: &mut Scene, seconds: f64) -> (Pose, Result<(), StackError>) {
        let mut outcome = Ok(());
        if let Self::Sketch(draw) = self {
            let mut canvas = Canvas::default();
            outcome = draw(&mut canvas, seconds);
            *scene = canvas.into_scene();
            Self::ensure_clip(scene);
        }
        let mut pose = scene.pose_at(seconds);
        if let Self::Pose(change) = self {
            change(&mut pose, seconds);
            // Channels that are posed by hand override the program, as they override a clip.
            scene
                .settings
                .iter()
                .for_each(|&(channel, value)| pose.set(channel, value));
        }
        (pose, outcome)
    }

    pub(super) fn survey(&self, scene: &Scene) -> Survey {
        const SAMPLES: u32 = 96;
        let mut scene = scene.clone();
        let span = SECONDS.max(scene.frames() as f64 / scene.fps());
        let sample = |index: u32| {
            let seconds = span * f64::from(index) / f64::from(SAMPLES);
            let (pose, _) = self.pose(&mut scene, seconds);
            Some((
                seconds,
                scene
                    .bounds(&pose)?
                    .transformed(scene.figure().to_upright()),
            ))
        };
        Survey::from_samples((0..SAMPLES).filter_map(sample).collect())
    }
}
