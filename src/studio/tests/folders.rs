//! Browsing a folder, and the findings on the timeline.

use glam::vec2;

use super::{Fixture, LEG, Workspace, open};
use crate::check::Fault;
use crate::studio::Studio;
use crate::studio::findings::Findings;
use crate::studio::prompt::{PendingAction, Prompt};

fn data_set() -> (tempfile::TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("a kick.toml", LEG),
        ("b.bvh", "HIERARCHY"),
        ("c kick.toml", LEG),
        ("notes.txt", ""),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let workspace = open(folder.path());
    (folder, workspace)
}

fn shown(workspace: &Workspace) -> String {
    workspace.title().split(" - ").next().unwrap().to_owned()
}

#[test]
fn the_tour_goes_on_past_a_file_that_fails_with_the_same_view() {
    let (_folder, mut workspace) = data_set();
    workspace.press("A Space");
    workspace.shot.orbit.degrees = vec2(40.0, 5.0);
    workspace.press("PageDown");
    assert_eq!(shown(&workspace), "b.bvh");
    assert!(
        workspace.load_error.is_some() && workspace.draw_list(vec2(99.0, 99.0)).items.is_empty()
    );
    workspace.press("PageDown");
    assert_eq!(shown(&workspace), "c kick.toml");
    assert!(
        workspace.load_error.is_none()
            && workspace.playback.is_playing()
            && workspace.shot.view.overlays.axes
    );
    assert_eq!(workspace.shot.orbit.degrees, vec2(40.0, 5.0));
    workspace.press("PageDown");
    assert_eq!(shown(&workspace), "a kick.toml");
}

#[test]
fn a_search_narrows_the_tour_and_unsaved_keys_stop_it() {
    let (_folder, mut workspace) = data_set();
    workspace.folder.as_mut().unwrap().search = "toml KICK".to_owned();
    workspace.folder.as_mut().unwrap().filter();
    workspace.press("PageDown");
    assert_eq!(shown(&workspace), "c kick.toml");
    workspace.slide("hip", 10.0);
    workspace.press("K PageUp");
    assert!(matches!(workspace.prompt, Some(Prompt::Unsaved(_))));
    assert_eq!(shown(&workspace), "*c kick.toml");
}

#[test]
fn a_folder_without_a_figure_is_an_error() {
    let error = Studio::open(&[tempfile::tempdir().unwrap()], &Default::default()).unwrap_err();
    assert!(error.cause().contains("no figure"), "{error}");
}

#[test]
fn the_findings_are_those_of_the_clip_that_plays() {
    let snap = format!("{LEG}[clip.snap]\nkeys.hip.rx = [[0, -30], [1, -30], [1, 45], [2, 45]]");
    let (mut fixture, mut findings) = (Fixture::new("leg.toml", &snap), Findings::default());
    for (key, want) in [("Up", vec![(Fault::Jump, 30)]), ("Down", Vec::new())] {
        fixture.workspace.press(key);
        while findings.of(fixture.workspace.scene()).is_none() {
            std::thread::yield_now();
        }
        let found = findings.of(fixture.workspace.scene()).unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().map(|finding| (finding.fault, finding.frame))),
            want
        );
    }
}

#[test]
fn the_tour_starts_on_a_file_that_can_be_read_and_another_folder_has_its_own_list() {
    let (_first, mut workspace) = data_set();
    let second = tempfile::tempdir().unwrap();
    std::fs::write(second.path().join("a.bvh"), "HIERARCHY").unwrap();
    let error = Studio::open(&[second.path()], &Default::default()).unwrap_err();
    assert!(error.to_string().contains("a.bvh"), "{error}");
    std::fs::write(second.path().join("b.toml"), LEG).unwrap();
    assert_eq!(shown(&open(second.path())), "b.toml");
    workspace.request(PendingAction::Open(vec![second.path().to_owned()]));
    assert_eq!(workspace.folder.unwrap().listed, [0, 1]);
}
