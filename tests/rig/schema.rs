//! The JSON Schema for editors says what the reader does.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use toml_edit::{DocumentMut, Value as Toml};

use crate::{demos, load_beside, text_of};

/// Each table of the schema, and a rig with `@` where a key of that table goes.
const TABLES: [(&str, &str); 26] = [
    ("bone", "part.p = { shape = 'box', bone.@ }"),
    ("", "@"),
    ("composite", "composite.c.@"),
    ("joint", "joint.j.@"),
    ("part", "part.p.@"),
    ("turn", "part.p.rotate.@"),
    ("shape", "part.p.shapes = [{ @ }]"),
    ("ring", "part.p = { shape = 'tube', rings = [{ @ }] }"),
    ("channel", "joint.j.rx.@"),
    ("listedChannel", "joint.j.channels = [{ @ }]"),
    ("material", "material.m.@"),
    ("box", "box.@"),
    ("wedge", "box.size = 1\nwedge.w.@"),
    ("boxPoint", "box.size = 1\npart.p.at.@"),
    ("boxSize", "box.size = 1\npart.p.size.@"),
    ("use", "use.u.@"),
    ("clip", "clip.c.@"),
    ("step", "clip.c.sequence = [{ @ }]"),
    ("member", "clip.c.together = [{ @ }]"),
    ("sweep", "clip.c.sweep.a.rx.@"),
    ("slot", "clip.c.slot.a.@"),
    ("move", "clip.c.slot.a = { seconds = 1, scale.@ }"),
    ("recording", "clip.c.recording.@"),
    ("light", "light.l.@"),
    ("camera", "camera.c.@"),
    ("floor", "floor.@"),
];

fn schema() -> Value {
    serde_json::from_str(&text_of("docs/rig.schema.json")).unwrap()
}

/// The keys that the reader offers when it meets an unknown one at `@`.
fn reader_keys(template: &str) -> BTreeSet<String> {
    let text = format!(
        "joint.a.rx = 'free'\n{}",
        template.replace('@', "qqqqqq = 1")
    );
    let error = load_beside(&text, &[]).unwrap_err();
    let listed = error
        .cure()
        .strip_prefix("choose from ")
        .unwrap_or_else(|| panic!("{error}"));
    listed.split(", ").map(str::to_owned).collect()
}

#[test]
fn each_table_has_the_readers_keys() {
    let schema = schema();
    for (name, template) in TABLES {
        let table = if name.is_empty() {
            &schema
        } else {
            &schema["definitions"][name]
        };
        let keys = table["properties"].as_object().unwrap().keys().cloned();
        assert_eq!(
            keys.collect::<BTreeSet<_>>(),
            reader_keys(template),
            "{name}"
        );
    }
}

#[test]
fn the_fixture_and_the_reference_have_every_key() {
    let (fixture, reference) = (
        text_of("tests/fixtures/format-1/rig.toml")
            + &text_of("tests/fixtures/format-1/optional-keys.toml")
            + &text_of("tests/fixtures/format-1/motion-keys.toml")
            + &text_of("tests/fixtures/format-1/easing-keys.toml"),
        text_of("docs/rig-format.md"),
    );
    let words: BTreeSet<&str> = fixture
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    for key in TABLES
        .iter()
        .flat_map(|(_, template)| reader_keys(template))
    {
        assert!(words.contains(&*key), "the fixture lacks {key}");
        assert!(
            reference.contains(&format!("`{key}`")),
            "the reference lacks {key}"
        );
    }
}

#[test]
fn the_schema_accepts_good_rigs_and_no_bad_ones() {
    let schema = schema();
    let accepts = |text: &str| {
        let table = text.parse::<DocumentMut>().unwrap().as_table().clone();
        fits(
            &as_json(&table.into_inline_table().into()),
            &schema,
            &schema,
        )
    };
    assert!(accepts(&text_of("tests/fixtures/format-1/rig.toml")));
    for name in demos::NAMES {
        assert!(
            accepts(&text_of(&format!("src/demos/{name}.toml"))),
            "{name}"
        );
    }
    for bad in [
        "part.p.rx = 'free'",
        "joint.j.at = [1, 2]",
        "part.p.shape = 'blob'",
        "camera.c = {}",
    ] {
        assert!(!accepts(bad), "{bad}");
    }
}

fn as_json(value: &Toml) -> Value {
    match value {
        Toml::Array(items) => items.iter().map(as_json).collect(),
        Toml::InlineTable(table) => table
            .iter()
            .map(|(key, value)| (key, as_json(value)))
            .collect(),
        Toml::String(text) => json!(text.value()),
        Toml::Integer(number) => json!(number.value()),
        Toml::Float(number) => json!(number.value()),
        Toml::Boolean(truth) => json!(truth.value()),
        Toml::Datetime(_) => Value::Null,
    }
}

/// As much of JSON Schema as ours uses, less `pattern`.
fn fits(value: &Value, schema: &Value, root: &Value) -> bool {
    let (items, entries) = (value.as_array(), value.as_object());
    let length = items.map(|items| items.len() as u64);
    schema.as_object().unwrap().iter().all(|(keyword, rule)| {
        let mut listed = rule.as_array().into_iter().flatten();
        match keyword.as_str() {
            "$ref" => fits(
                value,
                root.pointer(&rule.as_str().unwrap()[1..]).unwrap(),
                root,
            ),
            "anyOf" => listed.any(|other| fits(value, other, root)),
            "allOf" => listed.all(|other| fits(value, other, root)),
            "enum" => listed.any(|choice| choice == value),
            "required" => listed.all(|key| value.get(key.as_str().unwrap()).is_some()),
            "type" => rule == kind(value) || (rule == "integer" && value.is_i64()),
            "items" => items
                .into_iter()
                .flatten()
                .all(|item| fits(item, rule, root)),
            "minItems" => length >= rule.as_u64(),
            "maxItems" => length <= rule.as_u64(),
            "minimum" => value.as_f64() >= rule.as_f64(),
            "exclusiveMinimum" => value.as_f64() > rule.as_f64(),
            "maximum" => value.as_f64() <= rule.as_f64(),
            "additionalProperties" => entries.into_iter().flatten().all(|(key, value)| {
                let own = schema["properties"].get(key).unwrap_or(rule);
                own != false && fits(value, own, root)
            }),
            _ => true,
        }
    })
}

fn kind(value: &Value) -> &str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
