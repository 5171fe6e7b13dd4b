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
    words::{literal, plain},
};

/// The most illustrations beside a number.
const MOST_SHOWN: u32 = 12;

impl Stage<'_> {
    fn dial(&self, rect: Rect, number: u32, from: u32) -> Json {
        let side = rect.size().min_side();
        let rect = if self.design.is_bare_count() { rect } else { Rect::from_center_size(rect.center(), (side, side)) };
        let names = vec![
            ("number", number.to_string()),
            ("from", from.to_string()),
            ("fit", if from > 9 { "0.7" } else { "1" }.into()),
        ];
        let mut dial = self.art_with(&self.design.style.dial, rect, 0, names);
        let keys = json!({
            "text": number.to_string(), "line_height": 0.8, "anchor": "center", "letter_spacing": null, "text_wrap": "nowrap",
            "enter": { "preset": "zoom", "amount": 0.1, "duration": 0.4, "fade": false },
        });
        if let Some(digits) = dial["elements"].as_array_mut().and_then(|parts| parts.last_mut()) {
            *digits = with(with(self.display(""), keys), digits.take());
        }
        with(dial, json!({ "name": "Number", "clip": null }))
    }
}

impl Design<'_> {
    /// Whether its numbers stand alone, as on a poster, and not on a dial.
    fn is_bare_count(&self) -> bool {
        self.style.dial.iter().all(|parts| parts[1].is_null())
    }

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
            let is_beside = !self.style.bleeds && (self.is_wide() || !self.is_tall() && self.is_bare_count());
            let rect = if is_beside { self.safe } else { Rect { y0: self.safe.y0, ..middle } };
            let (seat, align) = if is_beside { (Seat::Bottom, "start") } else { (Seat::Center, "center") };
            // One label heads it: the kicker, or else the name.
            let size =
                (rect.width() / (scene.kicker.chars().count() as f64 * self.face.advance * 1.12)).clamp(3.0, 10.0);
            let keys = json!({
                "text": literal(&plain(&scene.kicker)), "anchor": "top", "font_size": vmin(size), "line_height": 1.1, "max_lines": 1,
                "text_align": align, "width": vmin(rect.width()), "allow": ["too-fast"],
            });
            let label = match scene.kicker.is_empty() {
                true => stage.masthead(rect, seat),
                false => with(with(stage.plain_display(&scene.kicker), keys), self.place(rect)),
            };
            let rect = Rect { y0: rect.y0 + if label.is_null() { 0.0 } else { MASTHEAD + 3.0 }, ..rect };
            let (rect, area) = if is_beside {
                // They change sides on each beat.
                let halves = stage.columns(rect, 0.5).map(|half| half.inflate(1.5, 0.0));
                (halves[index as usize % 2], halves[1 - index as usize % 2].inflate(2.0, 2.0))
            } else {
                let foot = (canvas.y1
                    * if self.is_tall() {
                        0.62
                    } else if self.style.bleeds {
                        0.84
                    } else {
                        0.76
                    })
                .min(self.safe.y1);
                (Rect { y1: foot, ..rect }, Rect::new(5.0, foot + 3.0, canvas.x1 - 5.0, canvas.y1 - 4.0))
            };
            // There are as many of the subject as there are seconds left.
            let left = (from - index).min(MOST_SHOWN) as usize;
            let mut halo = stage.art(&self.style.halo, canvas, 0);
            let mut art = if self.style.bleeds { Json::Null } else { stage.heap(area, left) };
            // A second is too short for art to come in.
            [&mut halo, &mut art].into_iter().for_each(still);
            let dial = stage.dial(rect, from - index, from);
            let keys = json!({ "type": "group", "duration": 1, "transition": "cut", "background": stage.scheme.ground.paint(), "fill": stage.scheme.text.paint() });
            holding(keys, [stage.backdrop(), halo, art, dial, label])
        };
        (0..from).map(number).collect()
    }
}
