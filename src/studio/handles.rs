//! Mouse interaction in the view: picking, dragging a gizmo, pulling with inverse kinematics, and
//! camera control. Positions are in pixels from the view's top left corner.

use glam::{Vec2, Vec3, vec2};

use super::drag::{Drag, Pull};
use super::gizmos::nearest_on_ring;
use super::workspace::Workspace;
use crate::figure::{ChannelId, Figure, NodeId};
use crate::shot::{DrawItem, DrawList, OrbitCamera};
use crate::solve::{Goal, reach_with_restarts};

const DEGREES_PER_VIEW_HEIGHT: f32 = 220.0;

impl Workspace {
    pub(super) fn click(&mut self, list: &DrawList, pixel: Vec2) {
        match self.gizmo_at(list, pixel) {
            Some(drag) => self.channel = drag.channel(),
            None => self.select(pick(list, self.pose.figure(), pixel)),
        }
    }

    /// Starts a left-button drag: on a ring or an arrow it moves that channel; while paused, on a
    /// hand, a foot or the selection it pulls that node; anywhere else it orbits the camera.
    pub(super) fn grab(&mut self, list: &DrawList, pixel: Vec2) {
        let can_pose = !self.playback.is_playing() && self.debugger.is_none();
        self.drag = Some(if let Some(drag) = self.gizmo_at(list, pixel) {
            self.channel = drag.channel();
            drag
        } else if let Some(node) = pick(list, self.pose.figure(), pixel)
            .filter(|_| can_pose)
            .and_then(|picked| self.node_to_pull(picked))
        {
            self.select(Some(node));
            Drag::Pull(Box::new(Pull {
                node,
                target: self.world[node.index()].w_axis.truncate(),
                start: self.pose.clone(),
                reached: self.pose.clone(),
                taken: Vec::new(),
            }))
        } else {
            Drag::Orbit
        });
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
        let Some(mut drag) = self.drag.take() else {
            return;
        };
        match &mut drag {
            Drag::Orbit => {
                self.orbit(by * vec2(-1.0, 1.0) * DEGREES_PER_VIEW_HEIGHT / list.eye.size.y)
            }
            Drag::Pan => self.pan(by / list.eye.size.y),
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
                self.hold_rounded(
                    gizmo.channel,
                    *start_value + f64::from(*degrees - *start_degrees),
                );
            }
            Drag::Arrow {
                channel,
                start_value,
                start_pixel,
                pixels_per_unit,
            } => {
                let moved =
                    (pixel - *start_pixel).dot(*pixels_per_unit) / pixels_per_unit.length_squared();
                self.hold_rounded(*channel, *start_value + f64::from(moved));
            }
            Drag::Pull(pull) => self.pull(pull, list, by),
        }
        self.drag = Some(drag);
    }

    fn hold_rounded(&mut self, channel: ChannelId, value: f64) {
        self.hold([(channel, self.rounded(channel, value))]);
    }

    /// Moves the target of `pull` with the pointer, and holds the channels that reaching it moves
    /// by a step or more.
    fn pull(&mut self, pull: &mut Pull, list: &DrawList, by: Vec2) {
        let figure = self.pose.figure().clone();
        let across = figure
            .to_upright()
            .transpose()
            .transform_vector3(self.across_view(by));
        pull.target += across / list.eye.pixels_per_unit(pull.target);
        let goal = Goal::at(pull.target.as_dvec3() + list.origin.as_dvec3());
        reach_with_restarts(&mut pull.reached, pull.node, goal, 0);

        pull.taken
            .drain(..)
            .for_each(|id| self.shot.scene.unset(id));
        let mut values = Vec::new();
        for id in figure.independent_channels() {
            let (start, reached) = (pull.start.get(id), pull.reached.get(id));
            if reached != start && (reached - start).abs() >= self.drag_step(id) {
                pull.taken.extend((!self.is_held(id)).then_some(id));
                values.push((id, self.rounded(id, reached)));
            } else if self.is_held(id) {
                values.push((id, start));
            }
        }
        self.hold(values);
    }

    pub(super) fn camera(&self) -> OrbitCamera {
        self.shot.camera(&self.pose, self.playback.seconds())
    }

    /// A move in the view's pixels, in upright coordinates.
    fn across_view(&self, by: Vec2) -> Vec3 {
        self.camera().axes() * (by * vec2(1.0, -1.0)).extend(0.0)
    }

    /// Adds to the camera's azimuth and elevation.
    pub(super) fn orbit(&mut self, degrees: Vec2) {
        let elevation = self.camera().angles.y;
        self.shot.orbit.degrees +=
            degrees.with_y((elevation + degrees.y).clamp(-90.0, 90.0) - elevation);
    }

    /// Moves the picture by fractions of its height.
    pub(super) fn pan(&mut self, by: Vec2) {
        let height = self
            .camera()
            .visible_height(self.shot.size.x / self.shot.size.y);
        self.shot.orbit.pan -= self.across_view(by) * height;
    }

    pub(super) fn zoom(&mut self, doublings: f32) {
        self.shot.orbit.zoom = (self.shot.orbit.zoom + doublings).clamp(-6.0, 10.0);
    }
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
