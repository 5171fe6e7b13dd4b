//! Schemas that every host accepts, and arguments brought into line with them.

use document::{Json, Object};
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};

use crate::{Error, Result};

/// A flat schema: no references, formats or defaults, and one type for each property.
pub(super) fn schema<T: JsonSchema>() -> Object {
    let plain = RecursiveTransform(|schema: &mut Schema| {
        let Some(schema) = schema.as_object_mut() else { return };
        schema.retain(|key, _| {
            ["type", "description", "properties", "required", "items", "enum"].contains(&key.as_str())
        });
        if let Some(Json::Array(types)) = schema.get("type") {
            schema["type"] = types[0].clone();
        }
        if let Some(Json::String(text)) = schema.get_mut("description") {
            *text = text.replace('\n', " ");
        }
    });
    let generator = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(plain)
        .into_generator();
    generator.into_root_schema_for::<T>().as_object().cloned().unwrap_or_default()
}

/// A value as the type that its schema gives, or what is wrong with it.
pub(super) fn coerce(value: Json, schema: &Object, path: &str) -> Result<Json> {
    let kind = schema.get("type").and_then(Json::as_str).unwrap_or_default();
    let wrong = |what: String| Err(Error::arguments(format!("`{path}` {what}")));
    let value = match value {
        // A lone item that is not a list spelled out stays as it is.
        Json::String(text) if kind == "array" && !text.trim_start().starts_with('[') => text.into(),
        Json::String(text) if kind == "object" => formats::parse(text.as_bytes())?,
        Json::String(text) if kind != "string" => serde_json::from_str(&text).unwrap_or(text.into()),
        other => other,
    };
    match (kind, value) {
        ("string", Json::String(text)) => match schema.get("enum").and_then(Json::as_array) {
            Some(words) if !words.iter().any(|word| *word == text) => {
                wrong(format!("is one of {}, and not \"{text}\"", Json::from(words.clone())))
            }
            _ => Ok(text.into()),
        },
        ("string", Json::Number(number)) => Ok(number.to_string().into()),
        ("integer", Json::Number(number))
            if let Some(whole @ 0.0..9e15) = number.as_f64().filter(|number| number.fract() == 0.0) =>
        {
            Ok((whole as u64).into())
        }
        ("number", value @ Json::Number(_)) | ("boolean", value @ Json::Bool(_)) => Ok(value),
        ("array", value) => {
            let (items, inner) = (
                if let Json::Array(items) = value { items } else { vec![value] },
                schema["items"].as_object().cloned().unwrap_or_default(),
            );
            items
                .into_iter()
                .enumerate()
                .map(|(index, item)| coerce(item, &inner, &format!("{path}[{index}]")))
                .collect()
        }
        ("object", Json::Object(object)) => properties(object, schema, path).map(Json::from),
        (_, other) => {
            let found: String = other.to_string().chars().take(60).collect();
            wrong(format!(
                "must be of type {kind}{}, and is {found}",
                if kind == "integer" { ", from 0 up" } else { "" }
            ))
        }
    }
}

fn properties(object: Object, schema: &Object, path: &str) -> Result<Object> {
    let Some(known) = schema.get("properties").and_then(Json::as_object) else { return Ok(object) };
    let path_to = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
    let property = |(key, value): (String, Json)| {
        let Some(inner) = known.get(&key).and_then(Json::as_object) else {
            let names: Vec<_> = known.keys().map(String::as_str).collect();
            let near = expr::did_you_mean(&key, names.iter().copied());
            return Err(Error::arguments(format!(
                "`{}` is not an argument; there are {}{near}",
                path_to(&key),
                names.join(", ")
            )));
        };
        coerce(value, inner, &path_to(&key)).map(|value| (key, value))
    };
    let object: Object =
        object.into_iter().filter(|(_, value)| !value.is_null()).map(property).collect::<Result<_>>()?;
    let mut required = schema.get("required").and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_str);
    required
        .find(|key| !object.contains_key(*key))
        .map_or(Ok(object), |key| Err(Error::arguments(format!("`{}` is missing", path_to(key)))))
}
