//! Writes clips as their original keys, sweeps and nested clips.
//!
//! A clip that is trimmed, resampled or overridden is written as a recording of its frames. So is
//! one that a rig cannot represent, such as one with two lists of keys on one channel.

use std::collections::HashMap;
use std::io::Write;

use super::syntax::{TableText, column, key, list, number, text};
use crate::clip::{Blend, Clip, ClipIdentity, Cue, Easing, Entry, Keys, Recording, Repeat, Sweep};
use crate::figure::{ChannelId, Figure, Motion, Pose, UniqueNames};
use crate::file::{Progress, WriteError};
use crate::format::writing::{ExportOptions, each_pose, tidy};
use crate::scene::Sampler;

/// The limit on the depth of inline clips, since TOML parsers limit nesting.
const MAX_CLIP_DEPTH: usize = 12;

pub(super) struct Clips<'a> {
    figure: &'a Figure,
    /// The rig's default frame rate.
    fps: f64,
    /// In the scene's order.
    listed: Vec<Listed<'a>>,
    default: Option<usize>,
    /// The name of each listed clip that is unchanged.
    names: HashMap<ClipIdentity, String>,
}

struct Listed<'a> {
    name: String,
    clip: &'a Clip,
    sampler: &'a Sampler<'a>,
    is_changed: bool,
}

impl<'a> Clips<'a> {
    pub(super) fn new(samplers: &'a [Sampler<'a>], options: &ExportOptions) -> Self {
        let scene = samplers[0].scene;
        let all_change =
            options.fps.is_some() || !scene.settings.is_empty() || !scene.goals.is_empty();
        let mut in_order: Vec<&Sampler> = samplers.iter().collect();
        in_order.sort_by_key(|sampler| sampler.scene.playing());
        let mut unique = UniqueNames::reserving(scene.clips().map(|(_, clip)| clip.name()));
        let (mut listed, mut names) = (Vec::new(), HashMap::new());
        for (sampler, (id, clip)) in in_order.into_iter().zip(scene.clips()) {
            let is_trimmed = options.frames.is_some() && Some(id) == scene.playing();
            let (name, is_changed) = (unique.written(clip.name()), all_change || is_trimmed);
            if !is_changed {
                names.insert(clip.identity(), name.clone());
            }
            listed.push(Listed {
                name,
                clip,
                sampler,
                is_changed,
            });
        }
        Self {
            figure: scene.figure(),
            fps: samplers[0].fps,
            listed,
            default: scene.playing().map(|id| id.0),
            names,
        }
    }

    pub(super) fn fps(&self) -> f64 {
        self.fps
    }

    /// Whether a log is written as its frames, without the rows between them.
    pub(super) fn skips_rows(&self) -> bool {
        self.listed
            .iter()
            .any(|listed| listed.is_changed && listed.sampler.skips_rows())
    }

    /// The name of the default clip, or `None` if there is only one clip.
    pub(super) fn default_name(&self) -> Option<&str> {
        let default = self.default.filter(|_| self.listed.len() > 1)?;
        Some(&self.listed[default].name)
    }

    pub(super) fn write(
        &self,
        out: &mut dyn Write,
        progress: &mut Progress,
    ) -> Result<(), WriteError> {
        for Listed {
            name,
            clip,
            sampler,
            is_changed,
        } in &self.listed
        {
            let mut table = TableText::default();
            table.add_if(sampler.fps != self.fps, "fps", number(sampler.fps));
            writeln!(out, "\n[clip.{}]", key(name))?;
            table.write_lines(out)?;
            let mut layers = TableText::default();
            if !is_changed && self.add_layers(&mut layers, clip, 0).is_some() {
                layers.write_lines(out)?;
            } else {
                self.write_frames(out, sampler, progress)?;
            }
        }
        Ok(())
    }

    /// Returns `None` if a rig cannot represent the clip.
    fn add_layers(&self, table: &mut TableText, clip: &Clip, depth: usize) -> Option<()> {
        let (layers, repeat): (Vec<Entry>, _) = (clip.entries().collect(), clip.repeat());
        if depth > MAX_CLIP_DEPTH || !keeps_its_order(&layers) {
            return None;
        }
        table.add_if(repeat == Repeat::Loop, "repeat", text("loop"));
        table.add_if(repeat == Repeat::Bounce, "repeat", text("bounce"));
        if layers
            .iter()
            .flat_map(Entry::channels)
            .any(|id| self.is_morph(id))
        {
            return None;
        }
        let member = |clip: &Clip, cue| self.member(clip, cue, depth + 1);
        let path = |kind: &str, id| format!("{kind}.{}", self.channel(id).map(key).join("."));
        let mut together = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            match layer {
                Entry::Keys(keys) => {
                    let kind = if keys.is_relative() {
                        "relative"
                    } else {
                        "keys"
                    };
                    table.add(&path(kind, keys.channel()), points(keys));
                }
                Entry::Sweep(channel, range) => table.add(&path("sweep", *channel), sweep(*range)),
                Entry::Recording(recording) => self.add_recording(table, recording),
                Entry::Curve(_) => return None,
                Entry::Sequence(steps) => {
                    let steps = steps.iter().map(|step| member(step, Cue::at(0.0)));
                    table.add("sequence", column(steps.collect::<Option<Vec<_>>>()?));
                }
                Entry::Together { clip, cue } => {
                    together.push(member(clip, *cue)?);
                    if !matches!(layers.get(index + 1), Some(Entry::Together { .. })) {
                        table.add("together", column(together.drain(..)));
                    }
                }
            }
        }
        (!table.repeats_a_key()).then_some(())
    }

    /// A nested clip: its name if it is one of the scene's clips, or else an inline table.
    fn member(&self, clip: &Clip, cue: Cue, depth: usize) -> Option<String> {
        let mut entries = TableText::default();
        match self.names.get(&clip.identity()) {
            Some(name) if cue == Cue::at(0.0) => return Some(text(name)),
            Some(name) => entries.add("clip", text(name)),
            None => {
                entries.add("name", text(clip.name()));
                entries.add("fps", number(clip.fps()));
                self.add_layers(&mut entries, clip, depth)?;
            }
        }
        entries.add_if(cue.start != 0.0, "start", number(cue.start));
        entries.add_if(cue.speed != 1.0, "speed", number(cue.speed));
        entries.add_if(cue.phase != 0.0, "phase", number(cue.phase % 1.0));
        entries.add_some("count", cue.count);
        Some(entries.inline())
    }

    /// A rig has no morph targets of its own.
    fn is_morph(&self, id: ChannelId) -> bool {
        self.figure[id].motion() == Motion::Morph
    }

    /// The names of a channel's joint and of the channel.
    fn channel(&self, id: ChannelId) -> [&str; 2] {
        let figure = self.figure;
        [figure[figure.joint_of(id)].name(), figure[id].name()]
    }

    fn header(&self, columns: &[ChannelId]) -> String {
        column(columns.iter().map(|&id| match self.channel(id) {
            names if names.concat().contains('.') => list(names.map(text)),
            names => text(&names.join(".")),
        }))
    }

    fn add_recording(&self, table: &mut TableText, recording: &Recording) {
        let formatted = |values: &[f64]| list(values.iter().copied().map(number));
        table.add("recording.channels", self.header(recording.channels()));
        table.add_some("recording.times", recording.times().map(formatted));
        let unusual_blend = match (recording.blend(), recording.times()) {
            (Blend::Slerp, Some(_)) => Some("slerp"),
            (Blend::Linear, None) => Some("linear"),
            _ => None,
        };
        table.add_some("recording.blend", unusual_blend.map(text));
        table.add_some(
            "recording.travels",
            recording.strides().next().map(|_| "true".to_owned()),
        );
        let rows = recording.rows().map(formatted);
        table.add("recording.rows", column(rows));
    }

    /// Writes the samples as a recording of the channels that ever leave their rest values.
    fn write_frames(
        &self,
        out: &mut dyn Write,
        sampler: &Sampler,
        progress: &mut Progress,
    ) -> Result<(), WriteError> {
        progress.add_total(2 * sampler.count);
        let (mut columns, mut still) = (
            Vec::new(),
            self.figure
                .independent_channels()
                .filter(|&id| !self.is_morph(id))
                .collect::<Vec<_>>(),
        );
        each_pose(sampler, progress, |_, pose| {
            columns.extend(still.extract_if(.., |id| pose.get(*id) != self.figure[*id].rest()));
            Ok(())
        })?;
        columns.sort();
        // Dense samples of keys are best read as a capture: where a loop jumps from 360 to 0,
        // the joint then does not spin back.
        let is_captured = columns.iter().any(|&id| sampler.takes_shortest_arc(id));
        if !is_captured && (sampler.is_recorded() || Blend::for_rate(sampler.fps) == Blend::Linear)
        {
            writeln!(out, "recording.blend = \"linear\"")?;
        }

        if sampler.is_cycle {
            writeln!(out, "repeat = \"loop\"")?;
            if sampler
                .scene
                .clip()
                .is_some_and(|own| own.is_cycle() && !own.closes())
            {
                writeln!(out, "recording.travels = true")?;
            }
        }
        writeln!(out, "recording.channels = {}", self.header(&columns))?;
        writeln!(out, "recording.rows = [")?;
        let row = |pose: &Pose| list(columns.iter().map(|&id| number(tidy(pose.get(id)))));
        each_pose(sampler, progress, |_, pose| {
            Ok(writeln!(out, "  {},", row(pose))?)
        })?;
        if sampler.is_cycle {
            // A loop's last row is also the start of its next cycle.
            writeln!(out, "  {},", row(&sampler.pose_at(sampler.seconds)))?;
        }
        Ok(writeln!(out, "]")?)
    }
}

/// Whether `layers` give the same result in a rig, which applies the kinds of layer in a fixed
/// order.
fn keeps_its_order(layers: &[Entry]) -> bool {
    // The highest rank so far: overall, of layers that may move any channel, and for each channel.
    let (mut latest, mut latest_broad, mut on_channel) = (0, 0, HashMap::new());
    layers.iter().all(|layer| {
        let (rank, channel) = match layer {
            Entry::Keys(keys) if keys.is_relative() => (5, Some(keys.channel())),
            Entry::Keys(keys) => (0, Some(keys.channel())),
            Entry::Sweep(channel, _) => (1, Some(*channel)),
            Entry::Recording(_) | Entry::Curve(_) => (2, None),
            Entry::Sequence(_) => (3, None),
            Entry::Together { .. } => (4, None),
        };
        let before = match channel {
            Some(channel) => on_channel
                .insert(channel, rank)
                .unwrap_or(0)
                .max(latest_broad),
            None => {
                latest_broad = rank;
                latest
            }
        };
        latest = latest.max(rank);
        before <= rank
    })
}

/// The list of `keys`. An easing that all share is written once, before them.
fn points(keys: &Keys) -> String {
    let is_shared = (0..keys.points().len()).all(|key| keys.easing(key) == keys.easing(0));
    let shared = if is_shared {
        keys.easing(0)
    } else {
        Easing::Linear
    };
    let word = |easing: Easing, usual| (easing != usual).then(|| text(&easing.to_string()));
    let points = keys
        .points()
        .iter()
        .enumerate()
        .map(|(key, &(seconds, value))| {
            let value = if key == 0 && keys.starts_from_current() {
                text("current")
            } else {
                number(value)
            };
            list(
                [number(seconds), value]
                    .into_iter()
                    .chain(word(keys.easing(key), shared)),
            )
        });
    list(word(shared, Easing::Linear).into_iter().chain(points))
}

fn sweep(sweep: Sweep) -> String {
    if sweep == Sweep::new(sweep.step) {
        return number(sweep.step);
    }
    let mut entries = TableText::default();
    entries.add("step", number(sweep.step));
    entries.add_if(sweep.min.is_finite(), "min", number(sweep.min));
    entries.add_if(sweep.max.is_finite(), "max", number(sweep.max));
    entries.add_some("from", sweep.from.map(number));
    entries.inline()
}
