//! Each short cut that is taken for speed gives what the long way gives.
#![cfg(feature = "cli")]

mod fast_path;
#[path = "../support/mod.rs"]
mod support;

use std::f64::consts::PI;

use image::RgbaImage;
use manikin::format;
use support::Scratch;

#[test]
fn rows_read_on_all_cores_keep_their_order_and_their_line_numbers() {
    const ROWS: u64 = 150_000; // Several of the reader's blocks.
    for (line_end, odd_line) in [
        ("\n", ""),
        ("\r\n", ""),
        ("\r", ""),
        ("\n", "\n"),
        ("\r\n", "1 x\r\n"),
    ] {
        let mut text = format!(
            "HIERARCHY\nROOT a\n{{\nOFFSET 0 0 0\nCHANNELS 2 Xposition Yposition\n}}\n\
             MOTION\nFrames: {ROWS}\nFrame Time: 0.5\n"
        )
        .replace('\n', line_end);
        for row in 0..ROWS {
            text += if row == 140_000 { odd_line } else { "" };
            text += &format!("{row}.25 -{row}{line_end}");
        }
        let scratch = Scratch::new();
        let loaded = format::load(&[scratch.write("take.bvh", text)], &Default::default());
        if odd_line.contains('x') {
            let error = loaded.unwrap_err().to_string();
            assert!(error.contains("140010"), "{error}");
            continue;
        }
        let scene = loaded.unwrap().scene;
        assert_eq!(scene.frames(), ROWS, "{line_end:?}");
        for row in (0..ROWS).step_by(7) {
            assert_eq!(scene.pose(row).values(), [row as f64 + 0.25, -(row as f64)]);
        }
    }
}

/// A picture of 400 pixels a side, on black.
fn picture(rig: &str, flags: &[&str]) -> RgbaImage {
    let scratch = Scratch::new();
    scratch.write(
        "rig.toml",
        format!("view = 'c'\nbackground = 'black'\n{rig}"),
    );
    scratch.ok(&[
        &["render", "rig.toml", "-o", "out.png", "--size", "400x400"],
        flags,
    ]
    .concat());
    image::open(scratch.path("out.png")).unwrap().to_rgba8()
}

#[test]
fn small_globes_cover_the_pixels_that_circles_would() {
    for diameter in [3.0, 5.0, 8.0, 14.0] {
        // A unit is a pixel. A coarse globe is right on average, so each is turned its own way.
        let mut rig = "camera.c = { at = [0, 0, 500], orthographic = 400 }\n".to_owned();
        for globe in 0..400 {
            let [x, y] = [globe % 20, globe / 20].map(|cell| 17.37 * f64::from(cell - 10));
            let turns = [37, 59, 83].map(|degrees| degrees * globe);
            rig += &format!(
                "[part.p{globe}]\nat = [{x}, {y}, 0]\nrotate = {turns:?}\nshape = 'sphere'\nsize = {diameter}\n"
            );
        }
        let picture = picture(&rig, &["--transparent", "--no-floor"]);
        let covered: f64 = picture
            .pixels()
            .map(|pixel| f64::from(pixel[3]) / 255.0)
            .sum();
        let fraction = covered / (400.0 * PI * diameter * diameter / 4.0);
        assert!(
            (fraction - 1.0).abs() < 0.03,
            "{diameter} pixels across: {fraction}"
        );
    }
}

#[test]
fn a_closed_shape_shows_its_inside_to_a_camera_within() {
    let rig = "camera.c.at = [0, 0, 1]
material.sky = { color = 'black', emission = [0, 0, 1], shininess = 0 }
part.dome = { shape = 'sphere', size = 10, material = 'sky' }";
    let picture = picture(rig, &["--no-floor"]);
    assert!(picture.pixels().all(|pixel| pixel.0 == [0, 0, 255, 255]));
}

#[test]
fn a_part_out_of_view_still_casts_its_shadow() {
    let rig = "camera.c = { at = [0, 1, 10], orthographic = 4 }
ambient = 0\nlight.sun.from = [0, 1, 0]\nfloor = { color = 'white', height = 0, grid = 0 }
part.cloud = { at = [0, 8, 0], shape = 'box', size = [2, 1, 2] }";
    let picture = picture(rig, &[]);
    assert!(picture[(200, 200)][0] < 20 && picture[(20, 200)][0] > 200);
}
