//! What retargeting matched, and how far its result is from the source.

use std::fmt;

/// A joint of the target, and the joint of the source that it follows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JointPair {
    /// The name of the target's node.
    pub target: String,
    /// The name of the source's node.
    pub source: String,
    /// What they are, such as `left knee`, or else `by name`, `by tree` or `as given`.
    pub role: String,
}

/// How one clip was carried over to another figure. It displays as one line.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Retargeting {
    /// The name of the new clip.
    pub clip: String,
    /// The joints that were matched.
    pub pairs: Vec<JointPair>,
    /// The mean angle between a bone and the source's, over the frames and the main bones.
    pub mean_degrees: f64,
    /// The largest such angle.
    pub worst_degrees: f64,
    /// The bone that has it.
    pub worst_bone: String,
    /// The frame that has it.
    pub worst_frame: u64,
    /// What was guessed, added or left out.
    pub notes: Vec<String>,
}

impl Retargeting {
    /// The cause and the cure of a warning, if the difference from the source is plain to see.
    pub(crate) fn warning(&self) -> Option<(String, &'static str)> {
        const POOR_FIT_DEGREES: f64 = 15.0;
        let cure = "it lacks the joints, the range or the speed, or else `info` shows a wrong pair";
        (self.mean_degrees > POOR_FIT_DEGREES)
            .then(|| (format!("the figure follows \"{}\" poorly", self.clip), cure))
    }
}

impl fmt::Display for Retargeting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}: bones point {:.1} degrees from the source's on average",
            self.clip, self.mean_degrees
        )?;
        if self.worst_degrees < 0.05 {
            return Ok(());
        }
        write!(
            out,
            ", and at worst {:.1} ({}, frame {})",
            self.worst_degrees, self.worst_bone, self.worst_frame
        )
    }
}
