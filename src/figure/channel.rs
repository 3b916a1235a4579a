//! A joint's degrees of freedom. Each is one `rotate`, `translate` or `scale` call.

use std::borrow::Cow;

use glam::Vec3;

use super::Transform;

/// Identifies a channel of one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChannelId(u32);

impl ChannelId {
    #[inline]
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The channel's index in [`Pose::values`](crate::Pose::values).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which call a channel makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// Rotates about the axis, in degrees.
    Rotate,
    /// Translates along the axis, in the figure's unit of length.
    Translate,
    /// Scales along the axis, by a factor.
    Scale,
    /// Makes no call: it is the weight of a morph target. See [`Node::morphs`](crate::Node::morphs).
    Morph,
}

/// The unit of the angles in a motion table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AngleUnit {
    /// 360 to a turn.
    #[default]
    Degrees,
    /// 2π to a turn.
    Radians,
}

impl AngleUnit {
    pub(crate) const NAMED: [(&str, Self); 2] =
        [("degrees", Self::Degrees), ("radians", Self::Radians)];
}

/// `degrees` or `radians`.
impl std::fmt::Display for AngleUnit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let named = Self::NAMED.iter().find(|(_, unit)| unit == self);
        out.write_str(named.map_or("", |(name, _)| name))
    }
}

/// The channel that a follower takes its value from: `multiplier * leader + offset`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leader {
    pub(crate) joint: String,
    pub(crate) channel: String,
    pub(crate) multiplier: f64,
    pub(crate) offset: f64,
}

/// One degree of freedom of a joint, with its limits and its rest value.
/// Euler angles are three of them, multiplied in the order in which the joint lists them.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub(super) motion: Motion,
    /// A unit vector, or zero, which `FigureBuilder::build` rejects.
    pub(super) axis: Vec3,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) rest: f64,
    clamps_rest: bool,
    pub(super) max_speed: f64,
    name: Cow<'static, str>,
    pub(crate) leader: Option<Box<Leader>>,
}

macro_rules! standard_channels {
    ($($name:ident: $motion:ident $axis:ident, $doc:literal;)*) => {
        $(#[doc = $doc]
        pub fn $name() -> Self {
            Self::new(stringify!($name), Motion::$motion, Vec3::$axis)
        })*

        /// The names of the nine channels along the coordinate axes, in a rig's default order.
        pub(crate) const STANDARD: [&str; 9] = [$(stringify!($name)),*];

        /// The channel that has one of the [`STANDARD`](Self::STANDARD) names.
        pub(crate) fn standard(name: &str) -> Option<Self> {
            match name {
                $(stringify!($name) => Some(Self::$name()),)*
                _ => None,
            }
        }
    };
}

impl Channel {
    /// A channel about any axis, without limits. It rests at 0, or at 1 if it scales.
    /// A scale must be along X, Y or Z.
    pub fn new(name: impl Into<Cow<'static, str>>, motion: Motion, axis: Vec3) -> Self {
        let (axis, rest) = match motion {
            Motion::Scale => (axis.abs(), 1.0),
            Motion::Rotate | Motion::Translate | Motion::Morph => (axis, 0.0),
        };
        let (min, max) = (f64::NEG_INFINITY, f64::INFINITY);
        Self {
            motion,
            axis: unit_vector(axis).unwrap_or_default(),
            min,
            max,
            rest,
            clamps_rest: true,
            max_speed: f64::INFINITY,
            name: name.into(),
            leader: None,
        }
    }

    /// The weight of a morph target. Its axis means nothing.
    pub(crate) fn morph(name: String) -> Self {
        Self::new(name, Motion::Morph, Vec3::X)
    }

    standard_channels! {
        tx: Translate X, "A translation along X.";
        ty: Translate Y, "A translation along Y.";
        tz: Translate Z, "A translation along Z.";
        rx: Rotate X, "A rotation about X.";
        ry: Rotate Y, "A rotation about Y.";
        rz: Rotate Z, "A rotation about Z.";
        sx: Scale X, "A scale along X.";
        sy: Scale Y, "A scale along Y.";
        sz: Scale Z, "A scale along Z.";
    }

    /// Sets the limits. Either may be infinite.
    #[must_use]
    pub fn with_limits(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    /// Sets the value that the channel has when nothing moves it.
    #[must_use]
    pub fn with_rest(self, rest: f64) -> Self {
        Self { rest, ..self }
    }

    /// Lets the rest value lie beyond a limit, as MuJoCo's may. Every other value that is set or
    /// keyed is still clamped.
    #[must_use]
    pub fn with_unclamped_rest(self) -> Self {
        Self {
            clamps_rest: false,
            ..self
        }
    }

    /// Sets the speed limit, in degrees or lengths a second. Only [`check`](crate::check) and
    /// [retargeting](crate::Scene::retarget) use it.
    #[must_use]
    pub fn with_max_speed(self, max_speed: f64) -> Self {
        Self { max_speed, ..self }
    }

    /// Makes the value `multiplier * leader + offset`, whatever the limits, where the leader is
    /// `channel` of `joint`.
    #[must_use]
    pub fn following(self, joint: &str, channel: &str, multiplier: f64, offset: f64) -> Self {
        let leader = Leader {
            joint: joint.to_owned(),
            channel: channel.to_owned(),
            multiplier,
            offset,
        };
        Self {
            leader: Some(Box::new(leader)),
            ..self
        }
    }

    /// The name within its joint, such as `rx`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Which call the channel makes.
    pub fn motion(&self) -> Motion {
        self.motion
    }

    /// The unit axis, in the coordinate frame left by the joint's earlier calls.
    #[inline]
    pub fn axis(&self) -> Vec3 {
        self.axis
    }

    /// The call that the channel makes when it has `value`.
    #[inline]
    pub(crate) fn transform(&self, value: f64) -> Transform {
        match self.motion {
            // Reduce modulo 360 first: `f32` would lose the precision of a large angle.
            Motion::Rotate => Transform::Rotate((value % 360.0) as f32, self.axis),
            Motion::Translate => Transform::Translate(self.axis * value as f32),
            Motion::Scale => Transform::Scale(self.axis * value as f32 + (Vec3::ONE - self.axis)),
            Motion::Morph => unreachable!("a node lists its morphs apart from its channels"),
        }
    }

    /// The lower limit, or minus infinity.
    pub fn min(&self) -> f64 {
        self.min
    }

    /// The upper limit, or infinity.
    pub fn max(&self) -> f64 {
        self.max
    }

    /// The speed limit, or infinity.
    pub fn max_speed(&self) -> f64 {
        self.max_speed
    }

    /// The value when nothing moves the channel. It lies within the limits, unless it is
    /// [unclamped](Self::with_unclamped_rest).
    pub fn rest(&self) -> f64 {
        if self.clamps_rest {
            self.clamp(self.rest)
        } else {
            self.rest
        }
    }

    /// The rest value as it was given, if it is not the default and a limit has changed it.
    pub(crate) fn clamped_rest(&self) -> Option<f64> {
        let default = f64::from(self.motion == Motion::Scale);
        Some(self.rest)
            .filter(|&rest| self.clamps_rest && rest != default && self.is_broken_by(rest))
    }

    /// `value`, clamped to the limits.
    #[inline]
    pub fn clamp(&self, value: f64) -> f64 {
        value.max(self.min).min(self.max)
    }

    /// Whether `value` lies beyond a limit by more than rounding explains.
    pub fn is_broken_by(&self, value: f64) -> bool {
        (value - self.clamp(value)).abs() > 1e-4
    }

    /// Whether both limits are finite.
    pub(crate) fn is_bounded(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Whether at least one limit is finite.
    pub(crate) fn is_limited(&self) -> bool {
        self.min.is_finite() || self.max.is_finite()
    }

    /// Whether it is a translation that lacks one limit or both.
    pub(crate) fn is_free_translation(&self) -> bool {
        self.motion == Motion::Translate && !self.is_bounded()
    }
}

/// `direction` normalized, unless it is zero or not finite. Along X, Y or Z it is exact.
pub(super) fn unit_vector(direction: Vec3) -> Option<Vec3> {
    // Dividing first keeps the square of a tiny or huge length in range. Adding 0 turns -0 into 0.
    Some((direction / direction.abs().max_element()).try_normalize()? + 0.0)
}
