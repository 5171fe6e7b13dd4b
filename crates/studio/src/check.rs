//! A document's findings with the checker's among them. Those block nothing.

use document::Diagnostic;

use crate::{Compiled, Format, Studio};

impl Compiled {
    /// The design is judged only once the document can be shown.
    fn with(&self, judge: impl FnOnce() -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut findings = self.findings.clone();
        if self.check().is_ok() {
            findings.extend(judge());
            findings.sort_by_key(|finding| finding.severity);
        }
        findings
    }

    /// Its findings, with those that need no painting.
    pub fn glance(&self) -> Vec<Diagnostic> {
        self.with(|| lint::glance(self.scene()))
    }
}

impl Studio {
    /// All of a document's findings.
    pub fn check(&self, compiled: &Compiled) -> Vec<Diagnostic> {
        self.check_for(compiled, None)
    }

    /// The same, with what keeps it from being written as `target`, or else in the format that it asks for itself.
    pub fn check_for(&self, compiled: &Compiled, target: Option<Format>) -> Vec<Diagnostic> {
        let is_lottie = target.or(compiled.own_format().ok().flatten()).is_some_and(Format::is_lottie);
        let unreadable = |error: render::Error| vec![Diagnostic::error("bad-media", "", error.to_string())];
        compiled.with(|| {
            let faults = if is_lottie { compiled.lottie_faults() } else { Vec::new() };
            [faults, lint::check(&compiled.production, &self.renderer).unwrap_or_else(unreadable)].concat()
        })
    }
}
