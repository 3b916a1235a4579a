//! Parses the command's flags, and words any error for the keywords that they were made from.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, Command, FromArgMatches};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::cli::posing::PoseArgs;

/// Some flags, and the posing flags that they go with.
#[derive(Args)]
pub struct Posed<T: Args> {
    #[command(flatten)]
    pub own: T,
    #[command(flatten)]
    pub posing: PoseArgs,
}

pub fn parse<T: Args + FromArgMatches>(words: Vec<OsString>) -> PyResult<T> {
    let command = Command::new("manikin")
        .no_binary_name(true)
        .disable_help_flag(true);
    let matches = T::augment_args(command).try_get_matches_from(words);
    matches
        .and_then(|matches| T::from_arg_matches(&matches))
        .map_err(exception)
}

fn exception(error: clap::Error) -> PyErr {
    let texts = |kind| match error.get(kind) {
        Some(ContextValue::String(text)) => vec![text.clone()],
        Some(ContextValue::Strings(texts)) => texts.clone(),
        _ => Vec::new(),
    };
    let keywords = |kind| Vec::from_iter(texts(kind).iter().map(|flag| keyword(flag))).join(", ");
    let (name, value) = (
        keywords(ContextKind::InvalidArg),
        texts(ContextKind::InvalidValue).concat(),
    );
    let choices = texts(ContextKind::ValidValue).join(", ");
    match (error.kind(), std::error::Error::source(&error)) {
        // Python has refused any keyword that no format takes.
        (ErrorKind::UnknownArgument, _) => PyTypeError::new_err(format!(
            "{name} does not apply to this format; leave it out"
        )),
        (ErrorKind::TooManyValues, _) => {
            PyTypeError::new_err(format!("{name} takes True or False"))
        }
        (ErrorKind::ArgumentConflict, _) => {
            PyValueError::new_err(match keywords(ContextKind::PriorArg) {
                same if same == name => format!("{name} takes one value"),
                other => format!("{name} cannot be used with {other}; leave one out"),
            })
        }
        (ErrorKind::MissingRequiredArgument, _) => {
            PyValueError::new_err(format!("{name} is needed too"))
        }
        (_, Some(cure)) => PyValueError::new_err(format!("{name} cannot be {value:?}; {cure}")),
        _ if !choices.is_empty() => {
            PyValueError::new_err(format!("{name} cannot be {value:?}; choose from {choices}"))
        }
        _ => PyTypeError::new_err(format!(
            "{name} takes a value, and not True or an empty text"
        )),
    }
}

/// `source_fps` for `--source-fps <FPS>`.
fn keyword(flag: &str) -> String {
    let name = flag.split([' ', '=']).next().unwrap_or(flag);
    name.trim_start_matches('-').replace('-', "_")
}
