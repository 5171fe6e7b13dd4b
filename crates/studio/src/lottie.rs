//! Lottie out: the pictures and the sound that go into one.

use std::{fs, path::Path};

use document::{Diagnostic, Time};
use formats::export::{Animation, File, Sound};
use frame::{Frame, Kind};
use kurbo::Affine;
use media::{Format, Quality};
use render::{Monitor, Production, Video};
use scene::Track;

use crate::{Compiled, Error, Result, Studio};

/// A sound's level is looked at this many times to see whether it changes. Its very ends are always faded a little.
const PROBES: u32 = 2000;

fn file(bytes: Vec<u8>, format: Format) -> File {
    File { bytes, extension: format.extension(), media_type: format.media_type() }
}

impl Compiled {
    /// All that keeps it from being a Lottie.
    pub(crate) fn lottie_faults(&self) -> Vec<Diagnostic> {
        let own = self.scene().composition();
        Animation::new(self.scene(), (own.width, own.height)).err().unwrap_or_default()
    }
}

/// The file that a frame is nothing but, if every player shows that as we do.
fn original_picture(production: &Production, frame: &Frame) -> Option<File> {
    let [op] = frame.ops() else { return None };
    let Kind::Image { source, transform: Affine::IDENTITY, .. } = op.kind() else { return None };
    let bytes = fs::read(production.files.get(&source.content).filter(|_| source.frame.is_none())?).ok()?;
    let format = media::picture::plain_format(&bytes)?;
    Some(file(bytes, format))
}

/// The file of a track that plays an MP3 from its start with nothing done to it.
fn original_sound(production: &Production, track: &Track) -> Option<File> {
    let [start, end] = track.during;
    let times = (0..=PROBES)
        .map(|probe| start + (end - start - Time::from_seconds(0.005)) * (f64::from(probe) / f64::from(PROBES)));
    let is_plain = (track.from, track.speed, track.loudness) == (Time::ZERO, 1.0, None)
        && times.into_iter().all(|time| (production.scene.gain(track, time) - 1.0).abs() < 1e-3);
    let bytes = fs::read(production.files.get(&track.content).filter(|_| is_plain)?).ok()?;
    // A tag, or the start of a frame of MPEG's layer III.
    let is_mp3 = matches!(bytes[..], [b'I', b'D', b'3', ..] | [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..]);
    is_mp3.then(|| file(bytes, Format::Mp3))
}

impl Studio {
    /// A document as Lottie JSON or dotLottie.
    pub(crate) fn lottie(
        &self,
        compiled: &Compiled,
        (format, size): (Format, (u32, u32)),
        scratch: &Path,
        monitor: &Monitor,
    ) -> Result<Vec<u8>> {
        let production = &compiled.production;
        let mut animation = Animation::new(compiled.scene(), size)
            .or_else(|faults| Error::refuse(&faults, |_| true).and(Err(Error::arguments("it cannot be a Lottie"))))?;
        let picture = |frame: &Frame| {
            if let Some(original) = original_picture(production, frame) {
                return Ok(original);
            }
            let picture = self.renderer.paint_each(production, std::slice::from_ref(frame), |_| ())?.1;
            let png = file(crate::encode(&picture, Format::Png)?, Format::Png);
            // JPEG is for photographs, where it saves much.
            let jpeg = picture.is_opaque().then(|| crate::encode(&picture, Format::Jpeg)).transpose()?;
            Ok(jpeg
                .filter(|jpeg| jpeg.len() * 3 < png.bytes.len() && png.bytes.len() > 100_000)
                .map_or(png, |jpeg| file(jpeg, Format::Jpeg)))
        };
        let pictures: Vec<_> = animation.pictures().iter().map(picture).collect::<Result<_>>()?;
        let (files, sounds) = self.sounds(production, scratch, monitor)?;
        animation.add_sounds(&sounds);
        Ok(match format {
            Format::DotLottie => animation.into_archive(&pictures, &files)?,
            _ => animation.into_json(&pictures, &files),
        })
    }

    /// The document's own files if they play as they are, and else its mix: players differ on levels, trims and speeds.
    fn sounds(&self, production: &Production, scratch: &Path, monitor: &Monitor) -> Result<(Vec<File>, Vec<Sound>)> {
        let mut files = Vec::new();
        let own = |track: &Track| {
            let original = original_sound(production, track)?;
            let known = files.iter().position(|known| *known == original);
            files.extend(known.is_none().then_some(original));
            Some(Sound { file: known.unwrap_or(files.len() - 1), during: track.during })
        };
        if let Some(sounds) = production.scene.tracks().iter().map(own).collect() {
            return Ok((files, sounds));
        }
        let (path, mix) =
            (scratch.join("mix.mp3"), Video { format: Format::Mp3, size: (2, 2), quality: Quality::default() });
        self.renderer.video(production, &mix, scratch, &path, monitor)?;
        let whole = Sound { file: 0, during: [Time::ZERO, production.scene.duration()] };
        Ok((vec![file(fs::read(path)?, Format::Mp3)], vec![whole]))
    }
}
