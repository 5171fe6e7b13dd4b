//! Still pictures, read and written without ffmpeg.

use std::{
    fs::File,
    io::{BufReader, Cursor},
    path::Path,
    time::Duration,
};

use document::{Probe, Time, Visual, limits};
use frame::Picture;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, metadata::Orientation};

use crate::{Error, Result};

const KNOWN: [ImageFormat; 6] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Tiff, ImageFormat::Bmp];

/// Whether a file that starts so is one of the kinds that are read here.
pub(crate) fn is_known(head: &[u8]) -> bool {
    image::guess_format(head).is_ok_and(|format| KNOWN.contains(&format))
}

fn damaged(error: image::ImageError) -> Error {
    Error::Unreadable(format!(
        "the picture is damaged, cut short or of a rare kind ({error}); export it again as a PNG or a JPEG"
    ))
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
        ImageFormat::WebP => {
            image::codecs::webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?.has_animation()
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

/// The format of a PNG or a JPEG that any decoder shows as we do: one that is not turned, and has no colours of its own.
pub fn plain_format(bytes: &[u8]) -> Option<crate::Format> {
    let (mut decoder, orientation) = open(bytes).ok()?;
    let is_plain = orientation == Orientation::NoTransforms
        && decoder.icc_profile().ok()?.is_none()
        && decoder.color_type().bytes_per_pixel() == decoder.color_type().channel_count();
    match image::guess_format(bytes).ok().filter(|_| is_plain)? {
        ImageFormat::Png => Some(crate::Format::Png),
        // Adobe's marker is on those that are in inks.
        ImageFormat::Jpeg => {
            memchr::memmem::find(bytes, b"\xff\xee\0\x0eAdobe").is_none().then_some(crate::Format::Jpeg)
        }
        _ => None,
    }
}

/// A picture as a photo viewer shows it.
pub fn read(path: &Path) -> Result<Picture> {
    decode(&std::fs::read(path)?)
}

fn decode(bytes: &[u8]) -> Result<Picture> {
    let (mut decoder, orientation) = open(bytes)?;
    let (profile, is_premultiplied) =
        crate::profile::of_tiff(bytes).unwrap_or_else(|| (decoder.icc_profile().ok().flatten(), false));
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    let (width, height, has_alpha) = (image.width(), image.height(), image.has_alpha());
    let mut picture = Picture { width, height, data: image.into_rgba8().into_raw() };
    if is_premultiplied {
        picture.data.as_chunks_mut().0.iter_mut().for_each(|pixel| *pixel = straight(*pixel));
    }
    profile.and_then(|profile| crate::profile::to_srgb(&mut picture, &profile, bytes));
    if has_alpha {
        premultiply(&mut picture);
    }
    let mut image =
        DynamicImage::from(image::RgbaImage::from_raw(width, height, picture.data).expect("it has its size's pixels"));
    image.apply_orientation(orientation);
    Ok(Picture { width: image.width(), height: image.height(), data: image.into_bytes() })
}

/// The frames of an animated WebP, which ffmpeg does not read. They are not premultiplied.
pub(crate) fn webp_frames(path: &Path) -> Result<impl Iterator<Item = Result<image::Frame>> + use<>> {
    let mut decoder = image::codecs::webp::WebPDecoder::new(BufReader::new(File::open(path)?)).map_err(damaged)?;
    // As in browsers, the colour that the file suggests for behind it is not shown.
    decoder.set_background_color([0; 4].into()).map_err(damaged)?;
    Ok(decoder.into_frames().map(|frame| frame.map_err(damaged)))
}

pub(crate) fn probe_webp(path: &Path) -> Result<Probe> {
    let (mut visual, mut frames, mut duration) =
        (Visual { codec: "webp".into(), opaque: true, ..Visual::default() }, Vec::new(), Time::ZERO);
    for frame in webp_frames(path)? {
        let frame = frame?;
        (visual.width, visual.height) = frame.buffer().dimensions();
        visual.opaque &= frame.buffer().pixels().all(|pixel| pixel[3] == 255);
        frames.push(duration);
        // Browsers give a frame that asks for next to no time a tenth of a second.
        duration = duration
            + Time::from_seconds(
                Some(Duration::from(frame.delay()).as_secs_f64()).filter(|seconds| *seconds > 0.01).unwrap_or(0.1),
            );
    }
    Ok(Probe::Clip { duration, visual: Some(Visual { frames: frames.into(), ..visual }), sound: None })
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
    let pixels: Vec<_> = picture.data.as_chunks().0.iter().copied().map(straight).collect();
    straight_png(&pixels, (picture.width, picture.height))
}

pub(crate) fn straight_png(pixels: &[[u8; 4]], (width, height): (u32, u32)) -> Result<Vec<u8>> {
    let opaque = pixels.iter().fold(255, |alpha, pixel| alpha & pixel[3]) == 255;
    let rgb: Vec<_> = pixels[..pixels.len() * usize::from(opaque)].iter().map(|[r, g, b, _]| [*r, *g, *b]).collect();
    let (data, mut bytes) = (if opaque { rgb.as_flattened() } else { pixels.as_flattened() }, Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(if opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(data)).map_err(std::io::Error::other)?;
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
