//! Fuzzes the reader of MCAP logs, on a robot with a hinge, a slide and a follower.
#![no_main]

const ROBOT: &[u8] = include_bytes!("../../readers/files/robot.urdf");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    manikin_fuzz::check(&[("robot.urdf", ROBOT), ("moves.mcap", bytes)]);
});
