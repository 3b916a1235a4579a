//! GIF: one palette for the whole film, and in each frame only the pixels that changed.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::{CLEAR, Palette};
use super::schedule::Schedule;
use crate::render::Picture;
use crate::shot::Shot;

pub(super) struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    palette: Palette,
    width: usize,
    /// With a transparent background, a frame cannot be drawn over the last, so each is stored in full.
    transparent: bool,
    /// The palette index that each pixel shows so far.
    shown: Vec<u8>,
    /// The last picture, and the index of each of its pixels.
    last: (Vec<[u8; 4]>, Vec<u8>),
    count: u64,
}

impl<W: Write> GifWriter<W> {
    pub(super) fn new(out: W, shot: &Shot, palette: Palette) -> io::Result<Self> {
        let [width, height] = shot.size.as_uvec2().to_array();
        let mut encoder =
            Encoder::new(out, width as u16, height as u16, &palette.bytes()).map_err(io_error)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io_error)?;
        Ok(Self {
            encoder,
            palette,
            width: width as usize,
            transparent: shot.view.transparent,
            shown: vec![CLEAR; width as usize * height as usize],
            last: Default::default(),
            count: 0,
        })
    }

    /// Adds the next picture of `schedule`.
    pub(super) fn add(&mut self, picture: &Picture, schedule: &Schedule) -> io::Result<()> {
        let rows = picture.rgba().as_chunks().0.chunks(self.width);
        let mut indices = Vec::with_capacity(self.shown.len());
        let (last_pixels, last_indices) = &mut self.last;
        for (row, pixels) in rows.enumerate() {
            // Finding a colour in the palette is slow, and many rows are as they were.
            let places = row * self.width..(row + 1) * self.width;
            if last_pixels.get(places.clone()) == Some(pixels) {
                indices.extend_from_slice(&last_indices[places]);
                continue;
            }
            let pixels = pixels.iter().enumerate();
            indices.extend(pixels.map(|(column, &pixel)| self.palette.index(pixel, column, row)));
        }
        picture.rgba().as_chunks().0.clone_into(last_pixels);
        last_indices.clone_from(&indices);
        if !self.transparent {
            keep_changes(&mut indices, &mut self.shown);
        }
        let frame = Frame {
            delay: schedule.centiseconds(self.count),
            dispose: if self.transparent {
                DisposalMethod::Background
            } else {
                DisposalMethod::Keep
            },
            transparent: Some(CLEAR),
            ..cropped(&indices, self.width, self.count == 0)
        };
        self.count += 1;
        self.encoder.write_frame(&frame).map_err(io_error)
    }

    pub(super) fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io_error)
    }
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
