//! Where the keys of a correction go: relative keys, which are added to other motion.
//!
//! A correction fades in before its frame and out after it, and leaves the rest of the clip as it
//! was. For that, keys that change nothing are put on either side.

use crate::clip::{Clip, Keys, Repeat};
use crate::figure::ChannelId;

/// How long a correction takes to fade in, and to fade out.
const FADE_SECONDS: f64 = 1.0 / 3.0;

/// The keys to add, as (seconds, value), before a correction of `channel` is keyed at `seconds`.
/// `end` is the time at which the clip ends or loops.
pub(super) fn anchors(clip: &Clip, channel: ChannelId, seconds: f64, end: f64) -> Vec<(f64, f64)> {
    let keys = own_keys(clip, channel, true);
    let (fps, half_a_frame) = (clip.fps(), 0.5 / clip.fps());
    let fade = (FADE_SECONDS * fps).round().max(1.0) / fps;
    let mut spans = vec![
        [seconds, (seconds - fade).max(0.0)],
        [seconds, (seconds + fade).min(end.max(seconds))],
    ];
    if is_on_seam(clip, seconds) {
        spans.push([end, (end - fade).max(0.0)]);
    }
    let times = || {
        keys.iter()
            .flat_map(|keys| keys.points())
            .map(|&(time, _)| time)
    };
    // A key that is nearer already ends the fade.
    let is_free = |&[from, to]: &[f64; 2]| {
        let is_between = |time: f64| {
            (time - from).abs() > half_a_frame
                && (from.min(to) - half_a_frame..from.max(to) + half_a_frame).contains(&time)
        };
        (to - from).abs() > half_a_frame && !times().any(is_between)
    };
    let value = |time: f64| keys.as_ref().map_or(0.0, |keys| keys.value_at(time));
    spans
        .into_iter()
        .filter(is_free)
        .map(|[_, to]| (to, value(to)))
        .collect()
}

/// Whether `seconds` is the start of a loop, so that its end needs the same key.
pub(super) fn is_on_seam(clip: &Clip, seconds: f64) -> bool {
    clip.repeat() == Repeat::Loop && seconds < 0.5 / clip.fps()
}

/// The clip's own keys for `channel`: its relative ones, or its absolute ones.
pub(super) fn own_keys(clip: &Clip, channel: ChannelId, is_relative: bool) -> Option<Keys> {
    clip.keys()
        .find(|keys| keys.channel() == channel && keys.is_relative() == is_relative)
}
