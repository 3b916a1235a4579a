//! How a value gets from one key to the next.

use std::fmt;

/// How a value gets from a key to the next one. Every easing lands exactly on both keys, and
/// stays between them. It displays as a rig writes it.
///
/// In the formulas, `t` runs from 0 at the key to 1 at the next, and so does the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Easing {
    /// `t`: a constant speed.
    #[default]
    Linear,
    /// Holds the value, and jumps at the next key.
    Step,
    /// `t²`: speeds up from rest, as a thing that falls.
    In,
    /// `1 - (1 - t)²`: slows to rest, as a thing that is thrown up.
    Out,
    /// `3t² - 2t³`: starts and ends at rest.
    InOut,
    /// A monotone cubic curve through the keys, whose speed does not jump at them.
    Smooth,
}

impl Easing {
    pub(crate) const NAMED: [(&str, Self); 6] = [
        ("linear", Self::Linear),
        ("step", Self::Step),
        ("in", Self::In),
        ("out", Self::Out),
        ("in-out", Self::InOut),
        ("smooth", Self::Smooth),
    ];

    /// The fraction of the change that is done at `t`. `slopes` gives those of a smooth curve at
    /// its two ends, as multiples of the straight line's.
    pub(super) fn apply(self, t: f64, slopes: impl FnOnce() -> [f64; 2]) -> f64 {
        match self {
            Self::Linear => t,
            Self::Step => 0.0,
            Self::In => t * t,
            Self::Out => 1.0 - (1.0 - t) * (1.0 - t),
            Self::InOut => hermite(t, [0.0, 0.0]),
            Self::Smooth => hermite(t, slopes()),
        }
    }
}

impl fmt::Display for Easing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = Self::NAMED.iter().find(|(_, easing)| easing == self);
        out.pad(named.map_or("", |(name, _)| name))
    }
}

/// The cubic from 0 to 1 that has these slopes at its ends.
fn hermite(t: f64, [first, last]: [f64; 2]) -> f64 {
    t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (first * (1.0 - t) - last * t)
}

/// The straight line from one key to the next.
#[derive(Clone, Copy)]
pub(super) struct Secant {
    pub(super) seconds: f64,
    pub(super) change: f64,
}

impl Secant {
    /// The slope of a smooth curve at the key that this line shares with `neighbour`, as a
    /// multiple of this line's.
    ///
    /// It is the weighted harmonic mean of the two slopes (Fritsch and Butland), which is small
    /// enough that the curve never overshoots. At a peak, a hold or a jump it is 0.
    pub(super) fn slope_beside(self, neighbour: Option<Self>) -> f64 {
        let goes_on = |other: &Self| other.seconds > 0.0 && other.change * self.change > 0.0;
        let Some(other) = neighbour.filter(goes_on) else {
            return 0.0;
        };
        let own_weight = self.seconds + 2.0 * other.seconds;
        let other_weight = other.seconds + 2.0 * self.seconds;
        let ratio = (self.change / other.change) * (other.seconds / self.seconds);
        (own_weight + other_weight) / (own_weight + other_weight * ratio)
    }
}
