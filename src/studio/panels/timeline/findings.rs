//! Marks the findings of `check` on the timeline. Pointing at one says what it is, and a click goes there.

use egui::{Painter, Rect, Response, pos2};

use super::super::BAD;
use super::ruler::Ruler;
use crate::check::Finding;
use crate::studio::workspace::Workspace;

const MARK_HEIGHT: f32 = 5.0;
const MAX_MARKS: usize = 2000;
const MAX_DESCRIBED: usize = 8;

/// `response` belongs to the ruler.
pub(super) fn show(
    painter: &Painter,
    response: &Response,
    ruler: Ruler,
    findings: &[Finding],
    workspace: &mut Workspace,
) {
    let (bottom, x) = (response.rect.bottom(), |frame: u64| ruler.x(frame as f64));
    let mark = |finding: &Finding| {
        Rect::from_min_max(
            pos2(x(finding.frame) - 3.0, bottom - MARK_HEIGHT),
            pos2(x(finding.last_frame) + 3.0, bottom),
        )
    };
    for finding in findings
        .iter()
        .step_by(findings.len().div_ceil(MAX_MARKS).max(1))
    {
        painter.rect_filled(mark(finding), 1.5, BAD.of(painter.ctx()));
    }
    let Some(pointer) = response.hover_pos() else {
        return;
    };
    let pointed: Vec<&Finding> = findings
        .iter()
        .filter(|finding| mark(finding).x_range().expand(2.0).contains(pointer.x))
        .take(MAX_DESCRIBED)
        .collect();
    let Some(first) = pointed.first() else { return };
    let figure = workspace.scene().figure();
    let describe = |finding: &&Finding| {
        format!(
            "Frame {}: {} {}",
            finding.frame,
            figure[finding.node].name(),
            finding.description
        )
    };
    response
        .clone()
        .on_hover_text_at_pointer(pointed.iter().map(describe).collect::<Vec<_>>().join("\n"));
    if response.clicked() {
        workspace.playback.place_cursor(first.frame);
        workspace.select(Some(first.node));
    }
}
