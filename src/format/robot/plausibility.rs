//! Tests of whether a description's numbers can be meant as they are written.

use std::f64::consts::PI;

use glam::{DMat3, DVec3};

use super::DefectKind;
use crate::figure::{Figure, Inertia};
use crate::file::xml::Tag;
use crate::format::Loader;
use crate::shape::{Bounds, Shape};

/// The symmetric tensor with the diagonal `xx, yy, zz` and the other entries `xy, xz, yz`.
pub(in crate::format) fn tensor([xx, yy, zz, xy, xz, yz]: [f64; 6]) -> DMat3 {
    DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz])
}

/// The mass in an `attribute` of `tag`, unless it is missing or unusable.
pub(in crate::format) fn mass(
    tag: &Tag,
    attribute: &str,
    owner: &str,
    loader: &mut Loader,
) -> Option<f64> {
    let text = tag.attribute(attribute).unwrap_or_default();
    let fault = match text.trim().parse::<f64>() {
        Ok(mass) if mass.is_finite() && mass >= 0.0 => return Some(mass),
        Ok(mass) if mass.is_finite() => format!("is negative: {mass}"),
        _ => format!("is not a number: \"{text}\""),
    };
    let cause = format!("the mass of \"{owner}\" {fault}");
    loader.defect(DefectKind::Mass, || {
        tag.fault_in(attribute, cause, "give it in kilograms, from 0 up")
    });
    None
}

/// Reports an inertia tensor that no body can have.
pub(in crate::format) fn check_inertia(tensor: DMat3, tag: &Tag, owner: &str, loader: &mut Loader) {
    /// A flat plate lies on the very edge of what is possible, and files round their numbers.
    const ROUNDING: f64 = 0.01;
    /// In kg m². CAD programs write such noise for a link that has no inertia.
    const NOISE: f64 = 1e-15;
    let mut moments = Inertia {
        mass: 1.0,
        center: DVec3::ZERO,
        tensor,
    }
    .principal()
    .1
    .to_array();
    moments.sort_by(f64::total_cmp);
    let [least, middle, most] = moments;
    let fault = if most.max(-least) < NOISE {
        return;
    } else if least < -1e-6 * most.abs() {
        "one is negative"
    } else if least + middle < (1.0 - ROUNDING) * most {
        "the largest exceeds the sum of the other two"
    } else {
        return;
    };
    loader.defect(DefectKind::Inertia, || {
        let shown = |moment: f64| if moment.abs() < 1e-9 * most.abs() { "0".to_owned() } else { format!("{moment:.3e}") };
        let [least, middle, most] = moments.map(shown);
        let cause = format!("no body can have the inertia of \"{owner}\": of its principal moments, {least}, {middle} and {most}, {fault}");
        tag.fault(cause, "work it out again, about the centre of mass")
    });
}

/// Reports a hinge's limits in radians that are more likely degrees: they allow well over two turns,
/// and are neither whole half turns nor so large that they mean "unlimited".
pub(in crate::format) fn check_radians(
    [lower, upper]: [f64; 2],
    tag: &Tag,
    joint: &str,
    loader: &mut Loader,
) {
    let largest = lower.abs().max(upper.abs());
    let half_turns = largest / PI;
    if (15.0..=720.0).contains(&largest)
        && (largest.fract() == 0.0 || (half_turns - half_turns.round()).abs() > 0.01)
    {
        let turns = (upper - lower) / (2.0 * PI);
        let cause = format!(
            "the limits of \"{joint}\", {lower} to {upper}, are read as radians, which makes {turns:.1} turns"
        );
        let cure = format!(
            "if they are degrees, write {:.4} to {:.4}",
            lower.to_radians(),
            upper.to_radians()
        );
        loader.defect(DefectKind::Limit, || tag.fault(cause, cure));
    }
}

/// Reports a hinge's limits in degrees that are more likely radians: the larger is a multiple of a
/// quarter of pi.
pub(in crate::format) fn check_degrees(
    [lower, upper]: [f64; 2],
    tag: &Tag,
    joint: &str,
    loader: &mut Loader,
) {
    let quarters = lower.abs().max(upper.abs()) / (PI / 4.0);
    if (0.9..8.1).contains(&quarters) && (quarters - quarters.round()).abs() < 0.005 {
        let cause = format!("the limits of \"{joint}\", {lower} to {upper}, are read as degrees");
        loader.defect(DefectKind::Limit, || {
            tag.fault(
                cause,
                "if they are radians, add <compiler angle=\"radian\"/>",
            )
        });
    }
}

/// Reports each of `meshes`, with its tag, that is far too large for the robot.
pub(in crate::format) fn check_sizes(
    meshes: &[(&Tag, Shape)],
    figure: &Figure,
    loader: &mut Loader,
) {
    let origins = figure
        .rest_pose()
        .world_matrices()
        .into_iter()
        .map(|matrix| matrix.w_axis.truncate());
    let span = Bounds::of(origins).map_or(0.0, |bounds| bounds.size().max_element());
    let largest = if span > 0.0 {
        (10.0 * span).max(5.0)
    } else {
        50.0
    };
    for (tag, shape) in meshes {
        if let Some(length) = shape
            .bounds()
            .map(|bounds| bounds.size().max_element())
            .filter(|&length| length > largest)
        {
            let cause =
                format!("this mesh is {length:.1} m long, and the robot's joints span {span:.2} m");
            loader.defect(DefectKind::Scale, || {
                tag.fault(
                    cause,
                    "if it is in millimetres, give it scale=\"0.001 0.001 0.001\"",
                )
            });
        }
    }
}
