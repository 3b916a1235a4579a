//! Fuzzes the reader of another program's matrices, and their comparison with the demo arm.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| manikin_fuzz::check_matrices(bytes));
