//! Finds the frames in which each foot is planted on the floor.

use glam::DVec3;

use super::{Body, feet};
use crate::figure::{Figure, NodeId};

/// How far above its standing height a planted foot may be, as a fraction of the body's size.
const MAX_HEIGHT: f64 = 0.025;
/// How fast its slowest joint may be, in the body's size a second.
const MAX_SPEED: f64 = 0.25;
/// If the hips stay within this fraction of its size, the motion is in place, and planted feet slide.
const IN_PLACE: f64 = 0.1;

/// Each foot's ankle, and whether the foot is planted in each of the `rows`. `motion` gives the position
/// and the velocity of a node in a row.
pub(crate) fn foot_contacts(
    figure: &Figure,
    rows: usize,
    motion: impl Fn(usize, NodeId) -> [DVec3; 2],
) -> Vec<(NodeId, Vec<bool>)> {
    let (up, mut contacts) = (figure.up().vector().as_dvec3(), Vec::new());
    for Body { root, size } in Body::all_of(figure) {
        let (size, ankles) = (f64::from(size), feet(figure, root));
        let least = |ankle: NodeId, measure: &dyn Fn([DVec3; 2]) -> f64| -> Vec<f64> {
            let joints: Vec<NodeId> = figure.subtree(ankle).collect();
            (0..rows)
                .map(|row| {
                    joints
                        .iter()
                        .map(|&joint| measure(motion(row, joint)))
                        .fold(f64::INFINITY, f64::min)
                })
                .collect()
        };
        let heights: Vec<Vec<f64>> = ankles
            .iter()
            .map(|&ankle| least(ankle, &|[position, _]| position.dot(up)))
            .collect();
        let mut lowest: Vec<f64> = (0..rows)
            .map(|row| {
                heights
                    .iter()
                    .map(|foot| foot[row])
                    .fold(f64::INFINITY, f64::min)
            })
            .collect();
        // A brief dip is not the floor.
        let floor = *lowest.select_nth_unstable_by(rows / 10, f64::total_cmp).1;
        let is_above_all =
            |&node: &NodeId| ankles.iter().all(|&ankle| figure.is_within(ankle, node));
        let hips = ankles
            .first()
            .and_then(|&ankle| figure.path_to_root(ankle).find(is_above_all))
            .unwrap_or(root);
        let travels = (0..rows).any(|row| {
            (motion(row, hips)[0] - motion(0, hips)[0])
                .reject_from_normalized(up)
                .length()
                > IN_PLACE * size
        });
        for (&ankle, heights) in ankles.iter().zip(heights) {
            let speeds = least(ankle, &|[_, velocity]| {
                if travels {
                    velocity.length()
                } else {
                    velocity.dot(up).abs()
                }
            });
            let is_planted = |(height, speed): (&f64, f64)| {
                height - floor < MAX_HEIGHT * size && speed < MAX_SPEED * size
            };
            contacts.push((ankle, heights.iter().zip(speeds).map(is_planted).collect()));
        }
    }
    contacts
}
