//! What a timeline's keyframes come to at a frame.

use std::f64::consts::TAU;

use document::value::Easing;

use super::{
    file::{Board, Item, Keyframe, Timeline, Track, nth},
    keys::{self, Field, kind, time},
};
use crate::export::curve::Way;

const LOOP: f64 = 1.0;
const PING_PONG: f64 = 2.0;

impl Timeline {
    pub(super) fn fps(&self) -> f64 {
        self.item.get(time::FPS).max(1.0)
    }

    /// The first frame that plays, and how many do.
    pub(super) fn span(&self) -> (f64, f64) {
        let (start, end) = (self.item.get(time::WORK_START), self.item.get(time::WORK_END));
        // An end that is not set is the largest that there is.
        let is_set = self.item.is(time::HAS_WORK_AREA) && start < end && end < f64::from(i32::MAX);
        if is_set { (start, end - start) } else { (0.0, self.item.get(time::FRAMES)) }
    }

    /// How many frames pass before it starts over.
    pub(super) fn cycle(&self) -> f64 {
        self.span().1 * if self.item.get(time::LOOP) == PING_PONG { 2.0 } else { 1.0 }
    }

    /// The frame that shows once so many have passed, if it is played once.
    pub(super) fn once(&self, passed: f64) -> f64 {
        let (start, length) = self.span();
        let along = if passed > length { 2.0 * length - passed } else { passed };
        start + if self.item.get(time::SPEED) < 0.0 { length - along } else { along }
    }

    /// The same if it loops as it says.
    pub(super) fn looped(&self, passed: f64) -> f64 {
        let loops = [LOOP, PING_PONG].contains(&self.item.get(time::LOOP)) && self.cycle() > 0.0;
        self.once(if loops { passed.rem_euclid(self.cycle()) } else { passed.clamp(0.0, self.cycle()) })
    }
}

/// Alpha, red, green and blue, to 255.
pub(super) fn channels(color: f64) -> [f64; 4] {
    (color as u32).to_be_bytes().map(f64::from)
}

/// A share of the way between two values of a property.
pub(super) fn between(key: u32, from: f64, to: f64, share: f64) -> f64 {
    match keys::field(key.into()) {
        Some(Field::Color) => {
            let (from, to) = (channels(from), channels(to));
            u32::from_be_bytes(std::array::from_fn(|at| (from[at] + (to[at] - from[at]) * share).round() as u8)).into()
        }
        Some(Field::Float) => from + (to - from) * share,
        _ => to,
    }
}

fn elastic(easing: &Item, u: f64) -> f64 {
    let (amplitude, period) =
        (easing.get(time::AMPLITUDE), Some(easing.get(time::PERIOD)).filter(|period| *period != 0.0).unwrap_or(0.5));
    let lag = if amplitude < 1.0 { period / 4.0 } else { period / TAU * amplitude.recip().asin() };
    let swing = |since: f64| {
        // A small swing starts as large as the way, so that there is no jump.
        let size = if amplitude < 1.0 { 1.0 + (amplitude - 1.0) * (since / lag.abs()).min(1.0) } else { amplitude };
        size * (-10.0 * since).exp2() * ((since - lag) * TAU / period).sin()
    };
    match easing.get(time::ELASTIC_END) as u8 {
        0 => -swing(1.0 - u),
        1 => 1.0 + swing(u),
        _ if u < 0.5 => -swing(1.0 - 2.0 * u) / 2.0,
        _ => 1.0 + swing(2.0 * u - 1.0) / 2.0,
    }
}

fn handles(easing: &Item) -> [f64; 4] {
    let [x1, y1, x2, y2] = [time::X1, time::Y1, time::X2, time::Y2].map(|part| easing.get(part));
    [x1.clamp(0.0, 1.0), y1, x2.clamp(0.0, 1.0), y2]
}

/// The way from one keyframe to the next, if a document can say it.
pub(super) fn way(from: &Keyframe, to: &Keyframe, board: &Board) -> Option<Way> {
    let Some(id) = from.easing else { return Some(Way::Hold) };
    match nth(&board.items, id) {
        Some(easing) if easing.kind == kind::CUBIC_EASE => Some(Way::Ease(handles(easing), None)),
        // Its handles are values, rather than shares of the change.
        Some(easing) if easing.kind == kind::CUBIC_VALUE => {
            let ([x1, y1, x2, y2], change) = (handles(easing), to.value - from.value);
            (change != 0.0).then(|| Way::Ease([x1, (y1 - from.value) / change, x2, (y2 - from.value) / change], None))
        }
        Some(easing) if easing.kind == kind::ELASTIC => None,
        _ => Some(Way::LINEAR),
    }
}

/// How far a way has come at `u` of its time.
pub(super) fn progress(way: Way, u: f64) -> f64 {
    match way {
        Way::Hold => 0.0,
        Way::LINEAR => u,
        Way::Ease(curve, _) => Easing::Bezier(curve).at(u),
    }
}

impl Track {
    /// The last keyframe at a frame or before it, or else the first.
    pub(super) fn place(&self, frame: f64) -> usize {
        self.keyframes.partition_point(|key| key.frame <= frame).saturating_sub(1)
    }

    pub(super) fn at(&self, frame: f64, board: &Board) -> f64 {
        let place = self.place(frame);
        let from = &self.keyframes[place];
        let Some(to) = self.keyframes.get(place + 1).filter(|_| frame > from.frame) else { return from.value };
        let u = (frame - from.frame) / (to.frame - from.frame);
        match (way(from, to, board), from.easing.and_then(|id| nth(&board.items, id))) {
            (Some(Way::Hold), _) | (None, None) => from.value,
            (Some(way), _) => between(self.key, from.value, to.value, progress(way, u)),
            (None, Some(easing)) if easing.kind == kind::ELASTIC => {
                between(self.key, from.value, to.value, elastic(easing, u))
            }
            // It swings away and comes back to the same value.
            (None, Some(easing)) => {
                let [x1, y1, x2, y2] = handles(easing);
                let curve = |y1, y2| Easing::Bezier([x1, y1, x2, y2]).at(u);
                from.value + curve(y1 - from.value, y2 - from.value) - curve(0.0, 0.0)
            }
        }
    }
}
