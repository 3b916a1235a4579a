//! GIF: one palette for the whole film, and in each frame only the pixels that changed.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::Pictures;
use super::palette::{CLEAR, Palette};
use super::schedule::Schedule;
use crate::file::WriteError;

/// With a `transparent` background, a frame cannot be drawn over the last, so each is stored in
/// full.
pub(super) fn write(
    out: &mut dyn Write,
    pictures: Pictures,
    [width, height]: [u32; 2],
    schedule: &Schedule,
    mut palette: Palette,
    transparent: bool,
) -> Result<(), WriteError> {
    let mut encoder =
        Encoder::new(out, width as u16, height as u16, &palette.bytes()).map_err(io_error)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
    let mut shown = vec![CLEAR; width as usize * height as usize];
    for (index, picture) in (0..).zip(pictures) {
        let picture = picture?;
        let rows = picture.rgba().as_chunks().0.chunks(width as usize);
        let mut indices = Vec::with_capacity(shown.len());
        for (row, pixels) in rows.enumerate() {
            let pixels = pixels.iter().enumerate();
            indices.extend(pixels.map(|(column, &pixel)| palette.index(pixel, column, row)));
        }
        if !transparent {
            keep_changes(&mut indices, &mut shown);
        }
        let frame = Frame {
            delay: schedule.centiseconds(index),
            dispose: if transparent {
                DisposalMethod::Background
            } else {
                DisposalMethod::Keep
            },
            transparent: Some(CLEAR),
            ..cropped(&indices, width as usize, index == 0)
        };
        encoder.write_frame(&frame).map_err(io_error)?;
    }
    encoder.into_inner().map_err(io_error)?;
    Ok(())
}

fn io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}

/// Makes each unchanged pixel transparent, and updates `shown` with the others.
fn keep_changes(indices: &mut [u8], shown: &mut [u8]) {
    for (index, shown) in indices.iter_mut().zip(shown) {
        if *index == std::mem::replace(shown, *index) {
            *index = CLEAR;
        }
    }
}

/// Crops to the bounding box of the pixels that are not transparent, unless `whole` is set.
fn cropped(indices: &[u8], width: usize, whole: bool) -> Frame<'static> {
    let counts = |&index: &u8| whole || index != CLEAR;
    let mut corners: Option<[usize; 4]> = None;
    for (row, line) in indices.chunks(width).enumerate() {
        if let (Some(first), Some(last)) =
            (line.iter().position(counts), line.iter().rposition(counts))
        {
            let [left, top, right, _] = corners.unwrap_or([first, row, last, row]);
            corners = Some([left.min(first), top, right.max(last), row]);
        }
    }
    let [left, top, right, bottom] = corners.unwrap_or_default();
    let lines = indices.chunks(width).take(bottom + 1).skip(top);
    Frame {
        left: left as u16,
        top: top as u16,
        width: (right - left + 1) as u16,
        height: (bottom - top + 1) as u16,
        buffer: lines
            .flat_map(|line| &line[left..=right])
            .copied()
            .collect(),
        ..Frame::default()
    }
}
