//! A mend to the GIFs that ffmpeg writes.

use std::path::Path;

/// Makes each frame give way to transparency. ffmpeg leaves an opaque frame in place, to show through all that follow.
pub fn clear_frames(path: &Path) -> std::io::Result<()> {
    let mut gif = std::fs::read(path)?;
    let palette = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6usize << (flags & 7) };
    let mut at = 13 + gif.get(10).copied().map_or(0, palette);
    loop {
        at += match gif.get_mut(at..) {
            Some([0x21, 0xf9, _, flags, _, _, clear, ..]) => {
                // Some players clear a frame to a colour unless it names a clear one. The palette's last is kept for that.
                if *flags & 1 == 0 {
                    *clear = u8::MAX;
                }
                *flags = *flags & !0x1c | 2 << 2 | 1;
                2
            }
            Some([0x21, ..]) => 2,
            Some([0x2c, _, _, _, _, _, _, _, _, flags, ..]) => 11 + palette(*flags),
            _ => return std::fs::write(path, gif),
        };
        // Each part ends in blocks that start with their lengths.
        while let Some(length @ 1..) = gif.get(at) {
            at += 1 + usize::from(*length);
        }
        at += 1;
    }
}
