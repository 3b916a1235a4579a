//! Python's `math` module.

use std::f64::consts::{E, PI, TAU};

use super::budget::Budget;
use super::error::{Error, Result};
use super::operators::arithmetic;
use super::value::{Arguments, Value};

const CONSTANTS: [(&str, f64); 5] = [
    ("pi", PI),
    ("e", E),
    ("tau", TAU),
    ("inf", f64::INFINITY),
    ("nan", f64::NAN),
];

type Unary = fn(f64) -> f64;

const OF_ONE_FLOAT: [(&str, Unary); 28] = [
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    ("asinh", libm::asinh),
    ("acosh", libm::acosh),
    ("atanh", libm::atanh),
    ("sqrt", f64::sqrt),
    ("cbrt", f64::cbrt),
    ("exp", f64::exp),
    ("exp2", f64::exp2),
    ("expm1", f64::exp_m1),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("log1p", f64::ln_1p),
    ("fabs", f64::abs),
    ("erf", libm::erf),
    ("erfc", libm::erfc),
    ("gamma", libm::tgamma),
    ("lgamma", libm::lgamma),
    ("radians", |degrees| degrees * (PI / 180.0)),
    ("degrees", |radians| radians * (180.0 / PI)),
    ("ulp", |number| number.abs().next_up() - number.abs()),
];

const OTHERS: [&str; 28] = [
    "atan2",
    "copysign",
    "fmod",
    "pow",
    "remainder",
    "nextafter",
    "ldexp",
    "log",
    "hypot",
    "dist",
    "fsum",
    "floor",
    "ceil",
    "trunc",
    "isqrt",
    "factorial",
    "perm",
    "comb",
    "gcd",
    "lcm",
    "prod",
    "isnan",
    "isinf",
    "isfinite",
    "isclose",
    "modf",
    "frexp",
    "fma",
];

/// The constant or the function called `name`.
pub(super) fn member(name: &str) -> Option<Value> {
    let constant = CONSTANTS
        .iter()
        .find(|(own, _)| *own == name)
        .map(|&(_, value)| Value::Float(value));
    let mut functions = OF_ONE_FLOAT.iter().map(|&(name, _)| name).chain(OTHERS);
    constant.or_else(|| functions.find(|own| *own == name).map(Value::Function))
}

pub(super) fn call(name: &str, arguments: &Arguments, budget: &mut Budget) -> Result<Value> {
    let x = |index: usize| arguments.at(index)?.float();
    let floats = |values: &[Value]| {
        values
            .iter()
            .map(Value::float)
            .collect::<Result<Vec<f64>>>()
    };
    let result = match name {
        "atan2" => x(0)?.atan2(x(1)?),
        "copysign" => x(0)?.copysign(x(1)?),
        "fmod" => x(0)? % x(1)?,
        "pow" => x(0)?.powf(x(1)?),
        "remainder" => libm::remainder(x(0)?, x(1)?),
        "nextafter" => libm::nextafter(x(0)?, x(1)?),
        "ldexp" => libm::ldexp(x(0)?, x(1)? as i32),
        "fma" => x(0)?.mul_add(x(1)?, x(2)?),
        "log" if arguments.positional.len() > 1 => x(0)?.ln() / x(1)?.ln(),
        "log" => x(0)?.ln(),
        "hypot" => floats(&arguments.positional)?
            .into_iter()
            .fold(0.0, f64::hypot),
        "fsum" => accurate_sum(&floats(&arguments.at(0)?.items(budget)?)?),
        "dist" => {
            let (from, to) = (
                floats(&arguments.at(0)?.items(budget)?)?,
                floats(&arguments.at(1)?.items(budget)?)?,
            );
            from.iter()
                .zip(to)
                .map(|(from, to)| to - from)
                .fold(0.0, f64::hypot)
        }
        _ => match OF_ONE_FLOAT.iter().find(|(own, _)| *own == name) {
            Some((_, function)) => function(x(0)?),
            None => return not_a_float(name, arguments, budget),
        },
    };
    if !result.is_finite()
        && arguments
            .positional
            .iter()
            .all(|given| given.as_float().is_some_and(f64::is_finite))
    {
        return Err(undefined(name, arguments));
    }
    Ok(Value::Float(result))
}

fn undefined(name: &str, arguments: &Arguments) -> Error {
    let given: Vec<String> = arguments.positional.iter().map(Value::repr).collect();
    Error::invalid(format!("{name}({}) has no finite value", given.join(", ")))
}

/// The functions that give a whole number, a truth value or a pair.
fn not_a_float(name: &str, arguments: &Arguments, budget: &mut Budget) -> Result<Value> {
    let x = |index: usize| arguments.at(index)?.float();
    let natural = |index: usize| {
        u64::try_from(arguments.at(index)?.int()?).map_err(|_| undefined(name, arguments))
    };
    let magnitudes = || {
        arguments
            .positional
            .iter()
            .map(|given| given.int().map(i64::unsigned_abs))
    };
    match name {
        "floor" => Value::whole(x(0)?.floor()),
        "ceil" => Value::whole(x(0)?.ceil()),
        "trunc" => Value::whole(x(0)?.trunc()),
        "isqrt" => Ok(Value::Int(natural(0)?.isqrt() as i64)),
        "perm" if arguments.positional.len() > 1 => {
            Value::whole(arrangements(natural(0)?, natural(1)?))
        }
        "factorial" | "perm" => Value::whole(arrangements(natural(0)?, natural(0)?)),
        "comb" => Value::whole(
            (arrangements(natural(0)?, natural(1)?) / arrangements(natural(1)?, natural(1)?))
                .round(),
        ),
        "gcd" => Value::whole(
            magnitudes().try_fold(0, |all, next| next.map(|next| gcd(all, next)))? as f64,
        ),
        "lcm" => {
            let lcm = |a: u64, b: u64| a.saturating_mul(b / gcd(a, b).max(1));
            Value::whole(
                magnitudes().try_fold(1, |all, next| next.map(|next| lcm(all, next)))? as f64,
            )
        }
        "prod" => {
            let factors = arguments.at(0)?.items(budget)?;
            factors.iter().try_fold(Value::Int(1), |all, next| {
                arithmetic(&all, "*", next, budget)
            })
        }
        "isnan" => Ok(Value::Bool(x(0)?.is_nan())),
        "isinf" => Ok(Value::Bool(x(0)?.is_infinite())),
        "isfinite" => Ok(Value::Bool(x(0)?.is_finite())),
        "isclose" => {
            let tolerance =
                |keyword, usual| arguments.keyword(keyword).map_or(Ok(usual), Value::float);
            let (a, b) = (x(0)?, x(1)?);
            let allowed = (tolerance("rel_tol", 1e-9)? * a.abs().max(b.abs()))
                .max(tolerance("abs_tol", 0.0)?);
            Ok(Value::Bool(
                a == b || (a - b).is_finite() && (a - b).abs() <= allowed,
            ))
        }
        "modf" => Value::tuple(
            vec![Value::Float(x(0)?.fract()), Value::Float(x(0)?.trunc())],
            budget,
        ),
        _ => {
            let (mantissa, exponent) = libm::frexp(x(0)?);
            Value::tuple(
                vec![Value::Float(mantissa), Value::Int(exponent.into())],
                budget,
            )
        }
    }
}

/// The ways to pick `count` of `all` things in order. Past 171 factors, the product is infinite.
fn arrangements(all: u64, count: u64) -> f64 {
    (0..count.min(200))
        .map(|taken| all.saturating_sub(taken) as f64)
        .product()
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Neumaier's compensated sum, which Python uses too.
pub(super) fn accurate_sum(numbers: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0f64, 0.0);
    for &number in numbers {
        let next = sum + number;
        lost += if sum.abs() >= number.abs() {
            (sum - next) + number
        } else {
            (number - next) + sum
        };
        sum = next;
    }
    if sum.is_finite() { sum + lost } else { sum }
}
