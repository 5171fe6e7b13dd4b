//! A style's own art, which is built around each scene's subject.

use document::Json;
use kurbo::{Point, Rect};
use serde_json::json;

use crate::{Brief, Style, holding, layout::Stage, rounded, style::fill, vmin, with, words};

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
        // A brand keeps to its own colours.
        let (own, natural) =
            (design.colorings[self.subject], if design.request.brand.is_null() { design.style.natural } else { 0.0 });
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
            ("scene", (self.index + 1).to_string()),
            ("inks", design.palette.inks(ground, &own, natural)),
            ("popinks", design.palette.inks(pop, &own, natural)),
            ("altinks", design.palette.inks(alt, &own, natural)),
            ("ticker", words::literal(&slogan.repeat(160 / slogan.chars().count() + 1))),
        ]);
        // Art is cut by its box, by what lies on it, and by the end of a short scene.
        let keys = json!({ "type": "group", "name": "Art", "clip": true, "font_size": vmin(unit), "allow": ["never-seen", "unfinished"] });
        with(with(keys, design.place(rect)), json!({ "elements": fill(design.turn("art", options, turn), &names) }))
    }

    /// The subject as the picture of the scene.
    pub(crate) fn hero(&self, center: Point, side: f64) -> Json {
        let stage = Self { is_flipped: center.x < self.design.canvas.center().x, ..self.clone() };
        // The way to the nearest corner, in which shapes may run off the canvas.
        let away = center - self.design.canvas.center();
        let way = |distance: f64| if distance.abs() < 6.0 { "0".into() } else { format!("({})", distance.signum()) };
        let names = vec![("across", way(away.x)), ("down", way(away.y))];
        let hero =
            stage.art_with(&self.design.style.hero, Rect::from_center_size(center, (side, side)), self.index, names);
        with(hero, json!({ "clip": null }))
    }

    /// The subject alone in some squares, which come in one after another.
    pub(crate) fn tokens(&self, places: impl IntoIterator<Item = (Point, f64)>) -> Json {
        let style = self.design.style;
        let token = |(turn, (center, side)): (usize, (Point, f64))| {
            let token = self.art(std::slice::from_ref(&style.token), Rect::from_center_size(center, (side, side)), 0);
            let lean = [-1.6, 1.9, 1.2, -2.0, -0.8][turn % 5] * style.tilt;
            with(token, json!({ "clip": null, "rotation": (lean != 0.0).then(|| rounded(lean)) }))
        };
        let preset = if style.tilt > 0.0 { "pop" } else { "rise" };
        let enter =
            json!({ "preset": preset, "by": "child", "delay": self.start + 0.2, "stagger": 0.05, "duration": 0.4 });
        holding(
            json!({ "type": "group", "enter": enter, "allow": ["unfinished"] }),
            places.into_iter().enumerate().map(token),
        )
    }

    /// So many of the subject, in the rows that make them largest.
    pub(crate) fn heap(&self, rect: Rect, count: usize) -> Json {
        let side = |columns: usize| (rect.width() / columns as f64).min(rect.height() / count.div_ceil(columns) as f64);
        let columns = (1..=count).max_by(|a, b| side(*a).total_cmp(&side(*b)).then(b.cmp(a))).unwrap_or(1);
        let (side, rows) = (side(columns), count.div_ceil(columns));
        self.tokens((0..count).map(|index| {
            let (row, column) = (index / columns, index % columns);
            let across = (count - row * columns).min(columns) as f64;
            let offset = (column as f64 + 0.5 - across / 2.0, rows as f64 / 2.0 - row as f64 - 0.5);
            (rect.center() + kurbo::Vec2::from(offset) * side, side * 0.97)
        }))
    }
}
