use glam::{Mat4, Quat};

use super::{LEG, Studio, Workspace};

/// A window that is about to open on pairs of name and text.
fn studio(files: &[(&str, &str)]) -> (tempfile::TempDir, Studio) {
    let folder = tempfile::tempdir().unwrap();
    let write = |(name, text): &(&str, &str)| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    };
    let paths: Vec<_> = files.iter().map(write).collect();
    let studio = Studio::open(&paths, &Default::default()).unwrap();
    (folder, studio)
}

/// The second row is (10, 100, 20), flipped over gimbal lock.
const FLIP: &str =
    "HIERARCHY\nROOT ball\n{\nOFFSET 0 0 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n}
MOTION\nFrames: 2\nFrame Time: 0.02\n10 80 20\n-170 80 -160\n";

#[test]
fn a_time_between_two_rows_shows_the_slerped_pose_until_a_step() {
    let [z, x, y] = [10f32, 90.0, 20.0].map(f32::to_radians);
    let half_way = Mat4::from_quat(
        Quat::from_rotation_z(z) * Quat::from_rotation_x(x) * Quat::from_rotation_y(y),
    );
    for (key, degrees) in [("Left", 10.0), ("Right", -170.0)] {
        let (_folder, studio) = studio(&[("take.bvh", FLIP)]);
        let mut workspace = Workspace::new(studio.paused_at_time(0.01)).unwrap();
        workspace.press("D");
        assert!(workspace.world[0].abs_diff_eq(half_way, 0.01f32.to_radians() / 10.0));
        workspace.press(key);
        assert_eq!(workspace.value("ball.rz"), degrees, "{key}");
    }
}

#[test]
fn a_capture_in_slow_motion_is_interpolated() {
    let (_folder, studio) = studio(&[("take.bvh", FLIP)]);
    let mut workspace = Workspace::new(studio).unwrap();
    workspace.playback.speed = 0.1;
    workspace.tick(0.05);
    workspace.refresh();
    assert_eq!(workspace.value("ball.rx"), 85.0);
}

#[test]
fn a_key_on_two_compared_rigs_keeps_their_motion() {
    let (_folder, studio) = studio(&[("a.toml", LEG), ("b.toml", LEG)]);
    let mut workspace = Workspace::new(studio.paused_at(15)).unwrap();
    workspace.slide("a/hip.rx", 5.0);
    workspace.press("K");
    assert_eq!(workspace.value("a/hip.rx"), 5.0);
    assert_eq!(workspace.scene().legend.len(), 2);
    assert!(
        workspace
            .document
            .as_ref()
            .unwrap()
            .rig_path()
            .ends_with("a.edit.toml")
    );
    for (key, degrees) in [("Home", -30.0), ("End", 30.0)] {
        workspace.press(key);
        assert_eq!(workspace.value("b/hip.rx"), degrees, "{key}");
    }
}

#[test]
fn a_key_on_a_robot_replaces_its_tour_with_the_pose_on_show() {
    let robot = r#"<robot name="r"><link name="a"/><link name="b"/><joint name="elbow" type="continuous">
        <parent link="a"/><child link="b"/></joint></robot>"#;
    let (_folder, studio) = studio(&[("r.urdf", robot)]);
    let mut workspace = Workspace::new(studio.paused_at(10)).unwrap();
    // The tour crosses the whole turn in 40 frames.
    workspace.press("K Home");
    assert_eq!(workspace.value("elbow"), 90.0);
}
