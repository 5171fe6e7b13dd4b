//! Numbers, text and other values with no unit.

use std::sync::Arc;

use expr::{Locale, Template, Value};
use kurbo::{BezPath, Rect, Size};

use super::{Literal, expected, number, percentage};
use crate::{
    Json,
    read::{Read, Reader},
    schema::Type,
};

impl Literal for f64 {
    const TYPE: Type = Type::Named("number");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        // As CSS writes angles, ratios and line heights.
        let spelled = |text: &str| match text.split_once(['/', ':']) {
            Some((above, below)) => {
                Some(number(&above.into())? / number(&below.into())?).filter(|ratio| ratio.is_finite())
            }
            None => super::paint::turns(text).map(|turns| turns * 360.0),
        };
        number(json)
            .or_else(|| percentage(json))
            .or_else(|| spelled(json.as_str()?))
            .map_or_else(|| expected("a number", json), Ok)
    }

    fn computed(value: &Value) -> Option<Self> {
        value.number().ok().filter(|value| value.is_finite())
    }
}

impl Literal for u32 {
    const TYPE: Type = Type::Named("whole number");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        match number(json) {
            Some(count @ 1.0..1e9) if count.fract() == 0.0 => Ok(count as Self),
            _ => expected("a whole number from 1 up", json),
        }
    }
}

impl Literal for bool {
    const TYPE: Type = Type::Named("boolean");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        json.as_bool().map_or_else(|| expected("true or false", json), Ok)
    }
}

impl Literal for String {
    const TYPE: Type = Type::Named("text");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        match json {
            Json::String(text) => Ok(text.clone()),
            Json::Number(_) => Ok(Value::from(json).to_string()),
            _ => expected("text", json),
        }
    }
}

impl Literal for Locale {
    const TYPE: Type = Type::Named("text");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        Self::parse(&String::parse(json, canvas)?).map_err(|error| error.to_string())
    }
}

/// A pair of times in a source: from and to.
impl Literal for [crate::Time; 2] {
    const TYPE: Type = Type::Named("[from, to]");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        let Some([from, to]) = json.as_array().map(Vec::as_slice) else {
            return expected("[from, to] in seconds", json);
        };
        let range = [Literal::parse(from, canvas)?, Literal::parse(to, canvas)?];
        if range[0] < range[1] { Ok(range) } else { expected("a range that ends after it starts", json) }
    }
}

/// A share from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Fraction(pub f64);

impl Literal for Fraction {
    const TYPE: Type = Type::Named("0 to 1");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        match number(json).or_else(|| percentage(json)) {
            Some(share @ 0.0..=1.0) => Ok(Self(share)),
            _ => expected("a number from 0 to 1 (half is 0.5 or \"50%\")", json),
        }
    }

    fn computed(value: &Value) -> Option<Self> {
        f64::computed(value).map(|share| Self(share.clamp(0.0, 1.0)))
    }
}

/// A factor on the level of a sound.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Gain(pub f64);

impl Literal for Gain {
    const TYPE: Type = Type::Named("number");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        let decibels = || Some(10f64.powf(number(&json.as_str()?.to_lowercase().strip_suffix("db")?.into())? / 20.0));
        match number(json).or_else(|| percentage(json)).or_else(decibels) {
            Some(gain @ 0.0..=4.0) => Ok(Self(gain)),
            _ => expected("a volume from 0 to 1 (1 is unchanged, and up to 4 boosts), or one such as \"-12dB\"", json),
        }
    }

    fn computed(value: &Value) -> Option<Self> {
        f64::computed(value).map(|gain| Self(gain.clamp(0.0, 4.0)))
    }
}

/// The weight of a font, on the scale of CSS.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Weight(pub f64);

impl Literal for Weight {
    const TYPE: Type = Type::Named("100 to 900");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        match (json.as_str(), number(json)) {
            (Some("normal"), _) => Ok(Self(400.0)),
            (Some("bold"), _) => Ok(Self(700.0)),
            (_, Some(weight @ 1.0..=1000.0)) => Ok(Self(weight)),
            _ => expected("a weight from 100 to 900, \"normal\" or \"bold\"", json),
        }
    }
}

/// A path, written as in SVG.
#[derive(Debug, Clone, Default)]
pub struct PathData(pub Arc<BezPath>);

impl Literal for PathData {
    const TYPE: Type = Type::Named("SVG path");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        match BezPath::from_svg(&String::parse(json, canvas)?) {
            Ok(path) if path.is_finite() => Ok(Self(Arc::new(path))),
            Ok(_) => expected("a path with finite numbers", json),
            Err(error) => expected(&format!("SVG path data such as \"M0 0 L100 50\" ({error})"), json),
        }
    }
}

/// The part of a drawing's own coordinates that is fitted into its element.
#[derive(Debug, Clone, Copy)]
pub struct ViewBox(pub Rect);

impl Literal for ViewBox {
    const TYPE: Type = Type::Named("[x, y, width, height]");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        match super::length::parts(json).iter().map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, width, height]) if width > 0.0 && height > 0.0 => {
                Ok(Self(Rect::new(x, y, x + width, y + height)))
            }
            _ => expected("[x, y, width, height]", json),
        }
    }
}

/// Words on the screen. Their `{{ }}` may read the time.
#[derive(Debug, Clone, Default)]
pub struct Text(pub Template);

impl Read for Text {
    const READS_TEMPLATES: bool = true;

    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        let source = reader.check(String::parse(json, Size::ZERO))?;
        let template = reader.template(&source)?;
        reader.evaluated(template.text(&[0.0, 1.0]))?;
        Some(Self(template))
    }

    fn describe() -> Type {
        String::TYPE
    }
}
