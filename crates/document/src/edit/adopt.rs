//! One document taken into another, as a component.

use std::collections::{HashMap, HashSet};

use serde_json::json;

use crate::{Document, Inputs, Json, Object, model::Node, read::Part, value::ViewBox};

/// The keys whose text may name an element's start or end, or a marker.
const TIMES: [&str; 4] = ["time", "end", "duration", "delay"];

/// The names that change, of each kind.
#[derive(Default)]
struct Renames {
    ids: HashMap<String, String>,
    components: HashMap<String, String>,
    families: HashMap<String, String>,
    markers: HashMap<String, String>,
    /// The markers that something refers to.
    used: HashSet<String>,
}

/// For each of `names`, one that is not taken. Those that are free stay as they are.
fn free(names: Vec<String>, mut taken: HashSet<String>) -> HashMap<String, String> {
    let (clashing, kept): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| taken.contains(name));
    taken.extend(kept.iter().cloned());
    let mut renamed =
        |name: &String| (2..).map(|number| format!("{name}_{number}")).find(|new| taken.insert(new.clone()));
    let clashing: Vec<_> = clashing.into_iter().filter_map(|name| Some((name.clone(), renamed(&name)?))).collect();
    kept.into_iter().map(|name| (name.clone(), name)).chain(clashing).collect()
}

fn keys(json: &Json) -> Vec<String> {
    json.as_object().into_iter().flat_map(Object::keys).cloned().collect()
}

fn ids(document: &Document) -> Vec<String> {
    document.elements().iter().filter_map(|(_, element)| Some(element.get("id")?.as_str()?.into())).collect()
}

impl Renames {
    fn time(&mut self, text: &str) -> String {
        let is_name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
        let word = |piece: &str| {
            let name = piece.trim_end_matches(|c| !is_name(c));
            // A hyphen is part of an id that has one, and else a minus.
            let new = match name.split_once('.').and_then(|(id, edge)| Some((self.ids.get(id)?, edge))) {
                Some((id, edge)) => format!("{id}.{edge}"),
                None => name.split('-').map(|name| self.name(name)).collect::<Vec<_>>().join("-"),
            };
            new + &piece[name.len()..]
        };
        text.split_inclusive(|c| !is_name(c)).map(word).collect()
    }

    fn name(&mut self, name: &str) -> String {
        if let Some((id, edge)) = name.split_once('.') {
            return format!("{}.{edge}", self.ids.get(id).map_or(id, String::as_str));
        }
        self.used.insert(name.into());
        self.markers.get(name).map_or(name, String::as_str).into()
    }

    fn apply(&mut self, json: &mut Json) {
        let (is_use, is_element) = (json["type"] == "use", json["type"].is_string() || json["elements"].is_array());
        let object = match json {
            Json::Array(items) => return items.iter_mut().for_each(|item| self.apply(item)),
            Json::Object(object) => object,
            _ => return,
        };
        // Variables are data, whatever their keys are called.
        for (path, value) in object.iter_mut().filter(|(key, _)| *key != "variables") {
            let Json::String(text) = value else {
                self.apply(value);
                continue;
            };
            let new = match path.rsplit('.').next().unwrap_or_default() {
                "ref" if is_use => self.components.get(text).cloned(),
                "id" if !is_element => None,
                "id" | "follow" | "ref" => self.ids.get(text).cloned(),
                "font_family" if text.split(',').any(|name| self.families.contains_key(name.trim())) => {
                    let names =
                        text.split(',').map(str::trim).map(|name| self.families.get(name).map_or(name, String::as_str));
                    Some(names.collect::<Vec<_>>().join(", "))
                }
                key if TIMES.contains(&key) => Some(self.time(text)),
                _ => None,
            };
            *text = new.unwrap_or_else(|| std::mem::take(text));
        }
    }
}

/// Gives some elements other ids, and has some `use`s name other components, wherever the JSON refers to them.
pub fn rename(json: &mut Json, ids: HashMap<String, String>, components: HashMap<String, String>) {
    Renames { ids, components, ..Renames::default() }.apply(json);
}

impl Document {
    /// Makes another document a component of this one, and returns the element that shows it, with notes on what
    /// changed. `element` has the keys to lay over it, and `name` is its id unless those give one.
    pub fn adopt(&mut self, guest: &Self, name: &str, mut element: Object) -> (Object, Vec<String>) {
        let (mut taken, whole) = (HashSet::from_iter(ids(self)), crate::read(guest, &Inputs::default()).0);
        taken.extend(["root", "parent", "prev"].map(String::from));
        let name: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let name = if name.starts_with(char::is_alphabetic) { name } else { format!("import_{name}") };
        // One name for both, since the element of an earlier import in the same edit is not in the document yet.
        let mut components = HashSet::from_iter(keys(&self.0["components"]));
        let component = free(vec![name.clone()], &taken | &components).remove(&name).unwrap_or_default();
        let id = element.get("id").and_then(Json::as_str).unwrap_or(&component).to_owned();
        taken.extend(components.iter().chain([&id]).cloned());
        components.insert(component.clone());

        let list = |json: &Json| {
            json.as_array().cloned().unwrap_or_else(|| Vec::from_iter(json.as_object().cloned().map(Json::from)))
        };
        let (mut fonts, mut added) = (list(&self.0["fonts"]), list(&guest.0["fonts"]));
        added.retain(|font| !fonts.contains(font));
        let families = |fonts: &[Json]| {
            fonts.iter().filter_map(|font| Some(font["family"].as_str()?.to_owned())).collect::<HashSet<_>>()
        };
        let mut renames = Renames {
            ids: free(ids(guest), taken),
            components: free(keys(&guest.0["components"]), components),
            families: free(families(&added).into_iter().collect(), families(&fonts)),
            markers: free(keys(&guest.0["markers"]), HashSet::from_iter(keys(&self.0["markers"]))),
            used: HashSet::new(),
        };
        for font in &mut added {
            if let Some(family) = font["family"].as_str().and_then(|family| renames.families.get(family)) {
                font["family"] = family.as_str().into();
            }
        }
        fonts.extend(added);

        let node = Node::default();
        let inherited = node.typography.fields().into_iter().chain(node.ink.fields()).map(|field| field.name);
        let kept = inherited.chain(["duration", "background", "allow", "when", "elements"]);
        let mut inner = json!({ "type": "group" });
        if guest.elements().iter().any(|(_, element)| element.contains_key("text") || element.contains_key("words")) {
            inner["font_size"] = "6vmin".into();
        }
        kept.filter(|key| !guest.0[*key].is_null()).for_each(|key| inner[key] = guest.0[key].clone());
        if let Some(ViewBox(view)) = whole.nodes[0].view.view_box {
            inner["view_box"] = json!([view.x0, view.y0, view.width(), view.height()]);
            (inner["width"], inner["height"]) = ("100%".into(), "100%".into());
        }
        let mut own = json!({ "type": "group", "view_box": [0, 0, whole.width, whole.height] });
        // As the component's own, its variables hide those of the document and cannot clash with them.
        if guest.0["variables"].is_object() {
            own["variables"] = guest.0["variables"].clone();
        }
        own["elements"] = json!([inner]);
        let theirs = guest.0["components"].as_object().into_iter().flatten();
        let theirs: Vec<_> = theirs.map(|(name, json)| (renames.components[name].clone(), json.clone())).collect();
        for (name, mut json) in theirs.into_iter().chain([(component.clone(), own)]) {
            renames.apply(&mut json);
            self.entry("components")[&name] = json;
        }

        // A marker may refer to another. Those that nothing needs would only keep the element from being deleted.
        let markers: Vec<_> = guest.0["markers"].as_object().into_iter().flatten().collect();
        let times = markers
            .iter()
            .map(|(_, time)| time.as_str().map_or_else(|| format!("{id}.start + {time}"), |time| renames.time(time)));
        for ((name, _), time) in
            markers.iter().zip(times.collect::<Vec<_>>()).filter(|((name, _), _)| renames.used.contains(*name))
        {
            self.entry("markers")[&renames.markers[*name]] = time.into();
        }
        if !fonts.is_empty() {
            self.0["fonts"] = fonts.into();
        }
        let mut notes = vec![format!("`{id}` shows the new component `{component}`")];
        let (variables, changed) =
            (keys(&guest.0["variables"]), renames.ids.iter().filter(|(old, new)| old != new).count());
        notes.extend((!variables.is_empty()).then(|| format!("its `variables` can set {}", variables.join(", "))));
        notes.extend((changed > 0).then(|| format!("{changed} of its ids were taken, and have a number added")));
        let is_lost = |(name, _): &(&String, &Json)| !renames.used.contains(*name);
        notes.extend(markers.iter().any(is_lost).then(|| "the markers that it does not use are left out".into()));
        match (&self.0["brand"], &guest.0["brand"]) {
            (_, Json::Null) => {}
            (Json::Null, brand) => self.0["brand"] = brand.clone(),
            (ours, theirs) => notes.extend((ours != theirs).then(|| "it now takes this document's `brand`".into())),
        }
        element
            .extend([("type", "use"), ("id", &id), ("ref", &component)].map(|(key, word)| (key.into(), word.into())));
        (element, notes)
    }

    /// One of the root's objects, which is made if it is missing.
    fn entry(&mut self, key: &str) -> &mut Json {
        if !self.0[key].is_object() {
            self.0[key] = json!({});
        }
        &mut self.0[key]
    }
}
