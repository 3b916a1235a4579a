//! The methods of text, lists and dictionaries.

use std::ops::Range;

use super::budget::Budget;
use super::error::{Error, Result};
use super::formatting::brace_format;
use super::operators::{are_equal, position};
use super::syntax::Collection;
use super::value::{Arguments, Value};

/// The names of the methods of the type called `type_name`.
pub(super) fn of(type_name: &str) -> &'static [&'static str] {
    match type_name {
        "str" => &[
            "split",
            "rsplit",
            "join",
            "strip",
            "lstrip",
            "rstrip",
            "lower",
            "upper",
            "capitalize",
            "replace",
            "find",
            "count",
            "startswith",
            "endswith",
            "isdigit",
            "zfill",
            "format",
        ],
        "list" => &["pop", "index", "count", "copy"],
        "tuple" => &["index", "count"],
        "dict" => &["get", "keys", "values", "items", "copy"],
        _ => &[],
    }
}

/// Calls the method `name`, which must be one of those [`of`] the value's type.
pub(super) fn call(
    value: &Value,
    name: &str,
    arguments: &Arguments,
    budget: &mut Budget,
) -> Result<Value> {
    match (value, name) {
        (Value::Text(text), _) => budget
            .read(text.len())
            .and_then(|()| of_text(text, name, arguments, budget)),
        (Value::Dict(dict), "get") => {
            let found = dict
                .entries
                .get(&arguments.at(0)?.key())
                .map(|(_, found)| found);
            Ok(found
                .or(arguments.positional.get(1))
                .cloned()
                .unwrap_or(Value::None))
        }
        (Value::Dict(_), "copy") => Ok(value.clone()),
        (_, "keys" | "copy") => Value::list(value.items(budget)?, budget),
        (_, "values") => Value::list(value.pairs()?.map(|(_, own)| own.clone()).collect(), budget),
        (_, "items") => {
            let pair =
                |(key, own): &(Value, Value)| Value::tuple(vec![key.clone(), own.clone()], budget);
            Value::list(value.pairs()?.map(pair).collect::<Result<_>>()?, budget)
        }
        (Value::Sequence(list), "pop") => {
            budget.read(value.bytes())?;
            let index = arguments.positional.first().map_or(Ok(-1), Value::int)?;
            let position = position(index, list.items.borrow().len())?;
            Ok(list.items.borrow_mut().remove(position))
        }
        _ => {
            budget.read(value.bytes())?;
            let (items, wanted) = (value.items(budget)?, arguments.at(0)?);
            let range = searched(items.len(), arguments)?;
            let mut matches = (range.start as i64..)
                .zip(&items[range])
                .filter(|(_, item)| are_equal(item, wanted));
            if name == "count" {
                return Ok(Value::Int(matches.count() as i64));
            }
            matches
                .next()
                .map(|(index, _)| Value::Int(index))
                .ok_or_else(|| wanted.is_not("in the list"))
        }
    }
}

fn of_text(text: &str, name: &str, arguments: &Arguments, budget: &mut Budget) -> Result<Value> {
    let first = || arguments.at(0)?.str();
    let (skipped, text) = if matches!(name, "find" | "count" | "startswith" | "endswith") {
        let range = searched(text.chars().count(), arguments)?;
        let byte = |letters: usize| {
            text.char_indices()
                .nth(letters)
                .map_or(text.len(), |(at, _)| at)
        };
        (range.start, &text[byte(range.start)..byte(range.end)])
    } else {
        (0, text)
    };
    let changed = match name {
        "split" | "rsplit" => return split(text, name == "rsplit", arguments, budget),
        "format" => return brace_format(text, arguments, budget),
        "find" => {
            return Ok(Value::Int(
                text.find(first()?)
                    .map_or(-1, |at| (skipped + text[..at].chars().count()) as i64),
            ));
        }
        "count" => return Ok(Value::Int(text.matches(first()?).count() as i64)),
        "isdigit" => {
            return Ok(Value::Bool(
                !text.is_empty() && text.chars().all(char::is_numeric),
            ));
        }
        "startswith" | "endswith" => {
            let choices = match arguments.at(0)? {
                Value::Sequence(tuple) if tuple.kind == Collection::Tuple => {
                    tuple.items.borrow().clone()
                }
                one => vec![one.clone()],
            };
            let fits = |end: &str| {
                if name == "startswith" {
                    text.starts_with(end)
                } else {
                    text.ends_with(end)
                }
            };
            return choices
                .iter()
                .try_fold(false, |any, end| Ok(any || fits(end.str()?)))
                .map(Value::Bool);
        }
        "join" => {
            let items = arguments.at(0)?.items(budget)?;
            budget.allocate(text.len().saturating_mul(items.len()))?;
            items
                .iter()
                .map(Value::str)
                .collect::<Result<Vec<_>>>()?
                .join(text)
        }
        "replace" => {
            let (old, new) = (first()?, arguments.at(1)?.str()?);
            budget.allocate(text.matches(old).count().saturating_mul(new.len()))?;
            text.replacen(old, new, most(arguments.optional(2, "count"))?)
        }
        "lower" => text.to_lowercase(),
        "upper" => text.to_uppercase(),
        "capitalize" => {
            let (initial, rest) = text.split_at(text.ceil_char_boundary(1));
            initial.to_uppercase() + &rest.to_lowercase()
        }
        "zfill" => {
            let zeros = usize::try_from(arguments.at(0)?.int()?)
                .unwrap_or(0)
                .saturating_sub(text.chars().count());
            budget.allocate(zeros)?;
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            [sign, &"0".repeat(zeros), digits].concat()
        }
        _ => {
            let letters = arguments.optional(0, "chars").map(Value::str).transpose()?;
            budget.read(text.len().saturating_mul(letters.map_or(0, str::len)))?;
            let is_cut = |letter: char| {
                letters.map_or(letter.is_whitespace(), |letters| letters.contains(letter))
            };
            let text = if name == "rstrip" {
                text
            } else {
                text.trim_start_matches(is_cut)
            };
            if name == "lstrip" {
                text
            } else {
                text.trim_end_matches(is_cut)
            }
            .to_owned()
        }
    };
    Value::text(&changed, budget)
}

/// Which of `length` items a search covers, given the start and the end after what it looks for.
fn searched(length: usize, arguments: &Arguments) -> Result<Range<usize>> {
    let bound = |index: usize, default: usize| {
        let given = arguments.optional(index, "").map(Value::int).transpose()?;
        let from_start = |at: i64| if at < 0 { at + length as i64 } else { at };
        Ok::<_, Error>(given.map_or(default, |at| {
            from_start(at).clamp(0, length as i64) as usize
        }))
    };
    let start = bound(1, 0)?;
    Ok(start..bound(2, length)?.max(start))
}

/// A limit on a count. There is none if it is missing or negative.
fn most(given: Option<&Value>) -> Result<usize> {
    Ok(given
        .map(Value::int)
        .transpose()?
        .and_then(|count| count.try_into().ok())
        .unwrap_or(usize::MAX))
}

fn split(text: &str, from_end: bool, arguments: &Arguments, budget: &mut Budget) -> Result<Value> {
    let pieces = most(arguments.optional(1, "maxsplit"))?.saturating_add(1);
    match arguments.optional(0, "sep").map(Value::str).transpose()? {
        Some("") => Err(Error::invalid("split is given an empty separator")),
        Some(separator) if from_end => Value::texts(
            Vec::from_iter(text.rsplitn(pieces, separator))
                .into_iter()
                .rev(),
            budget,
        ),
        Some(separator) => Value::texts(text.splitn(pieces, separator), budget),
        None => {
            // The last piece keeps the blanks inside it and at its far end.
            let words = text.split_whitespace();
            let offset = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
            match if from_end {
                words.clone().nth_back(pieces - 1)
            } else {
                words.clone().nth(pieces - 1)
            } {
                None => Value::texts(words, budget),
                Some(word) if from_end => {
                    let (rest, others) = text.split_at(offset(word) + word.len());
                    Value::texts([rest].into_iter().chain(others.split_whitespace()), budget)
                }
                Some(word) => Value::texts(
                    words.take(pieces - 1).chain([&text[offset(word)..]]),
                    budget,
                ),
            }
        }
    }
}
