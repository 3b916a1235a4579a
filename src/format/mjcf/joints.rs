//! An MJCF joint: where it is in its body, and its channels.

use glam::{DQuat, DVec3};

use super::bodies::Item;
use super::classes::Styled;
use super::placement::{Placement, degenerate};
use crate::figure::{Channel, EulerAxes, Motion};
use crate::file::Diagnostic;
use crate::format::Loader;
use crate::format::robot::plausibility;

pub(super) enum Joint {
    /// A hinge or a slide. At its rest value, the body is as the file places it.
    Scalar {
        anchor: DVec3,
        channel: Channel,
    },
    Ball {
        anchor: DVec3,
    },
    Free,
}

impl Joint {
    pub(super) fn of(item: &Item<'_>, name: &str, loader: &mut Loader) -> Result<Self, Diagnostic> {
        let (element, angles) = (&item.element, item.model().angles);
        let anchor = item
            .frame
            .point(element.array("pos")?.unwrap_or_default().into());
        let (channel_name, motion) = match element
            .choice("type", &["hinge", "slide", "ball", "free"])?
        {
            kind if kind == "free" || element.tag.name() == "freejoint" => return Ok(Self::Free),
            "ball" => return Ok(Self::Ball { anchor }),
            "slide" => ("slide", Motion::Translate),
            _ => ("angle", Motion::Rotate),
        };
        let axis = element
            .array("axis")?
            .map_or(DVec3::Z, DVec3::from)
            .try_normalize();
        let axis =
            item.frame.rotation * axis.ok_or_else(|| degenerate(element.holder("axis"), "axis"))?;
        let converted = |value: f64| {
            if motion == Motion::Rotate {
                angles.degrees(value)
            } else {
                value
            }
        };
        let mut channel = Channel::new(channel_name, motion, axis.as_vec3())
            .with_rest(converted(element.number("ref")?.unwrap_or(0.0)))
            .with_unclamped_rest();
        let range @ [min, max] = range(element)?;
        if min < max && element.choice("limited", &["auto", "true", "false"])? != "false" {
            channel = channel.with_limits(converted(min), converted(max));
            if motion == Motion::Rotate {
                let check = if angles.are_radians {
                    plausibility::check_radians
                } else {
                    plausibility::check_degrees
                };
                check(range, element.holder("range"), name, loader);
            }
        }
        Ok(Self::Scalar { anchor, channel })
    }

    /// The joint's placement and channels, given the `body`'s placement so far. Also returns what is
    /// left of that placement after the joint.
    pub(super) fn split(&self, body: Placement) -> (Placement, Vec<Channel>, Placement) {
        match *self {
            Self::Scalar {
                anchor,
                ref channel,
            } => {
                // The channel moves by the whole value, so the placement first goes back by the rest value.
                let (axis, back) = (channel.axis().as_dvec3(), -channel.rest());
                let undo = match channel.motion() {
                    Motion::Rotate => Placement {
                        rotation: DQuat::from_axis_angle(axis.normalize(), back.to_radians()),
                        ..Placement::default()
                    },
                    _ => Placement::at(axis * back),
                };
                (
                    body * Placement::at(anchor) * undo,
                    vec![channel.clone()],
                    Placement::at(-anchor),
                )
            }
            Self::Ball { anchor } => (
                body * Placement::at(anchor),
                Channel::ball().into(),
                Placement::at(-anchor),
            ),
            Self::Free => {
                let angles = EulerAxes::YAW_PITCH_ROLL.angles(body.rotation, DVec3::ZERO);
                let rest = [body.position, angles]
                    .into_iter()
                    .flat_map(|three| three.to_array());
                let channels = Channel::floating()
                    .into_iter()
                    .zip(rest)
                    .map(|(channel, rest)| channel.with_rest(rest + 0.0));
                (
                    Placement::default(),
                    channels.collect(),
                    Placement::default(),
                )
            }
        }
    }
}

/// Unlike any other numbers, the ends of a range may be infinite.
fn range(element: &Styled<'_>) -> Result<[f64; 2], Diagnostic> {
    let words = element
        .text("range")
        .unwrap_or_default()
        .split_ascii_whitespace();
    match words.map(str::parse::<f64>).collect::<Vec<_>>()[..] {
        [Ok(min), Ok(max)] if min < max => Ok([min, max]),
        _ => element.padded("range", [0.0; 2]),
    }
}
