//! Fuzzes the reader of MJCF.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| manikin_fuzz::check(&[("model.mjcf", bytes)]));
