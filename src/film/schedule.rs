//! Which moment each picture of a film shows, and for how long.
//!
//! A film lasts as long as its frames do in the clip. Where a format cannot show them that fast it
//! has fewer pictures, and is never slower.

use super::{FilmFormat, FilmOptions};
use crate::clip::{DEFAULT_FPS, MAX_FRAMES};

use crate::file::WriteError;
use crate::scene::{Frames, Scene};

/// Players slow down a GIF whose delays are below 20 ms.
const FASTEST_GIF: f64 = 50.0;
/// What a faster clip is thinned to, since a GIF grows with its rate.
const THINNED_GIF: f64 = 30.0;
/// Screens and slides show no more.
const FASTEST_MP4: f64 = 60.0;
/// A slower clip, such as a few waypoints, gets pictures between its frames.
const SLOWEST_FILM: f64 = 24.0;
/// A still or a short loop takes at least this many seconds to go round on the turntable.
const SHORTEST_TURN: f64 = 4.0;

pub(super) struct Schedule {
    pub(super) count: u64,
    /// Pictures a second.
    pub(super) fps: f64,
    /// Whether the film is all of an endless clip.
    pub(super) is_cycle: bool,
    /// The clip's frames a second.
    rate: f64,
    first: u64,
    /// How many of the clip's frames the film covers, and the last that it may show.
    length: f64,
    last: f64,
    /// The clip's frames from one picture to the next.
    spacing: f64,
    /// The frames in which the turntable goes round once, if it turns.
    turn: Option<f64>,
    /// The seconds of the one pose that every picture shows, if the clip does not play.
    held: Option<f64>,
}

impl Schedule {
    pub(super) fn new(
        scene: &Scene,
        options: &FilmOptions,
        format: FilmFormat,
    ) -> Result<Self, WriteError> {
        let asked = options.frames.unwrap_or(Frames::ALL);
        let range = scene
            .select(asked)
            .map_err(|error| WriteError::refused(error.cause(), error.cure()))?;
        let step = range.step() as f64;
        let mut schedule = Self {
            count: range.count(),
            fps: scene.fps() / step,
            is_cycle: scene.is_cycle(range),
            rate: scene.fps(),
            first: range.first(),
            length: range.count() as f64 * step,
            last: range.last() as f64,
            spacing: step,
            turn: options.turntable.then(|| frames_of_a_turn(scene)),
            held: range.time(),
        };
        // One PNG of many is a share of a film, not a pose to show from all sides.
        let is_still = range.count() == 1 && (format != FilmFormat::Png || scene.frames() <= 1);
        match schedule.turn {
            Some(_) if is_still => schedule.hold(),
            Some(turn) if asked == Frames::ALL => schedule.cover(turn),
            _ => {}
        }
        if let Some(fps) = schedule.picture_rate(options.fps, format)? {
            schedule.resample(fps);
        }
        if format == FilmFormat::Gif {
            schedule.fit_gif_delays();
        }
        if schedule.count > MAX_FRAMES {
            return Err(WriteError::refused(
                "the film passes the limit of 2^31 frames",
                "choose fewer frames, or fewer a second",
            ));
        }
        Ok(schedule)
    }

    /// Shows the first frame's pose for a whole turn.
    fn hold(&mut self) {
        self.held = Some(self.moment(0));
        (self.first, self.rate, self.fps, self.spacing) = (0, DEFAULT_FPS, DEFAULT_FPS, 1.0);
        (self.turn, self.is_cycle) = (Some(SHORTEST_TURN * DEFAULT_FPS), false);
        self.cover(SHORTEST_TURN * DEFAULT_FPS);
    }

    fn cover(&mut self, frames: f64) {
        (self.count, self.length, self.last) = (frames as u64, frames, frames - 1.0);
    }

    /// The rate to resample at, unless each frame gets its picture.
    fn picture_rate(
        &self,
        asked: Option<f64>,
        format: FilmFormat,
    ) -> Result<Option<f64>, WriteError> {
        // Captures state their rate roughly: 60.0002 is 60.
        let passes = |limit: f64| self.fps > limit * 1.001;
        let thinned = |about: f64| Some(self.fps / (self.fps / about).round().max(2.0));
        // A step in the frames asks for few pictures. And 23.976 is 24.
        let is_slow = self.fps < SLOWEST_FILM - 1.0 && self.spacing == 1.0 && self.count > 1;
        match (asked, format) {
            (Some(_), FilmFormat::Png) => Err(WriteError::refused(
                "numbered PNGs carry the clip's own frame numbers, so they have no other rate",
                "take every fourth frame with frames such as allx4, or write an MP4",
            )),
            (Some(fps), _) if !(0.01..=1000.0).contains(&fps) => Err(WriteError::refused(
                "that rate cannot be played",
                "use one from 0.01 to 1,000",
            )),
            (Some(fps), _) => Ok(Some(fps)),
            (None, FilmFormat::Gif) if passes(FASTEST_GIF) => Ok(thinned(THINNED_GIF)),
            (None, FilmFormat::Mp4) if passes(FASTEST_MP4) => {
                Ok(Some(self.fps / (self.fps / FASTEST_MP4 - 0.001).ceil()))
            }
            (None, FilmFormat::Gif | FilmFormat::Mp4) if is_slow => {
                Ok(Some(self.fps * (SLOWEST_FILM / self.fps).ceil()))
            }
            (None, _) => Ok(None),
        }
    }

    fn resample(&mut self, fps: f64) {
        // The last frame is shown for one picture's time, which is now less than a frame's.
        if fps > self.fps && !self.is_cycle && self.turn.is_none() {
            self.length += self.rate / fps - self.spacing;
        }
        self.fps = fps;
        self.spread((self.seconds() * fps).round());
    }

    /// Spreads `count` pictures evenly, so that in a loop the last step is like any other.
    fn spread(&mut self, count: f64) {
        self.count = count.max(1.0) as u64;
        self.spacing = self.length / count.max(1.0);
    }

    fn fit_gif_delays(&mut self) {
        let most = ((self.seconds() * 100.0).round() / (100.0 / FASTEST_GIF)).floor();
        if self.count as f64 > most {
            self.spread(most);
        }
    }

    fn seconds(&self) -> f64 {
        self.length / self.rate
    }

    /// How far picture `index` lies past the first frame.
    fn offset(&self, index: u64) -> f64 {
        index as f64 * self.spacing
    }

    /// The clip's number for picture `index`.
    pub(super) fn number(&self, index: u64) -> u64 {
        self.first.saturating_add(self.offset(index) as u64)
    }

    /// The moment of the clip that picture `index` shows.
    pub(super) fn moment(&self, index: u64) -> f64 {
        let frame = self.first as f64 + self.offset(index);
        let frame = if self.is_cycle {
            frame
        } else {
            frame.min(self.last)
        };
        self.held.unwrap_or(frame / self.rate)
    }

    /// The turntable's angle. It depends on the frame's number alone, so shares of a film fit.
    pub(super) fn degrees(&self, index: u64) -> Option<f32> {
        let frame = self.first as f64 + self.offset(index);
        self.turn
            .map(|turn| (360.0 * (frame / turn).fract()) as f32)
    }

    /// A GIF's delay for picture `index`. The roundings do not add up, so the whole is true.
    pub(super) fn centiseconds(&self, index: u64) -> u16 {
        let whole = (self.seconds() * 100.0).round();
        let start = |index: u64| (whole * index as f64 / self.count as f64).round();
        (start(index + 1) - start(index)).max(100.0 / FASTEST_GIF) as u16
    }
}

/// The length of the clip or, if it is a short loop, of as many cycles as a calm turn takes.
fn frames_of_a_turn(scene: &Scene) -> f64 {
    let frames = scene.frames().max(1) as f64;
    match scene.clip() {
        Some(clip) if clip.is_endless() => frames * (SHORTEST_TURN * clip.fps() / frames).ceil(),
        _ => frames,
    }
}
