//! The optimised traversal. It gives the same matrices as the plain walk in `traversal.rs`, up to
//! rounding, and `tests/shortcuts` compares the two. Read the plain one first: this adds only
//! speed.
//!
//! - The tree is flattened into a list once, and a matrix is saved only where the tree branches.
//! - A rotation about X, Y or Z mixes two columns of the matrix, with no full multiplication.
//! - A joint's three Euler angles are applied together.
//! - Sines and cosines come from a Taylor series with no branch in it, so the compiler computes
//!   several at once. Those of fixed rotations are computed only once.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec4};

use super::channel::unit_vector;
use super::{Channel, Motion, Node, NodeId, Pose, Transform};
use crate::stack::MatrixStack;

impl Pose {
    /// Gives `visit` each node with its `node_to_world` matrix, depth first.
    ///
    /// The world is the top of `stack`, which ends as it began. Reusing a stack avoids allocation.
    ///
    /// ```
    /// # let pose = manikin::Figure::builder().build()?.rest_pose();
    /// pose.traverse(&mut manikin::MatrixStack::new(), |node, node_to_world| {
    ///     println!("{} is at {}", node.name(), node_to_world.w_axis.truncate());
    /// });
    /// # Ok::<(), manikin::BuildError>(())
    /// ```
    pub fn traverse(&self, stack: &mut MatrixStack, mut visit: impl FnMut(&Node, Mat4)) {
        let (nodes, mut walker) = (self.figure().nodes(), Walker::new(self));
        let world = stack.top();
        let mut top = world;
        for entry in &walker.tree.entries {
            match (entry.is_first_child, entry.is_last_child) {
                (true, true) => {}
                (true, false) => {
                    stack.load(top);
                    stack.push();
                }
                (false, is_last) => {
                    stack.pop().expect("the first child pushed");
                    top = stack.top();
                    if !is_last {
                        stack.push();
                    }
                }
            }
            walker.apply(entry, &mut top);
            visit(&nodes[entry.node.index()], top);
        }
        stack.load(world);
    }

    /// Each node's `node_to_parent` matrix, at its [`NodeId::index`].
    pub fn local_matrices(&self) -> Vec<Mat4> {
        let mut walker = Walker::new(self);
        let mut matrices = vec![Mat4::IDENTITY; walker.tree.entries.len()];
        for entry in &walker.tree.entries {
            walker.apply(entry, &mut matrices[entry.node.index()]);
        }
        matrices
    }

    /// The product of the local matrices of `nodes`, from left to right.
    pub(super) fn product_of(&self, nodes: impl IntoIterator<Item = NodeId>) -> Mat4 {
        let (mut walker, mut product) = (Walker::new(self), Mat4::IDENTITY);
        let tree = walker.tree;
        for node in nodes {
            walker.apply(
                &tree.entries[tree.entry_of[node.index()] as usize],
                &mut product,
            );
        }
        product
    }
}

/// A figure's tree as a list, in the order in which the plain walk visits it.
#[derive(Debug)]
pub(super) struct FlatTree {
    entries: Vec<FlatNode>,
    /// The index of each node's entry.
    entry_of: Vec<u32>,
    operations: Vec<Operation>,
}

/// One node's calls: `offset`, then `operations`, then `euler`. Most have only the first and last.
#[derive(Debug)]
struct FlatNode {
    node: NodeId,
    is_first_child: bool,
    is_last_child: bool,
    offset: Option<Vec3>,
    operations: Range<u32>,
    /// The index of the first of three Euler angles, and their order.
    euler: Option<(u32, EulerOrder)>,
}

#[derive(Debug)]
enum Operation {
    /// A call of the placement other than a rotation.
    Fixed(Box<Transform>),
    FixedRotation(SinCos, Axis),
    /// The channel with this index, which translates or scales.
    Channel(u32),
    /// The channel with this index, which rotates.
    Rotation(u32, Axis),
}

impl FlatTree {
    pub(super) fn new(nodes: &[Node], roots: &[NodeId], channels: &[Channel]) -> Self {
        let mut tree = Self {
            entries: Vec::with_capacity(nodes.len()),
            entry_of: vec![0; nodes.len()],
            operations: Vec::new(),
        };
        let siblings = |node: &Node| {
            node.parent()
                .map_or(roots, |id| nodes[id.index()].children())
        };
        let mut waiting: Vec<NodeId> = roots.iter().rev().copied().collect();
        while let Some(id) = waiting.pop() {
            let node = &nodes[id.index()];
            tree.add(node, siblings(node), channels);
            waiting.extend(node.children().iter().rev());
        }
        tree
    }

    fn add(&mut self, node: &Node, siblings: &[NodeId], channels: &[Channel]) {
        let first_operation = self.operations.len() as u32;
        let (offset, placement) = match node.placement() {
            [Transform::Translate(offset), rest @ ..] => (Some(*offset), rest),
            all => (None, all),
        };
        self.operations.extend(placement.iter().filter_map(|call| {
            Some(match *call {
                Transform::Rotate(degrees, axis) => Operation::FixedRotation(
                    SinCos::of(degrees.into()),
                    Axis::of(unit_vector(axis)?),
                ),
                other => Operation::Fixed(Box::new(other)),
            })
        }));

        let rotation_axis = |index: u32| {
            let channel = &channels[index as usize];
            (channel.motion == Motion::Rotate).then(|| Axis::of(channel.axis))
        };
        let Range { start, end } = node.channels;
        let euler = end
            .checked_sub(3)
            .filter(|&first| first >= start)
            .and_then(|first| {
                let [a, b, c] = [first, first + 1, first + 2].map(rotation_axis);
                Some((first, EulerOrder::of([a?, b?, c?])?))
            });
        for index in start..euler.map_or(end, |(first, _)| first) {
            self.operations.push(match rotation_axis(index) {
                Some(axis) => Operation::Rotation(index, axis),
                None => Operation::Channel(index),
            });
        }

        self.entry_of[node.id().index()] = self.entries.len() as u32;
        self.entries.push(FlatNode {
            node: node.id(),
            is_first_child: siblings.first() == Some(&node.id()),
            is_last_child: siblings.last() == Some(&node.id()),
            offset,
            operations: first_operation..self.operations.len() as u32,
            euler,
        });
    }
}

/// Applies the entries of a [`FlatTree`] with the values of one pose.
struct Walker<'a> {
    tree: &'a FlatTree,
    channels: &'a [Channel],
    values: &'a [f64],
    sines: SineCache<'a>,
}

impl<'a> Walker<'a> {
    #[inline]
    fn new(pose: &'a Pose) -> Self {
        Self {
            tree: &pose.figure().tree.flat,
            channels: pose.figure().channel_list(),
            values: pose.values(),
            sines: SineCache::of(pose.values()),
        }
    }

    /// Multiplies `top` by the local matrix of the entry's node.
    #[inline(always)]
    fn apply(&mut self, entry: &FlatNode, top: &mut Mat4) {
        if let Some(offset) = entry.offset {
            translate(top, offset);
        }
        if !entry.operations.is_empty() {
            self.apply_operations(entry.operations.clone(), top);
        }
        if let Some((first, order)) = entry.euler {
            order.rotate(self.sines.get(first as usize), top);
        }
    }

    fn apply_operations(&mut self, range: Range<u32>, top: &mut Mat4) {
        for operation in &self.tree.operations[range.start as usize..range.end as usize] {
            match *operation {
                Operation::Fixed(ref call) => transform(top, **call),
                Operation::FixedRotation(angle, axis) => rotate(top, angle, axis),
                Operation::Channel(index) => {
                    let index = index as usize;
                    transform(top, self.channels[index].transform(self.values[index]));
                }
                Operation::Rotation(index, axis) => {
                    let [angle] = self.sines.get(index as usize);
                    rotate(top, angle, axis);
                }
            }
        }
    }
}

#[inline]
fn transform(top: &mut Mat4, call: Transform) {
    match call {
        Transform::Translate(offset) => translate(top, offset),
        Transform::Scale(factors) => {
            top.x_axis *= factors.x;
            top.y_axis *= factors.y;
            top.z_axis *= factors.z;
        }
        Transform::Multiply(matrix) => *top *= matrix,
        Transform::Rotate(..) => unreachable!("rotations have operations of their own"),
    }
}

#[inline]
fn translate(top: &mut Mat4, offset: Vec3) {
    top.w_axis += top.x_axis * offset.x + top.y_axis * offset.y + top.z_axis * offset.z;
}

/// A rotation about one of the current axes changes only the other two columns.
#[inline]
fn rotate(top: &mut Mat4, angle: SinCos, axis: Axis) {
    match axis {
        Axis::X => angle.rotate(&mut top.y_axis, &mut top.z_axis),
        Axis::Y => angle.rotate(&mut top.z_axis, &mut top.x_axis),
        Axis::Z => angle.rotate(&mut top.x_axis, &mut top.y_axis),
        Axis::Other(axis) => angle.rotate_about(axis, top),
    }
}

/// A unit axis. X, Y and Z have their own cases, because rotating about them is cheaper.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Axis {
    X,
    Y,
    Z,
    Other(Vec3),
}

impl Axis {
    fn of(unit: Vec3) -> Self {
        match unit {
            Vec3::X => Self::X,
            Vec3::Y => Self::Y,
            Vec3::Z => Self::Z,
            other => Self::Other(other),
        }
    }
}

/// The order of three rotations, one about each of X, Y and Z.
#[derive(Clone, Copy, Debug, PartialEq)]
struct EulerOrder {
    /// The matrix's column for each axis in turn.
    columns: [u8; 3],
    /// -1 if the axes, in this order, are left-handed. Otherwise 1.
    handedness: f32,
}

impl EulerOrder {
    fn of(axes: [Axis; 3]) -> Option<Self> {
        let column = |axis| {
            [Axis::X, Axis::Y, Axis::Z]
                .iter()
                .position(|&known| known == axis)
        };
        let columns = [column(axes[0])?, column(axes[1])?, column(axes[2])?].map(|at| at as u8);
        let [a, b, c] = columns.map(|column| Vec3::AXES[usize::from(column)]);
        let handedness = a.cross(b).dot(c);
        (handedness != 0.0).then_some(Self {
            columns,
            handedness,
        })
    }

    /// Applies the three rotations. The result is the same as applying them one by one, but the
    /// columns stay in registers in between.
    #[inline(always)]
    fn rotate(self, angles: [SinCos; 3], matrix: &mut Mat4) {
        let columns: &mut [Vec4; 4] = bytemuck::cast_mut(matrix);
        let [i, j, k] = self.columns.map(|at| usize::from(at % 4)); // The % saves a bounds check.
        let [mut a, mut b, mut c] = [columns[i], columns[j], columns[k]];
        angles[0].signed(self.handedness).rotate(&mut b, &mut c);
        angles[1].signed(self.handedness).rotate(&mut c, &mut a);
        angles[2].signed(self.handedness).rotate(&mut a, &mut b);
        [columns[i], columns[j], columns[k]] = [a, b, c];
    }
}

/// An angle, as its sine and cosine.
#[derive(Clone, Copy, Debug)]
struct SinCos {
    sin: f32,
    cos: f32,
}

impl SinCos {
    #[inline]
    fn of(degrees: f64) -> Self {
        let (quarters, rest) = reduce_angle(degrees);
        Self::from_quarters(quarters, rest)
    }

    /// The angle of `90 * quarters + rest` degrees.
    #[inline]
    fn from_quarters(quarters: u32, rest: f32) -> Self {
        // Within 45 degrees these Taylor series are accurate to `f32` precision.
        let x = rest.clamp(-45.0, 45.0).to_radians();
        let xx = x * x;
        let sin = x + x
            * xx
            * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362_880.0))));
        let cos =
            1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40320.0))));

        // Each quarter turn swaps the two, and changes the sign of one.
        let (sin, cos) = if quarters & 1 == 0 {
            (sin, cos)
        } else {
            (cos, sin)
        };
        let signed =
            |value: f32, quarters: u32| f32::from_bits(value.to_bits() ^ ((quarters & 2) << 30));
        Self {
            sin: signed(sin, quarters),
            cos: signed(cos, quarters.wrapping_add(1)),
        }
    }

    /// The same angle if `sign` is 1, and its negation if it is -1.
    #[inline]
    fn signed(self, sign: f32) -> Self {
        Self {
            sin: self.sin * sign,
            ..self
        }
    }

    /// Rotates two axes in their own plane, `a` towards `b`.
    #[inline]
    fn rotate(self, a: &mut Vec4, b: &mut Vec4) {
        (*a, *b) = (*a * self.cos + *b * self.sin, *b * self.cos - *a * self.sin);
    }

    /// Rotates all three axes about a unit `axis`, given in their coordinates. By Rodrigues'
    /// formula, each keeps its component along `axis`, and the perpendicular component rotates.
    fn rotate_about(self, axis: Vec3, matrix: &mut Mat4) {
        let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
        let along = (x * axis.x + y * axis.y + z * axis.z) * (1.0 - self.cos);
        let across = axis * self.sin;
        matrix.x_axis = x * self.cos + along * axis.x + (y * across.z - z * across.y);
        matrix.y_axis = y * self.cos + along * axis.y + (z * across.x - x * across.z);
        matrix.z_axis = z * self.cos + along * axis.z + (x * across.y - y * across.x);
    }
}

/// Range reduction: the nearest whole number of quarter turns, and the degrees that are left over.
#[inline]
fn reduce_angle(degrees: f64) -> (u32, f32) {
    // Adding 1.5 * 2^52 rounds to a whole number, and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    (
        rounded.to_bits() as u32,
        (degrees - (rounded - ROUNDER) * 90.0) as f32,
    )
}

const BLOCK: usize = 48;

/// The sines and cosines of a list of angles. A miss computes a whole block from that index on, so
/// the next requests hit. No memory is allocated.
struct SineCache<'a> {
    degrees: &'a [f64],
    /// The index of the block's first angle.
    start: usize,
    sin: [f32; BLOCK],
    cos: [f32; BLOCK],
}

impl<'a> SineCache<'a> {
    #[inline]
    fn of(degrees: &'a [f64]) -> Self {
        Self {
            degrees,
            start: degrees.len(),
            sin: [0.0; BLOCK],
            cos: [1.0; BLOCK],
        }
    }

    /// The sines and cosines of the `N` angles from `index` on.
    #[inline(always)]
    fn get<const N: usize>(&mut self, index: usize) -> [SinCos; N] {
        let mut first = index.wrapping_sub(self.start);
        if first > BLOCK - N {
            self.compute(index);
            first = 0;
        }
        let mut angles = [SinCos { sin: 0.0, cos: 1.0 }; N];
        for (angle, at) in angles.iter_mut().zip(first..) {
            (angle.sin, angle.cos) = (self.sin[at], self.cos[at]);
        }
        angles
    }

    /// Fills the block from `start` on. It uses two loops because a SIMD register holds twice as
    /// many `f32`s as `f64`s, and a single loop would run at the `f64` width throughout.
    #[cold]
    fn compute(&mut self, start: usize) {
        self.start = start;
        let (mut quarters, mut rests) = ([0; BLOCK], [0.0; BLOCK]);
        let parts = quarters.iter_mut().zip(&mut rests);
        for ((quarters, rest), &degrees) in parts.zip(&self.degrees[start..]) {
            (*quarters, *rest) = reduce_angle(degrees);
        }
        for index in 0..BLOCK {
            let angle = SinCos::from_quarters(quarters[index], rests[index]);
            (self.sin[index], self.cos[index]) = (angle.sin, angle.cos);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sines_and_cosines_agree_with_the_standard_library() {
        let angles: Vec<f64> = (-4000..4000).map(|step| f64::from(step) * 0.37).collect();
        let mut cache = SineCache::of(&angles);
        for (index, degrees) in angles.iter().enumerate() {
            let ([angle], (sin, cos)) = (cache.get(index), degrees.to_radians().sin_cos());
            assert!(
                (f64::from(angle.sin) - sin).abs() < 2e-7,
                "sine of {degrees}"
            );
            assert!(
                (f64::from(angle.cos) - cos).abs() < 2e-7,
                "cosine of {degrees}"
            );
        }
    }

    #[test]
    fn quarter_turns_are_exact_after_a_million_whole_ones() {
        for (degrees, want) in [
            (0.0, (0.0, 1.0)),
            (90.0, (1.0, 0.0)),
            (180.0, (0.0, -1.0)),
            (-90.0, (-1.0, 0.0)),
        ] {
            let angle = SinCos::of(degrees + 360e6);
            assert_eq!((angle.sin, angle.cos), want, "{degrees}");
        }
    }

    #[test]
    fn huge_angles_still_give_a_rotation() {
        for degrees in [1e17, -3e38, f64::MAX] {
            let angle = SinCos::of(degrees);
            assert!((angle.sin.hypot(angle.cos) - 1.0).abs() < 1e-6, "{degrees}");
        }
    }
}
