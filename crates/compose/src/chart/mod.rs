//! Charts. Lengths start from zero, and values are written out.

mod bars;
mod line;
mod ring;

use document::Json;
use kurbo::{Point, Rect, Size};
use serde_json::json;

use crate::{
    Design,
    brief::{Chart, Datum},
    copy::{MASTHEAD, SMALLEST, Seat},
    holding,
    layout::{Draft, Stage},
    palette::{Role, Scheme},
    rounded, vmin, with,
    words::{Setting, literal},
};

/// The height of the band that a chart stands on, where its labels are.
const FLOOR: f64 = 15.0;

/// A value, with the label that goes with it, at a point of a chart.
struct Note<'d> {
    datum: &'d Datum,
    unit: &'d str,
    /// The top of its mark.
    at: Point,
    /// The y that it must stay above.
    clear: f64,
    /// How far right of the mark its middle is, to stay within the chart.
    shift: f64,
    /// The sizes of the value and of the label.
    sizes: [f64; 2],
    delay: f64,
}

impl Stage<'_> {
    /// The colours of a chart's parts. The first is for the one that is its point.
    fn series(&self) -> Vec<Role> {
        let Scheme { ground, text, stress, shapes: [(pop, _), _], .. } = self.scheme;
        let pop = if ground == Role::Ink && stress != text { stress } else { pop };
        [pop].into_iter().chain(self.design.palette.apart(&[ground, pop])).collect()
    }

    fn most(&self) -> f64 {
        self.scene.data.iter().map(|datum| datum.value).fold(f64::MIN_POSITIVE, f64::max)
    }

    /// As many decimal places as any value needs, up to four.
    fn places(&self) -> usize {
        let places = |datum: &Datum| datum.value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
        self.scene.data.iter().map(places).max().unwrap_or(0).min(4)
    }

    /// What follows a value. A ring of one value is a percentage.
    fn unit(&self) -> &str {
        let scene = self.scene;
        let is_share = scene.chart == Some(Chart::Ring) && scene.data.len() == 1 && scene.prefix.is_empty();
        if is_share && scene.unit.is_empty() { "%" } else { &scene.unit }
    }

    /// The width of the longest value with a unit, in font sizes.
    fn width_with(&self, unit: &str) -> f64 {
        let digits = self.scene.data.iter().map(|datum| format!("{:.0}", datum.value).len()).max().unwrap_or(1);
        let marks = ",".repeat((digits - 1) / 3 + self.places().min(1));
        let sample = format!("{}{}{marks}{unit}", self.scene.prefix, "0".repeat(digits + self.places()));
        let keys = with(self.plain_display(""), json!({ "text_transform": null }));
        self.design.widths(&[&sample], &keys)[0] * 1.06
    }

    fn value_width(&self) -> f64 {
        self.width_with(self.unit())
    }

    fn delay(&self, index: usize) -> f64 {
        rounded(self.start + 0.25 + index as f64 * 0.09)
    }

    fn value(&self, datum: &Datum, unit: &str, size: f64, delay: f64) -> Json {
        let (prefix, unit) = (literal(&self.scene.prefix), literal(unit));
        let text = format!("{prefix}{{{{number({}, {})}}}}{unit}", datum.value, self.places());
        let enter =
            json!([{ "preset": "fade", "delay": delay }, { "preset": "count", "delay": delay, "duration": 0.9 }]);
        let keys = json!({ "text": text, "font_size": vmin(size.max(SMALLEST)), "line_height": 1.1, "text_wrap": "nowrap", "enter": enter });
        with(with(self.plain_display(""), keys), json!({ "text_transform": null }))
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

    /// The unit of values that are not the point. One that is a word is said only once.
    fn short_unit(&self) -> &str {
        if self.unit().chars().count() > 2 { "" } else { self.unit() }
    }

    /// The y that a chart stands on. On a tall canvas it runs on under the app's captions, to the edge.
    fn baseline(&self) -> f64 {
        self.design.canvas.y1 - if self.design.is_tall() { 0.0 } else { FLOOR }
    }

    fn floor(&self, rect: Rect) -> Json {
        let Design { canvas, .. } = *self.design;
        let (x0, x1) = if self.design.is_wide() { (rect.x0, rect.x1) } else { (canvas.x0, canvas.x1) };
        let line = Rect::new(x0, self.baseline(), x1, self.baseline() + 0.5);
        (!self.design.is_tall()).then(|| with(json!({ "type": "rect" }), self.design.place(line))).into()
    }

    /// The height of a note over its mark.
    fn note_height(&self, [value, label]: [f64; 2]) -> f64 {
        value * 1.1 + 1.4 + if self.design.is_tall() { label * 1.15 } else { 0.0 }
    }

    /// A note's elements, and its top. One whose mark is out of the safe area stays in it, and a line leads down.
    fn note(&self, note: &Note<'_>) -> ([Json; 3], f64) {
        let Note { datum, unit, at, shift, sizes, delay, .. } = *note;
        let foot = note.clear.min(self.design.safe.y1 + 1.0) - 1.4;
        let place = |x: f64, y: f64, anchor: &str| json!({ "x": vmin(x), "y": vmin(y), "anchor": anchor, "text_wrap": "nowrap" });
        // A label keeps as near its mark as the safe area lets it.
        let (half, safe) = (datum.label.chars().count() as f64 * sizes[1] * 0.29, self.design.safe);
        let x = at.x.min(safe.x1 - half).max(safe.x0 + half);
        let label = match self.design.is_tall() {
            true => with(
                place(at.x + shift, foot - sizes[0] * 1.1, "bottom"),
                json!({ "enter": { "preset": "fade", "delay": delay } }),
            ),
            false => place(x, self.baseline() + 2.4, "top"),
        };
        let leader = (at.y - foot > 4.5).then(|| {
            let keys = json!({ "type": "rect", "opacity": 0.5, "enter": { "preset": "wipe", "direction": "down", "delay": delay } });
            with(keys, self.design.place(Rect::new(at.x - 0.1, foot + 1.0, at.x + 0.1, at.y)))
        });
        let value = with(self.value(datum, unit, sizes[0], delay), place(at.x + shift, foot, "bottom"));
        ([leader.into(), value, with(self.caption(datum, sizes[1]), label)], foot + 1.4 - self.note_height(sizes))
    }

    /// The scene's own art, if it has any, in the larger upper corner that a chart leaves empty. `taken` is all that it must keep off.
    fn perch(&self, rect: Rect, taken: &[Rect]) -> Json {
        let sides = (24..=46).rev().map(f64::from);
        let squares = sides
            .flat_map(|side| [rect.x0, rect.x1 - side].map(|x| Rect::from_origin_size((x, rect.y0), (side, side))));
        let mut free = squares.filter(|square| !taken.iter().any(|part| part.overlaps(square.inflate(1.0, 1.0))));
        let square = free.next().filter(|_| self.scene.art.is_some());
        square.map(|square| self.tokens([(square.center(), square.width())])).into()
    }

    pub(crate) fn charted(&self) -> Draft {
        let (design, safe) = (self.design, self.design.safe);
        let head = if design.is_wide() { self.columns(safe, 0.38)[0] } else { safe };
        let masthead = if design.is_wide() || self.index == 0 { self.masthead(head, Seat::Top) } else { Json::Null };
        let head = if masthead.is_null() { head } else { Rect { y0: head.y0 + MASTHEAD + 1.0, ..head } };
        let (block, plot) = if design.is_wide() {
            (self.block(head, Seat::Bottom), self.columns(safe, 0.41)[1])
        } else {
            let space = |share: f64| Rect { y1: head.y0 + head.height() * share, ..head };
            let block = self.shortest(space, [if design.is_tall() { 0.34 } else { 0.28 }, 0.38, 0.46], Seat::Top);
            let top = head.y0 + block.height.max(0.0) + 5.5;
            (block, Rect { y0: top, ..head })
        };
        let parts = match self.scene.chart.unwrap_or(Chart::Bar) {
            Chart::Bar => self.upright(plot).unwrap_or_else(|| self.rows(plot, false)),
            Chart::Rank => self.rows(plot, true),
            Chart::Line => self.line(plot),
            Chart::Ring => self.ring(plot).unwrap_or_else(|| self.rows(plot, false)),
        };
        let chart = holding(json!({ "type": "group", "name": "Chart" }), parts);
        Draft { scheme: self.scheme, elements: vec![self.backdrop(), chart, masthead], block }
    }
}
