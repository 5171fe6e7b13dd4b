//! H.264 in closed segments, AAC in one piece, and the MP4 that joins them.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use document::{FrameRate, Time};

use crate::{
    Ffmpeg, Planes, Result, SAMPLE_RATE,
    ffmpeg::{Pipe, Process, local},
};

/// How hard x264 works, and how much it keeps.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Quality {
    /// The constant rate factor: lower is better and larger.
    pub crf: u8,
    /// One of [`Quality::PRESETS`].
    pub preset: String,
}

impl Quality {
    /// x264's presets, from the quickest to the most thorough.
    pub const PRESETS: [&str; 9] =
        ["ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow"];
    /// The rate factors that give a file that every player opens. 0 would need another profile.
    pub const CRF: std::ops::RangeInclusive<u8> = 1..=51;
}

impl Default for Quality {
    fn default() -> Self {
        Self { crf: 23, preset: "veryfast".into() }
    }
}

/// All that the segments of one video share.
#[derive(Debug, Clone)]
pub struct VideoFormat {
    /// The width and the height, both even.
    pub size: (u32, u32),
    /// The frame rate.
    pub fps: FrameRate,
    /// The encoder's settings.
    pub quality: Quality,
}

impl VideoFormat {
    /// Ticks in a second, such that each frame is a whole number of them.
    fn timescale(&self) -> String {
        (self.fps.frames * 10_000u32.div_ceil(self.fps.frames)).to_string()
    }
}

/// One segment being encoded.
#[derive(Debug)]
pub struct VideoEncoder(Process);

impl VideoEncoder {
    /// Adds a frame. It waits while the encoder is behind.
    pub fn write(&mut self, frame: &Planes) -> Result<()> {
        self.0.write(frame.bytes())
    }

    /// Says that there are no more frames, without waiting.
    pub fn close(&mut self) {
        self.0.close();
    }

    /// Waits until the file is whole.
    pub fn finish(mut self) -> Result<()> {
        self.0.finish()
    }
}

impl Ffmpeg {
    /// Starts to encode a segment.
    pub fn encode_video(&self, format: &VideoFormat, path: &Path) -> Result<VideoEncoder> {
        let VideoFormat { size: (width, height), fps, quality } = format;
        // Given for the input too, or newer versions would convert it.
        let colour = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv"];
        let mut command = self.command();
        command.args(["-f", "rawvideo", "-pix_fmt", "yuv420p", "-s", &format!("{width}x{height}")]).args(colour);
        command.args(["-framerate", &format!("{}/{}", fps.frames, fps.seconds), "-i", "pipe:0", "-vf", "setsar=1"]);
        command.args(["-c:v", "libx264", "-preset", &quality.preset, "-crf", &quality.crf.to_string()]).args(colour);
        // `stitchable` keeps the headers the same whatever the content, so that one set serves all segments.
        command.args(["-x264-params", "stitchable=1", "-video_track_timescale", &format.timescale(), "-f", "mp4"]);
        Process::start(command.arg(local(path)), Pipe::In).map(VideoEncoder)
    }

    /// Encodes the samples that `next` gives, until it gives none.
    pub fn encode_sound<E: From<crate::Error>>(
        &self,
        path: &Path,
        mut next: impl FnMut() -> std::result::Result<Vec<[f32; 2]>, E>,
    ) -> std::result::Result<(), E> {
        let mut command = self.command();
        command.args(["-f", "f32le", "-ar", &SAMPLE_RATE.to_string(), "-ac", "2", "-probesize", "32", "-i", "pipe:0"]);
        // The `fast` coder is twice as quick, but it audibly distorts steady tones.
        command.args(["-c:a", "aac", "-b:a", "192k", "-aac_coder", "twoloop", "-f", "mp4"]).arg(local(path));
        let mut process = Process::start(&mut command, Pipe::In)?;
        while let samples @ [_, ..] = &next()?[..] {
            process.write(&samples.as_flattened().iter().flat_map(|level| level.to_le_bytes()).collect::<Vec<_>>())?;
        }
        Ok(process.finish()?)
    }

    /// Writes an MP4 that starts to play before it has all arrived. `segments` are in `folder`, each with the
    /// time at which it ends.
    pub fn join(
        &self,
        format: &VideoFormat,
        folder: &Path,
        segments: &[(PathBuf, Time)],
        sound: Option<&Path>,
        output: &Path,
    ) -> Result<()> {
        let (mut list, mut start) = (String::from("ffconcat version 1.0\n"), 0);
        for (path, end) in segments {
            // Each end is rounded, and not each length, so that no error adds up.
            let end = end.steps(1_000_000);
            _ = writeln!(list, "file {}\nduration {}us", path.file_name().unwrap_or_default().display(), end - start);
            start = end;
        }
        let listing = folder.join("segments.txt");
        std::fs::write(&listing, list)?;
        let mut command = self.command();
        command.args(["-y", "-f", "concat", "-auto_convert", "0", "-i"]).arg(local(&listing));
        if let Some(sound) = sound {
            command.arg("-i").arg(local(sound));
        }
        command.args([
            "-c",
            "copy",
            "-video_track_timescale",
            &format.timescale(),
            "-movflags",
            "+faststart",
            "-f",
            "mp4",
        ]);
        Process::start(command.arg(local(output)), Pipe::In)?.finish()
    }
}
