//! Mouse interaction in the view: picking, rotation gizmos, dragging with inverse kinematics, and
//! camera control. Positions are in pixels from the view's top left corner.

use glam::{Vec2, Vec3, vec2};

use super::drag::Drag;
use super::workspace::Workspace;
use crate::figure::{Figure, Motion, NodeId};
use crate::shot::{DrawItem, DrawList, Gizmo, Pen, SELECTED};
use crate::solve::{Goal, reach_with_restarts};

/// In pixels, for a view that is 720 pixels high.
const RING_RADIUS: f32 = 58.0;
const RING_GRIP: f32 = 7.0;
const RING_POINTS: u16 = 72;
const DEGREES_PER_VIEW_HEIGHT: f32 = 220.0;

impl Workspace {
    /// A gizmo for each rotation channel of the selected joint, with its ring's radius in world
    /// units.
    fn rings(&self, list: &DrawList) -> Vec<(Gizmo, f32)> {
        let (figure, joint) = (
            self.pose.figure(),
            self.selected_joint()
                .filter(|_| self.debugger.is_none() && !self.playback.is_playing()),
        );
        let gizmos = joint
            .map(|joint| Gizmo::of(&self.pose, &self.world, |node| node == joint))
            .unwrap_or_default();
        let rotations = gizmos.into_iter().filter(|gizmo| {
            figure[gizmo.channel].motion() == Motion::Rotate
                && figure.leader_of(gizmo.channel).is_none()
        });
        // Rings differ in size, so that two stay apart when their axes line up.
        let pixels =
            |index: usize| RING_RADIUS * list.pen_scale() * (1.0 - 0.14 * index.min(5) as f32);
        rotations
            .enumerate()
            .map(|(index, gizmo)| {
                (
                    gizmo,
                    pixels(index) / list.eye.pixels_per_unit(gizmo.center),
                )
            })
            .collect()
    }

    pub(super) fn draw_rings(&self, list: &mut DrawList) {
        for (gizmo, radius) in self.rings(list) {
            let is_dragged = matches!(self.drag, Some(Drag::Ring { gizmo: dragged, .. }) if dragged.channel == gizmo.channel);
            let pen = Pen::new(gizmo.color, if is_dragged { 4.5 } else { 2.6 });
            list.path(
                (0..=RING_POINTS).map(|point| gizmo.ring_point(ring_degrees(point), radius)),
                pen,
            );
            list.dot(gizmo.ring_point(0.0, radius), Pen { width: 7.0, ..pen });
        }
        if let Some(Drag::Pull { node, target }) = self.drag {
            let pen = Pen::new(SELECTED, 2.0);
            list.path([self.world[node.index()].w_axis.truncate(), target], pen);
            list.dot(target, Pen { width: 9.0, ..pen });
        }
    }

    /// The gizmo whose ring is under `pixel`, with its radius and the angle of `pixel` around it.
    fn ring_at(&self, list: &DrawList, pixel: Vec2) -> Option<(Gizmo, f32, f32)> {
        let nearest = |(gizmo, radius): (Gizmo, f32)| {
            let all_round = (0..4 * RING_POINTS).map(|point| ring_degrees(point) / 4.0);
            nearest_on_ring(list, &gizmo, radius, pixel, all_round)
                .map(|(distance, degrees)| (distance, (gizmo, radius, degrees)))
        };
        let gripped = self
            .rings(list)
            .into_iter()
            .filter_map(nearest)
            .filter(|&(distance, _)| distance <= RING_GRIP * list.pen_scale());
        gripped
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, ring)| ring)
    }

    pub(super) fn click(&mut self, list: &DrawList, pixel: Vec2) {
        match self.ring_at(list, pixel) {
            Some((gizmo, ..)) => self.channel = Some(gizmo.channel),
            None => self.select(pick(list, self.pose.figure(), pixel)),
        }
    }

    /// Starts a left-button drag: on a ring it rotates the joint; while paused, on a hand, a foot
    /// or the selection it pulls that node; anywhere else it orbits the camera.
    pub(super) fn grab(&mut self, list: &DrawList, pixel: Vec2) {
        let can_pose = !self.playback.is_playing() && self.debugger.is_none();
        self.drag = Some(
            if let Some((gizmo, radius, degrees)) = self.ring_at(list, pixel) {
                self.channel = Some(gizmo.channel);
                Drag::Ring {
                    gizmo,
                    radius,
                    start_value: self.pose.get(gizmo.channel),
                    start_degrees: degrees,
                    degrees,
                }
            } else if let Some(node) = pick(list, self.pose.figure(), pixel)
                .filter(|_| can_pose)
                .and_then(|picked| self.node_to_pull(picked))
            {
                self.select(Some(node));
                Drag::Pull {
                    node,
                    target: self.world[node.index()].w_axis.truncate(),
                }
            } else {
                Drag::Orbit
            },
        );
    }

    /// The end effector to pull: the wrist for any part of a hand, and likewise for a foot or a
    /// gripper. It is the highest ancestor of `picked` whose whole subtree is close to it.
    fn node_to_pull(&self, picked: NodeId) -> Option<NodeId> {
        let (figure, origin) = (self.pose.figure(), |node: NodeId| {
            self.world[node.index()].w_axis
        });
        let is_end = |&node: &NodeId| {
            figure
                .subtree(node)
                .all(|below| origin(below).distance(origin(node)) < 0.16 * self.shot.survey.size)
        };
        let ends: Vec<NodeId> = figure
            .path_to_root(picked)
            .take_while(is_end)
            .filter(|&node| is_movable(figure, node))
            .collect();
        let end = ends
            .iter()
            .rfind(|&&node| figure[node].channels().len() > 0)
            .or(ends.last())
            .copied();
        end.or(self
            .selection
            .filter(|&node| node == picked && is_movable(figure, node)))
    }

    /// Continues the drag: the pointer has moved `by`, to `pixel`.
    pub(super) fn drag_to(&mut self, list: &DrawList, pixel: Vec2, by: Vec2) {
        let Some(mut drag) = self.drag else { return };
        let camera = self.shot.camera(&self.pose, self.playback.seconds());
        let across = camera.axes() * (by * vec2(1.0, -1.0)).extend(0.0);
        match &mut drag {
            Drag::Orbit => {
                let turn = by * vec2(-1.0, 1.0) * DEGREES_PER_VIEW_HEIGHT / list.eye.size.y;
                self.shot.orbit.degrees +=
                    turn.with_y((camera.angles.y + turn.y).clamp(-90.0, 90.0) - camera.angles.y);
            }
            Drag::Pan => {
                self.shot.orbit.pan -= across
                    * camera.visible_height(list.eye.size.x / list.eye.size.y)
                    / list.eye.size.y
            }
            Drag::Ring {
                gizmo,
                radius,
                start_value,
                start_degrees,
                degrees,
            } => {
                // Search only nearby angles, so that the grip cannot jump to the ring's far side.
                let nearby = (-360..=360).map(|step: i16| *degrees + f32::from(step) / 4.0);
                *degrees = nearest_on_ring(list, gizmo, *radius, pixel, nearby)
                    .map_or(*degrees, |(_, found)| found);
                self.hold([(
                    gizmo.channel,
                    *start_value + f64::from(*degrees - *start_degrees),
                )]);
            }
            Drag::Pull { node, target } => {
                *target += self
                    .pose
                    .figure()
                    .to_upright()
                    .transpose()
                    .transform_vector3(across)
                    / list.eye.pixels_per_unit(*target);
                let mut reached = self.pose.clone();
                reach_with_restarts(
                    &mut reached,
                    *node,
                    Goal::at(target.as_dvec3() + list.origin.as_dvec3()),
                    0,
                );
                let figure = reached.figure();
                let moved = figure.channels().filter(|&id| {
                    reached.get(id) != self.pose.get(id) && figure.leader_of(id).is_none()
                });
                let values: Vec<_> = moved.map(|id| (id, reached.get(id))).collect();
                self.hold(values);
            }
        }
        self.drag = Some(drag);
    }

    pub(super) fn zoom(&mut self, doublings: f32) {
        self.shot.orbit.zoom = (self.shot.orbit.zoom + doublings).clamp(-6.0, 10.0);
    }
}

fn ring_degrees(point: u16) -> f32 {
    360.0 * f32::from(point) / f32::from(RING_POINTS)
}

/// Finds the angle among `candidates` that is nearest to `pixel`. Returns `(distance, degrees)`.
fn nearest_on_ring(
    list: &DrawList,
    gizmo: &Gizmo,
    radius: f32,
    pixel: Vec2,
    candidates: impl Iterator<Item = f32>,
) -> Option<(f32, f32)> {
    let measured = candidates.filter_map(|degrees| {
        Some((
            list.eye
                .pixel(gizmo.ring_point(degrees, radius))?
                .distance(pixel),
            degrees,
        ))
    });
    measured.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Whether some joint above `node` can move it.
fn is_movable(figure: &Figure, node: NodeId) -> bool {
    figure
        .path_to_root(node)
        .skip(1)
        .any(|above| figure[above].channels().len() > 0)
}

/// The node whose shape is nearest under `pixel`. On a skin, it is the joint with the most weight there.
fn pick(list: &DrawList, figure: &Figure, pixel: Vec2) -> Option<NodeId> {
    let (start, direction) = list.eye.ray(pixel);
    let hits = list
        .items
        .iter()
        .filter_map(|item| Some((item.node?, hit(item, start, direction)?)));
    let (node, Hit { joint, .. }) = hits.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    Some(
        joint
            .and_then(|joint| figure[node].skin_joints().get(joint as usize).copied())
            .unwrap_or(node),
    )
}

/// Where a ray meets a mesh.
struct Hit {
    distance: f32,
    /// The index of the skin's heaviest joint there.
    joint: Option<u32>,
}

/// Finds the item's nearest triangle along the ray, by the Möller-Trumbore test.
fn hit(item: &DrawItem, start: Vec3, direction: Vec3) -> Option<Hit> {
    let bounds = item.loose_bounds()?;
    if (bounds.center() - start)
        .reject_from_normalized(direction)
        .length()
        > bounds.size().length() / 2.0
    {
        return None;
    }
    let positions: Vec<Vec3> = item.posed().positions().collect();
    let crossing = |&corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| positions[corner as usize]);
        let (from_corner, normal) = (start - a, (b - a).cross(c - a));
        let (swept, facing) = (from_corner.cross(direction), -direction.dot(normal));
        let (u, v, distance) = (
            (c - a).dot(swept) / facing,
            -(b - a).dot(swept) / facing,
            from_corner.dot(normal) / facing,
        );
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then(|| Hit {
            distance,
            joint: item
                .mesh
                .heaviest_joint(corners, Vec3::new(1.0 - u - v, u, v)),
        })
    };
    item.mesh
        .triangles
        .iter()
        .filter_map(crossing)
        .min_by(|a, b| a.distance.total_cmp(&b.distance))
}
