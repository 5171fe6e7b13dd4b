//! The built-in icons, which are Lucide's.

use std::{collections::BTreeMap, sync::LazyLock};

use kurbo::{BezPath, Ellipse, Rect, Shape};
use serde_json::value::RawValue;

use crate::{Object, value::number};

/// Each icon's SVG elements, left unparsed until it is used.
static ICONS: LazyLock<BTreeMap<&str, &RawValue>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../data/lucide/icon-nodes.json")).expect("the icons are JSON"));

static TAGS: LazyLock<BTreeMap<String, Vec<String>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../data/lucide/tags.json")).expect("the tags are JSON"));

/// The name of every icon, in order.
pub fn names() -> impl Iterator<Item = &'static str> {
    ICONS.keys().copied()
}

/// The icons whose names or tags have the words of `query`, the best first.
pub fn search(query: &str) -> Vec<&'static str> {
    let query = query.to_lowercase();
    let words: Vec<_> = query.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let score = |name: &str, word: &&str| {
        let is = |part: &str| part == *word || word.strip_suffix('s') == Some(part);
        let tagged = || TAGS.get(name).into_iter().flatten().any(|tag| tag.split(' ').any(is));
        if is(name) {
            4
        } else if name.split('-').any(is) {
            2
        } else {
            u32::from(tagged())
        }
    };
    let mut found: Vec<_> =
        names().map(|name| (words.iter().map(|word| score(name, word)).sum::<u32>(), name)).collect();
    found.retain(|(score, _)| *score > 0);
    found.sort_by_key(|(score, name)| (std::cmp::Reverse(*score), name.len()));
    found.into_iter().map(|(_, name)| name).collect()
}

/// An icon's lines, on a grid of 24.
pub fn path(name: &str) -> Result<BezPath, String> {
    let Some(nodes) = ICONS.get(name) else {
        let mut near: Vec<_> = search(name).into_iter().take(6).collect();
        near.extend(expr::nearest(name, names()).filter(|_| near.is_empty()));
        let advice =
            if near.is_empty() { "search for one with `docs`".into() } else { format!("try {}", near.join(", ")) };
        return Err(format!("there is no icon called `{name}`; {advice}"));
    };
    let nodes: Vec<(String, Object)> = serde_json::from_str(nodes.get()).map_err(|error| error.to_string())?;
    let paths = nodes
        .iter()
        .map(|(tag, attributes)| outline(tag, attributes).ok_or_else(|| format!("the icon `{name}` cannot be drawn")));
    Ok(paths.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn outline(tag: &str, attributes: &Object) -> Option<BezPath> {
    const TOLERANCE: f64 = 1e-3;
    let get = |key| attributes.get(key).and_then(number).unwrap_or_default();
    let text = |key| attributes.get(key)?.as_str();
    let data = match tag {
        "circle" | "ellipse" => {
            let radii = (get("r") + get("rx"), get("r") + get("ry"));
            return Some(Ellipse::new((get("cx"), get("cy")), radii, 0.0).to_path(TOLERANCE));
        }
        "rect" => {
            let rect = Rect::from_origin_size((get("x"), get("y")), (get("width"), get("height")));
            return Some(rect.to_rounded_rect(get("rx").max(get("ry"))).to_path(TOLERANCE));
        }
        "line" => format!("M{} {}L{} {}", get("x1"), get("y1"), get("x2"), get("y2")),
        "polyline" => format!("M{}", text("points")?),
        "polygon" => format!("M{}Z", text("points")?),
        _ => text("d")?.into(),
    };
    BezPath::from_svg(&data).ok()
}
