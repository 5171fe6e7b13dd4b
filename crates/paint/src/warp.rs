//! Pictures stretched over meshes: perspective, bends and tiles.

use frame::{Mesh, Op, Vertex};
use kurbo::{Affine, Point, Vec2};

use crate::{
    Textures, Tools,
    kernels::{Pixel, between},
    sheet::{Area, Sheet, View},
};

/// The longest side at which the flat picture is drawn, in pixels.
const LONGEST: f64 = 4096.0;
/// The most samples along each side of a pixel, where the picture is seen small.
const MOST_SAMPLES: f64 = 4.0;

/// A function `x * a + y * b + c` of a place on the sheet.
type Plane = [f64; 3];

fn cross([a, b, c]: Plane, [d, e, f]: Plane) -> Plane {
    [b * f - c * e, c * d - a * f, a * e - b * d]
}

fn at([a, b, c]: Plane, x: f64, y: f64) -> f64 {
    a * x + b * y + c
}

/// The flat picture.
struct Flat<'a> {
    pixels: &'a [Pixel],
    size: [i32; 2],
    repeats: bool,
}

impl Flat<'_> {
    #[inline(always)]
    fn pixel(&self, x: i32, y: i32) -> u32 {
        let [width, height] = self.size;
        let (x, y) = match (0..width).contains(&x) && (0..height).contains(&y) {
            true => (x, y),
            false if self.repeats => (x.rem_euclid(width), y.rem_euclid(height)),
            false => return 0,
        };
        u32::from_le_bytes(self.pixels[(y * width + x) as usize])
    }

    #[inline(always)]
    fn sample(&self, point: Point) -> u32 {
        let [x, y] = [point.x, point.y].map(|part| (part * 256.0 - 128.0) as i64);
        let [mut left, mut top] = [x, y].map(|part| (part >> 8).clamp(-1 << 30, 1 << 30) as i32);
        if self.repeats {
            (left, top) = (left.rem_euclid(self.size[0]), top.rem_euclid(self.size[1]));
        }
        let row = |top| between(self.pixel(left, top), self.pixel(left + 1, top), x as u32 & 255);
        between(row(top), row(top + 1), y as u32 & 255)
    }

    /// The mean of a grid of samples over the parallelogram that `sides` span about a point.
    fn average(&self, point: Point, sides: [Vec2; 2], [across, down]: [u32; 2]) -> u32 {
        let place = |index: u32, count: u32| (f64::from(index) + 0.5) / f64::from(count) - 0.5;
        let mut sum = [across * down / 2; 4];
        for (column, row) in (0..down).flat_map(|row| (0..across).map(move |column| (column, row))) {
            let pixel = self.sample(point + sides[0] * place(column, across) + sides[1] * place(row, down));
            sum.iter_mut().zip(pixel.to_le_bytes()).for_each(|(sum, part)| *sum += u32::from(part));
        }
        u32::from_le_bytes(sum.map(|sum| (sum / (across * down)) as u8))
    }

    /// Paints one triangle. It is tested in homogeneous coordinates, so what is behind the eye needs no cutting off.
    fn paint(&self, corners: [Vertex; 3], sheet: &mut Sheet<'_>) {
        let [a, b, c] = corners.map(|corner| corner.to);
        let volume: f64 = a.iter().zip(cross(b, c)).map(|(a, b)| a * b).sum();
        if !volume.is_normal() {
            return;
        }
        let weights = [cross(b, c), cross(c, a), cross(a, b)].map(|plane| plane.map(|part| part / volume));
        let blend = |of: fn(&Vertex) -> f64| -> Plane {
            std::array::from_fn(|part| {
                weights.iter().zip(&corners).map(|(plane, corner)| plane[part] * of(corner)).sum()
            })
        };
        let (u, v, whole) = (blend(|corner| corner.from.x), blend(|corner| corner.from.y), blend(|_| 1.0));
        let source = |x: f64, y: f64| (Vec2::new(at(u, x, y), at(v, x, y)) * at(whole, x, y).recip()).to_point();

        let (area, pixels) = (sheet.area, sheet.pixels());
        let heights = corners.map(|corner| corner.seen().map_or([f64::MIN, f64::MAX], |point| [point.y; 2]));
        let top = heights.iter().fold(f64::MAX, |top, [y, _]| top.min(*y)).floor().max(area.y0.into());
        let bottom = heights.iter().fold(f64::MIN, |bottom, [_, y]| bottom.max(*y)).ceil().min(area.y1.into());
        for row in top as i32..bottom as i32 {
            let y = f64::from(row) + 0.5;
            // Neighbours both paint a pixel that lies just on their edge, so that neither leaves it out.
            let (from, to) =
                weights.iter().fold((f64::from(area.x0), f64::from(area.x1)), |(from, to), plane| {
                    match (plane[0], at(*plane, 0.0, y) + 1e-9) {
                        (slope, level) if slope > 0.0 => (from.max(-level / slope), to),
                        (slope, level) if slope < 0.0 => (from, to.min(-level / slope)),
                        (_, level) => (from, if level < 0.0 { f64::MIN } else { to }),
                    }
                });
            let part = Area { x0: from.round() as i32, x1: to.round() as i32, ..area };
            if part.is_empty() {
                continue;
            }
            for (run, x) in pixels[area.span(part, row)].chunks_mut(32).zip((part.x0..).step_by(32)) {
                let x = f64::from(x) + 0.5;
                let sides = [source(x + 1.0, y), source(x, y + 1.0)].map(|next| next - source(x, y));
                let counts = sides.map(|side| (side.length() - 0.5).ceil().clamp(1.0, MOST_SAMPLES) as u32);
                for (pixel, step) in run.iter_mut().zip(0..) {
                    let point = source(x + f64::from(step), y);
                    let color =
                        if counts[0] * counts[1] > 1 { self.average(point, sides, counts) } else { self.sample(point) };
                    if color != 0 {
                        *pixel = color.to_le_bytes();
                    }
                }
            }
        }
    }
}

impl Tools {
    /// Fills a blank sheet with `ops` stretched over a mesh.
    pub(crate) fn warp(&mut self, ops: &[Op], mesh: &Mesh, sheet: &mut Sheet<'_>, view: View, textures: &Textures) {
        sheet.pixels();
        let (size, zoom) = (mesh.source.size(), mesh.zoom() * view.transform.determinant().sqrt());
        // In steps, so that a still picture that turns is seldom drawn again.
        let side = |side: f64, zoom: f64| {
            (side * ((zoom.log2() * 2.0 - 0.05).ceil() / 2.0).exp2()).round().clamp(1.0, LONGEST)
        };
        let (width, height) = (side(size.width, zoom.x), side(size.height, zoom.y));
        if !(width * height).is_finite() {
            return;
        }
        let flatten = Affine::scale_non_uniform(width / size.width, height / size.height)
            .pre_translate(-mesh.source.origin().to_vec2());
        let sprite =
            self.sprite_of(ops, View { transform: flatten, area: Area::sized(width as u32, height as u32) }, textures);
        let flat = Flat { pixels: sprite.pixels(), size: [width as i32, height as i32], repeats: mesh.repeats };
        let [across, _, _, down, right, below] = view.transform.as_coeffs();
        for cell in mesh.cells() {
            let [a, b, c, d] = cell.map(|Vertex { from, to: [x, y, depth] }| Vertex {
                from: flatten * from,
                to: [x * across + right * depth, y * down + below * depth, depth],
            });
            flat.paint([a, b, c], sheet);
            flat.paint([b, d, c], sheet);
        }
    }
}
