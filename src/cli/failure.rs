//! The ways a command can fail, and helpers for stdout and stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use crate::cli::text::escaped;
use manikin::check::diff::DiffError;
use manikin::format::Diagnostic;
use manikin::{FrameError, UnknownName};

#[derive(Debug)]
pub enum Failure {
    /// A file was refused: exit 1.
    File(Diagnostic),
    /// Something else could not be done: exit 1.
    Refused(String),
    /// The arguments are wrong, whatever the files contain: exit 2.
    Usage(String),
    /// The error has already been printed: exit 1.
    Reported,
    /// Stdout could not be written.
    Output(io::Error),
}

impl Failure {
    pub fn refused(message: impl Display) -> Self {
        Self::Refused(message.to_string())
    }

    /// A closed pipe is normal, as in `manikin matrices ... | head`.
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Prints the error, and returns the exit code.
    pub fn report(self) -> u8 {
        match &self {
            _ if self.is_closed_pipe() => return 0,
            Self::Output(error) => say(format_args!("error: cannot write the output: {error}")),
            Self::File(diagnostic) => diagnostic.report("error").lines().for_each(say),
            Self::Refused(message) | Self::Usage(message) => say(format_args!("error: {message}")),
            Self::Reported => {}
        }
        if matches!(self, Self::Usage(_)) { 2 } else { 1 }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::File(diagnostic)
    }
}

impl From<UnknownName> for Failure {
    fn from(error: UnknownName) -> Self {
        Self::refused(error)
    }
}

impl From<FrameError> for Failure {
    fn from(error: FrameError) -> Self {
        Self::refused(error)
    }
}

impl From<DiffError> for Failure {
    fn from(error: DiffError) -> Self {
        Self::refused(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Output(error.into())
    }
}

/// Lets `write` fill stdout through a buffer.
pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

/// As `print`, for a command whose exit code is its verdict, and so must go on when the pipe is closed.
pub fn print_if_read(
    write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    print(write).or_else(|failure| {
        if failure.is_closed_pipe() {
            Ok(())
        } else {
            Err(failure)
        }
    })
}

/// Writes one line to stderr, with control characters escaped. Unlike `eprintln!`, it does not panic if stderr is closed.
pub fn say(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escaped(&line.to_string()));
}
