//! Keeping part of the length of paths.

use kurbo::{BezPath, ParamCurve, ParamCurveArclen, PathEl, Shape};

const ACCURACY: f64 = 1e-3;
const SPECK: f64 = 5e-5;

/// Keeps the shares from `start` to `end`, slid along by `offset`, of the paths laid end to end.
pub(super) fn trim(paths: &mut [&mut BezPath], start: f64, end: f64, offset: f64) {
    let share = (end - start).abs();
    if share >= 1.0 {
        // All of a loop is kept, but it now starts elsewhere, which matters to the next trim.
        if let [path] = paths
            && offset.fract() != 0.0
            && path.is_finite()
            && path.elements().last() == Some(&PathEl::ClosePath)
            && path.iter().filter(|element| matches!(element, PathEl::MoveTo(_))).count() == 1
        {
            let (length, mut turned) = (path.perimeter(ACCURACY), BezPath::new());
            let from = offset.rem_euclid(1.0) * length;
            [from, from - length].into_iter().for_each(|from| keep(path, from, from + length, &mut turned));
            turned.extend((!turned.is_empty()).then_some(PathEl::ClosePath));
            **path = turned;
        }
        return;
    }
    // A speck would still show as a whole round cap.
    let share = if share < SPECK { 0.0 } else { share };
    let lengths: Vec<_> =
        paths.iter().map(|path| if path.is_finite() { path.perimeter(ACCURACY) } else { 0.0 }).collect();
    let total: f64 = lengths.iter().sum();
    let from = (start.min(end) + offset).rem_euclid(1.0) * total;
    let mut before = 0.0;
    for (path, length) in paths.iter_mut().zip(lengths) {
        let mut kept = BezPath::new();
        // What runs past the end comes round to the start.
        for from in [from - before, from - before - total] {
            keep(path, from, from + share * total, &mut kept);
        }
        **path = kept;
        before += length;
    }
}

/// Keeps the first `share` of each of a path's separate lines.
pub(super) fn draw_on(path: &BezPath, share: f64) -> BezPath {
    let mut kept = BezPath::new();
    for line in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        let line = BezPath::from_vec(line.to_vec());
        keep(&line, 0.0, line.perimeter(ACCURACY) * share, &mut kept);
    }
    kept
}

/// Adds the part of `path` between two distances along it.
fn keep(path: &BezPath, from: f64, to: f64, kept: &mut BezPath) {
    let mut at = 0.0;
    for segment in path.segments() {
        let length = segment.arclen(ACCURACY);
        let (a, b) = ((from - at).max(0.0), (to - at).min(length));
        at += length;
        if b - a > 1e-9 {
            let place = |distance| segment.inv_arclen(distance, ACCURACY);
            let piece = segment.subsegment(place(a)..place(b));
            let last = kept.elements().last().and_then(PathEl::end_point);
            if last.is_none_or(|last| last.distance(piece.start()) > 1e-6) {
                kept.move_to(piece.start());
            }
            kept.push(piece.as_path_el());
        }
    }
}
