//! Carries a path and its footsteps over to other legs.
//!
//! The path is scaled by the length of the legs, and the floor goes to 0.

use glam::{DAffine3, DQuat, DVec3};

use super::by_role::between_tops;
use super::plan::Plan;
use super::toes::Toes;
use crate::anatomy::{Foot, FootState, Gait, Humanoid, Planted, is_bare_capture};
use crate::clip::Clip;
use crate::figure::{ChannelId, Linkage, Pose};
use crate::solve::footing::{Footing, Plants};
use crate::solve::root::Root;
use crate::solve::task::{Aim, Place, Task, turn_between};

/// The weight that keeps the hips on their path.
const PATH: f64 = 2.5;
/// Lengths that differ by less than this fraction of a leg are the same.
const SAME_LENGTH: f64 = 0.005;

/// A foot of the target on one frame, when only directions are followed.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) reached: FootState,
    /// The rotation that it should have.
    pub(super) wanted: DQuat,
}

pub(super) struct Walk<'a> {
    pub(super) root: Root,
    pub(super) feet: &'a [Foot; 2],
    gait: &'a Gait,
    hips: [Place; 2],
    /// From the source's world to the target's.
    pub(super) mapping: DAffine3,
    up: DVec3,
    /// How high the target's ankle and toe stand.
    heights: [f64; 2],
    /// How low they may go. Only legs of the source's build follow it under the floor, as they
    /// then need no correction at all.
    lowest: [f64; 2],
    /// How much higher its toe stands than the mapping puts the source's.
    toe_lift: f64,
    toes: Vec<Toes>,
    pub(super) leg_length: f64,
    pub(super) is_sole_guessed: bool,
}

impl<'a> Walk<'a> {
    /// `None` unless the target has legs and a free root. `gait` is the source's, and `soles` are
    /// the normals of the target's, unless its feet are of the source's build.
    pub(super) fn new(
        bodies: [&'a Humanoid; 2],
        plan: &Plan,
        gait: &'a Gait,
        soles: Option<[DVec3; 2]>,
    ) -> Option<Self> {
        let (target, feet) = (bodies[0], bodies[0].feet.as_ref()?);
        let up = target.stance.figure().up().vector().as_dvec3();
        let normals = soles.unwrap_or_else(|| sole_normals(target, None));
        let [(left, is_sole_guessed), (right, _)] =
            [0, 1].map(|side| feet[side].heights(&target.stance, normals[side]));
        let mut heights = [0, 1].map(|at| left[at].midpoint(right[at]));
        let scaled = gait.heights.map(|own| own * plan.scale);
        if soles.is_none() {
            heights[0] = heights[1] + scaled[0] - scaled[1];
        }
        let lift = heights[0] - scaled[0];
        let toeless = (0..2).filter(|&side| {
            bodies[1]
                .feet
                .iter()
                .all(|own| own[side].toe_joint.is_none())
        });
        Some(Self {
            toes: toeless
                .filter_map(|side| Toes::of(&feet[side], &target.stance, normals[side]))
                .collect(),
            root: Root::free(target.stance.figure(), target.top())?,
            feet,
            leg_length: target.limb_length(),
            gait,
            hips: [
                between_tops(target.legs.as_ref()?),
                between_tops(bodies[1].legs.as_ref()?),
            ],
            mapping: DAffine3::from_scale_rotation_translation(
                DVec3::splat(plan.scale),
                plan.turn,
                up * lift,
            ),
            up,
            heights,
            lowest: soles.map_or([f64::NEG_INFINITY; 2], |_| heights),
            toe_lift: heights[1] - scaled[1] - lift,
            is_sole_guessed,
        })
    }

    /// Where the middle of the target's hips should be.
    fn hips_at(&self, source: &Linkage) -> DVec3 {
        self.mapping.transform_point3(self.hips[1].position(source))
    }

    pub(super) fn hips_task(&self, source: &Linkage) -> Task {
        Aim::Position(self.hips[0], self.hips_at(source)).weighted(PATH)
    }

    /// Moves `pose` to about its place if it is far off. The solver takes short steps, and a take may
    /// start anywhere.
    pub(super) fn catch_up(&mut self, pose: &mut Pose, source: &Linkage) {
        let hips = self.hips_at(source);
        if self.root.locate(pose).0.distance(hips) > self.leg_length {
            self.root.place(pose, DQuat::IDENTITY, hips);
        }
    }

    /// Keeps toes that follow nothing out of the floor. `world` is in `pose`.
    pub(super) fn bend_toes(&self, pose: &mut Pose, world: &Linkage) {
        (self.toes.iter()).for_each(|own| own.keep_above(pose, world, self.up, self.heights[1]));
    }

    /// The channels that `bend_toes` moves.
    pub(super) fn bent_channels(&self) -> impl Iterator<Item = ChannelId> {
        self.toes.iter().flat_map(|own| own.ball.channels())
    }

    /// The plan for each foot, given its `steps` on each frame.
    pub(super) fn footings(&self, steps: &[[Step; 2]]) -> [Footing<'a>; 2] {
        [0, 1].map(|side| {
            let plants = Plants {
                gait: self.gait,
                side,
            };
            // A hip may not turn as far as the source's, so each plant points the way that it can.
            let yaws = plants.eased(|plant| {
                let misses = plant.clone().map(|frame| {
                    let Step { reached, wanted } = steps[frame][side];
                    turn_between(wanted, reached.rotation).project_onto_normalized(self.up)
                });
                vec![misses.sum::<DVec3>() / plant.len() as f64; plant.len()]
            });
            let free = steps.iter().zip(yaws).map(|(own, yaw)| {
                let Step { reached, wanted } = own[side];
                let ([ankle, toe], rotation) =
                    (reached.points, DQuat::from_scaled_axis(yaw) * wanted);
                let points = [
                    ankle,
                    ankle + rotation * reached.rotation.inverse() * (toe - ankle),
                ];
                FootState { points, rotation }
            });
            let guide = |frame: usize| {
                let [ankle, toe] = self.gait.feet[frame][side]
                    .points
                    .map(|own| self.mapping.transform_point3(own));
                let points = [ankle, toe + self.up * self.toe_lift];
                [0, 1].map(|at| {
                    points[at] + self.up * (self.lowest[at] - points[at].dot(self.up)).max(0.0)
                })
            };
            Footing::plan(
                &self.feet[side],
                plants,
                free.collect(),
                guide,
                (self.up, self.heights),
            )
        })
    }
}

/// Whether the legs and feet of one are those of the other, but for their size.
pub(super) fn have_same_legs(bodies: [&Humanoid; 2]) -> bool {
    let proportions = |body: &Humanoid| {
        let (legs, feet, world) = (body.legs.as_ref()?, body.feet.as_ref()?, &body.stance.world);
        let width = world
            .position(legs[0].points[0])
            .distance(world.position(legs[1].points[0]));
        let feet = feet.iter().map(|own| own.span(&body.stance).length());
        let all = legs
            .iter()
            .flat_map(|own| own.lengths(world))
            .chain(feet)
            .chain([width]);
        Some(Vec::from_iter(all.map(|own| own / body.limb_length())))
    };
    let [Some(target), Some(source)] = bodies.map(proportions) else {
        return false;
    };
    target
        .iter()
        .zip(source)
        .all(|(a, b)| (a - b).abs() < SAME_LENGTH)
}

/// The normal of each sole in the stance. The planted feet of a `gait` show it best.
pub(super) fn sole_normals(body: &Humanoid, gait: Option<&Gait>) -> [DVec3; 2] {
    let stance = &body.stance;
    let normal = |side: usize| {
        let (foot, leg) = (&body.feet.as_ref()?[side], &body.legs.as_ref()?[side]);
        let planted = gait.and_then(|own| own.sole_normal(side));
        // A capture's rest pose may spread the legs, and tip the feet with them.
        let along_leg = is_bare_capture(stance.figure()).then(|| {
            let up = stance.world.direction(leg.points[2], leg.points[0]);
            up.reject_from_normalized(stance.axes * DVec3::Z)
                .normalize_or(stance.up())
        });
        planted
            .map(|own| stance.world.rotation(foot.node) * own)
            .or(along_leg)
    };
    [0, 1].map(|side| normal(side).unwrap_or(stance.up()))
}

/// The gait of the start of a target's own `clip`, if its shapes cannot show how its feet stand.
pub(super) fn own_gait(body: &Humanoid, clip: Option<&Clip>) -> Option<Gait> {
    const SECONDS: f64 = 20.0;
    let figure = body.stance.figure();
    let clip = clip.filter(|_| is_bare_capture(figure) || body.stance.is_estimated)?;
    let frames = clip
        .frames()
        .min((SECONDS * clip.fps().clamp(1.0, 240.0)) as u64);
    let poses: Vec<Pose> = (0..frames).map(|frame| clip.pose(figure, frame)).collect();
    Gait::of(body, &poses, clip.fps(), Planted::Still)
}
