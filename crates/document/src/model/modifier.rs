//! The items of a drawing that change, combine or copy the paths after them.

use super::{Item, Join};
use crate::value::{Animated, Fraction, Point, Scale};

choice! {
    /// How paths become one.
    pub enum MergeMode {
        Union = "union", Subtract = "subtract", Intersect = "intersect", Exclude = "exclude", Join = "join",
    }
}

fields! {
    /// A move of an outline along its normals.
    pub struct Offset {
        /// How many pixels each path after it grows by, or shrinks by if negative. Default 10.
        amount: Animated<f64> = 10.0.into(),
        /// The corners that growing opens up.
        linejoin: Join,
        /// How many amounts long a mitred corner may be. Default 4.
        miterlimit: Animated<f64> = 4.0.into(),
    }

    /// A boolean operation.
    pub struct Merge {
        /// How the paths after it become one. `subtract` takes the others from the first, and `join` keeps all their lines.
        mode: MergeMode,
        /// Counts from the last path, so that `subtract` takes the others from that.
        reverse: bool,
    }

    /// Ridges along a path.
    pub struct ZigZag {
        /// How many pixels each ridge reaches from the path. Default 10.
        amount: Animated<f64> = 10.0.into(),
        /// How many peaks and dips lie between two vertices. Default 5.
        ridges: Animated<f64> = 5.0.into(),
        /// Makes waves of them.
        smooth: bool,
    }

    /// A pull on a path's vertices, and the opposite pull on its curves.
    pub struct Pucker {
        /// The share of the way to their middle that the vertices go while the curves swell. Negative makes spikes. Default 0.5.
        amount: Animated<f64> = 0.5.into(),
    }

    /// Copies of items, each one step further than the last.
    pub struct Repeater {
        /// How many times the items after it are drawn, up to 1000. Default 3.
        copies: Animated<f64> = 3.0.into(),
        /// How many steps the first copy has taken.
        offset: Animated<f64>,
        /// The move of one step.
        translate: Animated<Point>,
        /// The turn of one step, in degrees clockwise.
        rotation: Animated<f64>,
        /// The factor of one step.
        scale: Animated<Scale>,
        /// The point that copies turn and scale about. Default: the centre of the element.
        pivot: Animated<Point> = Point::CENTER.into(),
        /// The opacity of the first copy's own paints.
        start_opacity: Animated<Fraction> = Fraction(1.0).into(),
        /// That of the last copy's.
        end_opacity: Animated<Fraction> = Fraction(1.0).into(),
        /// Puts each copy under the one before.
        reverse: bool,
    }
}

impl Repeater {
    /// The most copies that one makes.
    pub const MOST: f64 = 1000.0;
}

/// How many items a list comes to at most, once its repeaters have run. An expression counts as one copy.
pub(crate) fn expanded(items: &[Item]) -> f64 {
    items.iter().rev().fold(0.0, |after, item| match item {
        Item::Group(group) => after + 1.0 + expanded(&group.0.items),
        Item::Repeat(repeater) => {
            let copies = match &repeater.copies {
                Animated::Keys(track) => track.keys.iter().map(|key| key.value).fold(0.0, f64::max),
                other => other.constant().copied().unwrap_or_default(),
            };
            (after + 1.0) * copies.ceil().clamp(1.0, Repeater::MOST)
        }
        _ => after + 1.0,
    })
}
