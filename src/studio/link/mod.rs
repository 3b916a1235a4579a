//! Links: what the window shows, as the part of an address after `#`. `docs/web.md` lists the keys.

#[cfg(any(browser, test))]
mod follow;
#[cfg(any(browser, test))]
mod packing;

use std::fmt::{self, Display};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

#[cfg(any(browser, test))]
pub(super) use packing::{packed, unpacked};

use super::action::{Action, Switch};
use super::bindings::bindings;
use super::workspace::Workspace;
use crate::shot::{Orbit, Viewpoint};

/// All but the signs that keep a link readable.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b',')
    .remove(b':')
    .remove(b'/');

/// Keys with their values, in order. A key may repeat.
#[derive(Clone, Debug, Default)]
pub(super) struct Link(pub(super) Vec<(String, String)>);

impl Link {
    pub(super) fn add(&mut self, key: &str, value: impl Display) {
        self.0.push((key.to_owned(), value.to_string()));
    }

    fn add_list(&mut self, key: &str, values: impl IntoIterator<Item: Display>) {
        let values = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
        if !values.is_empty() {
            self.add(key, values.join(","));
        }
    }
}

impl Display for Link {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = (self.0.iter())
            .map(|(key, value)| format!("{key}={}", utf8_percent_encode(value, ESCAPED)));
        out.write_str(&Vec::from_iter(pairs).join("&"))
    }
}

/// The switches that the key `show` lists, each with its name there.
fn listed_switches() -> impl Iterator<Item = (String, Switch)> {
    bindings().filter_map(|(_, action, _)| match action {
        Action::Toggle(Switch::Panels | Switch::Debugger | Switch::Shortcuts | Switch::Rate) => {
            None
        }
        Action::Toggle(switch) => Some((format!("{switch:?}").to_lowercase(), switch)),
        _ => None,
    })
}

impl Workspace {
    /// How the figure is shown, without its files. A link that has no frame plays.
    pub(super) fn view_link(&self, has_frame: bool) -> Link {
        let (mut link, scene) = (Link::default(), self.scene());
        let figure = scene.figure();
        if let Some(clip) = scene.clip() {
            link.add("clip", clip.name());
        }
        if has_frame {
            link.add("frame", self.playback.frame());
        }
        for &(channel, value) in &scene.settings {
            link.add("set", format!("{}:{value}", figure.channel_name(channel)));
        }
        for node in figure.nodes() {
            match (node.is_hidden(), scene.is_hidden(node.id())) {
                (false, true) => link.add("hide", node.name()),
                (true, false) => link.add("reveal", node.name()),
                _ => {}
            }
        }
        if let Some(node) = self.selection {
            link.add("select", figure[node].name());
        }
        self.add_camera(&mut link);
        let shown = listed_switches().filter(|&(_, switch)| self.is_on(switch));
        link.add_list("show", shown.map(|(name, _)| name));
        if !self.shown.panels {
            link.add("panels", "off");
        }
        if let Some(debugger) = &self.debugger {
            link.add("call", debugger.cursor + 1);
            link.add_list("alter", debugger.alterations.to_words());
        }
        link
    }

    fn add_camera(&self, link: &mut Link) {
        match &self.shot.view.viewpoint {
            Viewpoint::Opening => {}
            Viewpoint::Camera(name) => link.add("camera", name),
            Viewpoint::Angles(azimuth, elevation) => link.add_list("view", [azimuth, elevation]),
        }
        let orbit = self.shot.orbit;
        if orbit != Orbit::default() {
            let numbers = orbit.degrees.to_array().into_iter().chain([orbit.zoom]);
            link.add_list("orbit", numbers.chain(orbit.pan.to_array()));
        }
    }
}
