//! Lines made ready to stroke: cut into their dashes, and rid of curves that the stroker fails on.

use kurbo::{BezPath, Line, ParamCurveNearest, PathEl, Point, Shape, Stroke};

/// A line with more dashes than this is drawn whole, since they would be finer than pixels or take for ever.
const MOST: f64 = 100_000.0;

pub(crate) fn dashed(path: &BezPath, stroke: &Stroke) -> BezPath {
    let period: f64 = stroke.dash_pattern.iter().sum();
    let ends = stroke.dash_pattern.iter().scan(-stroke.dash_offset, |end, length| {
        *end += length;
        Some(*end)
    });
    // What is left of the dash that a line starts in, or nothing if it starts in a gap.
    let first = ends.enumerate().find(|(_, end)| *end > 0.0).filter(|(index, _)| index.is_multiple_of(2));
    let mut dashes = BezPath::new();
    for line in path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))) {
        let length = line.perimeter(1e-3);
        // kurbo closes a line that lies within one dash a segment too early.
        if first.is_some_and(|(_, end)| length <= end) || length / period > MOST {
            dashes.extend(line.iter().copied());
        } else {
            dashes.extend(kurbo::dash(line.iter().copied(), stroke.dash_offset, &stroke.dash_pattern));
        }
    }
    dashes
}

/// The path with a line for each curve whose handles are within `tolerance` of one.
/// kurbo can make NaN of such a curve, and the whole stroke is then lost. Lines are quicker too.
pub(crate) fn straightened(path: &BezPath, tolerance: f64) -> impl Iterator<Item = PathEl> {
    path.iter().scan((Point::ZERO, Point::ZERO), move |(start, last), element| {
        let from = std::mem::replace(last, element.end_point().unwrap_or(*start));
        let is_near = |handle| Line::new(from, *last).nearest(handle, 0.0).distance_sq < tolerance * tolerance;
        Some(match element {
            PathEl::CurveTo(a, b, to) if is_near(a) && is_near(b) => PathEl::LineTo(to),
            PathEl::MoveTo(to) => {
                *start = to;
                element
            }
            _ => element,
        })
    })
}
