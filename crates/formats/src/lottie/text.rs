//! Text layers, with their fonts, paths and animators.

use document::{Json, Object, Probe};
use serde_json::json;

use super::{
    Importer,
    effects::SIGMA,
    font,
    property::{Clock, float, is_on, unless, vector},
};
use crate::import::{data_uri, items, literal, number, object};

/// The words that a style's name may hold, each before those that it holds itself.
const WEIGHTS: [(&str, u32); 12] = [
    ("thin", 100),
    ("extralight", 200),
    ("ultralight", 200),
    ("light", 300),
    ("medium", 500),
    ("semibold", 600),
    ("demi", 600),
    ("extrabold", 800),
    ("ultra", 800),
    ("bold", 700),
    ("heavy", 900),
    ("black", 900),
];

/// The word at a place that counts from 1, unless that is the first.
fn word(place: &Json, words: &[&'static str]) -> Json {
    words.get((float(place) as usize).wrapping_sub(1)).copied().filter(|word| *word != words[0]).into()
}

/// How far a font reaches above its baseline, in ems.
fn ascent(font: &Json) -> f64 {
    font["ascent"].as_f64().filter(|ascent| *ascent > 0.0).unwrap_or(75.0) / 100.0
}

impl<'j> Importer<'j> {
    fn font(&self, name: &Json) -> &'j Json {
        items(&self.root["fonts"]["list"]).iter().find(|font| font["fName"] == *name).unwrap_or(&Json::Null)
    }

    /// The keys of type for a font. Its file comes first, as in the players, then its outlines, and else its family by name.
    fn typeface(&mut self, name: &Json, path: &str) -> Object {
        let (font, name) = (self.font(name), name.as_str().unwrap_or_default().replace([',', '{'], " "));
        if let Some(known) = self.fonts.1.get(&name) {
            return known.clone();
        }
        let is_own = |entry: &&Json| entry["fFamily"] == font["fFamily"] && entry["style"] == font["fStyle"];
        let chars: Vec<_> = items(&self.root["chars"]).iter().filter(is_own).collect();
        if chars.iter().any(|entry| entry["t"] == 1) {
            self.import.leave_out(path, "letters that are compositions");
        }
        let outlines = font::build(&chars, ascent(font), self.clock).map(|bytes| data_uri("font/ttf", &bytes));
        // Origins 1 and 2 are a style sheet and a script.
        let file =
            font["fPath"].as_str().filter(|file| !file.is_empty() && ![1.0, 2.0].contains(&float(&font["origin"])));
        let file = file.filter(|file| outlines.is_none() || file.starts_with("data:")).filter(|file| {
            let is_font = (self.probe)(&[file]).first() == Some(&Some(Probe::Font));
            if !is_font {
                self.import.leave_out(path, &format!("the file of the font `{name}`, which cannot be had"));
            }
            is_font
        });
        let files = [(name.clone(), file.map(literal)), (format!("{name} outlines"), outlines)];
        let files: Vec<_> = files.into_iter().filter_map(|(family, src)| Some((family, src?))).collect();
        self.fonts.0.extend(files.iter().map(|(family, src)| json!({ "family": family, "src": src })));
        let keys = if files.is_empty() {
            let style = font["fStyle"].as_str().unwrap_or(&name).to_lowercase().replace([' ', '-'], "");
            let family = font["fFamily"].as_str().map_or(name.clone(), literal);
            object([
                ("font_family", format!("{family}, sans-serif").trim_start_matches(", ").into()),
                ("font_weight", WEIGHTS.iter().find(|(word, _)| style.contains(word)).map(|pair| pair.1).into()),
                ("font_style", (style.contains("italic") || style.contains("oblique")).then_some("italic").into()),
            ])
        } else {
            object([("font_family", files.into_iter().map(|file| file.0).collect::<Vec<_>>().join(", ").into())])
        };
        self.fonts.1.entry(name).or_insert(keys).clone()
    }

    /// A text element for each stretch of time in which a layer's words and style stay the same.
    pub(super) fn texts(&mut self, layer: &Json, clock: Clock<'_>, path: &str) -> Json {
        let written = &layer["t"]["d"];
        // Before version 4.4.14 there are no keyframes.
        let only = [json!({ "s": written })];
        let keys = if written["k"].is_array() { items(&written["k"]) } else { &only };
        let text = |(index, key): (usize, &Json)| {
            let own = Clock { zero: if index == 0 { clock.zero } else { float(&key["t"]).max(clock.zero) }, ..clock };
            let end = keys.get(index + 1).map(|next| float(&next["t"]));
            let words = key["s"]["t"].as_str().filter(|_| end.is_none_or(|end| end > own.zero))?;
            let words = literal(&words.replace("\r\n", "\n").replace(['\r', '\u{3}'], "\n")).into();
            let mut text = object([
                ("type", "text".into()),
                ("text", if keys.len() == 1 { clock.slots.variable(written, words) } else { words }),
                ("time", unless(clock.time(own.zero), &0.into())),
                ("end", end.map(|end| clock.time(end)).into()),
            ]);
            text.extend(self.typeface(&key["s"]["f"], path));
            text.extend(self.setting(layer, &key["s"], own, path));
            Some(Json::from(text))
        };
        keys.iter().enumerate().filter_map(text).collect()
    }

    /// How a text is set and placed.
    fn setting(&mut self, layer: &Json, style: &Json, clock: Clock<'_>, path: &str) -> Object {
        let (size, justify) = (float(&style["s"]).max(0.01), float(&style["j"]) as usize);
        let (ascent, lean) =
            (ascent(self.font(&style["f"])), [0.0, 1.0, 0.5].get(justify).copied().unwrap_or_default());
        let text_path = text_path(layer, lean, clock);
        let (corner, width) = (vector(&style["ps"]), Some(float(&style["sz"])).filter(|width| *width > 0.0));
        let width = width.filter(|_| text_path.is_none());
        let (spacing, is_point) = (float(&style["tr"]) / 1000.0, width.is_none() && text_path.is_none());
        // The space after the last letter is no part of a line.
        let x = width.map_or(0.0, |_| corner.x) + if text_path.is_none() { spacing * size * lean } else { 0.0 };
        let y = width.map_or(0.0, |_| corner.y + ascent * size) - float(&style["ls"]);
        let (line, is_over) =
            (Some(float(&style["sw"])).filter(|width| *width > 0.0 && style["sc"].is_array()), is_on(&style["of"]));
        if style["ca"] == 2 {
            self.import.leave_out(path, "small capitals, which are set as capitals");
        }
        let animators =
            items(&layer["t"]["a"]).iter().map(|own| self.animator(own, &layer["t"]["m"], ascent, clock, path));
        object([
            ("x", number(x, 3)),
            ("y", number(y, 3)),
            ("anchor", (is_point && lean > 0.0).then_some(if lean < 1.0 { "top" } else { "top-right" }).into()),
            ("width", width.map(|width| number(width, 3)).into()),
            ("vertical_align", "baseline".into()),
            ("text_align", ["left", "right", "center"].get(justify).copied().unwrap_or("justify").into()),
            ("text_wrap", is_point.then_some("nowrap").into()),
            ("font_size", number(size, 3)),
            ("line_height", number(style["lh"].as_f64().map_or(1.2, |height| height / size), 5)),
            ("letter_spacing", (spacing != 0.0).then(|| format!("{}em", number(spacing, 6))).into()),
            ("text_transform", is_on(&style["ca"]).then_some("uppercase").into()),
            ("fill", if style["fc"].is_array() { clock.hex(&style["fc"]) } else { "none".into() }),
            ("stroke", line.map(|_| clock.hex(&style["sc"])).into()),
            ("stroke_width", line.map(|width| number(if is_over { width } else { width / 2.0 }, 3)).into()),
            ("stroke_over", (line.is_some() && is_over).then_some(true).into()),
            ("text_path", text_path.into()),
            ("animators", unless(animators.collect(), &json!([]))),
        ])
    }

    fn animator(&mut self, animator: &Json, grouping: &Json, ascent: f64, clock: Clock<'_>, path: &str) -> Json {
        let (range, changes) = (&animator["s"], &animator["a"]);
        let known = ["p", "a", "s", "r", "rz", "sk", "o", "fc", "sc", "sw", "t", "bl"];
        for (name, change) in changes.as_object().into_iter().flatten() {
            if !known.contains(&name.as_str()) && change["k"] != 0 {
                self.import.leave_out(path, &format!("what a text animator does to `{name}`"));
            }
        }
        if range["t"] == 1 {
            self.import.leave_out(path, "a text animator whose letters an expression chooses");
            return json!({});
        }
        let indexed = range["r"] == 2;
        let unit = if indexed { 1.0 } else { 0.01 };
        let pivot = clock.animated(&grouping["a"], |share| {
            [vector(share).x / 2.0, vector(share).y * ascent]
                .iter()
                .map(|part| format!("{}%", number(*part, 3)))
                .collect()
        });
        let mut keys = object([
            (
                "by",
                unless(
                    ["character", "letter", "word", "line"][(float(&range["b"]) as usize).clamp(1, 4) - 1].into(),
                    &"letter".into(),
                ),
            ),
            ("start", clock.scalar(&range["s"], unit, 0.0)),
            ("end", clock.scalar(&range["e"], unit, if indexed { f64::NAN } else { 1.0 })),
            ("offset", clock.scalar(&range["o"], unit, 0.0)),
            ("indexed", indexed.then_some(true).into()),
            ("shape", word(&range["sh"], &["square", "ramp-up", "ramp-down", "triangle", "round", "smooth"])),
            ("smoothness", clock.share(&range["sm"], 1.0)),
            ("ease_low", clock.scalar(&range["ne"], 0.01, 0.0)),
            ("ease_high", clock.scalar(&range["xe"], 0.01, 0.0)),
            ("random", is_on(&range["rn"]).then_some(true).into()),
            ("amount", clock.scalar(&range["a"], 0.01, 1.0)),
            ("anchor", unless(clock.point(&changes["a"]), &json!([0, 0]))),
            ("fill", clock.color(&changes["fc"])),
            ("stroke", clock.color(&changes["sc"])),
            ("stroke_width", clock.scalar(&changes["sw"], 1.0, 0.0)),
            ("letter_spacing", clock.scalar(&changes["t"], 1.0, 0.0)),
            ("blur", clock.scalar(&changes["bl"], SIGMA, 0.0)),
            ("grouping", word(&grouping["g"], &["letter", "word", "line", "whole"])),
            ("pivot", unless(pivot, &json!(["0%", "0%"]))),
        ]);
        keys.extend(clock.transform(changes).into_iter().filter(|(key, _)| key != "skew_axis"));
        keys.into()
    }
}

/// The path is one of the layer's masks.
fn text_path(layer: &Json, lean: f64, clock: Clock<'_>) -> Option<Object> {
    let keys = &layer["t"]["p"];
    let mask = layer["masksProperties"].get(keys["m"].as_u64()? as usize)?;
    let flag = |key: &str| keys.get(key).map(|flag| is_on(flag.get("k").unwrap_or(flag)));
    let spreads = flag("a") == Some(true);
    let last = Some(clock.scalar(&keys["l"], -1.0, f64::NAN)).filter(|margin| !margin.is_null()).unwrap_or(0.into());
    Some(object([
        ("d", clock.path(&mask["pt"], mask["cl"] == true)),
        ("offset", clock.scalar(&keys[if lean == 1.0 && !spreads { "l" } else { "f" }], 1.0, 0.0)),
        ("reverse", flag("r").filter(|is_reversed| *is_reversed).into()),
        ("upright", (flag("p") == Some(false)).then_some(true).into()),
        ("spread_to", spreads.then_some(last).into()),
    ]))
}
