//! `manikin export`.

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_arguments: &Arguments) -> Result<(), Failure> {
    Err(Failure::refused("not built yet"))
}
