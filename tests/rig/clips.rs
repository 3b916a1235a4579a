//! How clips are written, and in which order their entries apply.

use manikin::Player;

use crate::{clip_names, playing, rig, value};

const JOINTS: &str = "fps = 10\njoint.a = { rx = [-50, 50], ry = 'free' }\njoint.b.rx = 'free'\n";

#[test]
fn the_kinds_of_entry_apply_in_one_order_however_they_are_written() {
    let other = "clip.other.keys.a.rx = [[0, 3]]\n";
    // The clip, and a.rx at frame 2.
    let cases = [
        ("[clip.c]\nkeys.a.rx = [[0, 9]]\nsweep.a.rx = 1", 2.0),
        ("[clip.c]\nsweep.a.rx = 1\nkeys.a.rx = [[0, 9]]", 2.0),
        (
            "[clip.c]\nkeys.'*'.rx = [[0, 1]]\nkeys.a.rx = [[0, 9]]",
            9.0,
        ),
        ("[clip.c]\nrelative.a.rx = [[0, 4]]\nsweep.a.rx = 1", 6.0),
        (
            "[clip.c]\ntogether = ['other']\nsequence = [{ keys.a.rx = [[0, 9]] }]",
            3.0,
        ),
        (
            "[clip.c.sweep]\na.rx = 1\n[clip.c]\ntogether = ['other']",
            3.0,
        ),
        (
            "[clip.c]\nsequence = ['other']\n[clip.c.keys.a]\nrx = [[0, 9]]",
            3.0,
        ),
        (
            "[[clip.c.together]]\nclip = 'other'\n[clip.c.relative]\na.rx = [[0, 4]]",
            7.0,
        ),
    ];
    for (clip, want) in cases {
        let scene = playing(rig(&format!("{JOINTS}{other}{clip}")), "c");
        assert_eq!(value(&scene, 2, "a.rx"), want, "{clip}");
    }
}

#[test]
fn each_kind_of_entry_moves_its_channel() {
    // The clip, its frames, and a.rx at frame 5.
    let cases = [
        ("keys.a.rx = [[0, 0], [1, 200]]", 11, 50.0),
        ("fps = 20\nkeys.'a.rx' = [[0, 0], [1, 40]]", 21, 10.0),
        ("keys.'*'.rx = [[0, 0], [1, 40]]", 11, 20.0),
        (
            "sweep.a.rx = { step = -2, min = 0, max = 10, from = 4 }",
            10,
            6.0,
        ),
        (
            "slot.a = { seconds = 1, rotation = { from = [10, 0, 0], to = [30, 0, 0] } }",
            11,
            20.0,
        ),
        (
            "sequence = [{ keys.a.rx = [[0, 8]] }, { keys.a.rx = [[0, 'current'], [1, 0]] }]",
            11,
            4.0,
        ),
        (
            "together = [{ start = 0.4, keys.a.rx = [[0, 0], [0.2, 8]] }]",
            7,
            4.0,
        ),
        (
            "recording = { channels = ['a.rx'], rows = [[0], [1], [2], [3], [4], [99]] }",
            6,
            99.0,
        ),
        (
            "recording = { channels = [['a', 'rx']], times = [0, 1], rows = [[0], [160]] }",
            11,
            80.0,
        ),
    ];
    for (clip, frames, want) in cases {
        let scene = rig(&format!("{JOINTS}[clip.c]\n{clip}"));
        assert_eq!(scene.frames(), frames, "{clip}");
        assert!((value(&scene, 5, "a.rx") - want).abs() < 1e-9, "{clip}");
    }
}

#[test]
fn steps_written_in_place_report_their_names_and_are_not_listed() {
    let scene = rig(&format!(
        "{JOINTS}[clip.c]\nsequence = [{{ name = 'up', keys.b = [[1, 9]] }}, 'later']
        [clip.later]\nkeys.b = [[1, 0]]"
    ));
    assert_eq!(clip_names(&scene), ["c", "later"]);
    let completions = Player::new(scene.clip().unwrap().clone()).step(20);
    let names: Vec<&str> = completions.iter().map(|done| done.name()).collect();
    assert_eq!(names, ["up", "later", "c"]);
}

#[test]
fn clips_nest_to_the_depth_limit() {
    let chain: String = (1..1024)
        .map(|n| format!("clip.c{n}.sequence = ['c{}']\n", n + 1))
        .collect();
    let scene = rig(&format!(
        "{JOINTS}{chain}clip.c1024.keys.b = [[0, 0], [1, 10]]"
    ));
    assert_eq!(value(&scene, 5, "b"), 5.0);
}
