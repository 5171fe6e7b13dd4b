//! Faults and advice, in the one shape that every interface reports.

use std::fmt;

use serde::Serialize;

use crate::edit::Operation;

/// How much a [`Diagnostic`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The document cannot be rendered as it is.
    Error,
    /// The result is probably not what was meant.
    Warning,
    /// Worth knowing.
    Note,
}

/// One finding about a document.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Diagnostic {
    /// A fixed name for this kind of finding, such as `unknown-key`.
    pub rule: &'static str,
    /// How much it matters.
    pub severity: Severity,
    /// Where in the JSON it is, such as `elements[2].fill`. Empty for the document as a whole.
    pub path: String,
    /// The element that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// From when to when it applies, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<[f64; 2]>,
    /// What is wrong, and what to do.
    pub message: String,
    /// Edits that would mend it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fix: Vec<Operation>,
}

impl Diagnostic {
    /// A finding with no element, time or fix.
    pub fn new(severity: Severity, rule: &'static str, path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { rule, severity, path: path.into(), id: None, time: None, message: message.into(), fix: Vec::new() }
    }

    /// An error.
    pub fn error(rule: &'static str, path: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, rule, path, message)
    }

    /// Whether it stands in the way of a render.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether the document itself is wrong, so that it cannot be stored. The other errors are about what
    /// a render needs from outside it, and may be mended without changing the document.
    pub fn is_structural(&self) -> bool {
        self.is_error()
            && ![
                "unfilled-variable",
                "missing-media",
                "bad-media",
                "missing-font",
                "missing-glyph",
                "no-ffmpeg",
                "needs-speech",
                "missing-brand",
            ]
            .contains(&self.rule)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", format!("{:?}", self.severity).to_lowercase(), self.rule)?;
        if !self.path.is_empty() {
            write!(f, " at {}", self.path)?;
        }
        if let Some(id) = &self.id {
            write!(f, " (id {id})")?;
        }
        write!(f, ": {}", self.message)
    }
}
