//! `manikin FILES`: the window.

use std::path::PathBuf;

use manikin::studio::Studio;

use crate::failure::{Failure, warn};
use crate::input::{FILES_HELP, Reading};
use crate::looking::{self, Looking};
use crate::posing::Posing;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[arg(default_value = "demo:robot", help = FILES_HELP)]
    files: Vec<PathBuf>,
    /// The window's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = looking::size)]
    size: [u32; 2],
    #[command(flatten)]
    posing: Posing,
    #[command(flatten)]
    looking: Looking,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut studio = Studio::open(&arguments.files, &arguments.reading.options())?;
    warn(studio.warnings());
    arguments.posing.apply(studio.scene_mut())?;
    if let Some(frame) = arguments.posing.frame {
        studio = studio.paused_at(frame);
    } else if let Some(seconds) = arguments.posing.time {
        studio = studio.paused_at_time(seconds);
    }
    studio
        .view(arguments.looking.view())
        .size(arguments.size)
        .run()
        .map_err(Failure::refused)
}
