//! Parts of a whole, around the scene's subject.

use document::Json;
use kurbo::{Rect, Size};
use serde_json::json;

use crate::{brief::Datum, holding, layout::Stage, rounded, vmin, with, words::Setting};

impl Stage<'_> {
    /// The colour and the opacity of a part. The largest has the strongest colour, and when colours run out they grow faint.
    fn slice(&self, index: usize) -> Json {
        let (data, series) = (&self.scene.data, self.series());
        let lead = data.iter().position(|datum| datum.value >= self.most()).unwrap_or(0);
        let place = if index == lead { 0 } else { index + usize::from(index < lead) };
        let opacity = [1.0, 0.45, 0.2][(place / series.len()).min(2)];
        json!({ "fill": series[place % series.len()].paint(), "opacity": (opacity < 1.0).then_some(opacity) })
    }

    fn arcs(&self, rect: Rect) -> Vec<Json> {
        let (data, width) = (&self.scene.data, rect.width() * 0.19);
        // A lone value is a percentage.
        let total = data.iter().map(|datum| datum.value).sum::<f64>().max(if data.len() == 1 {
            100.0
        } else {
            f64::MIN_POSITIVE
        });
        let arc = |paint: Json, trim: Json| {
            let keys = json!({ "type": "ellipse", "stroke": paint["fill"], "opacity": paint["opacity"], "stroke_width": vmin(width), "stroke_linecap": "butt", "trim": trim });
            with(self.design.place(rect.inset(-width / 2.0)), keys)
        };
        let track = json!({ "fill": self.series()[0].paint(), "opacity": 0.22 });
        let (mut start, mut arcs) = (0.0, vec![(data.len() == 1).then(|| arc(track, Json::Null)).into()]);
        for (index, datum) in data.iter().enumerate().filter(|(_, datum)| datum.value > 0.0) {
            let (share, time) = (datum.value / total, |share: f64| rounded(self.delay(0) + share * 0.6));
            let gap = if data.len() > 1 { (share / 2.0).min(0.005) } else { 0.0 };
            let [from, to] = [start, start + share - gap].map(|at| rounded(at * 100.0) / 100.0);
            let end = match data.len() {
                // In step with its count.
                1 => {
                    json!([{ "time": time(0.0), "value": from, "easing": "ease-out-cubic" }, { "time": rounded(time(0.0) + 0.9), "value": to }])
                }
                _ => {
                    json!([{ "time": time(start), "value": from }, { "time": time(start + share) + 0.02, "value": to }])
                }
            };
            arcs.push(arc(self.slice(index), json!({ "start": from, "end": end })));
            start += share;
        }
        arcs
    }

    /// One value, large in the middle of its ring.
    fn gauge(&self, rect: Rect) -> Vec<Json> {
        let (datum, is_tall) = (&self.scene.data[0], self.design.is_tall());
        // On a tall canvas only its middle need be in the safe area.
        let side = if is_tall {
            (rect.height() * 1.36).min(rect.width())
        } else {
            (rect.height() + 3.0).min(rect.width() - 16.0)
        };
        let rect = if is_tall { Rect { y0: rect.y0 + 2.0, y1: rect.y0 + 2.0 + side, ..rect } } else { rect };
        let x = if self.scene.art.is_some() && !is_tall { rect.x1 - side / 2.0 } else { rect.center().x };
        let ring = Rect::from_center_size((x, rect.center().y), (side, side));
        let value = self.value(datum, self.unit(), (side * 0.55 / self.value_width()).min(side * 0.28), self.delay(0));
        let setting = Setting::new(&datum.label, Size::new(side * 0.46, side * 0.16), 0.56, 1.1, 4.8);
        let label =
            with(self.caption(datum, setting.size), json!({ "max_width": vmin(side * 0.48), "text_align": "center" }));
        let keys = with(json!({ "type": "stack", "justify": "center", "align": "center" }), self.design.place(ring));
        let small = (ring.x0 - rect.x0 + side * 0.06).min(40.0);
        let place = ((ring.x0 + side * 0.03 - small / 2.0, ring.y1 - small / 2.0).into(), small);
        let below = (self.design.canvas.y1 - ring.y1 - 6.0).min(40.0);
        let place = if is_tall { ((rect.center().x, ring.y1 + 2.0 + below / 2.0).into(), below) } else { place };
        let token = ((self.scene.art.is_some() || is_tall) && place.1 > 24.0).then(|| self.tokens([place])).into();
        self.arcs(ring).into_iter().chain([holding(keys, [value, label]), token]).collect()
    }

    /// Each value over its label, in the columns that make them largest. Nothing if they would be too small.
    fn legend(&self, rect: Rect) -> Option<Json> {
        let data = &self.scene.data;
        let key = if data.len() > 1 { 4.6 } else { 0.0 };
        let sizes = |columns: usize| {
            let cell = Size::new(
                rect.width() / columns as f64 - key - 2.0,
                rect.height() / data.len().div_ceil(columns) as f64,
            );
            let room = Size::new(cell.width, (cell.height * 0.36).clamp(3.4, 11.0));
            let label =
                data.iter().map(|datum| Setting::new(&datum.label, room, 0.56, 1.1, if key > 0.0 { 4.6 } else { 6.4 }));
            let label = label.map(|setting| setting.size).fold(f64::MAX, f64::min);
            let value = ((cell.height - room.height.min(label * 2.2) - 1.5) / 1.1)
                .min(cell.width / self.value_width().max(2.0));
            (columns, cell.width, label, value.min(if key > 0.0 { 12.0 } else { 30.0 }))
        };
        let fitting = (1..=data.len().min(3)).map(sizes).filter(|(.., label, value)| *label >= 2.8 && *value >= 3.6);
        let (columns, width, label, value) = fitting.max_by(|a, b| (a.2 * a.3).total_cmp(&(b.2 * b.3)))?;
        let entry = |(index, datum): (usize, &Datum)| {
            let swatch = json!({ "type": "rect", "width": "2.4vmin", "height": vmin(value + label), "border_radius": vmin(self.design.style.radius * 1.2) });
            let caption = with(self.caption(datum, label), json!({ "max_width": vmin(width) }));
            let words = json!({ "type": "stack", "align": self.side(crate::copy::Seat::Top) });
            let words = holding(words, [self.value(datum, self.unit(), value, self.delay(index)), caption]);
            holding(
                with(self.row(), json!({ "gap": "2.2vmin" })),
                [(key > 0.0).then(|| with(swatch, self.slice(index))).into(), words],
            )
        };
        let enter = json!({ "preset": "rise", "by": "child", "delay": self.delay(0), "stagger": 0.09 });
        let keys = with(json!({ "type": "stack", "columns": columns, "enter": enter }), self.design.place(rect));
        Some(holding(keys, data.iter().enumerate().map(entry)))
    }

    pub(super) fn ring(&self, rect: Rect) -> Option<Vec<Json>> {
        let (canvas, count) = (self.design.canvas, self.scene.data.len());
        if count == 1 && rect.height() > 46.0 {
            return Some(self.gauge(rect));
        }
        let beside = |share: f64| {
            let side = (rect.height() + 3.0).min(rect.width() * share);
            let [words, ring] = self.columns(rect, 1.0 - side / rect.width());
            let x = if self.is_right_to_left { rect.x0 + side / 2.0 - 2.0 } else { rect.x1 - side / 2.0 + 2.0 };
            let height = (count as f64 * 19.0).max(44.0).min(rect.height());
            (
                Rect::from_center_size((x, ring.center().y), (side, side)),
                Rect::from_center_size(words.center(), (words.width() + 1.0, height)),
            )
        };
        // On a tall canvas the words stay in the safe area, and the ring lies below them.
        let above = |height: f64| {
            let foot = (rect.y0 + height).min(rect.y1);
            let side = (canvas.y1 - foot - 11.0).min(84.0);
            (
                Rect::from_center_size((canvas.center().x, (foot + canvas.y1) / 2.0 - 2.0), (side, side)),
                Rect { y1: foot, ..rect },
            )
        };
        let places = if self.design.is_tall() { [34.0, 44.0, 70.0].map(above) } else { [0.66, 0.56, 0.44].map(beside) };
        let (ring, legend) = places.into_iter().find_map(|(ring, words)| Some((ring, self.legend(words)?)))?;
        (ring.width() > 20.0).then(|| {
            self.arcs(ring).into_iter().chain([self.tokens([(ring.center(), ring.width() * 0.45)]), legend]).collect()
        })
    }
}
