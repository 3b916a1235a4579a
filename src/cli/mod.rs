//! The `manikin` command: arguments in, text and an exit code out.
//!
//! Results go to stdout, and warnings and progress to stderr. The exit code is 0 for success, 1 for
//! refused input and 2 for a usage error. It uses only the library's public interface.

pub mod batch;
pub mod check;
pub mod console;
pub mod diff;
pub mod export;
pub mod failure;
pub mod info;
pub mod input;
pub mod json;
mod matrices;
mod motion;
pub mod posing;
mod progress;
pub mod render;
pub mod selection;
mod shell;
mod text;
pub mod threads;
pub mod trace;
mod viewing;
pub mod window;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use failure::Failure;

const EXAMPLES: &str = "\
Examples:
  manikin                                  a robot walks; the arrow keys step it
  manikin take.bvh                         play a motion capture
  manikin robot.urdf moves.csv             play a table on a robot
  manikin robot.urdf run.mcap              play a ROS 2 log
  manikin arm.urdf.xacro prefix:=left_     expand xacro, with an argument
  manikin take.bvh other.bvh               compare two takes
  manikin matrices demo:arm --set elbow.rx=-45
  manikin trace demo:arm --node wrist
  manikin render demo:robot -o walk.gif
  manikin export take.bvh -o take.glb
  manikin diff demo:arm --against homework.txt
  manikin check takes";

/// Show, pose and animate jointed figures: rigs, motion captures and robots.
///
/// Without a command it opens the window.
#[derive(Parser)]
#[command(name = "manikin", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Describe the tree, its channels and limits, and the clips
    Info(info::Arguments),
    /// Print world matrices as JSON Lines, or positions and rotations as CSV
    Matrices(matrices::Arguments),
    /// Print every stack call of one frame
    Trace(trace::Arguments),
    /// Draw a picture or a film: png, gif or mp4. Needs no display
    Render(render::Arguments),
    /// Write a figure and its motion as toml, glb, bvh, npz or csv; its tree as svg or dot; or xacro as urdf
    Export(export::Arguments),
    /// Find faults in files or whole folders
    Check(check::Arguments),
    /// Compare with another figure or motion, or with your own program's matrices, and say why they differ
    Diff(diff::Arguments),
    /// Print the script that completes manikin's arguments in a shell
    #[command(
        after_help = "Example:\n  manikin completions bash > ~/.local/share/bash-completion/completions/manikin"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs a command line, which starts with the program's name, and returns the exit code.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    run(Arguments::parse_from(words)).map_or_else(Failure::report, |()| 0)
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    match arguments.command {
        None => window::run(&arguments.window),
        Some(Command::Info(arguments)) => info::run(&arguments),
        Some(Command::Matrices(arguments)) => matrices::run(&arguments),
        Some(Command::Trace(arguments)) => trace::run(&arguments),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Export(arguments)) => export::run(&arguments),
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Diff(arguments)) => diff::run(&arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "manikin", &mut script);
            failure::print(|out| Ok(out.write_all(&script)?))
        }
    }
}
