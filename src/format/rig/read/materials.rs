//! Colours and materials. Parts that name one material share it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::field::{Field, Table};
use super::{Result, vocabulary};
use crate::figure::UnknownName;
use crate::shape::{Color, Material};

/// The most common CSS colour names.
const COLORS: [(&str, u32); 13] = [
    ("black", 0x000000),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("silver", 0xc0c0c0),
    ("white", 0xffffff),
    ("red", 0xff0000),
    ("orange", 0xffa500),
    ("gold", 0xffd700),
    ("yellow", 0xffff00),
    ("green", 0x008000),
    ("blue", 0x0000ff),
    ("purple", 0x800080),
    ("tan", 0xd2b48c),
];

pub(super) struct Materials<'a>(BTreeMap<&'a str, Arc<Material>>);

impl<'a> Materials<'a> {
    pub(super) fn read(top: Table<'a>) -> Result<Self> {
        let named = top.named("material")?.into_iter();
        let read = named.map(|field| Ok((field.key, Arc::new(material(field)?))));
        read.collect::<Result<_>>().map(Self)
    }

    /// Applies the `material` and `color` keys of `table` to the `inherited` material.
    pub(super) fn look(
        &self,
        table: Table,
        inherited: Option<Arc<Material>>,
    ) -> Result<Option<Arc<Material>>> {
        let base = table
            .read("material", |field| self.find(field))?
            .or(inherited);
        let Some(color) = table.read("color", |field| self.color(field))? else {
            return Ok(base);
        };
        Ok(Some(Arc::new(Material {
            color,
            ..Arc::unwrap_or_clone(base.unwrap_or_default())
        })))
    }

    fn color(&self, field: Field) -> Result<Color> {
        color(field).map_err(|error| match field.as_text() {
            Some(name) if self.0.contains_key(name) => {
                error.with_cure(format!("that is a material; write material = \"{name}\""))
            }
            _ => error,
        })
    }

    fn find(&self, field: Field) -> Result<Arc<Material>> {
        let Some(name) = field.as_text() else {
            return material(field).map(Arc::new);
        };
        let unknown = || field.unknown(UnknownName::among("material", name, self.0.keys()));
        self.0.get(name).cloned().ok_or_else(unknown)
    }
}

fn material(field: Field) -> Result<Material> {
    let (table, plain) = (
        field.table_of(&[vocabulary::MATERIAL])?,
        Material::default(),
    );
    let up_to = |key, most| table.read(key, |field| field.within(0.0..=most));
    Ok(Material {
        color: table.read("color", color)?.unwrap_or(plain.color),
        back_color: table.read("back_color", color)?,
        shininess: up_to("shininess", 128.0)?.unwrap_or(plain.shininess),
        emission: table.read("emission", color)?.unwrap_or(plain.emission),
        opacity: up_to("opacity", 1.0)?.unwrap_or(plain.opacity),
        ..plain
    })
}

/// `"#f80"`, `"#ff8800"`, a name, `[red, green, blue]`, or one number for a grey.
pub(super) fn color(field: Field) -> Result<Color> {
    let Some(text) = field.as_text() else {
        let [red, green, blue] = field.spread("[red, green, blue]", |component| {
            component.within(0.0..=1.0)
        })?;
        return Ok(Color::rgb(red, green, blue));
    };
    let Some(digits) = text.strip_prefix('#') else {
        return field.choice(&COLORS).map(Color::hex).map_err(|error| {
            let names = COLORS.map(|(name, _)| name).join(", ");
            error.with_cure(format!(
                "give its digits, as in \"#a0692f\", or choose from {names}"
            ))
        });
    };
    let digits: Option<Vec<u32>> = digits.chars().map(|digit| digit.to_digit(16)).collect();
    let hex = match digits.as_deref() {
        Some(short @ [_, _, _]) => short.iter().fold(0, |hex, digit| hex << 8 | (digit * 0x11)),
        Some(long @ [_, _, _, _, _, _]) => long.iter().fold(0, |hex, digit| hex << 4 | digit),
        _ => return Err(field.expected("three or six hexadecimal digits", "\"#ff8800\"")),
    };
    Ok(Color::hex(hex))
}
