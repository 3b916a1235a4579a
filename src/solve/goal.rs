//! Where a node should be, and how far it is from there.

use glam::{DMat3, DMat4, DQuat, DVec3};

/// The length, in chain lengths, that counts as much as a turn of one radian.
pub(super) const RADIAN: f64 = 0.3;

/// A place in the world, and perhaps an orientation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub(crate) position: DVec3,
    pub(crate) orientation: Option<DQuat>,
}

impl Goal {
    pub(crate) fn at(position: DVec3) -> Self {
        Self {
            position,
            orientation: None,
        }
    }

    /// The motion that would take a node with the matrix `node_to_world` to the goal, for a chain of
    /// this `length`.
    pub(super) fn error(self, node_to_world: DMat4, length: f64) -> Twist {
        let turn = |wanted: DQuat| {
            let turn = wanted
                * node_to_world
                    .to_scale_rotation_translation()
                    .1
                    .normalize()
                    .inverse();
            if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis()
        };
        Twist {
            linear: (self.position - node_to_world.w_axis.truncate()) / length,
            angular: self.orientation.map_or(DVec3::ZERO, turn) * RADIAN,
        }
    }
}

/// A small motion of a rigid body: a displacement, and a rotation vector.
#[derive(Clone, Copy, Default)]
pub(super) struct Twist {
    pub(super) linear: DVec3,
    pub(super) angular: DVec3,
}

impl Twist {
    pub(super) fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    pub(super) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// Solves (J Jᵀ + damping I) x = self, where J has these `columns`. The 6 by 6 matrix is four
    /// blocks [A B; Bᵀ D], and the angular half is found first, through the Schur complement of A.
    pub(super) fn solve(self, columns: &[Self], damping: f64) -> Self {
        let block = |left: fn(&Self) -> DVec3, right: fn(&Self) -> DVec3| -> DMat3 {
            let outer = |column| {
                DMat3::from_cols_array_2d(
                    &right(column)
                        .to_array()
                        .map(|factor| (left(column) * factor).to_array()),
                )
            };
            columns.iter().map(outer).sum()
        };
        let (linear, angular) = (|twist: &Self| twist.linear, |twist: &Self| twist.angular);
        let a_inverse = (block(linear, linear) + DMat3::IDENTITY * damping).inverse();
        let (b, d) = (
            block(linear, angular),
            block(angular, angular) + DMat3::IDENTITY * damping,
        );
        let angular = (d - b.transpose() * a_inverse * b).inverse()
            * (self.angular - b.transpose() * (a_inverse * self.linear));
        Self {
            linear: a_inverse * (self.linear - b * angular),
            angular,
        }
    }
}
