//! Chooses among the mistakes that could make a node wrong.
//!
//! A mistake fits if it gives the node's wrong matrix. Several often do: a rotation about one axis
//! is the same transposed as negated. The other nodes and the other frames then decide.

use glam::DMat4;
use rayon::prelude::*;

use super::candidates::Site;
use super::explanation::{explain, without_mistake};
use super::frame::{Frame, Verdict};
use super::hint::hint;
use super::mistake::{Hypothesis, Mistake, Scope};
use super::replay::Replay;
use super::report::{Cause, Explanation, WrongNode};
use crate::figure::{NodeId, Space};

/// How much of the node's error a mistake may leave unexplained. With a wide tolerance, many
/// mistakes would otherwise fit by chance.
const MOST_LEFT: f64 = 0.5;
/// The same, for a mistake that is made in only some of the frames.
const MOST_LEFT_IF_OCCASIONAL: f64 = 0.02;

/// How well a hypothesis gives the other side's matrices.
struct Fit {
    hypothesis: Hypothesis,
    /// How many matrices it does not give.
    misses: usize,
    /// Its largest error among the rest, as a multiple of the tolerance.
    residual: f64,
}

/// Describes `node`, which is wrong in `frame`. The `others` are more frames to try causes on.
/// `None` if the frame lacks the node.
pub(super) fn diagnose(node: NodeId, frame: &Frame, others: &[&Frame]) -> Option<WrongNode> {
    let (figure, found) = (frame.pose.figure(), frame.found[node.index()]?);
    let parent = frame.given_parent(node);
    let chain = Vec::from_iter((figure.path_to_root(node)).take_while(|&own| Some(own) != parent));
    let explanations = if !found.matrix.is_finite() {
        vec![without_mistake(Cause::NotFinite, node)]
    } else if found.verdict == Verdict::Rounded {
        vec![without_mistake(Cause::Rounding, node)]
    } else {
        explanations(&chain, frame, others)
    };

    let mut calls = Vec::new();
    for node in chain.iter().rev().map(|&id| &figure[id]) {
        calls.extend(node.placement().iter().map(|&call| (call, None)));
        calls.extend(
            (node.channels()).map(|id| (figure[id].transform(frame.pose.get(id)), Some(id))),
        );
    }
    let world = frame.pose.matrices_in(Space::World);
    // The parent is right, so the expected matrix stands for it, with more digits.
    let parent_to_world = parent.map_or(DMat4::IDENTITY, |own| world[own.index()]);
    let world_to_parent = parent_to_world.inverse();
    let found_local = world_to_parent * found.matrix;
    let hint = (explanations.is_empty() && chain.len() == 1)
        .then(|| hint(node, frame, parent_to_world, found_local));
    Some(WrongNode {
        node,
        parent,
        frame: frame.moment.frame,
        time: frame.moment.time,
        distance: found.distance,
        degrees: found.degrees,
        expected_local: world_to_parent * world[node.index()],
        found_local,
        calls,
        explanations,
        hint: hint.flatten(),
        others: Vec::new(),
    })
}

/// The best explanation for each cause that fits `chain[0]`, the likeliest first.
fn explanations(chain: &[NodeId], frame: &Frame, others: &[&Frame]) -> Vec<Explanation> {
    let (figure, node) = (frame.pose.figure(), chain[0]);
    let frames = [frame].into_iter().chain(others.iter().copied());
    let replays: Vec<Replay> = frames.map(Replay::new).collect();
    let order: Vec<NodeId> = figure.depth_first().collect();
    let visited = order.iter().take_while(|&&own| own != node).count() + 1;
    let site = Site {
        replay: &replays[0],
        order: &order[..visited],
        chain,
    };
    let test = |hypotheses: Vec<Hypothesis>| -> Vec<Fit> {
        // Most hypotheses fail at the node in the first frame, which is quick to see.
        let plausible = hypotheses.into_par_iter().filter(|hypothesis| {
            let printed = site.replay.run(hypothesis, site.order);
            error(frame, node, &printed).is_some_and(|error| error <= 1.0)
        });
        let fits = plausible.filter_map(|hypothesis| fit(hypothesis, node, &replays, &order));
        fits.collect()
    };
    let mut fits = test(site.usual_mistakes());
    if fits.iter().all(|fit| fit.misses > 0) {
        fits.extend(test(site.other_mistakes()));
    }
    // Any one matrix is the right one times something, so these count only if they hold for all.
    fits.retain(|fit| {
        !matches!(fit.hypothesis.mistake, Mistake::View(_) | Mistake::Unit(_))
            || fit.misses == 0 && frame.found.iter().flatten().count() > 1
    });

    // If some explain everything, the rest are ruled out, and so are those that do it less exactly.
    let complete = fits.iter().filter(|fit| fit.misses == 0);
    if let Some(least) = complete.map(|fit| fit.residual).reduce(f64::min) {
        fits.retain(|fit| fit.misses == 0 && fit.residual <= 2.0 * least + 0.05);
    }
    fits.sort_by_key(|fit| fit.misses);
    let mut explanations = Vec::<Explanation>::new();
    for fit in fits {
        let mut explanation = explain(&fit.hypothesis, &site);
        explanation.explains_all = fit.misses == 0;
        if explanations
            .iter()
            .all(|own| own.cause != explanation.cause)
        {
            explanations.push(explanation);
        }
    }
    explanations
}

/// How far the other side's matrix for `node` is from the `printed` one, if it has the node.
fn error(frame: &Frame, node: NodeId, printed: &[DMat4]) -> Option<f64> {
    let found = frame.found[node.index()]?.matrix;
    Some(
        frame
            .limits
            .error_beyond_rounding(printed[node.index()], found),
    )
}

/// `None` unless the hypothesis gives the matrix of `node` in all the frames in which that is wrong.
fn fit(hypothesis: Hypothesis, node: NodeId, replays: &[Replay], order: &[NodeId]) -> Option<Fit> {
    let (mut misses, mut residual) = (0, 0.0_f64);
    let (mut most_left, mut is_occasional) = (0.0_f64, false);
    let is_everywhere = hypothesis.scope == Scope::Everywhere;
    for replay in replays {
        let (frame, printed) = (replay.frame, replay.run(&hypothesis, order));
        if let (Some(found), Some(left)) = (frame.found[node.index()], error(frame, node, &printed))
        {
            if found.verdict != Verdict::Wrong {
                is_occasional |= left > 1.0;
            } else if left > 1.0 {
                return None;
            } else {
                most_left = most_left.max(left / found.error);
            }
        }
        for &own in order {
            match error(frame, own, &printed) {
                None => {}
                Some(error @ ..=1.0) => residual = residual.max(error),
                // A mistake is not made everywhere if it would spoil a node that is right.
                Some(_) if is_everywhere && frame.verdict(own) != Verdict::Wrong => return None,
                Some(_) => misses += 1,
            }
        }
    }
    let allowed = if is_occasional {
        MOST_LEFT_IF_OCCASIONAL
    } else {
        MOST_LEFT
    };
    (most_left <= allowed).then_some(Fit {
        hypothesis,
        misses,
        residual,
    })
}
