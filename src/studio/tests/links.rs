use glam::vec2;

use super::{Fixture, LEG, open};
use crate::studio::link::{Link, packed, unpacked};
use crate::studio::workspace::{Notice, Workspace};

fn followed(file: &str, link: &str) -> Workspace {
    let mut workspace = open(file);
    workspace.playback.play();
    workspace.follow(Link::parse(link));
    workspace
}

#[test]
fn a_link_that_is_written_by_hand_sets_the_clip_the_frame_and_the_call() {
    let fixture = Fixture::new("leg.toml", LEG);
    let workspace = followed(
        fixture.file.to_str().unwrap(),
        "#call=3&frame=6&clip=swing&show=axes,text",
    );
    // At 30 frames a second, a swing of 15 degrees in half a second is at 6 degrees.
    assert_eq!(
        (workspace.value("hip"), workspace.playback.is_playing()),
        (6.0, false)
    );
    let call = workspace.debugger.as_ref().unwrap().current().unwrap().call;
    assert_eq!(call.name(), "rotate");
    assert!(
        workspace.shot.view.overlays.axes && workspace.shown.text && workspace.notice.is_none()
    );
}

#[test]
fn a_link_brings_back_the_same_picture() {
    let size = vec2(640.0, 480.0);
    for keys in [
        "Down Shift+Right 3 Ctrl+Left Ctrl+Shift+Up + N 5",
        "Right Alt+Down Alt+Down Alt+Down H Alt+Up Shift+Up Tab",
        "Shift+Right D > > , , ] . . . X",
    ] {
        let mut teacher = open("demo:robot");
        teacher.press(keys);
        let link = teacher.view_link(true).to_string();
        let mut student = followed("demo:robot", &link);
        assert_eq!(student.notice, None, "{link}");
        assert_eq!(student.world, teacher.world, "{link}");
        // Draw lists compare their meshes by address, so they are compared without those.
        let picture = |workspace: &mut Workspace| {
            let list = workspace.draw_list(size);
            let items = Vec::from_iter(
                list.items
                    .iter()
                    .map(|item| (item.mesh_to_world, item.look)),
            );
            (list.eye, items, list.strokes, list.labels)
        };
        assert!(picture(&mut student) == picture(&mut teacher), "{link}");
    }
}

#[test]
fn names_with_a_links_own_signs_stay_whole() {
    let fixture = Fixture::new("odd.toml", "[part.'a&b=c #ü%41+']\nshape = 'box'\n");
    let file = fixture.file.to_str().unwrap();
    let mut teacher = open(file);
    teacher.press("Alt+Down");
    assert!(
        followed(file, &teacher.view_link(true).to_string())
            .selection
            .is_some()
    );
}

#[test]
fn what_does_not_fit_is_named_and_the_rest_applies() {
    for bad in [
        "clip=fly",
        "call=0",
        "call=99999",
        "alter=1:2",
        "alter=99999",
        "alter=1:1:45",
        "set=nose.rx:1",
        "orbit=1,2",
        "view=inf,0",
        "camera=none",
        "hide=nose",
        "show=colour",
        "farme=3",
    ] {
        let workspace = followed("demo:arm", &format!("{bad}&frame=4"));
        assert!(
            matches!(&workspace.notice, Some(Notice::Failed(text)) if text.ends_with(bad)),
            "{bad}"
        );
        assert_eq!(workspace.playback.frame(), 4, "{bad}");
    }
}

#[test]
fn a_rig_that_is_cut_short_anywhere_is_refused() {
    let whole = packed(LEG);
    assert_eq!(unpacked(&whole).as_deref(), Some(LEG));
    assert!((0..whole.len()).all(|length| unpacked(&whole[..length]).is_none()));
}

#[test]
fn every_switch_that_the_manual_lists_has_that_name() {
    let manual = include_str!("../../../docs/web.md");
    let row = manual
        .lines()
        .find(|line| line.starts_with("| `show`"))
        .unwrap();
    let mut names = Vec::from_iter(row.split('`').skip(3).step_by(2));
    let link = followed("demo:arm", &format!("show={}", names.join(","))).view_link(false);
    let (_, shown) = link.0.iter().find(|(key, _)| key == "show").unwrap();
    let mut shown = Vec::from_iter(shown.split(','));
    names.sort();
    shown.sort();
    assert_eq!(shown, names);
}
