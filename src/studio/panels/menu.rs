//! The menu bar.

use egui::{Align, Button, Layout, MenuBar, RichText, ScrollArea, Ui};

use super::{KEY_INK, phone};
use crate::format::rig::demo_names;
use crate::studio::action::{Action, Switch};
use crate::studio::keyboard::Side;
#[cfg(browser)]
use crate::studio::prompt::BrowserRequest;
use crate::studio::prompt::{Output, PendingAction};
use crate::studio::workspace::Workspace;

/// In a narrower window, the demos have a row of their own.
const ROOM_FOR_DEMOS: f32 = 1150.0;

const MENUS: [(&str, &[&[Action]]); 4] = [
    (
        "File",
        &[
            &[
                Action::Open,
                #[cfg(browser)]
                Action::AskBrowser(BrowserRequest::PickFolder),
                Action::Save,
                Action::SaveAs,
            ],
            &[Action::Write(Output::Export), Action::Write(Output::Render)],
            &[Action::NextFile, Action::PreviousFile],
            #[cfg(browser)]
            &[Action::AskBrowser(BrowserRequest::CopyLink)],
            #[cfg(not(browser))]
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
                Action::Toggle(Switch::Text),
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
                Action::Toggle(Switch::Dark),
                Action::Toggle(Switch::Radians),
                Action::Toggle(Switch::Seconds),
            ],
            &[Action::Toggle(Switch::Panels), Action::Toggle(Switch::Rate)],
        ],
    ),
];

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, warnings_are_open: &mut bool) {
    let (is_phone, has_room) = (phone::suits(ui), ui.available_width() > ROOM_FOR_DEMOS);
    if is_phone {
        phone::enlarge_buttons(ui);
    }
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
        // A phone has tabs for these.
        if !is_phone {
            ui.separator();
            item(ui, workspace, Action::Toggle(Switch::Debugger));
            item(ui, workspace, Action::Toggle(Switch::Text));
        }
        if workspace.shown.demos && has_room {
            ui.separator();
            ui.weak("Demos");
            demos(ui, workspace);
        }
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
                    .color(KEY_INK.of(ui)),
                );
            }
        });
    });
    if workspace.shown.demos && !has_room {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 4.0;
        ui.horizontal_wrapped(|ui| demos(ui, workspace));
    }
}

fn demos(ui: &mut Ui, workspace: &mut Workspace) {
    for name in demo_names() {
        let files = vec![format!("demo:{name}").into()];
        let is_open = (workspace.document.as_ref()).is_some_and(|own| own.files == files);
        if ui.selectable_label(is_open, name).clicked() {
            workspace.request(PendingAction::Open(files));
        }
    }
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
