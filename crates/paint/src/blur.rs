//! Gaussian blurs and shadows. A wide blur hides fine detail, so it is drawn and blurred small, then enlarged.

use fast_image_resize::FilterType;
use frame::{Effect, Op};
use kurbo::{Affine, Vec2};
use peniko::Color;

use crate::{
    Textures, Tools, kernels,
    sheet::{Area, Sheet, View},
};

/// The grid is made coarser until the standard deviation is less than twice this many of its pixels.
const FINEST: f64 = 2.0;
/// The variance that drawing small and enlarging add by themselves, in coarse pixels.
const RESAMPLING: f64 = 1.0 / 12.0 + 1.0 / 6.0;

/// A blur along one axis.
struct Pass {
    /// The size of a coarse pixel.
    coarse: f64,
    /// From the outermost pair of taps to the middle one, in 256ths.
    weights: Vec<u16>,
}

impl Pass {
    fn new(sigma: f64) -> Self {
        let sigma = sigma.clamp(1e-3, 1e6);
        let coarse = (sigma / FINEST).log2().floor().max(0.0).exp2();
        let variance = (sigma / coarse).powi(2) - if coarse > 1.0 { RESAMPLING } else { 0.0 };
        let radius = (variance.sqrt() * Effect::BLUR_REACH).round() as i32;
        let height = |tap: i32| (-f64::from(tap * tap) / (2.0 * variance)).exp();
        let total: f64 = (-radius..=radius).map(height).sum();
        // Rounding the running sum keeps an edge's profile within half a level.
        let up_to = |last: i32| ((-radius..=last).map(height).sum::<f64>() / total * 256.0).round() as u16;
        let sides = (-radius..0).map(|tap| up_to(tap) - up_to(tap - 1));
        Self { coarse, weights: sides.chain([256 - 2 * up_to(-1)]).collect() }
    }

    fn radius(&self) -> i32 {
        self.weights.len() as i32 - 1
    }
}

impl Tools {
    /// Fills a blank sheet with `ops` blurred, or with their shadow if it has a `color`.
    pub(crate) fn blur(
        &mut self,
        ops: &[Op],
        sigma: Vec2,
        color: Option<Color>,
        sheet: &mut Sheet<'_>,
        view: View,
        textures: &Textures,
    ) {
        let [across, _, _, down, ..] = view.transform.as_coeffs();
        let (across, down) = (Pass::new(sigma.x * across), Pass::new(sigma.y * down));
        let enlarge = Affine::scale_non_uniform(across.coarse, down.coarse);
        let result = Area::around(enlarge.inverse().transform_rect_bbox(sheet.area.rect())).grown(1, 1);
        let view =
            View { transform: enlarge.inverse() * view.transform, area: result.grown(across.radius(), down.radius()) };

        let mut sharp = self.sprites.blank(view.area);
        let mut drawn = sharp.sheet();
        self.draw(ops, &mut drawn, view, textures);
        if let Some(color) = color {
            kernels::tint(drawn.pixels(), color.premultiply().to_rgba8().to_u8_array());
        }
        let mut half = self.sprites.blank(result.grown(0, down.radius()));
        let stride = result.width() * 4;
        for (to, from) in half.sheet().overwrite().chunks_mut(stride).zip(sharp.bytes().chunks(view.area.width() * 4)) {
            kernels::convolve(to, from, 4, &across.weights);
        }
        self.sprites.recycle(sharp);
        let mut soft = self.sprites.blank(result);
        kernels::convolve(soft.sheet().overwrite(), half.bytes(), stride, &down.weights);
        self.resampler.stretch(soft.bytes(), result, enlarge, FilterType::Bilinear, sheet);
        self.sprites.recycle(half);
        self.sprites.recycle(soft);
    }
}
