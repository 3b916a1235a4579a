//! A figure whose stack calls were changed, with the true one as a ghost.

use std::collections::HashMap;

use glam::Mat4;

use super::overlay::add_bones;
use super::pen::Pen;
use super::{DrawItem, DrawList, Look, OrbitCamera, Shot};
use crate::figure::{NodeId, Pose};
use crate::shape::Color;

/// The automatic camera shows at most this many times its usual height, to keep a stray limb in view.
const MAX_WIDENING: f32 = 4.0;
const GHOST: Color = Color::hex(0x3b7ddd);
/// The floor lets a limb that has gone below it show through.
const FLOOR_OPACITY: f32 = 0.4;

/// Where a list of calls puts each node and each shape, relative to the shot's origin.
#[derive(Clone, Default)]
pub(crate) struct Placements {
    pub(crate) nodes: Vec<Mat4>,
    /// The top of the stack for each shape that is drawn, by its node and its index there.
    pub(crate) shapes: HashMap<(NodeId, usize), Mat4>,
}

impl Shot {
    /// The picture of `pose` with its shapes `altered`. Those that have moved leave a ghost where
    /// the `truth` has them.
    pub(crate) fn draw_altered(
        &self,
        pose: &Pose,
        seconds: f64,
        altered: &Placements,
        truth: &Placements,
    ) -> DrawList {
        let has_moved = |shape: (NodeId, usize)| {
            let tops = altered.shapes.get(&shape).zip(truth.shapes.get(&shape));
            let tolerance = 1e-5 * self.survey.size;
            pose.figure()[shape.0].skin.is_some()
                || tops.is_none_or(|(top, true_top)| !top.abs_diff_eq(*true_top, tolerance))
        };
        let items_of = |placements: &Placements, moved: bool, look: Look| {
            let mut items = Vec::new();
            let top_of = |shape| {
                let top = placements.shapes.get(&shape).copied();
                top.filter(|top| top.is_finite() && has_moved(shape) == moved)
            };
            self.scene
                .for_each_mesh_at(pose, &placements.nodes, top_of, |placed| {
                    items.push(self.item(placed, look))
                });
            items
        };
        let ghost = Look {
            opacity: 0.3,
            casts_shadow: false,
            ..Look::tinted(GHOST, 0.9)
        };
        let mut items = items_of(altered, true, Look::PLAIN);
        let camera = self.widened(self.camera(pose, seconds), &items);
        items.extend(items_of(altered, false, Look::PLAIN));
        items.extend(items_of(truth, true, ghost));

        let mut list = self.compose(items, pose, &camera);
        if let Some(floor) = list.floor.as_mut().filter(|floor| floor.fades) {
            floor.color.w = floor.color.w.min(FLOOR_OPACITY);
        }
        self.add_motion_marks(&mut list, pose, seconds);
        if self.view.overlays.skeleton {
            add_bones(
                &mut list,
                pose.figure(),
                &truth.nodes,
                Pen::new(GHOST, 2.2),
                |_| true,
            );
        }
        self.add_joint_marks(&mut list, pose, || altered.nodes.clone());
        list
    }

    /// `camera`, moved back to show `items`, unless the file or the user has chosen its distance.
    fn widened(&self, camera: OrbitCamera, items: &[DrawItem]) -> OrbitCamera {
        if items.is_empty() || self.named_camera().is_some() || self.orbit.zoom != 0.0 {
            return camera;
        }
        let (to_upright, aspect) = (self.scene.figure().to_upright(), self.size.x / self.size.y);
        let boxes = items.iter().filter_map(|item| item.posed().bounds());
        let corners = boxes.flat_map(|bounds| bounds.transformed(to_upright).corners());
        let is_parallel = self.view.orthographic;
        let needed =
            OrbitCamera::fitted(camera.target, corners, camera.angles, aspect, is_parallel);
        let factor = needed.visible_height(aspect) / camera.visible_height(aspect);
        camera.zoomed(factor.clamp(1.0, MAX_WIDENING).recip())
    }
}
