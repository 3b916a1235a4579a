//! The arguments that say which files to read, and how.

use std::path::PathBuf;

use manikin::format::{self, LoadOptions, Loaded, QuaternionOrder};
use manikin::{AngleUnit, Direction, Edit};

use crate::cli::console::{Console, Terminal};
use crate::cli::failure::Failure;
use crate::cli::motion::MotionArgs;
use crate::cli::progress::retargeting_bar;

pub const FILES_HELP: &str = "rig.toml, take.bvh, skeleton.asf motion.amc, hero.glb, .vrm or .fbx, amass.npz, body.npz amass.npz, joints.npy, \
    robot.urdf, robot.xacro name:=value or model.xml (MJCF); \
    any of them with a motion: moves.csv, .npy, .npz or .mcap; demo:NAME; or - for standard input. Several figures are compared";

/// The flags that supply or override what files store.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct LoadArgs {
    /// Which way is up: x, y, z, -x, -y or -z [default: the file's, or a guess]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    up: Option<Direction>,
    /// The frame rate of recorded motion [default: the file's; 120 for AMC]
    #[arg(long, value_name = "FPS", value_parser = positive)]
    source_fps: Option<f64>,
    /// The unit of a table's angles [default: radians for a robot, else degrees]
    #[arg(long, value_name = "UNIT")]
    angles: Option<Angles>,
    /// What each column of a motion is: a joint, time, base_x..., or _ to skip it
    #[arg(
        long,
        value_name = "A,B,_,C",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    columns: Vec<String>,
    /// The order of a quaternion in columns that have no names [default: a guess]
    #[arg(long, value_name = "ORDER")]
    quaternion: Option<Order>,
    /// Where package://NAME and $(find NAME) are; repeatable
    #[arg(long, value_name = "NAME=DIR", value_parser = package)]
    package: Vec<(String, PathBuf)>,
    /// Which way is up in a robot's glTF meshes: y, as the format says, or z [default: y]
    #[arg(long, value_name = "AXIS", value_parser = mesh_up)]
    mesh_up: Option<Direction>,
    /// Put several figures, or one figure with several motions, in one place
    #[arg(long)]
    overlaid: bool,
    #[command(flatten)]
    motion: MotionArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Angles {
    #[value(alias = "deg")]
    Degrees,
    #[value(alias = "rad")]
    Radians,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    Xyzw,
    Wxyz,
}

/// The files that were named, and how to read them.
#[derive(Clone, Default)]
pub struct Request {
    pub files: Vec<PathBuf>,
    pub options: LoadOptions,
}

impl Request {
    pub fn joins_clips(&self) -> bool {
        (self.options.edits.iter()).any(|edit| matches!(edit, Edit::Join { .. }))
    }

    /// Whether it asks for a motion or for edits.
    pub fn makes_clips(&self) -> bool {
        !(self.options.motion.is_empty() && self.options.edits.is_empty())
    }

    /// The files of the figures, and then those of the motions that they are given.
    pub fn all_files(&self) -> Vec<PathBuf> {
        [&self.files[..], &self.options.motion].concat()
    }

    /// Reads the files, and prints their warnings and notes.
    pub fn load(&self) -> Result<Loaded, Failure> {
        let loaded = format::load_watched(&self.files, &self.options, retargeting_bar())?;
        Terminal.report(&loaded.warnings, &loaded.notes);
        Ok(loaded)
    }
}

impl LoadArgs {
    /// `words` are the files, with any `name:=value` among them.
    pub fn request(&self, words: &[PathBuf]) -> Request {
        let mut options = LoadOptions::default();
        options.up = self.up;
        options.source_fps = self.source_fps;
        options.angles = self.angles.map(|angles| match angles {
            Angles::Degrees => AngleUnit::Degrees,
            Angles::Radians => AngleUnit::Radians,
        });
        options.packages.clone_from(&self.package);
        options.overlaid = self.overlaid;
        options.mesh_up = self.mesh_up;
        options.columns = self
            .columns
            .iter()
            .map(|name| name.trim().to_owned())
            .collect();
        options.quaternion = self.quaternion.map(|order| match order {
            Order::Xyzw => QuaternionOrder::Xyzw,
            Order::Wxyz => QuaternionOrder::Wxyz,
        });
        self.motion.apply(&mut options);
        Request {
            files: options.take_arguments(words),
            options,
        }
    }
}

pub fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("write a number above 0")
}

fn mesh_up(text: &str) -> Result<Direction, &'static str> {
    let axis = text
        .parse()
        .ok()
        .filter(|axis| matches!(axis, Direction::Y | Direction::Z));
    axis.ok_or("write y or z")
}

fn package(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, folder) = text
        .split_once('=')
        .ok_or("write it as NAME=DIR, such as my_robot=./my_robot")?;
    Ok((name.to_owned(), folder.into()))
}
