//! Which line of a script wrote what. A document is checked only when it is needed whole, long after the edit at fault.

use document::{
    Diagnostic,
    edit::{Operation, Verb},
};

use crate::tree::{ROOT, Tree};

enum Change {
    /// It wrote the element and all that is in it.
    Whole,
    /// It wrote at this path in the element.
    Key(String),
    Moved,
    Removed,
}

/// The changes that a script has made, in order, each with its element and its line.
#[derive(Default)]
pub(crate) struct Blame(Vec<(String, Change, u32)>);

/// What an operation is about to change.
pub(crate) struct Changes(Vec<Change>);

impl Changes {
    pub(crate) fn of(operation: &Operation) -> Self {
        let keys = operation.set.iter().chain(&operation.adjust).flat_map(|keys| keys.keys());
        Self(match operation.op {
            Verb::Update => keys.map(|path| Change::Key(path.clone())).collect(),
            Verb::Add | Verb::Replace => vec![Change::Whole],
            Verb::Move => vec![Change::Moved],
            Verb::Delete => vec![Change::Removed],
        })
    }
}

/// Whether one path leads to the other, or into it.
fn meet(a: &str, b: &str) -> bool {
    let steps = |path| str::split(path, ['.', '[', ']']).filter(|step| !step.is_empty());
    steps(a).zip(steps(b)).all(|(a, b)| a == b)
}

impl Blame {
    pub(crate) fn record(&mut self, id: &str, changes: Changes, line: Option<u32>) {
        self.0.extend(changes.0.into_iter().filter_map(|change| Some((id.into(), change, line?))));
    }

    /// The line that most likely caused a finding.
    pub(crate) fn line(&self, tree: &mut Tree, finding: &Diagnostic) -> Option<u32> {
        // The elements that its path runs through, innermost first, each with the rest of the path.
        let elements = tree.document.elements();
        let holders = elements.iter().rev().filter_map(|(path, element)| {
            let rest = finding.path.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
            Some((element.get("id").and_then(|id| id.as_str()).unwrap_or(path), rest))
        });
        let holders: Vec<_> = holders.chain([(ROOT, finding.path.as_str())]).collect();
        let rest_in = |id: &str| holders.iter().find(|(holder, _)| *holder == id).map(|(_, rest)| *rest);
        let is_about_link = finding.rule == "unknown-name";
        let caused = self.0.iter().rev().find(|(id, change, _)| match change {
            Change::Whole => rest_in(id).is_some(),
            Change::Key(path) => rest_in(id).is_some_and(|rest| meet(path, rest)),
            Change::Moved if is_about_link && *id == holders[0].0 => true,
            Change::Moved | Change::Removed => is_about_link && finding.message.contains(&format!("`{id}`")),
        });
        caused.or_else(|| self.0.iter().rev().find(|(id, ..)| id == holders[0].0)).map(|(.., line)| *line)
    }
}
