//! Values between two values.

use std::sync::Arc;

use kurbo::{
    BezPath, CubicBez, Insets, ParamCurve, ParamCurveArclen, ParamCurveExtrema, PathEl, PathSeg, RoundedRectRadii, Vec2,
};
use peniko::{Color, color::HueDirection};

use super::{PathData, Step};

/// What keyframes can run between.
pub trait Lerp: Sized {
    /// `self` at 0 and `to` at 1. `u` may lie outside that.
    #[must_use]
    fn lerp(self, to: Self, u: f64) -> Self;

    /// The value at `u` of the time of a step between two keyframes.
    #[must_use]
    fn along(self, to: Self, step: &Step, u: f64) -> Self {
        self.lerp(to, step.easing.at(u))
    }
}

impl Lerp for f64 {
    fn lerp(self, to: Self, u: f64) -> Self {
        self + (to - self) * u
    }
}

impl Lerp for Vec2 {
    fn lerp(self, to: Self, u: f64) -> Self {
        Self::lerp(self, to, u)
    }

    fn along(self, to: Self, step: &Step, u: f64) -> Self {
        let eased = step.easing.at(u);
        if step.handle_out.is_none() && step.handle_in.is_none() {
            let down = step.easing_y.map_or(eased, |easing| easing.at(u));
            return Self::new(self.x.lerp(to.x, eased), self.y.lerp(to.y, down));
        }
        let handle =
            |handle: Option<super::Point>| handle.map_or(Self::ZERO, |point| Self::new(point.x.px, point.y.px));
        let [a, b, c, d] = [self, self + handle(step.handle_out), to + handle(step.handle_in), to].map(Self::to_point);
        let curve = CubicBez::new(a, b, c, d);
        // The easing gives the distance along the curve. An overshoot carries on in a straight line.
        let (length, within) = (curve.arclen(1e-3), eased.clamp(0.0, 1.0));
        if !(1e-6..1e9).contains(&length) {
            return self;
        }
        let s = curve.inv_arclen(within * length, 1e-3);
        let heading = curve.eval((s + 1e-3).min(1.0)) - curve.eval((s - 1e-3).max(0.0));
        curve.eval(s).to_vec2() + heading * ((eased - within) * length / heading.length().max(1e-12))
    }
}

impl Lerp for Color {
    /// Weighted by alpha as in CSS, so that a fade from `transparent` does not pass through grey.
    fn lerp(self, to: Self, u: f64) -> Self {
        Self::new(Self::lerp(self, to, u as f32, HueDirection::default()).components.map(|part| part.clamp(0.0, 1.0)))
    }
}

impl Lerp for Insets {
    fn lerp(self, to: Self, u: f64) -> Self {
        Self::new(self.x0.lerp(to.x0, u), self.y0.lerp(to.y0, u), self.x1.lerp(to.x1, u), self.y1.lerp(to.y1, u))
    }
}

impl Lerp for RoundedRectRadii {
    fn lerp(self, to: Self, u: f64) -> Self {
        let corners = |radii: Self| [radii.top_left, radii.top_right, radii.bottom_right, radii.bottom_left];
        let [a, b, c, d] = std::array::from_fn(|corner| corners(self)[corner].lerp(corners(to)[corner], u).max(0.0));
        Self::new(a, b, c, d)
    }
}

impl<A: Lerp, B: Lerp> Lerp for (A, B) {
    fn lerp(self, to: Self, u: f64) -> Self {
        (self.0.lerp(to.0, u), self.1.lerp(to.1, u))
    }
}

/// Lists of different lengths do not blend: the first holds.
impl<T: Lerp> Lerp for Vec<T> {
    fn lerp(self, to: Self, u: f64) -> Self {
        if self.len() == to.len() { self.into_iter().zip(to).map(|(a, b)| a.lerp(b, u)).collect() } else { self }
    }
}

/// Paths morph line by line, and within a line curve by curve. The one that has fewer is cut up to match.
impl Lerp for PathData {
    fn lerp(self, to: Self, u: f64) -> Self {
        let (mut from, mut to, mut path) = (lines(&self.0), lines(&to.0), BezPath::new());
        // A line that has no fellow grows from its own middle.
        let seed = |(curves, closed): &Line| {
            let middle =
                curves.iter().fold(curves[0].bounding_box(), |all, curve| all.union(curve.bounding_box())).center();
            (vec![CubicBez::new(middle, middle, middle, middle)], *closed)
        };
        from.extend(to.iter().skip(from.len()).map(seed).collect::<Vec<_>>());
        to.extend(from.iter().skip(to.len()).map(seed).collect::<Vec<_>>());
        for ((from, closed), (to, _)) in from.into_iter().zip(to) {
            let count = from.len().max(to.len());
            path.move_to(from[0].p0.lerp(to[0].p0, u));
            for (a, b) in cut_up(&from, count).zip(cut_up(&to, count)) {
                path.curve_to(a.p1.lerp(b.p1, u), a.p2.lerp(b.p2, u), a.p3.lerp(b.p3, u));
            }
            path.extend(closed.then_some(PathEl::ClosePath));
        }
        Self(Arc::new(path))
    }
}

/// The curves of one unbroken line, and whether it is closed.
type Line = (Vec<CubicBez>, bool);

fn lines(path: &BezPath) -> Vec<Line> {
    let lines = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    // With evenly spaced handles, the pieces of straight sides stay straight as they morph.
    let cubic = |segment: PathSeg| match segment {
        PathSeg::Line(side) => CubicBez::new(side.p0, side.eval(1.0 / 3.0), side.eval(2.0 / 3.0), side.p1),
        _ => segment.to_cubic(),
    };
    let curves = |line: &[PathEl]| kurbo::segments(line.iter().copied()).map(cubic).collect();
    lines
        .map(|line| (curves(line), line.last() == Some(&PathEl::ClosePath)))
        .filter(|line: &Line| !line.0.is_empty())
        .collect()
}

/// The same line as `count` curves.
fn cut_up(curves: &[CubicBez], count: usize) -> impl Iterator<Item = CubicBez> {
    curves.iter().enumerate().flat_map(move |(index, curve)| {
        let pieces = (index + 1) * count / curves.len() - index * count / curves.len();
        (0..pieces).map(move |piece| curve.subsegment(piece as f64 / pieces as f64..(piece + 1) as f64 / pieces as f64))
    })
}
