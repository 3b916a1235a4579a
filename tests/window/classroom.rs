//! The stack debugger and keying, with real keys and drags.

use crate::desktop::{Desktop, Screenshot, eventually};
use crate::support::{self, Scratch};
use crate::thigh as magenta;

/// Seen straight on, with the origin in the middle of the view. The green square is 1 along X.
const ARM: &str = "view = 'front'\nfloor.hidden = true
camera.front = { at = [0, 0, 10], orthographic = 10 }
part.unit = { at = [1, 0, 0], shape = 'box', size = 0.6, color = [0, 1, 0] }
joint.arm = { at = [3, 0, 0], rz = { rest = 90 }, shapes = [{ shape = 'box', at = [1, 0, 0], color = [1, 0, 1] }] }";

/// Places in a window of 1280 by 720, with the debugger open on `ARM`.
const VIEW_CENTER: (f32, f32) = (592.0, 297.0);
const TRANSLATE_ROW: usize = 233;
const ROTATE_ROW: usize = 252;
const ROW_END: usize = 1240;
const FIRST_NUMBER: usize = 1070;

fn open(rig: &str) -> Desktop {
    let scratch = Scratch::new();
    scratch.write("rig.toml", rig);
    Desktop::open(scratch, &["rig.toml", "--frame", "0"], &[])
}

impl Desktop {
    fn press(&self, keys: &str) -> Screenshot {
        self.xdotool(&format!("key {keys}"));
        self.settled()
    }

    fn drag(&self, from: (usize, usize), to: (usize, usize)) {
        let half_way = (from.0.midpoint(to.0), from.1.midpoint(to.1));
        for (place, button) in [(from, "mousedown 1"), (half_way, ""), (to, "mouseup 1")] {
            self.xdotool(&format!("mousemove {} {}", place.0, place.1));
            self.settled();
            if !button.is_empty() {
                self.xdotool(button);
                self.settled();
            }
        }
    }

    fn answer(&self, keys: &str, text: &str) {
        self.press(keys);
        self.xdotool(&format!("type {text}"));
        self.press("Return");
    }
}

/// The middle of the box that holds the pixels that pass `test`, which a line across it does not move.
fn middle(screenshot: &Screenshot, test: impl Fn([u8; 3]) -> bool) -> (f32, f32) {
    let pixels = screenshot.find(test);
    let middle = |of: fn(&(usize, usize)) -> usize| {
        (pixels.iter().map(of).min().unwrap() + pixels.iter().map(of).max().unwrap() + 1) as f32
            / 2.0
    };
    (middle(|pixel| pixel.0), middle(|pixel| pixel.1))
}

#[track_caller]
fn assert_limb_at(screenshot: &Screenshot, (x, y): (f32, f32)) {
    let unit = middle(screenshot, |[red, green, blue]| {
        green > 150 && red.max(blue) < 40
    })
    .0 - VIEW_CENTER.0;
    let got = middle(screenshot, |[red, green, blue]| {
        red > 110 && blue > 110 && green < 50
    });
    let want = (VIEW_CENTER.0 + x * unit, VIEW_CENTER.1 - y * unit);
    assert!(
        (got.0 - want.0).hypot(got.1 - want.1) < 4.0,
        "{got:?} != {want:?}"
    );
}

#[test]
fn swapping_a_translate_and_a_rotate_moves_the_limb_and_restoring_brings_back_every_pixel() {
    let desktop = open(ARM);
    let away = || desktop.xdotool("mousemove 600 5");
    desktop.press("d");
    desktop.click((ROW_END, TRANSLATE_ROW));
    away();
    let before = desktop.settled();

    // translate(3, 0) rotate(90) puts the box's (1, 0) at (3, 1), and rotate translate at (0, 4).
    assert_limb_at(&desktop.press("bracketright"), (0.0, 4.0));
    assert!(desktop.press("z") == before);

    desktop.drag((ROW_END, TRANSLATE_ROW), (ROW_END, ROTATE_ROW));
    assert_limb_at(&desktop.settled(), (0.0, 4.0));
    away();
    assert!(desktop.press("z") == before);

    // A point of the drag is a hundredth, so the 3 becomes 1.5.
    desktop.drag(
        (FIRST_NUMBER, TRANSLATE_ROW),
        (FIRST_NUMBER - 150, TRANSLATE_ROW),
    );
    assert_limb_at(&desktop.settled(), (1.5, 1.0));
    away();
    assert!(desktop.press("z") == before);

    assert!(desktop.press("ctrl+plus") != before);
    assert!(desktop.press("ctrl+minus") == before);
    assert_eq!(desktop.scratch.read("rig.toml"), ARM);
}

#[test]
fn an_eased_hop_of_three_seconds_is_keyed_saved_and_reopened() {
    let desktop = open(
        "joint.trunk = { at = [0, 1, 0], channels = ['ty'], shape = 'box', color = [1, 0, 1] }\n",
    );
    let forty_five = [["shift+Right"; 4].join(" "), ["Right"; 5].join(" ")].join(" ");
    let (x, y) = magenta(&desktop.settled()).unwrap();
    desktop.answer("ctrl+n", "hop");
    desktop.click((x, y));
    desktop.press(&format!("k ctrl+c {forty_five}"));
    desktop.wait_for_title("frame 45/0");
    let (x, y) = middle(&desktop.screenshot(), |pixel| pixel == [0x3f, 0xa9, 0x4d]);
    desktop.drag((x as usize, y as usize), (x as usize, y as usize - 90));
    desktop.press(&format!("k {forty_five} ctrl+v k Home e e e j e e ctrl+s"));
    desktop.wait_for_title("frame 45/90");

    let saved = desktop.scratch.read("rig.toml");
    let top = saved
        .split("[1.5, ")
        .nth(1)
        .unwrap()
        .split(',')
        .next()
        .unwrap();
    assert!(
        saved.ends_with(&format!(
            "ty = [[0, 0, \"out\"], [1.5, {top}, \"in\"], [3, 0]]\n"
        )),
        "{saved}"
    );
    assert!(top.len() <= 5 && top.parse::<f32>().unwrap() > 0.1, "{top}");
    let frame = desktop
        .scratch
        .json(&["matrices", "rig.toml", "--frame", "15"]);
    // A third of the way up in time, a thrown thing has 1 - (2/3)² of its height.
    let height = support::world(&frame, "trunk").w_axis.y - 1.0;
    assert!((height - top.parse::<f32>().unwrap() * 5.0 / 9.0).abs() < 1e-5);
    open(&saved).wait_for_title("frame 0/90");
}

#[test]
fn keys_are_boxed_moved_and_scaled_and_a_curve_is_dragged() {
    let rig = |keys: &str| {
        format!(
            "fps = 10\njoint.j = {{ rz = [-90, 90], shape = 'box' }}\nclip.c.keys.j.rz = {keys}\n"
        )
    };
    let desktop = open(&rig("[[0, 0], [1, 40], [2, 0], [4, 0]]"));
    // The middles of the diamonds of one colour on a line of the screen.
    let diamonds = |color: [u8; 3], line: Option<usize>| {
        let mut pixels = desktop.settled().find(|pixel| pixel == color);
        pixels.retain(|&(_, y)| line.map_or(y > 460, |line| y == line));
        pixels.sort_unstable();
        let runs = pixels.chunk_by(|a, b| b.0 - a.0 <= 2);
        Vec::from_iter(runs.map(|run| run[run.len() / 2]))
    };
    let (key, selected, row) = ([0xd9, 0x82, 0x0b], [0x2f, 0x6f, 0xd0], 635);
    let saved = |keys: &str| {
        desktop.press("ctrl+s");
        assert_eq!(desktop.scratch.read("rig.toml"), rig(keys));
    };
    let marks = diamonds(key, Some(row));
    let second = marks[2].0 - marks[1].0;
    desktop.drag((marks[1].0 - 30, 700), (marks[2].0 + 30, row - 8));
    desktop.drag(marks[1], (marks[1].0 + second / 2, row));
    saved("[[0, 0], [1.5, 40], [2.5, 0], [4, 0]]");

    let [.., start, _, _, grip] = diamonds(selected, Some(row - 18))[..] else {
        panic!("no grips")
    };
    desktop.drag(grip, (grip.0 + grip.0 - start.0 - 28, grip.1));
    saved("[[0, 0], [1.5, 40], [3.5, 0], [4, 0]]");

    desktop.press("Escape alt+Down v");
    let marks = diamonds(key, None);
    let (peak, zero) = (marks[1], marks[0].1);
    desktop.drag(peak, (peak.0, peak.1.midpoint(zero)));
    saved("[[0, 0], [1.5, 20], [3.5, 0], [4, 0]]");
}

#[test]
fn the_window_exports_and_renders() {
    let desktop = open(&format!("{ARM}\nclip.c.keys.arm.rz = [[0, 0], [0.1, 90]]"));
    for (keys, name, start) in [
        ("ctrl+e", "a.glb", "glTF"),
        ("ctrl+r", "a.gif", "GIF89a"),
        ("ctrl+r", "a.png", "PNG"),
    ] {
        desktop.answer(keys, name);
        let bytes = eventually(name, || std::fs::read(desktop.scratch.path(name)).ok());
        assert!(
            String::from_utf8_lossy(&bytes[..6]).contains(start),
            "{name}"
        );
    }
    let picture = image::open(desktop.scratch.path("a.png"))
        .unwrap()
        .to_rgb8();
    assert!(
        picture
            .pixels()
            .filter(|pixel| pixel[0] > 110 && pixel[1] < 50)
            .count()
            > 500
    );
    assert!(
        magenta(&desktop.settled()).is_some(),
        "the window still draws"
    );
}
