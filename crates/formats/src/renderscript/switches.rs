//! Keyframes on words and switches. An element that has them is one copy for each stretch in which they hold.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer,
    timeline::{Item, Length},
    value::Track,
};
use crate::import::{items, number, object};

const SWITCHES: &str = "text source visible color_filter blend_mode fit clip repeat backface_visible fill_mode stroke_cap stroke_join \
    font_family font_style text_wrap text_clip text_transform";

fn has_keyframes(json: &Json) -> bool {
    json[0].get("time").is_some()
}

/// An element whose `mask_mode` has keyframes as two: a mask while it is one, and itself at other times.
pub(super) fn unmask(element: &Json) -> Vec<Json> {
    let keys = items(&element["mask_mode"]);
    let is_mask = |key: &&Json| key["value"].as_str().is_some_and(|mode| mode != "none");
    let Some(mode) = keys.iter().find(is_mask).filter(|_| has_keyframes(&element["mask_mode"])) else {
        return vec![element.clone()];
    };
    let [mut mask, mut itself] = [true, false].map(|masking| {
        let mut copy = element.clone();
        copy["visible"] =
            keys.iter().map(|key| json!({ "time": key["time"], "value": is_mask(&key) == masking })).collect();
        copy
    });
    (mask["mask_mode"], itself["mask_mode"], itself["track"]) = (mode["value"].clone(), Json::Null, Json::Null);
    vec![mask, itself]
}

impl Importer {
    /// An element, and for how long it is heard. `timing` has its keys of time.
    pub(super) fn switching(&mut self, mut item: Item, length: f64, mut timing: Object) -> (Object, Option<f64>) {
        let mut props = self.props(&mut item.source, length);
        let keys: Vec<_> =
            SWITCHES.split_whitespace().filter(|key| props.source.keys.get(*key).is_some_and(has_keyframes)).collect();
        let tracks: Vec<(_, Track<Json>)> =
            keys.into_iter().filter_map(|key| Some((key, props.track(key, "", |json| Some(json.clone()))?))).collect();
        if tracks.is_empty() {
            return self.element(item, length, timing);
        }
        let values = |time: f64| {
            tracks.iter().map(|(key, track)| (key.to_string(), track.held(time).clone())).collect::<Object>()
        };
        let mut starts: Vec<_> = tracks
            .iter()
            .flat_map(|(_, track)| track.values())
            .map(|(time, _)| time)
            .filter(|time| (0.0..length).contains(time))
            .chain([0.0])
            .collect();
        starts.sort_by(f64::total_cmp);
        starts.dedup_by(|a, b| values(*a) == values(*b));

        let name = item.source.take("name");
        let (id, mut stretches) = (self.import.id(name.as_str().unwrap_or(item.kind)), Vec::new());
        item.length = Length::Given(length);
        for (start, end) in starts.iter().zip(starts.iter().skip(1).map(Some).chain([None])) {
            let mut copy = item.clone();
            copy.source.keys.extend(values(*start));
            if copy.source.keys.get("visible") != Some(&false.into()) && !self.import.is_full() {
                let (element, _) = self.element(copy, length, object([("duration", number(length, 6))]));
                let (start, end) = (number(*start, 6), end.map_or("parent.end".into(), |end| number(*end, 6)));
                stretches.push(
                    json!({ "type": "group", "time": start, "end": end, "trim_start": start, "elements": [element] }),
                );
            }
        }
        if !timing.contains_key("grow") && !timing.contains_key("end") {
            timing.entry("duration").or_insert(number(length, 6));
        }
        let group = object([("type", "group".into()), ("id", id.into())])
            .into_iter()
            .chain(timing)
            .chain(object([("elements", stretches.into())]));
        (group.collect(), None)
    }
}
