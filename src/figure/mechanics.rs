//! What a robot's description says about a node, beyond its place and its look.

use glam::{DMat3, DQuat, DVec3, Vec3};

use crate::shape::Shape;

/// The facts about one link or joint of a robot. None of them changes a matrix.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mechanics {
    pub(crate) collision_shapes: Vec<Shape>,
    pub(crate) inertia: Option<Inertia>,
    pub(crate) column_order: Option<ColumnOrder>,
    pub(crate) optional_channels: Option<OptionalChannels>,
}

/// Where a joint's values stand in a row that has no names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnOrder {
    /// The joint has this rank in its file. Followers are left out of a row.
    Rank(usize),
    /// As in MuJoCo's `qpos`: every joint, depth first, with a quaternion for three angles.
    Qpos,
}

/// The channels that a joint gains once a motion drives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OptionalChannels {
    Floating,
    /// It moves in the plane that has this unit normal.
    Planar(Vec3),
}

/// How a link's mass is distributed, in the link's coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inertia {
    pub(crate) mass: f64,
    pub(crate) center: DVec3,
    /// The inertia tensor about the centre of mass.
    pub(crate) tensor: DMat3,
}

impl Inertia {
    /// The same body after it is rotated and then translated.
    pub(crate) fn placed(self, rotation: DQuat, offset: DVec3) -> Self {
        let turn = DMat3::from_quat(rotation);
        Self {
            mass: self.mass,
            center: offset + rotation * self.center,
            tensor: turn * self.tensor * turn.transpose(),
        }
    }

    /// The two bodies joined, by the parallel axis theorem. Their masses must be above 0.
    pub(crate) fn joined(self, other: Self) -> Self {
        let mass = self.mass + other.mass;
        let center = (self.center * self.mass + other.center * other.mass) / mass;
        let about_center =
            |body: Self| body.tensor + point_tensor(body.center - center) * body.mass;
        Self {
            mass,
            center,
            tensor: about_center(self) + about_center(other),
        }
    }

    /// The same body made of a lighter or a heavier material. Its mass must be above 0.
    pub(crate) fn with_mass(self, mass: f64) -> Self {
        Self {
            mass,
            tensor: self.tensor * (mass / self.mass),
            ..self
        }
    }

    /// The solid of density 1 that the triangles of `shape` enclose, unless they enclose nothing.
    pub(crate) fn of_solid(shape: &Shape) -> Option<Self> {
        let inside = shape.bounds()?.center().as_dvec3();
        let (mut volume, mut moment, mut tensor) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for (mesh, _, mesh_to_node) in shape.meshes() {
            // Each triangle makes a tetrahedron with the point `inside`.
            for triangle in mesh.triangles() {
                let [a, b, c] = triangle.map(|corner| {
                    mesh_to_node
                        .transform_point3(mesh.positions()[corner as usize])
                        .as_dvec3()
                        - inside
                });
                let own = a.dot(b.cross(c)) / 6.0;
                volume += own;
                moment += (a + b + c) * own / 4.0;
                tensor +=
                    [a, b, c, a + b + c].map(point_tensor).iter().sum::<DMat3>() * (own / 20.0);
            }
        }
        // A mirrored mesh has a negative volume, which cancels here.
        let (mass, center) = (volume.abs(), moment / volume);
        (mass > 0.0 && center.is_finite()).then(|| Self {
            mass,
            center: inside + center,
            tensor: (tensor * volume.recip() - point_tensor(center)) * mass,
        })
    }

    /// The principal axes and the moments about them: the tensor's eigenvectors and eigenvalues, by
    /// Jacobi's method.
    pub(crate) fn principal(self) -> (DQuat, DVec3) {
        const SWEEPS: usize = 12;
        let (mut axes, mut tensor) = (DQuat::IDENTITY, self.tensor);
        for axis in (0..3).cycle().take(3 * SWEEPS) {
            let (i, j) = ((axis + 1) % 3, (axis + 2) % 3);
            if tensor.col(i)[j] != 0.0 {
                let angle =
                    (2.0 * tensor.col(i)[j] / (tensor.col(i)[i] - tensor.col(j)[j])).atan() / 2.0;
                let step = DQuat::from_axis_angle(DVec3::AXES[axis], angle);
                tensor = DMat3::from_quat(step).transpose() * tensor * DMat3::from_quat(step);
                axes *= step;
            }
        }
        (axes, tensor.diagonal())
    }

    /// The axes and the sides of the uniform box that has the same mass and inertia. A side that
    /// no real body could have is 0.
    pub(crate) fn equivalent_box(self) -> (DQuat, DVec3) {
        let (axes, moments) = self.principal();
        let squares = 6.0 * (moments.element_sum() - 2.0 * moments) / self.mass;
        (axes, squares.map(|square| square.max(0.0).sqrt()))
    }
}

/// The inertia tensor of a unit mass at `point`.
fn point_tensor(point: DVec3) -> DMat3 {
    let outer = DMat3::from_cols(point * point.x, point * point.y, point * point.z);
    DMat3::IDENTITY * point.length_squared() - outer
}
