//! Several figures as one, each in its own colour, on one clock.
//!
//! Each hangs from a part with its name, and its nodes become `name/node`. So everything that
//! works on one figure works on a comparison too.

use std::collections::HashSet;
use std::sync::Arc;

use glam::{Mat4, Vec3, vec3};

use super::{Scene, Survey};
use crate::clip::Clip;
use crate::figure::{Figure, Node};
use crate::shape::{Color, Material, Shape, Surface};

/// Hues that colour-blind eyes tell apart too.
const COLORS: [u32; 7] = [
    0xe69f00, 0x3d8fd1, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0xd9cc32,
];

impl Scene {
    /// Joins named scenes, side by side or `overlaid`, in the axes and units of the first.
    /// The error is the cause and the cure.
    pub(crate) fn compare(
        scenes: Vec<(String, Self)>,
        overlaid: bool,
    ) -> Result<Self, (String, String)> {
        let surveys: Vec<Survey> = scenes.iter().map(|(_, scene)| Survey::of(scene)).collect();
        let Some((_, first)) = scenes.first() else {
            return Err(("there is nothing to compare".into(), "name a file".into()));
        };
        let (mut builder, mut clips, mut taken) = (Figure::builder(), Vec::new(), HashSet::new());
        let (mut row_end, mut legend) = (0.0, Vec::new());
        for (index, ((name, scene), survey)) in scenes.iter().zip(&surveys).enumerate() {
            let mut candidates =
                std::iter::once(name.clone()).chain((2..).map(|count| format!("{name}_{count}")));
            let name = candidates
                .find(|name| taken.insert(name.clone()))
                .unwrap_or_default();
            let place = place(survey, &surveys[0], (!overlaid).then_some(&mut row_end));
            let to_first =
                first.figure.to_upright().transpose() * place * scene.figure.to_upright();
            let holder = builder.add(Node::part(&name).multiply(to_first));
            let color = Color::hex(COLORS[index % COLORS.len()]);
            let material = Arc::new(Material::from(color));
            legend.push((name.clone(), color));
            let rename = |node: &str| format!("{name}/{node}");
            let grafted =
                builder.graft(&scene.figure, Some(holder.into()), false, rename, |shape| {
                    recolored(shape, &material)
                });
            let first_channel = grafted.map_err(|error| (error.cause, error.cure))?;
            clips.extend(
                scene
                    .clip()
                    .map(|clip| clip.grafted(&rename(clip.name()), first_channel)),
            );
        }
        let figure = builder.build().map_err(|error| (error.cause, error.cure))?;
        let figure = figure
            .with_up(first.figure.up())
            .with_front(first.figure.front())
            .with_angle_unit(first.figure.angle_unit());

        let mut joined = Self {
            legend,
            ..Self::new(figure.clone())
        };
        if let Some(fps) = clips.iter().map(Clip::fps).reduce(f64::max) {
            let together = clips
                .into_iter()
                .fold(Clip::builder("together").fps(fps), |all, clip| {
                    all.together(clip, 0.0)
                });
            joined.add_clip(
                together
                    .build(&figure)
                    .map_err(|error| (error.cause, error.cure))?,
            );
        }
        Ok(joined)
    }
}

/// Where a figure goes, in upright coordinates. In a row it takes the place after `row_end`.
fn place(own: &Survey, first: &Survey, row_end: Option<&mut f32>) -> Mat4 {
    // Bodies differ in size by less than this; files in different units, by more.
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
            // A figure that wanders far gets a lane, not all the width that it covers.
            let room = if own.whole.size().x > 2.0 * own.size {
                own.start()
            } else {
                own.whole
            };
            let width = (room.size().x * scale + 0.25 * first.size).max(0.8 * first.size);
            *row_end += width;
            lift + vec3(*row_end - width / 2.0, 0.0, 0.0)
                - vec3(room.center().x, 0.0, own.start().center().z) * scale
        }
    };
    Mat4::from_translation(offset) * Mat4::from_scale(Vec3::splat(scale))
}

fn recolored(mut shape: Shape, material: &Arc<Material>) -> Shape {
    if shape
        .surfaces
        .iter()
        .any(|surface| surface.material.is_some())
    {
        shape.surfaces = shape
            .surfaces
            .iter()
            .map(|surface| Surface {
                material: None,
                ..surface.clone()
            })
            .collect();
    }
    shape.material = Arc::clone(material);
    shape
}
