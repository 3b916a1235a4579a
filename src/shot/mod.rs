//! A scene seen through a view: from a time to a draw list, with its camera, floor and overlays.
//!
//! Nothing here remembers earlier frames: the automatic camera, the floor and the shadows depend
//! only on the scene and the time.

mod altered;
mod camera;
mod draw_list;
mod gizmo;
mod legend;
mod overlay;
mod panels;
mod pen;
mod physics;
mod scenery;
mod shadows;
mod strobe;
mod view;

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, vec2};

pub(crate) use camera::{Eye, OrbitCamera};
pub use draw_list::{DrawItem, DrawList};
pub(crate) use draw_list::{FloorQuad, Label, Lighting, Look, PlacedLight, Side, Stroke};
pub(crate) use gizmo::{AXIS_COLORS, Gizmo};
pub use panels::TooManyCaptions;
use scenery::Scenery;
pub(crate) use shadows::FloorMap;
use view::DEFAULT_ANGLES;
pub use view::{Overlays, Quality, View, Viewpoint};
#[cfg(feature = "studio")]
pub(crate) use {altered::Placements, gizmo::axis_color, pen::Pen, pen::SELECTED};

use crate::figure::{Figure, NodeId, Pose, UnknownName};
use crate::scene::{PlacedMesh, Scene, Survey};
use crate::shape::Bounds;

/// The automatic camera frames at most this many times the figure's outline.
const MAX_ROOM: f32 = 1.15;

/// Whether `figure` would be an empty picture without its skeleton, because its nodes have no shapes.
pub(crate) fn needs_skeleton(figure: &Figure) -> bool {
    !figure.nodes().is_empty() && figure.nodes().iter().all(|node| node.shapes().is_empty())
}

/// The survey of what `view` shows of `scene`.
fn survey_for(scene: &Scene, view: &View) -> Survey {
    let survey = Survey::of(scene);
    let collided = (view.overlays.collision).then(|| Survey::of(&scene.with_collision_shapes()));
    // Collision shapes may stand out from the visual ones, or be all that a robot has.
    (collided.filter(|collided| collided.size > 1.05 * survey.size)).unwrap_or(survey)
}

/// A scene with a camera fitted to it, which gives the [`DrawList`] for any time.
///
/// ```
/// use manikin::{Shot, View, format};
///
/// let scene = format::load(&["demo:robot"], &Default::default())?.scene;
/// let shot = Shot::new(scene, View::default(), [640, 480])?;
/// assert_eq!(shot.draw_list(0.5).size(), [640, 480]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shot {
    pub(crate) scene: Scene,
    pub(crate) view: View,
    pub(crate) size: Vec2,
    pub(crate) survey: Survey,
    /// The upright boxes that the automatic camera frames. If it follows the figure, they are
    /// relative to the anchor.
    framed: Vec<Bounds>,
    /// Points on the figure's outline within those boxes.
    outline: Vec<Vec3>,
    follows: bool,
    pub(crate) orbit: Orbit,
    /// A factor for the size of labels.
    pub(crate) text_scale: f32,
    /// How many pixels make one logical pixel of the screen that shows it.
    pub(crate) pixel_density: f32,
    /// How many pixels at the left the legend leaves free.
    pub(crate) legend_indent: f32,
    /// If there are any, they are drawn in place of the scene.
    panels: Vec<panels::Panel>,
    /// In a panel, the root of its figure.
    only: Option<NodeId>,
}

/// How far the user or a turntable has orbited, panned and zoomed the view's camera.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Orbit {
    pub(crate) degrees: Vec2,
    pub(crate) pan: Vec3,
    /// The base-2 logarithm of the zoom factor.
    pub(crate) zoom: f32,
    /// Whether the camera stands back far enough to frame the figure from every side.
    is_turntable: bool,
}

impl Shot {
    /// Fits `view` to `scene`, for pictures of `size`: a width and a height in pixels.
    ///
    /// # Errors
    /// If the view names a camera or a node that the scene does not have.
    pub fn new(scene: Scene, mut view: View, size: [u32; 2]) -> Result<Self, UnknownName> {
        if let Viewpoint::Camera(name) = &view.viewpoint
            && !scene.cameras().any(|known| known == name)
        {
            return Err(UnknownName::among("camera", name, scene.cameras()));
        }
        for name in view.overlays.trails.iter().chain(&view.overlays.weights) {
            scene.figure().find_node(name)?;
        }
        view.overlays.skeleton |= needs_skeleton(scene.figure());
        let survey = survey_for(&scene, &view);
        let size = vec2(size[0].max(1) as f32, size[1].max(1) as f32);
        let mut shot = Self {
            scene,
            view,
            size,
            framed: Vec::new(),
            outline: Vec::new(),
            survey,
            follows: false,
            orbit: Orbit::default(),
            text_scale: 1.0,
            pixel_density: 1.0,
            legend_indent: 0.0,
            panels: Vec::new(),
            only: None,
        };
        shot.fit(shot.survey.clone());
        Ok(shot)
    }

    /// Fits the automatic camera and the floor to `survey`.
    pub(crate) fn fit(&mut self, survey: Survey) {
        self.follows = self.view.follow.unwrap_or_else(|| survey.travels());
        (self.framed, self.outline) = survey.to_frame(&self.scene, self.follows);
        self.survey = survey;
    }

    /// Adapts to a new version of the scene. The floor always moves under it, and the camera is
    /// fitted again only if the figure has changed much.
    #[cfg(feature = "studio")]
    pub(crate) fn refit(&mut self) {
        let survey = Survey::of_posed(&self.scene);
        if survey.is_like(&self.survey) {
            self.survey.ground = survey.ground
        } else {
            self.fit(survey)
        }
    }

    /// Widens the automatic camera's view, if `pose` has left it. A view that the user has panned or
    /// zoomed stays as it is.
    #[cfg(feature = "studio")]
    pub(crate) fn make_room_for(&mut self, pose: &Pose, seconds: f64) {
        let is_adjusted =
            self.orbit.pan != Vec3::ZERO || self.orbit.zoom != 0.0 || self.view.zoom != 1.0;
        if is_adjusted || self.named_camera().is_some() {
            return;
        }
        let bounds = (self.scene).bounds_in(self.survey.origin, pose.figure().to_upright(), pose);
        let Some(bounds) = bounds.filter(|bounds| bounds.size().is_finite()) else {
            return;
        };
        let eye = (self.camera(pose, seconds)).eye(Mat4::IDENTITY, self.size, self.survey.size);
        let is_seen = |point| eye.visible_pixel(point).is_some();
        // The corners of a box stand far out from the figure in it. The centres of its faces do not.
        let mut faces = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        if faces.all(|side| is_seen(bounds.center() + side * bounds.size() / 2.0)) {
            return;
        }
        let bounds = bounds.moved(-self.anchor(seconds));
        if !self.framed.contains(&bounds) {
            self.framed.push(bounds);
            self.outline.clear();
        }
    }

    /// The scene that is shown.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The same shot for drawing many pictures, which share the cost of simplifying its meshes.
    #[cfg(feature = "render")]
    pub(crate) fn for_film(&self) -> Self {
        let mut shot = self.clone();
        shot.view.quality.get_or_insert(Quality::Fast);
        (shot.panels.iter_mut()).for_each(|panel| panel.shot = panel.shot.for_film());
        shot
    }

    /// Orbits the camera `degrees` around the figure, as on a turntable. From the first call on,
    /// the automatic camera stands back far enough for every angle.
    pub fn turn(&mut self, degrees: f32) {
        (self.orbit.degrees.x, self.orbit.is_turntable) = (degrees, true);
        (self.panels.iter_mut()).for_each(|panel| panel.shot.turn(degrees));
    }

    /// The picture at `seconds`, which for a frame is its number divided by the frame rate.
    pub fn draw_list(&self, seconds: f64) -> DrawList {
        self.draw_pose(&self.scene.pose_at(seconds), seconds)
    }

    /// The picture of the scene's figure in a pose of your own. `seconds` places a camera that
    /// follows the figure, and any trails and onion skins.
    ///
    /// # Panics
    /// May panic if `pose` is of another figure.
    pub fn draw_pose(&self, pose: &Pose, seconds: f64) -> DrawList {
        if !self.panels.is_empty() {
            return self.joined(
                self.panels
                    .iter()
                    .map(|own| own.shot.draw_pose(pose, seconds)),
            );
        }
        let mut items = Vec::new();
        if self.shows_physics() {
            self.add_items(&mut items, pose, Mat4::IDENTITY, physics::FAINT);
            self.add_physics_items(&mut items, pose);
        } else {
            self.add_items(&mut items, pose, Mat4::IDENTITY, Look::PLAIN);
        }
        let mut list = self.compose(items, pose, &self.camera(pose, seconds));
        self.add_inertia_marks(&mut list, pose);
        self.add_overlays(&mut list, pose, seconds);
        list
    }

    /// Collects the visible meshes of `pose`, each moved by `shift`.
    fn add_items(&self, items: &mut Vec<DrawItem>, pose: &Pose, shift: Mat4, look: Look) {
        (self.scene).for_each_mesh(pose, self.survey.origin, shift, |placed| {
            items.push(self.item(placed, look))
        });
    }

    fn item(&self, placed: PlacedMesh<'_>, look: Look) -> DrawItem {
        DrawItem {
            mesh: Arc::clone(placed.mesh),
            material: Arc::clone(placed.material),
            mesh_to_world: placed.mesh_to_world,
            deformation: placed.deformation.cloned(),
            joint_tints: Vec::new(),
            origin: self.survey.origin,
            node: (look == Look::PLAIN).then_some(placed.node.id()),
            look,
        }
    }

    /// Puts the scenery around `items`, with the lights where `pose` has them.
    fn compose(&self, mut items: Vec<DrawItem>, pose: &Pose, camera: &OrbitCamera) -> DrawList {
        let (stage, world_to_upright) = (&self.scene.stage, self.scene.figure().to_upright());
        let scenery = Scenery {
            stage,
            pose,
            survey: &self.survey,
            camera,
            upright_to_world: world_to_upright.transpose(),
            view: &self.view,
        };
        let figure = items
            .iter()
            .filter_map(DrawItem::loose_bounds)
            .reduce(Bounds::union);
        let has_floor = stage.floor.visible && self.view.floor;
        if has_floor && !self.view.transparent {
            items.extend(scenery.slab());
        }
        let corners = figure
            .into_iter()
            .flat_map(|figure| figure.transformed(world_to_upright).corners());
        let to_floor =
            scenery.floor_center().distance(camera.target) + 1.5 * scenery.floor_half_size();
        let radius = corners
            .map(|corner| 1.1 * corner.distance(camera.target))
            .fold(to_floor, f32::max);
        DrawList {
            pixel_density: self.pixel_density,
            origin: self.survey.origin,
            eye: camera.eye(world_to_upright, self.size, radius),
            items,
            lighting: scenery.lighting(figure.filter(|_| self.view.shadows), has_floor),
            background: (!self.view.transparent).then(|| scenery.background()),
            floor: has_floor.then(|| scenery.floor(self.view.transparent)),
            strokes: Vec::new(),
            labels: Vec::new(),
            quality: self.view.quality,
            panels: Vec::new(),
        }
    }

    /// The index of the file's camera that the view uses, or `None` for the automatic one.
    pub(crate) fn named_camera(&self) -> Option<usize> {
        match &self.view.viewpoint {
            Viewpoint::Opening => self.scene.stage.opening_camera,
            Viewpoint::Camera(name) => self.scene.cameras().position(|known| known == name),
            Viewpoint::Angles(..) => None,
        }
    }

    pub(crate) fn camera(&self, pose: &Pose, seconds: f64) -> OrbitCamera {
        let mut camera = self.camera_on(pose, &self.framed, &self.outline, DEFAULT_ANGLES);
        camera.target += self.anchor(seconds);
        camera
    }

    /// How far the camera has moved to follow the figure.
    fn anchor(&self, seconds: f64) -> Vec3 {
        if self.follows && self.named_camera().is_none() {
            self.survey.anchor(&self.scene, seconds)
        } else {
            Vec3::ZERO
        }
    }

    /// The view's camera. The automatic one shows the `framed` boxes, from `default_angles` unless
    /// the view has its own. One that hangs from a node is where `pose` has it.
    fn camera_on(
        &self,
        pose: &Pose,
        framed: &[Bounds],
        outline: &[Vec3],
        default_angles: Vec2,
    ) -> OrbitCamera {
        let angles = if let Viewpoint::Angles(around, up) = self.view.viewpoint {
            vec2(around, up)
        } else {
            default_angles
        };
        let mut camera = match self.named_camera() {
            Some(index) => {
                OrbitCamera::named(&self.scene.stage.cameras[index], pose, self.survey.origin)
            }
            None => {
                let center = framed
                    .iter()
                    .copied()
                    .reduce(Bounds::union)
                    .unwrap_or(self.survey.whole)
                    .center();
                let aspect = self.size.x / self.size.y;
                let fitted = |points: &mut dyn Iterator<Item = Vec3>| {
                    OrbitCamera::fitted(center, points, angles, aspect, self.view.orthographic)
                };
                let on_boxes = fitted(&mut points_to_frame(
                    framed,
                    center,
                    self.orbit.is_turntable,
                ));
                if outline.is_empty() || self.orbit.is_turntable {
                    on_boxes
                } else {
                    // A thin figure that points at the camera fills little of its box, so go closer.
                    let on_outline = fitted(
                        &mut outline
                            .iter()
                            .map(|&point| center + MAX_ROOM * (point - center)),
                    );
                    let is_closer =
                        on_outline.visible_height(aspect) < on_boxes.visible_height(aspect);
                    if is_closer { on_outline } else { on_boxes }
                }
            }
        };
        camera.angles += self.orbit.degrees;
        camera.target += self.orbit.pan;
        camera.zoomed(self.view.zoom * self.orbit.zoom.exp2())
    }
}

/// The corners of the `framed` boxes or, for a turntable, points on the cylinder that they sweep.
fn points_to_frame(
    framed: &[Bounds],
    center: Vec3,
    is_turntable: bool,
) -> impl Iterator<Item = Vec3> {
    let turns = if is_turntable { 24 } else { 1 };
    (0..turns).flat_map(move |turn| {
        let spin = Mat4::from_rotation_y(std::f32::consts::TAU * turn as f32 / turns as f32);
        let corners = framed.iter().flat_map(|bounds| bounds.corners());
        corners.map(move |corner| center + spin.transform_vector3(corner - center))
    })
}
