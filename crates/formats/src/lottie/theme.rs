//! The themes of a dotLottie archive, whose rules take the place of slots.

use document::{Json, Object, value::parse_color};
use serde_json::json;

use crate::import::{Import, items, object};

/// The keys of a text's style in a theme, and in an animation.
const TEXT: [(&str, &str); 13] = [
    ("text", "t"),
    ("fontName", "f"),
    ("fontFamily", "f"),
    ("fontSize", "s"),
    ("fillColor", "fc"),
    ("strokeColor", "sc"),
    ("strokeWidth", "sw"),
    ("strokeOverFill", "of"),
    ("lineHeight", "lh"),
    ("tracking", "tr"),
    ("baselineShift", "ls"),
    ("wrapSize", "sz"),
    ("wrapPosition", "ps"),
];

fn color(json: &Json) -> Json {
    json.as_str().and_then(parse_color).map_or_else(|| json.clone(), |color| json!(color.components))
}

/// A rule's value as an animation has it.
fn value(kind: &str, value: &Json) -> Json {
    match kind {
        "Color" => color(value),
        "Gradient" => {
            let stops = || items(value).iter().map(|stop| (stop["offset"].clone(), color(&stop["color"])));
            let colors =
                stops().flat_map(|(offset, color)| [offset, color[0].clone(), color[1].clone(), color[2].clone()]);
            let alphas = stops().flat_map(|(offset, color)| [offset, color.get(3).cloned().unwrap_or(1.into())]);
            colors.chain(alphas).collect()
        }
        "Text" => {
            let place = |key: &str, words: &[&str]| Json::from(words.iter().position(|word| value[key] == *word));
            let justify = [
                "Left",
                "Right",
                "Center",
                "JustifyLastLeft",
                "JustifyLastRight",
                "JustifyLastCenter",
                "JustifyLastFull",
            ];
            let words =
                [("j", place("justify", &justify)), ("ca", place("textCaps", &["Regular", "AllCaps", "SmallCaps"]))];
            object(TEXT.iter().map(|(theirs, key)| (*key, value[theirs].clone())).chain(words)).into()
        }
        _ => value.clone(),
    }
}

/// The value of the slot that a rule stands for.
fn slot(rule: &Json) -> Option<Object> {
    let (kind, own) = (rule["type"].as_str()?, &rule["value"]);
    if kind == "Image" {
        let file = ["src", "url", "path", "id"].iter().find_map(|key| own[key].as_str())?;
        return Some(object([("p", file.into()), ("w", own["width"].clone()), ("h", own["height"].clone())]));
    }
    let key = |key: &Json| {
        let names = [
            ("t", "frame"),
            ("i", "inTangent"),
            ("o", "outTangent"),
            ("h", "hold"),
            ("ti", "valueInTangent"),
            ("to", "valueOutTangent"),
        ];
        Json::from(object(
            names
                .map(|(name, theirs)| (name, key[theirs].clone()))
                .into_iter()
                .chain([("s", value(kind, &key["value"]))]),
        ))
    };
    let first = rule["keyframes"].get(0).map_or(own, |key| &key["value"]);
    let keys = match items(&rule["keyframes"]) {
        [] if own.is_null() => Json::Null,
        [] if kind == "Text" => json!([{ "t": 0, "s": value(kind, own) }]),
        [] => Some(value(kind, own)).filter(|value| !value.is_string())?,
        keys => keys.iter().map(key).collect(),
    };
    let count = (kind == "Gradient").then(|| items(first).len());
    Some(object([("k", keys), ("x", rule["expression"].clone()), ("p", count.into())]))
}

/// Sets the slots of the animation with an id.
pub(super) fn apply(theme: &Json, id: &str, animation: &mut Json, import: &mut Import) {
    let mut slots = animation["slots"].as_object().cloned().unwrap_or_default();
    // In version 1 a theme is the slots themselves.
    if !theme["rules"].is_array() {
        slots.extend(theme.as_object().cloned().unwrap_or_default());
    }
    let applies = |rule: &&Json| rule["animations"].as_array().is_none_or(|ids| ids.iter().any(|own| own == id));
    for rule in items(&theme["rules"]).iter().filter(applies) {
        let name = rule["id"].as_str().or(rule["slotId"].as_str()).unwrap_or_default();
        match slot(rule) {
            Some(slot) => _ = slots.insert(name.into(), json!({ "p": slot })),
            None => import.leave_out("slots", &format!("the theme's rule for `{name}`, which cannot be read")),
        }
    }
    animation["slots"] = slots.into();
}
