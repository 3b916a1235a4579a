//! Fuzzes the expansion of xacro. The bytes are tried as the xacro, as one of its expressions, and as
//! the YAML that it loads.
#![no_main]

const XACRO: &[u8] = include_bytes!("../../readers/files/robot.xacro");
const YAML: &[u8] = include_bytes!("../../readers/files/sizes.yaml");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let expression = [b"<robot><link name=\"${", bytes, b"}\"/></robot>"].concat();
    for (xacro, yaml) in [(bytes, YAML), (&expression, YAML), (XACRO, bytes)] {
        manikin_fuzz::check_beside(&[("robot.xacro", xacro)], &[("sizes.yaml", yaml)]);
    }
});
