//! Triangle meshes, materials and the generated shapes.
//!
//! A shape's `size` is its full extent, and it is centred on the origin. Round shapes stand along
//! Y; flat ones lie in the XY plane and face +Z. Triangles wind counter-clockwise from outside.

mod bounds;
#[cfg(feature = "render")]
mod closed;
mod corners;
mod deformation;
mod form;
mod hull;
mod lathe;
mod level_of_detail;
mod loft;
mod material;
mod mesh;
mod normals;
mod per_vertex;
mod polygon;
mod rounded;
#[cfg(feature = "render")]
mod simplification;
mod uv_mapping;

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};

pub use bounds::Bounds;
pub(crate) use corners::{Corners, Face, polygon_corners};
pub(crate) use deformation::{Deformation, Displacement, Influence, PosedMesh, mirrors};
#[cfg(feature = "python")]
pub(crate) use form::shared_meshes;
pub(crate) use form::{Form, MAX_SEGMENTS, Shading};
pub use loft::Ring;
pub(crate) use material::{AlphaMode, Sampling, Texture, Wrap};
pub use material::{Color, Material};
pub(crate) use mesh::CREASE_DEGREES;
pub use mesh::Mesh;
pub(crate) use per_vertex::PerVertex;
#[cfg(feature = "render")]
pub(crate) use simplification::{FEW_TRIANGLES, Level};

/// Why a shape cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A polygon's outline crosses itself or encloses nothing.
    #[error("the outline encloses no area, or crosses itself")]
    BadOutline,
    /// A tube has fewer than two rings.
    #[error("a tube needs at least two rings")]
    TooFewRings,
    /// A triangle names a vertex that is not there.
    #[error("a triangle names a vertex that does not exist")]
    MissingVertex,
    /// A coordinate is infinite or not a number.
    #[error("a coordinate is not finite")]
    NotFinite,
}

impl ShapeError {
    /// What is wrong.
    pub fn cause(&self) -> String {
        self.to_string()
    }

    /// What to do about it.
    pub fn cure(&self) -> &'static str {
        match self {
            Self::BadOutline => "list three corners or more, in order around the edge",
            Self::TooFewRings => "add a ring",
            Self::MissingVertex => "count the vertices from 0",
            Self::NotFinite => "use numbers below 1e38",
        }
    }
}

/// One mesh of a shape. A generated shape has one; a mesh file has one per material and placement.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    pub(crate) mesh: Arc<Mesh>,
    /// The file's own material, which overrides the shape's.
    pub(crate) material: Option<Arc<Material>>,
    pub(crate) mesh_to_shape: Mat4,
}

impl Surface {
    pub(crate) fn new(mesh: impl Into<Arc<Mesh>>, material: Option<Arc<Material>>) -> Self {
        Self {
            mesh: mesh.into(),
            material,
            mesh_to_shape: Mat4::IDENTITY,
        }
    }
}

/// Something to draw: geometry, its material and its place on a node. Clones share the geometry.
///
/// ```
/// use manikin::{Color, Shape, glam::vec3};
///
/// // A limb that hangs from its joint.
/// let limb = Shape::capsule(vec3(0.3, 1.0, 0.3)).at(vec3(0.0, -0.5, 0.0));
/// let limb = limb.with_material(Color::hex(0xd9822b));
/// assert_eq!(limb.bounds().unwrap().max().y, 0.0);
/// ```
#[derive(Clone, Debug)]
pub struct Shape {
    pub(crate) form: Arc<Form>,
    pub(crate) shading: Shading,
    pub(crate) surfaces: Arc<[Surface]>,
    pub(crate) material: Arc<Material>,
    /// Scales the form. Most forms fill a unit cube, so this is their extent.
    pub(crate) size: Vec3,
    pub(crate) shape_to_node: Mat4,
    pub(crate) bone: Option<Arc<Bone>>,
}

/// Makes a shape turn and stretch as a child of its node translates, so that it stays between them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bone {
    /// The child's name.
    pub(crate) child: String,
    /// Where the child is, in the node's coordinates, when the shape is as it was made. It is not
    /// zero.
    pub(crate) tip: Vec3,
}

/// The default number of sides of a round shape.
pub(crate) const SIDES: u32 = 32;

impl Shape {
    /// A box.
    pub fn cuboid(size: Vec3) -> Self {
        Self::rounded_cuboid(size, 0.0)
    }

    /// A box whose edges are rounded with `radius`.
    pub fn rounded_cuboid(size: Vec3, radius: f32) -> Self {
        Self::generated(Form::Box { radius }, size)
    }

    /// A sphere, or an ellipsoid if the sizes differ.
    pub fn sphere(size: Vec3) -> Self {
        Self::globe(size, SIDES, SIDES / 2)
    }

    /// A sphere of `slices` around Y and `stacks` from pole to pole.
    pub fn globe(size: Vec3, slices: u32, stacks: u32) -> Self {
        Self::generated(Form::Sphere { slices, stacks }, size)
    }

    /// A cylinder.
    pub fn cylinder(size: Vec3) -> Self {
        Self::generated(Form::Cylinder { sides: SIDES }, size)
    }

    /// A cone with its tip up.
    pub fn cone(size: Vec3) -> Self {
        Self::generated(Form::Cone { sides: SIDES }, size)
    }

    /// A cylinder with round ends. `size.y` includes the ends.
    pub fn capsule(size: Vec3) -> Self {
        Self::generated(Form::Capsule { sides: SIDES }, size)
    }

    /// A ring around Y, `size.y` thick.
    pub fn torus(size: Vec3) -> Self {
        Self::generated(
            Form::Torus {
                sides: SIDES * 3 / 2,
                tube_sides: SIDES / 2,
            },
            size,
        )
    }

    /// A flat ellipse.
    pub fn ellipse(size: Vec2) -> Self {
        Self::generated(
            Form::Ellipse {
                sides: SIDES * 3 / 2,
            },
            size.extend(1.0),
        )
    }

    /// A polygon from an outline in either direction, concave or not; flat if `thickness` is 0.
    ///
    /// # Errors
    /// If the outline crosses itself, encloses nothing or is not finite.
    pub fn polygon(outline: &[Vec2], thickness: f32) -> Result<Self, ShapeError> {
        if !thickness.is_finite() {
            return Err(ShapeError::NotFinite);
        }
        let triangles = polygon::triangulate(outline)?;
        Ok(Self::generated(
            Form::Polygon {
                outline: outline.to_vec(),
                triangles,
                thickness,
            },
            Vec3::ONE,
        ))
    }

    /// The solid between two horizontal rectangles, each sized and shifted on its own.
    pub fn wedge(top: Ring, bottom: Ring) -> Self {
        Self::generated(Form::Wedge { top, bottom }, Vec3::ONE)
    }

    /// A tube through horizontal ellipses. `closed` says whether its first and last rings are
    /// capped. Given the two rings of a wedge, it makes the tube inscribed in that wedge.
    ///
    /// # Errors
    /// If there are fewer than two rings, or one is not finite.
    pub fn tube(rings: &[Ring], sides: u32, closed: [bool; 2]) -> Result<Self, ShapeError> {
        if rings.len() < 2 {
            return Err(ShapeError::TooFewRings);
        }
        if !rings
            .iter()
            .all(|ring| (ring.center + ring.width + ring.depth).is_finite())
        {
            return Err(ShapeError::NotFinite);
        }
        Ok(Self::generated(
            Form::Tube {
                rings: rings.to_vec(),
                sides,
                closed,
            },
            Vec3::ONE,
        ))
    }

    /// A shape of your own triangles.
    pub fn mesh(mesh: Mesh) -> Self {
        Self::from_surfaces([Surface::new(mesh, None)])
    }

    /// Meshes that no rig can refer to, such as those of one node of a character.
    pub(crate) fn from_surfaces(surfaces: impl Into<Arc<[Surface]>>) -> Self {
        Self::new(Form::Triangles, surfaces.into(), Vec3::ONE)
    }

    /// Makes any form but a file, or shares its mesh with an equal shape.
    pub(crate) fn generated(form: Form, size: Vec3) -> Self {
        let surfaces = form.surfaces(size, Shading::Natural);
        Self::new(form, surfaces, size)
    }

    /// The meshes that were read from `path`, which is kept so that a rig can refer to it.
    pub(crate) fn from_file(path: PathBuf, surfaces: Arc<[Surface]>) -> Self {
        Self::new(Form::File(path), surfaces, Vec3::ONE)
    }

    fn new(form: Form, surfaces: Arc<[Surface]>, size: Vec3) -> Self {
        let (shading, material) = (Shading::Natural, Material::shared_default());
        Self {
            form: Arc::new(form),
            shading,
            surfaces,
            material,
            size,
            shape_to_node: Mat4::IDENTITY,
            bone: None,
        }
    }

    /// Moves the shape by `offset`, along its node's axes.
    #[must_use]
    pub fn at(self, offset: Vec3) -> Self {
        self.transformed(Mat4::from_translation(offset))
    }

    /// The same shape, for a node whose origin has moved to `pivot`.
    pub(crate) fn around(mut self, pivot: Vec3) -> Self {
        if pivot == Vec3::ZERO {
            return self;
        }
        if let Some(bone) = &mut self.bone {
            Arc::make_mut(bone).tip -= pivot;
        }
        self.at(-pivot)
    }

    /// Applies `matrix` after the shape's earlier transforms. A reflection does not turn it inside
    /// out.
    #[must_use]
    pub fn transformed(mut self, matrix: Mat4) -> Self {
        self.shape_to_node = matrix * self.shape_to_node;
        self
    }

    /// Gives the shape a material, or just a [`Color`].
    #[must_use]
    pub fn with_material(mut self, material: impl Into<Material>) -> Self {
        self.material = Arc::new(material.into());
        self
    }

    /// Gives the shape `material`. A mesh file's own colours win over it, but its opacity applies to
    /// them too.
    pub(crate) fn dressed_in(mut self, material: Arc<Material>) -> Self {
        if material.opacity < 1.0
            && self
                .surfaces
                .iter()
                .any(|surface| surface.material.is_some())
        {
            let faded = |own: &Arc<Material>| {
                Arc::new(Material::clone(own).with_opacity(own.opacity * material.opacity))
            };
            let fade = |surface: &Surface| Surface {
                material: surface.material.as_ref().map(faded),
                ..surface.clone()
            };
            self.surfaces = self.surfaces.iter().map(fade).collect();
        }
        Self { material, ..self }
    }

    /// Gives the shape `material`, in place of a mesh file's own colours too.
    pub(crate) fn repainted(mut self, material: Arc<Material>) -> Self {
        if self
            .surfaces
            .iter()
            .any(|surface| surface.material.is_some())
        {
            let bare = |surface: &Surface| Surface {
                material: None,
                ..surface.clone()
            };
            self.surfaces = self.surfaces.iter().map(bare).collect();
        }
        Self { material, ..self }
    }

    /// The convex hull of the shape, unless it is flat.
    pub(crate) fn convex_hull(&self) -> Option<Self> {
        let points = self.meshes().flat_map(|(mesh, _, mesh_to_node)| {
            mesh.positions
                .iter()
                .map(move |&position| mesh_to_node.transform_point3(position))
        });
        Mesh::convex_hull(&points.collect::<Vec<_>>()).map(Self::mesh)
    }

    /// Shades each triangle on its own, so that the facets show.
    #[must_use]
    pub fn flat(self) -> Self {
        self.shaded(Shading::Flat)
    }

    /// Blends the shading across every edge, sharp ones too.
    #[must_use]
    pub fn smooth(self) -> Self {
        self.shaded(Shading::Smooth)
    }

    fn shaded(mut self, shading: Shading) -> Self {
        self.surfaces = match *self.form {
            Form::File(_) | Form::Triangles => {
                let reshade = |old: &Surface| Surface {
                    mesh: Arc::new(shading.apply(Mesh::clone(&old.mesh))),
                    ..old.clone()
                };
                self.surfaces.iter().map(reshade).collect()
            }
            _ => self.form.surfaces(self.size, shading),
        };
        self.shading = shading;
        self
    }

    /// What a rig calls its form, such as `box` or `capsule`, or else `mesh`.
    pub fn kind(&self) -> &'static str {
        self.form.name()
    }

    /// Each mesh of the shape, with its material and its `mesh_to_node` matrix.
    pub fn meshes(&self) -> impl Iterator<Item = (&Mesh, &Material, Mat4)> {
        self.shared_meshes()
            .map(|(mesh, material, mesh_to_node)| (&**mesh, &**material, mesh_to_node))
    }

    pub(crate) fn shared_meshes(&self) -> impl Iterator<Item = (&Arc<Mesh>, &Arc<Material>, Mat4)> {
        let sized = self.sized_to_node();
        self.surfaces.iter().map(move |surface| {
            (
                &surface.mesh,
                self.material_of(surface),
                sized * surface.mesh_to_shape,
            )
        })
    }

    /// The shape's placement, times its size.
    pub(crate) fn sized_to_node(&self) -> Mat4 {
        self.shape_to_node * Mat4::from_scale(self.size)
    }

    pub(crate) fn material_of<'a>(&'a self, surface: &'a Surface) -> &'a Arc<Material> {
        surface.material.as_ref().unwrap_or(&self.material)
    }

    /// The tight bounding box of the shape in its node's coordinates, unless it has no triangles.
    pub fn bounds(&self) -> Option<Bounds> {
        self.bounds_under(Mat4::IDENTITY)
    }

    pub(crate) fn bounds_under(&self, node_to_world: Mat4) -> Option<Bounds> {
        let boxes = self
            .meshes()
            .filter_map(|(mesh, _, mesh_to_node)| mesh.bounds_under(node_to_world * mesh_to_node));
        boxes.reduce(Bounds::union)
    }
}
