//! What RenderScript's media, shapes and compositions show.

use document::{
    Json, Object,
    value::{Literal, PathData},
};
use kurbo::Shape;
use serde_json::json;

use super::{
    element::Sides,
    value::{Amount, Props, Unit},
};
use crate::import::{literal, number, object};

/// A factor, which may be written as per cent with or without the sign.
pub(super) fn speed(json: &Json) -> Option<f64> {
    Unit::Plain
        .read(json)
        .map(|speed| if speed.0 > 10.0 { speed.0 / 100.0 } else { speed.0 })
        .filter(|speed| *speed > 0.0)
}

pub(super) fn padding(props: &mut Props<'_>) -> (&'static str, Json) {
    let padding = props.pair(["y_padding", "x_padding"], Unit::Length, Amount(0.0, ""), Amount::json);
    ("padding", padding.into())
}

/// `factor` is on the width.
pub(super) fn stroke(props: &mut Props<'_>, factor: f64) -> Object {
    let (color, width) = (props.color("stroke_color"), props.amounts("stroke_width", Unit::Length));
    let keys = object([
        (
            "stroke_width",
            width.map_or(Amount(0.1 * factor, "vmin").json(), |track| track.json(|width| width.times(factor).json())),
        ),
        ("stroke_linecap", props.word("stroke_cap", &["butt", "square", "round"]).into()),
        ("stroke_linejoin", props.word("stroke_join", &["miter", "bevel", "round"]).into()),
    ]);
    if color.is_null() { Object::new() } else { object([("stroke", color)]).into_iter().chain(keys).collect() }
}

fn surface(props: &mut Props<'_>) -> Object {
    let keys = object([
        ("background", props.paint()),
        ("border_radius", props.animated("border_radius", Unit::Length)),
        padding(props),
    ]);
    keys.into_iter().chain(stroke(props, 1.0)).collect()
}

pub(super) fn composition(props: &mut Props<'_>) -> Object {
    object([("type", "group".into())]).into_iter().chain(surface(props)).collect()
}

/// An empty group, which keeps the time of an element that shows nothing.
fn nothing(props: &mut Props<'_>, key: &str) -> Object {
    props.warn(key, &format!("{} has none, so it shows nothing", props.source.path));
    props.source.keys.clear();
    object([("type", "group".into())])
}

pub(super) fn media(props: &mut Props<'_>, kind: &str) -> Object {
    let src = match (props.plain("provider"), props.plain("source")) {
        (Json::String(provider), source) => format!("generate:{provider}: {}", source.as_str().unwrap_or_default()),
        (_, Json::String(src)) => src.trim().into(),
        (_, Json::Null) => return nothing(props, "source"),
        (_, other) => props.refuse("source", "an address or a path", &other).unwrap_or_default(),
    };
    let mut keys = object([("type", kind.into()), ("src", literal(&src).into())]);
    if kind != "audio" {
        let position = props.pair(["x_alignment", "y_alignment"], Unit::Percent, Amount(0.5, ""), Amount::percent);
        keys.extend(object([
            ("fit", props.word("fit", &["cover", "contain", "fill"]).into()),
            ("object_position", position.into()),
        ]));
        keys.extend(surface(props));
    }
    if kind != "image" {
        let [skipped, kept, rise, fall] = ["trim_start", "trim_duration", "audio_fade_in", "audio_fade_out"]
            .map(|key| props.number(key, Unit::Seconds).filter(|seconds| *seconds > 0.0));
        let (seconds, rate) =
            (|seconds: Option<f64>| seconds.map(|seconds| number(seconds, 6)).into(), props.plain("speed"));
        keys.extend(object([
            ("trim_start", seconds(skipped)),
            ("trim_end", seconds(kept.map(|kept| skipped.unwrap_or(0.0) + kept))),
            (
                "speed",
                speed(&rate)
                    .or_else(|| (!rate.is_null()).then(|| props.refuse("speed", "a speed such as \"150%\"", &rate))?)
                    .into(),
            ),
            ("loop", props.flag("loop").filter(|loops| *loops).into()),
            (
                "volume",
                props
                    .amounts("volume", Unit::Percent)
                    .map(|track| track.json(|gain| number(gain.0.clamp(0.0, 4.0), 6)))
                    .into(),
            ),
            ("fade_in", seconds(rise)),
            ("fade_out", seconds(fall)),
        ]));
    }
    keys
}

pub(super) fn shape(props: &mut Props<'_>, sides: Sides) -> Object {
    let read = |json: &Json| {
        let text = json.as_str()?.replace('%', "").replace("px", "");
        PathData::parse(&text.as_str().into(), Default::default()).ok().map(|path| (text, path))
    };
    let Some(path) = props.track("path", "SVG path data", read) else { return nothing(props, "path") };
    let trim = object([
        ("start", props.share("stroke_start")),
        ("end", props.share("stroke_end")),
        ("offset", props.animated("stroke_offset", Unit::Percent)),
    ]);
    let (fill, stroke) = (props.paint(), stroke(props, 1.0));
    let mut keys = object([
        ("type", "path".into()),
        ("d", path.json(|(text, _)| text.into())),
        ("fill", if fill.is_null() && stroke.is_empty() { "transparent".into() } else { fill }),
        ("border_radius", props.animated("border_radius", Unit::Length)),
        ("trim", Some(trim).filter(|trim| !trim.is_empty() && !stroke.is_empty()).into()),
    ]);
    keys.extend(stroke);
    if sides.width || sides.height {
        keys.extend(object([("stretch", true.into())]));
        return keys;
    }
    // Its coordinates are pixels from `x` and `y`.
    let bounds =
        path.values().map(|(_, (_, path))| path.0.bounding_box()).reduce(|a, b| a.union(b)).unwrap_or_default();
    let [x, y, width, height] = [bounds.x0, bounds.y0, bounds.width().max(1.0), bounds.height().max(1.0)];
    let anchor = json!([Amount(-x, "px").json(), Amount(-y, "px").json()]);
    keys.extend(object([
        ("view_box", [x, y, width, height].map(|part| number(part, 6)).to_vec().into()),
        ("anchor", anchor),
        ("pivot", "anchor".into()),
    ]));
    keys
}
