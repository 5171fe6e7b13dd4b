//! The keys that elements share.

use super::{Filter, Rule, Tint, Transition};
use crate::value::{Animated, Corners, Fraction, Length, Paint, PathData, Pivot, Point, Scale, Sides, TimeSpec};

choice! {
    /// The `type` of an element.
    pub enum ElementType {
        Group = "group", Stack = "stack", Sequence = "sequence", Text = "text", Captions = "captions",
        Image = "image", Video = "video", Audio = "audio",
        Rect = "rect", Ellipse = "ellipse", Path = "path", Shape = "shape",
    }

    /// How a picture's colours combine with those behind it.
    pub enum BlendMode {
        Normal = "normal", Multiply = "multiply", Screen = "screen", Overlay = "overlay", Darken = "darken",
        Lighten = "lighten", ColorDodge = "color-dodge", ColorBurn = "color-burn", HardLight = "hard-light",
        SoftLight = "soft-light", Difference = "difference", Exclusion = "exclusion", Hue = "hue",
        Saturation = "saturation", Color = "color", Luminosity = "luminosity", PlusLighter = "plus-lighter",
    }

    /// The axis of a stack.
    pub enum Direction { Column = "column", Row = "row", ColumnReverse = "column-reverse", RowReverse = "row-reverse", }

    /// Where a stack's children lie along its axis.
    pub enum Justify {
        Start = "start", Center = "center", End = "end",
        SpaceBetween = "space-between", SpaceAround = "space-around", SpaceEvenly = "space-evenly",
    }

    /// Where a stack's children lie across its axis.
    pub enum Align { Stretch = "stretch", Start = "start", Center = "center", End = "end", Baseline = "baseline", }

    /// How a mask joins the masks before it.
    pub enum MaskMode { Add = "add", Subtract = "subtract", Intersect = "intersect", Difference = "difference", }

    /// The way that a blur spreads.
    pub enum BlurAxis { Both = "both", X = "x", Y = "y", }

    /// What of a matte counts.
    pub enum MatteMode { Alpha = "alpha", Luma = "luma", }
}

fields! {
    /// What an element is called.
    pub struct Identity {
        /// A unique name that edits and times refer to. A stored document gets one for each element.
        id: Option<String>,
        /// A label for people. It changes nothing.
        name: Option<String>,
        /// Keeps its space and time, but is not seen or heard.
        hidden: bool,
/// Rules of the checker that it, and all that is in it, break on purpose.
allow: Vec<Rule>,
    }

    /// When an element shows.
    pub struct Timing {
        /// When it starts, in its parent's clock. Default 0. In a sequence it follows its sibling instead.
        time: Option<TimeSpec>,
        /// How long it lasts. Default: until its parent ends; for a clip, or a container in a sequence, its content's length.
        duration: Option<TimeSpec>,
        /// When it ends, in its parent's clock, in place of `duration`.
        end: Option<TimeSpec>,
        /// Its share of the time left over in a sequence, or of the space left over in a stack.
        grow: Option<f64>,
        /// On a sequence, how each child gives way to the next. On a child of one, how it comes in.
        transition: Option<Transition>,
    }

    /// An element's box.
    pub struct Placement {
        /// Where its anchor lies, from the parent's left. In a stack, a nudge from its place.
        x: Option<Animated<Length>>,
        /// Where its anchor lies, from the parent's top. In a stack, a nudge from its place.
        y: Option<Animated<Length>>,
        /// Its width.
        width: Option<Animated<Length>>,
        /// Its height.
        height: Option<Animated<Length>>,
        /// The point of it that `x` and `y` place. Default `top-left`. Without them it goes to the same point of its parent.
        anchor: Option<Animated<Pivot>>,
        /// Pins its left edge this far inside the parent's. In a stack, a pinned child is outside the flow.
        left: Option<Animated<Length>>,
        /// Pins its top edge.
        top: Option<Animated<Length>>,
        /// Pins its right edge.
        right: Option<Animated<Length>>,
        /// Pins its bottom edge.
        bottom: Option<Animated<Length>>,
        /// Shrinks the area that it is placed in, by lengths or to the `safe` area. With no other placement it fills that.
        inset: Option<Animated<Sides>>,
        /// The widest it may be.
        max_width: Option<Length>,
        /// Width over height, when only one of them is given.
        aspect_ratio: Option<f64>,
        /// In a stack, its own `align`.
        align_self: Option<Align>,
        /// In a stack, space kept around it.
        margin: Sides,
    }

    /// What happens to a box after layout.
    pub struct Transform {
        /// Moves it by `[x, y]`; `%` is of its own size.
        translate: Option<Animated<Point>>,
        /// Degrees clockwise.
        rotation: Option<Animated<f64>>,
        /// A factor on its size.
        scale: Option<Animated<Scale>>,
        /// Degrees of slant, as CSS's `skewX`.
        skew: Option<Animated<f64>>,
        /// Turns the axis of the slant, in degrees clockwise.
        skew_axis: Option<Animated<f64>>,
        /// The point that it turns and scales about, or `anchor`. Default `center`.
        pivot: Option<Animated<Pivot>>,
        /// A motion path: SVG path data, in pixels from the parent's top left, that its pivot is put on.
        offset_path: Option<Animated<PathData>>,
        /// How far along that path it is, from 0 to 1. Default: it goes the whole way as its time passes.
        offset_distance: Option<Animated<f64>>,
        /// Turns its right side to face along `offset_path`, or else the way that `x`, `y` and `translate` take it.
        auto_orient: bool,
    }

    /// How an element's picture joins the others.
    pub struct Look {
        /// From 0 to 1.
        opacity: Option<Animated<Fraction>>,
        /// How its colours combine with those behind it.
        blend_mode: BlendMode,
        /// A Gaussian blur: the standard deviation, as in CSS's `blur()`.
        blur: Option<Animated<Length>>,
        /// The way that `blur` spreads.
        blur_axis: BlurAxis,
        /// Changes its colours, as CSS does: `"grayscale(1) contrast(1.2)"`, or `{"sepia": 0.5}` with amounts that can be animated. There are brightness, contrast, saturate, grayscale, sepia, invert and hue_rotate.
        filter: Filter,
        /// Gives it new colours by its brightness. One tint, or a list to apply in turn.
        tint: Vec<Tint>,
        /// A paint laid over all that it shows, and nothing else.
        overlay: Option<Animated<Paint>>,
        /// One shadow of its outline, or a list. `true` gives a soft one.
        shadow: Vec<Shadow>,
        /// Cuts off what lies outside its box.
        clip: bool,
        /// Paths that cut it, combined in order.
        masks: Vec<Mask>,
        /// Shows it only where a sibling is. That sibling is then not drawn itself.
        matte: Option<Matte>,
        /// The id of a sibling that it is placed in and moves with. Opacity, time and paint order stay its own.
        follow: Option<String>,
    }

    /// A shadow.
    pub struct Shadow {
        /// Its colour. Default black at 40%.
        color: Animated<Paint> = Paint::Solid(peniko::Color::new([0.0, 0.0, 0.0, 0.4])).into(),
        /// How far right it falls. Default 0.
        x: Animated<Length>,
        /// How far down it falls. Default 8.
        y: Animated<Length> = Length::px(8.0).into(),
        /// Its softness as in CSS's `box-shadow`, which is twice the standard deviation. Default 24.
        blur: Animated<Length> = Length::px(24.0).into(),
        /// A factor on its colour's opacity.
        opacity: Animated<Fraction> = Fraction(1.0).into(),
        /// Turns the way that it falls, in degrees clockwise.
        rotation: Animated<f64>,
        /// Shows the shadow in place of the element.
        alone: bool,
    }

    /// A path that cuts an element.
    pub struct Mask {
        /// The path, in pixels from the element's top left.
        d: Animated<PathData>,
        /// How it joins the masks before it.
        mode: MaskMode,
        /// Takes the outside of the path.
        invert: bool,
        /// How fully it counts.
        opacity: Animated<Fraction> = Fraction(1.0).into(),
        /// Grows the path by this many pixels, or shrinks it if negative.
        expand: Animated<f64>,
        /// Softens its edge: the standard deviation in pixels.
        blur: Animated<f64>,
    }

    /// Another element's picture used as a stencil.
    pub struct Matte {
        /// The id of the sibling.
        r#ref: String,
        /// Whether its opacity or its brightness counts.
        mode: MatteMode,
        /// Shows the element where the sibling is not.
        invert: bool,
        /// Shows all of the element before the sibling's time and after it.
        temporary: bool,
    }

    /// The paint of a box.
    pub struct Surface {
        /// Fills its box, behind its content.
        background: Option<Animated<Paint>>,
        /// Rounds its box's corners. `50%` makes a pill or a circle.
        border_radius: Option<Animated<Corners>>,
    }

    /// Room inside a box.
    pub struct Padding {
        /// Space between its edge and its content: one length, `[vertical, horizontal]`, or four from the top clockwise.
        padding: Option<Animated<Sides>>,
    }

    /// The colour that things are drawn in.
    pub struct Ink {
        /// The colour of text, shapes and icons. It inherits. Default: white, or near black on a light `background`.
        fill: Option<Animated<Paint>>,
    }

    /// The layout of a stack, which is CSS's flexbox.
    pub struct Flex {
        /// The axis that children follow.
        direction: Direction,
        /// Space between children.
        gap: Animated<Length>,
        /// Where children lie along the axis.
        justify: Justify,
        /// Where children lie across it.
        align: Align,
        /// Starts a new row or column when one is full.
        wrap: bool,
        /// Makes it a grid of so many equal columns, with equal rows, in place of `direction` and `justify`.
        columns: Option<u32>,
    }
}

impl Flex {
    /// Whether its children follow each other across, in one flexbox.
    pub fn is_row(&self) -> bool {
        matches!(self.direction, Direction::Row | Direction::RowReverse) && self.columns.is_none()
    }
}

object!(Mask, "mask", "d");
object!(Matte, "matte", "ref");

impl crate::read::Read for Shadow {
    fn read(json: &crate::Json, reader: &mut crate::read::Reader<'_>) -> Option<Self> {
        match json.as_bool() {
            Some(wanted) => wanted.then(Self::default),
            None => reader.object(json, &[]),
        }
    }

    fn describe() -> crate::schema::Type {
        crate::schema::Type::object::<Self>("shadow")
    }
}
