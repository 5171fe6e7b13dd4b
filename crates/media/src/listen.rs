//! Decoding sound to stereo at the mix's rate.

use std::path::Path;

use document::{Sound, Time};
use ebur128::{EbuR128, Mode};

use crate::{
    Ffmpeg, Result, SAMPLE_RATE,
    ffmpeg::{Pipe, Process, input},
};

/// Left and right.
pub(crate) type Sample = [f32; 2];

/// Decoders need to hear this many seconds before they are right.
const RUN_UP: f64 = 0.5;
/// `atempo` gives a sound that it slows to half its speed about this many seconds early.
const SLOWING: f64 = 0.04;

/// A file's sound from some time on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stretch<'a> {
    /// The file.
    pub path: &'a Path,
    /// Its sound.
    pub sound: Sound,
    /// Where in it to start.
    pub from: Time,
    /// How fast to play it. The pitch stays.
    pub speed: f64,
}

pub(crate) struct Listener {
    process: Process,
    /// The samples of silence that are still to come before it.
    waiting: usize,
}

impl Listener {
    pub(crate) fn start(ffmpeg: &Ffmpeg, stretch: Stretch<'_>) -> Result<Self> {
        let (start, mut command) = ((stretch.sound.origin + stretch.from).seconds(), ffmpeg.command());
        if stretch.from.seconds() > 2.0 * RUN_UP {
            command.args(["-seek_timestamp", "1", "-noaccurate_seek", "-ss", &format!("{:.6}", start - RUN_UP)]);
        }
        // The resampler fills any gap with silence. It is not asked to fill one at the start, since it would do so
        // again wherever the sound changes its rate or its channels.
        let mut filters = format!("asetpts=PTS-({start:.6})/TB,aresample={SAMPLE_RATE}:async=1,atrim=start=0");
        let late = (stretch.sound.start.seconds() - start).max(0.0) / stretch.speed
            + SLOWING * (stretch.speed.recip() - 1.0).max(0.0);
        // ffmpeg's own way with mono is 3 dB quieter than players'.
        filters +=
            if stretch.sound.channels == 1 { ",pan=stereo|c0=c0|c1=c0" } else { ",aformat=flt:channel_layouts=stereo" };
        // Each step of `atempo` is at its best between half and double.
        let steps = stretch.speed.log2().abs().ceil();
        filters += &format!(",atempo={}", stretch.speed.powf(steps.recip()).clamp(0.5, 2.0)).repeat(steps as usize);
        command.arg("-copyts").args(input(stretch.path));
        command.args([
            "-map",
            &format!("0:{}", stretch.sound.stream),
            "-af",
            &filters,
            "-flush_packets",
            "0",
            "-f",
            "f32le",
            "-",
        ]);
        Ok(Self {
            process: Process::start(&mut command, Pipe::Out)?,
            waiting: Time::from_seconds(late).steps(SAMPLE_RATE) as usize,
        })
    }

    /// The next samples. After the end they are silent.
    pub(crate) fn read(&mut self, count: usize) -> Result<Vec<Sample>> {
        let silence = self.waiting.min(count);
        self.waiting -= silence;
        let bytes =
            [vec![0; silence * size_of::<Sample>()], self.process.read((count - silence) * size_of::<Sample>())?]
                .concat();
        let level = |bytes: [u8; 4]| Some(f32::from_le_bytes(bytes)).filter(|level| level.is_finite()).unwrap_or(0.0);
        let mut samples: Vec<Sample> =
            bytes.as_chunks().0.as_chunks::<2>().0.iter().map(|pair| pair.map(level)).collect();
        samples.resize(count, [0.0; 2]);
        Ok(samples)
    }
}

impl Ffmpeg {
    /// The root mean square of the start of a stretch.
    pub fn level(&self, stretch: Stretch<'_>, length: Time) -> Result<f32> {
        let samples = Listener::start(self, stretch)?.read(length.steps(SAMPLE_RATE).max(1) as usize)?;
        Ok((samples.as_flattened().iter().map(|level| level * level).sum::<f32>() / (2 * samples.len()) as f32).sqrt())
    }

    /// How loud a file's sound is in the mix, in LUFS by ITU-R BS.1770. Nothing if it is silent.
    pub fn loudness(&self, path: &Path, sound: Sound, length: Time) -> Result<Option<f64>> {
        let mut listener = Listener::start(self, Stretch { path, sound, from: Time::ZERO, speed: 1.0 })?;
        let mut meter = EbuR128::new(2, SAMPLE_RATE, Mode::I).map_err(std::io::Error::other)?;
        // The meter listens 0.4 s at a time.
        let (count, second) = (length.max(Time::from_seconds(0.4)).steps(SAMPLE_RATE) as usize, SAMPLE_RATE as usize);
        for start in (0..count).step_by(second) {
            let samples = listener.read(second.min(count - start))?;
            meter.add_frames_f32(samples.as_flattened()).map_err(std::io::Error::other)?;
        }
        Ok(meter.loudness_global().ok().filter(|lufs| lufs.is_finite()))
    }
}
