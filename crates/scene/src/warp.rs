//! Bending a picture that has been drawn flat.

use std::sync::Arc;

use frame::{Effect, Mesh, Op, Vertex};
use kurbo::{Affine, Point, Rect, Vec2};

/// A point with depth, as [`Vertex::to`] has it.
pub(crate) type Deep = [f64; 3];

/// Something that turns is seen from this many times its longer side away.
pub(crate) const DISTANCE: f64 = 2.0;

/// Moves each point of a picture as `map` says, in the coordinates that `matrix` carries into the frame. Within each of
/// `cells` by `cells` pieces, straight lines stay straight.
pub(crate) fn warp(ops: Vec<Op>, matrix: Affine, cells: usize, map: impl Fn(Point) -> Deep) -> Vec<Op> {
    // A clear margin makes the edges smooth.
    let bounds = Op::union(&ops);
    let source = bounds.inflate(2.0 + bounds.width() * 0.01, 2.0 + bounds.height() * 0.01).expand();
    let (inverse, [a, b, c, d, e, f]) = (matrix.inverse(), matrix.as_coeffs());
    let vertex = |from: Point| {
        let [x, y, depth] = map(inverse * from);
        Vertex { from, to: [a * x + c * y + e * depth, b * x + d * y + f * depth, depth] }
    };
    let mesh = Mesh { columns: cells + 1, vertices: grid(source, cells).map(vertex).collect(), source, repeats: false };
    Op::apply(ops, Effect::Warp(Arc::new(mesh)))
}

/// Fills `area` of the frame with copies of the part `tile` of a picture, which `matrix` carries into the frame.
pub(crate) fn tile(ops: Vec<Op>, tile: Rect, matrix: Affine, area: Rect) -> Vec<Op> {
    let vertex = |to: Point| Vertex { from: matrix.inverse() * to, to: [to.x, to.y, 1.0] };
    let mesh = Mesh { columns: 2, vertices: grid(area.expand(), 1).map(vertex).collect(), source: tile, repeats: true };
    Op::apply(ops, Effect::Warp(Arc::new(mesh)))
}

fn grid(rect: Rect, cells: usize) -> impl Iterator<Item = Point> {
    let share = move |step: usize| step as f64 / cells as f64;
    let steps = (0..=cells).flat_map(move |row| (0..=cells).map(move |column| (share(column), share(row))));
    steps.map(move |(x, y)| Point::new(rect.x0 + rect.width() * x, rect.y0 + rect.height() * y))
}

/// Turns about a vertical and then a horizontal axis through `pivot`, as CSS's `perspective() rotateX() rotateY()`.
pub(crate) fn turn([x, y, depth]: Deep, pivot: Point, degrees: Vec2, distance: f64) -> Deep {
    let ((sin_x, cos_x), (sin_y, cos_y)) = (degrees.x.to_radians().sin_cos(), degrees.y.to_radians().sin_cos());
    let (x, y) = (x - pivot.x * depth, y - pivot.y * depth);
    let (x, near) = (x * cos_y, -x * sin_y);
    let (y, near) = (y * cos_x - near * sin_x, y * sin_x + near * cos_x);
    let depth = depth - near / distance.max(1.0);
    [x + pivot.x * depth, y + pivot.y * depth, depth]
}

/// Where a point of the unit square goes when an even grid on the square is moved to `rows`.
pub(crate) fn bend(rows: &[Vec<Vec2>], at: Point) -> Deep {
    if let [top, bottom] = rows
        && let ([a, b], [c, d]) = (&top[..], &bottom[..])
    {
        // The one perspective that takes the square's corners there (Heckbert, 1989).
        let (down, across, twist) = (*b - *d, *c - *d, *a - *b - *c + *d);
        let (g, h) = (twist.cross(across) / down.cross(across), down.cross(twist) / down.cross(across));
        // Corners that cross or cave in have none.
        if [1.0 + g, 1.0 + h, 1.0 + g + h].iter().all(|depth| (1e-3..1e3).contains(depth)) {
            let point = *a + (*b * (1.0 + g) - *a) * at.x + (*c * (1.0 + h) - *a) * at.y;
            return [point.x, point.y, 1.0 + g * at.x + h * at.y];
        }
    }
    let point = spline(&rows.iter().map(|row| spline(row, at.x)).collect::<Vec<_>>(), at.y);
    [point.x, point.y, 1.0]
}

/// A smooth curve that is at each of `points` in turn from 0 to 1, and goes straight on past the ends.
fn spline(points: &[Vec2], u: f64) -> Vec2 {
    let last = points.len() - 1;
    let slope = |at: usize| match (at, points) {
        (_, [a, b]) => *b - *a,
        // That of the parabola through the three at the end.
        (0, [a, b, c, ..]) => (*b * 4.0 - *a * 3.0 - *c) / 2.0,
        (_, [.., c, b, a]) if at == last => (*a * 3.0 - *b * 4.0 + *c) / 2.0,
        _ => (points[at + 1] - points[at - 1]) / 2.0,
    };
    let (place, within) = (u * last as f64, u.clamp(0.0, 1.0) * last as f64);
    let at = (within as usize).min(last - 1);
    let (s, step) = (within - at as f64, points[at + 1] - points[at]);
    let bulge = (slope(at) - step) * (1.0 - s) - (slope(at + 1) - step) * s;
    points[at] + step * s + bulge * s * (1.0 - s) + slope(if u < 0.0 { 0 } else { last }) * (place - within)
}
