//! Sums up the frames as they pass, and keeps the few that a diagnosis needs.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexSet;

use super::clock::Remarks;
use super::diagnosis::diagnose;
use super::frame::{Frame, Moment, Verdict};
use super::report::{ErrorStatistics, NodeErrors, Report, UnknownNode, WrongNode};
use super::tolerance::Tolerance;
use super::{DiffError, Options};
use crate::figure::{Figure, Node, NodeId, NodeKind, UnknownName, nearest_name};

const MOST_UNKNOWN_NAMES: usize = 100;
/// The most evenly spaced frames that causes are tried on, and the most matrices in them.
const MOST_KEPT_FRAMES: usize = 24;
const MOST_KEPT_MATRICES: usize = 50_000;

pub(super) struct Tally<'a> {
    figure: &'a Figure,
    partial: bool,
    /// The chosen nodes and those above them, where a fault may begin. Parents come first.
    rows: Vec<Row>,
    frames: u64,
    unknown: IndexSet<String>,
    /// Every `stride`th frame. The stride doubles whenever there are too many.
    kept: Vec<Arc<Frame>>,
    stride: u64,
    /// The first node of the traversal that is wrong in any frame.
    topmost: Option<Suspect>,
    /// The first wrong node of the first frame that has one.
    earliest: Option<Suspect>,
}

struct Row {
    /// Its means are sums until the end.
    errors: NodeErrors,
    is_chosen: bool,
    is_wrong_below_right_parent: bool,
}

/// A wrong node, with the frames in which it is first and most wrong.
#[derive(Clone)]
struct Suspect {
    /// Less is more suspect: a real fault comes before rounding, and then an earlier row.
    rank: (Reverse<Verdict>, usize),
    error: f64,
    first: Arc<Frame>,
    worst: Arc<Frame>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(figure: &'a Figure, options: &Options) -> Self {
        let mut is_chosen = vec![options.nodes.is_empty(); figure.nodes().len()];
        let mut is_watched = is_chosen.clone();
        for &node in &options.nodes {
            is_chosen[node.index()] = true;
            (figure.path_to_root(node)).for_each(|above| is_watched[above.index()] = true);
        }
        let watched = figure.depth_first().filter(|node| is_watched[node.index()]);
        let rows = watched.map(|node| Row {
            errors: NodeErrors {
                node,
                frames: 0,
                wrong_frames: 0,
                position: ErrorStatistics::default(),
                angle: ErrorStatistics::default(),
            },
            is_chosen: is_chosen[node.index()],
            is_wrong_below_right_parent: false,
        });
        Self {
            figure,
            partial: options.partial,
            rows: rows.collect(),
            frames: 0,
            unknown: IndexSet::new(),
            kept: Vec::new(),
            stride: 1,
            topmost: None,
            earliest: None,
        }
    }

    /// The figure's node of this name. If there is none, the report will say so.
    pub(super) fn node_named(&mut self, name: &str) -> Option<NodeId> {
        let node = self.figure.node_named(name);
        if node.is_none() && self.unknown.len() < MOST_UNKNOWN_NAMES {
            self.unknown.insert(name.to_owned());
        }
        node
    }

    pub(super) fn extend(&mut self, frames: Vec<Frame>) {
        for frame in frames.into_iter().map(Arc::new) {
            self.add_errors(&frame);
            self.update_suspects(&frame);
            self.keep(frame);
            self.frames += 1;
        }
    }

    fn add_errors(&mut self, frame: &Frame) {
        for row in &mut self.rows {
            let errors = &mut row.errors;
            let Some(found) = frame.found[errors.node.index()] else {
                continue;
            };
            let is_first = errors.frames == 0;
            errors.position.add(found.distance, frame.moment, is_first);
            errors.angle.add(found.degrees, frame.moment, is_first);
            errors.frames += 1;
            errors.wrong_frames += u64::from(found.verdict != Verdict::Right);
            row.is_wrong_below_right_parent |= found.verdict == Verdict::Wrong
                && (frame.given_parent(errors.node))
                    .is_none_or(|parent| frame.verdict(parent) != Verdict::Wrong);
        }
    }

    fn update_suspects(&mut self, frame: &Arc<Frame>) {
        let wrong = self.rows.iter().enumerate().filter_map(|(index, row)| {
            let found = frame.found[row.errors.node.index()]?;
            let rank = (Reverse(found.verdict), index);
            (found.verdict != Verdict::Right).then_some((rank, found.error))
        });
        let Some((rank, error)) = wrong.min_by_key(|&(rank, _)| rank) else {
            return;
        };
        let new = Suspect {
            rank,
            error,
            first: Arc::clone(frame),
            worst: Arc::clone(frame),
        };
        if (self.earliest.as_ref()).is_none_or(|old| rank.0 < old.rank.0) {
            self.earliest = Some(new.clone());
        }
        match &mut self.topmost {
            Some(old) if old.rank == rank && old.error < error => {
                (old.error, old.worst) = (error, new.worst);
            }
            Some(old) if old.rank <= rank => {}
            topmost => *topmost = Some(new),
        }
    }

    fn keep(&mut self, frame: Arc<Frame>) {
        let most = (MOST_KEPT_MATRICES / frame.found.len().max(1)).clamp(2, MOST_KEPT_FRAMES);
        if self.frames.is_multiple_of(self.stride) {
            self.kept.push(frame);
        }
        if self.kept.len() > most {
            self.kept = self.kept.drain(..).step_by(2).collect();
            self.stride *= 2;
        }
    }

    fn chosen(&self) -> impl Iterator<Item = &NodeErrors> + Clone {
        let chosen = self.rows.iter().filter(|row| row.is_chosen);
        chosen.map(|row| &row.errors)
    }

    /// # Errors
    /// If no node was compared.
    pub(super) fn report(
        self,
        tolerance: Tolerance,
        remarks: Remarks,
    ) -> Result<Report, DiffError> {
        let given = self.chosen().filter(|errors| errors.frames > 0);
        let mut nodes: Vec<NodeErrors> = given.copied().collect();
        if nodes.is_empty() {
            return Err(self.nothing_shared());
        }
        for errors in &mut nodes {
            errors.position.mean /= errors.frames as f64;
            errors.angle.mean /= errors.frames as f64;
        }
        let mut notes = remarks.notes;
        let excused = self.kind_left_out();
        notes.extend(excused.map(|kind| {
            let count = self.chosen().count() - nodes.len();
            format!("the other side has no {kind}, so those ({count}) are not compared")
        }));
        let is_missing = |errors: &&NodeErrors| {
            errors.frames < self.frames && (errors.frames > 0 || excused.is_none())
        };
        let missing_nodes = Vec::from_iter(self.chosen().filter(is_missing).map(|own| own.node));
        let is_complete = missing_nodes.is_empty() && remarks.missing_frames.is_none();
        let is_wrong = nodes.iter().any(|errors| errors.wrong_frames > 0);
        Ok(Report {
            agrees: !is_wrong && (is_complete || self.partial),
            frames: self.frames,
            tolerance: tolerance.position,
            angle_tolerance: tolerance.axis.to_degrees(),
            nodes,
            first_wrong: is_wrong.then(|| self.first_wrong()).flatten(),
            unknown_nodes: self.unknown_nodes(),
            missing_nodes,
            missing_frames: remarks.missing_frames,
            notes,
        })
    }

    /// Many programs have only joints, or only a robot's links. If the absent nodes are exactly one
    /// such kind, it is the program's convention and not an oversight.
    fn kind_left_out(&self) -> Option<&'static str> {
        let is_part = |node: &Node| node.kind() == NodeKind::Part;
        let carries_a_part =
            |node: &Node| node.children().iter().any(|&id| is_part(&self.figure[id]));
        let are_absent = |is_of_kind: &dyn Fn(&Node) -> bool| {
            (self.chosen()).all(|own| (own.frames == 0) == is_of_kind(&self.figure[own.node]))
        };
        let is_whole_figure = self.chosen().count() == self.figure.nodes().len();
        let joints_show_in_parts =
            (self.figure.nodes().iter()).all(|own| is_part(own) || carries_a_part(own));
        if !is_whole_figure || self.chosen().all(|errors| errors.frames > 0) {
            None
        } else if are_absent(&is_part) {
            Some("parts")
        } else if are_absent(&|node| node.channels().len() == 0) {
            Some("parts or fixed joints")
        } else {
            (joints_show_in_parts && are_absent(&|node| !is_part(node))).then_some("joints")
        }
    }

    fn first_wrong(&self) -> Option<WrongNode> {
        let (topmost, earliest) = (self.topmost.as_ref()?, self.earliest.as_ref()?);
        let node_of = |suspect: &Suspect| self.rows[suspect.rank.1].errors.node;
        let others = [&topmost.worst].into_iter().chain(&self.kept);
        let others: Vec<&Frame> = others.map(|frame| &**frame).collect();
        let mut wrong = diagnose(node_of(topmost), &topmost.first, &others)?;
        // What one frame leaves on the stack can spoil the root of the next.
        if wrong.explanations.is_empty() && earliest.rank != topmost.rank {
            let first = diagnose(node_of(earliest), &earliest.first, &[]);
            wrong = (first.filter(|first| !first.explanations.is_empty())).unwrap_or(wrong);
        }
        let starts = self
            .rows
            .iter()
            .filter(|row| row.is_wrong_below_right_parent);
        wrong.others = (starts.map(|row| row.errors.node))
            .filter(|&node| node != wrong.node)
            .collect();
        Some(wrong)
    }

    fn unknown_nodes(&self) -> Vec<UnknownNode> {
        let lacking = self.chosen().filter(|errors| errors.frames < self.frames);
        let names = lacking.map(|errors| self.figure[errors.node].name());
        let describe = |name: &String| UnknownNode {
            name: name.clone(),
            suggestion: nearest_name(name, names.clone())
                .and_then(|own| self.figure.node_named(own)),
        };
        self.unknown.iter().map(describe).collect()
    }

    fn nothing_shared(&self) -> DiffError {
        let names = self.chosen().map(|errors| self.figure[errors.node].name());
        match self.unknown.first() {
            Some(name) if self.chosen().count() == self.figure.nodes().len() => {
                let UnknownName { cause, cure } = UnknownName::among("node", name, names);
                DiffError::new(format!("the two sides share no name: {cause}"), cure)
            }
            _ => DiffError::new(
                "the other side has none of the nodes to compare",
                "give it nodes with the figure's names, or choose nodes that it has",
            ),
        }
    }
}

impl ErrorStatistics {
    fn add(&mut self, error: f64, moment: Moment, is_first: bool) {
        self.mean += error;
        if is_first || error > self.max {
            (self.max, self.frame, self.time) = (error, moment.frame, moment.time);
        }
    }
}
