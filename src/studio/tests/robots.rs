//! The keys for robots, and reloading the files that they include.

use glam::Vec2;

use super::Fixture;

const ROBOT: &str = "<robot name='r'><link name='a'>
    <collision><geometry><box size='1 1 1'/></geometry></collision></link><link name='b'/>
    <joint name='j' type='continuous'><parent link='a'/><child link='b'/></joint></robot>";

#[test]
fn collision_shapes_are_read_when_their_key_is_first_pressed() {
    let mut fixture = Fixture::new("r.urdf", ROBOT);
    let workspace = &mut fixture.workspace;
    workspace.slide("j", 30.0);
    for items in [1, 0, 1] {
        workspace.press("G");
        assert_eq!(
            (
                workspace.draw_list(Vec2::splat(64.0)).items().len(),
                workspace.value("j")
            ),
            (items, 30.0)
        );
    }
}

#[test]
fn units_change_only_what_is_shown() {
    let mut fixture = Fixture::new("r.urdf", ROBOT);
    let workspace = &mut fixture.workspace;
    workspace.slide("j", 180.0);
    workspace.press("U");
    let figure = workspace.scene().figure();
    let (factor, _) = workspace
        .shown
        .unit_of(&figure[figure.find_channel("j").unwrap()]);
    assert!(
        (workspace.value("j") * factor - std::f64::consts::PI).abs() < 1e-12
            && !workspace.shown.seconds
    );
    workspace.press("Shift+U");
    assert!(workspace.shown.seconds && workspace.shown.radians);
}

#[test]
fn an_included_file_is_watched_even_while_it_is_broken() {
    let mut fixture = Fixture::new("r.xacro", ROBOT);
    let part = fixture.folder.path().join("part.xacro");
    std::fs::write(
        &fixture.file,
        "<robot><xacro:include filename='part.xacro'/></robot>",
    )
    .unwrap();
    for (text, is_broken) in [
        ("<robot>", true),
        ("<robot><link name='new'/></robot>", false),
    ] {
        std::fs::write(&part, text).unwrap();
        fixture.workspace.files_changed();
        assert_eq!(fixture.workspace.load_error.is_some(), is_broken);
        assert!(
            fixture
                .workspace
                .document
                .as_ref()
                .unwrap()
                .sources()
                .any(|source| *source == part)
        );
    }
    assert!(fixture.workspace.scene().figure().find_node("new").is_ok());
}
