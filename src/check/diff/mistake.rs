//! The mistakes that people make in a traversal, and what each does to a node's matrix.

use glam::{DMat3, DMat4, DVec3, DVec4};

use super::calls::{Operation, PreciseCall, Selection, product};
use crate::figure::{Figure, Node, NodeId};
use crate::shape::Shape;

/// A mistake, and the nodes at which it is made.
#[derive(Clone)]
pub(super) struct Hypothesis {
    pub(super) mistake: Mistake,
    pub(super) scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Node(NodeId),
    /// A node and the siblings after it.
    SiblingsFrom(NodeId),
    Leaves,
    Everywhere,
}

impl Scope {
    pub(super) fn contains(self, node: &Node, figure: &Figure) -> bool {
        match self {
            Self::Node(own) => own == node.id(),
            Self::SiblingsFrom(first) => {
                figure[first].parent() == node.parent() && first <= node.id()
            }
            Self::Leaves => node.children().is_empty(),
            Self::Everywhere => true,
        }
    }
}

#[derive(Clone)]
pub(super) enum Mistake {
    Swapped(usize, usize),
    /// The indices of the calls, as they are made.
    Permuted(Vec<usize>),
    MadeFirst(Selection),
    MadeLast(Selection),
    Reversed(Selection),

    /// The rotations are made in this order of their axes.
    EulerOrder(Selection, [usize; 3]),
    /// The first, second and third rotation are made in this order.
    EulerPermuted(Selection, [usize; 3]),
    /// The same, but only where there are exactly three.
    TriplePermuted(Selection, [usize; 3]),
    /// The angles keep their order, and go to these axes.
    EulerAxes(Selection, [usize; 3]),

    AngleUnit {
        calls: Selection,
        /// Degrees are taken for radians. Otherwise radians are taken for degrees.
        is_too_large: bool,
        /// Whether whole turns are removed first, as in a trace.
        is_wrapped: bool,
    },

    Negated(Selection),
    /// This axis points the other way, as in left-handed coordinates.
    Mirrored(usize),

    TransposedWorld(Block, Inheritance),
    TransposedLocal(Block),
    /// Each call's own matrix.
    TransposedCalls(Selection),
    /// The product of some rotations.
    TransposedProduct(Selection),

    LocalOnLeft,
    /// Each call is multiplied on the left of the top of the stack.
    CallsOnLeft(Selection),
    /// Each call is multiplied on the left of the node's earlier calls.
    CallsOnLeftOfLocal,

    NoPop,
    NoPushOrPop,
    ShapeNotPopped(ShapeMatrix),
    /// The node starts from the matrix of an earlier node that is not above it.
    StartsFrom(NodeId),

    ParentShape(ShapeMatrix),
    OwnShape(ShapeMatrix, Inheritance),
    /// A scale, perhaps with an offset, that is left over from this other node.
    InheritedScale(NodeId, DMat4),
    OwnScale(DMat4, Inheritance),

    LeftOut(Selection),
    /// The node starts from the matrix of a node above its parent, or from the identity.
    WrongParent(Option<NodeId>),
    /// The stack holds this matrix before the traversal begins.
    View(DMat4),
    /// Every position is multiplied by this factor.
    Unit(f64),
}

/// The part of a matrix that is transposed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Block {
    Whole,
    Rotation,
}

impl Block {
    pub(super) fn transposed(self, matrix: DMat4) -> DMat4 {
        match self {
            Self::Whole => matrix.transpose(),
            Self::Rotation => DMat4 {
                w_axis: matrix.w_axis,
                ..DMat4::from_mat3(DMat3::from_mat4(matrix).transpose())
            },
        }
    }
}

/// Who gets a world matrix that was changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inheritance {
    OutputOnly,
    Children,
}

/// The calls that draw some of a node's shapes.
#[derive(Clone, Copy)]
pub(super) struct ShapeMatrix {
    pub(super) shapes: Shapes,
    pub(super) calls: ShapeCalls,
}

#[derive(Clone, Copy)]
pub(super) enum Shapes {
    One(usize),
    Last,
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ShapeCalls {
    Size,
    /// The size as a rig gives it, which differs for a shape that is turned.
    SizeAlongNode,
    OffsetAndSize,
    All,
}

impl ShapeMatrix {
    pub(super) fn each(self, node: &Node) -> impl Iterator<Item = DMat4> {
        let all = node.shapes();
        let picked = match self.shapes {
            Shapes::One(index) => all.get(index..=index).unwrap_or_default(),
            Shapes::Last => &all[all.len().saturating_sub(1)..],
            Shapes::All => all,
        };
        picked.iter().map(move |shape| self.calls.matrix(shape))
    }

    pub(super) fn of(self, node: &Node) -> DMat4 {
        self.each(node).product()
    }
}

impl ShapeCalls {
    fn matrix(self, shape: &Shape) -> DMat4 {
        let scale = |factors: DVec3| DMat4::from_diagonal(factors.extend(1.0));
        let (placement, size) = (shape.shape_to_node.as_dmat4(), shape.size.as_dvec3());
        let along_node = scale(DMat3::from_mat4(placement).abs() * size);
        match self {
            Self::Size => scale(size),
            Self::SizeAlongNode => along_node,
            Self::OffsetAndSize => {
                DMat4::from_translation(placement.w_axis.truncate()) * along_node
            }
            Self::All => placement * scale(size),
        }
    }
}

impl Mistake {
    /// The top of the stack after a node's `calls`, if it was `top` before them.
    pub(super) fn apply(&self, top: DMat4, calls: &[PreciseCall]) -> DMat4 {
        match *self {
            Self::Mirrored(axis) => {
                let mirror = DMat4::from_diagonal(DVec4::ONE - 2.0 * DVec4::AXES[axis]);
                top * mirror * product(calls) * mirror
            }
            Self::TransposedLocal(block) => top * block.transposed(product(calls)),
            Self::LocalOnLeft => product(calls) * top,
            Self::CallsOnLeft(selection) => {
                calls.iter().enumerate().fold(top, |top, (index, call)| {
                    if selection.contains(index, call) {
                        call.matrix() * top
                    } else {
                        top * call.matrix()
                    }
                })
            }
            _ => top * product(&self.edited(calls.to_vec())),
        }
    }

    /// The calls that are made in place of the right ones.
    pub(super) fn edited(&self, mut calls: Vec<PreciseCall>) -> Vec<PreciseCall> {
        match *self {
            Self::Swapped(a, b) if a.max(b) < calls.len() => calls.swap(a, b),
            Self::Permuted(ref order) => calls = order.iter().map(|&index| calls[index]).collect(),
            Self::MadeFirst(selection) => calls = selection.split(&calls).concat(),
            Self::MadeLast(selection) => {
                let [selected, others] = selection.split(&calls);
                calls = [others, selected].concat();
            }
            Self::LeftOut(selection) => [_, calls] = selection.split(&calls),
            Self::Reversed(selection) => selection.edit(&mut calls, <[_]>::reverse),
            Self::CallsOnLeftOfLocal => calls.reverse(),
            Self::EulerOrder(selection, axes) => selection.edit(&mut calls, |rotations| {
                rotations.sort_by_key(|call| {
                    (axes.iter()).position(|&axis| Some(axis) == call.coordinate_axis())
                });
            }),
            Self::EulerPermuted(selection, order) => selection.edit(&mut calls, |rotations| {
                let permuted = order.map(|index| rotations.get(index).copied());
                for (slot, call) in rotations.iter_mut().zip(permuted.into_iter().flatten()) {
                    *slot = call;
                }
            }),
            Self::TriplePermuted(selection, order) if selection.indices(&calls).len() == 3 => {
                calls = Self::EulerPermuted(selection, order).edited(calls);
            }
            Self::EulerAxes(selection, axes) => selection.edit(&mut calls, |rotations| {
                let is_triple = rotations.len() == 3;
                for (call, axis) in rotations.iter_mut().zip(axes).filter(|_| is_triple) {
                    if let Operation::Rotate(_, own) = &mut call.operation {
                        *own = DVec3::AXES[axis];
                    }
                }
            }),
            Self::AngleUnit {
                calls: selection,
                is_too_large,
                is_wrapped,
            } => selection.map(&mut calls, |call| {
                let Operation::Rotate(angle, axis) = call.operation else {
                    return call.operation;
                };
                let angle = if is_wrapped { angle % 360.0 } else { angle };
                let convert = if is_too_large {
                    f64::to_degrees
                } else {
                    f64::to_radians
                };
                Operation::Rotate(convert(angle), axis)
            }),
            Self::Negated(selection) => {
                selection.map(&mut calls, |call| negated(call, selection.axis));
            }
            Self::TransposedCalls(selection) => selection.map(&mut calls, |call| {
                Operation::Multiply(call.matrix().transpose())
            }),
            Self::TransposedProduct(selection) => {
                selection.edit(&mut calls, <[_]>::reverse);
                selection.map(&mut calls, |call| negated(call, None));
            }
            _ => {}
        }
        calls
    }
}

/// A rotation the other way, or a translation with all its coordinates negated, or only one.
fn negated(call: &PreciseCall, coordinate: Option<usize>) -> Operation {
    let negated = coordinate.map_or(DVec3::ONE, |axis| DVec3::AXES[axis]);
    match call.operation {
        Operation::Rotate(degrees, axis) => Operation::Rotate(-degrees, axis),
        Operation::Translate(offset) => Operation::Translate(offset * (1.0 - 2.0 * negated)),
        other => other,
    }
}
