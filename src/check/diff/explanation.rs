//! Turns a mistake that fits into an explanation: who is at fault, and what the cure is.

use super::candidates::Site;
use super::mistake::{Hypothesis, Mistake, Scope};
use super::report::{Cause, Explanation};
use super::wording::Words;
use crate::figure::NodeId;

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
    let sentence = match cause {
        // These name their own nodes, or are about the whole figure.
        Cause::Pop | Cause::Scale | Cause::View | Cause::Unit => {
            format!("{}{}.", what[..1].to_uppercase(), &what[1..])
        }
        _ => format!("At {}, {what}.", words.name(node)),
    };
    let description = match (hypothesis.scope, cause) {
        (_, Cause::View | Cause::Unit) | (Scope::Node(_) | Scope::SiblingsFrom(_), _) => sentence,
        (Scope::Leaves, _) => sentence + " Every node without children has the same mistake.",
        (Scope::Everywhere, _) => sentence + " The other nodes have the same mistake.",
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
            "Leave out the camera's view matrix, keep the figure's own axes, and check the calls of the root."
        }
        Cause::Unit => "Keep the unit of length that the figure's file has.",
        Cause::Rounding => {
            "Print more digits, as %.9g does; use doubles far from the origin; or raise the tolerance."
        }
        Cause::NotFinite => {
            "Look for a division by zero, an axis of length 0, or a variable that is never set."
        }
    }
}
