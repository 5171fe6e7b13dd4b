//! The Clipkit Protocol, 1.0, as its specification describes it.

mod motion;
mod value;

use document::{Diagnostic, Document, Json, Object};
use serde_json::json;
use value::{Axis, gradient, length, scaled};

use crate::import::{Import, Source, items, literal, object};

/// Wide enough that text with no width never wraps.
const UNWRAPPED: u32 = 1_000_000;

impl Source {
    /// A value that may be animated.
    fn animated(&mut self, key: &str) -> Json {
        value::animated(self.take(key), |value| value)
    }
}

struct Importer<'j> {
    import: Import,
    root: &'j Json,
}

pub(crate) fn read(root: &Json) -> (Document, Vec<Diagnostic>) {
    let (mut importer, mut source) = (Importer { import: Import::default(), root }, Source::new(root, String::new()));
    let font = |font: &Json| {
        // A range of weights is a variable font's own.
        let weight =
            Some(font["weight"].clone()).filter(|weight| !weight.as_str().is_some_and(|weight| weight.contains(' ')));
        Json::from(object([
            ("src", font["src"].clone()),
            ("family", font["family"].clone()),
            ("weight", weight.into()),
            ("style", font["style"].clone()),
        ]))
    };
    let fonts: Vec<_> = items(&source.take("fonts")).iter().map(font).collect();
    let document = object([
        ("width", source.take_or("width", 1920)),
        ("height", source.take_or("height", 1080)),
        ("fps", source.take("frame_rate")),
        ("duration", Some(source.take("duration")).filter(|duration| duration != "auto").into()),
        ("background", source.take_or("background_color", "#000000")),
        ("fonts", Some(fonts).filter(|fonts| !fonts.is_empty()).into()),
        ("elements", importer.elements(&mut source, false)),
    ]);
    importer.rest(source, &["clipkit_version", "output_format", "output_dither", "styles", "$schema"]);
    importer.import.finish(document)
}

impl Importer<'_> {
    /// Reports the keys that nothing has taken.
    fn rest(&mut self, source: Source, harmless: &[&str]) {
        for key in source.keys.keys().filter(|key| !harmless.contains(&key.as_str())) {
            self.import.leave_out(&source.path_to(key), &format!("`{key}`"));
        }
    }

    /// `copied` says that they are in a generated set.
    fn elements(&mut self, holder: &mut Source, copied: bool) -> Json {
        let children = holder.take("elements");
        let mut children: Vec<_> = items(&children).iter().enumerate().collect();
        children.sort_by_key(|(_, child)| child["layer"].as_i64());
        let element =
            |(index, child)| self.element(Source::new(child, holder.path_to(&format!("elements[{index}]"))), copied);
        children.into_iter().filter_map(element).collect()
    }

    fn element(&mut self, mut source: Source, copied: bool) -> Option<Json> {
        let kind = source.take("type");
        if kind != "caption"
            && let Some(name) = source.take("style").as_str()
        {
            for (key, value) in self.root["styles"][name].as_object().into_iter().flatten() {
                source.keys.entry(key).or_insert_with(|| value.clone());
            }
        }
        let copies = source.take("repeat");
        let copied = copied || !copies.is_null();
        for value in source.keys.values_mut() {
            if let Json::String(text) = value {
                *text = if copied {
                    literal(text).replace("{i}", "{{i}}").replace("{i1}", "{{i + 1}}")
                } else {
                    literal(text)
                };
            }
        }
        motion::fold_tracks(&mut source);
        let mut element = object([
            ("type", kind.clone()),
            ("id", source.take("id").as_str().map(|id| self.import.id(id)).into()),
            ("name", source.take("name")),
            ("for_each", copies),
            ("hidden", (source.take("visible") == false).then_some(true).into()),
            (
                "time",
                match (source.take("time"), source.take("repeat_stagger")) {
                    (time, Json::Number(stagger)) if copied => {
                        format!("{} + i * {stagger}", time.as_f64().unwrap_or(0.0)).into()
                    }
                    (time, _) => time,
                },
            ),
            (
                "duration",
                Some(source.take("duration")).filter(|duration| duration != "auto" && duration != "end").into(),
            ),
        ]);
        if kind != "audio" {
            element.extend(place(&mut source));
            element.extend(motion::presets(&mut source, &mut self.import));
        }
        let content = match kind.as_str().unwrap_or_default() {
            "group" => {
                let clip = source.take("clip") == true;
                let radius = Some(source.animated("border_radius")).filter(|_| clip);
                object([
                    ("clip", clip.then_some(true).into()),
                    ("border_radius", radius.into()),
                    ("elements", self.elements(&mut source, copied)),
                ])
            }
            "shape" if source.keys.contains_key("paths") => return self.unknown(&source, "a shape made of `paths`"),
            "shape" => shape(&mut source),
            "text" => object([("text", source.take_or("text", ""))])
                .into_iter()
                .chain(typography(&mut source, &element))
                .collect(),
            "caption" => captions(&mut source).into_iter().chain(typography(&mut source, &element)).collect(),
            "image" | "video" | "audio" => self.media(&mut source, &element),
            other => return self.unknown(&source, &format!("an element of type `{other}`")),
        };
        element.extend(content);
        self.effects(&mut source, &mut element);
        self.rest(source, &["layer"]);
        Some(element.into())
    }

    fn unknown(&mut self, source: &Source, what: &str) -> Option<Json> {
        self.import.leave_out(&source.path, what);
        None
    }

    fn media(&self, source: &mut Source, element: &Object) -> Object {
        let (start, length) = (source.take("trim_start"), source.take("trim_duration"));
        // A clip that is given no length holds its last frame to the end.
        let holds =
            element["type"] == "video" && !element.contains_key("duration") && self.root["duration"].is_number();
        object([
            ("src", source.take("source")),
            ("end", holds.then_some("parent.end").into()),
            ("fit", source.take("fit")),
            ("border_radius", source.animated("border_radius")),
            ("trim_end", length.as_f64().map(|length| start.as_f64().unwrap_or(0.0) + length).into()),
            ("trim_start", start),
            ("speed", source.take("playback_rate")),
            ("loop", source.take("loop")),
            ("volume", scaled(source.take("volume"), 0.01)),
            ("fade_in", source.take("audio_fade_in")),
            ("fade_out", source.take("audio_fade_out")),
        ])
    }

    fn effects(&mut self, source: &mut Source, element: &mut Object) {
        let mut shadows: Vec<_> = Some(source.take("shadow"))
            .filter(Json::is_object)
            .map(|own| value::shadow(&own, 1.0))
            .into_iter()
            .collect();
        for (index, effect) in items(&source.take("effects")).iter().enumerate() {
            let or = |key: &str, default: Json| {
                Some(effect[key].clone()).filter(|value| !value.is_null()).unwrap_or(default)
            };
            match effect["type"].as_str().unwrap_or_default() {
                "drop_shadow" => shadows.push(value::shadow(effect, effect["opacity"].as_f64().unwrap_or(0.6))),
                "stroke" if element.contains_key("font_size") => {
                    let width = value::animated(or("width", 4.into()), |width| width);
                    element.extend(object([("stroke", or("color", "#ffffff".into())), ("stroke_width", width)]));
                }
                other => self
                    .import
                    .leave_out(&source.path_to(&format!("effects[{index}]")), &format!("the effect `{other}`")),
            }
        }
        element.extend(object([("shadow", Some(shadows).filter(|shadows| !shadows.is_empty()).into())]));
    }
}

/// The keys that all that is seen has.
fn place(source: &mut Source) -> Object {
    let share = |json: Json| json.as_f64().map_or(json, |share| format!("{}%", share * 100.0).into());
    let anchored = ["x_anchor", "y_anchor"].iter().any(|key| source.keys.contains_key(*key));
    object([
        ("x", length(source.take_or("x", 0), Axis::Across)),
        ("y", length(source.take_or("y", 0), Axis::Down)),
        ("width", length(source.take("width"), Axis::Across)),
        ("height", length(source.take("height"), Axis::Down)),
        (
            "anchor",
            anchored
                .then(|| json!([share(source.take_or("x_anchor", 0)), share(source.take_or("y_anchor", 0))]))
                .into(),
        ),
        ("rotation", source.animated("rotation")),
        ("scale", source.animated("scale")),
        ("opacity", source.animated("opacity")),
        ("blur", source.animated("blur_radius")),
        (
            "blend_mode",
            Some(source.take("blend_mode")).map(|mode| if mode == "add" { "plus-lighter".into() } else { mode }).into(),
        ),
    ])
}

fn paint(source: &mut Source) -> Object {
    let color = value::animated(source.take_or("fill_color", "#ffffff"), |color| color);
    let stroke = Some(source.animated("stroke_color")).filter(|_| source.keys.contains_key("stroke_width"));
    object([
        ("fill", gradient(&source.take("gradient")).unwrap_or(color)),
        ("stroke", stroke.into()),
        ("stroke_width", source.animated("stroke_width")),
    ])
}

fn shape(source: &mut Source) -> Object {
    let (is_ellipse, radius) = (source.take("shape") == "ellipse", source.animated("border_radius"));
    let own = object([
        ("type", if is_ellipse { "ellipse" } else { "rect" }.into()),
        ("border_radius", Some(radius).filter(|_| !is_ellipse).into()),
    ]);
    own.into_iter().chain(paint(source)).collect()
}

fn typography(source: &mut Source, element: &Object) -> Object {
    let size = source.take_or("font_size", 48);
    let own = object([
        ("font_family", source.take("font_family")),
        ("max_lines", (size == "auto").then_some(1).into()),
        ("font_size", if size == "auto" { "fit".into() } else { length(size, Axis::Down) }),
        ("font_weight", source.take_or("font_weight", 400)),
        ("font_style", source.take("font_style")),
        ("line_height", source.take_or("line_height", 1.2)),
        ("letter_spacing", source.animated("letter_spacing")),
        ("text_align", source.take_or("text_align", "left")),
        ("max_width", (!element.contains_key("width")).then_some(UNWRAPPED).into()),
    ]);
    own.into_iter().chain(paint(source)).collect()
}

fn captions(source: &mut Source) -> Object {
    let word =
        |word: &Json| json!({ "text": word["text"].as_str().map(literal), "start": word["start"], "end": word["end"] });
    let words: Vec<_> = items(&source.take("words")).iter().map(word).collect();
    let (style, most) = (source.take("style"), source.take("max_length"));
    object([
        ("type", "captions".into()),
        (
            "style",
            if style == "word_pop" || style == "tiktok_bounce" {
                "enlarge"
            } else if style == "fade_reveal" {
                "reveal"
            } else {
                "color"
            }
            .into(),
        ),
        ("highlight", source.take("highlight_color")),
        ("max_words", most.is_null().then_some(words.len().max(1)).into()),
        ("pause", (most != "auto").then_some(0).into()),
        ("max_chars", Some(most).filter(Json::is_number).into()),
        ("stroke_width", 0.into()),
        ("words", words.into()),
    ])
}
