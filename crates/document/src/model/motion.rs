//! The use of presets.

use crate::{
    Json, Time,
    presets::{self, Preset},
    read::{Part, Read, Reader},
    schema::Type,
    value::{Easing, Fraction, Length, Literal, Moment, one_of},
};

choice! {
    /// What a preset moves, from the largest piece to the smallest.
    pub enum Unit { Whole = "whole", Child = "child", Line = "line", Word = "word", Letter = "letter", }

    /// Which way something travels.
    pub enum Heading { Up = "up", Down = "down", Left = "left", Right = "right", }

    /// Which piece goes first.
    pub enum Order { Forward = "forward", Reverse = "reverse", Center = "center", Random = "random", }
}

fields! {
    /// An element's presets.
    pub struct Motions {
        /// How it arrives: a preset's name, a motion, or a list of them to combine.
        enter: Vec<Motion>,
        /// How it leaves, finishing as it ends.
        exit: Vec<Motion>,
        /// What it does all the while.
        during: Vec<Motion>,
    }

    /// A preset with its settings.
    pub struct Motion {
        /// The preset's name.
        preset: Option<String>,
        /// In place of a preset or on top of one: the pose that an `enter` starts from.
        from: Option<Pose>,
        /// The pose that an `exit` ends in, or that a `during` drifts to.
        to: Option<Pose>,
        /// Seconds that each piece takes; for `during`, the length of one cycle.
        duration: Option<Time>,
        /// When it begins, from the element's start. For `exit`, how long before the end it is over.
        delay: Moment,
        /// Its curve. Default: the preset's own.
        easing: Option<Easing>,
        /// The pieces that it moves one after another: a container's children, or a text's lines, words or letters.
        by: Unit,
        /// Seconds from one piece to the next. Default: what suits the pieces, shortened so that they all start within about a second.
        stagger: Option<Time>,
        /// Which piece goes first.
        order: Order,
        /// Which way it travels, for presets that do.
        direction: Option<Heading>,
        /// How strong it is. The list of presets says what this means for each.
        amount: Option<Length>,
    }

    /// A difference from an element's resting state.
    pub struct Pose {
        /// A factor on its opacity.
        opacity: Fraction = Fraction(1.0),
        /// A move to the right; `%` is of its own width.
        x: Length,
        /// A move down; `%` is of its own height.
        y: Length,
        /// A factor on its size.
        scale: f64 = 1.0,
        /// Degrees clockwise.
        rotation: f64,
        /// Added blur.
        blur: Length,
    }

    /// How one child of a sequence gives way to the next.
    pub struct Transition {
        /// The transition's name.
        preset: TransitionName,
        /// Seconds for which the two overlap. The sequence is that much shorter.
        duration: Option<Time>,
        /// Its curve. Default: the preset's own.
        easing: Option<Easing>,
        /// Which way it travels, for transitions that do.
        direction: Option<Heading>,
    }
}

object!(Pose, "pose");

/// One of the built-in transitions.
#[derive(Debug, Clone, Copy)]
pub struct TransitionName(pub &'static Preset);

impl Default for TransitionName {
    fn default() -> Self {
        Self(&presets::catalogue().transition[0])
    }
}

impl Literal for TransitionName {
    const TYPE: Type = String::TYPE;

    fn parse(json: &Json, _: kurbo::Size) -> Result<Self, String> {
        find(&presets::catalogue().transition, json).map(Self)
    }
}

pub(crate) fn find(presets: &'static [Preset], name: &Json) -> Result<&'static Preset, String> {
    one_of(name, &presets.iter().map(|preset| preset.name.as_str()).collect::<Vec<_>>()).map(|index| &presets[index])
}

/// Reads an object whose `preset` may also be written alone, as text.
fn named_or_object<T: Part + Default>(json: &Json, reader: &mut Reader<'_>) -> Option<T> {
    if json.is_string() {
        let mut value = T::default();
        value.set("preset", json, reader);
        return Some(value);
    }
    reader.object(json, &[])
}

impl Read for Motion {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        named_or_object(json, reader)
    }

    fn describe() -> Type {
        Type::object::<Self>("motion")
    }
}

impl Read for Transition {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        named_or_object(json, reader)
    }

    fn describe() -> Type {
        Type::object::<Self>("transition")
    }
}

impl Transition {
    /// How long the two children overlap.
    pub fn overlap(&self) -> Time {
        let preset = self.preset.0;
        if preset.duration == Time::ZERO { Time::ZERO } else { self.duration.unwrap_or(preset.duration) }
    }
}
