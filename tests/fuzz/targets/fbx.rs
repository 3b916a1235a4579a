//! Fuzzes the FBX reader.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| manikin_fuzz::check(&[("arm.fbx", bytes)]));
