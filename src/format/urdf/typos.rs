//! Warns about elements and attributes that are near a known name. Other unknown ones are skipped
//! in silence, since many tools add their own.

use crate::figure::typo_for;
use crate::file::xml::Element;
use crate::format::Loader;

type Names = &'static [&'static str];

/// The attributes and the children that an element may have.
fn vocabulary(element: &str) -> (Names, Names) {
    match element {
        "robot" => (
            &["name", "version"],
            &[
                "link",
                "joint",
                "material",
                "gazebo",
                "transmission",
                "sensor",
            ],
        ),
        "link" => (
            &["name", "type"],
            &["visual", "collision", "inertial", "contact"],
        ),
        "joint" => (
            &["name", "type"],
            &[
                "origin",
                "parent",
                "child",
                "axis",
                "limit",
                "mimic",
                "dynamics",
                "calibration",
                "safety_controller",
            ],
        ),
        "visual" | "collision" => (&["name"], &["origin", "geometry", "material"]),
        "inertial" => (&[], &["origin", "mass", "inertia"]),
        "geometry" => (&[], &["box", "cylinder", "capsule", "sphere", "mesh"]),
        "material" => (&["name"], &["color", "texture"]),
        "origin" => (&["xyz", "rpy", "quat_xyzw"], &[]),
        "axis" => (&["xyz"], &[]),
        "limit" => (
            &[
                "lower",
                "upper",
                "effort",
                "velocity",
                "acceleration",
                "deceleration",
                "jerk",
            ],
            &[],
        ),
        "mimic" => (&["joint", "multiplier", "offset"], &[]),
        "box" => (&["size"], &[]),
        "cylinder" | "capsule" | "sphere" => (&["radius", "length"], &[]),
        "mesh" | "texture" => (&["filename", "scale"], &[]),
        "color" => (&["rgba"], &[]),
        _ => (&[], &[]),
    }
}

pub(super) fn warn(element: Element<'_>, loader: &mut Loader) {
    let owner = element.qualified_name();
    let (attributes, children) = vocabulary(owner);
    for name in element
        .attribute_names()
        .filter(|name| !attributes.contains(name))
    {
        if let Some(meant) = typo_for(name, attributes.iter().copied()) {
            let cause = format!("the attribute \"{name}\" of <{owner}> is unknown, and is ignored");
            loader.warn(|| element.fault_in(name, cause, format!("did you mean \"{meant}\"?")));
        }
    }
    for child in element.children() {
        let name = child.qualified_name();
        if children.contains(&name) {
            warn(child, loader);
        } else if let Some(meant) = typo_for(name, children.iter().copied()) {
            let cause = format!("the element <{name}> in <{owner}> is unknown, and is ignored");
            loader.warn(|| child.fault(cause, format!("did you mean <{meant}>?")));
        }
    }
}
