//! Keeps track of the current frame of a clip. Playing follows the clock and skips frames when it
//! must; stepping never skips.

use super::{Clip, Completion, SAME_FRAME};

/// Plays, pauses and steps one clip.
///
/// ```
/// # use manikin::{Channel, Clip, Figure, Node, Player};
/// # let mut figure = Figure::builder();
/// # figure.add(Node::joint("lid").channel(Channel::rx()));
/// # let figure = figure.build()?;
/// # let lid = figure.find_channel("lid")?;
/// let open = Clip::builder("open").keys(lid, [(0.0, 0.0), (1.0, 90.0)]).build(&figure)?;
/// let mut player = Player::new(open);
/// player.play();
/// assert!(player.advance(0.5).is_empty());
/// assert_eq!(player.advance(10.0)[0].name(), "open");
/// assert_eq!((player.frame(), player.is_playing()), (30, false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Player {
    clip: Clip,
    frame: u64,
    /// How far the clock has gone towards the next frame, from 0 to 1.
    progress: f64,
    playing: bool,
    looping: bool,
    /// Whether frame 0 has yet to be played, so that steps of zero length there still complete.
    fresh: bool,
}

impl Player {
    /// A player that is paused at frame 0.
    pub fn new(clip: Clip) -> Self {
        Self {
            clip,
            frame: 0,
            progress: 0.0,
            playing: false,
            looping: false,
            fresh: true,
        }
    }

    /// The clip that it plays.
    pub fn clip(&self) -> &Clip {
        &self.clip
    }

    /// The current frame. On an endless clip it keeps counting.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Whether [`advance`](Self::advance) moves it.
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Resumes playing, or restarts if the player is at the last frame.
    pub fn play(&mut self) {
        if self.clip.last_frame() == Some(self.frame) {
            self.seek(0);
        }
        self.playing = true;
    }

    /// Stops at the current frame.
    pub fn pause(&mut self) {
        (self.playing, self.progress) = (false, 0.0);
    }

    /// Sets whether playing a clip that ends starts it again. It is off by default.
    pub fn set_looping(&mut self, looping: bool) {
        self.looping = looping;
    }

    /// Jumps to `frame`, or as near as the clip goes. No completions are reported.
    pub fn seek(&mut self, frame: u64) {
        self.frame = frame.min(self.clip.last_frame().unwrap_or(u64::MAX));
        (self.progress, self.fresh) = (0.0, self.frame == 0);
    }

    /// Pauses and moves by `frames`. Back from frame 0, an endless clip wraps to the end of its
    /// cycle and any other stays put. Returns what completed, if it moved forwards.
    pub fn step(&mut self, frames: i64) -> Vec<Completion> {
        self.pause();
        if frames >= 0 {
            return self.go_forwards(frames.unsigned_abs());
        }
        let back = i128::from(self.frame) + i128::from(frames);
        let wraps = back < 0 && self.clip.is_endless();
        let frame = if wraps {
            back.rem_euclid(self.clip.frames().into())
        } else {
            back.max(0)
        };
        self.seek(frame as u64);
        Vec::new()
    }

    /// Advances the clock by `seconds`, if playing, and returns what completed, each once and in
    /// order. That list grows with the time, so cap `seconds` after a long stall.
    pub fn advance(&mut self, seconds: f64) -> Vec<Completion> {
        if !self.playing || !seconds.is_finite() || seconds < 0.0 {
            return Vec::new();
        }
        let due = self.progress + seconds * self.clip.fps();
        let mut frames = (due + SAME_FRAME) as u64;
        let mut completed = Vec::new();
        while let Some(last) = self
            .clip
            .last_frame()
            .filter(|&last| self.looping && last > 0 && frames > last - self.frame)
        {
            frames -= last - self.frame + 1;
            completed.extend(self.go_forwards(last - self.frame));
            self.seek(0);
        }
        completed.extend(self.go_forwards(frames));
        self.progress = due - (due + SAME_FRAME).floor();
        if self
            .clip
            .last_frame()
            .is_some_and(|last| self.frame == last && (!self.looping || last == 0))
        {
            self.pause();
        }
        completed
    }

    /// The seconds that must pass for the frame to change.
    pub(crate) fn seconds_to_next_frame(&self) -> f64 {
        (1.0 - self.progress) / self.clip.fps()
    }

    fn go_forwards(&mut self, frames: u64) -> Vec<Completion> {
        let after = if self.fresh { -1.0 } else { self.frame as f64 };
        self.seek(self.frame.saturating_add(frames));
        self.fresh = false;
        self.clip
            .completions(after / self.clip.fps(), self.frame as f64 / self.clip.fps())
    }
}
