//! `manikin render`: pictures and films, with no display.

use std::path::PathBuf;

use manikin::Shot;
use manikin::render::Renderer;

use crate::failure::Failure;
use crate::looking::{self, Looking};
use crate::posing::Subject;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The width and the height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = looking::size)]
    size: [u32; 2],
    #[command(flatten)]
    looking: Looking,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let scene = arguments.subject.scene()?;
    let seconds = arguments.subject.posing.frame.unwrap_or(0) as f64 / scene.fps();
    let shot = Shot::new(scene, arguments.looking.view(), arguments.size)?;
    let picture =
        Renderer::new().and_then(|mut renderer| renderer.render(&shot.draw_list(seconds)));
    Ok(manikin::film::write_png(
        &picture.map_err(Failure::refused)?,
        &arguments.output,
    )?)
}
