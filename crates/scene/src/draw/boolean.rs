//! Paths as areas: merging and offsetting. This is the only module that knows i_overlay.

use document::model::MergeMode;
use i_overlay::{
    core::{fill_rule::FillRule, overlay_rule::OverlayRule},
    float::single::SingleFloatOverlay,
};
use kurbo::{BezPath, Join, PathEl, Point, Shape, Stroke, StrokeOpts};

use super::zoom;

/// Curves become straight pieces that stray no further than this many pixels of the frame.
const FLATNESS: f64 = 0.03;
/// A path larger than this many tolerances is flattened more coarsely, so that the pieces stay few.
const FINEST: f64 = 1e6;
/// No path that can be drawn reaches this far.
const FAR: f64 = 1e12;

type Contours = Vec<Vec<[f64; 2]>>;

/// How finely to flatten paths that a matrix takes to the frame.
pub(super) fn tolerance(matrix: kurbo::Affine) -> f64 {
    (FLATNESS / zoom(matrix).max(1e-6)).clamp(1e-6, 0.25)
}

fn reach(path: &BezPath) -> Option<f64> {
    let bounds = path.control_box();
    let reach = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].into_iter().map(f64::abs).fold(0.0, f64::max);
    (path.is_finite() && reach < FAR).then_some(reach)
}

fn flatten(path: &BezPath, tolerance: f64) -> Contours {
    let mut contours: Contours = Vec::new();
    let Some(reach) = reach(path) else { return contours };
    kurbo::flatten(path, tolerance.max(reach / FINEST), |element| match (element, contours.last_mut()) {
        (PathEl::MoveTo(to), _) => contours.push(vec![[to.x, to.y]]),
        (PathEl::LineTo(to), Some(contour)) => contour.push([to.x, to.y]),
        _ => {}
    });
    contours
}

fn overlay(a: &Contours, b: &Contours, rule: OverlayRule) -> Contours {
    a.overlay(b, rule, FillRule::NonZero).concat()
}

/// The outer contours run clockwise on the screen, and each starts as near to `start` as it can, which trims depend on.
fn outline(contours: Contours, start: Option<Point>) -> BezPath {
    let mut path = BezPath::new();
    for contour in contours {
        let mut points: Vec<_> = contour.into_iter().map(|[x, y]| Point::new(x, y)).collect();
        let distance = |at: &usize| start.map_or(0.0, |start| points[*at].distance(start));
        let Some(first) = (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))) else { continue };
        points.rotate_left(first);
        path.move_to(points[0]);
        points[1..].iter().for_each(|point| path.line_to(*point));
        path.close_path();
    }
    path
}

fn start(path: &BezPath) -> Option<Point> {
    path.elements().first()?.end_point()
}

/// Paths as one, each taken in turn with the result of those before it.
pub(super) fn merge(paths: Vec<BezPath>, mode: MergeMode, tolerance: f64) -> BezPath {
    let rule = match mode {
        MergeMode::Union if paths.len() > 1 => OverlayRule::Union,
        MergeMode::Subtract if paths.len() > 1 => OverlayRule::Difference,
        MergeMode::Intersect if paths.len() > 1 => OverlayRule::Intersect,
        MergeMode::Exclude if paths.len() > 1 => OverlayRule::Xor,
        _ => return paths.into_iter().flatten().collect(),
    };
    let merged = paths.iter().map(|path| flatten(path, tolerance)).reduce(|a, b| overlay(&a, &b, rule));
    outline(merged.unwrap_or_default(), start(&paths[0]))
}

/// The edge of all that lies within `amount` of a path's inside, or no nearer than that to its outside if negative.
pub(super) fn offset(path: &BezPath, amount: f64, (join, miter): (Join, f64), tolerance: f64) -> BezPath {
    let Some(reach) = reach(path).filter(|_| (1e-6..FAR).contains(&amount.abs())) else { return path.clone() };
    let tolerance = tolerance.max((reach + amount.abs()) / FINEST);
    let pen = Stroke::new(amount.abs() * 2.0).with_join(join).with_miter_limit(miter.clamp(1.0, 100.0));
    let pen = pen.with_caps(if join == Join::Round { kurbo::Cap::Round } else { kurbo::Cap::Butt });
    let edge = kurbo::stroke(path, &pen, &StrokeOpts::default(), tolerance);
    let rule = if amount > 0.0 { OverlayRule::Union } else { OverlayRule::Difference };
    // An open line has no inside.
    let is_closed = path.elements().last() == Some(&PathEl::ClosePath);
    let inside = if is_closed { flatten(path, tolerance) } else { Contours::new() };
    let moved = outline(overlay(&inside, &flatten(&edge, tolerance), rule), start(path));
    // It keeps its direction, and so stays a hole if it was one.
    if path.area() < 0.0 { moved.reverse_subpaths() } else { moved }
}
