//! The keys that all of RenderScript's elements share.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer,
    timeline::{Item, Length, natural_length},
    value::{Amount, Props, Track, Unit},
};
use crate::import::{items, literal, number, object};

const BLEND_MODES: [&str; 18] = [
    "none",
    "normal",
    "multiply",
    "screen",
    "overlay",
    "darken",
    "lighten",
    "color-dodge",
    "color-burn",
    "hard-light",
    "soft-light",
    "lighter",
    "difference",
    "exclusion",
    "hue",
    "saturation",
    "color",
    "luminosity",
];
/// The standard deviation of a stack blur, for each pixel of its radius.
const SIGMA: f64 = 0.41;

/// Which sides of its box an element is given.
#[derive(Clone, Copy)]
pub(super) struct Sides {
    pub(super) width: bool,
    pub(super) height: bool,
}

/// Whether some text is one of the ids that Creatomate makes.
fn is_guid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

impl Importer {
    /// An element, and for how long it is heard. `timing` has its keys of time.
    pub(super) fn element(&mut self, mut item: Item, length: f64, timing: Object) -> (Object, Option<f64>) {
        let (kind, source) = (item.kind, &mut item.source);
        let (name, given) = (source.take("name"), source.take("id"));
        let id = self.import.id(name.as_str().or(given.as_str().filter(|id| !is_guid(id))).unwrap_or(kind));
        let mut props = self.props(source, length);
        let hidden = props.flag("visible") == Some(false);
        let name = name.as_str().filter(|name| *name != id).map(literal);
        let mut outer = object([
            ("type", "group".into()),
            ("id", id.as_str().into()),
            ("name", name.into()),
            ("hidden", hidden.then_some(true).into()),
        ]);
        outer.extend(timing);
        // These only say what Creatomate's editor and forms offer.
        props.source.skip(&["dynamic", "locked"]);

        let (sides, mut frame) = if kind == "audio" {
            (Sides { width: true, height: true }, Object::new())
        } else {
            place(&mut props, kind)
        };
        let (mut heard, mut inner) = (["video", "audio"].contains(&kind).then_some(length), Object::new());
        if kind != "audio" {
            frame.extend(look(&mut props));
            inner = constrained(&mut props, kind, sides, &mut frame);
        }
        let mut content = match kind {
            "text" => self.text(source, sides, length),
            "shape" => super::content::shape(&mut props, sides),
            "composition" => {
                let (mut group, natural) = (super::content::composition(&mut props), natural_length(&item.tracks));
                let children = self.children(item.tracks, item.round.unwrap_or(length));
                if matches!(item.length, Length::Own(_)) && !outer.contains_key("duration") {
                    outer.extend(object([("duration", children.duration(natural))]));
                }
                heard = Some(if item.round.is_some() { length } else { children.heard_until });
                let rings = heard > Some(length + 0.05) && inner.is_empty();
                group.extend(object([
                    ("ring_out", rings.then_some(true).into()),
                    ("loop", item.round.map(|_| true).into()),
                ]));
                let round =
                    |round| json!([{ "type": "group", "duration": number(round, 6), "elements": children.elements }]);
                group.insert("elements".into(), item.round.map_or_else(|| children.elements.clone().into(), round));
                group
            }
            _ => super::content::media(&mut props, kind),
        };
        if let Some(plates) = content
            .get_mut("line_background")
            .filter(|_| item.animations.iter().any(super::animation::spares_background))
        {
            plates["still"] = true.into();
        }
        frame.extend(self.motions(
            item.animations,
            content["type"].as_str().unwrap_or_default(),
            length,
            inner.is_empty(),
        ));
        self.rest(item.source, &["blur_mode", "flow_direction"]);

        outer.extend(frame);
        if inner.is_empty() || content["type"] == "group" && !content.contains_key("elements") {
            outer.extend(content);
        } else {
            // A clip in a group must go on for as long as the group does.
            inner.extend(object([(
                "end",
                (outer.contains_key("duration") || outer.contains_key("end") || outer.contains_key("grow"))
                    .then_some("parent.end")
                    .into(),
            )]));
            outer.insert("elements".into(), json!([content.into_iter().chain(inner).collect::<Object>()]));
        }
        // Its children are best read last.
        outer.shift_remove("elements").map(|children| outer.insert("elements".into(), children));
        (outer, heard.filter(|_| !hidden))
    }
}

pub(super) fn place(props: &mut Props<'_>, kind: &str) -> (Sides, Object) {
    let hugs = ["text", "shape"].contains(&kind);
    let [width, height] = ["width", "height"].map(|key| {
        let is_auto = props.is_null(key) || props.source.keys.get(key).is_some_and(|side| side == "auto");
        let side = if is_auto { props.take(key).get(0).cloned().into() } else { props.animated(key, Unit::Length) };
        if side.is_null() && !is_auto && !hugs { "100%".into() } else { side }
    });
    let [x, y] = ["x", "y"]
        .map(|key| Some(props.animated(key, Unit::Length)).filter(|at| !at.is_null()).unwrap_or("50%".into()));
    let anchor = props
        .pair(["x_anchor", "y_anchor"], Unit::Percent, Amount(0.5, ""), Amount::percent)
        .filter(|anchor| *anchor != json!(["50%", "50%"]));
    let sides = Sides { width: !width.is_null(), height: !height.is_null() };
    let pivot = anchor.as_ref().map(|_| "anchor");
    let is_whole = !hugs && anchor.is_none() && [&x, &y, &width, &height] == ["50%", "50%", "100%", "100%"];
    let mut keys = match is_whole {
        true => Object::new(),
        false => object([
            ("x", x),
            ("y", y),
            ("width", width),
            ("height", height),
            ("anchor", anchor.unwrap_or("center".into())),
        ]),
    };

    let (across, down) = (props.animated("x_skew", Unit::Degrees), props.amounts("y_skew", Unit::Degrees));
    let down = down.map(|track| track.json(|degrees| degrees.times(-1.0).json())).filter(|skew| *skew != 0);
    if down.is_some() && !across.is_null() && across != 0 {
        props.import.leave_out(&props.source.path_to("x_skew"), "`x_skew` where there is a `y_skew` too");
    }
    let point =
        |point: &Json| Some(json!([Unit::Length.read(&point["x"])?.json(), Unit::Length.read(&point["y"])?.json()]));
    let grid = |rows: &Json| {
        rows.as_array()?
            .iter()
            .map(|row| items(row).iter().map(point).collect::<Option<Json>>())
            .collect::<Option<Json>>()
    };
    props.word("warp_mode", &["default", "perspective"]);
    keys.extend(object([
        ("pivot", pivot.into()),
        ("scale", props.pair(["x_scale", "y_scale"], Unit::Percent, Amount(1.0, ""), Amount::json).into()),
        ("rotation", props.animated("z_rotation", Unit::Degrees)),
        ("skew_axis", down.as_ref().map(|_| 90).into()),
        ("skew", down.unwrap_or(across)),
        ("rotation_x", props.animated("x_rotation", Unit::Degrees)),
        ("rotation_y", props.animated("y_rotation", Unit::Degrees)),
        ("perspective", props.animated("perspective", Unit::Length)),
        ("backface_visibility", (props.flag("backface_visible") == Some(false)).then_some("hidden").into()),
        ("warp", props.track("warp_matrix", "rows of {x, y}", grid).map(|track| track.json(|rows| rows)).into()),
        ("tile", props.flag("repeat").filter(|repeats| *repeats).into()),
    ]));
    (sides, keys)
}

fn look(props: &mut Props<'_>) -> Object {
    let color = props.color("shadow_color");
    let [x, y, blur] = [("shadow_x", json!(0)), ("shadow_y", json!(0)), ("shadow_blur", json!("3vmin"))]
        .map(|(key, usual)| Some(props.animated(key, Unit::Length)).filter(|given| !given.is_null()).unwrap_or(usual));
    let blend = props.word("blend_mode", &BLEND_MODES).filter(|mode| !BLEND_MODES[..2].contains(mode));
    let filter = props.word("color_filter", &["none", "brighten", "contrast", "invert", "grayscale", "sepia", "hue"]);
    let is_degrees = filter == Some("hue")
        && props.source.keys.get("color_filter_value").is_some_and(|value| Unit::Degrees.read(value).is_some());
    let strength = props.amounts("color_filter_value", if is_degrees { Unit::Degrees } else { Unit::Percent });
    let filter = filter.filter(|filter| *filter != "none").map(|filter| {
        // Our name, the amount that changes nothing, what all of theirs adds to it, and theirs where none is given.
        let (name, neutral, factor, usual) = match filter {
            "brighten" => ("brightness", 1.0, 1.0, 0.2),
            "contrast" => ("contrast", 1.0, 1.0, 0.2),
            "hue" => ("hue_rotate", 0.0, if is_degrees { 1.0 } else { 360.0 }, 0.5),
            same => (same, 0.0, 1.0, 1.0),
        };
        json!({ name: strength.unwrap_or(Track::constant(Amount(usual, ""))).json(|amount| number(neutral + amount.0 * factor, 6)) })
    });
    object([
        ("opacity", props.share("opacity")),
        ("blend_mode", blend.map(|mode| if mode == "lighter" { "plus-lighter" } else { mode }).into()),
        ("filter", filter.into()),
        ("overlay", props.color("color_overlay")),
        ("shadow", (!color.is_null()).then(|| json!({ "color": color, "x": x, "y": y, "blur": blur })).into()),
        ("clip", props.flag("clip").filter(|clips| *clips).into()),
    ])
}

/// The keys that make the content smaller or larger than its box, which then is a group around it.
fn constrained(props: &mut Props<'_>, kind: &str, sides: Sides, frame: &mut Object) -> Object {
    let (blur, mut inner) = (props.amounts("blur_radius", Unit::Length), Object::new());
    let widest = blur
        .iter()
        .flat_map(Track::values)
        .map(|(_, radius)| *radius)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|radius| radius.0 > 0.0);
    let blur =
        ("blur", blur.filter(|_| widest.is_some()).map(|track| track.json(|radius| radius.times(SIGMA).json())).into());
    match widest
        .filter(|_| frame.contains_key("clip") && ["image", "video"].contains(&kind) && sides.width && sides.height)
    {
        // It reaches past the clip, or its edges would fade.
        Some(radius) => inner.extend(object([blur, ("inset", radius.times(-1.0).json())])),
        None => frame.extend(object([blur])),
    }
    if let Some(ratio) =
        (kind != "text").then(|| props.number("aspect_ratio", Unit::Plain)).flatten().filter(|ratio| *ratio > 0.0)
    {
        if sides.width && sides.height {
            let anchor = props.pair(["x_alignment", "y_alignment"], Unit::Percent, Amount(0.5, ""), Amount::percent);
            inner.extend(object([("aspect_ratio", ratio.into()), ("anchor", anchor.unwrap_or("center".into()))]));
        } else {
            frame.insert("aspect_ratio".into(), ratio.into());
        }
    }
    inner
}
