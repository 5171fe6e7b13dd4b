//! Modifiers that move a path's vertices and handles.

use kurbo::{BezPath, CubicBez, ParamCurve, ParamCurveArclen, ParamCurveExtrema, PathEl, PathSeg, Point, Vec2};

use super::paths::lines;

/// The most ridges between two vertices, and in a whole path.
const RIDGES: (f64, usize) = (100.0, 20_000);

/// A straight side has its handles on its ends.
fn cubic(side: &PathSeg) -> CubicBez {
    if let PathSeg::Line(side) = side { CubicBez::new(side.p0, side.p0, side.p1, side.p1) } else { side.to_cubic() }
}

pub(super) fn pucker(path: &BezPath, amount: f64) -> BezPath {
    let mut puckered = BezPath::new();
    for (sides, closed) in lines(path) {
        let last = sides.last().filter(|_| !closed).map(PathSeg::end);
        let vertices: Vec<_> = sides.iter().map(PathSeg::start).chain(last).map(Point::to_vec2).collect();
        let middle = (vertices.iter().copied().sum::<Vec2>() / vertices.len() as f64).to_point();
        puckered.move_to(sides[0].start().lerp(middle, amount));
        for CubicBez { p1, p2, p3, .. } in sides.iter().map(cubic) {
            puckered.curve_to(p1.lerp(middle, -amount), p2.lerp(middle, -amount), p3.lerp(middle, amount));
        }
        puckered.extend(closed.then_some(PathEl::ClosePath));
    }
    puckered
}

/// The way that a side runs at a point of it, one long.
fn heading(side: &PathSeg, at: f64) -> Vec2 {
    let way = side.eval((at + 1e-4).min(1.0)) - side.eval((at - 1e-4).max(0.0));
    way / way.length().max(1e-300)
}

pub(super) fn zig_zag(path: &BezPath, amount: f64, ridges: f64, smooth: bool) -> BezPath {
    let steps = (ridges.round().clamp(0.0, RIDGES.0) as usize).min(RIDGES.1 / path.elements().len().max(1)) + 1;
    let mut ridged = BezPath::new();
    for (sides, closed) in lines(path) {
        // Each point on the path, the way that it runs there, and the length of the step that leads to it.
        let corner = |before: Option<&PathSeg>, after: Option<&PathSeg>| {
            let way = before.map_or(Vec2::ZERO, |side| heading(side, 1.0))
                + after.map_or(Vec2::ZERO, |side| heading(side, 0.0));
            way / way.length().max(1e-300)
        };
        let mut points = vec![(sides[0].start(), corner(sides.last().filter(|_| closed), sides.first()), 0.0)];
        for (index, side) in sides.iter().enumerate() {
            // A fixed accuracy would take for ever on a very long side.
            let accuracy = (side.bounding_box().size().max_side() * 1e-6).max(1e-3);
            let step = side.arclen(accuracy) / steps as f64;
            let inner = (1..steps).map(|count| side.inv_arclen(step * count as f64, accuracy));
            points.extend(inner.map(|at| (side.eval(at), heading(side, at), step)));
            let next = sides.get(index + 1).or(sides.first().filter(|_| closed));
            points.push((side.end(), corner(Some(side), next), step));
        }
        let moved = |index: usize| {
            let (point, way, _) = points[index];
            point + way.turn_90() * if index.is_multiple_of(2) { amount } else { -amount }
        };
        ridged.move_to(moved(0));
        for index in 1..points.len() {
            let handle = if smooth { points[index].2 / 2.0 } else { 0.0 };
            let (from, to) = (moved(index - 1), moved(index));
            ridged.curve_to(from + points[index - 1].1 * handle, to - points[index].1 * handle, to);
        }
        ridged.extend(closed.then_some(PathEl::ClosePath));
    }
    ridged
}
