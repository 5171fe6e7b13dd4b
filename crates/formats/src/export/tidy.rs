//! Fewer vertices for the same outline. Letters come as many small curves, and merged paths as many small lines.

use kurbo::{BezPath, CubicBez, ParamCurve, PathEl, PathSeg, Shape, Vec2, fit_to_bezpath, simplify::SimplifyBezPath};

use super::contour::lines;

/// The most that a curve bulges from the lines that the renderer has made of it, in pixels.
const BULGE: f64 = 0.06;
/// Two curves are one if they meet at no more than this many radians.
const KINK: f64 = 0.04;
/// Fitting takes too long for a path that reaches further than this many tolerances.
const FINEST: f64 = 1e6;

fn turn(from: Vec2, to: Vec2) -> f64 {
    from.cross(to).atan2(from.dot(to)).abs()
}

/// The way that a curve goes at a vertex between two lines, if they are pieces of one.
fn heading(before: PathSeg, after: PathSeg) -> Option<Vec2> {
    let (PathSeg::Line(a), PathSeg::Line(b)) = (before, after) else { return None };
    let (from, to) = (a.p1 - a.p0, b.p1 - b.p0);
    let (angle, lengths) = (turn(from, to), [from.length(), to.length()]);
    let is_curve = angle < 0.5 && angle * lengths[0].max(lengths[1]) / 8.0 <= BULGE && lengths[0] * lengths[1] > 0.0;
    is_curve.then(|| (from * (lengths[1] / lengths[0]) + to * (lengths[0] / lengths[1])).normalize())
}

fn rounded(sides: &[PathSeg]) -> Vec<PathSeg> {
    let side = |(at, side): (usize, &PathSeg)| {
        let leaving = at.checked_sub(1).and_then(|before| heading(sides[before], *side));
        let arriving = sides.get(at + 1).and_then(|after| heading(*side, *after));
        let (from, to) = (side.start(), side.end());
        let handle = |way: Option<Vec2>| way.map_or(to - from, |way| way * from.distance(to)) / 3.0;
        let curve = CubicBez::new(from, from + handle(leaving), to - handle(arriving), to);
        leaving.or(arriving).map_or(*side, |_| curve.into())
    };
    sides.iter().enumerate().map(side).collect()
}

pub(super) fn tidied(path: &BezPath, tolerance: f64) -> BezPath {
    let bounds = path.control_box().union_pt((0.0, 0.0));
    if !path.is_finite() || bounds.size().max_side() > tolerance * FINEST {
        return path.clone();
    }
    let is_smooth = |a: &PathSeg, b: &PathSeg| {
        let (from, to) = (a.to_cubic(), b.to_cubic());
        let ways = [from.p3 - from.p2, to.p1 - to.p0];
        let is_curved = ![a, b].iter().any(|side| matches!(side, PathSeg::Line(_)));
        is_curved && ways[0].dot(ways[1]) > 0.0 && turn(ways[0], ways[1]) <= KINK
    };
    let mut tidy = BezPath::new();
    for line in lines(path) {
        tidy.push(line[0]);
        for run in rounded(&kurbo::segments(line.iter().copied()).collect::<Vec<_>>()).chunk_by(is_smooth) {
            let own = BezPath::from_path_segments(run.iter().copied());
            let fitted = (run.len() > 1).then(|| fit_to_bezpath(&SimplifyBezPath::new(&own), tolerance));
            // A fit can have a loop that its own measure of error misses.
            let is_better = |fitted: &BezPath| {
                fitted.elements().len() < own.elements().len()
                    && (fitted.perimeter(tolerance / 10.0) - own.perimeter(tolerance / 10.0)).abs() < tolerance * 4.0
            };
            tidy.extend(fitted.filter(is_better).unwrap_or(own).iter().skip(1));
        }
        tidy.extend(line.last().copied().filter(|last| *last == PathEl::ClosePath));
    }
    tidy
}
