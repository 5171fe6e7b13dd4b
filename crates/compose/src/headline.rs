//! Large type: headlines and figures, measured in their own font.

use document::Json;
use kurbo::Size;
use serde_json::json;

use crate::{
    Design, Recipe, breaks,
    copy::{Piece, Seat},
    holding,
    layout::Stage,
    rounded, vmin, with,
    words::{self, Setting, literal, plain},
};

/// Keys that change the width of a text.
const SHAPING: [&str; 6] =
    ["font_weight", "font_style", "letter_spacing", "word_spacing", "text_transform", "font_feature_settings"];

impl Design<'_> {
    /// The widths of some texts in the heading font with some keys, in font sizes.
    pub(crate) fn widths(&self, texts: &[&str], keys: &Json) -> Vec<f64> {
        let keys =
            Json::Object(SHAPING.iter().filter_map(|key| Some(((*key).into(), keys.get(key)?.clone()))).collect());
        let text = |text: &&str| {
            with(json!({ "type": "text", "text": literal(text), "text_wrap": "nowrap", "x": 0, "y": 0 }), keys.clone())
        };
        let source = holding(
            json!({ "width": 4000, "font_size": 100, "font_family": literal(&self.face.heading) }),
            texts.iter().map(text),
        );
        let mut known = self.widths.borrow_mut();
        let found = known.entry(source.to_string()).or_insert_with(|| (self.request.measure)(source));
        let width =
            |(index, text): (usize, &&str)| found.get(index).map_or(text.chars().count() as f64, |width| width / 100.0);
        texts.iter().enumerate().map(width).collect()
    }
}

impl Stage<'_> {
    /// The keys of stressed words. Where neither colour nor slant tells them apart, a line does.
    fn stress(&self, text: &str) -> Json {
        let own = self.styled(&self.design.face.emphasis);
        let own = if self.display(text)["stroke"].is_null() { with(own, json!({ "fill": null })) } else { own };
        let own = if words::is_foreign(text) { with(own, json!({ "font_style": null })) } else { own };
        if self.is_outlined() {
            return with(own, json!({ "fill": self.design.palette.brightest().paint() }));
        }
        match self.scheme.stress == self.scheme.text {
            true if own == json!({}) => json!({ "text_decoration": "underline" }),
            true => own,
            false => with(json!({ "fill": self.scheme.stress.paint() }), own),
        }
    }

    /// A short headline with its lines chosen. Also gives its keys, its extent and its least size.
    fn broken(&self, text: &str, room: Size, leading: f64, most: f64) -> Option<(Json, Size, f64)> {
        let (design, keys, stress) = (self.design, self.display(text), self.stress(text));
        let marked = words::marked(text);
        let spelled: Vec<_> = marked.split(|(c, _)| *c == ' ').filter(|word| !word.is_empty()).collect();
        if !(1..=breaks::MOST_WORDS).contains(&spelled.len()) || text.contains('\n') || !words::has_spaces(text) {
            return None;
        }
        let texts: Vec<String> = spelled.iter().map(|word| word.iter().map(|(c, _)| c).collect()).collect();
        let samples: Vec<_> = texts.iter().map(String::as_str).chain(["n n", "nn"]).collect();
        let widths = [keys.clone(), with(keys, stress.clone())].map(|keys| design.widths(&samples, &keys));
        let word = |(index, text): (usize, &String)| {
            let is_stressed = spelled[index].iter().any(|(_, is_stressed)| *is_stressed);
            breaks::Word { text: text.clone(), is_stressed, width: widths[usize::from(is_stressed)][index].max(0.1) }
        };
        let all: Vec<_> = texts.iter().enumerate().map(word).collect();
        let may_stack = design.style.stacks && most > 20.0 && !self.scene.is_quote;
        let lines =
            breaks::lines(&all, widths[0][all.len()] - widths[0][all.len() + 1], room, leading, most, may_stack);
        let sizes = || lines.iter().map(|line| line.size);
        // The others are set from the least, since no line is shorter than the text's own size makes it.
        let least = sizes().fold(f64::MAX, f64::min);
        let mut letters = Vec::new();
        for (index, word) in spelled.iter().enumerate() {
            let line = lines.iter().find(|line| index < line.end)?;
            let share = (line.size / least * 100.0) as u32;
            let between = all.get(index + 1).map(|next| {
                (if index + 1 == line.end { '\n' } else { ' ' }, word[word.len() - 1].1 && next.is_stressed)
            });
            letters.extend(word.iter().copied().chain(between).map(|(c, is_stressed)| (c, is_stressed, share)));
        }
        let extent = Size::new(
            lines.iter().map(|line| line.width * line.size).fold(0.0, f64::max),
            sizes().sum::<f64>() * leading,
        );
        let setting = Setting { size: least, lines: lines.len() as u32, leading };
        Some((with(json!({ "text": words::runs(&letters, &stress) }), setting.keys()), extent, least))
    }

    /// A headline as large as a box lets it be, and the size that it then has.
    pub(crate) fn headline(&self, text: &str, room: Size, most: f64, delay: f64) -> (Piece, f64) {
        let (design, face, is_foreign) = (self.design, &self.design.face, words::is_foreign(text));
        let has_strips = self.is_taped && !self.is_outlined();
        // Accents on capitals, strips and underlines need air.
        let has_accents = text.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
        let leading = if is_foreign {
            1.38
        } else {
            rounded(
                face.leading
                    + if has_accents
                        || has_strips
                        || text.contains('*') && self.stress(text)["text_decoration"].is_string()
                    {
                        0.1
                    } else if text.contains(',') {
                        0.04
                    } else {
                        0.0
                    },
            )
        };
        // Strips take some of the room around the words.
        let (outer, room) =
            (room.width, if has_strips { Size::new(room.width * 0.88, room.height * 0.84) } else { room });
        // Letters that lean or are outlined reach past their box.
        let width = room.width
            * if face.keys["font_style"].is_null() && self.display(text)["stroke"].is_null() { 1.0 } else { 0.97 };
        let (keys, extent, size) =
            self.broken(text, Size::new(width * 0.99, room.height.max(1.0)), leading, most).unwrap_or_else(|| {
                let setting = Setting::new(&plain(text), Size::new(width, room.height), face.advance, leading, most);
                let letters: Vec<_> =
                    words::marked(text).into_iter().map(|(c, is_stressed)| (c, is_stressed, 100)).collect();
                let keys = json!({ "text": words::runs(&letters, &self.stress(text)), "text_wrap": "balance" });
                (with(keys, setting.keys()), Size::new(width, setting.height()), setting.size)
            });
        let enter = design.turn("entrance", &design.style.entrances, self.index).clone();
        // Letters that are joined come in together.
        let by = if enter["by"] == "letter" && (is_foreign || text.len() > 40) {
            "word".into()
        } else {
            enter["by"].clone()
        };
        let enter = with(enter, json!({ "by": by, "delay": rounded(self.start + delay) }));
        let own = json!({ "id": format!("headline-{}", self.index + 1), "width": vmin(width + outer - room.width), "enter": enter });
        let extent = if has_strips { extent + Size::new(size * 0.6, size * 0.25) } else { extent };
        ((with(with(self.display(text), keys), own), extent), size)
    }

    /// A percentage and a word, such as `50% off`, with one above the other.
    fn piled(&self, keys: &Json, room: Size, leading: f64) -> Option<Piece> {
        let (first, second) =
            self.scene.figure.split_once(' ').filter(|_| self.design.style.stacks && self.scene.was.is_empty())?;
        let widths = self.design.widths(&[first, second], keys);
        let width = widths[0].max(widths[1]).max(0.1);
        // A unit stays with its number.
        if second.chars().count() < 3 || widths[0].min(widths[1]) < width * 0.7 || !first.ends_with('%') {
            return None;
        }
        let size = (room.width * 0.96 / width).min(room.height / leading / 2.0);
        let keys = json!({ "text": literal(&format!("{first}\n{second}")), "font_size": vmin(size), "text_wrap": "nowrap", "line_height": leading });
        Some((keys, Size::new(width, leading * 2.0) * size))
    }

    /// The figure, with what it was beside it or else above it.
    pub(crate) fn figure(&self, room: Size, seat: Seat) -> Piece {
        let (scene, face) = (self.scene, &self.design.face);
        let leading = if words::is_foreign(&scene.figure) { 1.3 } else { rounded(face.leading * 0.96) };
        // Capitals would change the meaning of a unit such as `km`.
        let has_word = scene
            .figure
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word.chars().count() > 2 && word.chars().all(char::is_lowercase));
        let keys =
            with(self.display(&scene.figure), if has_word { json!({}) } else { json!({ "text_transform": null }) });
        // Digits that are tracked as tightly as words run together.
        let keys = with(keys, json!({ "letter_spacing": "-0.02em" }));
        let widths = self.design.widths(&[&scene.figure, &format!("{} ", scene.was)], &keys);
        let set = |text: &str, width: f64, room: Size, most: f64| {
            let size = (room.width / width.max(0.1)).min(room.height / leading).clamp(1.0, most);
            let keys = json!({ "text": literal(text), "font_size": vmin(size), "text_wrap": "nowrap", "line_height": leading });
            (keys, Size::new(width, leading) * size)
        };
        let (was, small) = set(&scene.was, widths[1], Size::new(room.width * 0.6, room.height * 0.28), 11.5);
        let spare = if scene.was.is_empty() { Size::ZERO } else { small + Size::new(4.0, small.height * 0.2) };
        let [beside, under] = [Size::new(spare.width, 0.0), Size::new(0.0, spare.height)]
            .map(|spare| set(&scene.figure, widths[0], Size::new(room.width * 0.96, room.height) - spare, 70.0));
        let is_beside = beside.1.height > under.1.height * 0.9;
        let (figure, large) = if is_beside { beside } else { under };
        let (figure, large) = self
            .piled(&keys, room, leading)
            .filter(|piled| piled.1.height > large.height * 2.5)
            .unwrap_or((figure, large));
        let counts = self.design.request.recipe == Recipe::DataStory;
        // Large digits that change for longer would flash.
        let seconds = if large.height > 26.0 { 0.35 } else { 1.0 };
        let enter = json!([{ "preset": if counts { "rise" } else { "zoom" }, "delay": self.start, "duration": 0.5 }, { "preset": "count", "delay": self.start, "duration": seconds }]);
        let fill = if keys["stroke"].is_null() || face.emphasis["fill"].is_null() {
            self.scheme.stress.paint().into()
        } else {
            self.styled(&face.emphasis["fill"])
        };
        let figure =
            with(with(keys, figure), json!({ "fill": fill, "enter": if counts { &enter } else { &enter[0] } }));
        if scene.was.is_empty() {
            return (figure, large);
        }
        let strike = json!({
            "type": "rect", "left": "-5%", "right": "-5%", "top": "46%", "height": vmin((small.height * 0.075).max(0.4)), "rotation": -10,
            "fill": self.scheme.stress.paint(), "enter": { "preset": "wipe", "delay": self.start + 0.5, "duration": 0.3 },
        });
        let keys = json!({ "type": "stack", "allow": ["covered"], "enter": { "preset": "fade", "delay": self.start } });
        let was = holding(keys, [with(self.plain_display(&scene.was), was), strike]);
        match is_beside {
            true => (
                holding(with(self.row(), json!({ "align": "baseline", "gap": "4vmin" })), [figure, was]),
                large + Size::new(spare.width, 0.0),
            ),
            false => (
                holding(
                    json!({ "type": "stack", "align": self.side(seat), "gap": vmin(spare.height - small.height) }),
                    [was, figure],
                ),
                Size::new(large.width.max(small.width), large.height + spare.height),
            ),
        }
    }
}
