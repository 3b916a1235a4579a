//! The shadows on the floor, the default lights, and the dark theme.

use super::*;

/// A white floor at height 0, seen from above at 50 pixels to a unit, with `more` on it.
fn from_above(more: &str, args: &[&str]) -> RgbaImage {
    let floor = "view = 'c'\nfloor = { color = [1, 1, 1], height = 0, size = 20, grid = 0 }
camera.c = { at = [0, 10, 0], target = [0, 0, 0], orthographic = 4 }\n";
    picture(&(floor.to_owned() + more), args)
}

#[test]
fn a_contact_shadow_surrounds_what_touches_the_floor_and_fades_as_that_rises() {
    // The light is level with the floor, which so has only the ambient light, and no cast shadow.
    let beside = |height: f64, args: &[&str]| {
        let rig = format!(
            "ambient = [0.7, 0.7, 0.7]\nlight.l.from = [0, 0, 1]
part.a = {{ at = [0, {}, 0], shape = 'box', size = 2 }}",
            1.0 + height
        );
        let picture = from_above(&rig, args);
        [(151, 100), (48, 100), (100, 48), (190, 100)].map(|(x, y)| picture.get_pixel(x, y).0[0])
    };
    let open = beside(0.0, &["--no-shadows"])[0];
    let [touching, low, high] = [0.0, 0.1, 0.5].map(|height| beside(height, &[]));
    for side in 0..3 {
        assert!(
            touching[side] + 15 < low[side] && low[side] + 5 < open,
            "{touching:?}, {low:?}, {open}"
        );
    }
    assert_eq!((high, touching[3]), ([open; 4], open));
}

#[test]
fn a_shadow_is_sharp_at_the_foot_of_a_post_and_soft_at_its_top() {
    let picture = from_above(
        "ambient = [0, 0, 0]\nlight.l.from = [-1, 1, 0]
part.a = { at = [-1.5, 1.5, 0], shape = 'box', size = [0.4, 3, 0.4] }",
        &[],
    );
    // The largest step from one pixel to the next, across the shadow.
    let steepest = |x: u32| {
        let value = |y: u32| picture.get_pixel(x, y).0[0];
        (70..130)
            .map(|y| value(y).abs_diff(value(y + 1)))
            .max()
            .unwrap()
    };
    let (foot, top) = (steepest(37), steepest(160));
    assert!(
        f64::from(foot) > 1.5 * f64::from(top) && top > 20,
        "{foot}, {top}"
    );
}

#[test]
fn a_floor_hides_what_has_sunk_into_it_unless_it_is_the_translucent_one() {
    let sunken = "part.a = { at = [0, -1, 0], shape = 'box', material = { color = [0, 0, 0], emission = [1, 0, 0], shininess = 0 } }";
    assert_eq!(
        from_above(sunken, &["--no-shadows"]).get_pixel(100, 100).0,
        [255; 4]
    );

    let rig = format!("background = [1, 1, 1]\nfloor = {{ height = 0, grid = 0 }}\n{sunken}");
    let [red, green, ..] = picture(&rig, &["--view", "top", "--no-shadows"])
        .get_pixel(100, 100)
        .0;
    // That floor is 0.76 of the background, and 0.8 opaque.
    assert!(
        (f64::from(red) - srgb(0.2 + 0.8 * 0.76)).abs() < 3.0,
        "{red}"
    );
    assert!((f64::from(green) - srgb(0.8 * 0.76)).abs() < 3.0, "{green}");
}

#[test]
fn black_and_white_keep_their_shape_under_the_default_lights() {
    for color in ["[0, 0, 0]", "[1, 1, 1]"] {
        let rig = format!(
            "part.a = {{ shape = 'sphere', material = {{ color = {color}, shininess = 0 }} }}"
        );
        let picture = picture(&rig, &["--transparent", "--no-floor"]);
        let mut values: Vec<u8> = (picture.pixels().filter(|own| own[3] == 255))
            .map(|own| own[0])
            .collect();
        values.sort_unstable();
        let [darkest, lightest] = [values[values.len() / 50], values[values.len() * 49 / 50]];
        assert!(
            darkest > 0 && lightest < 255 && lightest - darkest > 50,
            "{color}: {darkest} to {lightest}"
        );
    }
}

#[test]
fn the_dark_theme_yields_to_a_background_that_is_given() {
    let sky = |rig: &str, args: &[&str]| {
        picture(&format!("{rig}part.a.shape = 'box'"), args)
            .get_pixel(0, 0)
            .0
    };
    assert!(sky("", &[])[0] > 200 && sky("", &["--dark"])[0] < 50);
    assert_eq!(sky("", &["--dark", "--background", "white"]), [255; 4]);
    assert_eq!(
        sky("background = [1, 0, 0]\n", &["--dark"]),
        [255, 0, 0, 255]
    );
}
