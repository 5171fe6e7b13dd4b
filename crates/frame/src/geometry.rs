//! What vector operations fill and stroke.

use std::sync::Arc;

use kurbo::{BezPath, PathEl, Rect, Shape};
use peniko::FontData;

use crate::{Hash, Hasher};

/// A shape in its own coordinates. Cloning is cheap.
#[derive(Debug, Clone)]
pub enum Geometry {
    /// A rectangle, kept as one because it paints faster and can hide what lies behind it.
    Rect(Rect),
    /// Any path.
    Path(Arc<Outline>),
    /// Glyphs of one font.
    Glyphs(Arc<GlyphRun>),
}

impl Geometry {
    /// A box around the shape.
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Rect(rect) => *rect,
            Self::Path(outline) => outline.bounds,
            Self::Glyphs(run) => run.bounds,
        }
    }

    /// Whether it is painted in colours of its own, as emoji are, whatever the brush.
    pub fn has_own_colors(&self) -> bool {
        matches!(self, Self::Glyphs(run) if run.face.colored)
    }

    pub(crate) fn hash_into(&self, hasher: &mut Hasher) {
        match self {
            Self::Rect(rect) => hasher.tag(0).rect(*rect),
            Self::Path(outline) => hasher.tag(1).hash(outline.hash),
            Self::Glyphs(run) => hasher.tag(2).hash(run.hash),
        };
    }
}

impl From<BezPath> for Geometry {
    fn from(path: BezPath) -> Self {
        let mut hasher = Hasher::default();
        for element in path.iter() {
            match element {
                PathEl::MoveTo(p) => hasher.tag(0).numbers(&[p.x, p.y]),
                PathEl::LineTo(p) => hasher.tag(1).numbers(&[p.x, p.y]),
                PathEl::QuadTo(a, p) => hasher.tag(2).numbers(&[a.x, a.y, p.x, p.y]),
                PathEl::CurveTo(a, b, p) => hasher.tag(3).numbers(&[a.x, a.y, b.x, b.y, p.x, p.y]),
                PathEl::ClosePath => hasher.tag(4),
            };
        }
        let bounds = if path.is_finite() { path.control_box() } else { Rect::new(f64::NAN, 0.0, 0.0, 0.0) };
        Self::Path(Arc::new(Outline { bounds, hash: hasher.finish(), path }))
    }
}

/// A path, measured and hashed once.
#[derive(Debug)]
pub struct Outline {
    path: BezPath,
    bounds: Rect,
    hash: Hash,
}

impl Outline {
    /// The path.
    pub fn path(&self) -> &BezPath {
        &self.path
    }

    /// The smallest box around the curve itself, as gradients measure it.
    pub fn tight_bounds(&self) -> Rect {
        self.path.bounding_box()
    }
}

/// One glyph, placed by its origin on the baseline.
#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    /// Its number in the font.
    pub id: u32,
    /// Pixels from the left.
    pub x: f32,
    /// Pixels from the top.
    pub y: f32,
}

/// A font at one size and in one variation.
#[derive(Debug, Clone)]
pub struct Typeface {
    /// The font.
    pub font: FontData,
    /// What names its bytes.
    pub hash: Hash,
    /// Pixels in one em.
    pub size: f32,
    /// The place on each of a variable font's axes, in 2.14 fixed point.
    pub coords: Vec<i16>,
    /// The slant that stands in for a missing italic, as the run of x for each unit of y.
    pub slant: f64,
    /// Whether its glyphs have colours of their own.
    pub colored: bool,
}

/// Glyphs that share a typeface.
#[derive(Debug)]
pub struct GlyphRun {
    /// The typeface.
    pub face: Typeface,
    /// The glyphs.
    pub glyphs: Vec<Glyph>,
    bounds: Rect,
    hash: Hash,
}

impl GlyphRun {
    /// A run whose ink lies within `bounds`.
    pub fn new(face: Typeface, glyphs: Vec<Glyph>, bounds: Rect) -> Self {
        let mut hasher = Hasher::default();
        hasher.hash(face.hash).numbers(&[face.font.index.into(), face.size.into(), face.slant]);
        for coord in &face.coords {
            hasher.bytes(&coord.to_le_bytes());
        }
        for glyph in &glyphs {
            hasher.numbers(&[glyph.id.into(), glyph.x.into(), glyph.y.into()]);
        }
        Self { face, glyphs, bounds, hash: hasher.finish() }
    }
}
