//! What is done to a layer's picture: clips, masks, mattes and effects.

use std::mem::discriminant;

use document::{Json, model::MaskMode, value::Lerp};
use frame::MatteMode;
use kurbo::{Affine, BezPath, Rect, Shape, Vec2};
use serde_json::json;

use super::{
    build::{Builder, Scope, Seen},
    clock::Run,
    contour::{self, Contour},
    curve::{Curve, Series},
    layer::{Content, Layer, Mask},
    paint::{PERCENT, SHADE},
    shot::{Shot, Wrap, extent, union},
    transform::{Transform, zoom},
};
use crate::import::object;

/// A blur's standard deviation for each unit of what Lottie calls its size.
const SIGMA: f64 = 0.3;

/// One wrap at each frame that has it, with a box around what it is done to.
type Column<'a> = Series<(Option<&'a Wrap>, Rect)>;

/// A frame, and its matte if it has one.
type Stencil<'a> = (f64, &'a [Shot], Option<MatteMode>);

/// The wraps of some frames, lined up. Each frame has its own in their order, with gaps where it has none.
fn columns<'a>(seen: &Seen<'a>) -> Vec<Vec<Option<&'a Wrap>>> {
    let mut kinds = Vec::new();
    for (_, shot) in seen {
        let mut next = 0;
        for kind in shot.wraps.iter().map(discriminant) {
            let found = kinds[next..].iter().position(|own| *own == kind);
            kinds.splice(next..next, found.is_none().then_some(kind));
            next += found.unwrap_or_default() + 1;
        }
    }
    let mut rows: Vec<_> = seen.iter().map(|(_, shot)| shot.wraps.iter().peekable()).collect();
    let column = |kind| rows.iter_mut().map(|row| row.next_if(|wrap| discriminant(*wrap) == kind)).collect();
    kinds.into_iter().map(column).collect()
}

/// For each frame, the latest of some values, or before that the first.
fn nearest<'a, T>(column: &Column<'a>, pick: impl Fn(&'a Wrap) -> Option<T>) -> Vec<(f64, T, bool)> {
    let mut last = column.values().find_map(|(wrap, _)| *wrap);
    let value = |(frame, (wrap, _)): &(f64, (Option<&'a Wrap>, Rect))| {
        last = wrap.or(last);
        Some((*frame, pick(last?)?, wrap.is_some()))
    };
    column.samples.iter().filter_map(value).collect()
}

impl Builder<'_> {
    /// The layers that `content` makes, with a track's wraps around them, and a box around the result.
    pub(super) fn wrapped(
        &mut self,
        seen: &Seen<'_>,
        scope: Scope,
        content: impl FnOnce(&mut Self, Scope) -> Vec<Layer>,
    ) -> (Vec<Layer>, Rect) {
        let mut layers = content(self, scope);
        let mut boxes: Vec<_> = seen.iter().map(|(_, shot)| shot.bounds).collect();
        for wraps in columns(seen) {
            let column: Column<'_> =
                seen.iter().zip(wraps).zip(&boxes).map(|(((frame, _), wrap), rect)| (*frame, (wrap, *rect))).collect();
            let before = union(boxes);
            boxes = column.values().map(|(wrap, rect)| wrap.map_or(*rect, |wrap| wrap.bounds(*rect))).collect();
            let Some(first) = column.values().find_map(|(wrap, _)| *wrap).filter(|_| !layers.is_empty()) else {
                continue;
            };
            layers = match first {
                Wrap::Clip(_) => clipped(layers, &column, before, scope),
                Wrap::Move(_) => {
                    let own = |wrap: Option<&Wrap>| {
                        if let Some(Wrap::Move(matrix)) = wrap { *matrix } else { Affine::IDENTITY }
                    };
                    let matrices: Vec<_> =
                        column.samples.iter().map(|(frame, (wrap, _))| (*frame, own(*wrap))).collect();
                    let inner = scope.zoomed(matrices.iter().map(|(_, matrix)| zoom(*matrix).max(1.0)));
                    let (transform, is_shared) =
                        (Transform::from_matrices(&matrices, inner.leeway(before), true), layers.len() > 1);
                    layers.iter_mut().for_each(|layer| layer.carry(&transform, is_shared));
                    layers
                }
                Wrap::Matte(..) => self.matted(layers, &column, before, scope),
                _ => {
                    let bounds = before.union(union(boxes.iter().copied()));
                    let layer = if layers.len() == 1 { layers.remove(0) } else { Layer::nest(layers, before) };
                    vec![layer.with_effects(effects(first, &column, scope.tolerance), bounds)]
                }
            };
        }
        (layers, union(boxes))
    }

    /// A layer for each stretch of time that has a matte or lacks one. They share a composition.
    fn matted<'a>(&mut self, layers: Vec<Layer>, column: &Column<'a>, bounds: Rect, scope: Scope) -> Vec<Layer> {
        let stencil = |(frame, (wrap, _)): &(f64, (Option<&'a Wrap>, Rect))| match *wrap {
            Some(Wrap::Matte(shots, mode)) => (*frame, &shots[..], Some(*mode)),
            _ => (*frame, &[][..], None),
        };
        let stencils: Vec<_> = column.samples.iter().map(stencil).collect();
        let stretches: Vec<_> = stencils.chunk_by(|a, b| a.2 == b.2).collect();
        let mut whole = Layer::single(layers, bounds);
        if stretches.len() > 1 && matches!(whole.content, Content::Shapes(_)) {
            whole = Layer::nest(vec![whole], bounds);
        }
        let piece = |(at, stretch): (usize, &&[Stencil<'_>])| {
            let start = if at == 0 { whole.range[0] } else { stretch[0].0.max(whole.range[0]) };
            let end = stretches.get(at + 1).map_or(whole.range[1], |next| next[0].0.min(whole.range[1]));
            let layer = (start < end).then(|| Layer { range: [start, end], ..whole.clone() })?;
            let Some(mode) = stretch[0].2 else { return Some(layer) };
            let frames: Vec<_> = stretch.iter().map(|(frame, shots, _)| (*frame, *shots)).collect();
            let around = union(frames.iter().map(|(_, shots)| extent(shots)));
            match self.layers(&frames, Scope { range: layer.range, ..scope }) {
                none if none.is_empty() => mode.invert.then_some(layer),
                matte => Some(layer.matted(Layer::single(matte, around), mode, [bounds, around])),
            }
        };
        stretches.iter().enumerate().filter_map(piece).collect()
    }
}

fn clipped(layers: Vec<Layer>, column: &Column<'_>, bounds: Rect, scope: Scope) -> Vec<Layer> {
    let wide = bounds.inflate(8.0, 8.0).expand();
    let clips = nearest(column, |wrap| if let Wrap::Clip(path) = wrap { Some(&**path) } else { None });
    let mut cuts = false;
    let path = |((frame, path, is_own), inner): ((f64, &BezPath, bool), Rect)| {
        let holds =
            |rect: Rect| inner.area() <= 0.0 || rect.inflate(scope.tolerance, scope.tolerance).contains_rect(inner);
        let is_idle = contour::as_rect(path).is_some_and(holds);
        cuts |= is_own && !is_idle;
        (frame, if is_own || is_idle { contour::within(path, wide) } else { wide.to_path(0.0) })
    };
    let paths: Vec<_> = clips.into_iter().zip(column.values().map(|(_, inner)| *inner)).map(path).collect();
    let outlines: Series<_> = paths.iter().map(|(frame, path)| (*frame, Contour::joined(path))).collect();
    let path = contour::curve(&outlines, scope.tolerance, |contour| Some(contour));
    let frame = path.constant().and(contour::as_rect(&paths[0].1)).filter(is_whole);
    let is_composition = matches!(&layers[..], [Layer { content: Content::Composition(_), .. }]);
    // The edge of a composition that is there anyway is kept where it was, so that its uses come out alike.
    if !(cuts || is_composition && frame.is_some() && layers[0].transform.is_none()) {
        return layers;
    }
    let layer = Layer::single(layers, bounds);
    vec![match frame {
        Some(rect) if !layer.is_shapes() => layer.framed(rect, bounds),
        _ => layer.masked(vec![plain_mask(path)], bounds),
    }]
}

/// Some players take only whole numbers for the size of a composition.
fn is_whole(rect: &Rect) -> bool {
    (rect.size().round() - rect.size()).to_vec2().length() < 0.05 && rect.area() >= 0.9
}

/// A composition of a layer that is cut to a rectangle.
pub(super) fn cut(layer: Layer, rect: Rect, bounds: Rect) -> Layer {
    if is_whole(&rect) {
        return layer.framed(rect, bounds);
    }
    let outline = Series::from_iter([(0.0, Contour::joined(&rect.to_path(0.0)))]);
    Layer::nest(vec![layer.masked(vec![plain_mask(contour::curve(&outline, 0.01, |own| Some(own)))], bounds)], rect)
}

fn plain_mask(path: Curve) -> Mask {
    mask(path, "a", false, &Curve::fixed(&[100.0]), &Curve::fixed(&[0.0]))
}

fn mask(path: Curve, mode: &str, invert: bool, opacity: &Curve, expand: &Curve) -> Mask {
    let keys = object([("mode", mode.into()), ("inv", invert.into()), ("o", opacity.json()), ("x", expand.json())]);
    Mask { path, keys }
}

/// An element's own masks.
pub(super) fn masks(run: &Run<'_>, tolerance: f64) -> Vec<Mask> {
    let one = |(at, own): (usize, &document::model::Mask)| {
        let outlines = run.series(&[&own.d], |now| Contour::joined(&super::items::outline(&own.d, now)));
        let opacity = run.series(&[&own.opacity], |now| [own.opacity.at(&now.clock, |share| share.0) * 100.0]);
        let number = |value: &document::value::Animated<f64>, factor: f64| {
            run.series(&[value], |now| value.get(&now.clock) * factor)
        };
        let opacity = opacity.curve(PERCENT, |percent| *percent);
        // Some players miss an inversion, so it is left out where another mode says the same.
        let (mode, invert) = match (own.mode, at) {
            _ if !own.invert || !opacity.is(&[100.0]) => (own.mode, own.invert),
            (MaskMode::Intersect, _) | (MaskMode::Add, 0) => (MaskMode::Subtract, false),
            (MaskMode::Subtract, 0) => (MaskMode::Add, false),
            (MaskMode::Subtract, _) => (MaskMode::Intersect, false),
            (mode, _) => (mode, true),
        };
        let mut mask = mask(
            contour::curve(&outlines, tolerance, |contour| Some(contour)),
            ["a", "s", "i", "f"][mode as usize],
            invert,
            &opacity,
            &number(&own.expand, 1.0).curve(tolerance, |pixels| [*pixels]),
        );
        let feather = number(&own.blur, FEATHER).curve(tolerance, |pixels| [*pixels; 2]);
        mask.keys.extend((!feather.is(&[0.0; 2])).then(|| ("f".into(), feather.json())));
        mask
    };
    run.node.look.masks.iter().enumerate().map(one).collect()
}

/// A mask's feather for each pixel of its blur's standard deviation.
const FEATHER: f64 = 1.0 / 0.38;

/// An effect with its number and its name in After Effects, and each of its controls' kind and value.
fn effect(kind: u8, name: &str, controls: impl IntoIterator<Item = (u8, Curve)>) -> Json {
    let controls: Json = controls.into_iter().map(|(kind, value)| json!({ "ty": kind, "v": value.json() })).collect();
    json!({ "ty": kind, "nm": name.trim_start_matches("ADBE "), "mn": name, "en": 1, "ef": controls })
}

const SLIDER: u8 = 0;
const COLOR: u8 = 2;
const MENU: u8 = 7;

fn effects(first: &Wrap, column: &Column<'_>, tolerance: f64) -> Vec<Json> {
    // Where it is not there, it stays as it was but has no strength.
    let wraps: Series<_> =
        nearest(column, Some).into_iter().map(|(frame, wrap, is_own)| (frame, (wrap, f64::from(is_own)))).collect();
    match first {
        Wrap::Blur(_) => {
            let sigma = |(wrap, strength): &(&Wrap, f64)| {
                if let Wrap::Blur(sigma) = wrap { *sigma * *strength } else { Vec2::ZERO }
            };
            let blur = |way: f64, part: fn(Vec2) -> f64| {
                let size = wraps.curve(tolerance.max(0.1), |wrap| [part(sigma(wrap)) / SIGMA]);
                let controls = [(SLIDER, size.clone()), (MENU, Curve::fixed(&[way])), (MENU, Curve::fixed(&[0.0]))];
                (!size.is(&[0.0])).then(|| effect(29, "ADBE Gaussian Blur 2", controls))
            };
            let is_round = wraps.values().map(sigma).all(|sigma| (sigma.x - sigma.y).abs() < 0.01);
            let blurs = if is_round {
                [blur(1.0, |sigma| sigma.x), None]
            } else {
                [blur(2.0, |sigma| sigma.x), blur(3.0, |sigma| sigma.y)]
            };
            blurs.into_iter().flatten().collect()
        }
        Wrap::Tint(..) => {
            let tint = |(wrap, strength): &(&Wrap, f64)| match wrap {
                Wrap::Tint(ends, amount) => (ends.map(|[r, g, b]| [r, g, b, 1.0]), amount * strength),
                _ => Default::default(),
            };
            let end = |at: usize| (COLOR, wraps.curve(SHADE, |wrap| tint(wrap).0[at]));
            vec![effect(
                20,
                "ADBE Tint",
                [end(0), end(1), (SLIDER, wraps.curve(PERCENT, |wrap| [tint(wrap).1 * 100.0]))],
            )]
        }
        _ => {
            // Its direction goes clockwise from the top, and on past a whole turn.
            let mut degrees = 180.0;
            let shadows = wraps.samples.iter().filter_map(|(frame, (wrap, strength))| {
                let Wrap::Shadow(offset, sigma, color) = wrap else { return None };
                let turn = (offset.turn_90().angle().to_degrees() - degrees + 180.0).rem_euclid(360.0) - 180.0;
                degrees += if offset.length() > 1e-6 { turn } else { 0.0 };
                let [r, g, b, alpha] = color.components.map(f64::from);
                Some((
                    *frame,
                    ([r, g, b, 1.0], [0.0.lerp(255.0, alpha * strength), degrees, offset.length(), sigma / SIGMA]),
                ))
            });
            let shadows: Series<_> = shadows.collect();
            let slider = |at: usize, tolerance| (SLIDER, shadows.curve(tolerance, |(_, numbers)| [numbers[at]]));
            let color = (COLOR, shadows.curve(SHADE, |(color, _)| *color));
            let controls = [
                color,
                slider(0, 0.5),
                slider(1, 0.2),
                slider(2, tolerance),
                slider(3, 0.2),
                (MENU, Curve::fixed(&[0.0])),
            ];
            vec![effect(25, "ADBE Drop Shadow", controls)]
        }
    }
}
