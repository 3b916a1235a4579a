use std::fs;

use super::{Desk, LEG, open};
use crate::studio::prompt::{Next, Prompt};
use crate::studio::workspace::Notice;

const TAKE: &str = "HIERARCHY\nROOT Left Arm\n{\nOFFSET 0 0 0\nCHANNELS 2 Zrotation Xrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}
MOTION\nFrames: 3\nFrame Time: 0.008333\n0 1\n10 2\n20 3\n";

fn edited(text: &str) -> Desk {
    let mut desk = Desk::new("leg.toml", text);
    desk.workspace.slide("hip", 5.0);
    desk.workspace.press("K");
    desk
}

#[test]
fn saving_changes_only_what_was_edited() {
    for text in [
        LEG.to_owned(),
        format!("\u{feff}{}", LEG.replace('\n', "\r\n")),
    ] {
        let mut desk = edited(&text);
        assert!(desk.workspace.title().starts_with("*leg.toml"));
        desk.workspace.press("Ctrl+S");
        assert_eq!(desk.on_disk(), text.replace("[[0, -30]", "[[0, 5]"));
        assert!(!desk.workspace.has_unsaved_edits());
    }
}

#[test]
fn keys_on_a_capture_are_saved_as_a_rig_that_refers_to_it() {
    let mut desk = Desk::new("take.bvh", TAKE);
    desk.workspace.press("Right");
    desk.workspace.slide("Left Arm.rx", 50.0);
    desk.workspace.press("K Ctrl+S");
    assert!(
        matches!(&desk.workspace.prompt, Some(Prompt::SaveAs { path, .. }) if path.ends_with("take.toml"))
    );

    desk.workspace.write(&desk.file.clone(), Next::Stay);
    assert!(matches!(desk.workspace.notice, Some(Notice::Failed(_))));
    fs::create_dir(desk.folder.path().join("deeper")).unwrap();
    desk.workspace
        .save_as(desk.folder.path().join("deeper/mine"), Next::Stay);
    assert_eq!(desk.on_disk(), TAKE);

    let mut saved = open(desk.folder.path().join("deeper/mine.toml"));
    saved.press("End");
    assert_eq!(
        (
            saved.playback.frame(),
            saved.value("Left Arm.rx"),
            saved.value("Left Arm.rz")
        ),
        (2, 51.0, 20.0)
    );
    desk.workspace.press("Ctrl+Z Ctrl+Z");
    assert_eq!(desk.workspace.value("Left Arm.rx"), 2.0);
}

#[test]
fn closing_asks_and_a_failed_save_keeps_the_edits() {
    let mut desk = edited(LEG);
    desk.workspace.press("Ctrl+Q");
    assert_eq!(
        (desk.workspace.closed, &desk.workspace.prompt),
        (false, &Some(Prompt::Unsaved(Next::Close)))
    );

    let mut permissions = desk.file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&desk.file, permissions).unwrap();
    desk.workspace.save(Next::Close);
    assert!(
        matches!(&desk.workspace.notice, Some(Notice::Failed(why)) if why.contains("Not saved"))
    );
    assert!(!desk.workspace.closed && desk.workspace.has_unsaved_edits());
    assert_eq!(desk.on_disk(), LEG);

    desk.workspace
        .save_as(desk.folder.path().join("other.toml"), Next::Close);
    assert!(desk.workspace.closed);
}

#[test]
fn a_reload_keeps_the_place_and_a_broken_file_keeps_the_figure() {
    let Desk {
        folder: _folder,
        file,
        mut workspace,
    } = Desk::new("leg.toml", LEG);
    workspace.press("Down Right Right");
    workspace.select_named("thigh");
    workspace.zoom(1.0);
    let camera = workspace.shot.camera(0.0);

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
    assert_eq!(workspace.shot.camera(0.0), camera);
}

#[test]
fn neither_side_of_a_conflict_is_lost_unasked() {
    let mut desk = edited(LEG);
    let theirs = LEG.replace("-30], [1", "-20], [1");
    fs::write(&desk.file, &theirs).unwrap();
    desk.workspace.files_changed();
    desk.workspace.press("Ctrl+S");
    assert!(
        desk.workspace.conflict && matches!(desk.workspace.prompt, Some(Prompt::Overwrite { .. }))
    );
    assert_eq!((desk.workspace.value("hip"), desk.on_disk()), (5.0, theirs));

    desk.workspace.reload(false);
    assert_eq!(desk.workspace.value("hip"), -20.0);
    desk.workspace.press("Ctrl+Z");
    assert_eq!(desk.workspace.value("hip"), 5.0);
}

#[test]
fn a_dropped_table_moves_the_open_figure_and_a_bad_file_leaves_it() {
    let mut desk = Desk::new("leg.toml", LEG);
    desk.workspace
        .request_files(vec![desk.folder.path().join("absent.bvh")]);
    assert!(
        matches!(&desk.workspace.notice, Some(Notice::Failed(why)) if why.contains("absent.bvh"))
    );

    let table = desk.folder.path().join("moves.csv");
    fs::write(&table, "hip\n11\n12\n").unwrap();
    desk.workspace.request_files(vec![table]);
    assert_eq!(desk.workspace.value("hip"), 11.0);
}
