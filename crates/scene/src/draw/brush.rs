//! Paints and strokes, settled for a box at a time.

use std::{f64::consts::SQRT_2, sync::Arc};

use document::{
    model,
    value::{self, Animated, Clock, GradientType, Lerp, Paint},
};
use frame::Brush;
use kurbo::{Affine, Cap, Join, Point, Rect, Stroke, Vec2};
use peniko::{Color, ColorStop, Extend, Gradient, InterpolationAlphaSpace};

use crate::{layout::Subject, style::Style};

/// A dash pattern shorter than this many pixels would make no end of dashes, and look solid.
const FINEST_DASHES: f64 = 0.1;

/// A paint in pixels, so that two can blend.
#[derive(Clone)]
enum Settled {
    Solid(Color),
    Ramp(Box<Ramp>),
}

#[derive(Clone)]
struct Ramp {
    kind: GradientType,
    /// A linear gradient's ends. For the others, the centre, and the radii or the angle.
    geometry: (Vec2, Vec2),
    /// A radial gradient's brightest point, in radii from the centre.
    focus: Vec2,
    stops: Vec<(f64, Shade)>,
    separate_alpha: bool,
    extend: Extend,
}

/// A stop's colour, and whether that blends apart from its opacity.
#[derive(Clone, Copy)]
struct Shade(Color, bool);

impl Lerp for Shade {
    fn lerp(self, to: Self, u: f64) -> Self {
        let part = |part: usize| {
            f64::from(self.0.components[part]).lerp(to.0.components[part].into(), u).clamp(0.0, 1.0) as f32
        };
        Self(if self.1 { Color::new(std::array::from_fn(part)) } else { Lerp::lerp(self.0, to.0, u) }, self.1)
    }
}

impl Lerp for Settled {
    fn lerp(self, to: Self, u: f64) -> Self {
        let flat = |ramp: &Ramp, color| {
            Self::Ramp(Box::new(Ramp {
                stops: ramp.stops.iter().map(|stop| (stop.0, Shade(color, ramp.separate_alpha))).collect(),
                ..ramp.clone()
            }))
        };
        match (self, to) {
            (Self::Solid(a), Self::Solid(b)) => Self::Solid(Lerp::lerp(a, b, u)),
            (Self::Solid(a), Self::Ramp(b)) => flat(&b, a).lerp(Self::Ramp(b), u),
            (Self::Ramp(a), Self::Solid(b)) => Self::Ramp(a.clone()).lerp(flat(&a, b), u),
            (Self::Ramp(a), Self::Ramp(b)) if a.kind == b.kind => Self::Ramp(Box::new(Ramp {
                geometry: a.geometry.lerp(b.geometry, u),
                focus: a.focus.lerp(b.focus, u),
                stops: a.stops.clone().lerp(b.stops, u),
                ..*a
            })),
            (from, _) => from,
        }
    }
}

fn ramp(gradient: &value::Gradient, clock: &Clock<'_>, rect: Rect, em: f64) -> Ramp {
    let size = rect.size();
    let point = |point: &Option<Animated<value::Point>>| {
        point.as_ref().map(|point| point.at(clock, |point| point.resolve(size, em)))
    };
    let (from, to, middle) = (point(&gradient.from), point(&gradient.to), size.to_vec2() / 2.0);
    let angle = gradient.angle.as_ref().map(|degrees| degrees.get(clock).to_radians());
    let (center, origin) = (from.unwrap_or(middle), rect.origin().to_vec2());
    let mut focus = Vec2::ZERO;
    let geometry = match gradient.r#type {
        GradientType::Linear => {
            // As in CSS, the line is just long enough for the corners to take the end colours.
            let (sin, cos) = angle.unwrap_or(std::f64::consts::PI).sin_cos();
            let half = Vec2::new(sin, -cos) * ((size.width * sin).abs() + (size.height * cos).abs()) / 2.0;
            (origin + from.unwrap_or(middle - half), origin + to.unwrap_or(middle + half))
        }
        GradientType::Radial => {
            let radius =
                gradient.radius.as_ref().map(|radius| radius.at(clock, |radius| radius.resolve(size.max_side(), em)));
            let corner = Vec2::new(center.x.max(size.width - center.x), center.y.max(size.height - center.y)) * SQRT_2;
            if let Some(highlight) = &gradient.highlight {
                let way = to.map_or(0.0, |to| (to - center).angle()) + gradient.highlight_angle.get(clock).to_radians();
                focus = Vec2::from_angle(way) * highlight.get(clock).clamp(-0.99, 0.99);
            }
            (origin + center, radius.or(to.map(|to| (to - center).length())).map_or(corner, Vec2::splat))
        }
        GradientType::Conic => (origin + center, Vec2::splat(angle.unwrap_or(0.0))),
    };
    let stops = gradient.stops.at(clock, |stops| {
        stops.0.iter().map(|stop| (stop.offset, Shade(stop.color, gradient.separate_alpha))).collect()
    });
    let extend = [Extend::Pad, Extend::Repeat, Extend::Reflect][gradient.spread as usize];
    Ramp { kind: gradient.r#type, geometry, focus, stops, separate_alpha: gradient.separate_alpha, extend }
}

fn settle(paint: &Animated<Paint>, clock: &Clock<'_>, rect: Rect, em: f64) -> Settled {
    paint.at(clock, |paint| match paint {
        Paint::Solid(color) => Settled::Solid(*color),
        Paint::Gradient(gradient) => Settled::Ramp(Box::new(ramp(gradient, clock, rect, em))),
    })
}

/// A paint as one colour: for a gradient, its first.
pub(super) fn color(paint: &Animated<Paint>, clock: &Clock<'_>) -> Color {
    match settle(paint, clock, Rect::ZERO, 0.0) {
        Settled::Solid(color) => color,
        Settled::Ramp(ramp) => ramp.stops.first().map_or(Color::TRANSPARENT, |stop| stop.1.0),
    }
}

pub(super) fn brush(paint: &Animated<Paint>, clock: &Clock<'_>, rect: Rect, em: f64) -> Brush {
    let ramp = match settle(paint, clock, rect, em) {
        Settled::Solid(color) => return Brush::Solid(color),
        Settled::Ramp(ramp) => ramp,
    };
    let (a, b) = ramp.geometry;
    let (gradient, transform) = match ramp.kind {
        GradientType::Linear => (Gradient::new_linear(a.to_point(), b.to_point()), Affine::IDENTITY),
        GradientType::Radial => {
            // Drawn large and scaled, because the rasteriser takes points less than a small distance apart for one.
            let gradient = Gradient::new_two_point_radial((ramp.focus * 1e3).to_point(), 0.0, Point::ZERO, 1e3);
            (gradient, Affine::scale_non_uniform(b.x.max(1e-3) / 1e3, b.y.max(1e-3) / 1e3).then_translate(a))
        }
        GradientType::Conic => (
            Gradient::new_sweep(Point::ZERO, 0.0, std::f32::consts::TAU),
            Affine::rotate(b.x - std::f64::consts::FRAC_PI_2).then_translate(a),
        ),
    };
    // Easings that overshoot can put offsets out of order, and the ends are given so that the end colours go on.
    let mut offset = 0.0;
    let ends = |end: Option<&(f64, Shade)>, at| end.map(|stop| (at, stop.1));
    let stops =
        ends(ramp.stops.first(), 0.0).into_iter().chain(ramp.stops.iter().copied()).chain(ends(ramp.stops.last(), 1.0));
    let stops: Vec<ColorStop> = stops
        .map(|stop| {
            offset = stop.0.clamp(offset, 1.0);
            (offset as f32, stop.1.0).into()
        })
        .collect();
    let alpha = if ramp.separate_alpha {
        InterpolationAlphaSpace::Unpremultiplied
    } else {
        InterpolationAlphaSpace::Premultiplied
    };
    let gradient = gradient.with_stops(&stops[..]).with_interpolation_alpha_space(alpha).with_extend(ramp.extend);
    Brush::Gradient(Arc::new((gradient, transform)))
}

/// The inherited `fill`.
pub(super) fn ink(style: &Style<'_>, rect: Rect) -> Brush {
    style.fill.map_or(Brush::Solid(style.ink), |(paint, clock)| brush(paint, &clock, rect, style.em))
}

pub(super) fn join(join: model::Join) -> Join {
    [Join::Miter, Join::Round, Join::Bevel][join as usize]
}

/// An outline, if any is asked for. `font_size` is given for one around text.
pub(super) fn stroke(
    stroke: &model::Stroke,
    subject: &Subject<'_>,
    rect: Rect,
    font_size: Option<f64>,
) -> Option<(Stroke, Brush)> {
    if stroke.stroke.is_none() && stroke.stroke_width.is_none() {
        return None;
    }
    let (clock, em) = (&subject.clock, font_size.unwrap_or(subject.style.em));
    let usual = font_size.map_or(4.0, |size| size * 0.05);
    let width = stroke
        .stroke_width
        .as_ref()
        .map_or(usual, |width| width.at(clock, |width| width.resolve(rect.size().min_side(), em)));
    let cap = [Cap::Butt, Cap::Round, Cap::Square][stroke.stroke_linecap as usize];
    let join = join(stroke.stroke_linejoin);
    let mut line =
        Stroke::new(width).with_caps(cap).with_join(join).with_miter_limit(stroke.stroke_miterlimit.clamp(1.0, 100.0));
    let dashes: Vec<_> = stroke.stroke_dasharray.iter().map(|length| length.get(clock).max(0.0)).collect();
    let period = dashes.iter().sum::<f64>() * 2.0;
    if period > FINEST_DASHES {
        // Twice over, so that an odd number of lengths alternates as in SVG.
        line = line.with_dashes(stroke.stroke_dashoffset.get(clock).rem_euclid(period), dashes.repeat(2));
    }
    let usual = || if font_size.is_some() { Brush::Solid(Color::BLACK) } else { ink(&subject.style, rect) };
    Some((line, stroke.stroke.as_ref().map_or_else(usual, |paint| brush(paint, clock, rect, em))))
}
