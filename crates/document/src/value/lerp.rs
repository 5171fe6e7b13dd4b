//! Values between two values.

use std::sync::Arc;

use kurbo::{BezPath, CubicBez, Insets, ParamCurve, ParamCurveArclen, PathEl, RoundedRectRadii, Vec2};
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

/// Paths morph when their commands match one for one. Otherwise the first holds.
impl Lerp for PathData {
    fn lerp(self, to: Self, u: f64) -> Self {
        use PathEl::{ClosePath, CurveTo, LineTo, MoveTo, QuadTo};
        let between = |pair| match pair {
            (MoveTo(a), MoveTo(b)) => Some(MoveTo(a.lerp(b, u))),
            (LineTo(a), LineTo(b)) => Some(LineTo(a.lerp(b, u))),
            (QuadTo(a, b), QuadTo(c, d)) => Some(QuadTo(a.lerp(c, u), b.lerp(d, u))),
            (CurveTo(a, b, c), CurveTo(d, e, f)) => Some(CurveTo(a.lerp(d, u), b.lerp(e, u), c.lerp(f, u))),
            (ClosePath, ClosePath) => Some(ClosePath),
            _ => None,
        };
        let morphed: Option<BezPath> = self.0.iter().zip(to.0.iter()).map(between).collect();
        morphed.filter(|_| self.0.elements().len() == to.0.elements().len()).map_or(self, |path| Self(Arc::new(path)))
    }
}
