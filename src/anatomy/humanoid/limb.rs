//! Finds the three joints of an arm or a leg: shoulder, elbow and wrist, or hip, knee and ankle.
//!
//! A capture has a ball joint for each, among collars, buttocks and twist bones. A robot has a group
//! of hinges for each. Lengths decide which is which, and names tip the balance.

use glam::{DVec3, Mat4};

use crate::anatomy::bones::Bones;
use crate::anatomy::names::BodyPart;
use crate::anatomy::{is_digit, is_fork};
use crate::figure::{ChannelId, Figure, Linkage, NodeId, Point};
use crate::shape::Bounds;

/// A hinge whose axis has a larger cosine with the limb only twists it.
const TWIST_COSINE: f64 = 0.82;
/// Joints that are nearer together than this fraction of a segment belong to one group.
const GROUP_RADIUS: f64 = 0.3;
/// A choice of joints scores the length of its shorter segment, times these factors: for each name
/// that fits, for each joint that it passes over, and for having no wrist or ankle.
const NAME_FITS: f64 = 1.5;
const JOINT_SKIPPED: f64 = 0.75;
const NO_END_JOINT: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LimbKind {
    Leg,
    Arm,
}

impl LimbKind {
    /// The names of the three joints.
    pub(crate) fn joints(self) -> [&'static str; 3] {
        match self {
            Self::Leg => ["hip", "knee", "ankle"],
            Self::Arm => ["shoulder", "elbow", "wrist"],
        }
    }

    /// The names of the segments that they move.
    pub(crate) fn segments(self) -> [&'static str; 3] {
        match self {
            Self::Leg => ["thigh", "shin", "foot"],
            Self::Arm => ["upper arm", "forearm", "hand"],
        }
    }

    fn parts(self) -> [&'static [BodyPart]; 3] {
        use BodyPart::{Foot, Forearm, Hand, Shin, Thigh, UpperArm, Wrist};
        match self {
            Self::Leg => [&[Thigh], &[Shin], &[Foot]],
            Self::Arm => [&[UpperArm], &[Forearm], &[Wrist, Hand]],
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Limb {
    /// Its nodes, from the trunk to the tip.
    pub(crate) path: Vec<NodeId>,
    pub(crate) collar: Option<NodeId>,
    /// The nodes that make each of the three joints, from the top down. The last one carries the
    /// segment. Only the third joint may have none.
    pub(crate) joints: [Vec<NodeId>; 3],
    /// The centre of each of the three joints.
    pub(crate) points: [Point; 3],
}

impl Limb {
    /// The limb along `path`, whose pair is along `opposite`. The nodes that are `given` for its joints are used as they are.
    pub(super) fn find(
        bones: &Bones<'_>,
        world: &Linkage,
        kind: LimbKind,
        [path, opposite]: [&[NodeId]; 2],
        given: [Option<NodeId>; 3],
    ) -> Option<Self> {
        let figure = bones.figure;
        let search = Search {
            bones,
            figure,
            world,
            kind,
            path,
        };
        let (upper, middle, end) = search.best_joints(opposite, given)?;
        let segment = search.distance(upper, middle);
        let is_collar = |&at: &usize| {
            search.is_ball(at) || search.turns(at) && bones.is_named(path[at], BodyPart::Collar)
        };
        let collar = (0..upper).rfind(is_collar);
        let hinges = |range: std::ops::Range<usize>| -> Vec<usize> {
            range
                .filter(|&at| search.turns(at) && !search.is_ball(at))
                .collect()
        };
        let top = if search.is_ball(upper) {
            vec![upper]
        } else {
            hinges(collar.map_or(0, |at| at + 1)..middle)
        };
        let bottom = match end {
            Some(end) if search.is_ball(end) => vec![end],
            Some(end) => hinges(middle + 1..search.last_of_group(end, segment) + 1),
            None => hinges(middle + 1..path.len()),
        };
        let points = [
            search.top_center(&top, upper, middle),
            path[middle].into(),
            match end {
                Some(end) => search.end_center(&bottom, end, segment),
                None => search.tip(middle, segment),
            },
        ];
        Some(Self {
            path: path.to_vec(),
            collar: collar.filter(|_| kind == LimbKind::Arm).map(|at| path[at]),
            joints: [top, vec![middle], bottom].map(|own| own.iter().map(|&at| path[at]).collect()),
            points,
        })
    }

    /// The node that carries the hand or the foot, whether or not it has a joint of its own.
    pub(crate) fn end(&self) -> NodeId {
        *self.joints[2].last().unwrap_or(&self.joints[1][0])
    }

    /// The length of its two long segments.
    pub(crate) fn lengths(&self, world: &Linkage) -> [f64; 2] {
        let [top, middle, end] = self.points.map(|point| world.position(point));
        [top.distance(middle), middle.distance(end)]
    }
}

/// The nodes of a limb. Its methods take indices into `path`.
struct Search<'a> {
    bones: &'a Bones<'a>,
    figure: &'a Figure,
    world: &'a Linkage,
    kind: LimbKind,
    path: &'a [NodeId],
}

impl Search<'_> {
    fn position(&self, at: usize) -> DVec3 {
        self.world.position(self.path[at])
    }

    fn distance(&self, from: usize, to: usize) -> f64 {
        self.position(from).distance(self.position(to))
    }

    fn rotations(&self, at: usize) -> impl Iterator<Item = ChannelId> {
        self.figure.rotations_of(self.path[at])
    }

    fn turns(&self, at: usize) -> bool {
        self.rotations(at).next().is_some()
    }

    fn is_ball(&self, at: usize) -> bool {
        self.rotations(at).count() >= 3
    }

    fn hinge_axis(&self, at: usize) -> Option<DVec3> {
        self.world.hinge_axis(self.figure, self.path[at])
    }

    /// Whether the node can bend the limb, and not only twist it.
    fn bends(&self, at: usize) -> bool {
        let Some(axis) = self.hinge_axis(at) else {
            return self.turns(at) && !self.bones.is_named(self.path[at], BodyPart::Twist);
        };
        let length: f64 = (1..self.path.len())
            .map(|at| self.distance(at - 1, at))
            .sum();
        let mut others = (at + 1..self.path.len()).chain((0..at).rev());
        let other = others.find(|&other| self.distance(at, other) > 0.1 * length);
        other.is_none_or(|other| {
            let along = self.world.direction(self.path[at], self.path[other]);
            axis.dot(along).abs() < TWIST_COSINE
        })
    }

    /// The top, the middle and the end joint that score best.
    fn best_joints(
        &self,
        opposite: &[NodeId],
        given: [Option<NodeId>; 3],
    ) -> Option<(usize, usize, Option<usize>)> {
        const MAX_CANDIDATES: usize = 24;
        let given = given.map(|own| self.path.iter().position(|&node| Some(node) == own));
        // A ball joint that lies where one of the opposite limb's does is still in the trunk.
        let near = 1e-3 * self.distance(0, self.path.len() - 1);
        let is_central = |at: usize| {
            (opposite.iter().take(2))
                .any(|&own| self.world.position(own).distance(self.position(at)) < near)
        };
        let is_candidate = |&at: &usize| {
            let is_given = given.contains(&Some(at)) && self.turns(at);
            is_given
                || self.bends(at)
                    && !is_digit(self.figure, self.path[at])
                    && !(self.is_ball(at) && is_central(at))
        };
        let all = (0..self.path.len()).filter(is_candidate);
        let candidates: Vec<usize> = all.take(MAX_CANDIDATES).collect();
        // Of several nodes with one word in their names, the others only split the bone.
        let named = self.kind.parts().map(|parts| {
            let is_named = |at: usize, &part| self.bones.is_named(self.path[at], part);
            (candidates.iter().copied()).find(|&at| parts.iter().any(|part| is_named(at, part)))
        });
        let forks: Vec<bool> = self
            .path
            .iter()
            .map(|&own| is_fork(self.figure, own))
            .collect();
        let skipping = |from: usize, to: usize| {
            let is_skipped = |&at: &usize| {
                let gap =
                    self.distance(from, at).min(self.distance(at, to)) / self.distance(from, to);
                // Hinges that are near together make one joint. Past a fork come the fingers.
                let is_own_joint = gap > if self.is_ball(at) { 0.05 } else { GROUP_RADIUS };
                candidates.contains(&at) && is_own_joint || forks[at] && gap > 0.05
            };
            JOINT_SKIPPED.powi((from + 1..to).filter(is_skipped).count() as i32)
        };
        let score = |(top, middle, end): (usize, usize, Option<usize>)| {
            let upper = self.distance(top, middle);
            let shape = end.map_or(NO_END_JOINT * upper, |end| {
                let lower = self.distance(middle, end);
                let (short, long) = (upper.min(lower), upper.max(lower));
                short * (short / long).powf(0.3) * skipping(middle, end)
            });
            let chosen = [Some(top), Some(middle), end];
            let fits =
                (0..3).filter(|&joint| named[joint].is_some() && named[joint] == chosen[joint]);
            let obeys = (0..3).all(|joint| given[joint].is_none() || given[joint] == chosen[joint]);
            let score = shape * skipping(top, middle) * NAME_FITS.powi(fits.count() as i32);
            (obeys && score > 0.0).then_some((score, (top, middle, end)))
        };
        let after = |at: usize| candidates.iter().copied().filter(move |&own| own > at);
        let choices = candidates.iter().flat_map(|&top| {
            after(top).flat_map(move |middle| {
                let ends = after(middle).map(Some).chain([None]);
                ends.map(move |end| (top, middle, end))
            })
        });
        let best = choices.filter_map(score).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, joints)| joints)
    }

    /// The last hinge of the wrist or the ankle that `end` is in.
    fn last_of_group(&self, end: usize, segment: f64) -> usize {
        let is_in_group = |&at: &usize| {
            self.distance(end, at) < 1.5 * GROUP_RADIUS * segment
                && !self.is_ball(at)
                && !is_digit(self.figure, self.path[at])
                && !is_fork(self.figure, self.path[at - 1])
        };
        let rest = (end + 1..self.path.len()).take_while(is_in_group);
        rest.filter(|&at| self.turns(at)).last().unwrap_or(end)
    }

    /// The centre of the hip or the shoulder. A robot's axes seldom meet in one point.
    fn top_center(&self, group: &[usize], upper: usize, middle: usize) -> Point {
        let with_axis = |&at: &usize| Some((at, self.hinge_axis(at)?));
        let hinges = group.iter().filter_map(with_axis);
        let (bone, knee) = (self.distance(upper, middle), self.hinge_axis(middle));
        let is_near = |at: usize| self.distance(at, middle) > (1.0 - 1.5 * GROUP_RADIUS) * bone;
        let hinge = match knee.filter(|_| self.kind == LimbKind::Leg) {
            // A thigh mostly swings about the axis that is parallel to the knee's.
            Some(knee) => hinges
                .filter(|&(at, axis)| is_near(at) && axis.dot(knee).abs() > TWIST_COSINE)
                .max_by(|a, b| a.1.dot(knee).abs().total_cmp(&b.1.dot(knee).abs())),
            None => hinges.rev().find(|&(at, _)| is_near(at) && self.bends(at)),
        };
        let Some((at, axis)) = hinge else {
            return self.path[upper].into();
        };
        // A hinge's origin may lie anywhere on its axis, so it is not trusted if the bone would lean.
        let along = (self.position(middle) - self.position(at)).dot(axis);
        let slide = if along.abs() > 0.1 * bone { along } else { 0.0 };
        (self.world).point_at(self.path[at], self.position(at) + axis * slide)
    }

    /// The centre of the wrist, where the forearm ends, or of the ankle, which stays with the foot.
    fn end_center(&self, group: &[usize], end: usize, segment: f64) -> Point {
        let near = group.iter().copied();
        let mut near = near.filter(|&at| self.distance(at, end) < GROUP_RADIUS * segment);
        let center = match self.kind {
            LimbKind::Leg => near.next_back(),
            LimbKind::Arm => near.find(|&at| self.bends(at)),
        };
        self.path[center.unwrap_or(end)].into()
    }

    /// Where a forearm or a shin ends that has no joint there.
    fn tip(&self, middle: usize, upper_length: f64) -> Point {
        let (joint, center) = (self.path[middle], self.position(middle));
        let mut far = (middle + 1..self.path.len())
            .filter(|&at| self.distance(middle, at) > 0.6 * upper_length);
        if let Some(at) = far.next() {
            return self.path[at].into();
        }
        let shapes = self.figure.subtree(joint).flat_map(|node| {
            let to_world = Mat4::from(self.world[node].as_affine3a());
            let boxes = self.figure[node]
                .shapes()
                .iter()
                .filter_map(|own| own.bounds());
            boxes.map(move |bounds| bounds.transformed(to_world))
        });
        let to_shapes = (shapes.reduce(Bounds::union))
            .map(|bounds| bounds.center().as_dvec3() - center)
            .filter(|offset| offset.length() > 0.2 * upper_length);
        let offset = to_shapes.map_or_else(
            || self.likely_direction(middle) * upper_length,
            |offset| 2.0 * offset,
        );
        self.world.point_at(joint, center + offset)
    }

    /// With nothing to show where a forearm points, the axis of its joint's own that gives the hinge
    /// the most natural range of bending.
    fn likely_direction(&self, middle: usize) -> DVec3 {
        const USUAL_BEND: f64 = 65.0;
        let upper = self.world.direction(self.path[0], self.path[middle]);
        let hinge = self.rotations(middle).next().zip(self.hinge_axis(middle));
        let Some((id, axis)) = hinge.filter(|&(id, _)| self.figure[id].is_bounded()) else {
            return upper;
        };
        let channel = &self.figure[id];
        let to_middle = (channel.min().midpoint(channel.max()) - channel.rest()).to_radians();
        let front = self.figure.front().vector().as_dvec3();
        let fold = if self.kind == LimbKind::Arm {
            front
        } else {
            -front
        };
        let (sin, cos) = USUAL_BEND.to_radians().sin_cos();
        let usual = upper.reject_from(axis).normalize_or_zero() * cos + fold * sin;
        let fit = |own: &DVec3| own.rotate_axis(axis, to_middle).dot(usual);
        let rotation = self.world.rotation(self.path[middle]);
        let axes = DVec3::AXES.into_iter().flat_map(|own| [own, -own]);
        let best = axes
            .map(|own| rotation * own)
            .max_by(|a, b| fit(a).total_cmp(&fit(b)));
        best.unwrap_or(upper)
    }
}
