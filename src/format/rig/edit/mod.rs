//! Edits to the text of a rig file. Each replaces the fewest bytes that it can, so the user's
//! comments, order and layout stay as they are.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml_edit::{Array, InlineTable, Item, Key, Value};

use super::long_rows::{self, RigDocument};
use crate::clip::{DEFAULT_FPS, SAME_FRAME};

use crate::file::Store;
use crate::format::{LoadOptions, demo_name, gltf};
use crate::solve::Edit;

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

impl KeyTrack<'_> {
    fn path(&self) -> [&str; 5] {
        [
            "clip",
            self.clip,
            if self.relative { "relative" } else { "keys" },
            self.joint,
            self.channel,
        ]
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        long_rows::parse(text).is_ok_and(|document| find(&document, &self.path()).is_some())
    }

    fn is_at(&self, key: &Value, frame: u64) -> bool {
        seconds_of(key).is_some_and(|own| frame_of(own, self.fps) == frame)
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

    /// `text` with a key at `seconds`, which replaces any key at that time.
    pub(crate) fn set_key(&self, text: &str, seconds: f64, value: f64) -> Option<String> {
        self.set_formatted_key(
            text,
            seconds,
            &((value * 1e6).round() / 1e6 + 0.0).to_string(),
        )
    }

    fn set_formatted_key(&self, text: &str, seconds: f64, value: &str) -> Option<String> {
        let document = long_rows::parse(text).ok()?;
        let key = format!("[{}, {value}]", self.format_time(seconds));
        let Some(keys) = find(&document, &self.path()).and_then(Item::as_array) else {
            return insert(text, &self.path(), &format!("[{key}]"));
        };
        let is_within = |key: &Value, frames: f64| {
            seconds_of(key).is_some_and(|own| (own - seconds).abs() * self.fps < frames)
        };
        // A time that was rounded, such as 0.333 for frame 10, is made exact.
        match keys.iter().filter(|old| is_within(old, 0.2)).last() {
            Some(old) if is_within(old, SAME_FRAME) => {
                return Some(replaced(text, old.as_array()?.get(1)?.span()?, value));
            }
            Some(old) => return Some(replaced(text, old.span()?, &key)),
            None => {}
        }
        let gap = gap_between(text, keys)?;
        Some(
            match keys.iter().find(|key| seconds_of(key) > Some(seconds)) {
                Some(next) => inserted(text, next.span()?.start, &format!("{key},{gap}")),
                None => {
                    let end = keys.iter().last()?.span()?.end;
                    let rest = &text[end..line_end(text, end)];
                    // A comment after the last key stays with that key.
                    match rest.trim_start().strip_prefix(',').map(str::trim) {
                        Some(after)
                            if gap != " " && (after.is_empty() || after.starts_with('#')) =>
                        {
                            inserted(text, end + rest.len(), &format!("{gap}{key},"))
                        }
                        _ => inserted(text, end, &format!(",{gap}{key}")),
                    }
                }
            },
        )
    }

    /// `text` without the key at `frame`, and that key's value as it was written.
    pub(crate) fn remove_key(&self, text: &str, frame: u64) -> Option<(String, String)> {
        let document = long_rows::parse(text).ok()?;
        let keys = find(&document, &self.path())?.as_array()?;
        let key = keys.iter().filter(|key| self.is_at(key, frame)).last()?;
        let value = text[key.as_array()?.get(1)?.span()?].to_owned();
        let gone = if keys.len() > 1 {
            key.span()?
        } else {
            entry_span(&document, &self.path())?
        };
        Some((without(text, gone), value))
    }

    pub(crate) fn move_key(&self, text: &str, from: u64, to: u64) -> Option<String> {
        let (rest, value) = self.remove_key(text, from)?;
        let document = long_rows::parse(text).ok()?;
        let keys = find(&document, &self.path())?.as_array()?;
        let moved = keys.iter().filter(|key| self.is_at(key, from)).last()?;
        let in_the_way = |key: &Value| {
            seconds_of(key)
                .is_some_and(|own| (from.min(to)..=from.max(to)).contains(&frame_of(own, self.fps)))
        };
        if keys
            .iter()
            .any(|key| !std::ptr::eq(key, moved) && in_the_way(key))
        {
            return self.set_formatted_key(&rest, to as f64 / self.fps, &value);
        }
        Some(replaced(
            text,
            moved.as_array()?.get(0)?.span()?,
            &self.format_time(to as f64 / self.fps),
        ))
    }
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64))
}

fn seconds_of(key: &Value) -> Option<f64> {
    number(key.as_array()?.get(0)?)
}

/// The separator between two keys: a newline and an indent if the list has one key per line.
fn gap_between(text: &str, keys: &Array) -> Option<String> {
    let start = keys.iter().last()?.span()?.start;
    let before = &text[line_start(text, start)..start];
    Some(if before.trim().is_empty() {
        format!("\n{before}")
    } else {
        " ".to_owned()
    })
}

/// The text of a rig, to be saved in `folder`, that only refers to the figure in `files`, read
/// with these `options`.
pub(crate) fn referring_to(
    files: &[PathBuf],
    folder: Option<&Path>,
    fps: f64,
    options: &LoadOptions,
) -> String {
    let reference = |file: &PathBuf| match file.file_name() {
        Some(name) if demo_name(file).is_some() || file.parent() == folder => {
            name.to_string_lossy().into_owned()
        }
        _ => std::path::absolute(file)
            .unwrap_or_else(|_| file.clone())
            .to_string_lossy()
            .into_owned(),
    };
    let has_character = files
        .iter()
        .any(|file| (gltf::CHARACTER.matches)(file, &Store::Disk) == Some(true));
    let files = match files {
        [file] => Value::from(reference(file)),
        files => files.iter().map(reference).collect::<Array>().into(),
    };
    let up = options
        .up
        .map(|up| format!("up = \"{up}\"\n"))
        .unwrap_or_default();
    let mut text =
        format!("format = 1\nfps = {fps}\n{up}\n[use.figure]\nfile = {files}\nprefix = \"\"\n");
    let packages: InlineTable = options
        .packages
        .iter()
        .map(|(name, folder)| (name, reference(folder)))
        .collect();
    let arguments: InlineTable = options
        .arguments
        .iter()
        .map(|(name, value)| (name, value.as_str()))
        .collect();
    let columns: Array = options.columns.iter().collect();
    let motion: Array = options.motion.iter().map(reference).collect();
    let matches = options.matches.iter();
    let matches: InlineTable = matches
        .map(|(target, source)| (target, source.as_deref().unwrap_or("")))
        .collect();
    let (mut join, mut edits) = (None, Array::new());
    for edit in &options.edits {
        match edit {
            Edit::Join { clips, blend } => join = Some((Array::from_iter(clips), *blend)),
            _ => edits.push(edit.to_string()),
        }
    }
    let settings: [(&str, Option<Value>); _] = [
        ("own_axes", has_character.then(|| true.into())),
        ("source_fps", options.source_fps.map(Value::from)),
        ("angles", options.angles.map(|unit| unit.to_string().into())),
        ("mesh_up", options.mesh_up.map(|up| up.to_string().into())),
        ("overlaid", options.overlaid.then(|| true.into())),
        ("packages", (!packages.is_empty()).then(|| packages.into())),
        (
            "arguments",
            (!arguments.is_empty()).then(|| arguments.into()),
        ),
        ("columns", (!columns.is_empty()).then(|| columns.into())),
        (
            "quaternion",
            options.quaternion.map(|order| order.to_string().into()),
        ),
        (
            "up",
            (options.up)
                .filter(|_| options.makes_clips())
                .map(|up| up.to_string().into()),
        ),
        ("motion", (!motion.is_empty()).then(|| motion.into())),
        ("match", (!matches.is_empty()).then(|| matches.into())),
        ("clip", options.clip.as_ref().map(Value::from)),
        ("join", join.clone().map(|(clips, _)| clips.into())),
        ("blend", join.map(|(_, blend)| blend.into())),
        ("edit", (!edits.is_empty()).then(|| edits.into())),
    ];
    for (key, value) in settings {
        text.extend(value.map(|value| format!("{key} = {value}\n")));
    }
    text
}

/// Whether the clip `name` is defined in this text, rather than in a file that it uses.
pub(crate) fn has_clip(text: &str, name: &str) -> bool {
    long_rows::parse(text).is_ok_and(|document| find(&document, &["clip", name]).is_some())
}

/// `text` with a new clip at its end, which plays the clip `under`, if any, beneath its own keys.
pub(crate) fn add_clip(text: &str, name: &str, under: Option<&str>, fps: f64) -> Option<String> {
    let document = long_rows::parse(text).ok()?;
    let rig_fps = find(&document, &["fps"])
        .and_then(Item::as_value)
        .and_then(number)
        .unwrap_or(DEFAULT_FPS);
    let own_fps = (fps != rig_fps).then(|| format!("fps = {fps}"));
    let together = under.map(|under| format!("together = [{}]", Value::from(under)));
    let entries: Vec<String> = own_fps.into_iter().chain(together).collect();
    if find(&document, &["clip"]).is_some_and(Item::is_inline_table) {
        return insert(
            text,
            &["clip", name],
            &format!("{{ {} }}", entries.join(", ")),
        );
    }
    Some(with_table(text, &["clip", name], &entries))
}

/// `text` with `name` as the default clip.
pub(crate) fn set_play(text: &str, name: &str) -> Option<String> {
    set(text, &["play"], name)
}

/// `text` with the clip `name` set to loop.
pub(crate) fn set_looping(text: &str, name: &str) -> Option<String> {
    set(text, &["clip", name, "repeat"], "loop")
}

fn set(text: &str, path: &[&str], word: &str) -> Option<String> {
    let word = Value::from(word).to_string();
    match find(&long_rows::parse(text).ok()?, path) {
        Some(old) => Some(replaced(text, old.span()?, &word)),
        None => insert(text, path, &word),
    }
}

fn find<'a>(document: &'a RigDocument<'_>, path: &[&str]) -> Option<&'a Item> {
    path.iter()
        .try_fold(document.as_item(), |item, key| item.get(key))
}

fn dotted(path: &[&str]) -> String {
    path.iter()
        .map(|&key| Key::new(key).to_string())
        .collect::<Vec<_>>()
        .join(".")
}

/// Adds `path = value` after the last entry of the innermost table that can take it.
fn insert(text: &str, path: &[&str], value: &str) -> Option<String> {
    let document = long_rows::parse(text).ok()?;
    let is_dotted = |item: &Item| item.as_table_like().is_some_and(|table| table.is_dotted());
    let owner = |depth: usize| {
        find(&document, &path[..depth])
            .filter(|item| !is_dotted(item))
            .map(|item| (depth, item))
    };
    let (depth, table) = (0..path.len()).rev().find_map(owner)?;
    let entry = format!("{} = {value}", dotted(&path[depth..]));
    match (table, end_of_entries(table)) {
        (Item::Value(_), Some(end)) => Some(inserted(text, end, &format!(", {entry}"))),
        (Item::Value(_), None) => Some(inserted(
            text,
            table.span()?.start + 1,
            &format!(" {entry} "),
        )),
        // The table is only implied by the headers of its sub-tables, so it needs a header of its
        // own.
        (Item::Table(table), _) if depth > 0 && table.is_implicit() => {
            Some(with_table(text, &path[..depth], &[entry]))
        }
        (_, None) if depth == 0 => Some(format!("{entry}\n{text}")),
        (_, end) => {
            let end = end.or(table.span().map(|header| header.start))?;
            let line = &text[line_start(text, end)..];
            let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
            Some(inserted(
                text,
                line_end(text, end),
                &format!("\n{indent}{entry}"),
            ))
        }
    }
}

/// The end of the last value that is written in `table` itself, not under another header.
fn end_of_entries(table: &Item) -> Option<usize> {
    let end = |item: &Item| match item.as_table_like() {
        Some(inner) if inner.is_dotted() => end_of_entries(item),
        _ => item.as_value()?.span().map(|span| span.end),
    };
    table
        .as_table_like()?
        .iter()
        .filter_map(|(_, item)| end(item))
        .max()
}

fn with_table(text: &str, path: &[&str], entries: &[String]) -> String {
    let ending = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    format!(
        "{text}{ending}\n[{}]\n{}",
        dotted(path),
        entries
            .iter()
            .map(|entry| format!("{entry}\n"))
            .collect::<String>()
    )
}

/// From the start of the dotted key that ends `path` to the end of its value.
fn entry_span(document: &RigDocument<'_>, path: &[&str]) -> Option<Range<usize>> {
    let (last, outer) = path.split_last()?;
    let (key, value) = find(document, outer)?
        .as_table_like()?
        .get_key_value(last)?;
    // The parser gives a span for only the last part of a dotted key, so scan back over the others.
    let mut before = document.raw()[..key.span()?.start].trim_end_matches([' ', '\t']);
    while let Some(rest) = before.strip_suffix('.').map(str::trim_end) {
        before = match rest.chars().last()? {
            quote @ ('"' | '\'') => {
                let inside = &rest[..rest.len() - 1];
                &rest[..inside
                    .rmatch_indices(quote)
                    .find(|&(at, _)| quote == '\'' || !inside[..at].ends_with('\\'))?
                    .0]
            }
            _ => rest.trim_end_matches(|letter: char| {
                letter.is_ascii_alphanumeric() || "_-".contains(letter)
            }),
        }
        .trim_end_matches([' ', '\t']);
    }
    Some(before.len()..value.span()?.end)
}

/// Removes a list item or a table entry with its comma, and its line if that is left empty.
fn without(text: &str, mut gone: Range<usize>) -> String {
    let spaces = [' ', '\t'];
    let (before, after) = (
        text[..gone.start].trim_end_matches(spaces),
        text[gone.end..].trim_start_matches(spaces),
    );
    if let Some(rest) = after.strip_prefix(',') {
        gone = gone.start + usize::from(text[gone.clone()].starts_with(' '))
            ..text.len() - rest.trim_start_matches(spaces).len();
    } else if before.ends_with(',') {
        gone.start = before.len() - 1;
    }
    let (start, end) = (line_start(text, gone.start), line_end(text, gone.end));
    if text[start..gone.start].trim().is_empty() && text[gone.end..end].trim().is_empty() {
        gone = start..text.len().min(end + 1);
    }
    replaced(text, gone, "")
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..]
        .find('\n')
        .map_or(text.len(), |length| at + length)
}

fn replaced(text: &str, old: Range<usize>, new: &str) -> String {
    [&text[..old.start], new, &text[old.end..]].concat()
}

fn inserted(text: &str, at: usize, new: &str) -> String {
    replaced(text, at..at, new)
}
