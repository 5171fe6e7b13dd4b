//! A document as it is written and stored.

use std::collections::{HashMap, HashSet};

use crate::{Diagnostic, Json, Object, value::expected};

/// The version of the format that this build writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// The JSON of a document. It is an object, and nothing more is known of it until it is [read](crate::read).
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(from = "Object")]
pub struct Document(pub(crate) Json);

impl From<Object> for Document {
    fn from(object: Object) -> Self {
        let mut versioned = Object::from_iter([("reelwright".into(), VERSION.into())]);
        versioned.extend(object);
        Self(versioned.into())
    }
}

impl Document {
    /// Takes JSON as a document, and marks it with the format's version if it has none.
    pub fn new(json: Json) -> Result<Self, Box<Diagnostic>> {
        match json {
            Json::Object(object) => Ok(object.into()),
            other => expected("a document, which is an object with `elements`", &other)
                .map_err(|message| Diagnostic::error("bad-value", "", message).into()),
        }
    }

    /// The JSON.
    pub fn json(&self) -> &Json {
        &self.0
    }

    pub(crate) fn object(&self) -> &Object {
        self.0.as_object().expect("a document is an object")
    }

    /// Every element with its JSON path, each before its children. Components are among them.
    pub fn elements(&self) -> Vec<(String, &Object)> {
        fn children<'j>(holder: &'j Json, path: &str, found: &mut Vec<(String, &'j Object)>) {
            for (index, child) in holder["elements"].as_array().into_iter().flatten().enumerate() {
                let path = format!("{path}{}elements[{index}]", if path.is_empty() { "" } else { "." });
                found.extend(child.as_object().map(|object| (path.clone(), object)));
                children(child, &path, found);
            }
        }
        let mut found = Vec::new();
        children(&self.0, "", &mut found);
        for (name, component) in self.0["components"].as_object().into_iter().flatten() {
            let path = format!("components.{name}");
            found.extend(component.as_object().map(|object| (path.clone(), object)));
            children(component, &path, &mut found);
        }
        found
    }

    /// Gives each element that has no id one made from its type, such as `text3`.
    pub fn name_elements(&mut self) {
        fn name(holder: &mut Json, next: &mut dyn FnMut(&str) -> String) {
            for child in holder.get_mut("elements").and_then(Json::as_array_mut).into_iter().flatten() {
                if let Some(object) = child.as_object_mut().filter(|object| object.get("id").is_none_or(Json::is_null))
                {
                    let word = |key| {
                        object.get(key)?.as_str().filter(|word| word.chars().all(|c| c.is_alphabetic() || c == '_'))
                    };
                    let id = next(word("ref").or(word("type")).unwrap_or("element"));
                    object.shift_insert(usize::from(object.keys().any(|key| key != "id")), "id".into(), id.into());
                }
                name(child, next);
            }
        }
        let mut taken: HashSet<String> =
            self.elements().iter().filter_map(|(_, element)| Some(element.get("id")?.as_str()?.into())).collect();
        let mut counts = HashMap::<String, u32>::new();
        let mut next = |stem: &str| loop {
            let count = counts.entry(stem.into()).or_default();
            *count += 1;
            let id = format!("{stem}{count}");
            if taken.insert(id.clone()) {
                return id;
            }
        };
        name(&mut self.0, &mut next);
        for component in
            self.0.get_mut("components").and_then(Json::as_object_mut).into_iter().flat_map(Object::values_mut)
        {
            name(component, &mut next);
        }
    }

    /// Replaces each `src`, and each file that a variable has by default, for which `change` has another.
    pub fn change_sources(&mut self, change: &dyn Fn(&str) -> Option<String>) {
        fn visit(json: &mut Json, change: &dyn Fn(&str) -> Option<String>) {
            let holds_file = ["image", "video", "audio", "media"].iter().any(|kind| json["type"] == *kind);
            let key = if holds_file && json["default"].is_string() { "default" } else { "src" };
            if let Some(new) = json[key].as_str().and_then(change) {
                json[key] = new.into();
            }
            match json {
                Json::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
                Json::Object(object) => object.values_mut().for_each(|value| visit(value, change)),
                _ => {}
            }
        }
        visit(&mut self.0, change);
    }

    pub(crate) fn repeated_ids(&self) -> Vec<Diagnostic> {
        let mut first = HashMap::new();
        let repeats = self.elements().into_iter().filter_map(|(path, element)| {
            let id = element.get("id")?.as_str()?;
            let other = first.entry(id).or_insert_with(|| path.clone());
            let message = || format!("the id `{id}` is also that of {other}; each element needs its own");
            (*other != path).then(|| Diagnostic {
                id: Some(id.into()),
                ..Diagnostic::error("duplicate-id", format!("{path}.id"), message())
            })
        });
        repeats.take(100).collect()
    }
}
