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
    ranked(query).into_iter().map(|found| found.name).collect()
}

/// A picture that has some words of a query.
pub(crate) struct Found {
    pub(crate) name: &'static str,
    /// Whether it has all of them.
    pub(crate) is_whole: bool,
    score: u32,
}

pub(crate) fn ranked(query: &str) -> Vec<Found> {
    rank(query, names().map(|name| (name, TAGS.get(name).map_or(&[][..], Vec::as_slice))))
}

/// Those of some names with tags that have the words of `query`, the best first.
pub(crate) fn rank<'t>(query: &str, all: impl Iterator<Item = (&'static str, &'t [String])>) -> Vec<Found> {
    let query = query.to_lowercase();
    let words: Vec<_> = query.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let grade = |(name, tags): (&'static str, &[String])| {
        let score = |word: &&str| {
            let is = |part: &str| part == *word || word.strip_suffix('s') == Some(part);
            match name.split('-').rev().position(is) {
                _ if is(name) => 5,
                // The last word of a name says what a thing is.
                Some(0) => 3,
                Some(_) => 2,
                None => u32::from(tags.iter().any(|tag| tag.split(' ').any(is))),
            }
        };
        Found { name, is_whole: words.iter().all(|word| score(word) > 0), score: words.iter().map(score).sum() }
    };
    let mut found: Vec<_> = all.map(grade).filter(|found| found.score > 0).collect();
    found.sort_by_key(|found| (std::cmp::Reverse(found.score), found.name.len()));
    found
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
