//! Samples with the times of their messages.

use crate::clip::Recording;
use crate::figure::ChannelId;

/// The times of a message, in nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    /// Its publisher may leave this at 0.
    pub(crate) sent: i64,
    pub(crate) logged: i64,
}

impl Stamp {
    pub(crate) fn at(nanoseconds: i64) -> Self {
        Self {
            sent: nanoseconds,
            logged: nanoseconds,
        }
    }
}

/// Channels that have their samples at the same times.
pub(super) struct Track {
    pub(super) stamps: Vec<Stamp>,
    pub(super) columns: Vec<(ChannelId, Vec<f64>)>,
}

impl Track {
    /// The rows and their times, sorted by the `seconds` of each stamp.
    pub(super) fn in_order(self, seconds: impl Fn(&Stamp) -> f64) -> (Recording, Vec<f64>) {
        let mut order: Vec<(f64, usize)> = self.stamps.iter().map(seconds).zip(0..).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut values = Vec::with_capacity(order.len() * self.columns.len());
        values.extend(
            order
                .iter()
                .flat_map(|&(_, row)| self.columns.iter().map(move |(_, column)| column[row])),
        );
        let channels = self.columns.iter().map(|&(id, _)| id).collect();
        (
            Recording::from_checked(channels, order.len(), values),
            order.into_iter().map(|(time, _)| time).collect(),
        )
    }
}
