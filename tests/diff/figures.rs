//! The figures that the program draws: random rigs of its own, and files that it knows by their trace.

use fastrand::Rng;

use crate::program::{Call, Node};
use crate::support::Scratch;

const AXES: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

pub struct Figure {
    /// The files and the flags that give this pose.
    pub arguments: String,
    pub nodes: Vec<Node>,
}

/// A number with two decimals, from 0.2 of `most` up to it, of either sign.
fn number(rng: &mut Rng, most: f64) -> f64 {
    let size = (most * (20.0 + 80.0 * rng.f64())).round() / 100.0;
    if rng.bool() { size } else { -size }
}

fn vector(rng: &mut Rng, most: f64) -> [f64; 3] {
    [(); 3].map(|()| number(rng, most))
}

/// A rig of 8 to 20 nodes, each with a box.
pub fn random_rig(scratch: &Scratch, seed: u64) -> Figure {
    let rng = &mut Rng::with_seed(seed);
    let (mut nodes, mut path) = (Vec::<Node>::new(), Vec::<usize>::new());
    let (mut rig, mut arguments) = (String::new(), format!("rig{seed}.toml"));
    for index in 0..rng.usize(8..=20) {
        path.truncate(path.len().saturating_sub(rng.usize(..3)).max(1));
        let (name, parent, at) = (format!("n{index}"), path.last().copied(), vector(rng, 1.0));
        rig += &format!("[joint.{name}]\nat = {at:?}\n");
        rig.extend(parent.map(|parent| format!("parent = 'n{parent}'\n")));
        let mut calls = vec![(Call::Translate(at), false)];
        if rng.u8(..4) == 0 {
            let (degrees, axis) = (number(rng, 90.0), vector(rng, 1.0));
            rig += &format!("rotate = {{ degrees = {degrees}, axis = {axis:?} }}\n");
            calls.push((Call::Rotate(degrees, axis), false));
        }
        let first = rng.usize(..3);
        for axis in first..rng.usize(first..3) + 1 {
            let (channel, degrees) = (["rx", "ry", "rz"][axis], number(rng, 170.0));
            rig += &format!("{channel} = 'free'\n");
            arguments += &format!(" --set {name}.{channel}={degrees}");
            calls.push((Call::Rotate(degrees, AXES[axis]), true));
        }
        let (offset, size) = (vector(rng, 0.5), vector(rng, 1.5).map(f64::abs));
        rig += &format!("shapes = [{{ shape = 'box', at = {offset:?}, size = {size:?} }}]\n");
        let shape = Some((offset, size));
        nodes.push(Node {
            name,
            parent,
            calls,
            shape,
        });
        path.push(index);
    }
    scratch.write(&format!("rig{seed}.toml"), rig);
    Figure { arguments, nodes }
}

/// The calls of `manikin trace`. The nodes have no shapes.
pub fn traced(scratch: &Scratch, arguments: &str) -> Figure {
    let words = ["trace", "--json"]
        .into_iter()
        .chain(arguments.split_whitespace());
    let (mut nodes, mut path) = (Vec::<Node>::new(), Vec::new());
    for step in scratch.json(&Vec::from_iter(words))["calls"]
        .as_array()
        .unwrap()
    {
        let number = |index: usize| step["args"][index].as_f64().unwrap();
        let call = match step["call"].as_str().unwrap() {
            "translate" => Call::Translate([0, 1, 2].map(number)),
            "rotate" => Call::Rotate(number(0), [1, 2, 3].map(number)),
            "scale" => Call::Scale([0, 1, 2].map(number)),
            "push" => {
                nodes.push(Node {
                    name: step["node"].as_str().unwrap().to_owned(),
                    parent: path.last().copied(),
                    ..Node::default()
                });
                path.push(nodes.len() - 1);
                continue;
            }
            "pop" => {
                path.pop();
                continue;
            }
            "draw" => continue,
            other => panic!("{other}"),
        };
        nodes
            .last_mut()
            .unwrap()
            .calls
            .push((call, step["channel"].is_string()));
    }
    let arguments = arguments.to_owned();
    Figure { arguments, nodes }
}

/// The demo arm at a frame, with the last shape that its file gives each node.
pub fn arm(scratch: &Scratch, frame: u64) -> Figure {
    let mut arm = traced(scratch, &format!("demo:arm --frame {frame}"));
    let limbs = [
        [0.6, 0.7, 0.6],
        [0.34, 1.2, 0.34],
        [0.28, 1.0, 0.28],
        [0.14, 0.44, 0.26],
    ];
    for ((node, size), y) in arm
        .nodes
        .iter_mut()
        .zip(limbs)
        .zip([3.6, -0.6, -0.5, -0.22])
    {
        node.shape = Some(([0.0, y, 0.0], size));
    }
    arm
}

/// A capture in centimetres, with three limbs, three Euler orders and five frames.
pub fn write_capture(scratch: &Scratch) {
    let rng = &mut Rng::with_seed(1);
    let mut text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 90 0\n".to_owned();
    text += "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n";
    for (limb, order) in [("Left", "ZXY"), ("Right", "XYZ"), ("Back", "YZX")] {
        let channels = String::from_iter(order.chars().map(|axis| format!(" {axis}rotation")));
        for joint in 1..=3 {
            let [x, y, z] = vector(rng, 30.0);
            text += &format!("JOINT {limb}{joint}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 3{channels}\n");
        }
        text += "End Site\n{\nOFFSET 0 -10 5\n}\n}\n}\n}\n";
    }
    text += "}\nMOTION\nFrames: 5\nFrame Time: 0.04\n";
    for _ in 0..5 {
        text.extend((0..33).map(|_| format!("{} ", number(rng, 80.0))));
        text += "\n";
    }
    scratch.write("take.bvh", text);
}

/// A robot with two branches, whose joints have turned origins, and a pose for it.
fn write_robot(scratch: &Scratch) -> String {
    let rng = &mut Rng::with_seed(2);
    let (mut text, mut arguments) = (
        "<robot name='r'><link name='l0'/>".to_owned(),
        "r.urdf".to_owned(),
    );
    for (index, parent) in (1..).zip([0, 1, 2, 1, 4, 0]) {
        let ([x, y, z], [roll, pitch, yaw]) = (vector(rng, 0.4), vector(rng, 1.5));
        let axis = ["0 0 1", "0 -1 0", "0.6 0 0.8"][index % 3];
        text += &format!(
            "<link name='l{index}'/><joint name='j{index}' type='continuous'><parent link='l{parent}'/>
            <child link='l{index}'/><origin xyz='{x} {y} {z}' rpy='{roll} {pitch} {yaw}'/><axis xyz='{axis}'/></joint>"
        );
        arguments += &format!(" --set j{index}={}", number(rng, 120.0));
    }
    scratch.write("r.urdf", text + "</robot>");
    arguments
}

/// Four demos, a capture, a robot and four random rigs.
pub fn all(scratch: &Scratch) -> Vec<Figure> {
    write_capture(scratch);
    let robot = write_robot(scratch);
    let files = [
        "demo:robot --frame 7",
        "demo:gymnast --frame 40",
        "demo:planets --frame 11",
        "take.bvh --frame 3",
        &robot,
    ];
    let mut figures = Vec::from(files.map(|arguments| traced(scratch, arguments)));
    // A student gives the limbs of a bare skeleton any size.
    for node in figures.iter_mut().flat_map(|figure| &mut figure.nodes) {
        node.shape = Some(([0.0, 0.25, 0.0], [0.8, 1.25, 0.9]));
    }
    figures.push(arm(scratch, 17));
    figures.extend((0..4).map(|seed| random_rig(scratch, seed)));
    figures
}
