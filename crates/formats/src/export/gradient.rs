//! The gradients that Lottie lacks: oval, repeating and conic.

use std::{rc::Rc, sync::Arc};

use frame::{Brush, Geometry, Op, Style};
use kurbo::{Affine, BezPath, Point, Rect, StrokeOpts};
use peniko::{ColorStop, Extend, Fill, Gradient, GradientKind};

use super::{
    Unfit,
    paint::Coat,
    picture::Picture,
    shot::{Figure, Shot, What, Wrap},
};

/// Some players have only a thousand steps for a whole gradient.
const MOST_ROUNDS: f64 = 64.0;
/// More dashes than this across a path look like a line.
const MOST_DASHES: f64 = 1000.0;

/// Whether Lottie has a coat as it is.
pub(super) fn is_plain(coat: &Coat) -> bool {
    let goes_on = coat.gradient().is_some_and(|(gradient, _)| gradient.extend != Extend::Pad);
    !goes_on && !coat.is_conic() && (coat.ovalness() - 1.0).abs() < 1e-6
}

/// The area that a style covers, and the rule that fills it.
pub(super) fn area(path: &BezPath, style: &Style) -> (BezPath, Fill) {
    match style {
        Style::Fill(rule) => (path.clone(), *rule),
        Style::Stroke(line) => {
            // However large the path is, its outline stays within bounds.
            let reach = path.control_box().size().max_side() + line.width;
            let mut line = (**line).clone();
            if reach > line.dash_pattern.iter().sum::<f64>() * MOST_DASHES {
                line.dash_pattern.clear();
            }
            (kurbo::stroke(path, &line, &StrokeOpts::default(), (reach * 1e-5).max(0.02)), Fill::NonZero)
        }
    }
}

/// A path under any coat.
pub(super) fn shot(figure: Rc<Figure>, matrix: Affine, coat: Coat) -> Shot {
    let Some((gradient, placed)) = coat.gradient().filter(|_| !is_plain(&coat)) else {
        return Shot::new(What::Vector(figure, matrix, coat));
    };
    let (path, rule) = area(&figure.path, &coat.style);
    let covered = placed.inverse().transform_rect_bbox(path.control_box());
    if coat.is_conic() {
        // A picture of it that keeps its size as it turns, cut to the path.
        let reach = corners(covered).map(|corner| corner.to_vec2().length()).into_iter().fold(1.0, f64::max);
        let reach = (placed.inverse() * path.control_box().center()).to_vec2().length()
            + (path.control_box().size().to_vec2().length() / 2.0).min(reach);
        let side = (reach / 32.0).ceil() * 32.0;
        let (square, brush) = (Rect::new(-side, -side, side, side), Arc::new((gradient.clone(), Affine::IDENTITY)));
        let picture = Op::vector(Geometry::Rect(square), Affine::IDENTITY, Style::Fill(rule), Brush::Gradient(brush));
        let picture = Shot::new(Picture::what(picture, matrix * *placed));
        let white = Coat { brush: Brush::Solid(peniko::Color::WHITE), ..coat.clone() };
        let stencil = vec![Shot::new(What::Vector(figure, matrix, white))];
        return picture.wrapped(Wrap::Matte(stencil, frame::MatteMode { luma: false, invert: false }));
    }
    let Some(gradient) = unrolled(gradient, covered) else { return Shot::new(What::Unfit(Unfit::Repeats)) };
    if (coat.ovalness() - 1.0).abs() < 1e-6 {
        let brush = Brush::Gradient(Arc::new((gradient, *placed)));
        return Shot::new(What::Vector(figure, matrix, Coat { brush, ..coat }));
    }
    // The path is squeezed until the gradient is round, and then both are stretched.
    let stretch = Affine::scale_non_uniform(1.0, coat.ovalness());
    let brush = Brush::Gradient(Arc::new((gradient, stretch.inverse() * *placed)));
    let is_rect = figure.is_rect && matches!(coat.style, Style::Fill(_));
    let figure = Figure::new(stretch.inverse() * path, is_rect, figure.family);
    Shot::new(What::Vector(figure, matrix * stretch, Coat { style: Style::Fill(rule), brush, ..coat }))
}

fn corners(rect: Rect) -> [Point; 4] {
    [(rect.x0, rect.y0), (rect.x1, rect.y0), (rect.x0, rect.y1), (rect.x1, rect.y1)].map(Point::from)
}

/// A gradient with its repeats written out as far as `covered` reaches, unless they are too many.
fn unrolled(gradient: &Gradient, covered: Rect) -> Option<Gradient> {
    let mut whole = gradient.clone().with_extend(Extend::Pad);
    let (first, last) = match &mut whole.kind {
        _ if gradient.extend == Extend::Pad => return Some(whole),
        GradientKind::Linear(line) => {
            let way = line.end - line.start;
            let shares = corners(covered).map(|corner| (corner - line.start).dot(way) / way.hypot2());
            let first = shares.into_iter().fold(0.0, f64::min).floor();
            let last = shares.into_iter().fold(1.0, f64::max).ceil();
            (line.start, line.end) = (line.start + way * first, line.start + way * last);
            (first, last)
        }
        GradientKind::Radial(rings) => {
            let drift = rings.end_center - rings.start_center;
            let reach = corners(covered).map(|corner| corner.distance(rings.start_center));
            let last = (reach.into_iter().fold(0.0, f64::max) / (f64::from(rings.end_radius) - drift.length()))
                .ceil()
                .max(1.0);
            (rings.end_center, rings.end_radius) = (rings.start_center + drift * last, rings.end_radius * last as f32);
            (0.0, last)
        }
        GradientKind::Sweep(_) => (0.0, 1.0),
    };
    let rounds = Some(last - first).filter(|rounds| *rounds <= MOST_ROUNDS)?;
    let mut stops: Vec<ColorStop> = Vec::new();
    for round in 0..rounds as i32 {
        let mut own = gradient.stops.to_vec();
        if gradient.extend == Extend::Reflect && (first as i32 + round) % 2 != 0 {
            own = own.into_iter().rev().map(|stop| ColorStop { offset: 1.0 - stop.offset, ..stop }).collect();
        }
        stops.extend(
            own.into_iter().map(|stop| ColorStop { offset: (round as f32 + stop.offset) / rounds as f32, ..stop }),
        );
    }
    stops.dedup();
    Some(whole.with_stops(&stops[..]))
}
