//! A view of parsed TOML in which each value knows its position, so that errors can show its line.
//!
//! Sub-tables, dotted keys and inline tables all look alike here, as do both kinds of list.

use std::ops::Range;

use toml_edit::{ArrayOfTables, Item, TableLike, Value};

use super::vocabulary::KeyNames;
use super::{Result, hints};
use crate::figure::{UnknownName, nearest_name};
use crate::file::{Diagnostic, Source};

#[derive(Clone, Copy)]
enum Raw<'a> {
    Table(&'a toml_edit::Table),
    Tables(&'a ArrayOfTables),
    Value(&'a Value),
}

/// A value and its key. The items of a list have the list's key.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) source: &'a Source,
    /// The key of the table around it, if any.
    owner: &'a str,
    pub(super) key: &'a str,
    /// The start and end of the key in the text, or of an item itself.
    mark: (usize, usize),
    raw: Raw<'a>,
}

/// A field that is known to be a table.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub(super) field: Field<'a>,
    entries: &'a dyn TableLike,
}

impl<'a> Field<'a> {
    pub(super) fn root(source: &'a Source, table: &'a toml_edit::Table) -> Self {
        Self {
            source,
            owner: "",
            key: "",
            mark: (0, 0),
            raw: Raw::Table(table),
        }
    }

    /// The plain value, or `None` for a table that has its own header or is made of dotted keys.
    pub(super) fn value(self) -> Option<&'a Value> {
        match self.raw {
            Raw::Value(value) => Some(value),
            Raw::Table(_) | Raw::Tables(_) => None,
        }
    }

    pub(super) fn as_table(self) -> Option<Table<'a>> {
        let entries: &dyn TableLike = match self.raw {
            Raw::Table(table) => table,
            Raw::Value(Value::InlineTable(table)) => table,
            Raw::Value(_) | Raw::Tables(_) => return None,
        };
        Some(Table {
            field: self,
            entries,
        })
    }

    pub(super) fn table(self) -> Result<Table<'a>> {
        self.as_table()
            .ok_or_else(|| self.expected("a table", "{ key = value }"))
    }

    /// The table, which may hold only keys from these lists.
    pub(super) fn table_of(self, allowed: &[KeyNames]) -> Result<Table<'a>> {
        let table = self.table()?;
        let known = || allowed.iter().copied().flatten().copied();
        let is_unknown = |key: &&str| !known().any(|known| known == *key);
        let unknown = table.entries.iter().map(|(key, _)| key).find(is_unknown);
        let Some(unknown) = unknown.and_then(|key| table.get(key)) else {
            return Ok(table);
        };
        let (owner, key) = (self.key, unknown.key);
        let cure = match nearest_name(key, known()) {
            Some(nearest) => format!("did you mean \"{nearest}\"?"),
            None if unknown.as_table().is_some() && known().any(|known| known == "parent") => {
                format!(
                    "tables do not nest: give {key} a table of its own, with parent = \"{owner}\"; or put a name that holds a dot in quotes: \"{owner}.{key}\""
                )
            }
            None if unknown.has_header() && !owner.is_empty() => {
                format!("put a name that holds a dot in quotes: \"{owner}.{key}\"")
            }
            None => format!("choose from {}", known().collect::<Vec<_>>().join(", ")),
        };
        let cure = hints::word(key, known()).unwrap_or(cure);
        Err(unknown.error(format!("unknown key \"{key}\" in {}", self.name()), cure))
    }

    fn has_header(self) -> bool {
        matches!(self.raw, Raw::Table(table) if !table.is_dotted())
    }

    pub(super) fn as_list(self) -> Option<Vec<Self>> {
        let item = |raw, span: Option<Range<usize>>| Self {
            mark: span.map_or(self.mark, |span| (span.start, span.end)),
            raw,
            ..self
        };
        match self.raw {
            Raw::Value(Value::Array(values)) => Some(
                values
                    .iter()
                    .map(|value| item(Raw::Value(value), value.span()))
                    .collect(),
            ),
            Raw::Tables(tables) => Some(
                tables
                    .iter()
                    .map(|table| item(Raw::Table(table), table.span()))
                    .collect(),
            ),
            Raw::Value(_) | Raw::Table(_) => None,
        }
    }

    pub(super) fn list(self) -> Result<Vec<Self>> {
        self.as_list()
            .ok_or_else(|| self.expected("a list", "[first, second]"))
    }

    /// Each item of a list, read by `read`.
    pub(super) fn each<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.into_iter().map(read).collect()
    }

    /// The offset at which it first appears. A sub-table may come before its table's own header.
    pub(super) fn position(self) -> usize {
        let inner = self.as_table().into_iter().flat_map(Table::entries);
        inner
            .map(|entry| entry.mark.0)
            .fold(self.mark.0, usize::min)
    }

    /// How a message names it, as in `hip.rx`.
    pub(super) fn name(self) -> String {
        match (self.owner, self.key) {
            ("", "") => "the rig".to_owned(),
            ("", key) => key.to_owned(),
            (owner, key) => format!("{owner}.{key}"),
        }
    }

    pub(super) fn error(self, cause: impl Into<String>, cure: impl Into<String>) -> Diagnostic {
        let plain = self.value().filter(|value| !value.is_inline_table());
        let fault = plain
            .and_then(Value::span)
            .unwrap_or(self.mark.0..self.mark.1);
        // A list may span many lines, so start at its key, which is more informative than its
        // bracket.
        let start = self.mark.0.min(fault.start);
        self.source.at(start..fault.end, cause, cure)
    }

    /// An error whose cause is the field's name and then `fault`.
    pub(super) fn fault(self, fault: &str, cure: impl Into<String>) -> Diagnostic {
        self.error(format!("{} {fault}", self.name()), cure)
    }

    pub(super) fn expected(self, kind: &str, example: &str) -> Diagnostic {
        self.fault(
            &format!("needs {kind} here"),
            format!("write it as in {example}"),
        )
    }

    /// Reports at this field a problem with the file that it names, unless the problem has its own
    /// line.
    pub(super) fn blame(self, problem: Diagnostic) -> Diagnostic {
        if problem.line().is_some() {
            return problem;
        }
        let cause = format!("{}: {}", problem.path().display(), problem.cause());
        self.error(cause, problem.cure())
    }

    pub(super) fn unknown(self, unknown: UnknownName) -> Diagnostic {
        self.error(unknown.cause, unknown.cure)
    }
}

impl<'a> Table<'a> {
    pub(super) fn get(self, key: &str) -> Option<Field<'a>> {
        let (key, item) = self.entries.get_key_value(key)?;
        let raw = match item {
            Item::None => return None,
            Item::Value(value) => Raw::Value(value),
            Item::Table(table) => Raw::Table(table),
            Item::ArrayOfTables(tables) => Raw::Tables(tables),
        };
        Some(Field {
            source: self.field.source,
            owner: self.field.key,
            key: key.get(),
            mark: key
                .span()
                .map_or(self.field.mark, |span| (span.start, span.end)),
            raw,
        })
    }

    /// The value of `key` as converted by `read`, or `None` if the table lacks that key.
    pub(super) fn read<T>(
        self,
        key: &str,
        read: impl FnOnce(Field<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub(super) fn require(self, key: &str) -> Result<Field<'a>> {
        let missing = || {
            self.field
                .fault(&format!("has no \"{key}\""), format!("add {key} = ..."))
        };
        self.get(key).ok_or_else(missing)
    }

    /// Whether `key` is there and true.
    pub(super) fn flag(self, key: &str) -> Result<bool> {
        Ok(self.read(key, Field::boolean)? == Some(true))
    }

    /// The one of `keys` that is there, if any. Two are an error.
    pub(super) fn one_of(self, keys: &[&str]) -> Result<Option<Field<'a>>> {
        let mut given = keys.iter().filter_map(|key| self.get(key));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                let fault = format!("cannot go with \"{}\"", first.key);
                Err(second.fault(&fault, "remove one of the two"))
            }
            (first, _) => Ok(first),
        }
    }

    /// The first of `keys` that is there.
    pub(super) fn any_of(self, keys: &[&str]) -> Option<Field<'a>> {
        keys.iter().find_map(|key| self.get(key))
    }

    /// Rejects any of `keys` if the table lacks `needed`, since they would have no effect.
    pub(super) fn only_with(self, needed: &str, keys: &[&str]) -> Result<()> {
        match self.any_of(keys).filter(|_| self.get(needed).is_none()) {
            None => Ok(()),
            Some(unused) => Err(unused.fault(
                &format!("means nothing without \"{needed}\""),
                format!("add {needed} = ..., or remove it"),
            )),
        }
    }

    pub(super) fn entries(self) -> impl Iterator<Item = Field<'a>> {
        self.entries
            .iter()
            .filter_map(move |(key, _)| self.get(key))
    }

    /// Every `[key.NAME]`, in file order.
    pub(super) fn named(self, key: &str) -> Result<Vec<Field<'a>>> {
        let Some(group) = self.get(key) else {
            return Ok(Vec::new());
        };
        let unnamed = || group.fault("needs a name", format!("write its header as [{key}.NAME]"));
        let mut named: Vec<Field> = group.as_table().ok_or_else(unnamed)?.entries().collect();
        if named
            .iter()
            .any(|field| field.as_table().is_none() || field.key.is_empty())
        {
            return Err(unnamed());
        }
        named.sort_by_cached_key(|field| field.position());
        Ok(named)
    }
}
