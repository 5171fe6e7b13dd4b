//! Values at each step as keyframes: the file's own wherever they say the same, and few fitted ones between.

use document::{Json, Object};
use kurbo::Affine;
use serde_json::json;

use super::{
    keys::{Property, node},
    stage::{Stage, Steps, Stretch},
    timeline::progress,
};
use crate::{
    export::{
        curve::{Key, Way, distance},
        fit,
    },
    import::{number, object},
    vector::Parts,
};

/// The most steps that are fitted at once, and about the work of fitting one keyframe.
const PIECE: usize = 2000;
const FITTING: usize = 1000;
/// Nothing that is seen is larger.
const FAR: f64 = 1e6;
/// How far a baked rotation may be off, in degrees, and a scale or an opacity.
const DEGREES: f64 = 0.02;
pub(super) const SHARE: f64 = 1e-3;

/// What a value depends on.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) varies: bool,
    stretches: Vec<Stretch>,
}

impl Sources {
    pub(super) fn and(mut self, other: Self) -> Self {
        self.stretches.extend(other.stretches);
        Self { varies: self.varies || other.varies, ..self }
    }
}

/// The decimal places that keep a number well within a tolerance.
pub(super) fn digits(tolerance: f64) -> i32 {
    (1.0 - tolerance.log10()).round().clamp(0.0, 8.0) as i32
}

pub(super) fn unless(value: Json, usual: impl Into<Json>) -> Json {
    if value == usual.into() { Json::Null } else { value }
}

type Samples = [(f64, Vec<f64>)];

fn follows(samples: &Samples, Stretch { from, to, way }: Stretch, tolerance: f64) -> bool {
    let (first, last) = (&samples[from].1, &samples[to].1);
    let passes = |step: usize| {
        let (share, value) = (progress(way, (step - from) as f64 / (to - from) as f64), &samples[step].1);
        let mut parts = first.iter().zip(last).zip(value);
        value.len() == first.len() && parts.all(|((a, b), value)| (a + (b - a) * share - value).abs() <= tolerance)
    };
    first != last
        && (way == Way::Hold || first.len() == last.len())
        && passes(from.midpoint(to))
        && (from..to).all(passes)
}

fn keys(samples: &Samples, mut stretches: &[Stretch], tolerance: f64, steps: &Steps) -> Vec<Key> {
    let (mut keys, mut done) = (Vec::new(), 0);
    let baked = |from: usize, to: usize| {
        let pieces =
            (from..to).step_by(PIECE).map(move |start| (start, to.min(start + PIECE))).take_while(|_| steps.afford(0));
        pieces.flat_map(|(start, end)| {
            let mut keys = fit::keys(&samples[start..=end], tolerance);
            steps.afford(keys.len() * FITTING);
            keys.retain(|key| key.frame < end as f64);
            keys
        })
    };
    while let Some(stretch) = stretches.split_off_first() {
        if stretch.from >= done
            && steps.afford((stretch.to - stretch.from) / 8)
            && follows(samples, *stretch, tolerance)
        {
            keys.extend(baked(done, stretch.from));
            keys.push(Key { frame: stretch.from as f64, value: samples[stretch.from].1.clone(), way: stretch.way });
            done = stretch.to;
        }
    }
    let (frame, value) = samples[samples.len() - 1].clone();
    keys.extend(baked(done, samples.len() - 1).chain([Key { frame, value, way: Way::Hold }]));
    // A value holds before its first key and after its last anyway.
    let is_same = |a: &Key, b: &Key| distance(&a.value, &b.value) <= tolerance * 0.01;
    keys.dedup_by(|next, last| last.way == Way::Hold && next.way == Way::Hold && is_same(last, next));
    if let [first, second, ..] = &keys[..]
        && first.way == Way::Hold
        && is_same(first, second)
    {
        keys.remove(0);
    }
    keys
}

impl Stage<'_> {
    /// Any property of some objects.
    pub(super) fn any_of(&self, objects: impl IntoIterator<Item = usize>) -> Sources {
        let mut objects: Vec<_> = objects.into_iter().filter(|object| self.moves(*object)).collect();
        objects.sort_unstable();
        objects.dedup();
        let columns = objects.iter().flat_map(|object| &self.columns[*object]);
        Sources {
            varies: !objects.is_empty(),
            stretches: columns.flat_map(|column| &column.stretches).copied().collect(),
        }
    }

    pub(super) fn of(&self, properties: impl IntoIterator<Item = (usize, Property)>) -> Sources {
        let varying = properties.into_iter().filter(|(object, property)| self.varies(*object, *property));
        let columns =
            varying.flat_map(|(object, property)| self.columns[object].iter().find(|column| column.key == property.0));
        columns.fold(Sources::default(), |all, column| {
            all.and(Sources { varies: true, stretches: column.stretches.clone() })
        })
    }

    /// A constant or keyframes. `sample` gives the numbers at each step in turn, and `write` makes a value of them.
    pub(super) fn keyed(
        &self,
        Sources { varies, mut stretches }: Sources,
        tolerance: f64,
        mut sample: impl FnMut(usize) -> Vec<f64>,
        write: impl Fn(&[f64]) -> Json,
    ) -> Json {
        let mut samples = vec![(0.0, sample(0))];
        if self.steps.afford(samples[0].1.len() * 10 + stretches.len())
            && varies
            && self.steps.afford((samples[0].1.len() * 2 + 8) * self.steps.count)
        {
            samples.extend(
                (1..self.steps.count).take_while(|_| self.steps.afford(0)).map(|step| (step as f64, sample(step))),
            );
        }
        // The import is refused once it is past its work.
        if !self.steps.afford(0) {
            samples.truncate(1);
        }
        // Within what has shrunk to nothing there is no telling where things are, and no need.
        let is_sound = |value: &[f64]| value.iter().all(|part| part.abs() < FAR);
        let Some(mut last) = samples.iter().position(|(_, value)| is_sound(value)) else {
            return write(
                &samples[0]
                    .1
                    .iter()
                    .map(|part| if part.is_nan() { 0.0 } else { part.clamp(-FAR, FAR) })
                    .collect::<Vec<_>>(),
            );
        };
        for step in 0..samples.len() {
            if is_sound(&samples[step].1) { last = step } else { samples[step].1 = samples[last].1.clone() }
        }
        if samples.iter().all(|(_, value)| distance(value, &samples[0].1) <= tolerance * 0.1) {
            return write(&samples[0].1);
        }
        stretches.sort_by_key(|stretch| (stretch.from, std::cmp::Reverse(stretch.to)));
        stretches.dedup();
        let keys = keys(&samples, &stretches, tolerance, self.steps);
        self.steps.afford(keys.len() * (samples[0].1.len() * 10 + 200));
        let keyframe = |(place, key): (usize, &Key)| {
            let easing = match key.way {
                _ if place + 1 == keys.len() => Json::Null,
                Way::Hold => "hold".into(),
                Way::LINEAR => Json::Null,
                Way::Ease(curve, _) => curve.iter().map(|part| number(*part, 4)).collect(),
            };
            Json::from(object([
                ("time", number(key.frame * self.steps.seconds, 9)),
                ("value", write(&key.value)),
                ("easing", easing),
            ]))
        };
        keys.iter().enumerate().map(keyframe).collect()
    }

    /// One number, or a list of them.
    pub(super) fn numbers<const N: usize>(
        &self,
        sources: Sources,
        tolerance: f64,
        mut sample: impl FnMut(usize) -> [f64; N],
    ) -> Json {
        let part = |part: &f64| number(*part, digits(tolerance));
        let write = |parts: &[f64]| if N == 1 { part(&parts[0]) } else { parts.iter().map(part).collect() };
        self.keyed(sources, tolerance, |step| sample(step).into(), write)
    }

    /// Some properties of an object, as they are.
    pub(super) fn plain<const N: usize>(&self, object: usize, properties: [Property; N], tolerance: f64) -> Json {
        let sources = self.of(properties.map(|property| (object, property)));
        self.numbers(sources, tolerance, |step| properties.map(|property| self.get(object, property, step)))
    }

    /// From 0 to 1, or nothing if it is always 1.
    pub(super) fn opacity(&self, sources: Sources, sample: impl Fn(usize) -> f64) -> Json {
        unless(self.numbers(sources, SHARE, |step| [sample(step).clamp(0.0, 1.0)]), 1)
    }

    /// The keys that place an object within another. An element has `x` and `y`, and an item has `translate`.
    pub(super) fn transform(&self, own: usize, outer: usize, pixel: f64, is_item: bool) -> Object {
        if self.direct(own, outer).is_none_or(|way| way != [own]) {
            let (matrix, sources) = self.carrier(own, outer);
            return self.baked(&sources, matrix, pixel, is_item);
        }
        let rotation = self
            .numbers(self.of([(own, node::ROTATION)]), DEGREES, |step| [self.pose(own, step).rotation.to_degrees()]);
        let places = self.place_keys(own);
        let place = |axes: &[usize]| self.of(axes.iter().map(|axis| places[*axis]));
        let mut keys = self.placed(place, |step| self.pose(own, step).place.into(), pixel, is_item);
        keys.extend(object([
            ("scale", unless(self.plain(own, [node::SCALE_X, node::SCALE_Y], SHARE / 5.0), json!([1, 1]))),
            ("rotation", unless(rotation, 0)),
        ]));
        keys
    }

    /// The same for any matrix.
    pub(super) fn baked(
        &self,
        sources: &[usize],
        matrix: impl Fn(usize) -> Affine,
        pixel: f64,
        is_item: bool,
    ) -> Object {
        let sources = || self.any_of(sources.iter().copied());
        let (parts, mut last) = (|step| Parts::of(matrix(step)), None);
        let rotation = self.numbers(sources(), DEGREES, |step| {
            // It goes the short way round from step to step.
            let rotation = parts(step).rotation;
            let turns = last.map_or(0.0, |last: f64| ((last - rotation) / 360.0).round());
            last = Some(rotation + turns * 360.0).filter(|rotation| rotation.is_finite()).or(last);
            [rotation + turns * 360.0]
        });
        let mut keys = self.placed(|_| sources(), |step| matrix(step).translation().into(), pixel, is_item);
        keys.extend(object([
            (
                "scale",
                unless(
                    self.numbers(sources(), SHARE / 2.0, |step| [parts(step).scale.x, parts(step).scale.y]),
                    json!([1, 1]),
                ),
            ),
            ("skew", unless(self.numbers(sources(), DEGREES, |step| [parts(step).skew]), 0)),
            ("rotation", unless(rotation, 0)),
        ]));
        keys
    }

    fn placed(
        &self,
        sources: impl Fn(&[usize]) -> Sources,
        place: impl Fn(usize) -> (f64, f64),
        pixel: f64,
        is_item: bool,
    ) -> Object {
        let place = |step| <[f64; 2]>::from(place(step));
        let along = |axis: usize| unless(self.numbers(sources(&[axis]), pixel, |step| [place(step)[axis]]), 0);
        match is_item {
            true => object([("translate", unless(self.numbers(sources(&[0, 1]), pixel, place), json!([0, 0])))]),
            false => object([("x", along(0)), ("y", along(1))]),
        }
    }
}
