//! Scaling upright pictures, to fractions of a pixel.

use fast_image_resize::{
    FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer,
    images::{CroppedImageMut, Image, ImageRef},
};
use frame::Picture;
use kurbo::{Affine, Rect};

use crate::{
    Texture, kernels,
    sheet::{Area, Sheet},
};

const WHOLE: &str = "the sizes are those of the buffers";

#[derive(Default)]
pub(crate) struct Resampler(Resizer);

fn options(filter: FilterType) -> ResizeOptions {
    // The pixels are premultiplied already.
    ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false)
}

pub(crate) fn halve(picture: &Picture) -> Picture {
    let mut half = Picture::new(picture.width.div_ceil(2), picture.height.div_ceil(2));
    let from = ImageRef::new(picture.width, picture.height, &picture.data, PixelType::U8x4).expect(WHOLE);
    let mut to = Image::from_slice_u8(half.width, half.height, &mut half.data, PixelType::U8x4).expect(WHOLE);
    // With an odd side the two grids drift apart, which a box would show as a seam.
    let filter = if (picture.width | picture.height) & 1 == 0 { FilterType::Box } else { FilterType::Hamming };
    Resizer::new().resize(&from, &mut to, &options(filter)).expect(WHOLE);
    half
}

impl Resampler {
    /// Fills a blank sheet with part of a picture. `transform` neither turns nor flips.
    pub(crate) fn picture(&mut self, texture: &Texture, crop: Rect, transform: Affine, sheet: &mut Sheet<'_>) {
        let (level, placed) = texture.level(transform);
        let Picture { width, height, data } = &level.picture;
        self.stretch(data, Area::sized(*width, *height), placed, FilterType::CatmullRom, sheet);
        if !level.opaque {
            kernels::settle(sheet.pixels());
        }
        sheet.trim(transform.transform_rect_bbox(crop));
    }

    /// Fills a blank sheet from the pixels of `source`, which `transform` carries onto it.
    pub(crate) fn stretch(
        &mut self,
        data: &[u8],
        source: Area,
        transform: Affine,
        filter: FilterType,
        sheet: &mut Sheet<'_>,
    ) {
        let area = sheet.area;
        let inner = Area::inside(transform.transform_rect_bbox(source.rect())).within(area);
        let crop = transform.inverse().transform_rect_bbox(inner.rect()).intersect(source.rect())
            - source.rect().origin().to_vec2();
        if inner.is_empty() || crop.is_zero_area() {
            // Only a sliver is seen, so one colour does for it.
            let at = transform.inverse() * area.rect().center();
            let (x, y) = ((at.x as i32).clamp(source.x0, source.x1 - 1), (at.y as i32).clamp(source.y0, source.y1 - 1));
            let color = data.as_chunks().0[source.span(Area { x0: x, ..source }, y).start];
            return sheet.pixels().fill(color);
        }
        // A crop that is whole pixels but for rounding is a plain copy.
        let snap = |edge: f64| (edge * 65_536.0).round() / 65_536.0;
        let crop = Rect::new(snap(crop.x0), snap(crop.y0), snap(crop.x1), snap(crop.y1));
        let size = |area: Area| (area.width() as u32, area.height() as u32);
        let from = ImageRef::new(size(source).0, size(source).1, data, PixelType::U8x4).expect(WHOLE);
        let mut to = Image::from_slice_u8(size(area).0, size(area).1, sheet.overwrite(), PixelType::U8x4).expect(WHOLE);
        let (left, top) = ((inner.x0 - area.x0) as u32, (inner.y0 - area.y0) as u32);
        let mut to = CroppedImageMut::new(&mut to, left, top, size(inner).0, size(inner).1).expect(WHOLE);
        let (width, height) = (crop.width().max(1e-9), crop.height().max(1e-9));
        let options = options(filter).crop(
            crop.x0.min(source.width() as f64 - width),
            crop.y0.min(source.height() as f64 - height),
            width,
            height,
        );
        self.0.resize(&from, &mut to, &options).expect(WHOLE);
        if inner != area {
            spread(sheet, inner);
        }
    }
}

/// Gives the pixels around `inner`, which the source covers only in part, the colour of the nearest one in it.
fn spread(sheet: &mut Sheet<'_>, inner: Area) {
    let (area, pixels) = (sheet.area, sheet.pixels());
    for y in inner.y0..inner.y1 {
        let (row, known) = (area.span(area, y), area.span(inner, y));
        let (first, last) = (pixels[known.start], pixels[known.end - 1]);
        pixels[row.start..known.start].fill(first);
        pixels[known.end..row.end].fill(last);
    }
    for y in (area.y0..inner.y0).chain(inner.y1..area.y1) {
        pixels.copy_within(area.span(area, y.clamp(inner.y0, inner.y1 - 1)), area.span(area, y).start);
    }
}
