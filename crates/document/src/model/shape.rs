//! Vector drawing: ordered lists of paths, paints and modifiers.

use kurbo::Size;

use super::{BlendMode, Ink, Merge, Offset, Pucker, Repeater, Transform, ZigZag};
use crate::{
    Json,
    read::{Part, Read, Reader},
    schema::{Field, Type},
    value::{Animated, Corners, Fraction, Length, Paint, PathData, Point, ViewBox},
};

choice! {
    /// The `type` of an item in a `shape`.
    pub enum ItemType {
        Group = "group", Rect = "rect", Ellipse = "ellipse", Star = "star", Path = "path",
        Fill = "fill", Stroke = "stroke", Trim = "trim", Round = "round", Offset = "offset", Merge = "merge",
        Repeat = "repeat", ZigZag = "zigzag", Pucker = "pucker",
    }

    /// Which parts of a path that crosses itself are inside.
    pub enum FillRule { NonZero = "nonzero", EvenOdd = "evenodd", }

    /// The end of a stroke.
    pub enum Cap { Butt = "butt", Round = "round", Square = "square", }

    /// The corner of a stroke.
    pub enum Join { Miter = "miter", Round = "round", Bevel = "bevel", }
}

fields! {
    /// An outline.
    pub struct Stroke {
        /// The colour of its outline. Around text the outline lies outside the letters; elsewhere it is centred on the edge.
        stroke: Option<Animated<Paint>>,
        /// The width of its outline. Default 4, or `0.05em` around text.
        stroke_width: Option<Animated<Length>>,
        /// The ends of the line.
        stroke_linecap: Cap,
        /// The corners of the line.
        stroke_linejoin: Join,
        /// How many widths long a mitred corner may be. Default 4.
        stroke_miterlimit: f64 = 4.0,
        /// Lengths of dashes and gaps, in turn.
        stroke_dasharray: Vec<Animated<f64>>,
        /// How far into the dashes the line starts.
        stroke_dashoffset: Animated<f64>,
    }

    /// The coordinates of a drawing.
    pub struct View {
        /// The area of its content that is fitted into its box, as in SVG. Without it, coordinates are pixels in the box. To a group's children it is the canvas.
        view_box: Option<ViewBox>,
    }

    /// The items of a drawing or of a group in one.
    pub struct Items {
        /// Paths, paints and modifiers. A paint or a modifier acts on every path after it, in nested groups too; later items draw on top.
        items: Vec<Item>,
    }

    /// How much an item shows.
    pub struct Fade {
        /// From 0 to 1.
        opacity: Animated<Fraction> = Fraction(1.0).into(),
        /// How its colours combine with those behind it.
        blend_mode: BlendMode,
    }

    /// Where a group of items is pinned.
    pub struct Anchor {
        /// The point of the group that lies at `translate`, and that it turns and scales about.
        anchor: Animated<Point>,
    }

    /// The box of a rectangle or an ellipse.
    pub struct Extent {
        /// Its centre. Default: the centre of the element.
        center: Animated<Point> = Point::CENTER.into(),
        /// Its width and height. Default: the element's.
        size: Animated<Point> = Point::shares(1.0, 1.0).into(),
        /// Runs anticlockwise, which matters to trims, dashes and holes.
        reverse: bool,
    }

    /// The corners of a rectangle, or those between the straight sides of a path.
    pub struct Rounding {
        /// The radius of its corners.
        border_radius: Animated<Corners>,
    }

    /// A star or a regular polygon.
    pub struct Star {
        /// Its centre. Default: the centre of the element.
        center: Animated<Point> = Point::CENTER.into(),
        /// How many points it has. Default 5.
        points: Animated<f64> = 5.0.into(),
        /// From the centre to a point; `%` is of the element's shorter side. Default `50%`.
        radius: Animated<Length> = Length::share(0.5).into(),
        /// From the centre to a dent. Without it the star is a polygon.
        inner_radius: Option<Animated<Length>>,
        /// How round the points are, from 0 to 1.
        roundness: Animated<f64>,
        /// How round the dents are.
        inner_roundness: Animated<f64>,
        /// Degrees clockwise.
        rotation: Animated<f64>,
        /// Runs anticlockwise.
        reverse: bool,
    }

    /// A free path.
    pub struct Outline {
        /// SVG path data. Keyframes morph from one to the next.
        d: Animated<PathData>,
        /// Its coordinates run from 0 to 100 across the box and down it, so it stretches while its lines keep their width.
        stretch: bool,
    }

    /// The inside of a path.
    pub struct Filling {
        /// Which parts of a path that crosses itself are inside.
        fill_rule: FillRule,
    }

    /// Part of a path's length.
    pub struct Trim {
        /// Where the kept part starts, from 0 to 1.
        start: Animated<Fraction>,
        /// Where it ends. Animate this from 0 to 1 to draw a line on.
        end: Animated<Fraction> = Fraction(1.0).into(),
        /// Slides the kept part along; 1 is once round.
        offset: Animated<f64>,
        /// Treats several paths as one long path, from the last to the first.
        together: bool,
    }

    /// The trim of a simple shape.
    pub struct Trimming {
        /// Draws only part of its length.
        trim: Option<Trim>,
    }
}

object!(Trim, "trim");

/// The content of a shape element.
#[derive(Debug, Clone, Default)]
pub struct Drawing {
    /// Its coordinates.
    pub view: View,
    /// Its size when it is given none.
    pub natural: Natural,
    /// What it draws.
    pub items: Vec<Item>,
}

/// The size of a drawing that is given none.
#[derive(Debug, Clone, Copy, Default)]
pub enum Natural {
    /// That of its parent.
    #[default]
    Parent,
    /// A size in pixels.
    Pixels(Size),
    /// A square a little taller than the text around it.
    Icon,
}

/// One entry in a drawing.
#[derive(Debug, Clone)]
pub enum Item {
    /// Items with a transform of their own.
    Group(Box<(Items, Transform, Anchor, Fade)>),
    /// A rectangle. It starts at the top of its right side.
    Rect(Box<(Extent, Rounding)>),
    /// An ellipse. It starts at its top.
    Ellipse(Box<Extent>),
    /// A star or a polygon. It starts at its top point.
    Star(Box<Star>),
    /// A free path.
    Path(Outline),
    /// Fills the paths after it as one.
    Fill(Box<(Ink, Filling, Fade)>),
    /// Strokes the paths after it.
    Stroke(Box<(Stroke, Fade)>),
    /// Shortens the paths after it.
    Trim(Box<Trim>),
    /// Rounds the corners of the paths after it.
    Round(Box<Rounding>),
    /// Grows or shrinks the paths after it.
    Offset(Box<Offset>),
    /// Makes one path of those after it, for the paints and modifiers before it.
    Merge(Merge),
    /// Draws the items after it several times.
    Repeat(Box<Repeater>),
    /// Gives the paths after it ridges.
    ZigZag(Box<ZigZag>),
    /// Puckers or bloats the paths after it.
    Pucker(Box<Pucker>),
}

impl Item {
    fn new(kind: ItemType) -> Self {
        match kind {
            ItemType::Group => Self::Group(Box::default()),
            ItemType::Rect => Self::Rect(Box::default()),
            ItemType::Ellipse => Self::Ellipse(Box::default()),
            ItemType::Star => Self::Star(Box::default()),
            ItemType::Path => Self::Path(Outline::default()),
            ItemType::Fill => Self::Fill(Box::default()),
            ItemType::Stroke => Self::Stroke(Box::default()),
            ItemType::Trim => Self::Trim(Box::default()),
            ItemType::Round => Self::Round(Box::default()),
            ItemType::Offset => Self::Offset(Box::default()),
            ItemType::Merge => Self::Merge(Merge::default()),
            ItemType::Repeat => Self::Repeat(Box::default()),
            ItemType::ZigZag => Self::ZigZag(Box::default()),
            ItemType::Pucker => Self::Pucker(Box::default()),
        }
    }

    fn parts(&mut self) -> Vec<&mut dyn Part> {
        match self {
            Self::Group(group) => vec![&mut group.0, &mut group.1, &mut group.2, &mut group.3],
            Self::Rect(rect) => vec![&mut rect.0, &mut rect.1],
            Self::Ellipse(extent) => vec![&mut **extent],
            Self::Star(star) => vec![&mut **star],
            Self::Path(outline) => vec![outline],
            Self::Fill(fill) => vec![&mut fill.0, &mut fill.1, &mut fill.2],
            Self::Stroke(stroke) => vec![&mut stroke.0, &mut stroke.1],
            Self::Trim(trim) => vec![&mut **trim],
            Self::Round(rounding) => vec![&mut **rounding],
            Self::Offset(offset) => vec![&mut **offset],
            Self::Merge(merge) => vec![merge],
            Self::Repeat(repeater) => vec![&mut **repeater],
            Self::ZigZag(ridges) => vec![&mut **ridges],
            Self::Pucker(pucker) => vec![&mut **pucker],
        }
    }

    pub(crate) fn fields(kind: ItemType) -> Vec<Field> {
        Self::new(kind).parts().iter().flat_map(|part| part.fields()).collect()
    }
}

impl Read for Item {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        let object = reader.required(json, &["type"])?;
        let mut item = Self::new(reader.at("type", |reader| reader.value(&object["type"]))?);
        reader.parts(object, &mut item.parts(), &["type", "name"]);
        Some(item)
    }

    fn describe() -> Type {
        Type::Named("item")
    }
}
