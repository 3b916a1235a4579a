//! Turns a stage into the lights, shadow projection and floor of one picture. Settings that the
//! stage leaves out get defaults that suit the figure.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec3Swizzles, Vec4, vec3};

use super::shadows::shadow_view;
use super::{DrawItem, FloorMap, FloorQuad, Lighting, Look, OrbitCamera, PlacedLight, View};
use crate::figure::Pose;
use crate::scene::{Cone, Light, LightSource, MAX_LIGHTS, Stage, Survey};
use crate::shape::{Bounds, Color, Shape};

const BACKGROUND: Color = Color::hex(0xe4e9f0);
const DARK_BACKGROUND: Color = Color::hex(0x22262e);
/// From above, in front and to the right of the figure, so that its shadow shows beside it.
const KEY_LIGHT: Vec3 = vec3(-0.3, 0.85, 0.55);
/// From the viewer's right, wherever the viewer is, so that no side is ever dark.
const FILL_LIGHT: Vec3 = vec3(0.55, 0.15, 0.8);
/// From behind the figure, to the viewer's right, so that it lights only the outline.
const RIM_LIGHT: Vec3 = vec3(0.75, 0.35, -0.55);
/// The automatic floor is translucent, so that a foot that sinks into it still shows.
const FLOOR_OPACITY: f32 = 0.8;

/// A stage, with what its defaults depend on.
pub(super) struct Scenery<'a> {
    pub(super) stage: &'a Stage,
    /// It places the lights that hang from nodes.
    pub(super) pose: &'a Pose,
    pub(super) survey: &'a Survey,
    pub(super) camera: &'a OrbitCamera,
    pub(super) upright_to_world: Mat4,
    pub(super) view: &'a View,
}

impl Scenery<'_> {
    pub(super) fn background(&self) -> Color {
        let usual = if self.view.dark {
            DARK_BACKGROUND
        } else {
            BACKGROUND
        };
        (self.view.background.or(self.stage.background)).unwrap_or(usual)
    }

    /// `casters` is the bounding box of all that casts a shadow.
    pub(super) fn lighting(&self, casters: Option<Bounds>, has_floor: bool) -> Lighting {
        let lights = self.stage.lights.iter().take(MAX_LIGHTS);
        let mut lights: Vec<_> = lights.map(|light| self.placed(light)).collect();
        let rim = (self.upright_to_world)
            .transform_vector3(self.camera.axes() * RIM_LIGHT.normalize())
            .extend(lights.is_empty().into());
        if lights.is_empty() {
            let sun = |upright: Vec3, color: Vec3| PlacedLight {
                position: self.upright_to_world * upright.normalize().extend(0.0),
                color,
                cone: None,
            };
            lights.push(sun(KEY_LIGHT, vec3(0.66, 0.63, 0.58)));
            lights.push(sun(self.camera.axes() * FILL_LIGHT, vec3(0.25, 0.26, 0.29)));
        }
        // The directional lights come first, since the first of them casts the shadows.
        lights.sort_by_key(|light| light.position.w != 0.0);
        let to_sun = Some(lights[0].position)
            .filter(|own| own.w == 0.0)
            .map(Vec4::truncate);
        let world_to_upright = self.upright_to_world.transpose();
        let floor_map = casters.filter(|_| has_floor).and_then(|casters| {
            FloorMap::new(
                casters.transformed(world_to_upright),
                to_sun.map(|own| world_to_upright.transform_vector3(own)),
                self.floor_center().y,
                self.survey,
                world_to_upright,
            )
        });
        Lighting {
            up: self.upright_to_world.y_axis.truncate(),
            ambient: self
                .stage
                .ambient
                .map_or(Vec3::splat(0.27), Color::to_linear),
            world_to_shadow: (to_sun.zip(casters))
                .and_then(|(to_sun, own)| shadow_view(to_sun, own)),
            floor_map,
            rim,
            lights,
        }
    }

    fn placed(&self, light: &Light) -> PlacedLight {
        let to_world = parent_matrix(light.parent.as_deref(), self.pose, self.survey.origin);
        let position = match light.source {
            LightSource::From(direction) => {
                let direction = to_world.transform_vector3(direction);
                direction.normalize_or_zero().extend(0.0)
            }
            LightSource::At(point) => to_world.transform_point3(point).extend(1.0),
        };
        let cone = light.cone.map(|Cone { target, degrees }| {
            let axis = to_world.transform_point3(target) - position.truncate();
            let cosine = (degrees / 2.0).to_radians().cos();
            axis.normalize_or_zero().extend(cosine)
        });
        PlacedLight {
            position,
            color: light.color.to_linear() * light.intensity,
            cone,
        }
    }

    /// The centre of the floor's top, in upright coordinates. A floor of fixed size lies around the
    /// world's origin, and any other under the camera's target.
    pub(super) fn floor_center(&self) -> Vec3 {
        let (floor, world_origin) = (
            &self.stage.floor,
            self.upright_to_world
                .transpose()
                .transform_vector3(-self.survey.origin),
        );
        let center = if floor.size.is_some() {
            world_origin
        } else {
            self.camera.target
        };
        center.with_y(
            floor
                .height
                .map_or(self.survey.ground, |height| height + world_origin.y),
        )
    }

    /// The distance from the floor's centre to its edge.
    pub(super) fn floor_half_size(&self) -> f32 {
        self.stage
            .floor
            .size
            .map_or(2.0 * self.camera.distance.max(self.survey.size), |side| {
                side / 2.0
            })
    }

    pub(super) fn floor(&self, transparent: bool) -> FloorQuad {
        let (floor, half_size) = (&self.stage.floor, self.floor_half_size());
        let center = self.floor_center();
        let spacing = floor
            .grid
            .unwrap_or_else(|| round_number(self.survey.size / 4.0));
        let cells = |length: f32| {
            if spacing > 0.0 && !transparent {
                length / spacing
            } else {
                0.0
            }
        };
        let opacity = match (transparent, floor.color.is_some() || floor.size.is_some()) {
            (true, _) => 0.0,
            (false, true) => 1.0,
            (false, false) => FLOOR_OPACITY,
        };
        let translation = Mat4::from_translation(center);
        FloorQuad {
            square_to_world: self.upright_to_world
                * translation
                * Mat4::from_scale(vec3(half_size, 1.0, half_size)),
            color: self.floor_color().to_linear().extend(opacity),
            lit: !self.stage.lights.is_empty(),
            fades: floor.size.is_none(),
            cells: cells(half_size),
            center_cell: center.xz().map(|offset| cells(offset).rem_euclid(1.0)),
        }
    }

    /// A little darker than a light background, and a little lighter than a dark one.
    fn floor_color(&self) -> Color {
        let background = self.background().to_linear();
        let is_light = background.element_sum() > 0.5;
        self.stage
            .floor
            .color
            .unwrap_or(Color::from_linear(if is_light {
                background * 0.76
            } else {
                background * 1.5 + vec3(0.055, 0.06, 0.075)
            }))
    }

    /// The body of a floor that has a size and a thickness. It ends just below the floor's surface,
    /// to avoid z-fighting.
    pub(super) fn slab(&self) -> Option<DrawItem> {
        let (side, thickness) = (self.stage.floor.size?, self.stage.floor.thickness);
        let center = self.floor_center() - Vec3::Y * 0.51 * thickness;
        let slab = Shape::cuboid(vec3(side, 0.98 * thickness, side))
            .at(center)
            .with_material(self.floor_color());
        let (mesh, material, mesh_to_upright) =
            slab.shared_meshes().next().filter(|_| thickness > 0.0)?;
        let mesh_to_world = self.upright_to_world * mesh_to_upright;
        Some(DrawItem {
            mesh: Arc::clone(mesh),
            material: Arc::clone(material),
            mesh_to_world,
            origin: self.survey.origin,
            node: None,
            deformation: None,
            joint_tints: Vec::new(),
            look: Look {
                casts_shadow: false,
                ..Look::PLAIN
            },
        })
    }
}

/// The matrix of the node that a light or a camera hangs from, or of the world if there is none,
/// relative to the point `origin`.
pub(super) fn parent_matrix(parent: Option<&str>, pose: &Pose, origin: Vec3) -> Mat4 {
    match parent.and_then(|name| pose.figure().node_named(name)) {
        Some(node) => Mat4 {
            w_axis: (pose.position(node) - origin.as_dvec3())
                .as_vec3()
                .extend(1.0),
            ..pose.world_matrix(node)
        },
        None => Mat4::from_translation(-origin),
    }
}

/// The largest of 1, 2 or 5 times a power of ten that is no more than `limit`.
fn round_number(limit: f32) -> f32 {
    let power = 10f32.powf(limit.log10().floor());
    [5.0, 2.0]
        .into_iter()
        .find(|step| step * power <= limit)
        .unwrap_or(1.0)
        * power
}
