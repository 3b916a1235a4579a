//! Expanded xacro, and exports of robots that must read back the same.

use super::support::world;
use super::*;

#[test]
fn xacro_is_written_as_urdf_and_nothing_else_is() {
    let scratch = Scratch::new();
    let xacro = "<robot name='$(arg n)' xmlns:xacro='x' xmlns:my='y'><!-- gone --><xacro:arg name='n'/><!-- kept -->
        <link name='a &amp; ${1 &lt; 2}' my:note='\"'/><gazebo>${2 * 2} &lt;<![CDATA[${<}]]></gazebo></robot>";
    scratch.write("r.xacro", xacro);
    scratch.ok(&["export", "r.xacro", "n:=arm", "-o", "r.urdf"]);
    let want = "<robot xmlns:my=\"y\" name=\"arm\">\n  <!-- kept -->\n  <link name=\"a &amp; True\" my:note=\"&quot;\"/>
  <gazebo>4 &lt;<![CDATA[${<}]]></gazebo>\n</robot>\n";
    assert!(
        scratch.read("r.urdf").ends_with(want),
        "{}",
        scratch.read("r.urdf")
    );

    scratch.write("own.urdf", xacro);
    let refusals: [(&[&str], i32, &str); 4] = [
        (&["r.urdf", "-o", "b.urdf"], 1, "not xacro"),
        (&["demo:arm", "-o", "b.urdf"], 1, "not xacro"),
        (&["own.urdf", "n:=a", "-o", "own.urdf"], 1, "left as it is"),
        (&["r.xacro", "--fps=3", "-o", "b.urdf"], 2, "no pose"),
    ];
    for (arguments, code, says) in refusals {
        let run = scratch.run(&[&["export"], arguments].concat());
        assert!(
            run.code == Some(code) && run.stderr.contains(says),
            "{run:?}"
        );
    }
    assert!(!scratch.path("b.urdf").exists() && scratch.read("own.urdf") == xacro);
}

#[test]
fn a_base_and_a_rest_outside_its_range_survive_an_export() {
    let scratch = Scratch::new();
    scratch.write("r.urdf", robot("", LIMIT));
    scratch.write("bag/run.mcap", include_bytes!("../readers/files/zstd.mcap"));
    scratch.write("arm.urdf", include_str!("../readers/files/robot.urdf"));
    scratch.write("m.csv", "1,2,3, 0.5,0.5,-0.5,0.5, 1\n2,2,3, 0,0.6,0,0.8, 0");
    scratch.write("m.xml", "<mujoco><worldbody><body name='b' pos='1 0 0'><joint range='30 60' pos='0 1 0'/></body></worldbody></mujoco>");
    let cases: [(&[&str], &str); 3] = [
        (&["r.urdf", "m.csv"], "b"),
        (&["arm.urdf", "bag"], "hand"),
        (&["m.xml"], "b"),
    ];
    for (files, node) in cases {
        let pose = |files: &[&str], frame| {
            world(
                &scratch.json(&[&["matrices", "--frame", frame], files].concat()),
                node,
            )
        };
        for (output, back) in [
            ("out.toml", &["out.toml"][..]),
            ("out.csv", &[files[0], "out.csv"]),
        ] {
            scratch.ok(&[&["export", "-o", output], files].concat());
            assert!(
                ["0", "1"]
                    .iter()
                    .all(|frame| pose(back, frame).abs_diff_eq(pose(files, frame), 1e-5)),
                "{files:?} as {output}"
            );
        }
    }
}

#[test]
fn a_rig_says_how_to_read_its_robot_and_its_log() {
    let scratch = Scratch::new();
    scratch.write("r.xacro", robot("", LIMIT).replace("1 0 0", "$(arg x) 0 0"));
    scratch.write("m.csv", "7,5");
    scratch.write(
        "r.toml",
        "[use.r]\nfile = ['r.xacro', 'm.csv']\narguments = { x = '2' }\ncolumns = ['_', 'base_x']",
    );
    assert_eq!(
        world(&scratch.json(&["matrices", "r.toml"]), "r_b")
            .w_axis
            .x,
        7.0
    );
    assert_eq!(
        world(&scratch.json(&["matrices", "r.toml", "x:=3"]), "r_b")
            .w_axis
            .x,
        8.0
    );
}
