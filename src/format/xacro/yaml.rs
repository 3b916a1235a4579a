//! Reads YAML 1.1 into the values of expressions, with xacro's tags for units.

use std::collections::HashMap;
use std::f64::consts::PI;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::expander::Expander;
use super::python::{Error, Result, Value};
use super::scope::GLOBAL;
use crate::figure::UnknownName;
use crate::file::{Diagnostic, Source};

/// Each tag, with the factor to radians or metres.
const UNITS: [(&str, f64); 6] = [
    ("radians", 1.0),
    ("degrees", PI / 180.0),
    ("meters", 1.0),
    ("millimeters", 0.001),
    ("inches", 0.0254),
    ("foot", 0.3048),
];

/// A sequence or a mapping whose end has not come yet. A mapping's keys and values take turns.
struct Open {
    anchor: usize,
    items: Vec<Value>,
}

impl Expander<'_> {
    /// The first document of a file.
    pub(super) fn load_yaml(&mut self, name: &str) -> Result<Value> {
        let path = self.find_file(name)?;
        let source = self.loader.text(&path)?;
        self.budget.step(source.text.len() / 4)?;
        let (mut open, mut anchors) = (Vec::new(), HashMap::new());
        for event in Parser::new_from_str(&source.text) {
            let (event, span) = event.map_err(|error| {
                on_line(
                    &source,
                    error.marker().line(),
                    format!("the YAML does not parse: {}", error.info()),
                    "check its indents and quotes".into(),
                )
            })?;
            let finished = self.take_event(event, &mut open, &anchors);
            let finished = finished.map_err(|error| {
                error.placed(|cause, cure| on_line(&source, span.start.line(), cause, cure))
            })?;
            let Some((anchor, value)) = finished else {
                continue;
            };
            anchors.insert(anchor, value.clone());
            match open.last_mut() {
                Some(parent) => parent.items.push(value),
                None => return Ok(value),
            }
        }
        Ok(Value::None)
    }

    /// The value that `event` finishes, if it does, with the number of its anchor.
    fn take_event(
        &mut self,
        event: Event<'_>,
        open: &mut Vec<Open>,
        anchors: &HashMap<usize, Value>,
    ) -> Result<Option<(usize, Value)>> {
        self.budget.allocate(2 * size_of::<Value>())?;
        Ok(match event {
            Event::Scalar(text, style, anchor, tag) => {
                let value = self.scalar(
                    &text,
                    style == ScalarStyle::Plain,
                    tag.as_ref().map(|tag| tag.suffix.as_str()),
                )?;
                Some((anchor, value))
            }
            Event::Alias(anchor) => {
                let unfinished =
                    || Error::new("an alias stands inside its own anchor", "move it out");
                Some((0, anchors.get(&anchor).cloned().ok_or_else(unfinished)?))
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push(Open {
                    anchor,
                    items: Vec::new(),
                });
                None
            }
            Event::SequenceEnd | Event::MappingEnd
                if let Some(Open { anchor, items }) = open.pop() =>
            {
                let is_list = event == Event::SequenceEnd;
                Some((
                    anchor,
                    if is_list {
                        Value::list(items, &mut self.budget)
                    } else {
                        self.mapping(&items)
                    }?,
                ))
            }
            _ => None,
        })
    }

    /// A mapping's own keys win over those that `<<` merges in, and an earlier merge over a later.
    fn mapping(&mut self, items: &[Value]) -> Result<Value> {
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        for [key, value] in items.as_chunks().0 {
            if !matches!(key, Value::Text(text) if &**text == "<<") {
                own.push((key.clone(), value.clone()));
                continue;
            }
            self.budget.read(value.bytes())?;
            let sources = if let Value::Dict(_) = value {
                vec![value.clone()]
            } else {
                value.items(&mut self.budget)?
            };
            for source in sources.iter().rev() {
                merged.extend(source.pairs()?.cloned());
            }
        }
        Value::dict([merged, own].concat(), &mut self.budget)
    }

    fn scalar(&mut self, text: &str, is_plain: bool, tag: Option<&str>) -> Result<Value> {
        let typed = match tag {
            None => typed(text).filter(|_| is_plain),
            Some("str") => None,
            Some("int" | "bool" | "null") => typed(text),
            Some("float") => Some(Value::Float(self.evaluated(text, GLOBAL)?.float()?)),
            Some(tag) => {
                let unit = UNITS.iter().find(|(name, _)| *name == tag);
                let (_, factor) = unit
                    .ok_or_else(|| UnknownName::among("unit", tag, UNITS.map(|(name, _)| name)))?;
                Some(Value::Float(
                    self.evaluated(text, GLOBAL)?.float()? * factor,
                ))
            }
        };
        typed.map_or_else(|| Value::text(text, &mut self.budget), Ok)
    }
}

fn on_line(source: &Source, line: usize, cause: String, cure: String) -> Diagnostic {
    let text = source
        .text
        .lines()
        .take(line)
        .last()
        .unwrap_or(&source.text);
    source.about(text.trim_ascii(), cause, cure)
}

/// What a scalar without quotes means in YAML 1.1, unless it is text.
fn typed(text: &str) -> Option<Value> {
    let is_word = |word: &str| {
        let capitalised = word[..1].to_uppercase() + &word[1..];
        text == word || text == word.to_uppercase() || text == capitalised
    };
    if matches!(text, "" | "~") || is_word("null") {
        return Some(Value::None);
    }
    if let Some(index) = ["yes", "true", "on", "no", "false", "off"]
        .into_iter()
        .position(is_word)
    {
        return Some(Value::Bool(index < 3));
    }
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let digits = Some(unsigned.replace('_', ""))
        .filter(|_| unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.'))?;
    let whole = |digits: &str, radix| {
        i64::from_str_radix(digits, radix)
            .ok()
            .filter(|&number| number >= 0)
            .map(|number| Value::Int(sign * number))
    };
    match digits.as_bytes() {
        b".inf" | b".Inf" | b".INF" => Some(Value::Float(sign as f64 * f64::INFINITY)),
        b".nan" | b".NaN" | b".NAN" => Some(Value::Float(f64::NAN)),
        [b'0', b'x', ..] => whole(&digits[2..], 16),
        [b'0', b'b', ..] => whole(&digits[2..], 2),
        // `1:30` counts in sixties.
        [b'1'..=b'9', ..] if digits.contains(':') => {
            let mut parts = digits
                .split(':')
                .map(|part| part.parse::<u32>().ok().map(i64::from));
            let first = parts.next()??;
            let all = parts.try_fold(first, |all, part| {
                all.checked_mul(60)?
                    .checked_add(part.filter(|&part| part < 60)?)
            });
            all.map(|number| Value::Int(sign * number))
        }
        // A float needs a point, and a sign in its exponent.
        _ if digits.contains('.') => {
            let is_signed = digits
                .split_once(['e', 'E'])
                .is_none_or(|(_, exponent)| exponent.starts_with(['+', '-']));
            digits
                .parse()
                .ok()
                .filter(|_| is_signed)
                .map(|number: f64| Value::Float(sign as f64 * number))
        }
        [b'0', ..] => whole(&digits, 8),
        _ => whole(&digits, 10),
    }
}
