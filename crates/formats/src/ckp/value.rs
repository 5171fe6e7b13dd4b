//! CKP's values: lengths, keyframes, easings and paints.

use document::{Json, value::parse_color};
use serde_json::json;

use crate::import::{items, number, object};

#[derive(Clone, Copy)]
pub(super) enum Axis {
    Across,
    Down,
}

/// A constant, keyframes or an expression, with `convert` applied to each value.
pub(super) fn animated(json: Json, convert: impl Fn(Json) -> Json) -> Json {
    let keys = json.get("keyframes").unwrap_or(&json);
    if !items(keys).first().is_some_and(Json::is_object) {
        return if json.is_object() || json.is_null() { json } else { convert(json) };
    }
    // An easing shapes the way to its keyframe there, and the way from it here.
    let key = |(index, key): (usize, &Json)| {
        let way = keys.get(index + 1).and_then(|next| next.get("easing").or(json.get("easing")));
        Json::from(object([
            ("time", key["time"].clone()),
            ("value", convert(key["value"].clone())),
            ("easing", way.map(easing).into()),
        ]))
    };
    let keys: Json = items(keys).iter().enumerate().map(key).collect();
    match &json["loop"] {
        Json::Bool(true) => json!({ "keyframes": keys, "loop": true }),
        Json::String(_) => json!({ "keyframes": keys, "loop": "alternate" }),
        _ => keys,
    }
}

pub(super) fn easing(name: &Json) -> Json {
    match name.as_str().and_then(|name| name.split_once('-')) {
        Some((family @ ("elastic" | "bounce"), way)) => format!("ease-{way}-{family}").into(),
        _ => name.clone(),
    }
}

/// Percentages are of the canvas, however deep the element lies.
pub(super) fn length(json: Json, axis: Axis) -> Json {
    let unit = match axis {
        Axis::Across => "vw",
        Axis::Down => "vh",
    };
    animated(json, |value| value.as_str().map_or(value.clone(), |text| text.replace('%', unit).into()))
}

/// A number that may be animated, in another unit.
pub(super) fn scaled(json: Json, factor: f64) -> Json {
    match json["expr"].as_str() {
        Some(expr) => json!({ "expr": format!("({expr}) * {factor}") }),
        None => animated(json, |value| value.as_f64().map_or(value, |value| number(value * factor, 6))),
    }
}

pub(super) fn gradient(json: &Json) -> Option<Json> {
    let stops: Vec<_> = items(json.get("stops")?)
        .iter()
        .map(|stop| json!({ "offset": stop["offset"], "color": stop["color"] }))
        .collect();
    let share = |key: &str| format!("{}%", json[key].as_f64().unwrap_or(0.5) * 100.0);
    let (is_linear, is_radial) = (json["type"] == "linear", json["type"] == "radial");
    let gradient = object([
        ("type", json["type"].clone()),
        ("angle", animated(json[if is_linear { "angle" } else { "rotation" }].clone(), |angle| angle)),
        ("from", (!is_linear).then(|| json!([share("cx"), share("cy")])).into()),
        ("radius", is_radial.then(|| share("radius")).into()),
        ("stops", stops.into()),
    ]);
    Some(gradient.into())
}

/// Its `blur` is a standard deviation, and ours is twice that.
pub(super) fn shadow(json: &Json, opacity: f64) -> Json {
    let or = |key: &str, default: i32| json.get(key).cloned().unwrap_or(default.into());
    let color = parse_color(json["color"].as_str().unwrap_or("black"))
        .map(|color| format!("{:x}", color.multiply_alpha(opacity as f32).to_rgba8()));
    json!({ "color": color, "x": scaled(or("offset_x", 0), 1.0), "y": scaled(or("offset_y", 12), 1.0), "blur": scaled(or("blur", 18), 2.0) })
}
