//! Recorded motion: a table with a row of channel values for each moment.
//!
//! Rows are played as they were recorded, even beyond a limit. This file is also the only place
//! that decides the pose between two rows, so the window, films and exports all agree on it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;

use super::keys::locate;
use super::{ClipError, is_usable};
use crate::figure::{ChannelId, EulerAngles, Figure, FigureKind, Motion};

/// How a recording is interpolated between two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// For captured motion, whose angles wrap at 180 degrees and flip near gimbal lock. A joint's
    /// three Euler angles are interpolated as one rotation, along the shortest arc.
    ///
    /// Any other angle takes the shortest arc too if the rows have no times, except a machine's that
    /// has limits. With times it is linear, unless it has no limits and its values show that it was
    /// wrapped at ±180 degrees.
    #[default]
    Slerp,
    /// Every value is linear, as between keys, so 0 to 360 is a whole turn.
    Linear,
}

impl Blend {
    /// Rows that come less often than 10 times a second are keys, and not a capture.
    pub(crate) fn for_rate(fps: f64) -> Self {
        if fps < 10.0 {
            Self::Linear
        } else {
            Self::Slerp
        }
    }
}

/// Rows of channel values, to add to a [`ClipBuilder`](crate::ClipBuilder). Clones share the rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    channels: Vec<ChannelId>,
    /// Row after row, all finite.
    values: Arc<Vec<f64>>,
    /// Stored, not derived, because a figure without channels still has frames.
    row_count: usize,
    /// The time of each row in seconds. Without them, row N is frame N.
    times: Option<Arc<Vec<f64>>>,
    blend: Blend,
    /// Whether nothing said how fast the rows follow one another.
    has_assumed_rate: bool,
    /// The columns that, in a loop, go on from their last value and do not return to their first.
    travelling: Vec<usize>,
}

impl Recording {
    /// A recording with one row for each frame. `values` holds the rows one after another, each
    /// with a value for every one of `channels`. Angles are degrees.
    ///
    /// # Errors
    /// If the values do not make whole rows, one is not finite, or a channel is listed twice.
    pub fn new(
        channels: impl Into<Vec<ChannelId>>,
        values: impl Into<Vec<f64>>,
    ) -> Result<Self, ClipError> {
        let (channels, values) = (channels.into(), values.into());
        let (width, count) = (channels.len(), values.len());
        if count == 0 || !count.is_multiple_of(width) {
            return Err(ClipError::new(
                format!("{count} values do not make one or more rows of {width} channels"),
                "give each row a value for every channel",
            ));
        }
        if let Some(at) = values.iter().position(|&value| !is_usable(value)) {
            return Err(ClipError::new(
                format!(
                    "row {}, column {} of the recording is not finite",
                    at / width,
                    at % width
                ),
                "use numbers below 1e38",
            ));
        }
        if HashSet::<_>::from_iter(&channels).len() < width {
            return Err(ClipError::new(
                "the recording lists a channel twice",
                "remove one of the two columns",
            ));
        }
        Ok(Self::from_checked(channels, count / width, values))
    }

    /// As `new`, for a reader that has checked the values already.
    pub(crate) fn from_checked(
        channels: Vec<ChannelId>,
        row_count: usize,
        values: Vec<f64>,
    ) -> Self {
        Self {
            channels,
            values: Arc::new(values),
            row_count,
            times: None,
            blend: Blend::Slerp,
            has_assumed_rate: false,
            travelling: Vec::new(),
        }
    }

    /// Gives each row its time in seconds. Building the clip checks them.
    #[must_use]
    pub fn with_times(self, times: impl Into<Vec<f64>>) -> Self {
        Self {
            times: Some(Arc::new(times.into())),
            ..self
        }
    }

    /// Sets how the rows are interpolated. The default is [`Blend::Slerp`].
    #[must_use]
    pub fn with_blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Marks its frame rate as a default, from which no speed can be told.
    pub(crate) fn with_assumed_rate(self) -> Self {
        Self {
            has_assumed_rate: true,
            ..self
        }
    }

    /// Makes each cycle of a loop start at the place where the last one ended.
    pub(crate) fn travelling(self, figure: &Figure) -> Self {
        let (first, last) = (self.row(0), self.row(self.row_count - 1));
        let travels = |&column: &usize| {
            figure[self.channels[column]].is_free_translation()
                && (last[column] - first[column]).abs() > 1e-6 * (1.0 + first[column].abs())
        };
        let travelling = (0..self.channels.len()).filter(travels).collect();
        Self { travelling, ..self }
    }

    /// Each channel that travels, and how far it does in a cycle.
    pub(crate) fn strides(&self) -> impl Iterator<Item = (ChannelId, f64)> {
        self.travelling.iter().map(|&column| {
            let stride = self.row(self.row_count - 1)[column] - self.row(0)[column];
            (self.channels[column], stride)
        })
    }

    pub(crate) fn has_assumed_rate(&self) -> bool {
        self.has_assumed_rate
    }

    /// The channel of each column.
    pub(crate) fn channels(&self) -> &[ChannelId] {
        &self.channels
    }

    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        (0..self.row_count).map(|row| self.row(row))
    }

    pub(crate) fn times(&self) -> Option<&[f64]> {
        self.times.as_deref().map(Vec::as_slice)
    }

    pub(crate) fn blend(&self) -> Blend {
        self.blend
    }

    /// The same rows for other channels.
    pub(super) fn on(&self, channels: Vec<ChannelId>) -> Self {
        Self {
            channels,
            ..self.clone()
        }
    }

    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.channels.len()..][..self.channels.len()]
    }

    /// The Euler angles that are blended as one rotation, each set with its three columns.
    pub(super) fn rotations(&self, figure: &Figure) -> Vec<(EulerAngles, [usize; 3])> {
        if self.blend != Blend::Slerp {
            return Vec::new();
        }
        // Leaders are excluded: other angles for the same rotation would move their followers.
        let columns: HashMap<ChannelId, usize> = self
            .channels
            .iter()
            .copied()
            .zip(0..)
            .filter(|&(id, _)| !figure.is_leader(id))
            .collect();
        let mut joints: Vec<_> = self
            .channels
            .iter()
            .map(|&id| figure.joint_of(id))
            .collect();
        joints.sort_unstable();
        joints.dedup();
        let with_columns = |angles: EulerAngles| {
            let [a, b, c] = angles.channels().map(|id| columns.get(&id).copied());
            Some((angles, [a?, b?, c?]))
        };
        joints
            .into_iter()
            .flat_map(|joint| figure.euler_angles(joint))
            .filter_map(with_columns)
            .collect()
    }

    /// Whether the angle in `column`, taken on its own, takes the shortest arc between two rows.
    pub(super) fn wraps(&self, column: usize, figure: &Figure) -> bool {
        let channel = &figure[self.channels[column]];
        let has_hard_stops = channel.is_limited()
            && figure.kind_at(figure.joint_of(self.channels[column])) == FigureKind::Machine;
        self.blend == Blend::Slerp
            && channel.motion() == Motion::Rotate
            && (self.times.is_none() && !has_hard_stops
                || !channel.is_limited() && self.was_wrapped_by_its_logger(column))
    }

    /// Whether a logged angle stays within ±180 degrees, and moves smoothly but for jumps between
    /// the two ends. Any other logged angle means what it says, however fast it turns.
    fn was_wrapped_by_its_logger(&self, column: usize) -> bool {
        const LARGEST: f64 = 180.1; // Pi is often logged as 3.142.
        const SMOOTH: f64 = 90.0;
        let angles = || self.rows().map(|row| row[column]);
        let steps = || {
            angles()
                .zip(angles().skip(1))
                .map(|(from, to)| (to - from).abs())
        };
        angles().all(|degrees| degrees.abs() <= LARGEST)
            && steps().all(|step| step.min(360.0 - step) < SMOOTH)
            && steps().any(|step| step < SMOOTH)
    }
}

/// A recording, prepared for its figure and its clip's frame rate.
#[derive(Debug)]
pub(super) struct RecordingLayer {
    pub(super) recording: Recording,
    fps: f64,
    /// The index of the first column in a pose's values, if the columns are contiguous there, as a
    /// capture's are. A row is then copied in one piece.
    block: Option<usize>,
    /// For each column, whether it takes the shortest arc.
    wraps: Vec<bool>,
    rotations: Vec<(EulerAngles, [usize; 3])>,
}

impl RecordingLayer {
    pub(super) fn new(recording: Recording, figure: &Figure, fps: f64) -> Self {
        let channels = recording.channels();
        let are_contiguous = channels.is_sorted_by(|a, b| a.index() + 1 == b.index());
        Self {
            fps,
            block: channels
                .first()
                .filter(|_| are_contiguous)
                .map(|first| first.index()),
            wraps: (0..channels.len())
                .map(|column| recording.wraps(column, figure))
                .collect(),
            rotations: recording.rotations(figure),
            recording,
        }
    }

    /// The time of the last row.
    pub(super) fn seconds(&self) -> f64 {
        let last = self.recording.row_count - 1;
        self.recording
            .times()
            .map_or(last as f64 / self.fps, |times| times[last])
    }

    /// The row at or before `seconds`, and the interpolation parameter `t` from there to the next.
    fn locate(&self, seconds: f64, tolerance: f64) -> (usize, f64) {
        let rows = self.recording.row_count;
        if let Some(times) = self.recording.times() {
            return locate(rows, |row| times[row], seconds, tolerance);
        }
        let row = (((seconds + tolerance) * self.fps) as usize).min(rows - 1);
        let t = seconds * self.fps - row as f64;
        let is_on_row = row + 1 == rows || t <= tolerance * self.fps;
        (row, if is_on_row { 0.0 } else { t })
    }

    pub(super) fn write(&self, seconds: f64, tolerance: f64, values: &mut [f64]) {
        let (index, t) = self.locate(seconds, tolerance);
        let (channels, row) = (self.recording.channels(), self.recording.row(index));
        if t > 0.0 {
            self.interpolate(row, self.recording.row(index + 1), t, values);
        } else if let Some(first) = self.block {
            values[first..][..row.len()].copy_from_slice(row);
        } else {
            for (channel, &value) in channels.iter().zip(row) {
                values[channel.index()] = value;
            }
        }
    }

    fn interpolate(&self, from: &[f64], to: &[f64], t: f64, values: &mut [f64]) {
        for (column, channel) in self.recording.channels().iter().enumerate() {
            let mut change = to[column] - from[column];
            if self.wraps[column] {
                change -= 360.0 * (change / 360.0).round();
            }
            values[channel.index()] = from[column] + change * t;
        }
        for &(angles, columns) in &self.rotations {
            let [from, to] = [from, to].map(|row| DVec3::from(columns.map(|column| row[column])));
            if from != to {
                angles.write(angles.axes.slerp(from, to, t), values);
            }
        }
    }
}
