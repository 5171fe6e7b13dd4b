//! What is done to the finished picture of an element: projections and colour filters.

use kurbo::Size;

use crate::{
    Json,
    read::{Read, Reader},
    schema::Type,
    value::{Animated, Fraction, Length, Literal, Paint, Point, expected},
};

/// The most points along a side of a warp's grid.
const FINEST_GRID: usize = 32;

choice! {
    /// Whether something that has turned its back is seen.
    pub enum Backface { Visible = "visible", Hidden = "hidden", }

    /// One of the colour filters of CSS.
    pub enum FilterType {
        Brightness = "brightness", Contrast = "contrast", Saturate = "saturate", Grayscale = "grayscale",
        Sepia = "sepia", Invert = "invert", HueRotate = "hue_rotate",
    }
}

fields! {
    /// How an element's flat picture is turned in space, bent or repeated.
    pub struct Projection {
        /// Degrees about its horizontal axis: its top goes away.
        rotation_x: Option<Animated<f64>>,
        /// Degrees about its vertical axis: its right side goes away.
        rotation_y: Option<Animated<f64>>,
        /// How far away it is seen from; `%` is of its longer side. Default `200%`.
        perspective: Option<Animated<Length>>,
        /// Whether it is seen from behind.
        backface_visibility: Backface,
        /// Rows of the points in its box that an even grid on it is moved to. Two rows of two pin its corners in perspective, and more bend it smoothly.
        warp: Option<Animated<Grid>>,
        /// Repeats its box in every direction, to fill its parent.
        tile: bool,
    }
}

fields! {
    /// New colours for a picture, by the brightness of its own.
    pub struct Tint {
        /// What black becomes, up to what white does: one colour fills, two are a duotone and three a tritone. At most four.
        colors: Vec<Animated<Paint>>,
        /// How much of the change is made. Default 1.
        amount: Animated<Fraction> = Fraction(1.0).into(),
    }
}

impl Read for Tint {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        let tint: Self = reader.object(json, &["colors"])?;
        let colors = &json["colors"];
        if tint.colors.len() > 4 || colors.as_array().is_some_and(Vec::is_empty) {
            return reader.at("colors", |reader| reader.check(expected("one to four colours", colors)));
        }
        Some(tint)
    }

    fn describe() -> Type {
        Type::object::<Self>("tint")
    }
}

/// Points in rows of equal length.
#[derive(Debug, Clone, Default)]
pub struct Grid(pub Vec<Vec<Point>>);

impl Literal for Grid {
    const TYPE: Type = Type::Named("rows of points");

    fn parse(json: &Json, canvas: Size) -> Result<Self, String> {
        let length = |json: &Json| json.as_array().map(Vec::len).filter(|length| (2..=FINEST_GRID).contains(length));
        let columns = length(json).and(length(&json[0]));
        let rows = json.as_array().filter(|rows| columns.is_some() && rows.iter().all(|row| length(row) == columns));
        let Some(rows) = rows.filter(|_| !json[0][0].is_number()) else {
            let what = "rows of equally many points, as [[top left, top right], [bottom left, bottom right]]";
            return expected(&format!("2 to {FINEST_GRID} {what}"), json);
        };
        let row = |row: &Json| row.as_array().into_iter().flatten().map(|point| Point::parse(point, canvas)).collect();
        rows.iter().map(row).collect::<Result<_, _>>().map(Self)
    }
}

/// Colour filters with their amounts, in the order that they apply.
#[derive(Debug, Clone, Default)]
pub struct Filter(pub Vec<(FilterType, Animated<f64>)>);

impl Read for Filter {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        let step = |name: &str, amount: &Json, reader: &mut Reader<'_>| {
            let kind = match name {
                "blur" => Err("`blur` is a key of its own".into()),
                "drop-shadow" => Err("`shadow` is a key of its own".into()),
                _ => FilterType::parse(&name.replace('-', "_").into(), Size::ZERO),
            };
            Some((reader.check(kind)?, reader.value(amount)?))
        };
        let steps = match json {
            Json::Object(steps) => {
                steps.iter().filter_map(|(name, amount)| reader.at(name, |reader| step(name, amount, reader))).collect()
            }
            Json::String(css) => {
                let calls = css.split(')').map(str::trim).filter(|call| !["", "none"].contains(call));
                let calls = calls.map(|call| call.split_once('(').unwrap_or((call, "")));
                calls
                    .filter_map(|(name, amount)| {
                        step(name, &if amount.is_empty() { "1" } else { amount }.into(), reader)
                    })
                    .collect()
            }
            _ => reader.check(expected("filters such as \"grayscale(1) contrast(1.2)\"", json))?,
        };
        Some(Self(steps))
    }

    fn describe() -> Type {
        Type::Named("text or object")
    }
}
