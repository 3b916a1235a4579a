//! Says what a mistake is, and how to cure it, in words for someone who is learning the stack.

use glam::DMat4;

use super::calls::{PreciseCall, Selection, Source};
use super::candidates::Site;
use super::mistake::{Block, Hypothesis, Mistake, Reach, Scope, ShapeCalls};
use super::report::{Cause, Explanation};
use crate::figure::{Call, Figure, Motion, NodeId, Transform};

const AXES: [&str; 3] = ["X", "Y", "Z"];

/// The explanation for a cause that is no mistake in the traversal.
pub(super) fn without_mistake(cause: Cause, node: NodeId) -> Explanation {
    let is_rounding = cause == Cause::Rounding;
    let description = if is_rounding {
        "No difference is more than the printed digits, or single precision, can explain."
    } else {
        "The matrix holds a number that is not finite."
    };
    Explanation {
        cause,
        culprit: node,
        everywhere: is_rounding,
        explains_all: is_rounding,
        description: description.to_owned(),
        cure: cure(cause).to_owned(),
    }
}

pub(super) fn explain(hypothesis: &Hypothesis, site: &Site) -> Explanation {
    let (node, everywhere) = match hypothesis.scope {
        Scope::Node(node) | Scope::SiblingsFrom(node) => (node, false),
        Scope::Leaves | Scope::Everywhere => (site.chain[0], true),
    };
    let words = Words {
        figure: site.replay.frame.pose.figure(),
        node,
        calls: &site.replay.calls[node.index()],
    };
    let parent = words.figure[node].parent().unwrap_or(node);
    let culprit = match hypothesis.mistake {
        Mistake::StartsFrom(other) | Mistake::InheritedScale(other, _) => other,
        Mistake::ParentShape(_) => parent,
        Mistake::NoPop | Mistake::NoPushOrPop | Mistake::ShapeNotPopped(_) if everywhere => {
            site.order[site.order.len().saturating_sub(2)]
        }
        _ => node,
    };
    let (cause, what) = words.mistake(&hypothesis.mistake, culprit, site.chain[0]);
    let description = match (hypothesis.scope, cause) {
        (Scope::Leaves, _) => format!("At every node without children: {what}."),
        (Scope::Everywhere, Cause::Pop | Cause::Scale) => {
            format!("All through the figure: {what}.")
        }
        (Scope::Everywhere, _) => format!("At every node, {what}."),
        (_, Cause::Pop | Cause::Scale) => format!("{}{}.", what[..1].to_uppercase(), &what[1..]),
        _ => format!("At {}, {what}.", words.name(node)),
    };
    let cure = match hypothesis.mistake {
        Mistake::AngleUnit {
            is_too_large: true, ..
        } => "Multiply degrees by pi / 180 before sin, cos or glm::rotate.",
        Mistake::WrongParent(None) => {
            "Give world matrices: start each node from its parent's matrix, and not from the identity."
        }
        _ => cure(cause),
    };
    Explanation {
        cause,
        culprit,
        everywhere,
        explains_all: false,
        description,
        cure: cure.to_owned(),
    }
}

fn cure(cause: Cause) -> &'static str {
    match cause {
        Cause::Order => {
            "Make the calls as they are listed below. The last call is the first to act on a vertex."
        }
        Cause::Euler => {
            "Make the rotations as they are listed below, each with its own angle. Joints may differ in this."
        }
        Cause::Radians => {
            "Give degrees to a call that takes degrees, as glRotatef does, and convert each angle only once."
        }
        Cause::Sign => {
            "Use the numbers as they are listed below. A positive angle turns counter-clockwise when its axis points at you."
        }
        Cause::Transposed => {
            "Store and print matrices column after column, so that the position is in numbers 13 to 15."
        }
        Cause::Left => "Multiply on the right: top = top * call, and so world = parent * local.",
        Cause::Pop => "Give every push its pop: after a node's children, and after each shape.",
        Cause::Scale => {
            "Put a push and a pop around the shape's own calls, and take the node's matrix outside them."
        }
        Cause::Call => "Make all the calls that are listed below.",
        Cause::Parent => "Pop a node's matrix only after all its children are drawn.",
        Cause::View => {
            "Leave out the camera's view matrix, and keep the figure's own axes and unit."
        }
        Cause::Rounding => {
            "Print more digits, as %.9g does; use doubles far from the origin; or raise the tolerance."
        }
        Cause::NotFinite => {
            "Look for a division by zero, an axis of length 0, or a variable that is never set."
        }
    }
}

struct Words<'a> {
    figure: &'a Figure,
    node: NodeId,
    calls: &'a [PreciseCall],
}

impl Words<'_> {
    fn mistake(&self, mistake: &Mistake, culprit: NodeId, wrong: NodeId) -> (Cause, String) {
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
        let reach = |reach| {
            if reach == Reach::Children {
                ", and its children inherit it"
            } else {
                ""
            }
        };
        match *mistake {
            Mistake::Swapped(a, b) => (Order, format!("{} and {} are swapped", self.call(a), self.call(b))),
            Mistake::Permuted(ref order) => {
                let calls = Vec::from_iter(order.iter().map(|&index| self.call(index)));
                (Order, format!("the calls are made as {}", calls.join(", then ")))
            }
            Mistake::MadeFirst(calls) => (Order, format!("{} come before the other calls", self.selection(calls))),
            Mistake::MadeLast(calls) => (Order, format!("{} come after the other calls", self.selection(calls))),
            Mistake::Reversed(calls) => (Order, format!("{} are made in reverse", self.selection(calls))),
            Mistake::EulerOrder(calls, _) | Mistake::EulerPermuted(calls, _) => {
                (Euler, format!("the rotations are made {}", self.axes(mistake, calls)))
            }
            Mistake::EulerAxes(calls, _) => {
                (Euler, format!("the three angles are applied {}", self.axes(mistake, calls)))
            }
            Mistake::AngleUnit { calls, is_too_large, .. } => {
                let [given, taken, effect] = if is_too_large {
                    ["degrees", "radians", "far"]
                } else {
                    ["radians", "degrees", "little"]
                };
                let calls = self.selection(calls);
                (Radians, format!("{given} are given where {taken} are expected, in {calls}, which turns 57.3 times too {effect}"))
            }
            Mistake::Negated(calls) => (Sign, format!("the sign of {} is flipped", self.selection(calls))),
            Mistake::Mirrored(axis) => (Sign, format!("the {} axis is flipped, which mirrors the figure", AXES[axis])),
            Mistake::TransposedWorld(part, Reach::OutputOnly) => {
                (Transposed, format!("{}the world matrix is given row by row (row-major)", block(part)))
            }
            Mistake::TransposedWorld(part, Reach::Children) => {
                (Transposed, format!("{}the world matrix is transposed, and the children start from that", block(part)))
            }
            Mistake::TransposedLocal(part) => (Transposed, format!("{}the local matrix is transposed", block(part))),
            Mistake::TransposedCalls(calls) => {
                (Transposed, format!("rows and columns are exchanged in {}", self.selection(calls)))
            }
            Mistake::TransposedProduct(calls) => {
                (Transposed, format!("the product of {} is transposed", self.selection(calls)))
            }
            Mistake::LocalOnLeft => (Left, "the world matrix is local * parent".to_owned()),
            Mistake::CallsOnLeft(calls) => {
                (Left, format!("the product is call * top, for {}", self.selection(calls)))
            }
            Mistake::CallsOnLeftOfLocal => (Left, "the local matrix is built as call * local".to_owned()),
            Mistake::NoPop => {
                // A pop that is skipped on the way up from a limb's end leaves the same stack.
                let is_leaf = self.figure[culprit].children().is_empty();
                let below = if is_leaf { "" } else { " (or of a last child below it)" };
                (Pop, format!("the pop of {culprit_name}{below} is missing, so {wrong} does not start from its parent's matrix"))
            }
            Mistake::NoPushOrPop => {
                (Pop, format!("the push and the pop of {culprit_name} are missing, so its calls also move {wrong}"))
            }
            Mistake::ShapeNotPopped(_) => {
                (Pop, format!("the push for a shape of {culprit_name} is never popped, so {wrong} does not start from its parent's matrix"))
            }
            Mistake::StartsFrom(_) => {
                (Pop, format!("the matrix of {culprit_name} is not popped, so {own} starts from it"))
            }
            Mistake::ParentShape(matrix) => (Scale, format!(
                "{} of {culprit_name}, {}, leaks to its child {own}",
                shape(matrix.calls),
                factors(matrix.of(&self.figure[culprit]))
            )),
            Mistake::OwnShape(matrix, whom) => (Scale, format!(
                "{} of {own}, {}, is in the node's own matrix{}",
                shape(matrix.calls),
                factors(matrix.of(&self.figure[culprit])),
                reach(whom)
            )),
            Mistake::InheritedScale(_, matrix) => {
                (Scale, format!("a {} leaks from {culprit_name} to {own}", factors(matrix)))
            }
            Mistake::OwnScale(matrix, whom) => {
                (Scale, format!("an extra {} is in the matrix of {own}{}", factors(matrix), reach(whom)))
            }
            Mistake::LeftOut(calls) => (Cause::Call, format!("the program skips {}", self.selection(calls))),
            Mistake::WrongParent(Some(above)) => {
                (Cause::Parent, format!("the calls start from the matrix of {}, and not the parent's", self.name(above)))
            }
            Mistake::WrongParent(None) => (Cause::Parent, "the matrix is the local one".to_owned()),
            Mistake::View(_) => (Cause::View, "the matrix is the right one, moved by the same extra matrix. That may be a camera, other axes or another unit, or a fault in the root".to_owned()),
        }
    }

    fn name(&self, node: NodeId) -> String {
        format!("\"{}\"", self.figure[node].name())
    }

    /// A channel's name, or a call of the placement with its numbers.
    fn call(&self, index: usize) -> String {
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
