//! Lengths, and the values made of them.

use expr::Value;
use kurbo::{Insets, RoundedRectRadii, Size, Vec2};

use super::{Literal, expected, number};
use crate::{Json, schema::Type};

/// Pixels, plus a share of some other length, plus a multiple of the font size.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Length {
    /// Pixels. Units of the canvas such as `vw` are already counted here.
    pub px: f64,
    /// The share: 0.5 for `50%`.
    pub share: f64,
    /// Font sizes.
    pub em: f64,
}

impl Length {
    /// So many pixels.
    pub const fn px(px: f64) -> Self {
        Self { px, share: 0.0, em: 0.0 }
    }

    /// So much of the whole.
    pub const fn share(share: f64) -> Self {
        Self { px: 0.0, share, em: 0.0 }
    }

    /// So many font sizes.
    pub const fn em(em: f64) -> Self {
        Self { px: 0.0, share: 0.0, em }
    }

    /// In pixels, given what 100% and the font size are.
    pub fn resolve(self, whole: f64, font_size: f64) -> f64 {
        self.px + self.share * whole + self.em * font_size
    }

    fn term(text: &str, canvas: Size) -> Option<Self> {
        let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '%');
        let amount = number(&digits.into())?;
        let of = |whole: f64| Self::px(amount * whole / 100.0);
        Some(match &text[digits.len()..] {
            "" | "px" => Self::px(amount),
            "%" => Self::share(amount / 100.0),
            "em" => Self::em(amount),
            "vw" => of(canvas.width),
            "vh" => of(canvas.height),
            "vmin" => of(canvas.min_side()),
            "vmax" => of(canvas.max_side()),
            _ => return None,
        })
    }

    /// Reads `40px`, `100% - 2em` or the same inside `calc()`.
    fn sum(text: &str, canvas: Size) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix("calc(").and_then(|inner| inner.strip_suffix(')')).unwrap_or(text);
        let mut words = text.split_whitespace();
        let mut total = Self::term(words.next()?, canvas)?;
        while let Some(operator) = words.next() {
            let sign = [("+", 1.0), ("-", -1.0)].iter().find(|(word, _)| *word == operator)?.1;
            let term = Self::term(words.next()?, canvas)?;
            total.px += sign * term.px;
            total.share += sign * term.share;
            total.em += sign * term.em;
        }
        Some(total)
    }
}

impl Literal for Length {
    const TYPE: Type = Type::Named("length");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        match json.as_f64().map(Self::px).or_else(|| Self::sum(json.as_str()?, canvas)) {
            Some(length) => Ok(length),
            None if json == "auto" => Err("for `auto`, leave the key out".into()),
            None => {
                expected("a length such as 40, \"50%\", \"4vmin\", \"1.5em\", \"100% - 40px\" or \"{{t * 10}}\"", json)
            }
        }
    }

    fn computed(value: &Value) -> Option<Self> {
        f64::computed(value).map(Self::px)
    }
}

/// The items of a list, or the words of a text as CSS's shorthands have them.
pub(super) fn parts(json: &Json) -> Vec<Json> {
    match json {
        Json::Array(items) => items.clone(),
        Json::String(text) => text.split([' ', ',']).filter(|word| !word.is_empty()).map(Json::from).collect(),
        other => vec![other.clone()],
    }
}

/// One to four lengths, spread over four places by the rule of CSS.
fn four(json: &Json, canvas: Size) -> Result<[Length; 4], String> {
    if let Ok(all) = Length::parse(json, canvas) {
        return Ok([all; 4]);
    }
    match *parts(json).iter().map(|part| Length::parse(part, canvas)).collect::<Result<Vec<_>, _>>()? {
        [a] => Ok([a; 4]),
        [a, b] => Ok([a, b, a, b]),
        [a, b, c] => Ok([a, b, c, b]),
        [a, b, c, d] => Ok([a, b, c, d]),
        _ => expected("one to four lengths", json),
    }
}

/// A length for each side: top, right, bottom, left.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sides {
    /// Given lengths.
    Lengths([Length; 4]),
    /// The margins that keep clear of the platform's buttons and text.
    Safe,
}

impl Default for Sides {
    fn default() -> Self {
        Self::Lengths(Default::default())
    }
}

impl Sides {
    /// In pixels. Percentages are of `whole` along the same axis.
    pub fn resolve(self, whole: Size, font_size: f64, safe: Insets) -> Insets {
        let Self::Lengths([top, right, bottom, left]) = self else { return safe };
        let (x, y) =
            (|side: Length| side.resolve(whole.width, font_size), |side: Length| side.resolve(whole.height, font_size));
        Insets::new(x(left), y(top), x(right), y(bottom))
    }
}

impl Literal for Sides {
    const TYPE: Type = Type::Named("1 to 4 lengths, or `safe`");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        if json == "safe" { Ok(Self::Safe) } else { four(json, canvas).map(Self::Lengths) }
    }
}

/// A radius for each corner, clockwise from the top left.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Corners(pub [Length; 4]);

impl Corners {
    /// In pixels. Percentages are of the shorter side. A radius is cut down to fit only once it has been blended.
    pub fn resolve(self, size: Size, font_size: f64) -> RoundedRectRadii {
        let side = size.min_side().max(0.0);
        let [a, b, c, d] = self.0.map(|radius| radius.resolve(side, font_size).max(0.0));
        RoundedRectRadii::new(a, b, c, d)
    }
}

impl Literal for Corners {
    const TYPE: Type = Type::Named("1 to 4 lengths");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        four(json, canvas).map(Self)
    }
}

/// A place in a box.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Point {
    /// From the left.
    pub x: Length,
    /// From the top.
    pub y: Length,
}

impl Point {
    /// The middle of the box.
    pub const CENTER: Self = Self::shares(0.5, 0.5);

    /// So much of the way across and down.
    pub const fn shares(x: f64, y: f64) -> Self {
        Self { x: Length::share(x), y: Length::share(y) }
    }

    /// In pixels from the top left of a box of this size.
    pub fn resolve(self, size: Size, font_size: f64) -> Vec2 {
        Vec2::new(self.x.resolve(size.width, font_size), self.y.resolve(size.height, font_size))
    }

    fn named(text: &str) -> Option<Self> {
        text.split([' ', '-', '_']).try_fold(Self::CENTER, |point, word| match word {
            "center" | "centre" | "middle" => Some(point),
            "left" | "right" => Some(Self { x: Length::share(f64::from(word == "right")), ..point }),
            "top" | "bottom" => Some(Self { y: Length::share(f64::from(word == "bottom")), ..point }),
            _ => None,
        })
    }

    /// Reads a point in a box, where `[0.5, 0.5]` is far more often a slip for the centre than half a pixel.
    fn parse_in_box(json: &Json, canvas: Size) -> Result<Self, String> {
        let slip = |part: &Json| part.as_f64().is_some_and(|value| (0.0..=1.0).contains(&value));
        let point = Self::parse(json, canvas)?;
        if json.as_array().is_some_and(|parts| parts.iter().all(slip)) && point != Self::default() {
            let (x, y) = (point.x.px * 100.0, point.y.px * 100.0);
            return Err(format!(
                "numbers here are pixels; write [\"{x}%\", \"{y}%\"] for a share of the box, or add \"px\""
            ));
        }
        Ok(point)
    }
}

impl Literal for Point {
    const TYPE: Type = Type::Named("point");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        match (json.as_str().and_then(Self::named), parts(json).as_slice()) {
            (Some(point), _) => Ok(point),
            (_, [x, y]) => Ok(Self { x: Length::parse(x, canvas)?, y: Length::parse(y, canvas)? }),
            _ => expected("[x, y] or a place such as \"center\" or \"top-right\"", json),
        }
    }
}

/// A point in an element's own box, as `anchor`, `pivot` and `focus` take it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Pivot {
    /// A given point.
    At(Point),
    /// Wherever the anchor is.
    #[default]
    Anchor,
}

impl Literal for Pivot {
    const TYPE: Type = Point::TYPE;

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        if json == "anchor" { Ok(Self::Anchor) } else { Point::parse_in_box(json, canvas).map(Self::At) }
    }

    fn computed(value: &Value) -> Option<Self> {
        Point::computed(value).map(Self::At)
    }
}

/// A factor for each axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale(pub Vec2);

impl Default for Scale {
    fn default() -> Self {
        Self(Vec2::splat(1.0))
    }
}

impl Literal for Scale {
    const TYPE: Type = Type::Named("number or [x, y]");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        let factor = |json: &Json| number(json).or_else(|| super::percentage(json));
        match factor(json).map(|both| vec![both; 2]).or_else(|| parts(json).iter().map(factor).collect()).as_deref() {
            Some(&[x, y]) => Ok(Self(Vec2::new(x, y))),
            _ => expected("a factor such as 1.2, or [x, y]", json),
        }
    }
}

/// The size of text.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum FontSize {
    /// A given size. `%` and `em` are of the inherited size.
    Length(Length),
    /// The largest size at which the text fits its box.
    #[default]
    Fit,
}

impl Literal for FontSize {
    const TYPE: Type = Type::Named("length or `fit`");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        match Length::parse(json, canvas) {
            _ if json == "fit" => Ok(Self::Fit),
            Ok(length) if length.px >= 0.0 => Ok(Self::Length(length)),
            _ => expected("a size such as 64 or \"6vmin\", or \"fit\"", json),
        }
    }

    fn computed(value: &Value) -> Option<Self> {
        Length::computed(value).map(Self::Length)
    }
}
