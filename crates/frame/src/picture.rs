//! Pixels, and references to them.

use crate::ContentId;

/// A picture that a frame shows, named by content so that the frame itself holds no pixels.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Source {
    /// The file.
    pub content: ContentId,
    /// Which frame of it, if it is footage.
    pub frame: Option<u32>,
    /// Its width as it is shown, in pixels.
    pub width: u32,
    /// Its height as it is shown, in pixels.
    pub height: u32,
    /// Whether it has no transparency.
    pub opaque: bool,
}

/// Rows of sRGB pixels: red, green, blue and alpha, with the colours multiplied by alpha.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Picture {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Four bytes a pixel, with no padding between rows.
    pub data: Vec<u8>,
}

impl Picture {
    /// A transparent picture.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, data: vec![0; width as usize * height as usize * 4] }
    }

    /// The bytes in one row.
    pub fn stride(&self) -> usize {
        self.width as usize * 4
    }

    /// One pixel.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.data.as_chunks().0[y as usize * self.width as usize + x as usize]
    }

    /// Whether every pixel is fully opaque.
    pub fn is_opaque(&self) -> bool {
        self.data.as_chunks::<4>().0.iter().fold(255, |alpha, pixel| alpha & pixel[3]) == 255
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Picture({}x{})", self.width, self.height)
    }
}
