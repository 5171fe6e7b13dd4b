//! Colour profiles: from what a picture's numbers mean to sRGB.

use std::io::Cursor;

use frame::Picture;
use moxcms::{ColorProfile, DataColorSpace, Layout};
use tiff::{
    decoder::{Decoder, DecodingResult, Limits},
    tags::Tag,
};
use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

/// Converts the pixels of a file, which are not yet turned or premultiplied. A profile that cannot be used changes nothing.
pub(crate) fn to_srgb(picture: &mut Picture, profile: &[u8], file: &[u8]) -> Option<()> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let layout = if profile.color_space == DataColorSpace::Gray { Layout::GrayAlpha } else { Layout::Rgba };
    let transform =
        profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgba, Default::default()).ok()?;
    let before = match profile.color_space {
        DataColorSpace::Cmyk => inks(file).filter(|inks| inks.len() == picture.data.len())?,
        DataColorSpace::Gray => {
            picture.data.as_chunks().0.iter().flat_map(|[grey, _, _, alpha]| [*grey, *alpha]).collect()
        }
        _ => {
            // sRGB goes by many names, so it is told by what it does.
            let (probes, mut results) =
                ([200, 60, 60, 255, 60, 200, 60, 255, 60, 60, 200, 255, 128, 128, 128, 255], [0; 16]);
            transform.transform(&probes, &mut results).ok()?;
            probes
                .iter()
                .zip(results)
                .any(|(probe, result)| probe.abs_diff(result) > 1)
                .then(|| picture.data.clone())?
        }
    };
    transform.transform(&before, &mut picture.data).ok()?;
    if profile.color_space == DataColorSpace::Cmyk {
        // The blackest ink is a dark grey, which viewers show as black.
        let mut black = [0; 4];
        transform.transform(&[255; 4], &mut black).ok()?;
        let black = u32::from(black[1]).min(64);
        for pixel in picture.data.as_chunks_mut().0 {
            let lift = |part: u8| {
                (u32::from(part).pow(2).saturating_sub(black.pow(2)) * 65_025 / (65_025 - black.pow(2))).isqrt() as u8
            };
            *pixel = [lift(pixel[0]), lift(pixel[1]), lift(pixel[2]), 255];
        }
    }
    Some(())
}

/// How much of each of the four inks a TIFF or a JPEG has.
fn inks(file: &[u8]) -> Option<Vec<u8>> {
    if let Some(mut tiff) = tiff(file) {
        return match tiff.read_image().ok()? {
            DecodingResult::U8(inks) => Some(inks),
            DecodingResult::U16(inks) => Some(inks.iter().map(|ink| (ink >> 8) as u8).collect()),
            _ => None,
        };
    }
    let options = DecoderOptions::default()
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::CMYK);
    // Adobe's programs, and all that follow them, store what is left of the paper.
    Some(JpegDecoder::new_with_options(ZCursor::new(file), options).decode().ok()?.iter().map(|paper| !paper).collect())
}

fn tiff(file: &[u8]) -> Option<Decoder<Cursor<&[u8]>>> {
    Decoder::new(Cursor::new(file)).ok().map(|decoder| decoder.with_limits(Limits::unlimited()))
}

/// A TIFF's profile, and whether its colours are premultiplied. `image` misses a profile that is large for its picture.
pub(crate) fn of_tiff(file: &[u8]) -> Option<(Option<Vec<u8>>, bool)> {
    let mut tiff = Decoder::new(Cursor::new(file)).ok()?;
    Some((
        tiff.get_tag_u8_vec(Tag::IccProfile).ok(),
        tiff.get_tag_u16_vec(Tag::ExtraSamples).is_ok_and(|extra| extra == [1]),
    ))
}
