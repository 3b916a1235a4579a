//! Chooses which channels inverse kinematics may move, so that the result looks natural.
//!
//! The nearest limb is tried first, and the body joins in only if the limb is too short. Limits say
//! how a joint may bend. An elbow or a knee with none is treated as a hinge, except on a machine,
//! whose ball joints really do rotate in every direction.

use crate::anatomy::is_fork;
use crate::figure::{ChannelId, Figure, FigureKind, Linkage, Motion, NodeId, Pose};

/// Chains that end at a fork are tried for at most this many forks.
const MAX_FORKS: usize = 3;
/// How far an elbow or a knee without limits folds, in degrees.
const MAX_BEND: f64 = 160.0;
/// The least bend, in degrees. A straight limb is singular: no small rotation makes it shorter.
const MIN_BEND: f64 = 4.0;
/// Below this bend, in degrees, a limb is too straight to show in which direction it folds.
const NEARLY_STRAIGHT: f64 = 10.0;

/// A degree of freedom of a chain: a channel, and the range that it may use.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ChainChannel {
    pub(super) channel: ChannelId,
    pub(super) min: f64,
    pub(super) max: f64,
}

impl ChainChannel {
    fn full_range(figure: &Figure, channel: ChannelId) -> Self {
        let (min, max) = (figure[channel].min(), figure[channel].max());
        Self { channel, min, max }
    }
}

/// The chains to try for `node`, each with more freedom than the last.
pub(super) fn chains(pose: &Pose, node: NodeId) -> Vec<Vec<ChainChannel>> {
    let figure = pose.figure();
    let mut path: Vec<NodeId> = figure.path_to_root(node).collect();
    let everything = dofs(figure, &path, |_| true);
    let topmost = path
        .iter()
        .rposition(|&node| figure[node].channels().len() > 0);
    let free_root = topmost.filter(|&top| figure.is_free_root(path[top]));
    path.truncate(free_root.unwrap_or(path.len()));

    let limb = BallLimb::find(pose, &path, free_root.is_some());
    let forks = (1..path.len()).filter(|&above| is_fork(figure, path[above]));
    let mut ends: Vec<usize> = forks.take(MAX_FORKS).chain([path.len()]).collect();
    ends.extend(limb.as_ref().map(|limb| limb.end));
    ends.sort_unstable();

    let up_to = |end: usize| dofs(figure, &path[..end], |id| !figure[id].is_free_translation());
    let natural = ends.into_iter().map(|end| match &limb {
        Some(limb) => limb.hinged(figure, up_to(end)),
        None => up_to(end),
    });
    let mut chains: Vec<Vec<ChainChannel>> = natural.chain([up_to(path.len())]).collect();
    chains.retain(|chain| !chain.is_empty());
    chains.dedup();
    if chains.is_empty() {
        vec![everything]
    } else {
        chains
    }
}

/// The channels that rotate or translate `joints`, each once, with leaders in place of their
/// followers.
fn dofs(
    figure: &Figure,
    joints: &[NodeId],
    may_move: impl Fn(ChannelId) -> bool,
) -> Vec<ChainChannel> {
    let channels = joints.iter().flat_map(|&joint| figure[joint].channels());
    let mut drivers: Vec<ChannelId> = channels
        .filter(|&id| figure[id].motion() != Motion::Scale)
        .map(|id| figure.driver_of(id).0)
        .filter(|&id| may_move(id))
        .collect();
    drivers.sort_unstable();
    drivers.dedup();
    drivers
        .into_iter()
        .map(|id| ChainChannel::full_range(figure, id))
        .collect()
}

/// Two long bones with a ball joint between them that has no limits: a capture's arm or leg.
struct BallLimb {
    middle: NodeId,
    hinge: ChainChannel,
    /// How many nodes of the path to the root it covers.
    end: usize,
}

impl BallLimb {
    fn find(pose: &Pose, path: &[NodeId], has_free_root: bool) -> Option<Self> {
        let (figure, world) = (pose.figure(), Linkage::new(pose, path.first().copied()));
        let matrix = |at: usize| world[path[at]];
        let bone = |at: usize| matrix(at - 1).translation - matrix(at).translation;
        let is_free_rotation = |id: &ChannelId| {
            let channel = &figure[*id];
            channel.motion() == Motion::Rotate && !channel.is_bounded() && channel.leader.is_none()
        };
        let is_ball = |&at: &usize| {
            figure.kind_at(path[at]) != FigureKind::Machine
                && figure[path[at]].channels().filter(is_free_rotation).count() == 3
        };
        let size = |at: usize| bone(at).length() * bone(at + 1).length();
        let middles = (1..path.len().saturating_sub(1))
            .filter(|at| is_ball(at) && is_ball(&(at + 1)) && !is_fork(figure, path[*at]));
        // A collar bone can be longer than the forearm, so a near tie goes to the lower joint.
        let largest = middles.clone().map(size).reduce(f64::max)?;
        let middle = middles.clone().find(|&at| size(at) >= 0.7 * largest)?;

        let (upper, lower) = (
            bone(middle + 1).try_normalize()?,
            bone(middle).try_normalize()?,
        );
        let bend = upper.angle_between(lower).to_degrees();
        // Arms hang from a chest and fold forwards. Legs hang from the root and fold backwards.
        let is_leg = has_free_root && !path[middle..].iter().any(|&above| is_fork(figure, above));
        let front = matrix(middle + 1).transform_vector3(figure.front().vector().into());
        let guess = if is_leg { -front } else { front };
        let fold = upper
            .cross(if bend < NEARLY_STRAIGHT { guess } else { lower })
            .try_normalize()?;

        let own = figure[path[middle]].channels().filter(is_free_rotation);
        let (channel, along) = own
            .map(|id| (id, world.axis_of(figure, id).dot(fold)))
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let [open, shut] = [MIN_BEND - bend, (MAX_BEND - bend).max(0.0)]
            .map(|by| figure[channel].clamp(pose.get(channel) + by * along.signum()));
        Some(Self {
            middle: path[middle],
            hinge: ChainChannel {
                channel,
                min: open.min(shut),
                max: open.max(shut),
            },
            end: middle + 2,
        })
    }

    fn hinged(&self, figure: &Figure, mut chain: Vec<ChainChannel>) -> Vec<ChainChannel> {
        let count = chain.len();
        chain.retain(|dof| figure.joint_of(dof.channel) != self.middle);
        if chain.len() < count {
            chain.push(self.hinge);
        }
        chain
    }
}
