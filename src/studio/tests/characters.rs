//! A skinned character is picked, posed, keyed and debugged as any figure is.

use glam::{Vec2, Vec3, vec2, vec3};

use super::character::arm_with;
use super::{Workspace, open};
use crate::shot::{DrawList, Viewpoint};

const SIZE: Vec2 = vec2(720.0, 720.0);

fn arm() -> (tempfile::TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("arm.glb"), arm_with(|_| {})).unwrap();
    let mut workspace = open(folder.path().join("arm.glb"));
    workspace.shot.view.viewpoint = Viewpoint::Angles(0.0, 0.0);
    (folder, workspace)
}

/// How strongly the shoulder's and the elbow's parts of the skin are tinted.
fn tints(list: &DrawList) -> Vec<f32> {
    list.items[0]
        .joint_tints
        .iter()
        .map(|tint| tint.w)
        .collect()
}

#[test]
fn a_click_selects_the_joint_that_moves_that_part_of_the_bent_skin() {
    let (_folder, mut workspace) = arm();
    workspace.press("End");
    for (point, want) in [
        (vec3(0.3, 1.0, 0.0), Some("shoulder")),
        (vec3(1.0, 1.8, 0.0), Some("elbow")),
        (vec3(1.8, 1.0, 0.0), None),
    ] {
        workspace.select(None);
        let list = workspace.draw_list(SIZE);
        workspace.click(&list, list.pixel(point).unwrap());
        assert_eq!(
            workspace
                .selection
                .map(|node| workspace.scene().figure()[node].name()),
            want
        );
    }
}

#[test]
fn the_selection_its_weights_and_the_debugger_colour_limbs_of_the_skin() {
    let (_folder, mut workspace) = arm();
    workspace.select_named("elbow");
    assert_eq!(tints(&workspace.draw_list(SIZE)), [0.0, 0.6]);
    workspace.press("W");
    let list = workspace.draw_list(SIZE);
    assert!(list.items[0].look.shows_weights && tints(&list) == [0.0, 1.0]);
    workspace.press("W D <");
    assert_eq!(tints(&workspace.draw_list(SIZE)), [0.6, 1.0]);
}

#[test]
fn keys_on_a_joint_and_a_morph_go_into_a_rig_that_keeps_the_characters_axes() {
    let (folder, mut workspace) = arm();
    workspace.press("Shift+Right");
    workspace.slide("elbow.rz", 90.0);
    workspace.slide("skin.reach", 1.0);
    workspace.press("K");
    workspace.save_as(
        folder.path().join("keyed.toml"),
        super::super::prompt::PendingAction::Stay,
    );

    let mut reopened = open(folder.path().join("keyed.toml"));
    reopened.press("Shift+Right");
    let highest = reopened.scene().bounds(&reopened.pose).unwrap().max();
    assert!(
        highest.abs_diff_eq(Vec3::new(1.25, 3.0, 0.0), 1e-4),
        "{highest}"
    );
    reopened.press("End");
    assert_eq!(reopened.value("elbow.rz"), 90.0);
}
