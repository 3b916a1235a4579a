//! Retargeting: plays the motion of one figure, the source, on another, the target.
//!
//! Two humanoids are matched by the roles of their joints, and any other two figures by names and
//! trees. Throughout this module, index 0 of a pair is the target's, and index 1 the source's.

mod arm;
mod by_name;
mod by_role;
mod floor;
mod passes;
mod plan;
mod report;
mod toes;
mod tracker;
mod walk;

use glam::DAffine3;

use by_role::Humanoids;
use passes::Passes;
use plan::{Given, Plan};
pub use report::{JointPair, Retargeting};
use walk::Walk;

use super::baked::Baked;
use super::root::Root;
use crate::anatomy::{Gait, Humanoid, Planted, Role, Stance};
use crate::clip::{Clip, ClipError};
use crate::figure::{Figure, NodeId, Pose};

/// A result with a larger mean angle to its source is refused: for humanoids, whose limits may
/// explain it, and for other figures, which must then have been matched wrongly.
const MOST_DEGREES: [f64; 2] = [45.0, 30.0];

/// A figure, and a motion of its own if it has one.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) figure: &'a Figure,
    pub(crate) clip: Option<&'a Clip>,
}

/// Two figures whose joints correspond.
pub(crate) struct Matching<'a> {
    target: Subject<'a>,
    given: Vec<Given>,
    kind: Kind,
}

enum Kind {
    Humanoids(Box<[Humanoid; 2]>),
    SameSkeleton(Box<Plan>),
}

/// A retargeted clip.
pub(crate) struct Played {
    pub(crate) clip: Clip,
    pub(crate) report: Retargeting,
    /// From the source's world to the target's, unless the target stays behind as the source travels.
    pub(crate) mapping: Option<DAffine3>,
}

impl<'a> Matching<'a> {
    /// Each of `pairs` names a target joint, and a source joint or nothing.
    pub(crate) fn new(
        subjects: [Subject<'a>; 2],
        pairs: &[(&str, Option<&str>)],
    ) -> Result<Self, ClipError> {
        let given = pairs.iter().map(|pair| find_pair(subjects, pair));
        let given = given.collect::<Result<Vec<Given>, _>>()?;
        let kind = match humanoids(subjects, &[]) {
            Ok(bodies) if given.is_empty() => Kind::Humanoids(bodies.into()),
            Ok(_) => Kind::Humanoids(corrected_humanoids(subjects, &given)?.into()),
            Err(lack) => {
                let [target, source] = subjects.map(|own| Stance::at_rest(own.figure, own.clip));
                let plan = by_name::plan([&target, &source], &given).map_err(|mismatch| {
                    ClipError::new(
                        format!("the motion does not fit the figure. By body parts: {lack}. By names: {mismatch}"),
                        "use a motion of a like figure, or pair their joints with --match TARGET=SOURCE",
                    )
                });
                Kind::SameSkeleton(plan?.into())
            }
        };
        Ok(Self {
            target: subjects[0],
            given,
            kind,
        })
    }

    /// Whether the source travels, and the target lacks the channels to.
    pub(crate) fn needs_base(&self) -> bool {
        match &self.kind {
            Kind::Humanoids(bodies) => {
                bodies.iter().all(|own| own.legs.is_some())
                    && Root::free(self.target.figure, bodies[0].top()).is_none()
            }
            Kind::SameSkeleton(plan) => {
                let source = plan.figures()[1];
                let base = source.depth_first().find(|&own| source.is_free_root(own));
                base.is_some_and(|base| plan.matched.values().all(|own| own.0 != base))
            }
        }
    }

    /// The source's `clip` on the target, called `name`. `progress` gets the steps done and their total.
    pub(crate) fn play(
        self,
        clip: &Clip,
        name: &str,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Played, ClipError> {
        let (target, mut report) = (self.target.figure, Retargeting::default());
        Baked::check_size(target, clip.frames())?;
        let figure = match &self.kind {
            Kind::Humanoids(bodies) => bodies[1].stance.figure(),
            Kind::SameSkeleton(plan) => plan.figures()[1],
        };
        let most_degrees = if matches!(self.kind, Kind::Humanoids(_)) {
            MOST_DEGREES[0]
        } else {
            MOST_DEGREES[1]
        };
        let mut source = Baked::of(figure, clip)?;
        let has_speed_limits = target
            .channels()
            .any(|id| target[id].max_speed().is_finite());
        if has_speed_limits && source.opens_on_calibration() {
            source.poses[0] = source.poses[1].clone();
            (report.notes).push("frame 0 is a calibration pose, too far from frame 1 for the speed limits, so it repeats frame 1".to_owned());
        }
        let (plan, poses, mapping) = match self.kind {
            Kind::Humanoids(ref bodies) => {
                self.play_humanoid(bodies.each_ref(), &source, &mut report, progress)
            }
            Kind::SameSkeleton(mut plan) => {
                plan.copy_morphs();
                let mut poses =
                    Passes::new(&plan, &source, None, None, 1.0).run(&mut report, progress);
                let (lift, mut mapping) = (
                    floor::match_height(&mut poses, &source.poses, plan.scale),
                    plan.mapping(),
                );
                mapping.translation = target.up().vector().as_dvec3() * lift;
                (*plan, poses, Some(mapping))
            }
        };
        if report.mean_degrees > most_degrees && self.given.is_empty() {
            return Err(ClipError::new(
                format!(
                    "the motion does not fit the figure: its bones would point {:.0} degrees from the source's on average",
                    report.mean_degrees
                ),
                "use a motion of a like figure; to play it anyway, confirm one pair with --match TARGET=SOURCE",
            ));
        }
        let mut baked = Baked {
            poses,
            keeps_limits: true,
            ..source
        };
        if baked.is_cycle {
            super::edit::close(&mut baked, None);
        }
        (report.clip, report.pairs) = (name.to_owned(), plan.pairs);
        Ok(Played {
            clip: baked.into_clip(name)?,
            report,
            mapping,
        })
    }

    fn play_humanoid(
        &self,
        bodies: [&Humanoid; 2],
        source: &Baked,
        report: &mut Retargeting,
        progress: &mut dyn FnMut(u64, u64),
    ) -> (Plan, Vec<Pose>, Option<DAffine3>) {
        let gait = Gait::of(bodies[1], &source.poses, source.fps, Planted::Still);
        let soles = (!walk::have_same_legs(bodies)).then(|| {
            let own = walk::own_gait(bodies[0], self.target.clip);
            [(0, own.as_ref()), (1, gait.as_ref())]
                .map(|(at, gait)| walk::sole_normals(bodies[at], gait))
        });
        let mut plan = Humanoids { bodies, soles }
            .plan()
            .expect("they have limbs in common");
        self.given.iter().for_each(|&own| plan.obey(own));
        by_name::add_left_over(&mut plan, &self.given);
        plan.copy_morphs();
        let walk = (gait.as_ref())
            .and_then(|gait| Walk::new(bodies, &plan, gait, soles.map(|own| own[0])));
        report.notes.extend(notes(bodies, walk.as_ref()));
        let mapping = walk.as_ref().map(|own| own.mapping);
        let pivot = walk.is_none().then(|| bodies[1].pelvis());
        let poses =
            Passes::new(&plan, source, walk, pivot, bodies[0].limb_length()).run(report, progress);
        (plan, poses, mapping)
    }
}

fn find_pair(
    subjects: [Subject<'_>; 2],
    &(target, source): &(&str, Option<&str>),
) -> Result<Given, ClipError> {
    let find = |at: usize, name: &str| {
        let (figure, owner) = (subjects[at].figure, ["figure", "motion"][at]);
        let node = figure.find_node(name).map_err(|error| {
            ClipError::new(format!("in the {owner}, {}", error.cause), error.cure)
        })?;
        if at == 0 && figure[node].channels().len() == 0 {
            return Err(ClipError::new(
                format!("\"{name}\" has no channels, so nothing can move it"),
                "name the joint above it",
            ));
        }
        Ok(node)
    };
    Ok(Given {
        target: find(0, target)?,
        source: source.map(|name| find(1, name)).transpose()?,
    })
}

/// The two humanoids with the `given` pairs. It is an error if a pair cannot be obeyed.
fn corrected_humanoids(
    subjects: [Subject<'_>; 2],
    given: &[Given],
) -> Result<[Humanoid; 2], ClipError> {
    let refusal = |cause: String| ClipError::new(cause, "correct that pair, or leave it out");
    let bodies = humanoids(subjects, given)
        .map_err(|lack| refusal(format!("with the joints paired so, {lack}")))?;
    for &Given { target, source } in given {
        let (figure, name) = (subjects[0].figure, subjects[0].figure[target].name());
        let roles = (
            bodies[0].role_of(target),
            source.map(|own| bodies[1].role_of(own)),
        );
        match roles {
            (_, None) if figure.is_within(bodies[0].top(), target) => {
                return Err(refusal(format!(
                    "\"{name}\" carries the whole figure, so it cannot keep still"
                )));
            }
            (own @ Some(Role::Limb(..)), Some(other))
            | (own, Some(other @ Some(Role::Limb(..))))
                if own != other =>
            {
                return Err(refusal(format!(
                    "\"{name}\" and its partner are not in the same kind of limb"
                )));
            }
            _ => {}
        }
    }
    Ok(bodies)
}

/// The two bodies, if they have legs or arms in common. The error says what is lacking.
///
/// A joint that is given a partner takes that one's role. If the partner has none, it is the partner
/// that takes the joint's.
fn humanoids(subjects: [Subject<'_>; 2], given: &[Given]) -> Result<[Humanoid; 2], String> {
    let find = |at: usize, roles: &[(NodeId, Role)]| {
        let body = Humanoid::find(subjects[at].figure, subjects[at].clip, roles);
        body.map_err(|lack| format!("{} {lack}", ["the figure", "the motion's figure"][at]))
    };
    let pairs = || {
        given
            .iter()
            .filter_map(|own| Some((own.target, own.source?)))
    };
    let mut source = find(1, &[])?;
    let roles = pairs().filter_map(|(target, own)| Some((target, source.role_of(own)?)));
    let target = find(0, &Vec::from_iter(roles))?;
    let others = pairs().filter(|&(_, own)| source.role_of(own).is_none());
    let roles =
        Vec::from_iter(others.filter_map(|(own, source)| Some((source, target.role_of(own)?))));
    if !roles.is_empty() {
        source = find(1, &roles)?;
    }
    let have_legs = target.legs.is_some() && source.legs.is_some();
    if have_legs || target.arms.is_some() && source.arms.is_some() {
        Ok([target, source])
    } else {
        Err("one has only arms, and the other only legs".to_owned())
    }
}

/// What was guessed or left out.
fn notes(bodies: [&Humanoid; 2], walk: Option<&Walk<'_>>) -> impl Iterator<Item = String> {
    let [target, source] = bodies;
    let notes = [
        (
            target.stance.is_estimated,
            "the figure shows no standing pose, so one is estimated",
        ),
        (
            source.stance.is_estimated,
            "the motion shows no standing pose, so one is estimated",
        ),
        (
            walk.is_some_and(|own| own.is_sole_guessed),
            "the feet have no shapes, so the height of the soles is guessed",
        ),
        (
            target.legs.is_none(),
            "the figure has no legs, so it stays in its place",
        ),
        (
            source.legs.is_none(),
            "the motion has no legs, so the figure stays in its place",
        ),
        (
            target.arms.is_some() && source.arms.is_none(),
            "the motion has no arms, so the figure's trunk and arms keep still",
        ),
    ];
    notes
        .into_iter()
        .filter(|own| own.0)
        .map(|own| own.1.to_owned())
}
