//! Fuzzes the ASF and AMC readers. The first `@` parts the skeleton from the motion.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut halves = bytes.splitn(2, |&byte| byte == b'@');
    let [skeleton, motion] = [(); 2].map(|()| halves.next().unwrap_or_default());
    manikin_fuzz::check(&[("skeleton.asf", skeleton), ("motion.amc", motion)]);
});
