//! Rejects a scene whose numbers are all finite, but whose matrix products could overflow `f32`.
//!
//! It bounds every pose of every clip at once, from the extremes of each channel.

use glam::{DVec3, Mat4};

use super::Scene;
use crate::clip::{Clip, Entry};
use crate::figure::{BuildError, ChannelId, Motion, Node, NodeId, Pose, Transform};

/// Leaves a margin below `f32::MAX` for the sums within a matrix product.
const LARGEST: f64 = 1e37;

/// Upper bounds on how much a matrix can stretch a vector, and how far it can move the origin.
#[derive(Clone, Copy)]
struct MatrixBound {
    stretch: f64,
    distance: f64,
}

impl MatrixBound {
    const IDENTITY: Self = Self::new(1.0, 0.0);

    const fn new(stretch: f64, distance: f64) -> Self {
        Self { stretch, distance }
    }

    fn of(matrix: Mat4) -> Self {
        let axes = [0, 1, 2].map(|column| matrix.col(column).truncate().as_dvec3());
        // Gershgorin's bound on the largest singular value, which is exact for a rotation.
        let row = |axis: DVec3| axes.iter().map(|other| axis.dot(*other).abs()).sum::<f64>();
        let stretch = DVec3::from(axes.map(row)).max_element().sqrt();
        let stretch = if matrix.is_finite() {
            stretch
        } else {
            f64::INFINITY
        };
        Self::new(stretch, matrix.w_axis.truncate().as_dvec3().length())
    }

    fn of_call(call: &Transform) -> Self {
        match *call {
            Transform::Translate(offset) => Self::new(1.0, offset.as_dvec3().length()),
            Transform::Rotate(..) => Self::IDENTITY,
            Transform::Scale(factors) => Self::new(factors.abs().max_element().into(), 0.0),
            Transform::Multiply(matrix) => Self::of(matrix),
        }
    }

    /// The bound of the product, unless that is too large.
    fn times(self, next: Self) -> Option<Self> {
        let distance = self.distance + self.stretch * next.distance;
        let product = Self::new(self.stretch * next.stretch, distance);
        (product.stretch < LARGEST && distance.max(next.distance) < LARGEST).then_some(product)
    }
}

pub(crate) fn check(scene: &Scene) -> Result<(), BuildError> {
    let (figure, [lows, highs]) = (scene.figure(), extremes(scene));
    let mut bounds = vec![MatrixBound::IDENTITY; figure.nodes().len()];
    for id in figure.depth_first() {
        let node = &figure[id];
        let parent = node
            .parent()
            .map_or(MatrixBound::IDENTITY, |parent| bounds[parent.index()]);
        // A joint's scale channels lie along different axes, so only the largest counts.
        let mut stretched = DVec3::ONE;
        let channels = node.channels().map(|channel| {
            let extent = lows.get(channel).abs().max(highs.get(channel).abs());
            match figure[channel].motion() {
                _ if !extent.is_finite() => MatrixBound::new(f64::INFINITY, 0.0),
                Motion::Rotate | Motion::Morph => MatrixBound::IDENTITY,
                Motion::Translate => MatrixBound::new(1.0, extent),
                Motion::Scale => {
                    let before = stretched.max_element();
                    stretched *= 1.0 + figure[channel].axis().as_dvec3() * (extent.max(1.0) - 1.0);
                    MatrixBound::new(stretched.max_element() / before, 0.0)
                }
            }
        });
        let mut calls = node
            .placement()
            .iter()
            .map(MatrixBound::of_call)
            .chain(channels);
        bounds[id.index()] = calls
            .try_fold(parent, MatrixBound::times)
            .ok_or_else(|| too_large(node))?;
    }
    for node in figure.nodes() {
        let weight = |target: u32| {
            node.morphs()
                .nth(target as usize)
                .map_or(0.0, |id| lows.get(id).abs().max(highs.get(id).abs()))
        };
        for (mesh, _, mesh_to_node) in node.shapes().iter().flat_map(|shape| shape.meshes()) {
            let corner = mesh.bounds.map(|own| own.min().abs().max(own.max().abs()));
            let corner = MatrixBound::new(
                1.0,
                corner.unwrap_or_default().as_dvec3().length() + mesh.morph_margin(weight),
            );
            let fits = |carrier: NodeId, mesh_to_carrier: Mat4| {
                [MatrixBound::of(mesh_to_carrier), corner]
                    .into_iter()
                    .try_fold(bounds[carrier.index()], MatrixBound::times)
                    .is_some()
            };
            let skin_fits = node.skin.as_ref().is_none_or(|skin| {
                mesh.joints().all(|joint| {
                    fits(
                        skin.joints[joint as usize],
                        skin.inverse_binds[joint as usize],
                    )
                })
            });
            if !(fits(node.id(), mesh_to_node) && skin_fits) {
                return Err(too_large(node));
            }
        }
    }
    Ok(())
}

fn too_large(node: &Node) -> BuildError {
    let cause = format!(
        "the place or size of \"{}\" exceeds the limit of 1e37",
        node.name()
    );
    BuildError::new(node.id(), cause, "use smaller lengths and scales")
}

/// The poses with every channel at the lowest, and at the highest, that a clip gives it.
fn extremes(scene: &Scene) -> [Pose; 2] {
    let figure = scene.figure();
    let rest = figure.rest_pose();
    let mut ranges: Vec<[f64; 2]> = rest.values().iter().map(|&value| [value; 2]).collect();
    let mut widen = |channel: ChannelId, value: f64| {
        let [low, high] = &mut ranges[channel.index()];
        (*low, *high) = (low.min(value), high.max(value));
    };
    for entry in Clip::nested_entries(scene.clips().map(|(_, clip)| clip)) {
        if let Entry::Keys(keys) = entry {
            for &(_, value) in keys.points() {
                widen(keys.channel(), figure[keys.channel()].clamp(value));
            }
        } else if let Entry::Curve(curve) = entry {
            if !curve.is_rotation() {
                let largest = curve.largest();
                curve
                    .channels
                    .iter()
                    .for_each(|&channel| widen(channel, largest));
            }
        } else if let Entry::Recording(recording) = entry {
            // An angle of any size is harmless, unless another channel follows it.
            let columns = recording.channels().iter().copied().enumerate();
            let risky: Vec<_> = columns
                .filter(|&(_, id)| figure.is_leader(id) || figure[id].motion() != Motion::Rotate)
                .collect();
            for row in recording.rows() {
                risky
                    .iter()
                    .for_each(|&(column, id)| widen(id, row[column]));
            }
        }
    }
    [0, 1].map(|end| {
        let mut pose = rest.clone();
        pose.change(|_, values| {
            values
                .iter_mut()
                .zip(&ranges)
                .for_each(|(value, range)| *value = range[end]);
        });
        pose
    })
}
