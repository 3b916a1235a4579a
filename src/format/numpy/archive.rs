//! An `.npz` file. Only the arrays that are asked for are unpacked, since others may be pickles.

use std::io::Read;
use std::path::Path;

use zip::ZipArchive;

use super::array::Array;
use crate::file::{Diagnostic, MAX_BYTES, Store, Stream, number};
use crate::format::log::listed;

/// An array may unpack to this size, or to `MAX_RATIO` times the size of the file if that is more.
/// Recorded numbers pack to about half, so only a bomb comes near either.
const ALWAYS_ALLOWED: u64 = 32 << 20;
const MAX_RATIO: u64 = 20;

const RATES: [&str; 6] = [
    "fps",
    "mocap_framerate",
    "mocap_frame_rate",
    "framerate",
    "frame_rate",
    "frequency",
];

pub(super) struct Archive<'a> {
    pub(super) path: &'a Path,
    zip: ZipArchive<Box<dyn Stream>>,
    most_bytes: u64,
}

/// An array with its name in the archive.
pub(super) struct Member {
    pub(super) key: &'static str,
    pub(super) array: Array,
}

impl Member {
    /// The first of its items as text, which are more than any robot has joints.
    pub(super) fn names(&self) -> Vec<String> {
        const MAX_NAMES: usize = 10_000;
        (0..self.array.len().min(MAX_NAMES))
            .map(|index| self.array.text(index))
            .collect()
    }
}

impl<'a> Archive<'a> {
    pub(super) fn open(path: &'a Path, store: &Store) -> Result<Self, Diagnostic> {
        let (file, length) = store.stream(path)?;
        let zip = ZipArchive::new(file)
            .map_err(|error| broken(path, format!("it is not a whole zip file: {error}")))?;
        Ok(Self {
            path,
            zip,
            most_bytes: length
                .saturating_mul(MAX_RATIO)
                .clamp(ALWAYS_ALLOWED, MAX_BYTES),
        })
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        self.zip
            .file_names()
            .flatten()
            .map(|name| name.trim_end_matches(".npy").to_owned())
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.zip.index_for_name(&format!("{key}.npy")).is_some()
    }

    /// The array under the first of `keys` that the file has.
    pub(super) fn first_of(&mut self, keys: &[&'static str]) -> Result<Option<Member>, Diagnostic> {
        let Some(&key) = keys.iter().find(|key| self.has(key)) else {
            return Ok(None);
        };
        let path = self.path;
        let unreadable = |error: &dyn std::fmt::Display| {
            broken(
                path,
                format!("the array \"{key}\" cannot be unpacked: {error}"),
            )
        };
        let member = self
            .zip
            .by_name(&format!("{key}.npy"))
            .map_err(|error| unreadable(&error))?;
        let (size, mut bytes) = (member.size(), Vec::new());
        let too_large = |size: u64| {
            let cause = format!(
                "the array \"{key}\" unpacks to {size} bytes, past the limit of {} for this file, or past the memory",
                self.most_bytes
            );
            Diagnostic::new(
                path,
                cause,
                "save it with numpy.savez, which does not compress, or split it",
            )
        };
        if size > self.most_bytes || bytes.try_reserve_exact(size as usize + 1).is_err() {
            return Err(too_large(size));
        }
        // Reading past the stated size makes the zip check its checksum.
        member
            .take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(&error))?;
        let array = Array::parse(bytes, &|cause, cure| {
            Diagnostic::new(path, format!("\"{key}\" cannot be read: {cause}"), cure)
        })?;
        // Every item becomes a float, so a smaller one counts as four bytes too.
        match 4 * array.len() as u64 {
            size if size > self.most_bytes => Err(too_large(size)),
            _ => Ok(Some(Member { key, array })),
        }
    }

    /// The array of numbers under `key`, whose shape must be `shape`, where 0 stands for any length.
    pub(super) fn numbers(
        &mut self,
        key: &'static str,
        shape: &[usize],
    ) -> Result<Array, Diagnostic> {
        let Some(Member { array, .. }) = self.first_of(&[key])? else {
            return Err(self.lacks(
                &format!("array \"{key}\""),
                "check that the file is whole, or save it again",
            ));
        };
        let fits = array.shape.len() == shape.len()
            && array
                .shape
                .iter()
                .zip(shape)
                .all(|(own, wanted)| own == wanted || *wanted == 0);
        if fits && !array.is_text() {
            return Ok(array);
        }
        let sides: Vec<String> = shape
            .iter()
            .map(|&side| {
                if side == 0 {
                    "any".to_owned()
                } else {
                    side.to_string()
                }
            })
            .collect();
        Err(Diagnostic::new(
            self.path,
            format!("\"{key}\" has the shape {}", array.shape_text()),
            format!("give it numbers of the shape ({})", sides.join(", ")),
        ))
    }

    /// The error for a file that has no `what`.
    pub(super) fn lacks(&self, what: &str, cure: impl Into<String>) -> Diagnostic {
        Diagnostic::new(
            self.path,
            format!("it has no {what}; its keys are: {}", listed(self.keys())),
            cure,
        )
    }

    /// The rate to play it at: the user's, or else the file's own.
    pub(super) fn rate_or(&mut self, given: Option<f64>) -> Result<Option<f64>, Diagnostic> {
        given.map_or_else(|| self.rate(), |fps| Ok(Some(fps)))
    }

    /// The frame rate that the file states.
    fn rate(&mut self) -> Result<Option<f64>, Diagnostic> {
        let Some(Member { key, array }) = self.first_of(&[&RATES[..], &["dt"]].concat())? else {
            return Ok(None);
        };
        let stated = array.text(0).trim().parse::<f64>().unwrap_or(f64::NAN);
        let rate = if key == "dt" { stated.recip() } else { stated };
        // A time step in single precision gives a rate that is a little off.
        let rate = if (rate.round() / rate - 1.0).abs() < 1e-6 {
            rate.round()
        } else {
            rate
        };
        if number::is_rate(rate) {
            return Ok(Some(rate));
        }
        Err(Diagnostic::new(
            self.path,
            format!("\"{key}\" is {stated}, which gives no frame rate"),
            "correct it, or give the rate with --source-fps",
        ))
    }
}

/// Whether the archive has any of `keys`, unless it cannot be opened.
pub(super) fn has_any(path: &Path, store: &Store, keys: &[&str]) -> Option<bool> {
    let archive = Archive::open(path, store).ok()?;
    Some(keys.iter().any(|key| archive.has(key)))
}

fn broken(path: &Path, cause: String) -> Diagnostic {
    Diagnostic::new(
        path,
        cause,
        "check that the file is whole, or save it again",
    )
}
