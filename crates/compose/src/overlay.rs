//! Words over a picture that fills the frame. They go where it is quiet, and it is darkened only if they need that.

use document::Json;
use kurbo::{Rect, Vec2};

use crate::{
    Design, Layout, Media, Recipe,
    copy::{MASTHEAD, Seat},
    layout::{Draft, Stage},
    tones::{Ground, LIT, SHADED, scrim},
};

/// Room for words at the head or the foot of a picture.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) room: Rect,
    pub(crate) is_above: bool,
    /// Whether it is on the side where lines end.
    pub(crate) is_late: bool,
}

impl Stage<'_> {
    pub(crate) fn corner(&self, height: f64, is_above: bool, is_late: bool) -> Corner {
        let (design, safe) = (self.design, self.design.safe);
        let rect = if is_above { Rect { y1: safe.y0 + height, ..safe } } else { Rect { y0: safe.y1 - height, ..safe } };
        let room = match design.is_wide() && !design.style.bleeds {
            true if is_late => self.columns(rect, 0.42)[1],
            true => self.columns(rect, 0.66)[0],
            false => rect,
        };
        Corner { room, is_above, is_late }
    }

    /// The words in a corner, and the room that they take.
    pub(crate) fn in_corner(&self, Corner { room, is_above, .. }: Corner) -> (Draft, Rect) {
        // With no tab to lie on, the name heads the words.
        let is_signed = self.photo.is_some() && self.signs() && !self.design.style.tape.is_object();
        let head = if is_signed && !self.masthead(room, Seat::Bottom).is_null() { MASTHEAD - 2.0 } else { 0.0 };
        let mut block =
            if is_above { self.block(room + Vec2::new(0.0, head), Seat::Top) } else { self.block(room, Seat::Bottom) };
        block.height += head;
        let x0 = if self.is_right_to_left { room.x1 - block.width } else { room.x0 };
        let y0 = if is_above { room.y0 } else { room.y1 - block.height };
        let taken = Rect::from_origin_size((x0, y0), (block.width, block.height));
        block.elements.extend((head > 0.0).then(|| self.masthead(Rect { y0, ..room }, Seat::Bottom)));
        (Draft { scheme: self.scheme, elements: Vec::new(), block }, taken)
    }

    /// The corner in which words spoil a photo least, what is behind them there, and the room that they take.
    fn quietest(&self, photo: &Media, layout: Layout) -> (Corner, Ground, Rect) {
        let (design, Design { canvas, safe, .. }) = (self.design, self.design);
        let texts = self.scene.texts().count() as f64 * 8.0;
        let height = match layout {
            Layout::FullType => safe.height() - MASTHEAD,
            _ if design.request.recipe == Recipe::Thumbnail => (canvas.y1 * 0.7).min(safe.height() - MASTHEAD),
            _ if self.scene.is_quote => canvas.y1 * 0.38,
            _ if design.style.bleeds => (18.0 + texts).min(60.0),
            _ => (canvas.y1 * 0.12 + 21.0 + texts).min(canvas.y1 * 0.1 + 50.0),
        };
        let judged = |(is_above, is_late): (bool, bool)| {
            let corner = self.corner(height, is_above, is_late);
            let taken = self.in_corner(corner).1;
            (corner, photo.behind(taken, canvas.size()), taken)
        };
        let cost = |(corner, ground, _): &(Corner, Ground, Rect)| {
            // At 9:16 the foot of the safe area is near the middle. Elsewhere words are at home at the foot, where lines start.
            let habit = f64::from(corner.is_above != design.is_tall()) * 0.04 + f64::from(corner.is_late) * 0.07;
            // What is bright and not plain is likely to be the point of the picture.
            ground.cost + habit + if ground.darkest < f64::from(LIT) { ground.mean * 0.8 } else { 0.0 }
        };
        let corners = [(false, false), (true, false), (false, true), (true, true)];
        let corners = corners.into_iter().take(if design.is_wide() { 4 } else { 2 }).map(judged);
        corners.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("there are corners")
    }

    /// Words over a style's own scenery, which is dark where they go.
    fn over_scenery(&self) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let picture = self.panel(canvas);
        if self.design.is_wide() {
            let shade = scrim(0.8, Some((if self.is_right_to_left { 270 } else { 90 }, 0.36)));
            return self.written(vec![picture, shade], self.columns(safe, 0.57)[0], Seat::Bottom, true);
        }
        let masthead = self.masthead(self.columns(safe, 0.52)[0], Seat::Bottom);
        let elements = vec![picture, scrim(0.8, Some((0, 0.38))), masthead];
        Draft { elements, ..self.in_corner(self.corner(canvas.y1 * 0.4, false, false)).0 }
    }

    pub(crate) fn over_picture(&self, layout: Layout) -> Draft {
        let (design, Design { canvas, safe, style, .. }) = (self.design, self.design);
        let on = |grey: f32| Self { scheme: design.palette.over_photo(grey), ..self.clone() };
        let Some(photo) = &self.photo else { return on(SHADED).over_scenery() };
        // Every second picture has the style's frame, if that is a leaning card.
        let is_card = style.frame["border_radius"].is_string() && style.tilt > 0.0;
        let is_framed = is_card && self.index % 2 == 1 && layout == Layout::LowerThird;
        let picture = if is_framed { self.mounted(photo, *canvas) } else { self.panel(*canvas) };
        if self.scene.texts().next().is_none() {
            return self.written(vec![picture], *safe, Seat::Bottom, false);
        }
        if layout == Layout::Centered {
            let shade = scrim(photo.behind(self.middle(), canvas.size()).lightest, None);
            return on(SHADED).written(vec![picture, shade], self.middle(), Seat::Center, true);
        }
        let (corner, ground, taken) = self.quietest(photo, layout);
        let is_busy = ground.lightest > f64::from(SHADED) + if style.tape.is_object() { 0.12 } else { 0.3 };
        let may_tape = !style.bleeds && self.scene.figure.is_empty() && self.scene.items.is_empty();
        let (draft, shade) = if is_framed && may_tape {
            (self.taped(Corner { room: corner.room.inset(-5.0), ..corner }), Json::Null)
        } else if ground.darkest >= f64::from(LIT) {
            (on(ground.darkest as f32).in_corner(corner).0, Json::Null)
        } else if is_busy && may_tape {
            (self.taped(corner), Json::Null)
        } else {
            let (angle, reach) = if corner.is_above { (180, taken.y1) } else { (0, canvas.y1 - taken.y0) };
            let mut draft = on(SHADED).in_corner(corner).0;
            // Left to choose, words would rather have a ground of their own than dull a bright picture.
            let is_asked_for = [self.scene.layout, design.request.layout] != [Layout::Auto; 2];
            draft.block.is_roomy &= ground.mean + ground.lightest / 2.0 < 0.92 || is_asked_for;
            (draft, scrim(ground.lightest, Some((angle, (reach - 5.0) / canvas.y1))))
        };
        let within = canvas.inset(if is_framed { -8.0 } else { 0.0 });
        let tab = (self.signs() && style.tape.is_object()).then(|| self.tab(!corner.is_above, within));
        Draft { elements: vec![picture, shade, tab.into()], ..draft }
    }

    /// A piece says whose it is as it opens and as it closes.
    pub(crate) fn signs(&self) -> bool {
        self.index == 0 || self.index + 1 == self.design.request.brief.scenes.len()
    }
}
