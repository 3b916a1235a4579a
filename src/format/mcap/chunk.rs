//! The compression of a chunk, which is a run of records.

use std::io::{self, Read};

use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder, StreamingDecoder};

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
            Self::Zstd => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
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
    /// The first bytes of its records, if they are much quicker to get than all of them.
    pub(super) fn head(&self) -> Option<Vec<u8>> {
        const BLOCK_BYTES: u64 = 128 << 10;
        /// A last block that is empty, and room for a checksum.
        const END_OF_FRAME: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
        if !matches!(self.compression, Compression::Zstd) || self.size < 3 * BLOCK_BYTES {
            return None;
        }
        let (mut decoder, mut packed) = (FrameDecoder::new(), self.bytes.as_slice());
        decoder.init(&mut packed).ok()?;
        // The decoder holds back what it has unpacked until its frame ends.
        for blocks in [packed, END_OF_FRAME] {
            decoder
                .decode_blocks(blocks, BlockDecodingStrategy::UptoBlocks(1))
                .ok()?;
        }
        decoder.collect()
    }

    pub(super) fn unpack(self) -> io::Result<Vec<u8>> {
        let mut records = vec![0; self.size as usize];
        self.compression
            .decoder(self.bytes.as_slice())?
            .read_exact(&mut records)?;
        Ok(records)
    }
}
