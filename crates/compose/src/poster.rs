//! Words and one large illustration, locked together as on a poster.

use document::Json;
use kurbo::{Point, Rect};

use crate::{
    Design, Recipe,
    brief::Scene,
    copy::{MASTHEAD, Seat},
    layout::{Draft, Stage},
};

impl Stage<'_> {
    /// The x at which something lies, measured from the side where lines end.
    fn at_end(&self, distance: f64) -> f64 {
        if self.is_right_to_left { distance } else { self.design.canvas.x1 - distance }
    }

    /// Of drafts with ever more room for what leads, the first in which that is nearly as large as it can be.
    pub(crate) fn worthiest(mut drafts: Vec<Draft>, worth: f64) -> Draft {
        let grade = |draft: &Draft| (draft.block.is_legible, draft.block.is_roomy, draft.block.scale > 0.85);
        let best = drafts.iter().map(grade).max();
        drafts.retain(|draft| Some(grade(draft)) == best);
        let most = drafts.iter().map(|draft| draft.block.weight).fold(0.0, f64::max);
        drafts.swap_remove(drafts.iter().position(|draft| draft.block.weight >= most * worth).unwrap_or(0))
    }

    /// The side of an illustration that shows this much of itself, and how far its middle then is from the canvas's edge.
    fn overhung(&self, seen: f64, most: f64) -> (f64, f64) {
        let overhang = self.design.style.overhang;
        let side = (seen / (1.0 - overhang)).min(most);
        (side, side * (0.5 - overhang))
    }

    /// The illustration in what a tall canvas has left below a line.
    pub(crate) fn hero_below(&self, top: f64) -> Json {
        let canvas = self.design.canvas;
        let (side, inset) = self.overhung(canvas.y1 - top, 100.0 + self.design.style.overhang * 130.0);
        // Nearly in the middle would look like a slip.
        let shift = Some(canvas.center().x - inset).filter(|shift| *shift > 9.0).unwrap_or(0.0);
        let x = canvas.center().x + if self.is_flipped { -shift } else { shift };
        self.hero(Point::new(x, (canvas.y1 - inset).min((top + canvas.y1) / 2.0 + side * 0.1)), side)
    }

    fn above_art(&self, foot: f64) -> Draft {
        let rect = Rect { y1: foot.min(self.design.safe.y1), ..self.design.safe };
        let mut draft = self.written(vec![self.backdrop()], rect, Seat::Middle, true);
        let spare = (rect.height() - MASTHEAD - draft.block.height).max(0.0) / 2.0;
        draft.elements.insert(1, self.hero_below(rect.y1 - spare + 4.0));
        draft
    }

    /// Words and the illustration side by side, above a line.
    pub(crate) fn beside_art(&self, seen: f64, foot: f64) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let (side, inset) = self.overhung(seen, foot + 4.0);
        let (reach, safe) = (inset + side / 2.0 + 4.0, Rect { y1: safe.y1.min(foot - 6.0), ..safe });
        let (x, rect) = match self.is_flipped {
            true => (inset, Rect { x0: reach + 1.0, ..safe }),
            false => (canvas.x1 - inset, Rect { x1: canvas.x1 - reach, ..safe }),
        };
        let hero = self.hero(Point::new(x, (foot - inset).min(foot * 0.5 + side * 0.12)), side);
        self.written(vec![self.backdrop(), hero], rect, Seat::Middle, true)
    }

    /// The illustration in an upper corner, and words across the foot. What leads may be beside the illustration.
    fn under_art(&self) -> Draft {
        let Design { canvas, safe, .. } = *self.design;
        let (lead, rest) = if self.leads_beside() { self.parted() } else { (Scene::default(), self.scene.clone()) };
        let foot = Stage { scene: &rest, is_minor: self.leads_beside(), ..self.clone() };
        let mut block = foot.block(Rect { y0: canvas.y1 * 0.5, ..safe }, Seat::Bottom);
        let has_lead = lead.texts().next().is_some();
        let (side, inset) = self.overhung(safe.y1 - block.height - 4.0, if has_lead { 52.0 } else { 76.0 });
        let column = self.short_of(inset + side / 2.0 + 2.0, Rect { y1: safe.y1 - block.height - 6.0, ..safe });
        let masthead = if has_lead && !self.signs() { Json::Null } else { self.masthead(column, Seat::Bottom) };
        if has_lead {
            let column = Rect {
                y0: column.y0 + if masthead.is_null() { 0.0 } else { MASTHEAD - 2.0 },
                y1: column.y1 + 3.0,
                ..column
            };
            block = Stage { scene: &lead, ..self.clone() }
                .block(column, if lead.figure.is_empty() { Seat::Top } else { Seat::Bottom })
                .joined(block);
        }
        let hero = self.hero(Point::new(self.at_end(inset), inset), side);
        Draft { scheme: self.scheme, elements: vec![self.backdrop(), hero, masthead], block }
    }

    /// Whether what leads should give the width to the other words: a list needs it, and a short figure does not.
    fn leads_beside(&self) -> bool {
        !self.scene.items.is_empty() || (1..=3).contains(&self.scene.figure.chars().count())
    }

    /// The words that lead, and the others.
    fn parted(&self) -> (Scene, Scene) {
        let (mut lead, mut rest) = (self.scene.clone(), self.scene.clone());
        (lead.body, lead.items, lead.button) = Default::default();
        (rest.kicker, rest.figure, rest.was) = Default::default();
        // A button needs the width, unless other words come before it.
        if rest.body.is_empty() && rest.items.is_empty() && lead.figure.is_empty() {
            lead.button = std::mem::take(&mut rest.button);
        }
        if lead.figure.is_empty() { &mut rest.headline } else { &mut lead.headline }.clear();
        (lead, rest)
    }

    /// A part of the canvas that stops some way from the side where lines end.
    fn short_of(&self, distance: f64, rect: Rect) -> Rect {
        let edge = self.at_end(distance);
        if self.is_right_to_left { Rect { x0: edge, ..rect } } else { Rect { x1: edge, ..rect } }
    }

    /// Words down to a line, and the illustration in the corner above another. `is_parted` puts all but what leads beside it.
    pub(crate) fn cornered(&self, line: f64, foot: f64, is_parted: bool) -> Draft {
        let safe = Rect { y1: self.design.safe.y1.min(foot - 5.0), ..self.design.safe };
        let (lead, rest) = if is_parted { self.parted() } else { (self.scene.clone(), Scene::default()) };
        let mut block = Stage { scene: &lead, ..self.clone() }.block(Rect { y1: line, ..safe }, Seat::Top);
        let (top, has_rest) = (safe.y0 + block.height + 3.5, rest.texts().next().is_some());
        let (side, inset) = self.overhung(foot - top, if has_rest { 53.0 } else { 74.0 });
        let mut column = self.short_of(inset + side / 2.0 + 1.0, Rect { y0: top + 3.0, ..safe });
        // The name signs the foot, where there is room for it.
        let is_signed = self.signs() || !has_rest;
        let masthead =
            if is_signed { self.masthead(Rect { y0: safe.y1 - 5.5, ..column }, Seat::Bottom) } else { Json::Null };
        column.y1 -= if masthead.is_null() { 0.0 } else { 8.5 };
        if has_rest {
            let minor = Stage { scene: &rest, is_minor: true, start: self.start + 0.3, ..self.clone() };
            block = block.joined(minor.block(column, if masthead.is_null() { Seat::Bottom } else { Seat::Top }));
        }
        let hero = self.hero(Point::new(self.at_end(inset), foot - inset), side);
        Draft { scheme: self.scheme, elements: vec![self.backdrop(), hero, masthead], block }
    }

    pub(crate) fn poster(&self) -> Draft {
        let (design, scene, foot) = (self.design, self.scene, self.design.canvas.y1);
        let is_wordy = scene.is_quote || design.request.recipe == Recipe::Thumbnail;
        if design.is_tall() {
            let mut drafts = [0.51, 0.565, 1.0].map(|share| self.above_art(foot * share));
            // Only words that are many or cramped take all of the safe area, which leaves the art a corner.
            drafts[2].block.weight *= f64::from(is_wordy);
            return Self::worthiest(drafts.into(), if is_wordy { 0.85 } else { 0.76 });
        }
        if design.is_wide() {
            let drafts = [84.0, 74.0, 66.0, 58.0].map(|seen| self.beside_art(seen, foot));
            return Self::worthiest(drafts.into(), if is_wordy { 0.8 } else { 0.62 });
        }
        let is_under =
            self.leads_beside() || !is_wordy && *design.turn("poster", &[true, false], self.index.div_ceil(2));
        let whole = self.cornered(foot - if is_wordy { 46.0 } else { 52.0 }, foot, false);
        let parted = [0.3, 0.4, 0.5, 0.6].map(|share| self.cornered(foot * share, foot, true));
        let drafts = is_under.then(|| self.under_art()).into_iter().chain([whole]).chain(parted);
        let worth = match is_wordy {
            _ if !scene.items.is_empty() => 0.35,
            _ if !scene.figure.is_empty() => 0.5,
            true => 0.8,
            false => 0.68,
        };
        Self::worthiest(drafts.collect(), worth)
    }
}
