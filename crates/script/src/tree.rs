//! A document with an index of its elements, so that an edit costs no more in a large one than in a small one.

use std::collections::{HashMap, HashSet};

use document::{
    Document, Json, Object,
    edit::{Measure, Operation, Verb},
    limits,
};

use crate::query::Query;

pub(crate) const ROOT: &str = "root";
pub(crate) const COMPONENTS: &str = "components.";
/// The types whose length is never their own, unless they are given one.
const UNTIMED: [&str; 8] = ["group", "stack", "text", "image", "rect", "ellipse", "path", "shape"];

type Result<T> = std::result::Result<T, String>;

struct Entry {
    parent: String,
    /// Where among its siblings it was last seen.
    place: usize,
}

/// An element's name here is its id, `root`, or `components.` and a component's name.
pub(crate) struct Tree {
    pub(crate) document: Document,
    entries: HashMap<String, Entry>,
    /// Where the last child that had shifted far was found, by container.
    cursors: HashMap<String, usize>,
    /// The ids of the elements that have had each `name`.
    labels: HashMap<String, HashSet<String>>,
    /// The containers that have held something with a length of its own.
    pub(crate) timed: HashSet<String>,
    /// The last number given to each stem of an id.
    counts: HashMap<String, u32>,
    /// The limit that the document has passed.
    pub(crate) excess: Option<String>,
}

pub(crate) fn children(holder: &Json) -> &[Json] {
    holder["elements"].as_array().map_or(&[], Vec::as_slice)
}

pub(crate) fn has_length(element: &Json) -> bool {
    !element["duration"].is_null() || !element["end"].is_null()
}

/// Calls `visit` on each element under one, in order, until it says to stop.
fn walk<'j>(holder: &'j Json, visit: &mut impl FnMut(&'j Json) -> bool) -> bool {
    children(holder).iter().all(|child| visit(child) && walk(child, visit))
}

impl Tree {
    pub(crate) fn new(document: Document) -> Self {
        let (entries, cursors, labels, timed, counts) = Default::default();
        let mut tree = Self { document, entries, cursors, labels, timed, counts, excess: None };
        tree.rebuild();
        tree
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        id == ROOT || self.entries.contains_key(id) || id.starts_with(COMPONENTS) && self.document.at(id).is_some()
    }

    pub(crate) fn parent(&self, id: &str) -> Option<&str> {
        self.entries.get(id).map(|entry| entry.parent.as_str())
    }

    /// An element, its parent, and so on up.
    pub(crate) fn lineage<'t>(&'t self, id: &'t str) -> impl Iterator<Item = &'t str> {
        std::iter::successors(Some(id), |id| self.parent(id)).take(limits::DEPTH * 2)
    }

    /// The JSON path of an element.
    pub(crate) fn path(&mut self, id: &str) -> Option<String> {
        let mut lineage: Vec<_> = self.lineage(id).map(String::from).collect();
        let top = lineage.pop().filter(|top| self.parent(top).is_none() && self.has(top))?;
        let mut path = if top == ROOT { String::new() } else { top };
        let mut holder = self.document.at(&path)?;
        for id in lineage.iter().rev() {
            let (list, entry) = (children(holder), self.entries.get_mut(id)?);
            let cursor = self.cursors.entry(entry.parent.clone()).or_default();
            // Places shift as siblings come and go. It is near where it was, or near the last one that was not.
            let near = |step| [entry.place, *cursor].map(|from| [from + step, from.wrapping_sub(step)]);
            let mut places = (0..=list.len().max(entry.place)).flat_map(near).flatten();
            let place = places.find(|place| list.get(*place).is_some_and(|child| child["id"] == id.as_str()))?;
            *cursor = if place.abs_diff(entry.place) > 2 { place } else { *cursor };
            (entry.place, holder) = (place, &list[place]);
            path += &format!("{}elements[{place}]", if path.is_empty() { "" } else { "." });
        }
        Some(path)
    }

    /// The path of an element, or of the one that it is a copy of.
    fn locate(&mut self, name: &str) -> Result<String> {
        self.path(name).map_or_else(|| self.document.select(name).map(|selection| selection.path), Ok)
    }

    /// The JSON of the same.
    pub(crate) fn element(&mut self, name: &str) -> Result<&Json> {
        let path = self.locate(name)?;
        Ok(self.document.at(&path).unwrap_or(&Json::Null))
    }

    /// The name here of whatever an operation could name. One copy of a `for_each` is `id:N`.
    pub(crate) fn resolve(&mut self, name: &str) -> Result<String> {
        if self.has(name) && !name.contains('[') {
            return Ok(name.into());
        }
        if let [only] = &self.labelled(name)[..] {
            return Ok(only.clone());
        }
        let selection = self.document.select(name)?;
        let id = self.document.at(&selection.path).and_then(|element| element["id"].as_str());
        Ok(match (id.filter(|id| self.has(id)), selection.copy) {
            (Some(id), Some(copy)) => format!("{id}:{}", copy + 1),
            (id, _) => id.map_or(selection.path, String::from),
        })
    }

    /// The elements that have a `name`.
    fn labelled(&mut self, name: &str) -> Vec<String> {
        let mut ids = Vec::from_iter(self.labels.get(name).into_iter().flatten().cloned());
        ids.retain(|id| self.parent(id).is_some() && self.element(id).is_ok_and(|element| element["name"] == name));
        ids
    }

    /// The first `most` elements under one that match.
    pub(crate) fn find(&mut self, within: &str, query: &Query, most: usize) -> Result<Vec<String>> {
        // What is asked for by one id or name is not searched for.
        if let Some(word) =
            [&query.called, &query.id, &query.name].into_iter().flatten().find(|word| !word.contains('*'))
            && self.labels.get(word).is_none_or(|ids| ids.len() == 1)
        {
            let mut found = self.labelled(word);
            found.extend(self.parent(word).filter(|_| !found.contains(word)).map(|_| word.clone()));
            found.retain(|id| self.element(id).is_ok_and(|element| query.matches(element)));
            let is_inside = |id: &String| within == ROOT || self.lineage(id).skip(1).any(|up| up == within);
            if found.len() < 2 && found.iter().all(is_inside) {
                return Ok(found);
            }
        }
        let path = self.locate(within)?;
        let (holder, components) =
            (self.document.at(&path).unwrap_or(&Json::Null), &self.document.json()["components"]);
        Ok(query.search(holder, components, most))
    }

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
            Verb::Delete => _ = self.entries.remove(&id),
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

    /// Takes what is under an element out of the index.
    fn forget(&mut self, id: &str, path: Option<&str>) {
        if let Some(holder) = path.filter(|_| id != ROOT).and_then(|path| self.document.at(path)) {
            walk(holder, &mut |element| {
                self.entries.remove(element["id"].as_str().unwrap_or_default());
                true
            });
        }
    }

    /// Puts what is under an element into the index.
    fn learn(&mut self, id: &str) {
        if id == ROOT || !self.index(id) {
            self.rebuild();
        }
    }

    /// Indexes the whole document anew, and gives ids where there are none.
    pub(crate) fn rebuild(&mut self) {
        self.document.name_elements();
        self.entries.clear();
        let components = self.document.json()["components"].as_object().into_iter().flat_map(Object::keys);
        for top in components.map(|name| format!("{COMPONENTS}{name}")).chain([ROOT.into()]).collect::<Vec<_>>() {
            self.index(&top);
        }
    }

    /// Says whether it and all that is under it have ids.
    fn index(&mut self, id: &str) -> bool {
        let Some(path) = self.path(id) else { return id.starts_with(COMPONENTS) };
        let depth = self.lineage(id).count() - 1;
        let mut open = Vec::from_iter(self.document.at(&path).map(|holder| (id.to_owned(), holder, depth)));
        let (mut is_whole, mut facts) = (true, Vec::new());
        while let Some((parent, holder, depth)) = open.pop() {
            if depth > limits::DEPTH {
                self.excess = Some(format!("elements are nested more than {} deep", limits::DEPTH));
                break;
            }
            for (place, child) in children(holder).iter().enumerate() {
                let Some(id) = child["id"].as_str() else {
                    is_whole = false;
                    continue;
                };
                self.entries.insert(id.into(), Entry { parent: parent.clone(), place });
                open.push((id.into(), child, depth + 1));
            }
            facts.push((parent, Facts::of(holder)));
        }
        facts.into_iter().for_each(|(id, facts)| self.note(&id, facts));
        if self.len() > limits::ELEMENTS {
            self.excess = Some(format!("the document has more than {} elements", limits::ELEMENTS));
        }
        is_whole
    }

    fn note(&mut self, id: &str, Facts { label, is_timed }: Facts) {
        label.into_iter().for_each(|label| _ = self.labels.entry(label).or_default().insert(id.into()));
        let holders: Vec<_> = self.lineage(id).skip(1).filter(|_| is_timed).map(String::from).collect();
        self.timed.extend(holders);
    }
}

/// What the index keeps of an element's own keys.
struct Facts {
    label: Option<String>,
    is_timed: bool,
}

impl Facts {
    fn of(element: &Json) -> Self {
        let is_untimed = UNTIMED.iter().any(|kind| element["type"] == *kind) && element["when"].is_null();
        Self { label: element["name"].as_str().map(String::from), is_timed: !is_untimed || has_length(element) }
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
