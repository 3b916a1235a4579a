//! Drives the workspace as keys and drags would, with no window.

mod animating;
#[path = "../../../tests/support/character.rs"]
mod character;
mod characters;
mod clips;
mod corrections;
mod debugging;
mod files;
mod folders;
mod keys;
mod links;
mod motions;
mod posing;
mod recovery;
mod robots;
mod typing;

use std::path::PathBuf;

use super::Studio;
use super::action::Action;
use super::bindings::MODIFIERS;
use super::marks::KeyMove;
use super::workspace::Workspace;

const LEG: &str = "# My leg.
[joint.hip]
at = [0.2, 2, 0]  # the socket
rx = [-30, 45]

[part.thigh]
parent = 'hip'
at = [0, -0.5, 0]
shape = 'box'
size = [0.3, 1, 0.3]

[clip.kick]
keys.hip.rx = [[0, -30], [1, 30]]  # a good kick

[clip.swing]
repeat = 'bounce'
keys.hip.rx = [[0, 0], [0.5, 15]]
";

/// A workspace on a file in a folder of its own, paused at frame 0.
struct Fixture {
    folder: tempfile::TempDir,
    file: PathBuf,
    workspace: Workspace,
}

impl Fixture {
    fn new(name: &str, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(name);
        std::fs::write(&file, text).unwrap();
        Self {
            workspace: open(&file),
            folder,
            file,
        }
    }

    fn on_disk(&self) -> String {
        std::fs::read_to_string(&self.file).unwrap()
    }
}

fn open(file: impl AsRef<std::path::Path>) -> Workspace {
    Workspace::new(
        Studio::open(&[file], &Default::default())
            .unwrap()
            .paused_at(0),
    )
    .unwrap()
}

impl Workspace {
    /// Presses keys, written as the table of bindings writes them, with spaces between.
    fn press(&mut self, keys: &str) {
        for chord in keys.split(' ') {
            let key = MODIFIERS
                .iter()
                .fold(chord, |key, held| key.trim_start_matches(held));
            self.perform(Action::of_key(key, MODIFIERS.map(|held| chord.contains(held))).unwrap());
            self.refresh();
        }
    }

    /// A channel's value in the current pose, to four decimals.
    fn value(&self, channel: &str) -> f64 {
        (self
            .pose
            .get(self.scene().figure().find_channel(channel).unwrap())
            * 1e4)
            .round()
            / 1e4
    }

    fn slide(&mut self, channel: &str, value: f64) {
        self.hold([(self.scene().figure().find_channel(channel).unwrap(), value)]);
        self.history.end_gesture();
        self.refresh();
    }

    /// Moves the keys at one frame to another.
    fn drag_keys(&mut self, from: u64, to: u64) {
        self.selected_keys.clear();
        self.playback.place_cursor(from);
        self.move_keys(KeyMove::by(to as i64 - from as i64));
    }

    fn select_named(&mut self, node: &str) {
        self.select(self.scene().figure().node_named(node));
        self.refresh();
    }
}
