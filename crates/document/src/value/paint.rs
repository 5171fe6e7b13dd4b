//! Colours and gradients.

use expr::Value;
use kurbo::Size;
use peniko::{Color, color::Srgb};

use super::{Animatable, Animated, Fraction, Length, Literal, Point, expected, number, percentage};
use crate::{
    Json,
    read::{Read, Reader},
    schema::Type,
};

/// Reads any colour of CSS, brought into sRGB.
pub fn parse_color(text: &str) -> Option<Color> {
    let color = if text.trim() == "none" {
        Color::TRANSPARENT
    } else {
        peniko::color::parse_color(text).ok()?.to_alpha_color::<Srgb>()
    };
    color
        .components
        .iter()
        .all(|part| part.is_finite())
        .then(|| Color::new(color.components.map(|part| part.clamp(0.0, 1.0))))
}

impl Literal for Color {
    const TYPE: Type = Type::Named("colour");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        match json.as_str().and_then(parse_color) {
            Some(color) => Ok(color),
            None => expected("a CSS colour such as \"#ff5a36\", \"rgba(0, 0, 0, 0.5)\" or \"white\"", json),
        }
    }
}

/// What a shape, a background or text is covered with.
#[derive(Debug, Clone)]
pub enum Paint {
    /// One colour.
    Solid(Color),
    /// Colours that run into each other.
    Gradient(Box<Gradient>),
}

impl Default for Paint {
    fn default() -> Self {
        Self::Solid(Color::TRANSPARENT)
    }
}

choice! {
    /// The shape of a gradient.
    pub enum GradientType { Linear = "linear", Radial = "radial", Conic = "conic", }

    /// What lies beyond a gradient's ends.
    pub enum Spread { Pad = "pad", Repeat = "repeat", Reflect = "reflect", }
}

fields! {
    /// A gradient. Its points are in the element's box.
    pub struct Gradient {
        /// Its shape.
        r#type: GradientType,
        /// Colours, evenly spread, or `{"offset": 0.3, "color": "red"}` for each.
        stops: Animated<Stops>,
        /// Degrees clockwise from the top: the direction of a linear gradient (default 180), or where a conic one starts.
        angle: Option<Animated<f64>>,
        /// Where a linear gradient starts, in place of `angle`. The centre of the other two.
        from: Option<Animated<Point>>,
        /// Where a linear gradient ends. A point on a radial one's outer circle.
        to: Option<Animated<Point>>,
        /// The radius of a radial gradient; `%` is of the longer side. Default: an ellipse through the box's corners.
        radius: Option<Animated<Length>>,
        /// Moves a radial gradient's brightest point off centre, by this share of the radius.
        highlight: Option<Animated<f64>>,
        /// The direction of that move, in degrees from the line to `to`.
        highlight_angle: Animated<f64>,
        /// Whether colour and opacity blend apart, as in SVG, rather than together, as in CSS.
        separate_alpha: bool,
        /// What lies beyond its ends: their colours, or the gradient again.
        spread: Spread,
    }
}

/// One colour of a gradient.
#[derive(Debug, Clone, Copy)]
pub struct Stop {
    /// Where it lies, from 0 to 1.
    pub offset: f64,
    /// The colour.
    pub color: Color,
}

/// The colours of a gradient, in order.
#[derive(Debug, Clone, Default)]
pub struct Stops(pub Vec<Stop>);

/// An angle in turns.
pub(super) fn turns(text: &str) -> Option<f64> {
    [("deg", 360.0), ("turn", 1.0)]
        .into_iter()
        .find_map(|(unit, whole)| Some(number(&text.strip_suffix(unit)?.into())? / whole))
}

/// A colour with up to two places, as in `red 10% 30%`.
fn css_stop(text: &str) -> Result<Vec<(Option<f64>, Color)>, String> {
    let place = |word: &str| percentage(&word.into()).or_else(|| turns(word)).or((word == "0").then_some(0.0));
    let (mut color, mut places) = (text.trim(), Vec::new());
    while let Some((rest, offset)) =
        color.rsplit_once(' ').and_then(|(rest, word)| Some((rest.trim_end(), place(word)?)))
    {
        places.insert(0, Some(offset));
        color = rest;
    }
    places.resize(places.len().max(1), None);
    match parse_color(color) {
        Some(color) => Ok(places.into_iter().map(|place| (place, color)).collect()),
        None => expected("a colour with its place in % or deg, or first a direction or `circle at X Y`", &text.into()),
    }
}

impl Literal for Stops {
    const TYPE: Type = Type::Named("list of colours");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        let stop = |json: &Json| match json {
            Json::Object(stop) if stop.keys().all(|key| key == "offset" || key == "color") => {
                let offset = stop.get("offset").map(|offset| Fraction::parse(offset, canvas)).transpose()?;
                Ok(vec![(offset.map(|offset| offset.0), Color::parse(&json["color"], canvas)?)])
            }
            Json::String(text) => css_stop(text),
            _ => expected("a colour, \"red 30%\" or {\"offset\": 0.3, \"color\": \"red\"}", json),
        };
        let Some(stops) = json.as_array().filter(|stops| !stops.is_empty()) else {
            return expected("a list of colours", json);
        };
        let mut stops = stops.iter().map(stop).collect::<Result<Vec<_>, _>>()?.concat();
        // As in CSS, stops with no offset are spread between those that have one, and none goes backwards.
        let last = stops.len() - 1;
        stops[0].0.get_or_insert(0.0);
        stops[last].0.get_or_insert(1.0);
        let mut before = 0.0;
        let placed = (0..=last).map(|index| {
            let (gap, next) =
                stops[index..].iter().zip(1..).find_map(|(stop, gap)| Some((gap, stop.0?))).unwrap_or((1, 1.0));
            before += (next.min(1.0) - before).max(0.0) / f64::from(gap);
            Stop { offset: before, color: stops[index].1 }
        });
        Ok(Self(placed.collect()))
    }
}

impl Paint {
    /// Reads a colour, or a gradient as CSS writes it.
    fn from_css(text: &str) -> Result<Self, String> {
        let Some((kind, arguments)) = text.trim().strip_suffix(')').and_then(|call| call.split_once("-gradient("))
        else {
            return Color::parse(&text.into(), Size::ZERO).map(Self::Solid);
        };
        let mut gradient = Gradient { r#type: GradientType::parse(&kind.into(), Size::ZERO)?, ..Gradient::default() };
        let mut depth = 0;
        let mut arguments: Vec<&str> = arguments
            .split(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                c == ',' && depth == 0
            })
            .map(str::trim)
            .collect();
        if gradient.set_geometry(arguments[0]).is_some() {
            arguments.remove(0);
        }
        gradient.stops = Stops::parse(&arguments.into(), Size::ZERO)?.into();
        Ok(Self::Gradient(Box::new(gradient)))
    }
}

impl Gradient {
    /// Takes `135deg`, `to top right`, `circle at 30% 40%` or `from 90deg`. Anything else is left alone.
    fn set_geometry(&mut self, text: &str) -> Option<()> {
        let point = |text: &str| Point::parse(&text.trim().into(), Size::ZERO).ok();
        let (shape, center) =
            text.split_once("at ").map_or((text, None), |(shape, center)| (shape.trim(), Some(center)));
        if let Some(center) = center {
            self.from = Some(point(center)?.into());
        }
        match shape {
            "" | "ellipse" => {}
            "circle" => {
                // The corner furthest from the centre.
                let center = center.and_then(point).unwrap_or(Point::CENTER);
                let corner = Point::shares(f64::from(center.x.share < 0.5), f64::from(center.y.share < 0.5));
                self.to = Some(corner.into());
            }
            _ => {
                let degrees = match shape.strip_prefix("to ").and_then(point) {
                    Some(side) => (side.x.share - 0.5).atan2(0.5 - side.y.share).to_degrees(),
                    None => turns(shape.trim_start_matches("from "))? * 360.0,
                };
                self.angle = Some(degrees.into());
            }
        }
        Some(())
    }
}

impl Animatable for Paint {
    fn from_result(value: &Value) -> Option<Self> {
        Self::from_css(&value.to_string()).ok()
    }
}

impl Read for Paint {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        match json {
            Json::Object(_) => reader.object(json, &["stops"]).map(|gradient| Self::Gradient(Box::new(gradient))),
            Json::String(text) => reader.check(Self::from_css(text)),
            _ => reader.check(expected("a colour or a gradient", json)),
        }
    }

    fn describe() -> Type {
        Type::object::<Gradient>("paint")
    }
}
