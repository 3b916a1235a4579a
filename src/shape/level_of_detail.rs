//! Levels of detail: coarser meshes of the round shapes, for when they are small in the picture.

use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Vec3, vec3};

use super::{Form, Mesh};

/// The most segments in a whole circle of each coarser mesh.
const LEVELS: [u32; 8] = [4, 6, 8, 12, 16, 24, 32, 64];

/// The parameters for regenerating a mesh with fewer segments. Each level is made when first
/// needed.
#[derive(Debug)]
pub(crate) struct LevelsOfDetail {
    form: Form,
    rounding: Vec3,
    curves: Curves,
    levels: [OnceLock<Arc<Mesh>>; LEVELS.len()],
}

/// Describes the curved parts of a form.
#[derive(Debug)]
struct Curves {
    /// The segments in a whole circle of the full mesh.
    segments: u32,
    /// The largest radius along each axis.
    radii: Vec3,
    /// 1 for each axis along which a coarser mesh is enlarged, to make up for the area that it
    /// loses.
    growth_axes: Vec3,
}

impl Curves {
    fn of(form: &Form, rounding: Vec3) -> Option<Self> {
        const ACROSS: Vec3 = vec3(1.0, 0.0, 1.0);
        let (segments, radii, growth_axes) = match *form {
            Form::Box { .. } if rounding != Vec3::ZERO => {
                (Form::BOX_SEGMENTS, rounding, Vec3::ZERO)
            }
            Form::Sphere { slices, stacks } => {
                let segments = slices.max(stacks.saturating_mul(2));
                (segments, Vec3::splat(0.5), Vec3::ONE)
            }
            Form::Cylinder { sides } | Form::Cone { sides } => (sides, ACROSS / 2.0, ACROSS),
            Form::Capsule { sides } => (sides, vec3(0.5, rounding.y, 0.5), ACROSS),
            Form::Torus { sides, .. } => (sides, Vec3::splat(0.5), Vec3::ZERO),
            Form::Tube {
                ref rings, sides, ..
            } => {
                let widest = rings
                    .iter()
                    .map(|ring| vec3(ring.width, 0.0, ring.depth))
                    .fold(Vec3::ZERO, Vec3::max);
                (sides, widest / 2.0, Vec3::ZERO)
            }
            _ => return None,
        };
        Some(Self {
            segments,
            radii,
            growth_axes,
        })
    }
}

impl LevelsOfDetail {
    pub(super) fn of(form: &Form, rounding: Vec3) -> Option<Self> {
        Some(Self {
            curves: Curves::of(form, rounding)?,
            form: form.clone(),
            rounding,
            levels: Default::default(),
        })
    }

    /// The form with at most `segments` to a circle, and the area of `full`. On average, a convex
    /// shape's silhouette has a quarter of its surface area (Cauchy's formula), so both meshes
    /// cover as many pixels.
    fn coarser(&self, segments: u32, full: &Mesh) -> Mesh {
        let (mut mesh, wanted) = (self.form.mesh(self.rounding, segments), area(full));
        // One iteration is enough for a sphere. A form that grows only in X and Z takes a few.
        for _ in 0..4 {
            let growth =
                Vec3::ONE + self.curves.growth_axes * ((wanted / area(&mesh)).sqrt() - 1.0);
            mesh.positions
                .iter_mut()
                .for_each(|position| *position *= growth);
        }
        mesh.finished()
    }
}

fn area(mesh: &Mesh) -> f32 {
    let doubled = mesh.triangles.iter().map(|corners| {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        (b - a).cross(c - a).length()
    });
    doubled.sum::<f32>() / 2.0
}

impl Mesh {
    /// The coarsest mesh of the same shape whose curves, transformed by `mesh_to_world`, are cut
    /// into segments no longer than `longest`. If there is none, it is this mesh.
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    pub(crate) fn level_of_detail(
        self: &Arc<Self>,
        mesh_to_world: Mat4,
        longest: f32,
    ) -> &Arc<Self> {
        let Some(levels_of_detail) = &self.levels_of_detail else {
            return self;
        };
        let stretch = Vec3::from([0, 1, 2].map(|axis| mesh_to_world.col(axis).length()));
        let needed = TAU * (levels_of_detail.curves.radii * stretch).max_element() / longest;
        let is_fine_enough = |&segments: &u32| {
            segments as f32 >= needed && segments < levels_of_detail.curves.segments
        };
        LEVELS
            .iter()
            .position(is_fine_enough)
            .map_or(self, |level| {
                levels_of_detail.levels[level]
                    .get_or_init(|| Arc::new(levels_of_detail.coarser(LEVELS[level], self)))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Shape;

    #[test]
    fn a_small_globe_has_fewer_triangles_and_the_same_area() {
        let globe = Shape::globe(Vec3::ONE, 128, 64);
        let full = &globe.surfaces[0].mesh;
        // The longest segment allowed on a circle of length π, and the slices that this takes.
        for (longest, slices) in [(1.0, 4), (0.6, 6), (0.3, 12), (0.1, 32), (0.01, 128)] {
            let mesh = full.level_of_detail(Mat4::IDENTITY, longest);
            assert_eq!(mesh.triangles.len(), slices * (slices - 2), "{longest}");
            assert!((area(mesh) - TAU / 2.0).abs() < 0.01, "{longest}");
        }
    }

    #[test]
    fn a_flat_shaded_shape_keeps_its_facets() {
        let globe = Shape::sphere(Vec3::ONE).flat();
        let full = &globe.surfaces[0].mesh;
        assert!(Arc::ptr_eq(
            full.level_of_detail(Mat4::IDENTITY, 100.0),
            full
        ));
    }
}
