//! Slots, which become variables.

use std::{cell::RefCell, collections::HashMap};

use document::{Diagnostic, Json, Object, Severity};
use serde_json::json;

use crate::import::{Import, identifier, items};

#[derive(Default)]
pub(super) struct Slots {
    variables: RefCell<Object>,
    /// The variable for each slot and value.
    names: RefCell<HashMap<(String, String), String>>,
}

impl Slots {
    /// `value` itself, or a variable with it if `holder` names a slot. A slot that comes to two values gives two.
    pub(super) fn variable(&self, holder: &Json, value: Json) -> Json {
        let Some(slot) = holder["sid"].as_str().filter(|_| !value.is_null()) else { return value };
        let (variables, mut names) = (&mut *self.variables.borrow_mut(), self.names.borrow_mut());
        let name = names.entry((slot.into(), value.to_string())).or_insert_with(|| {
            let name = identifier(slot, "slot", variables);
            let declared = match value.as_str() {
                Some(_) if holder["p"].is_string() => json!({ "type": "image", "default": value }),
                Some(_) if holder["k"][0].is_number() => json!({ "type": "color", "default": value }),
                _ => value,
            };
            variables.insert(name.clone(), declared);
            name
        });
        format!("{{{{{name}}}}}").into()
    }

    pub(super) fn variables(&self) -> Object {
        self.variables.take()
    }
}

/// Puts each slot's value into the properties and assets that name it.
pub(super) fn fill(root: &mut Json, import: &mut Import) {
    let Some(Json::Object(slots)) = root.as_object_mut().and_then(|root| root.shift_remove("slots")) else { return };
    // A slot that many properties name could otherwise make a small file very large.
    let mut room = document::limits::BYTES as usize;
    let sizes: HashMap<_, _> = slots.iter().map(|(name, slot)| (name, slot.to_string().len())).collect();
    visit(root, &mut |holder| {
        let Some((name, slot)) = holder.get("sid").and_then(|name| slots.get_key_value(name.as_str()?)) else { return };
        let Some(left) = room.checked_sub(sizes[name]) else {
            return import.leave_out("slots", "the values of slots that are used too often");
        };
        let mut value = slot["p"].as_object().cloned().unwrap_or_default();
        // A gradient's slot may have its stops one level down, beside the count of their colours.
        if let Some(inner) = slot["p"]["k"].as_object().filter(|inner| inner.contains_key("k")) {
            value.extend(inner.clone());
        }
        let keys = items(value.get("k").unwrap_or(&Json::Null));
        if keys.len() > 1 && keys[0].get("t").is_some() {
            let message =
                format!("the slot `{name}` has keyframes, which a variable cannot hold; they are in its place");
            import.report(Diagnostic::new(Severity::Note, "not-imported", "slots", message));
        }
        // A theme may change only some of a text's style.
        let style = holder.get("k").and_then(|keys| keys[0]["s"].as_object()).filter(|style| style.contains_key("t"));
        for key in value.get_mut("k").and_then(Json::as_array_mut).into_iter().flatten() {
            if let Some((style, own)) = style.zip(key["s"].as_object()) {
                key["s"] = style.clone().into_iter().chain(own.clone()).collect();
            }
        }
        holder.extend(value);
        room = left;
    });
}

/// Visits every object, each after those that it holds.
pub(super) fn visit(json: &mut Json, change: &mut dyn FnMut(&mut Object)) {
    match json {
        Json::Object(object) => {
            object.values_mut().for_each(|value| visit(value, change));
            change(object);
        }
        Json::Array(values) => values.iter_mut().for_each(|value| visit(value, change)),
        _ => {}
    }
}
