//! The rows of a log have their own times, so a frame may never show some of them. Checks and
//! exports visit the rows themselves, so that none is passed over.

use super::{Clip, ClipKind, Entry, Recording, SAME_FRAME};
use crate::figure::Pose;

/// The most rows that are listed. Nested clips can repeat a log very many times.
const MAX_ROWS: usize = 20_000_000;

/// A recording within a clip.
pub(crate) struct PlacedRecording {
    pub(crate) recording: Recording,
    /// The seconds after which it begins.
    pub(crate) start: f64,
    /// The rate of its rows, if they have no times.
    pub(crate) fps: f64,
}

/// The moment of a row of a recording that has times.
#[derive(Clone)]
pub(crate) struct LoggedRow {
    pub(crate) seconds: f64,
    /// The recording and the row's index, if the next row has the same time and so plays instead.
    superseded: Option<Box<(Recording, usize)>>,
}

impl LoggedRow {
    /// Whether a frame at this rate shows the row.
    pub(crate) fn is_a_frame(&self, fps: f64) -> bool {
        let frame = self.seconds * fps;
        self.superseded.is_none() && (frame - frame.round()).abs() <= SAME_FRAME
    }

    /// Makes `pose` the pose of `clip` at this row.
    pub(crate) fn apply(&self, clip: &Clip, pose: &mut Pose) {
        clip.apply_at(self.seconds, pose);
        if let Some((recording, row)) = self.superseded.as_deref() {
            let cells = recording.channels().iter().zip(recording.row(*row));
            pose.change(|_, values| {
                cells.for_each(|(channel, &value)| values[channel.index()] = value)
            });
        }
    }
}

impl Clip {
    /// The logged rows of the clip and of those inside it, in their first pass, in order of time.
    pub(crate) fn logged_rows(&self) -> Vec<LoggedRow> {
        let mut rows = Vec::new();
        for PlacedRecording {
            recording, start, ..
        } in self.recordings()
        {
            let times = recording.times().unwrap_or_default();
            rows.extend(times.iter().enumerate().map(|(row, &seconds)| {
                LoggedRow {
                    seconds: start + seconds,
                    superseded: (times.get(row + 1) == Some(&seconds))
                        .then(|| Box::new((recording.clone(), row))),
                }
            }));
        }
        rows.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        rows.dedup_by(|b, a| {
            a.seconds == b.seconds && a.superseded.is_none() && b.superseded.is_none()
        });
        rows
    }

    /// The recordings of the clip and of those inside it, in their first pass.
    pub(crate) fn recordings(&self) -> Vec<PlacedRecording> {
        let mut found = Vec::new();
        self.add_recordings(0.0, &mut found, &mut 0);
        found
    }

    fn add_recordings(&self, start: f64, found: &mut Vec<PlacedRecording>, rows: &mut usize) {
        if self.kind() != ClipKind::Recorded || *rows >= MAX_ROWS {
            return;
        }
        for entry in self.entries() {
            match entry {
                Entry::Recording(recording) => {
                    *rows += recording.rows().len();
                    found.push(PlacedRecording {
                        recording,
                        start,
                        fps: self.fps(),
                    });
                }
                // The rows of a retimed clip are not at their logged times.
                Entry::Together { cue, .. } if cue.retimes() => {}
                Entry::Together { clip, cue } => {
                    clip.add_recordings(start + cue.start, found, rows)
                }
                Entry::Sequence(steps) => {
                    let mut start = start;
                    for step in steps {
                        step.add_recordings(start, found, rows);
                        start += step.cycle();
                    }
                }
                Entry::Keys(_) | Entry::Sweep(..) | Entry::Curve(_) => {}
            }
        }
    }
}
