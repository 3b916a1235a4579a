//! Fits BVH's joints, which only slide and then turn about X, Y and Z, to any figure.
//!
//! A node's BVH frame has its true position, and the product of the rotations down to it. What is
//! left over, which is scale, is carried down the tree and worked into the children's positions.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::clip::ClipKind;
use crate::figure::{
    ChannelId, EulerAxes, Figure, FigureKind, Motion, Node, NodeId, Pose, Segment,
};
use crate::file::{Progress, WriteError};
use crate::format::writing::each_pose;
use crate::scene::Sampler;

/// The six Euler orders as axis indices, the most usual first.
const ORDERS: [[usize; 3]; 6] = [
    [2, 0, 1],
    [2, 1, 0],
    [0, 1, 2],
    [0, 2, 1],
    [1, 0, 2],
    [1, 2, 0],
];
/// An order whose middle angle stays below 60 degrees is as good as any other.
const HARMLESS_LOCK: f64 = 0.866;

pub(super) struct Hierarchy {
    /// In the order of the file: each joint, then all below it.
    pub(super) joints: Vec<Joint>,
    /// Whether the figure is a recorded performer whose channels are all BVH's, so that it keeps them.
    /// Any other gets the three or six to a joint that every reader takes.
    pub(super) is_capture: bool,
    pub(super) loses_scale: bool,
    scale: f64,
}

pub(super) struct Joint {
    /// `None` for the root that is added above several.
    pub(super) node: Option<NodeId>,
    pub(super) depth: usize,
    pub(super) offset: DVec3,
    pub(super) is_end_site: bool,
    segments: Vec<Segment>,
    /// The joint's translations, if they are along X, Y and Z and come before its other channels.
    own_slides: Option<Vec<Column>>,
    slides: [bool; 3],
    turns: Rotation,
    stretches: Vec<Column>,
}

enum Rotation {
    /// The joint's channels are BVH's already.
    Own(Vec<Column>),
    /// Euler angles are worked out from the joint's rotation, each frame's near the last.
    Derived { order: [usize; 3], last: DVec3 },
}

/// A BVH channel along one axis: `sign` times a channel of the figure, or else 0.
struct Column {
    axis: usize,
    source: Option<ChannelId>,
    sign: f64,
}

/// What one joint does over the whole motion.
#[derive(Clone, Default)]
struct JointRange {
    first: Option<DVec3>,
    travel: DVec3,
    /// The nearest that each of the `ORDERS` comes to gimbal lock.
    locks: [f64; 6],
}

impl Hierarchy {
    /// Watches the whole motion once, to learn which channels each joint needs.
    pub(super) fn fit(
        sampler: &Sampler,
        scale: f64,
        progress: &mut Progress,
    ) -> Result<Self, WriteError> {
        let figure = sampler.scene.figure();
        let is_recorded = sampler
            .scene
            .clip()
            .is_some_and(|clip| clip.kind() == ClipKind::Recorded);
        let is_performance = is_recorded && figure.common_kind() == Some(FigureKind::Performer);
        let mut hierarchy = Self::outline(figure, is_performance, scale);
        let mut ranges = vec![JointRange::default(); hierarchy.joints.len()];
        each_pose(sampler, progress, |_, pose| {
            let places = hierarchy.places(pose);
            for ((range, place), joint) in ranges.iter_mut().zip(places).zip(&hierarchy.joints) {
                range.note(place, &joint.turns);
            }
            Ok(())
        })?;
        let rest = hierarchy.places(&figure.rest_pose());
        for ((joint, range), (offset, _)) in hierarchy.joints.iter_mut().zip(ranges).zip(rest) {
            joint.settle(&range, hierarchy.is_capture.then_some(offset));
        }
        Ok(hierarchy)
    }

    fn outline(figure: &Figure, is_performance: bool, scale: f64) -> Self {
        let mut joints = Vec::new();
        let mut depths = vec![0; figure.nodes().len()];
        for id in figure.depth_first() {
            let node = &figure[id];
            depths[id.index()] = node.parent().map_or(0, |parent| depths[parent.index()] + 1);
            joints.push(Joint::new(Some(node), depths[id.index()], figure));
        }
        let is_plain = |joint: &Joint| {
            matches!(joint.turns, Rotation::Own(_))
                && joint.own_slides.is_some()
                && matches!(&joint.segments[..], [only] if only.fixed.scale == DVec3::ONE)
        };
        // Many readers take only one root.
        let has_one_root = figure.roots().len() == 1;
        let is_capture =
            is_performance && has_one_root && !has_limits(figure) && joints.iter().all(is_plain);
        let is_scaled = |joint: &Joint| {
            let is_off = |segment: &Segment| !segment.fixed.scale.abs_diff_eq(DVec3::ONE, 1e-5);
            !joint.stretches.is_empty() || joint.segments.iter().any(is_off)
        };
        let loses_scale = !is_capture && joints.iter().any(is_scaled);
        if !has_one_root {
            joints.iter_mut().for_each(|joint| joint.depth += 1);
            joints.insert(0, Joint::new(None, 0, figure));
        }
        Self {
            joints,
            is_capture,
            loses_scale,
            scale,
        }
    }

    /// Each joint's position and rotation in the BVH frame of its parent.
    fn places(&self, pose: &Pose) -> Vec<(DVec3, DQuat)> {
        let mut left_over = vec![DMat3::IDENTITY * self.scale];
        let place = |joint: &Joint| {
            if self.is_capture {
                // Its channels are copied, with more digits than a matrix would keep.
                let slides = joint
                    .own_slides
                    .iter()
                    .flatten()
                    .map(|column| DVec3::AXES[column.axis] * column.value(pose));
                return (
                    (joint.segments[0].fixed.translation + slides.sum::<DVec3>()) * self.scale,
                    DQuat::IDENTITY,
                );
            }
            left_over.truncate(joint.depth + 1);
            let mut local = DAffine3::from_mat3(left_over[joint.depth]);
            let mut rotation = DQuat::IDENTITY;
            for segment in &joint.segments {
                let trs = segment.in_pose(pose);
                (local, rotation) = (local * trs.matrix(), rotation * trs.rotation);
            }
            left_over.push(if self.loses_scale {
                DMat3::from_quat(rotation.inverse()) * local.matrix3
            } else {
                left_over[0]
            });
            (local.translation, rotation)
        };
        self.joints.iter().map(place).collect()
    }

    /// The values of one frame. Frames must come in order.
    pub(super) fn row(&mut self, pose: &Pose) -> Vec<f64> {
        let value = |column: &Column| column.value(pose);
        let (places, mut row) = (self.places(pose), Vec::new());
        for (joint, (position, rotation)) in self.joints.iter_mut().zip(places) {
            let slides = (0..3).filter(|&axis| joint.slides[axis]);
            row.extend(slides.map(|axis| position[axis]));
            match &mut joint.turns {
                Rotation::Own(columns) => row.extend(columns.iter().map(value)),
                Rotation::Derived { order, last } => {
                    *last = EulerAxes::of_order(*order).angles(rotation, *last);
                    row.extend(((*last * 1e5).round() / 1e5).to_array());
                }
            }
            row.extend(joint.stretches.iter().map(value));
        }
        row
    }
}

impl Joint {
    fn new(node: Option<&Node>, depth: usize, figure: &Figure) -> Self {
        let segments = node.map_or(Vec::new(), |node| Segment::all_of(node, figure));
        let columns = |motion| -> Option<Vec<Column>> {
            let channels = node.into_iter().flat_map(Node::channels);
            let wanted = channels.filter(|&id| figure[id].motion() == motion);
            wanted.map(|id| Column::of(id, figure)).collect()
        };
        let is_upright =
            |segment: &Segment| segment.fixed.rotation.abs_diff_eq(DQuat::IDENTITY, 1e-9);
        let differ = |columns: &Vec<Column>| {
            (0..3).all(|axis| columns.iter().filter(|column| column.axis == axis).count() < 2)
        };
        let turns = match columns(Motion::Rotate).filter(differ) {
            Some(columns) if segments.iter().all(is_upright) => Rotation::Own(columns),
            _ => Rotation::Derived {
                order: ORDERS[0],
                last: DVec3::ZERO,
            },
        };
        let mut slides = [false; 3];
        let own_slides = columns(Motion::Translate);
        for column in own_slides.iter().flatten() {
            slides[column.axis] = true;
        }
        let channels = node.into_iter().flat_map(Node::channels);
        let slides_come_first =
            channels.is_sorted_by_key(|id| figure[id].motion() != Motion::Translate);
        let is_tip = |node: &Node| {
            let parent = node.parent().map(|parent| figure[parent].name());
            (node.children().is_empty() && node.channels().len() == 0)
                && parent.is_some_and(|parent| node.name().strip_suffix("_end") == Some(parent))
        };
        Self {
            node: node.map(Node::id),
            depth,
            offset: DVec3::ZERO,
            is_end_site: node.is_some_and(is_tip) && matches!(turns, Rotation::Own(_)),
            segments,
            own_slides: own_slides.filter(|_| slides_come_first),
            slides,
            turns,
            stretches: columns(Motion::Scale).unwrap_or_default(),
        }
    }

    /// Chooses the offset and the channels. `captured_offset` is the offset at rest of a capture.
    fn settle(&mut self, range: &JointRange, captured_offset: Option<DVec3>) {
        let first = range.first.unwrap_or_default();
        let moves = range
            .travel
            .to_array()
            .map(|travel| travel > 1e-7 * first.length() + 1e-12);
        let is_root = self.depth == 0;
        self.is_end_site &= !moves.contains(&true);
        if captured_offset.is_some() {
            self.slides = [0, 1, 2].map(|axis| self.slides[axis] || moves[axis]);
        } else {
            self.slides = [is_root || moves.contains(&true); 3];
            self.stretches.clear();
        }
        // Some readers add a position channel to the offset, and others replace it. At 0 they agree.
        let under_channel = captured_offset.filter(|_| !is_root).unwrap_or_default();
        self.offset = DVec3::select(self.slides.into(), under_channel, first);

        match &mut self.turns {
            Rotation::Own(_) if self.is_end_site || captured_offset.is_some() => {}
            Rotation::Own(columns) => {
                for axis in ORDERS[0] {
                    if columns.iter().all(|column| column.axis != axis) {
                        let (source, sign) = (None, 1.0);
                        columns.push(Column { axis, source, sign });
                    }
                }
            }
            Rotation::Derived { order, .. } => *order = range.safest_order(),
        }
    }

    pub(super) fn channel_names(&self) -> Vec<String> {
        let axes = |columns: &[Column]| columns.iter().map(|column| column.axis).collect();
        let turns = match &self.turns {
            Rotation::Own(columns) => axes(columns),
            Rotation::Derived { order, .. } => order.to_vec(),
        };
        let slides: Vec<usize> = (0..3).filter(|&axis| self.slides[axis]).collect();
        let kinds = [
            ("position", slides),
            ("rotation", turns),
            ("scale", axes(&self.stretches)),
        ];
        let named = kinds.iter().flat_map(|(kind, axes)| {
            (axes.iter()).map(move |&axis| format!("{}{kind}", ['X', 'Y', 'Z'][axis]))
        });
        named.collect()
    }
}

impl Column {
    fn value(&self, pose: &Pose) -> f64 {
        self.source.map_or(0.0, |id| self.sign * pose.get(id))
    }

    /// `None` if the channel's axis is not X, Y or Z.
    fn of(id: ChannelId, figure: &Figure) -> Option<Self> {
        let vector = figure[id].axis();
        let axis = glam::Vec3::AXES
            .iter()
            .position(|&axis| axis == vector.abs())?;
        Some(Self {
            axis,
            source: Some(id),
            sign: vector[axis].into(),
        })
    }
}

impl JointRange {
    fn note(&mut self, (position, rotation): (DVec3, DQuat), turns: &Rotation) {
        let first = *self.first.get_or_insert(position);
        self.travel = self.travel.max((position - first).abs());
        if matches!(turns, Rotation::Derived { .. }) {
            for (lock, order) in self.locks.iter_mut().zip(ORDERS) {
                *lock = lock.max(EulerAxes::of_order(order).nearness_to_lock(rotation));
            }
        }
    }

    /// Near gimbal lock the outer angles race, so take the order that stays furthest from it.
    fn safest_order(&self) -> [usize; 3] {
        let risks = self.locks.map(|lock| lock.max(HARMLESS_LOCK));
        let safest = (0..ORDERS.len()).min_by(|&a, &b| risks[a].total_cmp(&risks[b]));
        ORDERS[safest.unwrap_or(0)]
    }
}

pub(super) fn has_limits(figure: &Figure) -> bool {
    let mut channels = figure.channel_list().iter();
    channels.any(|channel| channel.is_limited())
}
