//! What is made of a document.

use std::{
    fs,
    path::{Path, PathBuf},
};

use document::{Diagnostic, Severity, Time, limits, value::Paint};
use frame::Picture;
use media::{Format, Quality};
use render::{Monitor, Video};
use scene::Scene;
use serde::{Deserialize, Serialize};

use crate::{
    Compiled, Error, Kind, Result, Studio,
    files::{beside, members},
};

/// The format that a path's extension asks for.
pub fn format_of(path: &Path) -> Result<Format> {
    let format = path.extension().and_then(|extension| Format::find(Format::extension, &extension.to_string_lossy()));
    format.ok_or_else(|| {
        let extensions = Format::list(Format::extension).join(", ");
        Error::arguments(format!("the output needs one of these extensions: {extensions}")).about(path)
    })
}

/// A picture's bytes in a format.
pub fn encode(picture: &Picture, format: Format) -> Result<Vec<u8>> {
    match format {
        Format::Png => Ok(media::picture::png(picture)?),
        Format::Jpeg => Ok(media::picture::jpeg(picture, 92)?),
        Format::Webp => Ok(media::picture::webp(picture)?),
        _ => Err(Error::arguments("a picture is written as .png, .jpg or .webp")),
    }
}

/// What to make of a document.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Output {
    /// The format.
    pub format: Format,
    /// For a still, its time in seconds.
    pub time: Option<f64>,
    /// The width to scale to. The layout stays.
    pub width: Option<u32>,
    /// A factor to scale by, in place of `width`.
    pub scale: Option<f64>,
    /// The longest that a side may be. A larger result is scaled down.
    pub max_size: Option<u32>,
    /// For video, x264's rate factor.
    pub crf: Option<u8>,
    /// For video, x264's preset.
    pub preset: Option<String>,
    /// Whether it is a PNG for each frame.
    pub is_sequence: bool,
}

/// What was made, or will be.
#[derive(Debug, Clone, Serialize)]
pub struct Written {
    /// The format.
    pub format: Format,
    /// The width in pixels, or 0 for sound alone.
    #[serde(skip_serializing_if = "is_zero")]
    pub width: u32,
    /// The height, likewise.
    #[serde(skip_serializing_if = "is_zero")]
    pub height: u32,
    /// For video, its length in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration: Option<f64>,
    /// For video, how many frames it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames: Option<u32>,
    /// How many of them had been encoded before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reused_frames: Option<u32>,
    /// For a still, its time in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
    /// The size of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
    /// Where it differs from what was asked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Diagnostic>,
}

fn is_zero(side: &u32) -> bool {
    *side == 0
}

/// A time that a caller asked to see. The very end stands for the last frame.
pub(crate) fn moment(scene: &Scene, seconds: f64) -> Result<Time> {
    // A frame's time that is rounded to six places must not fall in the frame before.
    let (fps, length) = (scene.composition().fps, scene.duration());
    let nearest = fps.time_of((seconds * fps.per_second()).round() as u32);
    let time = if (nearest.seconds() - seconds).abs() < 2e-6 { nearest } else { Time::from_seconds(seconds) };
    if !(0.0..=length.seconds() + 5e-4).contains(&seconds) {
        return Err(Error::arguments(format!("{seconds} s is outside the document, which lasts {length}")));
    }
    Ok(if time >= length { scene.composition().fps.time_of(scene.frame_count() - 1) } else { time })
}

/// The time of a still that is given none: the start, unless what is there has yet to come in.
fn usual_moment(scene: &Scene) -> Time {
    let arriving =
        scene.composition().nodes.iter().zip(scene.spans()).filter(|(node, _)| !node.motions.enter.is_empty());
    let first = arriving.filter_map(|(_, span)| span.showing).filter(|[start, _]| start.seconds() < 1.0).min();
    first.map_or(Time::ZERO, |[start, end]| (start + end) * 0.5)
}

/// A scene's size, scaled to a width.
pub(crate) fn scaled(scene: &Scene, width: Option<u32>) -> Result<(u32, u32)> {
    let own = scene.composition();
    let width = width.unwrap_or(own.width);
    let height = (f64::from(own.height) * f64::from(width) / f64::from(own.width)).round().max(1.0) as u32;
    if width == 0 || width.max(height) > limits::SIDE {
        return Err(Error::arguments(format!(
            "the output would be {width}x{height}, and a side can be 1 to {}",
            limits::SIDE
        )));
    }
    Ok((width, height))
}

impl Output {
    fn size(&self, scene: &Scene) -> Result<(u32, u32)> {
        if self.width.is_some() && self.scale.is_some() {
            return Err(Error::arguments("give a width or a scale, not both"));
        }
        let own = scene.composition().size();
        let width = self
            .width
            .map_or(own.width * self.scale.or(scene.composition().output.scale).unwrap_or(1.0), f64::from)
            .round();
        let widest = self.max_size.map_or(f64::INFINITY, |side| (f64::from(side) * own.width / own.max_side()).floor());
        scaled(scene, Some(if width.is_nan() { 0 } else { width.min(widest) as u32 }))
    }

    fn is_still(&self) -> bool {
        !self.is_sequence && (!self.format.can_play() || self.format.can_be_still() && self.time.is_some())
    }

    fn video(&self, scene: &Scene) -> Result<Video> {
        let (usual, own) = (Quality::default(), scene.composition().output.crf.map(|crf| crf.min(255) as u8));
        let quality =
            Quality { crf: self.crf.or(own).unwrap_or(usual.crf), preset: self.preset.clone().unwrap_or(usual.preset) };
        if !Quality::CRF.contains(&quality.crf) || !Quality::PRESETS.contains(&quality.preset.as_str()) {
            return Err(Error::arguments(format!(
                "crf is from 1 to 51, and preset one of {}",
                Quality::PRESETS.join(", ")
            )));
        }
        Ok(Video { format: self.format, size: self.size(scene)?, quality })
    }

    /// The poster that goes beside this at `path`, if a `time` or the document asks for one, and the poster's path.
    pub fn poster(&self, compiled: &Compiled, time: Option<f64>, path: &Path) -> Result<Option<(Self, PathBuf)>> {
        if self.is_still() || self.is_sequence || !self.format.is_seen() {
            return time.map_or(Ok(None), |_| Err(Error::arguments("a poster goes beside a video")));
        }
        let time = time.or(compiled.scene().composition().output.poster.map(Time::seconds));
        let poster = |time| {
            Ok((
                Self {
                    format: Format::Jpeg,
                    time: Some(moment(compiled.scene(), time).map(|_| time)?),
                    ..self.clone()
                },
                path.with_extension("poster.jpg"),
            ))
        };
        time.map(poster).transpose()
    }

    fn moment(&self, scene: &Scene) -> Result<Time> {
        self.time.map_or_else(|| Ok(usual_moment(scene)), |seconds| moment(scene, seconds))
    }

    /// What would be made, or why it cannot be.
    pub(crate) fn plan(&self, compiled: &Compiled) -> Result<Written> {
        compiled.check()?;
        let (scene, format) = (compiled.scene(), self.format);
        let (width, height) = self.size(scene)?;
        let plan = Written {
            format,
            width,
            height,
            duration: None,
            frames: None,
            reused_frames: None,
            time: None,
            bytes: None,
            findings: Vec::new(),
        };
        if self.is_still() {
            return Ok(Written { time: Some(self.moment(scene)?.rounded()), ..plan });
        }
        if self.time.is_some() {
            return Err(Error::arguments("a time is for a still; render to png, jpg or webp, or leave it out"));
        }
        let is_clear = |paint: &Paint| matches!(paint, Paint::Solid(color) if color.components[3] == 0.0);
        if format == Format::Mp4
            && scene.composition().nodes[0]
                .surface
                .background
                .as_ref()
                .and_then(|paint| paint.constant())
                .is_some_and(is_clear)
        {
            let hint = "the `background` is transparent, which an MP4 cannot be; render to webm, mov or frame-%04d.png, or give it a colour";
            return Err(Error::new(Kind::InvalidDocument, hint));
        }
        let (even, frames) = (self.video(scene)?.final_size(), scene.frame_count());
        let duration = Some(scene.composition().fps.time_of(frames).rounded());
        if !format.is_seen() {
            let silent = || Error::new(Kind::InvalidDocument, "the document has no sound to write");
            return (!scene.tracks().is_empty())
                .then_some(Written { width: 0, height: 0, duration, ..plan })
                .ok_or_else(silent);
        }
        let message =
            format!("the video is {}x{} and not {width}x{height}, since its sides must be even", even.0, even.1);
        let findings =
            Vec::from_iter((even != (width, height)).then(|| Diagnostic::new(Severity::Note, "odd-size", "", message)));
        Ok(Written { width: even.0, height: even.1, duration, frames: Some(frames), findings, ..plan })
    }
}

impl Compiled {
    /// The format that the document asks for, if it asks for one.
    pub(crate) fn own_format(&self) -> Result<Option<Format>> {
        let name = self.scene().composition().output.format.as_deref();
        let unknown =
            || Error::arguments(format!("`output.format` is one of {}", Format::list(Format::name).join(", ")));
        name.map(|name| Format::find(Format::name, name).ok_or_else(unknown)).transpose()
    }

    /// Refuses a path that is one of the document's own files.
    pub fn spare(&self, path: &Path) -> Result<()> {
        let target = path.canonicalize().ok();
        if target.is_some() && self.production.files.values().any(|file| file.canonicalize().ok() == target) {
            return Err(Error::arguments("the document uses this file, so it cannot be the output too").about(path));
        }
        Ok(())
    }
}

impl Studio {
    /// Renders in this process, and replaces any file at `path`.
    pub fn render(&self, compiled: &Compiled, output: &Output, path: &Path, monitor: &Monitor) -> Result<Written> {
        let paths = members(path, output.plan(compiled)?.frames);
        paths.iter().try_for_each(|path| compiled.spare(path))?;
        // Made first, so that a folder that cannot be written to is found out before the work.
        let (file, scratch) = (beside(path)?, tempfile::Builder::new().prefix("reelwright-").tempdir()?);
        if output.is_sequence {
            let folder =
                tempfile::Builder::new().prefix(".reelwright-").tempdir_in(file.path().parent().unwrap_or(path))?;
            let (written, made) = self.render_to(compiled, output, scratch.path(), folder.path(), monitor)?;
            made.iter()
                .zip(&paths)
                .try_for_each(|(made, path)| fs::rename(made, path).map_err(|error| Error::from(error).about(path)))?;
            return Ok(written);
        }
        let (written, _) = self.render_to(compiled, output, scratch.path(), file.path(), monitor)?;
        file.persist(path).map_err(|error| Error::from(error.error).about(path))?;
        Ok(written)
    }

    /// Writes a file at `path`, or a folder of frames, and lists what it wrote.
    pub(crate) fn render_to(
        &self,
        compiled: &Compiled,
        output: &Output,
        scratch: &Path,
        path: &Path,
        monitor: &Monitor,
    ) -> Result<(Written, Vec<PathBuf>)> {
        let (mut written, scene, mut made) = (output.plan(compiled)?, compiled.scene(), vec![path.to_owned()]);
        if output.is_sequence {
            fs::create_dir_all(path)?;
            made = (0..scene.frame_count()).map(|frame| path.join(frame.to_string())).collect();
        }
        if output.format.is_lottie() {
            fs::write(
                path,
                self.lottie(compiled, (output.format, (written.width, written.height)), scratch, monitor)?,
            )?;
        } else if !output.is_still() {
            let reused = self.renderer.video(&compiled.production, &output.video(scene)?, scratch, path, monitor)?;
            written.reused_frames = (output.format == Format::Mp4).then_some(reused);
        } else {
            let picture =
                self.renderer.still(&compiled.production, output.moment(scene)?, (written.width, written.height))?;
            fs::write(path, encode(&picture, output.format)?)?;
        }
        let bytes = made.iter().map(|path| Ok(fs::metadata(path)?.len())).sum::<Result<_>>()?;
        Ok((Written { bytes: Some(bytes), ..written }, made))
    }
}
