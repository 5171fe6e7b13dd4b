//! Photos and clips, and the frames that hold them.

use document::Json;
use kurbo::{Point, Rect, Size};
use serde_json::json;

use crate::{
    Design, Media,
    brief::Scene,
    copy::Seat,
    holding,
    layout::{Draft, Stage},
    rounded, vmin, with, words,
};

impl Design<'_> {
    pub(crate) fn photo(&self, scene: &Scene) -> Option<Media> {
        let media = self.request.media.get(scene.photo.as_ref()?)?.clone();
        Some(Media { focus: scene.focus.as_ref().map_or(media.focus, |at| [at[0], at[1]]), ..media })
    }
}

impl Stage<'_> {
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
        let Some(media) = &self.photo else { return self.art(&self.design.style.art, rect, self.index) };
        if rect == self.design.canvas && !media.is_clear {
            self.picture(media, rect.size())
        } else {
            self.mounted(media, rect)
        }
    }

    /// A photo in one of the style's frames.
    pub(crate) fn mounted(&self, media: &Media, rect: Rect) -> Json {
        let (canvas, picture) = (self.design.canvas, self.picture(media, rect.size()));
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
        // The last frame is the plainest, and a quotation is picture enough.
        let mounts =
            &self.design.style.mount[if self.scene.is_quote { self.design.style.mount.len() - 1 } else { 0 }..];
        let mut mount = self.art_with(mounts, rect, self.index / 2, vec![("away", away.to_string())]);
        let keys =
            json!({ "background": media.is_clear.then(|| self.scheme.shapes[0].0.paint()), "elements": [picture] });
        mount["elements"][0] = with(mount["elements"][0].take(), keys);
        // What lies along the seam may cross it, where there is no column of words beside it.
        with(mount, json!({ "clip": self.is_side_by_side() && !self.design.style.bleeds }))
    }

    /// The figure on a badge in the photo's corner, and the other words beside the photo.
    pub(crate) fn badged(&self) -> Draft {
        let (design, safe) = (self.design, self.design.safe);
        let scene = Scene { figure: String::new(), was: String::new(), ..self.scene.clone() };
        let rest = Stage { scene: &scene, ..self.clone() };
        let (area, rect) = rest.shared();
        let side = (if self.scene.was.is_empty() { 36.0 } else { 43.0f64 }).min(area.width() * 0.98);
        // On the seam, at the end that the subject is not at.
        let is_early = self.photo.as_ref().is_some_and(|photo| photo.focus[0] > 0.58);
        let x = match self.is_side_by_side() {
            true if self.is_flipped => area.x1 - side * 0.42,
            true => area.x0 + side * 0.42,
            false if is_early => safe.x0 + side * 0.42,
            false => safe.x1 - side * 0.42,
        };
        let y = if area.y0 > 0.0 {
            area.y0 + side * 0.4
        } else {
            area.y1 - side * if self.is_side_by_side() { 0.62 } else { 0.42 }
        };
        let badge = Rect::from_center_size((x, y.min(safe.y1 - side * 0.27)), (side, side));
        let shape = with(self.art(std::slice::from_ref(&design.style.badge), badge, 0), json!({ "clip": null }));
        let on =
            Stage { scheme: design.palette.scheme(self.scheme.shapes[0].0), start: self.start + 0.3, ..self.clone() };
        let figure = on.figure(Size::new(side * 0.76, side * 0.54), Seat::Center).0;
        let keys = json!({ "type": "stack", "justify": "center", "align": "center", "fill": on.scheme.text.paint(), "rotation": 0.0 - design.style.tilt });
        let elements =
            vec![self.backdrop(), self.panel(area), shape, holding(with(keys, design.place(badge)), [figure])];
        let mut draft = rest.written(
            elements,
            Rect { y1: if design.is_tall() { rect.y1.min(badge.y0) } else { rect.y1 }, ..rect },
            Seat::Middle,
            rest.is_headed(),
        );
        draft.block.is_roomy |= draft.block.is_legible;
        draft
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
