//! The compression of a chunk, which is a run of records.

use std::io::{self, Read};

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Zstd,
    Lz4,
}

impl Compression {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "zstd" => Some(Self::Zstd),
            "lz4" => Some(Self::Lz4),
            _ => None,
        }
    }

    pub(super) fn decoder<'a>(self, packed: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Zstd => {
                Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
            }
            Self::Lz4 => Box::new(lz4_flex::frame::FrameDecoder::new(packed)),
        })
    }
}

/// A compressed chunk that is small enough to hold in memory.
pub(super) struct Packed {
    pub(super) compression: Compression,
    pub(super) bytes: Vec<u8>,
    /// The size that it states for its records.
    pub(super) size: u64,
}

impl Packed {
    pub(super) fn unpack(self) -> io::Result<Vec<u8>> {
        let mut records = vec![0; self.size as usize];
        self.compression
            .decoder(self.bytes.as_slice())?
            .read_exact(&mut records)?;
        Ok(records)
    }
}
