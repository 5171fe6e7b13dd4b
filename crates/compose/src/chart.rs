//! Charts. Lengths start from zero, and every value is written out.

use document::Json;
use kurbo::{Rect, Size};
use serde_json::json;

use crate::{
    brief::{Chart, Datum},
    copy::SMALLEST,
    holding,
    layout::Stage,
    rounded, vmin, with,
    words::{Setting, literal},
};

fn percent(share: f64) -> String {
    format!("{}%", rounded(share * 100.0))
}

impl Stage<'_> {
    fn color(&self) -> String {
        if self.scheme.stress == self.scheme.text { self.scheme.shapes[0].0 } else { self.scheme.stress }.paint()
    }

    fn most(&self) -> f64 {
        self.scene.data.iter().map(|datum| datum.value).fold(f64::MIN_POSITIVE, f64::max)
    }

    /// As many decimal places as any value needs, up to four.
    fn places(&self) -> usize {
        let places = |datum: &Datum| datum.value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
        self.scene.data.iter().map(places).max().unwrap_or(0).min(4)
    }

    /// About the width of the longest value, in font sizes.
    fn value_width(&self) -> f64 {
        let digits = self.scene.data.iter().map(|datum| format!("{:.0}", datum.value).len()).max().unwrap_or(1);
        let marks = self.scene.prefix.chars().count() + self.scene.unit.chars().count() + self.places();
        (digits + marks) as f64 * (self.design.face.advance + 0.06).max(0.66) + (digits / 3 + 1) as f64 * 0.25
    }

    fn delay(&self, index: usize) -> f64 {
        rounded(self.start + 0.25 + index as f64 * 0.09)
    }

    fn value(&self, datum: &Datum, size: f64, delay: f64) -> Json {
        let (prefix, unit) = (literal(&self.scene.prefix), literal(&self.scene.unit));
        let is_share =
            self.scene.chart == Some(Chart::Ring) && self.scene.data.len() == 1 && prefix.is_empty() && unit.is_empty();
        let unit = if is_share { "%".into() } else { unit };
        let text = format!("{prefix}{{{{number({}, {})}}}}{unit}", datum.value, self.places());
        let enter =
            json!([{ "preset": "fade", "delay": delay }, { "preset": "count", "delay": delay, "duration": 0.9 }]);
        let keys = json!({ "text": text, "font_size": vmin(size.max(SMALLEST)), "line_height": 1.1, "text_wrap": "nowrap", "enter": enter });
        // Display faces clog when they are small.
        let face = if size < 6.0 { json!({ "type": "text", "font_weight": 700 }) } else { self.plain_display("") };
        with(with(face, keys), json!({ "text_transform": null }))
    }

    fn caption(&self, datum: &Datum, size: f64) -> Json {
        json!({ "type": "text", "text": literal(&datum.label), "font_size": vmin(size.max(SMALLEST)), "font_weight": 500, "line_height": 1.1 })
    }

    /// The size at which every label fits on a line.
    fn label_size(&self, width: f64, most: f64) -> f64 {
        let size = |datum: &Datum| {
            Setting::new(&datum.label.replace([' ', '-'], "_"), Size::new(width, most), 0.58, 1.0, most).size
        };
        self.scene.data.iter().map(size).fold(most, f64::min)
    }

    /// A bar, in full colour if it is the point.
    fn bar(&self, datum: &Datum, index: usize, direction: &str) -> Json {
        // Over dates, a fall is told by where it ends.
        let (data, is_upright) = (&self.scene.data, direction == "up");
        let falls = is_upright
            && data.iter().all(|datum| datum.label.contains(char::is_numeric))
            && data.is_sorted_by(|a, b| a.value > b.value);
        let is_lead = if falls { index + 1 == data.len() } else { datum.value >= self.most() };
        let keys = json!({
            "fill": is_lead.then(|| self.color()), "opacity": (!is_lead).then_some(0.2),
            "border_radius": vmin(self.design.style.radius * 2.4),
            "enter": { "preset": "wipe", "direction": direction, "delay": self.delay(index), "duration": 0.9 },
            "allow": (datum.value < self.most() * 0.02).then_some(["never-seen"]),
        });
        with(json!({ "type": "rect" }), keys)
    }

    fn upright(&self, size: Size) -> Option<Json> {
        let data = &self.scene.data;
        let width = (size.width + 2.0) / data.len() as f64 - 2.0;
        let (label, value) = (self.label_size(width, 4.8), (width / self.value_width()).min(8.5));
        let tallest = size.height - label * 1.2 - value * 1.15 - 3.0;
        let column = |(index, datum): (usize, &Datum)| {
            let bar = with(
                self.bar(datum, index, "up"),
                json!({ "height": vmin(tallest * datum.value / self.most()), "width": "100%" }),
            );
            let keys =
                json!({ "type": "stack", "width": vmin(width), "justify": "end", "align": "center", "gap": "1.2vmin" });
            holding(keys, [self.value(datum, value, self.delay(index)), bar, self.caption(datum, label)])
        };
        let keys = with(self.row(), json!({ "align": "end", "justify": "space-between" }));
        (label >= 2.9 && value >= 3.2).then(|| holding(keys, data.iter().enumerate().map(column)))
    }

    fn rows(&self, size: Size, is_ranked: bool) -> Json {
        let mut data: Vec<_> = self.scene.data.iter().collect();
        if is_ranked {
            data.sort_by(|a, b| b.value.total_cmp(&a.value));
        }
        let pitch = (size.height / data.len() as f64).min(17.0);
        let value = (pitch * 0.42).min(size.width * 0.3 / self.value_width());
        let label = self.label_size(size.width - value * self.value_width() - 8.0, (pitch * 0.38).min(5.2));
        let row = |(index, datum): (usize, &&Datum)| {
            // Equal values share a rank.
            let rank = data.iter().take_while(|other| other.value > datum.value).count() + 1;
            let rank = is_ranked.then(|| with(self.label(&rank.to_string()), json!({ "font_size": vmin(label.max(SMALLEST)), "line_height": 1.1, "fill": self.scheme.mark.paint() })));
            let words = [
                rank.into(),
                with(self.caption(datum, label), json!({ "grow": 1 })),
                self.value(datum, value, self.delay(index)),
            ];
            let keys = json!({ "width": percent(datum.value / self.most()), "height": vmin(pitch * 0.32), "align_self": self.is_right_to_left.then_some("end") });
            let bar = with(self.bar(datum, index, if self.is_right_to_left { "left" } else { "right" }), keys);
            let line = with(
                self.row(),
                json!({ "gap": "2vmin", "align": "baseline", "text_align": if self.is_right_to_left { "right" } else { "left" } }),
            );
            holding(
                json!({ "type": "stack", "height": vmin(pitch), "justify": "center", "gap": vmin(pitch * 0.05) }),
                [holding(line, words), bar],
            )
        };
        let enter = json!({ "preset": "fade", "by": "child", "delay": self.delay(0), "stagger": 0.09 });
        holding(json!({ "type": "stack", "justify": "center", "enter": enter }), data.iter().enumerate().map(row))
    }

    fn line(&self, size: Size) -> Json {
        let (data, color) = (&self.scene.data, self.color());
        let (least, last) = (data.iter().map(|datum| datum.value).fold(0.0, f64::min), data.len() - 1);
        let at = |index: usize| [index as f64 / last as f64, (self.most() - data[index].value) / (self.most() - least)];
        let points = (0..=last).map(|index| at(index).map(|share| rounded(share * 100.0).to_string()).join(" "));
        let (d, zero) = (
            format!("M{}", points.collect::<Vec<_>>().join("L")),
            rounded(100.0 * self.most() / (self.most() - least)),
        );
        let enter = |preset: &str| json!({ "preset": preset, "delay": self.delay(0), "duration": 1.1, "easing": "ease-in-out-sine" });
        let mut elements = vec![
            json!({ "type": "path", "stretch": true, "d": format!("M0 {zero}H100"), "stroke": self.scheme.text.paint(), "stroke_width": 2 }),
            json!({ "type": "path", "stretch": true, "d": format!("{d}V{zero}H0Z"), "fill": color, "opacity": 0.24, "enter": enter("wipe"), "allow": ["never-seen"] }),
            json!({ "type": "path", "stretch": true, "d": d, "stroke": color, "stroke_width": "1.6vmin", "stroke_linejoin": "round", "stroke_linecap": "round", "enter": enter("draw") }),
        ];
        // The end is the point of a line that rises or falls all the way, and otherwise its peak is.
        let is_lowest = data.iter().all(|datum| datum.value >= data[last].value);
        let peak = data.iter().rposition(|datum| is_lowest || datum.value >= self.most()).unwrap_or(last);
        let longest = data.iter().map(|datum| datum.label.chars().count()).max().unwrap_or(0) as f64;
        let widest = (longest * 2.2).max(self.value_width() * 4.6) + 2.0;
        let step = (widest * 1.55 * last as f64 / size.width).ceil().max(1.0) as usize;
        // Labels go, while there is room, to the peak, to the ends, and to what lies between.
        let mut labelled = Vec::new();
        for index in [peak, last, 0].into_iter().chain((0..last).rev()) {
            labelled.extend(labelled.iter().all(|other: &usize| other.abs_diff(index) >= step).then_some(index));
        }
        for index in labelled {
            let ([x, y], delay) = (at(index), rounded(self.delay(0) + at(index)[0]));
            let side = if x * size.width < widest / 2.0 {
                0.0
            } else if (1.0 - x) * size.width < widest / 2.0 {
                1.0
            } else {
                0.5
            };
            let dot = json!({ "type": "ellipse", "x": percent(x), "y": percent(y), "anchor": "center", "width": "3vmin", "fill": color, "enter": { "preset": "pop", "delay": delay } });
            // Above all of the line that it spans.
            let reach = (widest * 0.5 * last as f64 / size.width).min(1.0);
            let near = [index.saturating_sub(1), (index + 1).min(last)].map(|other| y + (at(other)[1] - y) * reach);
            let spanned = (0..=last).filter(|other| {
                (at(*other)[0] - x).abs() * size.width < widest * if index == last { 1.4 } else { 0.6 }
            });
            let top = spanned.map(|other| at(other)[1]).chain(near).fold(y, f64::min);
            let place =
                |y: String, edge: f64| json!({ "x": percent(x), "y": y, "anchor": [percent(side), percent(edge)] });
            let value = with(
                self.value(&data[index], if index == peak { 7.0 } else { 4.2 }, delay),
                json!({ "enter": { "preset": "fade", "delay": delay } }),
            );
            let caption = with(self.caption(&data[index], 3.8), json!({ "text_wrap": "nowrap" }));
            elements.extend([
                dot,
                with(value, place(format!("{} - 2vmin", percent(top)), 1.0)),
                with(caption, place("100% + 2vmin".into(), 0.0)),
            ]);
        }
        holding(json!({ "type": "group", "padding": ["9.5vmin", "1.2vmin", "6vmin", "1.2vmin"] }), elements)
    }

    fn ring(&self, size: Size) -> Json {
        let (data, scheme) = (&self.scene.data, self.scheme);
        // A lone value is a percentage.
        let is_lone = data.len() == 1;
        let total =
            data.iter().map(|datum| datum.value).sum::<f64>().max(if is_lone { 100.0 } else { f64::MIN_POSITIVE });
        let longest =
            data.iter().flat_map(|datum| datum.label.split(' ')).map(|word| word.chars().count()).max().unwrap_or(0);
        let legend = longest as f64 * SMALLEST * 0.62 + self.value_width() * 3.0 + 11.0;
        let side = if is_lone {
            size.height.min(size.width * 0.68).min(size.width - longest as f64 * 2.4 - 5.0)
        } else {
            size.height.min(size.width * 0.55).min(size.width - legend)
        };
        if side < 18.0 {
            return self.rows(size, false);
        }
        let lead = data.iter().position(|datum| datum.value >= self.most()).unwrap_or(0);
        // The largest part has the accent. Neighbours among the rest differ in colour as well as in strength.
        let paint = |index: usize| {
            let place = if index == lead { 0 } else { index + usize::from(index < lead) };
            let (accent, text) = (self.color(), scheme.text.paint());
            (if place % 2 == 0 { accent } else { text }, [1.0, 1.0, 0.5, 0.45, 0.25, 0.18, 0.72][place])
        };
        let arc = |paint: (String, f64), keys| {
            with(
                json!({ "type": "ellipse", "inset": vmin(side * 0.085), "stroke": paint.0, "stroke_width": vmin(side * 0.17), "stroke_linecap": "butt", "opacity": paint.1 }),
                keys,
            )
        };
        let mut start = 0.0;
        let mut arcs = vec![if is_lone { arc((scheme.text.paint(), 0.15), json!({})) } else { Json::Null }];
        for (index, datum) in data.iter().enumerate().filter(|(_, datum)| datum.value > 0.0) {
            let (share, time) = (datum.value / total, |share: f64| rounded(self.delay(0) + share * 0.5));
            let [from, to] = [start, start + share - if data.len() > 1 { (share / 2.0).min(0.005) } else { 0.0 }]
                .map(|at| rounded(at * 100.0) / 100.0);
            let end =
                json!([{ "time": time(start), "value": from }, { "time": time(start + share) + 0.02, "value": to }]);
            arcs.push(arc(paint(index), json!({ "trim": { "start": from, "end": end } })));
            start += share;
        }
        arcs.push(with(
            self.value(&data[lead], (side * 0.56 / self.value_width().max(2.2)).min(side * 0.24), self.delay(0)),
            json!({ "anchor": "center" }),
        ));
        let ring = holding(json!({ "type": "group", "width": vmin(side), "height": vmin(side) }), arcs);
        if is_lone {
            let room = Size::new(size.width - side - 5.0, side);
            let setting = Setting::new(&data[0].label, room, 0.58, 1.1, 7.0);
            let keys = json!({ "width": vmin(room.width), "max_lines": setting.lines, "enter": { "preset": "rise", "delay": self.delay(4) } });
            return holding(
                with(self.row(), json!({ "gap": "5vmin" })),
                [ring, with(self.caption(&data[0], setting.size), keys)],
            );
        }
        let (room, pitch) = (size.width - side - 5.0, (size.height / data.len() as f64).min(10.0));
        let value = (pitch * 0.5)
            .min((room + 5.0 - legend) / self.value_width() + 3.0)
            .min(room * 0.4 / self.value_width())
            .max(SMALLEST);
        let entry = |(index, datum): (usize, &Datum)| {
            let key =
                json!({ "type": "ellipse", "width": "2.6vmin", "fill": paint(index).0, "opacity": paint(index).1 });
            let width = room - value * self.value_width() - 6.0;
            let setting =
                Setting::new(&datum.label, Size::new(width, pitch), 0.56, 1.1, self.label_size(width, 4.0).max(3.0));
            let caption = with(
                self.caption(datum, setting.size),
                json!({ "width": vmin(width), "grow": 1, "max_lines": setting.lines }),
            );
            holding(
                with(self.row(), json!({ "gap": "1.5vmin", "height": vmin(pitch) })),
                [key, caption, self.value(datum, value, self.delay(index))],
            )
        };
        let legend = json!({ "type": "stack", "width": vmin(room), "enter": { "preset": "rise", "by": "child", "delay": self.delay(0), "stagger": 0.09 } });
        holding(
            with(self.row(), json!({ "justify": "space-between" })),
            [ring, holding(legend, data.iter().enumerate().map(entry))],
        )
    }

    pub(crate) fn chart(&self, rect: Rect) -> Json {
        let size = rect.size();
        let chart = match self.scene.chart.unwrap_or(Chart::Bar) {
            Chart::Bar => self.upright(size).unwrap_or_else(|| self.rows(size, false)),
            Chart::Rank => self.rows(size, true),
            Chart::Line => self.line(size),
            Chart::Ring => self.ring(size),
        };
        with(with(chart, json!({ "name": "Chart" })), self.design.place(rect))
    }
}
