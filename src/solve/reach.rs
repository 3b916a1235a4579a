//! Inverse kinematics: bends a chain of joints, within its limits, until a node is at a point.
//!
//! Damped least squares takes small steps computed from the Jacobian, which says how each channel
//! moves the node. A search that gets stuck starts again from a fixed series of other poses, so the
//! result is always the same.

use glam::{Quat, Vec3};

use super::chain::{ChainChannel, chains};
use super::goal::{Goal, RADIAN, Twist};
use crate::anatomy::moves_whole_body;
use crate::figure::{ChannelId, Figure, Motion, NodeId, Pose};

const STEPS: usize = 100;
const RESTARTS: usize = 40;
/// The distance that counts as reaching the target, as a fraction of the chain's length.
const TOLERANCE: f64 = 1e-5;
/// The most that any channel moves in a step: radians, or chain lengths.
const MAX_STEP: f64 = 0.4;

impl Pose {
    /// Rotates and translates the joints above `node`, within their limits, to bring it to `target`
    /// in the world. Returns the distance that is left.
    ///
    /// The nearest limb moves first, and the body joins in only if that falls short. Translations
    /// without limits stay put, as does a root that has one: they would carry the whole figure
    /// there. They move only when nothing else can.
    pub fn reach(&mut self, node: NodeId, target: Vec3) -> f32 {
        reach(self, node, Goal::at(target.as_dvec3()))
    }

    /// As [`reach`](Self::reach), and also turns `node` to `orientation` in the world. If it cannot do
    /// both, it strikes a balance. Returns the distance and the degrees that are left.
    pub fn reach_oriented(&mut self, node: NodeId, target: Vec3, orientation: Quat) -> (f32, f32) {
        let goal = Goal {
            position: target.as_dvec3(),
            orientation: Some(orientation.as_dquat().normalize()),
        };
        let distance = reach(self, node, goal);
        let turn = goal
            .error(self.world_matrix(node).as_dmat4(), 1.0)
            .angular
            .length()
            / RADIAN;
        (distance, turn.to_degrees() as f32)
    }
}

/// As [`Pose::reach`].
pub(crate) fn reach(pose: &mut Pose, node: NodeId, goal: Goal) -> f32 {
    reach_with_restarts(pose, node, goal, RESTARTS)
}

/// With no restarts the pose changes smoothly with the goal, as a drag needs.
pub(crate) fn reach_with_restarts(
    pose: &mut Pose,
    node: NodeId,
    goal: Goal,
    restarts: usize,
) -> f32 {
    let Some(positions) = pose.far_positions() else {
        return search(pose, node, goal, restarts);
    };
    // The search needs the precision of `f32`, so bring a far figure to the origin meanwhile.
    let figure = pose.figure().clone();
    let above = figure
        .path_to_root(node)
        .filter(|&joint| moves_whole_body(&figure, joint));
    let free = above
        .flat_map(|joint| figure[joint].channels())
        .filter(|&id| !figure[id].is_limited() && figure[id].is_free_translation());
    let offsets: Vec<(ChannelId, f64)> = free.map(|id| (id, pose.get(id))).collect();
    offsets.iter().for_each(|&(id, _)| pose.set(id, 0.0));
    let shift = pose.position(node) - positions[node.index()];
    let distance = search(
        pose,
        node,
        Goal {
            position: goal.position + shift,
            ..goal
        },
        restarts,
    );
    offsets
        .iter()
        .for_each(|&(id, offset)| pose.set(id, pose.get(id) + offset));
    distance
}

/// Returns the distance that is left.
fn search(start: &mut Pose, node: NodeId, goal: Goal, restarts: usize) -> f32 {
    let target = goal.position.as_vec3();
    let length = Some(chain_length(start, node, target))
        .filter(|&length| length > 0.0)
        .unwrap_or(1.0);
    let mut best = (
        goal.error(start.world_matrix(node).as_dmat4(), length)
            .length()
            * length,
        start.clone(),
    );
    let chains = chains(start, node);
    let attempts =
        (0..=restarts).flat_map(|restart| chains.iter().map(move |chain| (restart, chain)));
    for (restart, chain) in attempts {
        if best.0 <= TOLERANCE * length || !best.0.is_finite() {
            break;
        }
        let search = Search {
            chain,
            node,
            goal,
            length,
        };
        let mut pose = start.clone();
        search.start(&mut pose, restart);
        let distance = search.descend(&mut pose);
        // A later attempt may be contorted, so it wins only if it gets clearly nearer.
        let is_first = restart == 0 && best.1.values() == start.values();
        let margin = if is_first || distance <= TOLERANCE * length {
            0.0
        } else {
            0.02 * best.0
        };
        if distance < best.0 - margin {
            best = (distance, pose);
        }
    }
    *start = best.1;
    start.world_matrix(node).w_axis.truncate().distance(target)
}

/// The length of the bones above `node`, which makes rotations and translations comparable.
fn chain_length(pose: &Pose, node: NodeId, target: Vec3) -> f64 {
    let world = pose.world_matrices();
    let points: Vec<Vec3> = pose
        .figure()
        .path_to_root(node)
        .map(|node| world[node.index()].w_axis.truncate())
        .collect();
    let bones: f32 = points
        .windows(2)
        .map(|bone| bone[0].distance(bone[1]))
        .sum();
    f64::from(if bones > 0.0 {
        bones
    } else {
        points[0].distance(target)
    })
}

struct Search<'a> {
    chain: &'a [ChainChannel],
    node: NodeId,
    goal: Goal,
    length: f64,
}

impl Search<'_> {
    /// Steps towards the target for as long as that helps, and returns the distance left.
    fn descend(&self, pose: &mut Pose) -> f64 {
        let (mut error, mut jacobian) = self.error_and_jacobian(pose);
        let mut damping = 0.01;
        for _ in 0..STEPS {
            if error.length() <= TOLERANCE || damping > 100.0 {
                break;
            }
            let mut trial = pose.clone();
            self.step(&mut trial, error, jacobian.clone(), damping);
            let (new_error, new_jacobian) = self.error_and_jacobian(&trial);
            let gain = error.length() - new_error.length();
            if gain > 0.0 {
                (*pose, error, jacobian, damping) = (trial, new_error, new_jacobian, damping / 3.0);
                if gain < 1e-4 * error.length() {
                    break;
                }
            } else {
                damping *= 8.0;
            }
        }
        error.length() * self.length
    }

    /// A channel's value per unit of the search: a radian, or the chain's length.
    fn unit(&self, figure: &Figure, channel: ChannelId) -> f64 {
        if figure[channel].motion() == Motion::Rotate {
            1f64.to_degrees()
        } else {
            self.length
        }
    }

    /// The error, from the node to the target, and the Jacobian: a column for each channel of the
    /// chain, which is the node's velocity as that channel increases. Both are in chain lengths.
    fn error_and_jacobian(&self, pose: &Pose) -> (Twist, Vec<Twist>) {
        let figure = pose.figure();
        let (frames, node_to_world) = pose.channel_frames(self.node);
        let tip = node_to_world.w_axis.truncate();
        let mut jacobian = vec![Twist::default(); self.chain.len()];
        for (channel, frame) in frames {
            let axis = figure[channel].axis().as_dvec3();
            let local = match figure[channel].motion() {
                Motion::Rotate => {
                    axis.cross(frame.inverse().transform_point3(tip)) * 1f64.to_radians()
                }
                Motion::Translate => axis,
                Motion::Scale | Motion::Morph => continue,
            };
            let (driver, multiplier) = figure.driver_of(channel);
            if let Some(index) = self
                .chain
                .iter()
                .position(|dof| dof.channel == driver)
                .filter(|_| local.is_finite())
            {
                let rate = multiplier * self.unit(figure, driver);
                jacobian[index].linear += frame.transform_vector3(local) * rate / self.length;
                if self.goal.orientation.is_some() && figure[channel].motion() == Motion::Rotate {
                    // A mirror above the joint reverses its turn.
                    let axis = frame.transform_vector3(axis).normalize_or_zero()
                        * frame.determinant().signum();
                    jacobian[index].angular += axis * rate.to_radians() * RADIAN;
                }
            }
        }
        (self.goal.error(node_to_world, self.length), jacobian)
    }

    /// One damped least squares step: the channels change by Jᵀ (J Jᵀ + damping I)⁻¹ error.
    fn step(&self, pose: &mut Pose, error: Twist, mut jacobian: Vec<Twist>, damping: f64) {
        // A channel that is pressed against a limit cannot help, so the others must do without it.
        let deltas = loop {
            let solved = error.solve(&jacobian, damping);
            let deltas: Vec<f64> = jacobian.iter().map(|column| column.dot(solved)).collect();
            let is_blocked = |(dof, &delta): (&ChainChannel, &f64)| {
                let value = pose.get(dof.channel);
                (delta < 0.0 && value <= dof.min) || (delta > 0.0 && value >= dof.max)
            };
            match self.chain.iter().zip(&deltas).position(is_blocked) {
                Some(index) => jacobian[index] = Twist::default(),
                None => break deltas,
            }
        };
        let shrink = MAX_STEP
            / deltas
                .iter()
                .fold(MAX_STEP, |most, delta| most.max(delta.abs()));
        for (dof, delta) in self.chain.iter().zip(deltas) {
            let value =
                pose.get(dof.channel) + delta * shrink * self.unit(pose.figure(), dof.channel);
            pose.set(dof.channel, value.clamp(dof.min, dof.max));
        }
    }

    /// Sets the starting pose. It clamps the chain to its ranges, which a recording may exceed. A
    /// restart also offsets each channel, by a low-discrepancy sequence that covers the range
    /// evenly.
    fn start(&self, pose: &mut Pose, restart: usize) {
        for (index, dof) in self.chain.iter().enumerate() {
            let t = (restart as f64 * (index as f64 + 2.5).sqrt()).fract();
            let around = if restart == 0 {
                0.0
            } else {
                3.0 * self.unit(pose.figure(), dof.channel)
            };
            let [low, high] = [-around, around]
                .map(|delta| (pose.get(dof.channel) + delta).clamp(dof.min, dof.max));
            pose.set(dof.channel, low + t * (high - low));
        }
    }
}
