//! The tree of joints and parts.

use std::collections::HashSet;

use egui::{
    Align2, FontId, Key, Pos2, Rangef, Rect, ScrollArea, Sense, Shape, Stroke, TextEdit, Ui, vec2,
};

use super::{ACCENT, BAD, INK, Themed, WEAK, indenting, scroll_to_row, visible_part};
use crate::figure::{NodeId, NodeKind};
use crate::studio::workspace::Workspace;

const ROW_HEIGHT: f32 = 19.0;

#[derive(Default)]
pub(super) struct TreePanel {
    search: String,
    /// The nodes that are listed, each with its depth.
    rows: Vec<(NodeId, usize)>,
    /// The revision, the search and the folded nodes that `rows` was built from.
    listed: Option<(u64, String, HashSet<NodeId>)>,
    /// The selection as of the last frame, to notice when the view changes it.
    selection: Option<NodeId>,
    visible: Option<Rangef>,
}

impl TreePanel {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.add_space(6.0);
        let field = TextEdit::singleline(&mut self.search).hint_text("Search joints and parts");
        let search = ui.add(field.desired_width(f32::INFINITY));
        if std::mem::take(&mut workspace.shown.wants_search) {
            search.request_focus();
        }
        let wanted = (
            workspace.revision,
            self.search.trim().to_lowercase(),
            workspace.folded.clone(),
        );
        if self.listed.as_ref() != Some(&wanted) {
            self.rows = rows(workspace, &wanted.1);
            self.listed = Some(wanted);
        }
        if search.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && !self.search.is_empty()
        {
            workspace.select(
                self.rows
                    .first()
                    .map(|&(node, _)| node)
                    .or(workspace.selection),
            );
            self.search.clear();
            self.rows = workspace.tree_rows();
        }
        let newly_selected = workspace
            .selection
            .filter(|_| workspace.selection != self.selection);
        if self.rows.is_empty() && !self.search.is_empty() {
            ui.weak("No name contains that text.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let reveal = newly_selected
            .and_then(|selected| self.rows.iter().position(|&(node, _)| node == selected));
        let area = scroll_to_row(
            ScrollArea::vertical().auto_shrink(false),
            reveal,
            ROW_HEIGHT,
            self.visible.unwrap_or(Rangef::point(0.0)),
        );
        let output = area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
            let depths = self.rows[rows.clone()].iter().map(|&(_, depth)| depth);
            let indent = indenting(&depths.collect::<Vec<_>>(), ui.available_width() - 135.0);
            for row in rows {
                let (node, depth) = self.rows[row];
                self.row(ui, workspace, node, indent(depth));
            }
        });
        (self.visible, self.selection) = (Some(visible_part(&output)), workspace.selection);
    }

    fn row(&self, ui: &mut Ui, workspace: &mut Workspace, id: NodeId, indent: f32) {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        let (figure, hidden) = (workspace.scene().figure(), workspace.scene().is_hidden(id));
        let (node, painter) = (&figure[id], ui.painter_at(rect));
        let fold = rect.left_center() + vec2(6.0 + indent, 0.0);
        let (mark, eye) = (
            fold + vec2(13.0, 0.0),
            rect.right_center() - vec2(20.0, 0.0),
        );
        let can_fold = !node.children().is_empty() && self.search.trim().is_empty();

        if workspace.selection == Some(id) {
            painter.rect_filled(rect, 3.0, ui.visuals().selection.bg_fill);
        } else if response.hovered() {
            painter.rect_filled(rect, 3.0, ui.visuals().widgets.hovered.weak_bg_fill);
        }
        if can_fold {
            painter.add(triangle(ui, fold, workspace.folded.contains(&id)));
        }
        if node.kind() == NodeKind::Joint {
            let ink = if node.channels().len() > 0 {
                ACCENT.of(ui)
            } else {
                Themed::gray(140).of(ui)
            };
            painter.circle_stroke(mark, 3.5, Stroke::new(1.8, ink));
        } else {
            painter.rect_filled(
                Rect::from_center_size(mark, vec2(7.0, 7.0)),
                1.0,
                Themed::gray(150).of(ui),
            );
        }
        let is_broken = node.channels().any(|id| {
            figure[id].is_broken_by(workspace.pose.get(id)) && figure.leader_of(id).is_none()
        });
        let ink = if is_broken {
            BAD.of(ui)
        } else {
            if hidden { WEAK.of(ui) } else { INK.of(ui) }
        };
        let has_eye = hidden || response.hovered();
        let name_area = rect.with_max_x(if has_eye { eye.x - 10.0 } else { rect.right() });
        let name = painter.with_clip_rect(name_area).text(
            mark + vec2(9.0, 0.0),
            Align2::LEFT_CENTER,
            node.name(),
            FontId::proportional(13.0),
            ink,
        );
        if hidden {
            painter.with_clip_rect(name_area).hline(
                name.x_range(),
                name.center().y,
                Stroke::new(1.0, WEAK.of(ui)),
            );
        }
        if name.right() > name_area.right() {
            response.clone().on_hover_text(node.name());
        }
        if has_eye {
            painter.text(
                eye,
                Align2::CENTER_CENTER,
                "👁",
                FontId::proportional(14.0),
                WEAK.of(ui),
            );
        }

        match response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
        {
            Some(pointer) if (pointer.x - eye.x).abs() < 10.0 => {
                workspace.shot.scene.set_hidden(id, !hidden)
            }
            Some(pointer) if can_fold && (pointer.x - fold.x).abs() < 7.0 => {
                if !workspace.folded.remove(&id) {
                    workspace.folded.insert(id);
                }
                ui.ctx().request_repaint();
            }
            Some(_) => workspace.select(Some(id)),
            None => {}
        }
    }
}

/// The nodes whose names contain `search`, or with no search the tree as it is folded.
fn rows(workspace: &Workspace, search: &str) -> Vec<(NodeId, usize)> {
    if search.is_empty() {
        return workspace.tree_rows();
    }
    let figure = workspace.scene().figure();
    let found = figure
        .depth_first()
        .filter(|&node| figure[node].name().to_lowercase().contains(search));
    found.map(|node| (node, 0)).collect()
}

fn triangle(ui: &Ui, center: Pos2, points_right: bool) -> Shape {
    let corners = [vec2(-3.5, -2.0), vec2(3.5, -2.0), vec2(0.0, 3.0)]
        .map(|corner| center + if points_right { corner.rot90() } else { corner });
    Shape::convex_polygon(corners.to_vec(), Themed::gray(130).of(ui), Stroke::NONE)
}
