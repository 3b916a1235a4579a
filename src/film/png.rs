//! PNG: one picture, or a numbered file for each frame.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Pictures;
use super::schedule::Schedule;
use crate::file::{Diagnostic, write_atomically};
use crate::render::Picture;

/// Writes `picture` as a PNG file.
///
/// # Errors
/// If the file cannot be written.
pub fn write_png(picture: &Picture, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
    write_atomically(path.as_ref(), |out| Ok(encode_png(picture, out)?))
}

/// Writes `picture` as a PNG to any writer.
///
/// # Errors
/// If the writer fails.
pub fn encode_png(picture: &Picture, out: impl Write) -> io::Result<()> {
    let [width, height] = picture.size();
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    // A render is mostly smooth, so the fastest compression makes it only a little larger.
    encoder.set_deflate_compression(png::DeflateCompression::FdeflateUltraFast);
    encoder.set_filter(png::Filter::Sub);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.rgba())?;
    Ok(writer.finish()?)
}

/// The file that holds `frame`, of the numbered PNGs called `pattern`. The number goes where the
/// name has `####` or `%04d`, of any width. `None` if it has neither.
///
/// ```
/// assert_eq!(manikin::film::numbered("walk_####.png", 12), Some("walk_0012.png".into()));
/// ```
pub fn numbered(pattern: impl AsRef<Path>, frame: u64) -> Option<PathBuf> {
    let pattern = pattern.as_ref();
    let stem = pattern.file_stem()?.to_string_lossy();
    let (before, width, after) = hashes(&stem).or_else(|| percent(&stem))?;
    let name = pattern.with_file_name(format!("{before}{frame:0width$}{after}"));
    Some(name.with_added_extension(pattern.extension()?))
}

/// Splits a name at its last run of `#`. A single `#` counts only at the end, so not in `take#2`.
fn hashes(stem: &str) -> Option<(&str, usize, &str)> {
    let (start, after) = stem.rsplit_once('#')?;
    let before = start.trim_end_matches('#');
    let width = start.len() - before.len() + 1;
    (width > 1 || after.is_empty()).then_some((before, width, after))
}

fn percent(stem: &str) -> Option<(&str, usize, &str)> {
    let (before, rest) = stem.rsplit_once('%')?;
    let (digits, after) = rest.split_once('d')?;
    let width = if digits.is_empty() {
        1
    } else {
        digits.strip_prefix('0')?.parse::<u8>().ok()?
    };
    // A name such as `50%done` is not a pattern.
    (!after.starts_with(char::is_alphabetic)).then_some((before, width.into(), after))
}

pub(super) fn write_numbered(
    pattern: &Path,
    pictures: Pictures,
    schedule: &Schedule,
) -> Result<(), Diagnostic> {
    if let Some(folder) = pattern.parent() {
        fs::create_dir_all(folder).map_err(|error| Diagnostic::io(folder, "make", &error))?;
    }
    for (index, picture) in (0..).zip(pictures) {
        let path = numbered(pattern, schedule.number(index)).ok_or_else(|| {
            let cause = "the name has no place for the frame's number";
            Diagnostic::new(pattern, cause, "mark it with ####, as in walk_####.png")
        })?;
        write_png(&picture.map_err(|error| error.about(&path))?, &path)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_goes_where_the_name_marks_it() {
        let cases = [
            ("a/walk_####.png", Some("a/walk_0012.png")),
            ("#.PNG", Some("12.PNG")),
            ("v1.###_left.png", Some("v1.012_left.png")),
            ("f%05d.png", Some("f00012.png")),
            ("%d.png", Some("12.png")),
            ("take#2.png", None),
            ("50%done.png", None),
            ("##/walk.png", None),
        ];
        for (pattern, want) in cases {
            assert_eq!(numbered(pattern, 12), want.map(PathBuf::from), "{pattern}");
        }
    }
}
