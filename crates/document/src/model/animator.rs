//! Letters that leave their lines: on a path, or under animators.

use crate::value::{Animated, Fraction, Length, Paint, PathData, Point, Scale};

choice! {
    /// What an animator's range counts.
    pub enum Counted { Letter = "letter", Character = "character", Word = "word", Line = "line", }

    /// How an animator's strength runs across its range.
    pub enum RangeShape {
        Square = "square", RampUp = "ramp-up", RampDown = "ramp-down", Triangle = "triangle", Round = "round",
        Smooth = "smooth",
    }

    /// What letters turn and scale as part of.
    pub enum Grouping { Letter = "letter", Word = "word", Line = "line", Whole = "whole", }
}

fields! {
    /// A path that a text's baseline follows.
    pub struct TextPath {
        /// The path, in pixels from the element's top left. `text_align` puts the text at its start, middle or end.
        d: Animated<PathData>,
        /// Slides the text along; `%` is of the path's length.
        offset: Animated<Length>,
        /// Runs the other way, and so on the other side.
        reverse: bool,
        /// Keeps the letters from turning with the path.
        upright: bool,
        /// Spreads the letters from `offset` to this far before the path's end.
        spread_to: Option<Animated<Length>>,
    }

    /// A change to the letters in a range of a text. Each letter takes as much of it as the range says.
    pub struct Animator {
        /// What the range counts. `character` counts spaces too.
        by: Counted,
        /// Where the range starts, from 0 to 1. Default 0.
        start: Animated<f64>,
        /// Where it ends. Default: the end of the text.
        end: Option<Animated<f64>>,
        /// Slides the range along.
        offset: Animated<f64>,
        /// Those three count pieces from 0, rather than shares of the text.
        indexed: bool,
        /// How its strength runs across the range. A ramp stays full beyond its high end.
        shape: RangeShape,
        /// For `square`, the share of a piece over which an edge of the range takes it. Default 1.
        smoothness: Animated<Fraction> = Fraction(1.0).into(),
        /// From -1 to 1: how gently the strength leaves none.
        ease_low: Animated<f64>,
        /// Likewise, how gently it comes to full.
        ease_high: Animated<f64>,
        /// Takes the pieces in a shuffled order.
        random: bool,
        /// A factor on its strength. Default 1.
        amount: Animated<f64> = 1.0.into(),
        /// Moves letters by `[x, y]`; `%` is of the font size.
        translate: Animated<Point>,
        /// Moves them the opposite way, before they are turned and scaled.
        anchor: Animated<Point>,
        /// A factor on their size.
        scale: Animated<Scale>,
        /// Degrees clockwise.
        rotation: Animated<f64>,
        /// Degrees of slant.
        skew: Animated<f64>,
        /// A factor on their opacity.
        opacity: Animated<Fraction> = Fraction(1.0).into(),
        /// The colour that they take.
        fill: Option<Animated<Paint>>,
        /// The colour that their outline takes.
        stroke: Option<Animated<Paint>>,
        /// Added to the width of their outline.
        stroke_width: Animated<Length>,
        /// Added between them. Lines keep their breaks.
        letter_spacing: Animated<Length>,
        /// Added blur.
        blur: Animated<Length>,
        /// What they turn and scale as part of: about the middle of its baseline. The last animator's counts for all.
        grouping: Grouping,
        /// Moves that point; `%` is of the width of that part and of the font size.
        pivot: Animated<Point>,
    }
}

object!(TextPath, "text path", "d");
object!(Animator, "animator");
