//! Findings, weighed by how long their faults last.

use document::{Diagnostic, Severity, Time, edit::Operation, model::Rule};
use scene::Scene;

use crate::survey::Moment;

/// A fault that lasts less than this many seconds, and less than half of its element's time, is only a note.
const HELD: f64 = 0.5;
/// Past this many findings of one rule, the rest are counted.
const MOST: usize = 6;

/// What is wrong at one time.
pub(crate) struct Fault {
    pub(crate) severity: Severity,
    pub(crate) key: &'static str,
    pub(crate) message: String,
    pub(crate) fix: Vec<Operation>,
}

impl Fault {
    pub(crate) fn new(severity: Severity, key: &'static str, message: impl Into<String>) -> Self {
        Self { severity, key, message: message.into(), fix: Vec::new() }
    }

    pub(crate) fn fixed_by(self, fix: impl IntoIterator<Item = Operation>) -> Self {
        Self { fix: fix.into_iter().collect(), ..self }
    }
}

pub(crate) struct Report<'s> {
    scene: &'s Scene,
    findings: Vec<Diagnostic>,
}

impl<'s> Report<'s> {
    pub(crate) fn new(scene: &'s Scene) -> Self {
        Self { scene, findings: Vec::new() }
    }

    /// Whether an element, or one around it, says that it breaks a rule on purpose.
    pub(crate) fn allows(&self, node: usize, rule: Rule) -> bool {
        let nodes = &self.scene.composition().nodes;
        std::iter::successors(Some(node), |node| nodes[*node].container)
            .any(|node| nodes[node].identity.allow.contains(&rule))
    }

    pub(crate) fn has(&self, node: usize, rules: &[Rule]) -> bool {
        let own = &self.scene.composition().nodes[node];
        let is_own = |path: &str| path.strip_prefix(&own.path).is_some_and(|key| !key.contains('['));
        self.findings.iter().any(|known| {
            is_own(&known.path)
                && known.severity != Severity::Note
                && rules.iter().any(|rule| rule.word() == known.rule)
        })
    }

    pub(crate) fn add(&mut self, rule: Rule, node: usize, time: Option<[Time; 2]>, fault: Fault) {
        if self.allows(node, rule) {
            return;
        }
        let time = time.map(|span| span.map(Time::rounded));
        let finding = Diagnostic {
            time,
            fix: fault.fix,
            ..self.scene.composition().nodes[node].finding(fault.severity, rule.word(), fault.key, fault.message)
        };
        // The copies of a list's element are mended together.
        match self
            .findings
            .iter_mut()
            .find(|known| node > 0 && (known.rule, &known.path) == (finding.rule, &finding.path))
        {
            Some(known) => {
                let time = known.time.zip(finding.time).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]);
                *known = Diagnostic { time, ..if finding.severity < known.severity { finding } else { known.clone() } };
            }
            None => self.findings.push(finding),
        }
    }

    /// Reports a fault that comes and goes. Each of `readings` is a moment at which the element was measured, for how long
    /// that holds, and how bad it was if it was bad. `explain` is given the worst.
    pub(crate) fn weigh<'m, T>(
        &mut self,
        rule: Rule,
        node: usize,
        readings: impl IntoIterator<Item = (&'m Moment, f64, Option<(f64, T)>)>,
        explain: impl FnOnce(f64, T) -> Fault,
    ) {
        let (mut whole, mut bad, mut span, mut worst) = (0.0, 0.0, None, None);
        for (moment, seconds, fault) in readings {
            whole += seconds;
            let Some((badness, detail)) = fault else { continue };
            bad += seconds;
            span.get_or_insert([moment.time; 2])[1] = moment.time + Time::from_seconds(seconds);
            if worst.as_ref().is_none_or(|(known, _)| badness > *known) {
                worst = Some((badness, detail));
            }
        }
        if let Some(fault) = worst.map(|(badness, detail)| explain(badness, detail)) {
            let is_brief = bad < HELD - 1e-6 && bad < whole / 2.0;
            self.add(
                rule,
                node,
                span,
                if is_brief { Fault { severity: Severity::Note, fix: Vec::new(), ..fault } } else { fault },
            );
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Diagnostic> {
        self.findings.sort_by_key(|finding| (finding.rule, finding.severity));
        let mut kept = Vec::new();
        for alike in self.findings.chunk_by(|a, b| a.rule == b.rule) {
            kept.extend_from_slice(&alike[..alike.len().min(MOST)]);
            if let Some(last) = kept.last_mut().filter(|_| alike.len() > MOST) {
                last.message += &format!(" ({} more elements have this too)", alike.len() - MOST);
                last.fix.extend(alike[MOST..].iter().flat_map(|finding| finding.fix.clone()).take(100));
            }
        }
        kept.sort_by_key(|finding| finding.severity);
        kept
    }
}
