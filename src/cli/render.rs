//! `manikin render`: pictures and films, with no display.

use std::path::{Path, PathBuf};

use manikin::film::{self, EXTENSIONS, FilmOptions};
use manikin::render::Renderer;
use manikin::{Frames, Shot};

use crate::batch::{Destination, Outcome, Task};
use crate::failure::{Failure, warn};
use crate::input::positive;
use crate::looking::{self, Looking};
use crate::posing::Subject;
use crate::progress::watched;

const PICTURE_SIZE: [u32; 2] = [1280, 720];
const GIF_SIZE: [u32; 2] = [640, 480];

const EXAMPLES: &str = "\
The extension of OUT picks the format: png, gif (a folder's default) or mp4. With --frames, or with
#### or %04d in its name, a PNG becomes a numbered file for each frame.

Examples:
  manikin render demo:robot -o walk.gif
  manikin render take.bvh -o pose.png --frame 20 --view side --transparent
  manikin render take.bvh -o figure.png --strobe 8 --background white
  manikin render robot.urdf -o robot.mp4 --turntable
  manikin render take.bvh -o 'frames/####.png' --frames 0-9
  manikin render takes -o films --format mp4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    filming: Filming,
    #[command(flatten)]
    looking: Looking,
    #[command(flatten)]
    subject: Subject,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filming")]
struct Filming {
    /// The width and the height in pixels [default: 1280x720; 640x480 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = looking::size)]
    size: Option<[u32; 2]>,
    /// Only these frames: 10-99, 0-99x5 (every fifth) or all [default: all, in a film]
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["frame", "time"])]
    frames: Option<Frames>,
    /// Pictures a second in a GIF or an MP4; the speed stays true
    #[arg(long, value_parser = positive)]
    fps: Option<f64>,
    /// Go round the figure once; with --frame, round that one pose
    #[arg(long)]
    turntable: bool,
    /// Put N poses in one PNG, the earliest faintest
    #[arg(long, value_name = "N", conflicts_with_all = ["turntable", "fps", "frame", "time"], value_parser = clap::value_parser!(u32).range(1..=200))]
    strobe: Option<u32>,
    /// Leave out the background and the floor, in a PNG or a GIF
    #[arg(long, conflicts_with = "background")]
    transparent: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments {
        destination,
        filming,
        subject,
        ..
    } = arguments;
    let extension = destination.extension(subject, EXTENSIONS)?;
    filming.check(&extension)?;
    let mut renderer = Renderer::new().map_err(Failure::refused)?;
    let numbers_files = extension == "png" && filming.is_a_film();
    destination.run(subject, &extension, numbers_files, |task| {
        let mut view = arguments.looking.view();
        view.transparent = filming.transparent;
        let usual_size = if extension == "gif" {
            GIF_SIZE
        } else {
            PICTURE_SIZE
        };
        // A GIF has no half-clear pixels, in which to keep a shadow.
        view.shadows &= !(filming.transparent && extension == "gif");
        let shot = Shot::new(task.scene.clone(), view, filming.size.unwrap_or(usual_size))?;

        let frames = filming.frames.or(subject.posing.frames());
        match extension.as_str() {
            "png" => filming.write_pngs(&mut renderer, &shot, task, frames),
            _ => filming.write_film(&mut renderer, &shot, task.output, frames),
        }
    })
}

impl Filming {
    fn check(&self, extension: &str) -> Result<(), Failure> {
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

    fn is_a_film(&self) -> bool {
        self.strobe.is_none() && (self.frames.is_some() || self.turntable)
    }

    fn write_pngs(
        &self,
        renderer: &mut Renderer,
        shot: &Shot,
        task: &Task,
        frames: Option<Frames>,
    ) -> Result<Outcome, Failure> {
        let range = task.scene.select(frames.unwrap_or(Frames::ALL))?;
        let list = match (self.strobe, self.pattern(task.output)) {
            (Some(poses), _) => shot.strobe(range, poses),
            (None, None) => shot.draw_list(range.start(task.scene.fps())),
            (None, Some(pattern)) => {
                let mut files = range
                    .iter()
                    .filter_map(|frame| film::numbered(&pattern, frame));
                if !self.turntable && files.all(|file| task.has_done(&file)) {
                    return Ok(Outcome::Skipped);
                }
                return self.write_film(renderer, shot, &pattern, frames);
            }
        };
        let picture = renderer.render(&list).map_err(Failure::refused)?;
        watched(task.output, |_| film::write_png(&picture, task.output))?;
        Ok(Outcome::Written)
    }

    /// The name of the numbered PNGs, unless one picture is asked for.
    fn pattern(&self, output: &Path) -> Option<PathBuf> {
        if film::numbered(output, 0).is_some() {
            return Some(output.to_owned());
        }
        let mut name = output.file_stem()?.to_owned();
        name.push("_####.");
        name.push(output.extension()?);
        self.is_a_film().then(|| output.with_file_name(name))
    }

    fn write_film(
        &self,
        renderer: &mut Renderer,
        shot: &Shot,
        path: &Path,
        frames: Option<Frames>,
    ) -> Result<Outcome, Failure> {
        shot.scene().select(frames.unwrap_or(Frames::ALL))?;
        let mut options = FilmOptions::default();
        (options.frames, options.fps, options.turntable) = (frames, self.fps, self.turntable);
        warn(&watched(path, |watch| {
            film::save(renderer, shot, path, &options, watch)
        })?);
        Ok(Outcome::Written)
    }
}
