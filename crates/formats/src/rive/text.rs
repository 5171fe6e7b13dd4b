//! Texts, in the fonts that the file holds.

use document::{Diagnostic, Json, Object, Severity};
use serde_json::json;

use super::{
    Importer,
    file::nth,
    keyed::{SHARE, unless},
    keys::{kind, paint, text},
    layers::View,
};
use crate::import::{data_uri, literal, number, object};

const AUTO_WIDTH: f64 = 0.0;
const FIXED: f64 = 2.0;
/// The most things that one text says in turn.
const SAYINGS: usize = 200;

#[derive(Clone)]
pub(super) struct Font {
    family: String,
    metrics: scene::fonts::Metrics,
    /// For `fonts`, unless it is built in.
    pub(super) entry: Option<Json>,
}

impl Importer<'_> {
    fn font(&mut self, id: f64) -> Option<(String, scene::fonts::Metrics)> {
        let asset = nth(&self.file.assets, id)?;
        if !self.fonts.contains_key(&(id as usize)) {
            let font = match asset.bytes.and_then(|bytes| Some((bytes, scene::fonts::metrics(bytes)?))) {
                Some((bytes, metrics)) => {
                    // Each weight is a file of its own, with the same name.
                    let stem: String = asset.name.chars().filter(|c| c.is_alphanumeric() || *c == ' ').collect();
                    let family = format!("{} {}", if stem.trim().is_empty() { "Font" } else { stem.trim() }, id + 1.0);
                    Font {
                        entry: Some(json!({ "family": family, "src": data_uri("font/ttf", bytes) })),
                        family,
                        metrics,
                    }
                }
                None => {
                    let family = scene::fonts::built_in(asset.name).unwrap_or("Inter");
                    let message = format!(
                        "the font `{}` is not in the file, so the built-in {family} is used; export it embedded",
                        asset.name
                    );
                    self.import.report(Diagnostic::new(Severity::Warning, "font-substituted", "", message));
                    let metrics = scene::fonts::metrics(scene::fonts::face(family, 400.0, false, 'a')?.data())?;
                    Font { family: family.into(), metrics, entry: None }
                }
            };
            self.fonts.insert(id as usize, font);
        }
        self.fonts.get(&(id as usize)).map(|font| (font.family.clone(), font.metrics))
    }

    /// The keys of type and colour for a style.
    fn style(&mut self, view: View<'_>, style: usize, pixel: f64) -> Option<Object> {
        let stage = view.stage;
        let (family, metrics) = self.font(stage.get(style, text::FONT, 0))?;
        let fills = stage.parts(style, &[kind::FILL]).filter(|fill| stage.is(*fill, paint::VISIBLE, 0));
        if fills.clone().count() > 1 {
            self.import.leave_out("", "all but the top fill of a text");
        }
        let axis = |axis: usize| {
            let tag = String::from_utf8((stage.get(axis, text::AXIS_TAG, 0) as u32).to_be_bytes().into()).ok()?;
            tag.chars().all(|c| c.is_ascii_alphanumeric()).then(|| (tag, stage.plain(axis, [text::AXIS_VALUE], 0.05)))
        };
        let axes: Object = stage.parts(style, &[kind::AXIS]).filter_map(axis).collect();
        Some(object([
            ("font_family", family.into()),
            ("font_size", stage.plain(style, [text::SIZE], pixel / 10.0)),
            ("font_weight", unless(number(metrics.weight.clamp(100.0, 900.0), 0), 400)),
            ("font_variation_settings", Some(axes).filter(|axes| !axes.is_empty()).into()),
            // Rive reads no kerning from the old table for it.
            ("font_feature_settings", (!metrics.has_positions).then(|| json!({ "kern": 0 })).into()),
            ("letter_spacing", unless(stage.plain(style, [text::SPACING], pixel / 10.0), 0)),
            ("fill", fills.last().and_then(|fill| view.paint(fill, pixel)).unwrap_or("transparent".into())),
        ]))
    }

    /// An element for each thing that a text says.
    pub(super) fn text(&mut self, view: View<'_>, own: usize) -> Vec<Object> {
        let (stage, file, pixel) = (view.stage, self.file, view.pixel(own));
        let styled = |run: usize| {
            Some((run, stage.link(run, text::STYLE, 0).filter(|style| stage.kind(*style) == kind::TEXT_STYLE)?))
        };
        let runs = stage.parts(own, &[kind::RUN]).filter_map(styled).filter(|_| stage.steps.afford(1000));
        let runs: Vec<_> =
            runs.filter_map(|(run, style)| Some((run, style, self.style(view, style, pixel)?))).collect();
        let largest =
            runs.iter().max_by(|a, b| stage.get(a.1, text::SIZE, 0).total_cmp(&stage.get(b.1, text::SIZE, 0)));
        let Some(keys) =
            largest.and_then(|(_, style, keys)| Some(keys.clone().into_iter().chain(self.setting(view, own, *style)?)))
        else {
            return Vec::new();
        };
        let (keys, sources): (Object, _) =
            (keys.collect(), || stage.of(runs.iter().map(|(run, ..)| (*run, text::WORDS))));
        let says =
            |step| runs.iter().map(|(run, ..)| file.text(stage.get(*run, text::WORDS, step))).collect::<Vec<_>>();
        let mut sayings = Vec::new();
        for words in (0..if sources().varies { stage.steps.count } else { 1 })
            .take_while(|_| stage.steps.afford(runs.len() * SAYINGS))
            .map(says)
        {
            if !sayings.contains(&words) && !words.concat().trim().is_empty() {
                sayings.push(words);
            }
        }
        if sayings.len() > SAYINGS {
            self.import.leave_out("", &format!("what a text says after its first {SAYINGS} changes"));
        }
        let element = |words: &Vec<&str>| {
            let shown = |step| view.opacity(own, step) * f64::from(says(step) == *words);
            let run = |((_, _, style), words): (&(usize, usize, Object), &&str)| {
                let mut run = object([("text", literal(words).into())]);
                // A run has only what differs, and undoes what it lacks.
                let usual = object([
                    ("font_weight", 400.into()),
                    ("letter_spacing", 0.into()),
                    ("font_variation_settings", json!({})),
                ]);
                run.extend(usual.into_iter().filter(|(key, _)| keys.contains_key(key) && !style.contains_key(key)));
                run.extend(style.clone().into_iter().filter(|(key, value)| keys.get(key) != Some(value)));
                if run.len() == 1 { run["text"].clone() } else { run.into() }
            };
            let mut all: Vec<_> = runs.iter().zip(words).map(run).collect();
            let mut element = object([
                ("type", "text".into()),
                ("opacity", stage.opacity(sources().and(view.opacity_sources(own)), shown)),
            ]);
            element.extend(keys.clone());
            element.insert("text".into(), if all.len() == 1 { all.remove(0) } else { all.into() });
            element
        };
        sayings
            .iter()
            .take(SAYINGS)
            .take_while(|words| stage.steps.afford(words.concat().len() * 100))
            .map(element)
            .collect()
    }

    /// Where a text lies. Its first baseline is one ascent below its top, whatever the height of its lines.
    fn setting(&mut self, view: View<'_>, own: usize, style: usize) -> Option<Object> {
        let (stage, pixel) = (view.stage, view.pixel(own));
        let ((_, metrics), fixed) =
            (self.font(stage.get(style, text::FONT, 0))?, |property| stage.get(own, property, 0));
        let (whole, is_fixed) = (metrics.ascent + metrics.descent, fixed(text::SIZING) == FIXED);
        let size = |step| stage.get(style, text::SIZE, step).max(1e-3);
        let pitch = |step| {
            Some(stage.get(style, text::LINE_HEIGHT, step)).filter(|pitch| *pitch >= 0.0).unwrap_or(whole * size(step))
        };
        let down =
            if is_fixed { *[0.0, 1.0, 0.5].get(fixed(text::VERTICAL_ALIGN) as usize)? } else { fixed(text::ORIGIN_Y) };
        let baseline = |step| {
            let ascent = metrics.ascent * size(step);
            let height = if is_fixed {
                stage.get(own, text::HEIGHT, step) * (down - stage.get(own, text::ORIGIN_Y, step))
            } else {
                0.0
            };
            [height + ascent * f64::from(fixed(text::FROM_BASELINE) == 0.0)
                - down * (ascent - pitch(step) * metrics.ascent / whole)]
        };
        if is_fixed && fixed(text::OVERFLOW) != 0.0 {
            self.import.leave_out("", "the cutting or shrinking of text that overflows its box");
        }
        let stroke = stage.parts(style, &[kind::STROKE]).filter(|stroke| stage.is(*stroke, paint::VISIBLE, 0)).last();
        let hugs = fixed(text::SIZING) == AUTO_WIDTH;
        let percent = |share: f64| Json::from(format!("{}%", number(share * 100.0, 3)));
        Some(object([
            ("x", 0.into()),
            ("y", stage.numbers(stage.any_of([own, style]), pixel, baseline)),
            ("width", if hugs { Json::Null } else { stage.plain(own, [text::WIDTH], pixel) }),
            ("anchor", json!([percent(fixed(text::ORIGIN_X)), percent(down)])),
            ("vertical_align", "baseline".into()),
            ("text_align", ["left", "right", "center"].get(fixed(text::ALIGN) as usize).copied().into()),
            ("text_wrap", (hugs || fixed(text::NO_WRAP) != 0.0).then_some("nowrap").into()),
            ("line_height", stage.numbers(stage.any_of([style]), SHARE, |step| [pitch(step) / size(step)])),
            ("stroke", stroke.and_then(|stroke| view.paint(stroke, pixel)).into()),
            ("stroke_width", stroke.map(|stroke| stage.plain(stroke, [paint::WIDTH], pixel)).into()),
            ("stroke_over", stroke.map(|_| true).into()),
        ]))
    }
}
