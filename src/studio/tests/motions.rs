//! A take that is dropped on an open figure.

use std::path::PathBuf;

use super::{Fixture, LEG, open};
use crate::studio::prompt::{PendingAction, Prompt};

#[test]
fn a_dropped_take_is_offered_only_if_it_fits() {
    let mut workspace = open("demo:android");
    workspace.drop_files(vec!["demo:robot".into()]);
    assert_eq!(
        workspace.prompt,
        Some(Prompt::Motion(vec!["demo:robot".into()]))
    );

    let mut leg = Fixture::new("leg.toml", LEG);
    leg.workspace.drop_files(vec!["demo:robot".into()]);
    assert_eq!(leg.workspace.prompt, None);
    assert!(leg.workspace.scene().figure().find_node("leftKnee").is_ok());
}

#[test]
fn a_take_plays_with_its_ghost_and_is_saved_as_a_use_that_names_it() {
    let bvh = "HIERARCHY\nROOT hip\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 -1 0\n}\n}
MOTION\nFrames: 2\nFrame Time: 0.1\n0\n0\n";
    let mut fixture = Fixture::new("leg.bvh", bvh);
    let take: PathBuf = fixture.folder.path().join("kick.bvh");
    std::fs::write(&take, bvh.replace("\n0\n0\n", "\n25\n40\n")).unwrap();
    let workspace = &mut fixture.workspace;
    workspace.proceed(PendingAction::Retarget(vec![take]));
    workspace.refresh();
    assert_eq!(workspace.value("hip.rx"), 25.0);
    assert!(workspace.shot.view.overlays.ghost && workspace.scene().origin().is_some());

    let rig = fixture.folder.path().join("leg.toml");
    workspace.write(&rig, PendingAction::Stay);
    assert!(
        std::fs::read_to_string(&rig)
            .unwrap()
            .contains("motion = [\"kick.bvh\"]")
    );
    workspace.reload(false);
    assert_eq!(workspace.scene().clips().len(), 2);
    assert_eq!(open(&rig).value("hip.rx"), 25.0);
}

#[test]
fn a_rig_that_is_given_a_motion_can_be_keyed_and_is_not_overwritten() {
    let mut fixture = Fixture::new("leg.toml", LEG);
    let take = fixture.folder.path().join("lift.toml");
    std::fs::write(
        &take,
        "[joint.hip]\nrx = 'free'\n[clip.up]\nkeys.hip.rx = [[0, 10], [1, 40]]",
    )
    .unwrap();
    let workspace = &mut fixture.workspace;
    workspace.proceed(PendingAction::Retarget(vec![take]));
    workspace.press("Home");
    workspace.slide("hip.rx", 22.0);
    workspace.press("K");
    let rig = fixture.folder.path().join("leg.edit.toml");
    workspace.write(&rig, PendingAction::Stay);
    let mut saved = open(&rig);
    assert_eq!(saved.value("hip.rx"), 22.0);
    saved.press("End");
    assert_eq!(
        (saved.value("hip.rx"), fixture.on_disk().as_str()),
        (40.0, LEG)
    );
}
