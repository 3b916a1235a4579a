//! Detects a file's format: by its content where that is certain, and otherwise by its extension.

use std::path::{Path, PathBuf};

use super::{FORMATS, Format, Reader, mcap, rig, unsupported};
use crate::file::{self, Diagnostic, Store};

/// How many bytes of a file are looked at. Licence comments can be long.
const HEAD_BYTES: usize = 32 << 10;

/// How sure it is that a file is in a given format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Confidence {
    No,
    Possible,
    /// Enough to try this format's reader, if the extension is unknown.
    Likely,
    /// Enough to overrule the extension.
    Certain,
}

impl Confidence {
    /// `self` if `condition` holds, and otherwise `No`.
    pub(super) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::No }
    }
}

/// The start of a file, and its extension. The text and the extension are in lower case.
pub(super) struct Head {
    pub(super) bytes: Vec<u8>,
    pub(super) text: String,
    pub(super) extension: String,
}

impl Head {
    pub(super) fn new(bytes: &[u8], path: &Path) -> Self {
        let start = bytes[..bytes.len().min(HEAD_BYTES)].to_vec();
        Self {
            text: file::decode(start.clone()).to_ascii_lowercase(),
            bytes: start,
            extension: file::extension(path),
        }
    }

    pub(super) fn read(path: &Path, store: &Store) -> Result<Self, Diagnostic> {
        Ok(Self::new(&store.first_bytes(path, HEAD_BYTES)?, path))
    }

    /// The trimmed lines, without empty ones and `#` comments.
    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        let lines = self.text.split(['\n', '\r']).map(str::trim_ascii);
        lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// One of the [`lines`](Self::lines), or an empty string if there are too few.
    pub(super) fn line(&self, index: usize) -> &str {
        self.lines().nth(index).unwrap_or_default()
    }

    pub(super) fn has_line_starting(&self, starts: &[&str]) -> bool {
        self.lines()
            .any(|line| starts.iter().any(|start| line.starts_with(start)))
    }

    pub(super) fn is_binary(&self) -> bool {
        self.text.contains('\0')
    }

    /// The name of the root element, if the file is XML.
    pub(super) fn xml_root(&self) -> Option<&str> {
        let mut rest = Some(self.text.as_str()).filter(|_| self.line(0).starts_with('<'))?;
        loop {
            rest = rest.split_once('<')?.1;
            if let Some(comment) = rest.strip_prefix("!--") {
                rest = comment.split_once("-->")?.1;
            } else if !rest.starts_with(['!', '?']) {
                return rest.split([' ', '\t', '\n', '\r', '/', '>']).next();
            }
        }
    }
}

impl Format {
    pub(super) fn of(path: &Path, store: &Store) -> Result<&'static Self, Diagnostic> {
        if demo_name(path).is_some() {
            return Ok(&rig::RIG);
        }
        if store.is_dir(path) && !mcap::files_in(path, store).is_empty() {
            return Ok(&mcap::MCAP);
        }
        let head = Head::read(path, store).map_err(|error| {
            match path.to_string_lossy().split_once('=') {
                Some((name, value)) if !name.contains(['/', '\\', ':']) && !store.is_file(path) => {
                    error.with_cure(format!(
                        "if it is an argument of xacro, write {name}:={value}"
                    ))
                }
                _ => unsupported::refusal_in(path, store).unwrap_or(error),
            }
        })?;
        let found = match surest(|format| (format.recognise)(&head)) {
            Some((format, Confidence::Certain)) => Some(format),
            // A mesh may start with any bytes.
            _ if !matches!(
                Self::by_extension(path),
                Some(Self {
                    reader: Reader::Mesh { .. },
                    ..
                })
            ) && let Some(refusal) = unsupported::refusal(path, &head.bytes) =>
            {
                return Err(refusal);
            }
            guess => Self::by_extension(path).or(guess
                .filter(|_| !head.is_binary())
                .map(|(format, _)| format)),
        };
        found.ok_or_else(|| {
            let readable = names(|format| !matches!(format.reader, Reader::None));
            let cure = format!("name a file in one of these: {readable}");
            Diagnostic::new(path, "it is in no format that manikin reads", cure)
        })
    }

    /// The format that the file's content identifies with certainty.
    pub(super) fn by_content(path: &Path, store: &Store) -> Option<&'static Self> {
        let head = Head::read(path, store).ok()?;
        let (format, confidence) = surest(|format| (format.recognise)(&head))?;
        (confidence == Confidence::Certain).then_some(format)
    }

    pub(super) fn by_extension(path: &Path) -> Option<&'static Self> {
        let extension = file::extension(path);
        FORMATS
            .iter()
            .copied()
            .find(|format| format.extensions.contains(&extension.as_str()))
    }

    /// Those of `paths` that have one of the format's extensions.
    pub(super) fn files_among(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let is_own =
            |path: &&PathBuf| Self::by_extension(path).is_some_and(|format| format.is(self));
        paths.iter().filter(is_own).cloned().collect()
    }
}

/// The first of the formats with the highest `confidence`, unless that is `No`.
pub(super) fn surest(
    confidence: impl Fn(&Format) -> Confidence,
) -> Option<(&'static Format, Confidence)> {
    let rated = FORMATS.iter().map(|&format| (format, confidence(format)));
    let best = rated.min_by_key(|&(_, confidence)| std::cmp::Reverse(confidence));
    best.filter(|&(_, confidence)| confidence > Confidence::No)
}

/// The names of the `wanted` formats, as a list for a message.
pub(super) fn names(wanted: impl Fn(&Format) -> bool) -> String {
    let formats = FORMATS.iter().filter(|format| wanted(format));
    formats
        .map(|format| format.name)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Whether `path` is a rosbag2 folder, in a form that is read or not.
pub(super) fn is_bag(path: &Path, store: &Store) -> bool {
    store.is_dir(path)
        && (!mcap::files_in(path, store).is_empty()
            || unsupported::refusal_in(path, store).is_some())
}

/// Whether `path` is a rosbag2, or has the extension of a motion that any figure can play.
pub(crate) fn is_named_as_motion(path: &Path) -> bool {
    is_bag(path, &Store::Disk)
        || Format::by_extension(path)
            .is_some_and(|format| matches!(format.reader, Reader::Motion(_)))
}

/// The NAME of `demo:NAME`.
pub(crate) fn demo_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix("demo:")
}

/// The file's name without its extension, or the name of a demo.
pub(super) fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    demo_name(path).unwrap_or(&stem).to_owned()
}
