//! Paths as Lottie has them: one unbroken line each, of vertices with their handles.

use document::Json;
use kurbo::{Affine, BezPath, PathEl, PathSeg, Point, Rect, Shape, Vec2};
use serde_json::json;

use super::curve::{Curve, Series};
use crate::import::number;

/// A vertex is so many numbers: its place, then its handles in and out.
pub(super) const VERTEX: usize = 6;
/// A box with a side this long stands for one with no end.
const ENDLESS: f64 = 2e4;

#[derive(Debug, Clone, Default)]
pub(super) struct Contour {
    vertices: Vec<[Vec2; 3]>,
    pub(super) closed: bool,
}

pub(super) fn lines(path: &BezPath) -> impl Iterator<Item = &[PathEl]> {
    path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).filter(|line| line.len() > 1)
}

pub(super) fn contours(path: &BezPath) -> Vec<Contour> {
    lines(path).map(Contour::new).collect()
}

impl Contour {
    fn new(line: &[PathEl]) -> Self {
        let corner = |at: Point| [at.to_vec2(), Vec2::ZERO, Vec2::ZERO];
        let mut vertices = Vec::from_iter(line[0].end_point().map(corner));
        for segment in kurbo::segments(line.iter().copied()) {
            let curve = segment.to_cubic();
            let is_line = matches!(segment, PathSeg::Line(_));
            let [leaving, arriving] =
                if is_line { [Vec2::ZERO; 2] } else { [curve.p1 - curve.p0, curve.p2 - curve.p3] };
            vertices.last_mut().into_iter().for_each(|last| last[2] = leaving);
            vertices.push([curve.p3.to_vec2(), arriving, Vec2::ZERO]);
        }
        let closed = line.last() == Some(&PathEl::ClosePath);
        if closed && vertices.len() > 1 {
            vertices[0][1] = vertices.pop().map_or(Vec2::ZERO, |last| last[1]);
        }
        Self { vertices, closed }
    }

    /// One line that fills what all of a path does: it goes out to each of the others and comes back the same way.
    pub(super) fn joined(path: &BezPath) -> Self {
        let mut joined: Vec<PathEl> = Vec::new();
        for (index, line) in lines(path).enumerate() {
            let start = line[0].end_point().unwrap_or_default();
            joined.push(if index == 0 { PathEl::MoveTo(start) } else { PathEl::LineTo(start) });
            joined.extend(line[1..].iter().filter(|element| **element != PathEl::ClosePath));
            let is_back = joined.last().and_then(PathEl::end_point) == Some(start);
            joined.extend((!is_back).then_some(PathEl::LineTo(start)));
            joined.extend(joined[0].end_point().filter(|_| index > 0).map(PathEl::LineTo));
        }
        joined.push(PathEl::ClosePath);
        if joined.len() > 1 { Self::new(&joined) } else { Self::default() }
    }

    fn numbers(&self) -> Vec<f64> {
        self.vertices.iter().flatten().flat_map(|point| [point.x, point.y]).collect()
    }
}

/// The curve of the contour that `pick` finds in each value.
pub(super) fn curve<T>(series: &Series<T>, tolerance: f64, pick: impl Fn(&T) -> Option<&Contour>) -> Curve {
    series.curve(tolerance, |value| pick(value).map(Contour::numbers).unwrap_or_default())
}

pub(super) fn property(curve: &Curve, closed: bool) -> Json {
    let count = curve.width() / VERTEX;
    curve.json_with(|numbers, places| {
        // All of a path's keys need as many vertices, so the last is repeated.
        let mut vertices = numbers.as_chunks::<VERTEX>().0.to_vec();
        if vertices.len() < count {
            let [x, y, in_x, in_y, out_x, out_y] = vertices.pop().unwrap_or_default();
            vertices.push([x, y, in_x, in_y, 0.0, 0.0]);
            vertices.resize(count, [x, y, 0.0, 0.0, 0.0, 0.0]);
            vertices[count - 1][4..].copy_from_slice(&[out_x, out_y]);
        }
        let points = |at: usize| -> Json {
            vertices.iter().map(|vertex| json!([number(vertex[at], places), number(vertex[at + 1], places)])).collect()
        };
        json!({ "c": closed, "v": points(0), "i": points(2), "o": points(4) })
    })
}

/// A shape item for each line of a path, which must have as many throughout.
pub(super) fn items(series: &Series<Vec<Contour>>, tolerance: f64) -> Vec<Json> {
    let item = |(index, first): (usize, &Contour)| {
        let curve = curve(series, tolerance, |contours| contours.get(index));
        json!({ "ty": "sh", "ks": property(&curve, first.closed) })
    };
    series.first().iter().enumerate().map(item).collect()
}

/// A path with each endless box in it cut down to what lies near `seen`, since players lose precision far away.
pub(super) fn within(path: &BezPath, seen: Rect) -> BezPath {
    let cut = |line: &[PathEl]| {
        let &[PathEl::MoveTo(a), PathEl::LineTo(b), PathEl::LineTo(c), PathEl::LineTo(d), PathEl::ClosePath] = line
        else {
            return None;
        };
        let unit = Affine::new([(b - a).x, (b - a).y, (d - a).x, (d - a).y, a.x, a.y]);
        let is_box = (b + (d - a)).distance(c) < 1e-3 && unit.determinant().abs() > 1e-6;
        let near = unit.inverse().transform_rect_bbox(seen);
        let [x0, y0, x1, y1] = [near.x0, near.y0, near.x1, near.y1].map(|share| share.clamp(0.0, 1.0));
        (is_box && a.distance(c) > ENDLESS).then(|| unit * Rect::new(x0, y0, x1, y1).to_path(0.0))
    };
    lines(path).flat_map(|line| cut(line).unwrap_or_else(|| BezPath::from_vec(line.to_vec()))).collect()
}

/// The upright rectangle that a path is, if it is one.
pub(super) fn as_rect(path: &BezPath) -> Option<Rect> {
    let bounds = path.control_box();
    (lines(path).count() == 1 && (path.area().abs() - bounds.area()).abs() <= bounds.area() * 1e-9).then_some(bounds)
}
