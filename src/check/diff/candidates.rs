//! Lists the mistakes that could make a node wrong. Of two that fit equally well, the earlier wins.

use glam::{DMat3, DMat4, DVec4};

use super::calls::product;
use super::mistake::{Hypothesis, Inheritance, Mistake, Scope, ShapeCalls, ShapeMatrix, Shapes};
use super::replay::Replay;
use super::variants::{MOST_TRIED, every, groups, in_calls, permuted, singly};
use crate::figure::{Motion, Node, NodeId, Space};

/// How many of the nodes before the wrong one may have left their matrix behind.
const MOST_EARLIER: usize = 128;
const INHERITANCES: [Inheritance; 2] = [Inheritance::Children, Inheritance::OutputOnly];

/// The wrong node in one frame.
pub(super) struct Site<'a> {
    pub(super) replay: &'a Replay<'a>,
    /// The traversal's order, up to the wrong node and with it.
    pub(super) order: &'a [NodeId],
    /// The wrong node, and then those above it that the other side does not give.
    pub(super) chain: &'a [NodeId],
}

impl Site<'_> {
    /// The variants of the eight usual causes.
    pub(super) fn usual_mistakes(&self) -> Vec<Hypothesis> {
        let mut all = Vec::new();
        for &node in self.chain.iter().take(MOST_TRIED) {
            let calls = &self.replay.calls[node.index()];
            let mistakes = in_calls(calls);
            add(&mut all, mistakes, &[Scope::Node(node), Scope::Everywhere]);
            add(&mut all, permuted(calls.len()), &[Scope::Node(node)]);
            self.add_leaking_shapes(&mut all, node);
        }
        self.add_missing_pops(&mut all);
        for &node in self.chain.iter().take(MOST_TRIED) {
            self.add_leaking_siblings(&mut all, node);
        }
        all
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.replay.frame.pose.figure()[id]
    }

    fn siblings(&self, node: NodeId) -> &[NodeId] {
        let roots = self.replay.frame.pose.figure().roots();
        (self.node(node).parent()).map_or(roots, |parent| self.node(parent).children())
    }

    fn add_leaking_shapes(&self, all: &mut Vec<Hypothesis>, node: NodeId) {
        if let Some(parent) = self.node(node).parent() {
            let shapes = shape_matrices(self.node(parent)).map(Mistake::ParentShape);
            let scopes = [
                Scope::SiblingsFrom(node),
                Scope::Node(node),
                Scope::Everywhere,
            ];
            add(all, shapes, &scopes);
        }
        let own = shape_matrices(self.node(node)).flat_map(|shape| {
            INHERITANCES.map(|inheritance| Mistake::OwnShape(shape, inheritance))
        });
        add(all, own, &[Scope::Node(node), Scope::Everywhere]);
    }

    /// A limb is often a part beside the next joint, with the limb's size as its scale.
    fn add_leaking_siblings(&self, all: &mut Vec<Hypothesis>, node: NodeId) {
        let siblings = self.siblings(node).iter().filter(|&&other| other != node);
        for &sibling in siblings.take(MOST_TRIED) {
            let local = self.replay.locals[sibling.index()];
            let [scales, _] = every(Motion::Scale).split(&self.replay.calls[sibling.index()]);
            let mut matrices = Vec::new();
            if !scales.is_empty() {
                matrices.extend([product(&scales), local]);
            }
            for shape in shape_matrices(self.node(sibling)) {
                let shape = shape.of(self.node(sibling));
                if !DMat3::from_mat4(shape).abs_diff_eq(DMat3::IDENTITY, 1e-6) {
                    matrices.extend([shape, local * shape]);
                }
            }
            let mistakes = (matrices.into_iter()).map(|own| Mistake::InheritedScale(sibling, own));
            add(
                all,
                mistakes,
                &[Scope::SiblingsFrom(node), Scope::Node(node)],
            );
        }
    }

    fn add_missing_pops(&self, all: &mut Vec<Hypothesis>) {
        let (figure, wrong) = (self.replay.frame.pose.figure(), self.chain[0]);
        let previous_sibling = |&node: &NodeId| {
            let before = self.siblings(node).iter().take_while(|&&own| own != node);
            before.last().copied()
        };
        let chain = || self.chain.iter().take(MOST_TRIED);
        let recent = self.order.iter().rev().skip(1).take(MOST_EARLIER).copied();
        let earlier = chain().filter_map(previous_sibling).chain(recent);
        let earlier = Vec::from_iter(earlier.filter(|&own| !figure.is_within(wrong, own)));
        for &node in &earlier {
            add(
                all,
                [Mistake::NoPop, Mistake::NoPushOrPop],
                &[Scope::Node(node)],
            );
        }
        let mistakes = [Mistake::NoPop, Mistake::NoPushOrPop];
        add(all, mistakes, &[Scope::Everywhere, Scope::Leaves]);
        for &node in chain() {
            let starts = earlier.iter().map(|&other| Mistake::StartsFrom(other));
            add(all, starts, &[Scope::Node(node), Scope::SiblingsFrom(node)]);
        }
        let parents = chain().filter_map(|&node| self.node(node).parent());
        for node in parents.chain(earlier.iter().take(2).copied()) {
            let shapes = shape_matrices(self.node(node)).map(Mistake::ShapeNotPopped);
            add(all, shapes, &[Scope::Node(node), Scope::Everywhere]);
        }
    }

    /// Mistakes that are rarer, or whose numbers are read off the wrong matrix. Those fit more
    /// easily, so they are tried only if no usual mistake explains everything.
    pub(super) fn other_mistakes(&self) -> Vec<Hypothesis> {
        let (frame, wrong, mut all) = (self.replay.frame, self.chain[0], Vec::new());
        let Some(found) = frame.found[wrong.index()].map(|found| found.matrix) else {
            return all;
        };
        let world = frame.pose.matrices_in(Space::World);
        let expected = world[wrong.index()];
        for &node in self.chain.iter().take(MOST_TRIED) {
            let scopes = [Scope::Node(node), Scope::Everywhere];
            let calls = &self.replay.calls[node.index()];
            let selections = singly(calls).chain(groups());
            add(&mut all, selections.map(Mistake::LeftOut), &scopes);
            if let Some(parent) = self.node(node).parent() {
                // found = parent × scale × rest, where expected = parent × rest.
                let above = world[parent.index()];
                let scales = as_scale(above.inverse() * found * expected.inverse() * above);
                let mistakes = scales.map(|scale| Mistake::InheritedScale(parent, scale));
                add(
                    &mut all,
                    mistakes,
                    &[Scope::SiblingsFrom(node), Scope::Node(node)],
                );
            }
            add(&mut all, [Mistake::WrongParent(None)], &scopes);
            let above = frame
                .pose
                .figure()
                .path_to_root(node)
                .skip(2)
                .take(MOST_TRIED);
            let mistakes = above.map(|above| Mistake::WrongParent(Some(above)));
            add(
                &mut all,
                mistakes,
                &[Scope::Node(node), Scope::SiblingsFrom(node)],
            );
        }
        let own = as_scale(expected.inverse() * found).flat_map(|scale| {
            INHERITANCES.map(|inheritance| Mistake::OwnScale(scale, inheritance))
        });
        add(&mut all, own, &[Scope::Node(wrong), Scope::Everywhere]);
        // The sums of all the distances from the origin give the factor with the most digits.
        let given = world
            .iter()
            .zip(&frame.found)
            .filter_map(|(own, found)| Some((own, (*found)?.matrix)));
        let distance = |matrix: &DMat4| matrix.w_axis.truncate().length();
        let right: f64 = given.clone().map(|(own, _)| distance(own)).sum();
        let factor = given.map(|(_, found)| distance(&found)).sum::<f64>() / right;
        // No two units are nearer than the inch and the centimetre.
        if !(0.4..2.5).contains(&factor) {
            add(&mut all, [Mistake::Unit(factor)], &[Scope::Everywhere]);
        }
        if frame.given_parent(wrong).is_none() {
            let view = Mistake::View(found * expected.inverse());
            add(&mut all, [view], &[Scope::Everywhere]);
        }
        all
    }
}

fn add(all: &mut Vec<Hypothesis>, mistakes: impl IntoIterator<Item = Mistake>, scopes: &[Scope]) {
    for mistake in mistakes {
        all.extend(scopes.iter().map(|&scope| Hypothesis {
            mistake: mistake.clone(),
            scope,
        }));
    }
}

/// The diagonal of `matrix` as a scale, alone and then with its offset, if it changes a size.
fn as_scale(matrix: DMat4) -> impl Iterator<Item = DMat4> {
    let factors = matrix.diagonal().with_w(1.0);
    let scale = DMat4::from_diagonal(factors);
    let offset = DMat4::from_translation(matrix.w_axis.truncate());
    let is_scale = factors.min_element() > 0.0 && !factors.abs_diff_eq(DVec4::ONE, 0.01);
    [scale, offset * scale]
        .into_iter()
        .filter(move |_| is_scale)
}

fn shape_matrices(node: &Node) -> impl Iterator<Item = ShapeMatrix> + use<> {
    use ShapeCalls::{All, OffsetAndSize, Size, SizeAlongNode};
    let count = node.shapes().len().min(MOST_TRIED);
    let several = [Shapes::Last, Shapes::All]
        .into_iter()
        .filter(move |_| count > 0);
    (0..count)
        .map(Shapes::One)
        .chain(several)
        .flat_map(|shapes| {
            [Size, SizeAlongNode, All, OffsetAndSize].map(|calls| ShapeMatrix { shapes, calls })
        })
}
