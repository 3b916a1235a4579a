//! Fits the maps of a picture's shadows around what casts them. Their sizes and places snap to steps,
//! so that shadows do not shimmer as the figure moves.

use glam::camera::rh::{proj::opengl, view};
use glam::{Mat4, UVec2, Vec3, Vec3Swizzles, vec3};

use crate::scene::Survey;
use crate::shape::Bounds;

// These are fractions of the figure's size.
/// A part that is higher than this above the floor casts no contact shadow.
const CONTACT_HEIGHT: f32 = 0.14;
/// The blur of the light's shadow, of the contact shadow, and of the faint shade around that.
const BLUR_RADII: Vec3 = vec3(0.036, 0.028, 0.09);
/// The texel of a floor map, unless that would make it too large.
const TEXEL: f32 = 1.0 / 88.0;

const MAX_TEXELS: f32 = 40_000.0;
const MAX_SIDE: f32 = 1000.0;
/// The sides of a floor map are multiples of this, so that one texture serves many frames.
const SIDE_STEP: u32 = 16;

/// The part of the floor where shadows may fall.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FloorMap {
    /// A parallel projection that looks up through the floor. In clip space, z is 0 on the floor, and 1
    /// as high as contact shadows reach.
    pub(crate) world_to_clip: Mat4,
    /// In texels.
    pub(crate) size: UVec2,
    pub(crate) blur_radii: Vec3,
}

impl FloorMap {
    /// The map for `casters` over a floor at `height`. All arguments are in upright coordinates.
    pub(super) fn new(
        casters: Bounds,
        to_light: Option<Vec3>,
        height: f32,
        survey: &Survey,
        world_to_upright: Mat4,
    ) -> Option<Self> {
        // The longest side of a row of figures says little about the size of each.
        let tallness = survey.start().size().y;
        let size = (1.5 * tallness).clamp(survey.size / 256.0, survey.size);
        let thrown = |corner: Vec3| {
            let to_light = to_light.filter(|own| own.y > 0.0).unwrap_or(Vec3::Y);
            corner - to_light * (corner.y - height).max(0.0) / to_light.y.max(1e-3)
        };
        let corners = casters.corners();
        let area = Bounds::of(corners.into_iter().chain(corners.map(thrown)))?
            .grown(size * BLUR_RADII.max_element());
        let needed = (area.size().xz().max_element() / MAX_SIDE)
            .max((area.size().xz().element_product() / MAX_TEXELS).sqrt());
        let texel = (size * TEXEL).max(snapped_up(needed));
        let texels = ((area.size().xz() / texel).as_uvec2())
            .map(|side| (side.min(MAX_SIDE as u32) + 4).next_multiple_of(SIDE_STEP));
        let center = ((area.center() / texel).round() * texel).with_y(height);
        let (half, reach) = (texels.as_vec2() * texel / 2.0, size * CONTACT_HEIGHT);
        let world_to_clip = opengl::orthographic(-half.x, half.x, -half.y, half.y, -reach, reach)
            * view::look_to_mat4(center, Vec3::Y, Vec3::Z)
            * world_to_upright;
        world_to_clip.is_finite().then_some(Self {
            world_to_clip,
            size: texels,
            blur_radii: BLUR_RADII * size / texel,
        })
    }

    /// 1, unless the map is too coarse to hold the shape of a shadow. At 0 it is not used.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    pub(crate) fn softness(&self) -> f32 {
        (self.blur_radii.x - 1.0).clamp(0.0, 1.0)
    }
}

/// The next of a series of lengths that doubles in three steps.
fn snapped_up(length: f32) -> f32 {
    ((length.log2() * 3.0).ceil() / 3.0).exp2()
}

/// The light's orthographic view-projection matrix, just wide enough for `casters`.
pub(super) fn shadow_view(to_light: Vec3, casters: Bounds) -> Option<Mat4> {
    const STEPS_PER_RADIUS: f32 = 64.0;
    let world_to_light = view::look_to_mat4(
        Vec3::ZERO,
        -to_light,
        to_light.try_normalize()?.any_orthonormal_vector(),
    );
    let seen = casters.transformed(world_to_light);
    let radius = snapped_up(seen.size().xy().max_element() * 0.53);
    let step = radius / STEPS_PER_RADIUS;
    let (center, depth) = (
        (seen.center() / step).round() * step,
        seen.size().z / 2.0 + radius,
    );
    let light_to_clip = opengl::orthographic(-radius, radius, -radius, radius, -depth, depth)
        * Mat4::from_translation(-center);
    Some(light_to_clip * world_to_light).filter(Mat4::is_finite)
}
