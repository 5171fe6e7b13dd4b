//! The values that keys take: numbers with units, colours, times, and their animated forms.

mod animated;
mod easing;
mod length;
mod lerp;
mod moment;
mod paint;
mod plain;
mod time;

pub use animated::{Animatable, Animated, Clock, Key, Repeat, Step, Track};
pub use easing::Easing;
use expr::{Value, did_you_mean};
use kurbo::Size;
pub use length::{Corners, FontSize, Length, Pivot, Point, Scale, Sides};
pub use lerp::Lerp;
pub use moment::{Edge, Moment, Reference, Target, TimeSpec, Who};
pub use paint::{Gradient, GradientType, Paint, Spread, Stop, Stops, parse_color};
pub use plain::{Fraction, Gain, PathData, Text, ViewBox, Weight};
pub use time::{FrameRate, Time};

use crate::{Json, schema::Type};

/// A value that is read from its JSON alone.
pub trait Literal: Sized {
    /// How the reference describes it.
    const TYPE: Type;

    /// Reads it, or says what was expected. `canvas` gives `vw` and the like their size.
    fn parse(json: &Json, canvas: Size) -> Result<Self, String>;

    /// Takes it from an expression's result. Types with a range override this to clamp.
    fn computed(value: &Value) -> Option<Self> {
        Self::parse(&value.to_json(), Size::ZERO).ok()
    }
}

/// The message for a value that is not `what` it should be.
pub(crate) fn expected<T>(what: &str, found: &Json) -> Result<T, String> {
    let found = match found {
        Json::Object(_) => "an object".into(),
        other => other.to_string(),
    };
    let short: String = found.chars().take(60).collect();
    Err(format!("expected {what}, found {short}{}", if short.len() < found.len() { "…" } else { "" }))
}

/// The place of a word among `words`.
pub(crate) fn one_of(json: &Json, words: &[&str]) -> Result<usize, String> {
    // CSS says `flex-end` where `end` would do.
    let word = json.as_str().unwrap_or_default().trim_start_matches("flex-");
    words.iter().position(|known| *known == word).ok_or_else(|| {
        let message = expected::<()>(&format!("one of {}", words.join(", ")), json).unwrap_err();
        message + &did_you_mean(word, words.iter().copied())
    })
}

/// A finite number, written as one or as text.
pub(crate) fn number(json: &Json) -> Option<f64> {
    json.as_f64().or_else(|| json.as_str()?.trim().parse().ok()).filter(|value| value.is_finite())
}

/// The fraction in a text such as `50%`.
pub(crate) fn percentage(json: &Json) -> Option<f64> {
    number(&json.as_str()?.trim().strip_suffix('%')?.into()).map(|percent| percent / 100.0)
}
