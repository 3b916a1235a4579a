//! `manikin matrices`: every node's matrix, frame by frame.

use manikin::glam::{DVec3, EulerRot, Mat4};
use manikin::{AngleUnit, Frames, MatrixStack, NodeId, Pose, Scene, Space};
use rayon::prelude::*;
use serde::Serialize;

use crate::failure::{Failure, print};
use crate::input::positive;
use crate::json::{self, NodeFields, Number};
use crate::posing::SceneArgs;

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
    /// Several frames: 10-99, 0-99x5 (every fifth) or all
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["frame", "time"])]
    frames: Option<Frames>,
    /// Print only this node; * is a wildcard; repeatable
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    node: Vec<String>,
    /// Print positions as CSV, one row per frame
    #[arg(long)]
    csv: bool,
    /// With --csv, add rotations: quat for qx, qy, qz, qw; rpy for roll, pitch, yaw (radians for a robot)
    #[arg(long, value_name = "FORM", requires = "csv")]
    rotation: Option<Rotation>,
    /// Give each matrix in the coordinates of this node, and not the world's
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    relative_to: Option<String>,
    /// Give each matrix in the coordinates of its node's parent
    #[arg(long, conflicts_with = "relative_to")]
    local: bool,
    /// Resample the frames at this rate, at the same playback speed [default frames: all]
    #[arg(long, value_parser = positive, conflicts_with_all = ["frame", "time"])]
    fps: Option<f64>,
    /// Multiply all positions: 0.01 converts centimetres to metres
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f64>,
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

    /// The numbers under the headings. Of a rotation's two quaternions, it is the one with w from 0 up.
    fn numbers(self, matrix: Mat4, unit: AngleUnit) -> Vec<f32> {
        let rotation = matrix
            .as_dmat4()
            .to_scale_rotation_translation()
            .1
            .normalize();
        let (yaw, pitch, roll) = rotation.to_euler(EulerRot::ZYX);
        let numbers = match self {
            Self::Quat => (rotation * rotation.w.signum()).to_array().to_vec(),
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
    let asked = arguments.frames.or(arguments.input.posing.frames());
    let frames =
        scene.select(asked.unwrap_or(arguments.fps.map_or(Frames::from(0), |_| Frames::ALL)))?;
    let too_many = || {
        Failure::refused(
            "that exceeds the limit of 2^31 frames; choose fewer frames, or fewer a second",
        )
    };
    let mut moments: Box<dyn Iterator<Item = (u64, f64)>> = match arguments.fps {
        None => Box::new(frames.iter().zip(frames.times(scene.fps()))),
        Some(fps) => Box::new((0..).zip(scene.resampled_times(frames, fps).ok_or_else(too_many)?)),
    };
    let space = match &arguments.relative_to {
        Some(name) => Space::Node(scene.figure().find_node(name)?),
        None if arguments.local => Space::Parent,
        None => Space::World,
    };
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
        space,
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
    nodes: Vec<NodeId>,
    space: Space,
    arguments: &'a Arguments,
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
        let (mut pose, mut stack) = (figure.rest_pose(), MatrixStack::new());
        let mut matrices = vec![Mat4::IDENTITY; figure.nodes().len()];
        let mut text = Vec::with_capacity(moments.len() * self.nodes.len() * BYTES_PER_POSITION);
        for &(frame, time) in moments {
            self.scene.apply_at(time, &mut pose);
            let far = self.place(&pose, &mut stack, &mut matrices);
            let placed = self.nodes.iter().map(|&node| {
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
        }
        Ok(text)
    }

    /// Fills `matrices`, and returns their positions in `f64` if `f32` would lose their digits.
    fn place(
        &self,
        pose: &Pose,
        stack: &mut MatrixStack,
        matrices: &mut [Mat4],
    ) -> Option<Vec<DVec3>> {
        if self.space == Space::World && self.arguments.scale.is_none() {
            pose.traverse(stack, |node, matrix| matrices[node.id().index()] = matrix);
            return pose.far_positions();
        }
        let mut positions = Vec::new();
        for (matrix, exact) in matrices.iter_mut().zip(pose.matrices_in(self.space)) {
            let position = exact.w_axis.truncate() * self.arguments.scale.unwrap_or(1.0);
            *matrix = Mat4 {
                w_axis: position.as_vec3().extend(1.0),
                ..exact.as_mat4()
            };
            positions.push(position);
        }
        pose.far_positions().map(|_| positions)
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
