//! A document in few words: what there is, when, and where.

use std::fmt::Write;

use document::{
    Json, Time,
    edit::Selection,
    model::{Content, Node},
    value::Clock,
};
use kurbo::Rect;
use scene::Scene;
use serde_json::json;

/// The most elements that one answer lists.
const MOST: usize = 300;

/// What edits call a node.
pub(crate) fn name(node: &Node) -> String {
    node.copy.map_or_else(|| node.label().into(), |copy| format!("{}:{}", node.label(), copy + 1))
}

fn short(text: &str) -> String {
    let start: String = text.chars().take(60).collect();
    format!(" {:?}{}", start, if start.len() < text.len() { "…" } else { "" })
}

/// One line for each element in a selection, indented by depth, with its times in the whole video.
pub(crate) fn outline(scene: &Scene, within: &Selection) -> Vec<String> {
    let nodes = &scene.composition().nodes;
    let top = nodes.iter().filter(|node| within.matches(node) && (within.path.is_empty() == node.container.is_none()));
    let indices: Vec<_> = top.flat_map(|node| node.subtree.clone()).collect();
    let line = |index: &usize| {
        let (node, span) = (&nodes[*index], &scene.spans()[*index]);
        let depth = std::iter::successors(node.container, |index| nodes[*index].container).count();
        let mut line = format!("{}{}", "  ".repeat(depth), name(node));
        _ = match (&node.content, span.showing) {
            (Content::LeftOut, _) => write!(line, " (left out)"),
            (_, Some([start, end])) => write!(line, " {} {}-{}", node.kind.word(), start.rounded(), end),
            (_, None) => write!(line, " {} (never shows)", node.kind.word()),
        };
        match &node.content {
            Content::Text(words, _) => {
                let clock = Clock { now: span.length, duration: span.length, moments: &[] };
                line + &short(&words.text.plain(&clock))
            }
            Content::Media(media) => line + &short(&media.file.src),
            _ => line + &node.component.as_ref().map(|component| format!(" uses {component}")).unwrap_or_default(),
        }
    };
    let rest = indices
        .len()
        .checked_sub(MOST)
        .filter(|rest| *rest > 0)
        .map(|rest| format!("… and {rest} more; give an `id` to see a part"));
    indices.iter().take(MOST).map(line).chain(rest).collect()
}

/// A box as `[x, y, width, height]` in whole pixels.
pub(crate) fn pixels(rect: Rect) -> [i64; 4] {
    [rect.x0, rect.y0, rect.width(), rect.height()].map(|side| side.round() as i64)
}

/// The elements that show at a time and touch a region, from back to front.
pub(crate) fn boxes(scene: &Scene, time: Time, region: Option<Rect>) -> Vec<Json> {
    let placed = scene
        .boxes(time)
        .into_iter()
        .skip(1)
        .filter(|placed| region.is_none_or(|region| region.overlaps(placed.bounds)));
    let entry = |placed: scene::Placed| {
        let node = &scene.composition().nodes[placed.node];
        let mut entry = json!({ "id": name(node), "type": node.kind.word(), "box": pixels(placed.bounds) });
        if matches!(node.content, Content::Text(..) | Content::Captions(_)) {
            entry["font_size"] = (placed.font_size.round() as i64).into();
        }
        entry
    };
    placed.take(MOST).map(entry).collect()
}
