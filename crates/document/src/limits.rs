//! How large a document may be. Past a limit it is refused before any work is done.

/// The longest side of a canvas or an output, in pixels.
pub const SIDE: u32 = 8192;
/// The longest time anywhere in a document, in seconds.
pub const SECONDS: f64 = 86_400.0;
/// The highest frame rate.
pub const FPS: f64 = 240.0;
/// The most elements, after lists and components are expanded.
pub const ELEMENTS: usize = 50_000;
/// The deepest nesting of elements and components.
pub const DEPTH: usize = 48;
/// The most items in one drawing, after its repeaters have run.
pub const ITEMS: usize = 200_000;
/// The most characters in one text element.
pub const TEXT: usize = 100_000;
/// The most sounds that play at once. Each is a process.
pub const SOUNDS: usize = 64;
/// The largest document file, in bytes.
pub const BYTES: u64 = 64 << 20;
/// The most pixels in one image or one frame of footage.
pub const PIXELS: u64 = 200_000_000;
