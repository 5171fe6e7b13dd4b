//! How the clock of an element's content runs against its own.

use document::{
    Time, limits,
    model::Node,
    value::{Animated, Clock},
};

/// How finely the speed between two keyframes is added up.
const SLICES: u32 = 64;

/// Whether its content's time is anything but a running total of its speed.
pub(crate) fn is_remapped(node: &Node) -> bool {
    node.playback.remap.is_some() || node.playback.reverse
}

fn key_times<'a>(value: &'a Animated<f64>, clock: &'a Clock<'_>) -> impl Iterator<Item = Time> {
    let keys = if let Animated::Keys(track) = value { &track.keys[..] } else { &[] };
    keys.iter().map(|key| key.step.time.time(clock))
}

/// How much of its content has played forwards by a time of its own.
pub(crate) fn played(node: &Node, now: Time) -> Time {
    let (speed, clock) = (&node.playback.speed, Clock::default());
    if let Some(speed) = speed.constant() {
        return now * *speed;
    }
    let ends = key_times(speed, &clock).filter(|time| (Time::ZERO..now).contains(time)).chain([now]);
    let slices = (0..SLICES).map(|slice| (f64::from(slice) + 0.5) / f64::from(SLICES));
    let (_, total) = ends.fold((Time::ZERO, Time::ZERO), |(from, total), to| {
        let speeds = slices.clone().map(|u| speed.get(&Clock { now: from + (to - from) * u, ..clock }).max(0.0));
        (to, total + (to - from) * (speeds.sum::<f64>() / f64::from(SLICES)))
    });
    total
}

/// When that much has been [played], if it ever is.
pub(crate) fn reaches(node: &Node, amount: Time) -> Option<Time> {
    if let Some(speed) = node.playback.speed.constant() {
        return (*speed > 0.0).then(|| amount * speed.recip());
    }
    let (mut early, mut late) = (Time::from_seconds(-limits::SECONDS), Time::from_seconds(limits::SECONDS));
    (played(node, late) >= amount).then(|| {
        while late - early > Time::TICK {
            let middle = early + (late - early) * 0.5;
            *if played(node, middle) >= amount { &mut late } else { &mut early } = middle;
        }
        late
    })
}

/// How far into its content it is, not counting what is trimmed off.
pub(crate) fn progress(node: &Node, clock: &Clock<'_>) -> Time {
    match &node.playback.remap {
        Some(remap) => Time::from_seconds(remap.get(clock)),
        // It starts just inside the end, and further in than the millisecond that looking up a frame allows.
        None if node.playback.reverse => {
            (played(node, clock.duration - clock.now) - Time::from_seconds(0.002)).max(Time::ZERO)
        }
        None => played(node, clock.now),
    }
}

/// The time of a container's content when its [progress] is none.
pub(crate) fn skipped(node: &Node) -> Time {
    if node.playback.remap.is_some() { Time::ZERO } else { node.playback.trim_start }
}

/// The time of a container's content.
pub(crate) fn content_time(node: &Node, clock: &Clock<'_>, cycle: Option<Time>) -> Time {
    let time = skipped(node) + progress(node, clock);
    cycle.map_or(time, |cycle| time % cycle)
}

/// A stretch of an element's time in which its content runs forwards at one speed.
pub(crate) struct Steady {
    pub(crate) start: Time,
    pub(crate) length: Time,
    /// The [progress] at its start.
    pub(crate) from: Time,
    pub(crate) speed: f64,
}

/// The stretches in which an element can be heard.
pub(crate) fn steady(node: &Node, clock: &Clock<'_>) -> Vec<Steady> {
    let curve = node.playback.remap.as_ref().unwrap_or(&node.playback.speed);
    if let (Some(speed @ 0.01..), false) = (curve.constant(), is_remapped(node)) {
        return vec![Steady {
            start: Time::ZERO,
            length: Time::from_seconds(limits::SECONDS),
            from: Time::ZERO,
            speed: *speed,
        }];
    }
    let inner = key_times(curve, clock).filter(|time| (Time::ZERO..clock.duration).contains(time));
    let ends: Vec<_> = [Time::ZERO].into_iter().chain(inner).chain([clock.duration]).collect();
    let stretch = |ends: &[Time]| {
        let (start, length) = (ends[0], ends[1] - ends[0]);
        let at = |u: f64| progress(node, &Clock { now: start + length * u, ..*clock });
        let (from, half) = (at(0.0), at(0.5) - at(0.0));
        let is_even =
            [0.13, 0.37, 0.71, 0.97].iter().all(|u| (at(*u) - from - half * (2.0 * u)).seconds().abs() < 2e-3);
        let speed = (half.ratio(length) * 2e6).round() / 1e6;
        (is_even && (0.01..=100.0).contains(&speed)).then_some(Steady { start, length, from, speed })
    };
    ends.windows(2).filter_map(stretch).collect()
}
