//! Changing a value by an amount.

use expr::Value;

use super::pointer;
use crate::{Json, Time, presets, read::is_declaration, value::number};

/// The path to set and its new value, after `amount` is added to what `element` has at `path`.
pub(super) fn adjust(
    element: &Json,
    path: &str,
    amount: &Json,
    measure: &dyn Fn(&str) -> Option<f64>,
) -> Result<(String, Json), String> {
    // An element that is given an `end` is made longer by ending later.
    let path = if path == "duration" && !element["end"].is_null() { "end" } else { path };
    // What is placed by an anchor or by pins has no `x` or `y` to add to, and is moved from its place.
    let axis = [["x", "left", "right"], ["y", "top", "bottom"]].iter().position(|[own, before, after]| {
        *own == path && element[own].is_null() && ["anchor", before, after].iter().any(|key| !element[key].is_null())
    });
    if let Some(axis) = axis {
        let mut shift =
            Some(element["translate"].clone()).filter(|shift| !shift.is_null()).unwrap_or(serde_json::json!([0, 0]));
        let part =
            shift.get_mut(axis).filter(|part| !part.is_object()).ok_or("its `translate` is animated; use `set`")?;
        *part = with_unit(amount).and_then(|amount| add(part, amount)).ok_or("`adjust` needs an amount such as 20")?;
        return Ok(("translate".into(), shift));
    }
    let usual = usual_duration(element, path);
    let mut element = element.clone();
    let written = match pointer::get(&mut element, path).map(Json::take).unwrap_or_default() {
        declared if path.starts_with("variables.") && is_declaration(&declared) => declared["default"].clone(),
        written => written,
    };
    let key = path.rsplit('.').next().unwrap_or_default();
    let resting = match key {
        "opacity" | "scale" | "volume" | "speed" | "grow" => Some(1.0),
        "rotation" | "skew" | "blur" | "gap" | "padding" | "border_radius" | "letter_spacing" | "delay" => Some(0.0),
        "trim_start" | "fade_in" | "fade_out" => Some(0.0),
        _ => usual,
    };
    let is_time = ["time", "end", "duration", "delay", "trim_start", "trim_end", "fade_in", "fade_out"].contains(&key);
    let amount = if is_time { Time::seconds_in(amount).map(|seconds| (seconds, "")) } else { with_unit(amount) };
    let amount = amount.ok_or_else(|| format!("`{path}` needs an amount such as 2 or -0.5"))?;
    let sum = match written {
        Json::String(text) if is_time => match Time::seconds_in(&text.as_str().into()) {
            Some(seconds) => add(&seconds.into(), amount),
            None if text.ends_with('%') => measure(path).and_then(|value| add(&value.into(), amount)),
            None => Some(format!("{text} {}", signed(amount)).into()),
        },
        // What is measured is written in the amount's unit, so that it still follows the canvas.
        Json::Null => resting.or_else(|| measure(path)).and_then(|value| match measure(amount.1) {
            Some(unit) => add(&format!("{:.3}{}", value / unit, amount.1).into(), amount),
            None => add(&value.into(), amount),
        }),
        written => add(&written, amount).or_else(|| add(&measure(path)?.into(), amount)),
    };
    sum.map(|sum| (path.into(), sum)).ok_or_else(|| format!("`{path}` has no number to add to; use `set`"))
}

/// The length that a preset has when a path such as `enter.duration` gives none.
fn usual_duration(element: &Json, path: &str) -> Option<f64> {
    let (key, catalogue) = (path.strip_suffix(".duration")?, presets::catalogue());
    let (presets, share) = match key {
        "enter" => (&catalogue.enter, 1.0),
        "exit" => (&catalogue.enter, presets::EXIT_SHARE),
        "during" => (&catalogue.during, 1.0),
        _ => (&catalogue.transition, 1.0),
    };
    let name = element[key].as_str().or(element[key]["preset"].as_str())?;
    presets.iter().find(|preset| preset.name == name).map(|preset| preset.duration.seconds() * share)
}

type Amount<'a> = (f64, &'a str);

fn with_unit(json: &Json) -> Option<Amount<'_>> {
    number(json).map(|value| (value, "")).or_else(|| {
        let text = json.as_str()?.trim();
        let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
        Some((number(&digits.into())?, text[digits.len()..].trim_start_matches("px")))
    })
}

fn signed((value, unit): Amount<'_>) -> String {
    format!("{} {}{unit}", if value < 0.0 { '-' } else { '+' }, value.abs())
}

fn add(written: &Json, amount: Amount<'_>) -> Option<Json> {
    if let Some((value, unit)) = with_unit(written) {
        let sum = Value::Number(((value + amount.0) * 1e9).round() / 1e9);
        return Some(match unit {
            _ if value == 0.0 && unit != amount.1 => format!("{sum}{}", amount.1).into(),
            _ if unit != amount.1 => format!("{value}{unit} {}", signed(amount)).into(),
            "" => sum.to_json(),
            _ => format!("{sum}{unit}").into(),
        });
    }
    let mut sum = written.clone();
    match written {
        Json::String(text) => match text.strip_prefix("{{").and_then(|text| text.strip_suffix("}}")) {
            Some(inner) if amount.1.is_empty() && !inner.contains("}}") => {
                sum = format!("{{{{({}) {}}}}}", inner.trim(), signed(amount)).into()
            }
            None if text.contains(" + ") || text.contains(" - ") => {
                sum = format!("{} {}", text.trim_start_matches("calc(").trim_end_matches(')'), signed(amount)).into();
            }
            _ => return None,
        },
        Json::Array(items) => sum = items.iter().map(|item| add(item, amount)).collect::<Option<_>>()?,
        Json::Object(object) => match ["value", "keyframes"].into_iter().find(|key| object.contains_key(*key)) {
            Some(key) => sum[key] = add(&object[key], amount)?,
            None if amount.1.is_empty() => {
                sum["expr"] = format!("({}) {}", written["expr"].as_str()?, signed(amount)).into()
            }
            None => return None,
        },
        _ => return None,
    }
    Some(sum)
}
