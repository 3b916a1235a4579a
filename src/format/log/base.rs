//! The headings that name a part of a free base's pose, such as `root_pos_x` or `base.qw`.

use super::column::Coordinate;
use crate::figure::{ChannelId, Figure};

/// The headings of a base's columns, for a message.
pub(super) const HEADINGS: [&str; 7] = [
    "base_x", "base_y", "base_z", "base_qx", "base_qy", "base_qz", "base_qw",
];

/// The channels of the figure's base joint: x, y, z, yaw, pitch and roll.
pub(super) fn channels(figure: &Figure) -> Option<[ChannelId; 6]> {
    Vec::from_iter(figure[figure.base_joint()?].channels())
        .try_into()
        .ok()
}

/// What the lower-case `heading` names, given the base's [`channels`]. A quaternion's components are
/// numbered as x, y, z, w.
pub(super) fn coordinate(heading: &str, channels: [ChannelId; 6]) -> Option<Coordinate> {
    let joined = heading.replace(['_', '.', '/'], "");
    let rest = ["root", "base", "floatingbase"]
        .iter()
        .find_map(|start| joined.strip_prefix(start))?;
    let [_, _, _, yaw, pitch, roll] = channels;
    let (word, letter) = rest.split_at_checked(rest.len().checked_sub(1)?)?;
    let axis = "xyzw".find(letter);
    Some(match (rest, word, axis) {
        ("yaw" | "rotatez", ..) => Coordinate::Channel(yaw),
        ("pitch" | "rotatey", ..) => Coordinate::Channel(pitch),
        ("roll" | "rotatex", ..) => Coordinate::Channel(roll),
        (_, "" | "pos" | "position" | "translation" | "translate", Some(axis @ ..3)) => {
            Coordinate::Channel(channels[axis])
        }
        (_, "q" | "quat" | "rot" | "rotation" | "orientation", Some(component)) => {
            Coordinate::Quaternion { yaw, component }
        }
        _ => return None,
    })
}
