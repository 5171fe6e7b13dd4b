//! Each kind of piece, as scenes in time.

use document::Json;
use kurbo::Rect;
use serde_json::json;

use crate::{
    Design, Layout, Recipe,
    brief::Scene,
    copy::{MASTHEAD, Seat},
    holding,
    layout::Stage,
    picture::{Fade, SHADED},
    rounded, vmin, with,
    words::{self, literal},
};

/// Takes away all motion, and leaves things as they are once they have arrived.
fn still(json: &mut Json) {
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
        use Layout::{Auto, Centered, Collage, FullType, LowerThird, Split};
        let photos = self.request.brief.scenes.iter().filter(|scene| scene.photo.is_some()).count();
        match (scene.layout, self.request.layout) {
            (Auto, Auto) if scene.photo.is_some() && self.style.bleeds => LowerThird,
            (Auto, Auto) if scene.photo.is_some() && scene.texts().next().is_none() => LowerThird,
            (Auto, Auto) if scene.photo.is_some() => {
                *self.turn("layout", &[LowerThird, Split, LowerThird, if photos > 2 { Collage } else { Split }], index)
            }
            (Auto, Auto) if !scene.button.is_empty() && index > 0 && scene.figure.is_empty() => Centered,
            // The first thing seen has a picture.
            (Auto, Auto) if !scene.figure.is_empty() && (index > 0 || !self.is_wide()) => FullType,
            (Auto, Auto) if index == 0 => Split,
            (Auto, Auto) => match *self.turn("layout", &self.style.layouts, index) {
                Centered
                    if !scene.items.is_empty()
                        || self.request.brief.scenes.get(index + 1).is_some_and(|next| !next.button.is_empty()) =>
                {
                    FullType
                }
                layout => layout,
            },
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

    /// A second for each number, under the first scene's kicker.
    fn count(&self, scene: &Scene) -> Vec<Json> {
        let from = self.request.brief.from.unwrap_or(5);
        let number = |index: u32| {
            let stage = Stage { photo: None, ..Stage::new(self, scene, index as usize + 1) };
            let (middle, color) = (stage.middle(), stage.scheme.stress.paint());
            let side = middle.width().min(middle.height() - MASTHEAD * 2.0);
            let dial = Rect::from_center_size(middle.center(), (side, side));
            let ring = |keys| with(json!({ "type": "ellipse", "stroke": color, "stroke_width": "1.6vmin" }), keys);
            let digits = json!({ "text": (from - index).to_string(), "font_size": vmin(side * if from > 9 { 0.52 } else { 0.72 }), "line_height": 1, "anchor": "center", "letter_spacing": null, "text_wrap": "nowrap", "enter": { "preset": "zoom", "amount": 0.3, "duration": 0.3, "fade": false } });
            let sweep = json!({ "trim": { "start": [{ "time": 0, "value": 0 }, { "time": 1.1, "value": 1 }] } });
            let dial = holding(
                with(json!({ "type": "group" }), self.place(dial)),
                [ring(json!({ "stroke_width": 3, "opacity": 0.5 })), ring(sweep), with(stage.display(""), digits)],
            );
            let kicker = json!({ "anchor": "bottom", "font_size": "3.8vmin", "max_lines": 1, "text_align": "center", "width": vmin(middle.width()), "allow": ["too-fast"] });
            let kicker =
                (!scene.kicker.is_empty()).then(|| with(with(stage.label(&scene.kicker), kicker), self.place(middle)));
            let mut halo = stage.art(&self.style.halo, self.canvas, 0);
            still(&mut halo);
            let foot = if self.is_tall() && !self.style.bleeds { stage.foot().0 } else { halo };
            let keys = json!({ "type": "group", "duration": 1, "transition": "cut", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint(), "allow": ["unfinished"] });
            holding(keys, [stage.backdrop(), foot, stage.masthead(middle, Seat::Center), dial, kicker.into()])
        };
        (0..from).map(number).collect()
    }

    /// The clip with its captions, and a title over its start.
    fn clip(&self, title: Option<&Scene>) -> Result<Json, String> {
        let (brief, untitled) = (self.request.brief, Scene::default());
        let media = brief.clip.as_ref().and_then(|clip| self.request.media.get(clip));
        let (media, length) =
            media.and_then(|media| Some((media, media.duration?))).ok_or("`brief.clip` is not a video")?;
        let scene = title.unwrap_or(&untitled);
        let plain = Stage::new(self, scene, 0);
        let (canvas, safe) = (self.canvas, self.safe);
        let video = with(
            plain.picture(media, canvas.size()),
            json!({ "id": "clip", "loop": null, "volume": null, "loudness": -16 }),
        );
        let is_framed = matches!(self.request.layout, Layout::Split | Layout::Collage) && !self.is_wide();
        let head = Rect { y1: safe.y0 + if is_framed { 26.0 } else { 34.0 }, x1: safe.x1.min(safe.x0 + 110.0), ..safe };
        let stage = if is_framed { plain } else { Stage { scheme: self.palette.over_photo(SHADED), ..plain } };
        let mut tries =
            [0.0, 12.0, 24.0].map(|more| stage.block(Rect { y1: head.y1 + more, ..head }, Seat::Top)).into_iter();
        let block = tries.clone().find(|block| block.is_roomy).or(tries.next_back()).filter(|block| block.is_legible);
        let block = block.ok_or("`brief.scenes[0]` says too much for a title over a clip")?;
        let (foot, is_titled) = (head.y0 + block.height.max(0.0), scene.texts().next().is_some());
        let video =
            if is_framed && is_titled { with(video, self.place(Rect { y0: foot + 5.0, ..canvas })) } else { video };
        let title = is_titled.then(|| match is_framed {
            true => holding(json!({ "type": "group", "id": "title" }), block.elements),
            false => {
                let keys = json!({ "type": "group", "id": "title", "duration": self.duration(scene).as_f64().map(|seconds| rounded(seconds.min(length))), "exit": "fade" });
                holding(keys, [stage.scrim(Fade::Towards(180, (foot - 3.0) / canvas.y1), 0..3)].into_iter().chain(block.elements))
            }
        });
        let (over, is_plate) = (self.palette.over_photo(0.1), self.style.captions == "highlight");
        let highlight = if is_plate { self.palette.behind_paper() } else { over.mark };
        let captions = json!({
            "type": "captions", "id": "captions", "style": self.style.captions, "highlight": highlight.paint(), "fill": over.text.paint(),
            "font_size": "6.4vmin", "font_weight": 700, "stroke_width": 0, "max_words": 4, "max_lines": 2,
            "line_background": { "fill": "#000d", "padding": ["0.14em", "0.4em"], "border_radius": format!("{}em", rounded(0.08 + self.style.radius * 0.3)) },
        });
        let speech = json!({ "src": brief.subtitles.as_deref().map(literal), "words": (!brief.words.is_empty()).then(|| self.spoken()) });
        let progress = json!({ "type": "rect", "bottom": 0, "height": "1.2vmin", "fill": "{{accent}}", "width": [{ "time": 0, "value": "0%" }, { "time": "end", "value": "100%" }] });
        let keys = json!({ "type": "group", "id": "talk", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint() });
        Ok(holding(keys, [video, title.into(), with(captions, speech), progress]))
    }

    fn spoken(&self) -> Json {
        let word = |word: &document::Object| {
            with(word.clone().into(), json!({ "text": word.get("text").and_then(Json::as_str).map(literal) }))
        };
        self.request.brief.words.iter().map(word).collect()
    }

    pub(crate) fn elements(&self) -> Result<Vec<Json>, String> {
        let (recipe, brief) = (self.request.recipe, self.request.brief);
        let from =
            |first: usize| brief.scenes.iter().enumerate().skip(first).map(|(index, scene)| self.scene(scene, index));
        let scenes: Result<Vec<_>, _> = match recipe {
            Recipe::PromoScenes | Recipe::Slideshow | Recipe::DataStory | Recipe::Thumbnail => from(0).collect(),
            Recipe::CaptionedClip => [self.clip(brief.scenes.first())].into_iter().chain(from(1)).collect(),
            Recipe::Countdown => {
                let cut = |(index, scene): (usize, Result<Json, String>)| {
                    Ok(if index == 0 { with(scene?, json!({ "transition": "cut" })) } else { scene? })
                };
                self.count(&brief.scenes[0]).into_iter().map(Ok).chain(from(0).enumerate().map(cut)).collect()
            }
            Recipe::QuoteCard => {
                let scene = &brief.scenes[0];
                let marks = if words::is_right_to_left(&scene.headline) { ['«', '»'] } else { ['“', '”'] };
                let quote = scene.headline.trim_matches(['"', '“', '”', '„', '«', '»']);
                let (headline, icon) =
                    (format!("{}{quote}{}", marks[0], marks[1]), scene.icon.clone().or(Some("quote".into())));
                self.scene(&Scene { headline, icon, ..scene.clone() }, 0).map(|scene| vec![scene])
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
