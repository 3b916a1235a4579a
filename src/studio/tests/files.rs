use std::fs;

use super::{Fixture, LEG, open};
use crate::studio::prompt::{PendingAction, Prompt};
use crate::studio::workspace::Notice;

const TAKE: &str = "HIERARCHY\nROOT Left Arm\n{\nOFFSET 0 0 0\nCHANNELS 2 Zrotation Xrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}
MOTION\nFrames: 3\nFrame Time: 0.008333\n0 1\n10 2\n20 3\n";

pub(super) fn edited(text: &str) -> Fixture {
    let mut fixture = Fixture::new("leg.toml", text);
    fixture.workspace.slide("hip", 5.0);
    fixture.workspace.press("K");
    fixture
}

#[test]
fn saving_changes_only_what_was_edited() {
    for text in [
        LEG.to_owned(),
        format!("\u{feff}{}", LEG.replace('\n', "\r\n")),
    ] {
        let mut fixture = edited(&text);
        assert!(fixture.workspace.title().starts_with("*leg.toml"));
        fixture.workspace.press("Ctrl+S");
        assert_eq!(fixture.on_disk(), text.replace("[[0, -30]", "[[0, 5]"));
        assert!(!fixture.workspace.has_unsaved_edits());
    }
}

#[test]
fn keys_on_a_capture_are_saved_as_a_rig_that_refers_to_it() {
    let mut fixture = Fixture::new("take.bvh", TAKE);
    fixture.workspace.press("Right");
    fixture.workspace.slide("Left Arm.rx", 50.0);
    fixture.workspace.press("K Ctrl+S");
    assert!(
        matches!(&fixture.workspace.prompt, Some(Prompt::SaveAs { path, .. }) if path.ends_with("take.toml"))
    );

    fixture
        .workspace
        .write(&fixture.file.clone(), PendingAction::Stay);
    assert!(matches!(fixture.workspace.notice, Some(Notice::Failed(_))));
    fs::create_dir(fixture.folder.path().join("deeper")).unwrap();
    fixture.workspace.save_as(
        fixture.folder.path().join("deeper/mine"),
        PendingAction::Stay,
    );
    assert_eq!(fixture.on_disk(), TAKE);

    let mut saved = open(fixture.folder.path().join("deeper/mine.toml"));
    saved.press("Right");
    assert_eq!(
        (
            saved.playback.frame(),
            saved.value("Left Arm.rx"),
            saved.value("Left Arm.rz")
        ),
        (1, 50.0, 10.0)
    );
    fixture.workspace.press("Ctrl+Z Ctrl+Z");
    assert_eq!(fixture.workspace.value("Left Arm.rx"), 2.0);
}

#[test]
fn closing_asks_and_a_failed_save_keeps_the_edits() {
    let mut fixture = edited(LEG);
    fixture.workspace.press("Ctrl+Q");
    assert_eq!(
        (fixture.workspace.closed, &fixture.workspace.prompt),
        (false, &Some(Prompt::Unsaved(PendingAction::Close)))
    );

    let mut permissions = fixture.file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&fixture.file, permissions).unwrap();
    fixture.workspace.save(PendingAction::Close);
    assert!(
        matches!(&fixture.workspace.notice, Some(Notice::Failed(why)) if why.contains("Not saved"))
    );
    assert!(!fixture.workspace.closed && fixture.workspace.has_unsaved_edits());
    assert_eq!(fixture.on_disk(), LEG);

    fixture.workspace.save_as(
        fixture.folder.path().join("other.toml"),
        PendingAction::Close,
    );
    assert!(fixture.workspace.closed);
}

#[test]
fn a_reload_keeps_the_view_state_and_a_broken_file_keeps_the_figure() {
    let Fixture {
        folder: _folder,
        file,
        mut workspace,
    } = Fixture::new("leg.toml", LEG);
    workspace.press("Down Right Right");
    workspace.select_named("thigh");
    workspace.zoom(1.0);
    let camera = workspace.camera();

    fs::write(&file, LEG.replace("'hip'", "'hop'")).unwrap();
    workspace.files_changed();
    assert_eq!(
        workspace.load_error.as_ref().and_then(|error| error.line()),
        Some(7)
    );
    assert_eq!(workspace.value("hip"), 2.0);

    fs::write(
        &file,
        format!("[part.first]\n{}", LEG.replace("15]]", "30]]")),
    )
    .unwrap();
    workspace.files_changed();
    assert_eq!(
        (workspace.load_error.is_none(), workspace.value("hip")),
        (true, 4.0)
    );
    assert_eq!(
        workspace.selection,
        workspace.scene().figure().node_named("thigh")
    );
    assert_eq!(workspace.camera(), camera);
}

#[test]
fn a_conflict_loses_neither_version_without_asking() {
    let mut fixture = edited(LEG);
    let theirs = LEG.replace("-30], [1", "-20], [1");
    fs::write(&fixture.file, &theirs).unwrap();
    fixture.workspace.files_changed();
    fixture.workspace.press("Ctrl+S");
    assert!(
        fixture.workspace.conflict
            && matches!(fixture.workspace.prompt, Some(Prompt::Overwrite { .. }))
    );
    assert_eq!(
        (fixture.workspace.value("hip"), fixture.on_disk()),
        (5.0, theirs)
    );

    fixture.workspace.reload(false);
    assert_eq!(fixture.workspace.value("hip"), -20.0);
    fixture.workspace.press("Ctrl+Z");
    assert_eq!(fixture.workspace.value("hip"), 5.0);
}

#[test]
fn a_dropped_table_moves_the_open_figure_and_a_bad_file_leaves_it() {
    let mut fixture = Fixture::new("leg.toml", LEG);
    fixture
        .workspace
        .request_files(vec![fixture.folder.path().join("absent.bvh")]);
    assert!(
        matches!(&fixture.workspace.notice, Some(Notice::Failed(why)) if why.contains("absent.bvh"))
    );

    let table = fixture.folder.path().join("moves.csv");
    fs::write(&table, "hip\n11\n12\n").unwrap();
    fixture.workspace.request_files(vec![table]);
    assert_eq!(fixture.workspace.value("hip"), 11.0);
}
