//! What surrounds a figure: lights, cameras, floor and background, all in the figure's own axes.
//! Whatever is left unsaid is fitted to the figure when it is drawn.

use glam::Vec3;

use crate::shape::Color;

/// The most lights that the shader adds up.
pub(crate) const MAX_LIGHTS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stage {
    pub(crate) ambient: Option<Color>,
    /// With none, a key light and a fill light are used. The first directional one casts shadows.
    pub(crate) lights: Vec<Light>,
    pub(crate) cameras: Vec<NamedCamera>,
    /// The camera to open with, or the automatic one.
    pub(crate) opening_camera: Option<usize>,
    pub(crate) floor: Floor,
    pub(crate) background: Option<Color>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Light {
    pub(crate) name: String,
    pub(crate) source: LightSource,
    pub(crate) color: Color,
    pub(crate) intensity: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LightSource {
    /// Far away, in this direction from the scene.
    From(Vec3),
    /// At this point. As in OpenGL by default, it does not fade with distance.
    At(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedCamera {
    pub(crate) name: String,
    pub(crate) eye: Vec3,
    pub(crate) target: Vec3,
    pub(crate) lens: Lens,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lens {
    /// A perspective with this vertical field of view, in degrees.
    Vertical(f32),
    /// A perspective with this horizontal field of view, in degrees.
    Horizontal(f32),
    /// A parallel projection that shows this much height.
    Orthographic(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Floor {
    pub(crate) visible: bool,
    pub(crate) color: Option<Color>,
    /// Where its top is along the up axis, or under the figure's feet.
    pub(crate) height: Option<f32>,
    /// The side of a square slab around the origin, or a floor that fades into the distance.
    pub(crate) size: Option<f32>,
    /// How thick that slab is.
    pub(crate) thickness: f32,
    /// The distance between grid lines, 0 for no grid, or a round one that suits the figure.
    pub(crate) grid: Option<f32>,
}

impl Default for Floor {
    fn default() -> Self {
        Self {
            visible: true,
            color: None,
            height: None,
            size: None,
            thickness: 0.0,
            grid: None,
        }
    }
}
