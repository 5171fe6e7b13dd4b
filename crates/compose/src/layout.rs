//! How one scene shares the frame between its words and its picture.

use document::Json;
use kurbo::{Insets, Rect};
use serde_json::json;

use crate::{
    Design, Layout, Media,
    brief::Scene,
    copy::{Block, MASTHEAD, Seat},
    holding,
    palette::{Role, Scheme},
    picture::{Fade, SHADED},
    with, words,
};

/// The space between words and a picture.
const GUTTER: f64 = 6.0;
/// The height of a strip of ornament.
const STRIP: f64 = 14.0;

/// The choices that hold for one scene.
#[derive(Clone)]
pub(crate) struct Stage<'d> {
    pub(crate) design: &'d Design<'d>,
    pub(crate) scene: &'d Scene,
    pub(crate) index: usize,
    pub(crate) scheme: Scheme,
    pub(crate) photo: Option<Media>,
    /// Whether the picture is on the left or at the top.
    pub(crate) is_flipped: bool,
    pub(crate) is_right_to_left: bool,
    /// When its words begin to come in.
    pub(crate) start: f64,
}

/// A scene's elements from back to front, and how its words fared.
struct Draft {
    scheme: Scheme,
    elements: Vec<Json>,
    block: Block,
}

impl<'d> Stage<'d> {
    pub(crate) fn new(design: &'d Design<'d>, scene: &'d Scene, index: usize) -> Self {
        let is_right_to_left = words::is_right_to_left(&scene.texts().collect::<String>());
        // A chart needs the strong colours for itself.
        let is_quiet = |role: &Role| [Role::Ink, Role::Paper].contains(role);
        let grounds: Vec<_> =
            design.grounds.iter().copied().filter(|role| scene.data.is_empty() || is_quiet(role)).collect();
        Self {
            design,
            scene,
            index,
            scheme: design.palette.scheme(grounds[index % grounds.len()]),
            photo: design.photo(scene),
            // Scenery keeps its light away from where lines start.
            is_flipped: if design.style.bleeds && design.is_wide() {
                is_right_to_left
            } else {
                *design.turn("side", &[false, true], index)
            },
            is_right_to_left,
            start: if index == 0 { 0.0 } else { 0.25 },
        }
    }

    /// Sets the masthead and the words in a part of the canvas, over some elements.
    fn written(&self, mut elements: Vec<Json>, rect: Rect, seat: Seat, has_masthead: bool) -> Draft {
        let masthead = if has_masthead { self.masthead(rect, seat) } else { Json::Null };
        let rect = if masthead.is_null() { rect } else { rect - Insets::new(0.0, MASTHEAD, 0.0, 0.0) };
        elements.push(masthead);
        Draft { scheme: self.scheme, elements, block: self.block(rect, seat) }
    }

    pub(crate) fn backdrop(&self) -> Json {
        let elements = self.styled(&self.design.style.backdrop);
        if elements[0].is_null() {
            Json::Null
        } else {
            json!({ "type": "group", "name": "Texture", "allow": ["never-seen"], "elements": elements })
        }
    }

    fn seat(&self) -> Seat {
        *self.design.turn("seat", &[Seat::Bottom, Seat::Middle], self.index / 2)
    }

    /// A part of the canvas for a picture, and what it leaves for words.
    pub(crate) fn halves(&self, is_above: bool) -> (Rect, Rect) {
        let Design { canvas, safe, .. } = *self.design;
        let (x, y) = (|share: f64| (canvas.x1 * share).round(), |share: f64| (canvas.y1 * share).round());
        match (self.design.is_wide(), self.design.is_tall()) {
            (true, _) if self.is_flipped => (Rect { x1: x(0.44), ..canvas }, Rect { x0: x(0.44) + safe.x0, ..safe }),
            (true, _) => (Rect { x0: x(0.56), ..canvas }, Rect { x1: x(0.56) - GUTTER, ..safe }),
            (_, true) => (Rect { y0: y(0.56), ..canvas }, Rect { y1: y(0.56) - GUTTER, ..safe }),
            _ if is_above => (Rect { y1: y(0.42), ..canvas }, Rect { y0: y(0.42) + GUTTER, ..safe }),
            _ => (Rect { y0: y(0.58), ..canvas }, Rect { y1: y(0.58) - GUTTER, ..safe }),
        }
    }

    /// Ornament along the foot, and what it leaves for words. A tall canvas has room for a picture under the app's captions.
    pub(crate) fn foot(&self) -> (Json, Rect) {
        let Design { canvas, safe, style, .. } = *self.design;
        if self.design.is_tall() && !style.bleeds {
            let top = (safe.y1 + GUTTER).min(canvas.y1 * 0.7).round();
            return (self.panel(Rect { y0: top, ..canvas }), Rect { y1: top - GUTTER, ..safe });
        }
        let top = canvas.y1 - if self.design.is_tall() { 50.0 } else { STRIP };
        (self.art(&style.strip, Rect { y0: top, ..canvas }, self.index), Rect { y1: safe.y1.min(top - 4.0), ..safe })
    }

    /// The widest part of the safe area that is in the middle of the canvas.
    pub(crate) fn middle(&self) -> Rect {
        let Design { canvas, safe, .. } = *self.design;
        let margin = safe.x0.max(canvas.x1 - safe.x1).max(canvas.x1 * if self.design.is_wide() { 0.14 } else { 0.1 });
        Rect { x0: margin, x1: canvas.x1 - margin, y0: safe.y0.max(11.0), y1: (safe.y1 - 5.0).min(canvas.y1 - 13.0) }
    }

    /// The foot of the safe area, or its head if the photo's subject is low. Also says which.
    fn third(&self, height: f64, share: f64) -> (Rect, bool) {
        let (safe, is_tall) = (self.design.safe, self.design.is_tall());
        // At 9:16 the foot of the safe area is near the middle, where subjects are.
        let is_above = self.photo.as_ref().is_some_and(|photo| photo.focus[1] > if is_tall { 0.3 } else { 0.64 });
        let rect = if is_above { Rect { y1: safe.y0 + height, ..safe } } else { Rect { y0: safe.y1 - height, ..safe } };
        (if self.design.is_wide() { self.columns(rect, share)[0] } else { rect }, is_above)
    }

    /// Words over a picture that fills the frame, away from its subject.
    fn over_picture(&self, layout: Layout) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let stage = Self { scheme: self.design.palette.over_photo(SHADED), ..self.clone() };
        let picture = self.panel(canvas);
        if self.scene.texts().next().is_none() {
            return stage.written(vec![picture], safe, Seat::Bottom, false);
        }
        if layout != Layout::LowerThird {
            let (rect, seat) =
                if layout == Layout::Centered { (self.middle(), Seat::Center) } else { (safe, Seat::Bottom) };
            return stage.written(vec![picture, stage.scrim(Fade::Not, 0..3)], rect, seat, true);
        }
        if self.photo.is_none() && self.design.is_wide() {
            let scrim = stage.scrim(Fade::Towards(if self.is_right_to_left { 270 } else { 90 }, 0.42), 0..3);
            return stage.written(vec![picture, scrim], self.third(safe.height(), 0.62).0, Seat::Bottom, true);
        }
        let lines = self.scene.texts().count() as f64;
        let (rect, is_above) =
            self.third((22.0 + lines * 10.0).min(56.0) + if self.design.is_tall() { MASTHEAD } else { 0.0 }, 0.8);
        let mut draft = stage.written(vec![picture], rect, if is_above { Seat::Top } else { Seat::Bottom }, is_above);
        let reach =
            (draft.block.height - 3.0 + if is_above { rect.y0 + MASTHEAD } else { canvas.y1 - rect.y1 }) / canvas.y1;
        let thirds = ((reach * 3.0).ceil() as usize).clamp(1, 3);
        let (angle, thirds) = if is_above { (180, 0..thirds) } else { (0, 3 - thirds..3) };
        draft.elements.insert(1, stage.scrim(Fade::Towards(angle, reach), thirds));
        draft
    }

    pub(crate) fn card(&self, rect: Rect, direction: &str) -> Json {
        let enter = (self.index > 0).then(|| json!({ "preset": "wipe", "direction": direction, "duration": 0.35 }));
        let card = json!({ "type": "rect", "name": "Card", "fill": self.scheme.ground.paint(), "enter": enter });
        with(with(card, self.design.place(rect)), self.styled(&self.design.style.frame))
    }

    /// Words on a card, which leaves the photo as bright as it is.
    fn on_card(&self) -> Draft {
        const PADDING: f64 = 5.0;
        let lines = self.scene.texts().count() as f64;
        let (room, is_above) = self.third((24.0 + lines * 10.0).min(64.0), 0.56);
        // Beside the subject, where there is a choice.
        let is_beside = self.photo.as_ref().is_some_and(|photo| (photo.focus[0] < 0.42) != self.is_right_to_left);
        let x0 = if is_beside { self.design.safe.x0 + self.design.safe.x1 - room.x1 } else { room.x0 };
        let room = room.with_origin((x0, room.y0));
        let block = self.block(room.inset(-PADDING), if is_above { Seat::Top } else { Seat::Bottom });
        let height = block.height + PADDING * 2.0;
        let rect = if is_above { Rect { y1: room.y0 + height, ..room } } else { Rect { y0: room.y1 - height, ..room } };
        let card = self.card(rect, if is_above { "down" } else { "up" });
        Draft { scheme: self.scheme, elements: vec![self.panel(self.design.canvas), card], block }
    }

    fn draft(&self, layout: Layout) -> Draft {
        let (design, Design { canvas, safe, style, .. }) = (self.design, self.design);
        let (canvas, safe, backdrop) = (*canvas, *safe, self.backdrop());
        let is_scenery = self.photo.as_ref().map_or(style.bleeds && !design.is_tall(), |photo| !photo.is_clear);
        let (has_photo, has_words) = (self.photo.is_some(), self.scene.texts().next().is_some());
        match layout {
            Layout::Collage => {
                let (area, rect) = self.halves(self.is_flipped);
                let tiles = self.collage(area.inset(-3.0).intersect(canvas.inset(-5.0)));
                self.written([backdrop].into_iter().chain(tiles).collect(), rect, self.seat(), true)
            }
            Layout::LowerThird
                if is_scenery && !style.bleeds && has_words && *design.turn("card", &[true, false], self.index / 2) =>
            {
                self.on_card()
            }
            Layout::LowerThird if is_scenery => self.over_picture(layout),
            Layout::Centered | Layout::FullType if is_scenery && has_photo => self.over_picture(layout),
            Layout::Split if is_scenery && !has_photo => self.over_picture(Layout::LowerThird),
            Layout::Centered if !has_photo => {
                let halo = self.art(&style.halo, canvas, self.index);
                let crest = if design.is_tall() && !style.bleeds { self.crest() } else { Json::Null };
                self.written(vec![backdrop, halo, crest], self.middle(), Seat::Center, true)
            }
            // A night sky runs into the dark above it.
            _ if style.bleeds && design.is_tall() && !has_photo => {
                let art = with(self.panel(Rect { y0: canvas.y1 * 0.46, ..canvas }), json!({ "clip": null }));
                let seat = if layout == Layout::FullType { Seat::Middle } else { Seat::Center };
                self.written(vec![art, backdrop], Rect { y1: canvas.y1 * 0.51, ..self.middle() }, seat, true)
            }
            Layout::FullType if !has_photo || design.is_tall() => {
                let (foot, rect) = self.foot();
                self.written(
                    vec![backdrop, foot],
                    rect,
                    if self.scene.figure.is_empty() { self.seat() } else { Seat::Middle },
                    true,
                )
            }
            Layout::LowerThird if !design.is_tall() => {
                let edge = (canvas.y1 * 0.48).round();
                self.written(
                    vec![backdrop, self.panel(Rect { y1: edge, ..canvas })],
                    Rect { y0: edge + GUTTER, ..safe },
                    Seat::Bottom,
                    false,
                )
            }
            _ => {
                let (area, rect) = self.halves(self.is_flipped);
                self.written(vec![backdrop, self.panel(area)], rect, self.seat(), true)
            }
        }
    }

    /// A seal under words in the middle of a tall canvas.
    fn crest(&self) -> Json {
        let Design { canvas, safe, style, .. } = *self.design;
        let rect = Rect::from_center_size((canvas.x1 / 2.0, (safe.y1 + canvas.y1) / 2.0 - 5.0), (46.0, 46.0));
        with(self.art(&style.crest, rect, self.index), json!({ "clip": null }))
    }

    /// With nothing but words, for those that fit nowhere else.
    fn bare(&self) -> Draft {
        match self.photo {
            Some(_) => self.over_picture(Layout::FullType),
            None => self.written(vec![self.backdrop()], self.design.safe, Seat::Middle, true),
        }
    }

    fn charted(&self) -> Draft {
        let (design, safe) = (self.design, self.design.safe);
        let (foot, rect) = if design.is_tall() { self.foot() } else { (Json::Null, safe) };
        let masthead = self.masthead(rect, Seat::Top);
        let rect = if masthead.is_null() { rect } else { Rect { y0: rect.y0 + MASTHEAD + 1.0, ..rect } };
        let (block, plot) = if design.is_wide() {
            let parts = self.columns(rect, 0.38);
            (self.block(parts[0], Seat::Middle), parts[1])
        } else {
            let block = self.shortest(
                |share| Rect { y1: rect.y0 + rect.height() * share, ..rect },
                [0.26, 0.36, 0.46],
                Seat::Top,
            );
            let top = rect.y0 + block.height.max(0.0) + 5.0;
            (block, Rect { y0: top, ..rect })
        };
        Draft { scheme: self.scheme, elements: vec![self.backdrop(), foot, masthead, self.chart(plot)], block }
    }

    /// The scene as a group. Words that are cramped in a layout take one that has more room.
    pub(crate) fn group(&self, layout: Layout) -> Result<Json, String> {
        let draft = match self.scene.data.is_empty() {
            true => {
                let mut drafts = [layout, Layout::Split, Layout::FullType].into_iter().map(|layout| self.draft(layout));
                let roomiest = || Some(self.draft(Layout::FullType)).filter(|draft| draft.block.is_legible);
                drafts.find(|draft| draft.block.is_roomy).or_else(roomiest).unwrap_or_else(|| self.bare())
            }
            false => self.charted(),
        };
        if !draft.block.is_legible {
            return Err(format!(
                "`brief.scenes[{}]` says too much to be read at this size; make two scenes of it",
                self.index
            ));
        }
        let (ground, text) = (draft.scheme.ground.paint(), draft.scheme.text.paint());
        let keys = json!({ "type": "group", "id": format!("scene-{}", self.index + 1), "duration": self.design.duration(self.scene), "background": ground, "fill": text, "clip": true });
        Ok(holding(keys, draft.elements.into_iter().chain(draft.block.elements)))
    }
}
