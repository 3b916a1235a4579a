//! `manikin diff`: compares a figure with another, with another motion, or with a program's matrices.

mod json;
mod text;

use std::path::PathBuf;

use manikin::check::diff::{self, Options, Report, WrongNode};
use manikin::format::{self, Loaded, Other};
use manikin::{Frames, Scene};

use crate::cli::console::{Console, Terminal};
use crate::cli::failure::{Failure, print_if_read};
use crate::cli::posing::{PoseArgs, SceneArgs};
use crate::cli::shell::{self, quoted};
use crate::cli::text::escaped;
pub use text::is_between_frames;

#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if the two agree, and 1 if they do not.

Examples:
  manikin diff demo:robot --frame 12 --against homework.txt
  manikin diff take.bvh --frames all --against engine.jsonl
  manikin diff robot.urdf commanded.csv --against measured.csv --tolerance 0.01
  manikin diff take.bvh --against take.glb --json"
)]
pub struct Arguments {
    /// A figure, another motion for the same figure, or matrices: JSON as `matrices` prints it, or lines of a name and 16 numbers; - is standard input
    #[arg(long, value_name = "OTHER", required = true, num_args = 1..)]
    pub against: Vec<PathBuf>,
    #[command(flatten)]
    comparing: CompareArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub input: SceneArgs,
}

#[derive(clap::Args)]
pub struct CompareArgs {
    /// How far a node's origin, or the tip of one of its unit axes, may be off [default: 0.001; more for a large figure]
    #[arg(long, value_name = "DISTANCE", value_parser = not_negative, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// How far its axes may be turned, in place of --tolerance
    #[arg(long, value_name = "DEGREES", value_parser = not_negative, allow_negative_numbers = true)]
    angle_tolerance: Option<f64>,
    /// Compare these frames, and require them: 10-99, 0-99x5 or all [default: all of a motion, or those that the matrices give]
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["frame", "time"])]
    frames: Option<Frames>,
    /// Compare only this node; * is a wildcard; repeatable
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    node: Vec<String>,
    /// Let OTHER pass although it lacks nodes or frames
    #[arg(long)]
    partial: bool,
}

/// The result of a comparison, ready to be printed.
pub struct Verdict {
    pub report: Report,
    pub scene: Scene,
    /// How to see the calls of the first wrong node.
    pub trace: String,
    pub is_partial: bool,
}

impl Verdict {
    pub fn json(&self) -> serde_json::Value {
        json::report(&self.report, self.scene.figure(), &self.trace)
    }

    pub fn text(&self) -> String {
        let lines = text::lines(&self.report, &self.scene, &self.trace, self.is_partial);
        Vec::from_iter(lines.iter().map(|line| escaped(line))).join("\n")
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let verdict = arguments.compare(arguments.input.request().load()?, &Terminal)?;
    print_if_read(|out| {
        if arguments.json {
            crate::cli::json::write_line(out, &verdict.json())
        } else {
            Ok(writeln!(out, "{}", verdict.text())?)
        }
    })?;
    if verdict.report.agrees {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

impl CompareArgs {
    pub fn options(&self, scene: &Scene, posing: &PoseArgs) -> Result<Options, Failure> {
        let mut options = Options::default();
        options.tolerance = self.tolerance;
        options.angle_tolerance = self.angle_tolerance;
        options.frames = self.frames.or(posing.frames());
        options.partial = self.partial;
        for pattern in &self.node {
            options.nodes.extend(scene.figure().find_nodes(pattern)?);
        }
        Ok(options)
    }
}

impl Arguments {
    /// Compares what was `loaded` from FILES with the other side.
    pub fn compare(&self, mut loaded: Loaded, console: &dyn Console) -> Result<Verdict, Failure> {
        let (request, posing) = (self.input.request(), &self.input.posing);
        posing.apply(&mut loaded.scene, console)?;
        let scene = &loaded.scene;
        let mut options = self.comparing.options(scene, posing)?;

        let mut reading = request.options.clone();
        let other = reading.take_arguments(&self.against);
        // With only `name:=value`, the figure is compared with itself under other arguments.
        let other = if other.is_empty() {
            &request.files
        } else {
            &other
        };
        let report = match format::load_other(&loaded, &request.files, other, &reading)? {
            Other::Matrices(reader) => diff::matrices(
                scene,
                reader.map(|own| own.map_err(Failure::from)),
                &options,
            )?,
            Other::Scene {
                mut loaded,
                is_motion,
                delay,
                ..
            } => {
                console.report(&loaded.warnings, &loaded.notes);
                posing.apply_to_other(
                    &mut loaded.scene,
                    is_motion,
                    posing.moment(scene)?,
                    console,
                )?;
                options.delay = delay;
                diff::scenes(scene, &loaded.scene, &options)?
            }
            _ => return Err(Failure::refused("this kind of file cannot be compared")),
        };
        let wrong = report.first_wrong.as_ref();
        Ok(Verdict {
            trace: (wrong.map(|wrong| self.trace_command(wrong, scene))).unwrap_or_default(),
            report,
            scene: loaded.scene,
            is_partial: options.partial,
        })
    }

    /// The command that shows the calls of the wrong node, in the same pose.
    fn trace_command(&self, wrong: &WrongNode, scene: &Scene) -> String {
        let request = self.input.request();
        let mut words = vec![shell::command(
            "manikin trace",
            &request.files,
            &request.options,
        )];
        words.extend(self.input.posing.flags());
        if scene.clip().is_some() {
            words.push(if is_between_frames(wrong, scene) {
                format!("--time {}", wrong.time)
            } else {
                format!("--frame {}", wrong.frame)
            });
        }
        words.push(format!(
            "--node {}",
            quoted(scene.figure()[wrong.node].name())
        ));
        words.join(" ")
    }
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok();
    let number = number.filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("write a number from 0 up, such as 0.01")
}
