//! Lists the ways to get one node's own calls wrong.

use super::calls::{PreciseCall, Selection, Source};
use super::mistake::{Block, Inheritance, Mistake};
use crate::figure::Motion;

/// The most calls, shapes, siblings or ancestors of one node that are tried one by one.
pub(super) const MOST_TRIED: usize = 16;
/// Every order is tried of up to this many calls. Of more, only one call is moved.
const MOST_PERMUTED: usize = 5;

const SOURCES: [Option<Source>; 3] = [None, Some(Source::Channels), Some(Source::Placement)];
const AXES: [Option<usize>; 4] = [None, Some(0), Some(1), Some(2)];

/// The mistakes that may be made at one node or at all of them.
pub(super) fn in_calls(calls: &[PreciseCall]) -> Vec<Mistake> {
    [in_rotations(calls), in_order(calls), in_matrices(calls)].concat()
}

pub(super) fn every(motion: Motion) -> Selection {
    Selection {
        motion: Some(motion),
        ..Selection::default()
    }
}

fn by_source(selection: Selection) -> [Selection; 3] {
    SOURCES.map(|source| Selection {
        source,
        ..selection
    })
}

fn by_axis(selection: Selection) -> [Selection; 4] {
    AXES.map(|axis| Selection { axis, ..selection })
}

pub(super) fn singly(calls: &[PreciseCall]) -> impl Iterator<Item = Selection> + Clone {
    let calls = calls.iter().enumerate().take(MOST_TRIED);
    calls.map(|(index, call)| Selection {
        index: Some(index),
        motion: call.motion(),
        ..Selection::default()
    })
}

/// All the calls, or those of one kind, each also from only the channels or only the placement.
pub(super) fn groups() -> impl Iterator<Item = Selection> + Clone {
    let kinds = [Motion::Rotate, Motion::Translate, Motion::Scale].map(every);
    [Selection::default()]
        .into_iter()
        .chain(kinds)
        .flat_map(by_source)
}

fn in_rotations(calls: &[PreciseCall]) -> Vec<Mistake> {
    let (mut mistakes, rotations) = (Vec::new(), by_source(every(Motion::Rotate)));
    for euler in [
        Mistake::EulerOrder,
        Mistake::EulerPermuted,
        Mistake::TriplePermuted,
        Mistake::EulerAxes,
    ] {
        for order in permutations(3) {
            mistakes.extend(rotations.map(|own| euler(own, [order[0], order[1], order[2]])));
        }
    }
    let single = singly(calls).filter(|own| own.motion == Some(Motion::Rotate));
    for calls in (rotations.into_iter().flat_map(by_axis)).chain(single) {
        for (is_too_large, is_wrapped) in
            [(true, false), (false, false), (true, true), (false, true)]
        {
            mistakes.push(Mistake::AngleUnit {
                calls,
                is_too_large,
                is_wrapped,
            });
        }
    }
    mistakes
}

fn in_order(calls: &[PreciseCall]) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for b in 0..calls.len().min(MOST_TRIED) {
        mistakes.extend((0..b).map(|a| Mistake::Swapped(a, b)));
    }
    for reorder in [Mistake::MadeFirst, Mistake::MadeLast, Mistake::Reversed] {
        mistakes.extend(groups().map(reorder));
    }
    mistakes
}

fn in_matrices(calls: &[PreciseCall]) -> Vec<Mistake> {
    let selections = singly(calls).chain(groups());
    let signs = selections.clone().flat_map(by_axis).map(Mistake::Negated);
    let mut mistakes = Vec::from_iter(signs);
    for block in [Block::Whole, Block::Rotation] {
        let inheritances = [Inheritance::OutputOnly, Inheritance::Children];
        mistakes
            .extend(inheritances.map(|inheritance| Mistake::TransposedWorld(block, inheritance)));
        mistakes.push(Mistake::TransposedLocal(block));
    }
    mistakes.extend(selections.clone().map(Mistake::TransposedCalls));
    mistakes.extend(by_source(every(Motion::Rotate)).map(Mistake::TransposedProduct));
    mistakes.extend((0..3).map(Mistake::Mirrored));
    mistakes.push(Mistake::LocalOnLeft);
    mistakes.extend(groups().chain(singly(calls)).map(Mistake::CallsOnLeft));
    mistakes.push(Mistake::CallsOnLeftOfLocal);
    mistakes
}

pub(super) fn permuted(count: usize) -> Vec<Mistake> {
    let moved = |from: usize, to: usize| {
        let mut order = Vec::from_iter((0..count).filter(|&index| index != from));
        order.insert(to, from);
        order
    };
    let orders = match count {
        ..=MOST_PERMUTED => permutations(count),
        _ if count > MOST_TRIED => Vec::new(),
        _ => Vec::from_iter((0..count * count).map(|pair| moved(pair / count, pair % count))),
    };
    orders.into_iter().map(Mistake::Permuted).collect()
}

/// Every order of the numbers below `count`.
fn permutations(count: usize) -> Vec<Vec<usize>> {
    let Some(last) = count.checked_sub(1) else {
        return vec![Vec::new()];
    };
    let mut orders = Vec::new();
    for shorter in permutations(last) {
        orders.extend(
            (0..count)
                .rev()
                .map(|at| [&shorter[..at], &[last], &shorter[at..]].concat()),
        );
    }
    orders
}
