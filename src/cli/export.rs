//! `manikin export`.

use manikin::Frames;
use manikin::format::export::{self, EXTENSIONS, ExportOptions};

use crate::batch::{Destination, Outcome, Task};
use crate::failure::{Failure, warn};
use crate::input::positive;
use crate::posing::Subject;
use crate::progress::watched;

const EXAMPLES: &str = "\
The extension of OUT picks the format: glb (a folder's default), bvh, csv or toml.

Examples:
  manikin export demo:robot -o mine.toml
  manikin export take.bvh -o take.glb --scale 0.01
  manikin export take.bvh -o short.bvh --frames 10-99 --fps 30
  manikin export takes -o tables --format csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    /// Only these frames: 10-99, 0-99x5 (every fifth) or all [default: all]
    #[arg(
        long,
        value_name = "RANGE", conflicts_with_all = ["frame", "time"],
        help_heading = "Writing"
    )]
    frames: Option<Frames>,
    /// Resample at this many frames a second, at the same speed
    #[arg(long, value_parser = positive, help_heading = "Writing")]
    fps: Option<f64>,
    /// Multiply all lengths, in glb and bvh: 0.01 takes centimetres to metres
    #[arg(long, value_name = "FACTOR", value_parser = positive, help_heading = "Writing")]
    scale: Option<f64>,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments {
        destination,
        subject,
        ..
    } = arguments;
    let extension = destination.extension(subject, EXTENSIONS)?;
    if arguments.scale.is_some() && matches!(extension.as_str(), "csv" | "toml") {
        let message = format!("--scale is for glb and bvh; leave it out for {extension}");
        return Err(Failure::Usage(message));
    }
    let mut options = ExportOptions::default();
    options.frames = arguments.frames.or(subject.posing.frames());
    options.fps = arguments.fps;
    options.scale = arguments.scale;
    let reading = subject.reading.options();
    let keeps_text = extension == "toml"
        && options.frames.is_none()
        && options.fps.is_none()
        && !subject.posing.changes_anything()
        && (reading.up.is_none() && reading.source_fps.is_none() && reading.angles.is_none());

    destination.run(subject, &extension, false, |task| {
        let Task {
            scene,
            files,
            output,
            ..
        } = task;
        scene.select(options.frames.unwrap_or(Frames::ALL))?;
        let warnings = watched(output, |watch| match files {
            [rig] if keeps_text && export::copy_rig(rig, output)? => Ok(Vec::new()),
            _ => export::save(scene, output, &options, watch),
        })?;
        warn(&warnings);
        Ok(Outcome::Written)
    })
}
