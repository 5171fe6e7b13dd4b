//! Bars that stand, and bars in rows.

use document::Json;
use kurbo::{Point, Rect};
use serde_json::json;

use super::Note;
use crate::{brief::Datum, holding, layout::Stage, palette::Role, with};

impl Stage<'_> {
    /// Whether a value is the point of its chart: the largest, or over dates the end of a fall.
    fn is_lead(&self, datum: &Datum) -> bool {
        let data = &self.scene.data;
        let is_dated = data.iter().all(|datum| datum.label.contains(char::is_numeric));
        let falls = is_dated
            && self.scene.chart != Some(crate::brief::Chart::Rank)
            && data.is_sorted_by(|a, b| a.value > b.value);
        if falls { datum.value <= data[data.len() - 1].value } else { datum.value >= self.most() }
    }

    fn bar(&self, rect: Rect, paint: Json, index: usize, direction: &str) -> Json {
        let keys = json!({
            "type": "rect", "allow": ["never-seen"],
            "enter": { "preset": "wipe", "direction": direction, "delay": self.delay(index), "duration": 0.7 },
        });
        with(with(with(keys, self.styled(&self.design.style.bar)), paint), self.design.place(rect))
    }

    /// The paint of bars that are not the point, which must not outweigh the one that is.
    fn calm(&self) -> Json {
        let series = self.series();
        let weight =
            |role: Role| (self.design.palette.light(role) - self.design.palette.light(self.scheme.ground)).abs();
        let calm = series.iter().skip(1).find(|role| {
            weight(**role) < weight(series[0]) + if self.scheme.ground == Role::Ink { -0.1 } else { 0.25 }
        });
        json!({ "fill": calm.unwrap_or(&series[0]).paint(), "opacity": calm.is_none().then_some(0.4) })
    }

    pub(super) fn upright(&self, rect: Rect) -> Option<Vec<Json>> {
        const GAP: f64 = 1.8;
        let (data, base, series) = (&self.scene.data, self.baseline(), self.series());
        let pitch = (rect.width() + GAP) / data.len() as f64;
        let (label, value) =
            (self.label_size(pitch - GAP, 4.8), ((pitch - 2.5) / self.width_with(self.short_unit())).min(7.5));
        // The lead's value may spread over the bars beside it, if they and their own values stay below it.
        let lead = data.iter().rposition(|datum| self.is_lead(datum)).unwrap_or(0);
        let drop = |other: usize| (data[lead].value - data[other].value) / self.most() * (base - rect.y0 - 22.0);
        let mut beside = (0..data.len()).filter(|other| other.abs_diff(lead) == 1);
        let spreads = beside.all(|other| drop(other) > self.note_height([value, label]));
        let large = (if spreads { pitch * 1.9 } else { pitch - 1.0 } / self.value_width()).min(14.0);
        let value = value.min(large);
        let tallest = base - rect.y0 - self.note_height([large, label]);
        let (mut parts, mut taken) = (Vec::new(), Vec::new());
        for (index, datum) in data.iter().enumerate() {
            let place = if self.is_right_to_left { data.len() - 1 - index } else { index };
            let (x0, top) = (rect.x0 + place as f64 * pitch, base - tallest * datum.value / self.most());
            let is_lead = self.is_lead(datum);

            let bar = Rect::new(x0, top, x0 + pitch - GAP, base + if self.design.is_tall() { 6.0 } else { 0.0 });
            let (size, unit) = if index == lead { (large, self.unit()) } else { (value, self.short_unit()) };
            let half = self.width_with(unit) * size / 2.0;
            let shift = bar.center().x.min(rect.x1 - half).max(rect.x0 + half) - bar.center().x;
            let at = Point::new(bar.center().x, top);
            let (note, head) =
                self.note(&Note { datum, unit, at, clear: top, shift, sizes: [size, label], delay: self.delay(index) });
            taken.push(Rect::new(at.x + shift - half, head, at.x + shift + half, top));
            parts.push(self.bar(
                bar,
                if is_lead { json!({ "fill": series[0].paint() }) } else { self.calm() },
                index,
                "up",
            ));
            parts.extend(note);
            taken.push(Rect { y0: head, ..bar });
        }
        parts.extend([self.floor(rect), self.perch(rect, &taken)]);
        (label >= 2.9 && value >= 3.4).then_some(parts)
    }

    /// Labels lie on their bars if all of them fit there, and else above them.
    pub(super) fn rows(&self, rect: Rect, is_ranked: bool) -> Vec<Json> {
        let (design, mut data) = (self.design, self.scene.data.iter().collect::<Vec<_>>());
        if is_ranked {
            data.sort_by(|a, b| b.value.total_cmp(&a.value));
        }
        let pitch = (rect.height() / data.len() as f64).min(20.0);
        let top = if design.is_wide() { rect.center().y - pitch * data.len() as f64 / 2.0 } else { rect.y0 };
        let value = (pitch * 0.46).min(rect.width() * 0.32 / self.value_width());
        let spare = rect.width() - value * self.value_width();
        let label = self.label_size(spare - 12.0, (pitch * 0.38).min(5.6));
        let length = |datum: &Datum| rect.width() * datum.value / self.most();
        let needed =
            |datum: &Datum| (datum.label.chars().count() as f64 * 0.6 + 1.5) * label + value * self.value_width() + 7.0;
        let is_inside = data.iter().all(|datum| length(datum) >= needed(datum));
        let row = |(index, datum): (usize, &&Datum)| {
            let (y0, is_lead) = (top + index as f64 * pitch, datum.value >= self.most());
            let whole = Rect { y0, y1: y0 + pitch * 0.88, ..rect };
            let (bar, direction) = match self.is_right_to_left {
                true => (Rect { x0: whole.x1 - length(datum), ..whole }, "left"),
                false => (Rect { x1: whole.x0 + length(datum), ..whole }, "right"),
            };
            let edge = y0 + pitch * 0.53;
            let (bar, line) =
                if is_inside { (bar, bar) } else { (Rect { y0: edge, ..bar }, Rect { y1: edge, ..whole }) };
            let color = self.series()[0];
            let on = design.palette.scheme(color).text;
            let paint = match is_inside {
                _ if is_lead => json!({ "fill": color.paint() }),
                true => json!({ "fill": color.paint(), "opacity": 0.3, "shadow": null }),
                false => self.calm(),
            };
            // Equal values share a rank.
            let rank = data.iter().take_while(|other| other.value > datum.value).count() + 1;
            let rank = json!({ "text": rank.to_string(), "font_weight": 800 });
            let words = [
                is_ranked.then(|| with(self.caption(datum, label), rank)).into(),
                with(self.caption(datum, label), json!({ "grow": 1 })),
                self.value(datum, self.unit(), value, self.delay(index) + 0.3),
            ];
            let keys = json!({
                "gap": "2.2vmin", "padding": is_inside.then_some(json!([0, "2.5vmin"])), "fill": (is_lead && is_inside).then(|| on.paint()),
                "text_align": if self.is_right_to_left { "right" } else { "left" }, "enter": { "preset": "fade", "delay": self.delay(index) + 0.2 },
            });
            [self.bar(bar, paint, index, direction), holding(with(with(self.row(), keys), design.place(line)), words)]
        };
        let art = design.is_tall().then(|| self.hero_below(top + pitch * data.len() as f64 + 3.0));
        art.into_iter().chain(data.iter().enumerate().flat_map(row)).collect()
    }
}
