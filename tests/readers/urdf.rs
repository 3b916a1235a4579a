//! URDF. In `robot.urdf` the hand rests at (1, 0, 1), and `grip` follows `lift`.

use manikin::{Color, Direction};

use super::*;

fn edited(old: &str, new: &str) -> Result<Loaded, Diagnostic> {
    open(&[("robot.urdf", &edit(URDF, old, new))])
}

#[test]
fn dialects_read_like_the_plain_file() {
    let cases = [
        (
            "<?xml version=\"1.0\"?>",
            "\u{feff}\r\n <?xml version=\"1.0\" encoding=\"latin1\"?><!DOCTYPE robot>",
            "",
        ),
        (
            "<robot ",
            "<!DOCTYPE robot [<!ELEMENT robot ANY><!ENTITY a '<b>'>]><?c <d ?><robot e:f=\"\" ",
            "",
        ),
        ("<?xml", "<!-- licence ---- text -->\n<?xml", ""),
        (
            "</robot>",
            "<gazebo><joint name=\"lift\"/><sensor:eye a:b=\"c\"/><![CDATA[<link>]]></gazebo></robot>",
            "",
        ),
        (
            "</robot>",
            "<xacro:macro name=\"m\"><xacro:if/><link name=\"x\"/></xacro:macro><my:link name=\"y\"/></robot>",
            "",
        ),
        ("xyz=\"1 0 0\"", "xyz=\" 1.\n&#48;\t+0e0\"", ""),
        ("<limit lower=\"-2\" upper=\"2\"/>", "", "no limit"),
        ("<axis xyz=\"0 0 1\"/>", "<axis xyz=\"0 0 0\"/>", "+X"),
        ("joint=\"lift\"", "joint=\"gone\"", "gone"),
        ("\"prismatic\"", "\"planar\"", "lift"),
        (
            "<link name=\"hand\"/>",
            "<link name=\"hand\"><visual><geometry><cone/></geometry></visual></link>",
            "cone",
        ),
    ];
    for (old, new, warning) in cases {
        let loaded = edited(old, new).unwrap();
        assert_eq!(
            names(&loaded),
            [
                "base", "shoulder", "upper", "lift", "hand", "grip", "finger"
            ]
        );
        assert_at(&loaded, 0, "hand", [1.0, 0.0, 1.0]);
        assert_bounds(&loaded, [-0.5, -1.0, -1.5], [0.5, 1.0, 1.5]);
        assert_warns(&loaded, warning);
    }
}

#[test]
fn origins_and_limits_place_the_hand() {
    let cases = [
        (
            "rpy=\"0 0 0\"",
            "rpy=\"1.5707963 0 1.5707963\"",
            [0.0, 1.0, 1.0],
            "",
        ),
        (
            "rpy=\"0 0 0\"",
            "rpy=\"0 1.5707963 1.5707963\"",
            [0.0, 0.0, 0.0],
            "",
        ),
        ("lower=\"0\"", "lower=\"0.25\"", [1.0, 0.0, 1.25], ""),
        ("lower=\"0\"", "lower=\"0.75\"", [1.0, 0.0, 1.5], "reversed"),
        ("lower=\"-2\"", "lower=\"1.5707963\"", [0.0, 1.0, 1.0], ""),
    ];
    for (old, new, hand, warning) in cases {
        let loaded = edited(old, new).unwrap();
        assert_at(&loaded, 0, "hand", hand);
        assert_warns(&loaded, warning);
    }
}

#[test]
fn a_robot_is_z_up_and_its_followers_convert_units() {
    let loaded = open(&[("robot.urdf", URDF)]).unwrap();
    let figure = loaded.scene.figure();
    assert_eq!((figure.up(), figure.front()), (Direction::Z, Direction::X));
    let mut pose = figure.rest_pose();
    pose.set(figure.find_channel("lift.slide").unwrap(), 0.25);
    assert!((pose.get(figure.find_channel("grip.angle").unwrap()) - 57.29578).abs() < 1e-4);
}

#[test]
fn the_tour_starts_at_rest_and_takes_each_joint_through_its_range_in_turn() {
    let loaded = open(&[("robot.urdf", URDF)]).unwrap();
    let values = |frame| {
        [
            value(&loaded, frame, "shoulder").to_radians(),
            value(&loaded, frame, "lift"),
        ]
    };
    let frames: Vec<[f64; 2]> = (0..loaded.scene.frames()).map(values).collect();
    assert_eq!(frames[0], [0.0, 0.0]);
    assert!(frames.iter().all(|[turn, slide]| turn * slide == 0.0));
    for (joint, limit) in [(0, -2.0), (0, 2.0), (1, 0.5)] {
        assert!(
            frames
                .iter()
                .any(|values| (values[joint] - limit).abs() < 1e-9),
            "{limit}"
        );
    }
}

#[test]
fn the_tour_of_a_wide_joint_is_calm() {
    for upper in ["10", "20"] {
        let loaded = edited("upper=\"2\"", &format!("upper=\"{upper}\"")).unwrap();
        let step =
            |frame| value(&loaded, frame + 1, "shoulder") - value(&loaded, frame, "shoulder");
        assert!((0..loaded.scene.frames()).all(|frame| step(frame).abs() < 9.001));
    }
}

#[test]
fn a_link_gives_way_to_a_joint_of_its_name() {
    let text = edit(
        &edit(URDF, "\"base\"", "\"lift\""),
        "\"finger\"",
        "\"lift_link\"",
    );
    let loaded = open(&[("robot.urdf", &text)]).unwrap();
    assert_eq!(
        names(&loaded),
        [
            "lift_link_2",
            "shoulder",
            "upper",
            "lift",
            "hand",
            "grip",
            "lift_link"
        ]
    );
}

#[test]
fn round_primitives_stand_along_z() {
    let cases = [("sphere", 1.0), ("cylinder", 2.0), ("capsule", 3.0)];
    for (shape, half) in cases {
        let loaded = edited(
            "box size=\"1 2 3\"",
            &format!("{shape} radius=\"1\" length=\"4\""),
        )
        .unwrap();
        assert_bounds(&loaded, [-1.0, -1.0, -half], [1.0, 1.0, half]);
    }
}

#[test]
fn a_defined_name_beats_an_inline_colour_and_a_meshs_own_beats_both() {
    let (used, shape) = ("<material name=\"red\"/>", "<box size=\"1 2 3\"/>");
    let cases = [
        (used, used, Color::rgb(1.0, 0.0, 0.0)),
        (
            used,
            "<material name=\"red\"><color rgba=\"0 1 0 1\"/></material>",
            Color::rgb(1.0, 0.0, 0.0),
        ),
        (
            used,
            "<material name=\"green\"><color rgba=\"0 1 0 1\"/></material>",
            Color::rgb(0.0, 1.0, 0.0),
        ),
        (
            used,
            "<material name=\"other\"/>",
            manikin::Material::default().color(),
        ),
        (
            shape,
            "<mesh filename=\"part.stl\"/>",
            Color::rgb(1.0, 0.0, 0.0),
        ),
        (
            shape,
            "<mesh filename=\"part.dae\"/>",
            Color::rgb(0.0, 0.5, 1.0),
        ),
    ];
    for (old, new, want) in cases {
        let folder = Folder::with(&[
            ("robot.urdf", &edit(URDF, old, new)),
            ("part.stl", STL),
            ("part.dae", DAE),
        ]);
        assert_eq!(
            meshes::color(&folder.load(&["robot.urdf"]).unwrap()),
            want,
            "{new}"
        );
    }
}

#[test]
fn faults_are_refused_by_name() {
    let cases = [
        (
            "name=\"finger\"",
            "name=\"hand\"",
            ":9: two links are called \"hand\"",
        ),
        (
            "name=\"grip\"",
            "name=\"lift\"",
            "two joints are called \"lift\"",
        ),
        ("<parent link=\"hand\"", "<parent link=\"hnad\"", "hnad"),
        (
            "<child link=\"finger\"",
            "<child link=\"upper\"",
            "\"upper\" has two parent joints",
        ),
        (
            "</robot>",
            "<link name=\"a\"/><link name=\"b\"/></robot>",
            "base, a, b",
        ),
        (
            "<parent link=\"upper\"",
            "<parent link=\"finger\"",
            "cycle: hand, finger",
        ),
        ("<axis xyz=\"0 0 2\"/>", "<mimic joint=\"grip\"/>", "grip"),
        ("xyz=\"1 0 0\"", "xyz=\"1 nan 0\"", ":16: xyz"),
        ("xyz=\"1 0 0\"", "xyz=\"${a} 0 0\"", "xacro"),
        ("</robot>", "<xacro:link name=\"a\"/></robot>", "xacro"),
        ("<visual>", "<visual><xacro:paint/>", "xacro"),
        ("\"continuous\"", "\"ball\"", "ball"),
        ("</robot>", "", "XML"),
        (URDF, "<robot/>", "no links"),
        (URDF, "<robot><xacro:macro name=\"a\"/></robot>", "xacro"),
    ];
    for (old, new, says) in cases {
        assert_refused(edited(old, new), says);
    }
}
