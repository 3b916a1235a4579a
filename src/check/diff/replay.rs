//! The traversal, with a mistake made on purpose.

use glam::DMat4;

use super::calls::{PreciseCall, product};
use super::frame::Frame;
use super::mistake::{Hypothesis, Inheritance, Mistake};
use crate::figure::{Node, NodeId};

/// A frame with each node's calls and local matrix, at its index, since many replays need them.
pub(super) struct Replay<'a> {
    pub(super) frame: &'a Frame,
    pub(super) calls: Vec<Vec<PreciseCall>>,
    pub(super) locals: Vec<DMat4>,
}

impl<'a> Replay<'a> {
    pub(super) fn new(frame: &'a Frame) -> Self {
        let nodes = frame.pose.figure().nodes().iter();
        let calls = Vec::from_iter(nodes.map(|node| PreciseCall::all_of(node.id(), &frame.pose)));
        Self {
            frame,
            locals: calls.iter().map(|own| product(own)).collect(),
            calls,
        }
    }

    /// The world matrices that a program with this mistake would print, at each node's index.
    /// `order` is the traversal's, and may stop early.
    pub(super) fn run(&self, hypothesis: &Hypothesis, order: &[NodeId]) -> Vec<DMat4> {
        let figure = self.frame.pose.figure();
        let mistake_at = |node: &Node| {
            Some(&hypothesis.mistake).filter(|_| hypothesis.scope.contains(node, figure))
        };
        let mut printed = vec![DMat4::IDENTITY; figure.nodes().len()];
        let mut top = match hypothesis.mistake {
            Mistake::View(view) => view,
            _ => DMat4::IDENTITY,
        };
        // The matrices that were pushed, and the nodes whose pops are still to come.
        let (mut saved, mut open) = (Vec::new(), Vec::new());
        for node in order.iter().map(|&id| &figure[id]) {
            while let Some(done) = open.pop_if(|last| Some(*last) != node.parent()) {
                let mistake = mistake_at(&figure[done]);
                if !matches!(mistake, Some(Mistake::NoPop | Mistake::NoPushOrPop)) {
                    top = saved.pop().unwrap_or(top);
                }
            }
            open.push(node.id());
            let (index, mistake) = (node.id().index(), mistake_at(node));
            if !matches!(mistake, Some(Mistake::NoPushOrPop)) {
                saved.push(top);
            }
            let Some(mistake) = mistake else {
                top *= self.locals[index];
                printed[index] = top;
                continue;
            };

            // What goes wrong before the node's calls, in them, and after them.
            top = match (mistake, node.parent()) {
                (Mistake::StartsFrom(other) | Mistake::WrongParent(Some(other)), _) => {
                    printed[other.index()]
                }
                (Mistake::WrongParent(None), _) => DMat4::IDENTITY,
                (Mistake::ParentShape(shape), Some(parent)) => top * shape.of(&figure[parent]),
                (Mistake::InheritedScale(_, scale), _) => top * *scale,
                _ => top,
            };
            top = mistake.apply(top, &self.calls[index]);
            let (output, inheritance) = match *mistake {
                Mistake::TransposedWorld(block, inheritance) => {
                    (block.transposed(top), inheritance)
                }
                Mistake::OwnShape(shape, inheritance) => (top * shape.of(node), inheritance),
                Mistake::OwnScale(scale, inheritance) => (top * scale, inheritance),
                Mistake::Unit(factor) => {
                    let w_axis = (top.w_axis * factor).with_w(1.0);
                    (DMat4 { w_axis, ..top }, Inheritance::OutputOnly)
                }
                _ => (top, Inheritance::OutputOnly),
            };
            printed[index] = output;
            if inheritance == Inheritance::Children {
                top = output;
            }
            if let Mistake::ShapeNotPopped(shape) = mistake {
                for matrix in shape.each(node) {
                    saved.push(top);
                    top *= matrix;
                }
            }
        }
        printed
    }
}
