//! A skeleton in a T-pose, and a walk for it whose planted feet are exactly still.
//! It is in metres, Y is up, and it faces +Z.
#![allow(dead_code, reason = "each test program uses only some of it")]

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use manikin::glam::{DVec3, dvec3};

pub const FPS: f64 = 30.0;
/// The frames of one stride, and the metres that it covers.
pub const PERIOD: u64 = 36;
pub const STRIDE: f64 = 0.9;
pub const THIGH: f64 = 0.43;
pub const SHIN: f64 = 0.42;
/// The fraction of a stride for which a foot is planted.
const STANCE: f64 = 0.6;

/// Each joint, its parent and its offset, depth first. A name that ends in `End` is an End Site.
pub fn joints() -> Vec<(String, Option<usize>, DVec3)> {
    let mut all: Vec<(String, Option<usize>, DVec3)> = Vec::new();
    let mut chain = |parent: &str, side: &str, links: &[(&str, [f64; 3])]| {
        let mut parent = all.iter().position(|own| own.0 == parent);
        let mirror = dvec3(if side == "Right" { -1.0 } else { 1.0 }, 1.0, 1.0);
        for &(name, offset) in links {
            all.push((
                format!("{side}{name}"),
                parent,
                DVec3::from(offset) * mirror,
            ));
            parent = Some(all.len() - 1);
        }
    };
    let up = |name, length| (name, [0.0, length, 0.0]);
    let out = |name, length| (name, [length, 0.0, 0.0]);
    chain(
        "",
        "",
        &[
            up("Hips", 0.0),
            up("Spine", 0.1),
            up("Chest", 0.2),
            up("Neck", 0.22),
            up("Head", 0.1),
            up("HeadEnd", 0.18),
        ],
    );
    for side in ["Left", "Right"] {
        let hand = format!("{side}Hand");
        chain(
            "Chest",
            side,
            &[
                ("Shoulder", [0.03, 0.17, 0.0]),
                out("Arm", 0.15),
                out("ForeArm", 0.28),
                out("Hand", 0.25),
            ],
        );
        chain(
            &hand,
            side,
            &[
                ("Index1", [0.09, 0.0, 0.03]),
                out("Index2", 0.04),
                out("IndexEnd", 0.04),
            ],
        );
        chain(
            &hand,
            side,
            &[
                ("Pinky1", [0.09, 0.0, -0.03]),
                out("Pinky2", 0.03),
                out("PinkyEnd", 0.03),
            ],
        );
    }
    for side in ["Left", "Right"] {
        let (hip, toe) = (("UpLeg", [0.09, -0.05, 0.0]), ("Toe", [0.0, -0.06, 0.13]));
        chain(
            "Hips",
            side,
            &[
                hip,
                up("Leg", -THIGH),
                up("Foot", -SHIN),
                toe,
                ("ToeEnd", [0.0, 0.0, 0.06]),
            ],
        );
    }
    all
}

/// How far through its stride a foot is. It lands at 0.
fn phase(side: &str, frame: u64) -> f64 {
    (frame as f64 / PERIOD as f64 + if side == "Left" { 0.0 } else { 0.5 }).fract()
}

/// Whether the foot has been planted since the frame before, and will be for one more.
pub fn is_planted(side: &str, frame: u64) -> bool {
    (0.07..STANCE - 0.05).contains(&phase(side, frame))
}

/// The angles about X of the hip, the knee and the ankle, by the law of cosines.
fn leg(side: &str, frame: u64) -> [f64; 3] {
    let (phase, reach) = (phase(side, frame), STANCE * STRIDE / 2.0);
    let swing = ((phase - STANCE) / (1.0 - STANCE)).max(0.0);
    let ahead = reach + STRIDE * ((1.0 - (PI * swing).cos()) / 2.0 - phase);
    let down = 0.79 - 0.1 * (PI * swing).sin();
    let span = ahead.hypot(down);
    let opposite = |c: f64, a: f64, b: f64| ((a * a + b * b - c * c) / (2.0 * a * b)).acos();
    let hip = -ahead.atan2(down) - opposite(SHIN, THIGH, span);
    let knee = PI - opposite(span, THIGH, SHIN);
    [hip, knee, -hip - knee].map(f64::to_degrees)
}

/// The angles about Z, X and Y of one joint. The left arm swings further, and the head never repeats.
fn angles(name: &str, frame: u64) -> [f64; 3] {
    let side = ["Left", "Right"]
        .into_iter()
        .find(|own| name.starts_with(own))
        .unwrap_or("");
    let (wave, sign) = (
        (TAU * phase(side, frame)).cos(),
        if side == "Right" { -1.0 } else { 1.0 },
    );
    match &name[side.len()..] {
        "Spine" => [2.0 * wave, 3.0, -4.0 * wave],
        "Chest" => [-wave, 2.0, -3.0 * wave],
        "Neck" => [0.0, 2.0 * wave, 3.0 * wave],
        "Head" => [0.0, 4.0, 0.2 * frame as f64],
        "Shoulder" => [sign * 2.0 * wave, 0.0, 0.0],
        "Arm" => [sign * -72.0, 5.0, sign * (20.0 + 6.0 * sign) * wave],
        "ForeArm" => [0.0, 0.0, sign * (12.0 * wave - 30.0)],
        "Hand" => [sign * 8.0 * wave, 10.0, 0.0],
        "Index1" | "Index2" | "Pinky1" | "Pinky2" => [sign * (10.0 * wave - 25.0), 0.0, 0.0],
        "UpLeg" => [0.0, leg(side, frame)[0], 0.0],
        "Leg" => [0.0, leg(side, frame)[1], 0.0],
        "Foot" => [0.0, leg(side, frame)[2], 0.0],
        _ => [0.0; 3],
    }
}

/// A walk as BVH. It goes `heading` degrees to the left of +Z, and `drift` adds to its position.
pub fn walk(frames: u64, heading: f64, drift: impl Fn(u64) -> DVec3) -> String {
    let (all, mut text) = (joints(), "HIERARCHY\n".to_owned());
    write_joint(&all, 0, &mut text);
    _ = writeln!(text, "MOTION\nFrames: {frames}\nFrame Time: {}", 1.0 / FPS);
    for frame in 0..frames {
        let along = dvec3(0.0, 0.93, STRIDE * frame as f64 / PERIOD as f64);
        let place = along.rotate_y(heading.to_radians()) + drift(frame);
        let limbs = all[1..].iter().filter(|own| !own.0.ends_with("End"));
        let values = [place.to_array(), [0.0, 0.0, heading]]
            .into_iter()
            .chain(limbs.map(|own| angles(&own.0, frame)));
        let row: Vec<String> = values.flatten().map(|own| own.to_string()).collect();
        _ = writeln!(text, "{}", row.join(" "));
    }
    text
}

fn write_joint(all: &[(String, Option<usize>, DVec3)], index: usize, text: &mut String) {
    const TURNS: &str = "Zrotation Xrotation Yrotation";
    let (name, parent, DVec3 { x, y, z }) = &all[index];
    _ = match parent {
        None => writeln!(
            text,
            "ROOT {name}\n{{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition {TURNS}"
        ),
        Some(_) if name.ends_with("End") => writeln!(text, "End Site\n{{\nOFFSET {x} {y} {z}"),
        Some(_) => writeln!(
            text,
            "JOINT {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 3 {TURNS}"
        ),
    };
    for child in (0..all.len()).filter(|&own| all[own].1 == Some(index)) {
        write_joint(all, child, text);
    }
    text.push_str("}\n");
}
