//! Media files: what they hold, their pixels and their sound, and encoding them.
//!
//! Pictures are read and written here. Footage and sound go through ffmpeg, as a child process that only
//! decodes, encodes and muxes.

mod cache;
mod download;
mod encode;
mod ffmpeg;
mod footage;
mod format;
pub mod gif;
pub mod guard;
mod listen;
mod mix;
pub mod picture;
mod pixels;
mod probe;
mod profile;
mod subtitles;

use std::{io, path::Path};

pub use cache::Cache;
pub use download::{Download, Downloader};
pub use encode::{Quality, VideoEncoder, VideoFormat};
pub use ffmpeg::Ffmpeg;
pub use footage::{Decoders, RawFrame, Shown};
pub use format::Format;
use frame::ContentId;
pub use listen::Stretch;
pub use mix::{Mixer, SAMPLE_RATE, Voice};
pub use pixels::Pixels;

/// Why media cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// ffmpeg or ffprobe cannot be started.
    #[error(
        "`{0}` cannot be run, and video and sound need it; install ffmpeg 4.4 or newer (`apt install ffmpeg`, \
         `brew install ffmpeg`), or name it in REELWRIGHT_FFMPEG"
    )]
    NoFfmpeg(String),
    /// A file is damaged, too large, or of an unknown kind.
    #[error("{0}")]
    Unreadable(String),
    /// An address cannot be fetched.
    #[error("{0}")]
    Download(String),
    /// ffmpeg gave up.
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// The hash of a file's bytes.
pub fn content_id(path: &Path) -> io::Result<ContentId> {
    Ok(ContentId(blake3::Hasher::new().update_reader(std::fs::File::open(path)?)?.finalize().into()))
}
