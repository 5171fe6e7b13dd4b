//! Changes of colour: as Lottie's tint where they are one, and else made in each paint and picture.

use std::{array::from_fn, sync::Arc};

use document::value::Lerp;
use frame::Brush;
use peniko::{Color, ColorStop, Gradient, color::Srgb};

use super::{
    Unfit,
    lower::Lowering,
    shot::{Shot, What, Wrap},
};

pub(super) type Rows = [[f32; 4]; 3];

const LUMA: [f64; 3] = [0.2126, 0.7152, 0.0722];
/// A change that clips bends a gradient, which so many stops between each two follow.
const STEPS: u8 = 8;

/// The tint that some rows come to, if they do.
pub(super) fn as_tint(rows: &Rows) -> Option<Wrap> {
    let rows = rows.map(|row| row.map(f64::from));
    let rises: [f64; 3] = from_fn(|row| rows[row][(row + 1) % 3] / LUMA[(row + 1) % 3]);
    let kept = rows[0][0] - rises[0] * LUMA[0];
    let entry = |row: usize, column: usize| rises[row] * LUMA[column] + if row == column { kept } else { 0.0 };
    let fits = (0..9).all(|at| (entry(at / 3, at % 3) - rows[at / 3][at % 3]).abs() < 1e-4);
    let ends = [0.0, 1.0].map(|luma| from_fn(|row| (rows[row][3] + rises[row] * luma) / (1.0 - kept)));
    let is_within = ends.as_flattened().iter().chain([&kept]).all(|part| (-1e-3..=1.001).contains(part));
    (fits && is_within).then_some(Wrap::Tint(ends.map(|end| end.map(|part| part.clamp(0.0, 1.0))), 1.0 - kept))
}

fn changed(color: Color, rows: &Rows) -> Color {
    let [r, g, b, alpha] = color.components;
    let [r, g, b] = rows.map(|row| (row[0] * r + row[1] * g + row[2] * b + row[3]).clamp(0.0, 1.0));
    Color::new([r, g, b, alpha])
}

fn with_stops(gradient: &(Gradient, kurbo::Affine), stops: &[ColorStop]) -> Brush {
    Brush::Gradient(Arc::new((gradient.0.clone().with_stops(stops), gradient.1)))
}

fn changed_brush(brush: &Brush, rows: &Rows) -> Brush {
    let gradient = match brush {
        Brush::Solid(color) => return Brush::Solid(changed(*color, rows)),
        Brush::Gradient(gradient) => gradient,
    };
    let between = gradient.0.stops.windows(2).flat_map(|pair| {
        let [from, to] = [pair[0], pair[1]].map(|stop| (f64::from(stop.offset), stop.color.to_alpha_color::<Srgb>()));
        let steps = if from.1 == to.1 { 1 } else { STEPS };
        (0..steps).map(move |step| from.lerp(to, f64::from(step) / f64::from(steps)))
    });
    let last = gradient.0.stops.last().map(|stop| (f64::from(stop.offset), stop.color.to_alpha_color()));
    let stops = between.chain(last).map(|(offset, color)| ColorStop::from((offset as f32, changed(color, rows))));
    with_stops(gradient, &stops.collect::<Vec<_>>())
}

/// A brush that is opaque somewhere, and the opacity that makes it the one given.
pub(super) fn split_opacity(brush: &Brush) -> (Brush, f64) {
    match brush {
        Brush::Solid(color) => (Brush::Solid(color.with_alpha(1.0)), color.components[3].into()),
        Brush::Gradient(gradient) => {
            let most = gradient.0.stops.iter().map(|stop| stop.color.components[3]).fold(1e-6, f32::max);
            let stops = gradient.0.stops.iter().map(|stop| stop.with_alpha(stop.color.components[3] / most));
            (with_stops(gradient, &stops.collect::<Vec<_>>()), most.into())
        }
    }
}

pub(super) fn recolored(lowering: &mut Lowering<'_>, mut shot: Shot, rows: &Rows) -> Shot {
    let each = |lowering: &mut Lowering<'_>, shots: Vec<Shot>| -> Vec<Shot> {
        shots.into_iter().map(|shot| recolored(lowering, shot, rows)).collect()
    };
    // Where a tint is all that shows, only the tint changes. Else the change goes under it too, which is near enough.
    let mut is_covered = false;
    for wrap in shot.wraps.iter_mut().rev() {
        match wrap {
            Wrap::Shadow(.., color) if !is_covered => *color = changed(*color, rows),
            Wrap::Tint(ends, amount) if !is_covered => {
                let change = |[r, g, b]: [f64; 3]| changed(Color::new([r, g, b, 1.0].map(|part| part as f32)), rows);
                *ends = ends.map(|end| from_fn(|part| change(end).components[part].into()));
                is_covered = *amount > 0.999;
            }
            _ => {}
        }
    }
    shot.what = match shot.what {
        what if is_covered => what,
        What::Element(places, matrix, shots) => What::Element(places, matrix, each(lowering, shots)),
        What::Body(local, shots) => What::Body(local, each(lowering, shots)),
        What::List(key, shots) => What::List(key, each(lowering, shots)),
        What::Tiles(tile, shots) => What::Tiles(tile, each(lowering, shots)),
        What::Drawing(sketch) => {
            let shots = lowering.shots(&sketch.ops, None);
            What::List(0, each(lowering, shots))
        }
        What::Vector(figure, matrix, mut coat) => {
            coat.brush = changed_brush(&coat.brush, rows);
            What::Vector(figure, matrix, coat)
        }
        What::Picture(mut picture) => {
            picture.changes.push(*rows);
            What::Picture(picture)
        }
        What::Played(..) => What::Unfit(Unfit::Played),
        unfit @ What::Unfit(_) => unfit,
    };
    shot
}
