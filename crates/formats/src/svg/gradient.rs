//! Gradients. Ours have no matrix and do not repeat, so both are worked into their points and stops.

use document::Json;
use kurbo::{Affine, Point, Rect, Vec2};
use serde_json::json;
use usvg::{BaseGradient, ColorInterpolation, LinearGradient, RadialGradient, SpreadMethod};

use super::affine;
use crate::{
    import::{Import, number, object},
    vector::{color, pair, places},
};

/// The most times that a gradient repeats over one shape.
const REPEATS: f64 = 64.0;

/// A gradient's stops, repeated as it asks over some of the numbers that run from 0 at its start to 1 at its end.
struct Ramp {
    stops: Vec<(f64, [f64; 4])>,
    from: f64,
    to: f64,
}

impl Ramp {
    fn new(gradient: &BaseGradient, opacity: f64, needed: [f64; 2], import: &mut Import) -> Self {
        if gradient.color_interpolation() == ColorInterpolation::LinearRGB {
            import.leave_out("", "`color-interpolation: linearRGB`, so gradients blend in sRGB");
        }
        let once = gradient.stops().iter().map(|stop| {
            let [r, g, b] =
                [stop.color().red, stop.color().green, stop.color().blue].map(|part| f64::from(part) / 255.0);
            (f64::from(stop.offset().get()), [r, g, b, f64::from(stop.opacity().get()) * opacity])
        });
        let mut once: Vec<_> = once.collect();
        let (from, mut to) = (needed[0].floor().clamp(-1e6, 1e6), needed[1].ceil());
        if gradient.spread_method() == SpreadMethod::Pad || once.is_empty() || !(to - from).is_normal() {
            // A sharp edge at the very end needs some room beyond it, for the colour that goes on.
            let room =
                |end: f64| if once.iter().filter(|stop| (stop.0 - end).abs() < 1e-4).count() > 1 { 0.02 } else { 0.0 };
            return Self { from: -room(0.0), to: 1.0 + room(1.0), stops: once };
        }
        if to - from > REPEATS {
            import.leave_out("", &format!("the repeats of a gradient after the first {REPEATS}"));
            to = from + REPEATS;
        }
        once.insert(0, (0.0, once[0].1));
        once.push((1.0, once[once.len() - 1].1));
        once.dedup();
        let mut stops = Vec::new();
        for round in from as i32..to as i32 {
            let start = f64::from(round);
            match gradient.spread_method() == SpreadMethod::Reflect && round % 2 != 0 {
                true => stops.extend(once.iter().rev().map(|(offset, color)| (start + 1.0 - offset, *color))),
                false => stops.extend(once.iter().map(|(offset, color)| (start + offset, *color))),
            }
        }
        stops.dedup();
        Self { stops, from, to }
    }

    fn paint(&self, kind: &str, geometry: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
        // A stop before the start is a colour part of the way there.
        let first = self.stops.iter().rposition(|stop| stop.0 < self.from).unwrap_or(0);
        let mut stops = self.stops[first..].to_vec();
        if let [a, b, ..] = &mut stops[..]
            && a.0 < self.from
        {
            let share = (self.from - a.0) / (b.0 - a.0);
            *a = (self.from, std::array::from_fn(|part| a.1[part] + (b.1[part] - a.1[part]) * share));
        }
        let stop = |(offset, parts): &(f64, [f64; 4])| json!({ "offset": number(((offset - self.from) / (self.to - self.from)).clamp(0.0, 1.0), 5), "color": color(*parts) });
        let is_clear = stops.iter().any(|stop| stop.1[3] < 1.0);
        let colors = [("separate_alpha", is_clear.then_some(true).into()), ("stops", stops.iter().map(stop).collect())];
        object([("type", kind.into())].into_iter().chain(geometry).chain(colors)).into()
    }
}

fn corners(Rect { x0, y0, x1, y1 }: Rect) -> [Point; 4] {
    [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(Point::from)
}

fn point(x: f32, y: f32) -> Point {
    Point::new(x.into(), y.into())
}

pub(super) fn linear(gradient: &LinearGradient, opacity: f64, bounds: Rect, import: &mut Import) -> Json {
    let (matrix, start) = (affine(gradient.transform()), point(gradient.x1(), gradient.y1()));
    let way = point(gradient.x2(), gradient.y2()) - start;
    // A matrix carries the lines of equal colour, and the way across them is no longer the way that it carries.
    let across = (matrix * (start + way.turn_90()) - matrix * start).turn_90().normalize();
    let (start, way) = (matrix * start, across * across.dot(matrix * (start + way) - matrix * start));
    let shares = corners(bounds).map(|corner| (corner - start).dot(way) / way.hypot2());
    let needed = [f64::min, f64::max].map(|pick| shares.into_iter().reduce(pick).unwrap_or_default());
    let ramp = Ramp::new(gradient, opacity, needed, import);
    if !way.hypot2().is_normal() {
        return color(ramp.stops.last().map_or([0.0; 4], |stop| stop.1));
    }
    let at = |share: f64| pair(start + way * share, places(way.length().min(bounds.size().max_side())));
    ramp.paint("linear", [("from", at(ramp.from)), ("to", at(ramp.to))])
}

/// With the matrix that makes it an ellipse, if it is one.
pub(super) fn radial(
    gradient: &RadialGradient,
    opacity: f64,
    bounds: Rect,
    import: &mut Import,
) -> (Json, Option<Affine>) {
    let matrix = affine(gradient.transform());
    let ([a, b, c, d, ..], zoom) = (matrix.as_coeffs(), matrix.determinant().abs().sqrt());
    let is_round = (a.hypot(b) - c.hypot(d)).abs() < zoom * 1e-4 && (a * c + b * d).abs() < zoom * zoom * 1e-4;
    // What is left to a group keeps sizes as they are, so that numbers keep their worth.
    let inner = if is_round { matrix } else { Affine::scale(zoom) };
    let space = matrix * inner.inverse();
    let (focus, center) = (inner * point(gradient.fx(), gradient.fy()), inner * point(gradient.cx(), gradient.cy()));
    let (first, last) = (f64::from(gradient.fr().get()) * zoom, f64::from(gradient.r().get()) * zoom);
    // The circles move and grow evenly, from a point.
    let (drift, growth) = (center - focus, (last - first).max(last * 1e-3));
    let birth = (growth - last) / growth;
    let lean = drift.length() / growth;
    if lean > 1.001 || first > last {
        import.leave_out("", "a radial gradient's focus outside its circle, so it lies at the edge");
    }
    let apex = center - if lean > 0.0 { drift / lean.max(1.0) * (1.0 - birth) } else { Vec2::ZERO };
    let furthest =
        corners(bounds).map(|corner| (space.inverse() * corner - apex).length()).into_iter().fold(0.0, f64::max);
    let mut ramp = Ramp::new(gradient, opacity, [birth, birth + furthest / growth / (1.0 - lean.min(0.9))], import);
    if !zoom.is_normal() || !last.is_normal() {
        return (color(ramp.stops.last().map_or([0.0; 4], |stop| stop.1)), None);
    }
    ramp.from = birth;
    let (center, radius) = (center + drift * (ramp.to - 1.0), growth * (ramp.to - birth));
    let digits = places(radius.min(bounds.size().max_side()));
    let geometry = [
        ("from", pair(center, digits)),
        ("radius", number(radius, digits)),
        ("highlight", (lean > 1e-4).then(|| number(lean.min(1.0), 4)).into()),
        ("highlight_angle", (lean > 1e-4).then(|| number((-drift).angle().to_degrees(), 3)).into()),
    ];
    (ramp.paint("radial", geometry), (!is_round).then_some(space))
}
