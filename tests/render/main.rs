//! Pictures, judged by their pixels. The expected values come from geometry and from the sRGB
//! standard, not from the renderer.
#![cfg(feature = "cli")]

#[path = "../support/character.rs"]
mod character;
mod detail;
mod looks;
mod overlays;
mod panels;
mod skins;
#[path = "../support/mod.rs"]
mod support;

use image::RgbaImage;
use manikin::glam::{DVec2, DVec3, dvec2, dvec3};
use support::Scratch;

/// A black stage seen along -Z, 4 high and without perspective, lit only by a white light from `from`.
fn stage(from: &str) -> String {
    format!(
        "view = 'c'\nbackground = [0, 0, 0]\nambient = [0, 0, 0]\nfloor.hidden = true
camera.c = {{ at = [0, 0, 10], target = [0, 0, 0], orthographic = 4 }}
light.l = {{ from = {from}, color = [1, 1, 1], intensity = 1 }}
material.matt = {{ color = [1, 1, 1], shininess = 0 }}\n"
    )
}

fn picture(rig: &str, args: &[&str]) -> RgbaImage {
    let scratch = Scratch::new();
    scratch.write("rig.toml", rig);
    let size: &[&str] = if args.contains(&"--size") {
        &[]
    } else {
        &["--size", "200x200"]
    };
    scratch.ok(&[&["render", "rig.toml", "-o", "out.png"], size, args].concat());
    image::open(scratch.path("out.png")).unwrap().to_rgba8()
}

/// The centre of the pixels that pass `test`, and their number.
fn blob(picture: &RgbaImage, test: impl Fn([u8; 4]) -> bool) -> (DVec2, usize) {
    let places = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| test(pixel.0));
    let places: Vec<DVec2> = places
        .map(|(x, y, _)| dvec2(x.into(), y.into()) + 0.5)
        .collect();
    (
        places.iter().sum::<DVec2>() / places.len() as f64,
        places.len(),
    )
}

fn srgb(light: f64) -> f64 {
    255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055)
}

fn is_red([red, green, blue, _]: [u8; 4]) -> bool {
    red > 180 && green < 60 && blue < 60
}

#[test]
fn a_parts_pixels_land_where_its_matrix_and_the_camera_say() {
    let rig = "background = [0, 0, 0]\nfloor.hidden = true
camera.c = { at = [3, 4, 12], target = [0, 1, 0], fov = 40 }
joint.arm = { at = [0.5, 1, 0], rz = 'free' }
part.ball = { parent = 'arm', at = [2, 0, 1], shape = 'sphere', size = [0.4, 0.4, 0.4], material = { color = [0, 0, 0], emission = [1, 0, 0], shininess = 0 } }";
    let (eye, back) = (dvec3(3.0, 4.0, 12.0), dvec3(3.0, 3.0, 12.0).normalize());
    let right = DVec3::Y.cross(back).normalize();
    // The wide one is drawn in two tiles.
    for (degrees, size) in [
        (0.0, [400, 300]),
        (120.0, [400, 300]),
        (-100.0, [4200, 300]),
    ] {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let offset = dvec3(0.5 + 2.0 * cos, 1.0 + 2.0 * sin, 1.0) - eye;
        let pixels_per_unit = 150.0 / 20f64.to_radians().tan() / -offset.dot(back);
        let want = dvec2(size[0].into(), size[1].into()) / 2.0
            + dvec2(offset.dot(right), -offset.dot(back.cross(right))) * pixels_per_unit;
        let args = [
            "--camera",
            "c",
            "--set",
            &format!("arm={degrees}"),
            "--size",
            &format!("{}x{}", size[0], size[1]),
        ];
        let (center, area) = blob(&picture(rig, &args), is_red);
        assert!(
            center.distance(want) < 0.5,
            "{degrees}: {center} is not {want}"
        );
        let disc = std::f64::consts::PI * (0.2 * pixels_per_unit).powi(2);
        assert!(
            (area as f64 / disc - 1.0).abs() < 0.2,
            "{degrees}: {area} pixels, not {disc}"
        );
    }
}

#[test]
fn light_follows_the_cosine_of_the_true_normal_and_is_stored_as_srgb() {
    // A face that slopes at 45 degrees and is then stretched to twice its width has the normal (1, 0, 2).
    let cases = [
        ("[1, 1, 1]", 0, "[0, 1.7320508, 1]", 0.5),
        ("[-1, 1, 1]", 0, "[0, 0, 1]", 1.0),
        ("[2, 1, 1]", 45, "[1, 0, 0]", 1.0 / 5f64.sqrt()),
        ("[-2, 1, 1]", 45, "[-1, 0, 0]", 1.0 / 5f64.sqrt()),
    ];
    for (scale, degrees, light, cosine) in cases {
        let rig = format!(
            "{}part.a.scale = {scale}\npart.b = {{ parent = 'a', rotate = [0, {degrees}, 0], shape = 'box', size = [2, 2, 0.01], material = {{ color = [1, 1, 1], back_color = [0, 0, 1], shininess = 0 }} }}",
            stage(light)
        );
        let got = picture(&rig, &[]).get_pixel(100, 100).0[0];
        assert!(
            (f64::from(got) - srgb(cosine)).abs() < 2.0,
            "scale {scale}: {got}, not {}",
            srgb(cosine)
        );
    }
}

#[test]
fn back_faces_have_their_own_colour() {
    let rig = format!(
        "{}part.a = {{ rotate = [0, 180, 0], shape = 'ellipse', material = {{ color = [1, 0, 0], back_color = [0, 0, 1], shininess = 0 }} }}",
        stage("[0, 0, 1]")
    );
    assert_eq!(picture(&rig, &[]).get_pixel(100, 100).0, [0, 0, 255, 255]);
}

#[test]
fn edges_are_smoothed_and_glass_is_blended_in_linear_light() {
    // The right edge of the box halves column 150.
    let edge = picture(
        &format!(
            "{}part.a = {{ at = [0.01, 0, 0], shape = 'box', size = [2, 2, 2], material = 'matt' }}",
            stage("[0, 0, 1]")
        ),
        &[],
    );
    assert!(
        (f64::from(edge.get_pixel(150, 100).0[0]) - srgb(0.5)).abs() < 3.0,
        "{:?}",
        edge.get_pixel(150, 100)
    );

    // The nearer pane comes first in the file, and must be drawn last.
    let pane = |name: &str, z: i32, color: &str| {
        format!(
            "part.{name} = {{ at = [0, 0, {z}], shape = 'ellipse', material = {{ color = [0, 0, 0], emission = {color}, opacity = 0.5, shininess = 0 }} }}\n"
        )
    };
    let glass = picture(
        &(stage("[0, 0, 1]") + &pane("near", 1, "[1, 0, 0]") + &pane("far", 0, "[0, 1, 0]")),
        &[],
    );
    let [red, green, ..] = glass.get_pixel(100, 100).0.map(f64::from);
    assert!(
        (red - srgb(0.5)).abs() < 2.0 && (green - srgb(0.25)).abs() < 2.0,
        "{red}, {green}"
    );
}

#[test]
fn a_shadow_falls_where_the_light_throws_it() {
    let rig = "view = 'c'\nambient = [0, 0, 0]\nfloor = { color = [1, 1, 1], height = 0, size = 20, grid = 0 }
camera.c = { at = [0, 10, 0], target = [0, 0, 0], orthographic = 4 }
light.l.from = [-1, 1, 0]\npart.ball = { at = [0, 1, 0], shape = 'sphere', size = [0.4, 0.4, 0.4], material.emission = [1, 0, 0] }";
    let is_dark = |[red, ..]: [u8; 4]| red < 100;
    let (center, area) = blob(&picture(rig, &[]), is_dark);
    assert!(
        center.distance(dvec2(150.0, 100.0)) < 1.0 && area.abs_diff(444) < 70,
        "{center}, {area}"
    );
    assert_eq!(blob(&picture(rig, &["--no-shadows"]), is_dark).1, 0);
}

#[test]
fn the_camera_fits_any_size_and_keeps_a_traveller_in_view() {
    for (size, up) in [(1e-4, "y"), (1.0, "z"), (1e5, "y")] {
        let rig = format!("up = '{up}'\njoint.a.tx = 'free'\nclip.go.keys.a.tx = [[0, 0], [10, {}]]
part.b = {{ parent = 'a', shape = 'box', size = [{size}, {size}, {size}], material = {{ color = [0, 0, 0], emission = [1, 0, 0] }} }}", 40.0 * size);
        for frame in ["0", "133", "300"] {
            let picture = picture(&rig, &["--frame", frame]);
            let at_edge = picture
                .enumerate_pixels()
                .any(|(x, y, pixel)| is_red(pixel.0) && (x.min(y) == 0 || x.max(y) == 199));
            assert!(
                blob(&picture, is_red).1 > 8000 && !at_edge,
                "size {size}, frame {frame}"
            );
        }
    }
}

#[test]
fn without_opengl_it_names_the_cure() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&["render", "demo:robot", "-o", "out.png"]);
    let output = command
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", scratch.path("none.json"))
        .output()
        .unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.contains("apt-get install"),
        "{message}"
    );
    assert!(!scratch.path("out.png").exists());
}

#[test]
fn a_spot_light_on_a_node_lights_only_its_cone() {
    let rig = stage("[0, 0, -1]")
        + "light.spot = { parent = 'arm', at = [1, 0, 1], target = [1, 0, 0], cone = 60 }
joint.arm.rz = 'free'
part.wall = { shape = 'ellipse', size = 9, material = 'matt' }";
    // A unit is 50 pixels, and the cone's radius on the wall is tan 30°.
    let area = std::f64::consts::PI * 50.0 * 50.0 / 3.0;
    for (turn, middle) in [
        ("arm=0", dvec2(150.0, 100.0)),
        ("arm=90", dvec2(100.0, 50.0)),
    ] {
        let (got, lit) = blob(&picture(&rig, &["--set", turn]), |[red, ..]| red > 0);
        assert!(got.distance(middle) < 0.5, "{turn}: {got}");
        assert!((lit as f64 / area - 1.0).abs() < 0.05, "{turn}: {lit}");
    }
}
