//! The AMC file: for each frame its number, then a line of values for each bone.

use super::nodes::Columns;
use super::skeleton::{Asf, Dof};
use super::words::words;
use crate::clip::Recording;
use crate::figure::{Figure, UnknownName};
use crate::file::{Diagnostic, Source, number};
use crate::format::{Loader, recorded};

/// Reads the frames of `source`, and its frame rate if it states one. Returns `None` if it has no
/// frames.
pub(super) fn read(
    source: &Source,
    asf: &Asf<'_>,
    columns: &Columns,
    figure: &Figure,
    loader: &mut Loader,
) -> Result<Option<(Recording, Option<f64>)>, Diagnostic> {
    let mut reader = MotionReader {
        source,
        asf,
        columns,
        width: figure.channels().len(),
        degrees_per_unit: asf.degrees_per_unit,
        values: Vec::new(),
        frames: 0,
        last_seen: vec![0; asf.bones.len()],
        absences: vec![None; asf.bones.len()],
        recorded: (0..asf.bones.len())
            .filter(|&bone| columns[bone].iter().any(Option::is_some))
            .collect(),
        number: "",
        gap: None,
        glued: None,
        padded: None,
        rate: None,
    };
    let mut lines = source
        .text
        .lines()
        .filter(|line| words(line).next().is_some())
        .peekable();
    while let Some(line) = lines.next() {
        if lines.peek().is_none() && reader.is_cut_short(line) {
            reader.drop_frame(line, loader);
            break;
        }
        reader.line(line)?;
        if lines.peek().is_none() {
            reader.close_frame();
        }
    }
    let fps = reader.fps(loader);
    reader.warn(loader);
    let MotionReader { frames, values, .. } = reader;
    Ok((frames > 0).then(|| {
        (
            Recording::from_checked(figure.channels().collect(), frames, values),
            fps,
        )
    }))
}

struct MotionReader<'a> {
    source: &'a Source,
    asf: &'a Asf<'a>,
    columns: &'a Columns,
    width: usize,
    degrees_per_unit: f64,
    values: Vec<f64>,
    frames: usize,
    /// For each bone, the frame count when its last line was read.
    last_seen: Vec<usize>,
    /// For each bone, the number of the first frame that lacks it.
    absences: Vec<Option<&'a str>>,
    /// The bones that every frame should have.
    recorded: Vec<usize>,
    /// The number of the current frame, as it is written in the file.
    number: &'a str,
    /// The first value that is not finite.
    gap: Option<&'a str>,
    /// The first word that is two numbers.
    glued: Option<&'a str>,
    /// The name on the first line that has extra zeros.
    padded: Option<&'a str>,
    /// The line that states the frame rate.
    rate: Option<&'a str>,
}

fn is_frame_number(line: &str) -> bool {
    let mut words = words(line);
    words
        .next()
        .is_some_and(|word| word.parse::<i128>().is_ok())
        && words.next().is_none()
}

impl<'a> MotionReader<'a> {
    fn line(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let mut words = words(line);
        let first = words.next().unwrap_or_default();
        if first.eq_ignore_ascii_case(":degrees") {
            self.degrees_per_unit = 1.0;
        } else if first.eq_ignore_ascii_case(":radians") {
            self.degrees_per_unit = 1f64.to_degrees();
        } else if first.eq_ignore_ascii_case(":samples-per-second") {
            self.rate = Some(line);
        } else if is_frame_number(line) {
            self.close_frame();
            self.open_frame(first)?;
        } else if !first.starts_with(':') {
            self.bone_line(first, words)?;
        }
        Ok(())
    }

    /// Starts a frame as a copy of the previous one, so that a missing bone keeps its values.
    fn open_frame(&mut self, number: &'a str) -> Result<(), Diagnostic> {
        recorded::reserve(&mut self.values, self.width, &self.source.path)?;
        match self.frames.checked_sub(1) {
            Some(previous) => self.values.extend_from_within(previous * self.width..),
            None => self.values.resize(self.width, 0.0),
        }
        (self.frames, self.number) = (self.frames + 1, number);
        Ok(())
    }

    fn close_frame(&mut self) {
        for &bone in self
            .recorded
            .iter()
            .filter(|&&bone| self.last_seen[bone] != self.frames)
        {
            self.absences[bone].get_or_insert(self.number);
        }
    }

    fn bone_line(
        &mut self,
        name: &'a str,
        words: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<(), Diagnostic> {
        let bone = self.asf.find(name).ok_or_else(|| {
            let UnknownName { cause, cure } =
                UnknownName::among("bone", name, self.asf.bones.iter().map(|bone| bone.name));
            self.source.about(
                name,
                format!("{cause} in {}", self.asf.source.path.display()),
                cure,
            )
        })?;
        let Some(frame) = self.frames.checked_sub(1) else {
            return Err(self.source.about(
                name,
                format!("\"{name}\" comes before the first frame"),
                "put a frame number above it",
            ));
        };
        self.glued = self
            .glued
            .or_else(|| words.clone().find(|word| number::is_glued(word)));
        let words = words.flat_map(number::unglued);
        let (dofs, count) = (&self.asf.bones[bone].dofs, words.clone().count());
        let mut spare = words.clone().skip(dofs.len());
        if count > dofs.len() && spare.all(|word| number::recorded(word) == Some(0.0)) {
            self.padded.get_or_insert(name);
        } else if count != dofs.len() {
            let cause = format!(
                "the bone \"{name}\" has {count} values for {} dofs",
                dofs.len()
            );
            return Err(self.source.about(
                name,
                cause,
                "check that the motion belongs to this skeleton",
            ));
        }
        for (index, word) in words.take(dofs.len()).enumerate() {
            let value = number::recorded(word).ok_or_else(|| {
                self.source.about(
                    word,
                    format!("the bone \"{name}\" has \"{word}\" for a number"),
                    "correct it",
                )
            })?;
            if value.is_nan() {
                self.gap.get_or_insert(word);
            } else if let Some(Some(channel)) = self.columns[bone].get(index) {
                let unit = if matches!(dofs[index], Dof::Rotation(_)) {
                    self.degrees_per_unit
                } else {
                    1.0
                };
                self.values[frame * self.width + channel.index()] = value * unit;
            }
        }
        self.last_seen[bone] = self.frames;
        Ok(())
    }

    /// Whether the file was truncated: its last line is a bare frame number or an incomplete bone
    /// line.
    fn is_cut_short(&self, line: &str) -> bool {
        let words: Vec<&str> = words(line).collect();
        let values: Vec<&str> = words[1..]
            .iter()
            .copied()
            .flat_map(number::unglued)
            .collect();
        let name = words[0];
        if is_frame_number(line) {
            return !self.recorded.is_empty();
        }
        let Some(bone) = self.asf.find(name) else {
            return values.is_empty()
                && self
                    .asf
                    .bones
                    .iter()
                    .any(|bone| bone.name.starts_with(name));
        };
        let ends_midway = |last: &&str| {
            number::recorded(last).is_none() && number::recorded(format!("{last}0")).is_some()
        };
        let dofs = self.asf.bones[bone].dofs.len();
        values.len() < dofs || values.len() == dofs && values.last().is_some_and(ends_midway)
    }

    fn drop_frame(&mut self, line: &str, loader: &mut Loader) {
        if is_frame_number(line) {
            self.close_frame();
        } else {
            self.frames = self.frames.saturating_sub(1);
            self.values.truncate(self.frames * self.width);
        }
        let cause = format!("the last frame is cut short at \"{}\"", line.trim_ascii());
        loader.warn(|| self.source.about(line, cause, "that frame is dropped"));
    }

    fn fps(&self, loader: &mut Loader) -> Option<f64> {
        let line = self.rate?;
        let fps = words(line)
            .nth(1)
            .and_then(number::recorded)
            .filter(|&fps| number::is_rate(fps));
        if fps.is_none() {
            let cure = "it is ignored; --source-fps sets the rate";
            loader.warn(|| {
                self.source
                    .about(line, "this is not a frame rate that can be played", cure)
            });
        }
        fps
    }

    fn warn(&self, loader: &mut Loader) {
        if let Some(word) = self.glued {
            loader.warn(|| {
                self.source
                    .about(word, recorded::GLUED_CAUSE, recorded::GLUED_CURE)
            });
        }
        if let Some(name) = self.padded {
            let cause = format!("the bone \"{name}\" has more values than dofs");
            loader.warn(|| {
                self.source
                    .about(name, cause, "the extra zeros are ignored")
            });
        }
        if self.frames == 0 {
            loader.warn(|| {
                Diagnostic::new(
                    &self.source.path,
                    "there are no frames",
                    "the rest pose is shown",
                )
            });
        }
        if let Some(word) = self.gap {
            loader.warn(|| {
                self.source
                    .about(word, format!("\"{word}\" is not finite"), recorded::HELD)
            });
        }
        for (bone, number) in self.asf.bones.iter().zip(&self.absences) {
            if let Some(number) = number {
                let cause = format!("the bone \"{}\" has no line in frame {number}", bone.name);
                loader.warn(|| {
                    self.source.about(
                        number,
                        cause,
                        "it holds its previous values, or its rest values",
                    )
                });
            }
        }
    }
}
