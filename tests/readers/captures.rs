//! What is made up for a capture: its body, its up axis and its front.

use manikin::Direction;

use super::*;

/// A person 170 tall, whose rest pose stands along Y and faces +Z, in each of the `rows`: the
/// place of the hips, then their turns about X and Y. The hips hang from a marker at the origin.
fn person(rows: &[[i32; 5]]) -> Loaded {
    let chain = |joints: &[(&str, [i32; 3])], side: &str, x: i32| {
        let block = |(name, [dx, dy, dz]): &(&str, [i32; 3])| {
            format!("JOINT {side}{name}\n{{\nOFFSET {} {dy} {dz}\n", dx * x)
        };
        joints.iter().map(block).collect::<String>() + &"}\n".repeat(joints.len())
    };
    let pair = |joints| chain(joints, "Left", 1) + &chain(joints, "Right", -1);
    let legs = pair(&[
        ("UpLeg", [9, 0, 0]),
        ("Leg", [0, -45, 0]),
        ("Foot", [0, -42, 0]),
        ("Toe", [0, -3, 14]),
    ]);
    let arms = pair(&[
        ("Arm", [18, 0, 0]),
        ("ForeArm", [30, 0, 0]),
        ("Hand", [27, 0, 0]),
        ("HandIndex", [9, 0, 0]),
    ]);
    let head = chain(&[("Neck", [0, 5, 0]), ("Head", [0, 10, 0])], "", 1);
    let rows: String = rows
        .iter()
        .map(|row| row.map(|value| value.to_string()).join(" ") + "\n")
        .collect();
    let text = format!(
        "HIERARCHY\nROOT Reference\n{{\nJOINT Hips\n{{\nCHANNELS 5 Xposition Yposition Zposition Xrotation Yrotation\n\
         {legs}JOINT Chest\n{{\nOFFSET 0 48 0\n{arms}{head}}}\n}}\n}}\nMOTION\nFrame Time: 0.1\n{rows}"
    );
    open(&[("take.bvh", &text)]).unwrap()
}

#[test]
fn up_follows_the_motion_and_the_floor() {
    let flip = [
        [0, 90, 0, 0, 0],
        [0, 130, 50, 90, 0],
        [0, 150, 100, 180, 0],
        [0, 130, 150, 270, 0],
    ];
    let cases: [(&str, &[[i32; 5]], Direction); 7] = [
        ("stands", &[[0, 90, 0, 0, 0]], Direction::Y),
        (
            "stands with its hips pinned",
            &[[0, 0, 0, 0, 0]],
            Direction::Y,
        ),
        (
            "walks in a Z-up world",
            &[[0, 0, 90, 90, 0], [0, -80, 90, 90, 0]],
            Direction::Z,
        ),
        (
            "is pinned in a Z-up world",
            &[[0, 0, 0, 90, 0]],
            Direction::Z,
        ),
        ("lies on its back", &[[0, 10, 0, -90, 0]], Direction::Y),
        ("stands on its head", &[[0, 68, 0, 180, 0]], Direction::Y),
        ("flips", &flip, Direction::Y),
    ];
    for (what, rows, up) in cases {
        assert_eq!(person(rows).scene.figure().up(), up, "a figure that {what}");
    }
}

#[test]
fn the_front_is_where_the_figure_faces() {
    for (turn, front) in [
        (0, Direction::Z),
        (90, Direction::X),
        (180, Direction::NegZ),
    ] {
        assert_eq!(person(&[[0, 90, 0, 0, turn]]).scene.figure().front(), front);
    }
}

#[test]
fn the_body_fits_the_bones_and_leaves_out_the_marker() {
    let loaded = person(&[[500, 90, 0, 0, 0]]);
    let bounds = loaded.scene.bounds(&loaded.scene.pose(0)).unwrap();
    // The fingers and the toes go on past their last joints.
    assert!(
        bounds.min().abs_diff_eq(Vec3::new(410.0, 0.0, -9.0), 5.0),
        "{bounds:?}"
    );
    assert!(
        bounds.max().abs_diff_eq(Vec3::new(590.0, 170.0, 17.0), 5.0),
        "{bounds:?}"
    );
}
