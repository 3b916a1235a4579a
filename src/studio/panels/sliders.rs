//! A slider for a channel, and the list of every joint's sliders.

use egui::{Button, DragValue, RichText, ScrollArea, Slider, SliderClamping, Ui, vec2};

use super::{BAD, KEY_INK, axis_ink};
use crate::figure::{Channel, ChannelId, Figure, Motion};
use crate::studio::shown::number_text;
use crate::studio::workspace::Workspace;

const ROW_HEIGHT: f32 = 22.0;

#[derive(Clone, Copy)]
enum Row {
    /// The name of a channel's joint, or of a morph target.
    Heading(ChannelId),
    Slider(ChannelId),
}

/// A slider for every channel that follows no other.
#[derive(Default)]
pub(super) struct SliderList {
    /// The revision that `rows` was built from.
    listed: Option<u64>,
    rows: Vec<Row>,
}

impl SliderList {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let figure = workspace.scene().figure().clone();
        if self.listed.replace(workspace.revision) != self.listed {
            self.rows = rows_of(&figure);
        }
        if self.rows.is_empty() {
            ui.label("This figure has no channels.");
        }
        let area = ScrollArea::vertical().id_salt("sliders").auto_shrink(false);
        area.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, rows| {
            for index in rows {
                ui.push_id(index, |ui| match self.rows[index] {
                    Row::Heading(id) => heading(ui, workspace, id),
                    Row::Slider(id) => row(ui, workspace, id),
                });
            }
        });
    }
}

/// The morph targets come first, since a character has hundreds of other channels.
fn rows_of(figure: &Figure) -> Vec<Row> {
    let is_free = |id: &ChannelId| figure[*id].leader.is_none();
    let morphs = figure.depth_first().flat_map(|node| figure[node].morphs());
    let mut rows = Vec::from_iter(morphs.flat_map(|id| [Row::Heading(id), Row::Slider(id)]));
    for node in figure.depth_first() {
        let channels = || figure[node].channels().filter(is_free);
        rows.extend(channels().next().map(Row::Heading));
        rows.extend(channels().map(Row::Slider));
    }
    rows
}

/// A click on it selects the channel's joint.
fn heading(ui: &mut Ui, workspace: &mut Workspace, id: ChannelId) {
    let figure = workspace.scene().figure();
    let joint = figure.joint_of(id);
    let name = match figure[id].motion() {
        Motion::Morph => format!("{} of {}", figure[id].name(), figure[joint].name()),
        _ => figure[joint].name().to_owned(),
    };
    let button = Button::selectable(workspace.selected_joint() == Some(joint), name).truncate();
    if ui.add(button.min_size(vec2(0.0, ROW_HEIGHT))).clicked() {
        workspace.select(Some(joint));
    }
}

/// A channel's name, slider, number and reset button, in one row.
pub(super) fn row(ui: &mut Ui, workspace: &mut Workspace, id: ChannelId) {
    ui.horizontal(|ui| widgets(ui, workspace, id));
}

fn widgets(ui: &mut Ui, workspace: &mut Workspace, id: ChannelId) {
    let (figure, is_held) = (workspace.pose.figure().clone(), workspace.is_held(id));
    let channel = &figure[id];
    ui.spacing_mut().button_padding.x = 4.0;
    // Adding 0 turns -0 into 0.
    let mut value = egui::emath::round_to_decimals(workspace.pose.get(id), 5) + 0.0;
    let name = RichText::new(if channel.motion() == Motion::Morph {
        "w"
    } else {
        channel.name()
    })
    .color(axis_ink(channel.axis()).of(ui))
    .strong();
    if ui
        .add_sized(
            [50.0, 18.0],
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
    let (low, high) = slider_range(channel, workspace.size_along(id));
    ui.spacing_mut().slider_width = (ui.available_width() - 120.0).max(30.0);
    let slider = Slider::new(&mut value, low..=high)
        .show_value(false)
        .smart_aim(false)
        .clamping(SliderClamping::Edits);
    let slid = ui.add(slider);
    if slid.changed() {
        value = match value == low || value == high {
            true => value,
            false => workspace.rounded(id, value),
        };
    }
    ui.visuals_mut().override_text_color = if channel.is_broken_by(value) {
        Some(BAD.of(ui))
    } else {
        is_held.then_some(KEY_INK.of(ui))
    };
    let mut shown = value * factor;
    let field = DragValue::new(&mut shown)
        .speed((high - low) * factor / 400.0)
        .custom_formatter(move |number, _| number_text(number, unit))
        // There is no room for "rad" beside three decimals.
        .suffix(unit.trim_end_matches(" rad"))
        .update_while_editing(false);
    let typed = ui.add_sized([62.0, 18.0], field);
    if typed.changed() {
        value = match typed.dragged() {
            true => workspace.rounded(id, shown / factor),
            false => shown / factor,
        };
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
fn slider_range(channel: &Channel, figure_size: f64) -> (f64, f64) {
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
