//! Which part of a body a joint's name stands for. This is the only list of such words.

use crate::figure::Node;

/// A part of a body that can be recognised from a joint's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyPart {
    /// A root that only marks the origin or the floor.
    Marker,
    Hips,
    Neck,
    Head,
    /// The ankle, or any joint below it.
    Foot,
    Toe,
    /// A joint of one particular finger.
    Finger,
    /// A joint that moves all the fingers of a hand together.
    Fingers,
}

impl BodyPart {
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Marker => &["root", "reference", "origin", "world", "armature"],
            Self::Hips => &["hip", "pelvis"],
            Self::Neck => &["neck"],
            Self::Head => &["head", "skull"],
            Self::Foot => &["foot", "ankle", "toe"],
            Self::Toe => &["toe"],
            Self::Finger => &[
                "thumb", "index", "middle", "mid1", "mid2", "mid3", "ring", "pinky", "little",
            ],
            Self::Fingers => &["finger"],
        }
    }

    /// Whether the name of `node` contains a word for this part.
    pub(super) fn matches(self, node: &Node) -> bool {
        let name = plain_name(node);
        // 3ds Max's "Footsteps" marks the floor, and is no part of the body.
        self.words().iter().any(|word| name.contains(word)) && !name.contains("footstep")
    }
}

/// The node's name in lower case, and without a namespace such as `mixamorig:`.
pub(super) fn plain_name(node: &Node) -> String {
    node.name()
        .rsplit(':')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}
