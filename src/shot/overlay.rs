//! The aids that are drawn over a figure: axes, names, skeleton, limits, trails, onion skins and a ghost.

use std::collections::HashSet;

use glam::{Mat4, Vec2, vec2};

use super::pen::{Pen, nearest_joint};
use super::{AXIS_COLORS, DrawList, Gizmo, Label, Look, Shot, Side, legend};
use crate::figure::{Figure, Motion, Node, NodeId, NodeKind, Pose};
use crate::shape::Color;

const BROKEN: Color = Color::hex(0xe01010);
const INK: Color = Color::hex(0x1d2733);
const TRAIL: Color = Color::hex(0x8e3fd1);
const EARLIER: Color = Color::hex(0x3b7ddd);
const LATER: Color = Color::hex(0x3fa94d);

impl Shot {
    pub(super) fn add_overlays(&self, list: &mut DrawList, pose: &Pose, seconds: f64) {
        self.add_motion_marks(list, pose, seconds);
        self.add_joint_marks(list, pose, || pose.matrices_from(self.survey.origin));
    }

    /// The onion skins, the ghost, the legend, the weights and the trails.
    pub(super) fn add_motion_marks(&self, list: &mut DrawList, pose: &Pose, seconds: f64) {
        let (overlays, figure) = (&self.view.overlays, pose.figure());
        self.add_onion_skins(list, seconds);
        self.add_ghost(list, pose, seconds);
        legend::add(list, &self.scene.legend, self.legend_indent);
        if let Some(joint) = overlays
            .weights
            .as_ref()
            .and_then(|name| figure.node_named(name))
        {
            list.show_weights(figure, joint);
        }
        for node in overlays
            .trails
            .iter()
            .filter_map(|name| figure.node_named(name))
            .filter(|&node| self.marks(node))
        {
            self.add_trail(list, node, seconds);
        }
    }

    /// The skeleton, the limits, the axes and the names. `world` gives the nodes' matrices.
    pub(super) fn add_joint_marks(
        &self,
        list: &mut DrawList,
        pose: &Pose,
        world: impl FnOnce() -> Vec<Mat4>,
    ) {
        let (overlays, figure) = (&self.view.overlays, pose.figure());
        if !(overlays.skeleton || overlays.limits || overlays.axes || overlays.names) {
            return;
        }
        let world = world();
        let joints: Vec<&Node> = figure
            .nodes()
            .iter()
            .filter(|node| node.kind() == NodeKind::Joint && self.marks(node.id()))
            .collect();
        let mark_sizes = mark_sizes(figure, &world, self.survey.size);
        if overlays.skeleton {
            add_skeleton(list, figure, &world, &joints, |node| self.marks(node));
        }
        if overlays.limits {
            add_limits(list, pose, &world, &mark_sizes, |node| self.marks(node));
        }
        if overlays.axes {
            joints.iter().for_each(|joint| {
                list.axes(
                    world[joint.id().index()],
                    mark_sizes[joint.id().index()],
                    2.2,
                )
            });
        }
        if overlays.names {
            add_names(list, &joints, &world, &mark_sizes, self.text_scale);
        }
    }

    /// `seconds` moved by `by`, unless that leaves the clip.
    fn offset_time(&self, seconds: f64, by: f64) -> Option<f64> {
        let clip = self.scene.clip()?;
        let (time, cycle) = (seconds + by, clip.frames() as f64 / clip.fps());
        match clip.last_frame() {
            Some(last) => (0.0..=last as f64 / clip.fps())
                .contains(&time)
                .then_some(time),
            None if time < 0.0 => clip.closes().then(|| time.rem_euclid(cycle)),
            None => Some(time),
        }
    }

    fn add_onion_skins(&self, list: &mut DrawList, seconds: f64) {
        let count = self.view.overlays.onion.min(10);
        for (step, (offset, color)) in
            (1..=count).flat_map(|step| [(step, (-0.1, EARLIER)), (step, (0.1, LATER))])
        {
            let look = Look {
                opacity: 0.22 * (1.0 - (step - 1) as f32 / (count + 1) as f32),
                ..Look::tinted(color, 0.9)
            };
            if let Some(time) = self.offset_time(seconds, offset * f64::from(step)) {
                self.add_items(
                    &mut list.items,
                    &self.scene.pose_at(time),
                    Mat4::IDENTITY,
                    look,
                );
            }
        }
    }

    /// The source of a retargeted clip, at the figure's size and always to its left in the picture.
    fn add_ghost(&self, list: &mut DrawList, pose: &Pose, seconds: f64) {
        let origin = self.scene.origin().filter(|_| self.view.overlays.ghost);
        let Some((source, mapping)) = origin.and_then(|own| own.ghost.as_ref()) else {
            return;
        };
        let to_world = self.scene.figure().to_upright().transpose();
        let aside = to_world.transform_vector3(self.camera(pose, seconds).axes().x_axis)
            * -0.55
            * self.survey.size;
        // The source may be far from its origin, so it is drawn relative to a point near it.
        let pose = source.pose_at(seconds);
        let near = pose.local_origin();
        let place = mapping.transform_point3(near.as_dvec3()) - self.survey.origin.as_dvec3();
        let base = Mat4::from_mat3_translation(mapping.matrix3.as_mat3(), place.as_vec3() + aside);
        let look = Look {
            opacity: 0.4,
            ..Look::tinted(EARLIER, 0.9)
        };
        source.for_each_mesh(&pose, near, base, |placed| {
            list.items.push(self.item(placed, look))
        });
    }

    pub(crate) fn add_trail(&self, list: &mut DrawList, node: NodeId, seconds: f64) {
        const SECONDS: f64 = 2.0;
        const POINTS: u32 = 60;
        let place = |time| {
            (self.scene.pose_at(time).position(node) - self.survey.origin.as_dvec3()).as_vec3()
        };
        for (offset, pen) in [
            (
                SECONDS,
                Pen {
                    opacity: 0.35,
                    ..Pen::new(TRAIL, 1.6)
                },
            ),
            (-SECONDS, Pen::new(TRAIL, 2.6)),
        ] {
            let times = (0..=POINTS).map_while(|point| {
                self.offset_time(seconds, offset * f64::from(point) / f64::from(POINTS))
            });
            list.path(times.map(place), pen);
        }
        list.dot(place(seconds), Pen::new(TRAIL, 7.0));
    }
}

/// For each joint, a length for its marks that suits its bones: short in a finger, long in a leg.
fn mark_sizes(figure: &Figure, world: &[Mat4], size: f32) -> Vec<f32> {
    let mut longest = vec![0f32; world.len()];
    for (upper, lower) in bones(figure) {
        let length = world[upper.index()]
            .w_axis
            .distance(world[lower.index()].w_axis);
        for end in [upper, lower] {
            longest[end.index()] = longest[end.index()].max(length);
        }
    }
    longest
        .into_iter()
        .map(|length| {
            if length > 0.0 {
                (0.45 * length).clamp(0.012 * size, 0.08 * size)
            } else {
                0.08 * size
            }
        })
        .collect()
}

/// Each bone, as a joint and the next joint below it, or an empty leaf that marks the end of a
/// limb.
fn bones(figure: &Figure) -> impl Iterator<Item = (NodeId, NodeId)> {
    let is_end = |node: &&Node| {
        node.kind() == NodeKind::Joint || (node.children().is_empty() && node.shapes().is_empty())
    };
    figure
        .nodes()
        .iter()
        .filter(is_end)
        .filter_map(|node| Some((nearest_joint(figure, node.parent()?)?, node.id())))
}

pub(super) fn add_bones(
    list: &mut DrawList,
    figure: &Figure,
    world: &[Mat4],
    pen: Pen,
    is_marked: impl Fn(NodeId) -> bool,
) {
    for (upper, lower) in bones(figure).filter(|&(upper, _)| is_marked(upper)) {
        list.path(
            [upper, lower].map(|node| world[node.index()].w_axis.truncate()),
            pen,
        );
    }
}

fn add_skeleton(
    list: &mut DrawList,
    figure: &Figure,
    world: &[Mat4],
    joints: &[&Node],
    is_marked: impl Fn(NodeId) -> bool,
) {
    let origin = |node: NodeId| world[node.index()].w_axis.truncate();
    for pen in [Pen::new(Color::WHITE, 4.2), Pen::new(INK, 2.2)] {
        add_bones(list, figure, world, pen, &is_marked);
    }
    for joint in joints {
        list.dot(origin(joint.id()), Pen::new(INK, 5.5));
    }
}

fn add_limits(
    list: &mut DrawList,
    pose: &Pose,
    world: &[Mat4],
    mark_sizes: &[f32],
    is_marked: impl Fn(NodeId) -> bool,
) {
    let (figure, mut broken) = (pose.figure(), HashSet::new());
    for gizmo in Gizmo::of(pose, world, is_marked) {
        let (channel, value, joint) = (
            &figure[gizmo.channel],
            pose.get(gizmo.channel),
            figure.joint_of(gizmo.channel),
        );
        let is_broken = channel.is_broken_by(value);
        broken.extend(is_broken.then_some(joint));
        if !channel.is_bounded() {
            continue;
        }
        // Red is reserved for a broken limit, so X's arcs are amber.
        let color = if gizmo.color == AXIS_COLORS[0] {
            Color::hex(0xe09a12)
        } else {
            gizmo.color
        };
        let pen = if is_broken {
            Pen::new(BROKEN, 3.5)
        } else {
            Pen::new(color, 1.8)
        };
        let (low, high, radius) = (
            (channel.min() - value) as f32,
            (channel.max() - value) as f32,
            1.3 * mark_sizes[joint.index()],
        );
        let now = match channel.motion() {
            Motion::Rotate => {
                let arc = (0..=32).map(|step| {
                    gizmo.ring_point(low + (high - low).min(360.0) * step as f32 / 32.0, radius)
                });
                list.path(arc, pen);
                list.path(
                    [
                        gizmo.ring_point(low, radius),
                        gizmo.center,
                        gizmo.ring_point(high, radius),
                    ],
                    Pen {
                        opacity: 0.35,
                        ..pen
                    },
                );
                gizmo.ring_point(0.0, radius)
            }
            Motion::Translate => {
                list.path(
                    [low, high].map(|by| gizmo.center + gizmo.displacement * by),
                    pen,
                );
                gizmo.center
            }
            Motion::Scale | Motion::Morph => continue,
        };
        list.dot(
            now,
            Pen {
                width: 2.6 * pen.width,
                ..pen
            },
        );
    }
    list.tint_limbs(figure, &broken, Look::tinted(BROKEN, 0.85));
}

/// Labels the joints, largest first, and skips a label that would overlap another.
fn add_names(
    list: &mut DrawList,
    joints: &[&Node],
    world: &[Mat4],
    mark_sizes: &[f32],
    text_scale: f32,
) {
    let height = list.label_height() * text_scale;
    let mut joints = joints.to_vec();
    joints.sort_by(|a, b| mark_sizes[b.id().index()].total_cmp(&mark_sizes[a.id().index()]));
    let mut taken: Vec<(Vec2, Vec2)> = Vec::new();
    for joint in joints {
        let origin = world[joint.id().index()].w_axis.truncate();
        let Some(pixel) = list.eye.visible_pixel(origin) else {
            continue;
        };
        let half = vec2(0.26 * (joint.name().chars().count() + 1) as f32, 0.5) * height;
        let is_free = |center: &Vec2| {
            let inside = center.x >= half.x && center.x + half.x <= list.eye.size.x;
            inside
                && taken
                    .iter()
                    .all(|(other, its_half)| (center - other).abs().cmpge(half + its_half).any())
        };
        if let Some(center) = [1.0, -1.0]
            .map(|side| pixel + Vec2::X * side * (half.x + 0.3 * height))
            .into_iter()
            .find(is_free)
        {
            taken.push((center, half));
            list.labels.push(Label {
                text: joint.name().to_owned(),
                anchor: pixel,
                side: Side::left_if(center.x < pixel.x),
                height,
            });
            list.dot(origin, Pen::new(INK, 4.0));
        }
    }
}
