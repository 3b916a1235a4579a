//! The rows of a log have their own times, so a frame may never show some of them. Checks and
//! exports visit the rows themselves, so that none is passed over.

use super::{Clip, ClipKind, Entry, Recording, SAME_FRAME};
use crate::figure::Pose;

/// The most rows that are listed. Nested clips can repeat a log very many times.
const MAX_ROWS: usize = 20_000_000;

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
        self.add_logged_rows(0.0, &mut rows);
        rows.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        rows.dedup_by(|b, a| {
            a.seconds == b.seconds && a.superseded.is_none() && b.superseded.is_none()
        });
        rows
    }

    fn add_logged_rows(&self, start: f64, rows: &mut Vec<LoggedRow>) {
        if self.kind() != ClipKind::Recorded || rows.len() >= MAX_ROWS {
            return;
        }
        for entry in self.entries() {
            match entry {
                Entry::Recording(recording) => {
                    let times = recording.times().unwrap_or_default();
                    rows.extend(times.iter().enumerate().map(|(row, &seconds)| {
                        LoggedRow {
                            seconds: start + seconds,
                            superseded: (times.get(row + 1) == Some(&seconds))
                                .then(|| Box::new((recording.clone(), row))),
                        }
                    }));
                }
                Entry::Together { clip, start: delay } => clip.add_logged_rows(start + delay, rows),
                Entry::Sequence(steps) => {
                    let mut start = start;
                    for step in steps {
                        step.add_logged_rows(start, rows);
                        start += step.cycle();
                    }
                }
                Entry::Keys(_) | Entry::Sweep(..) => {}
            }
        }
    }
}
