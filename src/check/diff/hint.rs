//! What can still be said of a wrong matrix when no mistake in the traversal explains it.

use glam::{DMat3, DMat4, DVec3};

use super::calls::{Operation, PreciseCall, product};
use super::frame::Frame;
use super::wording::Words;
use crate::figure::{Call, NodeId, Transform};

/// A sentence about `found_local`, the matrix from `node` to its parent, which is at `parent_to_world`.
pub(super) fn hint(
    node: NodeId,
    frame: &Frame,
    parent_to_world: DMat4,
    found_local: DMat4,
) -> Option<String> {
    let calls = &PreciseCall::all_of(node, &frame.pose);
    let (figure, expected) = (frame.pose.figure(), product(calls));
    let words = Words {
        figure,
        node,
        calls,
    };
    let is_found = |local: DMat4| {
        let [own, found] = [local, found_local].map(|local| parent_to_world * local);
        frame.limits.error_beyond_rounding(own, found) <= 1.0
    };

    let offsets = calls.iter().filter_map(|call| match call.operation {
        Operation::Translate(offset) => Some(-offset),
        _ => None,
    });
    if let Some(back) = offsets
        .rev()
        .find(|&back| is_found(expected * DMat4::from_translation(back)))
    {
        return Some(format!(
            "The matrix ends in an extra {}. A node's origin is at its pivot: the way back from there belongs to its shapes and its children.",
            translation(back)
        ));
    }

    let changed = (0..calls.len()).find_map(|index| {
        let (before, after) = (product(&calls[..index]), product(&calls[index + 1..]));
        let needed = before.inverse() * found_local * after.inverse();
        let (nearest, text) = nearest_call(calls[index].operation, needed)?;
        is_found(before * nearest * after).then(|| (words.call(index), text))
    });
    if let Some((right, wrong)) = changed {
        return Some(format!(
            "In this frame, {wrong} in place of {right} gives the matrix that was found."
        ));
    }

    (is_rotation(expected) && !is_rotation(found_local)).then(|| {
        "The matrix is not a rotation: its axes are skewed, scaled or mirrored. Check the signs of the sines in your rotation matrices.".to_owned()
    })
}

/// The matrix and the text of `operation` with the numbers that bring it nearest to `needed`.
fn nearest_call(operation: Operation, needed: DMat4) -> Option<(DMat4, String)> {
    match operation {
        Operation::Translate(_) => {
            let offset = needed.w_axis.truncate();
            Some((DMat4::from_translation(offset), translation(offset)))
        }
        Operation::Rotate(_, axis) if axis != DVec3::ZERO => {
            let across = axis.any_orthonormal_vector();
            let turned = needed.transform_vector3(across);
            let angle = across.cross(turned).dot(axis).atan2(across.dot(turned));
            let call =
                Call::Transform(Transform::Rotate(angle.to_degrees() as f32, axis.as_vec3()));
            Some((DMat4::from_axis_angle(axis, angle), format!("{call:.2}")))
        }
        _ => None,
    }
}

fn translation(offset: DVec3) -> String {
    format!(
        "{:.4}",
        Call::Transform(Transform::Translate(offset.as_vec3()))
    )
}

fn is_rotation(matrix: DMat4) -> bool {
    let axes = DMat3::from_mat4(matrix);
    (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, 0.02) && axes.determinant() > 0.0
}
