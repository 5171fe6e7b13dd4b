//! Words over a picture that fills the frame.

use kurbo::Rect;
use serde_json::json;

use crate::{
    Design, Layout,
    copy::{MASTHEAD, Seat},
    layout::{Draft, Stage},
    picture::{Fade, SHADED},
    vmin, with,
};

impl Stage<'_> {
    /// The foot of the safe area, or its head if the photo's subject is low. Also says which.
    fn third(&self, height: f64, share: f64) -> (Rect, bool) {
        let (safe, is_tall) = (self.design.safe, self.design.is_tall());
        // At 9:16 the foot of the safe area is near the middle, where subjects are.
        let is_above = self.photo.as_ref().is_some_and(|photo| photo.focus[1] > if is_tall { 0.3 } else { 0.54 });
        let rect = if is_above { Rect { y1: safe.y0 + height, ..safe } } else { Rect { y0: safe.y1 - height, ..safe } };
        (if self.design.is_wide() { self.columns(rect, share)[0] } else { rect }, is_above)
    }

    /// Words over a picture that fills the frame, away from its subject.
    pub(crate) fn over_picture(&self, layout: Layout) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let stage = Self { scheme: self.design.palette.over_photo(SHADED), ..self.clone() };
        let picture = self.panel(canvas);
        if self.scene.texts().next().is_none() {
            return stage.written(vec![picture], safe, Seat::Bottom, false);
        }
        if layout == Layout::Centered {
            return stage.written(vec![picture, stage.scrim(Fade::Not, 0..3)], self.middle(), Seat::Center, true);
        }
        if self.photo.is_none() && self.design.is_wide() {
            let scrim = stage.scrim(Fade::Towards(if self.is_right_to_left { 270 } else { 90 }, 0.42), 0..3);
            return stage.written(vec![picture, scrim], self.third(safe.height(), 0.62).0, Seat::Bottom, true);
        }
        let lines = self.scene.texts().count() as f64;
        let (rect, is_above) = match layout {
            Layout::FullType => (Rect { y0: safe.y0 + MASTHEAD, ..safe }, false),
            _ => self.third((26.0 + lines * 10.0).min(60.0) + if self.design.is_tall() { MASTHEAD } else { 0.0 }, 0.8),
        };
        let mut draft = stage.written(vec![picture], rect, if is_above { Seat::Top } else { Seat::Bottom }, is_above);
        let mut edge = if is_above { rect.y0 + MASTHEAD + draft.block.height } else { rect.y1 - draft.block.height };
        // A piece says whose it is as it opens and as it closes.
        let masthead = stage.masthead(Rect { y0: edge - MASTHEAD + 1.5, ..rect }, Seat::Bottom);
        if !is_above && !masthead.is_null() && self.signs() {
            edge -= MASTHEAD - 1.5;
            draft.elements.push(masthead);
        }
        let reach = (if is_above { edge } else { canvas.y1 - edge } - 4.0) / canvas.y1;
        let thirds = ((reach * 3.0).ceil() as usize).clamp(1, 3);
        let (angle, thirds) = if is_above { (180, 0..thirds) } else { (0, 3 - thirds..3) };
        draft.elements.insert(1, stage.scrim(Fade::Towards(angle, reach), thirds));
        draft
    }

    pub(crate) fn signs(&self) -> bool {
        self.index == 0 || self.index + 1 == self.design.request.brief.scenes.len()
    }

    /// Words on a card of their own size, at the head of some room.
    pub(crate) fn carded(&self, room: Rect) -> Draft {
        const PADDING: f64 = 4.5;
        let has_masthead = !self.masthead(room, Seat::Top).is_null();
        let head = if has_masthead { MASTHEAD - 2.0 } else { 0.0 };
        let block = self.block(Rect { y0: room.y0 + head, ..room }.inset(-PADDING), Seat::Top);
        let name = if has_masthead { self.design.request.brief.name.chars().count() as f64 * 3.0 + 16.0 } else { 0.0 };
        let size =
            ((block.width.max(name) + PADDING * 2.0 + 1.0).min(room.width()), block.height + head + PADDING * 2.0);
        let rect =
            Rect::from_origin_size((if self.is_right_to_left { room.x1 - size.0 } else { room.x0 }, room.y0), size);
        let card = json!({ "type": "rect", "name": "Card", "fill": self.scheme.ground.paint(), "border_radius": vmin(self.design.style.radius * 5.0) });
        let elements = vec![with(card, self.design.place(rect)), self.masthead(rect.inset(-PADDING), Seat::Top)];
        Draft { scheme: self.scheme, elements, block }
    }
}
