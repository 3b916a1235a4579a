use super::{Fixture, LEG, open};
use crate::studio::prompt::{PendingAction, Prompt};
use crate::studio::workspace::{Notice, Workspace};

const SHIN: &str = "\n[part.shin]\nparent = 'thigh'\nshape = 'box'\n";

impl Workspace {
    /// Types `text` in the pane, and leaves it.
    pub(super) fn retype(&mut self, text: &str) {
        self.type_text(text);
        self.history.end_gesture();
    }

    fn has_node(&self, name: &str) -> bool {
        self.scene().figure().node_named(name).is_some()
    }
}

/// `LEG` with a fault on line 4.
fn broken() -> String {
    LEG.replace("[-30, 45]", "[45, -30]")
}

#[test]
fn the_figure_follows_the_text_and_keeps_its_frame_and_selection() {
    let mut fixture = Fixture::new("leg.toml", LEG);
    let workspace = &mut fixture.workspace;
    workspace.press("Shift+Right");
    workspace.select_named("thigh");
    workspace.retype(&(LEG.to_owned() + SHIN));
    assert!(workspace.has_node("shin"));
    let selected = workspace
        .selection
        .map(|node| workspace.scene().figure()[node].name());
    assert_eq!((workspace.playback.frame(), selected), (10, Some("thigh")));
    workspace.press("Ctrl+S");
    assert_eq!(fixture.on_disk(), LEG.to_owned() + SHIN);
}

#[test]
fn all_that_is_typed_before_leaving_the_pane_is_one_undo_step() {
    let workspace = &mut Fixture::new("leg.toml", LEG).workspace;
    for typed in 1..=SHIN.len() {
        workspace.type_text(&(LEG.to_owned() + &SHIN[..typed]));
    }
    workspace.press("Ctrl+Z");
    assert_eq!(&*workspace.text_to_type_in().unwrap(), LEG);
    assert!(!workspace.has_unsaved_edits() && !workspace.history.can_undo());
    workspace.press("Ctrl+Y");
    assert!(workspace.has_node("shin"));
}

#[test]
fn broken_text_has_its_error_and_is_neither_saved_nor_lost() {
    let mut fixture = Fixture::new("leg.toml", LEG);
    let workspace = &mut fixture.workspace;
    workspace.retype(&broken());
    assert_eq!(workspace.unreadable().unwrap().error.line(), Some(4));
    assert!(workspace.has_node("thigh"));

    workspace.slide("hip", 5.0);
    for keys in ["K", "Ctrl+S"] {
        workspace.notice = None;
        workspace.press(keys);
        assert!(
            matches!(&workspace.notice, Some(Notice::Failed(why)) if why.contains("leg.toml:4"))
        );
    }
    workspace.files_changed();
    workspace.press("Ctrl+Q");
    assert_eq!(
        workspace.prompt.take(),
        Some(Prompt::Unsaved(PendingAction::Close))
    );
    workspace.press("Ctrl+Z Ctrl+Z");
    assert!(workspace.unreadable().is_none());
    workspace.press("Ctrl+Y");
    assert_eq!(*workspace.text_to_type_in().unwrap(), broken());
    assert_eq!(fixture.on_disk(), LEG);
}

#[test]
fn broken_text_outlives_a_crash() {
    let fixture = Fixture::new("leg.toml", LEG);
    let window = || {
        let mut workspace = open(&fixture.file);
        workspace.keep_drafts_in(fixture.folder.path().join("drafts"));
        workspace
    };
    window().retype(&broken());
    let mut workspace = window();
    workspace.press("Enter");
    assert_eq!(*workspace.text_to_type_in().unwrap(), broken());
    workspace.press("Ctrl+Z");
    assert!(!workspace.has_unsaved_edits());
}

#[test]
fn half_typed_names_leave_no_warnings_behind() {
    let mut fixture = Fixture::new("leg.toml", LEG);
    std::fs::write(
        fixture.folder.path().join("foot.obj"),
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    )
    .unwrap();
    for name in ["f", "foot", "foot.stl", "foot.obj"] {
        fixture
            .workspace
            .type_text(&format!("{LEG}\n[part.foot]\nmesh = '{name}'\n"));
    }
    assert!(fixture.workspace.has_node("foot") && fixture.workspace.unreadable().is_none());
    assert_eq!(fixture.workspace.document.unwrap().warnings(), []);
}

#[test]
fn a_robot_gets_a_rig_that_refers_to_it() {
    let mut fixture = Fixture::new("lid.urdf", "<robot name='lid'><link name='box'/></robot>");
    let workspace = &mut fixture.workspace;
    let text = workspace.text_to_type_in().unwrap();
    assert!(text.contains("file = \"lid.urdf\""));
    workspace.retype(&format!(
        "{text}\n[part.cup]\nparent = 'box'\nshape = 'cylinder'\n"
    ));
    assert!(workspace.has_node("box") && workspace.has_node("cup"));
}

#[test]
fn bare_joints_show_as_a_skeleton_until_they_have_a_shape() {
    let workspace = &mut Fixture::new("leg.toml", LEG).workspace;
    for (text, has_skeleton) in [("[joint.hip]", true), (LEG, false)] {
        workspace.retype(text);
        assert_eq!(workspace.shot.view.overlays.skeleton, has_skeleton);
    }
}
