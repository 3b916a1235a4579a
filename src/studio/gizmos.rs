//! The handles on the selected joint: a ring for each rotation, and an arrow for each translation.
//! Positions are in pixels from the view's top left corner.

use glam::{Vec2, Vec3};

use super::drag::Drag;
use super::workspace::Workspace;
use crate::figure::Motion;
use crate::shot::{DrawList, Gizmo, Pen, SELECTED};

/// In pixels, for a view that is 720 pixels high.
const RING_RADIUS: f32 = 58.0;
const ARROW_LENGTH: f32 = 100.0;
/// An arrow starts this far along its length, which leaves the joint itself free to be picked.
const ARROW_START: f32 = 0.25;
const GRIP: f32 = 7.0;
const RING_POINTS: u16 = 72;

impl Workspace {
    /// The gizmos of the selected joint's channels that make this `motion`.
    fn gizmos(&self, motion: Motion) -> Vec<Gizmo> {
        let (figure, can_pose) = (
            self.pose.figure(),
            self.debugger.is_none() && !self.playback.is_playing(),
        );
        let joint = self.selected_joint().filter(|_| can_pose);
        let mut gizmos = joint
            .map(|joint| Gizmo::of(&self.pose, &self.world, |node| node == joint))
            .unwrap_or_default();
        gizmos.retain(|gizmo| {
            figure[gizmo.channel].motion() == motion && figure.leader_of(gizmo.channel).is_none()
        });
        gizmos
    }

    /// Each ring, with its radius in world units.
    fn rings(&self, list: &DrawList) -> impl Iterator<Item = (Gizmo, f32)> {
        // Rings differ in size, so that two stay apart when their axes line up.
        self.gizmos(Motion::Rotate)
            .into_iter()
            .enumerate()
            .map(|(index, gizmo)| {
                let pixels = RING_RADIUS * list.pen_scale() * (1.0 - 0.14 * index.min(5) as f32);
                (gizmo, pixels / list.eye.pixels_per_unit(gizmo.center))
            })
    }

    /// Each arrow, with its start and its tip in the world.
    fn arrows(&self, list: &DrawList) -> impl Iterator<Item = (Gizmo, [Vec3; 2])> {
        self.gizmos(Motion::Translate).into_iter().map(|gizmo| {
            let length = ARROW_LENGTH * list.pen_scale() / list.eye.pixels_per_unit(gizmo.center);
            let shaft = gizmo.displacement.normalize_or_zero() * length;
            (gizmo, [ARROW_START, 1.0].map(|t| gizmo.center + shaft * t))
        })
    }

    pub(super) fn draw_gizmos(&self, list: &mut DrawList) {
        // While none is dragged, the one that the keyboard poses is the thick one.
        let active = self.drag.as_ref().and_then(Drag::channel).or(self.channel);
        let pen_for = |gizmo: &Gizmo| {
            Pen::new(
                gizmo.color,
                if active == Some(gizmo.channel) {
                    4.2
                } else {
                    2.6
                },
            )
        };
        for (gizmo, radius) in Vec::from_iter(self.rings(list)) {
            let pen = pen_for(&gizmo);
            list.path(
                (0..=RING_POINTS).map(|point| gizmo.ring_point(ring_degrees(point), radius)),
                pen,
            );
            list.dot(gizmo.ring_point(0.0, radius), Pen { width: 7.0, ..pen });
        }
        for (gizmo, ends) in Vec::from_iter(self.arrows(list)) {
            list.arrow(ends, pen_for(&gizmo));
        }
        if let Some(Drag::Pull(pull)) = &self.drag {
            let pen = Pen::new(SELECTED, 2.0);
            list.path(
                [self.world[pull.node.index()].w_axis.truncate(), pull.target],
                pen,
            );
            list.dot(pull.target, Pen { width: 9.0, ..pen });
        }
    }

    /// The drag of the ring or the arrow that is under `pixel`.
    pub(super) fn gizmo_at(&self, list: &DrawList, pixel: Vec2) -> Option<Drag> {
        let rings = self.rings(list).filter_map(|(gizmo, radius)| {
            let all_round = (0..4 * RING_POINTS).map(|point| ring_degrees(point) / 4.0);
            let (distance, degrees) = nearest_on_ring(list, &gizmo, radius, pixel, all_round)?;
            let drag = Drag::Ring {
                gizmo,
                radius,
                start_value: self.pose.get(gizmo.channel),
                start_degrees: degrees,
                degrees,
            };
            Some((distance, drag))
        });
        let arrows = self.arrows(list).filter_map(|(gizmo, [start, tip])| {
            let (from, to) = (list.eye.pixel(start)?, list.eye.pixel(tip)?);
            // An arrow that points at the camera has no direction to be dragged in.
            let shaft = Some(to - from).filter(|shaft| shaft.length() > 2.0 * GRIP)?;
            let t = ((pixel - from).dot(shaft) / shaft.length_squared()).clamp(0.0, 1.0);
            let drag = Drag::Arrow {
                channel: gizmo.channel,
                start_value: self.pose.get(gizmo.channel),
                start_pixel: pixel,
                pixels_per_unit: shaft * gizmo.displacement.length() / start.distance(tip),
            };
            Some((pixel.distance(from + shaft * t), drag))
        });
        let gripped = arrows
            .chain(rings)
            .filter(|(distance, _)| *distance <= GRIP * list.pen_scale());
        gripped
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, drag)| drag)
    }
}

fn ring_degrees(point: u16) -> f32 {
    360.0 * f32::from(point) / f32::from(RING_POINTS)
}

/// Finds the angle among `candidates` that is nearest to `pixel`. Returns `(distance, degrees)`.
pub(super) fn nearest_on_ring(
    list: &DrawList,
    gizmo: &Gizmo,
    radius: f32,
    pixel: Vec2,
    candidates: impl Iterator<Item = f32>,
) -> Option<(f32, f32)> {
    let measured = candidates.filter_map(|degrees| {
        let on_ring = list.eye.pixel(gizmo.ring_point(degrees, radius))?;
        Some((on_ring.distance(pixel), degrees))
    });
    measured.min_by(|a, b| a.0.total_cmp(&b.0))
}
