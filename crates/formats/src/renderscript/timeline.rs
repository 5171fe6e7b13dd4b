//! When each element on a track starts and ends, in seconds.

use document::Json;

use crate::import::Source;

/// How long an element with no length is taken to be while its parent's length is worked out.
const OPEN_LENGTH: [f64; 2] = [3.0, 1.0];
/// Times that differ by less are the same.
pub(super) const SAME: f64 = 2e-3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// When the one before ends.
    Follows,
    At(f64),
    /// A share of the parent's length.
    Share(f64),
    /// So as to end with the parent.
    AtEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    Given(f64),
    /// That of its file or its children.
    Own(f64),
    Share(f64),
    /// So many parts of the time that is left on its track.
    Parts(f64),
}

/// An element with its times read.
#[derive(Clone)]
pub(super) struct Item {
    pub(super) source: Source,
    pub(super) kind: &'static str,
    pub(super) start: Start,
    pub(super) length: Length,
    /// The animation by which it takes over from the one before, and how long that takes.
    pub(super) transition: Option<(Source, f64)>,
    pub(super) animations: Vec<Source>,
    /// Whether its length, or that of anything in it, is a guess for want of a file.
    pub(super) is_guess: bool,
    /// For a composition that loops, the length of one round.
    pub(super) round: Option<f64>,
    pub(super) z_index: f64,
    pub(super) mask: Json,
    pub(super) tracks: Vec<Vec<Item>>,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) start: f64,
    pub(super) length: f64,
    /// The time that it is to share with the one before.
    pub(super) overlap: f64,
    /// Whether its length is what its parent's end leaves it.
    pub(super) stretches: bool,
}

impl Slot {
    pub(super) fn end(&self) -> f64 {
        self.start + self.length
    }
}

impl Item {
    pub(super) fn definite_length(&self) -> Option<f64> {
        match (self.start, self.length) {
            (Start::Follows | Start::At(_), Length::Given(seconds) | Length::Own(seconds)) => Some(seconds),
            _ => None,
        }
    }
}

/// The length that some tracks give their parent, if any element on them has a length of its own.
pub(super) fn natural_length(tracks: &[Vec<Item>]) -> Option<f64> {
    let definite: Vec<_> =
        tracks.iter().filter(|track| track.iter().any(|item| item.definite_length().is_some())).collect();
    // Where another track sets the pace, elements with no length only need to be seen.
    let open = OPEN_LENGTH[usize::from(definite.len() > 1)];
    let ends = definite.iter().flat_map(|track| {
        let items: Vec<_> = track.iter().filter(|item| matches!(item.start, Start::Follows | Start::At(_))).collect();
        let slots = place(&items, Err(open));
        slots.into_iter().zip(items).filter_map(|(slot, item)| item.definite_length().map(|_| slot.end()))
    });
    ends.reduce(f64::max).filter(|length| *length > 0.0)
}

/// `parent` is the parent's length, or else that of an element with none.
pub(super) fn place(track: &[&Item], parent: Result<f64, f64>) -> Vec<Slot> {
    let whole = parent.unwrap_or_default();
    let own = |item: &Item| match item.length {
        Length::Given(seconds) | Length::Own(seconds) => Some(seconds),
        Length::Share(share) => Some(share * whole),
        Length::Parts(_) => None,
    };
    let fixed_start = |item: &Item| match item.start {
        Start::Follows => None,
        Start::At(seconds) => Some(seconds),
        Start::Share(share) => Some(share * whole),
        Start::AtEnd => Some(own(item).map_or(0.0, |length| whole - length)),
    };
    // No element is in two transitions at once.
    let mut overlaps = vec![0.0; track.len()];
    for index in 1..track.len() {
        let room =
            own(track[index - 1]).map(|length| length - overlaps[index - 1]).into_iter().chain(own(track[index]));
        overlaps[index] =
            room.fold(track[index].transition.as_ref().map_or(0.0, |(_, seconds)| *seconds), f64::min).max(0.0);
    }

    let mut slots: Vec<Slot> = Vec::new();
    for chain in track.chunk_by(|_, next| next.start == Start::Follows) {
        let (first, start) = (slots.len(), fixed_start(chain[0]).unwrap_or(0.0));
        let after = first + chain.len();
        let next = track
            .get(after)
            .and_then(|next| fixed_start(next))
            .filter(|next| *next > start + SAME)
            .map(|next| next + overlaps[after]);
        let parts = |item: &Item| if let Length::Parts(parts) = item.length { parts } else { 0.0 };
        let taken =
            chain.iter().filter_map(|item| own(item)).sum::<f64>() - overlaps[first + 1..after].iter().sum::<f64>();
        let each = next.ok_or(()).or(parent).map_or_else(
            |open| open,
            |end| (end - start - taken).max(0.0) / chain.iter().map(|item| parts(item)).sum::<f64>(),
        );
        for (item, overlap) in chain.iter().zip(&overlaps[first..]) {
            let start = slots[first..].last().map_or(start, |last| (last.end() - overlap).max(last.start));
            let length = own(item).unwrap_or(each * parts(item));
            // One that was made to end just as the next starts goes on under that one's transition.
            let touches =
                |next: f64| (start + length - (next - overlaps[after])).abs() < SAME && slots.len() + 1 == after;
            let length = next
                .map_or(length, |next| if touches(next) { next - start } else { length.min(next - start).max(0.0) });
            slots.push(Slot { start, length, overlap: *overlap, stretches: own(item).is_none() && next.is_none() });
        }
    }
    slots
}
