//! What only a simulator reads: collision shapes, inertias, and limits on effort and velocity.

use glam::DVec3;

use super::geometry::Geometries;
use super::values::Origin;
use crate::figure::{Inertia, Mechanics};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::format::Loader;
use crate::format::robot::{DefectKind, plausibility};

/// The collision shapes and the inertia of `link`. A faulty one is left out, as a defect.
pub(super) fn of_link<'a>(
    link: &'a Tag,
    collisions: &mut Geometries<'a>,
    loader: &mut Loader,
) -> Mechanics {
    let mut mechanics = Mechanics::default();
    for collision in link.all("collision") {
        match check_signs(collision).and_then(|()| collisions.shape(collision, loader)) {
            Ok(shape) => mechanics.collision_shapes.extend(shape),
            Err(error) => loader.defect(DefectKind::Collision, || error),
        }
    }
    if let Some(inertial) = link.child("inertial") {
        match inertia(inertial, link.attribute("name").unwrap_or_default(), loader) {
            Ok(inertia) => mechanics.inertia = inertia,
            Err(error) => loader.defect(DefectKind::Inertia, || error),
        }
    }
    mechanics
}

fn check_signs(collision: &Tag) -> Result<(), Diagnostic> {
    for shape in collision.all("geometry").flat_map(Tag::children) {
        for attribute in ["size", "radius", "length"] {
            if shape
                .numbers(attribute, &[])?
                .iter()
                .any(|&number| number < 0.0)
            {
                let cause = format!(
                    "the {attribute} of this collision <{}> is negative",
                    shape.name
                );
                return Err(shape.fault_in(attribute, cause, "remove the minus sign"));
            }
        }
    }
    Ok(())
}

fn inertia(inertial: &Tag, link: &str, loader: &mut Loader) -> Result<Option<Inertia>, Diagnostic> {
    let lacks = |child: &str, example: &str| {
        inertial.fault(
            format!("the <inertial> of \"{link}\" has no <{child}>"),
            format!("add <{child} {example}/>"),
        )
    };
    let mass = inertial
        .child("mass")
        .map(|mass| plausibility::mass(mass, "value", link, loader));
    if mass.is_none() {
        loader.defect(DefectKind::Mass, || lacks("mass", "value=\"...\""));
    }
    let written = inertial
        .child("inertia")
        .ok_or_else(|| lacks("inertia", "ixx=\"...\" ..."))?;
    let mut entries = [0.0; 6];
    for (entry, name) in entries
        .iter_mut()
        .zip(["ixx", "iyy", "izz", "ixy", "ixz", "iyz"])
    {
        written.required(name)?;
        *entry = written.number(name)?.unwrap_or_default();
    }
    let (tensor, origin) = (plausibility::tensor(entries), Origin::of(inertial)?);
    plausibility::check_inertia(tensor, written, link, loader);
    let body = mass
        .flatten()
        .filter(|&mass| mass > 0.0)
        .map(|mass| Inertia {
            mass,
            center: DVec3::ZERO,
            tensor,
        });
    Ok(body.map(|body| body.placed(origin.rotation(), origin.xyz)))
}

/// Reports limits that urdfdom refuses, or that seem to be in degrees.
pub(super) fn check_limits(robot: &Tag, loader: &mut Loader) {
    // From version 1.2 on, a missing effort or velocity means "unlimited".
    let version = robot.number("version").ok().flatten().unwrap_or(1.0);
    for (joint, limit) in robot
        .all("joint")
        .filter_map(|joint| Some((joint, joint.child("limit")?)))
    {
        let name = joint.attribute("name").unwrap_or_default();
        let is_lacking = |attribute: &&str| match limit.number(attribute) {
            Ok(number) => number.is_none() && version < 1.2,
            Err(_) => limit
                .attribute(attribute)
                .is_some_and(|text| text.trim().parse::<f64>().is_err()),
        };
        let lacking: Vec<&str> = ["effort", "velocity"]
            .into_iter()
            .filter(is_lacking)
            .collect();
        if !lacking.is_empty() {
            let cause = format!(
                "the <limit> of \"{name}\" has no number for {}, so ROS refuses the file",
                lacking.join(" or ")
            );
            loader.defect(DefectKind::Limit, || {
                limit.fault(cause, "give it effort=\"...\" and velocity=\"...\"")
            });
        }
        let limits = ["lower", "upper"].map(|end| limit.number(end).ok().flatten().unwrap_or(0.0));
        if joint.attribute("type").map(str::trim_ascii) == Some("revolute") {
            plausibility::check_radians(limits, limit, name, loader);
        }
    }
}
