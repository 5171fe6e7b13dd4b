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

pub(crate) struct Listener(Process);

impl Listener {
    pub(crate) fn start(ffmpeg: &Ffmpeg, stretch: Stretch<'_>) -> Result<Self> {
        let (start, mut command) = ((stretch.sound.origin + stretch.from).seconds(), ffmpeg.command());
        if stretch.from.seconds() > 2.0 * RUN_UP {
            command.args(["-seek_timestamp", "1", "-noaccurate_seek", "-ss", &format!("{:.6}", start - RUN_UP)]);
        }
        // The resampler cuts what comes before time zero, and fills any gap with silence.
        let mut filters = format!("asetpts=PTS-({start:.6})/TB,aresample={SAMPLE_RATE}:async=1:first_pts=0");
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
        Process::start(&mut command, Pipe::Out).map(Self)
    }

    /// The next samples. After the end they are silent.
    pub(crate) fn read(&mut self, count: usize) -> Result<Vec<Sample>> {
        let bytes = self.0.read(count * size_of::<Sample>())?;
        let level = |bytes: [u8; 4]| Some(f32::from_le_bytes(bytes)).filter(|level| level.is_finite()).unwrap_or(0.0);
        let mut samples: Vec<Sample> =
            bytes.as_chunks().0.as_chunks::<2>().0.iter().map(|pair| pair.map(level)).collect();
        samples.resize(count, [0.0; 2]);
        Ok(samples)
    }
}

impl Ffmpeg {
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
