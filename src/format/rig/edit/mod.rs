//! Edits to the text of a rig file. Each replaces the fewest bytes that it can, so the user's
//! comments, order and layout stay as they are.

#[cfg(test)]
mod tests;
mod track;

use std::ops::Range;
use std::path::{Path, PathBuf};

use toml_edit::{Array, InlineTable, Item, Key, Value};

pub(crate) use track::{KeyTrack, WrittenKey, frame_of};

use super::long_rows::{self, RigDocument};
use super::paths;
use crate::clip::DEFAULT_FPS;
use crate::file::Store;
use crate::format::{LoadOptions, demo_name, gltf};
use crate::solve::Edit;

fn number(value: &Value) -> Option<f64> {
    value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64))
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
        _ if cfg!(browser)
            && let Ok(relative) = paths::reference(file, folder.unwrap_or(Path::new(""))) =>
        {
            relative
        }
        _ => Store::Disk.absolute(file).to_string_lossy().into_owned(),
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
