//! Builds commands that can be pasted into a shell, whatever characters the names contain.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use manikin::Edit;
use manikin::format::LoadOptions;

/// The command line that starts with `start`, and reads `files` with these `options`.
pub fn command(start: &str, files: &[PathBuf], options: &LoadOptions) -> String {
    let mut words = vec![start.to_owned()];
    words.extend(files.iter().map(|file| quoted(as_argument(file))));
    words.extend(
        options
            .arguments
            .iter()
            .map(|(name, value)| format!("{}:={}", quoted(name), quoted(value))),
    );
    words.extend(
        options
            .quaternion
            .map(|order| format!("--quaternion={order}")),
    );
    words.extend(
        (!options.columns.is_empty())
            .then(|| format!("--columns={}", quoted(options.columns.join(",")))),
    );
    words.extend(options.up.map(|up| format!("--up={up}")));
    words.extend(options.mesh_up.map(|up| format!("--mesh-up={up}")));
    words.extend(options.overlaid.then(|| "--overlaid".to_owned()));
    words.extend(options.source_fps.map(|fps| format!("--source-fps={fps}")));
    words.extend(options.angles.map(|unit| format!("--angles={unit}")));
    for (name, folder) in &options.packages {
        let mut pair = OsString::from(format!("{name}="));
        pair.push(folder);
        words.push(format!("--package={}", quoted(pair)));
    }
    for edit in &options.edits {
        words.push(match edit {
            Edit::Join { clips, blend } => {
                format!("--join={} --blend={blend}", quoted(clips.join(",")))
            }
            _ => format!("--{edit}"),
        });
    }
    for (target, source) in &options.matches {
        let source = source.as_deref().unwrap_or("");
        words.push(format!("--match={}", quoted(format!("{target}={source}"))));
    }
    for file in &options.motion {
        words.push(format!("--motion={}", quoted(file)));
    }
    words.join(" ")
}

/// Adds `./` to a name that would parse as an option (`-take.bvh`) or a command (`info`).
fn as_argument(file: &Path) -> PathBuf {
    let name = file.as_os_str().as_encoded_bytes();
    if name.starts_with(b"-") && name != b"-" || name.iter().all(u8::is_ascii_lowercase) {
        Path::new(".").join(file)
    } else {
        file.to_owned()
    }
}

/// `word` as one word of a POSIX shell, on one line.
pub fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-./:,+@".contains(letter);
    match word.to_str() {
        Some(text) if !text.is_empty() && text.chars().all(is_plain) => text.to_owned(),
        Some(text) if !text.contains(char::is_control) => {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
        _ => format!("$'{}'", word.as_encoded_bytes().escape_ascii()),
    }
}
