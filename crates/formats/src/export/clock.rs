//! One element's frames, and its own values at them.

use document::{
    Time,
    model::Node,
    value::{Animated, Clock, Length, Point, Repeat, Step},
};
use kurbo::{Size, Vec2};
use scene::{Scene, bake::Local};

use super::curve::{Key, Series, Way};

/// What an element's values depend on.
#[derive(Clone, Copy)]
pub(super) struct Now<'s> {
    pub(super) clock: Clock<'s>,
    pub(super) size: Size,
    pub(super) em: f64,
}

impl Now<'_> {
    pub(super) fn point(&self, point: &Animated<Point>) -> Vec2 {
        point.at(&self.clock, |point| point.resolve(self.size, self.em))
    }

    pub(super) fn length(&self, length: &Animated<Length>, whole: f64) -> f64 {
        length.at(&self.clock, |length| length.resolve(whole, self.em))
    }
}

/// A value of the document, of any type.
pub(super) trait Keyed {
    /// Its keyframes, if it has some that play once.
    fn steps(&self) -> Vec<&Step>;
    fn is_constant(&self) -> bool;
}

impl<T> Keyed for Animated<T> {
    fn steps(&self) -> Vec<&Step> {
        match self {
            Self::Keys(track) if track.repeat == Repeat::Never => track.keys.iter().map(|key| &key.step).collect(),
            _ => Vec::new(),
        }
    }

    fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_))
    }
}

impl<T: Keyed> Keyed for Option<T> {
    fn steps(&self) -> Vec<&Step> {
        self.as_ref().map(Keyed::steps).unwrap_or_default()
    }

    fn is_constant(&self) -> bool {
        self.as_ref().is_none_or(Keyed::is_constant)
    }
}

/// An element at each of the frames in which it is seen.
pub(super) struct Run<'s> {
    pub(super) node: &'s Node,
    pub(super) frames: Vec<(f64, Now<'s>)>,
    rate: f64,
    /// Whether its box and its `em` stay as they are.
    is_steady: bool,
}

impl<'s> Run<'s> {
    /// There must be at least one frame.
    pub(super) fn new(scene: &'s Scene, frames: impl IntoIterator<Item = (f64, Local)>) -> Self {
        let mut node = 0;
        let now = |(frame, local): (f64, Local)| {
            node = local.node;
            (frame, Now { clock: local.clock(scene), size: local.size, em: local.em })
        };
        let frames: Vec<_> = frames.into_iter().map(now).collect();
        let is_steady = frames.windows(2).all(|pair| (pair[0].1.size, pair[0].1.em) == (pair[1].1.size, pair[1].1.em));
        let composition = scene.composition();
        Self { node: &composition.nodes[node], frames, rate: composition.fps.per_second(), is_steady }
    }

    /// The frame at which the element's clock reads `time`, if that runs as the frames do.
    pub(super) fn frame(&self, time: Time) -> f64 {
        let (frame, now) = &self.frames[0];
        ((frame + (time - now.clock.now).seconds() * self.rate) * 1e3).round() / 1e3
    }

    /// Something that is made of `parts` and nothing else that changes.
    pub(super) fn series<T>(&self, parts: &[&dyn Keyed], value: impl Fn(&Now<'s>) -> T) -> Series<T> {
        let is_constant = self.is_steady && parts.iter().all(|part| part.is_constant());
        let frames = &self.frames[..if is_constant { 1 } else { self.frames.len() }];
        Series { hints: self.hints(parts, &value), ..frames.iter().map(|(frame, now)| (*frame, value(now))).collect() }
    }

    /// A value at the keyframes of each of `parts`.
    pub(super) fn hints<T>(&self, parts: &[&dyn Keyed], value: impl Fn(&Now<'s>) -> T) -> Vec<Vec<Key<T>>> {
        let first = self.frames[0].1;
        let keys = |steps: Vec<&Step>| {
            let times: Vec<_> = steps.iter().map(|step| step.time.time(&first.clock)).collect();
            let key = |(index, (step, time)): (usize, (&&Step, &Time))| {
                // Of two keys at one time, the first is seen only just before it.
                let now = if times.get(index + 1) == Some(time) { *time - Time::TICK } else { *time };
                let value = value(&Now { clock: Clock { now, ..first.clock }, ..first });
                Key { frame: self.frame(*time), value, way: Way::of(step) }
            };
            steps.iter().zip(&times).enumerate().map(key).collect()
        };
        parts.iter().map(|part| part.steps()).filter(|steps| steps.len() > 1).map(keys).collect()
    }
}
