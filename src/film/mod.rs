//! Rendered frames to files.

use std::path::Path;

use crate::format::Diagnostic;
use crate::format::atomic::write_atomically;
use crate::render::Picture;

/// Writes `picture` as a PNG file.
///
/// # Errors
/// If the file cannot be written.
pub fn write_png(picture: &Picture, path: &Path) -> Result<(), Diagnostic> {
    write_atomically(path, |out| {
        let [width, height] = picture.size();
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(picture.rgba())?;
        Ok(writer.finish()?)
    })
}
