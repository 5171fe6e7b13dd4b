//! What all importers need: ids, warnings, and a result that our strict reader accepts.

use std::collections::HashSet;

use document::{Diagnostic, Document, Inputs, Json, Object, Severity, edit};

/// Leaving out a value can leave its keyframe, and then its element, without a key that it needs.
const MENDING_ROUNDS: usize = 4;

/// One import under way.
#[derive(Default)]
pub(crate) struct Import {
    warnings: Vec<Diagnostic>,
    ids: HashSet<String>,
}

impl Import {
    /// Says that something at a path of the source is left out. Each kind of thing is said once.
    pub(crate) fn leave_out(&mut self, path: &str, what: &str) {
        let message = format!("left out: {what}");
        if !self.warnings.iter().any(|known| known.message == message) {
            self.warnings.push(Diagnostic::new(Severity::Warning, "not-imported", path, message));
        }
    }

    /// An id that is as near to `name` as it can be.
    pub(crate) fn id(&mut self, name: &str) -> String {
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty()).collect();
        let stem = if words.is_empty() { "layer".into() } else { words.join("_") };
        let numbered = (self.ids.len() + 1..).map(|number| format!("{stem}_{number}"));
        let mut candidates = std::iter::once(stem.clone()).chain(numbered);
        candidates
            .find(|id| !["root", "parent", "prev"].contains(&id.as_str()) && self.ids.insert(id.clone()))
            .unwrap_or_default()
    }

    /// The document, less any value that does not hold in our format.
    pub(crate) fn finish(mut self, root: Object) -> (Document, Vec<Diagnostic>) {
        let mut document = Document::from(root);
        for _ in 0..MENDING_ROUNDS {
            let mut faults = document::read(&document, &Inputs::default()).1;
            faults.retain(|fault| fault.path.contains('[') && !["limit", "cycle"].contains(&fault.rule));
            // From the back, so that the paths of the others still hold.
            faults.reverse();
            let unset = |fault: &Diagnostic| edit::Operation::update("root", [(fault.path.clone(), Json::Null)]);
            let operations: Vec<_> = faults.iter().map(unset).collect();
            match edit::apply(&document, &operations, &|_, _, _| None) {
                Ok((mended, _)) if !faults.is_empty() => document = mended,
                _ => break,
            }
            faults.iter().for_each(|fault| {
                self.leave_out(&fault.path, &format!("a value that does not hold ({})", fault.message))
            });
        }
        (document, self.warnings)
    }
}

/// An object of the pairs whose value is not `null`.
pub(crate) fn object<'k>(pairs: impl IntoIterator<Item = (&'k str, Json)>) -> Object {
    pairs.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)).collect()
}

/// The items of what should be a list.
pub(crate) fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// A number with no more digits than matter: nine places name a tick of our clock.
pub(crate) fn number(value: f64, places: i32) -> Json {
    expr::Value::Number((value * 10f64.powi(places)).round() / 10f64.powi(places)).to_json()
}

/// Text in which nothing is taken for a `{{ }}`.
pub(crate) fn literal(text: &str) -> String {
    text.replace("{{", "{{'{{'}}")
}
