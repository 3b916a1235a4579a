//! Works out a person's joint rotations from the positions of the joints alone.
//!
//! Positions say where a bone points, but not how it twists. A joint with several children takes its axes
//! from them. An upper arm or a thigh twists so that the elbow or the knee bends as a hinge. Any other bone
//! takes the shortest turn from its parent. At rest the person stands in a T-pose, with +Y up and +Z ahead.

use glam::{DMat3, DQuat, DVec2, DVec3};

/// The positions of a skeleton whose joints have SMPL's kind of names: `left_hip`, `right_elbow`.
pub(crate) struct Tracked<'a> {
    pub(crate) names: &'a [&'a str],
    /// Each comes before its children.
    pub(crate) parents: &'a [Option<usize>],
    /// Frame after frame, and clip after clip. All are finite.
    pub(crate) positions: &'a [DVec3],
    pub(crate) rows_per_clip: usize,
    pub(crate) fps: f64,
}

pub(crate) struct Fit {
    /// For each joint, its rotation in the world in each row.
    rotations: Vec<Vec<DQuat>>,
    /// Each joint's position on its parent at rest.
    pub(crate) offsets: Vec<DVec3>,
    /// The X of the side that is named left: 1, or -1 if the positions are a mirror image.
    pub(crate) handedness: f64,
}

impl Fit {
    pub(crate) fn rotation(&self, row: usize, joint: usize) -> DQuat {
        self.rotations[joint][row]
    }
}

pub(crate) fn fit_rotations(tracked: &Tracked<'_>) -> Fit {
    let count = tracked.names.len();
    let mut fit = Fit {
        rotations: Vec::new(),
        offsets: vec![DVec3::ZERO; count],
        handedness: tracked.handedness(),
    };
    for joint in 0..count {
        let above = tracked.parents[joint].map_or_else(
            || vec![DQuat::IDENTITY; tracked.rows()],
            |parent| fit.rotations[parent].clone(),
        );
        let children: Vec<usize> = tracked.children(joint).collect();
        let rotations = match children[..] {
            [child] => {
                let (rest, rotations) = tracked.aim(joint, child, &above, fit.handedness);
                fit.offsets[child] =
                    rest * mean(tracked.bone(child).map(|bone| DVec3::splat(bone.length())));
                rotations
            }
            _ => {
                let rotations = tracked.fork(joint, fit.handedness, &above).unwrap_or(above);
                for child in children {
                    fit.offsets[child] = mean(
                        tracked
                            .bone(child)
                            .zip(&rotations)
                            .map(|(bone, rotation)| rotation.inverse() * bone),
                    );
                }
                rotations
            }
        };
        fit.rotations.push(rotations);
    }
    fit
}

impl Tracked<'_> {
    fn rows(&self) -> usize {
        self.positions.len() / self.names.len()
    }

    fn named(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|&own| own == name)
    }

    fn children(&self, joint: usize) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(move |&child| self.parents[child] == Some(joint))
    }

    /// The vector from one joint to another, in each row.
    fn between(&self, from: usize, to: usize) -> impl ExactSizeIterator<Item = DVec3> {
        self.positions
            .chunks(self.names.len())
            .map(move |frame| frame[to] - frame[from])
    }

    /// The vector from the parent of `joint` to it, in each row.
    fn bone(&self, joint: usize) -> impl ExactSizeIterator<Item = DVec3> {
        self.between(self.parents[joint].unwrap_or(joint), joint)
    }

    /// How much the bone to `joint` varies in length, as a fraction. Its direction is off by about as many radians.
    fn noise(&self, joint: usize) -> f64 {
        let lengths = || self.bone(joint).map(DVec3::length);
        let usual = lengths().sum::<f64>() / self.rows() as f64;
        (lengths()
            .map(|length| (length - usual).powi(2))
            .sum::<f64>()
            / self.rows() as f64)
            .sqrt()
            / usual.max(f64::MIN_POSITIVE)
    }

    /// -1 if the knees bend the wrong way for the hips' names, and otherwise 1.
    fn handedness(&self) -> f64 {
        let bend = |side: &str| -> Option<DVec3> {
            let (knee, ankle) = (
                self.named(&format!("{side}_knee"))?,
                self.named(&format!("{side}_ankle"))?,
            );
            let across = self.between(self.named("right_hip")?, self.named("left_hip")?);
            let hinges = self
                .bone(knee)
                .zip(self.bone(ankle))
                .map(|(thigh, shin)| thigh.normalize_or_zero().cross(shin.normalize_or_zero()));
            Some(mean(
                hinges
                    .zip(across)
                    .map(|(hinge, across)| hinge * across.normalize_or_zero()),
            ))
        };
        let backwards: f64 = ["left", "right"]
            .into_iter()
            .filter_map(bend)
            .map(DVec3::element_sum)
            .sum();
        if backwards < -0.3 { -1.0 } else { 1.0 }
    }

    /// The rotations of a pelvis, a chest, a head with eyes or a hand with fingers.
    fn fork(&self, joint: usize, handedness: f64, above: &[DQuat]) -> Option<Vec<DQuat>> {
        let child = |word: &str| {
            self.children(joint)
                .find(|&own| self.names[own].contains(word))
        };
        // Two lines between joints, each with its direction at rest. The first is kept exactly.
        let [(first, first_rest), (second, second_rest)] = match (child("left"), child("right")) {
            (Some(on_left), Some(on_right)) => {
                let is_rigid_chest = self.names[on_left] == "left_collar";
                let upwards = match (
                    child("spine").or(child("neck").filter(|_| is_rigid_chest)),
                    child("jaw"),
                ) {
                    (Some(top), _) => ([joint, top], DVec3::Y),
                    (None, Some(_)) => ([joint, on_left], DVec3::new(0.0, 0.6, 0.8)),
                    (None, None) => ([self.parents[joint]?, joint], DVec3::Y),
                };
                [([on_right, on_left], DVec3::X * handedness), upwards]
            }
            _ => {
                let outwards = if self.names[joint].starts_with("left") {
                    handedness
                } else {
                    -handedness
                };
                [
                    ([joint, child("middle1")?], DVec3::X * outwards),
                    ([child("pinky1")?, child("index1")?], DVec3::Z),
                ]
            }
        };
        let from_rest = basis(first_rest, second_rest)?.inverse();
        let lines = self
            .between(first[0], first[1])
            .zip(self.between(second[0], second[1]));
        Some(
            lines
                .zip(above)
                .map(|((first, second), &above)| {
                    basis(first, second).map_or(above, |now| now * from_rest)
                })
                .collect(),
        )
    }

    /// The direction at rest of the bone from `joint` to its only `child`, and the rotations that point it there.
    fn aim(
        &self,
        joint: usize,
        child: usize,
        above: &[DQuat],
        handedness: f64,
    ) -> (DVec3, Vec<DQuat>) {
        let on_parent = |end: usize| {
            self.bone(end)
                .zip(above)
                .map(|(bone, above)| (above.inverse() * bone).normalize_or_zero())
        };
        let (side, part) = self.names[joint].split_once('_').unwrap_or_default();
        let rest = match part {
            "hip" | "knee" => DVec3::NEG_Y,
            "shoulder" | "elbow" | "wrist" => {
                DVec3::X
                    * if side == "left" {
                        handedness
                    } else {
                        -handedness
                    }
            }
            _ => mean(on_parent(child)).normalize_or(DVec3::Y),
        };
        let directions: Vec<DVec3> = on_parent(child)
            .map(|direction| direction.normalize_or(rest))
            .collect();
        let local: Vec<DQuat> = match (part, self.children(child).next()) {
            ("hip" | "shoulder", Some(end)) => {
                // A knee folds backwards, and an elbow forwards.
                let limb = Limb {
                    rest,
                    fold: if part == "hip" {
                        DVec3::NEG_Z
                    } else {
                        DVec3::Z
                    },
                    fps: self.fps,
                    noise: self.noise(child).hypot(self.noise(end)),
                };
                let lower: Vec<DVec3> = on_parent(end).collect();
                let clips = directions
                    .chunks(self.rows_per_clip)
                    .zip(lower.chunks(self.rows_per_clip));
                clips
                    .flat_map(|(upper, lower)| limb.rotations(upper, lower))
                    .collect()
            }
            _ => directions
                .iter()
                .map(|&direction| DQuat::from_rotation_arc(rest, direction))
                .collect(),
        };
        (
            rest,
            above
                .iter()
                .zip(local)
                .map(|(&above, local)| (above * local).normalize())
                .collect(),
        )
    }
}

/// An upper arm or a thigh.
struct Limb {
    rest: DVec3,
    /// The direction in which the lower bone folds, at rest.
    fold: DVec3,
    fps: f64,
    /// By how many radians its measured bend is usually wrong.
    noise: f64,
}

impl Limb {
    /// The rotations that point it along `upper`, and twist it so that it folds towards `lower`.
    ///
    /// A straight limb shows no twist. There the twist is carried over from the frames in which it is
    /// bent, and only slowly returns to none, so that it never spins.
    fn rotations(&self, upper: &[DVec3], lower: &[DVec3]) -> Vec<DQuat> {
        /// The bends, in degrees, between which the direction of the fold comes to be trusted.
        const BENDS: [f64; 2] = [6.0, 30.0];
        /// The weights of a fold that is fully trusted, and of having no twist, per second squared.
        const WEIGHTS: [f64; 2] = [4e4, 1.0];
        /// How fast a limb usually twists, in radians a second.
        const SPEED: f64 = 2.0;
        // Parallel transport: rotations that follow the bone with no twist from one frame to the next.
        let carried: Vec<DQuat> = upper
            .iter()
            .scan(DQuat::IDENTITY, |rotation, &direction| {
                *rotation = (DQuat::from_rotation_arc(*rotation * self.rest, direction)
                    * *rotation)
                    .normalize();
                Some(*rotation)
            })
            .collect();
        // A twist is a unit vector in the plane across the bone, so that no angle has to wrap.
        let across = |rotation: DQuat, direction: DVec3| {
            let seen = rotation.inverse() * direction;
            DVec2::new(seen.dot(self.fold), seen.dot(self.rest.cross(self.fold)))
                .normalize_or_zero()
        };
        let wanted = |row: usize| {
            let untwisted = across(
                carried[row],
                DQuat::from_rotation_arc(self.rest, upper[row]) * self.fold,
            );
            let (folded, bend) = (
                across(carried[row], lower[row]),
                upper[row]
                    .dot(lower[row])
                    .clamp(-1.0, 1.0)
                    .acos()
                    .to_degrees(),
            );
            // A slight bend the wrong way is a limb that is stretched too far, and not one that is twisted.
            let is_overstretched = bend < BENDS[1] && folded.dot(untwisted) < -0.5;
            let trust = if is_overstretched {
                0.0
            } else {
                ((bend - BENDS[0]) / (BENDS[1] - BENDS[0]))
                    .clamp(0.0, 1.0)
                    .powi(3)
            };
            // In noisy positions, it takes the folds of several frames to tell the twist.
            let against_noise =
                (SPEED * bend.min(90.0).to_radians().sin() / self.noise.max(1e-9)).powi(2);
            let [of_fold, of_none] = [
                trust * WEIGHTS[0].min(against_noise),
                (1.0 - trust) * WEIGHTS[1],
            ]
            .map(|weight| weight / (self.fps * self.fps));
            (of_fold * folded + of_none * untwisted, of_fold + of_none)
        };
        let twists = smoothed((0..upper.len()).map(wanted));
        carried
            .iter()
            .zip(twists)
            .map(|(&rotation, twist)| {
                rotation * DQuat::from_axis_angle(self.rest, twist.to_angle())
            })
            .collect()
    }
}

/// The vectors that are nearest both to their targets and to their neighbours, in the least squares.
/// Each target comes multiplied by its weight, and with that weight. This is the Thomas algorithm.
fn smoothed(targets: impl ExactSizeIterator<Item = (DVec2, f64)>) -> Vec<DVec2> {
    let (count, mut pivots, mut vectors) = (targets.len(), Vec::<f64>::new(), Vec::<DVec2>::new());
    for (row, (target, weight)) in targets.enumerate() {
        let neighbours = f64::from(row > 0) + f64::from(row + 1 < count);
        let pivot = weight + neighbours - pivots.last().map_or(0.0, |pivot| pivot.recip());
        vectors.push((target + vectors.last().copied().unwrap_or_default()) / pivot);
        pivots.push(pivot);
    }
    for row in (1..count).rev() {
        let next = vectors[row];
        vectors[row - 1] += next / pivots[row - 1];
    }
    vectors
}

/// The rotation that takes X along `first`, and Y towards `second`, unless they are parallel.
fn basis(first: DVec3, second: DVec3) -> Option<DQuat> {
    let (x, z) = (first.try_normalize()?, first.cross(second).try_normalize()?);
    Some(DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize())
}

fn mean(vectors: impl ExactSizeIterator<Item = DVec3>) -> DVec3 {
    let count = vectors.len() as f64;
    vectors.sum::<DVec3>() / count
}
