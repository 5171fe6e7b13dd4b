//! The sizes and safe areas of the places that videos are shown in.
//!
//! The margins are the apps' figures for advertisements as of 2026, which are wider than ordinary posts need.

use kurbo::{Insets, Size};
use serde::{Deserialize, Serialize};

use crate::value::Literal;

choice! {
    /// Where a video will be shown.
    pub enum Platform {
        Vertical = "vertical", Reels = "reels", TikTok = "tiktok", Shorts = "shorts",
        Feed = "feed", Square = "square", YouTube = "youtube",
    }
}

impl Platform {
    /// Its usual width and height.
    pub fn size(self) -> (u32, u32) {
        match self {
            Self::Vertical | Self::Reels | Self::TikTok | Self::Shorts => (1080, 1920),
            Self::Feed => (1080, 1350),
            Self::Square => (1080, 1080),
            Self::YouTube => (1920, 1080),
        }
    }

    /// The shortest and the longest video that it takes, in seconds.
    pub fn lengths(self) -> [f64; 2] {
        match self {
            Self::Vertical | Self::Reels => [3.0, 180.0],
            Self::Shorts => [1.0, 180.0],
            Self::TikTok => [3.0, 600.0],
            Self::Feed | Self::Square => [3.0, 3600.0],
            Self::YouTube => [1.0, 43_200.0],
        }
    }

    /// Whether a canvas has its shape.
    pub fn fits(self, canvas: Size) -> bool {
        let (width, height) = self.size();
        (canvas.width / canvas.height * f64::from(height) / f64::from(width) - 1.0).abs() < 0.02
    }

    /// At its usual size.
    fn margins(self) -> Insets {
        match self {
            Self::Vertical => Insets::new(120.0, 288.0, 192.0, 672.0),
            Self::Reels => Insets::new(65.0, 269.0, 65.0, 672.0),
            Self::TikTok => Insets::new(120.0, 240.0, 120.0, 660.0),
            Self::Shorts => Insets::new(48.0, 288.0, 192.0, 672.0),
            Self::Feed | Self::Square => Insets::uniform_xy(80.0, 100.0),
            Self::YouTube => Insets::uniform_xy(96.0, 54.0),
        }
    }
}

/// The margins of the safe area of a canvas. A platform of another shape says nothing about it.
pub fn safe_area(platform: Option<Platform>, canvas: Size) -> Insets {
    let platform = platform
        .into_iter()
        .chain([Platform::Vertical])
        .find(|platform| platform.fits(canvas))
        .unwrap_or(Platform::Square);
    platform.margins() * (canvas.min_side() / 1080.0)
}

impl std::str::FromStr for Platform {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        Self::parse(&word.into(), Size::ZERO)
    }
}

impl Serialize for Platform {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.word().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Platform {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
