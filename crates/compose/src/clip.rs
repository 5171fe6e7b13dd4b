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
    rounded, vmin, with,
    words::literal,
};

const TOO_MUCH: &str = "`brief.scenes[0]` says too much for the title of a clip";

/// The width of the ground that shows around a clip.
const BORDER: f64 = 3.5;
/// The height of the ground below it, where captions lie there.
const SILL: f64 = 20.5;

impl Stage<'_> {
    /// Captions in the headline's type, at the foot of the safe area.
    fn captions(&self, width: f64, border: f64, padding: Json) -> Json {
        let (design, brief) = (self.design, self.design.request.brief);
        let word = |word: &document::Object| {
            with(word.clone().into(), json!({ "text": word.get("text").and_then(Json::as_str).map(literal) }))
        };
        let words = (!brief.words.is_empty()).then(|| brief.words.iter().map(word).collect::<Json>());
        let Design { canvas, safe, .. } = *design;
        let (ground, own) = &design.style.captions;
        let stage = Self { scheme: design.palette.scheme(*ground), ..self.clone() };
        let width = (width - 8.0).min(self.middle().width() + 4.0).min(safe.width() - 4.0);
        let size = (5.0 / design.face.advance).min(if design.is_tall() { 8.8 } else { 7.4 });
        let keys = json!({
            "type": "captions", "id": "captions", "highlight": stage.scheme.stress.paint(), "fill": stage.scheme.text.paint(),
            "font_size": vmin(size), "line_height": 1.16, "stroke_width": 0, "shadow": [], "text_wrap": "balance", "max_lines": 2,
            "font_weight": design.face.keys["font_weight"].as_u64().unwrap_or(400), "letter_spacing": "-0.01em",
            "max_chars": (width / size / design.face.advance * 1.75).clamp(12.0, 32.0) as u32,
            "anchor": "bottom", "width": if design.is_wide() { "86%".into() } else { vmin(width) }, "inset": [0, 0, vmin((canvas.y1 - safe.y1 + 2.0 - border).max(6.0)), 0], "text_align": "center",
            "src": brief.subtitles.as_deref().map(literal), "words": words,
        });
        let sill = json!({
            "fill": self.scheme.text.paint(), "highlight": self.scheme.stress.paint(), "line_background": null, "shadow": [],
            "anchor": null, "inset": null, "left": 0, "bottom": 0, "width": "100%", "padding": padding, "height": vmin(SILL - 3.0), "vertical_align": "middle",
            "text_align": "start", "font_size": vmin(size.min(7.2)),
        });
        with(
            with(with(self.plain_display(""), keys), stage.styled(own)),
            if design.has_sill() { sill } else { json!({}) },
        )
    }

    /// The title beside or above the clip. Also gives the clip's part of the canvas.
    fn beside_clip(&self, is_signed: bool) -> Result<(Vec<Json>, Rect), String> {
        let Design { canvas, safe, .. } = *self.design;
        let column = if self.design.is_wide() { Rect { x1: canvas.x1 * 0.46 - 6.0, ..safe } } else { safe };
        let masthead = if is_signed { self.masthead(column, Seat::Top) } else { Json::Null };
        let top = column.y0 + if masthead.is_null() { 0.0 } else { MASTHEAD };
        let block = match self.design.is_wide() {
            true => self.block(Rect { y0: top, ..column }, Seat::Bottom),
            false => self.shortest(
                |height| Rect { y0: top, y1: top + height, ..column },
                if self.design.is_tall() {
                    [49.0, 50.0, 52.0]
                } else {
                    [self.design.canvas.y1 * if self.design.has_sill() { 0.26 } else { 0.28 }, 36.0, 42.0]
                },
                Seat::Top,
            ),
        };
        let area = if self.design.is_wide() {
            Rect { x0: column.x1 - 1.0, ..canvas }
        } else {
            Rect { y0: (top + block.height + 2.5).round(), ..canvas }
        };
        let elements = [self.backdrop(), masthead].into_iter().chain(block.elements).collect();
        block.is_legible.then_some((elements, area)).ok_or(TOO_MUCH.into())
    }

    /// The title on strips over the start of the clip.
    fn over_clip(&self, length: f64) -> Result<Json, String> {
        // It is kept small, since it hides the clip.
        let block = |share: f64| self.taped(self.corner((self.design.canvas.y1 * share).min(52.0), true, false)).block;
        let block = Some(block(0.3)).filter(|block| block.is_legible).unwrap_or_else(|| block(0.5));
        let duration = self.design.duration(self.scene).as_f64().map(|seconds| rounded(seconds.min(length)));
        let keys = json!({ "type": "group", "id": "title", "duration": duration, "exit": { "preset": "fade", "duration": 0.25 } });
        block.is_legible.then(|| holding(keys, block.elements)).ok_or(TOO_MUCH.into())
    }
}

impl Design<'_> {
    /// Whether captions have a ground of their own under the clip, as the quiet styles prefer where there is room.
    fn has_sill(&self) -> bool {
        !self.is_tall() && !self.style.tape.is_object()
    }

    pub(crate) fn clip(&self, title: Option<&Scene>) -> Result<Json, String> {
        let media = self.request.brief.clip.as_ref().and_then(|clip| self.request.media.get(clip));
        let (media, length) =
            media.and_then(|media| Some((media, media.duration?))).ok_or("`brief.clip` is not a video")?;
        let untitled = Scene::default();
        let stage = Stage::new(self, title.unwrap_or(&untitled), 0);
        let layouts = [stage.scene.layout, self.request.layout];
        let is_framed =
            layouts.into_iter().find(|layout| *layout != Layout::Auto).is_none_or(|layout| layout == Layout::Split);
        let read = self.duration(stage.scene).as_f64().unwrap_or_default();
        // Where room is short, the name waits for its tab.
        let is_signed = self.is_wide() || read + 2.0 >= length;
        let (beneath, area, above) = match title {
            Some(_) if is_framed => {
                stage.beside_clip(is_signed).map(|(elements, area)| (elements, area, Json::Null))?
            }
            Some(_) => (Vec::new(), self.canvas, stage.over_clip(length)?),
            None => (Vec::new(), self.canvas, Json::Null),
        };
        let video = with(
            stage.picture(media, area.size()),
            json!({ "id": "clip", "loop": null, "volume": null, "loudness": -16 }),
        );
        let width = json!([{ "time": 0, "value": "0%" }, { "time": "end", "value": "100%" }]);
        let progress = json!({ "type": "rect", "anchor": "bottom-left", "height": "1.4vmin", "fill": stage.scheme.shapes[0].0.paint(), "width": width });
        let (margin, sill) = (self.safe.x0, if self.has_sill() { SILL } else { 0.0 });
        let full = if sill > 0.0 {
            Rect { y1: self.canvas.y1 - margin + 1.0, ..self.canvas }
        } else if self.style.frame == json!({}) {
            self.canvas
        } else {
            self.canvas.inset(-BORDER)
        };
        let framed = match area == self.canvas {
            true => full,
            false if self.is_wide() => area.inset(-margin),
            false if sill > 0.0 || full == self.canvas => Rect { y0: area.y0 + BORDER, ..full },
            false => Rect::new(margin, area.y0 + BORDER, area.x1 - margin, area.y1 - margin),
        };
        // Once the title has been read, the clip takes all but a border.
        let [start, end] = [framed, full]
            .map(|rect| Some(self.place(rect)["inset"].take()).filter(Json::is_array).unwrap_or(json!([0, 0, 0, 0])));
        let opens = start != end && read + 2.0 < length;
        let opening = |start: Json, end: Json| match opens {
            true => {
                json!([{ "time": read, "value": start, "easing": "ease-in-out-quart" }, { "time": rounded(read + 0.7), "value": end }])
            }
            false => start,
        };
        let indent = |rect: Rect| json!([0, vmin(if rect.x0 > 0.0 { 0.0 } else { margin })]);
        let (inset, padding) = (opening(start, end), opening(indent(framed), indent(full)));
        let title = (!beneath.is_empty()).then(|| holding(json!({ "type": "group", "id": "title", "duration": opens.then(|| rounded(read + 0.7)), "allow": opens.then_some(["covered"]) }), beneath));
        let frame =
            with(json!({ "type": "group", "clip": true, "bottom": vmin(sill) }), stage.styled(&self.style.frame));
        let shade = (sill == 0.0).then(|| stage.styled(&self.style.under_captions));
        let captions =
            stage.captions(framed.width(), self.canvas.y1 - if opens { full.y1 } else { framed.y1 }, padding);
        let keys = json!({ "type": "group", "id": "picture", "inset": inset, "background": (sill > 0.0).then(|| stage.scheme.ground.paint()) });
        let picture = holding(keys, [holding(frame, [video, shade.into(), progress]), captions]);
        let has_tab = opens || area == self.canvas && (above.is_null() || read + 2.0 < length);
        let tab = Some(stage.tab(true, full)).filter(|tab| has_tab && !tab.is_null());
        let time = (area != self.canvas || !above.is_null()).then(|| rounded(read + 0.6));
        let tab = tab.map(|tab| with(tab, json!({ "time": time, "enter": "wipe" })));
        let keys = json!({ "type": "group", "id": "talk", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint() });
        Ok(holding(keys, [title.into(), picture, above, tab.into()]))
    }
}
