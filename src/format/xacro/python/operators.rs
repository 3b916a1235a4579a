//! Arithmetic, comparisons, indexes and slices.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::rc::Rc;

use super::budget::Budget;
use super::error::{Error, Result};
use super::formatting::percent_format;
use super::syntax::Collection;
use super::value::Value;
use crate::figure::UnknownName;

pub(super) fn unary(operator: &str, value: &Value) -> Result<Value> {
    Ok(match (operator, value.as_int()) {
        ("not", _) => Value::Bool(!value.is_true()),
        ("~", _) => Value::Int(!value.int()?),
        ("-", Some(number)) if number != i64::MIN => Value::Int(-number),
        ("-", _) => Value::Float(-value.float()?),
        (_, Some(number)) => Value::Int(number),
        (_, None) => Value::Float(value.float()?),
    })
}

pub(super) fn arithmetic(
    left: &Value,
    operator: &str,
    right: &Value,
    budget: &mut Budget,
) -> Result<Value> {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int())
        && let Some(result) = of_ints(a, operator, b)
    {
        let is_logic = matches!(
            (left, operator, right),
            (Value::Bool(_), "&" | "|" | "^", Value::Bool(_))
        );
        return Ok(if is_logic {
            Value::Bool(result != 0)
        } else {
            Value::Int(result)
        });
    }
    budget.read(left.bytes() + right.bytes())?;
    let is_number = |value: &Value| value.as_float().is_some();
    match (left, operator, right) {
        (_, "+" | "-" | "*" | "/" | "//" | "%" | "**", _)
            if is_number(left) && is_number(right) =>
        {
            of_floats(left.float()?, operator, right.float()?).map(Value::Float)
        }
        (Value::Text(a), "+", Value::Text(b)) => Value::text(&[&**a, b].concat(), budget),
        (Value::Text(template), "%", _) => percent_format(template, right, budget),
        (Value::Text(_) | Value::Sequence(_), "*", Value::Int(_) | Value::Bool(_)) => {
            repeated(left, right.int()?, budget)
        }
        (Value::Int(_) | Value::Bool(_), "*", Value::Text(_) | Value::Sequence(_)) => {
            repeated(right, left.int()?, budget)
        }
        (Value::Sequence(a), "+", Value::Sequence(b)) if a.kind == b.kind => Value::collection(
            a.kind,
            [left.items(budget)?, right.items(budget)?].concat(),
            budget,
        ),
        (Value::Sequence(a), "-" | "&" | "|", Value::Sequence(_)) if a.kind == Collection::Set => {
            let (mut items, others) = (left.items(budget)?, right.items(budget)?);
            let keys = keys(&others);
            match operator {
                "|" => items.extend(others),
                _ => items.retain(|item| keys.contains(&item.key()) == (operator == "&")),
            }
            Value::collection(Collection::Set, items, budget)
        }
        (Value::Dict(_), "|", Value::Dict(_)) => Value::dict(
            left.pairs()?.chain(right.pairs()?).cloned().collect(),
            budget,
        ),
        _ => Err(unsupported(left, operator, right)),
    }
}

fn unsupported(left: &Value, operator: &str, right: &Value) -> Error {
    Error::invalid(format!(
        "{operator} does not apply to {} and {}",
        left.described(),
        right.described()
    ))
}

/// `None` if the result is no `i64`, and must be worked out in floats.
fn of_ints(a: i64, operator: &str, b: i64) -> Option<i64> {
    // Python's remainder has the sign of the divisor.
    let remainder = || {
        a.checked_rem(b).map(|rest| {
            if rest != 0 && (rest < 0) != (b < 0) {
                rest + b
            } else {
                rest
            }
        })
    };
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "%" => remainder(),
        "//" => a.checked_sub(remainder()?)?.checked_div(b),
        "**" => a.checked_pow(b.try_into().ok()?),
        "<<" => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        _ => None,
    }
}

fn of_floats(a: f64, operator: &str, b: f64) -> Result<f64> {
    let remainder = || {
        if a % b != 0.0 && (a < 0.0) != (b < 0.0) {
            a % b + b
        } else {
            (a % b).copysign(b)
        }
    };
    match operator {
        "+" => Ok(a + b),
        "-" => Ok(a - b),
        "*" => Ok(a * b),
        "**" => match a.powf(b) {
            power if power.is_finite() || !(a.is_finite() && b.is_finite()) => Ok(power),
            _ => Err(Error::invalid(format!(
                "{a} ** {b} is too large, or has no real value"
            ))),
        },
        _ if b == 0.0 => Err(Error::invalid("the expression divides by zero")),
        "/" => Ok(a / b),
        "%" => Ok(remainder()),
        _ => Ok(((a - remainder()) / b).round()),
    }
}

fn repeated(value: &Value, times: i64, budget: &mut Budget) -> Result<Value> {
    let times = usize::try_from(times.max(0)).unwrap_or(usize::MAX);
    let Value::Sequence(sequence) = value else {
        budget.allocate(value.str()?.len().saturating_mul(times))?;
        return Ok(Value::Text(value.str()?.repeat(times).into()));
    };
    budget.allocate(value.bytes().saturating_mul(times))?;
    let items = value.items(budget)?;
    Value::collection(
        sequence.kind,
        items
            .iter()
            .cycle()
            .take(items.len() * times)
            .cloned()
            .collect(),
        budget,
    )
}

pub(super) fn compare(
    left: &Value,
    operator: &str,
    right: &Value,
    budget: &mut Budget,
) -> Result<bool> {
    budget.read(
        left.bytes()
            + if matches!(right, Value::Dict(_)) {
                0
            } else {
                right.bytes()
            },
    )?;
    Ok(match operator {
        "==" => are_equal(left, right),
        "!=" => !are_equal(left, right),
        "is" => are_identical(left, right),
        "is not" => !are_identical(left, right),
        "in" => contains(right, left)?,
        "not in" => !contains(right, left)?,
        "<" => order(left, right)?.is_some_and(Ordering::is_lt),
        "<=" => order(left, right)?.is_some_and(Ordering::is_le),
        ">" => order(left, right)?.is_some_and(Ordering::is_gt),
        _ => order(left, right)?.is_some_and(Ordering::is_ge),
    })
}

pub(super) fn are_equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::None, Value::None) => true,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Function(a), Value::Function(b)) => a == b,
        (Value::Sequence(a), Value::Sequence(b)) if a.kind == b.kind => {
            let (is_set, a, b) = (
                a.kind == Collection::Set,
                a.items.borrow(),
                b.items.borrow(),
            );

            a.len() == b.len()
                && if is_set {
                    keys(&a) == keys(&b)
                } else {
                    a.iter().zip(&*b).all(|(a, b)| are_equal(a, b))
                }
        }
        (Value::Dict(a), Value::Dict(b)) => {
            let is_in_b = |(key, own): (&String, &(Value, Value))| {
                b.entries
                    .get(key)
                    .is_some_and(|other| are_equal(&own.1, &other.1))
            };
            a.entries.len() == b.entries.len() && a.entries.iter().all(is_in_b)
        }
        _ => left
            .as_float()
            .is_some_and(|number| right.as_float() == Some(number)),
    }
}

fn keys(items: &[Value]) -> HashSet<String> {
    items.iter().map(Value::key).collect()
}

fn are_identical(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Sequence(a), Value::Sequence(b)) => Rc::ptr_eq(a, b),
        (Value::Dict(a), Value::Dict(b)) => Rc::ptr_eq(a, b),
        _ => left.type_name() == right.type_name() && are_equal(left, right),
    }
}

fn contains(container: &Value, item: &Value) -> Result<bool> {
    match container {
        Value::Text(text) => Ok(text.contains(item.str()?)),
        Value::Dict(dict) => Ok(dict.entries.contains_key(&item.key())),
        Value::Sequence(sequence) => Ok(sequence
            .items
            .borrow()
            .iter()
            .any(|own| are_equal(own, item))),
        _ => Err(container.is_not("text, a list or a dictionary")),
    }
}

/// `None` if a number is NaN, or if neither of two sets holds the other.
pub(super) fn order(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    match (left, right) {
        (Value::Text(a), Value::Text(b)) => Ok(Some(a.cmp(b))),
        (Value::Sequence(a), Value::Sequence(b))
            if a.kind == b.kind && a.kind == Collection::Set =>
        {
            let (a, b) = (keys(&a.items.borrow()), keys(&b.items.borrow()));
            Ok((a.is_subset(&b) || b.is_subset(&a)).then(|| a.len().cmp(&b.len())))
        }
        (Value::Sequence(a), Value::Sequence(b)) if a.kind == b.kind => {
            let (a, b) = (a.items.borrow(), b.items.borrow());
            let first_difference = a.iter().zip(&*b).find(|(a, b)| !are_equal(a, b));
            first_difference.map_or(Ok(Some(a.len().cmp(&b.len()))), |(a, b)| order(a, b))
        }
        _ => match (left.as_float(), right.as_float()) {
            (Some(a), Some(b)) => Ok(a.partial_cmp(&b)),
            _ => Err(unsupported(left, "<", right)),
        },
    }
}

/// The position that `index` means among `length` items. A negative one counts from the end.
pub(super) fn position(index: i64, length: usize) -> Result<usize> {
    let from_start = if index < 0 {
        index + length as i64
    } else {
        index
    };
    let position = usize::try_from(from_start)
        .ok()
        .filter(|&position| position < length);
    position.ok_or_else(|| Error::invalid(format!("there is no item {index} among {length}")))
}

pub(super) fn index(value: &Value, index: &Value, budget: &mut Budget) -> Result<Value> {
    budget.read(index.bytes())?;
    let pick = |items: &[Value]| Ok(items[position(index.int()?, items.len())?].clone());
    match value {
        Value::Dict(dict) => match dict.entries.get(&index.key()) {
            Some((_, found)) => Ok(found.clone()),
            None => {
                let keys = dict.entries.values().map(|(key, _)| key.to_string());
                Err(UnknownName::among("key", &index.to_string(), keys).into())
            }
        },
        Value::Sequence(sequence) => pick(&sequence.items.borrow()),
        _ => pick(&value.items(budget)?),
    }
}

pub(super) fn slice(
    value: &Value,
    [start, stop, step]: &[Value; 3],
    budget: &mut Budget,
) -> Result<Value> {
    let given = |bound: &Value| {
        if matches!(bound, Value::None) {
            Ok(None)
        } else {
            bound.int().map(Some)
        }
    };
    let (items, step) = (value.items(budget)?, given(step)?.unwrap_or(1));
    if step == 0 {
        return Err(Error::invalid("a slice has a step of 0"));
    }
    let length = items.len() as i64;
    let (first, end) = if step > 0 {
        (0, length)
    } else {
        (length - 1, -1)
    };
    let within = |bound: i64| {
        if bound < 0 { bound + length } else { bound }.clamp(first.min(end), first.max(end))
    };
    let (start, stop) = (
        given(start)?.map_or(first, within),
        given(stop)?.map_or(end, within),
    );
    let positions = std::iter::successors(Some(start), |at| at.checked_add(step));
    let picked = positions
        .take_while(|&at| if step > 0 { at < stop } else { at > stop })
        .map(|at| items[at as usize].clone());
    match value {
        Value::Sequence(sequence) => Value::collection(sequence.kind, picked.collect(), budget),
        _ => Value::text(
            &picked.map(|letter| letter.to_string()).collect::<String>(),
            budget,
        ),
    }
}
