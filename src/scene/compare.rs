//! Combines several figures into one, each in its own colour, playing at the same time.
//!
//! Each hangs from a part with its name, and its nodes become `name/node`. So everything that
//! works on one figure works on a comparison too.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::{Mat4, Vec3, vec3};

use super::{Scene, Survey};
use crate::clip::Clip;
use crate::figure::{BuildError, Figure, Graft, Node, NodeBuilder, NodeId, Transform, UniqueNames};
use crate::shape::{Color, Material};

/// Hues that colour-blind viewers can also tell apart.
const COLORS: [u32; 7] = [
    0xe69f00, 0x3d8fd1, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0xd9cc32,
];

impl Scene {
    /// Joins named scenes into one, side by side or `overlaid`, in the axes and units of the first.
    ///
    /// Each figure gets a colour of its own, and its nodes are called `name/node`. A single clip
    /// plays the active clips of all the scenes. Nothing else of the scenes is kept.
    ///
    /// # Errors
    /// If together they exceed a limit on the size of a figure or a clip.
    pub fn compare(scenes: &[(&str, &Self)], overlaid: bool) -> Result<Self, BuildError> {
        let mut builder = Figure::builder();
        let Some(&(_, first)) = scenes.first() else {
            return builder.build().map(Self::new);
        };
        let surveys: Vec<Survey> = scenes.iter().map(|(_, scene)| Survey::of(scene)).collect();
        let (mut names, mut row_end) = (UniqueNames::reserving([]), 0.0);
        let (mut legend, mut motions) = (Vec::new(), Vec::new());
        for (index, (&(name, scene), survey)) in scenes.iter().zip(&surveys).enumerate() {
            let name = names.made_up(name.to_owned());
            let placement = placement(survey, &surveys[0], (!overlaid).then_some(&mut row_end));
            let to_first =
                first.figure.to_upright().transpose() * placement * scene.figure.to_upright();
            // The placement is measured from each survey's origin, unless the figure stays where it is.
            let stays = overlaid && placement == Mat4::IDENTITY;
            let shared_origin = if overlaid {
                surveys[0].origin
            } else {
                Vec3::ZERO
            };
            let [to, from] = [shared_origin, -survey.origin].map(|offset| {
                (offset != Vec3::ZERO && !stays).then_some(Transform::Translate(offset))
            });
            let calls = to
                .into_iter()
                .chain([Transform::Multiply(to_first)])
                .chain(from);
            let holder = builder.add(calls.fold(Node::part(&name), NodeBuilder::place));

            let (prefix, color) = (format!("{name}/"), color(index));
            let material = Arc::new(Material::from(color));
            let graft = Graft::new(&scene.figure, &prefix).parent(holder);
            let first_channel =
                builder.graft_restyled(graft, |shape| shape.repainted(Arc::clone(&material)))?;
            motions.extend(scene.clip().map(|clip| (clip, prefix, first_channel)));
            legend.push((name, color));
        }

        let mut figure = builder
            .build()?
            .with_up(first.figure.up())
            .with_front(first.figure.front())
            .with_angle_unit(first.figure.angle_unit())
            .with_meters_per_unit(first.figure.meters_per_unit());
        if let Some(kind) = figure.common_kind() {
            figure = figure.with_own_kind(kind);
        }
        let mut joined = Self {
            legend,
            ..Self::new(figure.clone())
        };
        if let Some(fps) = motions.iter().map(|(clip, ..)| clip.fps()).reduce(f64::max) {
            let clips = motions.iter().map(|(clip, prefix, first_channel)| {
                (clip.shifted(&figure, prefix, *first_channel), 0.0)
            });
            let together = Clip::builder("together")
                .fps(fps)
                .all_together(clips.collect())
                .build(&figure);
            joined.add_clip(
                together
                    .map_err(|error| BuildError::new(NodeId::at(0), error.cause, error.cure))?,
            );
        }
        Ok(joined)
    }
}

/// The matrix that places a figure, in upright coordinates. In a row, the figure goes after
/// `row_end`, which then advances.
fn placement(own: &Survey, first: &Survey, row_end: Option<&mut f32>) -> Mat4 {
    // Bodies differ in size by less than a factor of 1.5, so a larger ratio means other units.
    let ratio = first.size / own.size;
    let scale = if (1.0 / 1.5..=1.5).contains(&ratio) {
        1.0
    } else {
        ratio
    };
    let lift = Vec3::Y * (first.ground - own.ground * scale);
    let offset = match row_end {
        None if scale == 1.0 => Vec3::ZERO,
        None => lift,
        Some(row_end) => {
            // A figure that travels far gets only the width of its first frame.
            let footprint = if own.whole.size().x > 2.0 * own.size {
                own.start()
            } else {
                own.whole
            };
            let width = (footprint.size().x * scale + 0.25 * first.size).max(0.8 * first.size);
            *row_end += width;
            lift + vec3(*row_end - width / 2.0, 0.0, 0.0)
                - vec3(footprint.center().x, 0.0, own.start().center().z) * scale
        }
    };
    Mat4::from_translation(offset) * Mat4::from_scale(Vec3::splat(scale))
}

/// Delays the clips of logs whose timestamps began at `starts`, so that the same moment plays at the
/// same time. A log that began after the first had ended is another run, and starts with it.
pub(crate) fn put_on_one_clock(scenes: &mut [Scene], starts: &[f64]) {
    let Some(first) = (0..scenes.len()).min_by(|&a, &b| starts[a].total_cmp(&starts[b])) else {
        return;
    };
    let seconds = scenes[first].clip().map_or(0.0, Clip::length);
    for (scene, start) in scenes.iter_mut().zip(starts) {
        let delay = start - starts[first];
        let delayed = scene
            .clip()
            .filter(|_| delay > 0.0 && delay < seconds)
            .and_then(|clip| {
                let delayed = Clip::builder(clip.name())
                    .fps(clip.fps())
                    .together(clip.clone(), delay);
                delayed.build(scene.figure()).ok()
            });
        if let Some(clip) = delayed {
            let id = scene.add_clip(clip);
            scene.play(id);
        }
    }
}

/// After the fixed colours come hues that are a golden angle apart, darker and lighter in turn, so
/// that no two are the same.
fn color(index: usize) -> Color {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    if let Some(&digits) = COLORS.get(index) {
        return Color::hex(digits);
    }
    let extra = index - COLORS.len();
    let (hue, brightness) = (4.4 + GOLDEN_ANGLE * extra as f32, [0.38, 0.72][extra % 2]);
    let [red, green, blue] =
        [0.0, 1.0, 2.0].map(|third| brightness + 0.27 * (hue - third * TAU / 3.0).cos());
    Color::rgb(red, green, blue)
}
