//! A scene's words, set in a part of the canvas.

use document::Json;
use kurbo::{Rect, Size};
use serde_json::json;

use crate::{
    Recipe, holding,
    layout::Stage,
    palette::Role,
    rounded, vmin, with,
    words::{self, Setting, literal, plain},
};

/// The sizes of text that supports a headline, and of labels, where there is room.
const BODY: f64 = 5.2;
const LABEL: f64 = 3.9;
/// The smallest that either becomes.
pub(crate) const SMALLEST: f64 = 2.6;
pub(crate) const MASTHEAD: f64 = 11.0;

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
    pub(crate) width: f64,
    /// How large what leads is.
    pub(crate) weight: f64,
    /// The factor on the size of its small text.
    pub(crate) scale: f64,
    /// Whether the headline still leads, and all can be read.
    pub(crate) is_roomy: bool,
    pub(crate) is_legible: bool,
}

impl Block {
    /// With some words that support it from another part of the canvas.
    pub(crate) fn joined(mut self, other: Self) -> Self {
        self.elements.extend(other.elements);
        let (is_roomy, is_legible) = (self.is_roomy && other.is_roomy, self.is_legible && other.is_legible);
        Self { is_roomy, is_legible, scale: self.scale.min(other.scale), ..self }
    }
}

/// An element, and about the room that it takes.
pub(crate) type Piece = (Json, Size);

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

fn unadorned() -> Json {
    json!({ "fill": null, "stroke": null, "stroke_width": null, "stroke_linejoin": null, "shadow": null })
}

impl Stage<'_> {
    pub(crate) fn label(&self, text: &str) -> Json {
        let label = json!({ "type": "text", "text": literal(&plain(text)), "font_family": "{{label_font}}" });
        with(label, self.design.style.label.clone())
    }

    pub(crate) fn is_outlined(&self) -> bool {
        self.is_taped && self.design.style.outline.is_object()
    }

    /// The keys of a headline's type.
    pub(crate) fn display(&self, text: &str) -> Json {
        let keys =
            with(json!({ "type": "text", "font_family": "{{heading_font}}" }), self.styled(&self.design.face.keys));
        // Outlined letters of the ground's own colour would look hollow.
        let keys = if self.scheme.ground == Role::Paper { with(keys, unadorned()) } else { keys };
        let keys = if self.is_outlined() { with(keys, self.styled(&self.design.style.outline)) } else { keys };
        let is_heavy = self.design.face.heading == "Anton";
        with(keys, if words::is_foreign(text) && is_heavy { json!({ "font_weight": 800 }) } else { json!({}) })
    }

    /// The same without its ornament, for small sizes.
    pub(crate) fn plain_display(&self, text: &str) -> Json {
        with(self.display(text), unadorned())
    }

    pub(crate) fn side(&self, seat: Seat) -> &'static str {
        match seat {
            Seat::Center => "center",
            _ if self.is_right_to_left => "end",
            _ => "start",
        }
    }

    pub(crate) fn row(&self) -> Json {
        json!({ "type": "stack", "direction": if self.is_right_to_left { "row-reverse" } else { "row" }, "align": "center" })
    }

    /// Whose piece it is. At the top of a page it may have a rule and a folio. Null if there is nothing to say.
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
            let keys = with(self.plain_display(name), design.style.name.clone());
            let width = rect.width() - if logo.is_some() { 30.0 } else if seat == Seat::Top { 12.0 } else { 4.0 };
            // Narrow letters can be taller.
            let most = (2.6 / design.face.advance).clamp(4.2, 6.2);
            let size = (width / design.widths(&[name], &keys)[0].max(0.1)).clamp(2.3, most);
            with(keys, json!({ "text": literal(&plain(name)), "font_size": vmin(size), "line_height": 1.1, "allow": ["too-fast"] }))
        });
        if logo.is_none() && name.is_none() {
            return Json::Null;
        }
        let count = request.brief.scenes.len();
        // Scenes with a photo or a chart may have no masthead, and the numbers would skip.
        let has_folio = request.brief.scenes.iter().all(|scene| scene.photo.is_none() && scene.data.is_empty())
            && design.style.rule
            && count > 2
            && (design.is_wide() || design.is_tall())
            && seat == Seat::Top
            && logo.is_none()
            && request.recipe != Recipe::Countdown;
        let folio =
            has_folio.then(|| with(self.label(&format!("{:02}", self.index + 1)), json!({ "font_size": "3.6vmin" })));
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
        let rule = (design.style.rule && seat == Seat::Top)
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
        let line = text.chars().count() as f64 * advance * setting.size + padding.width * size;
        (with(element, keys), Size::new(line.min(width), setting.height() + padding.height * size))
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
                    json!({ "type": "stack", "gap": "0.45em" }),
                    [json!({ "type": "rect", "height": 2, "opacity": 0.35 }), row],
                ),
                height.height + size * 0.9,
            )
        });
        let (rows, heights): (Vec<_>, Vec<f64>) = rows.unzip();
        let enter = json!({ "preset": "rise", "by": "child", "delay": delay, "stagger": 0.35 });
        let keys = json!({ "type": "stack", "width": vmin(width), "font_size": vmin(size), "gap": "0.4em", "text_align": "start", "margin": ["0.4em", 0, 0, 0], "enter": enter });
        (holding(keys, rows), Size::new(width, heights.iter().sum::<f64>() + size * 0.3))
    }

    /// The pieces above and below the headline, with their sizes scaled.
    fn supports(&self, width: f64, scale: f64) -> [Vec<Piece>; 2] {
        let (scene, style, face) = (self.scene, self.design.style, &self.design.face);
        let enter =
            |preset: &str, delay: f64| json!({ "enter": { "preset": preset, "delay": rounded(self.start + delay) } });
        let kicker = (!scene.kicker.is_empty()).then(|| {
            let kicker = with(with(self.label(&scene.kicker), self.styled(&style.kicker)), enter("wipe", 0.0));
            self.small(kicker, &scene.kicker, &face.label, LABEL * scale, width, Size::new(1.8, 0.7))
        });
        let body = (!scene.body.is_empty()).then(|| {
            let text = match scene.body.split_once(", ").filter(|_| scene.is_quote) {
                Some((who, role)) => json!([{ "text": literal(who) + "\n", "font_weight": 700 }, { "text": literal(role), "font_size": "85%" }]),
                None => literal(&plain(&scene.body)).into(),
            };
            let lines = if text.is_array() { scene.body.replacen(", ", "\n", 1) } else { scene.body.clone() };
            let body = json!({ "type": "text", "text": text, "text_wrap": "balance" });
            let body = with(with(body, style.body.clone()), enter("rise", 0.6));
            self.small(body, &lines, &face.body, BODY * scale, width.min(BODY * 22.0), Size::ZERO)
        });
        let list = (!scene.items.is_empty())
            .then(|| self.list(BODY * scale * 1.16, width.min(100.0), rounded(self.start + 0.5)));
        let button = (!scene.button.is_empty()).then(|| {
            // It shrinks before it wraps.
            let most = width / (scene.button.chars().count() as f64 * advance(&face.body, &style.button) * 1.12 + 2.6);
            let button = json!({ "type": "text", "text": literal(&scene.button), "padding": "0.6em 1.2em", "margin": ["0.3em", 0, 0, 0], "text_align": "center" });
            let button = with(with(button, self.styled(&style.button)), enter("pop", 0.8));
            // A dark one would sink into a photo.
            let bright = self.design.palette.scheme(self.design.palette.brightest());
            let colors = json!({ "background": bright.ground.paint(), "fill": bright.text.paint() });
            let button = if self.is_taped { with(button, colors) } else { button };
            self.small(button, &scene.button, &face.body, (BODY * scale * if scene.figure.is_empty() { 1.12 } else { 0.9 }).min(most.max(3.2)), width, Size::new(2.6, 1.5))
        });
        // A quotation mark is in the top third of its line, so the rest of that line may lie over the words.
        let mark = (scene.is_quote && !self.is_right_to_left && !self.is_minor && !scene.headline.starts_with('“')).then(|| {
            let keys = json!({
                "text": "“", "font_size": vmin(26.0 * scale), "height": vmin(6.0 * scale), "line_height": 0.8, "vertical_align": "top",
                "fill": self.scheme.stress.paint(), "allow": ["overflow", "overlap", "low-contrast", "covered"],
            });
            (with(self.plain_display(""), keys), Size::new(12.0, 6.0 * scale))
        });
        [kicker.into_iter().chain(mark).collect(), [body, list, button].into_iter().flatten().collect()]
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
        let (scene, gap) = (self.scene, if self.scene.is_quote { 4.8 } else { 4.0 } * scale * scale);
        let (has_figure, has_headline) = (!scene.figure.is_empty(), !scene.headline.is_empty());
        // Across a wide space, what leads has a column to itself.
        let is_paired =
            rect.width() > 140.0 && seat != Seat::Center && (has_figure && has_headline || !scene.items.is_empty());
        let rects = if is_paired { self.columns(rect, if has_figure { 0.64 } else { 0.54 }) } else { [rect; 2] };
        let [kicker, below] = self.supports(rects[1].width(), if is_paired { scale * 1.1 } else { scale });
        let taken = |pieces: &[Piece]| pieces.iter().map(|(_, size)| size.height + gap).sum::<f64>();
        let (mut columns, last) = ([Vec::new(), Vec::new()], usize::from(is_paired));
        columns[if has_figure { last } else { 0 }] = kicker;
        let room = |columns: &[Vec<Piece>; 2], at: usize| {
            Size::new(
                rects[at].width(),
                rect.height() - taken(&columns[at]) - if at == last { taken(&below) } else { 0.0 },
            )
        };
        let (mut weight, mut beside) = (0.0, f64::MAX);
        if has_figure {
            let room = room(&columns, 0);
            let share = if is_paired || !has_headline { 1.0 } else { 0.78 };
            let figure = self.figure(Size::new(room.width, room.height * share - gap), seat);
            (weight, beside) = (figure.1.area() * 3.0, (figure.1.height * 0.42).max(6.0));
            columns[0].push(figure);
        }
        let mut size = if room(&columns, last).height > -gap { f64::MAX } else { 0.0 };
        if has_headline {
            let (at, most, delay) = if has_figure {
                (last, beside.min(if is_paired { 13.0 } else { 11.0 }), 0.35)
            } else {
                (
                    0,
                    if self.is_minor {
                        11.0
                    } else if scene.data.is_empty() {
                        34.0
                    } else if self.design.is_wide() {
                        15.0
                    } else {
                        12.5
                    },
                    0.05,
                )
            };
            let (headline, own) = self.headline(&scene.headline, room(&columns, at), most, delay);
            (size, weight) = (size.min(own), weight + headline.1.area());
            columns[at].push(headline);
        }
        columns[last].extend(below);
        let height = taken(&columns[0]).max(taken(&columns[1])) - gap;
        let width = columns.iter().flatten().map(|(_, size)| size.width).fold(0.0, f64::max);
        let seat = if is_paired && rect.height() > 50.0 { Seat::Middle } else { seat };
        let columns = columns.into_iter().zip(rects).filter(|(pieces, _)| !pieces.is_empty());
        let elements = columns.map(|(pieces, rect)| self.column(rect, seat, gap, pieces)).collect();
        let lead = if has_figure || self.is_minor { 1.35 } else { 2.0 };
        Block {
            elements,
            height,
            width,
            weight,
            scale,
            is_roomy: size >= BODY * scale * lead && scale > 0.7 && beside > 9.0,
            is_legible: size >= 3.0,
        }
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
