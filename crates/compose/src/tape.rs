//! Grounds of their own for words on a busy picture: strips, cards and tabs.

use document::Json;
use kurbo::Rect;
use serde_json::json;

use crate::{
    copy::Seat,
    layout::{Draft, Stage},
    overlay::Corner,
    palette::Scheme,
    vmin, with,
};

/// The space around words on a card.
const CARD: f64 = 5.0;

/// Puts strips behind every text that has no ground of its own.
fn tape(json: &mut Json, strips: &Json) {
    if json["type"] == "text" && json["background"].is_null() && json["stroke"].is_null() {
        json["line_background"] = strips.clone();
    }
    json.get_mut("elements").and_then(Json::as_array_mut).into_iter().flatten().for_each(|part| tape(part, strips));
}

impl Stage<'_> {
    /// The name on a tab at the head or the foot of a picture.
    pub(crate) fn tab(&self, is_above: bool, picture: Rect) -> Json {
        let safe = self.design.safe.intersect(picture.inset(-4.0));
        let rect = if is_above { safe } else { Rect { y0: safe.y1 - 8.0, ..safe } };
        let scheme = self.tape_scheme();
        let mut masthead = Self { scheme, ..self.clone() }.masthead(rect, Seat::Bottom);
        let keys = json!({ "align_self": self.side(Seat::Top), "background": scheme.ground.paint(), "fill": scheme.text.paint(), "padding": "1.1vmin 2vmin", "border_radius": vmin(self.design.style.radius * 4.0) });
        if let Some(row) = masthead.pointer_mut("/elements/0") {
            *row = with(row.take(), keys);
        }
        masthead
    }

    /// The colours of strips: the style's choice, or else the scene's.
    fn tape_scheme(&self) -> Scheme {
        let own = serde_json::from_value(self.design.style.tape["fill"].clone());
        own.map_or(self.scheme, |role| self.design.palette.scheme(role))
    }

    fn carded(&self, corner: Corner) -> Draft {
        let (canvas, corner) = (self.design.canvas, Corner { room: corner.room.inflate(0.0, -CARD / 2.0), ..corner });
        let (mut draft, taken) = self.in_corner(corner);
        let mut card = taken.inflate(CARD, CARD);
        // It comes in from the edge where lines start, and one that nearly crosses the canvas crosses it.
        if !corner.is_late {
            card = card.union_pt((if self.is_right_to_left { canvas.x1 } else { 0.0 }, card.y0));
        }
        if card.width() > canvas.x1 - 9.0 {
            card = Rect { x0: 0.0, x1: canvas.x1, ..card };
        }
        let keys = json!({ "type": "rect", "name": "Card", "fill": self.scheme.ground.paint(), "enter": { "preset": "wipe", "duration": 0.4 } });
        draft.block.elements.insert(0, with(keys, self.design.place(card)));
        draft
    }

    /// Words on the style's strips, or else on a card.
    pub(crate) fn taped(&self, corner: Corner) -> Draft {
        if !self.design.style.tape.is_object() {
            return self.carded(corner);
        }
        let scheme = self.tape_scheme();
        let (mut draft, _) = Self { is_taped: true, scheme, ..self.clone() }.in_corner(corner);
        let strips = with(self.design.style.tape.clone(), json!({ "fill": scheme.ground.paint() }));
        for column in &mut draft.block.elements {
            column["fill"] = scheme.text.paint().into();
            tape(column, &strips);
        }
        Draft { scheme: self.scheme, ..draft }
    }
}
