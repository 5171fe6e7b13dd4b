//! Layer effects and styles.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer,
    property::{Clock, float, is_on},
};
use crate::import::{items, object};

/// The standard deviation for each unit of a blur's size, as the players have it.
pub(super) const SIGMA: f64 = 0.3;

/// The keys that effects become, in the order that an element applies them.
const ORDER: [&str; 3] = ["tint", "blur", "shadow"];

fn tint<const N: usize>(colors: [&Json; N], amount: Json, clock: Clock<'_>) -> Object {
    let colors =
        colors.map(|color| Some(clock.color(color)).filter(|color| !color.is_null()).unwrap_or("black".into()));
    object([("tint", json!([object([("colors", colors.to_vec().into()), ("amount", amount)])]))])
}

fn shadow(keys: impl IntoIterator<Item = (&'static str, Json)>) -> Object {
    let mut shadow = object([("color", "black".into()), ("y", 0.into()), ("blur", 0.into())]);
    shadow.extend(object(keys));
    object([("shadow", shadow.into())])
}

/// An effect's parameters are known by their places.
fn effect(effect: &Json, clock: Clock<'_>) -> Option<Object> {
    let at = |place: usize| &effect["ef"][place]["v"];
    let named = [
        ("ADBE Tint", 20),
        ("ADBE Fill", 21),
        ("ADBE Tritone", 23),
        ("ADBE Drop Shadow", 25),
        ("ADBE Gaussian Blur 2", 29),
    ];
    let kind = named.iter().find(|(name, _)| effect["mn"] == *name).map_or(float(&effect["ty"]) as u8, |pair| pair.1);
    Some(match kind {
        20 => tint([at(0), at(1)], clock.share(at(2), 1.0), clock),
        21 => tint([at(2)], clock.fraction(at(6), |share| share, 1.0), clock),
        23 => tint([at(2), at(1), at(0)], clock.fraction(at(3), |kept| 1.0 - kept / 100.0, 1.0), clock),
        25 => shadow([
            ("color", clock.color(at(0))),
            ("opacity", clock.fraction(at(1), |level| level / 255.0, 1.0)),
            ("rotation", clock.scalar(at(2), 1.0, 0.0)),
            ("y", clock.scalar(at(3), -1.0, 0.0)),
            ("blur", clock.scalar(at(4), SIGMA * 2.0, 0.0)),
            ("alone", is_on(&at(5)["k"]).then_some(true).into()),
        ]),
        29 => object([
            ("blur", clock.scalar(at(0), SIGMA, 0.0)),
            ("blur_axis", ["x", "y"].get((float(&at(1)["k"]) as usize).wrapping_sub(2)).copied().into()),
        ]),
        _ => return None,
    })
}

fn style(style: &Json, clock: Clock<'_>) -> Option<Object> {
    let glow = || {
        let blur = ("blur", clock.scalar(&style["s"], SIGMA * 2.0, 0.0));
        [("color", clock.color(&style["c"])), ("opacity", clock.share(&style["o"], 1.0)), blur].into_iter()
    };
    // The angle is that of the light, anticlockwise from the right.
    let fall = || [("x", clock.scalar(&style["d"], -1.0, 0.0)), ("rotation", clock.scalar(&style["a"], -1.0, 0.0))];
    match style["ty"].as_u64()? {
        1 => Some(shadow(glow().chain(fall()))),
        3 => Some(shadow(glow())),
        7 => Some(tint([&style["c"]], clock.share(&style["so"], 1.0), clock)),
        _ => None,
    }
}

/// Whether an effect only holds values for expressions, and draws nothing.
fn is_control(effect: &Json) -> bool {
    let name = effect["mn"].as_str().unwrap_or_default();
    let is_built_in = ["ADBE ", "CC ", "CS ", "APC "].iter().any(|maker| name.starts_with(maker));
    effect["ty"] == 5 && (!is_built_in || name.ends_with(" Control"))
}

impl Importer<'_> {
    /// An element's content under a layer's effects. Where their order is not ours, it is wrapped in groups.
    pub(super) fn with_effects(&mut self, mut content: Object, layer: &Json, clock: Clock<'_>, path: &str) -> Object {
        let effects =
            items(&layer["ef"]).iter().filter(|effect| effect.get("en").is_none_or(is_on) && !is_control(effect));
        let effects = effects.map(|own| ("effect", own, effect(own, clock)));
        let mut styles: Vec<_> =
            items(&layer["sy"]).iter().map(|own| ("layer style", own, style(own, clock))).collect();
        // An overlay does not colour the layer's shadow.
        styles.sort_by_key(|(_, own, _)| own["ty"] != 7);
        let mut wraps = 0;
        for (what, own, keys) in effects.chain(styles) {
            let Some(keys) = keys.filter(|_| wraps < MOST_WRAPS) else {
                let name =
                    own["mn"].as_str().or(own["nm"].as_str()).map_or_else(|| own["ty"].to_string(), String::from);
                self.import.leave_out(path, &format!("the {what} `{}`", name.trim_start_matches("ADBE ")));
                continue;
            };
            let Some(rank) = ORDER.iter().position(|key| keys.contains_key(*key)) else { continue };
            if ORDER[rank..].iter().any(|key| content.contains_key(*key)) {
                let mut inner = object([("type", "group".into()), ("x", 0.into()), ("y", 0.into())]);
                inner.extend(content);
                (content, wraps) = (object([("elements", json!([inner]))]), wraps + 1);
            }
            content.extend(keys);
        }
        content
    }
}

/// Each wrap can double the work of drawing a layer.
const MOST_WRAPS: usize = 6;
