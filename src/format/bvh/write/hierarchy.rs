//! Converts any figure to BVH joints, which can only translate and then rotate about X, Y and Z.
//!
//! A node's BVH coordinate frame has the node's true position, and the product of the rotations
//! from the root down to it. What remains is scale, which is baked into the children's positions.

use glam::{DAffine3, DMat3, DQuat, DVec3};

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
/// sin 60°. An order whose middle angle stays below 60 degrees is safely far from gimbal lock.
const HARMLESS_LOCK: f64 = 0.866;

pub(super) struct Hierarchy {
    /// In file order, which is depth-first.
    pub(super) joints: Vec<BvhJoint>,
    /// Whether the figure is a capture whose channels are all valid in BVH, so that they are kept.
    /// Any other figure gets three or six channels per joint, which every reader accepts.
    pub(super) is_capture: bool,
    /// Whether it is the recorded motion of a performer, whatever its channels.
    pub(super) is_performance: bool,
    pub(super) loses_scale: bool,
    scale: f64,
}

pub(super) struct BvhJoint {
    /// `None` for the extra root that is added when the figure has several.
    pub(super) node: Option<NodeId>,
    pub(super) depth: usize,
    pub(super) offset: DVec3,
    pub(super) is_end_site: bool,
    segments: Vec<Segment>,
    translations: [bool; 3],
    rotation: Rotation,
    scales: Vec<Column>,
}

enum Rotation {
    /// The joint's rotation channels are already valid in BVH.
    Own(Vec<Column>),
    /// Euler angles are computed from the joint's rotation, close to those of the last frame.
    Derived { order: [usize; 3], last: DVec3 },
}

/// A BVH channel along one axis: `sign` times a channel of the figure, or else 0.
struct Column {
    axis: usize,
    source: Option<ChannelId>,
    sign: f64,
}

/// How one joint moves over the whole clip.
#[derive(Clone, Default)]
struct JointRange {
    first: Option<DVec3>,
    travel: DVec3,
    /// How close each of the `ORDERS` comes to gimbal lock.
    locks: [f64; 6],
}

impl Hierarchy {
    /// Makes one pass over the motion, to find which channels each joint needs.
    pub(super) fn fit(
        sampler: &Sampler,
        scale: f64,
        progress: &mut Progress,
    ) -> Result<Self, WriteError> {
        let figure = sampler.scene.figure();
        let is_performance =
            sampler.is_recorded() && figure.common_kind() == Some(FigureKind::Performer);
        let mut hierarchy = Self::outline(figure, is_performance, scale);
        let mut ranges = vec![JointRange::default(); hierarchy.joints.len()];
        each_pose(sampler, progress, |_, pose| {
            let local_transforms = hierarchy.local_transforms(pose);
            for ((range, transform), joint) in ranges
                .iter_mut()
                .zip(local_transforms)
                .zip(&hierarchy.joints)
            {
                range.include(transform, &joint.rotation);
            }
            Ok(())
        })?;
        let rest = hierarchy.local_transforms(&figure.rest_pose());
        for ((joint, range), (offset, _)) in hierarchy.joints.iter_mut().zip(ranges).zip(rest) {
            joint.choose_channels(&range, hierarchy.is_capture.then_some(offset));
        }
        Ok(hierarchy)
    }

    fn outline(figure: &Figure, is_performance: bool, scale: f64) -> Self {
        let mut joints = Vec::new();
        let mut depths = vec![0; figure.nodes().len()];
        for id in figure.depth_first() {
            let node = &figure[id];
            depths[id.index()] = node.parent().map_or(0, |parent| depths[parent.index()] + 1);
            joints.push(BvhJoint::new(Some(node), depths[id.index()], figure));
        }
        let is_plain = |joint: &BvhJoint| {
            matches!(joint.rotation, Rotation::Own(_))
                && matches!(&joint.segments[..], [only] if only.fixed.scale == DVec3::ONE)
        };
        // Many readers accept only one root.
        let has_one_root = figure.roots().len() == 1;
        let is_capture =
            is_performance && has_one_root && !has_limits(figure) && joints.iter().all(is_plain);
        let is_scaled = |joint: &BvhJoint| {
            let is_off = |segment: &Segment| !segment.fixed.scale.abs_diff_eq(DVec3::ONE, 1e-5);
            !joint.scales.is_empty() || joint.segments.iter().any(is_off)
        };
        let loses_scale = !is_capture && joints.iter().any(is_scaled);
        if !has_one_root {
            joints.iter_mut().for_each(|joint| joint.depth += 1);
            joints.insert(0, BvhJoint::new(None, 0, figure));
        }
        Self {
            joints,
            is_capture,
            is_performance,
            loses_scale,
            scale,
        }
    }

    /// Each joint's position and rotation in the BVH frame of its parent.
    fn local_transforms(&self, pose: &Pose) -> Vec<(DVec3, DQuat)> {
        let local_matrices = pose.local_matrices();
        let mut residual = vec![DMat3::IDENTITY * self.scale];
        let transform = |joint: &BvhJoint| {
            residual.truncate(joint.depth + 1);
            let mut local = DAffine3::from_mat3(residual[joint.depth]);
            let mut rotation = DQuat::IDENTITY;
            for segment in &joint.segments {
                let trs = segment.in_pose(pose, |node| local_matrices[node.index()]);
                (local, rotation) = (local * trs.matrix(), rotation * trs.rotation);
            }
            residual.push(if self.loses_scale {
                DMat3::from_quat(rotation.inverse()) * local.matrix3
            } else {
                residual[0]
            });
            (local.translation, rotation)
        };
        self.joints.iter().map(transform).collect()
    }

    /// The values of one frame. Frames must come in order.
    pub(super) fn row(&mut self, pose: &Pose) -> Vec<f64> {
        let value = |column: &Column| column.value(pose);
        let (local_transforms, mut row) = (self.local_transforms(pose), Vec::new());
        for (joint, (position, rotation)) in self.joints.iter_mut().zip(local_transforms) {
            let translations = (0..3).filter(|&axis| joint.translations[axis]);
            row.extend(translations.map(|axis| position[axis]));
            match &mut joint.rotation {
                Rotation::Own(columns) => row.extend(columns.iter().map(value)),
                Rotation::Derived { order, last } => {
                    *last = EulerAxes::of_order(*order).angles(rotation, *last);
                    row.extend(((*last * 1e5).round() / 1e5).to_array());
                }
            }
            row.extend(joint.scales.iter().map(value));
        }
        row
    }
}

impl BvhJoint {
    fn new(node: Option<&Node>, depth: usize, figure: &Figure) -> Self {
        let segments = node.map_or(Vec::new(), |node| Segment::all_of(node, figure));
        let columns = |motion| -> Option<Vec<Column>> {
            let channels = node.into_iter().flat_map(Node::channels);
            let wanted = channels.filter(|&id| figure[id].motion() == motion);
            wanted.map(|id| Column::of(id, figure)).collect()
        };
        let is_unrotated =
            |segment: &Segment| segment.fixed.rotation.abs_diff_eq(DQuat::IDENTITY, 1e-9);
        let differ = |columns: &Vec<Column>| {
            (0..3).all(|axis| columns.iter().filter(|column| column.axis == axis).count() < 2)
        };
        let rotation = match columns(Motion::Rotate).filter(differ) {
            Some(columns) if segments.iter().all(is_unrotated) => Rotation::Own(columns),
            _ => Rotation::Derived {
                order: ORDERS[0],
                last: DVec3::ZERO,
            },
        };
        let mut translations = [false; 3];
        for column in columns(Motion::Translate).unwrap_or_default() {
            translations[column.axis] = true;
        }
        let is_tip = |node: &Node| {
            let parent = node.parent().map(|parent| figure[parent].name());
            (node.children().is_empty() && node.channels().len() == 0)
                && parent.is_some_and(|parent| node.name().strip_suffix("_end") == Some(parent))
        };
        Self {
            node: node.map(Node::id),
            depth,
            offset: DVec3::ZERO,
            is_end_site: node.is_some_and(is_tip) && matches!(rotation, Rotation::Own(_)),
            segments,

            translations,
            rotation,
            scales: columns(Motion::Scale).unwrap_or_default(),
        }
    }

    /// Chooses the offset and the channels. For a capture, `captured_offset` is the rest offset.
    fn choose_channels(&mut self, range: &JointRange, captured_offset: Option<DVec3>) {
        let first = range.first.unwrap_or_default();
        let moves = range
            .travel
            .to_array()
            .map(|travel| travel > (1e-7 * first.length()).min(1e-4) + 1e-12);
        let is_root = self.depth == 0;
        self.is_end_site &= !moves.contains(&true);
        if captured_offset.is_some() {
            self.translations = [0, 1, 2].map(|axis| self.translations[axis] || moves[axis]);
        } else {
            self.translations = [is_root || moves.contains(&true); 3];
            self.scales.clear();
        }
        // Some readers add a position channel to the offset, and others replace the offset with it.
        // With an offset of 0 they agree.
        let under_channel = captured_offset.filter(|_| !is_root).unwrap_or_default();
        self.offset = DVec3::select(self.translations.into(), under_channel, first);

        match &mut self.rotation {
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
        let rotation = match &self.rotation {
            Rotation::Own(columns) => axes(columns),
            Rotation::Derived { order, .. } => order.to_vec(),
        };
        let translations: Vec<usize> = (0..3).filter(|&axis| self.translations[axis]).collect();
        let kinds = [
            ("position", translations),
            ("rotation", rotation),
            ("scale", axes(&self.scales)),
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
    fn include(&mut self, (position, rotation): (DVec3, DQuat), mode: &Rotation) {
        let first = *self.first.get_or_insert(position);
        self.travel = self.travel.max((position - first).abs());
        if matches!(mode, Rotation::Derived { .. }) {
            for (lock, order) in self.locks.iter_mut().zip(ORDERS) {
                *lock = lock.max(EulerAxes::of_order(order).nearness_to_lock(rotation));
            }
        }
    }

    /// Near gimbal lock the outer angles change very fast, so pick the order furthest from it.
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
