//! Goes through the records of one file in order. Each is a type, a length and its content.

use std::collections::HashSet;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use rayon::prelude::*;

use super::chunk::{Compression, Packed};
use super::topics::Topics;
use crate::file::{Diagnostic, Stream};
use crate::format::Loader;

pub(super) const MAGIC: &[u8] = b"\x89MCAP0\r\n";

const FOOTER: u8 = 2;
const SCHEMA: u8 = 3;
const CHANNEL: u8 = 4;
const MESSAGE: u8 = 5;
const CHUNK: u8 = 6;

/// The type and the length of a record.
const PREFIX_BYTES: u64 = 9;
/// The limit on a name, and on a message that is read.
const MAX_NAME_BYTES: u64 = 4096;
const MAX_MESSAGE_BYTES: u64 = 16 << 20;
/// Compressed chunks are unpacked on all cores, so many bytes at a time. A larger one is streamed.
const BATCH_BYTES: u64 = 16 << 20;
/// All chunks together may unpack to this size, plus `MAX_RATIO` times that of the file.
const ALWAYS_ALLOWED: u64 = 256 << 20;
const MAX_RATIO: u64 = 1000;

/// Why reading stops.
enum Stop {
    /// The bytes are not what they should be.
    Damaged,
    Refused(Diagnostic),
}

impl From<io::Error> for Stop {
    fn from(_: io::Error) -> Self {
        Self::Damaged
    }
}

/// Bytes that are read in order.
trait Input: Read {
    fn skip(&mut self, count: u64) -> io::Result<()> {
        let skipped = io::copy(&mut self.take(count), &mut io::sink())?;
        if skipped == count {
            Ok(())
        } else {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
    }
}

impl Input for Box<dyn Read + '_> {}

impl Input for &[u8] {
    fn skip(&mut self, count: u64) -> io::Result<()> {
        *self = self
            .get(count as usize..)
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(())
    }
}

impl Input for BufReader<Box<dyn Stream>> {
    fn skip(&mut self, count: u64) -> io::Result<()> {
        self.seek_relative(count as i64)
    }
}

/// The content of one record.
struct Record<'a> {
    input: &'a mut dyn Input,
    left: u64,
}

impl Record<'_> {
    fn consume(&mut self, count: u64) -> Result<(), Stop> {
        self.left = self.left.checked_sub(count).ok_or(Stop::Damaged)?;
        Ok(())
    }

    fn number<const N: usize>(&mut self) -> Result<u64, Stop> {
        let mut bytes = [0; 8];
        self.consume(N as u64)?;
        self.input.read_exact(&mut bytes[..N])?;
        Ok(u64::from_le_bytes(bytes))
    }

    fn bytes(&mut self, count: u64, most: u64) -> Result<Vec<u8>, Stop> {
        if count > most {
            return Err(Stop::Damaged);
        }
        self.consume(count)?;
        let mut bytes = vec![0; count as usize];
        self.input.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn text(&mut self) -> Result<String, Stop> {
        let length = self.number::<4>()?;
        Ok(String::from_utf8_lossy(&self.bytes(length, MAX_NAME_BYTES)?).into_owned())
    }

    /// The type of the next record inside this one, and its content, which must be finished.
    fn next(&mut self) -> Result<(u8, Record<'_>), Stop> {
        let (kind, length) = (self.number::<1>()? as u8, self.number::<8>()?);
        self.consume(length)?;
        Ok((
            kind,
            Record {
                input: self.input,
                left: length,
            },
        ))
    }

    fn finish(self) -> Result<(), Stop> {
        Ok(self.input.skip(self.left)?)
    }

    /// Passes on a schema, a channel or a message, and skips any other record.
    fn deliver(mut self, kind: u8, topics: &mut Topics<'_>) -> Result<(), Stop> {
        match kind {
            SCHEMA => topics.add_schema(self.number::<2>()? as u16, &self.text()?),
            CHANNEL => topics.add_channel(
                self.number::<2>()? as u16,
                self.number::<2>()? as u16,
                &self.text()?,
                &self.text()?,
            ),
            MESSAGE => {
                let (channel, _sequence, logged, _published) = (
                    self.number::<2>()? as u16,
                    self.number::<4>()?,
                    self.number::<8>()?,
                    self.number::<8>()?,
                );
                if topics.wants(channel) {
                    let message = self.bytes(self.left, MAX_MESSAGE_BYTES)?;
                    topics
                        .add_message(channel, logged as i64, &message)
                        .map_err(Stop::Refused)?;
                }
            }
            // No record has the type 0, but a file that was cut off may be padded with zeros.
            0 => return Err(Stop::Damaged),
            _ => {}
        }
        self.finish()
    }

    /// Passes on every record inside this one.
    fn deliver_all(mut self, topics: &mut Topics<'_>) -> Result<(), Stop> {
        while self.left > 0 {
            topics.count_record().map_err(Stop::Refused)?;
            let (kind, record) = self.next()?;
            record.deliver(kind, topics)?;
        }
        Ok(())
    }
}

pub(super) fn read(
    path: &Path,
    topics: &mut Topics<'_>,
    loader: &mut Loader,
) -> Result<(), Diagnostic> {
    let (stream, length) = loader.store.stream(path)?;
    let mut input = BufReader::with_capacity(64 << 10, stream);
    let start = Record {
        input: &mut input,
        left: length,
    }
    .bytes(MAGIC.len() as u64, u64::MAX);
    // A recorder that is killed just after it opens a file leaves that empty.
    if length > 0 && start.ok().as_deref() != Some(MAGIC) {
        return Err(Diagnostic::new(
            path,
            "it does not start as an MCAP file does",
            "check that the file is whole",
        ));
    }
    topics.start_file(length);
    let allowed = length
        .saturating_mul(MAX_RATIO)
        .saturating_add(ALWAYS_ALLOWED);
    let mut reader = Reader {
        path,
        topics,
        batch: Vec::new(),
        batch_bytes: 0,
        allowed,
        damaged: 0,
    };
    let ended = reader.records(&mut input, length);
    reader.flush()?;
    match ended {
        Ok(()) => {}
        Err(Stop::Refused(error)) => return Err(error),
        Err(Stop::Damaged) => loader.warn(|| {
            Diagnostic::new(
                path,
                "the log is cut short or damaged before its end",
                "the whole records before that are played",
            )
        }),
    }
    if reader.damaged > 0 {
        loader.warn(|| {
            Diagnostic::new(
                path,
                format!(
                    "{} of its chunks cannot be read to their end",
                    reader.damaged
                ),
                "the rest of the log is played",
            )
        });
    }
    Ok(())
}

struct Reader<'a, 'b> {
    path: &'a Path,
    topics: &'a mut Topics<'b>,
    /// The compressed chunks that have been read, and not yet unpacked.
    batch: Vec<Packed>,
    batch_bytes: u64,
    /// How many more bytes the chunks may unpack to.
    allowed: u64,
    damaged: usize,
}

impl Reader<'_, '_> {
    /// Reads up to the footer.
    fn records(&mut self, input: &mut BufReader<Box<dyn Stream>>, length: u64) -> Result<(), Stop> {
        let mut left = length.saturating_sub(MAGIC.len() as u64);
        loop {
            let mut file = Record { input, left };
            let (kind, record) = file.next()?;
            left -= PREFIX_BYTES + record.left;
            match kind {
                FOOTER => return Ok(()),
                CHUNK => {
                    let done = self.chunk(record);
                    self.count_damage(done).map_err(Stop::Refused)?;
                    input.seek(SeekFrom::Start(length - left))?;
                }
                SCHEMA | CHANNEL | MESSAGE => self
                    .flush()
                    .map_err(Stop::Refused)
                    .and_then(|()| record.deliver(kind, self.topics))?,
                _ => record.deliver(kind, self.topics)?,
            }
        }
    }

    fn chunk(&mut self, mut record: Record<'_>) -> Result<(), Stop> {
        let (_start, _end, size, _checksum) = (
            record.number::<8>()?,
            record.number::<8>()?,
            record.number::<8>()?,
            record.number::<4>()?,
        );
        let (name, stored) = (record.text()?, record.number::<8>()?);
        record.left = record.left.min(stored);
        if name.is_empty() {
            self.flush().map_err(Stop::Refused)?;
            return record.deliver_all(self.topics);
        }
        let refused = |cause: String, cure| Stop::Refused(Diagnostic::new(self.path, cause, cure));
        let unknown = || {
            refused(
                format!("a chunk is compressed with \"{name}\""),
                "compress it with zstd or lz4: mcap compress",
            )
        };
        let compression = Compression::named(&name).ok_or_else(unknown)?;
        let too_large = || {
            refused(
                format!("its chunks unpack to over the limit of {MAX_RATIO} times its size"),
                "store it without compression: mcap decompress",
            )
        };
        self.allowed = self.allowed.checked_sub(size).ok_or_else(too_large)?;
        let bytes = size.max(record.left);
        if self.batch_bytes + bytes > BATCH_BYTES {
            self.flush().map_err(Stop::Refused)?;
        }
        if bytes > BATCH_BYTES {
            let mut records = compression.decoder(record.input.take(record.left))?;
            return Record {
                input: &mut records,
                left: size,
            }
            .deliver_all(self.topics);
        }
        self.batch.push(Packed {
            compression,
            size,
            bytes: record.bytes(record.left, BATCH_BYTES)?,
        });
        self.batch_bytes += bytes + size_of::<Packed>() as u64;
        Ok(())
    }

    /// Unpacks the waiting chunks, and passes on their records in order.
    fn flush(&mut self) -> Result<(), Diagnostic> {
        if self.batch.is_empty() {
            return Ok(());
        }
        self.batch_bytes = 0;
        let ignored = self.topics.ignored();
        let unpack =
            |chunk: Packed| before_last_message(&chunk, ignored).map_or_else(|| chunk.unpack(), Ok);
        for records in self.batch.par_drain(..).map(unpack).collect::<Vec<_>>() {
            let deliver = |records: Vec<u8>| {
                Record {
                    left: records.len() as u64,
                    input: &mut records.as_slice(),
                }
                .deliver_all(self.topics)
            };
            let done = records.map_err(Stop::from).and_then(deliver);
            self.count_damage(done)?;
        }
        Ok(())
    }

    /// A damaged chunk does not stop the reading, since the next one starts at a known place.
    fn count_damage(&mut self, done: Result<(), Stop>) -> Result<(), Diagnostic> {
        match done {
            Err(Stop::Refused(error)) => return Err(error),
            Err(Stop::Damaged) => self.damaged += 1,
            Ok(()) => {}
        }
        Ok(())
    }
}

/// The records of `chunk` but the last, if that is a large message on an `ignored` channel. A recorder
/// ends a chunk with the message that fills it, so this spares unpacking most images.
fn before_last_message(chunk: &Packed, ignored: &HashSet<u16>) -> Option<Vec<u8>> {
    let mut head = chunk.head()?;
    let mut records = Record {
        input: &mut head.as_slice(),
        left: chunk.size,
    };
    loop {
        let left = records.left;
        let (kind, mut record) = records.next().ok()?;
        if PREFIX_BYTES + record.left == left {
            let channel = record.number::<2>().ok()? as u16;
            head.truncate((chunk.size - left) as usize);
            return (kind == MESSAGE && ignored.contains(&channel)).then_some(head);
        }
        record.finish().ok()?;
    }
}
