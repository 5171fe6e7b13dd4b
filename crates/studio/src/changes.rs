//! What followed from an edit, found by comparing the scenes before and after it.

use std::collections::{HashMap, HashSet};

use document::{Diagnostic, Json, Time, model::Content};
use scene::Scene;
use serde::Serialize;
use serde_json::json;

use crate::{Compiled, outline};

/// The most entries in each list.
const MOST: usize = 24;
/// The most times at which layout is compared.
const SAMPLES: usize = 16;

/// The differences between two revisions.
#[derive(Debug, Serialize)]
pub(crate) struct Changes {
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_duration: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    added: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<String>,
    /// The elements whose times or whose places in a stack are others now. Those that only went along with
    /// their container are not listed.
    moved: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moved_more: Option<usize>,
    new_findings: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resolved_findings: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remaining_findings: Option<usize>,
}

/// The nodes that are there, each under a key that is the same in both scenes: its name, and which of that name it is.
fn keyed(scene: &Scene) -> Vec<((String, usize), usize)> {
    let mut counts = HashMap::new();
    let nodes = scene
        .composition()
        .nodes
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(_, node)| !matches!(node.content, Content::LeftOut));
    let key = |name: String| (name.clone(), *counts.entry(name).and_modify(|count| *count += 1).or_insert(0));
    let (names, indices): (Vec<_>, Vec<_>) = nodes.map(|(index, node)| (outline::name(node), index)).unzip();
    names.into_iter().map(key).zip(indices).collect()
}

/// Where the children of stacks lie, each at the middle of its stack's time.
fn stacked(scene: &Scene) -> HashMap<usize, [i64; 4]> {
    let nodes = &scene.composition().nodes;
    let in_stack = |node: usize| {
        nodes[node].container.is_some_and(|container| matches!(nodes[container].content, Content::Stack(_)))
    };
    let mut places = HashMap::new();
    let mut middles =
        (0..nodes.len()).filter(|node| in_stack(*node)).filter_map(|node| Some((node, scene.spans()[node].showing?)));
    for _ in 0..SAMPLES {
        let Some((_, [start, end])) = middles.find(|(node, _)| !places.contains_key(node)) else { break };
        for placed in scene.boxes((start + end) * 0.5).into_iter().filter(|placed| in_stack(placed.node)) {
            places.entry(placed.node).or_insert(outline::pixels(placed.layout));
        }
    }
    places
}

impl Changes {
    pub(crate) fn new(before: &Compiled, after: &Compiled) -> Self {
        let (old, new) = (before.scene(), after.scene());
        let (old_nodes, new_nodes) = (keyed(old), keyed(new));
        let was: HashMap<_, _> = old_nodes.iter().cloned().collect();
        let (old_places, new_places) = (stacked(old), stacked(new));
        let seconds = |span: Option<[Time; 2]>| span.map(|span| span.map(Time::rounded));
        let shift = |from: Option<[Time; 2]>, to: Option<[Time; 2]>| {
            from.zip(to).map(|(from, to)| [to[0] - from[0], to[1] - from[1]].map(Time::rounded))
        };

        let mut moved = Vec::new();
        for (key, index) in &new_nodes {
            let Some(earlier) = was.get(key) else { continue };
            let span = |scene: &Scene, node: usize| scene.spans()[node].showing;
            let holder = |scene: &Scene, node: usize| scene.composition().nodes[node].container.unwrap_or_default();
            let (from, to) = (span(old, *earlier), span(new, *index));
            let outer = shift(span(old, holder(old, *earlier)), span(new, holder(new, *index))).unwrap_or_default();
            let is_scene = matches!(new.composition().nodes[holder(new, *index)].content, Content::Sequence);
            let went_along =
                !is_scene && shift(from, to).is_some_and(|own| own[0] == outer[0] && outer.contains(&own[1]));
            let mut entry = json!({ "id": key.0 });
            if seconds(from) != seconds(to) && !went_along {
                (entry["was"], entry["now"]) = (json!(seconds(from)), json!(seconds(to)));
            }
            if let Some((from, to)) = old_places.get(earlier).zip(new_places.get(index)).filter(|(from, to)| from != to)
            {
                (entry["box_was"], entry["box_now"]) = (json!(from), json!(to));
            }
            moved.extend(Some(entry).filter(|entry| entry.as_object().is_some_and(|entry| entry.len() > 1)));
        }
        let moved_more = moved.len().checked_sub(MOST).filter(|more| *more > 0);
        moved.truncate(MOST);

        let only = |these: &[((String, usize), usize)], those: &[((String, usize), usize)]| {
            let mut known: HashSet<_> = those.iter().map(|(key, _)| key.0.clone()).collect();
            these.iter().map(|(key, _)| key.0.clone()).filter(|name| known.insert(name.clone())).take(MOST).collect()
        };
        // A finding's path moves when an element is added before its own, and its id does not.
        let has = |list: &[Diagnostic], one: &Diagnostic| {
            list.iter().any(|other| (other.rule, &other.id, &other.message) == (one.rule, &one.id, &one.message))
        };
        let (before, after) = rayon::join(|| before.glance(), || after.glance());
        let (remaining, new_findings): (Vec<_>, Vec<_>) =
            after.iter().cloned().partition(|finding| has(&before, finding));
        Self {
            previous_duration: Some(old.duration()).filter(|length| *length != new.duration()).map(Time::rounded),
            added: only(&new_nodes, &old_nodes),
            removed: only(&old_nodes, &new_nodes),
            moved,
            moved_more,
            new_findings,
            resolved_findings: Some(before.iter().filter(|finding| !has(&after, finding)).count())
                .filter(|count| *count > 0),
            remaining_findings: Some(remaining.len()).filter(|count| *count > 0),
        }
    }
}
