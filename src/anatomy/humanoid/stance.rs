//! A pose in which a figure stands, to measure its motion from.
//!
//! Zero angles may be a T, an A or a heap. If neither the rest pose nor the first frame stands, the
//! stance is the mean pose of the motion, with its limbs straightened.

use glam::{DMat3, DQuat, DVec3};

use super::limb::{Limb, LimbKind};
use crate::anatomy::moves_whole_body;
use crate::clip::Clip;
use crate::figure::{Direction, Figure, FigureKind, Linkage, Motion, NodeId, Pose};

#[derive(Clone)]
pub(crate) struct Stance {
    /// The values for joints that nothing moves.
    pub(crate) pose: Pose,
    pub(crate) world: Linkage,
    /// The rotation that takes X, Y and Z to the figure's left, up and front in this pose. They need
    /// not be those of its motion.
    pub(crate) axes: DQuat,
    /// Whether it was worked out from a pose that does not stand.
    pub(crate) is_estimated: bool,
}

/// The parts of a humanoid that show whether it stands.
#[derive(Clone, Copy)]
pub(super) struct Outline<'a> {
    pub(super) pelvis: NodeId,
    pub(super) chest: NodeId,
    pub(super) legs: Option<&'a [Limb; 2]>,
    pub(super) arms: Option<&'a [Limb; 2]>,
}

impl Stance {
    /// The rest pose. A performer gets the bone lengths that its `motion` starts with, so that it looks
    /// as it does when it is opened.
    pub(crate) fn at_rest(figure: &Figure, motion: Option<&Clip>) -> Self {
        let mut pose = figure.rest_pose();
        if let Some(clip) = motion.filter(|_| figure.kind() == FigureKind::Performer) {
            copy_lengths(&clip.pose(figure, 0), &mut pose);
        }
        Self::of(pose)
    }

    fn of(pose: Pose) -> Self {
        Self {
            world: Linkage::whole(&pose),
            axes: upright_axes(pose.figure()),
            pose,
            is_estimated: false,
        }
    }

    /// The stance of a humanoid, given the one [at rest](Self::at_rest).
    pub(super) fn standing(self, outline: Outline<'_>, motion: Option<&Clip>) -> Self {
        let figure = self.pose.figure().clone();
        if figure.kind_at(outline.pelvis) != FigureKind::Performer || outline.stands(&self.world) {
            return self.with_axes(outline);
        }
        let Some(clip) = motion else {
            return self.straightened(outline);
        };
        let first = Self::of(clip.pose(&figure, 0));
        if outline.stands(&first.world) {
            first.with_axes(outline)
        } else {
            Self::of(mean_pose(self.pose, clip)).straightened(outline)
        }
    }

    pub(crate) fn figure(&self) -> &Figure {
        self.pose.figure()
    }

    pub(crate) fn up(&self) -> DVec3 {
        self.axes * DVec3::Y
    }

    /// Files are made along coordinate axes, so a figure that nearly stands along one does so.
    fn with_axes(self, outline: Outline<'_>) -> Self {
        let snapped = |vector: DVec3| {
            let mut axes = Direction::ALL.iter().map(|own| own.vector().as_dvec3());
            axes.find(|axis| axis.dot(vector) > 0.9).unwrap_or(vector)
        };
        let [left, up] = outline.left_and_up(&self.world, self.up());
        // The hips of a flat figure lie in one point.
        let axes = frame(
            snapped(left.normalize_or(self.axes * DVec3::X)),
            snapped(up),
        );
        Self { axes, ..self }
    }

    /// Squares the shoulders, and lets each limb hang straight, turned so that it would fold as a
    /// knee or an elbow does.
    fn straightened(mut self, outline: Outline<'_>) -> Self {
        let figure = self.figure().clone();
        let trunk = Outline {
            legs: outline.legs.filter(|_| outline.arms.is_none()),
            ..outline
        };
        let [left, _] = outline.left_and_up(&self.world, self.up());
        let [shoulders, up] = trunk.left_and_up(&self.world, self.up());
        (self.axes, self.is_estimated) = (frame(left, up), true);
        let (world, front) = (&mut self.world, self.axes * DVec3::Z);
        if outline.chest != outline.pelvis && !figure.is_within(outline.pelvis, outline.chest) {
            let square = twist_between(up, shoulders, left);
            world.turn(
                &figure,
                outline.chest,
                world.position(outline.chest),
                square,
            );
        }
        for (kind, limb) in outline.limbs() {
            let mut turn = |joint: usize, rotation: &dyn Fn([DVec3; 2]) -> DQuat| {
                let (center, rotation) = (limb.points[joint], rotation(segments(limb, world)));
                world.turn(
                    &figure,
                    limb.joints[joint][0],
                    world.position(center),
                    rotation,
                );
            };
            let fold = if kind == LimbKind::Arm { front } else { -front };
            turn(0, &|[upper, _]| DQuat::from_rotation_arc(upper, -up));
            turn(0, &|[_, lower]| {
                twist_between(up, lower + 0.05 * fold, fold)
            });
            turn(1, &|[_, lower]| DQuat::from_rotation_arc(lower, -up));
        }
        self
    }
}

impl<'a> Outline<'a> {
    fn limbs(self) -> impl Iterator<Item = (LimbKind, &'a Limb)> {
        let of = |kind, pair: Option<&'a [Limb; 2]>| {
            pair.into_iter().flatten().map(move |own| (kind, own))
        };
        of(LimbKind::Leg, self.legs).chain(of(LimbKind::Arm, self.arms))
    }

    /// The line of the hips, or else of the shoulders, and the line from the feet to the shoulders.
    fn left_and_up(self, world: &Linkage, usual_up: DVec3) -> [DVec3; 2] {
        let middle = |pair: &[Limb; 2], joint: usize| {
            let [left, right] = pair.each_ref().map(|own| world.position(own.points[joint]));
            left.midpoint(right)
        };
        let left = |pair: &[Limb; 2]| world.direction(pair[1].points[0], pair[0].points[0]);
        let bottom = (self.legs).map_or(world.position(self.pelvis), |legs| middle(legs, 2));
        let top = self
            .arms
            .or(self.legs)
            .map_or(bottom, |pair| middle(pair, 0));
        [
            self.legs.or(self.arms).map_or(DVec3::X, left),
            (top - bottom).normalize_or(usual_up),
        ]
    }

    /// Whether the legs hang below the trunk, no arm is raised, and the two sides are alike.
    fn stands(self, world: &Linkage) -> bool {
        const ALIKE: f64 = 0.94;
        let trunk = Self { legs: None, ..self };
        let [left, body] = self.left_and_up(world, DVec3::ZERO);
        let [_, up] = trunk.left_and_up(world, body);
        let is_low = |(kind, limb): (LimbKind, &Limb)| {
            let highest = if kind == LimbKind::Leg { -0.75 } else { 0.7 };
            segments(limb, world)
                .iter()
                .all(|own| own.dot(up) < highest)
        };
        let is_symmetric = |[one, other]: &[Limb; 2]| {
            let mut pairs = segments(one, world).into_iter().zip(segments(other, world));
            pairs.all(|(one, other)| one.reflect(left).dot(other) > ALIKE)
        };
        self.limbs().all(is_low) && self.legs.into_iter().chain(self.arms).all(is_symmetric)
    }
}

/// The directions of a limb's two long segments.
fn segments(limb: &Limb, world: &Linkage) -> [DVec3; 2] {
    [0, 1].map(|at| world.direction(limb.points[at], limb.points[at + 1]))
}

/// Whether the figure is a capture's skeleton, whose body was made up by manikin.
pub(crate) fn is_bare_capture(figure: &Figure) -> bool {
    figure.kind() == FigureKind::Performer && !figure.has_skin()
}

/// The rotation that takes X, Y and Z to the left, up and front of the figure's world.
pub(crate) fn upright_axes(figure: &Figure) -> DQuat {
    let [up, front] = [figure.up(), figure.front()].map(|own| own.vector().as_dvec3());
    frame(up.cross(front), up)
}

/// The rotation that takes Y to the unit vector `up`, and X as near as it can to `left`.
pub(super) fn frame(left: DVec3, up: DVec3) -> DQuat {
    let left = (left.reject_from_normalized(up)).normalize_or(up.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up)))
}

/// The turn about the unit `axis` that takes `from` as near as it can to `to`.
pub(crate) fn twist_between(axis: DVec3, from: DVec3, to: DVec3) -> DQuat {
    let [from, to] = [from, to].map(|own| own.reject_from_normalized(axis));
    DQuat::from_axis_angle(axis, axis.dot(from.cross(to)).atan2(from.dot(to)))
}

/// Gives the bones of `pose` the lengths that they have in `model`. Scales stay uniform, since any
/// other would stretch the bones below as they turn.
fn copy_lengths(model: &Pose, pose: &mut Pose) {
    // A character's clip that changes a bone by more is doing so for effect.
    const MOST: f64 = 0.1;
    let (figure, wanted) = (model.figure(), Linkage::whole(model));
    let of_kind = |joint: NodeId, motion| {
        figure[joint]
            .channels()
            .filter(move |&id| figure[id].motion() == motion)
    };
    for joint in figure
        .depth_first()
        .filter(|&own| !moves_whole_body(figure, own))
    {
        let [from, to] = [&*pose, model].map(|own| own.position_on_parent(joint));
        if is_bare_capture(figure) || from.distance(to) < MOST * from.length() {
            of_kind(joint, Motion::Translate).for_each(|id| pose.set(id, model.get(id)));
        }
    }
    let mut world = Linkage::whole(pose);
    for joint in figure.depth_first() {
        let reach = |world: &Linkage| {
            let children = figure[joint].children().iter();
            children
                .map(|&own| world.position(own).distance(world.position(joint)))
                .fold(0.0, f64::max)
        };
        let factor = reach(&wanted) / reach(&world);
        if (1e-5..MOST).contains(&(factor - 1.0).abs())
            && of_kind(joint, Motion::Scale).count() == 3
        {
            of_kind(joint, Motion::Scale).for_each(|id| pose.set(id, factor * pose.get(id)));
            world.update(pose);
        }
    }
}

/// `pose` with each ball joint at its mean rotation in `clip`.
fn mean_pose(mut pose: Pose, clip: &Clip) -> Pose {
    const MAX_SAMPLES: u64 = 200;
    let (figure, count) = (pose.figure().clone(), clip.frames().min(MAX_SAMPLES));
    let samples = (0..count).map(|index| clip.pose(&figure, index * clip.frames() / count));
    let samples: Vec<Pose> = samples.collect();
    for ball in figure
        .depth_first()
        .filter_map(|node| figure.free_ball(node))
    {
        let rotations = samples.iter().map(|own| ball.rotation_in(own.values()));
        let sum = rotations.reduce(|sum, own| sum + own * sum.dot(own).signum());
        let mean = sum.unwrap_or_default().normalize();
        pose.change(|_, values| ball.set(mean, values));
    }
    pose
}
