//! Images that are scenes of their own, as an SVG is. They are drawn as vectors, so they are sharp at any size.

use std::sync::Arc;

use document::Time;
use frame::{Blend, Effect, Geometry, Op};
use kurbo::{Affine, Rect};

use crate::Scene;

impl Scene {
    /// Has the images with a `src` show another scene, whose canvas is the size that their file was probed to be.
    pub fn embed(&mut self, src: &str, artwork: Arc<Self>) {
        self.pins.extend(artwork.pins.clone());
        self.artworks.insert(src.into(), artwork);
    }

    /// The scene that the images with a `src` show, if they show one.
    pub fn artwork(&self, src: &str) -> Option<&Self> {
        self.artworks.get(src).map(Arc::as_ref)
    }

    /// The part `crop` of its canvas, which `transform` carries into the frame.
    pub(super) fn as_picture(&self, crop: Rect, transform: Affine) -> Vec<Op> {
        let ops = super::draw_through(self, Time::ZERO, transform, None, None);
        let geometry = Geometry::Rect(crop.intersect(self.composition.size().to_rect()));
        // What blends within a picture does not blend with what is behind it.
        let ops = Op::apply(ops, Effect::Composite { opacity: 1.0, blend: Blend::NORMAL });
        Op::apply(ops, Effect::Clip { geometry, transform })
    }
}
