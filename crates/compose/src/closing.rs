//! Scenes that end on a call to action.

use kurbo::{Point, Rect};
use serde_json::json;

use crate::{
    Design,
    brief::Scene,
    copy::Seat,
    holding,
    layout::{Draft, GUTTER, Stage},
    vmin, with, words,
};

impl Stage<'_> {
    /// Words and the illustration on one axis, which leaves it this much of the height.
    fn stacked(&self, seen: f64) -> Draft {
        let (design, canvas, middle) = (self.design, self.design.canvas, self.middle());
        let halo = self.art(&design.style.halo, canvas, self.index);
        let top = if design.is_tall() { middle.y0 } else { design.safe.y0 };
        let rect = Rect { y0: top, y1: (canvas.y1 - seen - 3.0).min(middle.y1), ..middle };
        let mut draft = self.written(vec![self.backdrop(), halo], rect, Seat::Center, true);
        let room = canvas.y1 - rect.y1 - 8.0;
        let side = room.min(84.0);
        draft.elements.insert(2, self.hero(Point::new(canvas.center().x, rect.y1 + 3.0 + room / 2.0), side));
        draft
    }

    pub(crate) fn centered(&self) -> Draft {
        let (design, canvas) = (self.design, self.design.canvas);
        if design.style.bleeds {
            let halo = self.art(&design.style.halo, canvas, self.index);
            return self.written(vec![self.backdrop(), halo], self.middle(), Seat::Center, true);
        }
        let shares = if design.is_wide() { [0.4, 0.34, 0.28] } else { [0.46, 0.39, 0.32] };
        Self::worthiest(shares.map(|share| self.stacked(canvas.y1 * share)).into(), 0.55)
    }

    /// The call to action as a band across the frame.
    pub(crate) fn banded(&self) -> Draft {
        let (design, Design { canvas, safe, .. }) = (self.design, self.design);
        // Unlike the art beside it.
        let (color, text) =
            if design.is_tall() { self.scheme.shapes[0] } else { (self.scheme.text, self.scheme.ground) };
        let top = if design.is_tall() { safe.y1 - 22.0 } else { canvas.y1 - 19.0 };
        let band = Rect { y0: top, y1: if design.is_tall() { safe.y1 - 5.0 } else { canvas.y1 }, ..*canvas };
        let line = Rect { y0: top, y1: band.y1, ..*safe };
        let size = ((line.width() - 12.0) / (self.scene.button.chars().count() as f64 * 0.56)).min(8.0);
        let words = json!({ "type": "text", "text": words::literal(&self.scene.button), "font_size": vmin(size), "font_weight": 700, "letter_spacing": "-0.02em", "max_lines": 1, "max_width": vmin(line.width() - 10.0) });
        let arrow = json!({ "type": "image", "src": if self.is_right_to_left { "icon:arrow-left" } else { "icon:arrow-right" }, "height": "8vmin", "translate": { "expr": "[sin(t * 4) * vmin * 0.7, 0]" } });
        let keys = json!({ "justify": "space-between", "fill": text.paint(), "enter": { "preset": "rise", "by": "child", "delay": self.start + 0.4 } });
        let call = holding(with(with(self.row(), keys), design.place(line)), [words, arrow]);
        let plate =
            json!({ "type": "rect", "fill": color.paint(), "enter": { "preset": "wipe", "delay": self.start + 0.1 } });
        let slant = f64::from(design.style.tilt > 0.0 && design.is_tall());
        let scene = Scene { button: String::new(), ..self.scene.clone() };
        let rest = Stage { scene: &scene, ..self.clone() };
        let mut draft = if design.is_tall() {
            let hero = self.hero_below(band.y1 + 2.0);
            rest.written(vec![self.backdrop(), hero], Rect { y1: top - GUTTER, ..*safe }, Seat::Middle, true)
        } else if design.is_wide() {
            rest.beside_art(70.0, top)
        } else {
            Self::worthiest([56.0, 48.0, 41.0, 30.0].map(|seen| rest.cornered(top - seen, top, false)).into(), 0.55)
        };
        draft.elements.extend([
            with(
                plate,
                with(
                    design.place(band.inflate(slant * 3.0, slant * 0.8)),
                    json!({ "rotation": (slant > 0.0).then_some(-slant * 1.6) }),
                ),
            ),
            call,
        ]);
        draft.block.is_roomy &= size > 3.4;
        draft
    }
}
