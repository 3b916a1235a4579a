use super::{Fixture, LEG};
use crate::studio::workspace::{Notice, Workspace};

const WALKER: &str = include_str!("../../../tests/faults/files/window/walker.toml");
const LONG_TAKE: &str = include_str!("../../../tests/faults/files/window/long-take.bvh");

fn values(workspace: &Workspace, channel: &str, frames: std::ops::Range<u64>) -> Vec<f64> {
    let channel = workspace.scene().figure().find_channel(channel).unwrap();
    frames
        .map(|frame| workspace.scene().pose(frame).get(channel))
        .collect()
}

/// Keys `channel` 10 higher at `frame`, and returns how much each of the first `frames` changed.
fn corrected(workspace: &mut Workspace, channel: &str, frame: u64, frames: u64) -> Vec<f64> {
    let before = values(workspace, channel, 0..frames);
    workspace.playback.seek(frame);
    workspace.refresh();
    workspace.slide(channel, workspace.value(channel) + 10.0);
    workspace.press("K");
    assert!(
        matches!(workspace.notice, Some(Notice::Done(_))),
        "{:?}",
        workspace.notice
    );
    let after = values(workspace, channel, 0..frames);
    after
        .iter()
        .zip(before)
        .map(|(after, before)| ((after - before) * 1e3).round() / 1e3 + 0.0)
        .collect()
}

#[test]
fn a_key_set_after_playing_goes_into_the_cycle_and_repeats() {
    let mut workspace = Fixture::new("walker.toml", WALKER).workspace;
    let leg = values(&workspace, "left_leg_top", 0..180);
    let changes = corrected(&mut workspace, "left_arm_top", 157, 180);
    assert_eq!(
        workspace.notice,
        Some(Notice::Done("Keyed left_arm_top.rx at frame 7.".to_owned()))
    );
    assert_eq!(
        (workspace.playback.frames(), changes[7], changes[157]),
        (30, 10.0, 10.0)
    );
    assert_eq!((changes[12], &changes[17..31]), (5.0, &[0.0; 14][..]));
    assert_eq!(changes[..30], changes[150..]);
    let unchanged = values(&workspace, "left_leg_top", 0..180);
    assert!(
        leg.iter()
            .zip(unchanged)
            .all(|(before, after)| (before - after).abs() < 1e-9)
    );
}

#[test]
fn a_correction_at_the_start_of_a_loop_fades_in_at_its_end() {
    let mut workspace = Fixture::new("walker.toml", WALKER).workspace;
    let changes = corrected(&mut workspace, "left_arm_top", 60, 31);
    assert_eq!(
        [0, 5, 15, 25, 30].map(|frame| changes[frame]),
        [10.0, 5.0, 0.0, 5.0, 10.0]
    );
}

#[test]
fn a_correction_of_a_capture_fades_in_and_out() {
    let mut fixture = Fixture::new("take.bvh", LONG_TAKE);
    let workspace = &mut fixture.workspace;
    for frame in [150, 40, 299, 0] {
        let changes = corrected(workspace, "LeftUpLeg.rx", frame, 300);
        let wanted: Vec<f64> = (0..300u64)
            .map(|other| 10u64.saturating_sub(other.abs_diff(frame)) as f64)
            .collect();
        assert_eq!(
            (changes, workspace.playback.frames()),
            (wanted, 300),
            "at {frame}"
        );
    }
}

#[test]
fn moving_a_key_onto_another_says_that_it_is_replaced() {
    let mut workspace = Fixture::new("leg.toml", LEG).workspace;
    workspace.drag_keys(0, 10);
    assert_eq!(
        workspace.notice,
        Some(Notice::Done("Moved 1 key.".to_owned()))
    );
    workspace.drag_keys(10, 30);
    assert!(
        matches!(&workspace.notice, Some(Notice::Done(text)) if text.ends_with("replaced 1 key in the way."))
    );
}

#[test]
fn a_lone_key_keeps_its_value_when_its_clip_starts_to_loop() {
    let rig = "joint.a.rx = [-15, 15]\njoint.b.rx = 'free'\n[clip.c]\nsweep.a.rx = 1\nkeys.b.rx = [[0, 20]]";
    let mut fixture = Fixture::new("rig.toml", rig);
    let changes = corrected(&mut fixture.workspace, "b", 10, 61);
    assert_eq!([0, 10, 60].map(|frame| changes[frame]), [0.0, 10.0, 0.0]);
}

#[test]
fn a_key_at_the_start_of_a_seamless_loop_is_also_set_at_its_end() {
    let rig = "joint.a.rx = 'free'\n[clip.c]\nrepeat = 'loop'\nkeys.a.rx = [[0, -30], [0.5, 45], [1, -30]]";
    let mut fixture = Fixture::new("rig.toml", rig);
    corrected(&mut fixture.workspace, "a", 60, 1);
    fixture.workspace.press("Ctrl+S");
    assert_eq!(fixture.on_disk(), rig.replace("-30", "-20"));
}
