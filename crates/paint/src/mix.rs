//! The blend modes of the W3C's Compositing and Blending, level 1.

use std::array::from_fn;

use peniko::Mix;

use crate::kernels::{self, Pixel};

type Rgb = [f32; 3];

/// Lays `from` on `to`.
pub(crate) fn mix(to: &mut [Pixel], from: &[Pixel], opacity: f32, mode: Mix) {
    // A loop for each mode, so that none has a branch on the mode in it.
    macro_rules! whole {
        ($blend:expr) => {
            kernels::combine(
                to,
                from,
                #[inline(always)]
                |below, above| composite(below, above, opacity, $blend),
            )
        };
    }
    macro_rules! channels {
        ($blend:expr) => {
            whole!(|b: Rgb, s: Rgb| from_fn(|channel| $blend(b[channel], s[channel])))
        };
    }
    match mode {
        Mix::Normal => channels!(|_, s| s),
        Mix::Multiply => channels!(|b, s| b * s),
        Mix::Screen => channels!(screen),
        Mix::Overlay => channels!(|b, s| hard_light(s, b)),
        Mix::Darken => channels!(f32::min),
        Mix::Lighten => channels!(f32::max),
        Mix::ColorDodge => channels!(dodge),
        Mix::ColorBurn => channels!(|b, s| 1.0 - dodge(1.0 - b, 1.0 - s)),
        Mix::HardLight => channels!(hard_light),
        Mix::SoftLight => channels!(soft_light),
        Mix::Difference => channels!(|b: f32, s: f32| (b - s).abs()),
        Mix::Exclusion => channels!(|b: f32, s: f32| b + s - 2.0 * b * s),
        Mix::Hue => whole!(|b, s| with_luminosity(with_saturation(s, b), b)),
        Mix::Saturation => whole!(|b, s| with_luminosity(with_saturation(b, s), b)),
        Mix::Color => whole!(|b, s| with_luminosity(s, b)),
        Mix::Luminosity => whole!(with_luminosity),
    }
}

#[inline(always)]
fn composite(below: u32, above: u32, opacity: f32, blend: impl Fn(Rgb, Rgb) -> Rgb) -> u32 {
    let unpack = |pixel: u32| {
        let alpha = (pixel >> 24) as i32 as f32;
        let color: Rgb = from_fn(|channel| ((pixel >> (8 * channel) & 255) as i32 as f32 / alpha.max(1.0)).min(1.0));
        (color, alpha / 255.0)
    };
    let ((b, behind), (s, alpha)) = (unpack(below), unpack(above));
    let (alpha, mixed) = (alpha * opacity, blend(b, s));
    // Adding 2^23 leaves the rounded number in a float's low bits, which is quicker than a checked cast.
    let byte = |share: f32| (share.clamp(0.0, 1.0) * 255.0 + 8_388_608.0).to_bits() & 255;
    let channel = |c: usize| byte(alpha * ((1.0 - behind) * s[c] + behind * mixed[c]) + (1.0 - alpha) * behind * b[c]);
    channel(0) | channel(1) << 8 | channel(2) << 16 | byte(alpha + behind * (1.0 - alpha)) << 24
}

#[inline(always)]
fn screen(b: f32, s: f32) -> f32 {
    b + s - b * s
}

#[inline(always)]
fn dodge(b: f32, s: f32) -> f32 {
    (b / (1.0 - s).max(1e-6)).min(1.0)
}

#[inline(always)]
fn hard_light(b: f32, s: f32) -> f32 {
    if s <= 0.5 { b * 2.0 * s } else { screen(b, 2.0 * s - 1.0) }
}

#[inline(always)]
fn soft_light(b: f32, s: f32) -> f32 {
    let lightest = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
    b + (2.0 * s - 1.0) * if s <= 0.5 { b * (1.0 - b) } else { lightest - b }
}

#[inline(always)]
fn luminosity([r, g, b]: Rgb) -> f32 {
    0.3 * r + 0.59 * g + 0.11 * b
}

#[inline(always)]
fn range([r, g, b]: Rgb) -> (f32, f32) {
    (r.min(g).min(b), r.max(g).max(b))
}

#[inline(always)]
fn with_luminosity(color: Rgb, of: Rgb) -> Rgb {
    let (own, wanted) = (luminosity(color), luminosity(of));
    let (low, high) = range(color);
    // The colour is drawn towards grey as far as it must be to stay in range.
    let room = (wanted / (own - low).max(1e-6)).min((1.0 - wanted) / (high - own).max(1e-6)).min(1.0);
    from_fn(|channel| wanted + (color[channel] - own) * room)
}

#[inline(always)]
fn with_saturation(color: Rgb, of: Rgb) -> Rgb {
    let ((low, high), (least, most)) = (range(color), range(of));
    from_fn(|channel| (color[channel] - low) * (most - least) / (high - low).max(1e-6))
}
