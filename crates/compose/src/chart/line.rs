//! A line over its area.

use document::Json;
use kurbo::{Point, Rect};
use serde_json::json;

use super::Note;
use crate::{layout::Stage, rounded, vmin, with};

/// The sizes of the value and the label at the point of the line, and at its other points.
const SIZES: [[f64; 2]; 2] = [[12.0, 4.0], [5.6, 4.0]];

impl Stage<'_> {
    pub(super) fn line(&self, rect: Rect) -> Vec<Json> {
        let (design, data, color) = (self.design, &self.scene.data, self.series()[0].paint());
        let (least, last) = (data.iter().map(|datum| datum.value).fold(0.0, f64::min), data.len() - 1);
        let large = [SIZES[0][0].min(rect.width() * 0.27 / self.value_width()), SIZES[0][1]];
        let plot = Rect { y0: rect.y0 + self.note_height(large) + 2.0, y1: self.baseline(), ..rect };
        let share =
            |index: usize| [index as f64 / last as f64, (self.most() - data[index].value) / (self.most() - least)];
        let at = |index: usize| {
            Point::new(plot.x0 + share(index)[0] * plot.width(), plot.y0 + share(index)[1] * plot.height())
        };
        let spot = |index: usize| share(index).map(|share| rounded(share * 100.0).to_string()).join(" ");
        let (d, zero) = (
            format!("M{}", (0..=last).map(spot).collect::<Vec<_>>().join("L")),
            rounded(100.0 * self.most() / (self.most() - least)),
        );
        let path = |d: String, preset: &str, keys: Json| {
            let enter =
                json!({ "preset": preset, "delay": self.delay(0), "duration": 0.9, "easing": "ease-in-out-sine" });
            with(
                with(json!({ "type": "path", "stretch": true, "d": d, "enter": enter, "allow": ["never-seen"] }), keys),
                design.place(plot),
            )
        };
        let seams: String = (1..last).filter(|_| last < 16).map(|index| format!("M{}V{zero}", spot(index))).collect();
        let mut parts = vec![
            path(format!("{d}V{zero}H0Z"), "wipe", json!({ "fill": color })),
            (!seams.is_empty())
                .then(|| {
                    path(seams, "wipe", json!({ "stroke": self.scheme.ground.paint(), "stroke_width": "0.35vmin" }))
                })
                .into(),
            path(
                d,
                "draw",
                json!({ "stroke_width": "1.1vmin", "stroke_linejoin": "round", "stroke_linecap": "round" }),
            ),
            self.floor(rect),
        ];
        let mut taken: Vec<_> = (0..last)
            .flat_map(|index| [0.0, 0.5, 1.0].map(|u| at(index).lerp(at(index + 1), u)))
            .map(|point| Rect::new(point.x - 3.0, point.y, point.x + 3.0, plot.y1))
            .collect();
        // The end is the point of a line that rises or falls all the way, and otherwise its peak is.
        let is_lowest = data.iter().all(|datum| datum.value >= data[last].value);
        let peak = data.iter().rposition(|datum| is_lowest || datum.value >= self.most()).unwrap_or(last);
        let dot = |index: usize, is_large: bool| {
            json!({
                "type": "ellipse", "x": vmin(at(index).x), "y": vmin(at(index).y), "anchor": "center", "width": if is_large { "4.4vmin" } else { "2.8vmin" },
                "fill": self.scheme.ground.paint(), "stroke": self.scheme.text.paint(), "stroke_width": "0.8vmin",
                "enter": { "preset": "pop", "delay": rounded(self.delay(0) + share(index)[0] * 0.7) },
            })
        };
        // Notes go, while there is room, to the peak, to the ends, and to what lies between.
        let (mut spans, mut noted) = (Vec::<(f64, f64)>::new(), Vec::new());
        for index in [peak, last, 0].into_iter().chain(1..last) {
            let point = at(index);
            let (sizes, unit) = if index == peak { (large, self.unit()) } else { (SIZES[1], self.short_unit()) };
            let width =
                (data[index].label.chars().count() as f64 * sizes[1] * 0.58).max(self.width_with(unit) * sizes[0]);
            let middle = point.x.min(rect.x1 - width / 2.0).max(rect.x0 + width / 2.0);
            let (x0, x1, shift) = (middle - width / 2.0, middle + width / 2.0, middle - point.x);
            if spans.iter().any(|span| x0 < span.1 + 2.0 && x1 > span.0 - 2.0) {
                continue;
            }
            spans.push((x0, x1));
            noted.push(index);
            // Above all of the line that it spans.
            let height = |x: f64| {
                let place = ((x - plot.x0) / plot.width() * last as f64).clamp(0.0, last as f64);
                let before = (place as usize).min(last - 1);
                at(before).lerp(at(before + 1), place - before as f64).y
            };
            let spanned = (0..=last).map(at).filter(|other| (x0..=x1).contains(&other.x)).map(|other| other.y);
            let clear = spanned.chain([height(x0), height(x1)]).fold(point.y, f64::min) - 1.6;
            let delay = rounded(self.delay(0) + share(index)[0] * 0.7);
            let (note, head) = self.note(&Note { datum: &data[index], unit, at: point, clear, shift, sizes, delay });
            parts.extend(note);
            parts.push(dot(index, index == peak));
            taken.push(Rect::new(x0, head, x1, plot.y1));
        }
        // Along a floor, the points with no value keep their labels, if all of them fit.
        if !design.is_tall() && self.label_size(plot.width() / last as f64 * 0.62, SIZES[1][1]) >= SIZES[1][1] {
            let label = |index: usize| {
                let keys =
                    json!({ "x": vmin(at(index).x), "y": vmin(plot.y1 + 2.4), "anchor": "top", "text_wrap": "nowrap" });
                with(self.caption(&data[index], SIZES[1][1]), keys)
            };
            parts.extend(
                (1..last).filter(|index| !noted.contains(index)).flat_map(|index| [label(index), dot(index, false)]),
            );
        }
        parts.push(self.perch(rect, &taken));
        parts
    }
}
