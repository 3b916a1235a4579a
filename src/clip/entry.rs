//! What a clip was built from. Other modules read a clip through its entries, never its layers.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::layer::Layer;
use super::{Clip, ClipError, ClipKind, Cue, Curve, Keys, Recording, Sweep};
use crate::figure::{ChannelId, Figure};

/// One thing that a clip plays. Its ids are those of the clip's figure.
#[derive(Clone, Debug)]
pub(crate) enum Entry {
    Keys(Keys),
    Sweep(ChannelId, Sweep),
    Recording(Recording),
    Curve(Curve),
    /// One cycle of each clip in turn.
    Sequence(Vec<Clip>),
    /// A clip on its own cycle.
    Together {
        clip: Clip,
        cue: Cue,
    },
}

impl Entry {
    /// The clips directly inside it.
    pub(crate) fn members(&self) -> &[Clip] {
        match self {
            Self::Sequence(steps) => steps,
            Self::Together { clip, .. } => std::slice::from_ref(clip),
            Self::Keys(_) | Self::Sweep(..) | Self::Recording(_) | Self::Curve(_) => &[],
        }
    }

    /// The channels that it moves itself, and not through a clip inside it.
    pub(crate) fn channels(&self) -> Vec<ChannelId> {
        match self {
            Self::Keys(keys) => vec![keys.channel],
            Self::Sweep(swept, _) => vec![*swept],
            Self::Recording(recording) => recording.channels().to_vec(),
            Self::Curve(curve) => curve.channels.to_vec(),
            Self::Sequence(_) | Self::Together { .. } => Vec::new(),
        }
    }

    /// Whether it, or a clip inside it, moves `channel`.
    pub(crate) fn moves(&self, channel: ChannelId) -> bool {
        self.channels().contains(&channel)
            || Clip::nested_entries(self.members()).any(|inner| inner.channels().contains(&channel))
    }
}

/// Identifies a clip's motion. It is equal for a clip and its copies on the same channels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ClipIdentity {
    address: usize,
    shift: usize,
}

impl Clip {
    /// The clip's own keys, one list for each channel, in the order in which they apply. Slots are
    /// among them; the keys of clips that it plays in sequence or together are not.
    pub fn keys(&self) -> impl Iterator<Item = Keys> {
        self.entries().filter_map(|entry| match entry {
            Entry::Keys(keys) => Some(keys),
            _ => None,
        })
    }

    /// The same motion for a copy of the clip's figure that was
    /// [grafted](crate::FigureBuilder::graft) into `figure` with `prefix`. The clip's name gets the
    /// prefix too.
    ///
    /// # Errors
    /// If `figure` lacks a channel that the clip moves.
    pub fn grafted(&self, figure: &Figure, prefix: &str) -> Result<Self, ClipError> {
        let name = format!("{prefix}{}", self.name).into();
        Ok(Self {
            name,
            ..self.rebuilt(figure, prefix, &mut HashMap::new())?
        })
    }

    /// A faster `grafted`, for a caller that knows where in `figure` the copy's channels start.
    pub(crate) fn shifted(&self, figure: &Figure, prefix: &str, first_channel: usize) -> Self {
        Self {
            name: format!("{prefix}{}", self.name).into(),
            figure: figure.clone(),
            content: Arc::clone(&self.content),
            shift: self.shift + first_channel,
        }
    }

    /// The clip as it plays on `figure`. If it was built for another, channels are matched by name.
    pub(crate) fn fitted_to(self, figure: &Figure) -> Result<Self, ClipError> {
        if self.figure.is_same(figure) {
            Ok(self)
        } else {
            self.rebuilt(figure, "", &mut HashMap::new())
        }
    }

    fn rebuilt(
        &self,
        figure: &Figure,
        prefix: &str,
        done: &mut HashMap<ClipIdentity, Self>,
    ) -> Result<Self, ClipError> {
        // A clip that is played in several places stays one clip.
        if let Some(known) = done.get(&self.identity()) {
            return Ok(Self {
                name: Arc::clone(&self.name),
                ..known.clone()
            });
        }
        let same_name = |&id: &ChannelId| {
            let (channel, joint) = (&self.figure[id], &self.figure[self.figure.joint_of(id)]);
            let joint = figure.node_named(&format!("{prefix}{}", joint.name()));
            let found = joint.and_then(|joint| figure.channel_on(joint, channel.name()));
            found.filter(|&found| figure[found].motion() == channel.motion()).ok_or_else(|| {
                ClipError::new(
                    format!(
                        "the clip \"{}\" moves {prefix}{}, which is not in this figure",
                        self.name,
                        self.figure.channel_name(id)
                    ),
                    "build the clip for this figure, or give both figures the same joints and channels",
                )
            })
        };
        let mut member = |clip: &Self| clip.rebuilt(figure, prefix, done);
        let mut builder = Self::builder(&self.name)
            .fps(self.fps())
            .repeat(self.repeat())
            .generated(self.kind() == ClipKind::Generated);
        for entry in self.entries() {
            builder = builder.entry(match entry {
                Entry::Keys(keys) => Entry::Keys(keys.on(same_name(&keys.channel)?)),
                Entry::Sweep(channel, sweep) => Entry::Sweep(same_name(&channel)?, sweep),
                Entry::Recording(recording) => {
                    let channels = recording.channels().iter().map(same_name);
                    Entry::Recording(recording.on(channels.collect::<Result<_, _>>()?))
                }
                Entry::Curve(curve) => Entry::Curve(
                    curve.on(curve
                        .channels
                        .iter()
                        .map(same_name)
                        .collect::<Result<_, _>>()?),
                ),
                Entry::Sequence(steps) => {
                    Entry::Sequence(steps.iter().map(&mut member).collect::<Result<_, _>>()?)
                }
                Entry::Together { clip, cue } => Entry::Together {
                    clip: member(&clip)?,
                    cue,
                },
            });
        }
        let clip = builder.build(figure)?;
        done.insert(self.identity(), clip.clone());
        Ok(clip)
    }

    /// The clip's own entries, in the order in which they apply.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry> {
        let channel = |id: &ChannelId| ChannelId::at(id.index() + self.shift);
        let member = |clip: &Self| clip.shifted(&self.figure, "", self.shift);
        self.content.layers.iter().map(move |layer| match layer {
            Layer::Keys(keys) => Entry::Keys(keys.on(channel(&keys.channel))),
            Layer::Sweep(sweep_layer) => {
                Entry::Sweep(channel(&sweep_layer.channel), sweep_layer.sweep)
            }
            Layer::Recording(layer) => {
                let channels = layer.recording.channels().iter().map(channel);
                Entry::Recording(layer.recording.on(channels.collect()))
            }
            Layer::Curve(curve) => {
                Entry::Curve(curve.on(curve.channels.iter().map(channel).collect()))
            }
            Layer::Sequence(sequence) => {
                Entry::Sequence(sequence.steps.iter().map(member).collect())
            }
            Layer::Together(own) => Entry::Together {
                clip: member(&own.clip),
                cue: own.cue,
            },
        })
    }

    /// The entries of `clips` and of all clips inside them. A clip that is played in several places
    /// is visited once.
    pub(crate) fn nested_entries<'a>(
        clips: impl IntoIterator<Item = &'a Self>,
    ) -> impl Iterator<Item = Entry> {
        let (mut waiting, mut seen): (Vec<Self>, _) =
            (clips.into_iter().cloned().collect(), HashSet::new());
        let next_clip = move || {
            let clip =
                std::iter::from_fn(|| waiting.pop()).find(|clip| seen.insert(clip.identity()))?;
            let entries: Vec<Entry> = clip.entries().collect();
            waiting.extend(entries.iter().flat_map(Entry::members).cloned());
            Some(entries)
        };
        std::iter::from_fn(next_clip).flatten()
    }

    pub(crate) fn identity(&self) -> ClipIdentity {
        ClipIdentity {
            address: Arc::as_ptr(&self.content).addr(),
            shift: self.shift,
        }
    }
}
