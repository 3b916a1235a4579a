//! Settles which pair of limbs is the legs and which the arms, and which limb of each is the left.

use glam::Vec3;

use super::limb::LimbKind;
use crate::anatomy::bones::Bones;
use crate::anatomy::layout::{Layout, Pair, Species, pairs};
use crate::anatomy::sample::Sample;
use crate::figure::{FigureKind, NodeId};

/// What a joint is in a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Head,
    /// The limb's kind, its side (0 for left), and which of its three joints it is.
    Limb(LimbKind, usize, usize),
}

/// The layout of the figure's largest body, if that is a person's. The error says what it is instead.
pub(super) fn layout_of_person(
    bones: &Bones<'_>,
    rest: &Sample,
    samples: &[Sample],
    given: &[(NodeId, Role)],
) -> Result<Layout, String> {
    let mut layout = Layout::of(bones, bones.bodies[0], rest, samples);
    let is_whole =
        layout.species == Species::Person && layout.legs.is_some() && layout.arms.is_some();
    let has_more_legs = if bones.figure.kind_at(layout.top) == FigureKind::Performer {
        layout.species == Species::Animal
    } else {
        !is_whole && !assign_by_height(bones, &mut layout, rest)
    };
    if has_more_legs {
        return Err("stands on more than two legs".to_owned());
    }
    if layout.legs.is_none() && layout.arms.is_none() {
        return Err("has no pair of legs with knees, or of arms with elbows".to_owned());
    }
    let is_built = bones.figure.kind_at(layout.top) != FigureKind::Performer;
    let left = bones.figure.to_upright().transpose().x_axis.truncate();
    for pair in layout.legs.iter_mut().chain(&mut layout.arms) {
        let is_called_left = bones.figure[pair.limbs[1][0]]
            .name()
            .to_lowercase()
            .contains("left");
        if !pair.has_named_sides
            && (is_called_left || is_built && pair.across(rest).dot(left) < 0.0)
        {
            pair.limbs.reverse();
        }
        let is_swapped = |&(node, role): &(NodeId, Role)| matches!(role, Role::Limb(_, side, _) if pair.limbs[1 - side].contains(&node));
        if given.iter().any(is_swapped) {
            pair.limbs.reverse();
        }
    }
    Ok(layout)
}

/// A robot or a rig is built upright, so of two pairs of limbs, the upper one is the arms, whatever
/// their names. Returns false if its pairs are side by side, or there are more of them.
fn assign_by_height(bones: &Bones<'_>, layout: &mut Layout, rest: &Sample) -> bool {
    let (figure, mut all) = (bones.figure, pairs(bones, layout.top));
    let joints = |limb: &[NodeId]| {
        Vec::from_iter(
            limb.iter()
                .copied()
                .filter(|&own| figure[own].channels().len() > 0),
        )
    };
    let span = |pair: &Pair| {
        let own = joints(&pair.limbs[0]);
        own.first()
            .zip(own.last())
            .map_or(0.0, |(&first, &last)| bones.path_length(first, last))
    };
    let longest = all.iter().map(span).fold(0.0, f32::max);
    all.retain(|pair| span(pair) > 0.25 * longest);
    let start = |pair: &Pair| -> Vec3 {
        pair.limbs
            .iter()
            .flat_map(|own| joints(own).first().map(|&own| rest.position(own)))
            .sum()
    };
    let up = figure.up().vector();
    all.sort_by(|a, b| start(a).dot(up).total_cmp(&start(b).dot(up)));
    match <[Pair; 2]>::try_from(all) {
        Ok([legs, arms]) => {
            let is_upright = (start(&arms) - start(&legs)).normalize_or_zero().dot(up) > 0.7;
            (layout.legs, layout.arms) = (Some(legs), Some(arms));
            layout.head = layout.head.or_else(|| layout.unnamed_head(bones));
            is_upright
        }
        Err(all) => all.len() < 2,
    }
}
