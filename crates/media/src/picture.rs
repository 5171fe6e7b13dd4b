//! Still pictures, read and written without ffmpeg.

use std::{io::Cursor, path::Path, sync::Arc};

use document::{Visual, limits};
use frame::Picture;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, metadata::Orientation};
use moxcms::{ColorProfile, DataColorSpace, Layout, Transform8BitExecutor};

use crate::{Error, Result};

const KNOWN: [ImageFormat; 6] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Tiff, ImageFormat::Bmp];

/// Whether a file that starts so is one of the kinds that are read here.
pub(crate) fn is_known(head: &[u8]) -> bool {
    image::guess_format(head).is_ok_and(|format| KNOWN.contains(&format))
}

fn damaged(error: image::ImageError) -> Error {
    Error::Unreadable(format!("the picture is damaged or cut short ({error}); export or copy it again"))
}

pub(crate) fn check_size(width: u32, height: u32) -> Result<()> {
    match u64::from(width) * u64::from(height) {
        1..=limits::PIXELS => Ok(()),
        _ => Err(Error::Unreadable(format!(
            "the picture is {width}x{height}, and the limit is {} megapixels",
            limits::PIXELS / 1_000_000
        ))),
    }
}

fn open(bytes: &[u8]) -> Result<(impl ImageDecoder, Orientation)> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((decoder, orientation))
}

/// What a picture holds, or nothing if it is animated.
pub(crate) fn probe(bytes: &[u8]) -> Result<Option<Visual>> {
    let (decoder, orientation) = open(bytes)?;
    let (width, height) = decoder.dimensions();
    let animated = match image::guess_format(bytes).map_err(damaged)? {
        // Decoding would take as long as a render's own, and would not notice a cut.
        ImageFormat::Jpeg if !jpeg_is_whole(bytes) => {
            return Err(Error::Unreadable("the picture is cut short; export or copy it again".into()));
        }
        ImageFormat::Jpeg => {
            use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
            let turned = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
            let (width, height) = if turned { (height, width) } else { (width, height) };
            return Ok(Some(Visual { width, height, opaque: true, ..Visual::default() }));
        }
        ImageFormat::Gif => {
            image::codecs::gif::GifDecoder::new(Cursor::new(bytes)).map_err(damaged)?.into_frames().nth(1).is_some()
        }
        ImageFormat::Png => {
            image::codecs::png::PngDecoder::new(Cursor::new(bytes)).and_then(|png| png.is_apng()).map_err(damaged)?
        }
        ImageFormat::WebP
            if image::codecs::webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?.has_animation() =>
        {
            return Err(Error::Unreadable("an animated WebP cannot be read; convert it to GIF, WebM or MP4".into()));
        }
        _ => false,
    };
    let still = (!animated).then(|| decode(bytes)).transpose()?;
    Ok(still.map(|still| Visual {
        width: still.width,
        height: still.height,
        opaque: still.is_opaque(),
        ..Visual::default()
    }))
}

/// Whether the main picture reaches its end marker. Thumbnails, which have their own, are inside segments.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(skipped) = bytes.get(at..).and_then(|rest| memchr::memchr(0xff, rest)) {
        at += skipped + 1;
        match bytes[at..] {
            [0xd9, ..] => return true,
            // Stuffing, restarts and padding have no length.
            [0x00 | 0x01 | 0xd0..=0xd8 | 0xff, ..] => {}
            [_, high, low, ..] => at += 1 + usize::from(u16::from_be_bytes([high, low])),
            _ => return false,
        }
    }
    false
}

/// A picture as a photo viewer shows it.
pub fn read(path: &Path) -> Result<Picture> {
    decode(&std::fs::read(path)?)
}

fn decode(bytes: &[u8]) -> Result<Picture> {
    let (mut decoder, orientation) = open(bytes)?;
    let profile = decoder.icc_profile().ok().flatten();
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    let (width, height, has_alpha) = (image.width(), image.height(), image.has_alpha());
    let mut picture = Picture { width, height, data: image.into_rgba8().into_raw() };
    if let Some(transform) = profile.as_deref().and_then(to_srgb) {
        let mut before = vec![0; picture.stride()];
        for row in picture.data.chunks_mut(before.len()) {
            before.copy_from_slice(row);
            _ = transform.transform(&before, row);
        }
    }
    if has_alpha {
        premultiply(&mut picture);
    }
    Ok(picture)
}

/// The way from a colour profile to sRGB, unless it is sRGB already or is not one for RGB.
fn to_srgb(profile: &[u8]) -> Option<Arc<Transform8BitExecutor>> {
    let profile =
        ColorProfile::new_from_slice(profile).ok().filter(|profile| profile.color_space == DataColorSpace::Rgb)?;
    let transform = profile
        .create_transform_8bit(Layout::Rgba, &ColorProfile::new_srgb(), Layout::Rgba, Default::default())
        .ok()?;
    // sRGB goes by many names, so it is told by what it does.
    let (probes, mut results) = ([200, 60, 60, 255, 60, 200, 60, 255, 60, 60, 200, 255, 128, 128, 128, 255], [0; 16]);
    transform.transform(&probes, &mut results).ok()?;
    probes.iter().zip(results).any(|(probe, result)| probe.abs_diff(result) > 1).then_some(transform)
}

pub(crate) fn premultiply(picture: &mut Picture) {
    for [r, g, b, a] in picture.data.as_chunks_mut().0 {
        [*r, *g, *b] = [*r, *g, *b].map(|channel| ((u16::from(channel) * u16::from(*a) + 127) / 255) as u8);
    }
}

/// A pixel whose colour is no longer multiplied by its alpha.
pub(crate) fn straight(pixel @ [r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let channel = |channel: u8| ((u16::from(channel) * 255 + u16::from(a / 2)) / u16::from(a)).min(255) as u8;
    if a == 0 || a == 255 { pixel } else { [channel(r), channel(g), channel(b), a] }
}

/// A WebP without loss.
pub fn webp(picture: &Picture) -> Result<Vec<u8>> {
    let (data, mut bytes) = (picture.data.as_chunks().0.iter().copied().map(straight).collect::<Vec<_>>(), Vec::new());
    let encoder = image::codecs::webp::WebPEncoder::new_lossless(&mut bytes);
    encoder
        .encode(data.as_flattened(), picture.width, picture.height, image::ExtendedColorType::Rgba8)
        .map_err(std::io::Error::other)?;
    Ok(bytes)
}

/// A PNG, with an alpha channel only if it needs one.
pub fn png(picture: &Picture) -> Result<Vec<u8>> {
    let (pixels, opaque) = (picture.data.as_chunks::<4>().0, picture.is_opaque());
    let data: Vec<u8> = if opaque {
        pixels.iter().map(|[r, g, b, _]| [*r, *g, *b]).collect::<Vec<_>>().into_flattened()
    } else {
        pixels.iter().copied().map(straight).collect::<Vec<_>>().into_flattened()
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&data)).map_err(std::io::Error::other)?;
    Ok(bytes)
}

/// A JPEG of a `quality` from 1 to 100. What is transparent comes out black.
pub fn jpeg(picture: &Picture, quality: u8) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, quality);
    // Halving the colour's resolution would smear small coloured text.
    encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::R_4_4_4);
    let (width, height) = (picture.width as u16, picture.height as u16);
    encoder.encode(&picture.data, width, height, jpeg_encoder::ColorType::Rgba).map_err(std::io::Error::other)?;
    Ok(bytes)
}
