//! Elements put under effects, with no more groups than that takes.

use document::{Json, Object};
use kurbo::{Affine, Point, Rect, Shape};
use serde_json::json;

use super::Importer;
use crate::{
    import::{number, object},
    vector::{Parts, data, pair, places},
};

/// Elements from back to front.
pub(super) type Layer = Vec<Object>;

/// What is done to an element's picture, in the order that it is done.
const STAGES: [&str; 8] = ["filter", "overlay", "masks", "blur", "shadow", "matte", "opacity", "blend_mode"];
const TRANSFORM: [&str; 5] = ["translate", "scale", "skew", "rotation", "tile"];

/// One element that shows a layer, and ends with its `elements` so that it reads well.
pub(super) fn group(keys: Object, layer: Layer) -> Object {
    let mut group = object([("type", "group".into())]);
    group.extend(keys);
    group.insert("elements".into(), layer.into_iter().map(Json::from).collect());
    group
}

pub(super) fn set(element: &mut Object, key: &str, value: Json) {
    let at = element.keys().position(|key| ["elements", "items", "d", "src"].contains(&key.as_str()));
    element.shift_insert(at.unwrap_or(element.len()), key.into(), value);
}

/// A layer after one of the [`STAGES`].
pub(super) fn under(mut layer: Layer, key: &str, value: Json) -> Layer {
    let mut later = STAGES.iter().skip_while(|stage| **stage != key);
    match &mut layer[..] {
        [] => {}
        [only] if !later.any(|stage| only.contains_key(*stage)) && is_level(only, key) => set(only, key, value),
        _ => return vec![group(object([(key, value)]), layer)],
    }
    layer
}

/// Whether a key means the same on an element as on a group around it.
fn is_level(element: &Object, key: &str) -> bool {
    match key {
        "masks" => !TRANSFORM.iter().chain(&["x"]).any(|key| element.contains_key(*key)),
        "blur" | "shadow" => !TRANSFORM[1..].iter().any(|key| element.contains_key(*key)),
        _ => true,
    }
}

pub(super) fn faded(layer: Layer, opacity: f64) -> Layer {
    if opacity < 1.0 { under(layer, "opacity", number(opacity.max(0.0), 4)) } else { layer }
}

/// A layer whose blend modes reach nothing outside it. Only what is not quite opaque is painted on a sheet of its own.
pub(super) fn isolated(layer: Layer) -> Layer {
    fn blends(element: &Object) -> bool {
        let children = element.get("elements").and_then(Json::as_array).into_iter().flatten();
        element.contains_key("blend_mode")
            || !element.contains_key("opacity") && children.filter_map(Json::as_object).any(blends)
    }
    if layer.iter().any(blends) { faded(layer, 0.9999) } else { layer }
}

pub(super) fn cut_to(layer: Layer, rect: Rect) -> Layer {
    under(layer, "masks", json!([{ "d": data(&rect.to_path(0.1), places(rect.size().max_side())) }]))
}

/// The keys of a group with a matrix, which turns about the middle of `bounds`.
pub(super) fn carrying(matrix: Affine, bounds: Rect) -> Object {
    let digits = places(bounds.size().max_side()) - 1;
    let steps = 10f64.powi(digits);
    let pivot = Point::new((bounds.center().x * steps).round() / steps, (bounds.center().y * steps).round() / steps);
    let shift = pair(matrix * pivot - pivot, places(matrix.transform_rect_bbox(bounds).size().max_side()));
    let mut keys = object([
        ("pivot", [pivot.x, pivot.y].map(|part| format!("{}px", part + 0.0)).to_vec().into()),
        ("translate", Some(shift).filter(|shift| *shift != json!([0, 0])).into()),
    ]);
    keys.extend(Parts::of(matrix).keys());
    keys
}

pub(super) fn moved(layer: Layer, matrix: Affine, bounds: Rect) -> Layer {
    if layer.is_empty() || matrix == Affine::IDENTITY { layer } else { vec![group(carrying(matrix, bounds), layer)] }
}

/// The keys of an element whose box is `bounds`, carried by a matrix.
pub(super) fn boxed(bounds: Rect, matrix: Affine) -> Object {
    let (corner, size) = (matrix * bounds.center() - bounds.size().to_vec2() / 2.0, bounds.size());
    let (own, outer) = (places(size.max_side()), places(matrix.transform_rect_bbox(bounds).size().max_side()));
    let mut keys = object([
        ("x", number(corner.x, outer)),
        ("y", number(corner.y, outer)),
        ("width", number(size.width, own)),
        ("height", number(size.height, own)),
    ]);
    keys.extend(Parts::of(matrix).keys());
    keys
}

impl Importer<'_> {
    /// A layer where a stencil is, or where it is not.
    pub(super) fn through(&mut self, layer: Layer, stencil: Layer, mode: &str, invert: bool) -> Layer {
        if layer.is_empty() || stencil.is_empty() {
            return if invert { layer } else { Vec::new() };
        }
        let id = self.import.id("matte");
        let matte = object([
            ("ref", id.as_str().into()),
            ("mode", (mode != "alpha").then_some(mode).into()),
            ("invert", invert.then_some(true).into()),
        ]);
        let stencil = group(object([("id", id.into())]), stencil);
        std::iter::once(stencil).chain(under(layer, "matte", matte.into())).collect()
    }

    /// Gives a layer of one element an id like the one that it has in the file.
    pub(super) fn named(&mut self, layer: Layer, id: &str) -> Layer {
        let mut only = match <[Object; 1]>::try_from(layer) {
            Ok([only]) if id.is_empty() || !only.contains_key("id") => only,
            Ok(only) => group(Object::new(), only.into()),
            Err(layer) if id.is_empty() || layer.is_empty() => return layer,
            Err(layer) => group(Object::new(), layer),
        };
        if !id.is_empty() {
            only.shift_insert(1, "id".into(), self.import.id(id).into());
        }
        vec![only]
    }
}
