//! Finished files. A file has its name only once it is whole.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use document::{Diagnostic, Severity, Time, limits};
use frame::Picture;
use media::{Format, Quality};
use render::{Monitor, Video};
use scene::Scene;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Compiled, Error, Kind, Result, Studio};

/// The format that a path's extension asks for.
pub fn format_of(path: &Path) -> Result<Format> {
    let format = path.extension().and_then(|extension| Format::named(&extension.to_string_lossy()));
    format.ok_or_else(|| {
        Error::arguments(format!("the output needs one of these extensions: {}", Format::names().join(", ")))
            .about(path)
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
    /// For video, the encoder's settings.
    pub quality: Quality,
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
    let (time, length) = (Time::from_seconds(seconds), scene.duration());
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
        let width = self.width.map_or(own.width * self.scale.unwrap_or(1.0), f64::from).round();
        let widest = self.max_size.map_or(f64::INFINITY, |side| (f64::from(side) * own.width / own.max_side()).floor());
        scaled(scene, Some(if width.is_nan() { 0 } else { width.min(widest) as u32 }))
    }

    fn is_still(&self) -> bool {
        !self.format.can_play() || self.format.can_be_still() && self.time.is_some()
    }

    fn video(&self, scene: &Scene) -> Result<Video> {
        Ok(Video { format: self.format, size: self.size(scene)?, quality: self.quality.clone() })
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
        if !Quality::CRF.contains(&self.quality.crf) || !Quality::PRESETS.contains(&self.quality.preset.as_str()) {
            return Err(Error::arguments(format!(
                "crf is from 1 to 51, and preset one of {}",
                Quality::PRESETS.join(", ")
            )));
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
        output.plan(compiled)?;
        compiled.spare(path)?;
        // Made first, so that a folder that cannot be written to is found out before the work.
        let (file, scratch) = (beside(path)?, tempfile::Builder::new().prefix("reelwright-").tempdir()?);
        let written = self.render_to(compiled, output, scratch.path(), file.path(), monitor)?;
        file.persist(path).map_err(|error| Error::from(error.error).about(path))?;
        Ok(written)
    }

    pub(crate) fn render_to(
        &self,
        compiled: &Compiled,
        output: &Output,
        scratch: &Path,
        path: &Path,
        monitor: &Monitor,
    ) -> Result<Written> {
        let (mut written, scene) = (output.plan(compiled)?, compiled.scene());
        if !output.is_still() {
            let reused = self.renderer.video(&compiled.production, &output.video(scene)?, scratch, path, monitor)?;
            written.reused_frames = (output.format == Format::Mp4).then_some(reused);
        } else {
            let picture =
                self.renderer.still(&compiled.production, output.moment(scene)?, (written.width, written.height))?;
            fs::write(path, encode(&picture, output.format)?)?;
        }
        Ok(Written { bytes: Some(fs::metadata(path)?.len()), ..written })
    }
}

/// A hidden file in the folder of `path`, which is made if need be.
pub(crate) fn beside(path: &Path) -> Result<NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(Error::new(Kind::Exists, "this is a folder or a device, and the output must be a file").about(path));
    }
    let (path, mut builder) = (std::path::absolute(path)?, tempfile::Builder::new());
    // A temporary file is private, but this one is to be like any other.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().unwrap_or(&path);
    let file =
        fs::create_dir_all(folder).and_then(|()| builder.prefix(".reelwright-").suffix(".part").tempfile_in(folder));
    file.map_err(|error| {
        Error::new(
            Kind::Storage,
            format!("nothing can be written in {}: {}", folder.display(), io::Error::from(error.kind())),
        )
    })
}

/// Writes a file whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let file = beside(path)?;
    fs::write(&file, bytes)
        .and_then(|()| Ok(file.persist(path)?))
        .map(drop)
        .map_err(|error| Error::from(error).about(path))
}

/// `name.ext`, then `name-2.ext` and so on.
pub(crate) fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    let (stem, extension) = (
        path.file_stem().unwrap_or_default().to_string_lossy(),
        path.extension().map(|end| format!(".{}", end.display())),
    );
    let others = (2..)
        .map(move |number| path.with_file_name(format!("{stem}-{number}{}", extension.as_deref().unwrap_or_default())));
    std::iter::once(path.into()).chain(others)
}
