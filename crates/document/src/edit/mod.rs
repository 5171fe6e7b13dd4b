//! Changes to a document, as `edit_document` takes them and as findings offer them.

mod adjust;
mod adopt;
pub(crate) mod pointer;
mod select;
mod swap;

use serde::{Deserialize, Serialize};

pub use self::{adopt::rename, select::Selection, swap::Swap};
use crate::{Diagnostic, Document, Json, Object, read::is_declaration};

/// What an [`Operation`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    /// Puts in a new element.
    Add,
    /// Changes an element's keys.
    #[default]
    Update,
    /// Takes an element out.
    Delete,
    /// Gives an element another parent or place.
    Move,
    /// Puts one element in place of another, or one colour, font or phrase in place of another everywhere.
    Replace,
}

/// One change.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Operation {
    /// What it does.
    pub op: Verb,
    /// The element: its id, `root`, `scene:2`, a copy such as `photo:3`, a component's name, or a JSON path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The container to add or move to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// The place among the parent's children, from 0. Default: last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// The sibling to go before, in place of `parent` and `index`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The sibling to go after.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The new element.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Object>,
    /// Keys or dot paths to merge in. `null` unsets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<Object>,
    /// Keys or dot paths to change by an amount.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<Object>,
    /// The colour, font or phrase to replace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub find: Option<String>,
    /// What to put in its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// Which of the three `find` is. Default: the first that the document has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Swap>,
}

/// Finds what a key of an element comes to when the document does not give it as a number, or the pixels in a unit
/// such as `vmin`.
pub type Measure<'a> = dyn Fn(&Document, &Selection, &str) -> Option<f64> + 'a;

impl Operation {
    /// An update that sets keys.
    pub fn update(id: &str, set: impl IntoIterator<Item = (String, Json)>) -> Self {
        Self { id: Some(id.into()), set: Some(set.into_iter().collect()), ..Self::default() }
    }

    /// Refuses keys that its verb would pass over.
    fn check_keys(&self) -> Result<(), String> {
        let (verb, takes): (_, &[_]) = match self.op {
            Verb::Add => ("add", &["element", "id", "parent", "index", "before", "after"]),
            Verb::Update => ("update", &["id", "set", "adjust"]),
            Verb::Delete => ("delete", &["id"]),
            Verb::Move => ("move", &["id", "parent", "index", "before", "after"]),
            Verb::Replace if self.element.is_some() => ("replace` with an `element", &["id", "element"]),
            Verb::Replace => ("replace", &["find", "with", "kind", "id"]),
        };
        let json = serde_json::to_value(self).unwrap_or_default();
        let stray = json
            .as_object()
            .into_iter()
            .flat_map(Object::keys)
            .find(|key| *key != "op" && !takes.contains(&key.as_str()));
        stray.map_or(Ok(()), |key| Err(format!("`{verb}` takes {}, and not `{key}`", takes.join(", "))))
    }
}

fn need<'a, T>(value: &'a Option<T>, key: &str) -> Result<&'a T, String> {
    value.as_ref().ok_or_else(|| format!("`{key}` is missing"))
}

/// Applies operations in order, all or nothing, and says what each did that the caller cannot know already.
/// The result has an id on each element, but has not been read.
pub fn apply(
    document: &Document,
    operations: &[Operation],
    measure: &Measure<'_>,
) -> Result<(Document, Vec<String>), Box<Diagnostic>> {
    let (mut document, mut notes) = (document.clone(), Vec::new());
    for (index, operation) in operations.iter().enumerate() {
        let done = document.perform(operation, measure);
        let fault = |message| Diagnostic {
            id: operation.id.clone(),
            ..Diagnostic::error("bad-operation", format!("operations[{index}]"), message)
        };
        notes.extend(done.map_err(fault)?);
    }
    document.name_elements();
    Ok((document, notes))
}

impl Document {
    /// Makes one change in place. One that fails may be half made, and new elements are not given ids.
    pub fn perform(&mut self, operation: &Operation, measure: &Measure<'_>) -> Result<Vec<String>, String> {
        operation.check_keys()?;
        let target = || self.select(need(&operation.id, "id")?);
        match operation.op {
            Verb::Update => return self.update(&target()?, operation, measure),
            Verb::Add => {
                let mut element = need(&operation.element, "element")?.clone();
                element.extend(operation.id.iter().map(|id| ("id".into(), id.as_str().into())));
                let (list, index) = self.destination(operation, "")?;
                self.children(&list)?.insert(index, element.into());
            }
            Verb::Delete => self.remove(&target()?)?,
            Verb::Move => {
                let target = target()?;
                let (from, at) = target.place()?;
                let (list, index) = self.destination(operation, from)?;
                if list.strip_prefix(&target.path).is_some() {
                    return Err("an element cannot be moved into itself".into());
                }
                let element = pointer::get(&mut self.0, &target.path)?.take();
                // The deeper list is changed first, since a change in the other may shift its path.
                if list.len() > from.len() {
                    self.children(&list)?.insert(index, element);
                    self.children(from)?.remove(at);
                } else {
                    self.children(from)?.remove(at);
                    let closes_up = list == from && index > at && operation.index.is_none();
                    let children = self.children(&list)?;
                    children.insert((index - usize::from(closes_up)).min(children.len()), element);
                }
            }
            Verb::Replace => {
                let Some(element) = &operation.element else {
                    let within = operation.id.as_ref().map(|_| target()).transpose()?.unwrap_or_default();
                    return self.swap(
                        within.whole()?,
                        need(&operation.find, "find")?,
                        need(&operation.with, "with")?,
                        operation.kind,
                    );
                };
                let (target, mut element) = (target()?, element.clone());
                if target.whole()?.is_empty() {
                    *self = element.into();
                    return Ok(Vec::new());
                }
                let old = pointer::get(&mut self.0, &target.path)?;
                if let Some(id) = old.get("id").filter(|_| !element.contains_key("id")) {
                    element.insert("id".into(), id.clone());
                }
                *old = element.into();
            }
        }
        Ok(Vec::new())
    }

    fn update(
        &mut self,
        target: &Selection,
        operation: &Operation,
        measure: &Measure<'_>,
    ) -> Result<Vec<String>, String> {
        if operation.set.is_none() && operation.adjust.is_none() {
            return Err("`update` needs `set` or `adjust`".into());
        }
        for (path, value) in operation.set.iter().flatten() {
            self.set(target, path, value)?;
        }
        let mut notes = Vec::new();
        for (path, amount) in operation.adjust.iter().flatten() {
            let written = self.written(target)?;
            let (path, value) = adjust::adjust(&written, path, amount, &|key| measure(self, target, key))?;
            self.set(target, &path, &value)?;
            notes.push(format!("{path} of {} is now {value}", operation.id.as_deref().unwrap_or_default()));
        }
        Ok(notes)
    }

    /// An element's keys, with those that were set for this copy alone.
    pub fn written(&mut self, target: &Selection) -> Result<Json, String> {
        let mut element = pointer::get(&mut self.0, &target.path)?.clone();
        let cases = element["when"].as_array().cloned().unwrap_or_default();
        let own = cases.iter().filter(|case| target.condition().is_some_and(|condition| case["if"] == condition));
        for (path, value) in own.filter_map(|case| case["set"].as_object()).flatten() {
            pointer::set(&mut element, path, value)?;
        }
        Ok(element)
    }

    fn set(&mut self, target: &Selection, path: &str, value: &Json) -> Result<(), String> {
        let element = pointer::get(&mut self.0, &target.path)?;
        if let Some(condition) = target.condition() {
            let mut cases = match element["when"].take() {
                Json::Array(cases) => cases,
                other => Some(other).into_iter().filter(Json::is_object).collect(),
            };
            if cases.last().is_none_or(|case| case["if"] != condition || !case["set"].is_object()) {
                cases.push(serde_json::json!({ "if": condition, "set": {} }));
            }
            let last = cases.len() - 1;
            cases[last]["set"][path] = value.clone();
            element["when"] = cases.into();
            return Ok(());
        }
        if let Some(values) = value.as_object().filter(|_| path == "variables" && element[path].is_object()) {
            return values.iter().try_for_each(|(name, value)| self.set(target, &format!("variables.{name}"), value));
        }
        // A new value for a declared variable is its default: the declaration stays.
        let declared = element["type"] != "use"
            && path.strip_prefix("variables.").is_some_and(|name| is_declaration(&element["variables"][name]))
            && !value.is_object()
            && !value.is_null();
        pointer::set(element, &if declared { format!("{path}.default") } else { path.into() }, value)?;
        // Each of these takes the place of the other.
        let rival =
            [("duration", "end"), ("end", "duration")].into_iter().find(|(key, _)| *key == path && !value.is_null());
        rival.map_or(Ok(()), |(_, rival)| pointer::set(element, rival, &Json::Null))
    }

    fn remove(&mut self, target: &Selection) -> Result<(), String> {
        if target.whole()?.is_empty() {
            return Err("the root cannot be deleted; set its `elements` to [] to empty it".into());
        }
        pointer::set(&mut self.0, &target.path, &Json::Null)
    }

    /// The path of the list that an element goes into, and its place there. `list` is the default.
    fn destination(&mut self, operation: &Operation, list: &str) -> Result<(String, usize), String> {
        if let Some(sibling) = operation.before.as_ref().or(operation.after.as_ref()) {
            let sibling = self.select(sibling)?;
            let (list, index) = sibling.place()?;
            return Ok((list.into(), index + usize::from(operation.before.is_none())));
        }
        let list = match operation.parent.as_ref().map(|parent| self.select(parent)).transpose()? {
            Some(parent) if !parent.whole()?.is_empty() => format!("{}.elements", parent.path),
            None if !list.is_empty() => list.into(),
            _ => "elements".into(),
        };
        let count = self.children(&list)?.len();
        Ok((list, operation.index.unwrap_or(count).min(count)))
    }

    fn children(&mut self, list: &str) -> Result<&mut Vec<Json>, String> {
        let holder = pointer::get(&mut self.0, list.trim_end_matches("elements").trim_end_matches('.'))?;
        if let Some(kind) = holder["type"].as_str().filter(|kind| !["group", "stack", "sequence"].contains(kind)) {
            return Err(format!("the parent is of type {kind}, and only a group, a stack or a sequence has children"));
        }
        if holder["elements"].is_null() {
            holder["elements"] = Json::Array(Vec::new());
        }
        holder["elements"].as_array_mut().ok_or_else(|| "`elements` is not a list".into())
    }
}
