//! Compared figures in panels.

use image::imageops::crop_imm;

use super::*;

/// Two posts, 1 and 0.75 high, whose tops swing.
fn posts() -> Scratch {
    let scratch = Scratch::new();
    for (name, height) in [("tall", 1.0), ("short", 0.75)] {
        let rig = format!(
            "joint.a = {{ rz = 'free', shapes = [{{ shape = 'box', at = [0, {}, 0], size = [0.2, {height}, 0.2] }}] }}
joint.b = {{ parent = 'a', at = [0, {height}, 0] }}\nclip.c.keys.a.rz = [[0, 0], [0.1, 5]]",
            height / 2.0
        );
        scratch.write(&format!("{name}.toml"), rig);
    }
    scratch
}

/// The left and the right half of their picture.
fn halves(scratch: &Scratch, args: &[&str]) -> [RgbaImage; 2] {
    let command = [
        "render",
        "tall.toml",
        "short.toml",
        "-o",
        "out.png",
        "--size=600x300",
        "--view=0,0",
    ];
    scratch.ok(&[&command[..], &["--orthographic", "--no-shadows"], args].concat());
    let whole = image::open(scratch.path("out.png")).unwrap().to_rgba8();
    [0, 300].map(|x| crop_imm(&whole, x, 0, 300, 300).to_image())
}

fn is_orange([red, _, blue, _]: [u8; 4]) -> bool {
    red > blue.saturating_add(60)
}

fn is_blue([red, _, blue, _]: [u8; 4]) -> bool {
    blue > red.saturating_add(60)
}

fn is_ink([red, green, blue, _]: [u8; 4]) -> bool {
    red.max(green).max(blue) < 110
}

#[test]
fn each_figure_is_alone_in_the_middle_of_its_panel_and_all_have_one_scale() {
    let [left, right] = halves(&posts(), &["--panels"]);
    let ((tall_at, tall), (short_at, short)) = (blob(&left, is_orange), blob(&right, is_blue));
    assert_eq!((blob(&left, is_blue).1, blob(&right, is_orange).1), (0, 0));
    assert!(
        (short as f64 / tall as f64 - 0.75).abs() < 0.03,
        "{short}, {tall}"
    );
    assert!((tall_at.x - 150.0).abs() < 12.0 && (short_at.x - 150.0).abs() < 12.0);
}

#[test]
fn captions_go_to_the_panels_in_order_and_overlays_stay_in_their_own() {
    let scratch = posts();
    let [named, captioned] = [&["--panels"][..], &["--caption", "A much longer caption"]]
        .map(|args| halves(&scratch, args));
    let [(_, name), (place, caption)] = [&named[0], &captioned[0]].map(|half| blob(half, is_ink));
    assert!(
        caption > 3 * name && (place.x - 150.0).abs() < 5.0 && place.y < 30.0,
        "{place}"
    );
    assert!(named[1] == captioned[1]);

    // Side by side, the other figure's skeleton would be at this panel's edge.
    let [with_bones, _] = halves(&scratch, &["--caption=", "--skeleton", "--zoom=0.4"]);
    let (place, count) = blob(&with_bones, is_ink);
    assert!(count > 50 && (place.x - 150.0).abs() < 6.0, "{place}");
}

#[test]
fn a_film_has_the_panels_of_its_stills_and_spare_captions_are_refused() {
    let scratch = posts();
    let render = |args: &[&str]| {
        scratch.run(
            &[
                &[
                    "render",
                    "tall.toml",
                    "short.toml",
                    "--size=99x50",
                    "--panels",
                ],
                args,
            ]
            .concat(),
        )
    };
    render(&["-o", "film_#.png"]);
    render(&["-o", "still.png", "--frame", "2"]);
    let [film, still] =
        ["film_2.png", "still.png"].map(|name| std::fs::read(scratch.path(name)).unwrap());
    assert!(film == still);

    let refused = render(&["-o", "no.png", "--caption=a", "--caption=b", "--caption=c"]);
    assert!(
        refused
            .stderr
            .contains("more captions (3) than figures (2)"),
        "{}",
        refused.stderr
    );
    assert!(!scratch.path("no.png").exists());
}

#[test]
fn a_strobe_spreads_its_poses_in_each_panel_at_one_scale() {
    let scratch = posts();
    let command = [
        "render",
        "tall.toml",
        "short.toml",
        "-o",
        "out.png",
        "--size=301x300",
        "--view=0,0",
    ];
    scratch.ok(&[
        &command[..],
        &[
            "--orthographic",
            "--panels",
            "--strobe=4",
            "--background=black",
        ],
    ]
    .concat());
    let whole = image::open(scratch.path("out.png")).unwrap().to_rgba8();
    let [tall, short] = [is_orange, is_blue].map(|test| {
        let places = || whole.enumerate_pixels().filter(|(.., pixel)| test(pixel.0));
        let span = |along: Vec<u32>| along.iter().max().unwrap() - along.iter().min().unwrap();
        dvec2(
            span(places().map(|own| own.0).collect()).into(),
            span(places().map(|own| own.1).collect()).into(),
        )
    });
    assert!(
        (short.y / tall.y - 0.75).abs() < 0.04 && tall.x > 0.6 * tall.y,
        "{tall}, {short}"
    );
    // The panels reach the edges, although the width is odd.
    assert_eq!(
        [(300, 0), (0, 0)].map(|(x, y)| whole.get_pixel(x, y).0),
        [[0, 0, 0, 255]; 2]
    );
}

#[test]
fn a_long_caption_is_wrapped_and_a_long_word_is_shrunk_to_fit() {
    let ink = |caption: &str| {
        let [left, _] = halves(&posts(), &["--caption", caption]);
        let places = left
            .enumerate_pixels()
            .filter(|(.., pixel)| is_ink(pixel.0));
        places.fold((u32::MAX, 0), |(left, low), (x, y, _)| {
            (left.min(x), low.max(y))
        })
    };
    let one_line = ink("word").1;
    assert!(ink(&"word ".repeat(14)).1 > one_line + 10 && ink("a\nb").1 > one_line + 10);
    assert!(ink(&"W".repeat(50)).0 > 0);
}
