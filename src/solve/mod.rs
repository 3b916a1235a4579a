//! Inverse kinematics: poses that are computed to bring a node to a point.

mod chain;
mod reach;

pub(crate) use reach::{reach, reach_with_restarts};
