//! Finds a body's legs, arms, trunk and head, and what kind of creature it is.
//!
//! Names decide where there are any. Without them, two branches of one fork that have the same
//! number of joints and about the same length are a pair of limbs.

use glam::Vec3;

use super::bones::{Bones, SPAN_PER_STATURE, largest};
use super::names::BodyPart;
use super::sample::Sample;
use crate::figure::NodeId;

/// A person's height, as a multiple of a leg from the middle of the hips to the toe, of an arm from
/// the spine to the fingertip, and of a hand.
const STATURE_PER_LEG: f32 = 1.54;
const STATURE_PER_ARM: f32 = 1.89;
const STATURE_PER_HAND: f32 = 9.25;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Species {
    Person,
    /// A creature whose trunk is level as it stands.
    Animal,
    /// Bare hands, or any other tree of bones.
    Other,
}

/// Two limbs that leave the trunk at one node.
pub(super) struct Pair {
    pub(super) fork: NodeId,
    /// The main path of the left limb, and of the right, each without the fork.
    pub(super) limbs: [Vec<NodeId>; 2],
    pub(super) has_named_sides: bool,
}

pub(super) struct Layout {
    pub(super) top: NodeId,
    pub(super) species: Species,
    /// About how tall a person with these bones would be. It is above 0.
    pub(super) stature: f32,
    pub(super) legs: Option<Pair>,
    /// An animal's front legs, or its wings.
    pub(super) arms: Option<Pair>,
    pub(super) head: Option<NodeId>,
    /// The wrists of hands that have no body.
    pub(super) bare_hands: Vec<NodeId>,
}

impl Pair {
    /// From the right limb to the left, near the trunk.
    pub(super) fn across(&self, sample: &Sample) -> Vec3 {
        let sides = self.limbs[0].iter().zip(&self.limbs[1]);
        let gaps = sides.map(|(&left, &right)| sample.between(right, left));
        let widest = gaps.clone().map(Vec3::length).fold(0.0, f32::max);
        gaps.into_iter()
            .find(|gap| gap.length() > 0.05 * widest)
            .unwrap_or_default()
            .normalize_or_zero()
    }

    /// The direction from the fork to the ends of the limbs.
    pub(super) fn outwards(&self, sample: &Sample) -> Vec3 {
        (sample.midpoint(self.limbs.each_ref().map(|limb| limb[limb.len() - 1]))
            - sample.position(self.fork))
        .normalize_or_zero()
    }

    /// The length of the shorter limb, since the other may hold something.
    pub(super) fn length(&self, bones: &Bones<'_>) -> f32 {
        let [left, right] = self
            .limbs
            .each_ref()
            .map(|limb| limb.iter().map(|&node| bones.length(node)).sum::<f32>());
        left.min(right)
    }
}

impl Layout {
    pub(super) fn of(bones: &Bones<'_>, top: NodeId, rest: &Sample, samples: &[Sample]) -> Self {
        let is_head = |&node: &NodeId| {
            bones.figure[node].parent().is_some() && bones.is_named(node, BodyPart::Head)
        };
        let mut layout = Self {
            top,
            species: Species::Other,
            stature: Some(bones.below(top).span / SPAN_PER_STATURE)
                .filter(|stature| stature.is_normal())
                .unwrap_or(1.0),
            legs: None,
            arms: None,
            head: bones.subtree(top).find(is_head),
            bare_hands: bare_hands(bones, top, &samples[0]),
        };
        if let Some(&hand) = layout.bare_hands.first() {
            layout.stature = STATURE_PER_HAND * bones.below(hand).reach;
            return layout;
        }
        layout.assign_limbs(bones, pairs(bones, top));
        layout.stature = match (&layout.legs, &layout.arms) {
            (Some(legs), Some(arms)) => {
                (legs.length(bones) + bones.path_length(legs.fork, arms.fork) + arms.length(bones))
                    / SPAN_PER_STATURE
            }
            (Some(legs), None) => STATURE_PER_LEG * legs.length(bones),
            (None, Some(arms)) => STATURE_PER_ARM * arms.length(bones),
            (None, None) => return layout,
        };
        layout.head = layout.head.or_else(|| layout.unnamed_head(bones));
        layout.species = if layout.is_animal(bones, rest, samples) {
            Species::Animal
        } else {
            Species::Person
        };
        layout.order_sides(&samples[0]);
        layout
    }

    /// The nodes from the hips to the head, or as far as the body goes.
    pub(super) fn trunk(&self, bones: &Bones<'_>) -> Vec<NodeId> {
        let hips = self.legs.as_ref().map_or(self.top, |legs| legs.fork);
        let upper_end = self.head.or(self.arms.as_ref().map(|arms| arms.fork));
        upper_end.map_or(vec![hips], |end| bones.path(hips, end))
    }

    /// The cosine of the angle between the trunk and the legs: -1 for a person who stands.
    pub(super) fn posture(&self, sample: &Sample) -> Option<f32> {
        let (legs, chest) = (
            self.legs.as_ref()?,
            self.arms.as_ref().map(|arms| arms.fork).or(self.head)?,
        );
        Some(
            legs.outwards(sample)
                .dot(sample.between(legs.fork, chest).try_normalize()?),
        )
    }

    fn assign_limbs(&mut self, bones: &Bones<'_>, mut pairs: Vec<Pair>) {
        let below = |pair: &Pair| bones.below(pair.limbs[0][0]);
        let mut take =
            |wanted: &dyn Fn(&Pair) -> bool| Some(pairs.remove(pairs.iter().position(wanted)?));
        self.arms = take(&|pair| below(pair).has_hand && !below(pair).has_foot);
        self.legs = take(&|pair| below(pair).has_foot);
        // One unnamed pair is too little to go by, and more than two make an insect or a spider.
        let (count, is_named) = (
            pairs.len() + usize::from(self.legs.is_some()),
            self.arms.is_some() || self.legs.is_some() || self.head.is_some(),
        );
        if self.arms.is_none() && (count > 2 || count == 1 && !is_named) {
            self.legs = None;
            return;
        }
        let to_head = |pair: &Pair| self.head.map(|head| bones.path_length(pair.fork, head));
        for pair in pairs {
            let other = self.legs.as_ref().or(self.arms.as_ref());
            let is_at_neck = to_head(&pair).is_some_and(|length| length < 0.6 * pair.length(bones));
            match (&self.legs, &self.arms) {
                _ if other.is_some_and(|other| other.fork == pair.fork) => {}
                (None, None) if is_at_neck => self.arms = Some(pair),
                (None, _) => self.legs = Some(pair),
                (_, None) => self.arms = Some(pair),
                _ => {}
            }
        }
        if self
            .legs
            .as_ref()
            .zip(self.arms.as_ref())
            .is_some_and(|(legs, arms)| to_head(legs) < to_head(arms))
        {
            std::mem::swap(&mut self.legs, &mut self.arms);
        }
    }

    /// On the branch that goes on from the shoulders, the last joint with a head's length above it.
    pub(super) fn unnamed_head(&self, bones: &Bones<'_>) -> Option<NodeId> {
        let arms = self.arms.as_ref()?;
        let to_legs = self
            .legs
            .as_ref()
            .map_or(Vec::new(), |legs| bones.path(arms.fork, legs.fork));
        let is_neck = |child: &NodeId| {
            let mut limbs = self.legs.iter().chain([arms]).flat_map(|pair| &pair.limbs);
            !to_legs.contains(child) && limbs.all(|limb| limb[0] != *child)
        };
        let neck = bones.main_path(largest(
            bones.children(arms.fork).filter(is_neck),
            |child| bones.branch_length(child),
        )?);
        let skull = neck
            .iter()
            .rfind(|&&node| bones.below(node).reach >= 0.075 * self.stature);
        skull.or(neck.last()).copied()
    }

    /// A person may crawl through a whole take, and a rest pose may be a heap, so the trunk must
    /// be level both at rest and in motion.
    fn is_animal(&self, bones: &Bones<'_>, rest: &Sample, samples: &[Sample]) -> bool {
        const UPRIGHT: f32 = -0.7;
        let postures: Vec<f32> = samples
            .iter()
            .filter_map(|sample| self.posture(sample))
            .collect();
        let (at_rest, moving) = (
            self.posture(rest),
            postures.iter().sum::<f32>() / postures.len() as f32,
        );
        let has_tail = || {
            bones
                .subtree(self.top)
                .any(|node| bones.is_named(node, BodyPart::Tail))
        };
        moving > UPRIGHT
            && at_rest.is_none_or(|posture| posture > UPRIGHT)
            && (at_rest.is_some_and(|posture| posture < 0.6) || has_tail())
    }

    /// Puts the left limb first in pairs that are not named for their sides. The toes, or an
    /// animal's trunk, point to the front.
    fn order_sides(&mut self, sample: &Sample) {
        let Some(legs) = &mut self.legs else { return };
        let front = match (&self.arms, &legs.limbs[0][..]) {
            (Some(arms), _) if self.species == Species::Animal => {
                sample.between(legs.fork, arms.fork)
            }
            (_, [.., ankle, toe]) => sample.between(*ankle, *toe),
            _ => Vec3::ZERO,
        };
        if !legs.has_named_sides
            && front.cross(legs.outwards(sample)).dot(legs.across(sample)) < 0.0
        {
            legs.limbs.reverse();
        }
        if let Some(arms) = self.arms.as_mut().filter(|arms| {
            !arms.has_named_sides && arms.across(sample).dot(legs.across(sample)) < 0.0
        }) {
            arms.limbs.reverse();
        }
    }
}

/// Every pair of long limbs, those nearer to `top` first.
pub(super) fn pairs(bones: &Bones<'_>, top: NodeId) -> Vec<Pair> {
    const MAX_BRANCHES: usize = 12;
    const MAX_PAIRS: usize = 16;
    let is_long = |&child: &NodeId| {
        bones.below(child).has_joint && bones.branch_length(child) > 0.16 * bones.below(top).span
    };
    let mut pairs = Vec::new();
    for fork in bones.subtree(top) {
        let mut branches: Vec<NodeId> = bones
            .children(fork)
            .filter(is_long)
            .take(MAX_BRANCHES)
            .collect();
        while pairs.len() < MAX_PAIRS
            && let Some((ends, has_named_sides)) = best_pair(bones, &branches)
        {
            branches.retain(|branch| !ends.contains(branch));
            pairs.push(Pair {
                fork,
                limbs: ends.map(|end| bones.main_path(end)),
                has_named_sides,
            });
        }
    }
    pairs.sort_by_cached_key(|pair| bones.path_to_top(pair.fork).count());
    pairs
}

/// The two `branches` that are most alike, and whether they are named as left and right.
fn best_pair(bones: &Bones<'_>, branches: &[NodeId]) -> Option<([NodeId; 2], bool)> {
    let rated = |pair: [NodeId; 2]| {
        let ([a, b], [one, other]) = (
            pair.map(|node| bones.below(node)),
            pair.map(|node| bones.branch_length(node)),
        );
        let difference = (one - other).abs() / one.max(other);
        let is_named = a.sides == [true, false] && b.sides == [false, true];
        let is_alike = a.sides == [false; 2]
            && b.sides == [false; 2]
            && a.nodes == b.nodes
            && difference < 0.15
            && pair[0] < pair[1];
        let is_same_part =
            (a.has_hand, a.has_foot) == (b.has_hand, b.has_foot) && !a.has_head && !b.has_head;
        ((is_named || is_alike) && is_same_part && a.nodes > 1)
            .then_some((difference, pair, is_named))
    };
    let all = branches
        .iter()
        .flat_map(|&a| branches.iter().filter_map(move |&b| rated([a, b])));
    all.min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, pair, is_named)| (pair, is_named))
}

/// The wrists of a body that is mostly hands: named ones, or forks of four or more branches that
/// point the same way.
fn bare_hands(bones: &Bones<'_>, top: NodeId, sample: &Sample) -> Vec<NodeId> {
    let whole = bones.below(top);
    let has_fingers = |node: NodeId| {
        let direction = |child: NodeId| {
            sample
                .between(node, *bones.main_path(child).last().unwrap_or(&child))
                .normalize_or_zero()
        };
        let count = bones.children(node).count();
        let is_named = [BodyPart::Hand, BodyPart::Wrist]
            .into_iter()
            .any(|part| bones.is_named(node, part));
        (4..=6).contains(&count)
            && bones.children(node).map(direction).sum::<Vec3>().length() > 0.7 * count as f32
            || is_named
                && bones
                    .subtree(node)
                    .filter(|&below| bones.children(below).next().is_none())
                    .nth(2)
                    .is_some()
    };
    let (mut hands, mut waiting) = (
        Vec::new(),
        Vec::from_iter((!whole.has_head && !whole.has_foot).then_some(top)),
    );
    while let Some(node) = waiting.pop() {
        if bones.below(node).reach <= 0.14 * whole.span {
            continue;
        }
        if has_fingers(node) {
            hands.push(node)
        } else {
            waiting.extend(bones.children(node))
        }
    }
    hands
}
