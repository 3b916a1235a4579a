//! The panels around the view. They show the workspace and request changes to it, and keep only UI
//! state of their own. Long lists lay out just the visible rows.

mod calls;
mod compass;
mod dialogs;
mod files;
mod inspector;
mod menu;
mod phone;
mod sliders;
mod stack;
mod text;
mod theme;
mod timeline;
mod tree;
mod view;

use egui::{
    CentralPanel, FontData, FontDefinitions, FontFamily, FontId, Frame, Panel, Rect, RichText, Ui,
};
use glam::{Mat4, Vec3};

pub(super) use compass::COMPASS_WIDTH;
pub(super) use text::is_editing_rig;
pub(super) use theme::choose_theme;
use theme::{
    ACCENT, ACCENT_INK, BAD, CHANGED, COMMENT_INK, INK, KEY, KEY_INK, PAPER, Themed, WEAK, axis_ink,
};

use super::action::Action;
use super::workspace::Workspace;
use crate::shot::DrawList;

/// The width of a [`matrix`].
const MATRIX_WIDTH: f32 = 214.0;
/// Below this width, the side panels are narrower, and the debugger has only one.
const WIDE: f32 = 1000.0;

#[derive(Default)]
pub(super) struct Panels {
    files: files::FilePanel,
    tree: tree::TreePanel,
    timeline: timeline::Timeline,
    calls: calls::CallList,
    /// Whether a narrow window shows the debugger's stack in place of its calls.
    shows_stack: bool,
    sliders: sliders::SliderList,
    text: text::TextPane,
    /// The panel that the layout for phones has open.
    tab: Option<phone::Sheet>,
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
        if workspace.shown.panels && ui.available_height() > 200.0 {
            Panel::top("menu").show(ui, |ui| {
                menu::show(ui, workspace, &mut self.dialogs.warnings)
            });
            if phone::suits(ui) {
                self.phone(ui, workspace);
            } else {
                self.bottom(ui, workspace);
                self.sides(ui, workspace);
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

    fn bottom(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let height = ui.available_height();
        let lanes = |name: &'static str, usual: f32| {
            let panel = Panel::bottom(name).resizable(true).default_size(usual);
            panel.size_range(90.0..=0.6 * height)
        };
        let panel = match workspace.shown.curve {
            _ if is_low(ui) => Panel::bottom("ruler"),
            _ if workspace.debugger.is_some() => Panel::bottom("product").exact_size(152.0),
            true => lanes("curve", 0.42 * height),
            false => lanes("keys", (0.3 * height).min(166.0)),
        };
        panel.show(ui, |ui| {
            let has_lanes = workspace.debugger.is_none() && !is_low(ui);
            self.timeline.show(ui, workspace, has_lanes);
            if !is_low(ui) {
                stack::product(ui, workspace);
            }
        });
    }

    /// A narrow window drops them one by one, to leave space for the figure.
    fn sides(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (width, is_debugging) = (ui.available_width(), workspace.debugger.is_some());
        let is_wide = width >= WIDE;
        let has_text = workspace.shown.text;
        if has_text {
            let panel = Panel::left("text")
                .default_size((0.46 * width).min(720.0))
                .size_range(0.2 * width..=0.7 * width);
            panel.show(ui, |ui| self.text.show(ui, workspace));
        } else if is_wide || width > 700.0 && !is_debugging {
            let (name, usual) = if is_wide {
                ("tree", 244.0)
            } else {
                ("narrow tree", 170.0)
            };
            let least = if is_debugging { 244.0 } else { 150.0 };
            let panel = Panel::left(name)
                .default_size(usual)
                .size_range(least..=width / 3.0);
            panel.show(ui, |ui| self.left(ui, workspace));
        }
        // Beside the text, the inspector would leave the figure too little room.
        if width > 560.0 && (!has_text || is_debugging && is_wide) {
            let size = if is_debugging {
                340.0
            } else if is_wide {
                316.0
            } else {
                280.0
            };
            Panel::right("details")
                .exact_size(size)
                .resizable(false)
                .show(ui, |ui| {
                    if is_debugging {
                        self.debugger(ui, workspace, is_wide && !has_text)
                    } else {
                        inspector::show(ui, workspace, &mut self.sliders)
                    }
                });
        }
    }

    fn left(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let height = ui.available_height();
        let part = |panel: Panel| {
            let panel = panel
                .frame(Frame::NONE)
                .resizable(true)
                .default_size(0.55 * height);
            panel.size_range(0.2 * height..=0.9 * height)
        };
        if workspace.debugger.is_some() {
            part(Panel::bottom("stack")).show(ui, |ui| stack::levels(ui, workspace));
        } else if workspace.folder.is_some() {
            part(Panel::top("files")).show(ui, |ui| self.files.show(ui, workspace));
        }
        self.tree.show(ui, workspace)
    }

    /// The calls, and below them the sliders of the joint that the current one belongs to.
    fn debugger(&mut self, ui: &mut Ui, workspace: &mut Workspace, has_stack_panel: bool) {
        ui.add_space(6.0);
        let sliders = Panel::bottom("sliders").frame(Frame::NONE);
        sliders
            .exact_size((0.25 * ui.available_height()).min(112.0))
            .show(ui, |ui| {
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .min_scrolled_height(0.0)
                    .show(ui, |ui| {
                        ui.add_space(3.0);
                        let figure = workspace.pose.figure().clone();
                        if let Some(joint) = workspace.debugged_joint() {
                            ui.add(
                                egui::Label::new(RichText::new(figure[joint].name()).strong())
                                    .truncate(),
                            );
                            figure[joint]
                                .channels()
                                .for_each(|id| sliders::row(ui, workspace, id));
                        } else {
                            ui.weak("No joint moves this node, so it has no sliders.");
                        }
                        inspector::held_pose(ui, workspace);
                    })
            });
        if !has_stack_panel {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.shows_stack, false, "Calls");
                ui.selectable_value(&mut self.shows_stack, true, "Stack");
            });
        }
        if self.shows_stack && !has_stack_panel {
            stack::levels(ui, workspace)
        } else {
            self.calls.show(ui, workspace)
        }
    }
}

/// Whether the window is too low for more than a ruler below the view, as on a phone that is held sideways.
fn is_low(ui: &Ui) -> bool {
    ui.ctx().content_rect().height() < 400.0
}

pub(super) fn set_style(context: &egui::Context) {
    context.set_fonts(fonts());
    theme::set_colors(context);
    context.style_mut_of(egui::Theme::Light, |style| {
        // The font is a light one, whose thin strokes would fade on a projector.
        style.visuals.text_options.color_transfer_function =
            egui::epaint::FontColorTransferFunction::Gamma(0.62);
    });
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        // Turn off UI animations, so that a paused window can sleep.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
    });
}

fn fonts() -> FontDefinitions {
    use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, UBUNTU_LIGHT};
    let mut fonts = FontDefinitions::empty();
    for (name, data) in [
        ("text", UBUNTU_LIGHT),
        ("code", HACK_REGULAR),
        ("icons", EMOJI_ICON),
        // It only serves names that hold emoji, and would be a tenth of a page's download.
        #[cfg(not(browser))]
        ("emoji", epaint_default_fonts::NOTO_EMOJI_REGULAR),
    ] {
        fonts
            .font_data
            .insert(name.to_owned(), FontData::from_static(data).into());
    }
    for (family, names) in [
        (FontFamily::Proportional, ["text", "icons", "emoji", "code"]),
        (FontFamily::Monospace, ["code", "text", "icons", "emoji"]),
    ] {
        let names = names
            .into_iter()
            .filter(|&name| fonts.font_data.contains_key(name));
        fonts
            .families
            .insert(family, names.map(str::to_owned).collect());
    }
    fonts
}

fn small_font() -> FontId {
    FontId::proportional(12.0)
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
        ..10.0 => format!("{value:.3}"),
        ..100.0 => format!("{value:.2}"),
        ..1000.0 => format!("{value:.1}"),
        ..1e6 => format!("{value:.0}"),
        _ => format!("{value:.1e}"),
    };
    let colors = Vec3::AXES.map(axis_ink);
    Frame::new()
        .fill(PAPER.of(ui))
        .inner_margin(4)
        .corner_radius(3)
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for (index, color) in colors.into_iter().chain([INK]).enumerate() {
                    let column = matrix
                        .col(index)
                        .to_array()
                        .map(|value| format!("{:>7}", number(value)));
                    ui.label(
                        RichText::new(column.join("\n"))
                            .monospace()
                            .color(color.of(ui)),
                    );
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
