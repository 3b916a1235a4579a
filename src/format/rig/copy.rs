//! Copies a rig file's text, including its comments, to another path.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use toml_edit::visit::{self, Visit};
use toml_edit::{Item, TableLike, Value};

use super::paths::{folder_of, reference};
use super::{long_rows, text_if_rig};
use crate::file::{Diagnostic, Store, encode_like, write_atomically};
use crate::format::demo_name;

/// Returns `false`, and writes nothing, if `rig` is not a rig that can be read.
pub(in crate::format) fn copy(store: &Store, rig: &Path, path: &Path) -> Result<bool, Diagnostic> {
    let Some(source) = text_if_rig(rig, store) else {
        return Ok(false);
    };
    let bytes = if demo_name(rig).is_some() {
        source.text.into_bytes()
    } else {
        // `source.text` has lost any byte order mark and CRs, so take those from the file's bytes.
        let (written, text) = (store.bytes(rig)?, relocated(&source.text, rig, path)?);
        if text == source.text {
            written
        } else {
            encode_like(&written, &text)
        }
    };
    write_atomically(path, |out| Ok(out.write_all(&bytes)?))?;
    Ok(true)
}

/// Rewrites the relative paths in `rig_text`, the text of the file `rig`, to work from `copy`.
pub(crate) fn relocated(rig_text: &str, rig: &Path, copy: &Path) -> Result<String, Diagnostic> {
    let (from, to) = (folder_of(rig), folder_of(copy));
    let mut names = FileNames(Vec::new());
    if from != to
        && let Ok(document) = long_rows::parse(rig_text)
    {
        names.visit_table(document.as_table());
    }
    names.0.retain(|(_, name)| {
        let path = Path::new(name);
        !path.has_root() && demo_name(path).is_none() && !name.contains("://")
    });
    names.0.sort_by_key(|(place, _)| place.start);
    let mut moved = rig_text.to_owned();
    for (place, name) in names.0.into_iter().rev() {
        let file = from.join(name.replace('\\', "/"));
        let name = reference(&file, &to).map_err(|error| error.about(copy))?;
        moved.replace_range(place, &Value::from(name).to_string());
    }
    Ok(moved)
}

/// Whether `table` is a use of a file, and not a group of nodes, one of which may be called
/// `packages`.
fn uses_a_file(table: &dyn TableLike) -> bool {
    table
        .get("file")
        .is_some_and(|file| file.is_str() || file.is_array())
}

struct FileNames(Vec<(Range<usize>, String)>);

impl<'doc> Visit<'doc> for FileNames {
    fn visit_table_like_kv(&mut self, key: &'doc str, item: &'doc Item) {
        let mut values: Vec<&Value> = Vec::new();
        if matches!(key, "mesh" | "file") {
            values.extend(item.as_array().into_iter().flatten().chain(item.as_value()));
        }
        let used = item.as_table_like().filter(|table| uses_a_file(*table));
        if let Some(motion) = used.and_then(|table| table.get("motion")) {
            values.extend(
                motion
                    .as_array()
                    .into_iter()
                    .flatten()
                    .chain(motion.as_value()),
            );
        }
        let packages = used.and_then(|table| table.get("packages")?.as_table_like());
        values.extend(
            packages
                .into_iter()
                .flat_map(TableLike::iter)
                .filter_map(|(_, folder)| folder.as_value()),
        );
        for value in values {
            self.0
                .extend(value.span().zip(value.as_str().map(str::to_owned)));
        }
        visit::visit_table_like_kv(self, key, item);
    }
}
