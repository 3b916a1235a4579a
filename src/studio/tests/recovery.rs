use std::fs;

use super::files::edited;
use super::{Fixture, LEG, open};
use crate::format::LoadOptions;
use crate::studio::Studio;
use crate::studio::prompt::{PendingAction, Prompt};
use crate::studio::workspace::Workspace;

const EXTRA: &str = "\n[part.extra]\nshape = 'box'\n";

impl Fixture {
    /// Another window on the same file, which keeps drafts.
    fn reopened(&self) -> Workspace {
        let mut workspace = open(&self.file);
        workspace.keep_drafts_in(self.folder.path().join("drafts"));
        workspace
    }

    /// A window with an unsaved key of 5 at frame 0.
    fn keyed(&self) -> Workspace {
        let mut workspace = self.reopened();
        workspace.slide("hip", 5.0);
        workspace.press("K");
        workspace
    }

    fn edit_elsewhere(&mut self) {
        fs::write(&self.file, self.on_disk() + EXTRA).unwrap();
        self.workspace.files_changed();
    }
}

#[test]
fn undo_keeps_what_an_editor_added() {
    let mut fixture = edited(LEG);
    fixture.workspace.press("Ctrl+S");
    fixture.edit_elsewhere();
    fixture.workspace.press("Ctrl+Z Ctrl+Z Ctrl+S");
    assert_eq!(
        fixture.on_disk(),
        LEG.replace("[[0, -30]", "[[0, 5]") + EXTRA
    );
}

#[test]
fn edits_that_undo_brings_back_do_not_replace_an_editors_without_asking() {
    let mut fixture = edited(LEG);
    fixture.edit_elsewhere();
    fixture.workspace.reload(false);
    fixture.workspace.press("Ctrl+Z Ctrl+S");
    assert!(matches!(
        fixture.workspace.prompt.take(),
        Some(Prompt::Overwrite { .. })
    ));
    fixture.workspace.press("Ctrl+Y Ctrl+S");
    assert_eq!(
        (fixture.on_disk(), fixture.workspace.prompt),
        (LEG.to_owned() + EXTRA, None)
    );
}

#[test]
fn a_draft_is_offered_only_once_its_window_has_ended_without_a_choice() {
    let fixture = Fixture::new("leg.toml", LEG);
    type Ending = fn(&mut Workspace);
    let endings: [(Ending, bool); 4] = [
        (|workspace| workspace.proceed(PendingAction::Close), false),
        (|workspace| workspace.press("Ctrl+Z"), false),
        (
            |workspace| workspace.proceed(PendingAction::Open(vec!["demo:arm".into()])),
            false,
        ),
        (|_| {}, true),
    ];
    for (end, is_offered) in endings {
        let mut workspace = fixture.keyed();
        assert!(!fixture.reopened().offers_draft());
        end(&mut workspace);
        drop(workspace);
        assert_eq!(fixture.reopened().offers_draft(), is_offered);
    }
    // An offer that is not answered stays, and so do restored edits that are not saved.
    for _ in 0..2 {
        let mut workspace = fixture.reopened();
        workspace.press("Enter");
        assert_eq!(
            (workspace.value("hip"), workspace.has_unsaved_edits()),
            (5.0, true)
        );
    }
    fixture.reopened().discard_offer();
    assert!(!fixture.reopened().offers_draft());
}

#[test]
fn a_draft_of_a_file_that_has_changed_since_asks_before_it_is_saved() {
    let mut fixture = Fixture::new("leg.toml", LEG);
    drop(fixture.keyed());
    fixture.edit_elsewhere();
    let mut workspace = fixture.reopened();
    workspace.press("Enter Ctrl+S");
    assert!(workspace.conflict && matches!(workspace.prompt, Some(Prompt::Overwrite { .. })));
}

#[test]
fn a_rig_saved_from_other_files_remembers_how_they_were_read() {
    let fixture = Fixture::new(
        "arm.urdf",
        "<robot><link name='a'><visual><geometry><mesh filename='package://parts/part.stl'/></geometry></visual></link>
        <link name='b'/><joint name='j' type='continuous'><parent link='a'/><child link='b'/></joint></robot>",
    );
    let path = |name: &str| fixture.folder.path().join(name);
    fs::create_dir_all(path("elsewhere/deep")).unwrap();
    fs::write(
        path("elsewhere/part.stl"),
        include_str!("../../../tests/readers/files/part.stl"),
    )
    .unwrap();
    fs::write(path("log.csv"), "j\n0\n10\n20\n").unwrap();
    let options = LoadOptions {
        source_fps: Some(4.0),
        angles: Some(crate::AngleUnit::Degrees),
        packages: vec![("parts".to_owned(), path("elsewhere"))],
        ..LoadOptions::default()
    };
    let studio = Studio::open(&[path("arm.urdf"), path("log.csv")], &options).unwrap();
    Workspace::new(studio)
        .unwrap()
        .save_as(path("elsewhere/deep/mine"), PendingAction::Stay);
    let mut saved = open(path("elsewhere/deep/mine.toml"));
    saved.press("End");
    assert_eq!(saved.document.as_ref().unwrap().warnings(), []);
    assert_eq!((saved.scene().fps(), saved.value("j")), (4.0, 20.0));
}

#[test]
fn after_a_reload_the_floor_is_under_the_new_figure() {
    let mut fixture = Fixture::new(
        "rig.toml",
        include_str!("../../../tests/faults/files/window/planets.toml"),
    );
    assert!((fixture.workspace.shot.survey.ground + 1.0).abs() < 0.01);
    fs::write(
        &fixture.file,
        include_str!("../../../tests/faults/files/window/walker.toml"),
    )
    .unwrap();
    fixture.workspace.files_changed();
    // The hip is at 2.65 - 0.6, the knee 1 below, and the shin ends 0.45 + 0.6 below that.
    assert!(fixture.workspace.shot.survey.ground.abs() < 0.05);
}
