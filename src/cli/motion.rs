//! The flags that make new clips: another figure's motion, and edits.

use std::path::PathBuf;

use manikin::Edit;
use manikin::format::LoadOptions;

use crate::cli::text::seconds;

#[derive(clap::Args)]
#[command(next_help_heading = "Retargeting and editing")]
pub struct MotionArgs {
    /// Play the motion of other figures on this one: takes, or a folder of them. Name the figure first
    #[arg(long, value_name = "FILES", num_args = 1..)]
    motion: Vec<PathBuf>,
    /// Correct a pair of joints that `info` shows; with no SOURCE the joint keeps still; repeatable
    #[arg(long = "match", value_name = "TARGET=SOURCE", requires = "motion", value_parser = pair, allow_hyphen_values = true)]
    matches: Vec<(String, Option<String>)>,
    /// Play these clips in turn, each from where the last one ended
    #[arg(
        long,
        value_name = "CLIP,CLIP",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    join: Vec<String>,
    /// The seconds for which joined clips fade into each other
    #[arg(long, value_name = "S", default_value_t = Edit::USUAL_BLEND, requires = "join", value_parser = seconds, allow_negative_numbers = true)]
    blend: f64,
    /// Hold each foot still while it bears weight
    #[arg(long)]
    lock_feet: bool,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
    /// Take out the travel over the floor
    #[arg(long)]
    in_place: bool,
    /// Find the best cycle, close it and repeat it
    #[arg(long = "loop")]
    looped: bool,
}

impl MotionArgs {
    pub fn apply(&self, options: &mut LoadOptions) {
        options.motion.clone_from(&self.motion);
        options.matches.clone_from(&self.matches);
        let join = Edit::Join {
            clips: self.join.clone(),
            blend: self.blend,
        };
        let edits = [
            (!self.join.is_empty(), join),
            (self.lock_feet, Edit::LockFeet),
            (self.mirror, Edit::Mirror),
            (self.looped, Edit::Loop),
            (self.in_place, Edit::InPlace),
        ];
        let asked = edits.into_iter().filter(|(is_asked, _)| *is_asked);
        options.edits = asked.map(|(_, edit)| edit).collect();
    }
}

fn pair(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (target, source) = text
        .split_once('=')
        .ok_or("write it as TARGET=SOURCE, such as calf.l=LeftLeg")?;
    Ok((
        target.to_owned(),
        (!source.is_empty()).then(|| source.to_owned()),
    ))
}
