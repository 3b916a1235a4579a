//! A URDF joint: its origin, and at most one channel. Radians become degrees here.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::values::{Origin, child, number, required, vector};
use crate::figure::{Channel, Motion, Node, NodeBuilder, Transform, UnknownName};
use crate::file::Diagnostic;
use crate::file::xml::Element;
use crate::format::Loader;

const TYPES: [&str; 6] = [
    "revolute",
    "continuous",
    "prismatic",
    "fixed",
    "floating",
    "planar",
];

/// How a type of joint moves.
struct JointType {
    channel: &'static str,
    motion: Motion,
    /// The factor from the file's unit to the channel's.
    unit: f64,
    is_limited: bool,
}

impl JointType {
    fn of(joint: Element<'_>) -> Result<Option<Self>, Diagnostic> {
        let rotation = |is_limited| Self {
            channel: "angle",
            motion: Motion::Rotate,
            unit: 1f64.to_degrees(),
            is_limited,
        };
        Ok(match required(joint, "type")?.trim_ascii() {
            "revolute" => Some(rotation(true)),
            "continuous" => Some(rotation(false)),
            "prismatic" => Some(Self {
                channel: "slide",
                motion: Motion::Translate,
                unit: 1.0,
                is_limited: true,
            }),
            still if TYPES.contains(&still) => None,
            unknown => {
                let UnknownName { cause, cure } = UnknownName::among("joint type", unknown, TYPES);
                return Err(joint.fault_in("type", cause, cure));
            }
        })
    }
}

pub(super) struct UrdfJoint<'a> {
    pub(super) element: Element<'a>,
    pub(super) name: &'a str,
}

impl UrdfJoint<'_> {
    /// `others` holds every joint of the robot, by name.
    pub(super) fn node(
        &self,
        others: &HashMap<&str, Element<'_>>,
        loader: &mut Loader,
    ) -> Result<NodeBuilder, Diagnostic> {
        let (mut node, origin) = (Node::joint(self.name), Origin::of(self.element)?);
        node = Transform::translations(origin.xyz).fold(node, NodeBuilder::place);
        for axis in (0..3).rev().filter(|&axis| origin.rpy[axis] != 0.0) {
            node = node.rotate(
                (origin.rpy[axis].to_degrees() % 360.0) as f32,
                Vec3::AXES[axis],
            );
        }
        let Some(joint_type) = JointType::of(self.element)? else {
            return Ok(node);
        };
        let mut channel = Channel::new(joint_type.channel, joint_type.motion, self.axis(loader)?);
        if joint_type.is_limited
            && let Some([lower, upper]) = self.limits(loader)?
        {
            channel = channel.with_limits(lower * joint_type.unit, upper * joint_type.unit);
        }
        if let Some(mimic) = child(self.element, "mimic") {
            let multiplier = number(mimic, "multiplier")?.unwrap_or(1.0);
            let offset = number(mimic, "offset")?.unwrap_or(0.0);
            let leader = mimic.attribute("joint").unwrap_or_default();
            match others
                .get(leader)
                .map(|&leader| JointType::of(leader))
                .transpose()?
            {
                Some(Some(leads)) => {
                    let multiplier = multiplier * (joint_type.unit / leads.unit);
                    channel = channel.following(
                        leader,
                        leads.channel,
                        multiplier,
                        offset * joint_type.unit,
                    );
                }
                Some(None) => self.warn(
                    mimic,
                    &format!("mimics \"{leader}\", which cannot move"),
                    "it moves on its own",
                    loader,
                ),
                None => self.warn(
                    mimic,
                    &format!("mimics \"{leader}\", which is not defined"),
                    "it moves on its own",
                    loader,
                ),
            }
        }
        Ok(node.channel(channel))
    }

    fn axis(&self, loader: &mut Loader) -> Result<Vec3, Diagnostic> {
        let Some(element) = child(self.element, "axis") else {
            return Ok(Vec3::X);
        };
        let axis = vector(element, "xyz")?.unwrap_or(DVec3::X).try_normalize();
        if axis.is_none() {
            self.warn(element, "has an axis of no length", "+X is used", loader);
        }
        Ok(axis.unwrap_or(DVec3::X).as_vec3())
    }

    fn limits(&self, loader: &mut Loader) -> Result<Option<[f64; 2]>, Diagnostic> {
        let Some(limit) = child(self.element, "limit") else {
            self.warn(self.element, "has no limit", "it is left unlimited", loader);
            return Ok(None);
        };
        let (lower, upper) = (
            number(limit, "lower")?.unwrap_or(0.0),
            number(limit, "upper")?.unwrap_or(0.0),
        );
        if lower > upper {
            let fault = format!("has its limits reversed, with lower {lower} above upper {upper}");
            self.warn(limit, &fault, "it stays at upper; swap them", loader);
        } else if lower == upper && child(self.element, "mimic").is_none() {
            let fault = format!("cannot move: its lower and upper limits are both {lower}");
            self.warn(
                limit,
                &fault,
                "give it a range, or make it continuous or fixed",
                loader,
            );
        }
        Ok(Some([lower.min(upper), upper]))
    }

    fn warn(&self, place: Element<'_>, fault: &str, cure: &str, loader: &mut Loader) {
        loader.warn(|| place.fault(format!("the joint \"{}\" {fault}", self.name), cure));
    }
}
