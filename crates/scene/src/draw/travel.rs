//! Motion paths, and turning to face the way of travel.

use document::{
    Time,
    model::Transform,
    value::{Clock, PathData},
};
use kurbo::{CurveFrame, MeasuredCurve, Vec2};

/// A move of this many pixels shows which way something goes.
const NOTICED: f64 = 0.05;

/// The first unbroken line of a path, measured.
pub(super) fn measured(path: &PathData) -> Option<MeasuredCurve> {
    MeasuredCurve::from_path(path.0.iter(), 1e-2).next()
}

/// Where on its `offset_path` something is.
pub(super) fn on_path(parts: &Transform, clock: &Clock<'_>) -> Option<CurveFrame> {
    let curve = measured(&parts.offset_path.as_ref()?.get(clock))?;
    let share = parts.offset_distance.as_ref().map_or(clock.now.ratio(clock.duration), |share| share.get(clock));
    Some(curve.frame(curve.length() * if curve.is_closed() { share } else { share.clamp(0.0, 1.0) }))
}

/// The way that a position goes, in radians. At rest it is the way that it came, or else the way that it will go.
pub(super) fn heading(clock: &Clock<'_>, position: impl Fn(&Clock<'_>) -> Vec2) -> f64 {
    let here = position(clock);
    let moved = |seconds: f64| position(&Clock { now: clock.now + Time::from_seconds(seconds), ..*clock }) - here;
    let nearest = |sign: f64| {
        let has_moved = |seconds: f64| moved(seconds * sign).length() > NOTICED;
        let mut far = (0..24).map(|doublings| 1e-4 * f64::from(1 << doublings)).find(|seconds| has_moved(*seconds))?;
        let mut near = far / 2.0;
        while far - near > 1e-4 {
            let middle = near.midpoint(far);
            *if has_moved(middle) { &mut far } else { &mut near } = middle;
        }
        Some((moved(far * sign) * sign).angle())
    };
    nearest(-1.0).or_else(|| nearest(1.0)).unwrap_or_default()
}
