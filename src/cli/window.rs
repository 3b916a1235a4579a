//! `manikin FILES`: the window.

use std::path::PathBuf;

use manikin::studio::{Studio, StudioError};

use crate::failure::{Failure, warn};
use crate::input::{FILES_HELP, LoadArgs, Request, note};
use crate::posing::PoseArgs;
use crate::shell;
use crate::viewing::{self, ViewArgs};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(default_value = "demo:robot", help = FILES_HELP)]
    files: Vec<PathBuf>,
    /// The window's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = viewing::size)]
    size: [u32; 2],
    #[command(flatten)]
    posing: PoseArgs,
    #[command(flatten)]
    viewing: ViewArgs,
    #[command(flatten)]
    loading: LoadArgs,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Request { files, mut options } =
        (arguments.posing).with_clip(arguments.loading.request(&arguments.files));
    options.physics = arguments.viewing.needs_physics();
    let mut studio = Studio::open(&files, &options)?;
    warn(studio.warnings());
    note(studio.notes());
    arguments.posing.apply(studio.scene_mut())?;
    if let Some(frame) = arguments.posing.frame {
        studio = studio.paused_at(frame);
    } else if let Some(seconds) = arguments.posing.time {
        studio = studio.paused_at_time(seconds);
    }
    studio
        .view(arguments.viewing.view())
        .size(arguments.size)
        .run()
        .map_err(|error| match error {
            StudioError::NoDisplay(_) => {
                let render = shell::command("manikin render", &files, &options);
                Failure::refused(format!(
                    "{error}; to draw without a window: {render} -o picture.png"
                ))
            }
            _ => Failure::refused(error),
        })
}
