//! What can be written.

use serde::{Deserialize, Serialize};

/// A kind of output file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// H.264 and AAC.
    #[default]
    Mp4,
    /// VP9 and Opus, with transparency.
    Webm,
    /// ProRes 4444 and PCM, with transparency.
    Mov,
    /// An animation of 256 colours.
    Gif,
    /// An animation or a still, with transparency.
    Webp,
    /// A still, with transparency.
    Png,
    /// A still.
    Jpeg,
    /// Sound alone.
    Mp3,
    /// Sound alone, as AAC.
    M4a,
    /// Sound alone, as Vorbis.
    Ogg,
    /// Sound alone, as 16-bit PCM.
    Wav,
    /// Sound alone, without loss.
    Flac,
    /// Lottie JSON, with its pictures and sounds inside.
    Lottie,
    /// A Lottie in an archive, with those beside it.
    DotLottie,
}

struct Row {
    format: Format,
    extension: &'static str,
    media_type: &'static str,
    /// What ffmpeg calls the container. Nothing for what is written without it.
    muxer: &'static str,
    /// The arguments that encode its sound, if it can have any.
    sound: &'static str,
}

// The `fast` AAC coder is twice as quick, but it audibly distorts steady tones.
const AAC: &str = "-c:a aac -b:a 192k -aac_coder twoloop";

const fn row(
    format: Format,
    extension: &'static str,
    media_type: &'static str,
    muxer: &'static str,
    sound: &'static str,
) -> Row {
    Row { format, extension, media_type, muxer, sound }
}

/// In the order of [`Format`].
static ROWS: [Row; 14] = [
    row(Format::Mp4, "mp4", "video/mp4", "mp4", AAC),
    row(Format::Webm, "webm", "video/webm", "webm", "-c:a libopus -b:a 160k"),
    row(Format::Mov, "mov", "video/quicktime", "mov", "-c:a pcm_s24le"),
    row(Format::Gif, "gif", "image/gif", "gif", ""),
    row(Format::Webp, "webp", "image/webp", "webp", ""),
    row(Format::Png, "png", "image/png", "", ""),
    row(Format::Jpeg, "jpg", "image/jpeg", "", ""),
    row(Format::Mp3, "mp3", "audio/mpeg", "mp3", "-c:a libmp3lame -b:a 192k"),
    row(Format::M4a, "m4a", "audio/mp4", "ipod", AAC),
    row(Format::Ogg, "ogg", "audio/ogg", "ogg", "-c:a libvorbis -q:a 6"),
    row(Format::Wav, "wav", "audio/wav", "wav", "-c:a pcm_s16le -rf64 auto"),
    row(Format::Flac, "flac", "audio/flac", "flac", "-c:a flac -sample_fmt s16"),
    row(Format::Lottie, "json", "video/lottie+json", "", ""),
    row(Format::DotLottie, "lottie", "application/zip+dotlottie", "", ""),
];

impl Format {
    /// What each format is called by `label`, which is its name or its extension.
    pub fn list(label: fn(Self) -> &'static str) -> Vec<&'static str> {
        ROWS.iter().map(|row| label(row.format)).chain(["jpeg"]).collect()
    }

    /// The format that `label` calls something.
    pub fn find(label: fn(Self) -> &'static str, text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace("jpeg", "jpg");
        ROWS.iter().map(|row| row.format).find(|format| label(*format) == text)
    }

    /// What it is asked for by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lottie => "lottie",
            Self::DotLottie => "dotlottie",
            _ => self.extension(),
        }
    }

    /// Whether it is a Lottie of either kind.
    pub fn is_lottie(self) -> bool {
        matches!(self, Self::Lottie | Self::DotLottie)
    }

    /// Its usual extension.
    pub fn extension(self) -> &'static str {
        ROWS[self as usize].extension
    }

    /// Its media type.
    pub fn media_type(self) -> &'static str {
        ROWS[self as usize].media_type
    }

    /// Whether it can hold one moment.
    pub fn can_be_still(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Webp)
    }

    /// Whether it can hold a stretch of time.
    pub fn can_play(self) -> bool {
        !self.muxer().is_empty() || self.is_lottie()
    }

    /// Whether it has a picture.
    pub fn is_seen(self) -> bool {
        !self.media_type().starts_with("audio/")
    }

    /// Whether it can have sound.
    pub fn is_heard(self) -> bool {
        !self.sound_arguments().is_empty()
    }

    /// Whether its colour is at half the resolution, so that its sides must be even.
    pub fn is_subsampled(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm)
    }

    pub(crate) fn muxer(self) -> &'static str {
        ROWS[self as usize].muxer
    }

    pub(crate) fn sound_arguments(self) -> &'static str {
        ROWS[self as usize].sound
    }
}
