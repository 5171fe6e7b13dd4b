//! What a user asks for.

use document::Json;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of piece.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "a comment on each would make the schema a union, which some hosts refuse")]
pub enum Recipe {
    PromoScenes,
    CaptionedClip,
    Slideshow,
    QuoteCard,
    Thumbnail,
    Countdown,
    DataStory,
}

/// How a scene shares the frame between words and picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "a comment on each would make the schema a union, which some hosts refuse")]
pub enum Layout {
    #[default]
    Auto,
    LowerThird,
    Centered,
    Split,
    FullType,
    Collage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Chart {
    Bar,
    Line,
    Ring,
    Rank,
}

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub(crate) struct Datum {
    pub(crate) label: String,
    pub(crate) value: f64,
}

/// What one scene says. An empty text is left out.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Scene {
    pub(crate) kicker: String,
    pub(crate) headline: String,
    pub(crate) body: String,
    pub(crate) figure: String,
    pub(crate) was: String,
    pub(crate) items: Vec<String>,
    pub(crate) button: String,
    pub(crate) art: Option<String>,
    pub(crate) photo: Option<String>,
    pub(crate) focus: Option<Vec<f64>>,
    pub(crate) chart: Option<Chart>,
    pub(crate) data: Vec<Datum>,
    pub(crate) prefix: String,
    pub(crate) unit: String,
    #[serde(skip)]
    pub(crate) is_quote: bool,
    pub(crate) layout: Layout,
    pub(crate) duration: Option<f64>,
}

/// What a piece says and shows.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Brief {
    pub(crate) name: String,
    pub(crate) scenes: Vec<Scene>,
    pub(crate) music: Option<String>,
    pub(crate) duration: Option<f64>,
    pub(crate) locale: Option<String>,
    pub(crate) clip: Option<String>,
    pub(crate) words: Vec<serde_json::Map<String, Json>>,
    pub(crate) subtitles: Option<String>,
    pub(crate) from: Option<u32>,
}

const SCENES: usize = 40;

fn at_most(key: &str, count: usize, most: usize, what: &str) -> Result<(), String> {
    if count > most { Err(format!("{key}` has {count} {what}, and there is room for {most}")) } else { Ok(()) }
}

impl Scene {
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        let own = [&self.kicker, &self.figure, &self.was, &self.headline, &self.body, &self.button];
        own.into_iter().chain(&self.items).map(String::as_str).filter(|text| !text.is_empty())
    }

    /// Whether its figure is short enough for a badge.
    pub(crate) fn has_price(&self) -> bool {
        (1..=6).contains(&self.figure.chars().count()) && !self.figure.contains(' ')
    }

    fn check(&self) -> Result<(), String> {
        let texts = [
            ("kicker", &self.kicker, 40),
            ("headline", &self.headline, 200),
            ("body", &self.body, 200),
            ("figure", &self.figure, 14),
            ("was", &self.was, 24),
            ("button", &self.button, 36),
            ("prefix", &self.prefix, 6),
            ("unit", &self.unit, 8),
        ];
        let items = self.items.iter().map(|item| ("items", item, 60));
        for (key, text, most) in
            texts.into_iter().chain(items).chain(self.data.iter().map(|datum| ("data", &datum.label, 32)))
        {
            at_most(key, text.chars().count(), most, "characters")?;
        }
        at_most("items", self.items.len(), 5, "entries")?;
        at_most("data", self.data.len(), if self.chart == Some(Chart::Line) { 60 } else { 7 }, "entries")?;

        let values = || self.data.iter().map(|datum| datum.value);
        let fault = match self.chart {
            _ if self.texts().next().is_none() && self.photo.is_none() && self.data.is_empty() => {
                "headline` is missing, and the scene has nothing else to show"
            }
            _ if self
                .focus
                .as_ref()
                .is_some_and(|at| at.len() != 2 || at.iter().any(|share| !(0.0..=1.0).contains(share))) =>
            {
                "focus` is [x, y], each from 0 to 1"
            }
            _ if self.duration.is_some_and(|seconds| seconds < 1.0) => "duration` is at least 1 s",
            _ if !self.was.is_empty() && self.figure.is_empty() => "was` needs a `figure` to stand beside",
            _ if !self.data.is_empty() && self.photo.is_some() => "photo` and `data` need a scene each",
            Some(_) if self.data.is_empty() => "data` is missing",
            Some(Chart::Line) if self.data.len() < 2 => "data` needs two entries for a line",
            Some(Chart::Line) => return Ok(()),
            _ if values().any(|value| value < 0.0) => "data` has a negative value, which only a `line` chart can show",
            _ => return Ok(()),
        };
        Err(fault.into())
    }
}

impl Brief {
    /// Its pictures and clips.
    pub fn media(&self) -> impl Iterator<Item = &str> {
        self.scenes.iter().filter_map(|scene| scene.photo.as_deref()).chain(self.clip.as_deref())
    }

    /// Whether a recipe can be made from it, with nothing left out.
    pub fn check(&self, recipe: Recipe) -> Result<(), String> {
        let most = match recipe {
            Recipe::QuoteCard | Recipe::Thumbnail => 1,
            _ => SCENES,
        };
        at_most("`brief.scenes", self.scenes.len(), most, "scenes")?;
        at_most("`brief.name", self.name.chars().count(), 32, "characters")?;
        for (index, scene) in self.scenes.iter().enumerate() {
            scene.check().map_err(|why| format!("`brief.scenes[{index}].{why}"))?;
        }
        let has_speech = self.clip.is_some() || !self.words.is_empty() || self.subtitles.is_some();
        let fault = match recipe {
            Recipe::CaptionedClip if self.clip.is_none() => "`brief.clip` is missing",
            Recipe::CaptionedClip if self.words.is_empty() == self.subtitles.is_none() => {
                "give one of `brief.words` and `brief.subtitles`"
            }
            Recipe::CaptionedClip if self.from.is_none() => return Ok(()),
            _ if has_speech && recipe != Recipe::CaptionedClip => {
                "`clip`, `words` and `subtitles` are for `captioned_clip`; a scene's `photo` can be a clip"
            }
            _ if self.from.is_some() && recipe != Recipe::Countdown => "`brief.from` is for `countdown`",
            _ if self.from.is_some_and(|from| !(1..=60).contains(&from)) => "`brief.from` is 1 to 60",
            _ if self.scenes.is_empty() => "`brief.scenes` is missing",
            _ => return Ok(()),
        };
        Err(fault.into())
    }
}
