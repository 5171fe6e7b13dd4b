//! Compositions and their layers.

use std::collections::{HashMap, HashSet};

use document::{Json, Object, model::BlendMode};
use serde_json::json;

use super::{
    Importer, key,
    property::{Clock, float, is_on, unless},
};
use crate::import::{items, literal, number, object};

/// For each layer of a composition, the place of its parent and of its matte.
pub(super) struct Links {
    pub(super) parents: Vec<Option<usize>>,
    pub(super) mattes: Vec<Option<usize>>,
}

impl Links {
    pub(super) fn new(layers: &[Json]) -> Self {
        let places = layers.iter().enumerate().rev();
        let places: HashMap<_, _> = places.filter_map(|(place, layer)| Some((key(&layer["ind"])?, place))).collect();
        let numbered = |number: &Json| places.get(&key(number)?).copied();
        let matte = |(place, layer): (usize, &Json)| {
            numbered(&layer["tp"]).or(place.checked_sub(1)).filter(|_| float(&layer["tt"]) > 0.0)
        };
        Self {
            parents: layers.iter().map(|layer| numbered(&layer["parent"])).collect(),
            mattes: layers.iter().enumerate().map(matte).collect(),
        }
    }
}

pub(super) fn kind(layer: &Json) -> u8 {
    float(&layer["ty"]) as u8
}

/// The modes are in the order of CSS, and 16 is "add".
pub(super) fn blend_mode(holder: &Json) -> Json {
    BlendMode::WORDS.get(float(&holder["bm"]) as usize).copied().filter(|mode| *mode != "normal").into()
}

/// The `src` of an image's or a sound's asset.
pub(super) fn source(asset: &Json) -> String {
    let [folder, file] = ["u", "p"].map(|key| asset[key].as_str().unwrap_or_default());
    let folder = if file.contains(':') { "" } else { folder.trim_start_matches('/') };
    format!("{folder}{}{file}", if folder.is_empty() || folder.ends_with('/') { "" } else { "/" })
}

impl<'j> Importer<'j> {
    /// The layers of a composition that starts at frame `first`, from the bottom up.
    pub(super) fn layers(&mut self, composition: &'j Json, path: &str, first: f64) -> Json {
        let layers = items(&composition["layers"]);
        let ids: Vec<_> = layers.iter().map(|layer| self.import.id(layer["nm"].as_str().unwrap_or_default())).collect();
        let Links { parents, mattes } = Links::new(layers);
        let used: HashSet<_> = mattes.iter().flatten().collect();
        let element = |(index, layer): (usize, &'j Json)| {
            let (path, clock) = (format!("{path}[{index}]"), Clock { zero: float(&layer["ip"]), ..self.clock });
            let (outer, mode) = (Clock { zero: first, ..clock }, float(&layer["tt"]) as u8);
            let matte = mattes[index].map(|matte| {
                object([
                    ("ref", ids[matte].as_str().into()),
                    ("mode", (mode > 2).then_some("luma").into()),
                    ("invert", mode.is_multiple_of(2).then_some(true).into()),
                ])
            });
            // A matte that nothing shows through is not drawn either.
            let unused = is_on(&layer["td"]) && !used.contains(&index);
            let mut element = object([
                ("type", "group".into()),
                ("id", ids[index].as_str().into()),
                ("time", outer.time(clock.zero)),
                ("end", layer.get("op").map(|last| outer.time(float(last).max(clock.zero))).into()),
                ("hidden", (is_on(&layer["hd"]) || unused).then_some(true).into()),
                ("follow", parents[index].map(|parent| ids[parent].as_str()).into()),
                ("matte", matte.into()),
                ("blend_mode", blend_mode(layer)),
            ]);
            element.extend(Self::placement(layer, clock));
            let tilt = is_on(&layer["ddd"]).then(|| self.tilt(layer, clock, &path)).flatten();
            let leader = tilt.map(|tilt| lead(&mut element, self.import.id(&format!("{}_tilt", ids[index])), tilt));
            let mut content = self.content(layer, clock, &path);
            let masks = items(&layer["masksProperties"]).iter().filter_map(|mask| self::mask(mask, clock));
            content.extend(object([("masks", unless(masks.collect(), &json!([])))]));
            element.extend(self.with_effects(content, layer, clock, &path));
            leader.into_iter().chain([element]).map(Json::from)
        };
        layers.iter().enumerate().rev().flat_map(element).collect()
    }

    fn placement(layer: &Json, clock: Clock<'_>) -> Object {
        let transform = &layer["ks"];
        let position = &transform["p"];
        let along = |axis| match clock.scalar(&position[axis], 1.0, f64::NAN) {
            place if is_on(&position["s"]) && !place.is_null() => place,
            _ => 0.into(),
        };
        let mut keys = object([
            ("x", along("x")),
            ("y", along("y")),
            ("anchor", clock.anchor(&transform["a"])),
            ("pivot", "anchor".into()),
            ("auto_orient", is_on(&layer["ao"]).then_some(true).into()),
        ]);
        keys.extend(clock.transform(transform));
        keys
    }

    fn content(&mut self, layer: &'j Json, clock: Clock<'_>, path: &str) -> Object {
        let place = key(&layer["refId"]).and_then(|id| self.assets.get(&id).copied());
        let asset = place.map(|place| &self.root["assets"][place]).filter(|asset| !source(asset).is_empty());
        let sized = |keys: &[(&'static str, Json)], holder: &Json, [width, height]: [&str; 2]| {
            object(keys.iter().cloned().chain([("width", holder[width].clone()), ("height", holder[height].clone())]))
        };
        match (kind(layer), place, asset) {
            (0, Some(place), _) => {
                let clip = ("clip", layer["w"].is_number().into());
                let mut keys =
                    sized(&[("type", "use".into()), ("ref", self.component(place).into()), clip], layer, ["w", "h"]);
                keys.extend(playback(layer, clock));
                keys
            }
            (1, ..) => sized(&[("type", "rect".into()), ("fill", solid(&layer["sc"]))], layer, ["sw", "sh"]),
            (2, _, Some(asset)) => {
                let src = clock.slots.variable(asset, literal(&source(asset)).into());
                let fit = if asset["w"].is_number() { "fill" } else { "none" };
                let corner = ("object_position", (fit == "none").then_some("top-left").into());
                sized(&[("type", "image".into()), ("src", src), ("fit", fit.into()), corner], asset, ["w", "h"])
            }
            (3, ..) => Object::new(),
            (4, ..) => object([("type", "shape".into()), ("items", self.drawing(&layer["shapes"], clock, path))]),
            (5, ..) => object([("elements", self.texts(layer, clock, path))]),
            (6, _, Some(asset)) => object([("elements", json!([sound(layer, asset, clock)]))]),
            // It stays as an empty group, since other layers may follow it.
            (kind, ..) => {
                let what = match kind {
                    0 | 2 | 6 => "a layer whose asset is missing",
                    _ => "cameras and other special layers",
                };
                self.import.leave_out(path, what);
                Object::new()
            }
        }
    }

    /// The name of the component for an asset, which is made when it is first used.
    fn component(&mut self, asset: usize) -> String {
        let name = format!("composition{}", asset + 1);
        if !self.components.contains_key(&name) {
            let elements = self.layers(&self.root["assets"][asset], &format!("assets[{asset}].layers"), 0.0);
            self.components.insert(name.clone(), json!({ "type": "group", "elements": elements }));
        }
        name
    }
}

/// An empty group that takes over an element's place and parent, to add `keys` between them and its own transform.
fn lead(element: &mut Object, id: String, keys: Object) -> Object {
    let mut leader = object([("type", "group".into()), ("id", id.as_str().into()), ("pivot", "top-left".into())]);
    leader.extend(object(["time", "end"].map(|key| (key, element.get(key).cloned().into()))));
    leader.extend(object(
        ["follow", "x", "y", "translate", "auto_orient"].map(|key| (key, element.shift_remove(key).into())),
    ));
    leader.extend(keys);
    element.extend(object([("follow", id.into()), ("x", 0.into()), ("y", 0.into())]));
    leader
}

/// A solid's colour, whose opacity comes first if it has one.
fn solid(color: &Json) -> Json {
    match color.as_str().and_then(|text| text.strip_prefix('#')?.split_at_checked(2)) {
        Some((alpha, rest)) if rest.len() == 6 => format!("#{rest}{alpha}").into(),
        _ if color.as_str().is_none_or(str::is_empty) => "none".into(),
        _ => color.clone(),
    }
}

fn stretch(layer: &Json) -> f64 {
    layer["sr"].as_f64().filter(|stretch| *stretch != 0.0).unwrap_or(1.0)
}

/// How a composition's clock runs against its layer's.
fn playback(layer: &Json, clock: Clock<'_>) -> Object {
    let stretch = stretch(layer);
    let inner = |frame: f64| number((frame - float(&layer["st"])) / stretch / clock.rate, 9);
    let (start, end) = (clock.zero, float(&layer["op"]).max(clock.zero));
    let remap = match float(&inner(start)) {
        _ if layer["tm"].is_object() => clock.scalar(&layer["tm"], 1.0, f64::NAN),
        skipped if skipped >= 0.0 && (0.01..=100.0).contains(&stretch) => {
            return object([
                ("trim_start", Some(inner(start)).filter(|_| skipped > 0.0).into()),
                ("speed", (stretch != 1.0).then(|| stretch.recip()).into()),
            ]);
        }
        _ => json!([{ "time": 0, "value": inner(start) }, { "time": clock.time(end), "value": inner(end) }]),
    };
    object([("remap", remap)])
}

/// A sound starts at its layer's `st`, and is heard from its `ip`.
fn sound(layer: &Json, asset: &Json, clock: Clock<'_>) -> Object {
    let (begins, stretch) = (float(&layer["st"]), stretch(layer).abs().clamp(0.01, 100.0));
    let own = Clock { zero: begins.max(clock.zero), ..clock };
    let volume = own.animated(&layer["au"]["lv"], |level| number((float(level) / 100.0).clamp(0.0, 4.0), 5));
    object([
        ("type", "audio".into()),
        ("src", literal(&source(asset)).into()),
        ("time", unless(clock.time(own.zero), &0.into())),
        ("trim_start", unless(number((own.zero - begins) / stretch / clock.rate, 9), &0.into())),
        ("speed", (stretch != 1.0).then(|| stretch.recip()).into()),
        ("volume", unless(volume, &1.into())),
    ])
}

fn mask(mask: &Json, clock: Clock<'_>) -> Option<Json> {
    let mode = match mask["mode"].as_str().unwrap_or("a") {
        "n" => return None,
        "s" => "subtract",
        "i" | "d" => "intersect",
        "f" => "difference",
        _ => "add",
    };
    let mask = object([
        ("d", Some(clock.path(&mask["pt"], true)).filter(|path| !path.is_null())?),
        ("mode", unless(mode.into(), &"add".into())),
        ("invert", is_on(&mask["inv"]).then_some(true).into()),
        ("opacity", clock.share(&mask["o"], 1.0)),
        ("expand", clock.scalar(&mask["x"], 1.0, 0.0)),
        ("blur", clock.scalar(&mask["f"], FEATHER, 0.0)),
    ]);
    Some(mask.into())
}

/// The standard deviation for each pixel of a mask's feather.
const FEATHER: f64 = 0.38;
