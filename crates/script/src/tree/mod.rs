//! A document with an index of its elements, so that an edit costs no more in a large one than in a small one.

mod apply;

use std::collections::{HashMap, HashSet};

use document::{Document, Json, Object, edit::Selection, limits};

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
    /// The ids that have left the index. Some are back in it.
    removed: HashSet<String>,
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
        let (entries, cursors, labels, timed, counts, removed) = Default::default();
        let mut tree = Self { document, entries, cursors, labels, timed, counts, removed, excess: None };
        tree.rebuild();
        tree
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        id == ROOT || self.entries.contains_key(id) || id.starts_with(COMPONENTS) && self.document.at(id).is_some()
    }

    /// Refuses an element that has been removed, or a copy of one.
    pub(crate) fn require(&self, name: &str) -> Result<()> {
        let id =
            if self.has(name) || self.removed.contains(name) { name } else { name.split(':').next().unwrap_or(name) };
        if self.removed.contains(id) && !self.has(id) {
            return Err(format!("`{id}` was removed earlier in this script; to keep an element, set `hidden` instead"));
        }
        Ok(())
    }

    /// What the document has under a name that is not in the index.
    pub(crate) fn select(&self, name: &str) -> Result<Selection> {
        self.document.select(name).or_else(|unknown| self.require(name).and(Err(unknown)))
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
        self.path(name).map_or_else(|| self.select(name).map(|selection| selection.path), Ok)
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
        let selection = self.select(name)?;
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
        self.require(within)?;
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

    /// Takes what is under an element out of the index.
    fn forget(&mut self, id: &str, path: Option<&str>) {
        if let Some(holder) = path.filter(|_| id != ROOT).and_then(|path| self.document.at(path)) {
            walk(holder, &mut |element| {
                self.removed
                    .extend(self.entries.remove_entry(element["id"].as_str().unwrap_or_default()).map(|(id, _)| id));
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
        self.removed.extend(self.entries.drain().map(|(id, _)| id));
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
