//! Decides which time each picture of a film shows, and for how long.
//!
//! A film lasts as long as its frames do in the clip. If a format cannot show them that fast, the
//! film drops frames rather than slowing down.

use super::{FilmFormat, FilmOptions};
use crate::clip::{DEFAULT_FPS, MAX_FRAMES};

use crate::file::WriteError;
use crate::scene::{Frames, Scene};

/// Players slow down a GIF whose delays are below 20 ms.
const MAX_GIF_FPS: f64 = 50.0;
/// The approximate rate for a clip that is too fast for a GIF, whose size grows with its rate.
const REDUCED_GIF_FPS: f64 = 30.0;
/// Most screens show no more.
const MAX_MP4_FPS: f64 = 60.0;
/// A slower clip, such as a few waypoints, gets interpolated pictures between its frames.
const MIN_FILM_FPS: f64 = 24.0;
/// The shortest turntable revolution for a still or a short loop, in seconds.
const MIN_REVOLUTION_SECONDS: f64 = 4.0;
/// How many pictures, spread over the film, a GIF's palette is fitted to.
const PALETTE_SAMPLES: u64 = 12;

pub(super) struct Schedule {
    pub(super) count: u64,
    /// The film's frame rate.
    pub(super) fps: f64,
    /// Whether the film is a whole cycle of an endless clip.
    pub(super) is_cycle: bool,
    /// The clip's frame rate.
    clip_fps: f64,
    first: u64,
    /// How many of the clip's frames the film covers, and the last that it may show.
    length: f64,
    last: f64,
    /// The clip's frames from one picture to the next.
    spacing: f64,
    /// The length of one turntable revolution in frames, if there is a turntable.
    revolution: Option<f64>,
    /// The time of the one pose that every picture shows, if the clip does not play.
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
            clip_fps: scene.fps(),
            first: range.first(),
            length: range.count() as f64 * step,
            last: range.last() as f64,
            spacing: step,
            revolution: options.turntable.then(|| frames_per_revolution(scene)),
            held: range.time(),
        };
        // A single numbered PNG is one frame of a longer film, not a still to show from all sides.
        let is_still = range.count() == 1 && (format != FilmFormat::Png || scene.frames() <= 1);
        match schedule.revolution {
            Some(_) if is_still => schedule.hold(),
            Some(revolution) if asked == Frames::ALL => schedule.cover(revolution),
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
                "the film exceeds the limit of 2^31 frames",
                "choose fewer frames, or fewer a second",
            ));
        }
        Ok(schedule)
    }

    /// The pictures that a GIF's palette is fitted to.
    pub(super) fn palette_samples(&self) -> Vec<u64> {
        let samples = self.count.min(PALETTE_SAMPLES);
        Vec::from_iter((0..samples).map(|sample| sample * self.count / samples))
    }

    /// Holds the first frame's pose for a whole revolution.
    fn hold(&mut self) {
        self.held = Some(self.moment(0));
        (self.first, self.clip_fps, self.fps, self.spacing) = (0, DEFAULT_FPS, DEFAULT_FPS, 1.0);
        (self.revolution, self.is_cycle) = (Some(MIN_REVOLUTION_SECONDS * DEFAULT_FPS), false);
        self.cover(MIN_REVOLUTION_SECONDS * DEFAULT_FPS);
    }

    fn cover(&mut self, frames: f64) {
        (self.count, self.length, self.last) = (frames as u64, frames, frames - 1.0);
    }

    /// The rate to resample at, or `None` for one picture per frame.
    fn picture_rate(
        &self,
        asked: Option<f64>,
        format: FilmFormat,
    ) -> Result<Option<f64>, WriteError> {
        // Captures state their rate roughly: 60.0002 is 60.
        let exceeds = |limit: f64| self.fps > limit * 1.001;
        let reduced = |about: f64| Some(self.fps / (self.fps / about).round().max(2.0));
        // Do not add pictures to a range with a step, which asks for few. Treat 23.976 as 24.
        let is_slow = self.fps < MIN_FILM_FPS - 1.0 && self.spacing == 1.0 && self.count > 1;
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
            (None, FilmFormat::Gif) if exceeds(MAX_GIF_FPS) => Ok(reduced(REDUCED_GIF_FPS)),
            (None, FilmFormat::Mp4) if exceeds(MAX_MP4_FPS) => {
                Ok(Some(self.fps / (self.fps / MAX_MP4_FPS - 0.001).ceil()))
            }
            (None, FilmFormat::Gif | FilmFormat::Mp4) if is_slow => {
                Ok(Some(self.fps * (MIN_FILM_FPS / self.fps).ceil()))
            }
            (None, _) => Ok(None),
        }
    }

    fn resample(&mut self, fps: f64) {
        // The last frame is shown for one picture's time, which is now less than a frame's.
        if fps > self.fps && !self.is_cycle && self.revolution.is_none() {
            self.length += self.clip_fps / fps - self.spacing;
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
        let most = ((self.seconds() * 100.0).round() / (100.0 / MAX_GIF_FPS)).floor();
        if self.count as f64 > most {
            self.spread(most);
        }
    }

    fn seconds(&self) -> f64 {
        self.length / self.clip_fps
    }

    /// How many of the clip's frames picture `index` lies past the first.
    fn offset(&self, index: u64) -> f64 {
        index as f64 * self.spacing
    }

    /// The clip's frame number for picture `index`.
    pub(super) fn number(&self, index: u64) -> u64 {
        self.first.saturating_add(self.offset(index) as u64)
    }

    /// The time in the clip that picture `index` shows.
    pub(super) fn moment(&self, index: u64) -> f64 {
        let frame = self.first as f64 + self.offset(index);
        let frame = if self.is_cycle {
            frame
        } else {
            frame.min(self.last)
        };
        self.held.unwrap_or(frame / self.clip_fps)
    }

    /// The turntable's angle. It depends only on the frame number, so ranges that are rendered
    /// separately join up.
    pub(super) fn degrees(&self, index: u64) -> Option<f32> {
        let frame = self.first as f64 + self.offset(index);
        self.revolution
            .map(|revolution| (360.0 * (frame / revolution).fract()) as f32)
    }

    /// A GIF's delay for picture `index`. Rounding errors do not accumulate, so the total is right.
    pub(super) fn centiseconds(&self, index: u64) -> u16 {
        let whole = (self.seconds() * 100.0).round();
        let start = |index: u64| (whole * index as f64 / self.count as f64).round();
        (start(index + 1) - start(index)).max(100.0 / MAX_GIF_FPS) as u16
    }
}

/// The length of the clip or, for a short loop, of enough cycles to fill `MIN_REVOLUTION_SECONDS`.
fn frames_per_revolution(scene: &Scene) -> f64 {
    let frames = scene.frames().max(1) as f64;
    match scene.clip() {
        Some(clip) if clip.is_endless() => {
            frames * (MIN_REVOLUTION_SECONDS * clip.fps() / frames).ceil()
        }
        _ => frames,
    }
}
