//! Where warnings, notes and progress go: to the terminal, or to a caller in Python.

use std::path::Path;

use manikin::format::Diagnostic;

use crate::cli::failure::{Failure, say};
pub use crate::cli::progress::Watch;
use crate::cli::progress::with_progress;

/// Work that writes a file, and returns its warnings.
pub type Writing<'a> = &'a mut dyn FnMut(Watch) -> Result<Vec<Diagnostic>, Diagnostic>;

pub trait Console {
    /// A result that is not the main one, such as the distance that a reach has left.
    fn remark(&self, text: &str);

    /// Something that was chosen for the user.
    fn note(&self, text: &str);

    fn warn(&self, text: &str);

    fn warn_of_file(&self, warning: &Diagnostic);

    /// Runs `work`, which writes `path`, so that Ctrl+C stops it cleanly. Passes on its warnings.
    fn write(&self, path: &Path, work: Writing) -> Result<(), Failure>;

    fn report(&self, warnings: &[Diagnostic], notes: &[String]) {
        warnings.iter().for_each(|own| self.warn_of_file(own));
        notes.iter().for_each(|own| self.note(own));
    }
}

/// Prints to stderr.
pub struct Terminal;

impl Console for Terminal {
    fn remark(&self, text: &str) {
        say(text);
    }

    fn note(&self, text: &str) {
        say(format_args!("note: {text}"));
    }

    fn warn(&self, text: &str) {
        say(format_args!("warning: {text}"));
    }

    fn warn_of_file(&self, warning: &Diagnostic) {
        self.warn(&warning.to_string());
    }

    fn write(&self, path: &Path, work: Writing) -> Result<(), Failure> {
        self.report(&with_progress(path, work)?, &[]);
        Ok(())
    }
}
