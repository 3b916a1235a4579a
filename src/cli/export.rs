//! `manikin export`.

use manikin::format::LoadOptions;
use manikin::format::export::{self, EXTENSIONS, ExportOptions};
use manikin::{Direction, Frames};

use crate::batch::{Outcome, OutputArgs, Task};
use crate::failure::{Failure, warn};
use crate::input::{Request, positive};
use crate::posing::SceneArgs;
use crate::progress::with_progress;

const EXAMPLES: &str = "\
The extension of OUT picks the format: glb (a folder's default), bvh, npz, csv or toml;
svg or dot, for a diagram of the tree; or urdf, for xacro.

Examples:
  manikin export demo:robot -o mine.toml
  manikin export demo:robot -o tree.svg
  manikin export take.bvh -o take.glb --scale 0.01
  manikin export take.bvh -o short.bvh --frames 10-99 --fps 30
  manikin export dance.fbx -o dance.npz --to-up z
  manikin export arm.urdf.xacro prefix:=left_ -o arm.urdf
  manikin export g1.urdf --motion dance.bvh -o dance.csv --layout bare
  manikin export hero.glb --motion takes -o heroes
  manikin export takes -o tables --format csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    destination: OutputArgs,
    /// Only these frames: 10-99, 0-99x5 (every fifth) or all [default: all]
    #[arg(
        long,
        value_name = "RANGE", conflicts_with_all = ["frame", "time"],
        help_heading = "Writing"
    )]
    frames: Option<Frames>,
    /// Resample at this frame rate, at the same playback speed
    #[arg(long, value_parser = positive, help_heading = "Writing")]
    fps: Option<f64>,
    /// Multiply all lengths, in glb, bvh and npz: 0.01 converts centimetres to metres
    #[arg(long, value_name = "FACTOR", value_parser = positive, help_heading = "Writing")]
    scale: Option<f64>,
    /// Turn the figure and its motion so that this axis is up, such as y or z
    #[arg(
        long,
        value_name = "AXIS",
        allow_hyphen_values = true,
        help_heading = "Writing"
    )]
    to_up: Option<Direction>,
    /// The columns of a csv: named, or bare, with no header or times: xyz, xyzw, then the joints in the file's order
    #[arg(long, default_value = "named", help_heading = "Writing")]
    layout: Layout,
    #[command(flatten)]
    input: SceneArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Layout {
    Named,
    Bare,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments {
        destination, input, ..
    } = arguments;
    let request = input.request();
    let extension = destination.extension(&request, &[EXTENSIONS, &["urdf"]].concat())?;
    if arguments.scale.is_some() && !export::can_scale(&extension) {
        let scalable: Vec<&str> = EXTENSIONS
            .iter()
            .copied()
            .filter(|known| export::can_scale(known))
            .collect();
        let message = format!(
            "--scale is for {}; leave it out for {extension}",
            scalable.join(", ")
        );
        return Err(Failure::Usage(message));
    }
    let mut options = ExportOptions::default();
    options.frames = arguments.frames.or(input.posing.frames());
    options.fps = arguments.fps;
    options.scale = arguments.scale;
    options.to_up = arguments.to_up;
    options.bare = arguments.layout == Layout::Bare;
    if export::is_diagram(&extension) && asks_for_motion(arguments, &request, &options) {
        return Err(Failure::Usage(
            "a diagram shows the whole tree, and no pose or motion; leave out the flags for those"
                .to_owned(),
        ));
    }
    if extension == "urdf" {
        return expand(arguments, &request, &options);
    }
    // Only these flags for reading leave a rig as it is written.
    let mut neutral = LoadOptions::default();
    neutral.packages.clone_from(&request.options.packages);
    neutral.overlaid = request.options.overlaid;
    let keeps_text = extension == "toml"
        && options.frames.is_none()
        && options.fps.is_none()
        && options.to_up.is_none()
        && !options.bare
        && !input.posing.changes_anything()
        && request.options == neutral;
    destination.run(&request, &input.posing, &extension, false, |task| {
        let Task {
            scene,
            files,
            output,
            ..
        } = task;
        scene.select(options.frames.unwrap_or(Frames::ALL))?;
        let warnings = with_progress(output, |watch| match &files[..] {
            [rig] if keeps_text && export::copy_rig(rig, output)? => Ok(Vec::new()),
            _ => export::save(scene, output, &options, watch),
        })?;
        warn(&warnings);
        Ok(Outcome::Written)
    })
}

/// Whether any flag poses the figure, makes a clip, or says how to write one.
fn asks_for_motion(arguments: &Arguments, request: &Request, options: &ExportOptions) -> bool {
    let makes_clips = !(request.options.motion.is_empty() && request.options.edits.is_empty());
    *options != ExportOptions::default() || arguments.input.posing.changes_anything() || makes_clips
}

/// Writes the URDF that xacro expands to.
fn expand(
    arguments: &Arguments,
    request: &Request,
    options: &ExportOptions,
) -> Result<(), Failure> {
    if asks_for_motion(arguments, request, options) {
        return Err(Failure::Usage(
            "a URDF holds no pose or motion; leave out the flags for those".to_owned(),
        ));
    }
    arguments
        .destination
        .run_on_files(request, "urdf", |files, output| {
            let [file] = files else {
                return Err(Failure::refused(
                    "a URDF is written from one xacro file; name only that",
                ));
            };
            warn(&with_progress(output, |_| {
                export::expand_xacro(file, output, &request.options)
            })?);
            Ok(Outcome::Written)
        })
}
