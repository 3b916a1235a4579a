//! Inverse kinematics: bends a chain of joints, within its limits, until a node is at a point.
//!
//! Damped least squares takes small steps along the directions in which the channels move the node.
//! The nearest limb tries first, and the body joins in only if the limb is too short. A search that
//! gets stuck starts again from a fixed series of other poses, so the result is always the same.

use glam::{DMat3, DVec3, Vec3};

use super::{Call, ChannelId, Figure, Motion, NodeId, Pose};
use crate::stack::MatrixStack;

const STEPS: usize = 100;
const RESTARTS: usize = 40;
/// Near enough, as a share of the chain's length.
const TOLERANCE: f64 = 1e-5;
/// The most that any channel moves in a step: radians, or chain lengths.
const LARGEST_STEP: f64 = 0.4;

impl Pose {
    /// Turns and slides the joints above `node`, within their limits, to bring it to `target` in
    /// the world. Returns the distance that is left.
    ///
    /// Slides without limits stay put, as does a root that has one: they would carry the whole
    /// figure there. They move only when nothing else can.
    pub fn reach(&mut self, node: NodeId, target: Vec3) -> f32 {
        self.reach_with_restarts(node, target, RESTARTS)
    }

    /// As `reach`. With no restarts the pose changes smoothly with the target, as a drag needs.
    pub(crate) fn reach_with_restarts(
        &mut self,
        node: NodeId,
        target: Vec3,
        restarts: usize,
    ) -> f32 {
        let length = chain_length(self, node, target);
        let mut best = (
            f64::from(self.world_matrix(node).w_axis.truncate().distance(target)),
            self.clone(),
        );
        let chains = chains(self.figure(), node);
        let attempts =
            (0..=restarts).flat_map(|restart| chains.iter().map(move |chain| (restart, chain)));
        for (restart, chain) in attempts {
            if best.0 <= TOLERANCE * length {
                break;
            }
            let search = Search {
                chain,
                node,
                target: target.as_dvec3(),
                length,
            };
            let mut pose = self.clone();
            if restart > 0 {
                search.scatter(&mut pose, restart);
            }
            let distance = search.descend(&mut pose);
            // A contorted pose must earn its place by getting clearly nearer.
            let margin = if restart > 0 && distance > TOLERANCE * length {
                0.02 * best.0
            } else {
                0.0
            };
            if distance < best.0 - margin {
                best = (distance, pose);
            }
        }
        *self = best.1;
        best.0 as f32
    }
}

/// The length of the bones above `node`, which makes turns and slides comparable.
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

/// The sets of channels to try, each longer than the last: up to each fork, then up to the root.
fn chains(figure: &Figure, node: NodeId) -> Vec<Vec<ChannelId>> {
    const MOST_CHAINS: usize = 4;
    let is_free_slide =
        |id: ChannelId| figure[id].motion() == Motion::Translate && !figure[id].is_bounded();
    let movers = |node: NodeId| {
        figure[node]
            .channels()
            .filter(|&id| figure[id].motion() != Motion::Scale)
            .map(|id| figure.driver_of(id).0)
    };
    let moves = |&branch: &NodeId| {
        figure
            .subtree(branch)
            .any(|node| figure[node].channels().len() > 0)
    };

    let path: Vec<NodeId> = figure.path_to_root(node).collect();
    let topmost = path
        .iter()
        .rfind(|&&node| figure[node].channels().len() > 0);
    let carrier = topmost.filter(|&&node| figure[node].channels().any(is_free_slide));
    let (mut chains, mut chain) = (Vec::<Vec<ChannelId>>::new(), Vec::new());
    for above in path.iter().filter(|&above| Some(above) != carrier) {
        let is_fork = *above != node
            && figure[*above]
                .children()
                .iter()
                .filter(|child| moves(child))
                .nth(1)
                .is_some();
        if is_fork
            && !chain.is_empty()
            && chains.last() != Some(&chain)
            && chains.len() < MOST_CHAINS - 1
        {
            chains.push(chain.clone());
        }
        for channel in movers(*above).filter(|&id| !is_free_slide(id)) {
            if !chain.contains(&channel) {
                chain.push(channel);
            }
        }
    }
    if chain.is_empty() {
        chain.extend(path.iter().flat_map(|&above| movers(above)));
    }
    if chains.last() != Some(&chain) {
        chains.push(chain);
    }
    chains
}

impl Figure {
    /// The channel that in the end decides `channel`, and how fast `channel` moves with it.
    pub(crate) fn driver_of(&self, mut channel: ChannelId) -> (ChannelId, f64) {
        let mut rate = 1.0;
        while let (Some(leader), Some(rule)) = (self.leader_of(channel), &self[channel].leader) {
            (channel, rate) = (leader, rate * rule.multiplier);
        }
        (channel, rate)
    }
}

struct Search<'a> {
    chain: &'a [ChannelId],
    node: NodeId,
    target: DVec3,
    length: f64,
}

impl Search<'_> {
    /// Steps towards the target for as long as that helps, and returns the distance left.
    fn descend(&self, pose: &mut Pose) -> f64 {
        let (mut error, mut rates) = self.measure(pose);
        let mut damping = 0.01;
        for _ in 0..STEPS {
            if error.length() <= TOLERANCE || damping > 100.0 {
                break;
            }
            let mut trial = pose.clone();
            self.step(&mut trial, error, rates.clone(), damping);
            let (new_error, new_rates) = self.measure(&trial);
            let gain = error.length() - new_error.length();
            if gain > 0.0 {
                (*pose, error, rates, damping) = (trial, new_error, new_rates, damping / 3.0);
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

    /// The way left to go, and how each channel of the chain moves the node, in chain lengths.
    fn measure(&self, pose: &Pose) -> (DVec3, Vec<DVec3>) {
        let figure = pose.figure();
        let mut path: Vec<NodeId> = figure.path_to_root(self.node).collect();
        let (mut frames, mut tip) = (Vec::new(), DVec3::ZERO);
        pose.trace(&mut MatrixStack::new(), |step| {
            if path.last() == Some(&step.node.id()) {
                frames.extend(
                    step.channel
                        .map(|channel| (channel, step.stack.top().as_dmat4())),
                );
                if step.call == Call::Draw {
                    tip = step.stack.top().w_axis.truncate().as_dvec3();
                    path.pop();
                }
            }
        });
        let mut rates = vec![DVec3::ZERO; self.chain.len()];
        for (channel, frame) in frames {
            let axis = figure[channel].axis().as_dvec3();
            let local = match figure[channel].motion() {
                Motion::Rotate => {
                    axis.cross(frame.inverse().transform_point3(tip)) * 1f64.to_radians()
                }
                Motion::Translate => axis,
                Motion::Scale => continue,
            };
            let (driver, rate) = figure.driver_of(channel);
            if let Some(slot) = self
                .chain
                .iter()
                .position(|&id| id == driver)
                .filter(|_| local.is_finite())
            {
                rates[slot] +=
                    frame.transform_vector3(local) * rate * self.unit(figure, driver) / self.length;
            }
        }
        ((self.target - tip) / self.length, rates)
    }

    fn step(&self, pose: &mut Pose, error: DVec3, mut rates: Vec<DVec3>, damping: f64) {
        // A channel that is pressed against a limit cannot help, so the others must do without it.
        let moves = loop {
            let outer =
                |rate: &DVec3| DMat3::from_cols(rate * rate.x, rate * rate.y, rate * rate.z);
            let pull = (rates.iter().map(outer).sum::<DMat3>() + DMat3::IDENTITY * damping)
                .inverse()
                * error;
            let moves: Vec<f64> = rates.iter().map(|rate| rate.dot(pull)).collect();
            let is_blocked = |(&id, &by): (&ChannelId, &f64)| {
                let (channel, value) = (&pose.figure()[id], pose.get(id));
                (by < 0.0 && value <= channel.min()) || (by > 0.0 && value >= channel.max())
            };
            match self.chain.iter().zip(&moves).position(is_blocked) {
                Some(slot) => rates[slot] = DVec3::ZERO,
                None => break moves,
            }
        };
        let shrink = LARGEST_STEP
            / moves
                .iter()
                .fold(LARGEST_STEP, |most, by| most.max(by.abs()));
        for (&channel, by) in self.chain.iter().zip(moves) {
            pose.set(
                channel,
                pose.get(channel) + by * shrink * self.unit(pose.figure(), channel),
            );
        }
    }

    /// Spreads the chain over its ranges, evenly from one restart to the next.
    fn scatter(&self, pose: &mut Pose, restart: usize) {
        for (slot, &id) in self.chain.iter().enumerate() {
            let share = (restart as f64 * (slot as f64 + 2.5).sqrt()).fract();
            let (channel, around) = (&pose.figure()[id], 3.0 * self.unit(pose.figure(), id));
            let (low, high) = (
                channel.clamp(pose.get(id) - around),
                channel.clamp(pose.get(id) + around),
            );
            pose.set(id, low + share * (high - low));
        }
    }
}
