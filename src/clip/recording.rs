//! Recorded motion: a table with a row for each moment. It is played as recorded, limits or not.

use super::layer::locate;
use crate::figure::{Channel, ChannelId, Motion};

#[derive(Clone, Debug)]
pub(crate) struct Recording {
    /// The channel of each column.
    pub(crate) columns: Vec<ChannelId>,
    /// The values, row after row, all finite.
    pub(crate) values: Vec<f64>,
    /// At least 1. It is not derived, because a figure without channels still has frames.
    pub(crate) rows: usize,
    /// The seconds of each row, never falling. If empty, row N is frame N.
    pub(crate) times: Vec<f64>,
    fps: f64,
    /// Where a row lies in a pose, if its columns are neighbours there, as a capture's are.
    block: Option<usize>,
}

impl Recording {
    /// A row for each frame. Between two rows an angle goes the short way round, since captures
    /// wrap at 180 degrees.
    pub(crate) fn by_frame(columns: Vec<ChannelId>, rows: usize, values: Vec<f64>) -> Self {
        Self {
            columns,
            values,
            rows,
            times: Vec::new(),
            fps: super::DEFAULT_FPS,
            block: None,
        }
    }

    /// Rows as linear keys at `times`.
    pub(crate) fn timed(columns: Vec<ChannelId>, times: Vec<f64>, values: Vec<f64>) -> Self {
        let rows = times.len();
        Self {
            times,
            ..Self::by_frame(columns, rows, values)
        }
    }

    pub(super) fn played_at(self, fps: f64) -> Self {
        let neighbours = self.columns.is_sorted_by(|a, b| a.index() + 1 == b.index());
        let block = self
            .columns
            .first()
            .filter(|_| neighbours)
            .map(|first| first.index());
        Self { fps, block, ..self }
    }

    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns.len()..][..self.columns.len()]
    }

    pub(super) fn seconds(&self) -> f64 {
        self.times
            .last()
            .copied()
            .unwrap_or((self.rows - 1) as f64 / self.fps)
    }

    /// The row at or before `seconds`, and how far it is from there to the next.
    fn locate(&self, seconds: f64, slack: f64) -> (usize, f64) {
        if !self.times.is_empty() {
            return locate(self.rows, |row| self.times[row], seconds, slack);
        }
        let row = (((seconds + slack) * self.fps) as usize).min(self.rows - 1);
        let share = seconds * self.fps - row as f64;
        let is_on_row = row + 1 == self.rows || share <= slack * self.fps;
        (row, if is_on_row { 0.0 } else { share })
    }

    pub(super) fn write(&self, seconds: f64, slack: f64, channels: &[Channel], values: &mut [f64]) {
        let (row, share) = self.locate(seconds, slack);
        if let Some(first) = self.block {
            values[first..][..self.columns.len()].copy_from_slice(self.row(row));
        } else {
            for (column, &value) in self.columns.iter().zip(self.row(row)) {
                values[column.index()] = value;
            }
        }
        if share == 0.0 {
            return;
        }
        for (column, &next) in self.columns.iter().zip(self.row(row + 1)) {
            let mut change = next - values[column.index()];
            if self.times.is_empty() && channels[column.index()].motion() == Motion::Rotate {
                change -= 360.0 * (change / 360.0).round();
            }
            values[column.index()] += change * share;
        }
    }
}
