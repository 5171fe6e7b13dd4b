//! Making an operation, and keeping the index true.

use std::collections::HashSet;

use document::{
    Json, Object,
    edit::{Measure, Operation, Verb},
};

use super::{COMPONENTS, Entry, Facts, ROOT, Result, Tree, children, walk};

impl Tree {
    /// Makes one change. Gives the name of the element that it leaves changed, and its notes.
    pub(crate) fn apply(&mut self, mut operation: Operation, measure: &Measure<'_>) -> Result<(String, Vec<String>)> {
        let adds = operation.op == Verb::Add;
        let mut id = operation.id.as_deref().filter(|_| !adds).map_or(Ok(ROOT.into()), |name| self.resolve(name))?;
        let sibling = operation.before.as_ref().or(operation.after.as_ref());
        let parent = match (sibling, &operation.parent) {
            (Some(sibling), _) => self.resolve(sibling).map(|sibling| self.parent(&sibling).map(String::from))?,
            (_, Some(parent)) => Some(self.resolve(parent)?),
            _ => self.parent(&id).map(String::from),
        };
        let parent = parent.unwrap_or_else(|| ROOT.into());
        let beside = sibling.map(|name| self.resolve(name)).transpose()?;
        let Operation { id: own, parent: holder, before, after, element, set, .. } = &mut operation;
        if let Some(element) = element.as_mut().filter(|_| adds) {
            element.extend(own.take().map(|own| ("id".into(), own.into())));
            id = self.name_new(element)?;
        }
        // Elements that come in other ways are named now too, which spares a walk over the whole document.
        for (path, value) in element.iter_mut().chain(set).flatten().filter(|_| !adds) {
            let is_component = path.strip_prefix(COMPONENTS).is_some_and(|name| !name.contains('.'));
            let list =
                if is_component { value.get_mut("elements") } else { Some(value).filter(|_| path == "elements") };
            list.into_iter().for_each(|list| self.name_all(list));
        }
        for name in [own, holder, before, after].into_iter().flatten() {
            let known = self.resolve(name)?;
            *name = self.path(&known).filter(|path| !path.is_empty()).unwrap_or(known);
        }

        let touched = touched(&id, &operation);
        let paths: Vec<_> = touched.iter().map(|id| self.path(id)).collect();
        let place = |tree: &Self, id: &str| tree.entries.get(id).map(|entry| entry.place);
        touched.iter().zip(&paths).for_each(|(id, path)| self.forget(id, path.as_deref()));
        let done = self.document.perform(&operation, measure);
        if done.is_err() && !matches!(operation.op, Verb::Add) && !touched.is_empty() {
            self.rebuild();
        }
        let path = operation.id.clone().unwrap_or_default();
        let notes = done?.iter().map(|note| note.replace(&format!(" of {path} "), &format!(" of {id} "))).collect();
        match operation.op {
            Verb::Delete => {
                self.entries.remove(&id);
                self.removed.insert(id.clone());
            }
            Verb::Add | Verb::Move => {
                let count = children(self.element(&parent)?).len();
                let place = beside.and_then(|id| place(self, &id)).or(operation.index).unwrap_or(count).min(count);
                self.entries.insert(id.clone(), Entry { parent, place });
                self.learn(&id);
            }
            _ => {
                let renamed = self.document.at(&path).and_then(|element| element["id"].as_str()).map(String::from);
                if let Some((new, place)) = renamed.filter(|new| *new != id).zip(place(self, &id)) {
                    self.entries.remove(&id);
                    self.removed.remove(&id);
                    self.entries.insert(new.clone(), Entry { parent, place });
                    id = new;
                    self.learn(&id);
                } else {
                    touched.iter().for_each(|id| self.learn(id));
                }
                if let Ok(element) = self.element(&id).map(Facts::of) {
                    self.note(&id, element);
                }
            }
        }
        Ok((id, notes))
    }

    /// Gives an id to a new element and to each one in it, and returns its own.
    fn name_new(&mut self, element: &mut Object) -> Result<String> {
        let mut holder = serde_json::json!({ "elements": [] });
        holder["elements"] = vec![std::mem::take(element)].into();
        let (mut given, mut taken) = (HashSet::new(), None);
        walk(&holder, &mut |element| {
            taken = element["id"].as_str().filter(|id| self.has(id) || !given.insert(*id));
            taken.is_none()
        });
        if let Some(id) = taken {
            return Err(format!("there is an element with the id `{id}` already; `find` it, or choose another id"));
        }
        self.name_all(&mut holder["elements"]);
        *element = holder["elements"][0].as_object_mut().map(std::mem::take).unwrap_or_default();
        element.get("id").and_then(Json::as_str).map(String::from).ok_or_else(|| "an `id` is text".into())
    }

    /// Gives an id to each element in a list, however deep, that has none.
    fn name_all(&mut self, list: &mut Json) {
        let mut given = HashSet::new();
        let mut note = |element: &Json| {
            given.extend(element["id"].as_str().map(String::from));
            true
        };
        _ = list.as_array().into_iter().flatten().all(|element| note(element) && walk(element, &mut note));
        list.as_array_mut().into_iter().flatten().for_each(|element| self.name_within(element, &given));
    }

    fn name_within(&mut self, json: &mut Json, given: &HashSet<String>) {
        let Some(element) = json.as_object_mut() else { return };
        if element.get("id").is_none_or(Json::is_null) {
            let word =
                |key| element.get(key)?.as_str().filter(|word| word.chars().all(|c| c.is_alphabetic() || c == '_'));
            let stem = word("ref").or(word("type")).unwrap_or("element").to_owned();
            let id = loop {
                let count = *self.counts.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(1);
                let id = format!("{stem}{count}");
                if !self.has(&id) && !given.contains(&id) {
                    break id;
                }
            };
            element.shift_remove("id");
            element.shift_insert(element.len().min(1), "id".into(), id.into());
        }
        for child in element.get_mut("elements").and_then(Json::as_array_mut).into_iter().flatten() {
            self.name_within(child, given);
        }
    }
}

/// The elements whose contents an operation on `id` may change.
fn touched(id: &str, operation: &Operation) -> Vec<String> {
    let reach = |path: &String| {
        let mut steps = path.split(['.', '[']);
        match (steps.next()?, steps.next()) {
            ("components", Some(name)) if id == ROOT => Some(format!("{COMPONENTS}{name}")),
            ("id" | "elements" | "components", _) => Some(id.into()),
            _ => None,
        }
    };
    match operation.op {
        Verb::Update => operation.set.iter().flat_map(Object::keys).filter_map(reach).collect(),
        Verb::Delete => vec![id.into()],
        Verb::Replace => Vec::from_iter(operation.element.as_ref().map(|_| id.into())),
        Verb::Add | Verb::Move => Vec::new(),
    }
}
