//! The joints of a figure that is built like a person: a capture, a character, a rig or a robot.

mod foot;
mod limb;
mod pairs;
mod stance;

pub(crate) use foot::Foot;
pub(crate) use limb::{Limb, LimbKind};
pub(crate) use pairs::Role;
use pairs::layout_of_person;
use stance::Outline;
pub(crate) use stance::{Stance, is_bare_capture, twist_between, upright_axes};

use super::bones::Bones;
use super::layout::Pair;
use super::names::{BodyPart, FINGERS, finger_number};
use super::sample::Sample;
use crate::clip::Clip;
use crate::figure::{Figure, NodeId};

pub(crate) const SIDES: [&str; 2] = ["left", "right"];

/// It has legs, arms or both. The left one of a pair comes first.
pub(crate) struct Humanoid {
    /// The nodes from the pelvis to the chest. The path may lead up the tree.
    pub(crate) spine: Vec<NodeId>,
    /// The nodes from the chest to the head, if there is one.
    pub(crate) neck: Option<Vec<NodeId>>,
    pub(crate) legs: Option<[Limb; 2]>,
    pub(crate) feet: Option<[Foot; 2]>,
    pub(crate) arms: Option<[Limb; 2]>,
    /// For each hand, the joints of each finger from its knuckle on, with the thumb first.
    pub(crate) fingers: [[Vec<NodeId>; FINGERS]; 2],
    pub(crate) stance: Stance,
}

impl Humanoid {
    /// `motion` is the figure's own, and `given` has the roles that the user has settled. The error
    /// says what the figure lacks, to follow its name.
    pub(crate) fn find(
        figure: &Figure,
        motion: Option<&Clip>,
        given: &[(NodeId, Role)],
    ) -> Result<Self, String> {
        if figure.nodes().is_empty() {
            return Err("has no joints".to_owned());
        }
        let rest = Stance::at_rest(figure, motion);
        let samples = Sample::spread_over(figure, motion);
        let bones = Bones::of(figure, &samples);
        let layout = layout_of_person(&bones, &Sample::of(&rest.pose), &samples, given)?;

        let limbs = |kind: LimbKind, pair: &Pair| {
            let limb = |side: usize| {
                let node_for = |joint| {
                    given
                        .iter()
                        .find(|own| own.1 == Role::Limb(kind, side, joint))
                };
                let given = [0, 1, 2].map(|joint| node_for(joint).map(|own| own.0));
                Limb::find(
                    &bones,
                    &rest.world,
                    kind,
                    [side, 1 - side].map(|own| &pair.limbs[own][..]),
                    given,
                )
            };
            let both = limb(0).zip(limb(1)).map(<[Limb; 2]>::from);
            both.ok_or_else(|| {
                let [top, middle, _] = kind.joints();
                let start = figure[pair.limbs[0][0]].name();
                format!("has no {top} and {middle} that bend in the limb from \"{start}\"")
            })
        };
        let legs = (layout.legs.as_ref()).map(|pair| limbs(LimbKind::Leg, pair));
        let arms = (layout.arms.as_ref()).map(|pair| limbs(LimbKind::Arm, pair));
        let (legs, arms) = (legs.transpose()?, arms.transpose()?);

        // 3ds Max hangs the thighs from the spine, and the collars from the neck.
        let above = |fork: NodeId, part| {
            let parent = bones.parent(fork).filter(|_| bones.is_named(fork, part));
            parent.filter(|&own| part == BodyPart::Neck || bones.is_named(own, BodyPart::Hips))
        };
        let fork = |pair: &Pair, part| above(pair.fork, part).unwrap_or(pair.fork);
        let pelvis = (layout.legs.as_ref()).map_or(layout.top, |own| fork(own, BodyPart::Spine));
        let chest = (layout.arms.as_ref()).map_or(pelvis, |own| fork(own, BodyPart::Neck));
        let given_head = given
            .iter()
            .find(|own| own.1 == Role::Head)
            .map(|own| own.0);
        let head = given_head.or(layout.head.map(|own| last_hinge_of_head(&bones, own)));
        let outline = Outline {
            pelvis,
            chest,
            legs: legs.as_ref(),
            arms: arms.as_ref(),
        };
        let stance = rest.standing(outline, motion);
        Ok(Self {
            spine: bones.path(pelvis, chest),
            neck: head
                .filter(|&own| own != chest && bones.path_to_top(own).any(|above| above == chest))
                .map(|own| bones.path(chest, own)),
            feet: (legs.as_ref()).map(|both| both.each_ref().map(|leg| Foot::of(leg, &stance))),
            fingers: [0, 1].map(|side| match &arms {
                Some(both) => fingers(&bones, both[side].end()),
                None => Default::default(),
            }),
            legs,
            arms,
            stance,
        })
    }

    pub(crate) fn pelvis(&self) -> NodeId {
        self.spine[0]
    }

    /// The node that all the others hang from. It is the pelvis, unless the tree starts at the chest.
    pub(crate) fn top(&self) -> NodeId {
        let depth = |&node: &NodeId| self.stance.figure().path_to_root(node).count();
        self.spine
            .iter()
            .copied()
            .min_by_key(depth)
            .unwrap_or(self.pelvis())
    }

    pub(crate) fn limbs(&self, kind: LimbKind) -> Option<&[Limb; 2]> {
        match kind {
            LimbKind::Leg => self.legs.as_ref(),
            LimbKind::Arm => self.arms.as_ref(),
        }
    }

    /// The mean length of a leg, or else of an arm, without its foot or hand.
    pub(crate) fn limb_length(&self) -> f64 {
        let limbs = self
            .legs
            .as_ref()
            .or(self.arms.as_ref())
            .into_iter()
            .flatten();
        limbs
            .flat_map(|own| own.lengths(&self.stance.world))
            .sum::<f64>()
            / 2.0
    }

    pub(crate) fn role_of(&self, node: NodeId) -> Option<Role> {
        let of_limb = |(kind, side): (LimbKind, usize)| {
            let joints = &self.limbs(kind)?[side].joints;
            let joint = joints.iter().position(|own| own.contains(&node))?;
            Some(Role::Limb(kind, side, joint))
        };
        let limbs = [LimbKind::Leg, LimbKind::Arm].map(|kind| [(kind, 0), (kind, 1)]);
        let is_head = self.neck.as_ref().and_then(|own| own.last()) == Some(&node);
        (limbs.into_iter().flatten().find_map(of_limb)).or(is_head.then_some(Role::Head))
    }
}

/// A robot's head hangs from several hinges, and the first may be the one that is named for it.
fn last_hinge_of_head(bones: &Bones<'_>, head: NodeId) -> NodeId {
    let rotations = |node: NodeId| bones.figure.rotations_of(node).count();
    let is_before_face =
        |&node: &NodeId| rotations(node) < 2 && !bones.is_named(node, BodyPart::Face);
    let hinges =
        Vec::from_iter(bones.main_path(head).into_iter().take_while(is_before_face)).into_iter();
    let mut joints = hinges.rev().chain(bones.path_to_top(head));
    joints.find(|&node| rotations(node) > 0).unwrap_or(head)
}

/// The three joints of each finger below `hand`, or as many as it has.
fn fingers(bones: &Bones<'_>, hand: NodeId) -> [Vec<NodeId>; FINGERS] {
    let (figure, mut fingers) = (bones.figure, <[Vec<NodeId>; FINGERS]>::default());
    for node in bones.subtree(hand).skip(1) {
        let is_tip = figure[node].children().is_empty() && bones.is_named(node, BodyPart::Tip);
        if let Some(number) = finger_number(&figure[node])
            && figure.rotations_of(node).count() > 0
            && !is_tip
            && (fingers[number].last()).is_none_or(|&last| figure.is_within(node, last))
        {
            fingers[number].push(node);
        }
    }
    for finger in &mut fingers {
        // A fourth joint is a bone of the palm if its bone is clearly the longest, and else the tip.
        if let [_, first, second, _, ..] = finger[..]
            && bones.length(first) > 1.5 * bones.length(second)
        {
            finger.remove(0);
        }
        finger.truncate(3);
    }
    fingers
}
