//! A rig's text inside a link: deflated, and written in the Base64 of URLs.

use std::io::Read;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

/// A short link could otherwise unpack to gigabytes.
const MAX_BYTES: u64 = 64 << 20;

pub(in crate::studio) fn packed(text: &str) -> String {
    let mut bytes = Vec::new();
    (ZlibEncoder::new(text.as_bytes(), Compression::default()).read_to_end(&mut bytes))
        .expect("memory can be read");
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

/// `None` if it is damaged, as when a mail program has cut the link short.
pub(in crate::studio) fn unpacked(value: &str) -> Option<String> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(value).ok()?;
    let (mut decoder, mut text) = (ZlibDecoder::new(&bytes[..]).take(MAX_BYTES), String::new());
    decoder.read_to_string(&mut text).ok()?;
    (decoder.limit() > 0).then_some(text)
}
