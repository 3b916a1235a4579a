//! The small axis gizmo in a corner of the view. A click on an axis looks along it.

use egui::{Align2, FontId, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec3;

use super::{PAPER, axis_ink};
use crate::studio::workspace::Workspace;

const ARM: f32 = 27.0;
const TIP: f32 = 8.5;
pub(in crate::studio) const COMPASS_WIDTH: f32 = 2.0 * (ARM + TIP) + 6.0;

pub(super) fn show(ui: &Ui, view: Rect, workspace: &mut Workspace) {
    let center = view.left_bottom() + vec2(1.0, -1.0) * (ARM + TIP + 6.0);
    let to_upright = workspace.pose.figure().to_upright();
    let to_eye = workspace.camera().axes().transpose();
    let seen = |axis: Vec3| to_eye * to_upright.transform_vector3(axis);
    let mut axes = Vec::from_iter(Vec3::AXES.into_iter().zip(["X", "Y", "Z"]));
    axes.sort_by(|a, b| seen(a.0).z.total_cmp(&seen(b.0).z));
    let tip_of = |axis| center + vec2(seen(axis).x, -seen(axis).y) * ARM;
    // The lines go first, so that none crosses a letter.
    for &(axis, _) in &axes {
        ui.painter().line_segment(
            [center, tip_of(axis)],
            Stroke::new(2.5, axis_ink(axis).of(ui)),
        );
    }
    for (axis, name) in axes {
        let (tip, ink) = (tip_of(axis), axis_ink(axis).of(ui));
        ui.painter()
            .circle(tip, TIP, ink, Stroke::new(1.0, PAPER.of(ui)));
        ui.painter().text(
            tip,
            Align2::CENTER_CENTER,
            name,
            FontId::monospace(12.0),
            PAPER.of(ui),
        );
        let area = Rect::from_center_size(tip, vec2(2.0, 2.0) * TIP);
        if ui
            .interact(area, ui.scope_id().with(name), Sense::click())
            .clicked()
        {
            // A second click looks from the other side.
            let from = if seen(axis).z > 0.999 { -axis } else { axis };
            workspace.look_from(to_upright.transform_vector3(from));
        }
    }
}
