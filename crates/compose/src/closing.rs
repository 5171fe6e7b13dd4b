//! Scenes that gather all the subjects of a piece, to end on a call to action.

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

/// Places around words in the middle, for a tall, a wide and a square canvas: shares across and down, and a side.
const TALL: [[f64; 3]; 6] = [
    [0.5, 0.82, 58.0],
    [0.06, 0.72, 33.0],
    [0.95, 0.73, 35.0],
    [0.84, 0.045, 31.0],
    [0.15, 0.04, 29.0],
    [0.08, 0.96, 30.0],
];
const WIDE: [[f64; 3]; 6] = [
    [0.89, 0.74, 48.0],
    [0.1, 0.26, 44.0],
    [0.93, 0.17, 31.0],
    [0.08, 0.82, 33.0],
    [0.25, 0.99, 17.0],
    [0.76, 0.01, 17.0],
];
const SQUARE: [[f64; 3]; 5] =
    [[0.87, 0.9, 34.0], [0.11, 0.09, 28.0], [0.14, 0.91, 28.0], [0.9, 0.08, 26.0], [0.5, 0.97, 22.0]];

impl Stage<'_> {
    /// Words in the middle, among the piece's subjects.
    pub(crate) fn wreathed(&self) -> Draft {
        let (design, canvas, middle) = (self.design, self.design.canvas, self.middle());
        let halo = self.art(&design.style.halo, canvas, self.index);
        if design.style.bleeds {
            return self.written(vec![self.backdrop(), halo], middle, Seat::Center, true);
        }
        // The quiet styles set them in a row.
        if !design.style.stacks {
            let (cast, side) = (design.cast(self.index), if design.is_wide() { 30.0 } else { canvas.y1 * 0.27 });
            let (row, rect) = match design.is_tall() {
                true => (Rect { y0: middle.y1 + 2.0, y1: canvas.y1 - 9.0, ..middle }, middle),
                false => (
                    Rect { y0: 8.0, y1: 8.0 + side, ..middle },
                    Rect { y0: 12.0 + side, y1: design.safe.y1 - 9.0, ..middle },
                ),
            };
            let mut draft = self.written(
                vec![self.backdrop(), halo, self.heap(row, &cast[..cast.len().min(4)])],
                rect,
                Seat::Center,
                design.is_tall(),
            );
            let foot = Rect { y0: design.safe.y1 - 5.5, y1: design.safe.y1, ..middle };
            draft.elements.extend((!design.is_tall()).then(|| self.masthead(foot, Seat::Center)));
            return draft;
        }
        let (places, rect) = match design.is_wide() {
            true => (&WIDE[..], Rect { x0: canvas.x1 * 0.245, x1: canvas.x1 * 0.755, ..middle }),
            false if design.is_tall() => (&TALL[..], middle),
            false => (&SQUARE[..], Rect { y0: 14.0, y1: canvas.y1 * 0.9 - 16.0, ..middle }),
        };
        let place =
            |(name, [x, y, side]): (&'static str, &[f64; 3])| (name, Point::new(canvas.x1 * x, canvas.y1 * y), *side);
        let ring = self.tokens(design.cast(self.index).into_iter().cycle().zip(places).map(place));
        self.written(vec![self.backdrop(), halo, ring], rect, Seat::Center, true)
    }

    /// The call to action as a band across the frame, beside a heap of the piece's subjects.
    pub(crate) fn banded(&self) -> Draft {
        let (design, Design { canvas, safe, .. }) = (self.design, self.design);
        let (color, text) = self.scheme.shapes[0];
        let top = if design.is_tall() { safe.y1 - 16.0 } else { canvas.y1 - 21.0 };
        let band = Rect { y0: top, y1: if design.is_tall() { safe.y1 + 2.0 } else { canvas.y1 }, ..*canvas };
        let line = Rect { y0: top, y1: band.y1, ..*safe };
        let size = ((line.width() - 12.0) / (self.scene.button.chars().count() as f64 * 0.56)).min(8.0);
        let words = json!({ "type": "text", "text": words::literal(&self.scene.button), "font_size": vmin(size), "font_weight": 700, "letter_spacing": "-0.02em", "max_lines": 1, "max_width": vmin(line.width() - 10.0) });
        let arrow = json!({ "type": "image", "src": if self.is_right_to_left { "icon:arrow-left" } else { "icon:arrow-right" }, "height": "8vmin", "translate": { "expr": "[sin(t * 4) * vmin * 0.7, 0]" } });
        let keys = json!({ "justify": "space-between", "fill": text.paint(), "enter": { "preset": "rise", "by": "child", "delay": self.start + 0.4 } });
        let call = holding(with(with(self.row(), keys), design.place(line)), [words, arrow]);
        let plate =
            json!({ "type": "rect", "fill": color.paint(), "enter": { "preset": "wipe", "delay": self.start + 0.1 } });
        let above = Rect { y1: top - GUTTER, ..*safe };
        let mut cast = design.cast(self.index);
        cast.truncate(4);
        let (area, rect) = if design.is_wide() {
            let [words, art] = self.columns(above, 0.58);
            (art, words)
        } else if design.is_tall() {
            (Rect { y0: band.y1, ..*canvas }.inset(-3.0), above)
        } else {
            let side = (safe.width() / cast.len().max(3) as f64).min(top - 50.0);
            cast = cast.iter().copied().cycle().take(cast.len().max(3)).collect();
            (Rect { y0: top - side, y1: top + 0.6, ..*safe }, Rect { y1: top - side - 3.0, ..*safe })
        };
        let art =
            if cast.len() == 1 { self.hero(area.center(), area.size().min_side()) } else { self.heap(area, &cast) };
        let scene = Scene { button: String::new(), ..self.scene.clone() };
        let elements = vec![self.backdrop(), art, with(plate, design.place(band)), call];
        let mut draft = Stage { scene: &scene, ..self.clone() }.written(elements, rect, Seat::Middle, true);
        draft.block.is_roomy &= size > 3.4;
        draft
    }
}
