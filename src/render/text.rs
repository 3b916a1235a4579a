//! Rasterizes a label: light letters on a dark rectangle, which is legible over anything.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use crate::shape::Texture;

const BACKGROUND: [u8; 4] = [0x1d, 0x27, 0x33, 0xe8];
const MAX_LETTERS: usize = 80;

/// The second has the arrows and symbols that the first lacks.
static FONTS: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [
        epaint_default_fonts::UBUNTU_LIGHT,
        epaint_default_fonts::HACK_REGULAR,
    ]
    .map(|bytes| FontRef::try_from_slice(bytes).expect("the built-in fonts are valid"))
});

/// A label of `height`, or a lower one if it would otherwise be more than `widest`.
pub(super) fn picture(text: &str, height: f32, widest: f32) -> Texture {
    let usual = picture_of_height(text, height.floor());
    let lower = (height * widest / usual.width as f32 - 1.0).floor();
    if usual.width as f32 > widest && lower >= 1.0 {
        picture_of_height(text, lower)
    } else {
        usual
    }
}

fn picture_of_height(text: &str, height: f32) -> Texture {
    let (fonts, margin) = (
        FONTS.each_ref().map(|font| font.as_scaled(height * 0.95)),
        (height / 4.0).round(),
    );
    let (mut glyphs, mut pen) = (Vec::new(), margin);
    for letter in text.chars().take(MAX_LETTERS) {
        let has_it = fonts.iter().find(|font| font.glyph_id(letter).0 != 0);
        let font = has_it.unwrap_or(&fonts[0]);
        let mut glyph = font.scaled_glyph(letter);
        glyph.position = point(pen, fonts[0].ascent().round());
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
