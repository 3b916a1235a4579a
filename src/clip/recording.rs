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
        }
    }

    /// Rows as linear keys at `times`.
    pub(crate) fn timed(columns: Vec<ChannelId>, times: Vec<f64>, values: Vec<f64>) -> Self {
        Self {
            columns,
            values,
            rows: times.len(),
            times,
            fps: super::DEFAULT_FPS,
        }
    }

    pub(super) fn played_at(self, fps: f64) -> Self {
        Self { fps, ..self }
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

    pub(super) fn write(&self, seconds: f64, slack: f64, channels: &[Channel], values: &mut [f64]) {
        let (row, share) = if self.times.is_empty() {
            let row = (((seconds + slack) * self.fps) as usize).min(self.rows - 1);
            let past = seconds - row as f64 / self.fps;
            (
                row,
                if row + 1 == self.rows || past <= slack {
                    0.0
                } else {
                    past * self.fps
                },
            )
        } else {
            locate(self.rows, |row| self.times[row], seconds, slack)
        };
        for (column, &value) in self.columns.iter().zip(self.row(row)) {
            values[column.index()] = value;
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
