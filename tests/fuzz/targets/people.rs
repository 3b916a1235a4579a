//! Fuzzes the readers of SMPL takes, body models and exported arrays.
//!
//! The input is read as an uncompressed `.npz`, and packed again, so that no checksum stops a change.
#![no_main]

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

fn repacked(bytes: &[u8]) -> Option<Vec<u8>> {
    let find = |bytes: &[u8], text: &[u8]| bytes.windows(text.len()).position(|own| own == text);
    let (mut zip, mut rest) = (ZipWriter::new(Cursor::new(Vec::new())), bytes);
    while let Some(header) = find(rest, b"PK\x03\x04") {
        rest = rest.get(header + 30..)?;
        let member = &rest[..find(rest, b"PK\x03\x04").unwrap_or(rest.len())];
        let name = String::from_utf8_lossy(&member[..find(member, b".npy")? + 4]);
        zip.start_file(name, SimpleFileOptions::default()).ok()?;
        zip.write_all(&member[find(member, b"\x93NUMPY")?..]).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(archive) = repacked(bytes) {
        manikin_fuzz::check(&[("person.npz", &archive)]);
    }
});
