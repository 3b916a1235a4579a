//! Changes that the user makes to the calls of a traversal, and the stack that those calls give.

use std::collections::{HashMap, HashSet};

use glam::{Mat4, Vec3};

use crate::figure::{Call, ChannelId, NodeId, Step, Transform};
use crate::shot::Placements;
use crate::stack::MatrixStack;

/// One call in the debugger's list.
#[derive(Clone, Copy)]
pub(super) struct CallLine {
    /// Its place among the true calls.
    pub(super) id: usize,
    pub(super) owner: Owner,
    pub(super) call: Call,
    pub(super) channel: Option<ChannelId>,
    pub(super) indent: usize,
    pub(super) is_off: bool,
    /// Whether it was moved, or has a number of the user's.
    pub(super) is_changed: bool,
}

/// The node, or the shape of a node, that a call belongs to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Owner {
    pub(super) node: NodeId,
    pub(super) shape: Option<usize>,
}

impl CallLine {
    pub(super) fn of(id: usize, step: Step<'_>) -> Self {
        Self {
            id,
            owner: Owner {
                node: step.node.id(),
                shape: step.shape,
            },
            call: step.call,
            channel: step.channel,
            indent: step.indent(),
            is_off: false,
            is_changed: false,
        }
    }

    /// Whether it is the same call, apart from its numbers.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.owner, self.channel, self.call.name())
            == (other.owner, other.channel, other.call.name())
    }
}

/// The user's changes. They name calls by id, so they hold on every frame.
#[derive(Default)]
pub(super) struct Alterations {
    /// The id of the call in each row that has another than its own.
    moved: HashMap<usize, usize>,
    off: HashSet<usize>,
    /// By the call's id and the argument's index.
    numbers: HashMap<(usize, usize), f32>,
}

impl Alterations {
    pub(super) fn is_empty(&self) -> bool {
        self.moved.is_empty() && self.off.is_empty() && self.numbers.is_empty()
    }

    pub(super) fn id_in(&self, row: usize) -> usize {
        self.moved.get(&row).copied().unwrap_or(row)
    }

    pub(super) fn swap(&mut self, [a, b]: [usize; 2]) {
        self.moved.extend([(a, self.id_in(b)), (b, self.id_in(a))]);
        self.moved.retain(|row, id| row != id);
    }

    pub(super) fn switch(&mut self, row: usize) {
        let id = self.id_in(row);
        if !self.off.remove(&id) {
            self.off.insert(id);
        }
    }

    pub(super) fn set_number(&mut self, row: usize, argument: usize, number: f32) {
        if number.is_finite() {
            self.numbers.insert((self.id_in(row), argument), number);
        }
    }

    /// The changes as the values of a link, where all count from 1: `ROW:ID` for a call that was moved,
    /// `ID` for one that is off, and `ID:ARGUMENT:NUMBER`.
    pub(super) fn to_words(&self) -> Vec<String> {
        let moved = (self.moved.iter()).map(|(row, id)| format!("{}:{}", row + 1, id + 1));
        let off = self.off.iter().map(|id| (id + 1).to_string());
        let numbers = (self.numbers.iter())
            .map(|((id, argument), number)| format!("{}:{}:{number}", id + 1, argument + 1));
        let mut words = Vec::from_iter(moved.chain(off).chain(numbers));
        words.sort();
        words
    }

    /// The changes that `to_words` gave, if they fit the `true_lines`.
    #[cfg(any(browser, test))]
    pub(super) fn from_words<'a>(
        words: impl Iterator<Item = &'a str>,
        true_lines: &[CallLine],
    ) -> Option<Self> {
        let mut alterations = Self::default();
        let below = |count: usize, text: &str| {
            text.parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| index < count)
        };
        let index = |text: &str| below(true_lines.len(), text);
        for word in words {
            match Vec::from_iter(word.split(':'))[..] {
                [id] => _ = alterations.off.insert(index(id)?),
                [row, id] => _ = alterations.moved.insert(index(row)?, index(id)?),
                [id, argument, number] => {
                    let argument = below(true_lines[index(id)?].call.arguments().len(), argument)?;
                    let number = number
                        .parse()
                        .ok()
                        .filter(|number: &f32| number.is_finite())?;
                    alterations.numbers.insert((index(id)?, argument), number);
                }
                _ => return None,
            }
        }
        // Each call must still be in one row.
        let rows: HashSet<_> = alterations.moved.keys().collect();
        (rows == alterations.moved.values().collect()).then_some(alterations)
    }

    /// The `true_lines`, with the changes made.
    pub(super) fn apply(&self, true_lines: &[CallLine]) -> Vec<CallLine> {
        let mut lines = true_lines.to_vec();
        for (&(id, argument), &number) in &self.numbers {
            lines[id].call = with_argument(lines[id].call, argument, number);
            lines[id].is_changed = true;
        }
        self.off.iter().for_each(|&id| lines[id].is_off = true);
        let line_in = |row: usize| {
            let line = lines[self.id_in(row)];
            let is_changed = line.is_changed || line.id != row;
            CallLine { is_changed, ..line }
        };
        (0..lines.len()).map(line_in).collect()
    }
}

/// `call` with another number in place of one of its [arguments](Call::arguments).
fn with_argument(call: Call, index: usize, number: f32) -> Call {
    let (Call::Transform(transform), mut numbers) = (call, call.arguments()) else {
        return call;
    };
    numbers
        .get_mut(index)
        .into_iter()
        .for_each(|old| *old = number);
    Call::Transform(match transform {
        Transform::Translate(_) => Transform::Translate(Vec3::from_slice(&numbers)),
        Transform::Rotate(..) => Transform::Rotate(numbers[0], Vec3::from_slice(&numbers[1..])),
        Transform::Scale(_) => Transform::Scale(Vec3::from_slice(&numbers)),
        Transform::Multiply(_) => Transform::Multiply(Mat4::from_cols_slice(&numbers)),
    })
}

/// What making a list of calls on a new stack gives.
#[derive(Default)]
pub(super) struct Replay {
    pub(super) placements: Placements,
    /// The top of the stack before the call at the cursor.
    pub(super) before: Mat4,
    /// The stack after that call, from the bottom up, each matrix with the owner of its push.
    pub(super) stack: Vec<(Option<Owner>, Mat4)>,
    /// The first row whose pop found nothing to pop. As in OpenGL, such a pop does nothing.
    pub(super) underflow: Option<usize>,
    /// How many pushes were never popped.
    pub(super) unpopped: usize,
}

impl Replay {
    /// Makes the calls of a figure with this many `nodes`, and indents each line by the stack's depth.
    pub(super) fn of(lines: &mut [CallLine], cursor: usize, nodes: usize) -> Self {
        let (mut stack, mut owners) = (MatrixStack::new(), vec![None]);
        let (mut replay, mut undrawn) = (Self::default(), None);
        replay.placements.nodes = vec![Mat4::IDENTITY; nodes];
        for (row, line) in lines.iter_mut().enumerate() {
            let (before, depth, Owner { node, shape }) = (stack.top(), stack.depth(), line.owner);
            match line.call {
                Call::Draw => {
                    replay.placements.nodes[node.index()] = stack.top();
                    undrawn = line.is_off.then_some(node);
                }
                _ if line.is_off => {}
                Call::Push => {
                    stack.push();
                    owners.push(Some(line.owner));
                }
                Call::Transform(transform) => transform.apply(&mut stack),
                Call::Shape if undrawn == Some(node) => {}
                Call::Shape => {
                    let placed = shape.map(|index| ((node, index), stack.top()));
                    replay.placements.shapes.extend(placed);
                }
                Call::Pop => match stack.pop() {
                    Ok(()) => _ = owners.pop(),
                    Err(_) => _ = replay.underflow.get_or_insert(row),
                },
            }
            line.indent = depth.min(stack.depth()) - 1;
            if row == cursor {
                replay.before = before;
                replay.stack = owners.iter().copied().zip(stack.matrices()).collect();
            }
        }
        replay.unpopped = stack.depth() - 1;
        replay
    }
}
