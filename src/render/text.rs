//! Rasterizes a label: light letters on a dark rectangle, which is legible over anything.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::shape::Texture;

const BACKGROUND: [u8; 4] = [0x1d, 0x27, 0x33, 0xe8];
const MAX_LETTERS: usize = 80;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is valid")
});

pub(super) fn picture(text: &str, height: f32) -> Texture {
    let (font, margin) = (FONT.as_scaled(height * 0.95), (height / 4.0).round());
    let (mut glyphs, mut pen) = (Vec::new(), margin);
    for letter in text.chars().take(MAX_LETTERS) {
        let mut glyph = font.scaled_glyph(letter);
        glyph.position = point(pen, font.ascent().round());
        pen += font.h_advance(glyph.id);
        glyphs.extend(font.outline_glyph(glyph));
    }
    let (width, height) = ((pen + margin).ceil() as u32, height as u32);
    let mut pixels = vec![BACKGROUND; (width * height) as usize];
    for glyph in glyphs {
        let corner = glyph.px_bounds().min;
        glyph.draw(|x, y, coverage| {
            let (x, y) = (
                x.wrapping_add_signed(corner.x as i32),
                y.wrapping_add_signed(corner.y as i32),
            );
            if x < width && y < height {
                // The square root gives the font's thin strokes more weight.
                let pixel = &mut pixels[(y * width + x) as usize];
                *pixel = pixel
                    .map(|byte| byte + (f32::from(255 - byte) * coverage.min(1.0).sqrt()) as u8);
            }
        });
    }
    Texture {
        width,
        height,
        rgba: pixels.into_flattened(),
    }
}
