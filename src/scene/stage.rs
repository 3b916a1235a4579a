//! What surrounds a figure: lights, cameras, floor and background, all in the figure's own axes.
//! A light or a camera may hang from a node, and is then in that node's axes. Any setting that is left out is fitted to the figure when it is drawn.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::figure::Figure;
use crate::shape::Color;

/// The most lights that the shader supports.
pub(crate) const MAX_LIGHTS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stage {
    pub(crate) ambient: Option<Color>,
    /// With none, a key light and a fill light are used. The first directional one casts shadows.
    pub(crate) lights: Vec<Light>,
    pub(crate) cameras: Vec<Camera>,
    /// The index of the initial camera, or `None` for the automatic one.
    pub(crate) opening_camera: Option<usize>,
    pub(crate) floor: Floor,
    pub(crate) background: Option<Color>,
}

impl Stage {
    pub(super) fn add_light(&mut self, light: Light) -> Result<(), StageError> {
        let (LightSource::From(vector) | LightSource::At(vector)) = light.source;
        let (fault, cure) = if self.lights.iter().any(|other| other.name == light.name) {
            ("has the name of another", "rename one of the two")
        } else if self.lights.len() == MAX_LIGHTS {
            ("exceeds the limit of 8 lights", "remove a light")
        } else if !vector.is_finite() || light.source == LightSource::From(Vec3::ZERO) {
            (
                "has no place or direction",
                "use finite numbers, and a direction that is not zero",
            )
        } else if light.cone.is_some_and(|cone| !cone.is_valid(vector)) {
            (
                "has a cone that lights nothing",
                "move it away from its target, and use 0.1 to 179 degrees",
            )
        } else if !light
            .color
            .to_array()
            .iter()
            .all(|part| (0.0..=1.0).contains(part))
        {
            (
                "has a colour that is out of range",
                "use red, green and blue from 0 to 1",
            )
        } else if !(0.0..=f32::MAX).contains(&light.intensity) {
            ("has an intensity that is out of range", "use 0 or more")
        } else {
            self.lights.push(light);
            return Ok(());
        };
        Err(StageError {
            cause: format!("the light \"{}\" {fault}", light.name),
            cure,
        })
    }

    pub(super) fn add_camera(&mut self, camera: Camera) -> Result<(), StageError> {
        let has_a_view = match camera.lens {
            Lens::Vertical(degrees) | Lens::Horizontal(degrees) => Lens::DEGREES.contains(&degrees),
            Lens::Orthographic(height) => height > 0.0 && height.is_finite(),
        };
        let (fault, cure) = if self.cameras.iter().any(|other| other.name == camera.name) {
            ("has the name of another", "rename one of the two")
        } else if (camera.target - camera.eye).try_normalize().is_none() {
            (
                "has no direction to look in",
                "move it away from its target",
            )
        } else if !has_a_view {
            (
                "has a lens that shows nothing",
                "use 0.1 to 179 degrees, or a height above 0",
            )
        } else {
            self.cameras.push(camera);
            return Ok(());
        };
        Err(StageError {
            cause: format!("the camera \"{}\" {fault}", camera.name),
            cure,
        })
    }
}

/// Fails if a light or a camera is to hang from a node that `figure` lacks.
pub(super) fn check_parent(parent: Option<&str>, figure: &Figure) -> Result<(), StageError> {
    match parent.filter(|name| figure.node_named(name).is_none()) {
        None => Ok(()),
        Some(name) => Err(StageError {
            cause: format!("there is no node \"{name}\" to hang it from"),
            cure: "name a node of the figure",
        }),
    }
}

/// Why a light or a camera cannot be added.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}; {cure}")]
pub struct StageError {
    cause: String,
    cure: &'static str,
}

impl StageError {
    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn cure(&self) -> &str {
        self.cure
    }
}

/// A light, to add to a [`Scene`](crate::Scene). It starts out white, with an intensity of 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub(crate) name: String,
    /// The name of the node that it hangs from.
    pub(crate) parent: Option<String>,
    pub(crate) source: LightSource,
    pub(crate) cone: Option<Cone>,
    pub(crate) color: Color,
    pub(crate) intensity: f32,
}

impl Light {
    /// A light at infinity, like the sun, in the direction `from`.
    pub fn directional(name: &str, from: Vec3) -> Self {
        Self::new(name, LightSource::From(from))
    }

    /// A light at a point. It does not fade with distance.
    pub fn point(name: &str, at: Vec3) -> Self {
        Self::new(name, LightSource::At(at))
    }

    /// A light at a point that shines towards `target`, in a cone that is `degrees` wide.
    pub fn spot(name: &str, at: Vec3, target: Vec3, degrees: f32) -> Self {
        let cone = Some(Cone { target, degrees });
        Self {
            cone,
            ..Self::point(name, at)
        }
    }

    fn new(name: &str, source: LightSource) -> Self {
        Self {
            name: name.to_owned(),
            parent: None,
            source,
            cone: None,
            color: Color::WHITE,
            intensity: 1.0,
        }
    }

    /// Hangs the light from the node of this name. Its vectors are then in that node's coordinates.
    #[must_use]
    pub fn with_parent(self, node: &str) -> Self {
        let parent = Some(node.to_owned());
        Self { parent, ..self }
    }

    /// Sets the colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the intensity, which multiplies the colour.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }
}

/// What a spot light shines on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    pub(crate) target: Vec3,
    /// The angle from one side to the other.
    pub(crate) degrees: f32,
}

impl Cone {
    fn is_valid(self, apex: Vec3) -> bool {
        (self.target - apex).try_normalize().is_some() && Lens::DEGREES.contains(&self.degrees)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LightSource {
    /// Far away, in this direction from the scene.
    From(Vec3),
    /// At this point. As in OpenGL by default, it does not fade with distance.
    At(Vec3),
}

/// A camera, to add to a [`Scene`](crate::Scene). The figure's up is up in its picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    pub(crate) name: String,
    /// The name of the node that it hangs from.
    pub(crate) parent: Option<String>,
    pub(crate) eye: Vec3,
    pub(crate) target: Vec3,
    pub(crate) lens: Lens,
}

impl Camera {
    /// A camera at `eye` that looks at `target`.
    pub fn new(name: &str, eye: Vec3, target: Vec3, lens: Lens) -> Self {
        Self {
            name: name.to_owned(),
            parent: None,
            eye,
            target,
            lens,
        }
    }

    /// Hangs the camera from the node of this name. Its points are then in that node's coordinates,
    /// and its picture rolls as the node turns from its rest pose.
    #[must_use]
    pub fn with_parent(self, node: &str) -> Self {
        let parent = Some(node.to_owned());
        Self { parent, ..self }
    }
}

/// A camera's projection.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Lens {
    /// A perspective with this vertical field of view, in degrees.
    Vertical(f32),
    /// A perspective with this horizontal field of view, in degrees.
    Horizontal(f32),
    /// A parallel projection that shows this much height.
    Orthographic(f32),
}

impl Lens {
    /// The fields of view that a camera may have.
    pub(crate) const DEGREES: RangeInclusive<f32> = 0.1..=179.0;
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Floor {
    pub(crate) visible: bool,
    pub(crate) color: Option<Color>,
    /// The height of its top along the up axis. `None` puts it under the figure's feet.
    pub(crate) height: Option<f32>,
    /// The side of a square slab around the origin. `None` makes a floor that fades into the
    /// distance.
    pub(crate) size: Option<f32>,
    /// How thick that slab is.
    pub(crate) thickness: f32,
    /// The distance between grid lines, or 0 for no grid. `None` picks a round number that suits
    /// the figure.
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
