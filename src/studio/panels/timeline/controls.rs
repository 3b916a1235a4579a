//! The row of buttons above the timeline: playing, the frame, the clip, and keying.

use egui::{Align, ComboBox, DragValue, Layout, Ui};

use super::super::{action_button, phone};
use crate::clip::Easing;
use crate::studio::action::Action;
use crate::studio::workspace::Workspace;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let play = if workspace.playback.is_playing() {
        "⏸"
    } else {
        "▶"
    };
    let is_phone = phone::suits(ui);
    ui.spacing_mut().button_padding.x = 6.0;
    ui.spacing_mut().item_spacing.x = 5.0;
    for (text, action) in [
        ("⏮", Action::First),
        ("⏴", Action::Step(-1)),
        (play, Action::PlayOrPause),
        ("⏵", Action::Step(1)),
        ("⏭", Action::Last),
    ] {
        action_button(ui, workspace, text, action);
    }
    let mut frame = workspace.playback.frame();
    if !is_phone {
        ui.label("Frame");
    }
    if ui
        .add_sized(
            [52.0, ui.spacing().interact_size.y],
            DragValue::new(&mut frame).update_while_editing(false),
        )
        .changed()
    {
        workspace.playback.place_cursor(frame);
    }
    if is_phone {
        return clip_choice(ui, workspace);
    }
    if let Some(clip) = workspace.playback.clip() {
        ui.weak(match clip.last_frame() {
            Some(last) if frame > last => "past the end".to_owned(),
            Some(last) => format!("of {last}"),
            None => format!("cycle of {}", clip.frames()),
        });
    }
    if workspace.shown.seconds {
        ui.label(format!("{:.3} s", workspace.playback.seconds()));
    }
    ui.separator();
    clip_choice(ui, workspace);
    ui.label("Speed");
    ui.add(
        DragValue::new(&mut workspace.playback.speed)
            .range(0.01..=16.0)
            .speed(0.01)
            .suffix("×"),
    );
    let mut looping = workspace.playback.is_looping();
    if ui.checkbox(&mut looping, "Loop").changed() {
        workspace.playback.set_looping(looping);
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        // A narrow window leaves the rarer buttons to the menus.
        let room = ui.available_width();
        for (text, action, needed) in [
            ("New clip", Action::NewClip, 380.0),
            ("Delete keys", Action::DeleteKeys, 300.0),
            ("Set keys", Action::SetKeys, 70.0),
        ] {
            if room > needed {
                action_button(ui, workspace, text, action);
            }
        }
        if room > 185.0 {
            easing_choice(ui, workspace);
        }
    });
}

fn clip_choice(ui: &mut Ui, workspace: &mut Workspace) {
    let (scene, mut chosen) = (workspace.scene(), None);
    ComboBox::from_id_salt("clip")
        .width(110.0)
        .truncate()
        .selected_text(scene.clip().map_or("no clip", |clip| clip.name()))
        .show_ui(ui, |ui| {
            for (id, clip) in scene.clips() {
                if ui
                    .selectable_label(scene.playing() == Some(id), clip.name())
                    .clicked()
                {
                    chosen = Some(id);
                }
            }
        });
    chosen
        .into_iter()
        .for_each(|clip| workspace.choose_clip(clip));
}

/// The easing of the selected keys, or of those at this frame.
fn easing_choice(ui: &mut Ui, workspace: &mut Workspace) {
    let current = (!workspace.playback.is_playing())
        .then(|| workspace.chosen_easing())
        .flatten();
    let title = current.map_or("Ease".to_owned(), |easing| format!("Ease {easing}"));
    let choice = ComboBox::from_id_salt("easing")
        .width(96.0)
        .selected_text(title);
    let shown = choice.show_ui(ui, |ui| {
        for (name, easing) in Easing::NAMED {
            if ui.selectable_label(current == Some(easing), name).clicked() {
                workspace.ease_keys(easing);
            }
        }
    });
    shown
        .response
        .on_hover_text("From the selected keys, or those at this frame, to the next (E)");
}
