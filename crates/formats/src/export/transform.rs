//! Transforms in their parts: the document's own where they make up the matrix, and else worked out from it.

use std::f64::consts::{PI, TAU};

use document::{Object, model, value::Pivot};
use kurbo::{Affine, Point, Rect, Vec2};
use scene::{Scene, bake::Place};
use serde_json::json;

use super::{
    clock::{Keyed, Now, Run},
    curve::{Curve, Series, distance},
};
use crate::import::object;

/// A transform at one moment. Angles are in radians.
#[derive(Debug, Clone, Copy)]
pub(super) struct Parts {
    pub(super) anchor: Vec2,
    pub(super) position: Vec2,
    pub(super) scale: Vec2,
    pub(super) rotation: f64,
    skew: f64,
    axis: f64,
}

impl Parts {
    pub(super) const REST: Self = Self {
        anchor: Vec2::ZERO,
        position: Vec2::ZERO,
        scale: Vec2::new(1.0, 1.0),
        rotation: 0.0,
        skew: 0.0,
        axis: 0.0,
    };

    /// The keys of a transform but for its pivot, and the values that they are.
    pub(super) fn written(keys: &model::Transform, now: &Now<'_>) -> Self {
        let [rotation, skew, axis] = [&keys.rotation, &keys.skew, &keys.skew_axis]
            .map(|degrees| degrees.as_ref().map_or(0.0, |degrees| degrees.get(&now.clock).to_radians()));
        let position = keys.translate.as_ref().map_or(Vec2::ZERO, |shift| now.point(shift));
        let scale = keys.scale.as_ref().map_or(Self::REST.scale, |scale| scale.at(&now.clock, |scale| scale.0));
        Self { anchor: Vec2::ZERO, position, scale, rotation, skew, axis }
    }

    pub(super) fn keys(keys: &model::Transform) -> Vec<&dyn Keyed> {
        vec![&keys.translate, &keys.rotation, &keys.scale, &keys.skew, &keys.skew_axis, &keys.pivot]
    }

    /// Players disagree about a skew's axis.
    fn is_agreed(&self) -> bool {
        self.axis == 0.0 || self.skew == 0.0
    }

    pub(super) fn linear(&self) -> Affine {
        let slant = Affine::rotate(self.axis) * Affine::skew(self.skew.tan(), 0.0) * Affine::rotate(-self.axis);
        Affine::rotate(self.rotation) * slant * Affine::scale_non_uniform(self.scale.x, self.scale.y)
    }

    /// The parts of a matrix that are nearest to `self`, so that a turn goes on past a half and a flip through nothing.
    fn next(self, matrix: Affine) -> Self {
        let [a, b, c, d, ..] = matrix.as_coeffs();
        let (across, down) = (Vec2::new(a, b), Vec2::new(c, d));
        let lead = [across, -down.turn_90()].into_iter().find(|way| way.length() > 1e-9);
        let turn = lead.map_or(0.0, |way| (way.angle() - self.rotation + PI).rem_euclid(TAU) - PI);
        let rotation = self.rotation + turn - if turn.abs() > PI * 0.75 { PI.copysign(turn) } else { 0.0 };
        let way = Vec2::from_angle(rotation);
        let scale = Vec2::new(across.dot(way), way.cross(down));
        let skew = if scale.y.abs() > 1e-9 { (down.dot(way) / scale.y).atan() } else { self.skew };
        Self { scale, rotation, skew, axis: 0.0, ..self }
    }
}

/// A pivot's point, unless it is the anchor.
pub(super) fn pivot(pivot: &Option<document::value::Animated<Pivot>>, now: &Now<'_>) -> Option<Vec2> {
    let resolve = |pivot: &Pivot| if let Pivot::At(at) = pivot { at.resolve(now.size, now.em) } else { Vec2::ZERO };
    Some(pivot.as_ref().filter(|pivot| pivot.first() != Some(&Pivot::Anchor))?.at(&now.clock, resolve))
}

/// How exactly a transform must be followed.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    /// In the space that it leads to.
    pub(super) tolerance: f64,
    /// A box around what it moves.
    pub(super) bounds: Rect,
}

#[derive(Debug, Clone)]
pub(super) struct Transform {
    pub(super) name: Option<String>,
    pub(super) anchor: Curve,
    /// One curve of points, or one for each axis, which only a layer can have.
    position: Vec<Curve>,
    scale: Curve,
    rotation: Curve,
    skew: Option<Curve>,
}

impl Default for Transform {
    fn default() -> Self {
        Self {
            name: None,
            anchor: Curve::fixed(&[0.0; 2]),
            position: vec![Curve::fixed(&[0.0; 2])],
            scale: Curve::fixed(&[100.0; 2]),
            rotation: Curve::fixed(&[0.0]),
            skew: None,
        }
    }
}

/// The most that a matrix enlarges a length.
pub(super) fn zoom(matrix: Affine) -> f64 {
    let [a, b, c, d, ..] = matrix.as_coeffs();
    Some(a.hypot(b).max(c.hypot(d))).filter(|zoom| zoom.is_finite()).unwrap_or_default()
}

impl Transform {
    fn new(parts: &Series<Parts>, Leeway { tolerance, bounds }: Leeway, may_split: bool) -> Self {
        let zoom = parts.values().map(|parts| zoom(parts.linear())).fold(1e-3, f64::max);
        let reach =
            (bounds.center().to_vec2() - parts.first().anchor).length() + bounds.size().to_vec2().length() / 2.0;
        let share = (tolerance / reach.max(1.0)).min(0.002);
        let angle =
            |part: fn(&Parts) -> f64| parts.motion((share / zoom).to_degrees(), |parts| [part(parts).to_degrees()]);
        let mut position = vec![parts.motion(tolerance, |parts| [parts.position.x, parts.position.y])];
        if may_split && position[0].key_count() > 2 {
            let axes = [
                parts.motion(tolerance, |parts| [parts.position.x]),
                parts.motion(tolerance, |parts| [parts.position.y]),
            ];
            if axes[0].key_count() + axes[1].key_count() < position[0].key_count() {
                position = axes.into();
            }
        }
        let skew = angle(|parts| -parts.skew);
        Self {
            name: None,
            anchor: parts.motion(tolerance / zoom, |parts| [parts.anchor.x, parts.anchor.y]),
            position,
            scale: parts.motion(share * 100.0, |parts| [parts.scale.x * 100.0, parts.scale.y * 100.0]),
            rotation: angle(|parts| parts.rotation),
            skew: Some(skew).filter(|skew| !skew.is(&[0.0])),
        }
    }

    /// That of a group of shapes.
    pub(super) fn of_parts(parts: Series<Parts>, leeway: Leeway) -> Self {
        if parts.values().all(Parts::is_agreed) {
            return Self::new(&parts, leeway, false);
        }
        let matrix = |parts: &Parts| parts.linear().pre_translate(-parts.anchor).then_translate(parts.position);
        let matrices: Vec<_> = parts.samples.iter().map(|(frame, parts)| (*frame, matrix(parts))).collect();
        Self::from_matrices(&matrices, leeway, false)
    }

    pub(super) fn from_matrices(matrices: &[(f64, Affine)], leeway: Leeway, may_split: bool) -> Self {
        Self::new(&taken_apart(matrices, leeway.bounds.center(), leeway.tolerance), leeway, may_split)
    }

    /// That of an element, which must have at least one place.
    pub(super) fn of(scene: &Scene, places: &[(f64, Place)], leeway: Leeway) -> Self {
        let run = Run::new(scene, places.iter().map(|(frame, place)| (*frame, place.local)));
        let (keys, placement) = (&run.node.transform, &run.node.placement);
        let written = |now: &Now<'_>| {
            let mut parts = Parts::written(keys, now);
            let [x, y] = [&placement.x, &placement.y].map(|at| at.as_ref().map_or(0.0, |at| now.length(at, 0.0)));
            parts.position += Vec2::new(x, y);
            parts.anchor =
                pivot(&keys.pivot, now).or(keys.pivot.as_ref().and(pivot(&placement.anchor, now))).unwrap_or_default();
            parts
        };
        let own = places.iter().zip(&run.frames).map(|((frame, place), (_, now))| {
            // Presets turn a text about its words, but its own keys turn it about its box.
            let pivot = if keys.pivot.is_some() { place.pivot } else { now.size.to_rect().center() };
            let parts = Parts { anchor: pivot.to_vec2(), position: (place.matrix * pivot).to_vec2(), ..written(now) };
            let is_own = distance(&parts.linear().as_coeffs()[..4], &place.matrix.as_coeffs()[..4]) < 1e-6;
            (is_own && parts.is_agreed()).then_some((*frame, parts))
        });
        let mut parts = own.collect::<Option<Series<_>>>().unwrap_or_else(|| {
            let matrices: Vec<_> = places.iter().map(|(frame, place)| (*frame, place.matrix)).collect();
            taken_apart(&matrices, places[0].1.pivot, leeway.tolerance)
        });
        // Layout adds to what is written, and the keyframes are of use if it always adds the same.
        let (first, bare) = (*parts.first(), written(&run.frames[0].1));
        let all = [Parts::keys(keys), vec![&placement.x, &placement.y, &placement.anchor]].concat();
        parts.hints = run.hints(&all, |now| {
            let own = written(now);
            Parts {
                anchor: own.anchor + first.anchor - bare.anchor,
                position: own.position + first.position - bare.position,
                ..own
            }
        });
        Self { name: super::name(run.node), ..Self::new(&parts, leeway, true) }
    }

    /// How far it moves things, if it does nothing else and never changes.
    pub(super) fn as_shift(&self) -> Option<Vec2> {
        let is_plain = self.scale.is(&[100.0; 2]) && self.rotation.is(&[0.0]) && self.skew.is_none();
        match (self.anchor.constant()?, self.position[0].constant()?) {
            ([ax, ay], [x, y]) if is_plain => Some(Vec2::new(x - ax, y - ay)),
            _ => None,
        }
    }

    pub(super) fn shift(&mut self, by: Vec2) {
        match &mut self.position[..] {
            [x, y] => [(x, by.x), (y, by.y)].into_iter().for_each(|(axis, by)| axis.shift(&[by], 1)),
            joined => joined[0].shift(&[by.x, by.y], 2),
        }
    }

    pub(super) fn is_split(&self) -> bool {
        self.position.len() > 1
    }

    /// Every part is written, since some players have no defaults for them.
    pub(super) fn json(&self, opacity: Option<&Curve>) -> Object {
        let position = match &self.position[..] {
            [x, y] => json!({ "s": true, "x": x.json(), "y": y.json() }),
            joined => joined[0].json(),
        };
        object([
            ("a", self.anchor.json()),
            ("p", position),
            ("s", self.scale.json()),
            ("r", self.rotation.json()),
            ("o", opacity.unwrap_or(&Curve::fixed(&[100.0])).json()),
            ("sk", self.skew.as_ref().map(Curve::json).into()),
            ("sa", self.skew.as_ref().map(|_| Curve::fixed(&[0.0]).json()).into()),
        ])
    }
}

/// The parts of each matrix, about the point that stays still if there is one, and else about `usual`.
fn taken_apart(matrices: &[(f64, Affine)], usual: Point, tolerance: f64) -> Series<Parts> {
    let anchor = still_point(matrices, usual, tolerance).unwrap_or(usual);
    // What starts from no size has the angle that it is first seen at.
    let seen = matrices.iter().find(|(_, matrix)| zoom(*matrix) > 1e-9);
    let mut last = seen.map_or(Parts::REST, |(_, matrix)| Parts::REST.next(*matrix));
    let parts = |(frame, matrix): &(f64, Affine)| {
        last = Parts { anchor: anchor.to_vec2(), position: (*matrix * anchor).to_vec2(), ..last.next(*matrix) };
        (*frame, last)
    };
    matrices.iter().map(parts).collect()
}

/// Least squares, with a faint pull towards `usual` for the ways in which nothing turns or grows.
fn still_point(matrices: &[(f64, Affine)], usual: Point, tolerance: f64) -> Option<Point> {
    let first = matrices[0].1;
    let (mut xx, mut xy, mut yy, mut pull) = (1e-9, 0.0, 1e-9, Vec2::ZERO);
    for (_, matrix) in matrices {
        let [a, b, c, d, ..] =
            std::array::from_fn::<_, 6, _>(|part| matrix.as_coeffs()[part] - first.as_coeffs()[part]);
        let (across, down, moved) = (Vec2::new(a, b), Vec2::new(c, d), *matrix * usual - first * usual);
        (xx, xy, yy) = (xx + across.hypot2(), xy + across.dot(down), yy + down.hypot2());
        pull -= Vec2::new(across.dot(moved), down.dot(moved));
    }
    let point = usual + Vec2::new(pull.x * yy - pull.y * xy, pull.y * xx - pull.x * xy) / (xx * yy - xy * xy);
    let is_still = matrices.iter().all(|(_, matrix)| (*matrix * point).distance(first * point) <= tolerance / 2.0);
    (is_still && point.distance(usual) < 1e4).then_some(point)
}
