//! A rig file's own text, comments and all, in another place.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use toml_edit::visit::{self, Visit};
use toml_edit::{Document, Item};

use super::paths::{folder_of, reference};
use super::spelling::text;
use crate::format::atomic::write_atomically;
use crate::format::{Diagnostic, kind, rig_source, source};

/// Copies the rig file or `demo:NAME` at `rig` to `path`, as it is written. Only the names of the
/// files that it refers to change, and only if they must in order to work from the new folder.
///
/// Returns `false`, and writes nothing, if `rig` is not a rig that can be read.
///
/// # Errors
/// If `path` cannot be written.
pub fn copy_rig(rig: &Path, path: &Path) -> Result<bool, Diagnostic> {
    let Some(source) = rig_source(&[rig]) else {
        return Ok(false);
    };
    let (written, edits) = match kind::demo_name(rig) {
        Some(_) => (source.text.clone().into_bytes(), Vec::new()),
        None => (source::read_bytes(rig)?, moved(&source.text, rig, path)),
    };
    let bytes = if edits.is_empty() {
        written
    } else {
        let mut text = source.text;
        for (place, name) in edits.into_iter().rev() {
            text.replace_range(place, &name);
        }
        let line_end = if written.contains(&b'\r') {
            "\r\n"
        } else {
            "\n"
        };
        text.replace('\n', line_end).into_bytes()
    };
    write_atomically(path, |out| out.write_all(&bytes))?;
    Ok(true)
}

/// The place of each relative file name in `rig_text`, in order, with its new spelling.
fn moved(rig_text: &str, rig: &Path, copy: &Path) -> Vec<(Range<usize>, String)> {
    let (from, to) = (folder_of(rig), folder_of(copy));
    let mut names = FileNames(Vec::new());
    if let (true, Ok(document)) = (from != to, Document::parse(rig_text)) {
        names.visit_table(document.as_table());
    }
    names.0.retain(|(_, name)| {
        let path = Path::new(name);
        path.is_relative() && kind::demo_name(path).is_none() && !name.contains("://")
    });
    names.0.sort_by_key(|(place, _)| place.start);
    let respelt = |name: String| text(&reference(&from.join(name.replace('\\', "/")), &to));
    let names = names.0.into_iter();
    names.map(|(place, name)| (place, respelt(name))).collect()
}

struct FileNames(Vec<(Range<usize>, String)>);

impl<'doc> Visit<'doc> for FileNames {
    fn visit_table_like_kv(&mut self, key: &'doc str, item: &'doc Item) {
        if matches!(key, "mesh" | "file") {
            let listed = item.as_array().into_iter().flatten();
            for value in listed.chain(item.as_value()) {
                self.0
                    .extend(value.span().zip(value.as_str().map(str::to_owned)));
            }
        }
        visit::visit_table_like_kv(self, key, item);
    }
}
