//! Why an operation failed, in the one shape that every interface reports.

use std::{fmt, io, path::Path};

use document::{Diagnostic, edit::Operation};
use serde::Serialize;

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The kinds of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The call itself is wrong.
    InvalidArguments,
    /// The document has errors, which the findings list.
    InvalidDocument,
    /// There is no such document, revision, asset or file.
    NotFound,
    /// The name or the path is taken.
    Exists,
    /// The document has changed since the revision that was expected.
    Conflict,
    /// A file cannot be decoded, or ffmpeg is missing or failed.
    Media,
    /// Something cannot be read or written.
    Storage,
    /// A script threw an error, or passed one of its limits.
    Script,
    /// It was stopped.
    Cancelled,
    /// A fault of Reelwright's own.
    Internal,
}

/// A failure.
#[derive(Debug, Clone, Serialize)]
pub struct Error {
    /// What kind it is.
    pub kind: Kind,
    /// What is wrong, and what to do.
    pub hint: String,
    /// Edits that would mend it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fix: Vec<Operation>,
    /// The faults in the document.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Diagnostic>,
}

impl Error {
    /// A failure with no findings.
    pub fn new(kind: Kind, hint: impl Into<String>) -> Self {
        Self { kind, hint: hint.into(), fix: Vec::new(), findings: Vec::new() }
    }

    /// A wrong call.
    pub fn arguments(hint: impl Into<String>) -> Self {
        Self::new(Kind::InvalidArguments, hint)
    }

    /// Refuses a document if any of its findings is `fatal`.
    pub fn refuse(findings: &[Diagnostic], fatal: fn(&Diagnostic) -> bool) -> Result<()> {
        let Some(first) = findings.iter().find(|finding| fatal(finding)) else { return Ok(()) };
        let more = findings.iter().filter(|finding| fatal(finding)).count() - 1;
        Err(Self {
            kind: Kind::InvalidDocument,
            hint: if more == 0 { first.to_string() } else { format!("{first} (and {more} more)") },
            fix: findings.iter().flat_map(|finding| finding.fix.clone()).collect(),
            findings: findings.to_vec(),
        })
    }

    /// Names the file that it is about.
    pub(crate) fn about(self, path: &Path) -> Self {
        Self { hint: format!("{}: {}", path.display(), self.hint), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.hint)
    }
}

impl std::error::Error for Error {}

impl From<Box<Diagnostic>> for Error {
    fn from(finding: Box<Diagnostic>) -> Self {
        Self {
            kind: Kind::InvalidDocument,
            hint: finding.to_string(),
            fix: finding.fix.clone(),
            findings: vec![*finding],
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(
            if error.kind() == io::ErrorKind::NotFound { Kind::NotFound } else { Kind::Storage },
            error.to_string(),
        )
    }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        Self::new(Kind::Storage, format!("the data directory cannot be used, and nothing was changed: {error}"))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::new(Kind::Storage, format!("a stored record cannot be read: {error}"))
    }
}

impl From<media::Error> for Error {
    fn from(error: media::Error) -> Self {
        Self::new(if matches!(error, media::Error::Io(_)) { Kind::Storage } else { Kind::Media }, error.to_string())
    }
}

impl From<render::Error> for Error {
    fn from(error: render::Error) -> Self {
        match error {
            render::Error::Media(error) => error.into(),
            render::Error::Source { .. } => Self::new(Kind::Media, error.to_string()),
            render::Error::Cancelled => Self::new(Kind::Cancelled, error.to_string()),
        }
    }
}
