//! The paths of parametric shapes. Each starts and turns as in Lottie, which trims and dashes depend on.

use std::f64::consts::{FRAC_PI_2, PI};

use frame::Geometry;
use kurbo::{
    BezPath, CubicBez, Line, ParamCurve, ParamCurveNearest, PathEl, PathSeg, Point, Rect, RoundedRectRadii, Vec2,
};

/// The handle length that makes a cubic curve closest to a quarter circle.
const KAPPA: f64 = 0.551_915_024_5;

/// A quarter of an ellipse, from where the path is, round `corner`, to `to`.
fn quarter(path: &mut BezPath, from: Point, corner: Point, to: Point) {
    path.curve_to(from.lerp(corner, KAPPA), to.lerp(corner, KAPPA), to);
}

pub(super) fn rect(rect: Rect, radii: RoundedRectRadii) -> BezPath {
    let most = rect.size().min_side() / 2.0;
    // Each corner with its radius, and the way that the path comes to it.
    let corners = [
        (Point::new(rect.x1, rect.y1), radii.bottom_right, Vec2::new(0.0, 1.0)),
        (Point::new(rect.x0, rect.y1), radii.bottom_left, Vec2::new(-1.0, 0.0)),
        (Point::new(rect.x0, rect.y0), radii.top_left, Vec2::new(0.0, -1.0)),
        (Point::new(rect.x1, rect.y0), radii.top_right, Vec2::new(1.0, 0.0)),
    ];
    let mut path = BezPath::with_capacity(10);
    path.move_to((rect.x1, rect.y0 + radii.top_right.min(most)));
    for (corner, radius, way) in corners {
        let radius = radius.min(most);
        path.line_to(corner - way * radius);
        if radius > 0.0 {
            quarter(&mut path, corner - way * radius, corner, corner + way.turn_90() * radius);
        }
    }
    path.close_path();
    path
}

/// A box's outline, kept as a rectangle when it is one.
pub(super) fn rounded(bounds: Rect, radii: RoundedRectRadii) -> Geometry {
    if radii.as_single_radius() == Some(0.0) { Geometry::Rect(bounds) } else { rect(bounds, radii).into() }
}

/// The sides of each unbroken line of a path that has any, and whether it is closed.
pub(super) fn lines(path: &BezPath) -> impl Iterator<Item = (Vec<PathSeg>, bool)> {
    let lines = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).map(|line| {
        let is_dot = |side: &PathSeg| matches!(side, PathSeg::Line(side) if side.length() < 1e-9);
        let sides = kurbo::segments(line.iter().copied()).filter(|side| !is_dot(side)).collect::<Vec<_>>();
        (sides, line.last() == Some(&PathEl::ClosePath))
    });
    lines.filter(|(sides, _)| !sides.is_empty())
}

/// A curve as a line if it is one, as the sides of stars and of paths that morph are.
fn straightened(side: PathSeg) -> PathSeg {
    let (CubicBez { p1, p2, .. }, chord) = (side.to_cubic(), Line::new(side.start(), side.end()));
    if [p1, p2].iter().all(|handle| chord.nearest(*handle, 0.0).distance_sq < 1e-6) { chord.into() } else { side }
}

/// Rounds each corner between two straight sides, as far as the sides' middles allow.
pub(super) fn round_corners(path: &BezPath, radius: f64) -> BezPath {
    let mut rounded = BezPath::new();
    let straight: BezPath = lines(path)
        .flat_map(|(sides, closed)| {
            let start = PathEl::MoveTo(sides[0].start());
            let sides = sides.into_iter().map(|side| straightened(side).as_path_el());
            [start].into_iter().chain(sides).chain(closed.then_some(PathEl::ClosePath))
        })
        .collect();
    for (sides, closed) in lines(&straight) {
        // Where the curve at the end of a side leaves it, and where it joins the next.
        let corner = |index: usize| match (sides[index], sides[(index + 1) % sides.len()]) {
            (PathSeg::Line(a), PathSeg::Line(b)) if closed || index + 1 < sides.len() => {
                let reach = radius.min(a.length().min(b.length()) / 2.0);
                Some((a.eval(1.0 - reach / a.length()), b.eval(reach / b.length())))
            }
            _ => None,
        };
        for (index, side) in sides.iter().enumerate() {
            if index == 0 {
                rounded.move_to(corner(sides.len() - 1).map_or(side.start(), |(_, to)| to));
            }
            rounded.push(corner(index).map_or(*side, |(from, _)| Line::new(from, from).into()).as_path_el());
            corner(index).into_iter().for_each(|(from, to)| quarter(&mut rounded, from, side.end(), to));
        }
        rounded.extend(closed.then_some(PathEl::ClosePath));
    }
    rounded
}

pub(super) fn ellipse(rect: Rect) -> BezPath {
    let Point { x, y } = rect.center();
    let ends = [(x, rect.y0), (rect.x1, y), (x, rect.y1), (rect.x0, y), (x, rect.y0)];
    let corners = [(rect.x1, rect.y0), (rect.x1, rect.y1), (rect.x0, rect.y1), (rect.x0, rect.y0)];
    let mut path = BezPath::with_capacity(6);
    path.move_to(ends[0]);
    for (pair, corner) in ends.windows(2).zip(corners) {
        quarter(&mut path, pair[0].into(), corner.into(), pair[1].into());
    }
    path.close_path();
    path
}

/// A star with its `outer` and `inner` radius and roundness, or a polygon if it has no inner ones.
pub(super) fn star(center: Point, points: f64, degrees: f64, outer: (f64, f64), inner: Option<(f64, f64)>) -> BezPath {
    let points = points.round().clamp(2.0, 1000.0);
    let rings: Vec<_> = [Some(outer), inner].into_iter().flatten().collect();
    let count = points as usize * rings.len();
    let vertex = |index: usize| {
        let (radius, roundness) = rings[index % rings.len()];
        let way = Vec2::from_angle(degrees.to_radians() - FRAC_PI_2 + 2.0 * PI * index as f64 / count as f64);
        (center + way * radius, way.turn_90() * (2.0 * PI * radius * roundness / (4.0 * points)))
    };
    let mut path = BezPath::new();
    path.move_to(vertex(0).0);
    for index in 0..count {
        let ((from, leaving), (to, arriving)) = (vertex(index), vertex((index + 1) % count));
        path.curve_to(from + leaving, to - arriving, to);
    }
    path.close_path();
    path
}
