//! A made-up capture of a person who walks along +Z with planted feet, written as BVH.
//!
//! ```text
//! Hips ┬ Chest ┬ Head
//!      │       └ Arm ─ Forearm ─ Thumb
//!      ├ LeftThigh ─ LeftShin ─ LeftFoot
//!      └ RightThigh ─ RightShin ─ RightFoot
//! ```

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use manikin::glam::{DVec3, dvec3};

const BONE: f64 = 0.45;
const STRIDE: f64 = 0.8;
const SECONDS: f64 = 4.0;

/// The depth in the tree, the name, and the offset in metres. One without a name is an end site.
const NODES: [(usize, &str, [f64; 3]); 16] = [
    (0, "Hips", [0.0, 0.0, 0.0]),
    (1, "Chest", [0.0, 0.3, 0.0]),
    (2, "Head", [0.0, 0.3, 0.0]),
    (3, "", [0.0, 0.2, 0.0]),
    (2, "Arm", [0.2, 0.2, 0.0]),
    (3, "Forearm", [0.0, -0.3, 0.0]),
    (4, "Thumb", [0.0, -0.3, 0.0]),
    (5, "", [0.0, -0.05, 0.0]),
    (1, "LeftThigh", [0.1, 0.0, 0.0]),
    (2, "LeftShin", [0.0, -BONE, 0.0]),
    (3, "LeftFoot", [0.0, -BONE, 0.0]),
    (4, "", [0.0, -0.06, 0.15]),
    (1, "RightThigh", [-0.1, 0.0, 0.0]),
    (2, "RightShin", [0.0, -BONE, 0.0]),
    (3, "RightFoot", [0.0, -BONE, 0.0]),
    (4, "", [0.0, -0.06, 0.15]),
];

/// One frame, in metres with Y up.
pub struct Row {
    pub seconds: f64,
    pub hips: DVec3,
    angles: [DVec3; NODES.len()],
}

impl Row {
    /// The joint's degrees about X, Y and Z.
    pub fn joint(&mut self, name: &str) -> &mut DVec3 {
        &mut self.angles[NODES.iter().position(|node| node.1 == name).unwrap()]
    }

    pub fn straighten(&mut self) {
        self.angles.fill(DVec3::ZERO);
    }

    fn walking(seconds: f64) -> Self {
        let hips = dvec3(0.0, 0.88, STRIDE * seconds);
        let mut row = Self {
            seconds,
            hips,
            angles: [DVec3::ZERO; NODES.len()],
        };
        row.joint("Arm").x = 30.0 * (TAU * seconds).sin();
        row.joint("Forearm").x = -40.0;
        for (side, lead) in [("Left", 0.0), ("Right", 0.5)] {
            // A foot stands for 0.6 of each second, and then swings, barely clear of the floor.
            let time = seconds + lead;
            let swing = ((time.fract() - 0.6) / 0.4).max(0.0);
            let strides = time.floor() + (1.0 - (PI * swing).cos()) / 2.0 - lead + 0.3;
            let leg = dvec3(0.0, 0.06 + 0.03 * (PI * swing).sin(), STRIDE * strides) - hips;
            let (lean, bend) = ((-leg.z).atan2(-leg.y), (leg.length() / (2.0 * BONE)).acos());
            for (joint, radians) in [
                ("Thigh", lean - bend),
                ("Shin", 2.0 * bend),
                ("Foot", -lean - bend),
            ] {
                row.joint(&format!("{side}{joint}")).x = radians.to_degrees();
            }
        }
        row
    }
}

/// How a file states the walk.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub fps: f64,
    pub units_per_metre: f64,
    pub z_up: bool,
}

pub const STYLES: [Style; 4] = [
    Style {
        fps: 30.0,
        units_per_metre: 100.0,
        z_up: false,
    },
    Style {
        fps: 120.0,
        units_per_metre: 1.0,
        z_up: false,
    },
    Style {
        fps: 24.0,
        units_per_metre: 1000.0,
        z_up: true,
    },
    Style {
        fps: 240.0,
        units_per_metre: 0.01,
        z_up: true,
    },
];

/// The walk, after `edit` has seen each frame number and its row.
pub fn bvh(style: Style, edit: impl Fn(u64, &mut Row)) -> String {
    let place = |at: DVec3| {
        let at = if style.z_up {
            dvec3(at.z, at.x, at.y)
        } else {
            at
        } * style.units_per_metre;
        format!("{} {} {}", at.x, at.y, at.z)
    };
    let turns = if style.z_up {
        "Yrotation Zrotation Xrotation"
    } else {
        "Xrotation Yrotation Zrotation"
    };
    let (mut text, mut open) = ("HIERARCHY\n".to_owned(), 0);
    for (depth, name, offset) in NODES {
        text += &"}\n".repeat(open - depth);
        open = depth + 1;
        let offset = place(offset.into());
        text += &match (depth, name) {
            (_, "") => format!("End Site\n{{\nOFFSET {offset}\n"),
            (0, _) => format!(
                "ROOT {name}\n{{\nOFFSET {offset}\nCHANNELS 6 Xposition Yposition Zposition {turns}\n"
            ),
            _ => format!("JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 {turns}\n"),
        };
    }
    let frames = (SECONDS * style.fps) as u64;
    write!(
        text,
        "{}MOTION\nFrames: {frames}\nFrame Time: {}",
        "}\n".repeat(open),
        1.0 / style.fps
    )
    .unwrap();
    for frame in 0..frames {
        let mut row = Row::walking(frame as f64 / style.fps);
        edit(frame, &mut row);
        write!(text, "\n{}", place(row.hips)).unwrap();
        for (angles, _) in row
            .angles
            .iter()
            .zip(NODES)
            .filter(|(_, node)| !node.1.is_empty())
        {
            write!(text, " {} {} {}", angles.x, angles.y, angles.z).unwrap();
        }
    }
    text + "\n"
}
