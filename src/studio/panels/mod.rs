//! The panels around the view. They show the workspace and request changes to it, and keep only UI
//! state of their own. Long lists lay out just the visible rows.

mod dialogs;
mod files;
mod findings;
mod inspector;
mod menu;
mod stack;
mod timeline;
mod tree;
mod view;

use egui::{
    CentralPanel, Color32, FontData, FontDefinitions, FontFamily, Frame, Panel, Rect, RichText, Ui,
};
use glam::Mat4;

use super::action::Action;
use super::workspace::Workspace;
use crate::shape::Color;
use crate::shot::{AXIS_COLORS, DrawList};

const ACCENT: Color32 = Color32::from_rgb(0x2f, 0x6f, 0xd0);
const KEY: Color32 = Color32::from_rgb(0xd9, 0x82, 0x0b);
const BAD: Color32 = Color32::from_rgb(0xc8, 0x1e, 0x1e);

#[derive(Default)]
pub(super) struct Panels {
    files: files::FilePanel,
    tree: tree::TreePanel,
    timeline: timeline::Timeline,
    stack: stack::StackPanel,
    dialogs: dialogs::Dialogs,
}

impl Panels {
    /// Lays out the panels, and returns the area left for the view, which is showing `displayed`.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        displayed: Option<&DrawList>,
        rate: &str,
    ) -> Rect {
        let width = ui.available_width();
        if workspace.shown.panels && ui.available_height() > 200.0 {
            Panel::top("menu").show(ui, |ui| {
                menu::show(ui, workspace, &mut self.dialogs.warnings)
            });
            Panel::bottom("timeline").show(ui, |ui| self.timeline.show(ui, workspace));
            // A narrow window drops the side panels, to leave space for the figure.
            if width > 760.0 {
                Panel::left("tree")
                    .default_size(240.0)
                    .size_range(150.0..=width / 3.0)
                    .show(ui, |ui| {
                        if workspace.folder.is_some() {
                            let height = ui.available_height();
                            let list = Panel::top("files")
                                .frame(Frame::NONE)
                                .resizable(true)
                                .default_size(0.55 * height);
                            list.size_range(0.2 * height..=0.9 * height)
                                .show(ui, |ui| self.files.show(ui, workspace));
                        }
                        self.tree.show(ui, workspace)
                    });
            }
            if width > 560.0 {
                Panel::right("details")
                    .exact_size(316.0)
                    .resizable(false)
                    .show(ui, |ui| match workspace.debugger {
                        Some(_) => self.stack.show(ui, workspace),
                        None => inspector::show(ui, workspace),
                    });
            }
        }
        let view_area = CentralPanel::no_frame()
            .show(ui, |ui| view::show(ui, workspace, displayed, rate))
            .inner;
        self.dialogs.show(ui.ctx(), workspace);
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            workspace.history.end_gesture();
        }
        view_area
    }
}

pub(super) fn set_style(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Light);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        // Turn off UI animations, so that a paused window can sleep.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals.text_cursor.blink = false;
        style.visuals.panel_fill = Color32::from_rgb(0xf7, 0xf8, 0xfa);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(40);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(30);
        style.visuals.selection.bg_fill = Color32::from_rgb(0xc4, 0xdb, 0xfb);
        style.interaction.selectable_labels = false;
    });
}

fn fonts() -> FontDefinitions {
    use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
    let mut fonts = FontDefinitions::empty();
    for (name, data) in [
        ("text", UBUNTU_LIGHT),
        ("code", HACK_REGULAR),
        ("icons", EMOJI_ICON),
        ("emoji", NOTO_EMOJI_REGULAR),
    ] {
        fonts
            .font_data
            .insert(name.to_owned(), FontData::from_static(data).into());
    }
    for (family, names) in [
        (FontFamily::Proportional, ["text", "icons", "emoji", "code"]),
        (FontFamily::Monospace, ["code", "text", "icons", "emoji"]),
    ] {
        fonts
            .families
            .insert(family, names.map(str::to_owned).to_vec());
    }
    fonts
}

fn color32(color: Color) -> Color32 {
    let [red, green, blue] = color.to_bytes();
    Color32::from_rgb(red, green, blue)
}

/// A button that performs `action`, with its key in a tooltip.
fn action_button(ui: &mut Ui, workspace: &mut Workspace, text: &str, action: Action) {
    let (key, name) = action.labels();
    if ui
        .button(text)
        .on_hover_text(format!("{name} ({key})"))
        .clicked()
    {
        workspace.perform(action);
    }
}

/// A matrix as it is written on paper. Its columns are the three axes and the origin.
fn matrix(ui: &mut Ui, matrix: Mat4) {
    let number = |value: f32| match value.abs() {
        ..0.0005 => "0    ".to_owned(),
        ..1000.0 => format!("{value:.3}"),
        ..1e7 => format!("{value:.0}"),
        _ => format!("{value:.1e}"),
    };
    let colors = AXIS_COLORS.map(|color| color32(color).lerp_to_gamma(Color32::BLACK, 0.3));
    Frame::new()
        .fill(Color32::WHITE)
        .inner_margin(4)
        .corner_radius(3)
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                for (index, color) in colors
                    .into_iter()
                    .chain([Color32::from_gray(20)])
                    .enumerate()
                {
                    let column = matrix
                        .col(index)
                        .to_array()
                        .map(|value| format!("{:>8}", number(value)));
                    ui.label(RichText::new(column.join("\n")).monospace().color(color));
                }
            });
        });
}

/// Returns a function from a row's depth to its indent, such that all `depths` fit in `width`.
fn indenting(depths: &[usize], width: f32) -> impl Fn(usize) -> f32 + use<> {
    const WIDEST: f32 = 10.0;
    let (shallowest, deepest) = (
        *depths.iter().min().unwrap_or(&0),
        *depths.iter().max().unwrap_or(&0),
    );
    let skipped = shallowest.min(deepest.saturating_sub((width / WIDEST) as usize));
    let step = WIDEST.min(width.max(0.0) / (deepest - skipped).max(1) as f32);
    move |depth| step * (depth - skipped) as f32
}

/// If `row` is not visible, scrolls the list to centre it.
fn scroll_to_row(
    area: egui::ScrollArea,
    row: Option<usize>,
    pitch: f32,
    visible: egui::Rangef,
) -> egui::ScrollArea {
    match row.map(|row| row as f32 * pitch) {
        Some(top) if top < visible.min || top + pitch > visible.max => {
            area.vertical_scroll_offset((top - visible.span() / 2.0).max(0.0))
        }
        _ => area,
    }
}

/// The part of a list that a scroll area showed.
fn visible_part<R>(output: &egui::scroll_area::ScrollAreaOutput<R>) -> egui::Rangef {
    egui::Rangef::new(
        output.state.clamped_offset().y,
        output.state.clamped_offset().y + output.inner_rect.height(),
    )
}
