//! Hints for the mistakes that people commonly make in their first rigs.

use crate::file::{Diagnostic, Source};

/// Terms from other tools, each with its equivalent in a rig.
const SYNONYMS: [(&str, &str); 17] = [
    ("position", "at"),
    ("translation", "at"),
    ("offset", "at"),
    ("rotation", "rotate"),
    ("look_at", "target"),
    ("loop", "repeat"),
    ("delay", "start"),
    ("easing", "ease"),
    ("interpolation", "ease"),
    ("repeats", "count"),
    ("times", "count"),
    ("origin", "pivot"),
    ("cube", "box"),
    ("cuboid", "box"),
    ("ball", "sphere"),
    ("ellipsoid", "sphere"),
    ("circle", "ellipse"),
];

/// The keys that are only valid at the top level of a file.
const SETTINGS: [&str; 10] = [
    "format",
    "play",
    "up",
    "front",
    "angles",
    "kind",
    "meters_per_unit",
    "view",
    "ambient",
    "background",
];

/// A hint for an unknown key or value, if it is a common mistake. `known` lists the valid ones.
pub(super) fn word<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let synonym = SYNONYMS.iter().find(|(other, _)| *other == written);
    known.into_iter().find_map(|known| match (written, known) {
        ("children" | "child", "parent") => Some(
            "a node does not list its children; give each child a parent = \"NAME\"".to_owned(),
        ),
        ("speed" | "phase" | "count", "repeat") => Some(format!(
            "it belongs where another clip plays this one: together = [{{ clip = \"NAME\", {written} = ... }}]"
        )),
        _ if synonym?.1 == known => Some(format!("did you mean \"{known}\"?")),
        _ => None,
    })
}

pub(super) const NO_SUMS: &str =
    "sums are not worked out; write the result as a number, such as 0.5 for 1/2";

/// Whether `text` has arithmetic in it, outside any quotes: `1/2`, `90 - 15` or `pi/4`.
pub(super) fn is_sum(text: &str) -> bool {
    let bare: String = text
        .split(['"', '\''])
        .step_by(2)
        .collect::<String>()
        .replace(" - ", "-")
        // In `[0 -1 0]` it is a sign, after a missing comma.
        .replace(" -", ",")
        .replace([' ', '\t'], "")
        .replace("pi", "3");
    let is_operation = |bytes: &[u8]| {
        matches!(
            bytes,
            [
                b'0'..=b'9' | b')',
                b'+' | b'-' | b'*' | b'/' | b'^',
                b'0'..=b'9' | b'(' | b'-'
            ]
        )
    };
    bare.as_bytes().windows(3).any(is_operation) || bare.contains("sqrt(")
}

/// The cure for a line that is not TOML.
pub(super) fn syntax(line: &str) -> &'static str {
    let is_bare_point = |bytes: &[u8]| {
        b" ,[=-".contains(&bytes[0]) && bytes[1] == b'.' && bytes[2].is_ascii_digit()
    };
    if line.as_bytes().windows(3).any(is_bare_point) {
        "put a digit before the point, as in 0.25"
    } else if line
        .split('#')
        .next()
        .and_then(|line| line.split_once('='))
        .is_some_and(|(_, value)| is_sum(value))
    {
        NO_SUMS
    } else {
        "write key = value, with quotes around text and commas in lists"
    }
}

/// `error` with a better cure, if it is about a setting that was typed below a table's header.
pub(super) fn misplaced_setting(source: &Source, error: Diagnostic) -> Diagnostic {
    let Some(number) = error.line().filter(|_| error.path() == source.path) else {
        return error;
    };
    let mut lines = source.text.lines().map(str::trim_ascii);
    let headers = lines
        .by_ref()
        .take(number - 1)
        .filter(|line| line.starts_with('['));
    let is_in_table = headers.count() > 0;
    // An inline table is a node or a use that happens to have such a name.
    let is_setting =
        |(key, value): (&str, &str)| SETTINGS.contains(&key.trim_ascii()) && !value.contains('{');
    if is_in_table
        && lines
            .next()
            .and_then(|line| line.split_once('='))
            .is_some_and(is_setting)
    {
        error.with_cure("it is a setting of the whole rig: move it above the first [table]")
    } else {
        error
    }
}
