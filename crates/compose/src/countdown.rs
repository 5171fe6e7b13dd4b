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
            let stage = Stage { photo: None, is_flipped: false, ..Stage::new(self, scene, index as usize + 1) };
            let (mut art, rect) = match (self.style.bleeds, self.is_wide()) {
                (true, _) => (stage.art(&self.style.halo, self.canvas, 0), stage.middle()),
                (_, true) => (stage.panel(stage.halves(0.44).0), stage.halves(0.44).1),
                _ => stage.foot(),
            };
            // A second is too short for art to come in.
            still(&mut art);
            let rect =
                if self.is_wide() { rect } else { Rect { x0: stage.middle().x0, x1: stage.middle().x1, ..rect } };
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
            holding(keys, [stage.backdrop(), art, masthead, dial, kicker])
        };
        (0..from).map(number).collect()
    }
}
