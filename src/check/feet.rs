//! Feet under the floor, and feet that slide while they carry the figure.
//!
//! Lengths here are in body sizes, and places are upright: Y is the height.

use glam::{Mat4, Vec3, Vec3Swizzles};

use super::body::Body;
use super::{Fault, Finding, Take, median, median_vector, rounded, runs};
use crate::figure::NodeId;
use crate::stack::MatrixStack;

/// How far below its standing height a foot may dip. Toes do, as they push off.
const DEEPEST: f32 = 0.04;
/// The heights at which a foot stands on the file's own floor, which is at 0.
const ON_ZERO: std::ops::Range<f32> = -0.04..0.08;
/// The least share of the frames on which it must stand there, for that floor to be believed.
const GROUNDED_SHARE: f32 = 0.1;
/// How high a foot's lowest joint can be and still touch the floor.
const TOUCHING: f32 = 0.025;
/// How high any of its joints can be and still bear weight.
const BEARING: f32 = 0.08;
/// A foot slides when it goes this far in a second, for this many seconds, and this far in all.
const SLIDE_SPEED: f32 = 0.1;
const SLIDE_SECONDS: f64 = 0.15;
const SLIDE_LENGTH: f32 = 0.05;
/// With hips lower than this, the figure sits, kneels or lies, and its feet are free.
const STANDING: f32 = 0.35;
/// Hips that stay within this distance move on the spot, where feet must slide.
const ON_THE_SPOT: f32 = 0.04;

/// Where one joint is on each frame.
struct Path {
    joint: NodeId,
    /// The ankle of its foot, which a finding names.
    foot: NodeId,
    places: Vec<Vec3>,
}

/// The paths of one body's feet and hips.
struct Gait<'a> {
    take: &'a Take<'a>,
    size: f32,
    hips: Path,
    feet: Vec<Path>,
}

pub(super) fn find(take: &Take<'_>, bodies: &[Body]) -> Vec<Finding> {
    let mut gaits: Vec<Gait<'_>> = bodies
        .iter()
        .filter_map(|body| Gait::of(take, body))
        .collect();
    if gaits.is_empty() {
        return Vec::new();
    }
    let (mut stack, mut world) = (
        MatrixStack::new(),
        vec![Mat4::IDENTITY; take.figure.nodes().len()],
    );
    stack.load(take.figure.to_upright());
    take.for_each_pose(|_, pose| {
        pose.traverse(&mut stack, |node, matrix| world[node.id().index()] = matrix);
        for gait in &mut gaits {
            for path in gait.feet.iter_mut().chain([&mut gait.hips]) {
                path.places
                    .push(world[path.joint.index()].w_axis.truncate() / gait.size);
            }
        }
    });
    let on_floors = gaits
        .iter()
        .filter_map(|gait| Some((gait, gait.standing_height()?)));
    on_floors
        .flat_map(|(gait, level)| gait.sinkings(level).chain(gait.slides(level)))
        .collect()
}

impl<'a> Gait<'a> {
    fn of(take: &'a Take<'a>, body: &Body) -> Option<Self> {
        let figure = take.figure;
        let [first, .., last] = body.feet.as_slice() else {
            return None;
        };
        let hips = figure
            .path_to_root(first[0])
            .find(|&node| figure.path_to_root(last[0]).any(|other| other == node))?;
        let path = |joint, foot| Path {
            joint,
            foot,
            places: Vec::new(),
        };
        let feet = body
            .feet
            .iter()
            .flat_map(|foot| foot.iter().map(|&joint| path(joint, foot[0])));
        (body.is_performer && body.size > 0.0).then(|| Self {
            take,
            size: body.size,
            hips: path(hips, hips),
            feet: feet.collect(),
        })
    }

    /// Counted from the first frame that is judged.
    fn frames(&self) -> std::ops::Range<u64> {
        0..self.hips.places.len() as u64
    }

    /// The height of the lowest joint of the feet, and its foot.
    fn lowest(&self, at: u64) -> (f32, NodeId) {
        let heights = self
            .feet
            .iter()
            .map(|path| (path.places[at as usize].y, path.foot));
        heights.fold((f32::INFINITY, self.hips.joint), |low, next| {
            if next.0 < low.0 { next } else { low }
        })
    }

    /// The height at which the feet stand: near 0 if they are ever there for long, and otherwise
    /// the one that they keep most of the time, since not every file has its floor at 0.
    fn standing_height(&self) -> Option<f32> {
        let mut all: Vec<f32> = self.frames().map(|at| self.lowest(at).0).collect();
        let mut grounded: Vec<f32> = all
            .iter()
            .copied()
            .filter(|height| ON_ZERO.contains(height))
            .collect();
        let usual = median(&mut all);
        let steady = all
            .iter()
            .filter(|&height| (height - usual).abs() < TOUCHING)
            .count();
        if 2 * steady > all.len() && (ON_ZERO.contains(&usual) || grounded.is_empty()) {
            Some(usual)
        } else if grounded.len() as f32 >= GROUNDED_SHARE * all.len() as f32 {
            Some(median(&mut grounded))
        } else {
            (2 * steady > all.len()).then_some(usual)
        }
    }

    fn sinkings(&self, level: f32) -> impl Iterator<Item = Finding> {
        // Coming down from a step onto the file's own floor is no fault.
        let sunk = move |&at: &u64| {
            let height = self.lowest(at).0;
            height < level - DEEPEST && (level > ON_ZERO.end || height < 0.0)
        };
        let runs = runs(self.frames().filter(sunk), self.take.frames_in(0.25)).into_iter();
        let lasting =
            runs.filter(|run| run.end() - run.start() >= self.take.frames_in(0.03).max(1));
        lasting.filter_map(move |run| {
            let (height, foot) = run
                .clone()
                .map(|at| self.lowest(at))
                .min_by(|a, b| a.0.total_cmp(&b.0))?;
            let text = format!(
                "is under the floor by up to {} units",
                rounded((level - height) * self.size)
            );
            (height < ON_ZERO.start || height > ON_ZERO.end)
                .then(|| self.finding(Fault::Floor, foot, run, text))
        })
    }

    /// A swinging foot skims the floor too, but then the other one stands still. So the figure
    /// slides only while it touches the floor and nothing that could bear its weight is at rest.
    fn slides(&self, level: f32) -> Vec<Finding> {
        let ground = |place: &Vec3| place.xz().distance(self.hips.places[0].xz());
        if self
            .hips
            .places
            .iter()
            .all(|place| ground(place) < ON_THE_SPOT)
        {
            return Vec::new();
        }
        let slips: Vec<Option<(f32, NodeId)>> =
            self.frames().map(|at| self.slip(at, level)).collect();
        let sliding = self.frames().filter(|&at| slips[at as usize].is_some());
        let long = |run: &std::ops::RangeInclusive<u64>| {
            run.end() - run.start() + 1 >= self.take.frames_in(SLIDE_SECONDS).max(3)
        };
        let judged = runs(sliding, self.take.frames_in(0.02))
            .into_iter()
            .filter(long)
            .filter_map(|run| {
                let own = || run.clone().filter_map(|at| slips[at as usize]);
                let (length, (_, foot)) =
                    (own().map(|(length, _)| length).sum::<f32>(), own().next()?);
                let text = format!(
                    "slides {} units along the floor",
                    rounded(length * self.size)
                );
                (length > SLIDE_LENGTH).then(|| self.finding(Fault::Slide, foot, run, text))
            });
        judged.collect()
    }

    /// How far the stillest joint that bears weight goes on the way to a frame, if that is sliding.
    fn slip(&self, at: u64, level: f32) -> Option<(f32, NodeId)> {
        let (height, foot) = self.lowest(at);
        let (at, around) = (at as usize, self.take.frames_in(0.03) as usize);
        if at == 0 || (height - level).abs() > TOUCHING || self.hips.places[at].y - level < STANDING
        {
            return None;
        }
        let least = SLIDE_SPEED / self.take.clip.fps() as f32;
        let mut shortest = f32::INFINITY;
        for Path { places, .. } in self
            .feet
            .iter()
            .filter(|path| path.places[at].y - level < BEARING)
        {
            // A median passes over noise, and keeps the very frame on which a slide begins.
            let near = &places[(at - 1).saturating_sub(around)..places.len().min(at + around + 1)];
            let steps: Vec<Vec3> = near.windows(2).map(|pair| pair[1] - pair[0]).collect();
            shortest = shortest.min(median_vector(&steps).xz().length());
            if shortest < least {
                return None;
            }
        }
        Some((shortest, foot))
    }

    fn finding(
        &self,
        fault: Fault,
        node: NodeId,
        run: std::ops::RangeInclusive<u64>,
        text: String,
    ) -> Finding {
        let (frame, last_frame) = (self.take.first + run.start(), self.take.first + run.end());
        Finding {
            fault,
            node,
            frame,
            last_frame,
            description: format!("{text} until frame {last_frame}"),
        }
    }
}
