//! A shape's form, which is its geometry apart from size and material, and the mesh for each form.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

use glam::{Vec2, Vec3};

use super::level_of_detail::LevelsOfDetail;
use super::{Mesh, Ring, Surface, lathe, loft, polygon, rounded};

/// The most segments along any direction of a generated shape.
pub(crate) const MAX_SEGMENTS: u32 = 512;

/// The type and parameters of a shape, kept so that it can be written to a rig file again.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Box {
        radius: f32,
    },
    Sphere {
        slices: u32,
        stacks: u32,
    },
    Cylinder {
        sides: u32,
    },
    Cone {
        sides: u32,
    },
    Capsule {
        sides: u32,
    },
    Torus {
        sides: u32,
        tube_sides: u32,
    },
    Ellipse {
        sides: u32,
    },
    Polygon {
        outline: Vec<Vec2>,
        triangles: Vec<[u32; 3]>,
        thickness: f32,
    },
    Wedge {
        top: Ring,
        bottom: Ring,
    },
    Tube {
        rings: Vec<Ring>,
        sides: u32,
        closed: [bool; 2],
    },
    File(PathBuf),
    /// A mesh that a program made, which has no parameters.
    Triangles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shading {
    /// Smooth where the shape is round, and sharp at its edges.
    Natural,
    Flat,
    Smooth,
}

impl Shading {
    pub(super) fn apply(self, mesh: Mesh) -> Mesh {
        match self {
            Self::Natural => mesh.finished(),
            Self::Flat => mesh.creased(0.0),
            Self::Smooth => mesh.creased(180.0),
        }
    }
}

/// The meshes of the forms that are in use, by a description of each.
pub(crate) fn shared_meshes() -> MutexGuard<'static, HashMap<String, Weak<[Surface]>>> {
    static IN_USE: LazyLock<Mutex<HashMap<String, Weak<[Surface]>>>> =
        LazyLock::new(Mutex::default);
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Form {
    /// What a rig calls it.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Cylinder { .. } => "cylinder",
            Self::Cone { .. } => "cone",
            Self::Capsule { .. } => "capsule",
            Self::Torus { .. } => "torus",
            Self::Ellipse { .. } => "ellipse",
            Self::Polygon { .. } => "polygon",
            Self::Wedge { .. } => "wedge",
            Self::Tube { .. } => "tube",
            Self::File(_) | Self::Triangles => "mesh",
        }
    }

    /// The segments in a whole circle of a box's rounded edges.
    pub(super) const BOX_SEGMENTS: u32 = 24;

    /// The form's mesh. Equal shapes get the same one, which lets the renderer batch them.
    pub(super) fn surfaces(&self, size: Vec3, shading: Shading) -> Arc<[Surface]> {
        let rounding = self.rounding(size.abs());
        let key = format!("{self:?} {rounding} {shading:?}");
        let mut in_use = shared_meshes();
        if let Some(shared) = in_use.get(&key).and_then(Weak::upgrade) {
            return shared;
        }
        if in_use.len() == in_use.capacity() {
            in_use.retain(|_, surfaces| surfaces.strong_count() > 0);
            let alive = in_use.len();
            in_use.reserve(alive);
        }
        let levels_of_detail =
            LevelsOfDetail::of(self, rounding).filter(|_| shading == Shading::Natural);
        let mesh = Arc::new(Mesh {
            is_closed: self.is_closed(),
            levels_of_detail: levels_of_detail.map(Arc::new),
            ..shading.apply(self.mesh(rounding, u32::MAX))
        });
        let surfaces: Arc<[Surface]> = Arc::new([Surface::new(mesh, None)]);
        in_use.insert(key, Arc::downgrade(&surfaces));
        surfaces
    }

    /// The radius of the form's round edges as a fraction of each side, so that they are circular
    /// once the unit mesh is stretched to `size`. It is quantized, so that similar shapes share a
    /// mesh.
    fn rounding(&self, size: Vec3) -> Vec3 {
        let fractions = match *self {
            Self::Box { radius } if radius > 0.0 => radius.min(size.min_element() / 2.0) / size,
            Self::Capsule { .. } => Vec3::splat(size.x.min(size.z) / size.y / 2.0),
            Self::Torus { .. } => Vec3::splat((size.y / size.x.min(size.z) / 2.0).min(0.25)),
            _ => return Vec3::ZERO,
        };
        const STEPS_PER_DOUBLING: f32 = 64.0;
        let quantized = |fraction: f32| {
            ((fraction.log2() * STEPS_PER_DOUBLING).round() / STEPS_PER_DOUBLING).exp2()
        };
        fractions.map(|fraction| {
            if fraction.is_nan() {
                0.5
            } else {
                quantized(fraction.clamp(1e-4, 0.5))
            }
        })
    }

    /// Whether the form is known to have no opening, through which its inside could be seen.
    fn is_closed(&self) -> bool {
        if let Self::Tube { rings, .. } = self {
            let is_tip = |ring: Option<&Ring>| {
                ring.is_some_and(|ring| ring.width == 0.0 && ring.depth == 0.0)
            };
            // A tube that turns back on itself may be inside out.
            return is_tip(rings.first())
                && is_tip(rings.last())
                && rings.is_sorted_by(|a, b| a.center.y <= b.center.y);
        }
        matches!(
            self,
            Self::Box { .. }
                | Self::Sphere { .. }
                | Self::Cylinder { .. }
                | Self::Cone { .. }
                | Self::Capsule { .. }
                | Self::Torus { .. }
        )
    }

    /// The form's triangles, with no more than `max_segments` segments to a whole circle.
    pub(super) fn mesh(&self, rounding: Vec3, max_segments: u32) -> Mesh {
        let around = |sides: &u32| (*sides).min(max_segments).clamp(3, MAX_SEGMENTS);
        match self {
            Self::Box { .. } if rounding == Vec3::ZERO => {
                let face = |y| Ring::new(Vec3::Y * y, 1.0, 1.0);
                loft::wedge(face(0.5), face(-0.5))
            }
            Self::Box { .. } => {
                rounded::cuboid(rounding, Self::BOX_SEGMENTS.min(max_segments).div_ceil(8))
            }
            Self::Sphere { slices, stacks } => lathe::sphere(
                around(slices),
                (*stacks).min(max_segments / 2).clamp(2, MAX_SEGMENTS),
            ),
            Self::Cylinder { sides } => lathe::truncated_cone(around(sides), 0.5),
            Self::Cone { sides } => lathe::truncated_cone(around(sides), 0.0),
            Self::Capsule { sides } => lathe::capsule(around(sides), rounding.y),
            Self::Torus { sides, tube_sides } => {
                lathe::torus(around(sides), around(tube_sides), rounding.x)
            }
            Self::Ellipse { sides } => polygon::ellipse(around(sides)),
            Self::Polygon {
                outline,
                triangles,
                thickness,
            } => polygon::slab(outline, triangles, thickness.abs()),
            Self::Wedge { top, bottom } => loft::wedge(*top, *bottom),
            Self::Tube {
                rings,
                sides,
                closed,
            } => loft::tube(rings, around(sides), *closed),
            Self::File(_) | Self::Triangles => Mesh::default(),
        }
    }
}
