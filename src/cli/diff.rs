//! `manikin diff`: compares a figure with another, with another motion, or with a program's matrices.

mod json;
mod text;

use std::path::PathBuf;

use manikin::check::diff::{self, Options, Report, WrongNode};
use manikin::format::{self, Other};
use manikin::{Frames, Scene};

use crate::failure::{Failure, print_if_read, warn};
use crate::input::{Request, note};
use crate::posing::SceneArgs;
use crate::shell::{self, quoted};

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
    against: Vec<PathBuf>,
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: SceneArgs,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (request, posing) = (arguments.input.request(), &arguments.input.posing);
    let mut loaded = request.load()?;
    posing.apply(&mut loaded.scene)?;
    let scene = &loaded.scene;

    let mut options = Options::default();
    options.tolerance = arguments.tolerance;
    options.angle_tolerance = arguments.angle_tolerance;
    options.frames = arguments.frames.or(posing.frames());
    options.partial = arguments.partial;
    for pattern in &arguments.node {
        options.nodes.extend(scene.figure().find_nodes(pattern)?);
    }

    let mut reading = request.options.clone();
    let other = reading.take_arguments(&arguments.against);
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
            warn(&loaded.warnings);
            note(&loaded.notes);
            posing.apply_to_other(&mut loaded.scene, is_motion, posing.moment(scene)?)?;
            options.delay = delay;
            diff::scenes(scene, &loaded.scene, &options)?
        }
        _ => return Err(Failure::refused("this kind of file cannot be compared")),
    };
    print_report(&report, scene, &request, arguments)?;
    if report.agrees {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn print_report(
    report: &Report,
    scene: &Scene,
    request: &Request,
    arguments: &Arguments,
) -> Result<(), Failure> {
    let wrong = report.first_wrong.as_ref();
    let trace = wrong.map(|wrong| trace_command(wrong, scene, request, arguments));
    let trace = trace.unwrap_or_default();
    print_if_read(|out| {
        if arguments.json {
            crate::json::write_line(out, &json::report(report, scene.figure(), &trace))
        } else {
            let lines = text::lines(report, scene, &trace, arguments.partial);
            (lines.iter()).try_for_each(|line| Ok(writeln!(out, "{}", crate::text::escaped(line))?))
        }
    })
}

/// The command that shows the calls of the wrong node, in the same pose.
fn trace_command(
    wrong: &WrongNode,
    scene: &Scene,
    request: &Request,
    arguments: &Arguments,
) -> String {
    let mut words = vec![shell::command(
        "manikin trace",
        &request.files,
        &request.options,
    )];
    words.extend(arguments.input.posing.flags());
    if scene.clip().is_some() {
        words.push(if text::is_between_frames(wrong, scene) {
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

fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok();
    let number = number.filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("write a number from 0 up, such as 0.01")
}
