//! Dashed lines, cut into their dashes.

use kurbo::{BezPath, PathEl, Shape, Stroke};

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
