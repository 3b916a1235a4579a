use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec3, vec2, vec3};

use super::{Fixture, LEG, Studio, Workspace, open};
use crate::figure::Call;
use crate::studio::bindings::bindings;

#[test]
fn keys_move_the_frame_as_the_manual_says() {
    // `kick` ends at frame 30; `swing` is endless, with a cycle of 30.
    let cases = [
        ("Right", "frame 1/30"),
        ("Left", "frame 0/30"),
        ("Shift+Right Left", "frame 9/30"),
        ("Right Shift+Left", "frame 0/30"),
        ("End Right", "frame 30/30"),
        ("End Home", "frame 0/30"),
        ("Down Left", "frame 29 "),
        ("Up End Right Right", "frame 31 "),
        ("Right Down Down", "frame 0/30"),
    ];
    for (keys, title) in cases {
        let mut workspace = Fixture::new("leg.toml", LEG).workspace;
        workspace.press(keys);
        assert!(
            workspace.title().contains(title),
            "{keys}: {}",
            workspace.title()
        );
    }
}

#[test]
fn playing_follows_the_clock_and_a_step_pauses() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    workspace.press("Space");
    workspace.playback.speed = 0.5;
    workspace.tick(1.0);
    workspace.press("Right");
    workspace.tick(1.0);
    assert_eq!(
        (workspace.playback.frame(), workspace.playback.next_change()),
        (16, None)
    );
}

#[test]
fn every_key_is_safe_on_a_figure_with_nothing_in_it() {
    for text in ["[part.alone]", "[joint.alone]\nrx = 'free'", LEG] {
        let mut workspace = Fixture::new("rig.toml", text).workspace;
        for (key, ..) in bindings().chain(bindings().rev()) {
            workspace.press(key);
            assert_eq!(workspace.draw_list(vec2(0.0, 0.0)).size(), [1, 1], "{key}");
        }
    }
}

#[test]
fn the_manual_lists_every_key() {
    let manual = concat!(
        include_str!("../../../docs/studio.md"),
        include_str!("../../../docs/debugger.md"),
        include_str!("../../../docs/keying.md")
    );
    for (key, ..) in bindings() {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
}

#[test]
fn c_goes_through_the_cameras_and_back_to_the_automatic_one() {
    let mut workspace = open("demo:android");
    let mut seen = Vec::new();
    for _ in 0..3 {
        workspace.press("C");
        seen.push(workspace.shot.named_camera());
    }
    seen.sort();
    assert_eq!(seen, [None, Some(0), Some(1)]);
}

#[test]
fn the_debugger_shows_the_stack_at_each_call_and_builds_the_figure_up() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    let state = |workspace: &mut Workspace| {
        let is_drawn = workspace.draw_list(vec2(64.0, 64.0)).items[0].opacity() == 1.0;
        let debugger = workspace.debugger.as_ref().unwrap();
        let origin = debugger.replay.stack.last().unwrap().1.w_axis.truncate();
        (
            debugger.lines[debugger.cursor].call.name(),
            debugger.replay.stack.len(),
            is_drawn,
            (origin * 100.0).round(),
        )
    };
    let (hip, thigh) = (vec3(20.0, 200.0, 0.0), vec3(20.0, 157.0, 25.0));
    let steps = [
        ("D", ("push", 2, false, Vec3::ZERO)),
        (".", ("translate", 2, false, hip)),
        (".", ("rotate", 2, false, hip)),
        ("> >", ("draw", 3, true, thigh)),
        (". .", ("scale", 4, true, thigh)),
        (". . .", ("pop", 2, true, hip)),
        (". .", ("pop", 1, true, Vec3::ZERO)),
        ("< ,", ("translate", 3, false, thigh)),
    ];
    for (keys, want) in steps {
        workspace.press(keys);
        assert_eq!(state(&mut workspace), want, "after {keys}");
    }
    workspace.select_named("hip");
    let debugger = workspace.debugger.as_ref().unwrap();
    assert_eq!((debugger.cursor, debugger.lines[3].call), (3, Call::Draw));
}

#[test]
fn on_complete_gets_each_completion_and_can_play_another_clip() {
    let fixture = Fixture::new("leg.toml", LEG);
    let heard = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&heard);
    let studio =
        Studio::new(fixture.workspace.scene().clone()).on_complete(move |completion, scene| {
            log.borrow_mut().push(completion.name().to_owned());
            scene.play(scene.find_clip("swing").unwrap());
        });
    let mut workspace = Workspace::new(studio).unwrap();
    workspace.tick(5.0);
    workspace.tick(2.5);
    assert_eq!(*heard.borrow(), ["kick", "swing", "swing"]);
}
