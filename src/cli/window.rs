//! `manikin FILES`: the window.

use std::path::PathBuf;

use manikin::studio::{Studio, StudioError};

use crate::cli::console::{Console, Terminal};
use crate::cli::failure::Failure;
use crate::cli::input::{FILES_HELP, LoadArgs, Request};
use crate::cli::posing::PoseArgs;
use crate::cli::shell;
use crate::cli::viewing::{self, ViewArgs};

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(default_value = "demo:robot", help = FILES_HELP)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    window: WindowArgs,
    #[command(flatten)]
    loading: LoadArgs,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct WindowArgs {
    /// The window's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = viewing::size)]
    size: [u32; 2],
    #[command(flatten)]
    posing: PoseArgs,
    #[command(flatten)]
    viewing: ViewArgs,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let window = &arguments.window;
    let Request { files, mut options } =
        (window.posing).with_clip(arguments.loading.request(&arguments.files));
    options.physics = window.viewing.needs_physics();
    let studio = Studio::open(&files, &options)?;
    Terminal.report(studio.warnings(), studio.notes());
    let render = shell::command("manikin render", &files, &options);
    window.open(studio, &format!("{render} -o picture.png"), &Terminal)
}

impl WindowArgs {
    /// Returns when the window is closed. `alternative` is what to suggest if there is no display.
    pub fn open(
        &self,
        mut studio: Studio,
        alternative: &str,
        console: &dyn Console,
    ) -> Result<(), Failure> {
        self.posing.apply(studio.scene_mut(), console)?;
        if let Some(frame) = self.posing.frame {
            studio = studio.paused_at(frame);
        } else if let Some(seconds) = self.posing.time {
            studio = studio.paused_at_time(seconds);
        }
        studio
            .view(self.viewing.view())
            .size(self.size)
            .run()
            .map_err(|error| match error {
                StudioError::NoDisplay(_) => {
                    Failure::refused(format!("{error}; to draw without a window: {alternative}"))
                }
                _ => Failure::refused(error),
            })
    }
}
