//! `manikin matrices`: every node's matrix, frame by frame.

use manikin::glam::{DVec3, EulerRot, Mat4};
use manikin::{AngleUnit, Pose, Scene};
use rayon::prelude::*;
use serde::Serialize;

use crate::cli::failure::{Failure, print};
use crate::cli::json::{self, NodeFields, Number};
use crate::cli::posing::SceneArgs;
use crate::cli::selection::{Selection, SelectionArgs, quaternion};

/// About how many matrices one thread formats before its text is written out.
const MATRICES_PER_JOB: usize = 8192;
/// The buffer space to reserve for three coordinates in CSV.
const BYTES_PER_POSITION: usize = 36;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  manikin matrices demo:arm --set elbow.rx=-45
  manikin matrices take.bvh --frames all --csv
  manikin matrices robot.urdf run.mcap --node tool0 --relative-to base_link --csv --rotation quat --fps 100")]
pub struct Arguments {
    #[command(flatten)]
    selecting: SelectionArgs,
    /// Print positions as CSV, one row per frame
    #[arg(long)]
    csv: bool,
    /// With --csv, add rotations: quat for qx, qy, qz, qw; rpy for roll, pitch, yaw (radians for a robot)
    #[arg(long, value_name = "FORM", requires = "csv")]
    rotation: Option<Rotation>,
    #[command(flatten)]
    input: SceneArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rotation {
    Quat,
    Rpy,
}

impl Rotation {
    fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Quat => &["qx", "qy", "qz", "qw"],
            Self::Rpy => &["roll", "pitch", "yaw"],
        }
    }

    /// The numbers under the headings.
    fn numbers(self, matrix: Mat4, unit: AngleUnit) -> Vec<f32> {
        let rotation = quaternion(matrix);
        let (yaw, pitch, roll) = rotation.to_euler(EulerRot::ZYX);
        let numbers = match self {
            Self::Quat => rotation.to_array().to_vec(),
            Self::Rpy if unit == AngleUnit::Radians => vec![roll, pitch, yaw],
            Self::Rpy => [roll, pitch, yaw].map(f64::to_degrees).to_vec(),
        };
        numbers
            .into_iter()
            .map(|number| number as f32 + 0.0)
            .collect()
    }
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
    let selecting = &arguments.selecting;
    let mut moments =
        selecting.moments(&scene, selecting.range(&scene, &arguments.input.posing)?)?;
    let printer = Printer {
        scene: &scene,
        selection: selecting.selection(scene.figure())?,
        arguments,
    };
    let frames_per_job = MATRICES_PER_JOB.div_ceil(scene.figure().nodes().len().max(1));
    let mut jobs = std::iter::from_fn(|| {
        Some(Vec::from_iter(moments.by_ref().take(frames_per_job))).filter(|job| !job.is_empty())
    });
    print(|out| {
        if arguments.csv {
            out.write_all(&printer.csv_header())?;
        }
        loop {
            let batch: Vec<Vec<(u64, f64)>> = jobs
                .by_ref()
                .take(4 * rayon::current_num_threads())
                .collect();
            if batch.is_empty() {
                return Ok(());
            }
            let texts: Vec<_> = batch
                .into_par_iter()
                .map(|moments| printer.lines(&moments))
                .collect();
            for text in texts {
                out.write_all(&text?)?;
            }
        }
    })
}

struct Printer<'a> {
    scene: &'a Scene,
    selection: Selection,
    arguments: &'a Arguments,
}

impl Printer<'_> {
    fn csv_header(&self) -> Vec<u8> {
        let names = self
            .selection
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
        let fields = [
            &["x", "y", "z"][..],
            self.arguments.rotation.map_or(&[][..], Rotation::headings),
        ]
        .concat();
        let columns = names.flat_map(|name| {
            fields
                .iter()
                .map(move |field| format!("{}{name}.{field}", guard(name)))
        });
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

    /// The text for some `moments`, each a frame's number and its time.
    fn lines(&self, moments: &[(u64, f64)]) -> Result<Vec<u8>, Failure> {
        let figure = self.scene.figure();
        let mut text =
            Vec::with_capacity(moments.len() * self.selection.nodes.len() * BYTES_PER_POSITION);
        let pose_of = |&(_, time): &(u64, f64), pose: &mut Pose| self.scene.apply_at(time, pose);
        let moments = moments.iter().copied();
        (self.selection).place_many(figure, moments, pose_of, |(frame, time), matrices, far| {
            let placed = self.selection.nodes.iter().map(|&node| {
                (
                    &figure[node],
                    matrices[node.index()],
                    far.as_ref().map(|far| far[node.index()]),
                )
            });
            placed
                .clone()
                .try_for_each(|(node, matrix, _)| json::check_finite(node, matrix, frame))?;
            if self.arguments.csv {
                self.csv_row(
                    &mut text,
                    frame,
                    time,
                    placed.map(|(_, matrix, far)| (matrix, far)),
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
            Ok(())
        })?;
        Ok(text)
    }

    fn csv_row(
        &self,
        text: &mut Vec<u8>,
        frame: u64,
        time: f64,
        placed: impl Iterator<Item = (Mat4, Option<DVec3>)>,
    ) {
        let mut digits = zmij::Buffer::new();
        text.extend_from_slice(format!("{frame},{}", digits.format(time)).as_bytes());
        let mut cell = |number: Number| {
            text.push(b',');
            let digits = match number {
                // A node that is scaled to nothing has no rotation.
                Number::Single(number) if number.is_nan() => "",
                Number::Single(number) => digits.format_finite(number),
                Number::Double(number) => digits.format(number),
            };
            text.extend_from_slice(digits.as_bytes());
        };
        for (matrix, far) in placed {
            json::position(matrix.w_axis.truncate(), far)
                .into_iter()
                .for_each(&mut cell);
            if let Some(rotation) = self.arguments.rotation {
                rotation
                    .numbers(matrix, self.scene.figure().angle_unit())
                    .into_iter()
                    .map(Number::Single)
                    .for_each(&mut cell);
            }
        }
        text.push(b'\n');
    }
}
