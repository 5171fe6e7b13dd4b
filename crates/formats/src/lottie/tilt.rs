//! 3D layers. With no camera the players draw no perspective, so a turn in space is a scale and a skew.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer, expressions,
    property::{Clock, float, keyframes, scalar_at},
};
use crate::import::{items, number, object};

/// The most frames that are worked out, for all of a file's layers.
pub(super) const MOST_FRAMES: usize = 100_000;

/// The `scale`, and the `skew` along a vertical axis, of a turn about y and then about x. All are in degrees.
fn flattened(x: f64, y: f64) -> [Json; 2] {
    let (x, y) = (x.to_radians(), y.to_radians());
    // Edge on, the skew would be a right angle.
    let across = y.cos().abs().max(1e-4).copysign(y.cos());
    let skew = (-x.sin() * y.sin() / across).atan().to_degrees();
    [json!([number(across, 6), number(x.cos(), 6)]), number(skew, 6)]
}

/// Keyframes without those that change nothing, or one value if none does.
fn thinned(times: &[Json], values: &[Json]) -> Json {
    if values.iter().all(|value| *value == values[0]) {
        return values[0].clone();
    }
    let near = |at: usize| &values[at.saturating_sub(1)..values.len().min(at + 2)];
    let kept = (0..values.len()).filter(|at| near(*at).iter().any(|value| *value != values[*at]));
    kept.map(|at| json!({ "time": times[at], "value": values[at] })).collect()
}

impl Importer<'_> {
    /// The keys for a layer's turns about x and y, if it has any. They act after its own scale and rotation.
    pub(super) fn tilt(&mut self, layer: &Json, clock: Clock<'_>, path: &str) -> Option<Object> {
        let transform = &layer["ks"];
        let turns = [&transform["rx"], &transform["ry"]];
        let is_turned = turns.iter().any(|turn| !clock.scalar(turn, 1.0, 0.0).is_null());
        let is_deep = [("p", 2), ("or", 0), ("or", 1), ("or", 2)].into_iter().any(|(key, axis)| {
            let values = clock.animated(&transform[key], |value| (float(&value[axis]) != 0.0).into());
            values == true || items(&values).iter().any(|key| key["value"] == true)
        });
        if is_deep || is_turned && !layer["parent"].is_null() {
            self.import.leave_out(path, "depth: each 3D layer turns by itself, with no camera and no orientation");
        }
        is_turned.then_some(())?;

        let loops = turns.iter().any(|turn| expressions::repeat(&turn["x"]).is_some());
        let frames = turns.iter().flat_map(|turn| keyframes(turn)).map(|key| float(&key["t"]));
        let frames = frames.chain(loops.then(|| float(&layer["op"]).max(float(&self.root["op"]))));
        let first = frames.clone().reduce(f64::min).unwrap_or_default().floor();
        let length = frames.fold(first, f64::max).ceil() - first;
        let steps = (length as usize).min(self.frames_left.max(1));
        if steps < length as usize {
            self.import.leave_out(path, &format!("the detail of 3D turns, past {MOST_FRAMES} frames of them"));
        }
        self.frames_left = self.frames_left.saturating_sub(steps);
        let frames = (0..=steps).map(|step| first + length * step as f64 / steps.max(1) as f64);
        let times: Vec<_> = frames.clone().map(|frame| clock.time(frame)).collect();
        let [x, y] = turns.map(scalar_at);
        let (scales, skews): (Vec<_>, Vec<_>) = frames.map(|frame| flattened(x(frame), y(frame)).into()).unzip();
        let skew = Some(thinned(&times, &skews)).filter(|skew| *skew != 0);
        let axis = skew.is_some().then_some(90);
        Some(object([("scale", thinned(&times, &scales)), ("skew", skew.into()), ("skew_axis", axis.into())]))
    }
}
