//! The elements and numbers that all parts of a URDF are made of.

use glam::{DQuat, DVec3, DVec4, EulerRot};

use crate::file::Diagnostic;
use crate::file::xml::Element;

pub(super) const EXPAND: &str =
    "expand it first: pip install xacro, then xacro robot.urdf.xacro > robot.urdf";

/// The children called `name`. One with a prefix, such as `xacro:link`, is something else.
pub(super) fn children<'a>(element: Element<'a>, name: &str) -> impl Iterator<Item = Element<'a>> {
    element
        .all(name)
        .filter(move |child| child.qualified_name() == name)
}

pub(super) fn child<'a>(element: Element<'a>, name: &str) -> Option<Element<'a>> {
    children(element, name).next()
}

pub(super) fn required<'a>(element: Element<'a>, attribute: &str) -> Result<&'a str, Diagnostic> {
    element
        .attribute(attribute)
        .filter(|value| !value.is_empty())
        .ok_or_else(|| {
            element.fault(
                format!("this <{}> has no {attribute}", element.qualified_name()),
                format!("add {attribute}=\"...\""),
            )
        })
}

/// The numbers in an attribute, whose count must be one of `counts`. A missing one gives none.
pub(super) fn numbers(
    element: Element<'_>,
    attribute: &str,
    counts: &[usize],
) -> Result<Vec<f64>, Diagnostic> {
    let text = element.attribute(attribute).unwrap_or_default();
    let fault = |fault: &str, cure: &str| {
        element.fault_in(attribute, format!("{attribute}=\"{text}\" {fault}"), cure)
    };
    if text.contains("${") || text.contains("$(") {
        return Err(fault("is an xacro expression", EXPAND));
    }
    let parse = |word: &str| {
        let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| {
            fault(
                &format!("has \"{word}\" for a number"),
                "use finite numbers, with a decimal point and spaces between",
            )
        })
    };
    let numbers = text
        .split_ascii_whitespace()
        .map(parse)
        .collect::<Result<Vec<_>, _>>()?;
    if numbers.is_empty() || counts.contains(&numbers.len()) {
        return Ok(numbers);
    }
    Err(fault(
        &format!("has {} numbers", numbers.len()),
        &format!("give it {}", counts[0]),
    ))
}

pub(super) fn number(element: Element<'_>, attribute: &str) -> Result<Option<f64>, Diagnostic> {
    Ok(numbers(element, attribute, &[1])?.pop())
}

pub(super) fn vector(element: Element<'_>, attribute: &str) -> Result<Option<DVec3>, Diagnostic> {
    let numbers = numbers(element, attribute, &[3])?;
    Ok((!numbers.is_empty()).then(|| DVec3::from_slice(&numbers)))
}

/// An `origin`: `T(xyz) * Rz(yaw) * Ry(pitch) * Rx(roll)`. URDF 1.1 may give the rotation as a
/// quaternion.
#[derive(Default)]
pub(super) struct Origin {
    pub(super) xyz: DVec3,
    /// Roll, pitch and yaw, in radians.
    pub(super) rpy: DVec3,
}

impl Origin {
    pub(super) fn of(owner: Element<'_>) -> Result<Self, Diagnostic> {
        let Some(origin) = child(owner, "origin") else {
            return Ok(Self::default());
        };
        let rpy = match (
            vector(origin, "rpy")?,
            &numbers(origin, "quat_xyzw", &[4])?[..],
        ) {
            (rpy, []) => rpy.unwrap_or_default(),
            (None, xyzw) => {
                let no_length = || {
                    origin.fault_in(
                        "quat_xyzw",
                        "this quaternion has no length",
                        "for no rotation, write 0 0 0 1",
                    )
                };
                let unit = DVec4::from_slice(xyzw)
                    .try_normalize()
                    .ok_or_else(no_length)?;
                let (yaw, pitch, roll) = DQuat::from_vec4(unit).to_euler(EulerRot::ZYX);
                DVec3::new(roll, pitch, yaw)
            }
            (Some(_), _) => {
                return Err(origin.fault(
                    "this <origin> has both rpy and quat_xyzw",
                    "remove one of the two",
                ));
            }
        };
        Ok(Self {
            xyz: vector(origin, "xyz")?.unwrap_or_default(),
            rpy,
        })
    }
}
