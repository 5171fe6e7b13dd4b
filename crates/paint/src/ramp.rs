//! Gradients so slow that each level of 255 would show as a band. They are worked out finely, and dithered.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use frame::{Brush, Geometry, Kind, Op, Style};
use kurbo::{Affine, Point, Vec2};
use peniko::{ColorStop, Extend, Gradient, GradientKind, InterpolationAlphaSpace};

use crate::sheet::{Sheet, View};

/// A band this many pixels wide can be seen.
const BAND: f64 = 4.0;
/// The least area in which it can, in pixels.
const AREA: f64 = 40_000.0;
/// The side of a grain of dither. H.264 smooths finer ones away, which brings the bands back.
const GRAIN: i32 = 4;
const STEPS: usize = 4096;

/// A gradient as a distance from the origin of its own coordinates.
pub(crate) struct Ramp<'a> {
    gradient: &'a Gradient,
    /// From those coordinates to the frame's.
    transform: Affine,
    /// For a radial one, the centre of the outer circle, whose radius is 1. A linear one runs along x.
    center: Option<Vec2>,
}

fn color(stop: &ColorStop) -> [f32; 4] {
    stop.color.components
}

impl<'a> Ramp<'a> {
    /// The gradient of an operation, if it would band.
    pub(crate) fn of(op: &'a Op) -> Option<Self> {
        let Kind::Vector {
            geometry: Geometry::Rect(_) | Geometry::Path(_),
            transform,
            style: Style::Fill(_),
            brush: Brush::Gradient(brush),
        } = op.kind()
        else {
            return None;
        };
        let (gradient, transform) = (&brush.0, *transform * brush.1);
        let (own, center) = match gradient.kind {
            GradientKind::Linear(line) => {
                let way = line.end - line.start;
                (Affine::new([way.x, way.y, -way.y, way.x, line.start.x, line.start.y]), None)
            }
            GradientKind::Radial(circles) if circles.start_radius == 0.0 => {
                let radius = f64::from(circles.end_radius);
                let center = (circles.end_center - circles.start_center) / radius;
                (Affine::scale(radius).then_translate(circles.start_center.to_vec2()), Some(center))
            }
            _ => return None,
        };
        let transform = transform * own;
        let length = transform.determinant().abs().sqrt();
        let bands = |pair: &[ColorStop]| {
            let levels =
                color(&pair[0]).iter().zip(color(&pair[1])).map(|(a, b)| (a - b).abs() * 255.0).fold(0.0, f32::max);
            levels > 0.0 && length * f64::from((pair[1].offset - pair[0].offset) / levels) >= BAND
        };
        let inside = center.is_none_or(|center| center.length() < 1.0) && gradient.extend == Extend::Pad;
        (op.bounds().area() >= AREA && inside && gradient.stops.windows(2).any(bands)).then_some(Self {
            gradient,
            transform,
            center,
        })
    }

    /// Its premultiplied colours at even steps, in 256ths of a level.
    fn table(&self) -> Vec<[i32; 4]> {
        let stops = &self.gradient.stops;
        let weighted = |[r, g, b, a]: [f32; 4]| [r * a, g * a, b * a, a];
        let at = |step: usize| {
            let offset = step as f32 / (STEPS - 1) as f32;
            let next = stops.partition_point(|stop| stop.offset <= offset).clamp(1, stops.len() - 1);
            let (from, to) = (&stops[next - 1], &stops[next]);
            let u = if to.offset > from.offset {
                ((offset - from.offset) / (to.offset - from.offset)).clamp(0.0, 1.0)
            } else {
                1.0
            };
            let mix = |a: [f32; 4], b: [f32; 4]| from_fn(|part| a[part] + (b[part] - a[part]) * u);
            let color = match self.gradient.interpolation_alpha_space {
                InterpolationAlphaSpace::Premultiplied => mix(weighted(color(from)), weighted(color(to))),
                InterpolationAlphaSpace::Unpremultiplied => weighted(mix(color(from), color(to))),
            };
            color.map(|part| (part * 255.0 * 256.0).round() as i32)
        };
        (0..STEPS).map(at).collect()
    }

    /// Covers a blank sheet.
    pub(crate) fn paint(&self, sheet: &mut Sheet<'_>, view: View) {
        let (table, area, inverse) = (self.table(), sheet.area, (view.transform * self.transform).inverse());
        let [across_x, across_y, ..] = inverse.as_coeffs().map(|part| part as f32);
        let center = self.center.map(|center| (center.x as f32, center.y as f32, 1.0 - center.length_squared() as f32));
        let (mut steps, mut noise) = (vec![0u32; area.width()], vec![0; area.width()]);
        for (row, y) in sheet.overwrite().as_chunks_mut::<4>().0.chunks_exact_mut(area.width()).zip(area.y0..) {
            if y == area.y0 || y % GRAIN == 0 {
                noise.iter_mut().zip(area.x0..).for_each(|(noise, x)| *noise = grain(x / GRAIN, y / GRAIN));
            }
            let start = inverse * Point::new(f64::from(area.x0) + 0.5, f64::from(y) + 0.5);
            dispatch!(Level::new(), _simd => {
                for (step, index) in steps.iter_mut().zip(0i32..) {
                    let (x, y) = (start.x as f32 + across_x * index as f32, start.y as f32 + across_y * index as f32);
                    let offset = center.map_or(x, |(cx, cy, rest)| {
                        let along = x * cx + y * cy;
                        ((along * along + rest * (x * x + y * y)).sqrt() - along) / rest
                    });
                    // Adding 2^23 leaves the rounded number in a float's low bits.
                    *step = (offset.clamp(0.0, 1.0) * (STEPS - 1) as f32 + 8_388_608.0).to_bits() % STEPS as u32;
                }
                for ((pixel, step), noise) in row.iter_mut().zip(&steps).zip(&noise) {
                    // A colour that is a whole level stays just that.
                    let parts = table[*step as usize].map(|part| (part + if part & 255 == 0 { 0 } else { *noise }) >> 8);
                    *pixel = parts.map(|part| part.min(parts[3]).clamp(0, 255) as u8);
                }
            });
        }
    }
}

/// Noise around half a level, in 256ths. It is two levels wide, so that it outlasts the rounding to luma.
fn grain(x: i32, y: i32) -> i32 {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    let bits = mix(mix((x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77)));
    ((bits >> 24) + (bits >> 16 & 255)) as i32 - 127
}
