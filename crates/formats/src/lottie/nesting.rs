//! Files that would never end: compositions that hold themselves or multiply, and layers that are their own parents.

use std::collections::HashMap;

use document::{Json, limits};

use super::{
    key,
    layers::{Links, kind},
};
use crate::{Result, import::items, refuse};

/// The most JSON values that a file may come to, once each composition is counted wherever it is used.
const VALUES: f64 = 4e7;

/// What a composition comes to, with all that it holds.
#[derive(Clone, Copy, Default)]
struct Weight {
    layers: f64,
    values: f64,
}

struct Scales<'j> {
    root: &'j Json,
    assets: &'j HashMap<String, usize>,
    /// Nothing for an asset that is being weighed.
    known: HashMap<usize, Option<Weight>>,
}

pub(super) fn check(root: &Json, assets: &HashMap<String, usize>) -> Result<()> {
    let Weight { layers, values } = Scales { root, assets, known: HashMap::new() }.weigh(root, 0)?;
    if layers > limits::ELEMENTS as f64 || values > VALUES {
        let most = limits::ELEMENTS;
        return refuse(
            "limit",
            format!("its compositions come to {layers} layers and {values} values; the limits are {most} and {VALUES}"),
        );
    }
    Ok(())
}

fn values(json: &Json) -> f64 {
    match json {
        Json::Object(object) => 1.0 + object.values().map(values).sum::<f64>(),
        other => 1.0 + items(other).iter().map(values).sum::<f64>(),
    }
}

impl Scales<'_> {
    fn weigh(&mut self, composition: &Json, depth: usize) -> Result<Weight> {
        if depth >= limits::DEPTH {
            return refuse("limit", format!("its compositions are nested more than {} deep", limits::DEPTH));
        }
        let layers = items(&composition["layers"]);
        let links = Links::new(layers);
        for (what, next) in [("parents", &links.parents), ("mattes", &links.mattes)] {
            let chain = |first| std::iter::successors(Some(first), |at: &usize| next[*at]);
            if let Some(first) = (0..layers.len()).find(|first| chain(*first).nth(limits::DEPTH * 4).is_some()) {
                let name = layers[first]["nm"].as_str().unwrap_or("with no name");
                return refuse(
                    "cycle",
                    format!("the {what} of the layer `{name}` go round in a circle, or on too long"),
                );
            }
        }
        let mut weight = Weight { layers: layers.len() as f64, values: values(&composition["layers"]) };
        for id in layers.iter().filter(|layer| kind(layer) == 0).filter_map(|layer| key(&layer["refId"])) {
            let Some(asset) = self.assets.get(&id).copied() else { continue };
            let inner = match self.known.insert(asset, None) {
                Some(Some(inner)) => inner,
                Some(None) => return refuse("cycle", format!("the composition `{id}` holds itself without end")),
                None => self.weigh(&self.root["assets"][asset], depth + 1)?,
            };
            self.known.insert(asset, Some(inner));
            weight = Weight { layers: weight.layers + inner.layers, values: weight.values + inner.values };
        }
        Ok(weight)
    }
}
