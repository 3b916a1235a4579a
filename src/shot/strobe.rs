//! A strobe picture: several poses in one image, the earlier ones faded, as in papers on animation.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec2};

use super::panels::HEADROOM;
use super::{DrawItem, DrawList, Look, OrbitCamera, Shot, Viewpoint};
use crate::figure::Pose;
use crate::scene::{FrameRange, Lens};
use crate::shape::Bounds;

/// How washed out the earliest pose is.
const MAX_FADE: f32 = 0.55;

/// The poses of a strobe picture in their places, and the camera that shows them all.
struct Row {
    items: Vec<DrawItem>,
    camera: OrbitCamera,
    /// The latest pose, and its time.
    last: (Pose, f64),
    is_spread: bool,
}

impl Shot {
    /// One picture of `count` poses, evenly spaced over `frames`, the earliest faintest.
    /// Where the figure does not travel far enough to keep them apart, they are spread out, unless
    /// the view says not to [follow](crate::View::follow).
    pub fn strobe(&self, frames: FrameRange, count: u32) -> DrawList {
        if self.panels.is_empty() {
            let shot = self.widened_for_row(count);
            return shot.draw_row(shot.row(frames, count));
        }
        // A row of people is about half as many heights wide as it has poses.
        let whole = self.clone().arranged(vec2(count as f32 / 2.0, 1.0));
        let shots = whole
            .panels
            .iter()
            .map(|own| own.shot.widened_for_row(count));
        let rows: Vec<(Row, Self)> = shots.map(|shot| (shot.row(frames, count), shot)).collect();
        let height = |row: &Row, shot: &Self| row.camera.visible_height(shot.size.x / shot.size.y);
        let highest = rows
            .iter()
            .map(|(row, shot)| height(row, shot))
            .fold(0.0, f32::max);
        whole.joined(rows.into_iter().map(|(row, shot)| {
            let camera = row
                .camera
                .zoomed(height(&row, &shot) / highest / (1.0 + 2.0 * HEADROOM));
            shot.draw_row(Row { camera, ..row })
        }))
    }

    /// A file's opening camera and floor are sized for one figure. For a row of poses, the camera
    /// keeps only its direction, and a floor of fixed size is enlarged.
    fn widened_for_row(&self, count: u32) -> Self {
        let mut shot = self.clone();
        if let (Viewpoint::Opening, Some(index)) = (&self.view.viewpoint, self.named_camera()) {
            let angles = self.camera(&self.scene.pose(0), 0.0).angles;
            shot.view.viewpoint = Viewpoint::Angles(angles.x, angles.y);
            shot.view.orthographic |=
                matches!(self.scene.stage.cameras[index].lens, Lens::Orthographic(_));
        }
        if let Some(side) = &mut shot.scene.stage.floor.size
            && !self.survey.travels()
        {
            *side *= 2.0 * count as f32;
        }
        shot
    }

    fn row(&self, frames: FrameRange, count: u32) -> Row {
        let count = u64::from(count).clamp(1, frames.count());
        let t = |index: u64| {
            if count == 1 {
                1.0
            } else {
                index as f64 / (count - 1) as f64
            }
        };
        let frame = |index: u64| {
            frames.first() + (t(index) * (frames.count() - 1) as f64).round() as u64 * frames.step()
        };
        let poses: Vec<Pose> = (0..count)
            .map(|index| self.scene.pose(frame(index)))
            .collect();
        let to_upright = self.scene.figure().to_upright();
        let boxes: Vec<Bounds> = poses
            .iter()
            .map(|pose| {
                self.scene
                    .bounds_in(self.survey.origin, to_upright, pose)
                    .unwrap_or(self.survey.whole)
            })
            .collect();

        let (last, angles) = (&poses[poses.len() - 1], self.side_view_angles(&boxes));
        let right = self.camera_on(last, &boxes, &[], angles).axes().x_axis;
        let stays_put = self.view.follow == Some(false);
        let shifts = if stays_put {
            vec![Vec3::ZERO; boxes.len()]
        } else {
            spread(&boxes, right)
        };
        let mut items = Vec::new();
        for (index, (pose, &shift)) in poses.iter().zip(&shifts).enumerate() {
            let look = Look {
                fade: MAX_FADE * (1.0 - t(index as u64) as f32),
                ..Look::PLAIN
            };
            self.add_items(
                &mut items,
                pose,
                Mat4::from_translation(to_upright.transpose().transform_vector3(shift)),
                look,
            );
        }
        let placed = boxes
            .iter()
            .zip(&shifts)
            .map(|(bounds, &shift)| bounds.moved(shift));
        Row {
            items,
            camera: self.camera_on(last, &placed.collect::<Vec<_>>(), &[], angles),
            last: (last.clone(), frame(count - 1) as f64 / self.scene.fps()),
            is_spread: shifts.iter().any(|&shift| shift != Vec3::ZERO),
        }
    }

    fn draw_row(&self, row: Row) -> DrawList {
        let (last, seconds) = row.last;
        let mut list = self.compose(row.items, &last, &row.camera);
        // With the poses spread out, a grid would wrongly suggest that the figure travelled.
        if let Some(floor) = list.floor.as_mut().filter(|_| row.is_spread) {
            floor.cells = 0.0;
        }
        self.add_overlays(&mut list, &last, seconds);
        list
    }

    /// The camera angles from which the figure's path runs from left to right.
    fn side_view_angles(&self, boxes: &[Bounds]) -> Vec2 {
        let displacement = (boxes[boxes.len() - 1].center() - boxes[0].center()).xz();
        let around = if displacement.length() > 0.5 * self.survey.size {
            (-displacement.y).atan2(displacement.x).to_degrees()
        } else {
            -50.0
        };
        vec2(around, 12.0)
    }
}

/// How far to move each box along `right` for the boxes to stand apart. The last stays put.
fn spread(boxes: &[Bounds], right: Vec3) -> Vec<Vec3> {
    let widest = boxes
        .iter()
        .map(|bounds| bounds.size().dot(right.abs()))
        .fold(0.0, f32::max);
    let positions: Vec<f32> = boxes
        .iter()
        .map(|bounds| bounds.center().dot(right))
        .collect();
    let gaps = (boxes.len() - 1).max(1) as f32;
    let travelled = positions.iter().copied().fold(f32::MIN, f32::max)
        - positions.iter().copied().fold(f32::MAX, f32::min);
    let last = positions.len() - 1;
    let in_a_row =
        |index: usize| positions[last] - 0.95 * widest * (last - index) as f32 - positions[index];
    (0..=last)
        .map(|index| {
            if travelled / gaps >= 0.35 * widest {
                Vec3::ZERO
            } else {
                right * in_a_row(index)
            }
        })
        .collect()
}
