//! RenderScript's text: its type, its inline tags, its placeholders and its transcripts.

use std::ops::Range;

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer, content,
    element::Sides,
    value::{Amount, Props, Unit, color},
};
use crate::import::{Source, items, literal, number, object};

/// What Creatomate sets text in when it has no other font.
const DEFAULT_FAMILY: &str = "Aileron";
const TAGS: [&str; 5] = ["color", "family", "weight", "style", "size"];

/// A `{{Name}}` or a `{{Name|fallback}}`.
pub(super) struct Placeholder<'t> {
    pub(super) range: Range<usize>,
    pub(super) name: &'t str,
    pub(super) fallback: Option<&'t str>,
}

pub(super) fn placeholders(text: &str) -> Vec<Placeholder<'_>> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(close) = text[from..].find("}}").map(|at| from + at) {
        if let Some(open) = text[from..close].rfind("{{").map(|at| from + at) {
            let inner = &text[open + 2..close];
            let (name, fallback) =
                inner.split_once('|').map_or((inner, None), |(name, fallback)| (name, Some(fallback)));
            found.push(Placeholder { range: open..close + 2, name: name.trim(), fallback });
        }
        from = close + 2;
    }
    found
}

fn family(name: &str) -> Json {
    if name.eq_ignore_ascii_case(DEFAULT_FAMILY) {
        name.into()
    } else {
        format!("{}, {DEFAULT_FAMILY}", literal(name.trim())).into()
    }
}

/// The key that an opening tag sets.
fn tag(name: &str, value: &str) -> Option<(&'static str, Json)> {
    Some(match name {
        "color" => ("fill", color(&value.into())?),
        "family" => ("font_family", family(value)),
        "weight" => (
            "font_weight",
            Unit::Pixels
                .read(&value.into())
                .map(Amount::json)
                .or(["bold", "normal"].contains(&value).then(|| value.into()))?,
        ),
        "style" => ("font_style", Some(value).filter(|style| ["italic", "normal"].contains(style))?.into()),
        "size" => ("font_size", Unit::Percent.read(&value.into())?.percent()),
        _ => return None,
    })
}

/// A text in runs, each with the keys of the tags around it. Brackets that make no tag are text.
fn runs(text: &str) -> Vec<(String, Object)> {
    let (mut runs, mut open) = (vec![(String::new(), Object::new())], Vec::<(&str, &str, Json)>::new());
    for piece in text.split_inclusive(']') {
        let (before, inner) = piece.strip_suffix(']').and_then(|piece| piece.rsplit_once('[')).unwrap_or_default();
        let opened = inner.split_once(' ').and_then(|(name, value)| Some((name, tag(name, value.trim())?)));
        let closed = inner
            .strip_prefix('/')
            .filter(|name| TAGS.contains(name))
            .and_then(|name| open.iter().rposition(|tag| tag.0 == name));
        let last = runs.len() - 1;
        runs[last].0 += if opened.is_some() || closed.is_some() { before } else { piece };
        match (opened, closed) {
            (Some((name, (key, value))), _) => open.push((name, key, value)),
            (_, Some(at)) => _ = open.remove(at),
            _ => continue,
        }
        runs.push((String::new(), object(open.iter().map(|(_, key, value)| (*key, value.clone())))));
    }
    runs.retain(|(text, _)| !text.is_empty());
    runs
}

impl Importer {
    /// Declares a variable with a name like `name`, or finds the one that is just so already.
    fn variable(&mut self, name: &str, declaration: Json) -> String {
        let stem: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        let is_free = stem.starts_with(char::is_alphabetic)
            && !["t", "dur", "true", "false", "null", "start", "end", "duration"].contains(&&*stem);
        let stem = if is_free { stem } else { format!("the_{stem}") };
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name =
            names.find(|name| self.variables.get(name).is_none_or(|known| *known == declaration)).unwrap_or_default();
        self.variables.insert(name.clone(), declaration);
        name
    }

    /// Text in which each placeholder is a variable, and nothing else is read as one.
    fn template(&mut self, text: &str, path: &str) -> String {
        let (mut result, mut from) = (String::new(), 0);
        for Placeholder { range, name, fallback } in placeholders(text) {
            let given = self
                .placeholders
                .get(name)
                .filter(|value| !value.is_null())
                .map(|value| expr::Value::from(value).to_string());
            let value = given.or(fallback.map(String::from)).unwrap_or_else(|| {
                self.warn(path, format!("the placeholder `{name}` has no value, so it shows as it is written"));
                text[range.clone()].into()
            });
            let variable = self.variable(name, json!({ "type": "text", "default": value, "column": name }));
            // A brace just before would be read as the first of the two.
            result += &format!("{}{{{{{variable}}}}}", text[from..range.start].replace('{', "{{'{'}}"));
            from = range.end;
        }
        result + &literal(&text[from..])
    }

    fn words(&mut self, source: &mut Source) -> Json {
        let (json, path) = (source.take("text"), source.path_to("text"));
        let text = match &json {
            Json::Null => String::new(),
            Json::Array(_) | Json::Object(_) => {
                self.props(source, 0.0).refuse("text", "text", &json).unwrap_or_default()
            }
            _ => expr::Value::from(&json).to_string(),
        };
        let mut runs = runs(&text).into_iter().map(|(text, keys)| match self.template(&text, &path) {
            text if keys.is_empty() => text.into(),
            text => Json::from(object([("text", text.into())]).into_iter().chain(keys).collect::<Object>()),
        });
        if runs.len() > 1 { runs.collect() } else { runs.next().unwrap_or("".into()) }
    }

    pub(super) fn text(&mut self, source: &mut Source, sides: Sides, length: f64) -> Object {
        let lines = source.keys.get("text").and_then(Json::as_str).map_or(1, |text| text.lines().count().max(1));
        let text = self.words(source);
        let mut props = self.props(source, length);
        let mut keys = transcript(&mut props).unwrap_or_else(|| object([("type", "text".into()), ("text", text)]));
        let is_hollow = props.is_null("fill_color");
        let fill = Some(props.paint())
            .filter(|fill| !fill.is_null())
            .unwrap_or(if is_hollow { "transparent" } else { "#000000" }.into());
        keys.extend(object([("fill", fill), content::padding(&mut props), ("line_background", plates(&mut props))]));
        keys.extend(typography(&mut props).into_iter().chain(fitting(&mut props, sides, lines)));
        // Half of a line that is centred on the letters' edges is hidden by them.
        keys.extend(content::stroke(&mut props, if is_hollow { 1.0 } else { 0.5 }));
        if keys["type"] == "captions" {
            keys.entry("stroke_width").or_insert(0.into());
        }
        keys
    }
}

fn typography(props: &mut Props<'_>) -> Object {
    let mut third = |key, words: [&'static str; 3]| {
        props.number(key, Unit::Percent).map(|share| words[(share * 2.0).round().clamp(0.0, 2.0) as usize])
    };
    let (across, down) =
        (third("x_alignment", ["left", "center", "right"]), third("y_alignment", ["top", "middle", "bottom"]));
    let weight = |json: &Json| {
        tag("weight", &expr::Value::from(json).to_string().trim().to_lowercase()).map(|(_, weight)| weight)
    };
    let spacing = props
        .amounts("letter_spacing", Unit::Percent)
        .map(|track| track.json(|share| Amount(share.0 / 10.0, "em").json()));
    object([
        ("font_family", family(props.plain("font_family").as_str().unwrap_or(DEFAULT_FAMILY))),
        (
            "font_weight",
            props
                .track("font_weight", "a weight such as 700", weight)
                .map_or(400.into(), |track| track.json(|weight| weight)),
        ),
        ("font_style", props.word("font_style", &["normal", "italic"]).into()),
        ("line_height", props.animated("line_height", Unit::Percent)),
        ("letter_spacing", spacing.into()),
        ("text_transform", props.word("text_transform", &["none", "uppercase", "lowercase", "capitalize"]).into()),
        ("text_align", across.unwrap_or("start").into()),
        ("vertical_align", down.into()),
    ])
}

/// `lines` is how many the text is written in.
fn fitting(props: &mut Props<'_>, sides: Sides, lines: usize) -> Object {
    let is_auto = props.source.keys.get("font_size").is_some_and(|size| size == "auto");
    let size = if is_auto {
        props.take("font_size").get(0).cloned()
    } else {
        props.amounts("font_size", Unit::Length).map(|track| track.json(Amount::json))
    };
    if size.as_ref().and_then(Json::as_str).is_some_and(|size| size.ends_with('%')) {
        props.refuse::<()>("font_size", "px, vw, vh, vmin or vmax", &size.clone().into());
    }
    let [least, most] =
        [("font_size_minimum", 1.0), ("font_size_maximum", if sides.width || sides.height { 100.0 } else { 10.0 })]
            .map(|(key, usual)| {
                Some(props.amount(key, Unit::Length).unwrap_or(Amount(usual, "vmin")).json()).filter(|_| size.is_none())
            });
    let (wraps, cuts) = (props.flag("text_wrap") != Some(false) && sides.width, props.flag("text_clip") == Some(true));
    object([
        // With only a width, it is the lines as they are written that are made to fit.
        ("max_lines", (size.is_none() && wraps && !sides.height).then_some(lines).into()),
        ("font_size", size.unwrap_or("fit".into())),
        ("min_font_size", least.into()),
        ("max_font_size", most.into()),
        ("text_wrap", (!wraps).then_some("nowrap").into()),
        ("text_overflow", cuts.then_some("ellipsis").into()),
    ])
}

fn plates(props: &mut Props<'_>) -> Json {
    let fill = props.color("background_color");
    let [down, across, radius] =
        [("background_y_padding", 0.25), ("background_x_padding", 0.25), ("background_border_radius", 0.0)].map(
            |(key, usual)| {
                let is_share = props
                    .source
                    .keys
                    .get(key)
                    .is_none_or(|json| !json.is_string() || Unit::Percent.read(json).is_some());
                let given = if is_share {
                    props.number(key, Unit::Percent).map(|share| Amount(share, "em"))
                } else {
                    props.amount(key, Unit::Length)
                };
                given.unwrap_or(Amount(usual, "em")).json()
            },
        );
    let even = props.number("background_align_threshold", Unit::Percent).map(|share| number(share.clamp(0.0, 1.0), 6));
    let plates =
        object([("fill", fill), ("padding", json!([down, across])), ("border_radius", radius), ("even", even.into())]);
    plates.contains_key("fill").then_some(plates).into()
}

/// The keys of captions, if it has a transcript.
fn transcript(props: &mut Props<'_>) -> Option<Object> {
    let effect = props
        .word("transcript_effect", &["color", "karaoke", "highlight", "fade", "bounce", "slide", "enlarge"])
        .unwrap_or("color");
    let (split, most) = (
        props.word("transcript_split", &["none", "word", "line"]),
        props.number("transcript_maximum_length", Unit::Plain),
    );
    let highlight = Some(props.color("transcript_color")).filter(|color| !color.is_null()).unwrap_or("#e74c3c".into());
    if props
        .word("transcript_placement", &["static", "animate", "align"])
        .is_some_and(|placement| placement != "static")
    {
        props.import.leave_out(
            &props.source.path_to("transcript_placement"),
            "`transcript_placement`; words keep their places",
        );
    }
    let word = |word: &Json| {
        let (start, length) = (Unit::Seconds.read(&word["time"])?.0, Unit::Seconds.read(&word["duration"])?.0);
        Some((
            start,
            json!({ "text": literal(word["value"].as_str()?), "start": number(start, 6), "end": number(start + length, 6) }),
        ))
    };
    let words = match props.take("transcript_source") {
        Json::String(name) if !name.is_empty() => ("src", format!("transcribe:{}", literal(&name)).into()),
        list @ Json::Array(_) => {
            let words: Option<Vec<_>> = items(&list).iter().map(word).collect();
            let mut words = words
                .or_else(|| props.refuse("transcript_source", "a name, or a list of {time, duration, value}", &list))?;
            words.sort_by(|a, b| a.0.total_cmp(&b.0));
            ("words", words.into_iter().map(|(_, word)| word).collect())
        }
        _ => return None,
    };
    Some(object([
        ("type", "captions".into()),
        words,
        ("style", if matches!(split, Some("none" | "line")) { "plain" } else { effect }.into()),
        ("highlight", highlight),
        ("max_chars", number(most.unwrap_or(32.0).max(1.0), 0)),
    ]))
}
