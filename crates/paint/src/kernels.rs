//! Loops over rows of premultiplied pixels. Each is compiled for every level of SIMD, and chosen at run time.

use fearless_simd::{Level, dispatch};
use frame::MatteMode;

pub(crate) type Pixel = [u8; 4];

/// Two channels of a pixel, each with room to be multiplied by a level.
const PAIR: u32 = 0x00ff_00ff;

/// A share from 0 to 1 as a level from 0 to 255.
pub(crate) fn level(share: f64) -> u32 {
    (share.clamp(0.0, 1.0) * 255.0).round() as u32
}

#[inline(always)]
fn scale(pixel: u32, level: u32) -> u32 {
    // Division by 255, rounded exactly.
    let pair = |pair: u32| {
        let product = (pair & PAIR) * level + 0x0080_0080;
        ((product + ((product >> 8) & PAIR)) >> 8) & PAIR
    };
    pair(pixel) | pair(pixel >> 8) << 8
}

#[inline(always)]
fn add(a: u32, b: u32) -> u32 {
    let pair = |a: u32, b: u32| {
        let sum = (a & PAIR) + (b & PAIR);
        (sum | (0x0100_0100 - ((sum >> 8) & 0x0001_0001))) & PAIR
    };
    pair(a, b) | pair(a >> 8, b >> 8) << 8
}

#[inline(always)]
fn clear_share(pixel: u32) -> u32 {
    255 - (pixel >> 24)
}

/// Replaces each pixel of `to` by a function of it and its fellow in `from`.
#[inline(always)]
pub(crate) fn combine(to: &mut [Pixel], from: &[Pixel], each: impl Fn(u32, u32) -> u32) {
    dispatch!(Level::new(), _simd => for (to, from) in to.iter_mut().zip(from) {
        *to = each(u32::from_le_bytes(*to), u32::from_le_bytes(*from)).to_le_bytes();
    });
}

#[inline(always)]
fn change(pixels: &mut [Pixel], each: impl Fn(u32) -> u32) {
    dispatch!(Level::new(), _simd => for pixel in pixels {
        *pixel = each(u32::from_le_bytes(*pixel)).to_le_bytes();
    });
}

pub(crate) fn over(to: &mut [Pixel], from: &[Pixel], level: u32) {
    let over = |below, above| add(above, scale(below, clear_share(above)));
    if level == 255 {
        combine(to, from, over)
    } else {
        combine(to, from, |below, above| over(below, scale(above, level)))
    }
}

pub(crate) fn plus(to: &mut [Pixel], from: &[Pixel], level: u32) {
    combine(to, from, |below, above| add(below, scale(above, level)));
}

pub(crate) fn xor(to: &mut [Pixel], from: &[Pixel], level: u32) {
    combine(to, from, |below, above| {
        let above = scale(above, level);
        add(scale(above, clear_share(below)), scale(below, clear_share(above)))
    });
}

pub(crate) fn atop(to: &mut [Pixel], from: &[Pixel], level: u32) {
    combine(to, from, |below, above| {
        let above = scale(above, level);
        add(scale(above, below >> 24), scale(below, clear_share(above))) & 0x00ff_ffff | below & 0xff00_0000
    });
}

/// The constant of each row counts as much as the pixel is opaque.
pub(crate) fn recolor(pixels: &mut [Pixel], rows: [[f32; 4]; 3]) {
    let rows = rows.map(|row| row.map(|weight| (weight.clamp(-400.0, 400.0) * 4096.0).round() as i32));
    change(pixels, |pixel| {
        let [r, g, b, a] = [0, 8, 16, 24].map(|shift| (pixel >> shift & 255) as i32);
        let channel =
            |row: [i32; 4]| ((r * row[0] + g * row[1] + b * row[2] + a * row[3] + 2048) >> 12).max(0).min(a) as u32;
        channel(rows[0]) | channel(rows[1]) << 8 | channel(rows[2]) << 16 | pixel & 0xff00_0000
    });
}

/// `a` where `weight` is 0, and `b` where it is 256.
#[inline(always)]
pub(crate) fn between(a: u32, b: u32, weight: u32) -> u32 {
    let pair = |a: u32, b: u32| (((a & PAIR) * (256 - weight) + (b & PAIR) * weight + 0x0080_0080) >> 8) & PAIR;
    pair(a, b) | pair(a >> 8, b >> 8) << 8
}

pub(crate) fn mask(to: &mut [Pixel], stencil: &[Pixel], mode: MatteMode) {
    let flip = if mode.invert { 255 } else { 0 };
    // The weights of BT.709, in 256ths.
    let luma = |pixel: u32| ((pixel & 255) * 54 + (pixel >> 8 & 255) * 183 + (pixel >> 16 & 255) * 19 + 128) >> 8;
    combine(to, stencil, |pixel, stencil| scale(pixel, if mode.luma { luma(stencil) } else { stencil >> 24 } ^ flip));
}

pub(crate) fn faded(pixel: Pixel, level: u32) -> Pixel {
    scale(u32::from_le_bytes(pixel), level).to_le_bytes()
}

pub(crate) fn fade(pixels: &mut [Pixel], level: u32) {
    change(pixels, |pixel| scale(pixel, level));
}

/// Gives each pixel as much of a colour as it has alpha.
pub(crate) fn tint(pixels: &mut [Pixel], color: Pixel) {
    change(pixels, |pixel| scale(u32::from_le_bytes(color), pixel >> 24));
}

/// Brings colours back under alpha, where a sharp filter has made them overshoot it.
pub(crate) fn settle(pixels: &mut [Pixel]) {
    change(pixels, |pixel| {
        let channel = |shift: u32| (pixel >> shift & 255).min(pixel >> 24) << shift;
        channel(0) | channel(8) | channel(16) | channel(24)
    });
}

/// A weighted sum of the bytes of `from` that lie `step` apart, around each of `to`'s. `weights` runs from the
/// outermost pair to the middle, and all its taps add up to 256.
pub(crate) fn convolve(to: &mut [u8], from: &[u8], step: usize, weights: &[u16]) {
    // Sums this short stay in the nearest cache.
    const PIECE: usize = 1024;
    let radius = weights.len() - 1;
    dispatch!(Level::new(), _simd => for (piece, to) in to.chunks_mut(PIECE).enumerate() {
        let tap = |tap: usize| &from[piece * PIECE + tap * step..];
        let sums = &mut [128u16; PIECE][..to.len()];
        for (index, weight) in weights[..radius].iter().enumerate() {
            for ((sum, a), b) in sums.iter_mut().zip(tap(index)).zip(tap(2 * radius - index)) {
                *sum += (u16::from(*a) + u16::from(*b)) * weight;
            }
        }
        for ((to, sum), middle) in to.iter_mut().zip(sums).zip(tap(radius)) {
            *to = ((*sum + u16::from(*middle) * weights[radius]) >> 8) as u8;
        }
    });
}
