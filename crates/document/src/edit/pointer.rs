//! Paths into JSON, written `enter.by` or `scale[1].value`.

use crate::{Json, Object};

pub(super) fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty())
}

/// The value at a path.
pub(crate) fn get<'j>(json: &'j mut Json, path: &str) -> Result<&'j mut Json, String> {
    let found = steps(path).try_fold(json, |json, step| match json {
        Json::Array(items) => items.get_mut(step.parse::<usize>().ok()?),
        other => other.get_mut(step),
    });
    found.ok_or_else(|| format!("there is nothing at `{path}`"))
}

/// Merges `value` in at a path, making the objects on the way. `null` removes what is there.
pub(crate) fn set(json: &mut Json, path: &str, value: &Json) -> Result<(), String> {
    let steps: Vec<_> = steps(path).collect();
    if steps.is_empty() || steps.len() > 256 {
        return Err(format!("`{path}` is not a key or a dot path"));
    }
    descend(json, &steps, "", value).map_err(|why| format!("cannot set `{path}`: {why}"))
}

fn descend(json: &mut Json, steps: &[&str], key: &str, value: &Json) -> Result<(), String> {
    let [step, rest @ ..] = steps else {
        merge(json, key, value);
        return Ok(());
    };
    let removes = rest.is_empty() && value.is_null();
    spell_out(json, key);
    let inner = match json {
        Json::Null if value.is_null() => return Ok(()),
        Json::Object(object) if value.is_null() && (removes || !object.contains_key(*step)) => {
            object.shift_remove(*step);
            return Ok(());
        }
        Json::Null | Json::Object(_) => &mut json[*step],
        Json::Array(items) => match step.parse::<usize>() {
            Ok(index) if index < items.len() && removes => {
                items.remove(index);
                return Ok(());
            }
            Ok(index) if index < items.len() => &mut items[index],
            Ok(index) if index == items.len() && !value.is_null() => items.push_mut(Json::Null),
            _ => return Err(format!("`{key}` is a list of {}, with no item `{step}`", items.len())),
        },
        other => return Err(format!("`{key}` is {other}, which has no parts")),
    };
    descend(inner, rest, step, value)
}

/// Turns the short form of a key into the object that it stands for.
fn spell_out(json: &mut Json, key: &str) {
    match (key, &*json) {
        ("enter" | "exit" | "during" | "transition", Json::String(_)) => {
            *json = serde_json::json!({ "preset": json.take() })
        }
        ("shadow", Json::Bool(_)) => *json = Object::new().into(),
        _ => {}
    }
}

fn merge(json: &mut Json, key: &str, value: &Json) {
    let Json::Object(changes) = value else {
        *json = value.clone();
        return;
    };
    spell_out(json, key);
    // Keyframes, an expression and a gradient are different forms of one value, which do not mix.
    let form = |object: &Object| ["keyframes", "expr", "stops"].into_iter().find(|key| object.contains_key(*key));
    if json.as_object().is_none_or(|object| form(changes).is_some_and(|new| form(object) != Some(new))) {
        *json = Object::new().into();
    }
    for (key, value) in changes {
        match json.as_object_mut() {
            Some(object) if value.is_null() => _ = object.shift_remove(key),
            _ => merge(&mut json[key], key, value),
        }
    }
}
