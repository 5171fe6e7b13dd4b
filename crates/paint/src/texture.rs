//! Decoded pictures, with the smaller copies that showing them small needs.

use std::sync::OnceLock;

use frame::Picture;
use kurbo::{Affine, Vec2};

use crate::{resample, vectors::Pattern};

/// A picture that frames can show.
pub struct Texture {
    pub(crate) picture: Picture,
    pub(crate) opaque: bool,
    origin: Vec2,
    half: OnceLock<Box<Texture>>,
    pub(crate) pattern: OnceLock<Pattern>,
}

impl Texture {
    /// `opaque` promises that the picture has no transparency.
    pub fn new(picture: Picture, opaque: bool) -> Self {
        Self { picture, opaque, origin: Vec2::ZERO, half: OnceLock::new(), pattern: OnceLock::new() }
    }

    /// Makes it the part of a larger picture that has its top left at a pixel. Frames must show no other part.
    #[must_use]
    pub fn at(self, x: u32, y: u32) -> Self {
        Self { origin: Vec2::new(x.into(), y.into()), ..self }
    }

    /// The smallest copy that `transform` does not enlarge, and the transform from that copy's pixels.
    pub(crate) fn level(&self, transform: Affine) -> (&Self, Affine) {
        let transform = transform.pre_translate(self.origin);
        let [a, b, c, d, ..] = transform.as_coeffs();
        let Picture { width, height, .. } = self.picture;
        // The rasteriser counts pixels in 16 bits.
        let too_large = width.max(height) > u16::MAX.into();
        if !too_large && (a.hypot(b).max(c.hypot(d)) >= 0.5 || width.max(height) == 1) {
            return (self, transform);
        }
        let half = self.half.get_or_init(|| Box::new(Self::new(resample::halve(&self.picture), self.opaque)));
        let ratio = Vec2::new(
            f64::from(width) / f64::from(half.picture.width),
            f64::from(height) / f64::from(half.picture.height),
        );
        half.level(transform.pre_scale_non_uniform(ratio.x, ratio.y))
    }
}
