//! Matches joints by their names and their tree: all those of two figures with the same skeleton, and those
//! that two humanoids have left over.

use std::collections::{HashMap, HashSet};

use glam::{DMat3, DVec3};

use super::plan::{Bone, Given, Plan};
use crate::anatomy::{Stance, plain_names};
use crate::figure::{Figure, FigureKind, NodeId};
use crate::solve::task::Place;
use crate::solve::transfer::aligned;

/// Two figures have the same skeleton if this fraction of the smaller one's joints are matched, and their
/// bones and hinges have at least this mean cosine at rest.
const LEAST_MATCHED: f64 = 2.0 / 3.0;
const LEAST_AGREEMENT: f64 = 0.8;

/// The plan for two figures with the same skeleton. The error says how they differ.
pub(super) fn plan(stances: [&Stance; 2], given: &[Given]) -> Result<Plan, String> {
    let figures = stances.map(Stance::figure);
    let joints = figures.map(joints_of);
    let enough = LEAST_MATCHED * joints[0].len().min(joints[1].len()) as f64;
    let (mut pairs, mut role) = (with_given(namesakes(figures), given), "by name");
    if (pairs.len() as f64) < enough.max(1.0) {
        let same =
            same_tree(figures, &joints).ok_or_else(|| missing(figures[1], &joints[1], &pairs))?;
        (pairs, role) = (with_given(same, given), "by tree");
    }
    let bones = bones(figures, &pairs);
    let (alignment, agreement) = best_alignment(stances, &pairs, &bones);
    // Someone who pairs most of the joints by hand means it.
    if agreement < LEAST_AGREEMENT && 2 * given.len() < pairs.len() {
        return Err(format!(
            "their joints match {role}, but point in other directions"
        ));
    }
    let length = |at: usize| -> f64 {
        let world = &stances[at].world;
        let length = |[from, to]: &[[NodeId; 2]; 2]| {
            world.position(from[at]).distance(world.position(to[at]))
        };
        bones.iter().map(length).sum()
    };
    let scale = Some(length(0) / length(1)).filter(|own| own.is_normal());
    let turn = figures[1].up().turn_to(figures[0].up());
    let mut plan = Plan::new(stances, alignment, turn, scale.unwrap_or(1.0));
    let bases = figures.map(|own| own.depth_first().find(|&joint| own.is_free_root(joint)));
    if let [Some(target), Some(source)] = bases
        && !pairs.iter().any(|own| own[0] == target || own[1] == source)
    {
        plan.copy("base", [target, source], true, |own| own);
    }
    let mut ends = HashMap::<NodeId, Vec<[NodeId; 2]>>::new();
    (bones.iter()).for_each(|&[from, to]| ends.entry(from[0]).or_default().push(to));
    for pair in pairs {
        let is_given = given.iter().any(|own| own.target == pair[0]);
        let are_balls = (0..2).all(|at| figures[at].rotations_of(pair[at]).count() >= 3);
        let directions = match ends.get(&pair[0]).map(Vec::as_slice) {
            Some([end]) if are_balls => {
                [0, 1].map(|at| stances[at].world.direction(pair[at], end[at]))
            }
            _ => [DVec3::ZERO; 2],
        };
        let role = if is_given { "as given" } else { role };
        plan.copy(role, pair, true, |above| aligned(above, directions));
    }
    plan.measured.extend(bones.iter().map(|[from, to]| Bone {
        name: figures[0][from[0]].name().to_owned(),
        ends: [0, 1].map(|at| [from, to].map(|end| Place::At(end[at].into()))),
        weight: 0.0,
    }));
    Ok(plan)
}

/// Adds the joints that `plan` leaves out, and that have the same name and the same matched joint
/// above them in both figures: eyes, twist bones, tails.
pub(super) fn add_left_over(plan: &mut Plan, given: &[Given]) {
    let solved = plan.groups.iter().flat_map(|own| &own.joints);
    let solved: HashSet<NodeId> = solved.copied().collect();
    let mut used: HashSet<NodeId> = plan.matched.values().map(|own| own.0).collect();
    for [target, source] in namesakes(plan.figures()) {
        let is_given = given.iter().any(|own| own.target == target);
        let above = plan.figures()[1]
            .path_to_root(source)
            .skip(1)
            .find(|own| used.contains(own));
        let fits = !used.contains(&source) && plan.matched_above(target).map(|own| own.0) == above;
        if fits && !is_given && !solved.contains(&target) && !plan.matched.contains_key(&target) {
            plan.copy("by name", [target, source], false, |above| above);
            used.insert(source);
        }
    }
}

/// The nodes that move, parents first. A robot's base is not one of its joints.
fn joints_of(figure: &Figure) -> Vec<NodeId> {
    let base = (figure.base_joint()).filter(|&own| figure.kind_at(own) == FigureKind::Machine);
    let is_joint = |&node: &NodeId| figure[node].channels().len() > 0 && Some(node) != base;
    figure.depth_first().filter(is_joint).collect()
}

/// The joints that have the same name, apart from case, separators and a prefix. Those that would
/// hang from different joints are left out.
fn namesakes(figures: [&Figure; 2]) -> Vec<[NodeId; 2]> {
    let ([targets, sources], names) = (figures.map(joints_of), figures.map(plain_names));
    let plain = sources
        .iter()
        .map(|&own| (names[1][own.index()].as_str(), own));
    let exact = sources.iter().map(|&own| (figures[1][own].name(), own));
    let (plain, exact): (HashMap<_, _>, HashMap<_, _>) = (plain.collect(), exact.collect());
    let (mut matched, mut pairs) = (HashMap::new(), Vec::new());
    for target in targets {
        let named = exact.get(figures[0][target].name());
        let named = named.or_else(|| plain.get(names[0][target.index()].as_str()));
        let above = figures[0]
            .path_to_root(target)
            .find_map(|own| matched.get(&own).copied());
        if let Some(&source) = named
            && above.is_none_or(|own| own != source && figures[1].is_within(source, own))
        {
            matched.insert(target, source);
            pairs.push([target, source]);
        }
    }
    pairs
}

/// `pairs` with the user's in place of any for the same target joints, in the order of those.
fn with_given(mut pairs: Vec<[NodeId; 2]>, given: &[Given]) -> Vec<[NodeId; 2]> {
    if !given.is_empty() {
        pairs.retain(|pair| given.iter().all(|own| own.target != pair[0]));
        pairs.extend(
            given
                .iter()
                .filter_map(|own| Some([own.target, own.source?])),
        );
        pairs.sort_unstable();
    }
    pairs
}

/// The `joints` in their order, if the two trees branch alike and have the same kinds of joint.
fn same_tree(figures: [&Figure; 2], joints: &[Vec<NodeId>; 2]) -> Option<Vec<[NodeId; 2]>> {
    let [target, source] = [0, 1].map(|at| {
        let figure = figures[at];
        let indices: HashMap<NodeId, usize> = joints[at].iter().copied().zip(0..).collect();
        let shape = |&joint: &NodeId| {
            let parent = figure
                .path_to_root(joint)
                .skip(1)
                .find_map(|own| indices.get(&own));
            (parent.copied(), figure.rotations_of(joint).count())
        };
        Vec::from_iter(joints[at].iter().map(shape))
    });
    let pairs = joints[0].iter().zip(&joints[1]).map(|(&a, &b)| [a, b]);
    (target == source && !target.is_empty()).then(|| pairs.collect())
}

fn missing(source: &Figure, joints: &[NodeId], pairs: &[[NodeId; 2]]) -> String {
    const LISTED: usize = 6;
    let matched: HashSet<NodeId> = pairs.iter().map(|own| own[1]).collect();
    let absent = joints.iter().filter(|own| !matched.contains(own));
    let names: Vec<&str> = absent.map(|&own| source[own].name()).collect();
    let listed = names[..names.len().min(LISTED)].join(", ");
    match names.len() {
        0 => "one of them has no joints".to_owned(),
        1..=LISTED => format!("the figure has nothing for the motion's {listed}"),
        count => format!(
            "the figure has nothing for the motion's {listed} and {} more",
            count - LISTED
        ),
    }
}

/// Each pair with the pair above it: that one first.
fn bones(figures: [&Figure; 2], pairs: &[[NodeId; 2]]) -> Vec<[[NodeId; 2]; 2]> {
    let by_target: HashMap<NodeId, [NodeId; 2]> = pairs.iter().map(|&own| (own[0], own)).collect();
    let bone = |&pair: &[NodeId; 2]| {
        let mut above = figures[0].path_to_root(pair[0]).skip(1);
        Some([*above.find_map(|own| by_target.get(&own))?, pair])
    };
    pairs.iter().filter_map(bone).collect()
}

/// Of the 24 turns that take coordinate axes to coordinate axes, the one that best lays the target's
/// bones and hinges on the source's, and the mean cosine that it leaves.
fn best_alignment(
    stances: [&Stance; 2],
    pairs: &[[NodeId; 2]],
    bones: &[[[NodeId; 2]; 2]],
) -> (DMat3, f64) {
    let both = |vector: &dyn Fn(usize) -> Option<DVec3>| Some([vector(0)?, vector(1)?]);
    let hinge = |pair: &[NodeId; 2]| {
        both(&|at| stances[at].world.hinge_axis(stances[at].figure(), pair[at]))
    };
    let bone = |[from, to]: &[[NodeId; 2]; 2]| {
        both(&|at| {
            stances[at]
                .world
                .direction(from[at], to[at])
                .try_normalize()
        })
    };
    let hinges: Vec<[DVec3; 2]> = pairs.iter().filter_map(hinge).collect();
    let bones: Vec<[DVec3; 2]> = bones.iter().filter_map(bone).collect();
    let agreement = |turn: DMat3| {
        let cosine = |&[target, source]: &[DVec3; 2]| (turn * target).dot(source);
        let cosines = bones
            .iter()
            .map(cosine)
            .chain(hinges.iter().map(|own| cosine(own).abs()));
        cosines.clone().sum::<f64>() / cosines.count() as f64
    };
    let usual = DMat3::from_quat(stances[0].figure().up().turn_to(stances[1].figure().up()));
    let axes = || DVec3::AXES.into_iter().flat_map(|own| [own, -own]);
    let turns = axes().flat_map(|x| axes().map(move |y| DMat3::from_cols(x, y, x.cross(y))));
    let turns = turns.filter(|own| own.determinant() > 0.5);
    // Another turn must be clearly better than the one that the files' up axes imply.
    turns.fold((usual, agreement(usual)), |best, turn| {
        if agreement(turn) > best.1 + 0.05 {
            (turn, agreement(turn))
        } else {
            best
        }
    })
}
