//! Lottie's properties, constant or with keyframes, as new and old exporters write them.

use std::fmt::Write;

use document::{Json, Object, limits};
use kurbo::Vec2;
use serde_json::json;

use crate::import::{items, number, object};

/// A thousandth of a pixel cannot be seen.
const PLACES: i32 = 3;

/// A number that may come alone or first in a list. Anything else is 0.
pub(super) fn float(json: &Json) -> f64 {
    json.get(0).unwrap_or(json).as_f64().unwrap_or_default()
}

fn vector(json: &Json) -> Vec2 {
    Vec2::new(float(json), float(json.get(1).unwrap_or(json)))
}

fn pair(vector: Vec2, places: i32) -> Json {
    json!([number(vector.x, places), number(vector.y, places)])
}

/// Turns a composition's frames into an element's seconds.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) rate: f64,
    /// The frame at which the element starts.
    pub(super) zero: f64,
}

impl Clock {
    pub(super) fn time(self, frame: f64) -> Json {
        number(((frame - self.zero) / self.rate).clamp(-limits::SECONDS, limits::SECONDS), 9)
    }

    /// A property with `convert` applied to each value, or `null` if it is missing.
    pub(super) fn animated(self, property: &Json, convert: impl Fn(&Json) -> Json) -> Json {
        let keys = items(&property["k"]);
        if keys.first().is_none_or(|key| key.get("t").is_none()) {
            return property.get("k").map(convert).unwrap_or_default();
        }
        let (mut frames, mut latest, mut last) = (Vec::new(), f64::MIN, &Json::Null);
        for (index, key) in keys.iter().enumerate() {
            // Old exporters put each value in the keyframe before, as its `e`.
            let value = key.get("s").unwrap_or(last);
            (latest, last) = (latest.max(float(&key["t"])), key.get("e").unwrap_or(value));
            let mut frame = object([("time", self.time(latest)), ("value", convert(value))]);
            if index + 1 < keys.len() {
                frame.extend(step(
                    key,
                    frame.get("value").is_some_and(|value| value[0].is_number() || value[0].is_string()),
                ));
            }
            frames.push(Json::from(frame));
        }
        frames.into()
    }

    /// A number, or `null` if it is always `usual`.
    pub(super) fn scalar(self, property: &Json, factor: f64, usual: f64) -> Json {
        unless(self.animated(property, |value| number(float(value) * factor, 6)), &number(usual, 6))
    }

    /// A percentage as a share from 0 to 1.
    pub(super) fn share(self, property: &Json, usual: f64) -> Json {
        unless(self.animated(property, |value| number((float(value) / 100.0).clamp(0.0, 1.0), 5)), &number(usual, 6))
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
            // All curves, so that any two paths with as many vertices can morph.
            for ends in vertices.windows(2) {
                _ = write!(data, "C{} {} {}", point(ends[0][2]), point(ends[1][0]), point(ends[1][1]));
            }
            (data + if closed { "Z" } else { "" }).into()
        })
    }

    /// The keys that the transforms of layers and of groups share.
    pub(super) fn transform(self, transform: &Json) -> Object {
        let skew = self.scalar(&transform["sk"], -1.0, 0.0);
        object([
            ("translate", unless(self.point(&transform["p"]), &json!([0, 0]))),
            ("scale", unless(self.animated(&transform["s"], |value| pair(vector(value) / 100.0, 5)), &json!([1, 1]))),
            ("rotation", self.scalar(transform.get("r").unwrap_or(&transform["rz"]), 1.0, 0.0)),
            ("skew_axis", if skew.is_null() { Json::Null } else { self.scalar(&transform["sa"], -1.0, 0.0) }),
            ("skew", skew),
            ("opacity", self.share(&transform["o"], 1.0)),
        ])
    }
}

fn unless(value: Json, usual: &Json) -> Json {
    if value == *usual { Json::Null } else { value }
}

/// The way from a keyframe to the next.
fn step(key: &Json, is_pair: bool) -> Object {
    if float(&key["h"]) == 1.0 || key["h"] == true {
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
