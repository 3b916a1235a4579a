//! Motion that is worked out: reaching, retargeting, and edits such as mirroring and looping.

mod baked;
mod chain;
mod edit;
mod footing;
mod jacobian;
mod least_squares;
mod mixer;
mod range;
mod reach;
mod retarget;
mod root;
mod solver;
mod task;
mod transfer;

pub use edit::Edit;
pub(crate) use edit::{Edited, close_loop, in_place, join, lock_feet, mirror, mirrored_pose};
pub(crate) use reach::{Goal, reach, reach_with_restarts};
pub use retarget::{JointPair, Retargeting};
pub(crate) use retarget::{Matching, Subject};
