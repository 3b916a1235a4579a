//! Edits to one list of keys in the text of a rig.

use std::ops::Range;

use toml_edit::{Array, Item, Value};

use super::{entry_span, find, insert, inserted, line_end, line_start, number, without};
use crate::clip::{Clip, Easing, SAME_FRAME};
use crate::figure::{ChannelId, Figure};
use crate::format::rig::long_rows::{self, RigDocument};

/// The frame nearest to a key's time. Ties round down, so that the last key is within the clip.
pub(crate) fn frame_of(seconds: f64, fps: f64) -> u64 {
    (seconds * fps + 0.499) as u64
}

/// The keys of one channel in one clip.
#[derive(Clone, Copy)]
pub(crate) struct KeyTrack<'a> {
    pub(crate) clip: &'a str,
    /// Whether they are added to the channel's other motion.
    pub(crate) relative: bool,
    pub(crate) joint: &'a str,
    pub(crate) channel: &'a str,
    pub(crate) fps: f64,
}

/// A key of a rig. What an edit does not change is written again as the user wrote it.
#[derive(Clone, Debug)]
pub(crate) struct WrittenKey {
    pub(crate) seconds: f64,
    /// `None` for `"current"`.
    pub(crate) value: Option<f64>,
    /// `None` for the easing of its list or its clip.
    pub(crate) easing: Option<Easing>,
    /// Its index in the list before the edit.
    origin: Option<usize>,
}

impl WrittenKey {
    pub(crate) fn new(seconds: f64, value: f64, easing: Option<Easing>) -> Self {
        Self {
            seconds,
            value: Some(value),
            easing,
            origin: None,
        }
    }

    fn read(origin: usize, key: &Array) -> Option<Self> {
        Some(Self {
            seconds: number(key.get(0)?)?,
            value: number(key.get(1)?),
            easing: key.get(2).and_then(easing),
            origin: Some(origin),
        })
    }
}

fn easing(word: &Value) -> Option<Easing> {
    let named = Easing::NAMED
        .iter()
        .find(|(name, _)| Some(*name) == word.as_str());
    named.map(|&(_, easing)| easing)
}

impl<'a> KeyTrack<'a> {
    pub(crate) fn of(clip: &'a Clip, figure: &'a Figure, id: ChannelId, relative: bool) -> Self {
        Self {
            clip: clip.name(),
            relative,
            joint: figure[figure.joint_of(id)].name(),
            channel: figure[id].name(),
            fps: clip.fps(),
        }
    }

    /// The path of its list. A joint's only channel may go unnamed.
    fn path(&self, document: &RigDocument<'_>) -> Vec<&str> {
        let kind = if self.relative { "relative" } else { "keys" };
        let mut path = vec!["clip", self.clip, kind, self.joint];
        if !find(document, &path).is_some_and(Item::is_array) {
            path.push(self.channel);
        }
        path
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        long_rows::parse(text)
            .is_ok_and(|document| find(&document, &self.path(&document)).is_some())
    }

    /// `text` with a key at `seconds`, which replaces the key of that frame. Between two keys, it
    /// takes the easing of the span that it splits.
    pub(crate) fn set_key(&self, text: &str, seconds: f64, value: f64) -> Option<String> {
        self.edit(text, |keys| {
            let frames_off = |key: &WrittenKey| (key.seconds - seconds).abs() * self.fps;
            // The last key is the clip's length, so it is not pulled onto a frame.
            let end = keys.last().map(|key| key.seconds);
            let is_on_frame = |key: &&mut WrittenKey| {
                frames_off(key) < 0.2
                    || Some(key.seconds) != end
                        && frame_of(key.seconds, self.fps) == frame_of(seconds, self.fps)
            };
            let on_frame = keys.iter_mut().rev().filter(is_on_frame);
            let Some(old) = on_frame.min_by(|a, b| frames_off(a).total_cmp(&frames_off(b))) else {
                let next = keys.iter().position(|key| key.seconds > seconds);
                let split = next.and_then(|next| keys[..next].last()?.easing);
                return keys.push(WrittenKey::new(seconds, value, split));
            };
            // A time that was rounded, such as 0.333 for frame 10, is made exact.
            if frames_off(old) >= SAME_FRAME {
                old.seconds = seconds;
            }
            old.value = Some(value);
        })
    }

    /// `text` after `change` has changed, added or removed keys. They are put in order of time.
    pub(crate) fn edit(
        &self,
        text: &str,
        change: impl FnOnce(&mut Vec<WrittenKey>),
    ) -> Option<String> {
        let document = long_rows::parse(text).ok()?;
        let path = self.path(&document);
        let list = find(&document, &path).and_then(Item::as_array);
        let written: Vec<&Array> = list
            .into_iter()
            .flatten()
            .filter_map(Value::as_array)
            .collect();
        let of_clip = find(&document, &["clip", self.clip, "ease"]).and_then(Item::as_value);
        let words = [list.and_then(|list| list.get(0)), of_clip];
        let usual = words
            .into_iter()
            .flatten()
            .find_map(easing)
            .unwrap_or_default();

        let keys = written.iter().enumerate();
        let mut keys: Vec<_> = keys
            .map(|(index, key)| WrittenKey::read(index, key))
            .collect::<Option<_>>()?;
        change(&mut keys);
        keys.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let format =
            |key: &WrittenKey| self.format(key, key.origin.map(|at| written[at]), usual, text);
        let new: Vec<String> = keys.iter().map(format).collect::<Option<_>>()?;
        match list {
            None if new.is_empty() => Some(text.to_owned()),
            None => insert(text, &path, &format!("[{}]", new.join(", "))),
            Some(_) if new.is_empty() => Some(without(text, entry_span(&document, &path)?)),
            Some(_) => {
                let old: Vec<_> = written
                    .iter()
                    .map(|key| key.span())
                    .collect::<Option<_>>()?;
                rewritten(text, &old, &new)
            }
        }
    }

    /// The text of `key`, which was `written` in `text` before. The `usual` easing is left out.
    fn format(
        &self,
        key: &WrittenKey,
        written: Option<&Array>,
        usual: Easing,
        text: &str,
    ) -> Option<String> {
        let old = written.and_then(|written| WrittenKey::read(0, written));
        let kept = |index: usize, is_same: fn(&WrittenKey, &WrittenKey) -> bool| {
            old.as_ref().filter(|old| is_same(old, key))?;
            Some(text[written?.get(index)?.span()?].to_owned())
        };
        let (time, value) = (
            kept(0, |a, b| a.seconds == b.seconds),
            kept(1, |a, b| a.value == b.value),
        );
        if time.is_some() && value.is_some() && old.as_ref()?.easing == key.easing {
            return Some(text[written?.span()?].to_owned());
        }
        let time = time.unwrap_or_else(|| self.format_time(key.seconds));
        let value = value.or(key
            .value
            .map(|value| ((value * 1e6).round() / 1e6 + 0.0).to_string()))?;
        Some(match key.easing.filter(|&easing| easing != usual) {
            Some(easing) => format!("[{time}, {value}, \"{easing}\"]"),
            None => format!("[{time}, {value}]"),
        })
    }

    /// Formats a time with the fewest decimals that still land on the same frame.
    fn format_time(&self, seconds: f64) -> String {
        let near = |text: &String| {
            text.parse()
                .is_ok_and(|read: f64| (read - seconds).abs() * self.fps < SAME_FRAME / 2.0)
        };
        (0..17)
            .map(|decimals| format!("{seconds:.decimals$}"))
            .find(near)
            .unwrap_or_else(|| seconds.to_string())
    }
}

/// `text` with the keys `new` in place of those at `old`. A key that stays keeps its comment.
fn rewritten(text: &str, mut old: &[Range<usize>], mut new: &[String]) -> Option<String> {
    let last = old.last()?.clone();
    let before = &text[line_start(text, last.start)..last.start];
    // A list with one key on each line stays so.
    let gap = match before.trim() {
        "" => format!("\n{before}"),
        _ => " ".to_owned(),
    };
    // Going backwards leaves the places of the earlier keys as they were.
    let (mut edited, mut next_start) = (text.to_owned(), None);
    while !(old.is_empty() && new.is_empty()) {
        let is_kept =
            matches!((old.last(), new.last()), (Some(at), Some(key)) if text[at.clone()] == *key);
        if is_kept || old.len() == new.len() {
            let (at, key) = (old.split_off_last()?, new.split_off_last()?);
            edited.replace_range(at.clone(), key);
            next_start = Some(at.start);
        } else if old.len() > new.len() {
            edited = without(&edited, old.split_off_last()?.clone());
        } else if let Some(start) = next_start {
            edited.insert_str(start, &format!("{},{gap}", new.split_off_last()?));
        } else {
            edited = appended(&edited, last.end, new.split_off_last()?, &gap);
        }
    }
    Some(edited)
}

/// `text` with `key` after the one that ends at `end`, and after that one's comment.
fn appended(text: &str, end: usize, key: &str, gap: &str) -> String {
    let rest = &text[end..line_end(text, end)];
    match rest.trim_start().strip_prefix(',').map(str::trim) {
        Some(after) if gap != " " && (after.is_empty() || after.starts_with('#')) => {
            inserted(text, end + rest.len(), &format!("{gap}{key},"))
        }
        _ => inserted(text, end, &format!(",{gap}{key}")),
    }
}
