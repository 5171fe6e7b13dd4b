//! Lottie's properties, constant or with keyframes, as new and old exporters write them.

use std::fmt::Write;

use document::{
    Json, Object, limits,
    value::{Easing, Literal},
};
use kurbo::{Size, Vec2};
use serde_json::json;

use super::{expressions, slots::Slots};
use crate::import::{items, number, object};

/// A thousandth of a pixel cannot be seen.
const PLACES: i32 = 3;

/// A number that may come alone or first in a list, and as text. Anything else is 0.
pub(super) fn float(json: &Json) -> f64 {
    let json = json.get(0).unwrap_or(json);
    json.as_f64().or_else(|| json.as_str()?.parse().ok()).filter(|number: &f64| number.is_finite()).unwrap_or_default()
}

/// A flag, which may be a number.
pub(super) fn is_on(json: &Json) -> bool {
    *json == true || float(json) != 0.0
}

pub(super) fn hex(color: [f64; 3], alpha: f64) -> Json {
    let [r, g, b, a] = [color[0], color[1], color[2], alpha].map(|part| (part * 255.0).round() as u8);
    if a == 255 { format!("#{r:02x}{g:02x}{b:02x}") } else { format!("#{r:02x}{g:02x}{b:02x}{a:02x}") }.into()
}

/// A property's keyframes, if it has any. Old exporters do not say so with `a`.
pub(super) fn keyframes(property: &Json) -> &[Json] {
    Some(items(&property["k"]))
        .filter(|keys| keys.first().is_some_and(|key| key.get("t").is_some()))
        .unwrap_or_default()
}

/// Each keyframe with its frame and its value.
fn values(keys: &[Json]) -> impl Iterator<Item = (&Json, f64, &Json)> {
    keys.iter().scan((f64::MIN, &Json::Null), |(latest, last), key| {
        // Old exporters put each value in the keyframe before, as its `e`.
        let value = key.get("s").unwrap_or(last);
        (*latest, *last) = (latest.max(float(&key["t"])), key.get("e").unwrap_or(value));
        Some((key, *latest, value))
    })
}

/// A property of one number, as a function of the frame.
pub(super) fn scalar_at(property: &Json) -> impl Fn(f64) -> f64 {
    let easing = |key| step(key, false).get("easing").and_then(|easing| Easing::parse(easing, Size::ZERO).ok());
    let keys = values(keyframes(property)).map(|(key, at, value)| (at, float(value), easing(key).unwrap_or_default()));
    let (keys, repeat): (Vec<_>, _) = (keys.collect(), expressions::repeat(&property["x"]));
    let still = float(property.get("k").unwrap_or(property));
    move |mut frame| {
        let Some((first, last)) = keys.first().zip(keys.last()) else { return still };
        let span = last.0 - first.0;
        if let Some(repeat) = repeat.as_ref().filter(|_| frame > last.0 && span > 0.0) {
            let past = (frame - first.0) % (span * 2.0);
            frame = first.0 + if *repeat == true { past % span } else { span - (span - past).abs() };
        }
        let next = keys.partition_point(|key| key.0 <= frame);
        match (keys[next.saturating_sub(1)], keys.get(next).filter(|_| next > 0)) {
            ((start, from, easing), Some((end, to, _))) => {
                from + (to - from) * easing.at((frame - start) / (end - start))
            }
            ((_, value, _), None) => value,
        }
    }
}

pub(super) fn vector(json: &Json) -> Vec2 {
    Vec2::new(float(json), float(json.get(1).unwrap_or(json)))
}

fn pair(vector: Vec2, places: i32) -> Json {
    json!([number(vector.x, places), number(vector.y, places)])
}

/// Turns a composition's properties into an element's values, and its frames into that element's seconds.
#[derive(Clone, Copy)]
pub(super) struct Clock<'s> {
    pub(super) rate: f64,
    /// The frame at which the element starts.
    pub(super) zero: f64,
    /// Before version 4.1.9, colours ran to 255.
    pub(super) full_color: f64,
    pub(super) slots: &'s Slots,
}

impl Clock<'_> {
    pub(super) fn time(self, frame: f64) -> Json {
        number(((frame - self.zero) / self.rate).clamp(-limits::SECONDS, limits::SECONDS), 9)
    }

    /// A property with `convert` applied to each value, or `null` if it is missing.
    pub(super) fn animated(self, property: &Json, convert: impl Fn(&Json) -> Json) -> Json {
        let (keys, mut frames) = (keyframes(property), Vec::new());
        if keys.len() < 2 {
            // Some exporters write a plain number for a property.
            let only = keys
                .first()
                .map(|key| &key["s"])
                .or(property.get("k"))
                .or(Some(property).filter(|own| own.is_number()));
            return self.slots.variable(property, only.map(convert).unwrap_or_default());
        }
        for (index, (key, at, value)) in values(keys).enumerate() {
            let mut frame = object([("time", self.time(at)), ("value", convert(value))]);
            if index + 1 < keys.len() {
                frame.extend(step(
                    key,
                    frame.get("value").is_some_and(|value| value[0].is_number() || value[0].is_string()),
                ));
            }
            frames.push(Json::from(frame));
        }
        match expressions::repeat(&property["x"]) {
            Some(repeat) => json!({ "keyframes": frames, "loop": repeat }),
            None => frames.into(),
        }
    }

    /// A number, or `null` if it is always `usual`.
    pub(super) fn scalar(self, property: &Json, factor: f64, usual: f64) -> Json {
        unless(self.animated(property, |value| number(float(value) * factor, 6)), &number(usual, 6))
    }

    /// A percentage as a share from 0 to 1.
    pub(super) fn share(self, property: &Json, usual: f64) -> Json {
        self.fraction(property, |percent| percent / 100.0, usual)
    }

    /// A number that `convert` makes a share from 0 to 1.
    pub(super) fn fraction(self, property: &Json, convert: fn(f64) -> f64, usual: f64) -> Json {
        unless(self.animated(property, |value| number(convert(float(value)).clamp(0.0, 1.0), 5)), &number(usual, 6))
    }

    /// The players pass over a fourth channel.
    pub(super) fn hex(self, color: &Json) -> Json {
        hex([0, 1, 2].map(|channel| float(&color[channel]) / self.full_color), 1.0)
    }

    pub(super) fn color(self, property: &Json) -> Json {
        self.animated(property, |color| self.hex(color))
    }

    pub(super) fn point(self, property: &Json) -> Json {
        self.animated(property, |value| pair(vector(value), PLACES))
    }

    /// A point that says it is in pixels, as an element's `anchor` must when it is near zero.
    pub(super) fn anchor(self, property: &Json) -> Json {
        let pixels =
            |value: &Json| items(&pair(vector(value), PLACES)).iter().map(|part| format!("{part}px")).collect();
        unless(self.animated(property, pixels), &json!(["0px", "0px"]))
    }

    /// `closed` is for old files, whose vertices do not say.
    pub(super) fn path(self, property: &Json, closed: bool) -> Json {
        let is_still = keyframes(property).is_empty();
        self.animated(property, |value| {
            let value = value.get(0).unwrap_or(value);
            let vertex = |(index, at)| {
                [vector(at) + vector(&value["i"][index]), vector(at), vector(at) + vector(&value["o"][index])]
            };
            let mut vertices: Vec<_> = items(&value["v"]).iter().enumerate().map(vertex).collect();
            let closed = value["c"].as_bool().unwrap_or(closed) && !vertices.is_empty();
            vertices.extend(vertices.first().copied().filter(|_| closed));
            let point = |point: Vec2| format!("{} {}", number(point.x, PLACES), number(point.y, PLACES));
            let mut data = vertices.first().map(|first| format!("M{}", point(first[1]))).unwrap_or_default();
            for [[_, from, out], [into, to, _]] in vertices.array_windows().copied() {
                // A morph moves handles too, so it needs them even where they lie on their vertices.
                _ = match is_still && (out, into) == (from, to) {
                    true => write!(data, "L{}", point(to)),
                    false => write!(data, "C{} {} {}", point(out), point(into), point(to)),
                };
            }
            (data + if closed { "Z" } else { "" }).into()
        })
    }

    /// The keys that the transforms of layers and of groups share.
    pub(super) fn transform(self, transform: &Json) -> Object {
        // A 3D layer may keep an `r` that no longer counts.
        let is_spatial = transform["r"].is_null() || !transform["rx"].is_null() && !transform["rz"].is_null();
        let skew = self.scalar(&transform["sk"], -1.0, 0.0);
        object([
            ("translate", unless(self.point(&transform["p"]), &json!([0, 0]))),
            ("scale", unless(self.animated(&transform["s"], |value| pair(vector(value) / 100.0, 5)), &json!([1, 1]))),
            ("rotation", self.scalar(&transform[if is_spatial { "rz" } else { "r" }], 1.0, 0.0)),
            ("skew_axis", if skew.is_null() { Json::Null } else { self.scalar(&transform["sa"], -1.0, 0.0) }),
            ("skew", skew),
            ("opacity", self.share(&transform["o"], 1.0)),
        ])
    }
}

pub(super) fn unless(value: Json, usual: &Json) -> Json {
    if value == *usual { Json::Null } else { value }
}

/// The way from a keyframe to the next.
fn step(key: &Json, is_pair: bool) -> Object {
    if is_on(&key["h"]) {
        return object([("easing", "hold".into())]);
    }
    // A file may give each axis its own curve, but Skottie and ThorVG both play the first for all.
    let easing = {
        let part = |handle: &str, name: &str| float(&key[handle][name]);
        let curve = [part("o", "x").clamp(0.0, 1.0), part("o", "y"), part("i", "x").clamp(0.0, 1.0), part("i", "y")];
        if key["o"].is_null() || (curve[0], curve[2]) == (curve[1], curve[3]) {
            "linear".into()
        } else {
            curve.iter().map(|part| number(*part, 4)).collect::<Json>()
        }
    };
    let bends = is_pair && [&key["to"], &key["ti"]].into_iter().any(|handle| vector(handle) != Vec2::ZERO);
    object([
        ("easing", unless(easing, &"linear".into())),
        ("handle_out", bends.then(|| pair(vector(&key["to"]), PLACES)).into()),
        ("handle_in", bends.then(|| pair(vector(&key["ti"]), PLACES)).into()),
    ])
}
