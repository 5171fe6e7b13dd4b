//! How a clip's time follows its element's.

use document::{
    Time,
    model::{Content, Node},
    value::Clock,
};

use crate::{Pin, playback};

/// The parts of a file that an element plays.
#[derive(Debug)]
pub(crate) struct Clip {
    pub(crate) ranges: Vec<[Time; 2]>,
    /// The ranges together, in the file's time.
    pub(crate) total: Time,
    pub(crate) repeats: bool,
}

impl Clip {
    /// Nothing for a still, or for an element that is not media.
    pub(crate) fn of(node: &Node, pin: Option<&Pin>) -> Option<Self> {
        let (Content::Media(media), Some(end)) = (&node.content, pin?.probe.duration()) else { return None };
        let mut ranges = if node.playback.remap.is_some() { vec![[Time::ZERO, end]] } else { media.cuts.keep.clone() };
        if ranges.is_empty() {
            ranges.push([node.playback.trim_start, media.cuts.trim_end.unwrap_or(end)]);
        }
        ranges.iter_mut().for_each(|range| *range = range.map(|time| time.min(end)));
        let total = ranges.iter().fold(Time::ZERO, |total, [from, to]| total + *to - *from);
        // An animated picture in an `image` repeats, as it does in a browser.
        Some(Self { ranges, total, repeats: node.playback.r#loop || node.kind == document::model::ElementType::Image })
    }

    /// How long it takes to play once, unless it repeats or never gets there.
    pub(crate) fn length(&self, node: &Node) -> Option<Time> {
        playback::reaches(node, self.total).filter(|_| !self.repeats && node.playback.remap.is_none())
    }

    /// The time in the file. Past the end, the last moment holds.
    pub(crate) fn time(&self, node: &Node, clock: &Clock<'_>) -> Time {
        let mut played = playback::progress(node, clock);
        if self.repeats {
            played = played % self.total;
        }
        // Looking up a frame allows a millisecond, which must not reach the frame after a range's end.
        let last = |[from, to]: [Time; 2]| (to - Time::from_seconds(0.002)).max(from);
        for [from, to] in self.ranges.iter().copied() {
            if played < to - from {
                return (from + played).min(last([from, to]));
            }
            played = played - (to - from);
        }
        self.ranges.last().copied().map(last).unwrap_or_default()
    }
}
