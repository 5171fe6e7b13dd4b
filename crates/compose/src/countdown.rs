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

/// The most illustrations beside a number.
const MOST_SHOWN: u32 = 12;

impl Stage<'_> {
    fn dial(&self, rect: Rect, number: u32, from: u32) -> Json {
        let side = rect.size().min_side();
        let names = vec![
            ("number", number.to_string()),
            ("from", from.to_string()),
            ("fit", if from > 9 { "0.7" } else { "1" }.into()),
        ];
        let mut dial =
            self.art_with(&self.design.style.dial, Rect::from_center_size(rect.center(), (side, side)), 0, names);
        let keys = json!({
            "text": number.to_string(), "line_height": 1, "anchor": "center", "letter_spacing": null, "text_wrap": "nowrap",
            "enter": { "preset": "zoom", "amount": 0.1, "duration": 0.4, "fade": false },
        });
        if let Some(digits) = dial["elements"].as_array_mut().and_then(|parts| parts.last_mut()) {
            *digits = with(with(self.display(""), keys), digits.take());
        }
        with(dial, json!({ "name": "Number", "clip": null }))
    }
}

impl Design<'_> {
    /// A second for each number, with a scene's kicker.
    pub(crate) fn count(&self, scene: &Scene) -> Vec<Json> {
        let from = self.request.brief.from.unwrap_or(5);
        let number = |index: u32| {
            let stage = Stage {
                photo: None,
                is_flipped: false,
                subject: self.subjects[0],
                start: 0.0,
                ..Stage::new(self, scene, index as usize + 1)
            };
            let (canvas, middle) = (self.canvas, stage.middle());
            let (area, rect) = if self.is_wide() {
                let [rect, area] = stage.columns(self.safe, 0.48);
                (area.inflate(4.0, 2.0), rect)
            } else {
                let foot = (canvas.y1 * if self.is_tall() { 0.62 } else { 0.76 }).min(self.safe.y1);
                (
                    Rect { y0: foot + 2.0, ..canvas }.inflate(-5.0, -2.5) - kurbo::Vec2::new(0.0, 1.5),
                    Rect { y0: self.safe.y0, y1: foot, ..middle },
                )
            };
            // There are as many of the subject as there are seconds left.
            let (left, rect) = ((from - index).min(MOST_SHOWN), if self.style.bleeds { middle } else { rect });
            let mut halo = stage.art(&self.style.halo, canvas, 0);
            let mut art = if self.style.bleeds { Json::Null } else { stage.heap(area, left as usize) };
            // A second is too short for art to come in.
            [&mut halo, &mut art].into_iter().for_each(still);
            // Only a tall canvas has room for both a name and a kicker.
            let masthead =
                if self.is_tall() || scene.kicker.is_empty() { stage.masthead(rect, Seat::Center) } else { Json::Null };
            let below = |rect: Rect, above: &Json| Rect {
                y0: rect.y0 + if above.is_null() { 0.0 } else { MASTHEAD - 1.0 },
                ..rect
            };
            let rect = below(rect, &masthead);
            let keys = json!({ "anchor": "top", "font_size": "5vmin", "max_lines": 1, "text_align": "center", "width": vmin(rect.width()), "allow": ["too-fast"] });
            let kicker: Json = (!scene.kicker.is_empty())
                .then(|| with(with(stage.label(&scene.kicker), keys), self.place(rect)))
                .into();
            let dial = stage.dial(below(rect, &kicker), from - index, from);
            let keys = json!({ "type": "group", "duration": 1, "transition": "cut", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint() });
            holding(keys, [stage.backdrop(), halo, masthead, dial, art, kicker])
        };
        (0..from).map(number).collect()
    }
}
