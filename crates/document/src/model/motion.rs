//! The use of presets.

use kurbo::Vec2;
use peniko::Color;

use crate::{
    Json, Time,
    presets::{self, Preset},
    read::{Part, Read, Reader},
    schema::Type,
    value::{Easing, Fraction, Length, Literal, Moment, Pivot, Scale, one_of},
};

choice! {
    /// What a preset moves, from the largest piece to the smallest.
    pub enum Unit { Whole = "whole", Child = "child", Line = "line", Word = "word", Letter = "letter", }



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
        /// In place of a preset or on top of one: the pose that an `enter` or a `during` starts from.
        from: Option<Pose>,
        /// The pose that an `exit` ends in, or that a `during` drifts or swings to.
        to: Option<Pose>,
        /// Seconds that each piece takes; for `during`, the length of one cycle.
        duration: Option<Moment>,
        /// When it begins, from the element's start. For `exit`, how long before the end it is over.
        delay: Moment,
        /// For `during`, when it is over. Default: the element's end.
        end: Option<Moment>,
        /// For a `during` that has cycles, the seconds in which it swells at first and dies away at last.
        ramp: Time,
        /// Its curve. Default: the preset's own.
        easing: Option<Easing>,
        /// The pieces that it moves one after another: a container's children, or a text's lines, words or letters.
        by: Unit,
        /// Seconds from one piece to the next. Default: what suits the pieces, shortened so that they all start within about a second.
        stagger: Option<Time>,
        /// In place of `stagger`: the share of a piece's time that the next one runs in too. `duration` is then for them all.
        overlap: Option<Fraction>,
        /// Which piece goes first.
        order: Order,
        /// Which way it travels, for presets that do.
        direction: Option<Heading>,
        /// How strong it is. The list of presets says what this means for each.
        amount: Option<Length>,
        /// The point of its box that it turns, grows or opens from.
        origin: Option<Pivot>,
        /// The colour of a wipe's band or an iris's ring. Default white.
        color: Option<Color>,
        /// `false` leaves out the preset's own fade.
        fade: bool = true,
        /// Moves what is in a picture's or a group's box, and leaves the box still.
        within: bool,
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
        scale: Scale,
        /// Degrees clockwise.
        rotation: f64,
        /// Degrees about its horizontal axis, in perspective.
        rotation_x: f64,
        /// Degrees about its vertical axis, in perspective.
        rotation_y: f64,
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
        /// How strong it is. The list of presets says what this means for each.
        amount: Option<Length>,
        /// The point that it turns, grows or opens from.
        origin: Option<Pivot>,
        /// The colour of a wipe's band or an iris's ring. Default white.
        color: Option<Color>,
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

/// One of the built-in ways for captions to follow speech.
#[derive(Debug, Clone, Copy)]
pub struct CaptionStyle(pub &'static Preset);

impl Default for CaptionStyle {
    fn default() -> Self {
        Self(&presets::catalogue().captions[0])
    }
}

impl Literal for CaptionStyle {
    const TYPE: Type = String::TYPE;

    fn parse(json: &Json, _: kurbo::Size) -> Result<Self, String> {
        find(&presets::catalogue().captions, json).map(Self)
    }
}

/// Which way something travels, as a vector one long.
#[derive(Debug, Clone, Copy)]
pub struct Heading(pub Vec2);

impl Default for Heading {
    fn default() -> Self {
        Self(Vec2::new(0.0, -1.0))
    }
}

impl Literal for Heading {
    const TYPE: Type = Type::Named("up, right, down, left, or degrees clockwise from up");

    fn parse(json: &Json, canvas: kurbo::Size) -> Result<Self, String> {
        let named = || one_of(json, &["up", "right", "down", "left"]).map(|quarters| quarters as f64 * 90.0);
        let (sin, cos) = f64::parse(json, canvas).or_else(|_| named())?.to_radians().sin_cos();
        // Presets ask whether a part is zero.
        let exact = |part: f64| (part * 1e12).round() / 1e12 + 0.0;
        Ok(Self(Vec2::new(exact(sin), exact(-cos))))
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
