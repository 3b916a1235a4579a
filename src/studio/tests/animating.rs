//! Editing selected keys, copying and mirroring poses, and working from the keyboard.

use glam::{Vec2, Vec3, vec2};

use super::{Fixture, LEG, Workspace, open};
use crate::studio::marks::KeyMove;
use crate::studio::prompt::{Output, Prompt};
use crate::studio::workspace::Notice;

const SIZE: Vec2 = vec2(1280.0, 720.0);

const LEGS: &str = "fps = 10
joint.body = { at = [0, 2, 0], ty = [0, 3], shape = 'box' }
joint.left = { parent = 'body', at = [1, 0, 0], rx = [-90, 90], rz = [-90, 90] }
joint.right = { parent = 'body', at = [-1, 0, 0], rx = [-90, 90], rz = [-90, 90] }
[clip.c]
keys.left.rx = [[0, 0], [1, 30, 'in'], [2, 10]]
";

impl Workspace {
    /// The text of the rig from its first clip on.
    fn clips(&self) -> &str {
        let text = self.document.as_ref().unwrap().text.as_deref().unwrap();
        text.split_once("[clip.c]\n").unwrap().1.trim()
    }
}

#[test]
fn selected_keys_are_moved_scaled_eased_copied_and_deleted() {
    let cases = [
        (
            "Ctrl+A Alt+Shift+Right",
            "[[0.1, 0], [1.1, 30, \"in\"], [2.1, 10]]",
        ),
        ("Ctrl+A Alt+Shift+Left", "[[0, 0], [1, 30, 'in'], [2, 10]]"),
        (
            "J Alt+Shift+Left Alt+Shift+Left",
            "[[0, 0], [0.8, 30, \"in\"], [2, 10]]",
        ),
        ("J E", "[[0, 0], [1, 30, \"out\"], [2, 10]]"),
        ("J E E E E", "[[0, 0], [1, 30], [2, 10]]"),
        ("J J Delete", "[[0, 0], [1, 30, 'in']]"),
        (
            "Ctrl+A Ctrl+C End Ctrl+V",
            "[[0, 0], [1, 30, 'in'], [2, 0], [3, 30, \"in\"], [4, 10]]",
        ),
        (
            "Ctrl+A Ctrl+C End Ctrl+V Ctrl+Z",
            "[[0, 0], [1, 30, 'in'], [2, 10]]",
        ),
    ];
    for (keys, want) in cases {
        let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
        workspace.press(keys);
        assert_eq!(
            workspace.clips(),
            format!("keys.left.rx = {want}"),
            "{keys}"
        );
    }
    let moves = [
        (
            KeyMove::scaling(0, 20, 30),
            "[[0, 0], [1.5, 30, \"in\"], [3, 10]]",
        ),
        (
            KeyMove::scaling(20, 0, 10),
            "[[1, 0], [1.5, 30, \"in\"], [2, 10]]",
        ),
        (
            KeyMove {
                value: 70.0,
                ..KeyMove::by(0)
            },
            "[[0, 70], [1, 90, \"in\"], [2, 80]]",
        ),
    ];
    for (by, want) in moves {
        let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
        workspace.press("Ctrl+A");
        workspace.move_keys(by);
        assert_eq!(
            workspace.clips(),
            format!("keys.left.rx = {want}"),
            "{by:?}"
        );
        assert_eq!(workspace.selected_keys.len(), 3);
    }
}

#[test]
fn a_key_that_is_out_of_sight_or_in_the_way_is_never_lost() {
    let mut fixture = Fixture::new(
        "legs.toml",
        &format!("{LEGS}keys.right.rx = [[0, 1], [0.2, 2]]"),
    );
    let workspace = &mut fixture.workspace;
    workspace.select_named("right");
    workspace.press("Alt+Shift+Right Alt+Shift+Right Alt+Shift+Right");
    assert!(workspace.clips().ends_with("[[0.1, 1], [0.2, 2]]"));
    workspace.select_named("left");
    assert!(workspace.selected_keys.is_empty());

    // Two more channels above it give left.rx the id that right.rx had.
    workspace.select_named("right");
    workspace.press("Ctrl+A Ctrl+S");
    let longer = fixture
        .on_disk()
        .replace("ty = [0, 3]", "channels = ['tx', 'ty', 'tz']");
    std::fs::write(&fixture.file, longer).unwrap();
    fixture.workspace.files_changed();
    fixture.workspace.press("Delete");
    assert_eq!(
        fixture.workspace.clips(),
        "keys.left.rx = [[0, 0], [1, 30, 'in'], [2, 10]]"
    );
}

#[test]
fn a_key_that_is_added_to_a_curve_leaves_other_posed_channels_unkeyed() {
    let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
    workspace.slide("right.rz", 5.0);
    workspace.playback.place_cursor(15);
    workspace.set_key(
        workspace.scene().figure().find_channel("left.rx").unwrap(),
        44.4,
    );
    assert_eq!(
        workspace.clips(),
        "keys.left.rx = [[0, 0], [1, 30, 'in'], [1.5, 44, \"in\"], [2, 10]]"
    );
    assert_eq!(workspace.value("right.rz"), 5.0);
}

#[test]
fn the_keys_of_one_joint_are_pasted_on_the_selected_one() {
    let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
    workspace.press("Ctrl+A Ctrl+C");
    workspace.select_named("right");
    workspace.press("Right Ctrl+V");
    assert!(
        workspace
            .clips()
            .ends_with("keys.right.rx = [[0.1, 0], [1.1, 30, \"in\"], [2.1, 10]]")
    );
    workspace.select_named("body");
    workspace.press("Ctrl+V");
    assert!(matches!(&workspace.notice, Some(Notice::Failed(why)) if why.contains("body.rx")));
}

#[test]
fn a_pose_is_copied_pasted_and_mirrored_and_only_what_changed_is_held() {
    let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
    workspace.press("J");
    workspace.slide("left.rz", 20.0);
    workspace.press("Ctrl+C Backspace End Ctrl+V");
    let values = |own: &Workspace| {
        ["left.rx", "left.rz", "right.rx", "right.rz"].map(|name| own.value(name))
    };
    assert_eq!(
        (values(&workspace), workspace.scene().settings.len()),
        ([30.0, 20.0, 0.0, 0.0], 2)
    );
    // A swing forwards is the same on both sides, and a swing outwards changes its sign.
    workspace.press("M");
    assert_eq!(values(&workspace), [0.0, 0.0, 30.0, -20.0]);
    workspace.press("Ctrl+Z");
    assert_eq!(values(&workspace), [30.0, 20.0, 0.0, 0.0]);
}

#[test]
fn the_tree_and_the_pose_are_worked_from_the_keyboard() {
    let cases = [
        ("Alt+Down", "body"),
        ("Alt+Down Alt+Down Alt+Down Alt+Down", "right"),
        ("Alt+Down Alt+Right Alt+Left", "body"),
        ("Alt+Down Alt+Left Alt+Down", "body"),
        (
            "Alt+Down Alt+Left Alt+Right Alt+Down Alt+Down Alt+Up",
            "left",
        ),
    ];
    for (keys, want) in cases {
        let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
        workspace.press(keys);
        assert_eq!(
            workspace.selection,
            workspace.scene().figure().node_named(want),
            "{keys}"
        );
    }
    let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
    workspace.press("Alt+Down Alt+Down P Shift+Up Shift+Up Alt+Shift+Down");
    assert_eq!(
        [workspace.value("left.rx"), workspace.value("left.rz")],
        [0.0, 9.0]
    );
}

#[test]
fn the_camera_is_worked_from_the_keyboard() {
    let quarter_turn = ["Ctrl+Right"; 6].join(" ");
    let cases = [
        ("1", Vec3::Z),
        ("3", Vec3::NEG_X),
        ("7", Vec3::Y),
        (&format!("1 {quarter_turn}"), Vec3::X),
    ];
    for (keys, back) in cases {
        let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
        workspace.press(keys);
        let seen = workspace
            .draw_list(SIZE)
            .world_to_eye()
            .transform_vector3(back);
        assert!(seen.abs_diff_eq(Vec3::Z, 1e-5), "{keys}: {seen}");
    }
}

#[test]
fn the_arrows_pass_the_end_only_of_a_clip_that_is_being_keyed() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    workspace.press("End Right");
    assert_eq!(workspace.playback.frame(), 30);
    workspace.slide("hip", 5.0);
    workspace.press("Shift+Right Shift+Right Left K");
    assert_eq!(
        (workspace.playback.frame(), workspace.playback.frames()),
        (49, 50)
    );
}

#[test]
fn dragging_an_arrow_slides_the_joint_under_the_pointer_in_round_numbers() {
    let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
    workspace.press("1 5 Alt+Down");
    let list = workspace.draw_list(SIZE);
    let pixel = |height: f32| list.pixel(Vec3::Y * height).unwrap() - vec2(0.0, 60.0);
    workspace.grab(&list, pixel(2.0));
    workspace.drag_to(&list, pixel(2.8731) + vec2(30.0, 0.0), Vec2::ONE);
    workspace.press("K");
    assert!(
        workspace
            .clips()
            .ends_with("keys.body.ty = [[0, 0.87], [1, 0]]"),
        "{}",
        workspace.clips()
    );
}

#[test]
fn pulling_a_hand_holds_only_what_moved_in_whole_degrees() {
    let mut workspace = open("demo:robot");
    let (list, start) = (workspace.draw_list(SIZE), workspace.pose.clone());
    let hand = workspace.world[start.figure().node_named("leftHand").unwrap().index()];
    workspace.grab(&list, list.pixel(hand.w_axis.truncate()).unwrap());
    for _ in 0..7 {
        workspace.drag_to(&list, Vec2::ZERO, vec2(3.3, -7.1));
    }
    let held = &workspace.scene().settings;
    assert!(!held.is_empty());
    for &(id, value) in held {
        let name = start.figure().channel_name(id);
        assert!(
            value.fract() == 0.0 && (value - start.get(id)).abs() >= 0.5,
            "{name} = {value}"
        );
    }
}

#[test]
fn an_export_asks_before_it_replaces_a_file_and_never_replaces_the_source() {
    let mut fixture = Fixture::new("legs.toml", LEGS);
    let (workspace, path) = (
        &mut fixture.workspace,
        fixture.folder.path().join("out.csv"),
    );
    workspace.request_output(Output::Export, path.clone());
    while workspace.job.is_some() {
        workspace.serve_job(|_| unreachable!("a table has no pictures"));
    }
    assert_eq!(std::fs::read_to_string(&path).unwrap().lines().count(), 22);
    workspace.request_output(Output::Export, path);
    assert!(
        matches!(workspace.prompt, Some(Prompt::ReplaceOutput { .. })) && workspace.job.is_none()
    );
    workspace.request_output(Output::Export, fixture.file.clone());
    assert!(matches!(workspace.notice, Some(Notice::Failed(_))) && workspace.job.is_none());

    workspace.request_output(Output::Render, fixture.folder.path().join("film"));
    workspace.press("Escape");
    assert_eq!(
        std::fs::read_dir(fixture.folder.path()).unwrap().count(),
        2,
        "a cancelled film leaves no file"
    );
}

#[test]
fn a_lifted_figure_stays_in_view_and_above_its_floor() {
    let mut workspace = Fixture::new("legs.toml", LEGS).workspace;
    workspace.draw_list(SIZE);
    workspace.slide("body.ty", 3.0);
    workspace.refresh();
    let list = workspace.draw_list(SIZE);
    for height in [1.5, 5.5] {
        let pixel = list.pixel(Vec3::Y * height).unwrap();
        assert_eq!(pixel.clamp(Vec2::ZERO, SIZE), pixel, "{height}");
    }
    workspace.reload(true);
    assert_eq!(workspace.shot.survey.ground, 1.5);
}

#[test]
fn pasted_keys_stop_at_the_limits_and_a_mended_warning_goes() {
    let text = LEGS.replace("[2, 10]", "[2, 120]");
    let mut workspace = Fixture::new("legs.toml", &text).workspace;
    let warnings = |own: &Workspace| own.document.as_ref().unwrap().warnings().len();
    assert_eq!(warnings(&workspace), 1);
    workspace.press("End Ctrl+A Ctrl+C Home Ctrl+V");
    assert!(
        workspace.clips().ends_with("[2, 90]]"),
        "{}",
        workspace.clips()
    );
    assert!(matches!(&workspace.notice, Some(Notice::Done(text)) if text.contains("1 clamped")));
    assert_eq!(warnings(&workspace), 0);
    workspace.press("Ctrl+Z");
    assert_eq!(warnings(&workspace), 1);
}
