//! RenderScript's named animations, as our motions and transitions.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer,
    timeline::Item,
    value::{Amount, Props, USUAL_EASING, Unit, easing},
};
use crate::import::{Source, items, number};

const TYPES: [&str; 25] = [
    "fade",
    "slide",
    "scale",
    "pan",
    "spin",
    "flip",
    "wipe",
    "circular-wipe",
    "color-wipe",
    "squash",
    "film-roll",
    "shift",
    "rotate-slide",
    "bounce",
    "shake",
    "wiggle",
    "text-slide",
    "text-appear",
    "text-fly",
    "text-scale",
    "text-reveal",
    "text-spin",
    "text-wave",
    "text-typewriter",
    "text-counter",
];
/// The seconds that an animation takes if it has a time and no duration.
const USUAL_LENGTH: f64 = 1.0;

/// An element's transition with its length, and its other animations.
pub(super) fn gather(props: &mut Props<'_>) -> (Option<(Source, f64)>, Vec<Source>) {
    let list = props.take("animations");
    let list = if list.is_object() { json!([list]) } else { list };
    let source = |(index, json)| Source::new(json, props.source.path_to(&format!("animations[{index}]")));
    let mut all: Vec<_> = items(&list).iter().enumerate().map(source).collect();
    let shorthands = [
        ("transition", json!({ "time": "start", "transition": true })),
        ("enter", json!({ "time": "start" })),
        ("exit", json!({ "time": "end", "reversed": true })),
    ];
    for (key, implied) in shorthands {
        if let Some(json) = props.source.keys.get(key).filter(|json| json.is_object()) {
            let mut source = Source::new(json, props.source.path_to(key));
            source.keys.extend(implied.as_object().cloned().unwrap_or_default());
            all.push(source);
            props.take(key);
            props.warn(key, "it is read as the SDKs read it, though Creatomate's API ignores it outside `animations`");
        }
    }
    let is_transition = |source: &Source| {
        let is_first = source
            .keys
            .get("time")
            .is_none_or(|time| time.is_null() || time == "start" || Unit::Seconds.read(time) == Some(Amount(0.0, "")));
        is_first && source.keys.get("transition").is_some_and(|flag| *flag == true || flag == "true")
    };
    let transition = all.iter().position(is_transition).map(|at| all.remove(at)).map(|mut source| {
        source.keys.insert("time".into(), "start".into());
        let seconds = source
            .keys
            .get("duration")
            .and_then(|seconds| Unit::Seconds.read(seconds))
            .map_or(USUAL_LENGTH, |seconds| seconds.0);
        (source, seconds)
    });
    (transition, all)
}

/// Whether a text's background stays while an animation moves its words.
pub(super) fn spares_background(animation: &Source) -> bool {
    animation.keys.get("background_effect").is_some_and(|effect| effect == "disabled")
}

/// Which way it travels, in our degrees. Theirs run anticlockwise from the right.
fn direction(props: &mut Props<'_>, key: &str, usual: f64) -> f64 {
    let named =
        props.source.keys.get(key).and_then(|word| ["right", "up", "left", "down"].iter().position(|own| word == own));
    let degrees = match named {
        Some(quarters) => props.take(key).as_str().map(|_| quarters as f64 * 90.0),
        None => props.number(key, Unit::Degrees),
    };
    (90.0 - degrees.unwrap_or(usual)).rem_euclid(360.0)
}

fn heading(degrees: f64) -> Json {
    let degrees = degrees.rem_euclid(360.0);
    if degrees % 90.0 == 0.0 {
        ["up", "right", "down", "left"][(degrees / 90.0) as usize].into()
    } else {
        number(degrees, 4)
    }
}

fn origin(props: &mut Props<'_>) -> Option<Json> {
    let mut pair = |keys| props.pair(keys, Unit::Percent, Amount(0.5, ""), Amount::percent);
    pair(["x_anchor", "y_anchor"]).or(pair(["anchor_x", "anchor_y"]))
}

/// A factor on the sides that `axis` names.
fn scaler(props: &mut Props<'_>) -> impl Fn(f64) -> Json + use<> {
    let axis = props.word("axis", &["both", "x", "y"]);
    move |factor| match (axis, number(factor, 6)) {
        (Some("x"), factor) => json!([factor, 1]),
        (Some("y"), factor) => json!([1, factor]),
        (_, factor) => factor,
    }
}

/// The pose that is a `distance` back along the way. Its per cent are of the canvas, or else of what moves.
fn away(props: &mut Props<'_>, usual: (f64, f64), of_canvas: bool) -> Json {
    let (sin, cos) = direction(props, "direction", usual.0).to_radians().sin_cos();
    let Amount(distance, unit) = props.amount("distance", Unit::Length).unwrap_or(Amount(usual.1, "%"));
    let part =
        |share: f64, canvas| Amount(distance * share, if unit == "%" && of_canvas { canvas } else { unit }).json();
    json!({ "x": part(-sin, "vw"), "y": part(cos, "vh") })
}

/// The keys of the types that are one of our presets, for an entrance and for a transition alike.
fn preset(kind: &str, props: &mut Props<'_>) -> Option<Json> {
    let way = |props: &mut Props<'_>, usual| heading(direction(props, "direction", usual));
    Some(match kind {
        "wipe" => {
            let (anchor, start) =
                (props.number("x_anchor", Unit::Percent).unwrap_or(0.5), direction(props, "start_angle", 0.0));
            let turn = (direction(props, "end_angle", 0.0) - start + 180.0).rem_euclid(360.0) - 180.0;
            let (way, origin) = (
                heading(start + 180.0 * f64::from(anchor > 0.75)),
                (0.25..=0.75).contains(&anchor).then_some("center"),
            );
            json!({ "preset": "wipe", "direction": way, "origin": origin, "amount": (turn != 0.0).then_some(turn) })
        }
        "circular-wipe" => {
            let (color, width) = (props.color("ring_color"), props.number("ring_width", Unit::Percent));
            json!({ "preset": "iris", "origin": origin(props), "amount": (!color.is_null()).then(|| width.unwrap_or(0.1)), "color": color })
        }
        "color-wipe" => json!({ "preset": "color-wipe", "direction": way(props, 0.0), "color": props.color("color") }),
        "squash" => json!({ "preset": "stretch", "direction": way(props, 180.0) }),
        "film-roll" | "shift" => {
            let times = props.number("repetitions", Unit::Plain).map(|count| number(count.clamp(0.0, 20.0) + 1.0, 0));
            json!({ "preset": if kind == "shift" { "shift" } else { "roll" }, "direction": way(props, 90.0), "amount": times })
        }
        "rotate-slide" => {
            json!({ "preset": "swing", "direction": way(props, 180.0), "amount": if props.flag("clockwise") == Some(false) { 20 } else { -20 } })
        }
        _ => return None,
    })
}

/// An entrance of a whole element.
fn entrance(kind: &str, props: &mut Props<'_>, is_own: bool) -> Json {
    match kind {
        "slide" => json!({ "from": away(props, (0.0, 100.0), !is_own) }),
        "spin" => {
            json!({ "from": { "rotation": number(-props.number("rotation", Unit::Degrees).unwrap_or(360.0), 4) }, "origin": origin(props) })
        }
        "flip" => {
            let (limit, usual) = (
                if props.flag("backface_visible") == Some(true) { 1e4 } else { 90.0 },
                180.0 * f64::from(!props.has("x_rotation")),
            );
            let [x, y] = [("x_rotation", 0.0), ("y_rotation", usual)]
                .map(|(key, usual)| number(-props.number(key, Unit::Degrees).unwrap_or(usual).clamp(-limit, limit), 4));
            json!({ "from": { "rotation_x": x, "rotation_y": y }, "origin": origin(props) })
        }
        _ => preset(kind, props).unwrap_or(json!({ "from": {} })),
    }
}

/// An entrance of a text in pieces, and whether it fades unless it is told not to.
fn text_entrance(kind: &str, props: &mut Props<'_>) -> (Json, bool) {
    let scope = props.word("scope", &["composition", "element", "text", "split", "split-clip"]);
    let (mut motion, split, fades) = match kind {
        "text-slide" if scope.is_none_or(|scope| scope == "split-clip") => {
            props.take("distance");
            (json!({ "preset": "reveal", "direction": heading(direction(props, "direction", 90.0)) }), "word", false)
        }
        "text-slide" => (json!({ "from": away(props, (90.0, 100.0), scope == Some("composition")) }), "word", true),
        "text-appear" => {
            let (from, snaps) = (
                props.number("start_opacity", Unit::Percent).unwrap_or(0.0).clamp(0.0, 1.0),
                props.flag("fade") == Some(false),
            );
            (json!({ "from": { "opacity": from }, "easing": snaps.then_some("hold") }), "word", false)
        }
        "text-fly" => (json!({ "preset": "swoop" }), "word", true),
        "text-scale" => (json!({ "from": { "scale": scaler(props)(0.0) }, "origin": origin(props) }), "word", true),
        "text-reveal" => {
            let way = props
                .word("axis", &["both", "x", "y"])
                .filter(|axis| *axis != "both")
                .map(|axis| if axis == "x" { "right" } else { "down" });
            (
                json!({ "preset": way.map_or("open", |_| "wipe"), "direction": way, "origin": origin(props).unwrap_or("center".into()) }),
                "line",
                false,
            )
        }
        "text-spin" => {
            let mut from = away(props, (90.0, 100.0), false);
            from["rotation"] = number(-props.number("rotation", Unit::Degrees).unwrap_or(90.0), 4);
            (json!({ "from": from, "origin": origin(props) }), "letter", true)
        }
        "text-wave" => (
            json!({ "preset": "wave", "amount": props.amount("distance", Unit::Length).map(Amount::json) }),
            "letter",
            true,
        ),
        _ => (json!({ "preset": "typewriter", "overlap": 0 }), "letter", false),
    };
    motion["by"] = props.word("split", &["line", "word", "letter"]).unwrap_or(split).into();
    let overlap = props.number("overlap", Unit::Percent).map(|share| number(share.clamp(0.0, 1.0), 6));
    motion["overlap"] = overlap
        .unwrap_or(motion.get("overlap").cloned().unwrap_or(if motion["by"] == "letter" { 0.85 } else { 0.7 }.into()));
    motion["order"] = props
        .word("order", &["default", "reversed", "random"])
        .filter(|order| *order != "default")
        .map(|order| order.replace("reversed", "reverse"))
        .into();
    if props
        .word("background_effect", &["disabled", "animated", "sliding", "scaling", "scaling-clip"])
        .is_some_and(|effect| effect.starts_with("scaling"))
    {
        props
            .import
            .leave_out(&props.source.path_to("background_effect"), "a background that scales; it moves with its line");
    }
    (motion, fades)
}

/// The two poses of a move that stays where it ends.
fn drift(kind: &str, props: &mut Props<'_>) -> Json {
    let (scaled, usual) = (scaler(props), if kind == "pan" { [1.2, 1.2] } else { [0.0, 1.0] });
    let [from, to] = [("start", usual[0]), ("end", usual[1])].map(|(end, usual)| {
        let scale = props.number(&format!("{end}_scale"), Unit::Percent).unwrap_or(usual);
        let mut pose = json!({ "scale": scaled(scale) });
        for axis in ["x", "y"].into_iter().filter(|_| kind == "pan") {
            let place = props.number(&format!("{end}_{axis}"), Unit::Percent).unwrap_or(0.5);
            pose[axis] = Amount((0.5 - place) * (scale - 1.0), "").percent();
        }
        pose
    });
    json!({ "from": from, "to": to, "origin": origin(props) })
}

fn oscillation(kind: &str, props: &mut Props<'_>, seconds: f64) -> Json {
    let (mut motion, usual) = match kind {
        "bounce" => (
            json!({ "to": { "scale": scaler(props)(props.number("scale", Unit::Percent).unwrap_or(1.1)) }, "origin": origin(props) }),
            1.5,
        ),
        "shake" => {
            let distance = props.amount("distance", Unit::Length).unwrap_or(Amount(1.5, "vmin"));
            (
                json!({ "preset": "float", "direction": heading(direction(props, "direction", 0.0)), "amount": distance.json() }),
                5.0,
            )
        }
        _ => {
            let usual = 5.0 * f64::from(!props.has("x_rotation") && !props.has("y_rotation"));
            let [x, y, z] = [("x_rotation", 0.0), ("y_rotation", 0.0), ("z_rotation", usual)]
                .map(|(key, usual)| props.number(key, Unit::Degrees).unwrap_or(usual));
            let pose = |sign: f64| json!({ "rotation_x": number(sign * x, 4), "rotation_y": number(sign * y, 4), "rotation": number(sign * z, 4) });
            (json!({ "from": pose(-1.0), "to": pose(1.0), "origin": origin(props) }), 1.5)
        }
    };
    let counted = props.number("count", Unit::Plain).map(|count| count / seconds);
    motion["duration"] =
        number(counted.or(props.number("frequency", Unit::Rate)).unwrap_or(usual).clamp(1e-3, 1e3).recip(), 6);
    motion["ramp"] = number(time(props, "ramp_duration", seconds).unwrap_or(seconds * 0.2).max(0.0), 6);
    motion
}

/// Seconds, or a share of `whole`.
fn time(props: &mut Props<'_>, key: &str, whole: f64) -> Option<f64> {
    let is_share = props.source.keys.get(key).and_then(Json::as_str).is_some_and(|text| text.contains('%'));
    if is_share {
        props.number(key, Unit::Percent).map(|share| share * whole)
    } else {
        props.number(key, Unit::Seconds)
    }
}

fn curve(props: &mut Props<'_>, backwards: bool) -> Option<Json> {
    let json = Some(props.take("easing")).filter(|json| !json.is_null())?;
    easing(&json, backwards).or_else(|| props.refuse("easing", "an easing such as \"quadratic-out\"", &json))
}

fn without_nulls(json: Json) -> Json {
    let Json::Object(keys) = json else { return json };
    Json::Object(keys.into_iter().filter(|(_, value)| !value.is_null()).collect())
}

/// One animation as motions, each under the key that it goes in. `holds` says whether the element has content to move within it.
fn motions(kind: &str, props: &mut Props<'_>, holds: bool) -> Vec<(&'static str, Json)> {
    let (whole, is_reversed) = (props.length, props.flag("reversed") == Some(true));
    let named = props.source.keys.get("time").filter(|time| *time == "start" || *time == "end").cloned();
    let start = if named.is_some() { props.take("time").as_str().map(|_| 0.0) } else { time(props, "time", whole) };
    let given = time(props, "duration", whole).map(|seconds| seconds.max(0.0));
    let (spans, is_last) = (start.is_none() && given.is_none(), named.is_some_and(|time| time == "end"));
    let mut seconds = given.unwrap_or(if spans { whole } else { USUAL_LENGTH });
    let mut start = start.unwrap_or(0.0);
    let stem = if kind == "text-counter" { "counting" } else { "typing" };
    if ["text-counter", "text-typewriter"].contains(&kind) {
        let wait = time(props, &format!("{stem}_start"), seconds).unwrap_or(0.0);
        (start, seconds) =
            (start + wait, time(props, &format!("{stem}_duration"), seconds).unwrap_or(seconds - wait).max(0.0));
    }
    let is_whole = spans && (start, seconds) == (0.0, whole);
    let duration = if is_whole { "100%".into() } else { number(seconds, 6) };
    let delay: Json = if is_last {
        format!("end - {}", number(seconds, 6)).into()
    } else {
        Some(number(start, 6)).filter(|start| *start != 0).into()
    };
    let end: Json = (!is_whole && !is_last).then(|| number(start + seconds, 6)).into();

    let is_own = !kind.starts_with("text-")
        && props.word("scope", &["composition", "element", "elements"]).is_some_and(|scope| scope != "composition");
    let within = (holds && (kind == "pan" || is_own && kind != "circular-wipe")).then_some(true);
    let mut easing = curve(props, is_reversed);
    let mut found = Vec::new();
    let (mut motion, fades) = match kind {
        "bounce" | "shake" | "wiggle" => {
            found.push(("during", oscillation(kind, props, seconds)));
            (Json::Null, false)
        }
        "text-counter" if props.word("direction", &["up", "down"]) == Some("down") => {
            found.push(("during", json!({ "preset": "countdown", "easing": easing })));
            (Json::Null, false)
        }
        "text-counter" => (json!({ "preset": "count" }), false),
        "scale" | "pan" => match drift(kind, props) {
            mut motion if kind == "scale" && [json!(1), json!([1, 1])].contains(&motion["to"]["scale"]) => {
                motion["to"] = Json::Null;
                (motion, true)
            }
            mut motion => {
                if is_reversed {
                    (motion["from"], motion["to"]) = (motion["to"].take(), motion["from"].take());
                }
                (motion["easing"], motion["within"]) = (easing.clone().unwrap_or(USUAL_EASING.into()), within.into());
                found.push(("during", motion));
                (Json::Null, kind == "scale")
            }
        },
        _ if kind.starts_with("text-") => text_entrance(kind, props),
        _ => (entrance(kind, props, is_own), !["color-wipe", "shift"].contains(&kind)),
    };
    for (_, motion) in &mut found {
        (motion["delay"], motion["end"]) = (delay.clone(), end.clone());
    }

    let fades = props.flag("fade").unwrap_or(fades) || kind == "fade";
    if !kind.starts_with("text-") {
        easing.get_or_insert(USUAL_EASING.into());
    }
    let has_own_fade = ["swing", "swoop", "wave"].iter().any(|name| motion["preset"] == *name);
    let mut entrances = Vec::new();
    match (fades, motion.is_null() || within.is_some()) {
        (false, _) if has_own_fade => motion["fade"] = false.into(),
        (true, true) => entrances.push(json!({ "from": { "opacity": 0 } })),
        (true, false) if !has_own_fade => motion["from"]["opacity"] = 0.into(),
        _ => {}
    }
    if !motion.is_null() {
        motion["within"] = within.into();
        entrances.push(motion);
    }
    for mut motion in entrances {
        (motion["duration"], motion["delay"]) = (duration.clone(), delay.clone());
        motion["easing"] = Some(motion["easing"].take()).filter(|own| !own.is_null()).or(easing.clone()).into();
        if is_reversed {
            motion["to"] = motion["from"].take();
            motion["delay"] = end.as_f64().map(|end| format!("end - {end}")).into();
            if !motion["direction"].is_null() {
                let degrees = ["up", "right", "down", "left"]
                    .iter()
                    .position(|word| motion["direction"] == *word)
                    .map(|quarters| quarters as f64 * 90.0);
                motion["direction"] = heading(degrees.or(motion["direction"].as_f64()).unwrap_or_default() + 180.0);
            }
        }
        found.push((if is_reversed { "exit" } else { "enter" }, motion));
    }
    found
}

impl Importer {
    fn animation_type(&mut self, source: &mut Source) -> Option<&'static str> {
        let mut props = self.props(source, 0.0);
        if props.has("type") {
            props.word("type", &TYPES)
        } else {
            props.refuse("type", "the name of an animation", &Json::Null)
        }
    }

    fn finish_animation(&mut self, mut source: Source, kind: &str) {
        // The first two are what the editor keeps for itself.
        source.skip(&["track", "property", "transition"]);
        for key in source.keys.iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key) {
            self.import.leave_out(&source.path_to(key), &format!("`{key}`, which does nothing here in this {kind}"));
        }
    }

    /// `enter`, `exit` and `during` for an element of one of our types. One that is not `bare` is inside a group that moves for it.
    pub(super) fn motions(&mut self, animations: Vec<Source>, of: &str, length: f64, bare: bool) -> Object {
        let mut all = Object::new();
        for mut source in animations {
            let Some(kind) = self.animation_type(&mut source) else { continue };
            if of == "audio" || kind.starts_with("text-") && of != "text" {
                self.import.leave_out(
                    &source.path,
                    &format!("the animation `{kind}`, which does nothing to an element of this type"),
                );
                continue;
            }
            let holds = !bare || ["image", "video", "group"].contains(&of);
            for (key, motion) in motions(kind, &mut self.props(&mut source, length), holds) {
                all.entry(key)
                    .or_insert(json!([]))
                    .as_array_mut()
                    .into_iter()
                    .for_each(|list| list.push(without_nulls(motion.clone())));
            }
            self.finish_animation(source, "animation");
        }
        all
    }

    /// Our transition for one that overlaps by so many seconds. What cannot be one goes back among the item's animations.
    pub(super) fn transition(&mut self, mut source: Source, seconds: f64, item: &mut Item) -> Option<Json> {
        let is_plain =
            source.keys.get("type").is_some_and(|kind| TYPES[13..].iter().chain(&["pan"]).any(|own| kind == own));
        if seconds <= 0.0 || is_plain {
            item.animations.insert(0, source);
            return (seconds > 0.0).then(|| json!({ "preset": "fade", "duration": number(seconds, 6) }));
        }
        let kind = self.animation_type(&mut source)?;
        let props = &mut self.props(&mut source, seconds);
        let mut transition = match kind {
            "slide" => {
                let name = match props.word("fixed", &["none", "first-only", "second-only"]) {
                    Some("first-only") => "slide",
                    Some("second-only") => "uncover",
                    _ => "push",
                };
                json!({ "preset": name, "direction": heading(direction(props, "direction", 0.0)) })
            }
            "scale" if props.number("start_scale", Unit::Percent).is_some_and(|scale| scale >= 0.5) => {
                json!({ "preset": "zoom" })
            }
            "scale" => json!({ "preset": "grow", "origin": origin(props) }),
            "spin" => {
                json!({ "preset": "spin", "amount": props.number("rotation", Unit::Degrees).map(|degrees| degrees / 2.0), "origin": origin(props) })
            }
            "flip" => {
                let [x, y] = ["x_rotation", "y_rotation"].map(|key| props.number(key, Unit::Degrees).unwrap_or(0.0));
                json!({ "preset": "flip", "direction": if x.abs() > y.abs() { heading(180.0 * f64::from(x < 0.0)) } else { heading(90.0 * y.signum()) }, "origin": origin(props) })
            }
            "squash" => json!({ "preset": "squash", "direction": heading(direction(props, "direction", 180.0)) }),
            _ => preset(kind, props).unwrap_or(json!({ "preset": "fade" })),
        };
        (transition["duration"], transition["easing"]) = (number(seconds, 6), curve(props, false).into());
        source.skip(&["time", "duration", "scope"]);
        source.keys.retain(|key, value| {
            key != "fade" || (*value == true) != ["fade", "zoom", "spin"].iter().any(|own| transition["preset"] == *own)
        });
        self.finish_animation(source, "transition");
        Some(without_nulls(transition))
    }
}
