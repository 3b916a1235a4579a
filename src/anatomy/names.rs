//! Which part of a body a joint's name stands for. This is the only list of such words. They are
//! English, and the Japanese of MikuMikuDance's skeleton.

use std::collections::HashMap;

use crate::figure::{Figure, Node, NodeId};

/// A part of a body that can be recognised from a joint's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyPart {
    /// A root that only marks the origin or the floor.
    Marker,
    /// A prop, a control, a marker, or something that only swings, such as hair. It is not drawn.
    Helper,
    /// A joint within a limb that only spreads its twist.
    Twist,
    Hips,
    Head,
    /// A joint below the head that needs no shape of its own.
    Face,
    /// An ear or a horn.
    Ear,
    Tail,
    /// Any part of the trunk or of a limb, short of the hand or the foot.
    Limb,
    Spine,
    Neck,
    Collar,
    UpperArm,
    Forearm,
    Thigh,
    Shin,
    Wrist,
    Hand,
    /// The ankle, or any joint below it.
    Foot,
    Toe,
    /// A joint of one particular finger.
    Finger,
    /// A joint that moves all the fingers of a hand together.
    Fingers,
    Thumb,
    /// A node that only marks where a bone ends.
    Tip,
}

/// The number of fingers on a hand, with the thumb.
pub(crate) const FINGERS: usize = 5;

impl BodyPart {
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Marker => &[
                "root",
                "reference",
                "origin",
                "world",
                "armature",
                "全ての親",
                "センター",
            ],
            Self::Hips => &["hip", "pelvis", "腰"],
            Self::Helper => &[
                "footstep",
                "weapon",
                "sword",
                "shield",
                "rifle",
                "camera",
                "target",
                "helper",
                "dummy",
                "marker",
                "attach",
                "socket",
                "locator",
                "trajectory",
                "hair",
                "skirt",
                "breast",
                "pectoral",
                "latissimus",
                "ＩＫ",
                "ダミー",
                "髪",
                "スカート",
            ],
            Self::Twist => &["twist", "roll", "捩"],
            Self::Face => &[
                "eye", "jaw", "top", "nub", "face", "lip", "brow", "tongue", "目",
            ],
            Self::Ear => &["horn", "antler"],
            Self::Tail => &["tail"],
            Self::Limb => &[
                "spine", "chest", "neck", "arm", "elbow", "leg", "thigh", "knee", "shin", "calf",
                "半身", "腕", "ひじ", "ひざ",
            ],
            Self::Spine => &["spine"],
            Self::Neck => &["neck", "首"],
            Self::Collar => &["collar", "clavicle"],
            Self::UpperArm => &["upperarm", "upper_arm", "uparm", "shldr", "humerus"],
            Self::Forearm => &[
                "forearm",
                "lowerarm",
                "lower_arm",
                "loarm",
                "elbow",
                "radius",
                "ひじ",
            ],
            Self::Thigh => &["thigh", "upleg", "upperleg", "upper_leg", "femur"],
            Self::Shin => &[
                "knee",
                "shin",
                "calf",
                "tibia",
                "lowerleg",
                "lower_leg",
                "loleg",
                "ひざ",
            ],
            Self::Tip => &["end", "nub", "tip"],
            Self::Wrist => &["wrist", "手首"],
            Self::Hand => &["hand"],
            Self::Thumb => &["thumb", "親指"],
            Self::Head => &["head", "skull", "頭"],
            Self::Foot => &["foot", "ankle", "toe", "足首", "つま先"],
            Self::Toe => &["toe", "つま先"],
            Self::Finger => &[
                "thumb", "index", "middle", "mid1", "mid2", "mid3", "ring", "pinky", "little", "指",
            ],
            Self::Fingers => &["finger"],
        }
    }

    /// Words so short that they count only on their own: `ik` is in `foot_ik`, but not in `spike`.
    fn short_words(self) -> &'static [&'static str] {
        match self {
            Self::Helper => &[
                "prop", "props", "gun", "cam", "ik", "pole", "ctrl", "null", "bust", "pec", "scap",
            ],
            Self::Ear => &["ear"],
            _ => &[],
        }
    }

    /// Whether the name of `node` contains a word for this part.
    pub(super) fn matches(self, node: &Node) -> bool {
        self.is_in(without_namespace(node))
    }

    pub(super) fn is_in(self, name: &str) -> bool {
        let lower = name.to_ascii_lowercase();
        let is_named = self.words().iter().any(|word| lower.contains(word))
            || self.short_words().iter().any(|word| has_word(name, word));
        // 3ds Max's "Footsteps" marks the floor, and is not a foot.
        is_named && (self == Self::Helper || !lower.contains("footstep"))
    }
}

/// Which finger `node` is named as part of, counted from the thumb.
pub(super) fn finger_number(node: &Node) -> Option<usize> {
    const WORDS: [&[&str]; FINGERS] = [
        &["thumb", "finger0", "親指"],
        &["index", "finger1", "人指"],
        &["mid", "finger2", "中指"],
        &["ring", "finger3", "薬指"],
        &["pinky", "little", "finger4", "小指"],
    ];
    let name = without_namespace(node).to_ascii_lowercase();
    // 3ds Max only numbers its fingers. A word says more than a number does.
    let named = |is_number: bool| {
        let fits = |word: &&str| word.starts_with("finger") == is_number && name.contains(word);
        WORDS.iter().rposition(|words| words.iter().any(fits))
    };
    named(false).or_else(|| named(true))
}

/// Each node's name in lower case, without separators or a prefix that most nodes share, so that
/// figures with the same skeleton have the same ones.
pub(crate) fn plain_names(figure: &Figure) -> Vec<String> {
    let plain = |name: &str| {
        name.to_lowercase()
            .replace(|own: char| !own.is_alphanumeric(), "")
    };
    own_names(figure).into_iter().map(plain).collect()
}

/// Each node's name, without a prefix that most of them share. That is the character's name, and in
/// `Swordsman_Hips` or `Armature_Head` it says nothing about the joint.
pub(super) fn own_names(figure: &Figure) -> Vec<&str> {
    let names: Vec<&str> = figure.nodes().iter().map(without_namespace).collect();
    let mut sorted = names.clone();
    sorted.sort_unstable();
    // What these two share, all between them share.
    let (low, high) = (
        sorted[sorted.len() / 8],
        sorted[sorted.len() - 1 - sorted.len() / 8],
    );
    let shared = low
        .bytes()
        .zip(high.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let length = (0..=shared).rfind(|&at| low.is_char_boundary(at) && is_word_break(low, at));
    let prefix = &low[..length.unwrap_or(0)];
    let has_a_word = |rest: &&str| rest.contains(char::is_alphabetic);
    names
        .into_iter()
        .map(|name| name.strip_prefix(prefix).filter(has_a_word).unwrap_or(name))
        .collect()
}

/// Whether a word can start or end at this byte: at a capital, or next to what is not a letter.
fn is_word_break(name: &str, at: usize) -> bool {
    let letters = name.as_bytes();
    match (
        at.checked_sub(1).map(|before| letters[before]),
        letters.get(at),
    ) {
        (Some(before), Some(after)) => {
            !before.is_ascii_alphabetic()
                || !after.is_ascii_alphabetic()
                || before.is_ascii_lowercase() && after.is_ascii_uppercase()
        }
        _ => true,
    }
}

/// Whether `word` stands on its own in `name`.
fn has_word(name: &str, word: &str) -> bool {
    let mut places = name.as_bytes().windows(word.len()).enumerate();
    places.any(|(at, own)| {
        own.eq_ignore_ascii_case(word.as_bytes())
            && is_word_break(name, at)
            && is_word_break(name, at + word.len())
    })
}

/// Each node that is named for the left side, with its counterpart on the right.
pub(crate) fn mirror_pairs(figure: &Figure) -> Vec<[NodeId; 2]> {
    let names: Vec<String> = figure
        .nodes()
        .iter()
        .map(|node| node.name().to_ascii_lowercase())
        .collect();
    let nodes = || {
        names
            .iter()
            .map(String::as_str)
            .zip(figure.nodes().iter().map(Node::id))
    };
    let by_name: HashMap<&str, NodeId> = nodes().collect();
    // Some exporters number every node, as in `LeftArm_09` and `RightArm_033`.
    let mut unnumbered = HashMap::<&str, Option<NodeId>>::new();
    for (name, id) in nodes() {
        let entry = unnumbered.entry(without_number(name));
        entry.and_modify(|own| *own = None).or_insert(Some(id));
    }
    let mirror_pair = |(name, left): (&str, NodeId)| {
        // Each performer may have a namespace of their own.
        let (namespace, own) = name.split_at(name.len() - without_namespace(&figure[left]).len());
        let others = || names_for_right(own).map(|other| format!("{namespace}{other}"));
        let right = others().find_map(|other| by_name.get(other.as_str()).copied());
        let but_for_number = || {
            unnumbered[without_number(name)]?;
            others().find_map(|other| *unnumbered.get(without_number(&other))?)
        };
        Some([left, right.or_else(but_for_number)?])
    };
    nodes().filter_map(mirror_pair).collect()
}

/// `name` without an ending such as `_09`.
fn without_number(name: &str) -> &str {
    let stem = name.trim_end_matches(|own: char| own.is_ascii_digit());
    stem.strip_suffix('_').unwrap_or(name)
}

/// Whether `right` is the name on the right side for what is called `left` on the left.
pub(crate) fn mirrored_name(left: &str, right: &str) -> bool {
    names_for_right(&left.to_ascii_lowercase()).any(|own| own.eq_ignore_ascii_case(right))
}

/// What the counterpart of something on the left may be called, given its `name` in lower case.
fn names_for_right(name: &str) -> impl Iterator<Item = String> {
    let spelt_out = [("left", "right"), ("左", "右")]
        .into_iter()
        .filter(|(left, _)| name.contains(left))
        .map(|(left, right)| name.replace(left, right));
    let by_letter = name.match_indices('l').take(4).filter_map(|(at, _)| {
        let (before, after) = (&name[..at], &name[at + 1..]);
        // A quadruped's legs are often called FL and FR.
        let is_second_letter = at == 1 && !after.starts_with(char::is_alphabetic);
        (!before.ends_with(char::is_alphabetic) || after.is_empty() || is_second_letter)
            .then(|| format!("{before}r{after}"))
    });
    spelt_out.chain(by_letter)
}

/// The node's name without a namespace such as `mixamorig:`.
fn without_namespace(node: &Node) -> &str {
    node.name().rsplit(':').next().unwrap_or_default()
}
