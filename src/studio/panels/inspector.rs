//! The inspector: a slider for each channel of the selection, and its local and world matrices.

use egui::{Button, CollapsingHeader, DragValue, RichText, ScrollArea, Slider, SliderClamping, Ui};

use super::{BAD, KEY, action_button, color32, matrix};
use crate::figure::{Channel, ChannelId, FigureKind, Motion, NodeId, NodeKind};
use crate::shot::axis_color;
use crate::studio::action::Action;
use crate::studio::workspace::Workspace;

const HINTS: [&str; 5] = [
    "The arrow keys step frames. Space plays.",
    "Drag to orbit, right-drag to pan, scroll to zoom.",
    "Click a limb to see its joint and its matrices.",
    "While paused, drag a hand or a foot to pose it.",
    "D walks through the matrix stack, call by call.",
];

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    ui.add_space(6.0);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let Some(id) = workspace.selection else {
            ui.heading("Nothing is selected");
            HINTS.into_iter().for_each(|hint| {
                _ = ui.label(RichText::new(hint).color(egui::Color32::from_gray(95)))
            });
            every_slider(ui, workspace);
            morph_sliders(ui, workspace, |_| true);
            return held_pose(ui, workspace);
        };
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
            figure[joint].channels().for_each(|channel| {
                _ = ui.horizontal(|ui| channel_row(ui, workspace, channel, &figure[channel]))
            });
        }
        morph_sliders(ui, workspace, |node| node == id);
        held_pose(ui, workspace);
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

/// Shows every slider at once, if the figure has few channels, and is a robot or has one per joint.
fn every_slider(ui: &mut Ui, workspace: &mut Workspace) {
    const MAX_SLIDERS: usize = 100;
    let figure = workspace.scene().figure().clone();
    let is_one_of_several = |id| figure[figure.joint_of(id)].channels().len() > 1;
    if figure.channels().len() > MAX_SLIDERS
        || figure.kind() != FigureKind::Machine && figure.channels().any(is_one_of_several)
    {
        return;
    }
    ui.separator();
    for id in figure
        .channels()
        .filter(|&id| figure.leader_of(id).is_none() && figure[id].motion() != Motion::Morph)
    {
        let joint = &figure[figure.joint_of(id)];
        if joint.channels().next() == Some(id) {
            ui.add(egui::Label::new(joint.name()).truncate());
        }
        ui.horizontal(|ui| channel_row(ui, workspace, id, &figure[id]));
    }
}

/// Shows a slider for each morph target of the `wanted` nodes.
fn morph_sliders(ui: &mut Ui, workspace: &mut Workspace, wanted: impl Fn(NodeId) -> bool) {
    const MAX_NODES: usize = 20;
    let figure = workspace.scene().figure().clone();
    let nodes = figure
        .nodes()
        .iter()
        .filter(|node| node.morphs().len() > 0 && wanted(node.id()));
    for node in nodes.take(MAX_NODES) {
        let section = CollapsingHeader::new(format!("Morphs of {}", node.name()))
            .default_open(node.morphs().len() <= 8);
        section.show_unindented(ui, |ui| {
            for id in node.morphs() {
                ui.add(egui::Label::new(figure[id].name()).truncate());
                ui.horizontal(|ui| channel_row(ui, workspace, id, &figure[id]));
            }
        });
    }
}

fn held_pose(ui: &mut Ui, workspace: &mut Workspace) {
    let count = workspace.scene().settings.len();
    if count > 0 {
        ui.horizontal(|ui| {
            ui.colored_label(KEY, format!("{count} posed, not keyed"));
            action_button(ui, workspace, "Set keys", Action::SetKeys);
            action_button(ui, workspace, "Reset all", Action::ResetPose);
        });
    }
}

fn channel_row(ui: &mut Ui, workspace: &mut Workspace, id: ChannelId, channel: &Channel) {
    let (figure, is_held) = (workspace.pose.figure().clone(), workspace.is_held(id));
    // Adding 0 turns -0 into 0.
    let mut value = egui::emath::round_to_decimals(workspace.pose.get(id), 5) + 0.0;
    let name = RichText::new(if channel.motion() == Motion::Morph {
        "w"
    } else {
        channel.name()
    })
    .color(color32(axis_color(channel.axis())))
    .strong();
    if ui
        .add_sized(
            [48.0, 18.0],
            Button::selectable(workspace.channel == Some(id), name).truncate(),
        )
        .on_hover_text("Show its curve")
        .clicked()
    {
        workspace.channel = Some(id);
    }
    let (factor, unit) = workspace.shown.unit_of(channel);
    if let Some(leader) = figure.leader_of(id) {
        ui.weak(format!(
            "{:.2}, follows {}",
            value * factor,
            figure.channel_name(leader)
        ));
        return;
    }
    // An armature is often scaled, so that its joints slide in units other than the world's.
    let parent = figure[figure.joint_of(id)].parent();
    let scale = parent
        .filter(|_| channel.motion() == Motion::Translate)
        .map(|parent| workspace.pose.world_matrix(parent).x_axis.length());
    let (low, high) = slider_range(
        channel,
        (workspace.shot.survey.size / scale.filter(|scale| scale.is_normal()).unwrap_or(1.0))
            .into(),
    );
    ui.spacing_mut().slider_width = 116.0;
    let slider = Slider::new(&mut value, low..=high)
        .show_value(false)
        .smart_aim(false)
        .clamping(SliderClamping::Edits);
    let slid = ui.add(slider);
    let decimals = if unit == "°" { 1 } else { 3 };
    if slid.changed() {
        value = egui::emath::round_to_decimals(value * factor, decimals) / factor;
    }
    ui.visuals_mut().override_text_color = if channel.is_broken_by(value) {
        Some(BAD)
    } else {
        is_held.then_some(KEY)
    };
    let mut shown = value * factor;
    let field = DragValue::new(&mut shown)
        .speed((high - low) * factor / 400.0)
        .custom_formatter(move |value, _| {
            format!(
                "{:.decimals$}",
                egui::emath::round_to_decimals(value, decimals) + 0.0
            )
        })
        // There is no room for "rad" beside three decimals.
        .suffix(unit.trim_end_matches(" rad"))
        .update_while_editing(false);
    let typed = ui.add_sized([62.0, 18.0], field);
    if typed.changed() {
        value = shown / factor;
    }
    ui.visuals_mut().override_text_color = None;
    if (slid.changed() || typed.changed()) && value.is_finite() {
        workspace.channel = Some(id);
        workspace.hold([(id, value)]);
    }
    if ui
        .button("Reset")
        .on_hover_text(if is_held {
            "Back to the clip's value"
        } else {
            "To the rest value"
        })
        .clicked()
    {
        if is_held {
            workspace.release(Some(id))
        } else {
            workspace.hold([(id, channel.rest())])
        }
    }
}

/// The channel's limits, with a generous default for one that is missing.
pub(super) fn slider_range(channel: &Channel, figure_size: f64) -> (f64, f64) {
    let reach = match channel.motion() {
        Motion::Rotate => 180.0,
        Motion::Translate => 2.0 * figure_size,
        Motion::Scale => 2.0,
        Motion::Morph => return (channel.rest().min(0.0), channel.rest().max(1.0)),
    };
    let end = |limit: f64, sign: f64| {
        if limit.is_finite() {
            limit
        } else {
            channel.rest() + sign * reach
        }
    };
    (end(channel.min(), -1.0), end(channel.max(), 1.0))
}
