//! Layers as JSON, with each parent and each composition written once.

use std::collections::HashMap;

use document::{Json, Object};
use kurbo::Vec2;
use serde_json::json;

use super::{
    contour,
    layer::{Content, Layer, Playback, Range},
    transform::Transform,
};
use crate::import::{number, object};

/// The compositions that have been written.
#[derive(Default)]
pub(super) struct Assets {
    pub(super) list: Vec<Json>,
    /// The id of each, by its layers' text.
    ids: HashMap<String, String>,
}

/// The layers of one composition, from the top down.
struct Listing {
    layers: Vec<Json>,
    /// The number of each null layer, by its own parent and its transform's text.
    nulls: HashMap<(Option<usize>, String), usize>,
    range: Range,
}

pub(super) fn picture_id(number: usize) -> String {
    format!("image_{number}")
}

/// What every layer starts with.
pub(super) fn head(kind: u8, index: usize, name: Option<&str>, [start, end]: Range) -> Object {
    object([
        ("ty", kind.into()),
        ("ind", index.into()),
        ("nm", name.into()),
        ("ip", number(start, 3)),
        ("op", number(end, 3)),
        ("st", 0.into()),
    ])
}

impl Listing {
    fn parent(&mut self, chain: &[Transform]) -> Option<usize> {
        chain.iter().rev().fold(None, |parent, transform| {
            let keys = Json::from(transform.json(None));
            let add = || {
                let mut null = head(3, self.layers.len() + 1, transform.name.as_deref(), self.range);
                null.extend(object([("parent", parent.into()), ("ks", keys.clone())]));
                self.layers.push(null.into());
                self.layers.len()
            };
            Some(*self.nulls.entry((parent, keys.to_string())).or_insert_with(add))
        })
    }
}

impl Assets {
    /// Some layers, given from the bottom up.
    pub(super) fn layers(&mut self, layers: &[Layer]) -> Vec<Json> {
        let ranges = layers.iter().map(|layer| layer.range);
        let range = ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let mut listing = Listing { layers: Vec::new(), nulls: HashMap::new(), range };
        for layer in layers.iter().rev() {
            // Older players take the layer just above for the matte, so no parent may come between the two.
            let parent = listing.parent(&layer.parents);
            let mut keys = object([("parent", parent.into())]);
            if let Some((matte, mode)) = &layer.matte {
                let own = object([("parent", listing.parent(&matte.parents).into()), ("td", 1.into())]);
                self.add(matte, own, &mut listing);
                let kind = 1 + u8::from(mode.invert) + 2 * u8::from(mode.luma);
                keys.extend(object([("tt", kind.into()), ("tp", listing.layers.len().into())]));
            }
            self.add(layer, keys, &mut listing);
        }
        listing.layers
    }

    fn add(&mut self, layer: &Layer, links: Object, listing: &mut Listing) {
        // A composition's window starts at its origin, so all that is in it moves over by as much as it does not.
        let mut shift = Vec2::ZERO;
        let (kind, content) = match &layer.content {
            Content::Shapes(items) => (4, object([("shapes", items.clone().into())])),
            Content::Picture(number) => (2, object([("refId", picture_id(*number).into())])),
            Content::Composition(inner) => {
                shift = -inner.window.origin().to_vec2();
                let mut layers = inner.layers.to_vec();
                layers.iter_mut().for_each(|layer| layer.shift(shift));
                let time = match &inner.time {
                    Playback::From(frame) => ("st", number(*frame, 3)),
                    Playback::Remapped(seconds) => ("tm", seconds.json()),
                };
                let [width, height] = [inner.window.width(), inner.window.height()].map(|side| number(side, 0));
                (0, object([("refId", self.composition(&layers).into()), ("w", width), ("h", height), time]))
            }
        };
        let mut transform = layer.transform.clone().unwrap_or_default();
        transform.anchor.shift(&[shift.x, shift.y], 2);
        let masks = layer.masks.iter().map(|mask| {
            let (mut keys, mut path) = (mask.keys.clone(), mask.path.clone());
            path.shift(&[shift.x, shift.y], contour::VERTEX);
            keys.insert("pt".into(), contour::property(&path, true));
            Json::from(keys)
        });
        let has_masks = !layer.masks.is_empty();
        let mut json = head(kind, listing.layers.len() + 1, layer.name.as_deref(), layer.range);
        json.extend(links.into_iter().chain(object([
            ("ks", transform.json(layer.opacity.as_ref()).into()),
            ("bm", (layer.blend > 0).then_some(layer.blend).into()),
            ("hasMask", has_masks.then_some(true).into()),
            ("masksProperties", has_masks.then(|| masks.collect::<Json>()).into()),
            ("ef", (!layer.effects.is_empty()).then(|| layer.effects.clone()).into()),
        ])));
        json.extend(content);
        listing.layers.push(json.into());
    }

    fn composition(&mut self, layers: &[Layer]) -> String {
        let layers = Json::from(self.layers(layers));
        let add = || {
            let id = format!("comp_{}", self.list.len());
            self.list.push(json!({ "id": id, "layers": layers }));
            id
        };
        self.ids.entry(layers.to_string()).or_insert_with(add).clone()
    }
}
