//! Edits that mend faults. Each is nothing where a plain value cannot stand in for what is written.

use document::{
    Json, Time,
    edit::Operation,
    model::{Content, Node},
    value::{Animated, FontSize, Point},
};
use kurbo::{Rect, Vec2};
use scene::{Placed, Scene};
use serde_json::json;

pub(crate) fn set(node: &Node, keys: Json) -> Operation {
    Operation::update(node.label(), keys.as_object().cloned().unwrap_or_default())
}

/// Text at a size, before any transform. It is in `vmin`, so that it holds at other sizes of the canvas.
pub(crate) fn resize(scene: &Scene, node: &Node, pixels: f64, round: fn(f64) -> f64) -> Option<Operation> {
    let size = format!("{}vmin", round(pixels / scene.composition().canvas_of(node).min_side() * 1e4) / 100.0);
    node.typography
        .font_size
        .as_ref()
        .is_none_or(|size| size.constant().is_some())
        .then(|| set(node, json!({ "font_size": size })))
}

/// Lets text shrink until it fits its box.
pub(crate) fn refit(node: &Node, placed: &Placed) -> Option<Operation> {
    let fits = node.typography.font_size.as_ref().and_then(Animated::first) == Some(&FontSize::Fit);
    let (Content::Text(..), false) = (&node.content, fits) else { return None };
    Some(set(node, json!({ "font_size": "fit", "max_font_size": placed.font_size.floor(), "min_font_size": null })))
}

/// Moves it by some pixels of the canvas. That comes after layout, so it works in a stack too.
pub(crate) fn shift(node: &Node, placed: &Placed, by: Vec2) -> Option<Operation> {
    let before = node
        .transform
        .translate
        .as_ref()
        .map_or(Some(&Point::default()), Animated::constant)
        .copied()
        .filter(|_| node.copy.is_none())?;
    let inverse = placed.outer.inverse();
    let after = before.resolve(placed.layout.size(), placed.font_size)
        + (inverse * by.to_point() - inverse * kurbo::Point::ZERO);
    after.is_finite().then(|| set(node, json!({ "translate": [after.expand().x, after.expand().y] })))
}

/// Brings a text that lies at `rect` into `room`: by moving it, or if it is too large by shrinking it first.
pub(crate) fn bring(scene: &Scene, node: &Node, placed: &Placed, rect: Rect, room: Rect) -> Option<Operation> {
    let scale = f64::min(room.width() / rect.width(), room.height() / rect.height());
    if scale < 1.0 {
        return resize(scene, node, placed.font_size * scale * 0.98, f64::floor).filter(|_| scale > 0.1);
    }
    let way = |before: f64, after: f64| before.max(0.0) + after.min(0.0);
    shift(node, placed, Vec2::new(way(room.x0 - rect.x0, room.x1 - rect.x1), way(room.y0 - rect.y0, room.y1 - rect.y1)))
}

/// Makes an element end later, by lengthening each that would otherwise cut it off.
pub(crate) fn lengthen(scene: &Scene, index: usize, by: Time) -> Vec<Operation> {
    let (nodes, spans) = (&scene.composition().nodes, scene.spans());
    let Some([_, end]) = spans[index].showing else { return Vec::new() };
    let chain = std::iter::successors(Some(index), |index| nodes[*index].container);
    let in_sequence = |index: usize| {
        nodes[index].container.is_some_and(|container| matches!(nodes[container].content, Content::Sequence))
    };
    // A later scene is pushed on, so all that holds it must grow too.
    let mut pushes = false;
    let cutters = chain.filter(|index| {
        let cuts = pushes || spans[*index].showing.is_some_and(|[_, own]| own < end + by);
        pushes |= cuts && in_sequence(*index);
        cuts && (nodes[*index].timing.duration.is_some() || nodes[*index].timing.end.is_some() || in_sequence(*index))
    });
    let longer = |index: usize| {
        let seconds = ((spans[index].length + by).seconds() * 10.0).ceil() / 10.0;
        set(
            &nodes[index],
            if index == 0 { json!({ "duration": seconds }) } else { json!({ "duration": seconds, "end": null }) },
        )
    };
    cutters.map(longer).collect()
}
