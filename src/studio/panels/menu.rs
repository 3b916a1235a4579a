//! The menu bar.

use egui::{Align, Button, Layout, MenuBar, RichText, ScrollArea, Ui};

use super::KEY_INK;
use crate::studio::action::{Action, Switch};
use crate::studio::keyboard::Side;
use crate::studio::prompt::Output;
use crate::studio::workspace::Workspace;

const MENUS: [(&str, &[&[Action]]); 4] = [
    (
        "File",
        &[
            &[Action::Open, Action::Save, Action::SaveAs],
            &[Action::Write(Output::Export), Action::Write(Output::Render)],
            &[Action::NextFile, Action::PreviousFile],
            &[Action::Quit],
        ],
    ),
    (
        "Edit",
        &[
            &[Action::Undo, Action::Redo],
            &[Action::Copy, Action::Paste],
            &[Action::MirrorPose, Action::ResetPose],
            &[
                Action::SetKeys,
                Action::SelectKeys,
                Action::NextEasing,
                Action::DeleteKeys,
            ],
            &[Action::NewClip],
        ],
    ),
    (
        "Camera",
        &[
            &[Action::FrameFigure, Action::NextCamera],
            &[
                Action::LookFrom(Side::Front),
                Action::LookFrom(Side::Right),
                Action::LookFrom(Side::Top),
                Action::LookFrom(Side::Corner),
            ],
            &[Action::Toggle(Switch::Orthographic)],
        ],
    ),
    (
        "View",
        &[
            &[Action::SizeText(1), Action::SizeText(-1)],
            &[
                Action::Toggle(Switch::Sliders),
                Action::Toggle(Switch::Curve),
            ],
            &[
                Action::Toggle(Switch::Axes),
                Action::Toggle(Switch::Names),
                Action::Toggle(Switch::Skeleton),
                Action::Toggle(Switch::Limits),
                Action::Toggle(Switch::Trail),
                Action::Toggle(Switch::Weights),
                Action::Toggle(Switch::Onion),
                Action::Toggle(Switch::Ghost),
            ],
            &[
                Action::Toggle(Switch::Collision),
                Action::Toggle(Switch::Inertia),
            ],
            &[
                Action::Toggle(Switch::Radians),
                Action::Toggle(Switch::Seconds),
            ],
            &[Action::Toggle(Switch::Panels), Action::Toggle(Switch::Rate)],
        ],
    ),
];

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, warnings_are_open: &mut bool) {
    MenuBar::new().ui(ui, |ui| {
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                let height = ui.ctx().content_rect().height() - 50.0;
                ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| {
                        for (index, group) in groups.iter().enumerate() {
                            if index > 0 {
                                ui.separator();
                            }
                            group.iter().for_each(|&action| item(ui, workspace, action));
                        }
                    })
            });
        }
        ui.separator();
        item(ui, workspace, Action::Toggle(Switch::Debugger));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui
                .selectable_label(workspace.shown.shortcuts, "Shortcuts  ?")
                .clicked()
            {
                workspace.perform(Action::Toggle(Switch::Shortcuts));
            }
            let count = workspace
                .document
                .as_ref()
                .map_or(0, |document| document.warnings().len());
            if count > 0 {
                ui.toggle_value(
                    warnings_are_open,
                    RichText::new(format!(
                        "⚠ {count} warning{}",
                        if count == 1 { "" } else { "s" }
                    ))
                    .color(KEY_INK),
                );
            }
        });
    });
}

fn item(ui: &mut Ui, workspace: &mut Workspace, action: Action) {
    let (key, name) = action.labels();
    let is_on = matches!(action, Action::Toggle(switch) if workspace.is_on(switch));
    let enabled = match action {
        Action::Undo => workspace.history.can_undo(),
        Action::Redo => workspace.history.can_redo(),
        Action::NextFile | Action::PreviousFile => workspace.folder.is_some(),
        _ => true,
    };
    if ui
        .add_enabled(
            enabled,
            Button::new(name).shortcut_text(key).selected(is_on),
        )
        .clicked()
    {
        workspace.perform(action);
    }
}
