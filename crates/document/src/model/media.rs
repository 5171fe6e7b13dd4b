//! Pictures, footage and sound.

use crate::{
    Time,
    value::{Animated, Gain, Paint, Pivot},
};

choice! {
    /// How a picture is fitted to its box, as CSS's `object-fit`.
    pub enum Fit { Cover = "cover", Contain = "contain", Fill = "fill", None = "none", }
}

fields! {
    /// The file of a media element.
    pub struct File {
        /// A path, a URL, a `data:` URI, `media:NAME` from the library, or for an image `icon:NAME` or `art:NAME`.
        src: String,
    }

    /// The inks of a built-in illustration.
    pub struct Inks {
        /// For `art:NAME`: up to four colours from dark to light, in place of its own. One gives a silhouette.
        palette: Vec<Animated<Paint>>,
    }

    /// How a picture sits in its box.
    pub struct Framing {
        /// Whether it is cropped, letterboxed or stretched to the box.
        fit: Fit,
        /// The point of the picture to keep as near the middle of the crop as it can be, such as `["70%", "30%"]`.
        focus: Option<Animated<Pivot>>,
        /// In place of `focus`, where it lies in its box, as in CSS: `"left"`, or `["100%", "0%"]`.
        object_position: Option<Animated<Pivot>>,
    }

    /// How the clock of an element's content runs against its own.
    pub struct Playback {
        /// Seconds of its content to skip.
        trim_start: Time,
        /// How fast its content plays. 0 freezes it, and keyframes make a ramp. Sound keeps its pitch, and is heard wherever the speed is steady.
        speed: Animated<f64> = 1.0.into(),
        /// Plays the same stretch backwards, in silence.
        reverse: bool,
        /// The time of its content at each moment, in place of `trim_start`, `speed` and `reverse`.
        remap: Option<Animated<f64>>,
        /// Its content plays again until its time is up. A sequence's last child gives way to its first, for a seamless loop.
        r#loop: bool,
    }

    /// What becomes of sound at the end of a container.
    pub struct Ending {
        /// Lets the clips in it be heard to their own ends, after it has gone.
        ring_out: bool,
    }

    /// Which parts of a clip play.
    pub struct Cuts {
        /// The time in the source at which it stops.
        trim_end: Option<Time>,
        /// The ranges of the source to play, one after another, as in `[[12.4, 33.1], [36, 60.3]]`.
        keep: Vec<[Time; 2]>,
    }

    /// The level of a sound.
    pub struct Volume {
        /// From 0 (silent) to 1 (unchanged, the default), or in decibels, as `"-12dB"`.
        volume: Animated<Gain> = Gain(1.0).into(),
        /// Brings the file to this loudness in LUFS, before `volume`: -16 suits speech, and -30 music under it. Near silence is left alone.
        loudness: Option<f64>,
        /// Seconds over which its sound rises.
        fade_in: Time,
        /// Seconds over which its sound falls, before it or the video ends.
        fade_out: Time,
    }
}

/// The content of an image, a video or an audio element.
#[derive(Debug, Clone, Default)]
pub struct Media {
    /// Its file.
    pub file: File,
    /// How its picture sits.
    pub framing: Framing,
    /// Which parts play.
    pub cuts: Cuts,
    /// How loud it is.
    pub volume: Volume,
}
