//! Edits outlive the window, and the window outlives what happens around it.

use std::fs;

use crate::desktop::{Desktop, eventually};
use crate::support::Scratch;
use crate::{LEG, leg, thigh};

/// A window in which the hip is keyed at 42 degrees on frame 15, and not saved.
fn keyed() -> Desktop {
    let desktop = leg(&["--set", "hip=42"], &[]);
    desktop.xdotool("key shift+Right Right Right Right Right Right k");
    desktop.wait_for_title("*leg.toml - frame 15");
    desktop
}

fn save_and_check(desktop: &Desktop) {
    desktop.xdotool("key ctrl+s");
    eventually("it to save", || {
        (!desktop.title().contains('*')).then_some(())
    });
    assert_eq!(
        desktop.scratch.read("leg.toml"),
        LEG.replace("0], [1, 30]", "0], [0.5, 42], [1, 30]")
    );
}

#[test]
fn an_unsaved_key_is_offered_after_a_signal_or_the_loss_of_the_display() {
    for (signal, of_server) in [("TERM", false), ("KILL", false), ("TERM", true)] {
        let scratch = keyed().end_by(signal, of_server);
        assert_eq!(scratch.read("leg.toml"), LEG);
        let desktop = Desktop::open(scratch, &["./leg.toml", "--frame", "0"], &[]);
        let offered = desktop.settled();
        assert!(desktop.title().starts_with("leg.toml"));
        desktop.xdotool("key Return");
        desktop.wait_for_title("*leg.toml - frame 15");
        assert!(desktop.settled() != offered);
        save_and_check(&desktop);
        assert_eq!(
            fs::read_dir(desktop.scratch.path("state/manikin/drafts"))
                .unwrap()
                .count(),
            0
        );
    }
}

#[test]
fn a_window_too_wide_for_the_driver_keeps_its_edits() {
    let mut desktop = keyed();
    desktop.xdotool("windowsize --sync WINDOW 17500 300");
    desktop.settled();
    assert!(!desktop.has_closed());
    desktop.xdotool("windowsize --sync WINDOW 1280 720");
    assert!(thigh(&desktop.settled()).is_some());
    save_and_check(&desktop);
}

#[test]
fn reloading_goes_on_after_the_file_or_its_folder_is_deleted() {
    let scratch = Scratch::new();
    scratch.write("work/rigs/leg.toml", LEG);
    let desktop = Desktop::open(scratch, &["work/rigs/leg.toml", "--frame", "0"], &[]);
    let write_with_length = |seconds: u32| {
        desktop.settled();
        desktop.scratch.write(
            "work/rigs/leg.toml",
            LEG.replace("[1, 30]", &format!("[{seconds}, 30]")),
        );
        desktop.wait_for_title(&format!("/{} ", 30 * seconds));
    };
    fs::remove_dir_all(desktop.scratch.path("work")).unwrap();
    write_with_length(2);
    write_with_length(3);
    fs::remove_file(desktop.scratch.path("work/rigs/leg.toml")).unwrap();
    desktop.settled();
    desktop.xdotool("key Down");
    write_with_length(4);
}

#[test]
fn escape_closes_a_menu() {
    let desktop = leg(&[], &[]);
    let in_menu = |[red, green, blue]: [u8; 3]| red.max(green).max(blue) < 120;
    let dark_pixels = || {
        desktop
            .settled()
            .find(in_menu)
            .into_iter()
            .filter(|&(x, y)| x < 240 && (30..200).contains(&y))
            .count()
    };
    let closed = dark_pixels();
    desktop.click((20, 11));
    assert_ne!(dark_pixels(), closed);
    desktop.xdotool("key Escape");
    assert_eq!(dark_pixels(), closed);
}
