//! Art directions. Each is a file in `styles`, made of pieces of documents in which `$names` are filled in.

use std::sync::LazyLock;

use document::Json;
use serde::Deserialize;

use crate::{Layout, palette::Role};

/// Fonts that go together, and how the headline is set.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Face {
    pub(crate) heading: String,
    pub(crate) body: String,
    pub(crate) label: String,
    /// The mean width of the headline's letters, in font sizes.
    pub(crate) advance: f64,
    pub(crate) leading: f64,
    pub(crate) keys: Json,
    /// Keys for the words that are stressed.
    pub(crate) emphasis: Json,
}

/// An art direction.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Style {
    /// What it looks like.
    pub about: String,
    /// A colour for each role.
    pub(crate) palettes: Vec<[String; 4]>,
    /// The colours behind the scenes, in turn.
    pub(crate) grounds: Vec<Role>,
    pub(crate) faces: Vec<Face>,
    /// The illustration of a piece that names none.
    pub(crate) subject: String,
    /// A factor on the time that a scene takes.
    pub(crate) pace: f64,
    /// The degrees by which framed pictures lean.
    pub(crate) tilt: f64,
    /// The share of an illustration that runs off the canvas, or if negative the margin that it keeps.
    pub(crate) overhang: f64,
    /// How much of their own warm colours illustrations keep, from 0 to 1.
    pub(crate) natural: f32,
    /// How round bars are, from 0 to 1.
    pub(crate) radius: f64,
    /// The ground that captions are set for, and their keys.
    pub(crate) captions: (Role, Json),
    /// An element between a clip and captions that have no ground of their own.
    #[serde(default)]
    pub(crate) under_captions: Json,
    /// The strips that words lie on over a busy photo, whose `fill` may be a role. With none, they have a card, unless its art is scenery.
    #[serde(default)]
    pub(crate) tape: Json,
    /// Keys that let a headline lie on a busy photo with no strips.
    #[serde(default)]
    pub(crate) outline: Json,
    /// Keys for a chart's bars.
    pub(crate) bar: Json,
    /// Keys for the name of whose piece it is.
    pub(crate) name: Json,

    /// The layouts that a call to action may have.
    pub(crate) closings: Vec<Layout>,
    /// Whether its art is a scene to write on, as a photo is.
    #[serde(default)]
    pub(crate) bleeds: bool,
    /// Whether a line runs under the masthead.
    #[serde(default)]
    pub(crate) rule: bool,
    /// Whether each line of a headline may be as wide as its box, as on a poster.
    #[serde(default)]
    pub(crate) stacks: bool,
    pub(crate) body: Json,
    pub(crate) label: Json,
    pub(crate) kicker: Json,
    pub(crate) button: Json,
    pub(crate) frame: Json,
    pub(crate) entrances: Vec<Json>,
    /// The first is for most cuts.
    pub(crate) transitions: Vec<Json>,
    /// Elements behind every scene that has no photo there.
    pub(crate) backdrop: Json,
    /// Lists of elements that stand in for a photo. In these and those below, `1em` is the shorter side of their box.
    pub(crate) art: Vec<Json>,
    /// Those that go around words in the middle.
    pub(crate) halo: Vec<Json>,
    /// Those that show the subject large, in a square. Only faint ones may reach out of it towards the words.
    pub(crate) hero: Vec<Json>,
    /// What a figure lies on over a photo, in a square.
    pub(crate) badge: Json,
    /// The subject alone, filling a square.
    pub(crate) token: Json,
    /// Those that show one number of a countdown. The last is its text.
    pub(crate) dial: Vec<Json>,

    /// Those that frame a photo, which goes in the first.
    pub(crate) mount: Vec<Json>,
}

const FILES: [(&str, &str); 7] = [
    ("bold", include_str!("../styles/bold.json")),
    ("editorial", include_str!("../styles/editorial.json")),
    ("minimal", include_str!("../styles/minimal.json")),
    ("playful", include_str!("../styles/playful.json")),
    ("cinematic", include_str!("../styles/cinematic.json")),
    ("tech", include_str!("../styles/tech.json")),
    ("sale", include_str!("../styles/sale.json")),
];

/// Each style, by its name.
pub fn styles() -> &'static [(&'static str, Style)] {
    static STYLES: LazyLock<[(&str, Style); 7]> =
        LazyLock::new(|| FILES.map(|(name, json)| (name, serde_json::from_str(json).expect("a style is well formed"))));
    &*STYLES
}

/// A template with its `$names` replaced. What replaces one is not looked into.
pub(crate) fn fill(template: &Json, names: &[(&str, String)]) -> Json {
    match template {
        Json::String(text) => {
            let mut parts = text.split('$');
            let mut filled = String::from(parts.next().unwrap_or_default());
            for part in parts {
                let (name, rest) = part.split_at(part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len()));
                filled += names.iter().find(|(known, _)| *known == name).map_or(name, |(_, value)| value);
                filled += rest;
            }
            filled.into()
        }
        Json::Array(items) => items.iter().map(|item| fill(item, names)).collect(),
        Json::Object(object) => {
            Json::Object(object.iter().map(|(key, value)| (key.clone(), fill(value, names))).collect())
        }
        other => other.clone(),
    }
}
