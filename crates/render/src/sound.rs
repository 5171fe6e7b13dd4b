//! A scene's sound, mixed and encoded.

use std::{collections::HashMap, path::Path};

use document::Probe;
use frame::ContentId;
use media::{Format, Mixer, Stretch, Voice};
use rayon::prelude::*;

use crate::{Monitor, Production, Renderer, Result};

/// What is quieter than this many LUFS is a room or a hiss, and is not brought up.
const NEAR_SILENCE: f64 = -55.0;

impl Renderer {
    /// How loud a file is in LUFS, unless it is silent.
    pub fn loudness(&self, path: &Path, content: ContentId, probe: &Probe) -> media::Result<Option<f64>> {
        let Some((sound, length)) = probe.sound().zip(probe.duration()) else { return Ok(None) };
        self.cache.memo(&format!("loudness {content}"), || self.ffmpeg.loudness(path, sound, length))
    }

    /// Encodes the mix as a format has it, and says whether there is one.
    pub(crate) fn sound(
        &self,
        production: &Production,
        format: Format,
        path: &Path,
        monitor: &Monitor,
    ) -> Result<bool> {
        let Some(mut mixer) = format.is_heard().then(|| self.mixer(production)).transpose()?.flatten() else {
            return Ok(false);
        };
        self.ffmpeg.encode_sound(format, path, || monitor.advance(0).and_then(|()| Ok(mixer.next_samples()?)))?;
        Ok(true)
    }

    /// A scene's mix, if it has any sound.
    pub fn mixer<'a>(&'a self, production: &'a Production) -> Result<Option<Mixer<'a>>> {
        let (scene, tracks) = (&production.scene, production.scene.tracks());
        let matched = scene
            .pins()
            .values()
            .filter(|pin| tracks.iter().any(|track| track.loudness.is_some() && track.content == pin.content));
        let measure = |pin: &scene::Pin| {
            let loudness = self.loudness(&production.files[&pin.content], pin.content, &pin.probe);
            Ok((
                pin.content,
                loudness.map_err(|error| production.blame(pin.content, error))?.filter(|lufs| *lufs > NEAR_SILENCE),
            ))
        };
        let measured: HashMap<_, _> =
            matched.collect::<Vec<_>>().into_par_iter().map(measure).collect::<Result<_>>()?;
        let voice = |track: scene::Track| {
            let scene::Track { content, sound, from, speed, during, loudness, .. } = track;
            let factor =
                loudness.and_then(|wanted| Some(10f64.powf((wanted - measured[&content]?) / 20.0))).unwrap_or(1.0);
            let stretch = Stretch { path: &production.files[&content], sound, from, speed };
            Voice { stretch, during, gain: Box::new(move |time| factor * scene.gain(&track, time)) }
        };
        let (voices, length): (Vec<_>, _) =
            (tracks.into_iter().map(voice).collect(), scene.composition().fps.time_of(scene.frame_count()));
        Ok((!voices.is_empty()).then(|| Mixer::new(&self.ffmpeg, voices, length)))
    }
}
