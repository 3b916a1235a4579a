//! The window's clock: a player, with a speed and a cursor that may be past the clip's end.

use crate::clip::{Clip, ClipKind, Completion, Player, Repeat, frame_at};

/// A recording at this frame rate or above looks smooth without interpolation.
const SMOOTH_RATE: f64 = 23.0;

/// A position in a clip.
#[derive(Clone, Copy)]
pub(super) enum Position {
    Frame(u64),
    Time(f64),
}

pub(super) struct Playback {
    /// `None` while there is no clip.
    player: Option<Player>,
    pub(super) speed: f64,
    looping: bool,
    /// A frame past the clip's end, where a key would make the clip longer.
    beyond: Option<u64>,
    /// The seconds past the current frame, after [`seek_time`](Self::seek_time).
    past_frame: f64,
}

impl Playback {
    pub(super) fn new(looping: bool) -> Self {
        Self {
            player: None,
            speed: 1.0,
            looping,
            beyond: None,
            past_frame: 0.0,
        }
    }

    /// Changes the clip, and seeks to `frame` or as near as the new clip allows.
    pub(super) fn set_clip(&mut self, clip: Option<&Clip>, frame: u64) {
        let was_playing = self.is_playing();
        self.player = clip.cloned().map(Player::new);

        self.set_looping(self.looping);
        self.seek(frame);
        if was_playing {
            self.play();
        }
    }

    pub(super) fn clip(&self) -> Option<&Clip> {
        self.player.as_ref().map(Player::clip)
    }

    pub(super) fn frame(&self) -> u64 {
        self.beyond
            .or(self.player.as_ref().map(Player::frame))
            .unwrap_or(0)
    }

    pub(super) fn frames(&self) -> u64 {
        self.clip().map_or(1, Clip::frames)
    }

    /// The frame's position on the timeline, which shows one cycle.
    pub(super) fn place(&self) -> u64 {
        self.beyond.unwrap_or(self.frame() % self.frames())
    }

    pub(super) fn beyond(&self) -> Option<u64> {
        self.beyond
    }

    /// Whether playback interpolates between frames. Not doing so saves redraws.
    fn interpolates(&self) -> bool {
        self.clip().is_some_and(|clip| {
            clip.kind() != ClipKind::Recorded || clip.fps() * self.speed < SMOOTH_RATE
        })
    }

    /// The time to show.
    pub(super) fn seconds(&self) -> f64 {
        let Some(player) = &self.player else {
            return 0.0;
        };
        let fps = player.clip().fps();
        let between = if self.interpolates() && player.is_playing() {
            1.0 / fps - player.seconds_to_next_frame()
        } else {
            self.past_frame
        };
        self.frame() as f64 / fps + between
    }

    /// The time for a key that is set now. In a repeating clip it is mapped to the first pass.
    pub(super) fn key_seconds(&self, fps: f64) -> f64 {
        let seconds = self.frame() as f64 / fps;
        let Some(clip) = self.clip().filter(|_| self.beyond.is_none()) else {
            return seconds;
        };
        let within = |period: f64| ((seconds * fps).round() % (period * fps * (1.0 - 1e-12))) / fps;
        match (clip.repeat(), clip.length()) {
            (Repeat::Loop, length) if length > 0.0 => within(length),
            (Repeat::Bounce, length) if length > 0.0 => {
                length - (within(2.0 * length) - length).abs()
            }
            _ => self.place() as f64 / fps,
        }
    }

    pub(super) fn is_playing(&self) -> bool {
        self.player.as_ref().is_some_and(Player::is_playing)
    }

    pub(super) fn is_looping(&self) -> bool {
        self.looping
    }

    pub(super) fn set_looping(&mut self, looping: bool) {
        self.looping = looping;
        self.player
            .iter_mut()
            .for_each(|player| player.set_looping(looping));
    }

    pub(super) fn play(&mut self) {
        (self.beyond, self.past_frame) = (None, 0.0);
        self.player.iter_mut().for_each(Player::play);
    }

    pub(super) fn pause(&mut self) {
        self.player.iter_mut().for_each(Player::pause);
    }

    pub(super) fn seek(&mut self, frame: u64) {
        (self.beyond, self.past_frame) = (None, 0.0);
        self.player.iter_mut().for_each(|player| player.seek(frame));
    }

    /// Seeks to a time that may lie between two frames, or as near as the clip allows.
    pub(super) fn seek_time(&mut self, seconds: f64) {
        let Some(fps) = self.clip().map(Clip::fps).filter(|_| seconds.is_finite()) else {
            return;
        };
        self.seek(frame_at(seconds, fps));
        self.past_frame = (seconds - self.frame() as f64 / fps).clamp(0.0, 1.0 / fps);
    }

    /// Pauses on the current frame, and not between it and the next.
    pub(super) fn pause_on_frame(&mut self) {
        self.pause();
        self.past_frame = 0.0;
    }

    /// Pauses at `frame`, which may be past the end.
    pub(super) fn place_cursor(&mut self, frame: u64) {
        self.pause();
        self.seek(frame);
        self.beyond = (frame >= self.frames()).then_some(frame);
    }

    pub(super) fn step(&mut self, frames: i64) -> Vec<Completion> {
        if let Some(frame) = self.beyond {
            self.place_cursor(frame.saturating_add_signed(frames));
            return Vec::new();
        }
        // From between two frames, the first step back lands on the earlier one.
        let was_between = std::mem::take(&mut self.past_frame) > 0.0;
        let frames = frames + i64::from(was_between && frames < 0);
        self.player
            .as_mut()
            .map(|player| player.step(frames))
            .unwrap_or_default()
    }

    pub(super) fn advance(&mut self, seconds: f64) -> Vec<Completion> {
        self.player
            .as_mut()
            .map(|player| player.advance(seconds * self.speed))
            .unwrap_or_default()
    }

    /// How long each picture lasts, if it is playing. It is 0 if playback interpolates.
    pub(super) fn seconds_between_pictures(&self) -> Option<f64> {
        let clip = self.clip().filter(|_| self.is_playing())?;
        Some(if self.interpolates() {
            0.0
        } else {
            1.0 / (clip.fps() * self.speed)
        })
    }

    /// The seconds until the picture changes, if it is playing.
    pub(super) fn next_change(&self) -> Option<f64> {
        let player = self.player.as_ref().filter(|player| player.is_playing())?;
        Some(if self.interpolates() {
            0.0
        } else {
            player.seconds_to_next_frame() / self.speed
        })
    }
}
