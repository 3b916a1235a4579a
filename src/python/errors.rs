//! Failures as Python's exceptions.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::cli::failure::Failure;
use crate::file::Diagnostic;

pyo3::import_exception!(manikin._errors, Error);

/// The cause, the cure, the file and the line of an error or a warning.
#[derive(IntoPyObject)]
pub struct Message(String, String, Option<PathBuf>, Option<usize>);

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        let path = Some(diagnostic.path()).filter(|path| !path.as_os_str().is_empty());
        Self(
            diagnostic.cause().to_owned(),
            diagnostic.cure().to_owned(),
            path.map(PathBuf::from),
            diagnostic.line(),
        )
    }
}

/// From text in the form `cause; cure`.
impl From<&str> for Message {
    fn from(text: &str) -> Self {
        let (cause, cure) = text.split_once("; ").unwrap_or((text, ""));
        Self(cause.to_owned(), cure.to_owned(), None, None)
    }
}

pub fn exception(failure: impl Into<Failure>) -> PyErr {
    let Message(cause, cure, path, line) = match failure.into() {
        Failure::Output(error) => return error.into(),
        Failure::File(diagnostic) => (&diagnostic).into(),
        Failure::Refused(text) | Failure::Usage(text) => text.as_str().into(),
        Failure::Reported => unreachable!("only the command prints its errors"),
    };
    Error::new_err((cause, cure, path, line))
}
