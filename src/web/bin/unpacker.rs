//! A small WebAssembly program that unpacks the large one. A browser's own decompressor is gzip's, with
//! which the page would be 40% larger.

/// The bytes in an `.lzma` file.
#[cfg(browser)]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
    let mut reader = lzma_rust2::LzmaReader::new_mem_limit(packed, u32::MAX, None)?;
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut reader, &mut bytes)?;
    Ok(bytes)
}

fn main() {}
