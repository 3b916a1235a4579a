//! Each overlay shows what the manual says, where the figure's geometry puts it, and leaves every
//! other pixel alone. How large a mark is, and its exact shade, are the renderer's to choose.

use image::RgbaImage;
use manikin::glam::{DMat3, DVec2, DVec3, dvec2};

use crate::picture;

/// A grey stage seen along -Z, 4 high and without perspective. Bodies are a flat, lighter grey.
const STAGE: &str = "view = 'c'\nbackground = '#707070'\nfloor.hidden = true
camera.c = { at = [0, 0, 10], target = [0, 0, 0], orthographic = 4 }
material.flat = { color = 'black', emission = '#a0a0a0', shininess = 0 }\n";
const SIDE: u32 = 720;
/// A pixel's width in the world.
const PIXEL: f64 = 4.0 / SIDE as f64;
/// How far from its middle the ink of a line reaches, and that of a dot.
const LINE: f64 = 3.0 * PIXEL;
const DOT: f64 = 7.0 * PIXEL;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ink {
    Dark,
    Grey,
    White,
    Red,
    Amber,
    Green,
    Blue,
    Purple,
}

impl Ink {
    /// Names a colour by its hue, or by its lightness if it has hardly any.
    fn of([red, green, blue, _]: [u8; 4]) -> Self {
        let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
        let [red, green, blue] = [red, green, blue].map(f64::from);
        let hue = f64::atan2(3f64.sqrt() * (green - blue), 2.0 * red - green - blue);
        match hue.to_degrees().rem_euclid(360.0) {
            _ if most < 90 => Self::Dark,
            _ if least > 190 => Self::White,
            _ if most - least < 8 => Self::Grey,
            20.0..70.0 => Self::Amber,
            70.0..170.0 => Self::Green,
            170.0..250.0 => Self::Blue,
            250.0..320.0 => Self::Purple,
            _ => Self::Red,
        }
    }
}

/// A picture with an overlay and the same without it. Places are the world's X and Y.
struct Overlaid {
    case: String,
    marked: RgbaImage,
    plain: RgbaImage,
}

impl Overlaid {
    fn new(rig: &str, frame: u32, flags: &[&str]) -> Self {
        let rig = format!("{STAGE}{rig}");
        let (size, frame) = (format!("{SIDE}x{SIDE}"), format!("--frame={frame}"));
        let args = ["--size", &size, &frame];
        Self {
            case: format!("{frame} {}", flags.join(" ")),
            marked: picture(&rig, &[&args, flags].concat()),
            plain: picture(&rig, &args),
        }
    }

    fn pixel(place: DVec2) -> (u32, u32) {
        let pixel = dvec2(2.0 + place.x, 2.0 - place.y) / PIXEL;
        (pixel.x as u32, pixel.y as u32)
    }

    fn ink(&self, place: DVec2) -> Ink {
        Ink::of(self.marked[Self::pixel(place)].0)
    }

    /// By how much the overlay changes the colour at `place`.
    fn strength(&self, place: DVec2) -> u32 {
        let [marked, plain] = [&self.marked, &self.plain].map(|it| it[Self::pixel(place)].0);
        (0..3)
            .map(|i| u32::from(marked[i].abs_diff(plain[i])))
            .sum()
    }

    /// The middle of each pixel that the overlay changes.
    fn changes(&self) -> impl Iterator<Item = DVec2> {
        let pixels = self.marked.enumerate_pixels();
        let changed = pixels.filter(|&(x, y, pixel)| *pixel != self.plain[(x, y)]);
        changed.map(|(x, y, _)| {
            let from_corner = (dvec2(x.into(), y.into()) + 0.5) * PIXEL;
            dvec2(from_corner.x - 2.0, 2.0 - from_corner.y)
        })
    }

    #[track_caller]
    fn shows(&self, what: &str, want: Ink, places: impl IntoIterator<Item = DVec2>) {
        for place in places {
            let color = self.marked[Self::pixel(place)].0;
            assert_eq!(
                Ink::of(color),
                want,
                "{}: {what} at {place:.3} is {color:?}",
                self.case
            );
        }
    }

    #[track_caller]
    fn changes_only(&self, may_change: impl Fn(DVec2) -> bool) {
        let stray = self.changes().find(|&place| !may_change(place));
        assert_eq!(stray, None, "{}: a mark where none belongs", self.case);
    }
}

fn polar(degrees: f64, radius: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians()) * radius
}

/// Evenly spaced places on a line, without its ends, where other marks may lie.
fn along([from, to]: [DVec2; 2]) -> impl Iterator<Item = DVec2> {
    (2..=8).map(move |tenth| from.lerp(to, f64::from(tenth) / 10.0))
}

/// A place for each whole degree from `from` to `to`.
fn arc(center: DVec2, radius: f64, [from, to]: [i32; 2]) -> impl Iterator<Item = DVec2> {
    (from..=to).map(move |degrees| center + polar(degrees.into(), radius))
}

fn on_line(place: DVec2, [from, to]: [DVec2; 2]) -> bool {
    let t = (place - from).dot(to - from) / from.distance_squared(to);
    place.distance(from.lerp(to, t.clamp(0.0, 1.0))) < LINE
}

fn on_arc(place: DVec2, center: DVec2, radius: f64, [from, to]: [i32; 2]) -> bool {
    let at = |degrees: i32| center + polar(degrees.into(), radius);
    (from..to).any(|degrees| on_line(place, [at(degrees), at(degrees + 1)]))
}

fn on_dot(place: DVec2, center: DVec2) -> bool {
    place.distance(center) < DOT
}

fn in_square(place: DVec2, center: DVec2, side: f64) -> bool {
    (place - center).abs().max_element() < side / 2.0 + PIXEL
}

#[test]
fn axes_are_red_green_and_blue_along_each_joints_own_x_y_and_z() {
    let rig = "joint.a = { at = [-1, -0.5, 0], rotate = [30, -40, 0] }
joint.b = { parent = 'a', at = [2, 1, 0], rz = { rest = 160 } }
part.body = { parent = 'a', at = [0, 2, 0], shape = 'box', material = 'flat' }";
    let shot = Overlaid::new(rig, 0, &["--axes"]);
    let a =
        DMat3::from_rotation_x(30f64.to_radians()) * DMat3::from_rotation_y(-40f64.to_radians());
    let b = a * DMat3::from_rotation_z(160f64.to_radians());
    let at_a = dvec2(-1.0, -0.5);
    let at_b = at_a + (a * DVec3::new(2.0, 1.0, 0.0)).truncate();

    let mut lines = Vec::new();
    for (name, origin, turn) in [("a", at_a, a), ("b", at_b, b)] {
        let axes = [turn.x_axis, turn.y_axis, turn.z_axis].map(DVec3::truncate);
        // The three are equally long in the world, so X's length gives the others.
        let red = shot
            .changes()
            .filter(|&it| it.distance(origin) < 0.6 && shot.ink(it) == Ink::Red);
        let reach = red.map(|it| it.distance(origin)).fold(0.0, f64::max) - PIXEL;
        let length = reach / axes[0].length();
        assert!(length > 20.0 * PIXEL, "{name}'s X is {length} long");
        for (axis, ink) in axes.into_iter().zip([Ink::Red, Ink::Green, Ink::Blue]) {
            let line = [origin, origin + axis * length];
            shot.shows(&format!("an axis of {name}"), ink, along(line));
            lines.push(line);
        }
    }
    shot.changes_only(|place| lines.iter().any(|&line| on_line(place, line)));
}

#[test]
fn each_joints_name_stands_beside_it_unless_it_would_cover_another() {
    // A name of bars can be read by counting them. Three joints share the place (0, -1).
    let rig = "joint.'I I' = { at = [-1, 1, 0] }
joint.'I I I I I' = { parent = 'I I', at = [2.9, -1, 0] }
joint.'I I I' = { at = [0, -1, 0] }\njoint.'I I I I' = { at = [0, -1, 0] }\njoint.I = { at = [0, -1, 0] }
part.body = { at = [-1, 0, 0], shape = 'box', size = 0.5, material = 'flat' }";
    let shot = Overlaid::new(rig, 0, &["--names"]);
    // Each label's joint, its side, and its bars. One at the picture's edge turns inwards.
    let labels = [
        (dvec2(-1.0, 1.0), 1.0, 2),
        (dvec2(1.9, 0.0), -1.0, 5),
        (dvec2(0.0, -1.0), 1.0, 3),
        (dvec2(0.0, -1.0), -1.0, 4),
    ];
    let mut plates = Vec::new();
    for (joint, side, bars) in labels {
        shot.shows("a joint's dot", Ink::Dark, [joint]);
        let row = (6..).map(|step| joint + DVec2::X * side * (f64::from(step) + 0.5) * PIXEL);
        let row: Vec<DVec2> = row.take_while(|&it| shot.strength(it) > 0).collect();
        let is_lit: Vec<bool> = row.iter().map(|&it| shot.ink(it) != Ink::Dark).collect();
        let found = is_lit.windows(2).filter(|pair| *pair == [false, true]);
        assert_eq!(found.count(), bars, "light bars on a dark plate at {joint}");
        plates.push((joint, row[row.len() - 1]));
    }
    shot.changes_only(|place| {
        plates.iter().any(|&(joint, end)| {
            let margin = dvec2(1.0, 9.0) * PIXEL;
            let (low, high) = (joint.min(end) - margin, joint.max(end) + margin);
            on_dot(place, joint) || place == place.clamp(low, high)
        })
    });
}

#[test]
fn the_skeleton_joins_joints_and_tips_and_shows_through_the_body() {
    // The upper bone runs inside the body, straight past the part that the knee hangs from.
    let rig = "joint.hip = { at = [-1, 1, 0], rz = { rest = -90 } }
part.body = { parent = 'hip', at = [1, 0.5, 0], shape = 'box', size = [1.8, 1.6, 1], material = 'flat' }
joint.knee = { parent = 'body', at = [1, 0, 0], rz = { rest = 120 } }
part.toe = { parent = 'knee', at = [2, 0, 0] }
part.pad = { parent = 'knee', at = [0.5, -0.8, 0], shape = 'box', size = 0.2, material = 'flat' }
joint.alone.at = [1, 1, 0]";
    let shot = Overlaid::new(rig, 0, &["--skeleton"]);
    let (hip, knee, alone) = (dvec2(-1.0, 1.0), dvec2(-0.5, -1.0), dvec2(1.0, 1.0));
    let bones = [[hip, knee], [knee, knee + polar(30.0, 2.0)]];
    shot.shows("a bone", Ink::Dark, bones.into_iter().flat_map(along));
    shot.shows("a joint", Ink::Dark, [hip, knee, alone]);
    shot.changes_only(|place| {
        bones.iter().any(|&bone| on_line(place, bone))
            || [hip, knee, alone].iter().any(|&joint| on_dot(place, joint))
    });
}

#[test]
fn limits_span_each_range_and_a_broken_one_is_red_with_its_limb() {
    let rig = "joint.hinge = { at = [-0.5, 0, 0], rz = [-30, 90] }
part.limb = { parent = 'hinge', at = [1.2, 0, 0], shape = 'box', size = 0.2, material = 'flat' }
joint.slide = { at = [1.5, -0.5, 0], ty = [-1, 2] }
part.load = { parent = 'slide', at = [0.3, 0, 0], shape = 'box', size = 0.2, material = 'flat' }
joint.free = { at = [-1, -1.5, 0], rz = 'free', shape = 'box', size = 0.2, material = 'flat' }
clip.r.recording = { channels = ['hinge.rz', 'slide.ty'], rows = [[40, 0.5], [180, -0.25]] }";
    let (hinge, rail) = (dvec2(-0.5, 0.0), [dvec2(1.5, -1.5), dvec2(1.5, 1.5)]);
    for (frame, degrees, slid, ink) in [(0, 40.0, 0.5, Ink::Blue), (1, 180.0, -0.25, Ink::Red)] {
        let shot = Overlaid::new(rig, frame, &["--limits"]);
        let is_broken = ink == Ink::Red;
        // The radius is read off at one angle, and must hold at the others.
        let ray = (10..150).map(|step| f64::from(step) * PIXEL / 2.0);
        let ray: Vec<f64> = ray
            .filter(|&it| shot.ink(hinge + polar(15.0, it)) == ink)
            .collect();
        assert!(!ray.is_empty(), "frame {frame} has no {ink:?} arc");
        let radius = ray.iter().sum::<f64>() / ray.len() as f64;
        shot.shows("the arc", ink, arc(hinge, radius, [-30, 25]));
        shot.shows("the arc", ink, arc(hinge, radius, [55, 90]));
        shot.shows(
            "the slide's range",
            Ink::Green,
            [-1.5, -1.0, 0.5, 1.5].map(|y| dvec2(1.5, y * 0.999)),
        );

        // Each value is a dot with a white rim, which tells it from the line that it lies on.
        let values = [hinge + polar(degrees, radius), dvec2(1.5, slid - 0.5)];
        for (value, ink) in values.into_iter().zip([ink, Ink::Green]) {
            shot.shows("a value", ink, [value]);
            let mut rim = shot.changes().filter(|&it| on_dot(it, value));
            assert!(
                rim.any(|it| shot.ink(it) == Ink::White),
                "frame {frame}: no dot at {value}"
            );
        }

        let limb = hinge + polar(degrees, 1.2);
        shot.shows(
            "the limb",
            if is_broken { Ink::Red } else { Ink::Grey },
            [limb],
        );
        let spokes = [-30.0, 90.0].map(|limit| [hinge, hinge + polar(limit, radius)]);
        shot.changes_only(|place| {
            on_arc(place, hinge, radius, [-30, 90])
                || [spokes[0], spokes[1], rail]
                    .iter()
                    .any(|&line| on_line(place, line))
                || values.iter().any(|&value| on_dot(place, value))
                || is_broken && in_square(place, limb, 0.2)
        });
    }
}

#[test]
fn a_trail_is_the_nodes_path_for_two_seconds_each_way_within_the_clip() {
    // The hub turns a degree a frame, which is 60 degrees in two seconds.
    let rig = "fps = 30\nclip.turn.keys.hub.rz = [[0, 0], [10, 300]]
joint.hub = { rz = 'free', shape = 'box', material = 'flat' }
part.far = { parent = 'hub', at = [1.5, 0, 0] }\npart.near = { parent = 'hub', at = [1, 0, 0] }";
    // The frame, the flags, the radius of each path, and the degrees that it spans.
    let cases: [(u32, &[&str], &[f64], _); 3] = [
        (100, &["--trail=far"], &[1.5], [40, 160]),
        (20, &["--trail=near"], &[1.0], [0, 80]),
        (
            270,
            &["--trail=far", "--trail=near"],
            &[1.5, 1.0],
            [210, 300],
        ),
    ];
    for (frame, flags, radii, [from, to]) in cases {
        let (shot, now) = (Overlaid::new(rig, frame, flags), frame as i32);
        for &radius in radii {
            // Rounding may cost the last point at an end of the clip.
            for stretch in [[from + 1, now - 3], [now, now], [now + 3, to - 1]] {
                shot.shows("the path", Ink::Purple, arc(DVec2::ZERO, radius, stretch));
            }
            let [past, future] = [[now - 15, now - 5], [now + 5, now + 15]].map(|stretch| {
                arc(DVec2::ZERO, radius, stretch)
                    .map(|it| shot.strength(it))
                    .sum::<u32>()
            });
            assert!(
                past > future + future / 4,
                "frame {frame}: the past is {past} strong and the future {future}"
            );
        }
        shot.changes_only(|place| {
            radii.iter().any(|&radius| {
                on_arc(place, DVec2::ZERO, radius, [from, to])
                    || on_dot(place, polar(now.into(), radius))
            })
        });
    }
}

#[test]
fn onion_skins_are_a_tenth_of_a_second_apart_blue_before_and_green_after() {
    // The box goes 0.5 in a tenth of a second, which is two frames.
    let rig = "fps = 20\nclip.go.keys.a.tx = [[0, -1.5], [0.6, 1.5]]
joint.a = { at = [0, 0.5, 0], tx = 'free', shape = 'box', size = 0.3, material = 'flat' }";
    // The frame, the flag, and the X of the earlier and the later skins, the nearest first.
    let cases: [(u32, &str, &[f64], &[f64]); 4] = [
        (6, "--onion=1", &[-0.5], &[0.5]),
        (6, "--onion=2", &[-0.5, -1.0], &[0.5, 1.0]),
        (3, "--onion=3", &[-1.25], &[-0.25, 0.25, 0.75]),
        (12, "--onion=2", &[1.0, 0.5], &[]),
    ];
    for (frame, flag, earlier, later) in cases {
        let (shot, at) = (Overlaid::new(rig, frame, &[flag]), |&x: &f64| dvec2(x, 0.5));
        let on_white = Overlaid::new(rig, frame, &[flag, "--background=white"]);
        let skins = earlier.iter().chain(later).map(at);
        on_white.shows("the background, through a skin,", Ink::White, skins);
        for (skins, ink) in [(earlier, Ink::Blue), (later, Ink::Green)] {
            for center in skins.iter().map(at) {
                let corners = [45.0, 135.0, 225.0, 315.0].map(|way| center + polar(way, 0.2));
                shot.shows("a skin", ink, corners);
            }
            let strengths: Vec<u32> = skins.iter().map(|x| shot.strength(at(x))).collect();
            assert!(
                strengths.is_sorted_by(|near, far| near > far),
                "frame {frame}, {flag}: skins fade with time, but these are {strengths:?}"
            );
        }
        shot.changes_only(|place| {
            earlier
                .iter()
                .chain(later)
                .any(|x| in_square(place, at(x), 0.3))
        });
    }
}
