//! A style's own art, which is built around each scene's subject.

use document::Json;
use kurbo::{Point, Rect};
use serde_json::json;

use crate::{Brief, Design, Style, holding, layout::Stage, rounded, style::fill, vmin, with, words};

/// The illustration of each scene. One that names none keeps to the subject of those before it.
pub(crate) fn subjects(brief: &Brief, style: &'static Style) -> Result<Vec<&'static str>, String> {
    let find = |(index, scene): (usize, &crate::brief::Scene)| {
        let found = scene.art.as_ref().map(|subject| document::art::find(subject.trim_start_matches("art:")));
        found.transpose().map_err(|why| format!("`brief.scenes[{index}].art`: {why}"))
    };
    let named: Vec<_> = brief.scenes.iter().enumerate().map(find).collect::<Result<_, _>>()?;
    let near = |index| named.iter().take(index + 1).rev().chain(&named).find_map(|name| *name);
    Ok((0..named.len().max(1)).map(|index| near(index).unwrap_or(&style.subject)).collect())
}

impl Design<'_> {
    /// Each subject of the piece once, from that of a scene on.
    pub(crate) fn cast(&self, index: usize) -> Vec<&'static str> {
        let mut cast = Vec::new();
        for name in self.subjects.iter().cycle().skip(index).take(self.subjects.len()) {
            cast.extend((!cast.contains(name)).then_some(*name));
        }
        cast
    }
}

impl Stage<'_> {
    /// A style's template, in this scene's colours.
    pub(crate) fn styled(&self, template: &Json) -> Json {
        fill(template, &self.scheme.names())
    }

    /// One of a style's lists of elements, in a part of the canvas.
    pub(crate) fn art(&self, options: &[Json], rect: Rect, turn: usize) -> Json {
        self.art_with(options, rect, turn, Vec::new())
    }

    /// The same, with more names to fill in.
    pub(crate) fn art_with(&self, options: &[Json], rect: Rect, turn: usize, mut names: Vec<(&str, String)>) -> Json {
        let (design, unit) = (self.design, rect.size().min_side());
        let slogan = [&design.request.brief.name, &self.scene.kicker].into_iter().find(|text| !text.is_empty());
        let slogan = format!("{}  •  ", slogan.map_or("%".into(), |text| words::plain(text)));
        let (ground, [(pop, _), (alt, _)]) = (self.scheme.ground, self.scheme.shapes);
        names.extend(self.scheme.names());
        names.extend([
            ("w", rounded(rect.width() / unit).to_string()),
            ("h", rounded(rect.height() / unit).to_string()),
            ("unit", format!("{} * vmin", rounded(unit))),
            ("flip", if self.is_flipped { "(-1)" } else { "1" }.into()),
            ("seed", (design.choose("pattern", 90) + turn * 7).to_string()),
            ("subject", self.subject.into()),
            ("named", self.scene.art.is_some().to_string()),
            // Words lie across the foot of scenery that fills a square.
            ("top", (rect == design.canvas && !design.is_wide()).to_string()),
            ("inks", design.palette.inks(&[ground])),
            ("popinks", design.palette.inks(&[pop])),
            ("altinks", design.palette.inks(&[alt])),
            ("bothinks", design.palette.inks(&[ground, pop])),
            ("ticker", words::literal(&slogan.repeat(160 / slogan.chars().count() + 1))),
        ]);
        // Art is cut by its box, by what lies on it, and by the end of a short scene.
        let keys = json!({ "type": "group", "name": "Art", "clip": true, "font_size": vmin(unit), "allow": ["never-seen", "unfinished"] });
        with(with(keys, design.place(rect)), json!({ "elements": fill(design.turn("art", options, turn), &names) }))
    }

    /// The subject as the picture of the scene.
    pub(crate) fn hero(&self, center: Point, side: f64) -> Json {
        let stage = Self { is_flipped: center.x < self.design.canvas.center().x, ..self.clone() };
        let hero = stage.art(&self.design.style.hero, Rect::from_center_size(center, (side, side)), self.index);
        with(hero, json!({ "clip": null }))
    }

    /// Illustrations alone, which come in one after another. Each has a name, a centre and a side.
    pub(crate) fn tokens(&self, places: impl IntoIterator<Item = (&'static str, Point, f64)>) -> Json {
        let style = self.design.style;
        let token = |(turn, (subject, center, side)): (usize, (&'static str, Point, f64))| {
            let (stage, rect) = (Self { subject, ..self.clone() }, Rect::from_center_size(center, (side, side)));
            let token = stage.art(std::slice::from_ref(&style.token), rect, 0)["elements"].take();
            let lean = [-1.6, 1.9, 1.2, -2.0, -0.8][turn % 5] * style.tilt;
            let keys = json!({ "x": vmin(center.x), "y": vmin(center.y), "anchor": "center", "height": vmin(side), "rotation": (lean != 0.0).then(|| rounded(lean)) });
            with(token, keys)
        };
        let preset = if style.tilt > 0.0 { "pop" } else { "rise" };
        let enter = json!({ "preset": preset, "by": "child", "delay": self.start, "stagger": 0.05, "duration": 0.4 });
        let keys = json!({ "type": "group", "name": "Art", "enter": enter, "allow": ["never-seen", "unfinished"] });
        holding(keys, places.into_iter().enumerate().map(token))
    }

    /// Illustrations in the rows that make them largest, stacked from the foot of a part of the canvas.
    pub(crate) fn heap(&self, rect: Rect, names: &[&'static str]) -> Json {
        let count = names.len();
        let side = |columns: usize| (rect.width() / columns as f64).min(rect.height() / count.div_ceil(columns) as f64);
        let columns = (1..=count).max_by(|a, b| side(*a).total_cmp(&side(*b)).then(b.cmp(a))).unwrap_or(1);
        let (side, rows) = (side(columns), count.div_ceil(columns));
        let foot = rect.center().y + side * rows as f64 / 2.0;
        self.tokens(names.chunks(columns).enumerate().flat_map(|(row, names)| {
            let x = move |column: usize| rect.center().x + (column as f64 + 0.5 - names.len() as f64 / 2.0) * side;
            let y = foot - (row as f64 + 0.5) * side;
            names.iter().enumerate().map(move |(column, name)| (*name, Point::new(x(column), y), side * 0.97))
        }))
    }
}
