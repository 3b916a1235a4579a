//! Says what a mistake is, in words for someone who is learning the stack.

use glam::DMat4;

use super::calls::{PreciseCall, Selection, Source};
use super::mistake::{Block, Inheritance, Mistake, ShapeCalls};
use super::report::Cause;
use crate::figure::{Call, Figure, Motion, NodeId, Transform};

const AXES: [&str; 3] = ["X", "Y", "Z"];

/// The node at which a mistake is made, and its right calls.
pub(super) struct Words<'a> {
    pub(super) figure: &'a Figure,
    pub(super) node: NodeId,
    pub(super) calls: &'a [PreciseCall],
}

impl Words<'_> {
    /// The mistake's cause, and a clause that describes it. `wrong` is the first node that it spoils.
    pub(super) fn mistake(
        &self,
        mistake: &Mistake,
        culprit: NodeId,
        wrong: NodeId,
    ) -> (Cause, String) {
        use Cause::{Euler, Left, Order, Pop, Radians, Scale, Sign, Transposed};
        let (culprit_name, wrong, own) =
            (self.name(culprit), self.name(wrong), self.name(self.node));
        let block = |block| {
            if block == Block::Whole {
                ""
            } else {
                "the rotation in "
            }
        };
        let shape = |calls| match calls {
            ShapeCalls::Size | ShapeCalls::SizeAlongNode => "the size of a shape",
            ShapeCalls::OffsetAndSize | ShapeCalls::All => "the size and the offset of a shape",
        };
        let inheritance = |inheritance| {
            if inheritance == Inheritance::Children {
                ", and its children inherit it"
            } else {
                ""
            }
        };
        match *mistake {
            Mistake::Swapped(a, b) => (
                Order,
                format!("{} and {} are swapped", self.call(a), self.call(b)),
            ),
            Mistake::Permuted(ref order) => {
                let calls = Vec::from_iter(order.iter().map(|&index| self.call(index)));
                (
                    Order,
                    format!("the calls are made as {}", calls.join(", then ")),
                )
            }
            Mistake::MadeFirst(calls) => (
                Order,
                format!("{} come before the other calls", self.selection(calls)),
            ),
            Mistake::MadeLast(calls) => (
                Order,
                format!("{} come after the other calls", self.selection(calls)),
            ),
            Mistake::Reversed(calls) => (
                Order,
                format!("{} are made in reverse", self.selection(calls)),
            ),
            Mistake::EulerOrder(calls, _)
            | Mistake::EulerPermuted(calls, _)
            | Mistake::TriplePermuted(calls, _) => (
                Euler,
                format!("the rotations are made {}", self.axes(mistake, calls)),
            ),
            Mistake::EulerAxes(calls, _) => (
                Euler,
                format!("the three angles are applied {}", self.axes(mistake, calls)),
            ),
            Mistake::AngleUnit {
                calls,
                is_too_large,
                ..
            } => {
                let [given, taken, effect] = if is_too_large {
                    ["degrees", "radians", "far"]
                } else {
                    ["radians", "degrees", "little"]
                };
                let calls = self.selection(calls);
                (
                    Radians,
                    format!(
                        "{given} are given where {taken} are expected, in {calls}, which turns 57.3 times too {effect}"
                    ),
                )
            }
            Mistake::Negated(calls) => (
                Sign,
                format!("the sign of {} is flipped", self.selection(calls)),
            ),
            Mistake::Mirrored(axis) => (
                Sign,
                format!(
                    "the {} axis is flipped, which mirrors the figure",
                    AXES[axis]
                ),
            ),
            Mistake::TransposedWorld(part, Inheritance::OutputOnly) => (
                Transposed,
                format!(
                    "{}the world matrix is given row by row (row-major)",
                    block(part)
                ),
            ),
            Mistake::TransposedWorld(part, Inheritance::Children) => (
                Transposed,
                format!(
                    "{}the world matrix is transposed, and the children start from that",
                    block(part)
                ),
            ),
            Mistake::TransposedLocal(part) => (
                Transposed,
                format!("{}the local matrix is transposed", block(part)),
            ),
            Mistake::TransposedCalls(calls) => (
                Transposed,
                format!(
                    "rows and columns are exchanged in {}",
                    self.selection(calls)
                ),
            ),
            Mistake::TransposedProduct(calls) => (
                Transposed,
                format!("the product of {} is transposed", self.selection(calls)),
            ),
            Mistake::LocalOnLeft => (Left, "the world matrix is local * parent".to_owned()),
            Mistake::CallsOnLeft(calls) => (
                Left,
                format!("the product is call * top, for {}", self.selection(calls)),
            ),
            Mistake::CallsOnLeftOfLocal => {
                (Left, "the local matrix is built as call * local".to_owned())
            }
            Mistake::NoPop => {
                // A pop that is skipped on the way up from a limb's end leaves the same stack.
                let is_leaf = self.figure[culprit].children().is_empty();
                let below = if is_leaf {
                    ""
                } else {
                    " (or of a last child below it)"
                };
                (
                    Pop,
                    format!(
                        "the pop of {culprit_name}{below} is missing, so {wrong} does not start from its parent's matrix"
                    ),
                )
            }
            Mistake::NoPushOrPop => (
                Pop,
                format!(
                    "the push and the pop of {culprit_name} are missing, so its calls also move {wrong}"
                ),
            ),
            Mistake::ShapeNotPopped(_) => (
                Pop,
                format!(
                    "the push for a shape of {culprit_name} is never popped, so {wrong} does not start from its parent's matrix"
                ),
            ),
            Mistake::StartsFrom(_) => (
                Pop,
                format!("the matrix of {culprit_name} is not popped, so {own} starts from it"),
            ),
            Mistake::ParentShape(matrix) => (
                Scale,
                format!(
                    "{} of {culprit_name}, {}, leaks to its child {own}",
                    shape(matrix.calls),
                    factors(matrix.of(&self.figure[culprit]))
                ),
            ),
            Mistake::OwnShape(matrix, whom) => (
                Scale,
                format!(
                    "{} of {own}, {}, is in the node's own matrix{}",
                    shape(matrix.calls),
                    factors(matrix.of(&self.figure[culprit])),
                    inheritance(whom)
                ),
            ),
            Mistake::InheritedScale(_, matrix) => (
                Scale,
                format!("a {} leaks from {culprit_name} to {own}", factors(matrix)),
            ),
            Mistake::OwnScale(matrix, whom) => (
                Scale,
                format!(
                    "an extra {} is in the matrix of {own}{}",
                    factors(matrix),
                    inheritance(whom)
                ),
            ),
            Mistake::LeftOut(calls) => (
                Cause::Call,
                format!("the program skips {}", self.selection(calls)),
            ),
            Mistake::WrongParent(Some(above)) => (
                Cause::Parent,
                format!(
                    "the calls start from the matrix of {}, and not the parent's",
                    self.name(above)
                ),
            ),
            Mistake::WrongParent(None) => (Cause::Parent, "the matrix is the local one".to_owned()),
            Mistake::View(_) => (
                Cause::View,
                "every matrix is the right one times the same extra matrix".to_owned(),
            ),
            Mistake::Unit(factor) => (
                Cause::Unit,
                format!("every position is {} times the right one", factor as f32),
            ),
        }
    }

    pub(super) fn name(&self, node: NodeId) -> String {
        format!("\"{}\"", self.figure[node].name())
    }

    /// A channel's name, or a call of the placement with its numbers.
    pub(super) fn call(&self, index: usize) -> String {
        let node = &self.figure[self.node];
        match node.placement().get(index) {
            Some(&call) => format!("{:.4}", Call::Transform(call)),
            None => (node.channels().nth(index - node.placement().len())).map_or_else(
                || format!("call {}", index + 1),
                |id| self.figure.channel_name(id),
            ),
        }
    }

    fn selection(&self, selection: Selection) -> String {
        let kind = match selection.motion {
            Some(Motion::Rotate) => "rotations",
            Some(Motion::Translate) => "translations",
            Some(_) => "scales",
            None => "calls",
        };
        let calls = match (selection.index, selection.source) {
            (Some(index), _) => self.call(index),
            (None, None) => format!("the {kind}"),
            (None, Some(Source::Channels)) => format!("the {kind} of the channels"),
            (None, Some(Source::Placement)) => format!("the {kind} of the placement"),
        };
        match (selection.axis, selection.motion) {
            (None, _) => calls,
            (_, Some(Motion::Rotate)) if selection.index.is_some() => calls,
            (Some(axis), Some(Motion::Rotate)) => format!("{calls} about {}", AXES[axis]),
            (Some(axis), _) => format!("{} in {calls}", AXES[axis]),
        }
    }

    /// `about Z, Y, X in place of Z, X, Y`.
    fn axes(&self, mistake: &Mistake, rotations: Selection) -> String {
        let axes = |calls: &[PreciseCall]| {
            let [rotations, _] = rotations.split(calls);
            let names = rotations
                .iter()
                .map(|call| Some(AXES[call.coordinate_axis()?]));
            Some(names.collect::<Option<Vec<_>>>()?.join(", "))
        };
        match (axes(&mistake.edited(self.calls.to_vec())), axes(self.calls)) {
            (Some(found), Some(right)) if found != right => {
                format!("about {found} in place of {right}")
            }
            _ => "in another order".to_owned(),
        }
    }
}

/// The lengths of the axes of `matrix`, as `scale(0.3, 1, 0.3)`.
fn factors(matrix: DMat4) -> String {
    let lengths = [0, 1, 2].map(|axis| matrix.col(axis).length() as f32);
    format!("{:.3}", Call::Transform(Transform::Scale(lengths.into())))
}
