//! Values and tables as TOML text.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};

use glam::{DVec3, Mat4};

use crate::figure::{EulerAxes, Transform, Trs};
use crate::shape::Color;

/// The keys and values of one table, already formatted.
#[derive(Default)]
pub(super) struct TableText(Vec<(String, String)>);

impl TableText {
    pub(super) fn add(&mut self, key: &str, value: impl Display) {
        self.0.push((key.to_owned(), value.to_string()));
    }

    pub(super) fn add_if(&mut self, wanted: bool, key: &str, value: impl Display) {
        self.add_some(key, wanted.then_some(value));
    }

    pub(super) fn add_some(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add(key, value);
        }
    }

    /// Adds `at`, `rotate` and `scale` for `calls` or, if they shear, their `product` as a
    /// `matrix`.
    pub(super) fn add_placement(&mut self, calls: &[Transform], product: Mat4) {
        let Some(Trs {
            translation,
            rotation,
            scale,
        }) = Trs::of(calls)
        else {
            return self.add("matrix", numbers(product.to_cols_array()));
        };
        let degrees = EulerAxes::of_order([0, 1, 2]).angles(rotation, DVec3::ZERO);
        let degrees = (degrees * 1e5).round() / 1e5;
        let singles = |vector: DVec3| numbers(vector.as_vec3().to_array());
        // Only a far position, which takes two calls, has more digits than an `f32`.
        let at = if calls.len() > 1 && Transform::translations(translation).count() > 1 {
            list(
                translation
                    .to_array()
                    .map(|length| number((length * 1e4).round() / 1e4)),
            )
        } else {
            singles(translation)
        };
        self.add_if(translation != DVec3::ZERO, "at", at);
        self.add_if(degrees != DVec3::ZERO, "rotate", singles(degrees));
        self.add_if(scale != DVec3::ONE, "scale", singles(scale));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn inline(&self) -> String {
        let entries = self.0.iter().map(|(key, value)| format!("{key} = {value}"));
        format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
    }

    pub(super) fn repeats_a_key(&self) -> bool {
        let mut seen = HashSet::new();
        !self.0.iter().all(|(key, _)| seen.insert(key))
    }

    pub(super) fn write_lines(&self, out: &mut dyn Write) -> io::Result<()> {
        self.0
            .iter()
            .try_for_each(|(key, value)| writeln!(out, "{key} = {value}"))
    }

    /// Writes the table `[kind.name]`.
    pub(super) fn write_as(&self, out: &mut dyn Write, kind: &str, name: &str) -> io::Result<()> {
        writeln!(out, "\n[{kind}.{}]", key(name))?;
        self.write_lines(out)
    }
}

pub(super) fn key(name: &str) -> String {
    toml_edit::Key::new(name).to_string()
}

pub(super) fn text(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}

/// The fewest digits that read back as the same `f32` or `f64`.
pub(super) fn number<N: Copy + Into<f64> + Display + std::fmt::LowerExp>(number: N) -> String {
    match number.into().abs() {
        0.0 => "0".to_owned(),
        1e-5..1e15 => number.to_string(),
        _ => format!("{number:e}"),
    }
}

pub(super) fn numbers(values: impl IntoIterator<Item = f32>) -> String {
    list(values.into_iter().map(number))
}

pub(super) fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

/// A list with one item per line.
pub(super) fn column(items: impl IntoIterator<Item = String>) -> String {
    let lines: String = items
        .into_iter()
        .map(|item| format!("  {item},\n"))
        .collect();
    format!("[\n{lines}]")
}

/// As `"#rrggbb"` where that is exact.
pub(super) fn color(color: Color) -> String {
    let [red, green, blue] = color.to_bytes();
    let digits = u32::from_be_bytes([0, red, green, blue]);
    if Color::hex(digits) == color {
        format!("\"#{digits:06x}\"")
    } else {
        numbers(color.to_array().map(|value| value.clamp(0.0, 1.0)))
    }
}
