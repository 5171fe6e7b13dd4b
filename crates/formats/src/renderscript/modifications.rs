//! Changes to RenderScript by name. They name its own fields, so they are made before it is imported.

use document::{Diagnostic, Json, Object, Severity, limits};

use super::{descendants, text::placeholders};
use crate::{
    import::{Import, items},
    refuse,
};

const ROOT_KEYS: &str = "width height frame_rate duration output_format elements fonts crf snapshot_time fill_color fill_mode \
    fill_x0 fill_y0 fill_x1 fill_y1 fill_radius emoji_style gif_quality gif_compression loop render_scale max_width max_height";

/// Makes the changes, and returns the values that they give to placeholders.
pub(super) fn apply(root: &mut Json, changes: &Object, import: &mut Import) -> crate::Result<Object> {
    let mut values = Object::new();
    for (key, value) in changes {
        let names: Vec<_> = descendants(root)
            .into_iter()
            .flat_map(strings)
            .flat_map(placeholders)
            .map(|found| found.name.to_owned())
            .collect();
        let is_placeholder = names.contains(key);
        if is_placeholder {
            values.insert(key.clone(), value.clone());
        }
        let fault = match change_named(root, key, value, &mut 0) {
            Ok(0) if ROOT_KEYS.split_whitespace().any(|own| key.split('.').next() == Some(own)) => {
                set(root, key, value).err()
            }
            Ok(0) if !is_placeholder => {
                let known = descendants(root).into_iter().filter_map(|element| element["name"].as_str());
                let near = expr::did_you_mean(
                    key.split('.').next().unwrap_or_default(),
                    known.chain(names.iter().map(String::as_str)),
                );
                Some(format!("no element or placeholder has this name{near}"))
            }
            other => other.err(),
        };
        if let Some(why) = fault {
            let message = format!("the modification `{key}` does nothing: {why}");
            import.report(Diagnostic::new(Severity::Warning, "not-imported", format!("modifications.{key}"), message));
        }
        if descendants(root).len() > limits::ELEMENTS {
            return refuse("limit", format!("the modifications make more than {} elements", limits::ELEMENTS));
        }
    }
    // Only text can take a variable whatever its value, so other keys are filled in now.
    fill(root, &values);
    Ok(values)
}

fn strings(element: &Json) -> impl Iterator<Item = &str> {
    element.as_object().into_iter().flat_map(Object::values).filter_map(Json::as_str)
}

fn fill(element: &mut Json, values: &Object) {
    for (key, value) in element.as_object_mut().into_iter().flatten() {
        match value {
            Json::Array(children) if key == "elements" => children.iter_mut().for_each(|child| fill(child, values)),
            Json::String(text) if key != "text" => *text = filled(text, |name| values.get(name), true),
            _ => {}
        }
    }
}

fn filled<'v>(text: &str, value: impl Fn(&str) -> Option<&'v Json>, falls_back: bool) -> String {
    let mut result = text.to_owned();
    for found in placeholders(text).into_iter().rev() {
        let given =
            value(found.name).filter(|value| !value.is_null()).map(|value| expr::Value::from(value).to_string());
        if let Some(given) = given.as_deref().or(found.fallback.filter(|_| falls_back)) {
            result.replace_range(found.range, given);
        }
    }
    result
}

/// The path within an element that a key means, if the key is for that element. Names may have dots in them.
fn path_within<'k>(element: &Json, key: &'k str) -> Option<&'k str> {
    let rests = ["name", "id"]
        .into_iter()
        .filter_map(|own| key.strip_prefix(element[own].as_str().filter(|name| !name.is_empty())?));
    rests.filter_map(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }).next()
}

/// Changes every element under `holder` that a key names, and counts them.
fn change_named(holder: &mut Json, key: &str, value: &Json, copies: &mut usize) -> Result<usize, String> {
    let Some(children) = holder.get_mut("elements").and_then(Json::as_array_mut) else { return Ok(0) };
    let mut count = 0;
    for child in children.iter_mut() {
        count += match path_within(child, key) {
            Some(path) => change(child, path, value, copies).map(|()| 1)?,
            None => change_named(child, key, value, copies)?,
        };
    }
    children.retain(|child| child.as_object().is_none_or(|keys| !keys.is_empty()));
    Ok(count)
}

fn change(element: &mut Json, path: &str, value: &Json, copies: &mut usize) -> Result<(), String> {
    if let (Some(name), Some(text)) = (path.strip_prefix("text."), element["text"].as_str()) {
        if !placeholders(text).iter().any(|found| found.name == name) {
            return Err("its text has no such placeholder".into());
        }
        element["text"] = filled(text, |own| (own == name).then_some(value), false).into();
        return Ok(());
    }
    match (path, element["type"].as_str(), value) {
        ("", _, Json::Object(keys)) if keys.is_empty() => *element = value.clone(),
        ("", _, Json::Object(keys)) => {
            keys.iter().try_for_each(|(path, value)| change(element, path, value, copies))?
        }
        ("" | "elements", Some("composition"), Json::Array(children)) => {
            element["elements"] =
                children.iter().map(|child| copied(element, child, copies)).collect::<Result<_, _>>()?;
        }
        ("", Some("text"), _) => element["text"] = value.clone(),
        ("", Some("image" | "video" | "audio"), _) => element["source"] = value.clone(),
        ("", ..) => return Err("name one of its properties, as in `Name.fill_color`".into()),
        _ => set(element, path, value)?,
    }
    Ok(())
}

/// A new child as it is written, or the `copy` of one of a composition's own with its changes.
fn copied(composition: &Json, child: &Json, copies: &mut usize) -> Result<Json, String> {
    let Some(name) = child["copy"].as_str() else { return Ok(child.clone()) };
    let original = items(&composition["elements"]).iter().find(|own| path_within(own, name) == Some(""));
    let mut copy = original.ok_or_else(|| format!("it has no child called `{name}` to copy"))?.clone();
    *copies += descendants(&copy).len() + 1;
    if *copies > limits::ELEMENTS {
        return Err(format!("it would make more than {} elements", limits::ELEMENTS));
    }
    // Copies follow each other.
    copy["time"] = Json::Null;
    let mut holder = serde_json::json!({ "elements": [copy] });
    for (key, value) in child.as_object().into_iter().flatten().filter(|(key, _)| *key != "copy") {
        let copy = &holder["elements"][0];
        let mut texts = descendants(&holder).into_iter().flat_map(strings).flat_map(placeholders);
        let (is_placeholder, is_own) =
            (texts.any(|found| found.name == key), copy.get(key).is_some() || super::value::is_key(key));
        drop(texts);
        match change_named(&mut holder, key, value, copies)? {
            0 if is_placeholder => fill_one(&mut holder, key, value),
            0 if is_own => change(&mut holder["elements"][0], key, value, copies)?,
            0 => return Err(format!("nothing in the copy of `{name}` is called `{key}`")),
            _ => {}
        }
    }
    Ok(holder["elements"].get_mut(0).map(Json::take).unwrap_or_default())
}

fn fill_one(json: &mut Json, name: &str, value: &Json) {
    match json {
        Json::String(text) => *text = filled(text, |own| (own == name).then_some(value), false),
        Json::Array(items) => items.iter_mut().for_each(|item| fill_one(item, name, value)),
        Json::Object(keys) => keys.values_mut().for_each(|item| fill_one(item, name, value)),
        _ => {}
    }
}

/// Sets what lies at a path of keys and indexes. `add` appends to a list.
fn set(holder: &mut Json, path: &str, value: &Json) -> Result<(), String> {
    let (step, rest) = path.split_once('.').map_or((path, None), |(step, rest)| (step, Some(rest)));
    let place = match holder {
        Json::Null if step == "add" => {
            *holder = Json::Array(Vec::new());
            return set(holder, path, value);
        }
        Json::Array(list) if path == "add" => {
            list.extend(if value.is_array() { items(value) } else { std::slice::from_ref(value) }.iter().cloned());
            return Ok(());
        }
        Json::Array(list) => step.parse().ok().and_then(|index: usize| list.get_mut(index)),
        Json::Object(keys) => Some(keys.entry(step).or_insert(Json::Null)),
        _ => None,
    };
    match (place.ok_or_else(|| format!("there is no `{step}` there"))?, rest) {
        (place, Some(rest)) => set(place, rest, value),
        (place, None) => {
            *place = value.clone();
            Ok(())
        }
    }
}
