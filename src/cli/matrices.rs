//! `manikin matrices`: every node's world matrix, frame by frame.

use manikin::glam::Mat4;
use manikin::{FrameRange, Frames, MatrixStack, NodeId, Scene};
use rayon::prelude::*;
use serde::Serialize;

use crate::failure::{Failure, print};
use crate::json::{self, NodeFields, Number};
use crate::posing::SceneArgs;

/// About how many matrices one thread formats before its text is written out.
const MATRICES_PER_JOB: usize = 8192;
/// The buffer space to reserve for three coordinates in CSV.
const BYTES_PER_POSITION: usize = 36;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  manikin matrices demo:arm --set elbow.rx=-45
  manikin matrices take.bvh --frames all --csv")]
pub struct Arguments {
    /// Several frames: 10-99, 0-99x5 (every fifth) or all
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["frame", "time"])]
    frames: Option<Frames>,
    /// Print only this node; * is a wildcard; repeatable
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    node: Vec<String>,
    /// Print world positions as CSV, one row per frame
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    input: SceneArgs,
}

#[derive(Serialize)]
struct FrameObject<'a> {
    frame: u64,
    time: f64,
    nodes: Vec<NodeObject<'a>>,
}

#[derive(Serialize)]
struct NodeObject<'a> {
    #[serde(flatten)]
    node: NodeFields<'a>,
    world: [Number; 16],
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let scene = arguments.input.scene()?;
    let asked = arguments.frames.or(arguments.input.posing.frames());
    let frames = scene.select(asked.unwrap_or(Frames::from(0)))?;
    let mut nodes = Vec::new();
    for pattern in &arguments.node {
        nodes.extend(scene.figure().find_nodes(pattern)?);
    }
    if nodes.is_empty() {
        scene
            .figure()
            .rest_pose()
            .traverse(&mut MatrixStack::new(), |node, _| nodes.push(node.id()));
    }
    let printer = Printer {
        scene: &scene,
        nodes,
        csv: arguments.csv,
    };
    let frames_per_job = MATRICES_PER_JOB.div_ceil(scene.figure().nodes().len().max(1));
    let mut jobs = frames.chunks(frames_per_job as u64);
    print(|out| {
        if printer.csv {
            out.write_all(&printer.csv_header())?;
        }
        loop {
            let batch: Vec<FrameRange> = jobs
                .by_ref()
                .take(4 * rayon::current_num_threads())
                .collect();
            if batch.is_empty() {
                return Ok(());
            }
            let texts: Vec<_> = batch
                .into_par_iter()
                .map(|frames| printer.lines(frames))
                .collect();
            for text in texts {
                out.write_all(&text?)?;
            }
        }
    })
}

struct Printer<'a> {
    scene: &'a Scene,
    nodes: Vec<NodeId>,
    csv: bool,
}

impl Printer<'_> {
    fn csv_header(&self) -> Vec<u8> {
        let names = self
            .nodes
            .iter()
            .map(|&node| self.scene.figure()[node].name());
        // A spreadsheet would run a cell that starts like a formula.
        let guard = |name: &str| {
            if name.starts_with(['=', '+', '-', '@', '\'', '\t', '\r']) {
                "'"
            } else {
                ""
            }
        };
        let columns = names
            .flat_map(|name| ["x", "y", "z"].map(|axis| format!("{}{name}.{axis}", guard(name))));
        let mut header = csv::Writer::from_writer(Vec::new());
        header
            .write_record(
                ["frame".to_owned(), "time".to_owned()]
                    .into_iter()
                    .chain(columns),
            )
            .expect("writing to a Vec cannot fail");
        header.into_inner().expect("writing to a Vec cannot fail")
    }

    fn lines(&self, frames: FrameRange) -> Result<Vec<u8>, Failure> {
        let figure = self.scene.figure();
        let (mut pose, mut stack) = (figure.rest_pose(), MatrixStack::new());
        let mut world = vec![Mat4::IDENTITY; figure.nodes().len()];
        let mut text =
            Vec::with_capacity(frames.count() as usize * self.nodes.len() * BYTES_PER_POSITION);
        for (frame, time) in frames.iter().zip(frames.times(self.scene.fps())) {
            self.scene.apply_at(time, &mut pose);
            pose.traverse(&mut stack, |node, matrix| world[node.id().index()] = matrix);
            let far = pose.far_positions();
            let placed = self.nodes.iter().map(|&node| {
                (
                    &figure[node],
                    world[node.index()],
                    far.as_ref().map(|far| far[node.index()]),
                )
            });
            placed
                .clone()
                .try_for_each(|(node, matrix, _)| json::check_finite(node, matrix, frame))?;
            if self.csv {
                csv_row(
                    &mut text,
                    frame,
                    time,
                    placed.map(|(_, matrix, far)| json::position(matrix.w_axis.truncate(), far)),
                );
            } else {
                let nodes = placed.map(|(node, matrix, far)| NodeObject {
                    node: NodeFields::of(node, figure),
                    world: json::matrix(matrix, far),
                });
                json::write_line(
                    &mut text,
                    &FrameObject {
                        frame,
                        time,
                        nodes: nodes.collect(),
                    },
                )?;
            }
        }
        Ok(text)
    }
}

fn csv_row(
    text: &mut Vec<u8>,
    frame: u64,
    time: f64,
    positions: impl Iterator<Item = [Number; 3]>,
) {
    let mut digits = zmij::Buffer::new();
    text.extend_from_slice(format!("{frame},{}", digits.format(time)).as_bytes());
    for position in positions {
        for coordinate in position {
            text.push(b',');
            text.extend_from_slice(
                match coordinate {
                    Number::Single(number) => digits.format_finite(number),
                    Number::Double(number) => digits.format(number),
                }
                .as_bytes(),
            );
        }
    }
    text.push(b'\n');
}
