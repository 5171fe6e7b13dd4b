//! The faults that lie between an element's keys.

use super::Reader;
use crate::{
    Time, limits,
    model::{Content, ElementType, Node, Unit, expanded, find},
    presets,
    value::{Animated, Key, Moment, Repeat},
};

impl Reader<'_> {
    fn require(&mut self, holds: bool, key: &str, message: &str) {
        if !holds {
            self.at(key, |reader| reader.fail::<()>("bad-value", message));
        }
    }

    pub(super) fn check_node(&mut self, node: &Node) {
        let (timing, place) = (&node.timing, &node.placement);
        self.require(timing.duration.is_none() || timing.end.is_none(), "end", "give `duration` or `end`, not both");
        self.require(timing.grow.is_none_or(|grow| (0.0..=1e6).contains(&grow)), "grow", "expected a share from 0 up");
        self.require(place.aspect_ratio.is_none_or(|ratio| ratio > 0.0), "aspect_ratio", "expected a ratio above 0");
        let across = place.x.is_none() || place.left.is_none() && place.right.is_none();
        self.require(across, "x", "give `x`, or `left` and `right`, not both");
        let down = place.y.is_none() || place.top.is_none() && place.bottom.is_none();
        self.require(down, "y", "give `y`, or `top` and `bottom`, not both");
        self.check_speed(&node.playback.speed);
        self.check_content(node);
        self.check_motions(node);
    }

    fn check_speed(&mut self, speed: &Animated<f64>) {
        let is_plain = |key: &Key<f64>| matches!(key.step.time, Moment::At(_));
        let holds = match speed {
            Animated::Constant(speed) => *speed == 0.0 || (0.01..=100.0).contains(speed),
            Animated::Keys(track) if track.repeat == Repeat::Never && track.keys.iter().all(is_plain) => {
                track.keys.iter().all(|key| (0.0..=100.0).contains(&key.value))
            }
            // Other times depend on the speed, so it must not depend on them.
            _ => {
                return self.require(
                    false,
                    "speed",
                    "a ramp is keyframes at plain seconds, with no `loop`; `remap` takes the rest",
                );
            }
        };
        self.require(holds, "speed", "expected a speed from 0.01 to 100, or 0; `reverse` plays backwards");
    }

    fn check_content(&mut self, node: &Node) {
        match &node.content {
            Content::Media(media) => {
                let (cuts, start) = (&media.cuts, node.playback.trim_start);
                let trimmed = cuts.trim_end.is_some() || start > Time::ZERO;
                self.require(
                    cuts.keep.is_empty() || !trimmed,
                    "keep",
                    "give `keep`, or `trim_start` and `trim_end`, not both",
                );
                self.require(
                    cuts.trim_end.is_none_or(|end| end > start),
                    "trim_end",
                    "expected a time after `trim_start`",
                );
                let sane = media.volume.loudness.is_none_or(|lufs| (-60.0..=-5.0).contains(&lufs));
                self.require(sane, "loudness", "expected LUFS from -60 to -5, such as -16");
            }
            Content::Captions(captions) => {
                let words = &captions.speech.words;
                self.require(
                    words.is_empty() || captions.speech.src.is_none(),
                    "src",
                    "give `words` or `src`, not both",
                );
                let ordered =
                    words.is_sorted_by_key(|word| word.start) && words.iter().all(|word| word.start <= word.end);
                self.require(
                    ordered,
                    "words",
                    "expected words in order of `start`, each with an `end` that is not before it",
                );
            }
            Content::Drawing(drawing) if expanded(&drawing.items) > limits::ITEMS as f64 => {
                let message = format!("its repeaters make more than {} items; ask for fewer copies", limits::ITEMS);
                self.at("items", |reader| reader.fail::<()>("limit", message));
            }
            _ => {}
        }
    }

    fn check_motions(&mut self, node: &Node) {
        let (catalogue, all) = (presets::catalogue(), &node.motions);
        for (key, motions, presets) in [
            ("enter", &all.enter, &catalogue.enter),
            ("exit", &all.exit, &catalogue.enter),
            ("during", &all.during, &catalogue.during),
        ] {
            for motion in motions {
                if let Some(Err(message)) = motion.preset.as_deref().map(|name| find(presets, &name.into())) {
                    self.require(false, key, &message);
                }
                let (from, to) = (motion.from.is_some(), motion.to.is_some());
                let (pose, misplaced) = if key == "enter" { ("from", to) } else { ("to", from && key == "exit") };
                let message = format!("`{key}` takes a `preset`, a pose under `{pose}`, or both");
                self.require(!misplaced && (motion.preset.is_some() || from || to), key, &message);
                let lasting = motion.end.is_some() || motion.ramp > Time::ZERO;
                self.require(key == "during" || !lasting, key, "`end` and `ramp` are for `during`");
                let backwards = matches!(motion.duration, Some(Moment::At(length)) if length < Time::ZERO);
                self.require(!backwards, key, "expected a `duration` from 0 up");
                match motion.by {
                    Unit::Whole => {}
                    Unit::Child => {
                        self.require(node.kind.is_container(), key, "`by: child` is for a group, a stack or a sequence")
                    }
                    _ => self.require(
                        node.kind == ElementType::Text,
                        key,
                        "`by` a line, word or letter is for a text element",
                    ),
                }
            }
        }
    }
}
