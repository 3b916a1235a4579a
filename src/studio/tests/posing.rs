use glam::{Vec2, Vec3, vec2};

use super::{Fixture, LEG, open};
use crate::shot::Viewpoint;

const SIZE: Vec2 = vec2(800.0, 720.0);

#[test]
fn a_click_selects_the_limb_under_it_or_nothing() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    let (list, thigh) = (
        workspace.draw_list(SIZE),
        workspace.scene().figure().node_named("thigh"),
    );
    workspace.click(
        &list,
        list.pixel(workspace.world[1].w_axis.truncate()).unwrap(),
    );
    assert_eq!(workspace.selection, thigh);
    workspace.click(&list, vec2(2.0, 2.0));
    assert_eq!(workspace.selection, None);
}

#[test]
fn dragging_a_ring_rotates_its_channel_up_to_the_limit_as_one_edit() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    // Seen from the figure's left, a rotation about +X is counter-clockwise on the screen.
    (
        workspace.shot.view.viewpoint,
        workspace.shot.view.orthographic,
    ) = (Viewpoint::Angles(90.0, 0.0), true);
    workspace.select_named("thigh");
    let list = workspace.draw_list(SIZE);
    let center = list.pixel(Vec3::new(0.2, 2.0, 0.0)).unwrap();
    let on_ring = |degrees: f32| center + Vec2::from_angle(-degrees.to_radians()) * 58.0;
    workspace.grab(&list, on_ring(0.0));
    for (degrees, value) in [(40.0, 10.0), (80.0, 45.0), (20.0, -10.0)] {
        workspace.drag_to(&list, on_ring(degrees), Vec2::ONE);
        workspace.refresh();
        assert!(
            (workspace.value("hip") - value).abs() < 1.5,
            "{degrees}: {}",
            workspace.value("hip")
        );
    }
    workspace.press("Ctrl+Z");
    assert_eq!(workspace.value("hip"), -30.0);
}

#[test]
fn a_dragged_hand_follows_the_pointer_within_the_limits() {
    let mut workspace = open("demo:robot");
    let figure = workspace.scene().figure().clone();
    let (list, wrist) = (
        workspace.draw_list(SIZE),
        figure.node_named("leftWrist").unwrap(),
    );
    let start = list
        .pixel(workspace.world[wrist.index()].w_axis.truncate())
        .unwrap();
    let hand = workspace.world[figure.node_named("leftHand").unwrap().index()];
    workspace.grab(&list, list.pixel(hand.w_axis.truncate()).unwrap());
    assert_eq!(workspace.selection, Some(wrist));
    for _ in 0..10 {
        workspace.drag_to(&list, start, vec2(5.0, -9.0));
        workspace.refresh();
    }
    let end = list
        .pixel(workspace.world[wrist.index()].w_axis.truncate())
        .unwrap();
    // Angles are rounded to whole degrees, and one of those is 5 pixels at the wrist.
    assert!(
        end.distance(start + vec2(50.0, -90.0)) < 5.0,
        "{start} to {end}"
    );
    assert!(
        figure
            .channels()
            .all(|id| !figure[id].is_broken_by(workspace.pose.get(id)))
    );
}

#[test]
fn keys_are_set_moved_deleted_undone_and_redone() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    let marks = |workspace: &super::Workspace| {
        workspace
            .key_marks()
            .iter()
            .map(|mark| mark.0)
            .collect::<Vec<_>>()
    };
    workspace.press("Shift+Right");
    workspace.slide("hip", 90.0);
    workspace.press("K Shift+Right");
    assert_eq!(
        (marks(&workspace), workspace.value("hip")),
        (vec![0, 10, 30], 37.5)
    );
    workspace.drag_keys(10, 45);
    assert_eq!(
        (marks(&workspace), workspace.playback.frames()),
        (vec![0, 30, 45], 46)
    );
    workspace.press("Delete");
    assert_eq!(marks(&workspace), [0, 30]);
    for (key, want) in [
        ("Ctrl+Z", vec![0, 30, 45]),
        ("Ctrl+Z", vec![0, 10, 30]),
        ("Ctrl+Z", vec![0, 30]),
        ("Ctrl+Y", vec![0, 10, 30]),
    ] {
        workspace.press(key);
        assert_eq!(marks(&workspace), want, "{key}");
    }
}

#[test]
fn a_key_set_in_the_reverse_half_of_a_bounce_lands_in_the_forward_half() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    workspace.press("Down Shift+Right Shift+Right Shift+Right Shift+Right Shift+Right");
    workspace.slide("hip", -7.0);
    workspace.press("K");
    assert_eq!(
        (workspace.playback.frame(), workspace.value("hip")),
        (50, -7.0)
    );
    assert_eq!(
        (
            workspace.key_marks().iter().nth(1).unwrap().0,
            workspace.playback.frames()
        ),
        (10, 30)
    );
}

#[test]
fn a_new_clip_grows_as_keys_are_set_past_its_end() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    workspace.new_clip("lift it");
    for (frame, value) in [(0, 0.0), (20, 40.0)] {
        workspace.playback.place_cursor(frame);
        workspace.slide("hip", value);
        workspace.press("K");
    }
    workspace.press("Shift+Left");
    assert_eq!(
        (workspace.value("hip"), workspace.playback.frames()),
        (20.0, 21)
    );
}

#[test]
fn a_second_pose_leaves_the_first_as_it_was_keyed() {
    let mut workspace =
        Fixture::new("arm.toml", "joint.a.rx = 'free'\njoint.b.rx = 'free'").workspace;
    for (frame, channel) in [(0, "a"), (30, "b")] {
        workspace.playback.place_cursor(frame);
        workspace.slide(channel, 60.0);
        workspace.press("K");
    }
    workspace.press("Home Shift+Right");
    assert_eq!((workspace.value("a"), workspace.value("b")), (60.0, 20.0));
}

#[test]
fn a_key_corrects_the_motion_that_is_there_and_does_not_replace_it() {
    let clips = [
        "clip.c.sweep.a.rx = 1",
        "clip.c.together = ['d']\nclip.d.keys.a.rx = [[0, 0], [1, 30]]",
    ];
    for clip in clips {
        let mut workspace =
            Fixture::new("arm.toml", &format!("joint.a.rx = [-90, 90]\n{clip}")).workspace;
        workspace.press("Shift+Right");
        for value in [90.0, 15.0] {
            workspace.slide("a", value);
            workspace.press("K");
            assert_eq!(workspace.value("a"), value, "{clip}");
        }
        // The correction of 5 fades out over ten frames.
        workspace.press("Right Right");
        assert_eq!(workspace.value("a"), 16.0, "{clip}");
        workspace.press("Left Left Delete");
        assert_eq!(workspace.value("a"), 10.0, "{clip}");
    }
}

#[test]
fn a_key_between_frames_can_be_reached() {
    let mut workspace = Fixture::new("leg.toml", &LEG.replace("[0.5, 15]", "[0.25, 15]")).workspace;
    workspace.press("Down");
    workspace
        .playback
        .place_cursor(workspace.key_marks().iter().nth(1).unwrap().0);
    workspace.press("Delete");
    assert_eq!(workspace.key_marks().len(), 1);
}
