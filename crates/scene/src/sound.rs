//! What is heard: each stretch of each file, placed in the video's time.

use document::{
    Sound, Time,
    model::{Content, Node},
    value::Clock,
};
use frame::ContentId;

use crate::{Scene, clip::Clip, playback, timing::is_present};

/// A cut in a sound clicks unless it is faded for this many seconds.
const DECLICK: f64 = 0.004;
/// Loops within loops could otherwise make any number of tracks.
pub(crate) const MAX_TRACKS: usize = 200_000;

/// One unbroken stretch of a file's sound.
#[derive(Debug, Clone)]
pub struct Track {
    /// The file.
    pub content: ContentId,
    /// Its sound.
    pub sound: Sound,
    /// Where in the file it starts.
    pub from: Time,
    /// How fast it plays.
    pub speed: f64,
    /// When it starts and ends in the video.
    pub during: [Time; 2],
    /// The loudness that the file is to be brought to, in LUFS.
    pub loudness: Option<f64>,
    /// The element that plays it.
    pub node: usize,
    window: Window,
}

/// How some clock lies in the video's time.
#[derive(Debug, Clone)]
struct Window {
    /// When the clock reads zero.
    origin: Time,
    rate: f64,
    open: [Time; 2],
    /// Each is silent at its first time, and at full level at its second. True for those of equal power.
    fades: Vec<([Time; 2], bool)>,
}

impl Window {
    fn global(&self, time: Time) -> Time {
        self.origin + time * self.rate.recip()
    }

    /// The clock that starts at `start` of this one and lasts `length`, if any of that is open.
    fn part(&self, start: Time, length: Time) -> Option<Self> {
        let open = [self.global(start).max(self.open[0]), self.global(start + length).min(self.open[1])];
        (open[0] < open[1]).then(|| Self { origin: self.global(start), open, ..self.clone() })
    }

    /// The start of each round of `cycle` that is open.
    fn rounds(&self, cycle: Time) -> impl Iterator<Item = Time> + use<> {
        let [first, last] = self.open.map(|time| ((time - self.origin) * self.rate).ratio(cycle) as u32);
        (first..=last).take(MAX_TRACKS).map(move |round| cycle * f64::from(round))
    }
}

impl Scene {
    /// Every stretch of sound.
    pub fn tracks(&self) -> Vec<Track> {
        let mut tracks = Vec::new();
        if self.pins.values().any(|pin| pin.probe.sound().is_some()) {
            self.listen(
                0,
                Window { origin: Time::ZERO, rate: 1.0, open: [Time::ZERO, self.duration()], fades: Vec::new() },
                &mut tracks,
            );
        }
        tracks
    }

    /// The factor on a track's level at a time in the video.
    pub fn gain(&self, track: &Track, time: Time) -> f64 {
        let Content::Media(media) = &self.node(track.node).content else { return 0.0 };
        let clock =
            Clock { now: (time - track.window.origin) * track.window.rate, ..self.clock(track.node, Time::ZERO) };
        let fades = track.window.fades.iter().map(|([silent, full], equal_power)| {
            let u = (time - *silent).ratio(*full - *silent).clamp(0.0, 1.0);
            if *equal_power { (u * std::f64::consts::FRAC_PI_2).sin() } else { u }
        });
        media.volume.volume.at(&clock, |gain| gain.0).max(0.0) * fades.product::<f64>()
    }

    /// `window` is the node's own clock.
    fn listen(&self, index: usize, window: Window, tracks: &mut Vec<Track>) {
        let node = self.node(index);
        if node.identity.hidden || tracks.len() > MAX_TRACKS {
            return;
        }
        let is_clip = matches!(node.content, Content::Media(_));
        for steady in playback::steady(node, &self.clock(index, Time::ZERO)) {
            let Some(part) = window.part(steady.start, steady.length) else { continue };
            let (rate, from) =
                (window.rate * steady.speed, steady.from + if is_clip { Time::ZERO } else { playback::skipped(node) });
            let content = Window { origin: part.origin - from * rate.recip(), rate, ..part };
            if is_clip {
                self.play(index, window.clone(), &content, tracks)
            } else {
                self.listen_within(index, &content, tracks)
            }
        }
    }

    /// `content` is the clock of the container's children.
    fn listen_within(&self, index: usize, content: &Window, tracks: &mut Vec<Track>) {
        let node = self.node(index);
        let children: Vec<_> = node.children.iter().copied().filter(|child| is_present(self.node(*child))).collect();
        let cycle = self.spans[index].cycle;
        // One round more, for the first child's return as the last one leaves.
        let rounds: Vec<_> = cycle.map_or(vec![Time::ZERO], |cycle| {
            content.rounds(cycle).chain(content.rounds(cycle).last().map(|last| last + cycle)).collect()
        });
        for (round, (place, child)) in
            rounds.iter().flat_map(|round| children.iter().enumerate().map(move |child| (*round, child)))
        {
            let span = &self.spans[*child];
            let (rings, in_sequence) = (self.node(*child).ending.ring_out, matches!(node.content, Content::Sequence));
            let length = match cycle {
                _ if rings => Time::from_seconds(document::limits::SECONDS),
                Some(cycle) if !in_sequence => span.length.min(cycle - span.start),
                _ => span.length,
            };
            let Some(mut window) = content.part(round + span.start, length) else { continue };
            if in_sequence {
                let before = place.checked_sub(1).map_or(Time::ZERO, |before| {
                    self.spans[children[before]].start + self.spans[children[before]].length
                });
                let next = children.get(place + 1).map(|next| self.spans[*next].start);
                let next = next.or(cycle.map(|cycle| cycle + self.spans[children[0]].start));
                let end = span.start + span.length;
                let overlaps = [
                    (span.start < before).then_some([span.start, before]),
                    next.filter(|next| *next < end && !rings).map(|next| [end, next]),
                ];
                window.fades.extend(
                    overlaps.into_iter().flatten().map(|fade| (fade.map(|time| content.global(round + time)), true)),
                );
            }
            self.listen(*child, window, tracks);
        }
    }

    /// `window` is the element's clock, and `played` that of its clip.
    fn play(&self, index: usize, mut window: Window, played: &Window, tracks: &mut Vec<Track>) {
        let node: &Node = self.node(index);
        let (Content::Media(media), Some(pin)) = (&node.content, self.pin(node)) else { return };
        let (Some(sound), Some(clip)) = (pin.probe.sound(), Clip::of(node, Some(pin))) else { return };
        if node.kind == document::model::ElementType::Image
            || media.volume.volume.constant().is_some_and(|gain| gain.0 == 0.0)
        {
            return;
        }
        let end = clip.length(node).map_or(window.open[1], |length| window.open[1].min(window.global(length)));
        let (fade_in, fade_out) =
            (media.volume.fade_in * window.rate.recip(), media.volume.fade_out * window.rate.recip());
        let fades = [[window.origin, window.origin + fade_in], [end, end - fade_out]];
        window.fades.extend(fades.into_iter().filter(|[from, to]| from != to).map(|fade| (fade, false)));

        let rounds: Vec<_> = if clip.repeats { played.rounds(clip.total).collect() } else { vec![Time::ZERO] };
        for mut start in rounds {
            for [from, to] in clip.ranges.iter().copied() {
                if let Some(part) = played.part(start, to - from) {
                    let from = from + (part.open[0] - part.origin) * part.rate;
                    let (mut window, [first, last], declick) = (window.clone(), part.open, Time::from_seconds(DECLICK));
                    window.fades.extend((from > Time::ZERO).then_some(([first, first + declick], false)));
                    let is_cut = Some(from + (last - first) * part.rate + declick) < pin.probe.duration();
                    window.fades.extend(is_cut.then_some(([last, last - declick], false)));
                    tracks.push(Track {
                        content: pin.content,
                        sound,
                        from,
                        speed: part.rate,
                        during: part.open,
                        loudness: media.volume.loudness,
                        node: index,
                        window,
                    });
                }
                start = start + to - from;
            }
        }
    }
}
