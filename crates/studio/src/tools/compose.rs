//! From a brief to a stored design.

use std::{collections::HashMap, path::Path};

use compose::{Brief, Composed, Layout, Media, Recipe, Request};
use document::{Json, Object, platform::Platform};
use kurbo::Size;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Call, Caller, Effect, Reply, arguments,
    documents::Naming,
    subject::{Variation, folder},
};
use crate::{Error, Kind, Result, Studio};

/// Designs a finished, editable document from a brief, and stores it. It looks finished with no photos: give each scene a
/// short headline with its key words in *stars*, and a thing to draw as `art`. Call it again for another design. The `docs` topic is `compose`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Compose {
    /// The kind of piece.
    recipe: Recipe,
    /// {"name": whose it is, "scenes": [{"kicker", "headline", "body", "art": "coffee", "photo", "figure": "$29", "was", "items": [text],
    /// "button", "chart": bar|line|ring|rank, "data": [{"label", "value"}], "unit"}], "music", "duration"}. For captioned_clip
    /// also "clip", and "words" or "subtitles"; for countdown "from".
    brief: Object,
    /// The art direction. Default: any.
    #[schemars(extend("enum" = compose::styles().iter().map(|(name, _)| *name).collect::<Vec<_>>()))]
    style: Option<String>,
    /// Default: auto, which mixes them.
    layout: Option<Layout>,
    /// The seed of a design, to have it again. Default: a new one.
    variation: Option<u32>,
    /// Where it will be shown. Default: reels.
    #[schemars(extend("enum" = Platform::WORDS))]
    platform: Option<String>,
    /// A size ("1920x1080") or a shape ("16:9").
    size: Option<String>,
    /// The name of a brand kit.
    brand: Option<String>,
    /// Keeps to what that format can hold.
    #[schemars(extend("enum" = ["lottie"]))]
    target: Option<String>,
    /// The folder that relative paths start from.
    base: Option<String>,
    #[serde(flatten)]
    naming: Naming,
}

impl Call for Compose {
    const NAME: &str = "compose";
    const TITLE: &str = "Compose a design";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let brief = arguments::coerce(self.brief.into(), &arguments::schema::<Brief>(), "brief")?;
        let brief: Brief =
            serde_json::from_value(brief).map_err(|error| Error::arguments(format!("`brief`: {error}")))?;
        brief.check(self.recipe).map_err(Error::arguments)?;
        let kit = |name: &String| {
            studio.brand(name)?.ok_or_else(|| {
                Error::new(
                    Kind::NotFound,
                    format!("no brand kit is called `{name}`; `list_documents` shows those that there are"),
                )
            })
        };
        let (brand, base) =
            (self.brand.as_ref().map(kit).transpose()?.unwrap_or_default(), folder(self.base.as_deref()));
        let sources: std::collections::BTreeSet<_> = brief.media().chain(brand["logo"].as_str()).collect();
        let media = sources.into_par_iter().map(|src| Ok((src.into(), studio.media(src, &base)?)));
        let media: HashMap<_, _> = media.collect::<Result<_>>()?;
        let variation = self.variation.unwrap_or_else(|| fastrand::u32(..1_000_000));
        let shape = Variation { variables: None, size: self.size, platform: self.platform }.inputs()?;
        let request = Request {
            recipe: self.recipe,
            brief: &brief,
            style: self.style.as_deref(),
            layout: self.layout.unwrap_or_default(),
            variation: variation.into(),
            size: shape.size,
            platform: shape.platform,
            brand: &brand,
            media: &media,
            measure: &|source| {
                let compiled = studio.draft(source, &base).map(|draft| studio.compile(&draft, &Default::default()));
                let placed = compiled.map(|compiled| compiled.scene().boxes(Default::default())).unwrap_or_default();
                placed.iter().filter(|placed| placed.text.is_some()).map(|placed| placed.layout.width()).collect()
            },
            for_lottie: self.target.is_some(),
        };
        let Composed { source, style, art } = compose::compose(&request).map_err(Error::arguments)?;
        // The shapes of its art would crowd out what an agent edits.
        let is_wanted = |line: &String| line.contains('"') && !line.contains('•') || line.contains("scene-");
        let mut reply = self.naming.store(studio, studio.draft(source, &base)?, is_wanted)?;
        reply.json.extend([("style".into(), style.into()), ("variation".into(), json!(variation))]);
        reply.json.extend((!art.is_empty()).then(|| ("art".into(), art.into())));
        Ok(reply)
    }
}

impl Studio {
    /// What the composer needs to know of a picture or a clip. The library knows it already.
    fn media(&self, src: &str, base: &Path) -> Result<Media> {
        let known =
            src.strip_prefix("media:").map(|name| Ok::<_, Error>(self.store()?.item(name)?)).transpose()?.flatten();
        let about: Json = serde_json::from_str(&known.map_or_else(|| self.item(src, base), Ok)?.about)?;
        let size = about["width"].as_f64().zip(about["height"].as_f64()).map(Size::from);
        let share = |axis: usize| {
            about["focus"][axis].as_str().and_then(|share| share.trim_end_matches('%').parse().ok()).unwrap_or(50.0)
                / 100.0
        };
        let digits = about["tones"].as_str().unwrap_or_default().chars().filter_map(|digit| digit.to_digit(16));
        let greys: Vec<_> = digits.map(|grey| f64::from(grey) / 15.0).collect();
        Ok(Media {
            src: src.into(),
            focus: [0, 1].map(share),
            size: size.ok_or_else(|| Error::new(Kind::Media, format!("{src} is not a picture or a video")))?,
            duration: about["duration"].as_f64(),
            tones: greys.as_chunks().0.to_vec(),
            color: about["color"].as_str().unwrap_or_default().into(),
            is_clear: about["transparent"] == true,
        })
    }
}
