//! Walks a figure for eight poses at once, each in one lane of a SIMD register.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Mat4, Vec4};

use super::flat_tree::FlatTree;
use super::operation::Values;
use super::sines::sin_cos_all;
use crate::figure::{Figure, Pose};
use crate::stack::MatrixStack;

const LANES: usize = 8;

/// One number for each pose.
type Lanes<T = f32> = [T; LANES];

impl Figure {
    /// Finds the world matrices of many poses, several times faster than one [`Pose::traverse`]
    /// after another, and with the same results.
    ///
    /// For each of `items`, such as a frame, `pose_of` gets a used pose of this figure, and must set
    /// every channel that it sets for any item, as [`Clip::apply`](crate::Clip::apply) does. Then `visit` gets
    /// the item, its pose, and each node's matrix at its [`NodeId::index`](crate::NodeId::index).
    ///
    /// ```
    /// # let scene = manikin::format::load(&["demo:robot"], &Default::default())?.scene;
    /// scene.figure().traverse_many(
    ///     [0.0, 0.1, 0.2],
    ///     |&seconds, pose| scene.apply_at(seconds, pose),
    ///     |seconds, _, world| writeln!(std::io::stdout(), "{seconds}: {}", world[0].w_axis),
    /// )?;
    /// # use std::io::Write;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `visit`, which ends the work.
    ///
    /// # Panics
    /// May panic if `pose_of` leaves a pose of another figure.
    pub fn traverse_many<T, E>(
        &self,
        items: impl IntoIterator<Item = T>,
        mut pose_of: impl FnMut(&T, &mut Pose),
        mut visit: impl FnMut(T, &Pose, &[Mat4]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut items, mut taken) = (items.into_iter(), Vec::with_capacity(LANES));
        let (mut batch, nodes) = (Batch::default(), self.nodes().len());
        loop {
            taken.extend(items.by_ref().take(LANES));
            if taken.is_empty() {
                return Ok(());
            }
            batch.poses.resize_with(taken.len(), || self.rest_pose());
            for (item, pose) in taken.iter().zip(&mut batch.poses) {
                pose_of(item, pose);
            }
            batch.traverse(self);
            for (lane, item) in taken.drain(..).enumerate() {
                visit(
                    item,
                    &batch.poses[lane],
                    &batch.worlds[lane * nodes..][..nodes],
                )?;
            }
        }
    }
}

/// Up to eight poses with their world matrices, and the room to work those out.
#[derive(Default)]
struct Batch {
    poses: Vec<Pose>,
    /// Pose after pose.
    worlds: Vec<Mat4>,
    /// For each channel.
    values: Vec<Lanes<f64>>,
    sines: Vec<Lanes>,
    cosines: Vec<Lanes>,
}

impl Batch {
    fn traverse(&mut self, figure: &Figure) {
        let (tree, channels) = (&figure.tree.flat, figure.channels().len());
        (self.worlds).resize(self.poses.len() * tree.entries.len(), Mat4::IDENTITY);
        if self.poses.len() < LANES || !tree.is_affine {
            return self.traverse_one_by_one();
        }
        self.values.resize(channels, [0.0; LANES]);
        self.sines.resize(channels, [0.0; LANES]);
        self.cosines.resize(channels, [0.0; LANES]);
        // The code is compiled for each instruction set, and the widest that the processor has is run.
        dispatch!(Level::new(), simd => self.traverse_together(simd, tree));
    }

    fn traverse_one_by_one(&mut self) {
        let mut stack = MatrixStack::new();
        for (lane, pose) in self.poses.iter().enumerate() {
            let world = &mut self.worlds[lane * pose.figure().nodes().len()..];
            pose.traverse(&mut stack, |node, matrix| world[node.id().index()] = matrix);
        }
    }

    /// As [`Pose::traverse`].
    #[inline(always)]
    fn traverse_together<S: Simd>(&mut self, simd: S, tree: &FlatTree) {
        let count = self.values.len();
        let poses: Lanes<&[f64]> = std::array::from_fn(|lane| &self.poses[lane].values()[..count]);
        for (channel, lanes) in self.values.iter_mut().enumerate() {
            for (value, pose) in lanes.iter_mut().zip(poses) {
                *value = pose[channel];
            }
        }
        sin_cos_all(
            self.values.as_flattened(),
            self.sines.as_flattened_mut(),
            self.cosines.as_flattened_mut(),
        );
        let mut values = LaneValues {
            simd,
            values: &self.values,
            sines: &self.sines,
            cosines: &self.cosines,
        };

        let (one, zero) = (f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
        let mut top = [
            Column(one, zero, zero),
            Column(zero, one, zero),
            Column(zero, zero, one),
            Column(zero, zero, zero),
        ];
        let (mut saved, nodes) = (vec![top; tree.most_saved], tree.entries.len());
        let mut depth = 0;
        for entry in &tree.entries {
            match (entry.is_first_child, entry.is_last_child) {
                (true, true) => {}
                (true, false) => (saved[depth], depth) = (top, depth + 1),
                (false, is_last) => (top, depth) = (saved[depth - 1], depth - usize::from(is_last)),
            }
            for operation in tree.operations_of(entry) {
                top = operation.apply(top, &mut values);
            }
            let [x, y, z] = [top[0].apart(zero), top[1].apart(zero), top[2].apart(zero)];
            let (w, worlds) = (top[3].apart(one), &mut self.worlds[entry.node.index()..]);
            for lane in 0..LANES {
                worlds[lane * nodes] = Mat4::from_cols(x[lane], y[lane], z[lane], w[lane]);
            }
        }
    }
}

/// A column of each pose's matrix, without its last row, which an affine matrix does not need.
#[derive(Clone, Copy)]
struct Column<S: Simd>(f32x8<S>, f32x8<S>, f32x8<S>);

impl<S: Simd> Column<S> {
    /// The column of each pose on its own, with this `last` row.
    #[inline(always)]
    fn apart(self, last: f32x8<S>) -> Lanes<Vec4> {
        let (x, y, z, w) = (self.0.split(), self.1.split(), self.2.split(), last.split());
        let mut halves = [[0.0; 16]; 2];
        (last.simd).store_four_interleaved_f32x4([x.0, y.0, z.0, w.0], &mut halves[0]);
        (last.simd).store_four_interleaved_f32x4([x.1, y.1, z.1, w.1], &mut halves[1]);
        bytemuck::cast(halves)
    }
}

impl<S: Simd> Add for Column<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl<S: Simd> Sub for Column<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

impl<S: Simd, Factor: Copy> Mul<Factor> for Column<S>
where
    f32x8<S>: Mul<Factor, Output = f32x8<S>>,
{
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Factor) -> Self {
        Self(self.0 * factor, self.1 * factor, self.2 * factor)
    }
}

struct LaneValues<'a, S> {
    simd: S,
    values: &'a [Lanes<f64>],
    sines: &'a [Lanes],
    cosines: &'a [Lanes],
}

impl<S: Simd> Values for LaneValues<'_, S> {
    type Number = f32x8<S>;
    type Column = Column<S>;

    #[inline(always)]
    fn value(&self, channel: usize) -> f32x8<S> {
        f32x8::load_array(self.simd, self.values[channel].map(|value| value as f32))
    }

    #[inline(always)]
    fn sin_cos(&mut self, channel: usize) -> (f32x8<S>, f32x8<S>) {
        (
            f32x8::load_array(self.simd, self.sines[channel]),
            f32x8::load_array(self.simd, self.cosines[channel]),
        )
    }
}
