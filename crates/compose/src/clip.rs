//! A clip with its captions and a title.

use document::Json;
use kurbo::Rect;
use serde_json::json;

use crate::{
    Design, Layout,
    brief::Scene,
    copy::{MASTHEAD, Seat},
    holding,
    layout::Stage,
    palette::Role,
    rounded, vmin, with,
    words::literal,
};

const TOO_MUCH: &str = "`brief.scenes[0]` says too much for the title of a clip";

impl Stage<'_> {
    /// Captions in the headline's type, at the foot of what is safe in a part of the canvas.
    fn captions(&self, area: Rect) -> Json {
        let (design, brief) = (self.design, self.design.request.brief);
        let word = |word: &document::Object| {
            with(word.clone().into(), json!({ "text": word.get("text").and_then(Json::as_str).map(literal) }))
        };
        let words = (!brief.words.is_empty()).then(|| brief.words.iter().map(word).collect::<Json>());
        let (dark, room) = (design.palette.scheme(Role::Ink), area.inset(-5.0).intersect(design.safe));
        let (style, highlight) = match (design.style.captions.as_str(), design.palette.behind_paper()) {
            ("highlight", Some(plate)) => ("highlight", plate),
            ("highlight", None) => ("color", dark.mark),
            (style, _) => (style, dark.mark),
        };
        let keys = json!({
            "type": "captions", "id": "captions", "style": style, "highlight": highlight.paint(), "fill": dark.text.paint(),
            "font_size": vmin((3.5 / design.face.advance).min(8.0)), "line_height": 1.22, "stroke_width": 0, "shadow": [], "text_wrap": "balance", "letter_spacing": "-0.01em", "max_lines": 2,
            "anchor": "bottom", "width": vmin(room.width() - 6.0), "text_align": "center",
            "line_background": { "fill": "{{ink}}", "padding": ["0.1em", "0.36em"], "border_radius": format!("{}em", rounded(design.style.radius * 0.36)) },
            "src": brief.subtitles.as_deref().map(literal), "words": words,
        });
        with(
            with(
                with(
                    self.plain_display(""),
                    json!({ "font_weight": design.face.keys["font_weight"].as_u64().unwrap_or(400) }),
                ),
                keys,
            ),
            design.place(room),
        )
    }

    /// The title beside or above the clip, where it stays. Also gives the clip's part of the canvas.
    fn beside_clip(&self) -> Result<(Vec<Json>, Rect), String> {
        let Design { canvas, safe, .. } = *self.design;
        let column = if self.design.is_wide() { Rect { x1: canvas.x1 * 0.38 - 6.0, ..safe } } else { safe };
        let masthead = self.masthead(column, Seat::Top);
        let top = column.y0 + if masthead.is_null() { 0.0 } else { MASTHEAD };
        let block = match self.design.is_wide() {
            true => self.block(Rect { y0: top, ..column }, Seat::Bottom),
            false => self.shortest(
                |height| Rect { y0: top, y1: top + height, ..column },
                if self.design.is_tall() { [36.0, 40.0, 44.0] } else { [22.0, 28.0, 34.0] },
                Seat::Top,
            ),
        };
        let area = if self.design.is_wide() {
            Rect { x0: column.x1 + 6.0, ..canvas }
        } else {
            Rect { y0: (top + block.height + 5.0).round(), ..canvas }
        };
        let elements = [self.backdrop(), masthead].into_iter().chain(block.elements).collect();
        block.is_legible.then_some((elements, area)).ok_or(TOO_MUCH.into())
    }

    /// The title on a card over the start of the clip.
    fn over_clip(&self, length: f64) -> Result<Json, String> {
        let safe = self.design.safe;
        let room = if self.design.is_wide() { self.columns(safe, 0.56)[0] } else { safe };
        let mut drafts =
            [48.0, 54.0].into_iter().map(|height| self.carded(Rect { y1: room.y0 + height, ..room }, true).0);
        let draft = drafts
            .find(|draft| draft.block.is_roomy)
            .unwrap_or_else(|| self.carded(Rect { y1: room.y0 + 58.0, ..room }, true).0);
        let (block, card) = (draft.block, draft.elements);
        let duration = self
            .design
            .duration(self.scene)
            .as_f64()
            .map(|seconds| rounded(seconds.max(length * 0.6).min(length).min(12.0)));
        let keys = json!({ "type": "group", "id": "title", "duration": duration, "exit": { "preset": "fade", "duration": 0.25 } });
        block.is_legible.then(|| holding(keys, card.into_iter().chain(block.elements))).ok_or(TOO_MUCH.into())
    }
}

impl Design<'_> {
    pub(crate) fn clip(&self, title: Option<&Scene>) -> Result<Json, String> {
        let media = self.request.brief.clip.as_ref().and_then(|clip| self.request.media.get(clip));
        let (media, length) =
            media.and_then(|media| Some((media, media.duration?))).ok_or("`brief.clip` is not a video")?;
        let untitled = Scene::default();
        let stage = Stage::new(self, title.unwrap_or(&untitled), 0);
        let layouts = [stage.scene.layout, self.request.layout];
        let is_framed =
            layouts.into_iter().find(|layout| *layout != Layout::Auto).is_none_or(|layout| layout == Layout::Split);
        let (beneath, area, above) = match title {
            Some(_) if is_framed => stage.beside_clip().map(|(elements, area)| (elements, area, Json::Null))?,
            Some(_) => (Vec::new(), self.canvas, stage.over_clip(length)?),
            None => (Vec::new(), self.canvas, Json::Null),
        };
        let video = with(
            stage.picture(media, area.size()),
            json!({ "id": "clip", "loop": null, "volume": null, "loudness": -16 }),
        );
        let width = json!([{ "time": 0, "value": "0%" }, { "time": "end", "value": "100%" }]);
        let progress = json!({ "type": "rect", "anchor": "top-left", "height": "1.4vmin", "fill": stage.scheme.shapes[0].0.paint(), "width": width });
        let keys = json!({ "type": "group", "id": "talk", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint() });
        let own = [with(video, self.place(area)), above, stage.captions(area), with(progress, self.place(area))];
        Ok(holding(keys, beneath.into_iter().chain(own)))
    }
}
