//! Ready-made jobs that a person picks in their client.

use document::{Object, platform::Platform};

use crate::{Error, Result, Studio};

/// A job, as steps for a model.
#[derive(Debug)]
pub struct Prompt {
    /// What it is called by.
    pub name: &'static str,
    /// What a person sees.
    pub title: &'static str,
    /// What it asks for. The first is needed.
    pub arguments: &'static [Argument],
    steps: &'static str,
}

/// A name, and what it is for.
pub type Argument = (&'static str, &'static str);

const STYLE: Argument = ("style", "The art direction");
const PLATFORM: Argument = ("platform", "Where it will be shown");
const BRAND: Argument = ("brand", "A saved brand kit");
const DOCUMENT: Argument = ("document", "A stored document");
const FINISH: &str = "Then `validate`, mend what it finds with `edit_document`, look at a `preview`, and `render`. Tell me the path of each file.";

/// Every prompt.
pub const ALL: [Prompt; 6] = [
    Prompt {
        name: "social_video",
        title: "Make a short video",
        arguments: &[("topic", "What it is about, and who it is for"), PLATFORM, STYLE, BRAND],
        steps: "Make a short video. Read the `docs` topic `compose`. Write three to five scenes: what the viewer gains, the reasons to \
            believe it, and a call to action. Invent no prices or claims. Pass any photos of mine through `import_media`, and `compose` \
            with `promo_scenes`.",
    },
    Prompt {
        name: "captioned_clip",
        title: "Caption a clip",
        arguments: &[
            ("clip", "The path of the video"),
            ("subtitles", "The path of its SRT or VTT file"),
            PLATFORM,
            STYLE,
            BRAND,
        ],
        steps: "Caption my clip. See it with `import_media`. If I gave no subtitles, ask for them, and do not guess the words. Write a \
            title of a few words, and `compose` with `captioned_clip`.",
    },
    Prompt {
        name: "image_creative",
        title: "Design an image",
        arguments: &[("topic", "What it says"), PLATFORM, STYLE, BRAND],
        steps: "Design one image. Read the `docs` topic `compose`, and `compose` a `thumbnail` of under seven words, or a `quote_card`. \
            Try three variations and keep the best. Its format is `png`.",
    },
    Prompt {
        name: "resize_for_platforms",
        title: "Resize for other platforms",
        arguments: &[DOCUMENT, PLATFORM],
        steps: "Make my document for the platform that I name, or else for `reels`, `square` and `youtube`. If you composed it, compose \
            it again for each with the same `variation`. Otherwise `preview` it with each `platform`, put what must differ under `when` \
            (the `docs` topic `layout`), and render them as `variants`.",
    },
    Prompt {
        name: "batch_from_data",
        title: "Render one video for each row",
        arguments: &[DOCUMENT, ("data", "The rows, or the path of a table")],
        steps: "Render my document once for each row. Read the `docs` topic `data`, and make what differs into variables. Try the rows \
            with the longest and the shortest text first, and render them all as `variants`.",
    },
    Prompt {
        name: "capabilities_tour",
        title: "See what Reelwright does",
        arguments: &[],
        steps: "Show me what Reelwright does. `compose` one brief of three scenes in three styles, and show me a `preview` of each. \
            In the best, change a headline and the accent with `edit_document`.",
    },
];

impl Prompt {
    /// Its message, with a person's answers.
    pub fn text(&self, given: &Object) -> Result<String> {
        let answer =
            |(name, _): &Argument| Some(format!("\n- {name}: {}", given.get(*name).filter(|value| **value != "")?));
        match self.arguments.first().filter(|first| answer(first).is_none()) {
            Some((name, _)) => Err(Error::arguments(format!("`{name}` is missing"))),
            None => {
                Ok(format!("{} {FINISH}\n{}", self.steps, self.arguments.iter().filter_map(answer).collect::<String>()))
            }
        }
    }
}

impl Studio {
    /// The values that an argument of a prompt can have.
    pub fn choices(&self, argument: &str) -> Result<Vec<String>> {
        Ok(match argument {
            "style" => compose::styles().iter().map(|(name, _)| (*name).into()).collect(),
            "platform" => Platform::WORDS.iter().map(|word| (*word).into()).collect(),
            "brand" => self.store()?.brand_names()?,
            "document" => self.store()?.documents(1000, 0)?.into_iter().map(|entry| entry.document_id).collect(),
            _ => Vec::new(),
        })
    }
}
