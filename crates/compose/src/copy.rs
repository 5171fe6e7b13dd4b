//! A scene's words, set in a part of the canvas.

use document::Json;
use kurbo::{Rect, Size};
use serde_json::json;

use crate::{
    Recipe, holding,
    layout::Stage,
    rounded, vmin, with,
    words::{self, Setting, literal, plain},
};

/// The sizes of text that supports a headline, and of labels, where there is room.
const BODY: f64 = 4.6;
pub(crate) const LABEL: f64 = 3.2;
/// The smallest that either becomes.
pub(crate) const SMALLEST: f64 = 2.6;
pub(crate) const MASTHEAD: f64 = 9.5;

/// Where words lie in their part of the canvas.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Seat {
    Top,
    Middle,
    Bottom,
    Center,
}

/// Words that are ready to be placed.
pub(crate) struct Block {
    pub(crate) elements: Vec<Json>,
    pub(crate) height: f64,
    /// Whether the headline still leads, and all can be read.
    pub(crate) is_roomy: bool,
    pub(crate) is_legible: bool,
}

/// An element and its height.
type Piece = (Json, f64);

/// The mean width of the letters of small text, in font sizes. It errs on the wide side.
fn advance(font: &str, keys: &Json) -> f64 {
    let spacing = keys["letter_spacing"].as_str().and_then(|em| em.trim_end_matches("em").parse().ok()).unwrap_or(0.0);
    let capitals = if keys["text_transform"].is_null() { 0.0 } else { 0.12 };
    spacing
        + if font.contains("Mono") {
            0.62
        } else if font == "Montserrat" {
            0.6 + capitals
        } else {
            0.52 + capitals
        }
}

impl Stage<'_> {
    pub(crate) fn label(&self, text: &str) -> Json {
        let label = json!({ "type": "text", "text": literal(&plain(text)), "font_family": "{{label_font}}" });
        with(label, self.design.style.label.clone())
    }

    /// The keys of a headline's type.
    pub(crate) fn display(&self, text: &str) -> Json {
        let keys =
            with(json!({ "type": "text", "font_family": "{{heading_font}}" }), self.styled(&self.design.face.keys));
        let is_heavy = self.design.face.heading == "Anton";
        with(keys, if words::is_foreign(text) && is_heavy { json!({ "font_weight": 800 }) } else { json!({}) })
    }

    /// The same without its ornament, for small sizes.
    pub(crate) fn plain_display(&self, text: &str) -> Json {
        with(
            self.display(text),
            json!({ "fill": null, "stroke": null, "stroke_width": null, "stroke_linejoin": null, "shadow": null }),
        )
    }

    fn side(&self, seat: Seat) -> &'static str {
        match seat {
            Seat::Center => "center",
            _ if self.is_right_to_left => "end",
            _ => "start",
        }
    }

    pub(crate) fn row(&self) -> Json {
        json!({ "type": "stack", "direction": if self.is_right_to_left { "row-reverse" } else { "row" }, "align": "center" })
    }

    /// Whose piece it is, and how far along. Null if there is nothing to say.
    pub(crate) fn masthead(&self, rect: Rect, seat: Seat) -> Json {
        let (design, request) = (self.design, self.design.request);
        let logo = request.brand["logo"].as_str().and_then(|logo| request.media.get(logo)).map(|logo| {
            let height = (28.0 * logo.size.height / logo.size.width).min(6.0);
            // In one colour, a logo shows on every ground.
            let overlay = logo.is_clear.then(|| self.scheme.text.paint());
            with(
                json!({ "type": "image", "src": literal(&logo.src), "height": vmin(height) }),
                json!({ "overlay": overlay }),
            )
        });
        let name = &request.brief.name;
        let name = (!name.is_empty()).then(|| {
            let size = (rect.width() - if logo.is_some() { 30.0 } else { 14.0 })
                / (name.chars().count() as f64 * advance(&design.face.label, &design.style.label) * 1.1);
            let name = match self.scene.button.is_empty() {
                true => with(self.label(name), json!({ "font_size": vmin(size.clamp(2.3, LABEL)) })),
                // Where it signs off, the name is a wordmark.
                false => with(
                    self.plain_display(name),
                    json!({ "text": literal(name), "font_size": vmin((size * 0.85).clamp(2.6, 6.0)) }),
                ),
            };
            with(name, json!({ "allow": ["too-fast"] }))
        });
        if logo.is_none() && name.is_none() {
            return Json::Null;
        }
        let count = request.brief.scenes.len();
        let has_folio = design.style.rule
            && count > 2
            && seat != Seat::Center
            && logo.is_none()
            && request.recipe != Recipe::Countdown;
        let folio =
            has_folio.then(|| with(self.label(&format!("{:02}", self.index + 1)), json!({ "font_size": vmin(LABEL) })));
        let justify = if seat == Seat::Center {
            "center"
        } else if has_folio {
            "space-between"
        } else {
            "start"
        };
        let row = holding(
            with(self.row(), json!({ "justify": justify, "gap": "2vmin" })),
            [logo, name, folio].into_iter().flatten(),
        );
        let rule = (design.style.rule && seat != Seat::Center)
            .then(|| json!({ "type": "rect", "height": 2, "enter": "stretch" }));
        holding(
            with(json!({ "type": "stack", "name": "Masthead", "gap": "1.6vmin" }), design.place(rect)),
            [row, rule.into()],
        )
    }

    /// Small text at a size, with the height of its lines and of any padding, in font sizes.
    fn small(&self, element: Json, text: &str, font: &str, size: f64, width: f64, padding: Size) -> Piece {
        let (advance, leading) = (advance(font, &element), if words::is_foreign(text) { 1.5 } else { 1.25 });
        let setting =
            Setting::new(text, Size::new(width - padding.width * size, 999.0), advance, leading, size.max(SMALLEST));
        let keys = json!({ "font_size": vmin(setting.size), "line_height": leading, "max_lines": setting.lines, "max_width": vmin(width) });
        (with(element, keys), setting.height() + padding.height * size)
    }

    fn list(&self, size: f64, width: f64, delay: f64) -> Piece {
        let (design, mark) = (self.design, self.scheme.mark.paint());
        let rows = self.scene.items.iter().map(|item| {
            let text = with(
                json!({ "type": "text", "text": literal(&plain(item)), "font_weight": 500, "grow": 1 }),
                design.style.body.clone(),
            );
            let (text, height) = self.small(text, item, &design.face.body, size, width - size * 1.7, Size::ZERO);
            let tick =
                json!({ "type": "image", "src": "icon:check", "height": "1.1em", "stroke_width": 3, "fill": mark });
            let row = holding(with(self.row(), json!({ "gap": "0.5em" })), [tick, text]);
            (
                holding(
                    json!({ "type": "stack", "gap": "0.4em" }),
                    [json!({ "type": "rect", "height": 2, "opacity": 0.35 }), row],
                ),
                height + size * 0.9,
            )
        });
        let (rows, heights): (Vec<_>, Vec<f64>) = rows.unzip();
        let enter = json!({ "preset": "rise", "by": "child", "delay": delay, "stagger": 0.35 });
        let keys = json!({ "type": "stack", "width": vmin(width), "font_size": vmin(size), "gap": "0.4em", "text_align": "start", "enter": enter });
        (holding(keys, rows), heights.iter().sum())
    }

    /// The pieces above and below the headline, with their sizes scaled.
    fn supports(&self, width: f64, scale: f64) -> [Vec<Piece>; 2] {
        let (scene, style, face) = (self.scene, self.design.style, &self.design.face);
        let enter =
            |preset: &str, delay: f64| json!({ "enter": { "preset": preset, "delay": rounded(self.start + delay) } });
        let kicker = (!scene.kicker.is_empty()).then(|| {
            let kicker = with(with(self.label(&scene.kicker), self.styled(&style.kicker)), enter("wipe", 0.0));
            self.small(kicker, &scene.kicker, &face.label, (LABEL + 0.3) * scale, width, Size::new(1.8, 0.7))
        });
        let body = (!scene.body.is_empty()).then(|| {
            let body = json!({ "type": "text", "text": literal(&plain(&scene.body)), "text_wrap": "balance" });
            let body = with(with(body, style.body.clone()), enter("rise", 0.6));
            self.small(body, &scene.body, &face.body, BODY * scale, width.min(BODY * 22.0), Size::ZERO)
        });
        let list =
            (!scene.items.is_empty()).then(|| self.list(BODY * scale, width.min(100.0), rounded(self.start + 0.5)));
        let button = (!scene.button.is_empty()).then(|| {
            let button = json!({ "type": "text", "text": literal(&scene.button), "padding": "0.6em 1.2em", "margin": ["0.3em", 0, 0, 0], "text_align": "center" });
            let button = with(with(button, self.styled(&style.button)), enter("pop", 0.8));
            self.small(button, &scene.button, &face.body, BODY * scale, width, Size::new(2.6, 1.5))
        });
        [kicker.into_iter().collect(), [body, list, button].into_iter().flatten().collect()]
    }

    fn headline(&self, text: &str, room: Size, most: f64, delay: f64) -> (Json, Setting) {
        let (design, face, is_foreign) = (self.design, &self.design.face, words::is_foreign(text));
        // Accents on capitals need air.
        let has_accents = text.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
        let leading = if is_foreign { 1.38 } else { rounded(face.leading + if has_accents { 0.1 } else { 0.0 }) };
        // Letters that lean or are outlined reach past their box.
        let width =
            room.width * if face.keys["font_style"].is_null() && face.keys["stroke"].is_null() { 1.0 } else { 0.96 };
        let setting = Setting::new(&plain(text), Size::new(width, room.height), face.advance, leading, most);
        let stress = with(
            json!({ "fill": self.scheme.stress.paint() }),
            if is_foreign { json!({}) } else { self.styled(&face.emphasis) },
        );
        let enter = design.turn("entrance", &design.style.entrances, self.index).clone();
        // Letters that are joined come in together.
        let by = if enter["by"] == "letter" && (is_foreign || text.len() > 40) {
            "word".into()
        } else {
            enter["by"].clone()
        };
        let enter = with(enter, json!({ "by": by, "delay": rounded(self.start + delay) }));
        let keys =
            json!({ "text": words::runs(text, &stress), "width": vmin(width), "text_wrap": "balance", "enter": enter });
        (with(with(self.display(text), keys), setting.keys()), setting)
    }

    /// The figure, with what it was beside it or else above it.
    fn figure(&self, room: Size, seat: Seat) -> Piece {
        let (scene, face) = (self.scene, &self.design.face);
        let (figure, counts) = (scene.figure.replace(' ', "\u{a0}"), self.design.request.recipe == Recipe::DataStory);
        let leading = if words::is_foreign(&figure) { 1.3 } else { rounded(face.leading * 0.96) };
        let set = |text: &str, room: Size, most: f64| {
            let setting = Setting::new(text, room, face.advance.max(0.5) * 1.06, leading, most);
            let keys = json!({ "text": literal(text), "font_size": vmin(setting.size), "max_lines": setting.lines, "max_width": vmin(room.width), "line_height": leading });
            (keys, setting)
        };
        let (was, small) = set(&scene.was, Size::new(room.width * 0.6, room.height * 0.24), 9.0);
        let rooms = match scene.was.chars().count() {
            0 => [room; 2],
            count => [
                room - Size::new(count as f64 * small.size * face.advance * 1.2 + 3.0, 0.0),
                room - Size::new(0.0, small.height() + 3.0),
            ],
        };
        let [beside, under] = rooms.map(|room| set(&figure, Size::new(room.width * 0.94, room.height), 64.0));
        let (is_beside, (figure, large)) =
            if beside.1.size > under.1.size * 0.9 { (true, beside) } else { (false, under) };
        let enter = json!([{ "preset": if counts { "rise" } else { "zoom" }, "delay": self.start, "duration": 0.5 }, { "preset": "count", "delay": self.start, "duration": 1 }]);
        let fill = if face.emphasis["fill"].is_null() {
            self.scheme.stress.paint().into()
        } else {
            self.styled(&face.emphasis["fill"])
        };
        let figure = with(
            with(self.display(&scene.figure), figure),
            json!({ "fill": fill, "text_transform": null, "enter": if counts { &enter } else { &enter[0] } }),
        );
        if scene.was.is_empty() {
            return (figure, large.height());
        }
        let was = with(
            with(self.plain_display(&scene.was), was),
            json!({ "text_decoration": "line-through", "enter": { "preset": "fade", "delay": self.start } }),
        );
        match is_beside {
            true => (
                holding(with(self.row(), json!({ "align": "baseline", "gap": "3vmin" })), [figure, was]),
                large.height(),
            ),
            false => (
                holding(json!({ "type": "stack", "align": self.side(seat), "gap": "3vmin" }), [was, figure]),
                large.height() + small.height() + 3.0,
            ),
        }
    }

    fn column(&self, rect: Rect, seat: Seat, gap: f64, pieces: Vec<Piece>) -> Json {
        let justify = match seat {
            Seat::Top => "start",
            Seat::Bottom => "end",
            Seat::Middle | Seat::Center => "center",
        };
        let align = if seat == Seat::Center {
            "center"
        } else if self.is_right_to_left {
            "right"
        } else {
            "left"
        };
        let keys = json!({ "type": "stack", "justify": justify, "align": self.side(seat), "gap": vmin(gap), "text_align": align });
        holding(with(keys, self.design.place(rect)), pieces.into_iter().map(|(json, _)| json))
    }

    /// Two columns of a wide space, in the order of reading, with the first taking a share.
    pub(crate) fn columns(&self, rect: Rect, share: f64) -> [Rect; 2] {
        let edge = rect.x0 + rect.width() * share;
        let parts = [Rect { x1: edge - 4.0, ..rect }, Rect { x0: edge + 4.0, ..rect }];
        let mirrored = |part: Rect| Rect { x0: rect.x0 + rect.x1 - part.x1, x1: rect.x0 + rect.x1 - part.x0, ..part };
        if self.is_right_to_left { parts.map(mirrored) } else { parts }
    }

    fn scaled(&self, rect: Rect, seat: Seat, scale: f64) -> Block {
        let (scene, gap) = (self.scene, 3.6 * scale * scale);
        let (has_figure, has_headline) = (!scene.figure.is_empty(), !scene.headline.is_empty());
        // Across a wide space, what leads has a column to itself.
        let is_paired =
            rect.width() > 140.0 && seat != Seat::Center && (has_figure && has_headline || !scene.items.is_empty());
        let rects = if is_paired { self.columns(rect, if has_figure { 0.64 } else { 0.54 }) } else { [rect; 2] };
        let [kicker, below] = self.supports(rects[1].width(), if is_paired { scale * 1.1 } else { scale });
        let taken = |pieces: &[Piece]| pieces.iter().map(|(_, height)| height + gap).sum::<f64>();
        let (mut columns, last) = ([Vec::new(), Vec::new()], usize::from(is_paired));
        columns[if has_figure { last } else { 0 }] = kicker;
        let room = |columns: &[Vec<Piece>; 2], at: usize| {
            Size::new(
                rects[at].width(),
                rect.height() - taken(&columns[at]) - if at == last { taken(&below) } else { 0.0 },
            )
        };
        if has_figure {
            let room = room(&columns, 0);
            let share = if is_paired || !has_headline { 1.0 } else { 0.76 * scale };
            columns[0].push(self.figure(Size::new(room.width, room.height * share - gap), seat));
        }
        let mut size = if room(&columns, last).height > -gap { f64::MAX } else { 0.0 };
        if has_headline {
            let (at, most, delay) =
                if has_figure { (last, if is_paired { 13.0 } else { 11.0 }, 0.35) } else { (0, 34.0, 0.05) };
            let (headline, setting) = self.headline(&scene.headline, room(&columns, at), most, delay);
            columns[at]
                .push((with(headline, json!({ "id": format!("headline-{}", self.index + 1) })), setting.height()));
            size = size.min(setting.size);
        }
        columns[last].extend(below);
        let height = taken(&columns[0]).max(taken(&columns[1])) - gap;
        let seat = if is_paired && rect.height() > 50.0 { Seat::Middle } else { seat };
        let columns = columns.into_iter().zip(rects).filter(|(pieces, _)| !pieces.is_empty());
        let elements = columns.map(|(pieces, rect)| self.column(rect, seat, gap, pieces)).collect();
        let lead = if has_figure { 1.35 } else { 1.8 };
        Block { elements, height, is_roomy: size >= BODY * scale * lead && scale > 0.7, is_legible: size >= 3.0 }
    }

    /// The words in the first of three ever larger spaces that suits them.
    pub(crate) fn shortest(&self, space: impl Fn(f64) -> Rect, sizes: [f64; 3], seat: Seat) -> Block {
        let mut blocks = sizes[..2].iter().map(|size| self.block(space(*size), seat));
        blocks.find(|block| block.is_roomy).unwrap_or_else(|| self.block(space(sizes[2]), seat))
    }

    /// The scene's words at the largest size that leaves the headline in the lead.
    pub(crate) fn block(&self, rect: Rect, seat: Seat) -> Block {
        let roomy =
            [1.0, 0.88, 0.76].into_iter().map(|scale| self.scaled(rect, seat, scale)).find(|block| block.is_roomy);
        roomy.unwrap_or_else(|| self.scaled(rect, seat, 0.64))
    }
}
