//! A timed move of a joint's position, rotation or scale. It is shorthand for keys.

use glam::{DVec3, Vec3};

use super::{ClipError, Easing, KeyMode, Keys};
use crate::figure::{Channel, Figure, NodeId};

/// Takes a joint's position, rotation or scale, in any mix, from a start to an end in a set time,
/// and lands exactly on the end.
///
/// It moves the channels `tx` to `sz`. The joint needs only those whose value changes.
/// A start of `None` is wherever the previous step ended.
#[derive(Clone, Debug, PartialEq)]
#[must_use = "add it to a ClipBuilder"]
pub struct Slot {
    joint: NodeId,
    seconds: f64,
    easing: Easing,
    /// The start and end of the position, the rotation and the scale.
    pub(crate) moves: [Option<(Option<DVec3>, DVec3)>; 3],
}

impl Slot {
    /// A slot that moves nothing yet.
    pub fn new(joint: NodeId, seconds: f64) -> Self {
        Self {
            joint,
            seconds,
            easing: Easing::Linear,
            moves: [None; 3],
        }
    }

    /// Moves `tx`, `ty` and `tz`.
    pub fn position(self, from: impl Into<Option<Vec3>>, to: Vec3) -> Self {
        self.with(0, from.into(), to)
    }

    /// Moves `rx`, `ry` and `rz`, in degrees. From 0 to 360 is a whole turn.
    pub fn rotation(self, from: impl Into<Option<Vec3>>, to: Vec3) -> Self {
        self.with(1, from.into(), to)
    }

    /// Moves `sx`, `sy` and `sz`.
    pub fn scale(self, from: impl Into<Option<Vec3>>, to: Vec3) -> Self {
        self.with(2, from.into(), to)
    }

    /// Sets how it gets from the start to the end. The default is linear.
    pub fn easing(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }

    fn with(mut self, which: usize, from: Option<Vec3>, to: Vec3) -> Self {
        self.moves[which] = Some((from.map(|from| from.as_dvec3()), to.as_dvec3()));
        self
    }

    pub(crate) fn keys(&self, figure: &Figure) -> Result<Vec<Keys>, ClipError> {
        let Some(joint) = figure.nodes().get(self.joint.index()) else {
            return Err(ClipError::foreign());
        };
        let mut keys = Vec::new();
        for (index, name) in Channel::STANDARD.into_iter().enumerate() {
            let Some((from, to)) = self.moves[index / 3] else {
                continue;
            };
            let (start, end) = (from.unwrap_or(to)[index % 3], to[index % 3]);
            let neutral = if name.starts_with('s') { 1.0 } else { 0.0 };
            if let Some(channel) = figure.channel_on(self.joint, name) {
                let mode = if from.is_some() {
                    KeyMode::Absolute
                } else {
                    KeyMode::FromCurrent
                };
                keys.push(Keys::eased(
                    channel,
                    [(0.0, start, self.easing), (self.seconds, end, self.easing)],
                    mode,
                ));
            } else if start != neutral || end != neutral {
                let cause = format!("a slot moves {}.{name}, which does not exist", joint.name());
                return Err(ClipError::new(
                    cause,
                    format!("give the joint the channel {name}"),
                ));
            }
        }
        Ok(keys)
    }
}
