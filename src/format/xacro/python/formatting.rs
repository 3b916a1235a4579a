//! `"%.2f" % x` and `"{:.2f}".format(x)`.

use super::budget::Budget;
use super::error::{Error, Result};
use super::syntax::Collection;
use super::value::{Arguments, Value, with_python_exponent};

/// The limit on a width or a precision.
const MAX_DIGITS: usize = 1000;

/// How to print one value.
#[derive(Default)]
struct Spec {
    fill: Option<char>,
    /// `<`, `>`, `^`, or `=` to pad between the sign and the digits.
    align: Option<char>,
    /// What stands before a number that is not negative.
    sign: Option<char>,
    width: usize,
    precision: Option<usize>,
    kind: Option<char>,
}

/// Takes the first letter of `text` if it is one of `letters`.
fn take(text: &mut &str, letters: &str) -> Option<char> {
    let letter = text
        .chars()
        .next()
        .filter(|&letter| letters.contains(letter))?;
    *text = &text[letter.len_utf8()..];
    Some(letter)
}

fn take_number(text: &mut &str) -> usize {
    let digits = std::iter::from_fn(|| take(text, "0123456789")?.to_digit(10));
    digits.fold(0, |number, digit| {
        (10 * number + digit as usize).min(MAX_DIGITS)
    })
}

impl Spec {
    /// Reads the width, the precision and the type, with which both styles end.
    fn finish(&mut self, text: &mut &str) {
        self.width = take_number(text);
        self.precision = take(text, ".").map(|_| take_number(text));
        self.kind = take(text, "srdifFeEgGxXob%");
    }

    fn pad_with_zeros(&mut self) {
        (self.fill, self.align) = (self.fill.or(Some('0')), self.align.or(Some('=')));
    }

    fn apply(&self, value: &Value) -> Result<String> {
        let is_number = value.as_float().is_some() && !matches!(self.kind, Some('s' | 'r'));
        let body = self.digits(value)?;
        let (sign, body) = match body.strip_prefix('-').filter(|_| is_number) {
            Some(unsigned) => ("-".to_owned(), unsigned),
            None => (
                self.sign.filter(|_| is_number).into_iter().collect(),
                body.as_str(),
            ),
        };
        let missing = self.width.saturating_sub(sign.len() + body.chars().count());
        let fill = |count: usize| self.fill.unwrap_or(' ').to_string().repeat(count);
        Ok(
            match self.align.unwrap_or(if is_number { '>' } else { '<' }) {
                '<' => format!("{sign}{body}{}", fill(missing)),
                '^' => format!(
                    "{}{sign}{body}{}",
                    fill(missing / 2),
                    fill(missing.div_ceil(2))
                ),
                '=' => format!("{sign}{}{body}", fill(missing)),
                _ => format!("{}{sign}{body}", fill(missing)),
            },
        )
    }

    fn digits(&self, value: &Value) -> Result<String> {
        let precision = self.precision.unwrap_or(6);
        let with_sign = |digits: fn(u64) -> String| {
            value.int().map(|number| {
                format!(
                    "{}{}",
                    if number < 0 { "-" } else { "" },
                    digits(number.unsigned_abs())
                )
            })
        };
        let digits = match (self.kind.map(|kind| kind.to_ascii_lowercase()), value) {
            (Some('d' | 'i'), Value::Float(number)) => Value::whole(number.trunc())?.to_string(),
            (Some('d' | 'i'), _) => value.int()?.to_string(),
            (Some('x'), _) => with_sign(|number| format!("{number:x}"))?,
            (Some('o'), _) => with_sign(|number| format!("{number:o}"))?,
            (Some('b'), _) => with_sign(|number| format!("{number:b}"))?,
            (Some('f'), _) => format!("{:.precision$}", value.float()?),
            (Some('%'), _) => format!("{:.precision$}%", 100.0 * value.float()?),
            (Some('e'), _) => with_python_exponent(format!("{:.precision$e}", value.float()?)),
            (Some('g'), _) => general(value.float()?, precision),
            (None, Value::Float(number)) if self.precision.is_some() => {
                match general(*number, precision) {
                    whole if whole.parse::<i64>().is_ok() => whole + ".0",
                    other => other,
                }
            }
            (Some('r'), _) => value.repr(),
            _ => value
                .to_string()
                .chars()
                .take(self.precision.unwrap_or(usize::MAX))
                .collect(),
        };
        Ok(if self.kind.is_some_and(char::is_uppercase) {
            digits.to_uppercase()
        } else {
            digits
        })
    }
}

/// `%g`: so many significant digits, with no zeros at the end.
fn general(number: f64, significant: usize) -> String {
    let significant = significant.max(1);
    let trimmed = |digits: &str| {
        if digits.contains('.') {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        }
        .to_owned()
    };
    let scientific = format!("{number:.*e}", significant - 1);
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    match exponent.parse::<i32>().unwrap_or(0) {
        exponent if (-4..significant as i32).contains(&exponent) => trimmed(&format!(
            "{number:.*}",
            (significant as i32 - 1 - exponent) as usize
        )),
        exponent => with_python_exponent(format!("{}e{exponent}", trimmed(digits))),
    }
}

fn mismatch(template: &str) -> Error {
    Error::invalid(format!("the format \"{template}\" does not fit its values"))
}

fn append(text: &mut String, spec: &Spec, value: &Value, budget: &mut Budget) -> Result<()> {
    budget.allocate(value.bytes() + spec.width + spec.precision.unwrap_or(0))?;
    *text += &spec.apply(value)?;
    Ok(())
}

pub(super) fn percent_format(template: &str, given: &Value, budget: &mut Budget) -> Result<Value> {
    let mut values = match given {
        Value::Sequence(sequence) if sequence.kind == Collection::Tuple => given.items(budget)?,
        _ => vec![given.clone()],
    }
    .into_iter();
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%') {
        (text, rest) = (text + before, after);
        let mut named = None;
        if let (Value::Dict(dict), Some((key, after))) = (
            given,
            rest.strip_prefix('(').and_then(|rest| rest.split_once(')')),
        ) {
            let entry = dict
                .entries
                .get(&Value::Text(key.into()).key())
                .ok_or_else(|| mismatch(template))?;
            (named, rest) = (Some(entry.1.clone()), after);
        }
        let mut spec = Spec::default();
        while let Some(flag) = take(&mut rest, "-+ 0#") {
            match flag {
                '-' => (spec.align, spec.fill) = (Some('<'), Some(' ')),
                '+' | ' ' => spec.sign = Some(flag),
                '0' => spec.pad_with_zeros(),
                _ => {}
            }
        }
        spec.finish(&mut rest);
        spec.align.get_or_insert('>');
        if spec.kind == Some('%') {
            text.push('%');
        } else {
            let value = named
                .or_else(|| values.next())
                .filter(|_| spec.kind.is_some());
            append(
                &mut text,
                &spec,
                &value.ok_or_else(|| mismatch(template))?,
                budget,
            )?;
        }
    }
    if values.next().is_some() && !matches!(given, Value::Dict(_)) {
        return Err(mismatch(template));
    }
    Value::text(&(text + rest), budget)
}

pub(super) fn brace_format(
    template: &str,
    arguments: &Arguments,
    budget: &mut Budget,
) -> Result<Value> {
    let (mut text, mut rest, mut in_order) = (String::new(), template, arguments.positional.iter());
    while let Some((before, after)) = rest.split_once('{') {
        text += &before.replace("}}", "}");
        if let Some(after) = after.strip_prefix('{') {
            (text, rest) = (text + "{", after);
            continue;
        }
        let (field, after) = after.split_once('}').ok_or_else(|| mismatch(template))?;
        let (name, spec) = field.split_once(':').unwrap_or((field, ""));
        let value = match name.parse::<usize>() {
            Ok(index) => arguments.positional.get(index),
            Err(_) if name.is_empty() => in_order.next(),
            Err(_) => arguments.keyword(name),
        };
        let (value, spec) = value
            .zip(brace_spec(spec))
            .ok_or_else(|| mismatch(template))?;
        append(&mut text, &spec, value, budget)?;
        rest = after;
    }
    Value::text(&(text + &rest.replace("}}", "}")), budget)
}

fn brace_spec(mut text: &str) -> Option<Spec> {
    const ALIGNMENTS: &str = "<>^=";
    let mut spec = Spec::default();
    if text
        .chars()
        .nth(1)
        .is_some_and(|second| ALIGNMENTS.contains(second))
    {
        spec.fill = text.chars().next();
        text = &text[text.ceil_char_boundary(1)..];
    }
    spec.align = take(&mut text, ALIGNMENTS);
    spec.sign = take(&mut text, "+- ").filter(|&sign| sign != '-');
    if take(&mut text, "0").is_some() {
        spec.pad_with_zeros();
    }
    spec.finish(&mut text);
    text.is_empty().then_some(spec)
}
