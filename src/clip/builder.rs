//! Collects a clip's layers, checks them against a figure, and works out its length.

use std::fmt;
use std::sync::Arc;

use super::sweep::Swing;
use super::{
    Clip, Content, DEFAULT_FPS, Keys, KeysFrom, Layer, MAX_FRAMES, MAX_STEPS, Recording, Repeat,
    Slot, Sweep, Timing,
};
use crate::figure::{ChannelId, Figure, MAX_DEPTH};

/// Why a clip cannot be built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClipError {
    /// Which addition to the builder is at fault, counted from 0, so that a reader can point at it.
    pub(crate) addition: Option<usize>,
    pub(crate) cause: String,
    pub(crate) cure: String,
}

impl ClipError {
    pub(super) fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self {
            addition: None,
            cause: cause.into(),
            cure: cure.into(),
        }
    }

    pub(super) fn foreign() -> Self {
        Self::new(
            "the clip moves something that is not in this figure",
            "build it for the figure that its ids came from",
        )
    }
}

impl fmt::Display for ClipError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.cause, self.cure)
    }
}

impl std::error::Error for ClipError {}

#[derive(Debug)]
enum Addition {
    Layer(Layer),
    Sweep(ChannelId, Sweep),
    Slot(Slot),
}

/// A clip in the making. [`Clip::builder`] starts one.
///
/// Everything added starts at time 0 unless it says otherwise. On a shared channel the later wins.
#[derive(Debug)]
#[must_use = "build it"]
pub struct ClipBuilder {
    name: Arc<str>,
    fps: f64,
    repeat: Repeat,
    additions: Vec<Addition>,
}

impl ClipBuilder {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            fps: DEFAULT_FPS,
            repeat: Repeat::Once,
            additions: Vec::new(),
        }
    }

    /// Sets the frames a second.
    pub fn fps(self, fps: f64) -> Self {
        Self { fps, ..self }
    }

    /// Sets what happens at the end. Sweeps go on regardless.
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// Adds linear keys of seconds and value. The first holds before, and the last after; two at
    /// one time make a jump. The value stops at the channel's limits.
    pub fn keys(self, channel: ChannelId, keys: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.layer(Layer::Keys(Keys {
            channel,
            points: keys.into_iter().collect(),
            from: KeysFrom::Zero,
        }))
    }

    /// Adds keys whose values count from where the previous step left the channel.
    pub fn relative_keys(
        self,
        channel: ChannelId,
        keys: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.layer(Layer::Keys(Keys {
            channel,
            points: keys.into_iter().collect(),
            from: KeysFrom::Offset,
        }))
    }

    /// Adds a sweep, which makes the clip endless.
    pub fn sweep(self, channel: ChannelId, sweep: Sweep) -> Self {
        self.add(Addition::Sweep(channel, sweep))
    }

    /// Adds a slot.
    pub fn slot(self, slot: Slot) -> Self {
        self.add(Addition::Slot(slot))
    }

    /// Plays one cycle of each clip in turn. Finished steps hold their end values, and later ones
    /// touch nothing yet.
    pub fn sequence(self, steps: impl IntoIterator<Item = Clip>) -> Self {
        self.layer(Layer::Sequence(steps.into_iter().collect()))
    }

    /// Plays `clip` alongside the rest, on its own cycle, from `start` seconds on.
    pub fn together(self, clip: Clip, start: f64) -> Self {
        self.layer(Layer::Together { clip, start })
    }

    pub(crate) fn recording(self, recording: Recording) -> Self {
        self.layer(Layer::Recording(recording))
    }

    pub(crate) fn layer(self, layer: Layer) -> Self {
        self.add(Addition::Layer(layer))
    }

    fn add(mut self, addition: Addition) -> Self {
        self.additions.push(addition);
        self
    }

    /// Checks the clip against the figure that it moves.
    ///
    /// # Errors
    /// For a number that is not finite, times that fall, a key on a follower, an id of another
    /// figure, or a clip past a limit: 1,000,000 steps, a depth of 1,024, or 2^31 frames.
    pub fn build(self, figure: &Figure) -> Result<Clip, ClipError> {
        let Self {
            name,
            fps,
            repeat,
            additions,
        } = self;
        if !(1e-6..=1e6).contains(&fps) {
            return Err(ClipError::new(
                format!("{fps} frames a second is not a rate that can be played"),
                "use a rate above 0, up to 1,000,000",
            ));
        }
        let mut layers = Vec::new();
        for (index, addition) in additions.into_iter().enumerate() {
            addition
                .add_to(&mut layers, figure, fps)
                .map_err(|error| ClipError {
                    addition: Some(index),
                    ..error
                })?;
        }
        let content = Content {
            timing: Timing::of(&layers, repeat, fps),
            size: Size::of(&layers),
            layers,
            repeat,
            fps,
        };
        let passed = [
            (
                content.size.steps > MAX_STEPS,
                "1,000,000 steps",
                "repeat it in place of writing it out",
            ),
            (
                content.size.depth > MAX_DEPTH,
                "1,024 clips in depth",
                "nest fewer clips",
            ),
            (
                content.timing.frames > MAX_FRAMES,
                "2^31 frames",
                "shorten it, or lower the frames a second",
            ),
        ];
        if let Some(&(_, limit, cure)) = passed.iter().find(|(passed, ..)| *passed) {
            return Err(ClipError::new(
                format!("the clip \"{name}\" passes the limit of {limit}"),
                cure,
            ));
        }
        if content.size.channels > figure.channels().len() {
            return Err(ClipError::foreign());
        }
        Ok(Clip {
            name,
            content: Arc::new(content),
            shift: 0,
        })
    }
}

/// How much a clip holds, with the clips inside it written out.
#[derive(Debug)]
pub(super) struct Size {
    steps: u64,
    depth: usize,
    /// How many channels a figure needs for the clip to fit it.
    pub(super) channels: usize,
}

impl Size {
    fn of(layers: &[Layer]) -> Self {
        let mut size = Self {
            steps: 0,
            depth: 1,
            channels: 0,
        };
        for layer in layers {
            let own = match layer {
                Layer::Keys(keys) => Some(keys.channel),
                Layer::Sweep(swing) => Some(swing.channel),
                Layer::Recording(recording) => recording.columns.iter().max().copied(),
                Layer::Sequence(_) | Layer::Together { .. } => None,
            };
            size.channels = size
                .channels
                .max(own.map_or(0, |channel| channel.index() + 1));
            size.steps += u64::from(own.is_some());
            for member in layer.members() {
                let inner = &member.content.size;
                size.steps += inner.steps.max(1);
                size.depth = size.depth.max(inner.depth + 1);
                size.channels = size.channels.max(inner.channels + member.shift);
            }
        }
        size
    }
}

impl Addition {
    fn add_to(self, layers: &mut Vec<Layer>, figure: &Figure, fps: f64) -> Result<(), ClipError> {
        match self {
            Self::Slot(slot) => {
                for keys in slot.keys(figure)? {
                    Self::Layer(Layer::Keys(keys)).add_to(layers, figure, fps)?;
                }
            }
            Self::Sweep(channel, sweep) => {
                check_sweep(channel, sweep, figure)?;
                layers.push(Layer::Sweep(Swing::new(
                    channel,
                    sweep,
                    &figure[channel],
                    fps,
                )));
            }
            Self::Layer(Layer::Keys(keys)) => {
                check_keys(&keys, figure)?;
                layers.push(Layer::Keys(keys));
            }
            Self::Layer(Layer::Recording(recording)) => {
                if recording.rows == 0
                    || recording.values.len() != recording.rows * recording.columns.len()
                {
                    return Err(ClipError::new(
                        "the recording has no rows, or rows of different lengths",
                        "give each row a value for every column",
                    ));
                }
                check_times("the recording", recording.times.iter().copied())?;
                layers.push(Layer::Recording(recording.played_at(fps)));
            }
            Self::Layer(layer) => {
                if let Layer::Together { clip, start } = &layer {
                    check_times(&format!("the start of \"{}\"", clip.name()), [*start])?;
                }
                layers.push(layer);
            }
        }
        Ok(())
    }
}

/// Whether a value survives narrowing to the stack's `f32`.
fn is_usable(value: f64) -> bool {
    (value as f32).is_finite()
}

fn check_movable(channel: ChannelId, figure: &Figure) -> Result<(), ClipError> {
    if channel.index() >= figure.channels().len() {
        return Err(ClipError::foreign());
    }
    let Some(leader) = figure.leader_of(channel) else {
        return Ok(());
    };
    let leader = figure.channel_name(leader);
    Err(ClipError::new(
        format!(
            "{} follows {leader}, so a clip cannot move it",
            figure.channel_name(channel)
        ),
        format!("move {leader}"),
    ))
}

fn check_sweep(channel: ChannelId, sweep: Sweep, figure: &Figure) -> Result<(), ClipError> {
    check_movable(channel, figure)?;
    let Sweep {
        step,
        min,
        max,
        from,
    } = sweep;
    let name = figure.channel_name(channel);
    if min > max {
        return Err(ClipError::new(
            format!("the sweep of {name} has min {min} above max {max}"),
            "swap them",
        ));
    }
    if ![step, from.unwrap_or(0.0), min.max(0.0), max.min(0.0)]
        .into_iter()
        .all(is_usable)
        || min.is_nan()
        || max.is_nan()
    {
        return Err(ClipError::new(
            format!("the sweep of {name} has a number that is not finite"),
            "use numbers below 1e38",
        ));
    }
    Ok(())
}

fn check_keys(keys: &Keys, figure: &Figure) -> Result<(), ClipError> {
    check_movable(keys.channel, figure)?;
    let name = figure.channel_name(keys.channel);
    if keys.points.is_empty() {
        return Err(ClipError::new(
            format!("{name} has an empty list of keys"),
            "add a key, or remove the list",
        ));
    }
    if !keys.points.iter().all(|&(_, value)| is_usable(value)) {
        return Err(ClipError::new(
            format!("a key of {name} is not finite"),
            "use numbers below 1e38",
        ));
    }
    check_times(&name, keys.points.iter().map(|&(seconds, _)| seconds))
}

fn check_times(owner: &str, times: impl IntoIterator<Item = f64>) -> Result<(), ClipError> {
    let mut latest = 0.0;
    for seconds in times {
        if !seconds.is_finite() || seconds < 0.0 {
            return Err(ClipError::new(
                format!("{owner} has the time {seconds}"),
                "use finite seconds, from 0 up",
            ));
        }
        if seconds < latest {
            return Err(ClipError::new(
                format!("the times of {owner} fall from {latest} to {seconds}"),
                "put them in order of time",
            ));
        }
        latest = seconds;
    }
    Ok(())
}
