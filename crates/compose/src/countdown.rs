//! Numbers that count down.

use document::Json;
use kurbo::Rect;
use serde_json::json;

use crate::{
    Design,
    brief::Scene,
    copy::{MASTHEAD, Seat},
    holding,
    layout::Stage,
    recipe::still,
    vmin, with,
};

impl Stage<'_> {
    /// A number in a ring that runs out over the whole count.
    fn dial(&self, rect: Rect, number: u32, from: u32) -> Json {
        let (side, color) = (rect.size().min_side(), self.scheme.shapes[0].0.paint());
        let ring = |keys| {
            with(
                json!({ "type": "ellipse", "inset": "1.5vmin", "stroke_linecap": if self.design.style.radius > 0.5 { "round" } else { "butt" } }),
                keys,
            )
        };
        let share = |number: u32| crate::rounded(1.0 - f64::from(number) / f64::from(from));
        let trim =
            json!({ "start": [{ "time": 0, "value": share(number) }, { "time": 1.05, "value": share(number - 1) }] });
        let digits = json!({
            "text": number.to_string(), "font_size": vmin(side * if from > 9 { 0.54 } else { 0.76 }), "line_height": 1, "anchor": "center",
            "letter_spacing": null, "text_wrap": "nowrap", "enter": { "preset": "zoom", "amount": 0.16, "duration": 0.4, "fade": false },
        });
        let parts = [
            ring(json!({ "stroke": self.scheme.text.paint(), "stroke_width": 2, "opacity": 0.5 })),
            ring(
                json!({ "stroke": color, "stroke_width": if self.design.style.rule || self.design.style.bleeds { "1vmin" } else { "3vmin" }, "trim": trim }),
            ),
            with(self.display(""), digits),
        ];
        holding(
            with(json!({ "type": "group" }), self.design.place(Rect::from_center_size(rect.center(), (side, side)))),
            parts,
        )
    }
}

impl Design<'_> {
    /// A second for each number, with a scene's kicker.
    pub(crate) fn count(&self, scene: &Scene) -> Vec<Json> {
        let from = self.request.brief.from.unwrap_or(5);
        let number = |index: u32| {
            let stage = Stage { photo: None, is_flipped: false, ..Stage::new(self, scene, index as usize + 1) };
            let (mut art, rect) = match (self.style.bleeds, self.is_wide()) {
                (true, _) => (stage.art(&self.style.halo, self.canvas, 0), stage.middle()),
                (_, true) => (stage.panel(stage.halves(false).0), stage.halves(false).1),
                _ => stage.foot(),
            };
            // A second is too short for art to come in.
            still(&mut art);
            let rect =
                if self.is_wide() { rect } else { Rect { x0: stage.middle().x0, x1: stage.middle().x1, ..rect } };
            let kicker = json!({ "anchor": "bottom", "font_size": "4.4vmin", "max_lines": 1, "text_align": "center", "width": vmin(rect.width()), "allow": ["too-fast"] });
            let kicker =
                (!scene.kicker.is_empty()).then(|| with(with(stage.label(&scene.kicker), kicker), self.place(rect)));
            let masthead = stage.masthead(rect, Seat::Center);
            let spare = |is_there: bool| if is_there { MASTHEAD } else { 0.0 };
            let dial = stage.dial(
                Rect { y0: rect.y0 + spare(!masthead.is_null()), y1: rect.y1 - spare(kicker.is_some()), ..rect },
                from - index,
                from,
            );
            let keys = json!({ "type": "group", "duration": 1, "transition": "cut", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint() });
            holding(keys, [stage.backdrop(), art, masthead, dial, kicker.into()])
        };
        (0..from).map(number).collect()
    }
}
