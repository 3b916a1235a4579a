//! The `MOTION` of a BVH file: a frame count, a frame time, and a row of numbers for each frame.

use std::ops::Range;

use rayon::prelude::*;

use super::lines::Lines;
use crate::clip::DEFAULT_FPS;
use crate::file::number::{self, strip_word};
use crate::file::{Diagnostic, decode};
use crate::format::Loader;
use crate::format::recorded::{self, BadRows};

#[derive(Default)]
pub(super) struct Rows {
    pub(super) count: usize,
    /// Row after row, with NaN for a value that is not finite.
    pub(super) values: Vec<f64>,
    pub(super) has_gaps: bool,
    pub(super) fps: f64,
    /// How many of the rows stand in for short lines.
    held: usize,
}

impl Rows {
    /// Puts a row of gaps for each of the `short` lines before the row that was just read.
    fn insert_held(
        &mut self,
        short: BadRows,
        width: usize,
        lines: &Lines<'_>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        const SPARE_ROWS: usize = 100;
        if short.count() > 0 {
            // A file of mostly short lines is broken, and would take far more memory than its size.
            self.held += short.count();
            if 2 * self.held > self.count + short.count() + SPARE_ROWS {
                short.fail_if_any()?;
            }
            let (start, count) = (self.count * width, short.count() * width);
            recorded::reserve(&mut self.values, count, lines.path)?;
            self.values
                .splice(start..start, std::iter::repeat_n(f64::NAN, count));
            (self.count, self.has_gaps) = (self.count + short.count(), true);
            short.warn(loader, "the frame holds the row before it");
        }
        Ok(())
    }
}

/// What was repaired in a row, each as the range of its first word.
#[derive(Default, PartialEq)]
struct Flaws {
    /// A value that is not finite.
    gap: Option<Range<usize>>,
    glued: Option<Range<usize>>,
}

#[derive(PartialEq)]
enum NotARow {
    TooFew,
    TooMany,
    Word(Range<usize>),
}

/// Reads all that follows the `MOTION` line, for a skeleton of `width` channels.
pub(super) fn read(
    lines: &mut Lines<'_>,
    width: usize,
    loader: &mut Loader,
) -> Result<Rows, Diagnostic> {
    let (mut rows, mut header, mut bad_rows) =
        (Rows::default(), Header::at(lines), BadRows::default());
    let mut is_regular = width > 0;
    let (mut has_warned_of_gap, mut has_warned_of_glued) = (false, false);
    // The first line that is not a row for a reason other than too few values.
    let mut unusable = None;
    while lines.advance()? {
        if lines.line().trim_ascii_start().is_empty() || rows.count == 0 && header.take(lines) {
            continue;
        }
        recorded::reserve(&mut rows.values, width, lines.path)?;
        rows.values.resize((rows.count + 1) * width, 0.0);
        match read_row(lines.line(), &mut rows.values[rows.count * width..]) {
            Ok(Flaws { gap, glued }) => {
                unusable.take().map_or(Ok(()), Err)?;
                rows.insert_held(std::mem::take(&mut bad_rows), width, lines, loader)?;
                rows.count += 1;
                if let Some(gap) = gap
                    && !has_warned_of_gap
                {
                    let cause = format!("\"{}\" is not finite", word_text(lines, &gap));
                    loader.warn(|| lines.at(gap, cause, recorded::HELD));
                    (rows.has_gaps, has_warned_of_gap) = (true, true);
                }
                if let Some(word) = glued
                    && !has_warned_of_glued
                {
                    has_warned_of_glued = true;
                    loader.warn(|| lines.at(word, recorded::GLUED_CAUSE, recorded::GLUED_CURE));
                }
                is_regular = is_regular && read_ahead(lines, width, &mut rows)?;
            }
            Err(fault) => {
                rows.values.truncate(rows.count * width);
                if fault != NotARow::TooFew {
                    unusable.get_or_insert_with(|| not_a_row(lines, &fault, width));
                }
                bad_rows.note(|| not_a_row(lines, &fault, width));
            }
        }
    }
    // One bad line may be a truncated first row. Several mean that the motion is for another
    // skeleton.
    if rows.count == 0 && bad_rows.count() > 1 {
        bad_rows.fail_if_any()?;
    }
    bad_rows.warn_and_ignore(loader);
    rows.fps = header.finish(rows.count, loader);
    Ok(rows)
}

/// The fast path: parses all buffered lines in parallel, if each is a row of finite numbers.
/// Otherwise it consumes nothing and returns `false`, and the caller goes on line by line.
fn read_ahead(lines: &mut Lines<'_>, width: usize, rows: &mut Rows) -> Result<bool, Diagnostic> {
    let (ahead, start): (Vec<&[u8]>, _) = (lines.ahead().collect(), rows.values.len());
    let count = ahead.len();
    // A line this short cannot be a row. Check first, so that many such lines allocate no rows.
    if ahead.iter().any(|line| line.len() < width) {
        return Ok(false);
    }
    recorded::reserve(&mut rows.values, count * width, lines.path)?;
    rows.values
        .par_extend(rayon::iter::repeat_n(0.0, count * width));
    let pairs = rows.values[start..].par_chunks_mut(width).zip(ahead);
    if !pairs.all(|(row, line)| read_row(line, row) == Ok(Flaws::default())) {
        rows.values.truncate(start);
        return Ok(false);
    }
    for _ in 0..count {
        rows.count += usize::from(lines.advance()?);
    }
    Ok(true)
}

/// Fills `row` with the line's values.
fn read_row(line: &[u8], row: &mut [f64]) -> Result<Flaws, NotARow> {
    let (mut rest, mut flaws) = (line.trim_ascii_start(), Flaws::default());
    for cell in row {
        let (value, length) = match number::plain_decimal(rest) {
            Some(plain) => plain,
            None if rest.is_empty() => return Err(NotARow::TooFew),
            None => {
                let whole = rest
                    .iter()
                    .position(u8::is_ascii_whitespace)
                    .unwrap_or(rest.len());
                let (start, length) = (
                    line.len() - rest.len(),
                    number::first_length(&rest[..whole]),
                );
                let word = start..start + whole;
                let value = number::recorded(&rest[..length]).ok_or(NotARow::Word(word.clone()))?;
                flaws.gap = flaws.gap.or(value.is_nan().then_some(word.clone()));
                flaws.glued = flaws.glued.or((length < whole).then_some(word));
                (value, length)
            }
        };
        *cell = value;
        rest = rest[length..].trim_ascii_start();
    }
    if rest.is_empty() {
        Ok(flaws)
    } else {
        Err(NotARow::TooMany)
    }
}

fn not_a_row(lines: &Lines<'_>, fault: &NotARow, width: usize) -> Diagnostic {
    let cure = "give each row one number for each channel, or remove the line";
    if let NotARow::Word(word) = fault {
        let cause = format!(
            "this line is not a row: \"{}\" is not a number",
            word_text(lines, word)
        );
        return lines.at(word.clone(), cause, cure);
    }
    let count = lines
        .line()
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .count();
    lines.here(
        format!("this line is not a row: it has {count} values for {width} channels"),
        cure,
    )
}

fn word_text(lines: &Lines<'_>, word: &Range<usize>) -> String {
    const LONGEST: usize = 60;
    decode(
        lines.line()[word.clone()]
            .iter()
            .copied()
            .take(LONGEST)
            .collect(),
    )
}

/// The stated frame count and frame time, each with the warning to give if it proves wrong.
struct Header {
    frames: Option<(Option<f64>, Diagnostic)>,
    frame_time: (Option<f64>, Diagnostic),
}

impl Header {
    /// An empty header. `lines` is at `MOTION`.
    fn at(lines: &Lines<'_>) -> Self {
        Self {
            frames: None,
            frame_time: (None, lines.here("there is no Frame Time", "")),
        }
    }

    /// Reads the current line if it is `Frames:` or `Frame Time:`, and returns whether it was.
    fn take(&mut self, lines: &Lines<'_>) -> bool {
        let Some(rest) = strip_word(lines.line().trim_ascii(), b"frame") else {
            return false;
        };
        let value = |rest: &[u8]| {
            let rest = rest.trim_ascii_start();
            let rest = rest.strip_prefix(b":").unwrap_or(rest).trim_ascii_start();
            rest.split(u8::is_ascii_whitespace)
                .next()
                .and_then(number::recorded)
        };
        let text = String::from_utf8_lossy(lines.line().trim_ascii());
        if let Some(count) = strip_word(rest, b"s") {
            let cause = format!("\"{text}\" is not the number of frames that follow");
            self.frames = Some((value(count), lines.here(cause, "")));
        } else if let Some(seconds) = strip_word(rest.trim_ascii_start(), b"time") {
            let cause = format!("\"{text}\" is not a frame time that can be played");
            self.frame_time = (value(seconds), lines.here(cause, ""));
        } else {
            return false;
        }
        true
    }

    /// Warns about wrong values, and returns the frame rate.
    fn finish(self, rows: usize, loader: &mut Loader) -> f64 {
        if let Some((_, warning)) = self.frames.filter(|(count, _)| *count != Some(rows as f64)) {
            loader
                .warn(|| warning.with_cure(format!("the {rows} rows that were found are played")));
        }
        let (seconds, warning) = self.frame_time;
        let stated = seconds.map(f64::recip).filter(|&fps| number::is_rate(fps));
        loader.options.source_fps.or(stated).unwrap_or_else(|| {
            loader.warn(|| {
                warning.with_cure("30 frames a second are assumed; --source-fps sets another rate")
            });
            DEFAULT_FPS
        })
    }
}
