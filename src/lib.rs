//! Shows, poses and animates jointed figures: rigs, motion captures, characters and robots.
//!
//! A [`Figure`] is a tree of named joints and parts. A [`Clip`] turns a frame number into a
//! [`Pose`], and [`Pose::traverse`] walks the tree with a [`MatrixStack`] to give each node its
//! matrix. A [`Scene`] holds a figure with its clips and surroundings, and [`format::load`] reads
//! one from a file.
//!
//! A [`Shot`] turns a scene and a time into a [`DrawList`].
//!
//! # Features
//! | feature | adds |
//! |---|---|
//! | none | the stack, figures, clips, scenes, [`mod@format`] and [`check`] |
//! | `render` | the modules `render` and `film`: pictures and films by offscreen OpenGL 3.3 |
//! | `studio` | the module `studio`: the window |
//! | `fbx`, `draco` | the readers of FBX, and of glTF meshes that Draco has compressed |
//! | `cli` (default) | the `manikin` command, with all of the above |
//! | `python` | the native half of the Python package; it adds nothing for Rust programs |
//! | `web` | the window in a browser, for `wasm32-unknown-unknown`; it adds nothing either |
//!
//! With no features, the library depends on no OpenGL, window or command-line crate.
//!
//! # Conventions
//! - Vectors are columns, matrices are column-major, and axes are right-handed.
//! - Every call multiplies on the right, as in OpenGL: world = parent's world × local.
//! - Angles are degrees. Lengths and axes stay as the file has them. Frames count from 0.
//! - A matrix is named for its two spaces, as in `node_to_world`.
#![cfg_attr(
    any(not(feature = "studio"), browser),
    allow(
        dead_code,
        unused_imports,
        reason = "the modules that are left out use these"
    )
)]

mod anatomy;
pub mod check;
mod clip;
mod figure;
mod file;
#[cfg(feature = "render")]
pub mod film;
pub mod format;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "render")]
pub mod render;
mod scene;
mod shape;
mod shot;
mod solve;
mod stack;
#[cfg(feature = "studio")]
pub mod studio;
#[cfg(browser)]
mod web;

// The Python package holds the command, which is otherwise a crate of its own.
#[cfg(feature = "python")]
extern crate self as manikin;
#[cfg(feature = "python")]
#[allow(
    unreachable_patterns,
    clippy::field_reassign_with_default,
    reason = "it is written for the outside of this crate, where types are non-exhaustive"
)]
mod cli;

pub use glam;

pub use clip::{
    Blend, Clip, ClipBuilder, ClipError, ClipKind, Completion, Cue, Easing, Keys, Player,
    Recording, Repeat, Slot, Sweep,
};
pub use figure::{
    AngleUnit, BuildError, Call, Channel, ChannelId, Direction, Figure, FigureBuilder, FigureKind,
    Graft, Motion, Node, NodeBuilder, NodeId, NodeKind, Parent, Pose, Space, Step, Transform,
    UnknownName,
};
pub use scene::{Camera, ClipId, FrameError, FrameRange, Frames, Lens, Light, Scene, StageError};
pub use shape::{Bounds, Color, Material, Mesh, Ring, Shape, ShapeError};
pub use shot::{DrawItem, DrawList, Overlays, Quality, Shot, TooManyCaptions, View, Viewpoint};
pub use solve::{Edit, JointPair, Retargeting};
pub use stack::{MatrixStack, StackError};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "render"))]
#[doc = include_str!("../docs/library.md")]
struct LibraryGuide;
