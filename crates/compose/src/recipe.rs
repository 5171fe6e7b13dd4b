//! Each kind of piece, as scenes in time.

use document::Json;
use serde_json::json;

use crate::{
    Design, Layout, Recipe,
    brief::Scene,
    holding,
    layout::Stage,
    with,
    words::{self, literal},
};

/// Takes away all motion, and leaves things as they are once they have arrived.
pub(crate) fn still(json: &mut Json) {
    match json {
        Json::Array(keyframes) if keyframes.first().is_some_and(|first| first.get("value").is_some()) => {
            *json = keyframes.pop().unwrap_or_default()["value"].take();
        }
        Json::Array(items) => items.iter_mut().for_each(still),
        Json::Object(object) => {
            object.retain(|key, _| !["enter", "during"].contains(&key.as_str()));
            if let Some(Json::String(expr)) = object.get_mut("expr") {
                let is_end = |c: char| !c.is_alphanumeric() && c != '_';
                let fixed = |part: &str| {
                    if part.trim_end_matches(is_end) == "t" { part.replace('t', "4") } else { part.into() }
                };
                *expr = expr.split_inclusive(is_end).map(fixed).collect();
            }
            object.values_mut().for_each(still);
        }
        _ => {}
    }
}

impl Design<'_> {
    /// The seconds that a scene takes to come in and be read.
    pub(crate) fn duration(&self, scene: &Scene) -> Json {
        let reading = scene.texts().map(words::reading);
        let (longest, all) = (reading.clone().fold(0.0, f64::max), reading.sum::<f64>());
        let chart = scene.data.len().min(6) as f64 * 0.35 + if scene.data.is_empty() { 0.0 } else { 1.4 };
        let needed = (1.3 + longest + (all - longest) * 0.55 + chart) * self.style.pace.max(0.95);
        let least = if self.request.brief.scenes.len() == 1 { 4.0 } else { 2.8 * self.style.pace };
        let hold = if scene.button.is_empty() { 0.0 } else { 0.6 };
        scene.duration.unwrap_or(((needed.max(least) + hold) * 10.0).round() / 10.0).into()
    }

    fn layout(&self, scene: &Scene, index: usize) -> Layout {
        use Layout::{Auto, Collage, FullType, LowerThird, Split};
        let photos = self.request.brief.scenes.iter().filter(|scene| scene.photo.is_some()).count();
        match (scene.layout, self.request.layout) {
            (Auto, Auto) if scene.photo.is_some() && scene.texts().next().is_none() => LowerThird,
            // Words would have nowhere to go but over the subject.
            (Auto, Auto)
                if self
                    .photo(scene)
                    .is_some_and(|photo| photo.size.aspect_ratio_width() < self.canvas.aspect_ratio_width() * 0.7) =>
            {
                Split
            }
            (Auto, Auto) if scene.photo.is_some() => {
                let is_full = scene.is_quote && !self.style.bleeds
                    || scene.body.chars().count() > 70
                    || !scene.figure.is_empty()
                    || !scene.items.is_empty();
                let is_last = index + 1 == self.request.brief.scenes.len();
                match index.is_multiple_of(2) || index % 4 == 3 && self.choose("photos", 2) == 0 {
                    _ if is_full => Split,
                    _ if self.request.recipe == Recipe::Thumbnail
                        && self.style.outline.is_null()
                        && !self.style.bleeds =>
                    {
                        Split
                    }
                    // It looks back over the others.
                    _ if is_last && photos > 3 && !self.style.bleeds && (self.is_wide() || self.is_tall()) => Collage,
                    // A squarish canvas has little to share.
                    false if self.style.tape.is_object() && !self.is_wide() && !self.is_tall() => LowerThird,
                    true => LowerThird,
                    false => Split,
                }
            }
            (Auto, Auto) if !scene.button.is_empty() && index > 0 && scene.figure.is_empty() => {
                match *self.turn("close", &self.style.closings, 0) {
                    // Only a tall canvas has the height for words above a picture.
                    Layout::Centered if !self.is_tall() && !self.style.bleeds => FullType,
                    Split if !self.is_wide() && !self.is_tall() => FullType,
                    layout => layout,
                }
            }
            (Auto, Auto) if self.style.bleeds && scene.figure.is_empty() && scene.texts().count() < 4 => LowerThird,
            // A panel leaves a square little room for words.
            (Auto, Auto) if index.is_multiple_of(2) || !scene.figure.is_empty() => FullType,
            (Auto, Auto) if scene.texts().count() > 2 && !self.is_wide() && !self.is_tall() => FullType,
            (Auto, Auto) => Split,
            (Auto, layout) | (layout, _) => layout,
        }
    }

    fn scene(&self, scene: &Scene, index: usize) -> Result<Json, String> {
        let group = Stage::new(self, scene, index).group(self.layout(scene, index))?;
        let transitions = &self.style.transitions;
        let accent = (index % 3 == 2).then(|| self.turn("transition", &transitions[1..], index / 3));
        // In a piece of a set length, the scenes share it by how long each would take.
        let shares = self.request.brief.duration.is_some() && scene.duration.is_none();
        let time = if shares { json!({ "grow": group["duration"], "duration": null }) } else { json!({}) };
        let elements = group["elements"].clone();
        let keys = with(with(group, time), json!({ "transition": accent, "elements": null }));
        Ok(with(keys, json!({ "elements": elements })))
    }

    pub(crate) fn elements(&self) -> Result<Vec<Json>, String> {
        let (recipe, brief) = (self.request.recipe, self.request.brief);
        let from =
            |first: usize| brief.scenes.iter().enumerate().skip(first).map(|(index, scene)| self.scene(scene, index));
        let scenes: Result<Vec<_>, _> = match recipe {
            Recipe::PromoScenes | Recipe::Slideshow | Recipe::DataStory | Recipe::Thumbnail => from(0).collect(),
            Recipe::CaptionedClip => [self.clip(brief.scenes.first())].into_iter().chain(from(1)).collect(),
            Recipe::Countdown => {
                let first = self.scene(&Scene { kicker: String::new(), ..brief.scenes[0].clone() }, 0);
                let first = first.map(|scene| with(scene, json!({ "transition": "cut" })));
                self.count(&brief.scenes[0]).into_iter().map(Ok).chain([first]).chain(from(1)).collect()
            }
            Recipe::QuoteCard => {
                let scene = &brief.scenes[0];
                // A kicker, a photo or scenery takes the place of the large mark.
                let marks = match words::is_right_to_left(&scene.headline) {
                    true => ["«", "»"],
                    false if scene.kicker.is_empty() && scene.photo.is_none() && !self.style.bleeds => ["", ""],
                    false => ["“", "”"],
                };
                let quote = scene.headline.trim_matches(['"', '“', '”', '„', '«', '»']);
                let headline = format!("{}{quote}{}", marks[0], marks[1]);
                self.scene(&Scene { headline, is_quote: true, ..scene.clone() }, 0).map(|scene| vec![scene])
            }
        };
        let scenes = scenes?;
        let transition = (scenes.len() > 1).then(|| &self.style.transitions[0]);
        let mut sequence = holding(json!({ "type": "sequence", "id": "scenes", "transition": transition }), scenes);
        if recipe == Recipe::Thumbnail {
            still(&mut sequence);
        }
        let loudness = if recipe == Recipe::CaptionedClip { -32 } else { -16 };
        let music = brief.music.as_deref().map(|src| json!({ "type": "audio", "id": "music", "src": literal(src), "loudness": loudness, "loop": true, "fade_out": 1.2 }));
        Ok(vec![sequence, music.into()])
    }
}
