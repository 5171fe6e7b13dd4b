//! What all importers need: ids, warnings, and a result that our strict reader accepts.

use std::collections::HashSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use document::{Diagnostic, Document, Inputs, Json, Object, Severity, edit};

/// Leaving out a value can leave its keyframe, and then its element, without a key that it needs.
const MENDING_ROUNDS: usize = 4;
const MOST_FINDINGS: usize = 200;

/// An object of the source. Keys are taken out as they are used, so that what is left can be reported.
#[derive(Clone)]
pub(crate) struct Source {
    pub(crate) keys: Object,
    pub(crate) path: String,
}

impl Source {
    pub(crate) fn new(json: &Json, path: String) -> Self {
        Self { keys: json.as_object().cloned().unwrap_or_default(), path }
    }

    pub(crate) fn take(&mut self, key: &str) -> Json {
        self.keys.shift_remove(key).unwrap_or_default()
    }

    /// Takes keys that need no word said of them.
    pub(crate) fn skip(&mut self, keys: &[&str]) {
        self.keys.retain(|key, _| !keys.contains(&key.as_str()));
    }

    pub(crate) fn take_or(&mut self, key: &str, default: impl Into<Json>) -> Json {
        Some(self.take(key)).filter(|value| !value.is_null()).unwrap_or_else(|| default.into())
    }

    pub(crate) fn path_to(&self, key: &str) -> String {
        format!("{}.{key}", self.path).trim_start_matches('.').into()
    }
}

/// One import under way.
#[derive(Default)]
pub(crate) struct Import {
    warnings: Vec<Diagnostic>,
    ids: HashSet<String>,
}

impl Import {
    /// Says that something at a path of the source is left out. Each kind of thing is said once.
    pub(crate) fn leave_out(&mut self, path: &str, what: &str) {
        self.report(Diagnostic::new(Severity::Warning, "not-imported", path, format!("left out: {what}")));
    }

    /// Adds a finding, unless one has said the same.
    pub(crate) fn report(&mut self, finding: Diagnostic) {
        if self.warnings.len() < MOST_FINDINGS && !self.warnings.iter().any(|known| known.message == finding.message) {
            self.warnings.push(finding);
        }
    }

    /// Whether it has made more elements than a document can have.
    pub(crate) fn is_full(&self) -> bool {
        self.ids.len() > document::limits::ELEMENTS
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

/// A name that expressions can use, as near to `name` as it can be, and not a key of `taken`.
pub(crate) fn identifier(name: &str, kind: &str, taken: &Object) -> String {
    // These mean something of their own in an expression or a time.
    const KEPT: &str =
        "t dur i n width height aspect fps vw vh vmin vmax start end duration parent prev brand true false null PI TAU";
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(12).collect();
    let mut stem = words.join("_");
    if !stem.starts_with(char::is_alphabetic) || KEPT.split(' ').any(|kept| kept == stem) {
        stem = format!("{kind}_{stem}").trim_end_matches('_').into();
    }
    let numbered = (taken.len() + 1..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| !taken.contains_key(name)).unwrap_or_default()
}

/// A `src` that holds a file of a media type.
pub(crate) fn data_uri(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}
