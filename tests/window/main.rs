//! The real window under Xvfb, judged by its title, its pixels and the files that it writes.
#![cfg(all(feature = "cli", target_os = "linux"))]

mod classroom;
#[path = "../support/desktop.rs"]
mod desktop;
mod endings;
#[path = "../support/mod.rs"]
mod support;
mod typing;

use desktop::{Desktop, Screenshot, eventually};
use support::Scratch;

const LEG: &str = "# A leg, with a comment that must survive.
[joint.hip]
at = [0, 2, 0]
rx = [-30, 50]   # as far as it goes

[part.thigh]
parent = 'hip'
at = [0, -0.5, 0]
shape = 'box'
size = [0.3, 1, 0.3]
color = [1, 0, 1]

[clip.kick]
keys.hip.rx = [[0, 0], [1, 30]]  # gently
";

/// Places in a window of 1280 by 720 with the thigh selected.
const SLIDER_END: (usize, usize) = (1149, 153);
const SET_KEYS_BUTTON: (usize, usize) = (1092, 570);

fn leg(args: &[&str], environment: &[(&str, &str)]) -> Desktop {
    let scratch = Scratch::new();
    scratch.write("leg.toml", LEG);
    Desktop::open(
        scratch,
        &[&["leg.toml", "--frame", "0"], args].concat(),
        environment,
    )
}

/// The middle of the magenta thigh, if it is on the screen.
fn thigh(screenshot: &Screenshot) -> Option<(usize, usize)> {
    let pixels = screenshot.find(|[red, green, blue]| red > 110 && blue > 110 && green < 50);
    let (x, y) = pixels
        .iter()
        .fold((0, 0), |sum, pixel| (sum.0 + pixel.0, sum.1 + pixel.1));
    (pixels.len() > 500).then(|| (x / pixels.len(), y / pixels.len()))
}

#[test]
fn the_arrows_step_the_robot_and_a_step_back_restores_every_pixel() {
    let desktop = Desktop::open(Scratch::new(), &[], &[]);
    eventually("it to play", || {
        (!desktop.title().contains("frame 0 ")).then_some(())
    });
    desktop.xdotool("key Home");
    desktop.wait_for_title("frame 0 ");
    let first = desktop.settled();

    desktop.xdotool("key Right");
    desktop.wait_for_title("frame 1 ");
    assert!(desktop.settled().differences_in_view(&first) > 1000);
    desktop.xdotool("key Left");
    desktop.wait_for_title("frame 0 ");
    assert!(desktop.settled() == first);

    desktop.xdotool("key shift+Right");
    desktop.wait_for_title("frame 10 ");
    desktop.xdotool("keydown Right");
    let frame = || {
        desktop
            .title()
            .split_once("frame ")?
            .1
            .split(' ')
            .next()?
            .parse::<u64>()
            .ok()
    };
    eventually("a held key to repeat", || {
        frame().filter(|&frame| frame > 13)
    });
    desktop.xdotool("keyup Right");

    desktop.settled();
    let asleep = desktop.activity();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert_eq!(desktop.activity(), asleep, "a paused window must not wake");
}

#[test]
fn a_pose_is_keyed_undone_redone_and_saved() {
    let mut desktop = leg(&[], &[]);
    desktop.xdotool("key shift+Right");
    desktop.click(thigh(&desktop.settled()).unwrap());
    desktop.click(SLIDER_END);
    desktop.xdotool("key Right Left Right");
    desktop.wait_for_title("frame 11/30");
    desktop.click(SET_KEYS_BUTTON);
    desktop.wait_for_title("*leg.toml");
    desktop.xdotool("key Right");
    desktop.wait_for_title("frame 12/30");

    desktop.xdotool("key ctrl+z");
    eventually("the undo", || {
        desktop.title().starts_with("leg.toml").then_some(())
    });
    desktop.xdotool("key ctrl+shift+z");
    desktop.wait_for_title("*leg.toml");
    desktop.xdotool("key ctrl+q");
    desktop.settled();
    assert!(!desktop.has_closed());
    desktop.xdotool("key Escape");
    desktop.settled();
    desktop.xdotool("key ctrl+s ctrl+q");
    eventually("the window to close", || desktop.has_closed().then_some(()));

    assert_eq!(
        desktop.scratch.read("leg.toml"),
        LEG.replace("[1, 30]", "[0.36666667, 50], [1, 30]")
    );
    let hip = support::world(
        &desktop
            .scratch
            .json(&["matrices", "leg.toml", "--frame", "11"]),
        "hip",
    );
    assert!((hip.y_axis.z - 50f32.to_radians().sin()).abs() < 1e-5);
}

#[test]
fn a_changed_file_is_reloaded_and_typed_paths_save_and_open() {
    let desktop = leg(&[], &[]);
    let magenta = desktop.settled();
    desktop
        .scratch
        .write("leg.toml", LEG.replace("[1, 0, 1]", "[0, 1, 0]"));
    eventually("the reload", || {
        thigh(&desktop.screenshot()).is_none().then_some(())
    });
    assert!(desktop.settled().differences_in_view(&magenta) > 1000);

    desktop.scratch.write("other.toml", LEG);
    for (keys, name) in [("ctrl+shift+s", "copy.toml"), ("ctrl+o", "other.toml")] {
        desktop.xdotool(&format!("key {keys}"));
        desktop.settled();
        desktop.xdotool(&format!("type {name}"));
        desktop.xdotool("key Return");
        desktop.wait_for_title(name);
    }
    assert_eq!(
        desktop.scratch.read("copy.toml"),
        desktop.scratch.read("leg.toml")
    );
}

#[test]
fn at_scale_two_the_picture_fills_the_window_and_clicks_land() {
    let desktop = leg(&["--size", "640x360"], &[("WINIT_X11_SCALE_FACTOR", "2")]);
    desktop.xdotool("key Tab");
    let screenshot = desktop.settled();
    assert_eq!(screenshot.find(|pixel| pixel == [0; 3]), []);
    let (x, y) = thigh(&screenshot).unwrap();
    assert!(x.abs_diff(640) < 200 && y.abs_diff(360) < 100, "{x}, {y}");
    desktop.click((x, y));
    assert_eq!(
        thigh(&desktop.screenshot()),
        None,
        "the selection is tinted"
    );
}

#[test]
fn it_survives_a_resize_to_nothing_on_a_driver_without_multisampling() {
    let desktop = leg(&["--size", "480x360"], &[("GALLIUM_DRIVER", "softpipe")]);
    let before = desktop.settled();
    assert!(thigh(&before).is_some());
    desktop.xdotool("windowsize --sync WINDOW 1 1 key Right");
    desktop.wait_for_title("frame 1/30");
    desktop.xdotool("windowsize --sync WINDOW 480 360 key Left");
    desktop.wait_for_title("frame 0/30");
    assert_eq!(thigh(&desktop.settled()), thigh(&before));
}

#[test]
fn without_a_display_it_says_what_to_do() {
    let run = Scratch::new().run(&[]);
    assert_eq!(run.code, Some(1));
    assert!(
        run.stderr.contains("no display") && run.stderr.contains("manikin render"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_time_between_two_rows_shows_the_slerped_pose() {
    // The second row is (10, 100, 20), flipped over gimbal lock. So half-way is (10, 90, 20).
    let view = |rows: &str, moment: &str| {
        let scratch = Scratch::new();
        scratch.write("rig.toml", format!(
            "view = 'c'\ncamera.c.at = [3, 2, 4]\nfloor.hidden = true
joint.ball = {{ channels = ['rz', 'rx', 'ry'], shape = 'box', size = [2, 1, 0.3], color = [1, 0, 1] }}
clip.c.recording = {{ channels = ['ball.rz', 'ball.rx', 'ball.ry'], rows = {rows} }}\nclip.c.fps = 10"));
        Desktop::open(scratch, &["rig.toml", moment], &[]).settled()
    };
    let (flip, half_way) = (
        "[[10, 80, 20], [-170, 80, -160]]",
        "[[10, 90, 20], [10, 90, 20]]",
    );
    let shown = view(flip, "--time=0.05");
    assert!(shown.differences_in_view(&view(half_way, "--frame=0")) < 20);
    assert!(shown.differences_in_view(&view(flip, "--frame=0")) > 1000);
}

#[test]
fn the_dark_theme_darkens_the_panels_and_the_view_and_can_be_left() {
    let dark_part = |screenshot: &Screenshot| {
        screenshot
            .find(|color| color.iter().all(|&part| part < 110))
            .len() as f64
            / (1280.0 * 720.0)
    };
    let desktop = leg(&["--dark"], &[]);
    eventually("the thigh", || thigh(&desktop.screenshot()));
    assert!(dark_part(&desktop.settled()) > 0.85);
    desktop.xdotool("key shift+d");
    eventually("the light theme", || {
        (dark_part(&desktop.screenshot()) < 0.05).then_some(())
    });
}
