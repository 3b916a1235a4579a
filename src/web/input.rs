//! Turns the browser's events into the panels' input, and gives keys to the studio first.

use egui::{
    ImeEvent, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect, TouchPhase, Vec2,
};
use glam::UVec2;
use serde::Deserialize;
use web_time::Instant;

use crate::studio::browser::{KeyPress, KeyUse, Tab};

/// An event, as `input.mjs` sends it. Places are in CSS pixels.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Event {
    Modifiers {
        ctrl: bool,
        alt: bool,
        shift: bool,
        meta: bool,
    },
    Mouse {
        phase: Phase,
        place: [f32; 2],
        button: i16,
    },
    /// The `primary` finger also acts as the pointer.
    Touch {
        phase: Phase,
        place: [f32; 2],
        id: u64,
        primary: bool,
    },
    Wheel {
        delta: [f32; 2],
        mode: u8,
    },
    /// `key` is what the key means, and `code` where it is on the keyboard.
    Key {
        key: String,
        code: String,
        down: bool,
        repeat: bool,
    },
    Text {
        text: String,
    },
    /// What an input method has so far, or with `done` its result.
    Compose {
        text: String,
        done: bool,
    },
    Paste {
        text: String,
    },
    Copy,
    Cut,
    Focus {
        focused: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    Down,
    Move,
    Up,
    Leave,
}

pub(super) struct Input {
    events: Vec<egui::Event>,
    modifiers: Modifiers,
    is_focused: bool,
    is_mac: bool,
    started: Instant,
}

impl Input {
    pub(super) fn new(is_mac: bool) -> Self {
        Self {
            events: Vec::new(),
            modifiers: Modifiers::NONE,
            is_focused: true,
            is_mac,
            started: Instant::now(),
        }
    }

    /// All that has happened since the last frame.
    pub(super) fn for_frame(&mut self, size: UVec2, scale_factor: f32, zoom: f32) -> RawInput {
        let points = Vec2::from(size.as_vec2().to_array()) / (scale_factor * zoom);
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, points)),
            time: Some(self.started.elapsed().as_secs_f64()),
            events: std::mem::take(&mut self.events),
            focused: self.is_focused,
            ..RawInput::default()
        };
        let viewport = input.viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.native_pixels_per_point = Some(scale_factor);
        input
    }

    /// Returns whether to prevent the default action of `event`.
    pub(super) fn take(&mut self, event: Event, tab: &mut Tab) -> bool {
        tab.wake();
        let zoom = tab.zoom_factor();
        match event {
            Event::Key {
                key,
                code,
                down,
                repeat,
            } => return self.key(&key, &code, down, repeat, tab),
            Event::Modifiers {
                ctrl,
                alt,
                shift,
                meta,
            } => {
                let (mac_cmd, command) =
                    (meta && self.is_mac, if self.is_mac { meta } else { ctrl });
                self.modifiers = Modifiers {
                    alt,
                    ctrl,
                    shift,
                    mac_cmd,
                    command,
                };
                self.events
                    .push(egui::Event::ModifiersChanged(self.modifiers));
            }
            Event::Mouse {
                phase,
                place,
                button,
            } => self.pointer(phase, Pos2::from(place) / zoom, button),
            Event::Touch {
                phase,
                place,
                id,
                primary,
            } => self.touch(phase, Pos2::from(place) / zoom, id, primary),
            Event::Wheel { delta, mode } => self.events.push(egui::Event::MouseWheel {
                unit: match mode {
                    0 => MouseWheelUnit::Point,
                    1 => MouseWheelUnit::Line,
                    _ => MouseWheelUnit::Page,
                },
                delta: -Vec2::from(delta),
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Unknown,
                modifiers: self.modifiers,
            }),
            Event::Text { text } => self.events.push(egui::Event::Text(text)),
            Event::Compose { text, done: true } => {
                self.events.push(egui::Event::Ime(ImeEvent::Commit(text)))
            }
            Event::Compose { text, .. } => self.events.push(egui::Event::Ime(ImeEvent::Preedit {
                text,
                active_range_chars: None,
            })),
            Event::Paste { text } => self
                .events
                .push(egui::Event::Paste(text.replace("\r\n", "\n"))),
            Event::Copy => self.events.push(egui::Event::Copy),
            Event::Cut => self.events.push(egui::Event::Cut),
            Event::Focus { focused } => {
                self.is_focused = focused;
                self.events.push(egui::Event::WindowFocused(focused));
            }
        }
        true
    }

    fn pointer(&mut self, phase: Phase, pos: Pos2, button: i16) {
        let button = match button {
            0 => Some(PointerButton::Primary),
            1 => Some(PointerButton::Middle),
            2 => Some(PointerButton::Secondary),
            _ => None,
        };
        self.events.extend(match phase {
            Phase::Move => Some(egui::Event::PointerMoved(pos)),
            Phase::Leave => Some(egui::Event::PointerGone),
            Phase::Down | Phase::Up => button.map(|button| egui::Event::PointerButton {
                pos,
                button,
                pressed: phase == Phase::Down,
                modifiers: self.modifiers,
            }),
        });
    }

    fn touch(&mut self, phase: Phase, pos: Pos2, id: u64, is_primary: bool) {
        self.events.push(egui::Event::Touch {
            device_id: egui::TouchDeviceId(0),
            id: egui::TouchId(id),
            phase: match phase {
                Phase::Down => TouchPhase::Start,
                Phase::Move => TouchPhase::Move,
                Phase::Up | Phase::Leave => TouchPhase::End,
            },
            pos,
            force: None,
        });
        if is_primary {
            self.pointer(phase, pos, 0);
            // A finger that is lifted hovers over nothing.
            if phase == Phase::Up {
                self.pointer(Phase::Leave, pos, 0);
            }
        }
    }

    fn key(
        &mut self,
        key: &str,
        code: &str,
        is_down: bool,
        is_repeat: bool,
        tab: &mut Tab,
    ) -> bool {
        let (modifiers, name) = (self.modifiers, binding_name(key, code));
        let is_shortcut = modifiers.ctrl || modifiers.mac_cmd;
        if is_down {
            let held = [is_shortcut, modifiers.alt, modifiers.shift];
            match tab.take_key(&KeyPress {
                name,
                held,
                is_repeat,
            }) {
                KeyUse::Performed => return true,
                KeyUse::Unbound => return false,
                KeyUse::ForPanels => {}
            }
        }
        let Some(known) = Key::from_name(name) else {
            return false;
        };
        self.events.push(egui::Event::Key {
            key: known,
            physical_key: None,
            pressed: is_down,
            repeat: is_repeat,
            modifiers,
        });
        // Letters arrive as text, and the clipboard's keys as events of their own, only if the browser goes on.
        let is_letter = key.chars().count() == 1 || key == "Dead";
        match known {
            Key::A | Key::Y | Key::Z if modifiers.command => true,
            Key::Insert | Key::F5 | Key::F11 | Key::F12 => false,
            _ => !is_letter,
        }
    }
}

/// The key's name in the bindings. On a non-Latin layout, it uses the physical key's position.
fn binding_name<'a>(key: &'a str, code: &'a str) -> &'a str {
    match key {
        " " => "Space",
        _ if key == "Dead" || !key.is_ascii() => code.trim_start_matches("Key"),
        _ => key.trim_start_matches("Arrow"),
    }
}
