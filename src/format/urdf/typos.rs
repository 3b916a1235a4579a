//! Warns about elements and attributes that are near a known name, or mean the same in another
//! format. Other unknown ones are skipped in silence, since many tools add their own.

use crate::figure::typo_for;
use crate::file::xml::Tag;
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

/// Whether `name` is an element of URDF itself.
pub(in crate::format) fn is_element(name: &str) -> bool {
    let parents = [
        "robot", "link", "joint", "visual", "inertial", "geometry", "material",
    ];
    parents
        .into_iter()
        .any(|parent| vocabulary(parent).1.contains(&name))
}

/// The `known` name that `name` was probably meant to be.
fn meant(name: &str, known: Names) -> Option<&'static str> {
    const OTHER_FORMATS: [(&str, &str); 5] = [
        ("pos", "xyz"),
        ("euler", "rpy"),
        ("min", "lower"),
        ("max", "upper"),
        ("pose", "origin"),
    ];
    let same = OTHER_FORMATS
        .iter()
        .find(|(other, own)| *other == name && known.contains(own));
    same.map(|&(_, own)| own)
        .or_else(|| typo_for(name, known.iter().copied()))
}

pub(super) fn warn(element: &Tag, loader: &mut Loader) {
    let owner = element.name();
    let (attributes, children) = vocabulary(owner);
    for name in element
        .attributes
        .iter()
        .map(|own| &*own.name)
        .filter(|name| !attributes.contains(name))
    {
        if let Some(meant) = meant(name, attributes) {
            let cause = format!("the attribute \"{name}\" of <{owner}> is unknown, and is ignored");
            loader.warn(|| element.fault_in(name, cause, format!("did you mean \"{meant}\"?")));
        }
    }
    if attributes.contains(&"xyz") && element.has_text() {
        let cause = format!("the text inside <{owner}> is ignored");
        loader.warn(|| element.fault(cause, format!("write <{owner} xyz=\"...\"/>")));
    }
    for once in ["origin", "axis", "limit", "geometry"]
        .into_iter()
        .filter(|name| children.contains(name))
    {
        if let Some(second) = element.all(once).nth(1) {
            let cause = format!("this second <{once}> in <{owner}> is ignored");
            loader.warn(|| second.fault(cause, "remove one of the two"));
        }
    }
    if let Some(second) = element.children().nth(1).filter(|_| owner == "geometry") {
        loader.warn(|| {
            second.fault(
                "this second shape in <geometry> is ignored",
                "give each shape a <geometry> of its own",
            )
        });
    }
    if let Some(origin) = element.child("origin").filter(|_| owner == "link") {
        loader.warn(|| {
            origin.fault(
                "an <origin> directly in <link> is ignored",
                "move it into the <visual>, or into the joint",
            )
        });
    }
    for child in element.children() {
        let name = child.name();
        if children.contains(&name) {
            warn(child, loader);
        } else if let Some(meant) = meant(name, children) {
            let cause = format!("the element <{name}> in <{owner}> is unknown, and is ignored");
            loader.warn(|| child.fault(cause, format!("did you mean <{meant}>?")));
        }
    }
}
