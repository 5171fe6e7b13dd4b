//! Values over time as Lottie has them: the document's own keyframes where those are right, and fitted ones elsewhere.

use document::{
    Json,
    value::{self, Easing, Lerp, Step},
};
use kurbo::Vec2;
use serde_json::json;

use super::fit;
use crate::import::{number, object};

/// Key times are written to a thousandth of a frame, so a jump may come this much before the one it stands for.
const EARLY: f64 = 0.002;

/// How a value gets from one keyframe to the next.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Way {
    Hold,
    /// A timing curve, and for a point that leaves the straight line, its handles.
    Ease([f64; 4], Option<[Vec2; 2]>),
}

impl Way {
    pub(crate) const LINEAR: Self = Self::Ease([0.0, 0.0, 1.0, 1.0], None);

    /// The nearest to a step of the document. Whether that is near enough is found out by trying it.
    pub(super) fn of(step: &Step) -> Self {
        let curve = match step.easing {
            Easing::Steps(_) => return Self::Hold,
            Easing::Linear => [0.0, 0.0, 1.0, 1.0],
            Easing::Bezier(curve) => curve,
            other => fit::nearest_ease(|u| other.at(u)),
        };
        let pixels = |handle: Option<value::Point>| handle.map_or(Vec2::ZERO, |to| Vec2::new(to.x.px, to.y.px));
        let handles = [step.handle_out, step.handle_in];
        Self::Ease(curve, handles.iter().any(Option::is_some).then(|| handles.map(pixels)))
    }

    fn between(self, from: &[f64], to: &[f64], u: f64) -> Vec<f64> {
        match (self, from, to) {
            (Self::Hold, ..) => from.to_vec(),
            (Self::Ease(curve, Some(handles)), &[x0, y0], &[x1, y1]) => {
                let [handle_out, handle_in] =
                    handles.map(|to| Some(value::Point { x: value::Length::px(to.x), y: value::Length::px(to.y) }));
                let step = Step { easing: Easing::Bezier(curve), handle_out, handle_in, ..Step::default() };
                let point = Vec2::new(x0, y0).along(Vec2::new(x1, y1), &step, u);
                vec![point.x, point.y]
            }
            (Self::Ease(curve, _), ..) => {
                let eased = Easing::Bezier(curve).at(u);
                from.iter().zip(to).map(|(from, to)| from + (to - from) * eased).collect()
            }
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Key<T = Vec<f64>> {
    pub(crate) frame: f64,
    pub(crate) value: T,
    pub(crate) way: Way,
}

/// Some numbers over time. With one key they are constant.
#[derive(Debug, Clone)]
pub(super) struct Curve {
    keys: Vec<Key>,
    /// How many decimals are written.
    places: i32,
}

/// The largest difference between two lists of numbers.
pub(crate) fn distance(a: &[f64], b: &[f64]) -> f64 {
    let widest = a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    if a.len() == b.len() { widest } else { f64::INFINITY }
}

/// Keys without the handles that leave their way straight.
fn straightened(mut keys: Vec<Key>) -> Vec<Key> {
    for at in 1..keys.len() {
        let to = keys[at].value.clone();
        let Key { value: from, way: Way::Ease(_, handles), .. } = &mut keys[at - 1] else { continue };
        let is_on_way = |end: &[f64], handle: Vec2| {
            let point: Vec<_> = end.iter().zip([handle.x, handle.y]).map(|(end, handle)| end + handle).collect();
            fit::progress(from, &to, &point, 0.005).is_some_and(|share| (-1e-3..1.001).contains(&share))
        };
        handles
            .take_if(|[leaving, arriving]| from.len() != 2 || is_on_way(from, *leaving) && is_on_way(&to, *arriving));
    }
    keys
}

impl Curve {
    fn new(keys: Vec<Key>, tolerance: f64) -> Self {
        Self { keys, places: (-(tolerance * 1.9).log10()).ceil().clamp(0.0, 7.0) as i32 }
    }

    pub(super) fn fixed(value: &[f64]) -> Self {
        Self { keys: vec![Key { frame: 0.0, value: value.to_vec(), way: Way::Hold }], places: 4 }
    }

    pub(super) fn constant(&self) -> Option<&[f64]> {
        if let [only] = &self.keys[..] { Some(&only.value) } else { None }
    }

    /// Whether it is always `value`, as it is written.
    pub(super) fn is(&self, value: &[f64]) -> bool {
        self.constant().is_some_and(|own| distance(own, value) < 0.5 * 0.1f64.powi(self.places))
    }

    /// Whether it only jumps between some values.
    pub(super) fn jumps_between(&self, values: &[f64]) -> bool {
        self.keys
            .iter()
            .all(|key| key.way == Way::Hold && values.iter().any(|value| distance(&key.value, &[*value]) < 1e-3))
    }

    /// The most numbers that any of its keys has.
    pub(super) fn width(&self) -> usize {
        self.keys.iter().map(|key| key.value.len()).max().unwrap_or_default()
    }

    pub(super) fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// Adds `shift` to the start of each run of `stride` numbers.
    pub(super) fn shift(&mut self, shift: &[f64], stride: usize) {
        let runs = self.keys.iter_mut().flat_map(|key| key.value.chunks_mut(stride));
        runs.flat_map(|run| run.iter_mut().zip(shift)).for_each(|(value, shift)| *value += shift);
        self.places = self.places.max(2);
    }

    /// The same with each hold as a level stretch and a sudden slide.
    pub(super) fn without_holds(self) -> Self {
        let ends = self.keys.iter().skip(1).map(Some).chain([None]);
        let keys = self.keys.iter().zip(ends).flat_map(|(key, next)| {
            let own = Key { way: if key.way == Way::Hold { Way::LINEAR } else { key.way }, ..key.clone() };
            let jump =
                next.filter(|next| key.way == Way::Hold && next.value != key.value && next.frame > key.frame + 0.02);
            [Some(own.clone()), jump.map(|next| Key { frame: next.frame - 0.02, ..own })]
        });
        Self { keys: keys.flatten().collect(), ..self }
    }

    fn at(&self, frame: f64) -> Vec<f64> {
        match self.keys.partition_point(|key| key.frame <= frame) {
            0 => self.keys[0].value.clone(),
            next if next == self.keys.len() => self.keys[next - 1].value.clone(),
            next => {
                let (from, to) = (&self.keys[next - 1], &self.keys[next]);
                from.way.between(&from.value, &to.value, (frame - from.frame) / (to.frame - from.frame))
            }
        }
    }

    fn passes(&self, samples: &[(f64, Vec<f64>)], tolerance: f64) -> bool {
        let is_near = |frame, value: &[f64]| distance(&self.at(frame), value) <= tolerance;
        self.keys.iter().all(|key| key.value.len() == samples[0].1.len())
            && samples.iter().all(|(frame, value)| is_near(*frame, value) || is_near(frame - EARLY, value))
    }

    /// As a property of one number, or of a list of them.
    pub(super) fn json(&self) -> Json {
        self.json_with(|value, places| match value {
            [only] => number(*only, places),
            _ => value.iter().map(|part| number(*part, places)).collect(),
        })
    }

    /// As a property whose values `write` makes, to so many decimals.
    pub(super) fn json_with(&self, write: impl Fn(&[f64], i32) -> Json) -> Json {
        if let Some(value) = self.constant() {
            return json!({ "a": 0, "k": write(value, self.places) });
        }
        let key = |(index, key): (usize, &Key)| {
            let value = write(&key.value, self.places);
            let mut json =
                object([("t", number(key.frame, 3)), ("s", if value.is_array() { value } else { json!([value]) })]);
            let handle = |x, y| json!({ "x": number(x, 4), "y": number(y, 4) });
            let point = |to: Vec2| json!([number(to.x, self.places), number(to.y, self.places)]);
            match key.way {
                Way::Hold if index + 1 < self.keys.len() || self.keys[index - 1].way == Way::Hold => {
                    json.insert("h".into(), 1.into());
                }
                Way::Ease([x1, y1, x2, y2], handles) if index + 1 < self.keys.len() => {
                    json.extend(object([
                        ("o", handle(x1, y1)),
                        ("i", handle(x2, y2)),
                        ("to", handles.map(|[to, _]| point(to)).into()),
                        ("ti", handles.map(|[_, to]| point(to)).into()),
                    ]));
                }
                _ => {}
            }
            Json::from(json)
        };
        json!({ "a": 1, "k": self.keys.iter().enumerate().map(key).collect::<Json>() })
    }
}

/// Something as it is at each frame, and the keyframes of the document that may account for it.
pub(super) struct Series<T> {
    /// In order of their frames. There is at least one.
    pub(super) samples: Vec<(f64, T)>,
    pub(super) hints: Vec<Vec<Key<T>>>,
    /// Whether each sample holds until the next, since nothing lies between them.
    pub(super) is_stepped: bool,
}

impl<T> FromIterator<(f64, T)> for Series<T> {
    fn from_iter<I: IntoIterator<Item = (f64, T)>>(samples: I) -> Self {
        Self { samples: samples.into_iter().collect(), hints: Vec::new(), is_stepped: false }
    }
}

impl<T> Series<Option<T>> {
    /// Nothing if any of its values is missing.
    pub(super) fn transposed(self) -> Option<Series<T>> {
        let keys = |keys: Vec<Key<Option<T>>>| {
            keys.into_iter().map(|Key { frame, value, way }| Some(Key { frame, value: value?, way })).collect()
        };
        Some(Series {
            samples: self.samples.into_iter().map(|(frame, value)| Some((frame, value?))).collect::<Option<_>>()?,
            hints: self.hints.into_iter().map(keys).collect::<Option<_>>()?,
            is_stepped: self.is_stepped,
        })
    }
}

impl<T> Series<T> {
    pub(super) fn first(&self) -> &T {
        &self.samples[0].1
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &T> {
        self.samples.iter().map(|(_, value)| value)
    }

    /// Some of its numbers, to within `tolerance` at every sample.
    pub(super) fn curve<V: Into<Vec<f64>>>(&self, tolerance: f64, numbers: impl Fn(&T) -> V) -> Curve {
        self.fitted(tolerance, numbers, false)
    }

    /// The same for a move, which goes on through the last frame. Else a loop would catch on a fast screen.
    pub(super) fn motion<V: Into<Vec<f64>>>(&self, tolerance: f64, numbers: impl Fn(&T) -> V) -> Curve {
        self.fitted(tolerance, numbers, true)
    }

    fn fitted<V: Into<Vec<f64>>>(&self, tolerance: f64, numbers: impl Fn(&T) -> V, goes_on: bool) -> Curve {
        let numbers = |value: &T| {
            let mut numbers = numbers(value).into();
            numbers.iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
            numbers
        };
        let mut samples: Vec<_> = self.samples.iter().map(|(frame, value)| (*frame, numbers(value))).collect();
        if samples.iter().all(|(_, value)| distance(value, &samples[0].1) <= tolerance / 2.0) {
            return Curve::new(vec![Key { frame: 0.0, value: samples[0].1.clone(), way: Way::Hold }], tolerance);
        }
        if self.is_stepped {
            let mut keys: Vec<_> =
                samples.into_iter().map(|(frame, value)| Key { frame, value, way: Way::Hold }).collect();
            keys.dedup_by(|a, b| distance(&a.value, &b.value) <= tolerance / 2.0);
            return Curve::new(keys, tolerance);
        }
        let mut kept = self.hints.iter().map(|keys| {
            let keys = keys.iter().map(|key| Key { frame: key.frame, value: numbers(&key.value), way: key.way });
            Curve::new(straightened(keys.collect()), tolerance / 10.0)
        });
        // Players differ on where an overshoot leads from a bent way.
        let is_agreed =
            |key: &Key| !matches!(key.way, Way::Ease([_, y1, _, y2], Some(_)) if y1.min(y2) < 0.0 || y1.max(y2) > 1.0);
        kept.find(|curve| curve.keys.iter().all(is_agreed) && curve.passes(&samples, tolerance)).unwrap_or_else(|| {
            samples.extend(fit::next(&samples).filter(|_| goes_on));
            Curve::new(fit::keys(&samples, tolerance), tolerance / 2.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(frames: u32, tolerance: f64, value: impl Fn(f64) -> Vec<f64>) -> Curve {
        let series: Series<_> = (0..=frames).map(f64::from).map(|frame| (frame, value(frame))).collect();
        let curve = series.curve(tolerance, Vec::clone);
        for (frame, value) in &series.samples {
            assert!(distance(&curve.at(*frame), value) <= tolerance, "frame {frame} of {curve:?}");
        }
        curve
    }

    #[test]
    fn an_eased_move_is_two_keyframes() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let [x1, y1, x2, y2] = [0.9, 1.3, 0.9, 1.3].map(|most| 0.05 + random.f64() * most);
            let easing = Easing::Bezier([x1, y1, x2, y2]);
            let at = |frame: f64| easing.at((frame - 10.0) / 30.0);
            let curve = fitted(60, 0.1, |frame| vec![200.0 * at(frame), 40.0 - 90.0 * at(frame)]);
            assert!(curve.key_count() <= 3, "{easing:?} gave {curve:?}");
        }
    }

    #[test]
    fn a_turn_goes_on_to_the_end_of_its_last_frame() {
        let series: Series<_> = (0..60).map(f64::from).map(|frame| (frame, [frame * 6.0])).collect();
        let curve = series.motion(0.1, |degrees| *degrees);
        assert_eq!((curve.key_count(), curve.at(60.0)), (2, vec![360.0]));
    }

    #[test]
    fn a_jump_does_not_slide_between_frames() {
        let curve = fitted(40, 0.1, |frame| vec![frame % 20.0 * 5.0]);
        assert!((curve.at(19.5)[0] - 95.0).abs() < 0.1, "{curve:?}");
        assert!((curve.at(9.5)[0] - 47.5).abs() < 0.1, "{curve:?}");
    }

    #[test]
    fn any_wave_is_followed_at_frames_and_between_them() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..30 {
            let [slow, fast, phase] = [0.1, 0.3, 6.0].map(|most| random.f64() * most);
            let wave = |frame: f64| (frame * slow).sin() * 100.0 + (frame * fast + phase).sin() * 20.0;
            let curve = fitted(120, 0.1, |frame| vec![wave(frame)]);
            assert!(curve.key_count() < 30, "{} keyframes", curve.key_count());
            // The first and last steps have a neighbour on one side only, and may be taken for cuts.
            let halves = (1..119).map(|frame| f64::from(frame) + 0.5);
            halves.for_each(|frame| assert!((curve.at(frame)[0] - wave(frame)).abs() < 1.0, "{frame} of {curve:?}"));
        }
    }
}
