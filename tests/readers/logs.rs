//! Tables as robots' tools write them, and the base that they drive. The robot is `robot.urdf`: a
//! shoulder about Z, one above its base, and then a lift one along X.

use manikin::format::QuaternionOrder;

use super::*;

fn play(table: &str) -> Loaded {
    drive("m.csv", table, |_| {}).unwrap_or_else(|error| panic!("{error}\n{table}"))
}

fn columns(names: &str) -> impl FnOnce(&mut LoadOptions) {
    |options| options.columns = names.split(',').map(str::to_owned).collect()
}

#[test]
fn every_layout_gives_the_same_motion() {
    // Each has the arm at (0, 0.1) and, half a second later, at (1, 0.2).
    let tables = [
        "__time,/cmd/shoulder/position,/joint_states/shoulder/position,/hand/joint_states/lift/position\n100,9,0,0.1\n100.1,9,,\n100.5,,1,0.2",
        "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.name0,field.position0\n\
         1700000000000000001,1,0,,shoulder,0.0\n1700000000000000001,2,0,,lift,grip,0.1,7\n1700000000500000001,3,0,,lift,shoulder,0.2,1.0",
        include_str!("files/echo.csv"),
        "time_ms,joint_name,position\n500,shoulder,1\n0,lift,0.1\n0,shoulder,0\n500,lift,0.2",
        "time,variable,value\n0,shoulder,0\n0,lift,0.1\n0.5,shoulder,1\n0.5,lift,0.2",
        "time,joint,position (deg)\n0,shoulder,0\n0,lift,0.1\n0.5,shoulder,57.29578\n0.5,lift,0.2",
        "sec,nanosec,shoulder,lift (cm)\n0,0,0,10\n0,500000000,1,20",
        "time,nanosec,shoulder,lift_mm\n0,0,0,100\n0.5,500000000,1,200",
        "shoulder.pos,lift_dof,timestamp,episode_index\n0,0.1,0,7\n1,0.2,0.5,7\n2,0.5,0,8",
        ",action,observation.state,timestamp\n0,[9 9],\"[0.\n 0.1]\",0\n1,[9 9],\"[1., 0.2]\",0.5",
    ];
    for table in tables {
        let loaded = play(table);
        assert_warns(&loaded, "");
        assert_eq!(loaded.scene.fps(), 2.0, "{table}");
        assert_arm(&loaded, 0.25, [0.5, 0.15]);
        assert_eq!(loaded.scene.figure().channels().len(), 3, "{table}");
    }
}

#[test]
fn each_episode_is_a_clip_and_other_lines_of_a_log_are_skipped() {
    let loaded = play("shoulder,episode_index\n0,7\n1,7\n2,8");
    assert_eq!(
        Vec::from_iter(
            loaded
                .scene
                .clips()
                .map(|(_, clip)| (clip.name(), clip.frames()))
        ),
        [("m_7", 2), ("m_8", 1)]
    );
    let runs_on = play("time,shoulder,episode_index\n0,0,7\n1,1,8");
    assert_arm(&runs_on, 0.5, [0.5, 0.0]);
    let loaded = play(
        "5,0,,shoulder,0.0\nA message was lost!!!\n5,1,,shoulder,,3.0\n6,0,,shoulder,wheel,1.0,0.0",
    );
    assert_arm(&loaded, 0.5, [0.5, 0.0]);
    let warnings = format!("{:?}", loaded.warnings);
    assert!(
        warnings.contains("not a message") && warnings.contains("wheel"),
        "{warnings}"
    );
}

#[test]
fn bare_values_are_the_joints_in_the_order_of_the_text() {
    for table in [
        "1,0.2\n",
        "1 0.2\n",
        "0,1\n1,0.2\n",
        ",0,1\n0,1,0.2\n",
        "# some words of a title\n1;0,2\n",
        "# shoulder,lift\n1,0.2",
        "# 0,1\n1,0.2",
        "1,0.2,\n",
    ] {
        assert_arm(&play(table), 0.0, [1.0, 0.2]);
    }
    let (start, end) = (
        URDF.find("<joint name=\"shoulder\"").unwrap(),
        URDF.find("<joint name=\"lift\"").unwrap(),
    );
    let reordered = edit(
        &[&URDF[..start], &URDF[end..]].concat(),
        "</robot>",
        &[&URDF[start..end], "</robot>"].concat(),
    );
    assert_arm(
        &open(&[("r.urdf", &reordered), ("m.csv", "0.2,1")]).unwrap(),
        0.0,
        [1.0, 0.2],
    );
    // A joint with limits cannot take the short way round.
    assert_arm(&play("-1.9,0\n1.9,0"), 1.0 / 60.0, [0.0, 0.0]);
}

#[test]
fn a_wheel_turns_as_far_as_its_bare_rows_say() {
    let wheel = edit(URDF, "revolute", "continuous");
    let loaded = open(&[("r.urdf", &wheel), ("m.csv", "0,0\n5,0")]).unwrap();
    assert_arm(&loaded, 1.0 / 60.0, [2.5, 0.0]);
}

#[test]
fn what_is_ignored_or_doubtful_is_named() {
    let cases = [
        ("shoulder_pos,shoulder\n0,1", "\"shoulder_pos\" is ignored"),
        ("ros_time,time,shoulder\n9,0,1", "\"ros_time\" is ignored"),
        (",shoulder\n0.0,1\n0.1,1", "if it holds times"),
        (
            "time,shoulder\n0,1\n0,1\n0,1\n0,1\n0,1\n0,1\n1,1",
            "5 of 7 samples",
        ),
        ("1,\n1,0", "is empty"),
        (
            "__time,/a/joint_states/shoulder/position,/b/joint_states/shoulder/position\n0,1,0",
            "those of /a/joint_states are played",
        ),
    ];
    for (table, says) in cases {
        let loaded = play(table);
        assert_warns(&loaded, says);
        assert_arm(&loaded, 0.0, [1.0, 0.0]);
    }
    let in_milliseconds = play("time,shoulder\n1700000000000,1\n1700000000002,1");
    assert!(format!("{:?}", in_milliseconds.warnings).contains("check the unit"));
}

#[test]
fn columns_replace_a_header_and_an_error_suggests_them() {
    for table in [
        "0.2,x,1",
        "a,b,c\n0.2,x,1",
        "shoulder,b,lift\n0.2,x,1",
        ",a,b,c\n0,0.2,x,1",
        "a,b,c\ncm,,deg\n20,x,57.29578",
    ] {
        assert_arm(
            &drive("m.csv", table, columns("lift,_,shoulder")).unwrap(),
            0.0,
            [1.0, 0.2],
        );
    }
    assert_refused(
        drive("m.csv", "1,2,3", columns("lift,shoulder")),
        "has 3 columns, and --columns names 2",
    );
    assert_refused(
        drive("m.csv", "1,2,3,4", |_| {}),
        "takes 2, or 9 with a base",
    );
    assert_refused(
        drive("m.csv", "q0,q1,v0,v1\n1,2,3,4", |_| {}),
        "it has q0, q1, v0, v1; say what each column is, with _ to skip one, as in: --columns=shoulder,lift,_,_",
    );
}

#[test]
fn a_quaternions_order_is_guessed_from_how_upright_the_base_is() {
    let cases = [
        ("1,2,3, 0,0,1,1, 0,0", None, "xyzw"),
        ("1,2,3, 1,0,0,1, 0,0", None, "wxyz"),
        ("1,2,3, -2,0,0,-2, 0,0", Some(QuaternionOrder::Wxyz), ""),
    ];
    for (row, order, says) in cases {
        let loaded = drive("m.csv", row, |options| options.quaternion = order).unwrap();
        assert_warns(&loaded, says);
        assert_at(&loaded, 0, "hand", [1.0, 3.0, 4.0]);
    }
}

#[test]
fn named_columns_drive_a_base_that_takes_the_short_way() {
    // The yaw goes from 170 to -170 degrees, so halfway the arm points along -X.
    let tables = [
        "time,root_pos_x,base.qw,base.qx,base.qy,base.qz\n0,0,0.0871557,0,0,0.9961947\n1,4,0.1743114,0,0,-1.9923894",
        "time,floating_base/x,base_yaw (deg)\n0,0,170\n1,4,-170",
        "time,root_translateX,root_rotateZ\n0,0,170\n1,400,-170",
        "__time,/joint_states/lift/position,/tf/map/base/translation/x,/tf/map/base/translation/y,/tf/map/base/translation/z,\
         /tf/map/base/rotation/x,/tf/map/base/rotation/y,/tf/map/base/rotation/z,/tf/map/base/rotation/w\n\
         0,,0,0,0,0,0,0.9961947,0.0871557\n0.7,0\n1,,4,0,0,0,0,-0.9961947,0.0871557",
    ];
    for table in tables {
        assert_point(&play(table), 0.5, "hand", [0.0; 3], [1.0, 0.0, 1.0]);
    }
    assert_eq!(play("root_translateX\n0").scene.fps(), 120.0);
    assert!(
        play("shoulder,x,qw\n0,1,1")
            .scene
            .figure()
            .find_node("floating_base")
            .is_err()
    );
    assert_refused(drive("m.csv", "base_qx,base_qy\n0,0", |_| {}), "2 of its 4");
}

#[test]
fn floating_and_planar_joints_gain_channels_only_when_driven() {
    let robot = |kind: &str| {
        let joint = format!(
            "<link name='world'/><joint name='j' type='{kind}'><parent link='world'/><child link='base'/><axis xyz='1 0 0'/></joint></robot>"
        );
        edit(URDF, "</robot>", &joint)
    };
    let cases = [
        ("floating", "shoulder\n0", 3, [1.0, 0.0, 1.0]),
        ("floating", "5,0,0, 0,0,0,1, 0,0", 9, [6.0, 0.0, 1.0]),
        ("floating", "j.ty\n2", 9, [1.0, 2.0, 1.0]),
        ("planar", "0,0", 3, [1.0, 0.0, 1.0]),
        // Z goes to X, so the plane's X is -Z.
        (
            "planar",
            "j.tx,j.ty,j.rz\n3,2,1.5707963",
            6,
            [1.0, 1.0, -3.0],
        ),
    ];
    for (kind, table, channels, hand) in cases {
        let loaded = open(&[("r.urdf", &robot(kind)), ("m.csv", table)]).unwrap();
        assert_eq!(
            loaded.scene.figure().channels().len(),
            channels,
            "{kind}: {table}"
        );
        assert_at(&loaded, 0, "hand", hand);
        assert_at(&loaded, 0, "world", [0.0; 3]);
    }
}

#[test]
fn other_logs_are_refused_with_the_way_to_convert_them() {
    let cases: [(&str, &[u8], &str); 6] = [
        ("m.pkl", b"(dp0", "numpy.savez"),
        ("m.npy", b"\x80\x04\x95", "pickle"),
        ("m.bag", b"#ROSBAG V2.0", "rosbags-convert"),
        ("m.mcap.zstd", b"", "zstd -d"),
        (
            "metadata.yaml",
            b"rosbag2_bagfile_information:",
            "name its folder",
        ),
        ("m.parquet", b"PAR1", "read_parquet"),
    ];
    for (name, bytes, says) in cases {
        assert_refused(drive(name, bytes, |_| {}), says);
    }
    assert_refused(
        Folder::with(&[("r.urdf", URDF), ("run/a.db3", "")]).load(&["r.urdf", "run"]),
        "mcap convert",
    );
}
