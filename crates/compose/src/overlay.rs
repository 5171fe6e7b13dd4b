//! Words over a picture that fills the frame. They go where it is quiet, and it is darkened only if they need that.

use std::f64::consts::PI;

use document::Json;
use kurbo::{Point, Rect, Size};
use serde_json::json;

use crate::{
    Design, Layout, Media, Recipe,
    copy::{MASTHEAD, Seat},
    layout::{Draft, Stage},
    palette::Scheme,
    rounded, with,
};

/// The lightest grey that light words can be read on, and the darkest for dark ones, from 0 to 1.
pub(crate) const SHADED: f32 = 0.39;
const LIT: f32 = 0.62;
/// The space around words on a card.
const CARD: f64 = 5.0;

/// What lies behind a part of the canvas.
struct Ground {
    darkest: f64,
    lightest: f64,
    mean: f64,
    /// How much detail it has and how near the subject is, from 0 up.
    cost: f64,
}

impl Media {
    /// Judges a part of a canvas that it covers.
    fn behind(&self, rect: Rect, canvas: Size) -> Ground {
        let size = self.size * (canvas.width / self.size.width).max(canvas.height / self.size.height);
        let start =
            |whole: f64, seen: f64, focus: f64| (seen / 2.0 - whole * focus).clamp((seen - whole).min(0.0), 0.0);
        let origin = Point::new(
            start(size.width, canvas.width, self.focus[0]),
            start(size.height, canvas.height, self.focus[1]),
        );
        let side = self.tones.len().isqrt();
        let cell = |index: usize| {
            let cell = size / side as f64;
            Rect::from_origin_size(
                origin + (cell.width * (index % side) as f64, cell.height * (index / side) as f64),
                cell,
            )
        };
        // A photo drifts, so what is near counts too.
        let near = self.tones.iter().enumerate().filter(|(index, _)| cell(*index).overlaps(rect.inflate(2.0, 2.0)));
        let tones: Vec<_> = near.map(|(_, tones)| *tones).collect();
        let subject = origin + (size.width * self.focus[0], size.height * self.focus[1]);
        let gap = (subject - Point::new(subject.x.clamp(rect.x0, rect.x1), subject.y.clamp(rect.y0, rect.y1))).length();
        let detail = tones.iter().map(|[dark, light]| light - dark).sum::<f64>() / tones.len().max(1) as f64;
        Ground {
            darkest: tones.iter().map(|tones| tones[0]).reduce(f64::min).unwrap_or(0.0),
            lightest: tones.iter().map(|tones| tones[1]).reduce(f64::max).unwrap_or(1.0),
            mean: tones.iter().map(|[dark, light]| (dark + light) / 2.0).sum::<f64>() / tones.len().max(1) as f64,
            cost: detail + 0.16 * (1.0 - gap / 20.0).max(0.0),
        }
    }
}

/// Ink that brings a grey down to where words can be read. It is whole for a share of the way in a direction, and then thins out.
fn scrim(lightest: f64, fade: Option<(u32, f64)>) -> Json {
    const INK: f64 = 0.13;
    let depth = ((lightest - f64::from(SHADED)) / (lightest - INK)).clamp(0.2, 1.0);
    let Some((angle, from)) = fade else {
        return json!({ "type": "rect", "fill": "{{ink}}", "opacity": rounded(depth) });
    };
    let stop = |alpha: f64, at: f64| format!("#000000{:02x} {:.0}%", (alpha.min(0.94) * 255.0) as u8, at * 100.0);
    // Eased, since the end of a straight ramp shows as an edge.
    let eased = (0..=5).map(|step| f64::from(step) / 5.0);
    let eased = eased.map(|share| stop(depth * (1.0 + (share * PI).cos()) / 2.0, from + share * 0.26));
    let stops: Vec<_> = [stop(depth + 0.2, 0.0)].into_iter().chain(eased).collect();
    json!({ "type": "rect", "name": "Shade", "fill": format!("linear-gradient({angle}deg, {})", stops.join(", ")), "overlay": "{{ink}}" })
}

/// Puts strips behind every text that has no ground of its own.
fn tape(json: &mut Json, strips: &Json) {
    if json["type"] == "text" && json["background"].is_null() && json["stroke"].is_null() {
        json["line_background"] = strips.clone();
    }
    json.get_mut("elements").and_then(Json::as_array_mut).into_iter().flatten().for_each(|part| tape(part, strips));
}

impl Stage<'_> {
    /// Words at the head or the foot of the safe area. Also gives the room that they take.
    fn at_edge(&self, height: f64, is_above: bool, is_late: bool) -> (Draft, Rect) {
        let (design, safe) = (self.design, self.design.safe);
        let rect = if is_above { Rect { y1: safe.y0 + height, ..safe } } else { Rect { y0: safe.y1 - height, ..safe } };
        let rect = match design.is_wide() {
            true if design.style.bleeds => rect,
            true if is_late => self.columns(rect, 0.42)[1],
            true => self.columns(rect, 0.66)[0],
            false => rect,
        };
        // With no tab to lie on, the name heads the words.
        let is_signed = self.photo.is_some() && self.signs() && !design.style.tape.is_object();
        // A card or a frame needs room beyond the words.
        let rect = if self.is_carded {
            rect.inflate(if self.is_taped { -CARD } else { 0.0 }, -CARD / 2.0 - f64::from(self.is_taped) * 2.0)
        } else {
            rect
        };
        let head = if is_signed && !self.masthead(rect, Seat::Bottom).is_null() { MASTHEAD - 2.0 } else { 0.0 };
        let below = if is_above { rect + kurbo::Vec2::new(0.0, head) } else { rect };
        let mut block = self.block(below, if is_above { Seat::Top } else { Seat::Bottom });
        block.height += head;
        let (x0, y0) = (
            if self.is_right_to_left { rect.x1 - block.width } else { rect.x0 },
            if is_above { rect.y0 } else { rect.y1 - block.height },
        );
        let taken = Rect::from_origin_size((x0, y0), (block.width, block.height));
        block.elements.extend((head > 0.0).then(|| self.masthead(Rect { y0, ..rect }, Seat::Bottom)));
        (Draft { scheme: self.scheme, elements: Vec::new(), block }, taken)
    }

    /// The name on a tab of the scene's colour, at the edge that the words have left free.
    pub(crate) fn tab(&self, is_above: bool, picture: Rect) -> Json {
        let safe = self.design.safe.intersect(picture.inset(-4.0));
        let rect = if is_above { safe } else { Rect { y0: safe.y1 - 8.0, ..safe } };
        let scheme = self.tape_scheme();
        let mut masthead = Self { scheme, ..self.clone() }.masthead(rect, Seat::Bottom);
        let keys = json!({ "align_self": self.side(Seat::Top), "background": scheme.ground.paint(), "fill": scheme.text.paint(), "padding": "1.1vmin 2vmin", "border_radius": crate::vmin(self.design.style.radius * 4.0) });
        if let Some(row) = masthead.pointer_mut("/elements/0") {
            *row = with(row.take(), keys);
        }
        masthead
    }

    /// The colours of strips: the style's choice, or else the scene's.
    fn tape_scheme(&self) -> Scheme {
        let own = serde_json::from_value(self.design.style.tape["fill"].clone());
        own.map_or(self.scheme, |role| self.design.palette.scheme(role))
    }

    /// Words on strips or on a card, in the corner of a picture.
    pub(crate) fn taped(&self, height: f64, is_above: bool, is_late: bool) -> Draft {
        if !self.design.style.tape.is_object() {
            let (mut draft, taken) = Self { is_carded: true, ..self.clone() }.at_edge(height, is_above, is_late);
            let (design, mut card) = (self.design, taken.inflate(CARD, CARD));
            // It comes in from the edge where lines start.
            if !is_late {
                card = card.union_pt((if self.is_right_to_left { design.canvas.x1 } else { 0.0 }, card.y0));
            }
            let keys = json!({ "type": "rect", "name": "Card", "fill": self.scheme.ground.paint(), "enter": { "preset": "wipe", "duration": 0.4 } });
            // One that nearly crosses the canvas crosses it.
            let card = if card.width() > design.canvas.x1 - 9.0 {
                Rect { x0: 0.0, x1: design.canvas.x1, ..card }
            } else {
                card
            };
            draft.block.elements.insert(0, with(keys, design.place(card)));
            return draft;
        }
        let scheme = self.tape_scheme();
        let (mut draft, _) = Self { is_taped: true, scheme, ..self.clone() }.at_edge(height, is_above, is_late);
        let strips = with(self.design.style.tape.clone(), json!({ "fill": scheme.ground.paint() }));
        for column in &mut draft.block.elements {
            column["fill"] = scheme.text.paint().into();
            tape(column, &strips);
        }
        Draft { scheme: self.scheme, ..draft }
    }

    /// Words over a style's own scenery, which is dark where they go.
    fn over_scenery(&self) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let picture = self.panel(canvas);
        if self.design.is_wide() {
            let shade = scrim(0.8, Some((if self.is_right_to_left { 270 } else { 90 }, 0.36)));
            return self.written(vec![picture, shade], self.columns(safe, 0.57)[0], Seat::Bottom, true);
        }
        let (mut draft, _) = self.at_edge(canvas.y1 * 0.4, false, false);
        draft.elements =
            vec![picture, scrim(0.8, Some((0, 0.38))), self.masthead(self.columns(safe, 0.52)[0], Seat::Bottom)];
        draft
    }

    pub(crate) fn over_picture(&self, layout: Layout) -> Draft {
        let (design, Design { canvas, safe, .. }) = (self.design, self.design);
        let shaded = Self { scheme: design.palette.over_photo(SHADED), ..self.clone() };
        let Some(photo) = &self.photo else { return shaded.over_scenery() };
        // Every second picture has the style's frame, if that is a leaning card.
        let is_framed = self.index % 2 == 1
            && design.style.frame["border_radius"].is_string()
            && design.style.tilt > 0.0
            && layout == Layout::LowerThird;
        let (picture, behind) = (if is_framed { self.mounted(photo, *canvas) } else { self.panel(*canvas) }, |rect| {
            photo.behind(rect, canvas.size())
        });
        if self.scene.texts().next().is_none() {
            return self.written(vec![picture], *safe, Seat::Bottom, false);
        }
        if layout == Layout::Centered {
            let shade = scrim(behind(self.middle()).lightest, None);
            return shaded.written(vec![picture, shade], self.middle(), Seat::Center, true);
        }
        let height = match layout {
            Layout::FullType => safe.height() - MASTHEAD,
            _ if design.request.recipe == Recipe::Thumbnail => (canvas.y1 * 0.7).min(safe.height() - MASTHEAD),
            _ if design.style.bleeds => (18.0 + self.scene.texts().count() as f64 * 8.0).min(60.0),
            _ => (canvas.y1 * 0.12 + 21.0 + self.scene.texts().count() as f64 * 8.0).min(canvas.y1 * 0.1 + 50.0),
        };
        let corners = [(false, false), (true, false), (false, true), (true, true)];
        let corners = corners.into_iter().take(if design.is_wide() { 4 } else { 2 }).map(|(is_above, is_late)| {
            let taken = self.at_edge(height, is_above, is_late).1;
            // At 9:16 the foot of the safe area is near the middle. Elsewhere words are at home at the foot, where lines start.
            let bias = f64::from(is_above != design.is_tall()) * 0.04 + f64::from(is_late) * 0.07;
            let ground = behind(taken);
            // What is bright and not plain is likely to be the point of the picture.
            let bias = bias + if ground.darkest < f64::from(LIT) { ground.mean * 0.8 } else { 0.0 };
            (ground, bias, is_above, is_late, taken)
        });
        let (ground, _, is_above, is_late, taken) =
            corners.min_by(|a, b| (a.0.cost + a.1).total_cmp(&(b.0.cost + b.1))).expect("there are corners");
        let (mut draft, shade) = if is_framed {
            (Self { is_carded: true, ..self.clone() }.taped(height, is_above, is_late), Json::Null)
        } else if ground.darkest >= f64::from(LIT) {
            let lit = Self { scheme: design.palette.over_photo(ground.darkest as f32), ..self.clone() };
            (lit.at_edge(height, is_above, is_late).0, Json::Null)
        } else if ground.lightest > f64::from(SHADED) + if design.style.tape.is_object() { 0.12 } else { 0.3 }
            && !design.style.bleeds
            && self.scene.figure.is_empty()
            && self.scene.items.is_empty()
        {
            (self.taped(height, is_above, is_late), Json::Null)
        } else {
            let (angle, reach) = if is_above { (180, taken.y1) } else { (0, canvas.y1 - taken.y0) };
            let shade = scrim(ground.lightest, Some((angle, (reach - 5.0) / canvas.y1)));
            let mut draft = shaded.at_edge(height, is_above, is_late).0;
            // Left to choose, words would rather have a ground of their own than dull a bright picture.
            draft.block.is_roomy &= ground.mean + ground.lightest / 2.0 < 0.92
                || [self.scene.layout, design.request.layout] != [Layout::Auto; 2];
            (draft, shade)
        };
        // A piece says whose it is as it opens and as it closes.
        let tab = (self.signs() && design.style.tape.is_object())
            .then(|| self.tab(!is_above, canvas.inset(if is_framed { -8.0 } else { 0.0 })));
        draft.elements = vec![picture, shade, tab.into()];
        draft
    }

    pub(crate) fn signs(&self) -> bool {
        self.index == 0 || self.index + 1 == self.design.request.brief.scenes.len()
    }
}
