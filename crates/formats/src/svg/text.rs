//! Text: `text` elements where they can say the same, and otherwise its outlines.

use document::{Json, Object};
use kurbo::{Affine, Point};
use usvg::{BaselineShift, FontStyle, Paint, Text, TextAnchor, TextChunk, TextFlow, TextSpan, WritingMode};

use super::{Importer, fonts, layer::Layer, path::solid};
use crate::{
    import::{literal, number, object},
    vector::{Parts, places},
};

/// Whether a run of a `text` element can look like a span.
fn is_plain(span: &TextSpan) -> bool {
    let lines = span.decoration();
    span.is_visible()
        && span.fill().is_some_and(|fill| matches!(fill.paint(), Paint::Color(_)))
        && span.stroke().is_none()
        && !span.small_caps()
        && span.word_spacing() == 0.0
        && span.text_length().is_none()
        && span.baseline_shift().iter().all(|shift| *shift == BaselineShift::Baseline)
        && lines.overline().is_none()
        && (lines.underline().is_none() || lines.line_through().is_none())
}

/// The point of its baseline that each line is anchored at, if all are plain lines.
fn anchors(text: &Text) -> Option<Vec<Point>> {
    let is_level = text.writing_mode() == WritingMode::LeftToRight && text.rotate().iter().all(|angle| *angle == 0.0);
    let spans: usize = text.chunks().iter().map(|chunk| chunk.spans().len()).sum();
    (is_level && spans == text.layouted().len()).then_some(())?;
    let (mut laid, mut first) = (text.layouted().iter(), 0);
    let anchor = |chunk: &TextChunk| {
        let count = chunk.text().chars().count();
        let nudges = [text.dx(), text.dy()].map(|nudges| nudges.iter().skip(first).take(count));
        let shift = text.dx().get(first).copied().unwrap_or_default();
        first += count;
        let starts =
            laid.by_ref().take(chunk.spans().len()).map(|span| Some(span.positioned_glyphs.first()?.transform()));
        let starts: Vec<_> = starts.collect::<Option<_>>()?;
        let is_line = matches!(chunk.text_flow(), TextFlow::Linear)
            && chunk.spans().iter().all(is_plain)
            && nudges.into_iter().all(|nudges| nudges.skip(1).all(|nudge| *nudge == 0.0))
            && starts.iter().all(|start| start.ty == starts[0].ty);
        let x = match chunk.anchor() {
            TextAnchor::Start => starts.iter().map(|start| start.tx).reduce(f32::min)?,
            _ => chunk.x().or((first == count).then_some(0.0))? + shift,
        };
        is_line.then_some(Point::new(x.into(), starts.first()?.ty.into()))
    };
    text.chunks().iter().map(anchor).collect()
}

impl Importer<'_> {
    pub(super) fn text(&mut self, text: &Text, matrix: Affine) -> Layer {
        let layer = match anchors(text) {
            Some(anchors) => {
                let lines = text.chunks().iter().zip(anchors).filter(|(chunk, _)| !chunk.text().trim().is_empty());
                lines.map(|(chunk, anchor)| self.line(chunk, anchor, matrix)).collect()
            }
            None => self.outlines(text, matrix),
        };
        self.named(layer, text.id())
    }

    fn outlines(&mut self, text: &Text, matrix: Affine) -> Layer {
        for font in text.chunks().iter().flat_map(TextChunk::spans).map(TextSpan::font) {
            self.report_stand_in(
                font,
                &fonts::built_in(font),
                "this text is outlines of a built-in font, so convert it to paths where it was made",
            );
            if font.style() != FontStyle::Normal {
                self.import.leave_out("", "the slant of text that becomes outlines, unless its font has italics");
            }
        }
        let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
        if let Some(missing) = { glyphs }.find(|glyph| glyph.id.0 == 0 && !glyph.text.trim().is_empty()) {
            let what =
                format!("letters such as {} in text that becomes outlines, which no built-in font has", missing.text);
            self.import.leave_out("", &what);
        }
        self.children(text.flattened(), matrix)
    }

    fn line(&mut self, chunk: &TextChunk, anchor: Point, matrix: Affine) -> Object {
        let mut runs: Vec<_> = chunk.spans().iter().map(|span| self.run(chunk, span)).collect();
        let (at, size) = (matrix * anchor, f64::from(chunk.spans()[0].font_size().get()));
        let (parts, digits) = (Parts::of(matrix).keys(), places(size * matrix.determinant().abs().sqrt() * 10.0));
        let side = match chunk.anchor() {
            TextAnchor::Start => None,
            TextAnchor::Middle => Some("top"),
            TextAnchor::End => Some("top-right"),
        };
        let mut element = object([
            ("type", "text".into()),
            ("x", number(at.x, digits)),
            ("y", number(at.y, digits)),
            ("anchor", if parts.is_empty() { side } else { side.or(Some("top-left")) }.into()),
            ("pivot", (!parts.is_empty()).then_some("anchor").into()),
            ("vertical_align", "baseline".into()),
            ("text_wrap", "nowrap".into()),
        ]);
        element.extend(parts);
        // What all runs share is the element's.
        let shared =
            runs[0].clone().into_iter().filter(|(key, value)| runs.iter().all(|run| run.get(key) == Some(value)));
        let shared: Object = shared.filter(|(key, _)| key != "text" || runs.len() == 1).collect();
        runs.iter_mut().for_each(|run| run.retain(|key, _| !shared.contains_key(key)));
        element.extend(shared);
        element.entry("text").or_insert_with(|| runs.into_iter().map(Json::from).collect());
        element
    }

    fn run(&mut self, chunk: &TextChunk, span: &TextSpan) -> Object {
        let (choice, size, lines) = (self.family(span.font()), f64::from(span.font_size().get()), span.decoration());
        let fill = span.fill().and_then(|fill| match fill.paint() {
            Paint::Color(color) => Some(solid(*color, self.opacity(fill.opacity()))),
            _ => None,
        });
        let decoration = lines.underline().map(|_| "underline").or(lines.line_through().map(|_| "line-through"));
        object([
            ("font_family", literal(&choice.family).into()),
            ("font_size", number(size, places(size) - 1)),
            ("font_weight", (choice.weight != 400).then_some(choice.weight.clamp(100, 900)).into()),
            ("font_style", choice.is_italic.then_some("italic").into()),
            (
                "letter_spacing",
                (span.letter_spacing() != 0.0).then(|| number(span.letter_spacing().into(), places(size))).into(),
            ),
            ("text_decoration", decoration.into()),
            ("fill", fill.into()),
            ("text", literal(chunk.text().get(span.start()..span.end()).unwrap_or_default()).into()),
        ])
    }
}
