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
    /// Captions in the headline's type, at the foot of the safe area.
    fn captions(&self, width: f64) -> Json {
        let (design, brief) = (self.design, self.design.request.brief);
        let word = |word: &document::Object| {
            with(word.clone().into(), json!({ "text": word.get("text").and_then(Json::as_str).map(literal) }))
        };
        let words = (!brief.words.is_empty()).then(|| brief.words.iter().map(word).collect::<Json>());
        let Design { canvas, safe, .. } = *design;
        let (dark, width) =
            (design.palette.scheme(Role::Ink), (width - 12.0).min(self.middle().width() + 6.0).min(safe.width() - 4.0));
        let keys = json!({
            "type": "captions", "id": "captions", "style": design.style.captions, "highlight": dark.mark.paint(), "fill": dark.text.paint(),
            "font_size": vmin((4.4 / design.face.advance).min(if design.is_wide() { 6.6 } else { 10.0 })), "line_height": 1.22, "stroke_width": 0, "shadow": [], "text_wrap": "balance", "letter_spacing": 0, "max_lines": 2,
            "anchor": "bottom", "width": vmin(width), "inset": [0, 0, vmin(canvas.y1 - safe.y1 + 1.5), 0], "text_align": "center",
            "line_background": { "fill": "{{ink}}", "padding": ["0.14em", "0.42em"], "even": 1, "border_radius": format!("{}em", rounded(design.style.radius * 0.36)) },
            "src": brief.subtitles.as_deref().map(literal), "words": words,
        });
        with(
            with(
                self.plain_display(""),
                json!({ "font_weight": design.face.keys["font_weight"].as_u64().unwrap_or(400) }),
            ),
            keys,
        )
    }

    /// The title beside or above the clip. Also gives the clip's part of the canvas.
    fn beside_clip(&self) -> Result<(Vec<Json>, Rect), String> {
        let Design { canvas, safe, .. } = *self.design;
        let column = if self.design.is_wide() { Rect { x1: canvas.x1 * 0.46 - 6.0, ..safe } } else { safe };
        let masthead = self.masthead(column, Seat::Top);
        let top = column.y0 + if masthead.is_null() { 0.0 } else { MASTHEAD };
        let block = match self.design.is_wide() {
            true => self.block(Rect { y0: top, ..column }, Seat::Bottom),
            false => self.shortest(
                |height| Rect { y0: top, y1: top + height, ..column },
                if self.design.is_tall() { [42.0, 44.0, 46.0] } else { [22.0, 28.0, 34.0] },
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
        let mut drafts = [48.0, 54.0].into_iter().map(|height| self.carded(Rect { y1: room.y0 + height, ..room }));
        let draft = drafts
            .find(|draft| draft.block.is_roomy)
            .unwrap_or_else(|| self.carded(Rect { y1: room.y0 + 58.0, ..room }));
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
        let progress = json!({ "type": "rect", "anchor": "bottom-left", "height": "1.4vmin", "fill": self.palette.scheme(Role::Ink).stress.paint(), "width": width });
        // Once the title has been read, the clip takes the whole frame.
        let (read, start) = (self.duration(stage.scene).as_f64().unwrap_or_default(), self.place(area)["inset"].take());
        let opens = !start.is_null() && read + 2.0 < length;
        let inset = if opens {
            json!([{ "time": read, "value": start, "easing": "ease-in-out-quart" }, { "time": rounded(read + 0.7), "value": [0, 0, 0, 0] }])
        } else {
            start
        };
        let title = (!beneath.is_empty()).then(|| holding(json!({ "type": "group", "id": "title", "duration": opens.then(|| rounded(read + 0.7)), "allow": opens.then_some(["covered"]) }), beneath));
        let picture = holding(
            json!({ "type": "group", "id": "picture", "inset": inset }),
            [video, above, stage.captions(area.width()), progress],
        );
        let name = &self.request.brief.name;
        let tag = (opens && !name.is_empty()).then(|| {
            let keys = json!({
                "time": rounded(read + 0.6), "anchor": "top-left", "font_size": "3.4vmin", "max_lines": 1, "max_width": vmin(self.safe.width()),
                "background": stage.scheme.ground.paint(), "padding": "0.5em 0.8em", "enter": "wipe", "allow": ["too-fast"],
            });
            with(with(stage.label(name), keys), self.place(self.safe))
        });
        let keys = json!({ "type": "group", "id": "talk", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint() });
        Ok(holding(keys, [title.into(), picture, tag.into()]))
    }
}
