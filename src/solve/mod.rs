//! Inverse kinematics: poses that are computed to bring a node to a point, and perhaps an orientation.

mod chain;
mod goal;
mod reach;

pub(crate) use goal::Goal;
pub(crate) use reach::{reach, reach_with_restarts};
