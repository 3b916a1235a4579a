//! Fuzzes the reader of joint positions.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| manikin_fuzz::check(&[("joints.npy", bytes)]));
