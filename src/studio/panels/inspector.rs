//! The inspector: a slider for each channel of the selection, and its local and world matrices.

use egui::{CollapsingHeader, RichText, ScrollArea, Ui};

use super::sliders::{self, SliderList};
use super::{KEY_INK, action_button, matrix};
use crate::figure::{Figure, FigureKind, Node, NodeId, NodeKind};
use crate::studio::action::Action;
use crate::studio::workspace::Workspace;

const HINTS: &[&str] = &[
    "The arrow keys step frames. Space plays.",
    "Drag to orbit, and scroll to zoom.",
    "Click a limb to see its joint and its matrices.",
    "While paused, drag a hand or a foot.",
    "D walks through the matrix stack.",
    #[cfg(browser)]
    "Drop files, a folder or a zip here. They are not uploaded.",
];

const TOUCH_HINTS: &[&str] = &[
    "One finger orbits. Two zoom and pan.",
    "Tap a limb to see its joint and its matrices.",
    "While paused, drag a hand or a foot.",
];

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, sliders: &mut SliderList) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.selectable_value(&mut workspace.shown.sliders, false, "Selection");
        ui.selectable_value(&mut workspace.shown.sliders, true, "All sliders")
            .on_hover_text("B");
    });
    ui.separator();
    if !workspace.scene().settings.is_empty() {
        let panel = egui::Panel::bottom("held").frame(egui::Frame::NONE);
        panel
            .exact_size(28.0)
            .show(ui, |ui| held_pose(ui, workspace));
    }
    match workspace.selection {
        _ if workspace.shown.sliders => sliders.show(ui, workspace),
        Some(node) => selection(ui, workspace, node),
        None => {
            let has_touch = ui.input(|input| input.has_touch_screen());
            let hints = if has_touch { TOUCH_HINTS } else { HINTS };
            hints.iter().for_each(|&hint| _ = ui.weak(hint));
            if is_posed_by_sliders(workspace.scene().figure()) {
                ui.separator();
                sliders.show(ui, workspace);
            }
        }
    }
}

/// Whether the figure is a robot, has morph targets, or has one channel for each joint.
fn is_posed_by_sliders(figure: &Figure) -> bool {
    let is_simple = || figure.nodes().iter().all(|node| node.channels().len() <= 1);
    figure.kind() == FigureKind::Machine || figure.has_morphs() || is_simple()
}

fn selection(ui: &mut Ui, workspace: &mut Workspace, id: NodeId) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let figure = workspace.scene().figure().clone();
        ui.add(egui::Label::new(RichText::new(figure[id].name()).heading()).truncate());
        let kind = if figure[id].kind() == NodeKind::Joint {
            "Joint"
        } else {
            "Part"
        };
        ui.weak(
            figure[id]
                .parent()
                .map_or(format!("{kind}, a root"), |parent| {
                    format!("{kind} under {}", figure[parent].name())
                }),
        );
        if let Some(joint) = workspace.selected_joint() {
            ui.separator();
            ui.strong(if joint == id {
                "Channels".to_owned()
            } else {
                format!("Moved by {}", figure[joint].name())
            });
            figure[joint]
                .channels()
                .for_each(|channel| sliders::row(ui, workspace, channel));
        }
        morph_sliders(ui, workspace, &figure[id]);
        ui.separator();
        ui.strong("Local matrix")
            .on_hover_text("The node's own calls, multiplied in order");
        matrix(ui, workspace.pose.local_matrix(id));
        ui.strong("World matrix")
            .on_hover_text("The parent's world matrix times the local one");
        matrix(ui, workspace.pose.world_matrix(id));
        if let Some(far) = workspace.pose.far_positions() {
            let [x, y, z] = far[id.index()].to_array();
            ui.label(format!("At {x:.3}, {y:.3}, {z:.3}"));
        }
    });
}

fn morph_sliders(ui: &mut Ui, workspace: &mut Workspace, node: &Node) {
    if node.morphs().len() > 0 {
        let section = CollapsingHeader::new("Morph targets").default_open(node.morphs().len() <= 8);
        section.show_unindented(ui, |ui| {
            for id in node.morphs() {
                ui.add(egui::Label::new(workspace.scene().figure()[id].name()).truncate());
                sliders::row(ui, workspace, id);
            }
        });
    }
}

pub(super) fn held_pose(ui: &mut Ui, workspace: &mut Workspace) {
    let count = workspace.scene().settings.len();
    if count > 0 {
        ui.horizontal(|ui| {
            ui.colored_label(KEY_INK.of(ui), format!("{count} posed, not keyed"));
            action_button(ui, workspace, "Set keys", Action::SetKeys);
            action_button(ui, workspace, "Reset", Action::ResetPose);
        });
    }
}
