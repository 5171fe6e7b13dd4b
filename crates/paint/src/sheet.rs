//! Rectangles of pixels that are being painted.

use std::ops::Range;

use frame::{Blend, MatteMode};
use kurbo::{Affine, Rect};

use crate::{
    kernels::{self, Pixel},
    mix,
    sprites::Sprite,
};

/// An edge this close to a pixel's is on it.
const SNAP: f64 = 1e-4;

/// Whole pixels, from `x0` and `y0` up to but not including `x1` and `y1`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Area {
    pub(crate) x0: i32,
    pub(crate) y0: i32,
    pub(crate) x1: i32,
    pub(crate) y1: i32,
}

impl Area {
    pub(crate) fn sized(width: u32, height: u32) -> Self {
        Self { x0: 0, y0: 0, x1: width as i32, y1: height as i32 }
    }

    /// The pixels that a rectangle touches.
    pub(crate) fn around(rect: Rect) -> Self {
        let [x0, y0] = [rect.x0, rect.y0].map(|edge| (edge + SNAP).floor() as i32);
        let [x1, y1] = [rect.x1, rect.y1].map(|edge| (edge - SNAP).ceil() as i32);
        Self { x0, y0, x1, y1 }
    }

    /// The pixels that a rectangle covers whole.
    pub(crate) fn inside(rect: Rect) -> Self {
        let [x0, y0] = [rect.x0, rect.y0].map(|edge| (edge - SNAP).ceil() as i32);
        let [x1, y1] = [rect.x1, rect.y1].map(|edge| (edge + SNAP).floor() as i32);
        Self { x0, y0, x1, y1 }
    }

    /// The part that lies in `other`. All empty areas are equal.
    pub(crate) fn within(self, other: Self) -> Self {
        let (x0, y0) = (self.x0.max(other.x0), self.y0.max(other.y0));
        let part = Self { x0, y0, x1: self.x1.min(other.x1), y1: self.y1.min(other.y1) };
        if part.is_empty() { Self::default() } else { part }
    }

    pub(crate) fn grown(self, x: i32, y: i32) -> Self {
        Self { x0: self.x0 - x, y0: self.y0 - y, x1: self.x1 + x, y1: self.y1 + y }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.x0 >= self.x1 || self.y0 >= self.y1
    }

    pub(crate) fn width(self) -> usize {
        (self.x1 - self.x0) as usize
    }

    pub(crate) fn height(self) -> usize {
        (self.y1 - self.y0) as usize
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::new(self.x0.into(), self.y0.into(), self.x1.into(), self.y1.into())
    }

    /// Where row `y` of `part` lies among this area's pixels.
    pub(crate) fn span(self, part: Self, y: i32) -> Range<usize> {
        let start = (y - self.y0) as usize * self.width() + (part.x0 - self.x0) as usize;
        start..start + part.width()
    }
}

/// How the frame lies on a grid of pixels, and the part of that grid that matters. Blurs use coarser grids.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    /// It only scales and moves.
    pub(crate) transform: Affine,
    pub(crate) area: Area,
}

impl View {
    /// The pixels that matter of those that some bounds in the frame touch.
    pub(crate) fn reach(self, bounds: Rect) -> Area {
        Area::around(self.transform.transform_rect_bbox(bounds)).within(self.area)
    }
}

pub(crate) fn is_upright(transform: Affine) -> bool {
    matches!(transform.as_coeffs(), [_, 0.0, 0.0, ..])
}

/// The pixels of an area.
pub(crate) struct Sheet<'a> {
    pub(crate) area: Area,
    data: &'a mut [u8],
    /// It counts as transparent, whatever `data` holds, so that what covers it all need not clear it first.
    blank: bool,
}

impl<'a> Sheet<'a> {
    pub(crate) fn blank(area: Area, data: &'a mut [u8]) -> Self {
        Self { area, data, blank: true }
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.blank
    }

    /// Some of its rows. Painting them leaves this sheet blank if it was.
    pub(crate) fn rows(&mut self, rows: Range<i32>) -> Sheet<'_> {
        let offset = |y: i32| (y - self.area.y0) as usize * self.area.width() * 4;
        let data = &mut self.data[offset(rows.start)..offset(rows.end)];
        Sheet { area: Area { y0: rows.start, y1: rows.end, ..self.area }, data, blank: self.blank }
    }

    /// Its bytes, for a caller that looks after blankness.
    pub(crate) fn overwrite(&mut self) -> &mut [u8] {
        self.blank = false;
        self.data
    }

    pub(crate) fn pixels(&mut self) -> &mut [Pixel] {
        if self.blank {
            self.data.fill(0);
        }
        self.overwrite().as_chunks_mut().0
    }

    /// Lays a sprite on it.
    pub(crate) fn lay(&mut self, sprite: &Sprite, opacity: f32, blend: Blend) {
        let (area, part) = (self.area, sprite.area.within(self.area));
        let copies = self.blank && opacity >= 1.0 && blend != Blend::Atop;
        let pixels = if copies && part == area { self.overwrite().as_chunks_mut().0 } else { self.pixels() };
        let level = kernels::level(opacity.into());
        for y in part.y0..part.y1 {
            let (to, from) = (&mut pixels[area.span(part, y)], &sprite.pixels()[sprite.area.span(part, y)]);
            match blend {
                _ if copies => to.copy_from_slice(from),
                Blend::NORMAL => kernels::over(to, from, level),
                Blend::Plus => kernels::plus(to, from, level),
                Blend::Xor => kernels::xor(to, from, level),
                Blend::Atop => kernels::atop(to, from, level),
                Blend::Mix(mode) => mix::mix(to, from, opacity, mode),
            }
        }
    }

    /// Keeps as much of each pixel as a stencil says.
    pub(crate) fn mask(&mut self, stencil: &Sprite, mode: MatteMode) {
        let (area, part) = (self.area, stencil.area.within(self.area));
        if !mode.invert {
            self.trim(part.rect());
        }
        let pixels = self.pixels();
        for y in part.y0..part.y1 {
            kernels::mask(&mut pixels[area.span(part, y)], &stencil.pixels()[stencil.area.span(part, y)], mode);
        }
    }

    /// Keeps as much of each pixel as lies in a rectangle.
    pub(crate) fn trim(&mut self, rect: Rect) {
        let area = self.area;
        let share = |at: i32, from: f64, to: f64| kernels::level(to.min(f64::from(at + 1)) - from.max(at.into()));
        let columns = (area.x0..area.x1).map(|x| share(x, rect.x0, rect.x1)).enumerate();
        let columns: Vec<_> = columns.filter(|(_, level)| *level < 255).collect();
        for (row, y) in self.pixels().chunks_exact_mut(area.width()).zip(area.y0..) {
            match share(y, rect.y0, rect.y1) {
                255 => {}
                level => kernels::fade(row, level),
            }
            columns.iter().for_each(|(x, level)| row[*x] = kernels::faded(row[*x], *level));
        }
    }
}
