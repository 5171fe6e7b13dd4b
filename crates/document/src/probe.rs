//! What is known about a media file without decoding it again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Time;

/// What a file holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Probe {
    /// A still picture.
    Image(Visual),
    /// Footage, sound, or both.
    Clip {
        /// How long it plays.
        duration: Time,
        /// Its picture.
        visual: Option<Visual>,
        /// Its sound.
        sound: Option<Sound>,
    },
    /// A font.
    Font,
    /// Subtitles.
    Subtitles {
        /// In order of their starts.
        cues: Arc<[Cue]>,
    },
}

/// One subtitle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cue {
    /// When it appears.
    pub start: Time,
    /// When it goes.
    pub end: Time,
    /// Its lines.
    pub text: String,
}

/// The picture of a file, as a viewer shows it: upright and with square pixels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Visual {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Whether it has no transparency.
    pub opaque: bool,
    /// When each frame of footage appears, counted from the first. Empty for a still.
    pub frames: Arc<[Time]>,
    /// The timestamp that the file gives its first frame.
    pub origin: Time,
    /// The frames that decoding can start at, with the timestamp to seek to for each.
    pub keyframes: Arc<[(u32, Time)]>,
    /// The stream's number in the file.
    pub stream: u32,
    /// The codec, as ffmpeg names it.
    pub codec: String,
    /// How its colours are coded.
    pub matrix: Matrix,
    /// Whether it is opaque, with colour at half the resolution each way.
    pub subsampled: bool,
    /// The colours that it can show.
    pub gamut: Gamut,
    /// Whether each frame is two fields, taken one after the other.
    pub interlaced: bool,
}

/// The range of a video's colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gamut {
    /// That of BT.709 and sRGB, or near it.
    #[default]
    Standard,
    /// That of Apple's screens.
    P3,
    /// That of ultra high definition.
    Bt2020,
    /// High dynamic range.
    Hdr,
}

/// The standard that turns a video's luma and chroma into RGB.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Matrix {
    /// High definition.
    #[default]
    Bt709,
    /// Standard definition.
    Bt601,
    /// Wide colour.
    Bt2020,
}

/// The sound of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sound {
    /// The stream's number in the file.
    pub stream: u32,
    /// How many channels it has.
    pub channels: u32,
    /// The timestamp of its first sample.
    pub start: Time,
    /// The timestamp that counts as the file's start: that of its first frame, or else of its first sample.
    pub origin: Time,
}

impl Probe {
    /// The picture, if there is one.
    pub fn visual(&self) -> Option<&Visual> {
        match self {
            Self::Image(visual) => Some(visual),
            Self::Clip { visual, .. } => visual.as_ref(),
            Self::Font | Self::Subtitles { .. } => None,
        }
    }

    /// The sound, if there is any.
    pub fn sound(&self) -> Option<Sound> {
        if let Self::Clip { sound, .. } = self { *sound } else { None }
    }

    /// How long it plays, if it does.
    pub fn duration(&self) -> Option<Time> {
        if let Self::Clip { duration, .. } = self { Some(*duration) } else { None }
    }
}

impl Visual {
    /// The frame that is showing at `time`. The first and last frames hold.
    pub fn frame_at(&self, time: Time) -> u32 {
        // Containers round timestamps, Matroska to a millisecond, which must not cost a whole frame.
        let time = time + Time::from_seconds(0.001);
        self.frames.partition_point(|start| *start <= time).saturating_sub(1) as u32
    }
}
