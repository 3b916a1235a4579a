//! Playing, stepping, and the completions that they report.

use manikin::{Clip, Completion, Player, Repeat};

use crate::{Dials, clip, ramp};

/// A clip that takes `seconds`.
fn lasting(name: &str, seconds: f64, repeat: Repeat) -> Clip {
    let dials = Dials::new();
    dials.build(ramp(name, dials.wheel, seconds, 1.0).repeat(repeat))
}

fn once(name: &str, seconds: f64) -> Clip {
    lasting(name, seconds, Repeat::Once)
}

fn sequence<const N: usize>(name: &str, steps: [Clip; N], repeat: Repeat) -> Clip {
    Dials::new().build(clip(name).sequence(steps).repeat(repeat))
}

fn playing(clip: &Clip) -> Player {
    let mut player = Player::new(clip.clone());
    player.play();
    player
}

fn listed(completions: impl IntoIterator<Item = Completion>) -> String {
    let each = completions
        .into_iter()
        .map(|done| format!("{}@{:.2}", done.name(), done.seconds()));
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn stepping_pauses_and_stops_or_wraps_at_the_ends() {
    // The repeat, then the frame, the step and the frame after it.
    let cases = [
        (Repeat::Once, 4, 1, 5),
        (Repeat::Once, 0, -1, 0),
        (Repeat::Once, 8, 10, 10),
        (Repeat::Once, 99, i64::MIN, 0),
        (Repeat::Loop, 0, -1, 9),
        (Repeat::Loop, 3, -10, 3),
        (Repeat::Loop, 9, 1, 10),
        (Repeat::Bounce, 0, -1, 19),
    ];
    for (repeat, frame, step, want) in cases {
        let mut player = playing(&lasting("a", 1.0, repeat));
        player.seek(frame);
        player.step(step);
        player.advance(1.0);
        assert_eq!(player.frame(), want, "{repeat:?} {frame} {step}");
    }
}

#[test]
fn playing_follows_the_clock_without_drift() {
    let mut player = playing(&lasting("a", 1.0, Repeat::Loop));
    for tick in 1..=6000 {
        player.advance(1.0 / 60.0);
        assert_eq!(player.frame(), tick / 6);
    }
    for seconds in [f64::NAN, f64::INFINITY, -1.0] {
        player.advance(seconds);
    }
    assert_eq!(player.frame(), 1000);
}

#[test]
fn a_clip_that_ends_stops_there_and_plays_again_from_its_start() {
    let mut player = playing(&once("a", 1.0));
    for _ in 0..2 {
        assert_eq!(listed(player.advance(60.0)), "a@1.00");
        assert_eq!((player.frame(), player.is_playing()), (10, false));
        assert_eq!(listed(player.step(1)), "");
        player.play();
    }
}

#[test]
fn a_looping_player_completes_on_every_pass() {
    let mut player = playing(&once("a", 1.0));
    player.set_looping(true);
    assert_eq!(listed(player.advance(3.5)), "a@1.00 a@1.00 a@1.00");
    assert_eq!((player.frame(), player.is_playing()), (2, true));
}

#[test]
fn each_completion_comes_once_and_in_order_however_frames_are_skipped() {
    use Repeat::{Bounce, Loop, Once};
    let with_instant = |name, repeat| sequence(name, [once("now", 0.0), once("a", 1.2)], repeat);
    let overlapping = clip("both")
        .together(lasting("tick", 1.3, Loop), 0.0)
        .together(once("late", 0.5), 1.0);
    // What completes in the first three seconds.
    let cases = [
        (once("now", 0.0), "now@0.00"),
        (lasting("a", 1.0, Loop), "a@1.00 a@2.00 a@3.00"),
        (lasting("a", 0.7, Bounce), "a@1.40 a@2.80"),
        (
            sequence(
                "all",
                [once("a", 0.1), once("b", 0.2), once("c", 0.03)],
                Once,
            ),
            "a@0.10 b@0.30 c@0.33 all@0.33",
        ),
        (
            sequence("all", [once("a", 1.0), once("now", 0.0)], Once),
            "a@1.00 now@1.00 all@1.00",
        ),
        (
            with_instant("all", Loop),
            "now@0.00 a@1.20 all@1.20 now@1.20 a@2.40 all@2.40 now@2.40",
        ),
        (
            with_instant("all", Bounce),
            "now@0.00 a@1.20 all@2.40 now@2.40",
        ),
        (
            sequence("all", [with_instant("inner", Loop), once("b", 1.0)], Once),
            "now@0.00 a@1.20 inner@1.20 b@2.20 all@2.20",
        ),
        (
            Dials::new().build(overlapping),
            "tick@1.30 late@1.50 tick@2.60",
        ),
    ];
    for (clip, want) in cases {
        for ticks in [1, 2, 7, 30, 180] {
            let mut player = playing(&clip);
            let played = (0..ticks).flat_map(|_| player.advance(3.0 / f64::from(ticks)));
            assert_eq!(listed(played), want, "in {ticks} ticks");
        }
        let mut player = Player::new(clip);
        assert_eq!(listed((0..30).flat_map(|_| player.step(1))), want);
    }
}

#[test]
fn seeking_and_stepping_back_complete_nothing() {
    let steps = [once("a", 1.0), once("b", 1.0)];
    let mut player = Player::new(sequence("all", steps, Repeat::Once));
    player.seek(15);
    assert_eq!(listed(player.step(1)), "");
    assert_eq!(listed(player.step(-7)), "");
    assert_eq!(listed(player.step(1)), "a@1.00");
}
