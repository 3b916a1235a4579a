//! A URDF joint: its origin, and at most one channel. Radians become degrees here.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::values::{Origin, vector};
use crate::figure::{
    Channel, ColumnOrder, Mechanics, Motion, Node, NodeBuilder, OptionalChannels, Transform,
    UnknownName,
};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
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
    fn of(joint: &Tag) -> Result<Option<Self>, Diagnostic> {
        let rotation = |is_limited| Self {
            channel: "angle",
            motion: Motion::Rotate,
            unit: 1f64.to_degrees(),
            is_limited,
        };
        Ok(match joint.required("type")?.trim_ascii() {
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
    pub(super) element: &'a Tag,
    pub(super) name: &'a str,
    /// Its place among the joints of the file.
    pub(super) rank: usize,
}

impl UrdfJoint<'_> {
    /// `others` holds every joint of the robot, by name.
    pub(super) fn node(
        &self,
        others: &HashMap<&str, &Tag>,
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
        let optional_channels = match self.element.required("type")?.trim_ascii() {
            "floating" => Some(OptionalChannels::Floating),
            // Until it is driven the axis means nothing, so a faulty one is no error.
            "planar" => Some(OptionalChannels::Planar(
                self.written_axis().ok().flatten().unwrap_or(Vec3::X),
            )),
            _ => None,
        };
        node = node.mechanics(Mechanics {
            column_order: Some(ColumnOrder::Rank(self.rank)),
            optional_channels,
            ..Mechanics::default()
        });
        let Some(joint_type) = JointType::of(self.element)? else {
            return Ok(node);
        };
        let mut channel = Channel::new(joint_type.channel, joint_type.motion, self.axis(loader)?);
        if joint_type.is_limited
            && let Some([lower, upper]) = self.limits(loader)?
        {
            channel = channel.with_limits(lower * joint_type.unit, upper * joint_type.unit);
        }
        let velocity = self
            .element
            .child("limit")
            .and_then(|limit| limit.number("velocity").ok()?);
        if let Some(velocity) = velocity.filter(|&velocity| velocity > 0.0) {
            channel = channel.with_max_speed(velocity * joint_type.unit);
        }
        if let Some(mimic) = self.element.child("mimic") {
            let multiplier = mimic.number("multiplier")?.unwrap_or(1.0);
            let offset = mimic.number("offset")?.unwrap_or(0.0);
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

    /// The unit axis, unless it has no length.
    fn written_axis(&self) -> Result<Option<Vec3>, Diagnostic> {
        let written = self
            .element
            .child("axis")
            .map_or(Ok(None), |axis| vector(axis, "xyz"))?;
        Ok(written
            .unwrap_or(DVec3::X)
            .try_normalize()
            .map(|axis| axis.as_vec3()))
    }

    fn axis(&self, loader: &mut Loader) -> Result<Vec3, Diagnostic> {
        let axis = self.written_axis()?;
        if let (None, Some(element)) = (axis, self.element.child("axis")) {
            self.warn(element, "has an axis of no length", "+X is used", loader);
        }
        Ok(axis.unwrap_or(Vec3::X))
    }

    fn limits(&self, loader: &mut Loader) -> Result<Option<[f64; 2]>, Diagnostic> {
        let Some(limit) = self.element.child("limit") else {
            self.warn(self.element, "has no limit", "it is left unlimited", loader);
            return Ok(None);
        };
        let (lower, upper) = (
            limit.number("lower")?.unwrap_or(0.0),
            limit.number("upper")?.unwrap_or(0.0),
        );
        if lower > upper {
            let fault = format!("has its limits reversed, with lower {lower} above upper {upper}");
            self.warn(limit, &fault, "it stays at upper; swap them", loader);
        } else if lower == upper && self.element.child("mimic").is_none() {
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

    fn warn(&self, place: &Tag, fault: &str, cure: &str, loader: &mut Loader) {
        loader.warn(|| place.fault(format!("the joint \"{}\" {fault}", self.name), cure));
    }
}
