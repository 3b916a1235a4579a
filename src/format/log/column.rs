//! What a column of a table or an array holds, and in which unit.

use crate::figure::{AngleUnit, ChannelId, Figure, Motion};

#[derive(Clone)]
pub(crate) struct Column {
    /// What messages call it.
    pub(crate) heading: String,
    pub(crate) kind: ColumnKind,
    pub(crate) unit: Option<Unit>,
}

impl Column {
    /// A `number` of this column in the unit of its channel `id`. `angles` overrules the unit of an angle.
    pub(crate) fn converted(
        &self,
        number: f64,
        figure: &Figure,
        id: ChannelId,
        angles: Option<AngleUnit>,
    ) -> f64 {
        let angles = angles.or(self.unit.and_then(Unit::of_angles));
        match (figure[id].motion(), angles.unwrap_or(figure.angle_unit())) {
            (Motion::Rotate, AngleUnit::Radians) => number.to_degrees(),
            (Motion::Translate, _) => number / self.unit.map_or(1.0, Unit::per_meter),
            _ => number,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ColumnKind {
    Time,
    /// The nanoseconds that a ROS stamp adds to its whole seconds.
    Nanoseconds,
    /// A number that changes where the next take begins.
    Episode,
    Value(Coordinate),
    /// A column that is recognised but not needed, such as a row number or a joint's velocity.
    Unused,
    Unknown,
}

/// One number of a pose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Coordinate {
    Channel(ChannelId),
    /// One of the four numbers that give the channel `yaw`, and the pitch and the roll after it.
    Quaternion {
        yaw: ChannelId,
        component: usize,
    },
}

impl ColumnKind {
    pub(crate) fn coordinate(self) -> Option<Coordinate> {
        if let Self::Value(coordinate) = self {
            Some(coordinate)
        } else {
            None
        }
    }

    pub(crate) fn channel(self) -> Option<ChannelId> {
        if let Self::Value(Coordinate::Channel(id)) = self {
            Some(id)
        } else {
            None
        }
    }

    pub(crate) fn is_used(self) -> bool {
        !matches!(self, Self::Unused | Self::Unknown)
    }
}

/// A unit that a heading states, as in `knee (deg)`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Degrees,
    Radians,
    Seconds,
    Milliseconds,
    Microseconds,
    Nanoseconds,
    /// The figure's own unit is assumed to be metres.
    Meters,
    Centimeters,
    Millimeters,
}

impl Unit {
    pub(crate) fn of_angles(self) -> Option<AngleUnit> {
        match self {
            Self::Degrees => Some(AngleUnit::Degrees),
            Self::Radians => Some(AngleUnit::Radians),
            _ => None,
        }
    }

    /// How many of this unit of time make a second.
    pub(crate) fn per_second(self) -> f64 {
        match self {
            Self::Milliseconds => 1e3,
            Self::Microseconds => 1e6,
            Self::Nanoseconds => 1e9,
            _ => 1.0,
        }
    }

    /// How many of this unit of length make a metre.
    pub(crate) fn per_meter(self) -> f64 {
        match self {
            Self::Centimeters => 1e2,
            Self::Millimeters => 1e3,
            _ => 1.0,
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(
            match normalized(name.trim_matches(['(', ')', '[', ']', ' '])).as_str() {
                "deg" | "degree" | "degrees" | "°" => Self::Degrees,
                "rad" | "radian" | "radians" => Self::Radians,
                "s" | "sec" | "secs" | "seconds" => Self::Seconds,
                "ms" | "milliseconds" => Self::Milliseconds,
                "us" | "µs" | "microseconds" => Self::Microseconds,
                "ns" | "nanoseconds" => Self::Nanoseconds,
                "m" | "meters" | "metres" => Self::Meters,
                "cm" => Self::Centimeters,
                "mm" => Self::Millimeters,
                _ => return None,
            },
        )
    }
}

/// `name` in lower case, with an underscore for each space or hyphen.
pub(super) fn normalized(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .replace(|letter: char| letter.is_whitespace() || letter == '-', "_")
}
