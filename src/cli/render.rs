//! `manikin render`: pictures and films, with no display.

use std::io::IsTerminal;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use manikin::film::{self, EXTENSIONS, FilmOptions};
use manikin::render::Renderer;
use manikin::{DrawList, FrameRange, Frames, Scene, Shot};

use crate::cli::batch::{Outcome, OutputArgs, Task};
use crate::cli::console::{Console, Terminal};
use crate::cli::failure::Failure;
use crate::cli::input::positive;
use crate::cli::posing::SceneArgs;
use crate::cli::threads::at_once;
use crate::cli::viewing::{self, ViewArgs};

const PICTURE_SIZE: [u32; 2] = [1280, 720];
const GIF_SIZE: [u32; 2] = [640, 480];

const EXAMPLES: &str = "\
The extension of OUT picks the format: png, gif (a folder's default) or mp4. With --frames, or with
#### or %04d in its name, a PNG becomes a numbered file for each frame.

Examples:
  manikin render demo:robot -o walk.gif
  manikin render take.bvh -o pose.png --frame 20 --view side --transparent
  manikin render take.bvh -o figure.png --strobe 8 --background white
  manikin render truth.bvh ours.bvh -o video.mp4 --caption 'Ground truth' --caption Ours
  manikin render robot.urdf -o robot.mp4 --turntable
  manikin render take.bvh -o 'frames/####.png' --frames 0-9
  manikin render takes -o films --format mp4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    destination: OutputArgs,
    #[command(flatten)]
    filming: FilmArgs,
    #[command(flatten)]
    input: SceneArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filming")]
pub struct FilmArgs {
    /// The width and the height in pixels [default: 1280x720; 640x480 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = viewing::size)]
    size: Option<[u32; 2]>,
    /// Only these frames: 10-99, 0-99x5 (every fifth) or all [default: all, in a film]
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["frame", "time"])]
    pub frames: Option<Frames>,
    /// The frame rate of a GIF or an MP4; the playback speed does not change
    #[arg(long, value_parser = positive)]
    fps: Option<f64>,
    /// Orbit the figure once; with --frame, orbit that one pose
    #[arg(long)]
    turntable: bool,
    /// Put N poses in one PNG, the earliest faintest
    #[arg(long, value_name = "N", conflicts_with_all = ["turntable", "fps", "frame", "time"], value_parser = clap::value_parser!(u32).range(1..=200))]
    strobe: Option<u32>,
    /// Leave out the background and the floor, in a PNG or a GIF
    #[arg(long, conflicts_with = "background")]
    transparent: bool,
    /// Show compared figures in panels of equal size, each with its name as a caption
    #[arg(long)]
    panels: bool,
    /// A caption for the next panel; repeatable; implies --panels
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Vec<String>,
    /// Draw on this graphics device, counted from 0, and say its name [default: the first that works]
    #[arg(long, value_name = "N")]
    pub device: Option<usize>,
    #[command(flatten)]
    viewing: ViewArgs,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments {
        destination,
        filming,
        input,
    } = arguments;
    let mut request = input.request();
    request.options.physics = filming.viewing.needs_physics();
    let extension = destination.extension(&request, EXTENSIONS)?;
    filming.check(&extension)?;

    let numbers_files = extension == "png" && filming.is_a_film();
    let shot_of = |task: &Task| filming.shot(&task.scene, &extension, &Terminal);
    // Starting OpenGL takes longer than reading most figures, so both are done at once.
    let (renderer, single) = at_once(
        || filming.open_renderer(),
        || {
            let task = destination.single_task(&request, &input.posing)?;
            task.map(|task| shot_of(&task).map(|shot| (shot, task)))
                .transpose()
        },
    )?;
    // The system frees its memory at the exit, sooner than the driver would.
    let mut renderer = ManuallyDrop::new(renderer?);
    filming.name_device(&renderer, &Terminal);

    let frames = filming.frames.or(input.posing.frames());
    let mut write = |shot: &Shot, task: &Task| {
        filming.write(&mut renderer, shot, task, &extension, frames, &Terminal)
    };
    match single? {
        Some((shot, task)) => write(&shot, &task).map(drop),
        None => destination.run(&request, &input.posing, &extension, numbers_files, |task| {
            write(&shot_of(task)?, task)
        }),
    }
}

impl FilmArgs {
    pub fn open_renderer(&self) -> Result<Renderer, Failure> {
        (self.device.map_or_else(Renderer::new, Renderer::on_device)).map_err(Failure::refused)
    }

    pub fn name_device(&self, renderer: &Renderer, console: &dyn Console) {
        let name = renderer.device_name();
        if let Some(failure) = renderer.passed_over() {
            let cause = failure.cause();
            console.warn(&format!(
                "a graphics device failed: {cause}; drawing with {name}"
            ));
        } else if self.device.is_some() || std::io::stderr().is_terminal() {
            console.remark(&format!("drawing with {name}"));
        }
    }

    pub fn shot(
        &self,
        scene: &Scene,
        extension: &str,
        console: &dyn Console,
    ) -> Result<Shot, Failure> {
        let mut view = self.viewing.view();
        view.transparent = self.transparent;
        let usual_size = if extension == "gif" {
            GIF_SIZE
        } else {
            PICTURE_SIZE
        };
        // A GIF has no partial transparency, so it cannot show a shadow on a transparent
        // background.
        view.shadows &= !(self.transparent && extension == "gif");
        let shot = Shot::new(scene.clone(), view, self.size.unwrap_or(usual_size))?;
        if self.viewing.needs_physics() && !shot.shows_physics() {
            console.warn("the figure has no collision shapes or inertia to show");
        }
        if !self.panels && self.caption.is_empty() {
            return Ok(shot);
        }
        (shot.in_panels(&self.caption)).map_err(|error| Failure::Usage(error.to_string()))
    }

    pub fn check(&self, extension: &str) -> Result<(), Failure> {
        let message = match extension {
            "gif" | "mp4" if self.strobe.is_some() => "--strobe makes one still; write a PNG",
            "mp4" if self.transparent => {
                "an MP4 cannot be transparent; write numbered PNGs or a GIF"
            }
            "png" if self.fps.is_some() => {
                "--fps is for GIF and MP4; for a PNG of every fourth frame, write --frames allx4"
            }
            _ => return Ok(()),
        };
        Err(Failure::Usage(message.to_owned()))
    }

    pub fn is_a_film(&self) -> bool {
        self.strobe.is_none() && (self.frames.is_some() || self.turntable)
    }

    /// One picture of `range`: the strobe if one is asked for, and otherwise its first frame.
    pub fn still(&self, shot: &Shot, range: FrameRange) -> DrawList {
        match self.strobe {
            Some(poses) => shot.strobe(range, poses),
            None => shot.draw_list(range.start(shot.scene().fps())),
        }
    }

    pub fn write(
        &self,
        renderer: &mut Renderer,
        shot: &Shot,
        task: &Task,
        extension: &str,
        frames: Option<Frames>,
        console: &dyn Console,
    ) -> Result<Outcome, Failure> {
        let range = task.scene.select(frames.unwrap_or(Frames::ALL))?;
        let mut film = |path: &Path, frames| {
            let mut options = FilmOptions::default();
            (options.frames, options.fps, options.turntable) = (frames, self.fps, self.turntable);
            console.write(path, &mut |watch| {
                film::save(renderer, shot, path, &options, watch)
            })
        };
        if extension != "png" {
            film(task.output, frames)?;
        } else if let Some(pattern) = self.pattern(task).filter(|_| self.strobe.is_none()) {
            // A turntable may have more pictures than the clip has frames, so it is never skipped.
            let files = range
                .iter()
                .filter_map(|frame| Some((frame, film::numbered(&pattern, frame)?)));
            let done = task.frames_done(files, !self.turntable)?;
            if done.is_empty() {
                film(&pattern, frames)?;
            } else if done.len() as u64 == range.count() {
                return Ok(Outcome::Skipped);
            } else {
                for frame in range.iter().filter(|frame| !done.contains(frame)) {
                    film(&pattern, Some(frame.into()))?;
                }
            }
        } else {
            let picture = (renderer.render(&self.still(shot, range))).map_err(Failure::refused)?;
            console.write(task.output, &mut |_| {
                film::write_png(&picture, task.output).map(|()| Vec::new())
            })?;
        }
        Ok(Outcome::Written)
    }

    /// The name of the numbered PNGs, unless one picture is asked for.
    fn pattern(&self, task: &Task) -> Option<PathBuf> {
        let output = task.output;
        // In a batch the name comes from an input, so a `#` or a `%d` in it is only text.
        if !task.is_in_batch() && film::numbered(output, 0).is_some() {
            return Some(output.to_owned());
        }
        let mut name = output.file_stem()?.to_owned();
        name.push("_####.");
        name.push(output.extension()?);
        self.is_a_film().then(|| output.with_file_name(name))
    }
}
