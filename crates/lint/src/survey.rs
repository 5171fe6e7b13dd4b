//! A scene at enough moments to tell how long anything lasts.

use document::{Time, model::Node};
use kurbo::Rect;
use rayon::prelude::*;
use scene::{Lettering, Placed, Scene};

/// Moments are this many seconds apart, or further in a long video.
const STEP: f64 = 0.1;
/// About the most moments, and the most elements in all of them together.
const BUDGET: [usize; 2] = [600, 120_000];
/// What travels more than this share of the canvas's shorter side in a second is on its way somewhere.
const TRAVELLING: f64 = 0.04;

pub(crate) struct Moment {
    pub(crate) time: Time,
    /// Until the next.
    pub(crate) seconds: f64,
    /// From back to front.
    pub(crate) placed: Vec<Placed>,
}

/// One element at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Sighting<'a> {
    pub(crate) moment: &'a Moment,
    /// Its place among what is there then.
    pub(crate) place: usize,
    pub(crate) placed: &'a Placed,
    /// Whether it is where it is meant to stay: not coming, going or travelling.
    pub(crate) is_held: bool,
}

pub(crate) struct Survey<'s> {
    pub(crate) scene: &'s Scene,
    pub(crate) canvas: Rect,
    pub(crate) moments: Vec<Moment>,
    /// For each node, the moments that it is at and its place in each.
    appearances: Vec<Vec<(usize, usize)>>,
}

impl<'s> Survey<'s> {
    pub(crate) fn new(scene: &'s Scene) -> Self {
        let (fps, count, spans) = (scene.composition().fps, scene.frame_count(), scene.spans());
        let lifetimes: f64 = spans
            .iter()
            .filter_map(|span| span.showing)
            .map(|[start, end]| (end - start).ratio(scene.duration()))
            .sum();
        let most = (BUDGET[1] / (lifetimes as usize).max(1)).clamp(4, BUDGET[0]);
        let step = (fps.frames_in(Time::from_seconds(STEP)) as usize).max(count as usize / most).max(1);
        // Where each element starts and ends, so that a gap of one frame is found, and in its middle, so that it is met at rest.
        let edges =
            spans.iter().filter_map(|span| span.showing).flat_map(|[start, end]| [start, (start + end) * 0.5, end]);
        let mut edges: Vec<_> = edges.map(|time| fps.frames_in(time)).filter(|frame| *frame < count).collect();
        edges.sort_unstable();
        edges.dedup();
        let mut frames: Vec<_> = (0..count)
            .step_by(step)
            .chain(edges.iter().copied().step_by(edges.len() / (4 * most) + 1))
            .chain([count - 1, count])
            .collect();
        frames.sort_unstable();
        frames.dedup();
        let moment = |pair: &[u32]| {
            let time = fps.time_of(pair[0]);
            Moment { time, seconds: (fps.time_of(pair[1]) - time).seconds(), placed: scene.boxes(time) }
        };
        let moments: Vec<_> = frames.par_windows(2).map(moment).collect();
        let mut appearances = vec![Vec::new(); spans.len()];
        for (at, moment) in moments.iter().enumerate() {
            moment.placed.iter().enumerate().for_each(|(place, placed)| appearances[placed.node].push((at, place)));
        }
        Self { scene, canvas: scene.composition().size().to_rect(), moments, appearances }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = (usize, &'s Node)> + use<'s> {
        self.scene.composition().nodes.iter().enumerate()
    }

    /// Pixels of the canvas in one of a picture whose shorter side is 1080.
    pub(crate) fn unit(&self) -> f64 {
        self.canvas.size().min_side() / 1080.0
    }

    pub(crate) fn sightings(&self, node: usize) -> impl Iterator<Item = Sighting<'_>> + Clone {
        let all = &self.appearances[node];
        all.iter().enumerate().map(move |(index, (at, place))| {
            let (moment, placed) = (&self.moments[*at], &self.moments[*at].placed[*place]);
            let keeps_still = |(other, place): &(usize, usize)| {
                let (then, other) = (self.moments[*other].time, &self.moments[*other].placed[*place]);
                let allowed = TRAVELLING * self.canvas.size().min_side() * (then - moment.time).seconds().abs();
                other.bounds.center().distance(placed.bounds.center()) <= allowed
                    && (other.ambient.opacity - placed.ambient.opacity).abs() < 0.05
            };
            let is_still = all.len() == 1
                || [index.wrapping_sub(1), index + 1].iter().filter_map(|next| all.get(*next)).any(keeps_still);
            Sighting { moment, place: *place, placed, is_held: is_still && !placed.ambient.is_passing }
        })
    }

    /// A text's sightings while it has words and is there to be seen.
    pub(crate) fn readings(&self, node: usize) -> impl Iterator<Item = (Sighting<'_>, &Lettering)> + Clone {
        let readings = self.sightings(node).filter_map(|sighting| Some((sighting, sighting.placed.text.as_ref()?)));
        readings.filter(|(sighting, text)| {
            !text.lines.is_empty() && sighting.placed.ambient.opacity > 0.02 && !sighting.placed.ambient.is_matte
        })
    }
}

impl Sighting<'_> {
    /// Where the elements in front of it that are not its own children lie, back to front.
    pub(crate) fn in_front<'a>(&'a self, scene: &'a Scene) -> impl DoubleEndedIterator<Item = &'a Placed> {
        let own = &scene.composition().nodes[self.placed.node].subtree;
        self.moment.placed[self.place..]
            .iter()
            .filter(|other| !own.contains(&other.node) && !other.ambient.is_matte && other.ambient.opacity > 0.02)
    }
}

/// The box around some lines.
pub(crate) fn around(lines: &[Rect]) -> Rect {
    lines.iter().copied().reduce(|a, b| a.union(b)).unwrap_or_default()
}
