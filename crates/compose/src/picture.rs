//! What a scene shows beside its words: photos, and a style's own art.

use document::Json;
use kurbo::{Point, Rect, Size};
use serde_json::json;

use crate::{Design, Media, brief::Scene, holding, layout::Stage, rounded, style::fill, vmin, with, words};

/// The lightest grey that a photo keeps under words, from 0 to 1.
pub(crate) const SHADED: f32 = 0.39;

impl Design<'_> {
    pub(crate) fn photo(&self, scene: &Scene) -> Option<Media> {
        let media = self.request.media.get(scene.photo.as_ref()?)?.clone();
        Some(Media { focus: scene.focus.as_ref().map_or(media.focus, |at| [at[0], at[1]]), ..media })
    }
}

/// How a scrim thins out away from the words.
#[derive(Clone, Copy)]
pub(crate) enum Fade {
    Not,
    /// In a direction, as a gradient's angle, from this share of the way.
    Towards(u32, f64),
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
        // A scene that names no icon keeps to the subject of those before it.
        let scenes = &design.request.brief.scenes;
        let near = scenes.iter().take(self.index).rev().chain(scenes).find_map(|scene| scene.icon.as_ref());
        let icon = self.scene.icon.as_ref().or(near).unwrap_or(&design.style.icon).trim_start_matches("icon:");
        let slogan = [&design.request.brief.name, &self.scene.kicker].into_iter().find(|text| !text.is_empty());
        let slogan = format!("{}  •  ", slogan.map_or("%".into(), |text| words::plain(text)));
        names.extend(self.scheme.names());
        names.extend([
            ("w", rounded(rect.width() / unit).to_string()),
            ("h", rounded(rect.height() / unit).to_string()),
            ("unit", format!("{} * vmin", rounded(unit))),
            ("flip", if self.is_flipped { "(-1)" } else { "1" }.into()),
            ("seed", (design.choose("pattern", 90) + turn * 7).to_string()),
            ("icon", icon.into()),
            ("ticker", words::literal(&slogan.repeat(160 / slogan.chars().count() + 1))),
        ]);
        // Art is cut by its box, by what lies on it, and by the end of a short scene.
        let keys = json!({ "type": "group", "name": "Art", "clip": true, "font_size": vmin(unit), "allow": ["never-seen", "unfinished"] });
        with(with(keys, design.place(rect)), json!({ "elements": fill(design.turn("art", options, turn), &names) }))
    }

    /// A photo or a clip that fills its parent, which has this size.
    pub(crate) fn picture(&self, media: &Media, size: Size) -> Json {
        let focus = media.focus.map(|share| format!("{:.0}%", share * 100.0));
        let picture = json!({ "type": "image", "src": words::literal(&media.src), "focus": focus });
        let keys = match media.duration {
            Some(_) => json!({ "type": "video", "loop": true, "volume": 0 }),
            // A cut-out is shown whole, and not so large that it blurs.
            None if media.is_clear => {
                let spare = (size - media.size * (1.5 / self.design.pixels)) / 2.0;
                let inset = [spare.height, spare.width].map(|spare| vmin(spare.max(size.min_side() * 0.1)));
                json!({ "fit": "contain", "focus": null, "inset": inset, "during": "float" })
            }
            None => {
                json!({ "during": { "preset": self.design.turn("drift", &["zoom-in", "zoom-out"], self.index), "amount": 0.07 } })
            }
        };
        with(picture, keys)
    }

    /// The scene's photo, or else art, in a part of the canvas.
    pub(crate) fn panel(&self, rect: Rect) -> Json {
        let Some(media) = &self.photo else {
            let style = self.design.style;
            if rect.aspect_ratio_width() < 1.7 || style.bleeds {
                return self.art(&style.art, rect, self.index);
            }
            // In a band, art lies off the middle.
            let center =
                Point::new(rect.x0 + rect.width() * if self.is_right_to_left { 0.34 } else { 0.66 }, rect.center().y);
            let whole = Rect::from_center_size(center, (rect.width() * 1.32, rect.height()));
            let inset = [whole.y0 - rect.y0, rect.x1 - whole.x1, rect.y1 - whole.y1, whole.x0 - rect.x0].map(vmin);
            let art = with(self.art(&style.art, whole, self.index), json!({ "inset": inset, "clip": null }));
            return holding(with(json!({ "type": "group", "clip": true }), self.design.place(rect)), [art]);
        };
        let (canvas, picture) = (self.design.canvas, self.picture(media, rect.size()));
        if rect == canvas && !media.is_clear {
            return picture;
        }
        // The angle from the words to the photo.
        let away = match rect.center() - canvas.center() {
            way if way.x.abs() > way.y.abs() => {
                if way.x > 0.0 {
                    90
                } else {
                    270
                }
            }
            way => {
                if way.y > 0.0 {
                    180
                } else {
                    0
                }
            }
        };
        let mut mount = self.art_with(&self.design.style.mount, rect, self.index / 2, vec![("away", away.to_string())]);
        let keys =
            json!({ "background": media.is_clear.then(|| self.scheme.shapes[0].0.paint()), "elements": [picture] });
        mount["elements"][0] = with(mount["elements"][0].take(), keys);
        // What lies along the seam may cross it, where there is no column of words beside it.
        with(mount, json!({ "clip": self.design.is_wide() }))
    }

    /// No darker than words need, on this photo and in these thirds of the canvas.
    pub(crate) fn scrim(&self, fade: Fade, thirds: std::ops::Range<usize>) -> Json {
        let light = self.photo.as_ref().map_or(1.0, |photo| {
            let is_cropped = photo.size.aspect_ratio_width() < self.design.canvas.aspect_ratio_width() * 0.8;
            photo.highlights[if is_cropped { 0..3 } else { thirds }].iter().copied().fold(0.0, f64::max)
        });
        let depth = (1.0 - f64::from(SHADED) / light).max(0.25);
        let Fade::Towards(angle, from) = fade else {
            return json!({ "type": "rect", "fill": "black", "opacity": rounded(depth) });
        };
        // Eased, since the end of a straight ramp shows as an edge.
        let stop = |step: u8| {
            let share = f64::from(step) / 5.0;
            format!(
                "#000000{:02x} {:.0}%",
                ((1.0 - share * share * (3.0 - 2.0 * share)) * depth * 255.0) as u8,
                (from + share * 0.3) * 100.0
            )
        };
        json!({ "type": "rect", "fill": format!("linear-gradient({angle}deg, {})", (0..=5).map(stop).collect::<Vec<_>>().join(", ")) })
    }

    /// Three framed pictures in a part of the canvas: this scene's last, on top.
    pub(crate) fn collage(&self, area: Rect) -> Vec<Json> {
        let (design, style) = (self.design, self.design.style);
        let scenes = &design.request.brief.scenes;
        let others =
            scenes.iter().cycle().skip(self.index).take(scenes.len()).filter(|scene| scene.photo != self.scene.photo);
        let mut photos = self.photo.clone().into_iter().chain(others.filter_map(|scene| design.photo(scene)));
        // Along the longer side, and then across it. Frames that lean lie over each other, and the others make a grid.
        let shares = match style.tilt > 0.0 {
            true => [[0.04, 0.1, 0.62, 0.9], [0.56, 0.03, 0.96, 0.52], [0.6, 0.5, 0.94, 0.96]],
            false => [[0.0, 0.0, 0.6, 1.0], [0.62, 0.0, 1.0, 0.485], [0.62, 0.515, 1.0, 1.0]],
        };
        let tile = |(turn, [a, b, c, d]): (usize, [f64; 4])| {
            let at = |along: f64, across: f64| {
                let along = if self.is_flipped { 1.0 - along } else { along };
                let (x, y) = if area.width() >= area.height() { (along, across) } else { (across, along) };
                Point::new(area.x0 + x * area.width(), area.y0 + y * area.height())
            };
            let rect = Rect::from_points(at(a, b), at(c, d));
            let tile = match photos.next() {
                Some(media) => holding(
                    with(json!({ "type": "group", "clip": true }), design.place(rect)),
                    [self.picture(&media, rect.size())],
                ),
                None => self.art(&style.art, rect, self.index + turn),
            };
            let keys = json!({
                "background": self.scheme.ground.paint(),
                "rotation": (style.tilt > 0.0).then(|| [-0.6, 1.0, -0.9][turn] * style.tilt),
                "enter": { "preset": if style.tilt > 0.0 { "pop" } else { "wipe" }, "delay": rounded(self.start + turn as f64 * 0.14) },
            });
            with(with(tile, keys), self.styled(&style.frame))
        };
        let mut tiles: Vec<_> = shares.into_iter().enumerate().map(tile).collect();
        tiles.reverse();
        tiles
    }
}
