//! The text in a node's box, which is the same in SVG and in DOT.

use crate::figure::{Channel, ChannelId, Figure, Motion, Node};

/// A line of channels is wrapped at this many characters, or at the length of a longer name.
/// All nine standard channels just fit.
const WRAP_AT: usize = 26;

/// A node's name and channels, without any character that cannot be printed.
pub(super) struct Label {
    pub(super) name: String,
    /// Lines such as `rx -25..70°`, in the order of the channels.
    pub(super) channels: Vec<String>,
}

impl Label {
    pub(super) fn of(node: &Node, figure: &Figure) -> Self {
        let name = printable(node.name());
        let width = name.chars().count().max(WRAP_AT);
        let mut channels = Vec::new();

        // Neighbours that are free share a line. Every other channel starts its own.
        let is_free = |&id: &ChannelId| !figure[id].is_limited() && figure[id].leader.is_none();
        let ids: Vec<ChannelId> = node.channels().collect();
        for run in ids.chunk_by(|a, b| is_free(a) && is_free(b)) {
            let phrases = run.iter().flat_map(|&id| phrases(id, figure));
            channels.extend(wrap(phrases, " ", width));
        }

        // A face may have dozens of morph targets, so they are a list.
        if node.morphs().len() > 0 {
            channels.push("morphs:".to_owned());
            let morphs = node.morphs().map(|id| phrases(id, figure).join(" "));
            channels.extend(wrap(morphs, ", ", 2 * WRAP_AT));
        }
        Self { name, channels }
    }
}

/// What is said of a channel, in pieces that are not broken across lines.
fn phrases(id: ChannelId, figure: &Figure) -> Vec<String> {
    let channel = &figure[id];
    let (name, unit) = (printable(channel.name()), unit(channel, figure));
    // A follower takes no notice of its own limits.
    if let (Some(leader), Some(rule)) = (figure.leader_of(id), &channel.leader) {
        let mut formula = printable(&figure.channel_name(leader));
        if rule.multiplier != 1.0 {
            formula += &format!(" × {}", number(rule.multiplier));
        }
        if rule.offset != 0.0 {
            let sign = if rule.offset < 0.0 { '-' } else { '+' };
            formula += &format!(" {sign} {}{unit}", number(rule.offset.abs()));
        }
        return vec![format!("{name} follows"), formula];
    }
    let (min, max) = (channel.min(), channel.max());
    vec![match (min.is_finite(), max.is_finite()) {
        (true, true) => format!("{name} {}..{}{unit}", number(min), number(max)),
        (true, false) => format!("{name} ≥ {}{unit}", number(min)),
        (false, true) => format!("{name} ≤ {}{unit}", number(max)),
        (false, false) => name,
    }]
}

/// What follows a value of `channel`. A length has no unit unless the file gives a common one.
fn unit(channel: &Channel, figure: &Figure) -> &'static str {
    const LENGTHS: [(f64, &str); 5] = [
        (1.0, " m"),
        (0.01, " cm"),
        (0.001, " mm"),
        (0.0254, " in"),
        (0.3048, " ft"),
    ];
    match (channel.motion(), figure.meters_per_unit()) {
        (Motion::Rotate, _) => "°",
        (Motion::Translate, Some(own)) => LENGTHS
            .iter()
            .find(|(meters, _)| (own / meters - 1.0).abs() < 1e-6)
            .map_or("", |(_, symbol)| symbol),
        _ => "",
    }
}

/// `value` to four significant digits, so that a limit of 1.5708 radians reads as 90°.
fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e4 => rounded.to_string(),
        1e4..1e7 => format!("{value:.0}"),
        _ => format!("{rounded:e}"),
    }
}

/// Joins `phrases` into lines of at most `width` characters. A longer phrase has a line to itself.
fn wrap(phrases: impl Iterator<Item = String>, separator: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for phrase in phrases {
        let added = separator.len() + phrase.chars().count();
        match lines.last_mut() {
            Some(line) if line.chars().count() + added <= width => {
                line.extend([separator, &phrase]);
            }
            Some(line) => {
                line.push_str(separator.trim_end());
                lines.push(phrase);
            }
            None => lines.push(phrase),
        }
    }
    lines
}

/// `text` with an escape such as `\n` for each character that would break a line or that XML forbids.
pub(super) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control()
            || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
        {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}
