//! From a scene to a file: stills, sheets of stills, and video.

mod monitor;
mod mp4;
mod pipeline;
mod segments;
mod sheet;
mod sound;
mod supply;
mod video;

use std::{collections::HashMap, path::PathBuf};

use document::Time;
use frame::{ContentId, Frame, Picture};
use media::{Cache, Decoders, Ffmpeg, Shown};
pub use monitor::Monitor;
use paint::{Painter, Textures};
use scene::Scene;
pub use sheet::{Cell, Grid};
pub use video::Video;

/// Why a render stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// One of the document's files cannot be read.
    #[error("{src}: {error}")]
    Source {
        /// What the document calls it.
        src: String,
        /// What is wrong.
        error: media::Error,
    },
    /// Encoding or writing failed.
    #[error(transparent)]
    Media(#[from] media::Error),
    /// It was told to.
    #[error("the render was cancelled")]
    Cancelled,
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Media(error.into())
    }
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Where the bytes of each pinned file are.
pub type Files = HashMap<ContentId, PathBuf>;

/// A scene with its files.
#[derive(Debug)]
pub struct Production {
    /// What to show.
    pub scene: Scene,
    /// A path for each of the scene's pins.
    pub files: Files,
}

/// What renders share: the encoder, the cache of segments, and the pictures that were decoded last.
#[derive(Default)]
pub struct Renderer {
    ffmpeg: Ffmpeg,
    cache: Cache,
    stills: supply::Stills,
}

impl Renderer {
    /// A renderer that has decoded nothing yet.
    pub fn new(ffmpeg: Ffmpeg, cache: Cache) -> Self {
        Self { ffmpeg, cache, stills: supply::Stills::default() }
    }

    /// Its ffmpeg.
    pub fn ffmpeg(&self) -> &Ffmpeg {
        &self.ffmpeg
    }

    /// Its cache.
    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// What is seen at a time, drawn at a size.
    pub fn still(&self, production: &Production, time: Time, size: (u32, u32)) -> Result<Picture> {
        Ok(self.paint_each(production, &[production.scene.frame(time, size)], |_| ())?.1)
    }

    /// Paints some frames of a scene in turn. Returns what `look` makes of each, and the last picture.
    pub fn paint_each<T>(
        &self,
        production: &Production,
        frames: &[Frame],
        mut look: impl FnMut(&Picture) -> T,
    ) -> Result<(Vec<T>, Picture)> {
        let mut shown = Shown::default();
        frames.iter().for_each(|frame| shown.add(frame));
        let (mut decoders, mut painter, mut textures) =
            (Decoders::new(&self.ffmpeg, shown), Painter::default(), Textures::new());
        let results = frames.iter().map(|frame| {
            textures =
                self.stills.textures(production, frame, &production.footage(frame, &mut decoders)?, &textures)?;
            painter.paint(frame, &textures);
            Ok(look(painter.picture()))
        });
        Ok((results.collect::<Result<_>>()?, painter.into_picture()))
    }
}
