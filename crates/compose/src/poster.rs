//! Words and one large illustration, locked together as on a poster.

use document::Json;
use kurbo::{Point, Rect};

use crate::{
    Design,
    brief::Scene,
    copy::{MASTHEAD, Seat},
    layout::{Draft, Stage},
};

/// The share of an illustration that may run off the canvas.
const BLEED: f64 = 0.07;

impl Stage<'_> {
    /// The x at which something lies, measured from the side where lines end.
    fn at_end(&self, distance: f64) -> f64 {
        if self.is_right_to_left { distance } else { self.design.canvas.x1 - distance }
    }

    /// Of drafts with ever more room for what leads, the first in which that is nearly as large as it can be.
    fn worthiest(mut drafts: Vec<Draft>, worth: f64) -> Draft {
        let grade = |draft: &Draft| (draft.block.is_legible, draft.block.is_roomy);
        let best = drafts.iter().map(grade).max();
        drafts.retain(|draft| Some(grade(draft)) == best);
        let most = drafts.iter().map(|draft| draft.block.weight).fold(0.0, f64::max);
        drafts.swap_remove(drafts.iter().position(|draft| draft.block.weight >= most * worth).unwrap_or(0))
    }

    /// The illustration in what a tall canvas has left below a line.
    pub(crate) fn hero_below(&self, top: f64) -> Json {
        let canvas = self.design.canvas;
        let side = ((canvas.y1 - top) / (1.0 - BLEED)).min(104.0);
        let shift = (104.0 - side) * 0.3 + 5.0;
        let x = canvas.center().x + if self.is_flipped { -shift } else { shift };
        self.hero(Point::new(x, top.max(canvas.y1 - side) + side / 2.0), side)
    }

    fn above_art(&self, foot: f64) -> Draft {
        let rect = Rect { y1: foot.min(self.design.safe.y1), ..self.design.safe };
        let mut draft = self.written(vec![self.backdrop()], rect, Seat::Middle, true);
        let spare = (rect.height() - MASTHEAD - draft.block.height).max(0.0) / 2.0;
        draft.elements.insert(1, self.hero_below(rect.y1 - spare + 4.0));
        draft
    }

    fn beside_art(&self, side: f64) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let (middle, reach) = (side * (0.5 - BLEED * 0.5), side * (1.0 - BLEED * 0.5) + 3.0);
        let (x, rect) = match self.is_flipped {
            true => (middle, Rect { x0: reach + 2.0, ..safe }),
            false => (canvas.x1 - middle, Rect { x1: canvas.x1 - reach, ..safe }),
        };
        let hero = self.hero(Point::new(x, canvas.y1 - (side / 2.0).max(42.0).min(side * 0.6) - 2.0), side);
        self.written(vec![self.backdrop(), hero], rect, Seat::Middle, true)
    }

    /// The illustration in an upper corner, and the words across the foot.
    fn under_art(&self) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let block = self.block(Rect { y0: canvas.y1 * 0.53, ..safe }, Seat::Bottom);
        let side = ((safe.y1 - block.height - 3.0) / (1.0 - BLEED)).min(76.0);
        let hero = self.hero(Point::new(self.at_end(side * (0.5 - BLEED)), side * (0.5 - BLEED) + 1.0), side);
        let masthead = self.masthead(self.short_of(side * (1.0 - BLEED), safe), Seat::Bottom);
        Draft { scheme: self.scheme, elements: vec![self.backdrop(), hero, masthead], block }
    }

    /// A part of the canvas that stops some way from the side where lines end.
    fn short_of(&self, distance: f64, rect: Rect) -> Rect {
        let edge = self.at_end(distance);
        if self.is_right_to_left { Rect { x0: edge, ..rect } } else { Rect { x1: edge, ..rect } }
    }

    /// Words across a share of the head, and the illustration in a lower corner. `is_parted` puts all but what leads beside it.
    fn cornered(&self, share: f64, is_parted: bool) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let scene = self.scene;
        let has_figure = !scene.figure.is_empty();
        let (mut lead, mut rest) = (scene.clone(), scene.clone());
        (lead.body, lead.items, lead.button) = Default::default();
        (rest.kicker, rest.figure, rest.was) = Default::default();
        if has_figure { &mut lead.headline } else { &mut rest.headline }.clear();
        let (lead, rest) = if is_parted { (lead, rest) } else { (scene.clone(), Scene::default()) };
        let mut block = Stage { scene: &lead, ..self.clone() }.block(Rect { y1: canvas.y1 * share, ..safe }, Seat::Top);
        let (top, has_rest) = (safe.y0 + block.height + 2.0, rest.texts().next().is_some());
        let most = match rest.items.is_empty() {
            true if has_rest => 58.0,
            true => 76.0,
            false => 44.0,
        };
        let side = ((canvas.y1 - top) / (1.0 - BLEED)).min(most);
        let center = Point::new(self.at_end(side * (0.5 - BLEED * 0.6)), canvas.y1 - side * (0.5 - BLEED));
        let mut column = self.short_of(side * (1.0 - BLEED * 0.6) + 1.0, Rect { y0: top + 3.0, ..safe });
        // The name signs the foot, where there is room for it.
        let is_signed = self.signs() || !has_rest;
        let masthead =
            if is_signed { self.masthead(Rect { y0: safe.y1 - 5.5, ..column }, Seat::Bottom) } else { Json::Null };
        column.y1 -= if masthead.is_null() { 0.0 } else { 8.5 };
        if has_rest {
            let minor = self.minor(&rest).block(column, if masthead.is_null() { Seat::Bottom } else { Seat::Top });
            block.is_roomy &= minor.is_roomy;
            block.is_legible &= minor.is_legible;
            block.elements.extend(minor.elements);
        }
        Draft { scheme: self.scheme, elements: vec![self.backdrop(), self.hero(center, side), masthead], block }
    }

    /// For words that support those of another block.
    fn minor<'s>(&'s self, scene: &'s Scene) -> Stage<'s> {
        Stage { scene, is_minor: true, start: self.start + 0.3, ..self.clone() }
    }

    pub(crate) fn poster(&self) -> Draft {
        let (design, scene) = (self.design, self.scene);
        if design.is_tall() {
            return Self::worthiest(
                [0.51, 0.58, 1.0].map(|share| self.above_art(design.canvas.y1 * share)).into(),
                0.75,
            );
        }
        if design.is_wide() {
            let worth = if design.request.recipe == crate::Recipe::Thumbnail || scene.is_quote { 0.72 } else { 0.6 };
            return Self::worthiest([88.0, 76.0, 60.0].map(|side| self.beside_art(side)).into(), worth);
        }
        let has_figure = !scene.figure.is_empty();
        let is_simple = scene.items.is_empty() && !scene.is_quote;
        let under =
            (is_simple && *design.turn("poster", &[true, false], self.index.div_ceil(2))).then(|| self.under_art());
        let whole = (!scene.is_quote)
            .then(|| self.cornered(1.0 - if scene.items.is_empty() { 52.0 } else { 44.0 } / design.canvas.y1, false));
        let cornered = whole.into_iter().chain([0.3, 0.38, 0.46, 0.53, 0.62].map(|share| self.cornered(share, true)));
        Self::worthiest(
            under.into_iter().chain(cornered).collect(),
            if scene.is_quote {
                0.85
            } else if has_figure {
                0.45
            } else if scene.items.is_empty() {
                0.62
            } else {
                0.4
            },
        )
    }
}
