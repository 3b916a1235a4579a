//! Levels of detail, the culling of closed meshes, and the levels of quality.

use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use manikin::glam::vec3;
use manikin::render::Renderer;
use manikin::{Quality, Shot, View, format};

use super::*;

/// A bumpy ball of 20,000 triangles as an OBJ file, without its first `missing` rings.
fn ball(missing: usize) -> String {
    const SIDE: usize = 100;
    let mut text = String::new();
    for (ring, step) in (0..=SIDE).flat_map(|ring| (0..SIDE).map(move |step| (ring, step))) {
        let (down, around) = (
            PI * ring as f32 / SIDE as f32,
            TAU * step as f32 / SIDE as f32,
        );
        let across = if ring == SIDE { 0.0 } else { down.sin() };
        let point = vec3(across * around.cos(), across * around.sin(), down.cos());
        let point = point * (1.0 + 0.1 * (5.0 * point.x).sin() * (5.0 * point.y).sin());
        writeln!(text, "v {} {} {}", point.x, point.y, point.z).unwrap();
    }
    for (ring, step) in (missing..SIDE).flat_map(|ring| (0..SIDE).map(move |step| (ring, step))) {
        let [a, b] = [step, (step + 1) % SIDE].map(|step| 1 + ring * SIDE + step);
        writeln!(text, "f {a} {} {} {b}", a + SIDE, b + SIDE).unwrap();
    }
    text
}

fn spinning_ball() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("ball.obj", ball(0));
    scratch.write(
        "rig.toml",
        "joint.ball = { ry = 'free', mesh = 'ball.obj' }
clip.spin.keys.ball.ry = [[0, 0], [0.1, 30]]",
    );
    scratch
}

/// The part of the pixels in which a channel differs by more than `levels`.
fn differing(a: &RgbaImage, b: &RgbaImage, levels: u8) -> f64 {
    let pairs = a.pixels().zip(b.pixels());
    let count = pairs
        .filter(|(a, b)| (0..4).any(|at| a[at].abs_diff(b[at]) > levels))
        .count();
    count as f64 / f64::from(a.width() * a.height())
}

#[test]
fn a_film_simplifies_a_large_mesh_unseen_and_a_still_does_not() {
    let scratch = spinning_ball();
    let third_frame = |args: &[&str]| {
        let is_film = args.contains(&"--frames");
        let output = if is_film { "out_#.png" } else { "out_2.png" };
        scratch.ok(&[
            &["render", "rig.toml", "--size=320x180", "-o", output],
            args,
        ]
        .concat());
        image::open(scratch.path("out_2.png")).unwrap().to_rgba8()
    };
    let (film, still) = (
        third_frame(&["--frames", "all"]),
        third_frame(&["--frame", "2"]),
    );
    assert!(film != still && differing(&film, &still, 16) < 0.01);
    // A picture depends on its quality, and not on what was drawn before it.
    assert!(film == third_frame(&["--frames", "2-3"]));
    assert!(film == third_frame(&["--frame", "2", "--quality", "fast"]));
    assert!(still == third_frame(&["--frames", "all", "--quality", "full"]));
}

#[test]
fn a_renderer_that_has_the_levels_still_draws_a_still_in_full() {
    let scene = format::load(&[spinning_ball().path("rig.toml")], &Default::default())
        .unwrap()
        .scene;
    let list = |quality: Option<Quality>, zoom: f32| {
        let mut view = View::default();
        (view.quality, view.zoom) = (quality, zoom);
        Shot::new(scene.clone(), view, [200, 150])
            .unwrap()
            .draw_list(0.0)
    };
    let mut renderer = Renderer::new().unwrap();
    let first = renderer.render(&list(None, 0.8)).unwrap();
    renderer.render(&list(Some(Quality::Fast), 1.0)).unwrap();
    assert!(renderer.render(&list(None, 0.8)).unwrap() == first);
}

#[test]
fn the_inside_of_a_mesh_is_seen_through_a_hole() {
    let scratch = Scratch::new();
    scratch.write("bowl.obj", ball(20));
    let bowl = "part.a = { mesh = 'bowl.obj', material = { color = [0, 0, 1], back_color = [1, 0, 0], shininess = 0 } }";
    scratch.write("rig.toml", stage("[0, 0, 1]") + bowl);
    for quality in ["fast", "full"] {
        scratch.ok(&[
            "render",
            "rig.toml",
            "-o",
            "out.png",
            "--size=200x200",
            "--no-shadows",
            "--quality",
            quality,
        ]);
        let middle = image::open(scratch.path("out.png"))
            .unwrap()
            .to_rgba8()
            .get_pixel(100, 100)
            .0;
        assert!(is_red(middle), "{quality}: {middle:?}");
    }
}

#[test]
fn high_quality_measures_an_edge_in_eighths_of_a_pixel() {
    // A pixel is 0.02 wide, and the box's right edge covers so much of column 150.
    for eighths in [1.0, 3.0, 5.0] {
        let at = 0.02 * eighths / 8.0;
        let rig = stage("[0, 0, 1]")
            + &format!(
                "part.a = {{ at = [{at}, 0, 0], shape = 'box', size = 2, material = 'matt' }}"
            );
        let got = picture(&rig, &["--quality", "high"]).get_pixel(150, 100).0[0];
        assert!(
            (f64::from(got) - srgb(eighths / 8.0)).abs() < 3.0,
            "{eighths}: {got}"
        );
    }
}
