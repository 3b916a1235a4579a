//! The built-in figures. Each is a plain rig file.

use crate::file::{Diagnostic, Source};

const DEMOS: [(&str, &str); 8] = [
    ("robot", include_str!("../../demos/robot.toml")),
    ("android", include_str!("../../demos/android.toml")),
    ("arm", include_str!("../../demos/arm.toml")),
    ("cube", include_str!("../../demos/cube.toml")),
    ("gymnast", include_str!("../../demos/gymnast.toml")),
    ("planets", include_str!("../../demos/planets.toml")),
    ("lamp", include_str!("../../demos/lamp.toml")),
    ("dog", include_str!("../../demos/dog.toml")),
];

/// The NAME of each `demo:NAME`.
pub(crate) fn demo_names() -> [&'static str; 8] {
    DEMOS.map(|(name, _)| name)
}

/// The text of the built-in figure `demo:NAME`.
pub(super) fn demo(name: &str) -> Result<Source, Diagnostic> {
    let path = format!("demo:{name}");
    if let Some((_, text)) = DEMOS.iter().find(|(known, _)| *known == name) {
        return Ok(Source::new(path, (*text).to_owned()));
    }
    let cause = match name {
        "" => "no demo is named".to_owned(),
        _ => format!("there is no demo \"{name}\""),
    };
    let names = demo_names().map(|name| format!("demo:{name}")).join(", ");
    Err(Diagnostic::new(path, cause, format!("choose from {names}")))
}
