//! The layout for a narrow and tall screen: one panel at a time, below the view, chosen by tabs.

use egui::{Panel, Ui, vec2};

use super::{Panels, calls, inspector, stack};
use crate::studio::action::Switch;
use crate::studio::workspace::Workspace;

/// Whether the window's size calls for this layout.
pub(super) fn suits(ui: &Ui) -> bool {
    let size = ui.ctx().content_rect().size();
    size.x <= 560.0 && size.y >= 360.0
}

/// Makes buttons large enough for a finger.
pub(super) fn enlarge_buttons(ui: &mut Ui) {
    ui.spacing_mut().button_padding = vec2(6.0, 6.0);
    ui.spacing_mut().interact_size.y = 28.0;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sheet {
    Files,
    Tree,
    Joint,
    Keys,
    Calls,
    Stack,
    Text,
}

const TABS: [(Sheet, &str); 7] = [
    (Sheet::Files, "Files"),
    (Sheet::Tree, "Tree"),
    (Sheet::Joint, "Joint"),
    (Sheet::Keys, "Keys"),
    (Sheet::Calls, "Calls"),
    (Sheet::Stack, "Stack"),
    (Sheet::Text, "Rig text"),
];

impl Panels {
    pub(super) fn phone(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let height = ui.available_height();
        Panel::bottom("tabs").show(ui, |ui| self.tabs(ui, workspace));
        let tab = self.open_tab(workspace);
        if let Some(tab) = tab.filter(|&tab| tab != Sheet::Keys) {
            let sheet = Panel::bottom("sheet")
                .exact_size(0.42 * height)
                .resizable(false);
            sheet.show(ui, |ui| self.sheet(ui, workspace, tab));
        }
        let has_lanes = tab == Some(Sheet::Keys);
        let timeline = if has_lanes {
            Panel::bottom("phone keys").exact_size(0.42 * height)
        } else {
            Panel::bottom("phone ruler")
        };
        // The on-screen keyboard leaves little room.
        if tab != Some(Sheet::Text) || height > 560.0 {
            timeline.resizable(false).show(ui, |ui| {
                enlarge_buttons(ui);
                self.timeline.show(ui, workspace, has_lanes)
            });
        }
    }

    /// A key or a link may have opened the text or the debugger.
    fn open_tab(&self, workspace: &Workspace) -> Option<Sheet> {
        match (workspace.shown.text, &workspace.debugger) {
            (true, _) => Some(Sheet::Text),
            (_, Some(_)) if self.shows_stack => Some(Sheet::Stack),
            (_, Some(_)) => Some(Sheet::Calls),
            _ => self.tab,
        }
    }

    /// Tapping the open tab closes it.
    fn tabs(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        enlarge_buttons(ui);
        let (open, has_files) = (self.open_tab(workspace), workspace.folder.is_some());
        ui.horizontal(|ui| {
            for (tab, name) in TABS
                .into_iter()
                .filter(|&(tab, _)| has_files || tab != Sheet::Files)
            {
                if ui.selectable_label(open == Some(tab), name).clicked() {
                    self.choose((open != Some(tab)).then_some(tab), workspace);
                }
            }
        });
    }

    fn choose(&mut self, tab: Option<Sheet>, workspace: &mut Workspace) {
        let is_debugger = matches!(tab, Some(Sheet::Calls | Sheet::Stack));
        if is_debugger != workspace.is_on(Switch::Debugger) {
            workspace.toggle(Switch::Debugger);
            workspace.refresh();
        }
        (workspace.shown.text, self.shows_stack) =
            (tab == Some(Sheet::Text), tab == Some(Sheet::Stack));
        self.tab = tab.filter(|_| !is_debugger && !workspace.shown.text);
    }

    fn sheet(&mut self, ui: &mut Ui, workspace: &mut Workspace, tab: Sheet) {
        match tab {
            Sheet::Files => self.files.show(ui, workspace),
            Sheet::Tree => self.tree.show(ui, workspace),
            Sheet::Joint => inspector::show(ui, workspace, &mut self.sliders),
            Sheet::Calls => self.calls.show(ui, workspace),
            Sheet::Stack => {
                calls::buttons(ui, workspace);
                stack::product(ui, workspace);
                stack::levels(ui, workspace);
            }
            Sheet::Text => self.text.show(ui, workspace),
            Sheet::Keys => {}
        }
    }
}
