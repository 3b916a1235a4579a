//! Why an expansion fails.

use crate::figure::UnknownName;
use crate::file::Diagnostic;

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) enum Error {
    /// A cause and a cure that have no place yet. The tag that is being expanded gives them one.
    Loose(Box<(String, String)>),
    Placed(Diagnostic),
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self::Loose(Box::new((cause.into(), cure.into())))
    }

    /// A fault in the expression itself.
    pub(super) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(cause, "correct the expression")
    }

    /// The diagnostic, which `place` makes from the cause and the cure if it has no place yet.
    pub(crate) fn placed(self, place: impl FnOnce(String, String) -> Diagnostic) -> Diagnostic {
        match self {
            Self::Loose(loose) => place(loose.0, loose.1),
            Self::Placed(diagnostic) => diagnostic,
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Placed(diagnostic)
    }
}

impl From<UnknownName> for Error {
    fn from(unknown: UnknownName) -> Self {
        Self::new(unknown.cause, unknown.cure)
    }
}
