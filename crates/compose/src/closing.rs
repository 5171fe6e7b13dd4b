//! Scenes that end on a call to action.

use document::Json;
use kurbo::Rect;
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
    /// Art beside or below a band, and what they leave for words.
    fn around(&self, top: f64, bottom: f64) -> (Json, Rect) {
        let (design, stage) = (self.design, Stage { is_flipped: self.is_right_to_left, ..self.clone() });
        let (area, rect) =
            if design.is_wide() { stage.halves(0.36) } else { (Rect { y0: bottom, ..design.canvas }, design.safe) };
        let art = match design.is_wide() {
            true => stage.panel(Rect { y1: top, ..area }),
            false if design.is_tall() => stage.panel(area),
            false => self.wash(),
        };
        (art, Rect { y1: top - GUTTER - 1.0, ..rect })
    }

    /// The call to action as a band across the frame.
    pub(crate) fn banded(&self) -> Draft {
        let (design, Design { canvas, safe, .. }) = (self.design, self.design);
        let has_art = design.is_tall() || design.is_wide();
        let (color, text) = if has_art { (self.scheme.text, self.scheme.ground) } else { self.scheme.shapes[0] };
        let top = if design.is_tall() { safe.y1 - 15.0 } else { canvas.y1 - 24.0 };
        let band = Rect { y0: top, y1: if design.is_tall() { safe.y1 + 2.0 } else { canvas.y1 }, ..*canvas };
        let line = Rect { y0: top, y1: band.y1, ..*safe };
        let size = ((line.width() - 12.0) / (self.scene.button.chars().count() as f64 * 0.56)).min(9.0);
        let words = json!({ "type": "text", "text": words::literal(&self.scene.button), "font_size": vmin(size), "font_weight": 700, "letter_spacing": "-0.02em", "max_lines": 1, "max_width": vmin(line.width() - 10.0) });
        let arrow = json!({ "type": "image", "src": if self.is_right_to_left { "icon:arrow-left" } else { "icon:arrow-right" }, "height": "8vmin", "translate": { "expr": "[sin(t * 4) * vmin * 0.7, 0]" } });
        let keys = json!({ "justify": "space-between", "fill": text.paint(), "enter": { "preset": "rise", "by": "child", "delay": self.start + 0.6 } });
        let call = holding(with(with(self.row(), keys), design.place(line)), [words, arrow]);
        let plate = with(
            json!({ "type": "rect", "fill": color.paint(), "enter": { "preset": "wipe", "delay": self.start + 0.2 } }),
            design.place(band),
        );
        let (art, rect) = self.around(top, band.y1);
        let scene = Scene { button: String::new(), ..self.scene.clone() };
        let rest = Stage { scene: &scene, ..self.clone() };
        let mut draft = rest.written(vec![self.backdrop(), art, plate, call], rect, Seat::Bottom, true);
        draft.block.is_roomy &= size > 3.4;
        if has_art { draft } else { rest.sealed(draft, rect, false) }
    }
}
