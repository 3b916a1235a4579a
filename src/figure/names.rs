//! Finds nodes and channels by name, and suggests a correction for a misspelt name.

use std::fmt;

use super::{ChannelId, Figure, NodeId};

/// A name that was not found. Its message suggests names that do exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    pub(crate) cause: String,
    pub(crate) cure: String,
}

impl UnknownName {
    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn cure(&self) -> &str {
        &self.cure
    }

    /// The error for when no `kind` is called `name` among the `known` ones.
    pub(crate) fn among<S: AsRef<str>>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        const LISTED: usize = 12;
        let known: Vec<S> = known.into_iter().collect();
        let known = || known.iter().map(AsRef::as_ref);
        let listed = known().take(LISTED).collect::<Vec<_>>().join(", ");
        let cure = match (nearest_name(name, known()), known().count()) {
            (Some(nearest), _) => format!("did you mean \"{nearest}\"?"),
            (None, 0) => "there are none to choose from".to_owned(),
            (None, ..=LISTED) => format!("choose from {listed}"),
            (None, count) => format!("choose from {listed} and {} more", count - LISTED),
        };
        Self {
            cause: format!("there is no {kind} \"{name}\""),
            cure,
        }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.cause, self.cure)
    }
}

impl std::error::Error for UnknownName {}

/// The known name that `name` is most likely a typo for.
pub(crate) fn nearest_name<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Edit distance takes quadratic time, and no one misspells a name this long.
    const LONGEST: usize = 200;
    let (name, allowed) = (name.to_lowercase(), name.len().div_ceil(3));
    let plausible = known
        .into_iter()
        .filter(|other| other.len() <= LONGEST && other.len().abs_diff(name.len()) <= allowed);
    let scored = plausible
        .take(100_000)
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other));
    let close = scored.filter(|&(edits, _)| edits <= allowed && edits < name.len());
    close
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, other)| other)
}

/// As [`nearest_name`], but for a name that may be right as it is, so it must be nearer: one edit
/// in a short name, or two in a long one.
pub(crate) fn typo_for<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let allowed = if name.len() < 8 { 1 } else { 2 };
    nearest_name(name, known)
        .filter(|near| strsim::osa_distance(&name.to_lowercase(), near) <= allowed)
}

/// Whether `name` matches `pattern`, in which each `*` stands for any run of characters.
pub(crate) fn matches_pattern(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = name
        .strip_prefix(start)
        .and_then(|rest| rest.strip_suffix(end));

    inside.is_some_and(|inside| {
        let mut pieces = middle.split('*');
        pieces
            .try_fold(inside, |rest, piece| Some(rest.split_once(piece)?.1))
            .is_some()
    })
}

impl Figure {
    /// The nodes whose names match `pattern`, in which `*` stands for any run of characters. If a
    /// node has exactly that name, it is the only one returned.
    ///
    /// # Errors
    /// If no name matches.
    pub fn find_nodes(&self, pattern: &str) -> Result<Vec<NodeId>, UnknownName> {
        match self.nodes_matching(pattern) {
            none if none.is_empty() => self.find_node(pattern).map(|node| vec![node]),
            nodes => Ok(nodes),
        }
    }

    /// As `find_nodes`, without the cost of building an error message.
    pub(crate) fn nodes_matching(&self, pattern: &str) -> Vec<NodeId> {
        if let Some(node) = self.node_named(pattern) {
            return vec![node];
        }
        let matching = self
            .nodes()
            .iter()
            .filter(|node| matches_pattern(pattern, node.name()));
        matching.map(|node| node.id()).collect()
    }

    /// The node called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn find_node(&self, name: &str) -> Result<NodeId, UnknownName> {
        let names = self.nodes().iter().map(|node| node.name());
        self.node_named(name)
            .ok_or_else(|| UnknownName::among("node", name, names))
    }

    /// The channel called `joint.channel`. A joint of one channel needs only its own name. Names
    /// may contain dots: the whole of `name` is tried as a joint first, and otherwise it is split
    /// at the last dot.
    ///
    /// # Errors
    /// If there is no such joint or channel, or the joint has several and none is named.
    pub fn find_channel(&self, name: &str) -> Result<ChannelId, UnknownName> {
        self.channel_named(name).ok_or_else(|| {
            let (joint, channel) = name.rsplit_once('.').unwrap_or((name, ""));
            let Some(node) = self.node_named(name).or(self.node_named(joint)) else {
                let joints = self
                    .nodes()
                    .iter()
                    .filter(|node| node.all_channels().len() > 0);
                let ends_in_channel = self
                    .channel_list()
                    .iter()
                    .any(|known| known.name() == channel);
                return UnknownName::among(
                    "joint",
                    if ends_in_channel { joint } else { name },
                    joints.map(|node| node.name()),
                );
            };
            let choices: Vec<String> = self[node]
                .all_channels()
                .map(|id| self.channel_name(id))
                .collect();
            let cure = match choices.as_slice() {
                [] => format!(
                    "\"{}\" does not move; name a joint that has channels",
                    self[node].name()
                ),
                choices => format!("choose from {}", choices.join(", ")),
            };
            UnknownName {
                cause: format!("there is no channel \"{name}\""),
                cure,
            }
        })
    }

    /// The full name of a channel, `joint.channel`.
    pub fn channel_name(&self, channel: ChannelId) -> String {
        format!(
            "{}.{}",
            self[self.joint_of(channel)].name(),
            self[channel].name()
        )
    }

    /// As `find_node`, without the cost of building an error message.
    pub(crate) fn node_named(&self, name: &str) -> Option<NodeId> {
        self.tree.by_name.get(name).copied()
    }

    /// As `find_channel`, without the cost of building an error message.
    pub(crate) fn channel_named(&self, name: &str) -> Option<ChannelId> {
        let whole = self.node_named(name).map(|node| self[node].all_channels());
        whole
            .filter(|channels| channels.len() == 1)
            .and_then(|mut channels| channels.next())
            .or_else(|| {
                let (joint, channel) = name.rsplit_once('.')?;
                self.channel_on(self.node_named(joint)?, channel)
            })
    }

    pub(crate) fn channel_on(&self, joint: NodeId, name: &str) -> Option<ChannelId> {
        self[joint]
            .all_channels()
            .find(|&id| self[id].name() == name)
    }
}
