//! The display list: everything needed to paint one picture, and nothing about time.
//!
//! A [`Frame`] is a tree of [`Op`]s in the pixels of the output. Each knows its bounds and has a hash, so
//! frames are cheap to compare: an equal frame is not painted again, and a changed one only where it changed.

mod effect;
mod geometry;
mod hash;
mod mesh;
mod op;
mod picture;

use std::ops::Range;

pub use effect::{Blend, Effect, MatteMode};
pub use geometry::{Geometry, Glyph, GlyphRun, Outline, Typeface};
pub use hash::{ContentId, Hash, Hasher};
use kurbo::Rect;
pub use mesh::{Mesh, Vertex};
pub use op::{Brush, Kind, Op, Style};
pub use picture::{Picture, Source};

/// One picture, described.
#[derive(Debug, Clone)]
pub struct Frame {
    width: u32,
    height: u32,
    ops: Vec<Op>,
    hash: Hash,
}

impl Frame {
    /// A frame of `ops`, back to front, less those that lie outside it or are hidden by a later one.
    pub fn new(width: u32, height: u32, ops: Vec<Op>) -> Self {
        let ops = op::visible(ops, Rect::new(0.0, 0.0, width.into(), height.into()));
        let mut hasher = Hasher::default();
        hasher.numbers(&[width.into(), height.into()]).ops(&ops);
        Self { width, height, ops, hash: hasher.finish() }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// What to paint, back to front.
    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// Equal for frames that give equal pixels, in any process.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// Whether it is sure to have no transparency.
    pub fn is_opaque(&self) -> bool {
        self.ops.first().is_some_and(|op| op.covers(Rect::new(0.0, 0.0, self.width.into(), self.height.into())))
    }

    /// The pictures that painting needs, each once.
    pub fn sources(&self) -> Vec<Source> {
        self.crops().into_iter().map(|(source, _)| source).collect()
    }

    /// The same, each with a box around the parts of it that are shown.
    pub fn crops(&self) -> Vec<(Source, Rect)> {
        let mut crops = Vec::new();
        self.ops.iter().for_each(|op| op.collect_crops(&mut crops));
        crops
    }

    /// The bands of rows that may differ from `before`, top to bottom. They start and end at multiples of `step`.
    pub fn changed_rows(&self, before: &Self, step: u32) -> Vec<Range<u32>> {
        let mut changed = Vec::new();
        if (self.width, self.height) == (before.width, before.height) {
            op::differences(&self.ops, &before.ops, &mut changed);
        } else {
            changed.push(Rect::new(0.0, 0.0, self.width.into(), self.height.into()));
        }
        changed.sort_by(|a, b| a.y0.total_cmp(&b.y0));
        let mut bands: Vec<Range<u32>> = Vec::new();
        for rect in changed {
            let top = rect.y0 as u32 / step * step;
            let bottom = (rect.y1.ceil() as u32).min(self.height).next_multiple_of(step).min(self.height);
            match bands.last_mut() {
                _ if top >= bottom => {}
                Some(last) if top <= last.end => last.end = last.end.max(bottom),
                _ => bands.push(top..bottom),
            }
        }
        bands
    }
}
