//! Lottie JSON: compositions and their layers.

mod property;
mod shapes;

use document::{Diagnostic, Document, FrameRate, Json, Object, limits, model::BlendMode, value::Literal};
use property::{Clock, float};
use serde_json::json;

use crate::{
    import::{Import, items, literal, number, object},
    refuse,
};

struct Importer<'j> {
    import: Import,
    root: &'j Json,
    /// Frames a second.
    rate: f64,
    /// Before version 4.1.9, colours ran to 255.
    full_color: f64,
    components: Object,
}

pub(crate) fn read(root: &Json) -> crate::Result<(Document, Vec<Diagnostic>)> {
    let [rate, first, last, width, height] = ["fr", "ip", "op", "w", "h"].map(|key| float(&root[key]));
    if rate <= 0.0 || last <= first || width < 1.0 || height < 1.0 {
        return refuse(
            "bad-value",
            "a Lottie file needs a size (`w`, `h`), a rate (`fr`) and an `op` after its `ip`; export it again",
        );
    }
    let fps = rate.clamp(1.0, limits::FPS);
    // 29.9700012 and the like stand for exact rates, whose frames fall on whole ticks.
    let rate = FrameRate::parse(&rate.into(), kurbo::Size::ZERO).map_or(rate, FrameRate::per_second);
    let version: Vec<u32> = root["v"].as_str().unwrap_or("5").split('.').filter_map(|part| part.parse().ok()).collect();
    let full_color = if version < vec![4, 1, 9] { 255.0 } else { 1.0 };
    let mut importer = Importer { import: Import::default(), root, rate, full_color, components: Object::new() };
    let elements = importer.layers(root, "layers", first);
    let document = object([
        ("name", root["nm"].as_str().map(literal).into()),
        ("width", number(width, 0)),
        ("height", number(height, 0)),
        ("fps", number(fps, 3)),
        ("duration", number((last - first) / rate, 9)),
        ("elements", elements),
        ("components", Some(importer.components).filter(|components| !components.is_empty()).into()),
    ]);
    Ok(importer.import.finish(document))
}

impl<'j> Importer<'j> {
    /// The layers of a composition that starts at frame `first`, from the bottom up.
    fn layers(&mut self, composition: &'j Json, path: &str, first: f64) -> Json {
        let layers = items(&composition["layers"]);
        let ids: Vec<_> = layers.iter().map(|layer| self.import.id(layer["nm"].as_str().unwrap_or_default())).collect();
        let numbered = |number: &Json| {
            layers.iter().position(|layer| number.is_number() && layer["ind"].as_f64() == number.as_f64())
        };
        let matte_of = |index: usize| {
            numbered(&layers[index]["tp"]).or(index.checked_sub(1)).filter(|_| float(&layers[index]["tt"]) > 0.0)
        };
        let mattes: Vec<_> = (0..layers.len()).map(matte_of).collect();
        let element = |(index, layer): (usize, &'j Json)| {
            let (path, clock) = (format!("{path}[{index}]"), Clock { rate: self.rate, zero: float(&layer["ip"]) });
            let (start, end) = (clock.zero, float(&layer["op"]).max(clock.zero));
            let outer = Clock { zero: first, ..clock };
            let mode = float(&layer["tt"]) as u8;
            let matte = mattes[index].map(|matte| json!({ "ref": ids[matte], "mode": if mode > 2 { "luma" } else { "alpha" }, "invert": mode.is_multiple_of(2) }));
            // A matte that nothing shows through is not drawn either.
            let unused = float(&layer["td"]) > 0.0 && !mattes.contains(&Some(index));
            let mut element = object([
                ("type", "group".into()),
                ("id", ids[index].as_str().into()),
                ("time", outer.time(start)),
                ("end", outer.time(end)),
                ("hidden", (layer["hd"] == true || unused).then_some(true).into()),
                ("follow", numbered(&layer["parent"]).map(|parent| ids[parent].as_str()).into()),
                ("matte", matte.into()),
            ]);
            element.extend(self.look(layer, clock, &path));
            element.extend(self.content(layer, clock, &path));
            Json::from(element)
        };
        layers.iter().enumerate().rev().map(element).collect()
    }

    /// All that a layer has, whatever it shows.
    fn look(&mut self, layer: &Json, clock: Clock, path: &str) -> Object {
        let unread = [
            (items(&layer["ef"]).iter().any(|effect| effect["ty"] != 5 && effect["en"] != 0), "layer effects"),
            (!items(&layer["sy"]).is_empty(), "layer styles"),
            (layer["ao"] == 1, "turning along a motion path"),
            (layer["ddd"] == 1, "3D transforms"),
            (has_expression(layer), "expressions, in place of which their keyframes play"),
        ];
        unread.into_iter().filter(|(has, _)| *has).for_each(|(_, what)| self.import.leave_out(path, what));
        let masks: Vec<_> =
            items(&layer["masksProperties"]).iter().filter_map(|mask| self::mask(mask, clock)).collect();
        // The modes are in the order of CSS, and 16 is "add".
        let blend = BlendMode::WORDS.get(float(&layer["bm"]) as usize).copied().filter(|mode| *mode != "normal");
        let transform = &layer["ks"];
        let (position, split) = (&transform["p"], transform["p"]["s"] == true);
        let mut look = object([
            ("x", if split { clock.scalar(&position["x"], 1.0, f64::NAN) } else { 0.into() }),
            ("y", if split { clock.scalar(&position["y"], 1.0, f64::NAN) } else { 0.into() }),
            ("anchor", clock.anchor(&transform["a"])),
            ("pivot", "anchor".into()),
            ("blend_mode", blend.into()),
            ("masks", Some(masks).filter(|masks| !masks.is_empty()).into()),
        ]);
        look.extend(clock.transform(transform));
        look
    }

    fn content(&mut self, layer: &'j Json, clock: Clock, path: &str) -> Object {
        let asset = items(&self.root["assets"])
            .iter()
            .position(|asset| !asset["id"].is_null() && asset["id"] == layer["refId"]);
        let sized = |width: &Json, height: &Json| [("width", width.clone()), ("height", height.clone())];
        match (float(&layer["ty"]) as u8, asset) {
            (0, Some(asset)) => {
                let shared = [
                    ("type", "use".into()),
                    ("ref", self.component(asset).into()),
                    ("clip", layer["w"].is_number().into()),
                ];
                object(shared.into_iter().chain(sized(&layer["w"], &layer["h"])).chain(playback(layer, clock)))
            }
            (1, _) => object(
                [("type", "rect".into()), ("fill", layer["sc"].clone())]
                    .into_iter()
                    .chain(sized(&layer["sw"], &layer["sh"])),
            ),
            (2, Some(asset)) => {
                let asset = &self.root["assets"][asset];
                let [folder, file] = ["u", "p"].map(|key| asset[key].as_str().unwrap_or_default());
                let src =
                    if file.contains(':') { file.into() } else { format!("{}{file}", folder.trim_start_matches('/')) };
                object(
                    [("type", "image".into()), ("src", literal(&src).into()), ("fit", "fill".into())]
                        .into_iter()
                        .chain(sized(&asset["w"], &asset["h"])),
                )
            }
            (3, _) => Object::new(),
            (4, _) => object([
                ("type", "shape".into()),
                ("items", self.shapes(&layer["shapes"], clock, &format!("{path}.shapes"))),
            ]),
            // It stays as an empty group, since other layers may follow it.
            (kind, _) => {
                let what = match kind {
                    0 | 2 => "a layer whose asset is missing",
                    5 => "text layers",
                    6 => "sound layers",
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
            // It is listed first, so that one that holds itself is reported and not followed for ever.
            self.components.insert(name.clone(), Json::Null);
            let elements = self.layers(&self.root["assets"][asset], &format!("assets[{asset}].layers"), 0.0);
            self.components[&name] = json!({ "type": "group", "elements": elements });
        }
        name
    }
}

/// How a composition's clock runs against its layer's.
fn playback(layer: &Json, clock: Clock) -> [(&'static str, Json); 2] {
    let stretch = layer["sr"].as_f64().filter(|stretch| *stretch != 0.0).unwrap_or(1.0);
    let inner = |frame: f64| number((frame - float(&layer["st"])) / stretch / clock.rate, 9);
    let (start, end) = (clock.zero, float(&layer["op"]).max(clock.zero));
    let remap = match float(&inner(start)) {
        _ if layer["tm"].is_object() => clock.scalar(&layer["tm"], 1.0, f64::NAN),
        skipped if skipped >= 0.0 && (0.01..=100.0).contains(&stretch) => {
            return [
                ("trim_start", Some(inner(start)).filter(|_| skipped > 0.0).into()),
                ("speed", (stretch != 1.0).then(|| stretch.recip()).into()),
            ];
        }
        _ => json!([{ "time": 0, "value": inner(start) }, { "time": clock.time(end), "value": inner(end) }]),
    };
    [("remap", remap), ("speed", Json::Null)]
}

fn mask(mask: &Json, clock: Clock) -> Option<Json> {
    let mode = match mask["mode"].as_str().unwrap_or("a") {
        "n" => return None,
        "s" => "subtract",
        "i" | "d" => "intersect",
        "f" => "difference",
        _ => "add",
    };
    let mask = object([
        ("d", clock.path(&mask["pt"], true)),
        ("mode", mode.into()),
        ("invert", (mask["inv"] == true).then_some(true).into()),
        ("opacity", clock.share(&mask["o"], 1.0)),
        ("expand", clock.scalar(&mask["x"], 1.0, 0.0)),
    ]);
    Some(mask.into())
}

fn has_expression(json: &Json) -> bool {
    match json {
        Json::Object(object) => object.get("x").is_some_and(Json::is_string) || object.values().any(has_expression),
        other => items(other).iter().any(has_expression),
    }
}
