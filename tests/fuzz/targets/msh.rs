//! Fuzzes the reader of MuJoCo's meshes.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| manikin_fuzz::check(&[("part.msh", bytes)]));
