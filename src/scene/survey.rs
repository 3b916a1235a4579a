//! Measures a figure over its clip, so that the camera and the floor can fit any size and motion.
//!
//! It samples a bounded number of frames, chosen by the clip alone. Its bounding boxes are in
//! upright coordinates, where +Y is up and the figure faces +Z, and relative to its `origin`.

use glam::{Mat4, Vec3, vec3};

use super::Scene;
use crate::figure::Pose;
use crate::shape::Bounds;

const MAX_SAMPLES: usize = 48;
/// Fewer frames are sampled if the vertices of all the samples would exceed this number.
const VERTEX_BUDGET: usize = 4_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Survey {
    /// The time and the bounding box of each sampled frame. There is at least one.
    samples: Vec<(f64, Bounds)>,
    /// The [`outline`] of each sampled frame, if it is known.
    outlines: Vec<Vec<Vec3>>,
    /// The figure's longest side in a typical frame. It is above 0.
    pub(crate) size: f32,
    /// The bounding box of all the sampled frames.
    pub(crate) whole: Bounds,
    /// The height at which the figure stands.
    pub(crate) ground: f32,
    /// The point of the world that everything is measured and drawn from. It is zero, unless the
    /// figure is so far from there that `f32` could not hold its details.
    pub(crate) origin: Vec3,
}

impl Survey {
    pub(crate) fn of(scene: &Scene) -> Self {
        let (mut pose, origin) = (scene.figure().rest_pose(), Self::origin_of(scene));
        let measure = |frame: u64| {
            let seconds = frame as f64 / scene.fps();
            scene.apply_at(seconds, &mut pose);
            let drawn = scene.bounds_in(origin, scene.figure().to_upright(), &pose);
            let bounds = drawn
                .or_else(|| node_bounds(scene, &pose, origin))
                .filter(|bounds| bounds.size().is_finite())?;
            Some(((seconds, bounds), outline(scene, &pose, origin)))
        };
        let (samples, outlines) = sampled_frames(scene).filter_map(measure).unzip();
        let mut survey = Self {
            origin,
            outlines,
            ..Self::from_samples(samples)
        };
        // An arm that is bolted down at height 0 stands there, however low it swings.
        let is_near = |height: f32, fraction: f32| height.abs() < fraction * survey.size;
        if is_near(base_height(scene, &pose, origin), 0.005) && is_near(survey.start().min().y, 0.1)
        {
            survey.ground = survey.start().min().y;
        }
        survey
    }

    /// The same while the user poses the figure: the floor does not rise with a figure that is lifted.
    #[cfg(feature = "studio")]
    pub(crate) fn of_posed(scene: &Scene) -> Self {
        let mut survey = Self::of(scene);
        if !scene.settings.is_empty() {
            let mut released = scene.clone();
            released.settings.clear();
            let released = Self::of(&released);
            if released.origin == survey.origin {
                survey.ground = survey.ground.min(released.ground);
            }
        }
        survey
    }

    /// A point near the figure in the middle of its clip, if that is far from the world's origin.
    pub(crate) fn origin_of(scene: &Scene) -> Vec3 {
        /// At this many times its size, `f32` places a person to a tenth of a millimetre.
        const FAR_SIZES: f32 = 1000.0;
        let pose = scene.pose(scene.frames() / 2);
        let is_needed = |&origin: &Vec3| {
            let bounds = || {
                scene
                    .bounds_in(origin, Mat4::IDENTITY, &pose)
                    .or_else(|| node_bounds(scene, &pose, origin))
            };
            origin != Vec3::ZERO
                && bounds()
                    .is_some_and(|bounds| origin.length() > FAR_SIZES * bounds.size().max_element())
        };
        Some(pose.local_origin())
            .filter(is_needed)
            .unwrap_or_default()
    }

    /// Builds a survey from pairs of time and upright bounding box.
    pub(crate) fn from_samples(mut samples: Vec<(f64, Bounds)>) -> Self {
        if samples.is_empty() {
            samples.push((0.0, Bounds::point(Vec3::ZERO)));
        }
        let boxes = || samples.iter().map(|&(_, bounds)| bounds);
        let whole = boxes().fold(samples[0].1, Bounds::union);
        let sizes = sorted(boxes().map(|bounds| bounds.size().max_element()));
        let size = [sizes[sizes.len() / 2], whole.size().max_element()]
            .into_iter()
            .find(|&size| size > 0.0)
            .unwrap_or(1.0);
        let ground = ground(&sorted(boxes().map(|bounds| bounds.min().y)), size);
        Self {
            samples,
            outlines: Vec::new(),
            size,
            whole,
            ground,
            origin: Vec3::ZERO,
        }
    }

    /// Whether a camera that was fitted to `other` still suits this figure.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let corners = [
            self.whole.min() - other.whole.min(),
            self.whole.max() - other.whole.max(),
        ];
        self.origin == other.origin
            && corners
                .iter()
                .all(|moved| moved.length() < 0.25 * other.size)
    }

    /// The box of the first frame.
    pub(crate) fn start(&self) -> Bounds {
        self.samples[0].1
    }

    /// Whether the figure goes so far that it would be small in a view of its whole path.
    pub(crate) fn travels(&self) -> bool {
        let largest = self
            .samples
            .iter()
            .map(|(_, bounds)| bounds.size().max_element())
            .fold(0.0, f32::max);
        (self.whole.size() / vec3(1.6, 2.2, 1.6)).max_element() > largest
    }

    /// The box of each sampled frame, and the points of their outlines. For a camera that `follows`,
    /// each is relative to its frame's [`anchor`](Self::anchor).
    pub(crate) fn to_frame(&self, scene: &Scene, follows: bool) -> (Vec<Bounds>, Vec<Vec3>) {
        let (mut boxes, mut points) = (Vec::new(), Vec::new());
        for (index, &(seconds, bounds)) in self.samples.iter().enumerate() {
            let anchor = if follows {
                self.anchor(scene, seconds)
            } else {
                Vec3::ZERO
            };
            boxes.push(bounds.moved(-anchor));
            points.extend(
                self.outlines
                    .get(index)
                    .into_iter()
                    .flatten()
                    .map(|point| point - anchor),
            );
        }
        (boxes, points)
    }

    /// The point that a following camera moves with: where the figure is, smoothed over a second
    /// so that the camera does not sway with each step. It rises only with a figure that climbs.
    pub(crate) fn anchor(&self, scene: &Scene, seconds: f64) -> Vec3 {
        const WEIGHTS: [f32; 7] = [1.0, 2.0, 3.0, 4.0, 3.0, 2.0, 1.0];
        let mut pose = scene.figure().rest_pose();
        let centers: [Vec3; 7] = std::array::from_fn(|tap| {
            scene.apply_clip(seconds + (tap as f64 - 3.0) * 0.15, &mut pose);
            node_bounds(scene, &pose, self.origin).map_or(Vec3::ZERO, Bounds::center)
        });
        let smooth = centers
            .iter()
            .zip(WEIGHTS)
            .map(|(center, weight)| center * weight)
            .sum::<Vec3>()
            / WEIGHTS.iter().sum::<f32>();
        // When the figure teleports, as at the end of a loop, the camera must keep up.
        let anchor = centers[3] + (smooth - centers[3]).clamp_length_max(0.2 * self.size);
        let climbs = self.whole.size().y > 2.2 * self.size;
        if climbs { anchor } else { anchor.with_y(0.0) }
    }
}

fn sampled_frames(scene: &Scene) -> impl Iterator<Item = u64> + use<> {
    let nodes = scene.figure().nodes();
    let meshes = nodes
        .iter()
        .flat_map(|node| node.shapes())
        .flat_map(|shape| shape.surfaces.iter());
    let cost = 20 * nodes.len()
        + meshes
            .map(|surface| surface.mesh.positions.len())
            .sum::<usize>();
    let affordable = if scene.goals.is_empty() {
        VERTEX_BUDGET / cost.max(1)
    } else {
        0
    };
    let last = scene.frames().saturating_sub(1);
    let gaps = last.min(affordable.clamp(8, MAX_SAMPLES) as u64);
    (0..=gaps).map(move |sample| last * sample / gaps.max(1))
}

/// The upright corners of each mesh's own box. There are none for a figure of many meshes, which
/// would slow the camera down, and fills its bounding box well enough.
fn outline(scene: &Scene, pose: &Pose, origin: Vec3) -> Vec<Vec3> {
    const MAX_MESHES: usize = 100;
    let (figure, mut corners) = (scene.figure(), Vec::new());
    let surfaces = figure
        .nodes()
        .iter()
        .flat_map(|node| node.shapes())
        .flat_map(|shape| shape.surfaces.iter());
    if surfaces.count() <= MAX_MESHES {
        scene.for_each_mesh(pose, origin, figure.to_upright(), |placed| {
            let (bounds, to_upright) = match placed.deformation {
                Some(_) => (placed.posed().loose_bounds(), Mat4::IDENTITY),
                None => (placed.mesh.bounds, placed.mesh_to_world),
            };
            let own = bounds.into_iter().flat_map(|bounds| bounds.corners());
            corners.extend(own.map(|corner| to_upright.transform_point3(corner)));
        });
    }
    corners
}

/// The lowest point of the parts that nothing moves, or infinity.
fn base_height(scene: &Scene, pose: &Pose, origin: Vec3) -> f32 {
    let (figure, mut lowest) = (scene.figure(), f32::INFINITY);
    scene.for_each_mesh(pose, origin, figure.to_upright(), |placed| {
        if !placed.node.is_deformed()
            && figure
                .path_to_root(placed.node.id())
                .all(|above| figure[above].channels().len() == 0)
        {
            lowest = placed
                .posed()
                .bounds()
                .map_or(lowest, |bounds| lowest.min(bounds.min().y));
        }
    });
    lowest
}

/// The upright box of the origins of the nodes that are drawn, or else of those that are not hidden. A root
/// that stays behind at the origin, with nothing on it, is no part of what the camera follows.
fn node_bounds(scene: &Scene, pose: &Pose, origin: Vec3) -> Option<Bounds> {
    let (mut drawn, mut shown, mut all) = (None, None, None);
    pose.traverse_from(origin, Mat4::IDENTITY, |node, node_to_world| {
        let point = Bounds::point(node_to_world.w_axis.truncate());
        let is_shown = !scene.is_hidden(node.id());
        let is_drawn = is_shown && node.carries_anything();
        for bounds in [
            Some(&mut all),
            is_shown.then_some(&mut shown),
            is_drawn.then_some(&mut drawn),
        ]
        .into_iter()
        .flatten()
        {
            *bounds = Some(bounds.map_or(point, |known| point.union(known)));
        }
    });
    drawn
        .or(shown)
        .or(all)
        .map(|bounds: Bounds| bounds.transformed(pose.figure().to_upright()))
}

/// The height of the lowest point over all frames. A brief dip below an otherwise steady level, as
/// in a capture's calibration pose, is ignored.
fn ground(sorted_lows: &[f32], size: f32) -> f32 {
    let level = sorted_lows[sorted_lows.len() / 6];
    let is_steady = sorted_lows
        .iter()
        .filter(|&&low| (low - level).abs() <= 0.02 * size)
        .count()
        >= sorted_lows.len() / 3;
    let near_level = sorted_lows
        .iter()
        .find(|&&low| !is_steady || low >= level - 0.005 * size);
    near_level.copied().unwrap_or(level)
}

fn sorted(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Channel, Clip, Figure, Node, Shape};

    #[test]
    fn the_floor_is_where_the_figure_stands() {
        // Whether a base is bolted down at 0; the keys of a unit cube's height; the floor.
        let cases = [
            (false, vec![(0.0, 0.0), (1.0, 2.0), (3.0, 2.0)], -0.5),
            (false, vec![(0.0, 3.0), (2.0, 3.0), (3.0, 0.0)], -0.5),
            (false, vec![(0.0, -1.0), (0.04, 2.0), (3.0, 2.0)], 1.5),
            (true, vec![(0.0, 2.0), (1.0, -3.0), (3.0, 2.0)], 0.0),
        ];
        for (has_base, keys, floor) in cases {
            let (mut figure, cube) = (Figure::builder(), Shape::cuboid(Vec3::ONE));
            figure.add(
                Node::joint("cube")
                    .channel(Channel::ty())
                    .shape(cube.clone()),
            );
            if has_base {
                figure.add(Node::part("base").at(Vec3::Y / 2.0).shape(cube));
            }
            let mut scene = Scene::new(figure.build().unwrap());
            let clip =
                Clip::builder("c").keys(scene.figure().find_channel("cube").unwrap(), keys.clone());
            scene.add_clip(clip.build(scene.figure()).unwrap());
            assert_eq!(Survey::of(&scene).ground, floor, "{keys:?}");
        }
    }
}
