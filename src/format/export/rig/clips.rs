//! Clips, by their own keys, sweeps and members.
//!
//! One that is trimmed, resampled or overridden is written as a recording of its frames, and so
//! is one that a rig cannot spell, such as with two lists of keys on one channel.

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;

use super::spelling::{Entries, column, key, list, number, text};
use crate::clip::{Clip, Content, Keys, KeysFrom, Layer, Recording, Repeat, Sweep};
use crate::figure::{ChannelId, Figure, Pose};
use crate::format::export::sampling::Sampler;
use crate::format::export::{ExportOptions, free_channels, tidy};
use crate::format::job::{Failure, Progress};
use crate::format::names::Names;

/// How deep clips are written inside one another. TOML readers limit their nesting.
const DEEPEST: usize = 12;

pub(super) struct Clips<'a> {
    figure: &'a Figure,
    /// The rate at the top of the file.
    fps: f64,
    /// In the scene's order.
    listed: Vec<Listed<'a>>,
    default: Option<usize>,
    /// The name of each listed clip that is unchanged, by its content and its channels' shift.
    names: HashMap<(*const Content, usize), String>,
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
        let mut unique = Names::reserving(scene.clips().map(|(_, clip)| clip.name()));
        let (mut listed, mut names) = (Vec::new(), HashMap::new());
        for (sampler, (id, clip)) in in_order.into_iter().zip(scene.clips()) {
            let is_trimmed = options.frames.is_some() && Some(id) == scene.playing();
            let (name, is_changed) = (unique.written(clip.name()), all_change || is_trimmed);
            if !is_changed {
                names.insert((Arc::as_ptr(&clip.content), clip.shift), name.clone());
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

    /// The clip that plays, unless it goes without saying.
    pub(super) fn default_name(&self) -> Option<&str> {
        let default = self.default.filter(|_| self.listed.len() > 1)?;
        Some(&self.listed[default].name)
    }

    pub(super) fn write(
        &self,
        out: &mut impl Write,
        progress: &mut Progress,
    ) -> Result<(), Failure> {
        for Listed {
            name,
            clip,
            sampler,
            is_changed,
        } in &self.listed
        {
            let mut table = Entries::default();
            table.add_if(sampler.fps != self.fps, "fps", number(sampler.fps));
            writeln!(out, "\n[clip.{}]", key(name))?;
            table.write_lines(out)?;
            let mut layers = Entries::default();
            if !is_changed && self.add_layers(&mut layers, clip, clip.shift, 0).is_some() {
                layers.write_lines(out)?;
            } else {
                self.write_frames(out, sampler, progress)?;
            }
        }
        Ok(())
    }

    /// Gives `None` if the clip cannot be spelt. `shift` is added to its channels' indices.
    fn add_layers(
        &self,
        table: &mut Entries,
        clip: &Clip,
        shift: usize,
        depth: usize,
    ) -> Option<()> {
        let Content { layers, repeat, .. } = &*clip.content;
        if depth > DEEPEST || !keeps_its_order(layers) {
            return None;
        }
        table.add_if(*repeat == Repeat::Loop, "repeat", text("loop"));
        table.add_if(*repeat == Repeat::Bounce, "repeat", text("bounce"));
        let member = |clip: &Clip, start| self.member(clip, start, shift + clip.shift, depth + 1);
        let path =
            |kind: &str, id| format!("{kind}.{}", self.channel(id, shift).map(key).join("."));
        let mut together = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            match layer {
                Layer::Keys(keys) => {
                    let kind = if keys.from == KeysFrom::Offset {
                        "relative"
                    } else {
                        "keys"
                    };
                    table.add(&path(kind, keys.channel), points(keys));
                }
                Layer::Sweep(swing) => table.add(&path("sweep", swing.channel), sweep(swing.sweep)),
                Layer::Recording(recording) => self.add_recording(table, recording, shift),
                Layer::Sequence(steps) => {
                    let steps = steps.iter().map(|step| member(step, 0.0));
                    table.add("sequence", column(steps.collect::<Option<Vec<_>>>()?));
                }
                Layer::Together { clip, start } => {
                    together.push(member(clip, *start)?);
                    if !matches!(layers.get(index + 1), Some(Layer::Together { .. })) {
                        table.add("together", column(together.drain(..)));
                    }
                }
            }
        }
        (!table.repeats_a_key()).then_some(())
    }

    /// A clip inside another: by its name if it is listed, and else written in place.
    fn member(&self, clip: &Clip, start: f64, shift: usize, depth: usize) -> Option<String> {
        let mut entries = Entries::default();
        match self.names.get(&(Arc::as_ptr(&clip.content), shift)) {
            Some(name) if start == 0.0 => return Some(text(name)),
            Some(name) => entries.add("clip", text(name)),
            None => {
                entries.add("name", text(clip.name()));
                entries.add("fps", number(clip.fps()));
                self.add_layers(&mut entries, clip, shift, depth)?;
            }
        }
        entries.add_if(start != 0.0, "start", number(start));
        Some(entries.inline())
    }

    /// The names of a channel's joint and of the channel.
    fn channel(&self, id: ChannelId, shift: usize) -> [&str; 2] {
        let (figure, id) = (self.figure, ChannelId::at(id.index() + shift));
        [figure[figure.joint_of(id)].name(), figure[id].name()]
    }

    fn header(&self, columns: &[ChannelId], shift: usize) -> String {
        column(columns.iter().map(|&id| match self.channel(id, shift) {
            names if names.concat().contains('.') => list(names.map(text)),
            names => text(&names.join(".")),
        }))
    }

    fn add_recording(&self, table: &mut Entries, recording: &Recording, shift: usize) {
        let spelt = |values: &[f64]| list(values.iter().copied().map(number));
        table.add("recording.channels", self.header(&recording.columns, shift));
        table.add_if(
            !recording.times.is_empty(),
            "recording.times",
            spelt(&recording.times),
        );
        let rows = (0..recording.rows).map(|row| spelt(recording.row(row)));
        table.add("recording.rows", column(rows));
    }

    /// Writes the samples as a recording of the channels that ever leave their rest.
    fn write_frames(
        &self,
        out: &mut impl Write,
        sampler: &Sampler,
        progress: &mut Progress,
    ) -> Result<(), Failure> {
        progress.expect(2 * sampler.count);
        let (mut columns, mut still) = (Vec::new(), free_channels(self.figure));
        sampler.each(progress, |_, pose| {
            columns.extend(still.extract_if(.., |id| pose.get(*id) != self.figure[*id].rest()));
            Ok(())
        })?;
        columns.sort();

        if sampler.is_cycle {
            writeln!(out, "repeat = \"loop\"")?;
        }
        writeln!(out, "recording.channels = {}", self.header(&columns, 0))?;
        writeln!(out, "recording.rows = [")?;
        let row = |pose: &Pose| list(columns.iter().map(|&id| number(tidy(pose.get(id)))));
        sampler.each(progress, |_, pose| Ok(writeln!(out, "  {},", row(pose))?))?;
        if sampler.is_cycle {
            // A loop starts again on its last row.
            writeln!(out, "  {},", row(&sampler.pose_at(sampler.seconds)))?;
        }
        Ok(writeln!(out, "]")?)
    }
}

/// Whether `layers` do the same in a rig, where each kind of layer has its fixed turn.
fn keeps_its_order(layers: &[Layer]) -> bool {
    // The latest turn so far of any layer, of those that may move any channel, and on each channel.
    let (mut latest, mut latest_broad, mut on_channel) = (0, 0, HashMap::new());
    layers.iter().all(|layer| {
        let (turn, channel) = match layer {
            Layer::Keys(keys) if keys.from == KeysFrom::Offset => (5, Some(keys.channel)),
            Layer::Keys(keys) => (0, Some(keys.channel)),
            Layer::Sweep(swing) => (1, Some(swing.channel)),
            Layer::Recording(_) => (2, None),
            Layer::Sequence(_) => (3, None),
            Layer::Together { .. } => (4, None),
        };
        let before = match channel {
            Some(channel) => on_channel
                .insert(channel, turn)
                .unwrap_or(0)
                .max(latest_broad),
            None => {
                latest_broad = turn;
                latest
            }
        };
        latest = latest.max(turn);
        before <= turn
    })
}

fn points(keys: &Keys) -> String {
    list(
        keys.points
            .iter()
            .enumerate()
            .map(|(index, &(seconds, value))| {
                let is_current = index == 0 && keys.from == KeysFrom::Current;
                let value = if is_current {
                    text("current")
                } else {
                    number(value)
                };
                list([number(seconds), value])
            }),
    )
}

fn sweep(sweep: Sweep) -> String {
    if sweep == Sweep::new(sweep.step) {
        return number(sweep.step);
    }
    let mut entries = Entries::default();
    entries.add("step", number(sweep.step));
    entries.add_if(sweep.min.is_finite(), "min", number(sweep.min));
    entries.add_if(sweep.max.is_finite(), "max", number(sweep.max));
    entries.add_some("from", sweep.from.map(number));
    entries.inline()
}
