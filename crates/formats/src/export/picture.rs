//! Layers of pixels: images, emoji and conic gradients.

use std::rc::Rc;

use frame::{Effect, Frame, Kind, Op};
use kurbo::{Affine, Size};

use super::{
    Unfit,
    build::{Builder, Scope, Seen},
    color::Rows,
    curve::{Series, distance},
    fit::progress,
    layer::{Content, Layer},
    paint::PERCENT,
    shot::What,
    transform::{Transform, zoom},
};

/// More than this would be footage in all but name.
pub(super) const MOST: usize = 300;
/// The longest side of a picture that is painted from vectors.
const LONGEST: f64 = 2048.0;
/// One picture fades into another only while a change of colour goes no further than this, since colours clip ...
const STEP: f64 = 0.2;
/// ... and strays no further than this from the straight way.
const STRAY: f64 = 0.01;

/// What has to be pixels.
#[derive(Debug, Clone)]
pub(super) struct Picture {
    pub(super) ops: Rc<[Op]>,
    /// The changes of colour that are made to it, in order.
    pub(super) changes: Vec<Rows>,
    pub(super) matrix: Affine,
}

impl Picture {
    pub(super) fn what(op: Option<Op>, matrix: Affine) -> What {
        What::Picture(Self { ops: op.into_iter().collect(), changes: Vec::new(), matrix })
    }

    fn frame(&self, size: Size, matrix: Affine) -> Frame {
        let placed = self.ops.iter().filter_map(|op| match op.kind() {
            Kind::Image { source, crop, transform } => Op::image(*source, *crop, matrix * *transform),
            Kind::Vector { geometry, transform, style, brush } => {
                Op::vector(geometry.clone(), matrix * *transform, style.clone(), brush.clone())
            }
            Kind::Group { .. } => None,
        });
        let ops = self.changes.iter().fold(placed.collect(), |ops, rows| Op::apply(ops, Effect::Recolor(*rows)));
        Frame::new(size.width as u32, size.height as u32, ops)
    }
}

/// The samples to paint, between which the others are a fade.
fn knots(colors: &[Vec<f64>]) -> Vec<usize> {
    let mut knots = vec![0];
    while let Some(&from) =
        knots.last().filter(|from| colors[**from..].iter().any(|own| distance(own, &colors[**from]) > STRAY))
    {
        let is_fade = |to: &usize| {
            let is_between = |own: &Vec<f64>| {
                progress(&colors[from], &colors[*to], own, STRAY).is_some_and(|u| (-0.01..1.01).contains(&u))
            };
            distance(&colors[from], &colors[*to]) <= STEP && colors[from..*to].iter().all(is_between)
        };
        knots.push((from + 2..colors.len()).take_while(is_fade).last().unwrap_or(from + 1));
    }
    knots
}

impl Builder<'_> {
    pub(super) fn picture(&mut self, seen: &Seen<'_>, scope: Scope) -> Vec<Layer> {
        let own = |(frame, shot): &(f64, &'_ super::shot::Shot)| match &shot.what {
            What::Picture(picture) => Some((*frame, picture.clone())),
            _ => None,
        };
        let pictures: Series<Picture> = seen.iter().filter_map(own).collect();
        let (ops, samples) = (&pictures.first().ops, &pictures.samples);
        let bounds = Op::union(ops);
        // Half as fine again as it is seen on the usual screen, in steps, and a file no finer than it is.
        let needed = Scope::TOLERANCE / scope.zoomed(pictures.values().map(|own| zoom(own.matrix))).tolerance;
        let is_file = ops.iter().any(|op| matches!(op.kind(), Kind::Image { .. }));
        let finest = if is_file { 1.0 } else { LONGEST / bounds.size().max_side() };
        let size = (bounds.size() * (needed * 1.5).log2().ceil().exp2().min(finest)).ceil();
        let to_pixels = Affine::scale_non_uniform(size.width / bounds.width(), size.height / bounds.height())
            .pre_translate(-bounds.origin().to_vec2());
        if !to_pixels.is_finite() {
            return Vec::new();
        }
        let matrices: Vec<_> = samples.iter().map(|(frame, own)| (*frame, own.matrix * to_pixels.inverse())).collect();
        let transform = Transform::from_matrices(&matrices, scope.leeway(size.to_rect()), true);

        let numbers =
            |own: &Picture| own.changes.as_flattened().as_flattened().iter().copied().map(f64::from).collect();
        let colors: Vec<Vec<f64>> = pictures.values().map(numbers).collect();
        let (knots, mut layers) = (knots(&colors), Vec::new());
        for (place, at) in knots.iter().copied().enumerate() {
            let Some(number) = self.number(samples[at].1.frame(size, to_pixels)) else {
                return self.refuse(scope, Unfit::Pictures);
            };
            let before = place.checked_sub(1).map(|place| knots[place]);
            let [start, end] = [before, knots.get(place + 1).copied()].map(|knot| knot.map(|at| samples[at].0));
            let mut layer =
                Layer::new(Content::Picture(number), [start.unwrap_or(scope.range[0]), end.unwrap_or(scope.range[1])]);
            layer.opacity = before.map(|before| {
                let share = |own: usize| progress(&colors[before], &colors[at], &colors[own], STRAY).unwrap_or(1.0);
                let shares: Series<_> = (before..=at).map(|own| (samples[own].0, share(own))).collect();
                shares.curve(PERCENT, |share| [share.clamp(0.0, 1.0) * 100.0])
            });
            layer.carry(&transform, knots.len() > 1);
            layers.push(layer);
        }
        layers
    }

    /// The number of a picture, unless there are too many.
    fn number(&mut self, picture: Frame) -> Option<usize> {
        let known = self.pictures.iter().position(|known| known.hash() == picture.hash());
        known.or_else(|| {
            (self.pictures.len() < MOST).then(|| self.pictures.push(picture))?;
            Some(self.pictures.len() - 1)
        })
    }
}
