//! Packs arrays into an `.npz` file, as `numpy.savez` does.

use std::io::{self, Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::array::MAGIC;

pub(super) struct Npz(ZipWriter<Cursor<Vec<u8>>>);

impl Npz {
    pub(super) fn new() -> Self {
        Self(ZipWriter::new(Cursor::new(Vec::new())))
    }

    pub(super) fn into_bytes(self) -> io::Result<Vec<u8>> {
        Ok(self.0.finish().map_err(io::Error::other)?.into_inner())
    }

    /// `descr` is NumPy's name for the type of the items, whose `bytes` follow.
    pub(super) fn array(
        &mut self,
        key: &str,
        descr: &str,
        shape: &[usize],
        bytes: impl IntoIterator<Item = u8>,
    ) -> io::Result<()> {
        let sides: String = shape.iter().map(|side| format!("{side},")).collect();
        let mut header =
            format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({sides}), }}")
                .into_bytes();
        // The items start at a multiple of 64 bytes, after the magic, the version, this length and a newline.
        header.resize((header.len() + 11).next_multiple_of(64) - 11, b' ');
        header.push(b'\n');
        let mut file = [
            MAGIC,
            &[1, 0],
            &(header.len() as u16).to_le_bytes(),
            &header,
        ]
        .concat();
        file.extend(bytes);
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.0
            .start_file(format!("{key}.npy"), options)
            .map_err(io::Error::other)?;
        self.0.write_all(&file)
    }

    pub(super) fn floats(
        &mut self,
        key: &str,
        shape: &[usize],
        numbers: impl IntoIterator<Item = f64>,
    ) -> io::Result<()> {
        self.array(
            key,
            "<f8",
            shape,
            numbers.into_iter().flat_map(f64::to_le_bytes),
        )
    }

    pub(super) fn texts<'t>(
        &mut self,
        key: &str,
        shape: &[usize],
        texts: impl IntoIterator<Item = &'t str> + Clone,
    ) -> io::Result<()> {
        let longest = texts
            .clone()
            .into_iter()
            .map(|text| text.chars().count())
            .fold(1, usize::max);
        let letters = texts.into_iter().flat_map(|text| {
            text.chars()
                .map(u32::from)
                .chain(std::iter::repeat(0))
                .take(longest)
        });
        self.array(
            key,
            &format!("<U{longest}"),
            shape,
            letters.flat_map(u32::to_le_bytes),
        )
    }
}
