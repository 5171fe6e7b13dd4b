//! Finished files. A file has its name only once it is whole.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use document::{Diagnostic, Severity, Time, limits};
use frame::Picture;
use media::Quality;
use render::{Monitor, Video};
use scene::Scene;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Compiled, Error, Kind, Result, Studio};

/// What can be rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// H.264 and AAC.
    #[default]
    Mp4,
    /// A still, with transparency.
    Png,
    /// A still.
    Jpeg,
}

impl Format {
    /// The format with a name, or that an extension stands for.
    pub fn named(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "mp4" => Ok(Self::Mp4),
            "png" => Ok(Self::Png),
            "jpg" | "jpeg" => Ok(Self::Jpeg),
            _ => Err(Error::arguments(format!(
                "`{name}` is not a format that can be rendered; there are mp4, png and jpg"
            ))),
        }
    }

    /// The format that a path's extension asks for.
    pub fn of(path: &Path) -> Result<Self> {
        let unsaid = || Error::arguments("the output needs an extension: .mp4, .png or .jpg");
        Self::named(&path.extension().ok_or_else(unsaid)?.to_string_lossy())
    }

    /// Its usual extension.
    pub fn extension(self) -> &'static str {
        ["mp4", "png", "jpg"][self as usize]
    }

    /// Its media type.
    pub fn media_type(self) -> &'static str {
        ["video/mp4", "image/png", "image/jpeg"][self as usize]
    }

    /// A picture's bytes in this format.
    pub fn encode(self, picture: &Picture) -> Result<Vec<u8>> {
        match self {
            Self::Png => Ok(media::picture::png(picture)?),
            Self::Jpeg => Ok(media::picture::jpeg(picture, 92)?),
            Self::Mp4 => Err(Error::arguments("a picture is written as .png or .jpg")),
        }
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
    /// For video, the encoder's settings.
    pub quality: Quality,
}

/// What was made, or will be.
#[derive(Debug, Clone, Serialize)]
pub struct Written {
    /// The format.
    pub format: Format,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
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
    fn video(&self, scene: &Scene) -> Result<Video> {
        Ok(Video { size: scaled(scene, self.width)?, quality: self.quality.clone() })
    }

    fn moment(&self, scene: &Scene) -> Result<Time> {
        self.time.map_or_else(|| Ok(usual_moment(scene)), |seconds| moment(scene, seconds))
    }

    /// What would be made, or why it cannot be.
    pub(crate) fn plan(&self, compiled: &Compiled) -> Result<Written> {
        compiled.check()?;
        let (scene, format) = (compiled.scene(), self.format);
        let (width, height) = scaled(scene, self.width)?;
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
        if format != Format::Mp4 {
            return Ok(Written { time: Some(self.moment(scene)?.rounded()), ..plan });
        }
        if self.time.is_some() {
            return Err(Error::arguments("a time is for a still; render to png or jpg, or leave it out"));
        }
        if !Quality::CRF.contains(&self.quality.crf) || !Quality::PRESETS.contains(&self.quality.preset.as_str()) {
            return Err(Error::arguments(format!(
                "crf is from 1 to 51, and preset one of {}",
                Quality::PRESETS.join(", ")
            )));
        }
        let (even, frames) = (self.video(scene)?.even_size(), scene.frame_count());
        let message =
            format!("the video is {}x{} and not {width}x{height}, since its sides must be even", even.0, even.1);
        let findings =
            Vec::from_iter((even != (width, height)).then(|| Diagnostic::new(Severity::Note, "odd-size", "", message)));
        let duration = Some(scene.composition().fps.time_of(frames).rounded());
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
        if output.format == Format::Mp4 {
            written.reused_frames =
                Some(self.renderer.video(&compiled.production, &output.video(scene)?, scratch, path, monitor)?.reused);
        } else {
            let picture =
                self.renderer.still(&compiled.production, output.moment(scene)?, (written.width, written.height))?;
            fs::write(path, output.format.encode(&picture)?)?;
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
