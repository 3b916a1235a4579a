//! The options for viewing a scene: the camera, the background and the overlays.

use glam::{Vec2, vec2};

use crate::shape::Color;

/// The three-quarter view: azimuth and elevation, in degrees.
pub(super) const DEFAULT_ANGLES: Vec2 = vec2(32.0, 14.0);

/// The camera and the drawing options of a picture. The default uses the file's settings, and fits
/// the rest to the figure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where the camera stands.
    pub viewpoint: Viewpoint,
    /// Whether the automatic camera moves with the figure. By default it does so only if the figure
    /// travels.
    pub follow: Option<bool>,
    /// Whether the automatic camera uses an orthographic projection.
    pub orthographic: bool,
    /// How much larger than fitted the figure appears. The default is 1.
    pub zoom: f32,
    /// Whether to leave out the background and the floor, and keep only the shadow.
    pub transparent: bool,
    /// A background in place of the scene's.
    pub background: Option<Color>,
    /// Whether to draw the floor, if the scene has one.
    pub floor: bool,
    /// Whether the figure casts shadows.
    pub shadows: bool,
    /// What is drawn over the figure.
    pub overlays: Overlays,
    /// How finely it is drawn. By default that is [`Quality::Full`] in a still, and [`Quality::Fast`]
    /// in a film or the window.
    pub quality: Option<Quality>,
    /// Whether the background and the window's panels are dark. A background that the view or the
    /// scene gives is kept.
    pub dark: bool,
}

/// How finely a picture is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// Large meshes are simplified to within half a pixel. The first picture waits for that, and the
    /// later ones are faster.
    Fast,
    /// Every triangle of a mesh file is drawn, with 4 samples for each pixel.
    Full,
    /// As `Full`, with 16 samples, finer curves and a larger shadow map.
    High,
}

impl Default for View {
    fn default() -> Self {
        Self {
            viewpoint: Viewpoint::Opening,
            follow: None,
            orthographic: false,
            zoom: 1.0,
            transparent: false,
            background: None,
            floor: true,
            shadows: true,
            overlays: Overlays::default(),
            quality: None,
            dark: false,
        }
    }
}

/// Where a camera stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Viewpoint {
    /// The camera that the file opens with, or else the automatic one at a three-quarter view.
    Opening,
    /// One of the [cameras](crate::Scene::cameras) of the file.
    Camera(String),
    /// The automatic camera, at these angles in degrees: the azimuth, from the figure's front
    /// towards its left, and the elevation above the horizontal.
    Angles(f32, f32),
}

impl Viewpoint {
    /// The automatic camera at its default angles.
    pub const THREE_QUARTER: Self = Self::Angles(DEFAULT_ANGLES.x, DEFAULT_ANGLES.y);
}

/// Aids that are drawn over a figure. All are off by default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlays {
    /// Each joint's axes: X red, Y green, Z blue.
    pub axes: bool,
    /// Each joint's name, where it fits.
    pub names: bool,
    /// Lines from joint to joint, seen through the body.
    pub skeleton: bool,
    /// The range of each limited channel. One beyond its limit is red, and so is its limb.
    pub limits: bool,
    /// The names of nodes whose path is shown, for two seconds before and after.
    pub trails: Vec<String>,
    /// Onion skinning: how many faint poses to show before and after the current one, a tenth of a
    /// second apart. At most 10.
    pub onion: u32,
    /// A robot's collision shapes, with its visual ones faint around them. The robot must have been
    /// read with [`physics`](crate::format::LoadOptions::physics).
    pub collision: bool,
    /// Each link's centre of mass, and the uniform box that has its mass and inertia. This needs
    /// [`physics`](crate::format::LoadOptions::physics) too.
    pub inertia: bool,
    /// The name of a joint whose skin weights are shown as colour, from blue for 0 to red for 1.
    pub weights: Option<String>,
    /// The figure that a [retargeted](crate::Scene::retarget) clip came from, faint and to one side.
    pub ghost: bool,
}
