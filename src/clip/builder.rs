//! Collects a clip's layers, checks them against a figure, and works out its length.

use std::sync::Arc;

use super::recording::RecordingLayer;
use super::sequence::Sequence;
use super::sweep::SweepLayer;
use super::validation::{check_keys, check_recording, check_sweep, check_times};
use super::{
    Clip, ClipError, ClipKind, Content, Cue, DEFAULT_FPS, Easing, Entry, KeyMode, Keys, Layer,
    MAX_FRAMES, MAX_STEPS, Member, Recording, Repeat, Slot, Sweep, Timing,
};
use crate::figure::{ChannelId, Figure, MAX_DEPTH};

#[derive(Debug)]
enum Addition {
    Entry(Entry),
    Slot(Slot),
}

/// Builds a clip. [`Clip::builder`] starts one.
///
/// Everything added starts at time 0 unless it says otherwise. If two additions move the same
/// channel, the later one wins.
#[derive(Debug)]
#[must_use = "build it"]
pub struct ClipBuilder {
    name: Arc<str>,
    fps: f64,
    repeat: Repeat,
    is_generated: bool,
    additions: Vec<Addition>,
}

impl ClipBuilder {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            fps: DEFAULT_FPS,
            repeat: Repeat::Once,
            is_generated: false,
            additions: Vec::new(),
        }
    }

    /// Sets the frame rate, in frames a second.
    pub fn fps(self, fps: f64) -> Self {
        Self { fps, ..self }
    }

    /// Sets what happens at the end. Sweeps continue regardless.
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// Adds linearly interpolated keys, as (seconds, value). The first value holds before the first
    /// key, and the last value after the last. Two keys at one time make a jump. The value is
    /// clamped to the channel's limits.
    pub fn keys(self, channel: ChannelId, keys: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.entry(Entry::Keys(Keys::new(channel, keys, KeyMode::Absolute)))
    }

    /// As [`keys`](Self::keys), with the easing from each key to the next.
    pub fn eased_keys(
        self,
        channel: ChannelId,
        keys: impl IntoIterator<Item = (f64, f64, Easing)>,
    ) -> Self {
        self.entry(Entry::Keys(Keys::eased(channel, keys, KeyMode::Absolute)))
    }

    /// Adds keys whose values are added to the value that the previous step left on the channel.
    pub fn relative_keys(
        self,
        channel: ChannelId,
        keys: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        self.entry(Entry::Keys(Keys::new(channel, keys, KeyMode::Relative)))
    }

    /// Adds a sweep, which makes the clip endless.
    pub fn sweep(self, channel: ChannelId, sweep: Sweep) -> Self {
        self.entry(Entry::Sweep(channel, sweep))
    }

    /// Adds a slot.
    pub fn slot(self, slot: Slot) -> Self {
        self.add(Addition::Slot(slot))
    }

    /// Plays one cycle of each clip in turn. Finished steps hold their end values, and steps that
    /// have not started have no effect.
    pub fn sequence(self, steps: impl IntoIterator<Item = Clip>) -> Self {
        self.entry(Entry::Sequence(steps.into_iter().collect()))
    }

    /// Plays `clip` alongside the rest, on its own cycle, from `start` seconds on.
    pub fn together(self, clip: Clip, start: f64) -> Self {
        self.cue(clip, Cue::at(start))
    }

    /// As [`together`](Self::together), with a speed, a phase or a count of repeats.
    pub fn cue(self, clip: Clip, cue: Cue) -> Self {
        self.entry(Entry::Together { clip, cue })
    }

    /// Adds recorded rows. They are played as they are, even beyond a limit.
    pub fn recording(self, recording: Recording) -> Self {
        self.entry(Entry::Recording(recording))
    }

    /// Plays each clip from its start time in seconds. The result is `Generated` if all of them
    /// are.
    pub(crate) fn all_together(self, clips: Vec<(Clip, f64)>) -> Self {
        let all = self.generated(
            clips
                .iter()
                .all(|(clip, _)| clip.kind() == ClipKind::Generated),
        );
        clips
            .into_iter()
            .fold(all, |all, (clip, start)| all.together(clip, start))
    }

    /// Declares whether the clip is [`ClipKind::Generated`].
    pub(crate) fn generated(self, is_generated: bool) -> Self {
        Self {
            is_generated,
            ..self
        }
    }

    pub(crate) fn entry(self, entry: Entry) -> Self {
        self.add(Addition::Entry(entry))
    }

    fn add(mut self, addition: Addition) -> Self {
        self.additions.push(addition);
        self
    }

    /// Checks the clip against the figure that it moves.
    ///
    /// # Errors
    /// For a number that is not finite, times that decrease, a key on a follower, a channel that
    /// `figure` does not have, or a clip past a limit: 1,000,000 steps, a depth of 1,024, or 2^31
    /// frames.
    pub fn build(self, figure: &Figure) -> Result<Clip, ClipError> {
        let Self {
            name,
            fps,
            repeat,
            is_generated,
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
        let is_recorded = |layer: &Layer| match layer {
            Layer::Recording(_) => true,
            Layer::Curve(curve) => curve.keyframes.are_dense(),
            _ => layer
                .members()
                .iter()
                .any(|clip| clip.kind() == ClipKind::Recorded),
        };
        let kind = if is_generated {
            ClipKind::Generated
        } else if layers.iter().any(is_recorded) {
            ClipKind::Recorded
        } else {
            ClipKind::Keyed
        };
        let timing = Timing::of(&layers, repeat, fps);
        for layer in &mut layers {
            if let Layer::Keys(keys) = layer {
                keys.is_cyclic = repeat == Repeat::Loop && keys.closes_after(timing.length);
            }
        }
        let content = Content {
            kind,
            timing,
            size: Size::of(&layers),
            layers,
            repeat,
            fps,
        };
        let exceeded = [
            (
                content.size.steps > MAX_STEPS,
                "1,000,000 steps",
                "loop it, instead of writing it out or giving it a count",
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
        if let Some(&(_, limit, cure)) = exceeded.iter().find(|(exceeded, ..)| *exceeded) {
            return Err(ClipError::new(
                format!("the clip \"{name}\" exceeds the limit of {limit}"),
                cure,
            ));
        }
        Ok(Clip {
            name,
            figure: figure.clone(),
            content: Arc::new(content),
            shift: 0,
        })
    }
}

/// The size of a clip with its nested clips expanded.
#[derive(Debug)]
pub(super) struct Size {
    steps: u64,
    depth: usize,
}

impl Size {
    fn of(layers: &[Layer]) -> Self {
        let mut size = Self { steps: 0, depth: 1 };
        for layer in layers {
            size.steps += u64::from(!matches!(layer, Layer::Sequence(_) | Layer::Together(_)));
            let passes = match layer {
                Layer::Together(member) => member.passes(),
                _ => 1,
            };
            for member in layer.members() {
                let inner = &member.content.size;
                size.steps = size.steps.saturating_add(inner.steps.max(1) * passes);
                size.depth = size.depth.max(inner.depth + 1);
            }
        }
        size
    }
}

impl Addition {
    fn add_to(self, layers: &mut Vec<Layer>, figure: &Figure, fps: f64) -> Result<(), ClipError> {
        let entries = match self {
            Self::Entry(entry) => vec![entry],
            Self::Slot(slot) => slot.keys(figure)?.into_iter().map(Entry::Keys).collect(),
        };
        for entry in entries {
            layers.push(checked_layer(entry, figure, fps)?);
        }
        Ok(())
    }
}

fn checked_layer(entry: Entry, figure: &Figure, fps: f64) -> Result<Layer, ClipError> {
    Ok(match entry {
        Entry::Keys(keys) => {
            check_keys(&keys, figure)?;
            Layer::Keys(keys)
        }
        Entry::Sweep(channel, sweep) => {
            check_sweep(channel, sweep, figure)?;
            Layer::Sweep(SweepLayer::new(channel, sweep, &figure[channel], fps))
        }
        Entry::Recording(recording) => {
            check_recording(&recording, figure)?;
            Layer::Recording(RecordingLayer::new(recording, figure, fps))
        }
        Entry::Curve(curve) => Layer::Curve(curve),
        Entry::Sequence(steps) => {
            let steps = steps.into_iter().map(|step| step.fitted_to(figure));
            Layer::Sequence(Sequence::new(steps.collect::<Result<_, _>>()?))
        }
        Entry::Together { clip, cue } => {
            check_times(&format!("the start of \"{}\"", clip.name()), [cue.start])?;
            cue.check(clip.name())?;
            let clip = clip.fitted_to(figure)?;
            Layer::Together(Member::new(clip, cue))
        }
    })
}
