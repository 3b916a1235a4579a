//! Errors and warnings about files. Each gives the place, the cause and the cure (how to fix it).

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// An error or a warning about a file. It shows as `arm.toml:12: cause; cure`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Details {
    path: PathBuf,
    line: Option<usize>,
    cause: String,
    cure: String,
    /// The line (cropped if it is long), and the byte range of the error within that text.
    excerpt: Option<(String, Range<usize>)>,
}

impl Diagnostic {
    /// A diagnostic about a whole file, with no line.
    pub(crate) fn new(
        path: impl Into<PathBuf>,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Self {
        Self(Box::new(Details {
            path: path.into(),
            line: None,
            cause: cause.into(),
            cure: cure.into(),
            excerpt: None,
        }))
    }

    /// An I/O error. `act` is the verb for the message, such as "read" or "write".
    pub(crate) fn io(path: impl Into<PathBuf>, act: &str, error: &io::Error) -> Self {
        let cure = match error.kind() {
            io::ErrorKind::NotFound => "check the name and its folder",
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                "check the permissions, or choose another place"
            }
            io::ErrorKind::IsADirectory => "name a file, not a folder",
            io::ErrorKind::StorageFull => "free some space, or choose another disk",
            _ => "check the file and its disk",
        };
        Self::new(path, format!("cannot {act} it: {error}"), cure)
    }

    /// Points at the bytes `fault` of `text`, which is line `number`, counted from 1.
    pub(crate) fn on_line(mut self, number: usize, text: &str, fault: Range<usize>) -> Self {
        const CONTEXT: usize = 60;
        let start = text.floor_char_boundary(fault.start);
        let end = text.floor_char_boundary(fault.end.clamp(start, start + 2 * CONTEXT));
        let shown = text.floor_char_boundary(start.saturating_sub(CONTEXT))
            ..text.floor_char_boundary(end + CONTEXT);
        self.0.excerpt = Some((
            text[shown.clone()].to_owned(),
            start - shown.start..end - shown.start,
        ));
        self.0.line = Some(number);
        self
    }

    /// Replaces the cure, as when an error is downgraded to a warning.
    pub(crate) fn with_cure(mut self, cure: impl Into<String>) -> Self {
        self.0.cure = cure.into();
        self
    }

    /// The place and the cause, to quote in another diagnostic.
    pub(crate) fn without_cure(&self) -> String {
        let line = self
            .0
            .line
            .map(|line| format!(":{line}"))
            .unwrap_or_default();
        format!("{}{line}: {}", self.0.path.display(), self.0.cause)
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The line, counted from 1, unless it is about the file as a whole.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it, or for a warning, what was done.
    pub fn cure(&self) -> &str {
        &self.0.cure
    }

    /// A multi-line message that quotes the line of the file and underlines the error. It starts
    /// with `label`, such as `error` or `warning`.
    pub fn report(&self, label: &str) -> String {
        use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
        let Details {
            path,
            line: Some(line),
            cause,
            cure,
            excerpt: Some((text, fault)),
        } = &*self.0
        else {
            return format!("{label}: {self}");
        };
        let title = format!("{}:{line}: {cause}", path.display());
        let snippet = Snippet::source(text)
            .line_start(*line)
            .annotation(AnnotationKind::Primary.span(fault.clone()));
        let group = Level::ERROR
            .with_name(label)
            .primary_title(title)
            .element(snippet)
            .element(Level::HELP.message(cure));
        Renderer::plain().render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.without_cure(), self.0.cure)
    }
}

impl std::error::Error for Diagnostic {}
