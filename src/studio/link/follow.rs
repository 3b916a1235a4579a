//! Shows the open figure as a link says.

use glam::{vec2, vec3};
use percent_encoding::percent_decode_str;

use super::{Link, listed_switches};
use crate::shot::Viewpoint;
use crate::studio::alterations::Alterations;
use crate::studio::workspace::{Notice, Workspace};

/// Returns `None` if the value does not fit the figure.
type Setter = fn(&mut Workspace, &str) -> Option<()>;

/// In the order in which they apply, whatever the link's is: choosing a clip rewinds it, and a selection
/// moves the debugger.
const KEYS: [(&str, Setter); 14] = [
    ("clip", |own, name| {
        own.scene()
            .find_clip(name)
            .ok()
            .map(|clip| own.choose_clip(clip))
    }),
    ("show", Workspace::turn_on),
    ("frame", Workspace::pause_at),
    ("play", |own, value| {
        (value == "on").then(|| own.playback.play())
    }),
    ("set", Workspace::hold_named),
    ("hide", |own, name| own.hide_named(name, true)),
    ("reveal", |own, name| own.hide_named(name, false)),
    ("select", |own, name| {
        own.scene()
            .figure()
            .node_named(name)
            .map(|node| own.select(Some(node)))
    }),
    ("camera", Workspace::look_through),
    ("view", |own, angles| {
        numbers(angles)
            .map(|[azimuth, elevation]| own.set_viewpoint(Viewpoint::Angles(azimuth, elevation)))
    }),
    ("orbit", Workspace::set_orbit),
    ("panels", |own, value| {
        (value == "off").then(|| own.shown.panels = false)
    }),
    ("alter", Workspace::alter_as),
    ("call", Workspace::go_to_call),
];

impl Link {
    pub(in crate::studio) fn parse(fragment: &str) -> Self {
        let pairs = fragment
            .trim_start_matches('#')
            .split('&')
            .filter(|pair| !pair.is_empty());
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        Self(
            pairs
                .map(|(key, value)| (decoded(key), decoded(value)))
                .collect(),
        )
    }

    /// Removes `key`, and returns its values.
    pub(in crate::studio) fn take(&mut self, key: &str) -> Vec<String> {
        let taken = self.0.extract_if(.., |(own, _)| own == key);
        taken.map(|(_, value)| value).collect()
    }
}

fn numbers<const N: usize>(list: &str) -> Option<[f32; N]> {
    let number = |text: &str| text.parse().ok().filter(|number: &f32| number.abs() < 1e15);
    list.split(',')
        .map(number)
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

impl Workspace {
    /// Applies the keys that [`view_link`](Self::view_link) writes, and reports any that it cannot use.
    pub(in crate::studio) fn follow(&mut self, mut link: Link) {
        let (notice, mut ignored) = (self.notice.take(), Link::default());
        for (key, set) in KEYS {
            for value in link.take(key) {
                if set(self, &value).is_none() {
                    ignored.add(key, value);
                }
            }
            self.refresh();
        }
        ignored.0.append(&mut link.0);
        let complaint = (!ignored.0.is_empty()).then(|| {
            Notice::Failed(format!(
                "This part of the link does not fit the figure, and is ignored: {:.200}",
                ignored.to_string()
            ))
        });
        // The switches' own hints are for a user who has just pressed their keys.
        self.notice = notice.or(complaint);
        self.shown.wants_text = false;
    }

    fn turn_on(&mut self, names: &str) -> Option<()> {
        for name in names.split(',') {
            let (_, switch) = listed_switches().find(|(own, _)| own == name)?;
            if !self.is_on(switch) {
                self.toggle(switch);
            }
        }
        Some(())
    }

    fn pause_at(&mut self, frame: &str) -> Option<()> {
        let frame = frame.parse::<u32>().ok()?.into();
        self.playback.pause();
        self.playback.seek(frame);
        if self.playback.frame() != frame {
            self.playback.place_cursor(frame);
        }
        Some(())
    }

    fn hold_named(&mut self, setting: &str) -> Option<()> {
        let (name, value) = setting.rsplit_once(':')?;
        let (figure, [_]) = (self.scene().figure(), numbers(value)?);
        let channel = figure.find_channel(name).ok()?;
        self.shot.scene.set(channel, value.parse().ok()?);
        Some(())
    }

    fn hide_named(&mut self, name: &str, is_hidden: bool) -> Option<()> {
        let node = self.scene().figure().node_named(name)?;
        self.shot.scene.set_own_hidden(node, is_hidden);
        Some(())
    }

    fn look_through(&mut self, camera: &str) -> Option<()> {
        self.scene().cameras().find(|&own| own == camera)?;
        self.set_viewpoint(Viewpoint::Camera(camera.to_owned()));
        Some(())
    }

    fn set_orbit(&mut self, list: &str) -> Option<()> {
        let [azimuth, elevation, doublings, x, y, z] = numbers(list)?;
        (self.shot.orbit.degrees, self.shot.orbit.pan) = (vec2(azimuth, elevation), vec3(x, y, z));
        self.zoom(doublings - self.shot.orbit.zoom);
        Some(())
    }

    fn alter_as(&mut self, words: &str) -> Option<()> {
        let debugger = self.open_debugger();
        debugger.alterations = Alterations::from_words(words.split(','), &debugger.lines)?;
        Some(())
    }

    fn go_to_call(&mut self, number: &str) -> Option<()> {
        let debugger = self.open_debugger();
        let row = number.parse::<usize>().ok()?.checked_sub(1)?;
        (row < debugger.lines.len()).then(|| debugger.cursor = row)
    }
}
