//! Seeded random trees, kept as plain lists of calls so that a reference can walk them alone.

use fastrand::Rng;
use manikin::glam::{Mat4, Vec3};
use manikin::{Channel, Figure, Motion, Node, Pose, Transform};

/// Legacy OpenGL promises room for 32 matrices.
const DEEPEST: usize = 12;

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn vector(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| between(rng, -reach, reach)))
}

/// Half are along a coordinate axis, either way, since those take short cuts.
fn axis(rng: &mut Rng) -> Vec3 {
    let along = Vec3::AXES[rng.usize(..3)];
    match rng.u8(..4) {
        0 => along,
        1 => along * if rng.bool() { -1.0 } else { 2.5 },
        _ => along * 3.0 + vector(rng, 2.5),
    }
}

fn degrees(rng: &mut Rng) -> f32 {
    match rng.u8(..5) {
        0 => 45.0 * f32::from(rng.i8(-7..8)),
        _ => between(rng, -720.0, 720.0),
    }
}

/// Some mirror.
fn factor(rng: &mut Rng) -> f32 {
    between(rng, 0.7, 1.4) * if rng.u8(..5) == 0 { -1.0 } else { 1.0 }
}

/// It shears and scales as well.
pub fn matrix(rng: &mut Rng) -> Mat4 {
    let [x, y, z] = Vec3::AXES.map(|axis| (axis + vector(rng, 0.3)).extend(0.0));
    Mat4::from_cols(x, y, z, vector(rng, 2.0).extend(1.0))
}

pub fn transform(rng: &mut Rng) -> Transform {
    match rng.u8(..6) {
        0 | 1 => Transform::Translate(vector(rng, 2.0)),
        2 | 3 => Transform::Rotate(degrees(rng), axis(rng)),
        4 => Transform::Scale([(); 3].map(|()| factor(rng)).into()),
        _ => Transform::Multiply(matrix(rng)),
    }
}

/// A channel, its value, and the call that it should make.
fn channel(rng: &mut Rng, name: String) -> (Channel, f32, Transform) {
    let (motion, axis, value, call) = match rng.u8(..5) {
        0 => {
            let (axis, length) = (axis(rng), between(rng, -2.0, 2.0));
            (
                Motion::Translate,
                axis,
                length,
                Transform::Translate(axis.normalize() * length),
            )
        }
        1 => {
            let (index, factor, mut factors) = (rng.usize(..3), factor(rng), Vec3::ONE);
            factors[index] = factor;
            (
                Motion::Scale,
                Vec3::AXES[index],
                factor,
                Transform::Scale(factors),
            )
        }
        _ => {
            let (axis, degrees) = (axis(rng), degrees(rng));
            (
                Motion::Rotate,
                axis,
                degrees,
                Transform::Rotate(degrees, axis),
            )
        }
    };
    (Channel::new(name, motion, axis), value, call)
}

/// What a node should do: its parent's index, and all its calls in order.
pub struct Recipe {
    pub parent: Option<usize>,
    pub calls: Vec<Transform>,
}

/// A posed figure of up to 60 nodes, perhaps with several roots, and the recipe of each node.
pub fn posed_tree(seed: u64) -> (Pose, Vec<Recipe>) {
    let rng = &mut Rng::with_seed(seed);
    let (mut figure, mut values) = (Figure::builder(), Vec::new());
    let (mut recipes, mut depths) = (Vec::new(), Vec::new());
    for index in 0..rng.usize(1..=60) {
        let parent =
            (index > 0 && rng.u8(..12) > 0).then(|| rng.usize(index.saturating_sub(5)..index));
        let parent = parent.filter(|&parent| depths[parent] < DEEPEST);
        depths.push(parent.map_or(1, |parent| depths[parent] + 1));

        let (name, channels) = (format!("n{index}"), rng.usize(..5));
        let mut node = if channels == 0 {
            Node::part(&name)
        } else {
            Node::joint(&name)
        };
        if let Some(parent) = parent {
            node = node.parent(format!("n{parent}").as_str());
        }
        let mut calls: Vec<Transform> = (0..rng.u8(..4)).map(|_| transform(rng)).collect();
        node = calls.iter().fold(node, |node, &call| match call {
            Transform::Translate(offset) => node.at(offset),
            Transform::Rotate(degrees, axis) => node.rotate(degrees, axis),
            Transform::Scale(factors) => node.scale(factors),
            Transform::Multiply(matrix) => node.multiply(matrix),
            other => panic!("{other:?}"),
        });
        for slot in 0..channels {
            let (channel, value, call) = channel(rng, format!("c{slot}"));
            node = node.channel(channel);
            values.push(value);
            calls.push(call);
        }
        figure.add(node);
        recipes.push(Recipe { parent, calls });
    }
    let mut pose = figure.build().unwrap().rest_pose();
    for (channel, value) in pose.figure().channels().zip(values) {
        pose.set(channel, value.into());
    }
    (pose, recipes)
}
