//! Between pictures and the raw frames that ffmpeg takes and gives.

use std::ops::Range;

use document::Matrix;
use frame::Picture;
use yuv::{BufferStoreMut, YuvConversionMode, YuvPlanarImage, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

use crate::{VideoFormat, picture::straight};

const SIZED: &str = "the planes are of the picture's size";

/// A raw frame. It is either RGBA that is not premultiplied, or planes in limited range: luma, then the two of
/// colour at half the size each way.
#[derive(Debug, Clone, Default)]
pub struct Pixels(pub(crate) Vec<u8>);

/// The bytes in the luma plane and in each of the others.
fn sizes(width: u32, height: u32) -> (usize, usize) {
    (width as usize * height as usize, width.div_ceil(2) as usize * height.div_ceil(2) as usize)
}

impl Pixels {
    pub(crate) fn length(width: u32, height: u32) -> usize {
        let (luma, chroma) = sizes(width, height);
        luma + 2 * chroma
    }

    /// Converts some rows of a picture to what a format's encoder takes.
    pub fn update(&mut self, format: &VideoFormat, picture: &Picture, rows: Range<u32>) {
        if format.takes_planes() {
            return self.update_planes(picture, rows);
        }
        self.0.resize(picture.data.len(), 0);
        let bytes = rows.start as usize * picture.stride()..rows.end as usize * picture.stride();
        let pairs = self.0[bytes.clone()].as_chunks_mut().0.iter_mut().zip(picture.data[bytes].as_chunks().0);
        pairs.for_each(|(to, from)| *to = straight(*from));
    }

    /// With BT.709. The picture's sides and the rows' ends are even.
    fn update_planes(&mut self, picture: &Picture, rows: Range<u32>) {
        let (width, (luma, chroma)) = (picture.width, sizes(picture.width, picture.height));
        self.0.resize(luma + 2 * chroma, 0);
        let (y, colour) = self.0.split_at_mut(luma);
        let (u, v) = colour.split_at_mut(chroma);
        let (start, end) = (sizes(width, rows.start), sizes(width, rows.end));
        let mut planes = YuvPlanarImageMut {
            y_plane: BufferStoreMut::Borrowed(&mut y[start.0..end.0]),
            u_plane: BufferStoreMut::Borrowed(&mut u[start.1..end.1]),
            v_plane: BufferStoreMut::Borrowed(&mut v[start.1..end.1]),
            y_stride: width,
            u_stride: width / 2,
            v_stride: width / 2,
            width,
            height: rows.end - rows.start,
        };
        let rgba = &picture.data[start.0 * 4..end.0 * 4];
        yuv::rgba_to_yuv420(
            &mut planes,
            rgba,
            width * 4,
            YuvRange::Limited,
            YuvStandardMatrix::Bt709,
            YuvConversionMode::Balanced,
        )
        .expect(SIZED);
    }

    /// It as a PNG, if it is RGBA.
    pub fn png(&self, size: (u32, u32)) -> crate::Result<Vec<u8>> {
        crate::picture::straight_png(self.0.as_chunks().0, size)
    }

    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) fn to_picture(planes: &[u8], width: u32, height: u32, matrix: Matrix) -> Picture {
    let ((luma, chroma), half) = (sizes(width, height), width.div_ceil(2));
    let (y_plane, colour) = planes.split_at(luma);
    let (u_plane, v_plane) = colour.split_at(chroma);
    let planes =
        YuvPlanarImage { y_plane, y_stride: width, u_plane, u_stride: half, v_plane, v_stride: half, width, height };
    let matrix = match matrix {
        Matrix::Bt709 => YuvStandardMatrix::Bt709,
        Matrix::Bt601 => YuvStandardMatrix::Bt601,
        Matrix::Bt2020 => YuvStandardMatrix::Bt2020,
    };
    let mut picture = Picture::new(width, height);
    yuv::yuv420_to_rgba(&planes, &mut picture.data, width * 4, YuvRange::Limited, matrix).expect(SIZED);
    picture
}
