//! Fills and strokes.

use document::{Json, Object, value::Lerp};
use frame::{Brush, Style};
use kurbo::{Affine, Cap, Join, Point, Stroke};
use peniko::{Color, Fill, Gradient, GradientKind, InterpolationAlphaSpace, color::Srgb};
use serde_json::json;

use super::curve::Series;
use crate::import::{number, object};

/// How far a colour may be off, from 0 to 1.
pub(super) const SHADE: f64 = 0.002;
/// The same for a percentage of opacity.
pub(super) const PERCENT: f64 = 0.3;
/// Between two stops that differ in both colour and opacity, so many steps stand in for the blend of CSS.
const STEPS: u8 = 6;

/// The least distance between two stops that differ.
const APART: f64 = 0.0002;

/// How some paths are covered at one moment.
#[derive(Debug, Clone)]
pub(super) struct Coat {
    pub(super) style: Style,
    pub(super) brush: Brush,
    pub(super) opacity: f64,
}

impl Coat {
    /// What cannot change with time in one Lottie item.
    pub(super) fn kind(&self) -> impl std::hash::Hash + PartialEq + use<> {
        let style = match &self.style {
            Style::Fill(rule) => [*rule as usize, 0, 0, 0],
            Style::Stroke(line) => [2, line.start_cap as usize, line.join as usize, line.dash_pattern.len()],
        };
        (style, self.gradient().map(|(gradient, _)| std::mem::discriminant(&gradient.kind)))
    }

    pub(super) fn gradient(&self) -> Option<&(Gradient, Affine)> {
        if let Brush::Gradient(gradient) = &self.brush { Some(gradient) } else { None }
    }

    /// How many times taller than wide its gradient's circles are.
    pub(super) fn ovalness(&self) -> f64 {
        self.gradient().map(|(_, matrix)| matrix.as_coeffs()).map_or(1.0, |[a, b, c, d, ..]| c.hypot(d) / a.hypot(b))
    }

    pub(super) fn is_conic(&self) -> bool {
        self.gradient().is_some_and(|(gradient, _)| matches!(gradient.kind, GradientKind::Sweep(_)))
    }

    fn color(&self) -> [f64; 4] {
        if let Brush::Solid(color) = self.brush { color.components.map(f64::from) } else { [1.0; 4] }
    }

    fn line<T: Default>(&self, part: impl Fn(&Stroke) -> T) -> T {
        if let Style::Stroke(line) = &self.style { part(line) } else { T::default() }
    }

    /// A gradient's start, end and brightest point.
    fn points(&self) -> [Point; 3] {
        let Some((gradient, matrix)) = self.gradient() else { return Default::default() };
        let points = match gradient.kind {
            GradientKind::Linear(line) => [line.start, line.end, line.start],
            GradientKind::Radial(rings) => {
                [rings.end_center, rings.end_center + (rings.end_radius.into(), 0.0), rings.start_center]
            }
            GradientKind::Sweep(sweep) => [sweep.center; 3],
        };
        points.map(|point| *matrix * point)
    }

    /// Stops that give the same when colour and opacity blend apart, as they do in Lottie.
    fn stops(&self) -> Vec<(f64, Color)> {
        let Some((gradient, _)) = self.gradient() else { return Vec::new() };
        let mut own: Vec<_> =
            gradient.stops.iter().map(|stop| (f64::from(stop.offset), stop.color.to_alpha_color::<Srgb>())).collect();
        // The ends are listed twice, so that their colours go on.
        if own.len() > 3 && own[0].1 == own[1].1 && own[own.len() - 1].1 == own[own.len() - 2].1 {
            own = own[1..own.len() - 1].to_vec();
        }
        let mut stops = own[..own.len().min(1)].to_vec();
        for pair in own.windows(2) {
            let [(from, a), (to, b)] = [pair[0], pair[1]];
            match (a.components[3], b.components[3]) {
                _ if gradient.interpolation_alpha_space == InterpolationAlphaSpace::Unpremultiplied => {}
                (first, second) if first == second || a.components[..3] == b.components[..3] => {}
                (0.0, _) if stops.len() == 1 => stops[0].1 = b.with_alpha(0.0),
                (0.0, _) => stops.push((from, b.with_alpha(0.0))),
                (_, 0.0) => stops.push((to, a.with_alpha(0.0))),
                _ => {
                    let shares = (1..STEPS).map(|step| f64::from(step) / f64::from(STEPS));
                    stops.extend(shares.map(|u| (Lerp::lerp(from, to, u), Lerp::lerp(a, b, u))));
                }
            }
            stops.push((to, b));
        }
        if let [.., (before, clear), (last, _)] = stops[..]
            && (before, clear.components[3]) == (last, 0.0)
            && own[own.len() - 1].1.components[3] == 0.0
        {
            stops.pop();
        }
        // Of two stops in one place, Skottie takes only the first.
        for at in 1..stops.len() {
            if stops[at].1 != stops[at - 1].1 {
                stops[at].0 = stops[at].0.max(stops[at - 1].0 + APART).min(1.0);
                stops[at - 1].0 = stops[at - 1].0.min(stops[at].0 - APART);
            }
            stops[at].0 = stops[at].0.max(stops[at - 1].0);
        }
        stops
    }
}

/// The item for coats that are all of one [kind](Coat::kind), with round gradients if any.
pub(super) fn item(coats: &Series<Coat>, tolerance: f64) -> Json {
    let first = coats.first();
    let is_fill = matches!(first.style, Style::Fill(_));
    let kind = [["st", "fl"], ["gs", "gf"]][usize::from(first.gradient().is_some())][usize::from(is_fill)];
    let opacity = coats.curve(PERCENT, |coat| [coat.opacity * coat.color()[3] * 100.0]);
    let mut item = object([("ty", kind.into()), ("o", opacity.json())]);
    if first.gradient().is_some() {
        item.extend(gradient(coats, tolerance));
    } else {
        item.insert("c".into(), coats.curve(SHADE, |coat| [&coat.color()[..3], &[1.0]].concat()).json());
    }
    match &first.style {
        Style::Fill(rule) => item.extend(object([("r", if *rule == Fill::NonZero { 1 } else { 2 }.into())])),
        Style::Stroke(line) => item.extend(stroke(coats, line, tolerance)),
    }
    item.into()
}

fn gradient(coats: &Series<Coat>, tolerance: f64) -> Object {
    let count = coats.values().map(|coat| coat.stops().len()).max().unwrap_or_default().max(2);
    let is_opaque = coats.values().all(|coat| coat.brush.is_opaque());
    let stops = coats.curve(SHADE / 4.0, |coat| {
        let mut stops = coat.stops();
        stops.resize(count, (1.0, stops.last().map_or(Color::TRANSPARENT, |stop| stop.1)));
        let stops = stops.iter().map(|(offset, color)| (*offset, color.components.map(f64::from)));
        let alphas = stops.clone().filter(|_| !is_opaque).flat_map(|(offset, [.., alpha])| [offset, alpha]);
        stops.flat_map(|(offset, [r, g, b, _])| [offset, r, g, b]).chain(alphas).collect::<Vec<_>>()
    });
    let is_radial = coats.first().gradient().is_some_and(|(own, _)| matches!(own.kind, GradientKind::Radial(_)));
    let point = |at: usize| coats.curve(tolerance, |coat| [coat.points()[at].x, coat.points()[at].y]).json();
    let highlight = |coat: &Coat| {
        let [center, edge, focus] = coat.points();
        let turn = if focus == center { 0.0 } else { (focus - center).angle() - (edge - center).angle() };
        [focus.distance(center) / edge.distance(center) * 100.0, turn.to_degrees()]
    };
    let part = |at: usize| is_radial.then(|| coats.curve(0.1, |coat| [highlight(coat)[at]]).json()).into();
    object([
        ("t", if is_radial { 2 } else { 1 }.into()),
        // ThorVG slides from one list of stops to the next even if it is told to hold.
        ("g", json!({ "p": count, "k": stops.without_holds().json() })),
        ("s", point(0)),
        ("e", point(1)),
        ("h", part(0)),
        ("a", part(1)),
    ])
}

/// One length of a dash pattern. ThorVG lengthens a dash that is only a dot, so the gap after it makes room.
fn dash_length(line: &Stroke, at: usize) -> f64 {
    const SHORTEST: f64 = 0.01;
    let [dash, gap] = [at & !1, at | 1].map(|at| line.dash_pattern.get(at).copied().unwrap_or_default());
    let added = (SHORTEST - dash).clamp(0.0, gap);
    [dash + added, gap - added][at % 2]
}

fn stroke(coats: &Series<Coat>, first: &Stroke, tolerance: f64) -> Object {
    let length = |part: &dyn Fn(&Stroke) -> f64| coats.curve(tolerance / 4.0, |coat| [coat.line(part)]).json();
    // The lengths come twice over, which is needed only for an odd number of them.
    let half = first.dash_pattern.len() / 2;
    let is_doubled =
        coats.values().all(|coat| coat.line(|line| line.dash_pattern.get(..half) == line.dash_pattern.get(half..)));
    let count = if half.is_multiple_of(2) && is_doubled { half } else { first.dash_pattern.len() };
    let dash = |at: usize| {
        let (kind, value) = (["d", "g"][at % 2], length(&|line| dash_length(line, at)));
        // lottie-web fails on two of one name.
        json!({ "n": kind, "nm": format!("{kind}{}", at / 2), "v": value })
    };
    let offset = || json!({ "n": "o", "nm": "o", "v": length(&|line| line.dash_offset) });
    let place = |list: [bool; 3]| Json::from(list.iter().position(|is| *is).unwrap_or_default() + 1);
    object([
        ("w", length(&|line| line.width.max(0.0))),
        ("lc", place([Cap::Butt, Cap::Round, Cap::Square].map(|cap| cap == first.start_cap))),
        ("lj", place([Join::Miter, Join::Round, Join::Bevel].map(|join| join == first.join))),
        ("ml", number(first.miter_limit, 2)),
        ("d", (count > 0).then(|| (0..count).map(dash).chain([offset()]).collect::<Json>()).into()),
    ])
}
