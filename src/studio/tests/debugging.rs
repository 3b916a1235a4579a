//! Changing the debugger's calls.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Fixture, Workspace};

const SIZE: Vec2 = vec2(640.0, 480.0);

/// Its calls are: push, translate, rotate, draw; the box's push, scale, shape, pop; and the hand's
/// push, translate, draw, its ball's push, shape, pop; pop; pop.
const ARM: &str =
    "joint.arm = { at = [2, 0, 0], rz = { rest = 90 }, shape = 'box', size = [4, 1, 1] }
part.hand = { parent = 'arm', at = [3, 0, 0], shape = 'sphere' }";

/// Where the solid shapes of a node are drawn, and how many ghosts there are.
fn drawn(workspace: &mut Workspace, node: &str) -> (Vec<Vec3>, usize) {
    workspace.refresh();
    let (list, node) = (
        workspace.draw_list(SIZE),
        workspace.scene().figure().node_named(node),
    );
    let own = list.items().iter().filter(|item| item.node() == node);
    let places = own
        .map(|item| item.mesh_to_world().w_axis.truncate())
        .collect();
    (
        places,
        list.items()
            .iter()
            .filter(|item| item.node().is_none())
            .count(),
    )
}

#[test]
fn each_change_moves_the_hand_to_where_paper_says_and_z_restores_it() {
    // The keys, where the hand's ball goes, the ghosts, and whether the stack underflows or is left deep.
    let cases = [
        (". ]", vec![vec3(0.0, 5.0, 0.0)], 2, (false, 0)),
        (". . X", vec![vec3(5.0, 0.0, 0.0)], 2, (false, 0)),
        ("> . . . . X", vec![vec3(2.0, 12.0, 0.0)], 1, (false, 1)),
        ("> . X", vec![vec3(3.0, 0.0, 0.0)], 1, (true, 0)),
        ("> > X", vec![], 1, (false, 0)),
    ];
    for (keys, hand, ghosts, balance) in cases {
        let mut fixture = Fixture::new("arm.toml", ARM);
        let workspace = &mut fixture.workspace;
        let (steps, change) = keys.rsplit_once(' ').unwrap();
        workspace.press(&format!("D {steps}"));
        let before = workspace.draw_list(SIZE);
        workspace.press(change);
        assert_eq!(drawn(workspace, "hand"), (hand, ghosts), "{keys}");
        let replay = &workspace.debugger.as_ref().unwrap().replay;
        assert_eq!(
            (replay.underflow.is_some(), replay.unpopped),
            balance,
            "{keys}"
        );
        workspace.press("Z");
        assert!(workspace.draw_list(SIZE) == before, "{keys}");
        assert!(!workspace.has_unsaved_edits() && fixture.on_disk() == ARM);
    }
}

#[test]
fn a_changed_number_stays_while_a_slider_moves_and_the_product_shows_it() {
    let mut workspace = Fixture::new("arm.toml", ARM).workspace;
    workspace.press("D . .");
    workspace
        .debugger
        .as_mut()
        .unwrap()
        .alterations
        .set_number(1, 1, 7.0);
    workspace.slide("arm.rz", 180.0);
    assert_eq!(drawn(&mut workspace, "hand").0, [vec3(-1.0, 7.0, 0.0)]);
    let replay = &workspace.debugger.as_ref().unwrap().replay;
    let [before, after] =
        [replay.before, replay.stack[1].1].map(|top| top.transform_point3(Vec3::X));
    assert_eq!([before, after], [vec3(3.0, 7.0, 0.0), vec3(1.0, 7.0, 0.0)]);
}

#[test]
fn the_current_axes_are_in_view_at_every_call_however_the_camera_is_moved() {
    let far = "joint.arm = { at = [50, 20, 300], rz = 'free', shape = 'box' }";
    for (rig, camera) in [
        (ARM, "0"),
        (ARM, "+ + + + + + + + + +"),
        (far, "1"),
        (far, "3 5"),
    ] {
        let mut workspace = Fixture::new("arm.toml", rig).workspace;
        workspace.press(&format!("{camera} D"));
        for _ in 0..16 {
            let list = workspace.draw_list(SIZE);
            let tips = list.labels.iter().filter(|label| label.text.len() == 1);
            let seen = tips.filter(|label| label.anchor.clamp(Vec2::ZERO, SIZE) == label.anchor);
            assert_eq!(seen.count(), 3, "{rig} {camera}");
            workspace.press(".");
        }
    }
}

#[test]
fn a_reload_that_reorders_the_calls_ends_the_changes() {
    let mut fixture = Fixture::new("a.toml", "joint.a.channels = ['rx', 'ty']");
    fixture.workspace.press("D . ]");
    for (channels, is_altered) in [("['rx', 'ty'] # the same", true), ("['ty', 'rx']", false)] {
        std::fs::write(&fixture.file, format!("joint.a.channels = {channels}")).unwrap();
        fixture.workspace.files_changed();
        assert_eq!(
            fixture.workspace.debugger.as_ref().unwrap().is_altered(),
            is_altered
        );
    }
}
