//! One frame in terms that Lottie has. Each shot can be followed from frame to frame, whatever comes and goes around it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    rc::Rc,
};

use document::Time;
use frame::{Effect, MatteMode, Op, Style};
use kurbo::{Affine, BezPath, Cap, Join, Rect, Shape, Vec2};
use peniko::Color;
use scene::bake::{Local, Place, Sketch};

use super::{Unfit, contour, paint::Coat, picture::Picture};

/// Lottie's number for the blend mode that adds.
pub(super) const ADD: u8 = 16;

#[derive(Debug, Clone)]
pub(super) struct Shot {
    pub(super) what: What,
    /// A box around that.
    pub(super) bounds: Rect,
    /// From the inside out.
    pub(super) wraps: Vec<Wrap>,
    pub(super) opacity: f64,
    /// Lottie's number for its blend mode.
    pub(super) blend: u8,
}

#[derive(Debug, Clone)]
pub(super) enum What {
    /// An element with its place, and those of the elements that it follows. The matrix is all of them together.
    Element(Vec<Place>, Affine, Vec<Shot>),
    /// What an element's masks cut.
    Body(Local, Vec<Shot>),
    /// Shots that are treated as one, and what tells them from other such.
    List(u64, Vec<Shot>),
    Drawing(Box<Sketch>),
    Played(Local, Time),
    Vector(Rc<Figure>, Affine, Coat),
    Picture(Picture),
    /// The part of some shots in a rectangle, repeated to fill the shot's bounds.
    Tiles(Rect, Vec<Shot>),
    Unfit(Unfit),
}

#[derive(Debug, Clone)]
pub(super) enum Wrap {
    Clip(Rc<BezPath>),
    Matte(Vec<Shot>, MatteMode),
    Move(Affine),
    /// The standard deviations.
    Blur(Vec2),
    /// What black and white become, and how much.
    Tint([[f64; 3]; 2], f64),
    /// A shadow under the picture.
    Shadow(Vec2, f64, Color),
}

/// A path, measured once.
#[derive(Debug)]
pub(super) struct Figure {
    pub(super) path: BezPath,
    pub(super) bounds: Rect,
    pub(super) is_rect: bool,
    /// Equal for equal paths.
    pub(super) hash: u64,
    /// Equal for paths that may be one, changing.
    pub(super) family: u64,
}

pub(super) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Figure {
    /// `kin` is what else it must share with others of its family.
    pub(super) fn new(path: BezPath, is_rect: bool, kin: u64) -> Rc<Self> {
        let closings: Vec<_> =
            contour::lines(&path).map(|line| line.last() == Some(&kurbo::PathEl::ClosePath)).collect();
        let ends: Vec<_> =
            path.iter().filter_map(|step| step.end_point()).map(|at| [at.x, at.y].map(f64::to_bits)).collect();
        let own = hash((ends, path.area().to_bits()));
        Rc::new(Self { bounds: path.bounding_box(), is_rect, hash: own, family: hash((closings, is_rect, kin)), path })
    }
}

impl Wrap {
    /// A box around the result, given one around the picture.
    pub(super) fn bounds(&self, inner: Rect) -> Rect {
        let spread = |rect: Rect, sigma: Vec2| rect.inflate(sigma.x * Effect::BLUR_REACH, sigma.y * Effect::BLUR_REACH);
        match self {
            Self::Clip(path) => inner.intersect(path.control_box()),
            Self::Matte(..) | Self::Tint(..) => inner,
            Self::Move(matrix) => matrix.transform_rect_bbox(inner),
            Self::Blur(sigma) => spread(inner, *sigma),
            Self::Shadow(offset, sigma, _) => inner.union(spread(inner + *offset, Vec2::splat(*sigma))),
        }
    }
}

/// One box around all those that have an area.
pub(super) fn union(boxes: impl IntoIterator<Item = Rect>) -> Rect {
    boxes.into_iter().filter(|rect| rect.area() > 0.0).reduce(|a, b| a.union(b)).unwrap_or_default()
}

/// A box around all that some shots paint.
pub(super) fn extent(shots: &[Shot]) -> Rect {
    union(shots.iter().map(|shot| shot.wraps.iter().fold(shot.bounds, |inner, wrap| wrap.bounds(inner))))
}

impl Shot {
    /// A shot whose bounds follow from what it is. Those of any other kind are left empty.
    pub(super) fn new(what: What) -> Self {
        let bounds = match &what {
            What::Element(_, matrix, shots) => matrix.transform_rect_bbox(extent(shots)),
            What::Body(_, shots) | What::List(_, shots) => extent(shots),
            What::Drawing(sketch) => Op::union(&sketch.ops),
            What::Picture(own) => own.matrix.transform_rect_bbox(Op::union(&own.ops)),
            What::Vector(figure, matrix, coat) => {
                let reach = match &coat.style {
                    Style::Stroke(line) if line.join == Join::Miter => line.width / 2.0 * line.miter_limit.max(1.5),
                    Style::Stroke(line) => line.width * if line.start_cap == Cap::Square { 0.75 } else { 0.5 },
                    Style::Fill(_) => 0.0,
                };
                matrix.transform_rect_bbox(figure.bounds.inflate(reach, reach))
            }
            What::Played(..) | What::Tiles(..) | What::Unfit(_) => Rect::ZERO,
        };
        Self { what, bounds, wraps: Vec::new(), opacity: 1.0, blend: 0 }
    }

    /// Some shots as one that nothing has been done to since it was painted.
    pub(super) fn list(mut shots: Vec<Self>) -> Self {
        match &shots[..] {
            [only] if only.blend == 0 => shots.remove(0),
            _ => Self::new(What::List(shots.first().map_or(0, |first| first.key().0), shots)),
        }
    }

    pub(super) fn wrapped(mut self, wrap: Wrap) -> Self {
        // All else comes to the same before a fade as after it.
        if self.blend != 0 || self.opacity < 1.0 && matches!(wrap, Wrap::Shadow(..)) {
            self = Self::new(What::List(self.key().0, vec![self]));
        }
        self.wraps.push(wrap);
        self
    }

    pub(super) fn members(&self) -> &[Self] {
        match &self.what {
            What::Element(.., shots) | What::Body(_, shots) | What::List(_, shots) | What::Tiles(_, shots) => shots,
            _ => &[],
        }
    }

    /// The element that it is, or is the body of.
    pub(super) fn local(&self) -> Option<Local> {
        match &self.what {
            What::Element(places, ..) => Some(places[0].local),
            What::Body(local, _) => Some(*local),
            _ => None,
        }
    }

    /// What it must share with a shot in another frame to be one layer with it, and what it shares with one that
    /// surely is the same.
    pub(super) fn key(&self) -> (u64, u64) {
        let (own, exact) = match &self.what {
            What::Element(places, ..) => (places[0].local.node as u64, 0),
            What::Body(..) | What::Drawing(_) | What::Played(..) => (0, 0),
            What::List(0, _) => (0, 0),
            What::List(key, shots) => (*key, shots.first().map_or(0, |first| first.key().1)),
            What::Vector(figure, _, coat) => (hash((figure.family, coat.kind())), figure.hash),
            What::Picture(own) => (hash((own.ops.iter().map(Op::hash).collect::<Vec<_>>(), own.changes.len())), 0),
            What::Tiles(tile, _) => (hash([tile.x0, tile.y0, tile.x1, tile.y1].map(f64::to_bits)), 0),
            What::Unfit(unfit) => (*unfit as u64, 0),
        };
        (hash((std::mem::discriminant(&self.what), own, self.blend)), exact)
    }
}
