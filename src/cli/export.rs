//! `manikin export`.

use std::path::PathBuf;

use manikin::format::LoadOptions;
use manikin::format::export::{self, EXTENSIONS, ExportOptions};
use manikin::{Direction, Frames};

use crate::cli::batch::{Outcome, OutputArgs, Task};
use crate::cli::console::{Console, Terminal};
use crate::cli::failure::Failure;
use crate::cli::input::{Request, positive};
use crate::cli::posing::{PoseArgs, SceneArgs};

const EXAMPLES: &str = "\
The extension of OUT picks the format: glb (a folder's default), bvh, npz, csv or toml;
html, for a page that plays it; svg or dot, for a diagram of the tree; or urdf, for xacro.

Examples:
  manikin export demo:robot -o mine.toml
  manikin export demo:robot -o tree.svg
  manikin export take.bvh -o take.glb --scale 0.01
  manikin export take.bvh -o take.html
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
    #[command(flatten)]
    writing: ExportArgs,
    #[command(flatten)]
    input: SceneArgs,
}

#[derive(clap::Args)]
pub struct ExportArgs {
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
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Layout {
    Named,
    Bare,
}

/// Where the contents of an exported file come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// The scene.
    Save,
    /// The text of the one file that was read, with its comments, if that is a rig. Otherwise the scene.
    CopyRig,
    /// The text of a xacro file.
    ExpandXacro,
}

/// Every extension that is written.
pub fn extensions() -> Vec<&'static str> {
    // A build without the viewer knows html too, to say how to get it.
    let mut extensions = [EXTENSIONS, &["html", "urdf"]].concat();
    extensions.dedup();
    extensions
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments {
        destination,
        writing,
        input,
    } = arguments;
    let request = input.request();
    let extension = destination.extension(&request, &extensions())?;
    let (options, method) = writing.plan(&extension, &request, &input.posing)?;
    if method == Method::ExpandXacro {
        return destination.run_on_files(&request, "urdf", |files, output| {
            let file = xacro_among(files)?;
            Terminal.write(output, &mut |_| {
                export::expand_xacro(file, output, &request.options)
            })?;
            Ok(Outcome::Written)
        });
    }
    destination.run(&request, &input.posing, &extension, false, |task| {
        let Task {
            scene,
            files,
            output,
            ..
        } = task;
        scene.select(options.frames.unwrap_or(Frames::ALL))?;
        Terminal.write(output, &mut |watch| match &files[..] {
            [rig] if method == Method::CopyRig && export::copy_rig(rig, output)? => Ok(Vec::new()),
            _ => export::save(scene, output, &options, watch),
        })?;
        Ok(Outcome::Written)
    })
}

pub fn xacro_among(files: &[PathBuf]) -> Result<&PathBuf, Failure> {
    match files {
        [file] => Ok(file),
        _ => Err(Failure::refused(
            "a URDF is written from one xacro file; name only that",
        )),
    }
}

impl ExportArgs {
    /// How to write a file with this `extension`, if the flags suit it.
    pub fn plan(
        &self,
        extension: &str,
        request: &Request,
        posing: &PoseArgs,
    ) -> Result<(ExportOptions, Method), Failure> {
        let usage = |message: &str| Err(Failure::Usage(message.to_owned()));
        if self.scale.is_some() && !export::can_scale(extension) {
            let scalable = EXTENSIONS.iter().filter(|known| export::can_scale(known));
            let scalable = Vec::from_iter(scalable.copied()).join(", ");
            return usage(&format!(
                "--scale is for {scalable}; leave it out for {extension}"
            ));
        }
        let mut options = ExportOptions::default();
        options.frames = self.frames.or(posing.frames());
        options.fps = self.fps;
        options.scale = self.scale;
        options.to_up = self.to_up;
        options.bare = self.layout == Layout::Bare;
        let asks_for_motion = options != ExportOptions::default()
            || posing.changes_anything()
            || request.makes_clips();
        // Only these flags for reading leave a rig as it is written.
        let mut neutral = LoadOptions::default();
        neutral.packages.clone_from(&request.options.packages);
        neutral.overlaid = request.options.overlaid;
        let method = match extension {
            _ if asks_for_motion && export::is_diagram(extension) => {
                return usage(
                    "a diagram shows the whole tree, and no pose or motion; leave out the flags for those",
                );
            }
            "urdf" if asks_for_motion => {
                return usage("a URDF holds no pose or motion; leave out the flags for those");
            }
            "urdf" => Method::ExpandXacro,
            // A page is not told where the packages are.
            "html" if !asks_for_motion && request.options == LoadOptions::default() => {
                Method::CopyRig
            }
            "toml" if !asks_for_motion && request.options == neutral => Method::CopyRig,
            _ => Method::Save,
        };
        Ok((options, method))
    }
}
