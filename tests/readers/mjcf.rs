//! MJCF. The expected places are worked out by hand.

use manikin::ClipKind;

use super::*;

fn model(top: &str, world: &str) -> String {
    format!("<mujoco>{top}<worldbody>{world}</worldbody></mujoco>")
}

#[track_caller]
fn read(top: &str, world: &str) -> Loaded {
    open(&[("m.xml", &model(top, world))]).unwrap()
}

#[test]
fn every_spelling_of_an_orientation_turns_a_body() {
    // Each with where the point (1, 2, 3) goes.
    let cases = [
        ("", "quat='2 0 0 2'", [-2.0, 1.0, 3.0]),
        ("", "axisangle='0 0 5 90'", [-2.0, 1.0, 3.0]),
        ("", "xyaxes='0 1 0 -1 7 0'", [-2.0, 1.0, 3.0]),
        ("", "zaxis='1 0 0'", [3.0, 2.0, -1.0]),
        ("", "zaxis='0 0 -1'", [1.0, -2.0, -3.0]),
        ("", "euler='90 0 90'", [-2.0, -3.0, 1.0]),
        (
            "<compiler eulerseq='XYZ'/>",
            "euler='90 0 90'",
            [3.0, 1.0, 2.0],
        ),
        (
            "<compiler angle='degree'/><compiler angle='radian'/>",
            "euler='0 0 1.5707963'",
            [-2.0, 1.0, 3.0],
        ),
    ];
    for (top, spelling, want) in cases {
        assert_point(
            &read(top, &format!("<body name='b' {spelling}/>")),
            0.0,
            "b",
            [1.0, 2.0, 3.0],
            want,
        );
    }
}

#[test]
fn classes_give_what_an_element_lacks() {
    let classes = "<default><default class='a'><site euler='0 0 90'/><default class='b'><geom size='4'/></default>
        <geom type='box' size='1 2 3'/></default><site pos='1 0 0'/></default>";
    let loaded = read(
        classes,
        "<body childclass='a'><site name='turned'/><site name='own' quat='1 0 0 0'/><frame childclass='b'><geom/></frame></body>",
    );
    assert_point(&loaded, 0.0, "turned", [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]);
    assert_point(&loaded, 0.0, "own", [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]);
    assert_bounds(&loaded, [-4.0, -2.0, -3.0], [4.0, 2.0, 3.0]);
    let framed = read(classes, "<frame class='a'><geom/></frame>");
    assert_bounds(&framed, [-1.0, -2.0, -3.0], [1.0, 2.0, 3.0]);
}

#[test]
fn a_range_may_be_open_and_an_equality_may_name_no_joint() {
    let loaded = read(
        "<equality><joint joint1='j' joint2='gone'/></equality>",
        "<body><joint name='j' range='-10 inf'/><geom size='1'/></body>",
    );
    assert_warns(&loaded, "one of its joints is not defined");
    let channel = &loaded.scene.figure()[loaded.scene.figure().find_channel("j").unwrap()];
    assert_eq!((channel.min(), channel.max()), (-10.0, f64::INFINITY));
}

#[test]
fn joints_turn_about_their_anchors_from_their_ref() {
    let world = "<body name='b'><joint name='turn' pos='1 0 0' ref='10' range='20 100'/><joint name='slide' type='slide' axis='2 0 0' ref='1'/></body>";
    let mut loaded = read("", world);
    // The rest value lies outside the range, and stays there.
    assert_eq!(value(&loaded, 0, "turn"), 10.0);
    assert_at(&loaded, 0, "b", [0.0; 3]);
    for (name, value) in [("turn", 500.0), ("slide", 3.0)] {
        loaded
            .scene
            .set(loaded.scene.figure().find_channel(name).unwrap(), value);
    }
    assert_at(&loaded, 0, "b", [1.0, 1.0, 0.0]);
}

#[test]
fn a_key_plays_first_and_a_table_is_qpos() {
    let loaded = open(&[("m.xml", MJCF)]).unwrap();
    assert_warns(&loaded, "");
    let clips: Vec<_> = loaded
        .scene
        .clips()
        .map(|(_, clip)| (clip.name(), clip.kind()))
        .collect();
    assert_eq!(
        clips,
        [("tour", ClipKind::Generated), ("up", ClipKind::Recorded)]
    );
    // The key stops before the second shoulder, which follows the first about their ref of 10.
    assert_at(&loaded, 0, "trunk", [0.0, 0.0, 2.0]);
    assert!((value(&loaded, 0, "shoulder1") - (20.0 - 1f64.to_degrees())).abs() < 1e-9);

    let row = "5,0,0, 0,0,0,-3, 0.1745329,9, 1,1,0,0";
    let loaded = open(&[("m.xml", MJCF), ("q.csv", row)]).unwrap();
    assert_at(&loaded, 0, "tip1", [4.0, -0.5, 0.0]);
    assert_point(&loaded, 0.0, "head", [0.0, 0.0, 1.1], [4.0, 0.0, 0.1]);
    assert_refused(
        open(&[("m.xml", MJCF), ("q.csv", "1,2,3")]),
        "the 13 of its qpos",
    );
}

#[test]
fn a_base_pose_drives_the_free_joint_of_the_robot_and_not_of_an_object() {
    let arm = "<body name='arm'><joint/></body>";
    let cases = [
        (
            format!("<body name='box'><freejoint/></body><body><freejoint/>{arm}</body>"),
            0.0,
        ),
        (format!("<body name='box'><freejoint/></body>{arm}"), 2.0),
    ];
    for (world, box_x) in cases {
        let loaded = open(&[("m.xml", &model("", &world)), ("t.csv", "base_x\n2")]).unwrap();
        assert_at(&loaded, 0, "arm", [2.0, 0.0, 0.0]);
        assert_at(&loaded, 0, "box", [box_x, 0.0, 0.0]);
    }
}

#[test]
fn names_are_kept_apart() {
    let loaded = read(
        "",
        "<body name='a'><joint name='a'/><site name='a'/><site/><body><joint/></body></body>",
    );
    assert_eq!(
        names(&loaded),
        ["world", "a", "a_link", "a_site", "body_2_joint", "body_2"]
    );
}

#[test]
fn copies_are_placed_named_and_tied() {
    let world = "<replicate count='10' offset='1 0 0' euler='0 0 90' sep='-'><replicate count='1'><site name='s'/></replicate></replicate>";
    assert_at(&read("", world), 0, "s0-02", [1.0, 1.0, 0.0]);

    let hand = model(
        "<compiler angle='radian'/><equality><joint joint1='b' joint2='a' polycoef='0.5 2'/></equality>",
        "<body pos='9 9 9'><body name='palm' euler='0 0 3.14159265'><joint name='a'/><joint name='b' type='slide' axis='1 0 0'/></body></body>",
    );
    let main = model(
        "<asset><model name='hand' file='h/hand.xml'/></asset>",
        "<frame pos='0 0 1'><attach model='hand' body='palm' prefix='l/'/></frame>",
    );
    let loaded = Folder::with(&[("m.xml", &main), ("h/hand.xml", &hand)])
        .load(&["m.xml"])
        .unwrap();
    assert_at(&loaded, 0, "l/palm", [-0.5, 0.0, 1.0]);
}

#[test]
fn geoms_have_their_sizes() {
    let meshes = "<asset><mesh name='hull' vertex='0 0 0 1 0 0 0 1 0 0 0 1 .1 .1 .1' refpos='1 0 0' refquat='1 0 0 1' scale='1 2 3'/></asset>";
    let cases = [
        (
            "<geom size='1'/><geom size='9' group='3'/><geom size='9' rgba='1 1 1 0'/><geom type='plane' size='9 9 9'/>",
            [-1.0; 3],
            [1.0; 3],
        ),
        (
            "<geom type='capsule' size='1 2'/>",
            [-1.0, -1.0, -3.0],
            [1.0, 1.0, 3.0],
        ),
        (
            "<geom type='ellipsoid' size='1 2 3'/>",
            [-1.0, -2.0, -3.0],
            [1.0, 2.0, 3.0],
        ),
        (
            "<geom type='box' size='1' fromto='0 0 0 4 0 0' pos='7 7 7'/>",
            [0.0, -1.0, -1.0],
            [4.0, 1.0, 1.0],
        ),
        ("<geom type='mesh' mesh='hull'/>", [0.0; 3], [1.0, 2.0, 3.0]),
    ];
    for (world, min, max) in cases {
        let loaded = read(meshes, world);
        assert_warns(&loaded, "");
        assert_bounds(&loaded, min, max);
    }
}

#[test]
fn files_are_tried_from_the_main_folder_and_then_from_their_own() {
    let main = model(
        "<compiler meshdir='m'/><include file='sub/a.xml'/>",
        "<geom type='mesh' mesh='near'/><geom type='mesh' mesh='far'/><geom type='mesh' mesh='lost'/>",
    );
    let assets = "<any><!-- a -- b --><asset a='1 < 2 & 3'><mesh file='near.obj'/><mesh file='far.msh' scale='-1 -1 -1'/><mesh file='lost.stl'/></asset></any>";
    let obj = "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 3\nf 1 2 3";
    let folder = Folder::with(&[
        ("m.xml", &main),
        ("sub/a.xml", "<mujoco><include file='b.xml'/></mujoco>"),
        ("sub/b.xml", assets),
        ("m/near.obj", obj),
    ]);
    folder.write("sub/far.msh", include_bytes!("files/part.msh"));
    let loaded = folder.load(&["m.xml"]).unwrap();
    assert_warns(&loaded, "\"lost.stl\" is missing");
    assert_bounds(&loaded, [-1.0, -2.0, -3.0], [1.0, 2.0, 3.0]);
}

#[test]
fn a_geom_has_its_own_colour_or_else_its_materials() {
    let assets = "<asset><texture name='t' builtin='flat' rgb1='1 0.5 1'/><material name='m' rgba='0 1 0 1' texture='t'/></asset>";
    for (geom, want) in [
        ("", [0.5; 3]),
        ("material='m'", [0.0, 0.5, 0.0]),
        ("material='m' rgba='1 1 0 1'", [1.0, 0.5, 0.0]),
    ] {
        let loaded = read(assets, &format!("<geom size='1' {geom}/>"));
        let (_, material, _) = loaded.scene.figure().nodes()[0].shapes()[0]
            .meshes()
            .next()
            .unwrap();
        assert_eq!(material.color().to_array(), want, "{geom}");
    }
}

#[test]
fn what_is_left_out_is_named() {
    let joints = "<body><joint name='a'/><joint name='b'/></body>";
    let cases = [
        ("", "<geom type='hfield'/>", "hfield"),
        ("", "<body><composite/></body>", "composite"),
        (
            "",
            "<geom size='1' material='gone'/>",
            "no material \"gone\"",
        ),
        ("", "", "no <worldbody> with a body"),
        (
            "<equality><joint joint1='a' joint2='b' polycoef='0 1 1'/></equality>",
            joints,
            "not linear",
        ),
        (
            "<equality><joint joint1='a' joint2='b'/><joint joint1='b' joint2='a'/></equality>",
            joints,
            "tie these joints already",
        ),
        (
            "<equality><joint joint1='a' joint2='a' active='false'/><joint joint1='a'/></equality>",
            joints,
            "",
        ),
    ];
    for (top, world, says) in cases {
        assert_warns(&read(top, world), says);
    }
}

#[test]
fn faults_and_bombs_are_refused_by_name() {
    let cases = [
        ("<include file='gone.xml'/>", "", "gone.xml"),
        ("<include file='m.xml'/>", "", "includes itself"),
        (
            "<asset><model file='m.xml'/></asset>",
            "",
            "includes itself",
        ),
        ("", "<geom class='knuckle'/>", "no class \"knuckle\""),
        ("", "<geom type='mesh' mesh='shin'/>", "no mesh \"shin\""),
        ("", "<attach model='hand'/>", "no model \"hand\""),
        (
            "",
            "<body><joint name='j'/><joint name='j'/></body>",
            "two joints are called \"j\"",
        ),
        ("", "<body zaxis='0 0 0'/>", "no direction"),
        (
            "<keyframe><key name='crouch' qpos='1 2'/></keyframe>",
            "<body><joint/></body>",
            "\"crouch\" has 2 numbers",
        ),
        ("<compiler coordinate='global'/>", "", "global"),
        (
            &format!(
                "<default><site pos='0 0 0{}'/></default>",
                " ".repeat(100_000)
            ),
            "<replicate count='10000'><site/></replicate>",
            "128 MiB of attributes",
        ),
        (
            &format!(
                "<equality>{}</equality>",
                "<joint joint1='a' joint2='b'/>".repeat(2000)
            ),
            "<replicate count='1000'><body><joint name='a'/><joint name='b'/></body></replicate>",
            "the equalities exceed",
        ),
        (
            "",
            "<replicate count='4000000000'><body/></replicate>",
            "1,000,000 elements",
        ),
        (
            "",
            &format!(
                "{}{}",
                "<body><joint/>".repeat(1000),
                "</body>".repeat(1000)
            ),
            "depth limit",
        ),
    ];
    for (top, world, says) in cases {
        assert_refused(open(&[("m.xml", &model(top, world))]), says);
    }
}
