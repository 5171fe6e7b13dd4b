//! As little of a document as one element needs to come out the same, so that a script can measure after every edit.

use std::collections::{BTreeSet, HashMap, HashSet};

use document::{Document, Json, Object};

use crate::tree::{ROOT, Tree, children, has_length};

/// Whether any text in some JSON passes a test.
fn mentions(json: &Json, test: &impl Fn(&str) -> bool) -> bool {
    match json {
        Json::String(text) => test(text),
        Json::Array(items) => items.iter().any(|item| mentions(item, test)),
        Json::Object(object) => object.values().any(|value| mentions(value, test)),
        _ => false,
    }
}

/// An object's keys, less some.
pub(crate) fn without(json: &Json, keys: &[&str]) -> Object {
    let kept = json.as_object().into_iter().flatten().filter(|(key, _)| !keys.contains(&key.as_str()));
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// The document less the elements that have no say in where and when one shows, if that leaves any out. It may name an
/// element that it has lost, and is then refused as any document would be.
pub(crate) fn excerpt(tree: &mut Tree, id: &str) -> Option<Document> {
    // The places of the children to keep, by the path of their container.
    let (mut kept, mut whole) = (HashMap::<String, BTreeSet<usize>>::new(), HashSet::new());
    let (mut wanted, mut seen) = (vec![id.to_owned()], HashSet::new());
    while let Some(id) = wanted.pop() {
        let lineage: Vec<_> = tree.lineage(&id).map(String::from).collect();
        if lineage.last()? != ROOT {
            return None;
        }
        for (step, id) in lineage.into_iter().enumerate() {
            let path = tree.path(&id)?;
            let element = tree.document.at(&path)?;
            if step == 0 && id != ROOT || !is_loose(element, tree.timed.contains(&id)) {
                whole.insert(path.clone());
            }
            let links = [&element["follow"], &element["matte"]["ref"]].into_iter().filter_map(Json::as_str);
            wanted.extend(links.map(String::from).filter(|link| seen.insert(link.clone())));
            if let Some((holder, place)) = path.strip_suffix(']').and_then(|path| path.rsplit_once("elements[")) {
                kept.entry(holder.trim_end_matches('.').into()).or_default().insert(place.parse().ok()?);
            }
        }
    }
    if whole.contains("") {
        return None;
    }
    let mut root = copy(tree.document.json(), "", &kept, &whole);
    if mentions(&root, &|text| text == "use") {
        root["components"] = tree.document.json()["components"].clone();
    }
    // The sibling before it might be another one now.
    Document::new(root).ok().filter(|excerpt| !mentions(excerpt.json(), &|text| text.contains("prev.")))
}

/// Whether a container's children have no say in its times or in each other's places.
fn is_loose(container: &Json, holds_timed: bool) -> bool {
    let is_root = container["type"].is_null();
    let counts = ["enter", "exit", "during"].iter().any(|key| mentions(&container[key], &|text| text == "child"));
    let repeats = !is_root && !container["loop"].is_null();
    (is_root || container["type"] == "group")
        && (has_length(container) || !holds_timed)
        && !(counts || repeats)
        && container["when"].is_null()
}

fn copy(element: &Json, path: &str, kept: &HashMap<String, BTreeSet<usize>>, whole: &HashSet<String>) -> Json {
    if whole.contains(path) {
        return element.clone();
    }
    let child = |place: &usize| {
        let path = format!("{path}{}elements[{place}]", if path.is_empty() { "" } else { "." });
        copy(&children(element)[*place], &path, kept, whole)
    };
    let mut own = without(element, &["elements", "components"]);
    own.insert("elements".into(), kept.get(path).into_iter().flatten().map(child).collect());
    own.into()
}

/// A document with no presets on its elements.
pub(crate) fn at_rest(document: &Document) -> Document {
    fn calm(element: &mut Json) {
        let Some(element) = element.as_object_mut() else { return };
        element.retain(|key, _| !["enter", "exit", "during"].contains(&key.as_str()));
        element.get_mut("elements").and_then(Json::as_array_mut).into_iter().flatten().for_each(calm);
        element
            .get_mut("components")
            .and_then(Json::as_object_mut)
            .into_iter()
            .flat_map(Object::values_mut)
            .for_each(calm);
    }
    let mut json = document.json().clone();
    calm(&mut json);
    Document::new(json).unwrap_or_else(|_| document.clone())
}
