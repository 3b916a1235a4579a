//! The built-in names, and those of the functions that call no other function.

use super::budget::Budget;
use super::error::{Error, Result};
use super::math;
use super::operators::{arithmetic, unary};
use super::syntax::Collection;
use super::value::{Arguments, ITEM_BYTES, Value};

const MODULES: [&str; 3] = ["math", "python", "xacro"];

/// The functions that need no prefix, beside those of `math`.
const BARE: [&str; 16] = [
    "list",
    "dict",
    "map",
    "len",
    "str",
    "float",
    "int",
    "bool",
    "min",
    "max",
    "round",
    "sorted",
    "range",
    "load_yaml",
    "dotify",
    "abs_filename",
];
const UNDER_PYTHON: [&str; 15] = [
    "abs",
    "all",
    "any",
    "enumerate",
    "filter",
    "isinstance",
    "reversed",
    "set",
    "sum",
    "tuple",
    "zip",
    "divmod",
    "ord",
    "repr",
    "type",
];
/// The host runs these.
pub(super) const UNDER_XACRO: [&str; 10] = [
    "load_yaml",
    "dotify",
    "abs_filename",
    "arg",
    "tokenize",
    "message",
    "warning",
    "error",
    "fatal",
    "print_location",
];

fn function(names: &[&'static str], name: &str) -> Option<Value> {
    names
        .iter()
        .find(|own| **own == name)
        .map(|own| Value::Function(own))
}

/// The value of a name that every file can see.
pub(crate) fn global(name: &str) -> Option<Value> {
    let module = MODULES
        .iter()
        .find(|own| **own == name)
        .map(|own| Value::Module(own));
    module
        .or_else(|| function(&BARE, name))
        .or_else(|| math::member(name))
}

pub(super) fn member(module: &str, name: &str) -> Option<Value> {
    match module {
        "math" => math::member(name),
        "xacro" => function(&UNDER_XACRO, name),
        _ => function(&UNDER_PYTHON, name).or_else(|| function(&BARE, name)),
    }
}

pub(super) fn call(name: &str, arguments: &Arguments, budget: &mut Budget) -> Result<Value> {
    let (first, given) = (|| arguments.at(0), arguments.positional.first());
    let items = |budget: &mut Budget| given.map_or(Ok(Vec::new()), |given| given.items(budget));
    match name {
        "list" => Value::list(items(budget)?, budget),
        "tuple" => Value::tuple(items(budget)?, budget),
        "set" => Value::collection(Collection::Set, items(budget)?, budget),
        "reversed" => Value::list(items(budget)?.into_iter().rev().collect(), budget),
        "dict" => dict(arguments, budget),
        "len" => Ok(Value::Int(match first()? {
            Value::Sequence(sequence) => sequence.items.borrow().len(),
            Value::Dict(dict) => dict.entries.len(),
            other => other
                .str()
                .map_err(|_| other.is_not("something with a length"))?
                .chars()
                .count(),
        } as i64)),
        "str" => Value::text(&given.map(Value::to_string).unwrap_or_default(), budget),
        "repr" => Value::text(&first()?.repr(), budget),
        "bool" => Ok(Value::Bool(given.is_some_and(Value::is_true))),
        "float" => to_float(given.unwrap_or(&Value::Int(0))).map(Value::Float),
        "int" => to_int(
            given.unwrap_or(&Value::Int(0)),
            arguments.optional(1, "base"),
        ),
        "round" => round(first()?, arguments.optional(1, "ndigits")),
        "abs" => unary(
            if first()?.float()?.is_sign_negative() {
                "-"
            } else {
                "+"
            },
            first()?,
        ),
        "all" => Ok(Value::Bool(items(budget)?.iter().all(Value::is_true))),
        "any" => Ok(Value::Bool(items(budget)?.iter().any(Value::is_true))),
        "sum" => sum(
            items(budget)?,
            arguments.optional(1, "start").unwrap_or(&Value::Int(0)),
            budget,
        ),
        "range" => range(arguments, budget),
        "enumerate" => {
            let (items, start) = (
                items(budget)?,
                arguments.optional(1, "start").map_or(Ok(0), Value::int)?,
            );
            let numbers = (0..items.len() as i64)
                .map(|index| Value::Int(index.saturating_add(start)))
                .collect();
            tuples(&[numbers, items], budget)
        }
        "zip" => tuples(&columns(&arguments.positional, budget)?, budget),
        "divmod" => {
            let (a, b) = (first()?, arguments.at(1)?);
            Value::tuple(
                vec![
                    arithmetic(a, "//", b, budget)?,
                    arithmetic(a, "%", b, budget)?,
                ],
                budget,
            )
        }
        "ord" => {
            let text = first()?.str()?.parse::<char>();
            text.map(|letter| Value::Int(u32::from(letter).into()))
                .map_err(|_| Error::invalid("ord takes one letter"))
        }
        "type" => Ok(Value::Function(first()?.type_name())),
        "isinstance" => Ok(Value::Bool(is_instance(first()?, arguments.at(1)?))),
        _ if math::member(name).is_some() => math::call(name, arguments, budget),
        _ => Err(Value::None.is_not("a function")),
    }
}

/// The items of each of `lists`.
pub(super) fn columns(lists: &[Value], budget: &mut Budget) -> Result<Vec<Vec<Value>>> {
    lists.iter().map(|list| list.items(budget)).collect()
}

/// The first item of each column, then the second, until a column ends.
pub(super) fn rows(columns: &[Vec<Value>]) -> impl Iterator<Item = Vec<Value>> {
    let count = columns.iter().map(Vec::len).min().unwrap_or(0);
    (0..count).map(|row| columns.iter().map(|column| column[row].clone()).collect())
}

fn tuples(columns: &[Vec<Value>], budget: &mut Budget) -> Result<Value> {
    Value::list(
        rows(columns)
            .map(|row| Value::tuple(row, budget))
            .collect::<Result<_>>()?,
        budget,
    )
}

fn dict(arguments: &Arguments, budget: &mut Budget) -> Result<Value> {
    let start = match arguments.positional.first() {
        Some(dict @ Value::Dict(_)) => dict.clone(),
        Some(pairs) => Value::collection(Collection::Dict, pairs.items(budget)?, budget)?,
        None => Value::dict(Vec::new(), budget)?,
    };
    let named = arguments
        .keywords
        .iter()
        .map(|(name, value)| (Value::Text(name.clone()), value.clone()));
    Value::dict(start.pairs()?.cloned().chain(named).collect(), budget)
}

fn to_float(value: &Value) -> Result<f64> {
    let parsed = value
        .str()
        .ok()
        .and_then(|text| text.trim().replace('_', "").parse().ok());
    parsed.map_or_else(|| value.float(), Ok)
}

fn to_int(value: &Value, base: Option<&Value>) -> Result<Value> {
    let base = base.map_or(Ok(10), Value::int)?.clamp(2, 36) as u32;
    match value {
        Value::Float(number) => Value::whole(number.trunc()),
        Value::Text(text) => {
            let digits = if base == 16 {
                text.trim().trim_start_matches("0x")
            } else {
                text.trim()
            };
            i64::from_str_radix(&digits.replace('_', ""), base)
                .map(Value::Int)
                .map_err(|_| value.is_not("a whole number"))
        }
        _ => value.int().map(Value::Int),
    }
}

/// A tie goes to the even digit.
fn round(value: &Value, decimals: Option<&Value>) -> Result<Value> {
    let (number, decimals) = (value.float()?, decimals.map(Value::int).transpose()?);
    let rounded = match decimals.unwrap_or(0).clamp(-300, 300) {
        // Printing rounds the exact value, where multiplying by a power of ten would not.
        decimals @ 1.. => format!("{number:.*}", decimals as usize)
            .parse()
            .unwrap_or(number),
        tens => (number / 10f64.powi(-tens as i32)).round_ties_even() * 10f64.powi(-tens as i32),
    };
    if decimals.is_some() && matches!(value, Value::Float(_)) {
        Ok(Value::Float(rounded))
    } else {
        Value::whole(rounded)
    }
}

fn sum(items: Vec<Value>, start: &Value, budget: &mut Budget) -> Result<Value> {
    match items
        .iter()
        .chain([start])
        .map(Value::as_float)
        .collect::<Option<Vec<f64>>>()
    {
        Some(numbers) if items.iter().any(|item| matches!(item, Value::Float(_))) => {
            Ok(Value::Float(math::accurate_sum(&numbers)))
        }
        _ => items.iter().try_fold(start.clone(), |all, next| {
            arithmetic(&all, "+", next, budget)
        }),
    }
}

fn range(arguments: &Arguments, budget: &mut Budget) -> Result<Value> {
    let numbers = arguments
        .positional
        .iter()
        .map(|given| given.int().map(i128::from))
        .collect::<Result<Vec<_>>>()?;
    let (start, stop, step) = match numbers[..] {
        [stop] => (0, stop, 1),
        [start, stop] => (start, stop, 1),
        [start, stop, step] if step != 0 => (start, stop, step),
        _ => {
            return Err(Error::invalid(
                "range takes one to three numbers, and a step other than 0",
            ));
        }
    };
    let count = ((stop - start + step - step.signum()) / step).max(0);
    budget.allocate(
        usize::try_from(count)
            .unwrap_or(usize::MAX)
            .saturating_mul(ITEM_BYTES),
    )?;
    Value::list(
        (0..count)
            .map(|index| Value::Int((start + index * step) as i64))
            .collect(),
        budget,
    )
}

fn is_instance(value: &Value, types: &Value) -> bool {
    match types {
        Value::Function(name) => {
            *name == value.type_name() || *name == "int" && value.as_int().is_some()
        }
        Value::Sequence(types) => types
            .items
            .borrow()
            .iter()
            .any(|one| is_instance(value, one)),
        _ => false,
    }
}
