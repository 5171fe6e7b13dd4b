//! Encoding pictures and sound, and joining the segments of an MP4.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
    process::Command,
};

use document::{FrameRate, Time};

use crate::{
    Ffmpeg, Format, Pixels, Result, SAMPLE_RATE,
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
    /// The kind of file.
    pub format: Format,
    /// Whether it has transparency to keep.
    pub alpha: bool,
    /// The width and the height, both even if the format is subsampled.
    pub size: (u32, u32),
    /// The frame rate.
    pub fps: FrameRate,
    /// The encoder's settings.
    pub quality: Quality,
}

/// The tags of BT.709 in limited range.
const COLOUR: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";

impl VideoFormat {
    pub(crate) fn takes_planes(&self) -> bool {
        self.format.is_subsampled() && !self.alpha
    }

    /// The arguments that encode its picture, between the inputs and the output.
    fn arguments(&self) -> String {
        let Quality { crf, preset } = &self.quality;
        let converted = |pixels: &str| {
            // ProRes takes its tags from each frame.
            let tags = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";
            format!(
                "-vf setsar=1,scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format={pixels},{tags} {COLOUR}"
            )
        };
        match self.format {
            // `stitchable` keeps the headers the same whatever the content, so that one set serves all segments.
            Format::Mp4 => format!(
                "-vf setsar=1 {COLOUR} -c:v libx264 -preset {preset} -crf {crf} -x264-params stitchable=1 -video_track_timescale {}",
                self.timescale()
            ),
            Format::Webm => {
                // VP9's scales run otherwise than x264's.
                let (crf, effort) = (crf + 6, Quality::PRESETS.iter().position(|known| known == preset).unwrap_or(2));
                let speed = if effort <= 2 {
                    format!("realtime -cpu-used {}", 8 - effort)
                } else {
                    format!("good -cpu-used {}", 8 - effort)
                };
                let pixels = if self.alpha { converted("yuva420p") } else { format!("-vf setsar=1 {COLOUR}") };
                format!("{pixels} -c:v libvpx-vp9 -crf {crf} -b:v 0 -deadline {speed} -row-mt 1")
            }
            Format::Mov => format!(
                "{} -c:v prores_ks -profile:v 4444 -qscale:v 4 -vendor apl0",
                converted(if self.alpha { "yuva444p10le" } else { "yuv444p10le" })
            ),
            Format::Gif => {
                // Browsers slow down any frame that is shorter than a fiftieth of a second.
                let rate = if self.fps.per_second() > 50.0 { "fps=50" } else { "null" };
                // Frames that are to be cleared must each be whole.
                let whole = if self.alpha { " -gifflags 0" } else { "" };
                format!(
                    "-lavfi [0]{rate}[v];[v][1]paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle -loop 0{whole}"
                )
            }
            _ => format!(
                "-c:v libwebp_anim -pix_fmt bgra -quality {} -compression_level 2 -loop 0",
                108u8.saturating_sub(*crf).min(100)
            ),
        }
    }

    /// Ticks in a second, such that each frame is a whole number of them.
    fn timescale(&self) -> String {
        (self.fps.frames * 10_000u32.div_ceil(self.fps.frames)).to_string()
    }
}

/// A file or a segment that is being encoded.
#[derive(Debug)]
pub struct VideoEncoder(Process);

impl VideoEncoder {
    /// Adds a frame. It waits while the encoder is behind.
    pub fn write(&mut self, frame: &Pixels) -> Result<()> {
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
    /// A command whose first input is raw frames.
    fn reading(&self, format: &VideoFormat) -> Command {
        let (VideoFormat { size: (width, height), fps, .. }, mut command) = (format, self.command());
        // The tags are given for the input too, or newer versions would convert it.
        let pixels = if format.takes_planes() { format!("yuv420p {COLOUR}") } else { "rgba".into() };
        command.args(
            format!(
                "-y -f rawvideo -pix_fmt {pixels} -s {width}x{height} -framerate {}/{} -i pipe:0",
                fps.frames, fps.seconds
            )
            .split(' '),
        );
        command
    }

    /// Starts to encode a file, or a segment of an MP4. `extra` is a GIF's palette, or else the encoded sound.
    pub fn encode_video(&self, format: &VideoFormat, extra: Option<&Path>, path: &Path) -> Result<VideoEncoder> {
        let mut command = self.reading(format);
        if let Some(extra) = extra {
            command.arg("-i").arg(local(extra)).args(["-c:a", "copy"]);
        }
        command.args(format.arguments().split(' ')).args(["-f", format.format.muxer()]);
        Process::start(command.arg(local(path)), Pipe::In).map(VideoEncoder)
    }

    /// Starts to choose the colours that best show the frames that it is given.
    pub fn choose_palette(&self, format: &VideoFormat, path: &Path) -> Result<VideoEncoder> {
        let mut command = self.reading(format);
        command.args(["-vf", "palettegen", "-c:v", "png", "-f", "image2pipe"]);
        Process::start(command.arg(local(path)), Pipe::In).map(VideoEncoder)
    }

    /// Encodes the samples that `next` gives, until it gives none, as a format has its sound.
    pub fn encode_sound<E: From<crate::Error>>(
        &self,
        format: Format,
        path: &Path,
        mut next: impl FnMut() -> std::result::Result<Vec<[f32; 2]>, E>,
    ) -> std::result::Result<(), E> {
        let mut command = self.command();
        command.args(format!("-y -f f32le -ar {SAMPLE_RATE} -ac 2 -probesize 32 -i pipe:0").split(' '));
        command.args(format.sound_arguments().split(' ')).args(["-f", format.muxer()]).arg(local(path));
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
