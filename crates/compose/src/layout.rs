//! How one scene shares the frame between its words and its picture.

use document::Json;
use kurbo::{Insets, Rect};
use serde_json::json;

use crate::{
    Design, Layout, Media, Recipe,
    brief::Scene,
    copy::{Block, MASTHEAD, Seat},
    holding,
    palette::{Role, Scheme},
    with, words,
};

/// The space between words and a picture.
pub(crate) const GUTTER: f64 = 6.0;

/// The choices that hold for one scene.
#[derive(Clone)]
pub(crate) struct Stage<'d> {
    pub(crate) design: &'d Design<'d>,
    pub(crate) scene: &'d Scene,
    pub(crate) index: usize,
    pub(crate) scheme: Scheme,
    pub(crate) photo: Option<Media>,
    /// The name of its illustration.
    pub(crate) subject: &'static str,
    /// Whether its words support those of another block.
    pub(crate) is_minor: bool,
    /// Whether its words lie on strips, which need room.
    pub(crate) is_taped: bool,

    /// Whether the picture is on the left or at the top.
    pub(crate) is_flipped: bool,
    pub(crate) is_right_to_left: bool,
    /// When its words begin to come in.
    pub(crate) start: f64,
}

/// A scene's elements from back to front, and how its words fared.
pub(crate) struct Draft {
    pub(crate) scheme: Scheme,
    pub(crate) elements: Vec<Json>,
    pub(crate) block: Block,
}

impl<'d> Stage<'d> {
    pub(crate) fn new(design: &'d Design<'d>, scene: &'d Scene, index: usize) -> Self {
        let is_right_to_left = words::is_right_to_left(&scene.texts().collect::<String>());
        // A chart needs the strong colours for itself.
        let is_quiet = |role: &Role| [Role::Ink, Role::Paper].contains(role);
        let grounds: Vec<_> =
            design.grounds.iter().copied().filter(|role| scene.data.is_empty() || is_quiet(role)).collect();
        // A piece does not end on its palest ground.
        let ground = |turn: usize| *grounds.get(turn % grounds.len().max(1)).unwrap_or(&Role::Paper);
        let is_closing = index > 0 && !scene.button.is_empty() && design.style.stacks && design.request.brand.is_null();
        let strong =
            (index..index + 4).map(ground).find(|role| is_closing && ![Role::Paper, ground(index - 1)].contains(role));
        Self {
            design,
            scene,
            index,
            scheme: design.palette.scheme(strong.unwrap_or(ground(index))),
            photo: design.photo(scene),
            subject: design.subjects[index.min(design.subjects.len() - 1)],
            is_minor: false,
            is_taped: false,

            // Scenery keeps its light away from where lines start.
            is_flipped: if design.style.bleeds && !design.is_tall() && scene.photo.is_none() {
                is_right_to_left
            } else {
                *design.turn("side", &[false, true], index)
            },
            is_right_to_left,
            start: if index == 0 { 0.0 } else { 0.25 },
        }
    }

    /// Sets the masthead and the words in a part of the canvas, over some elements.
    pub(crate) fn written(&self, mut elements: Vec<Json>, rect: Rect, seat: Seat, has_masthead: bool) -> Draft {
        let masthead = if has_masthead {
            self.masthead(rect, if seat == Seat::Center { seat } else { Seat::Top })
        } else {
            Json::Null
        };
        let rect = if masthead.is_null() { rect } else { rect - Insets::new(0.0, MASTHEAD, 0.0, 0.0) };
        elements.push(masthead);
        Draft { scheme: self.scheme, elements, block: self.block(rect, seat) }
    }

    pub(crate) fn backdrop(&self) -> Json {
        let elements = self.styled(&self.design.style.backdrop);
        if elements[0].is_null() {
            Json::Null
        } else {
            json!({ "type": "group", "name": "Texture", "allow": ["never-seen"], "elements": elements })
        }
    }

    fn seat(&self) -> Seat {
        if self.design.request.brief.scenes.len() == 1 {
            return Seat::Middle;
        }
        *self.design.turn("seat", &[Seat::Bottom, Seat::Middle], self.index / 2)
    }

    /// Whether words and picture share the width: on a wide canvas, and for an upright photo on a square one.
    pub(crate) fn is_side_by_side(&self) -> bool {
        let is_upright = self.photo.as_ref().is_some_and(|photo| photo.size.aspect_ratio_width() < 0.9);
        self.design.is_wide()
            || is_upright && self.design.canvas.y1 < 110.0 && (self.scene.figure.is_empty() || self.scene.has_price())
    }

    /// A share of the canvas for a picture, and what it leaves for words.
    pub(crate) fn halves(&self, share: f64) -> (Rect, Rect) {
        let Design { canvas, safe, .. } = *self.design;
        let (across, down) = ((canvas.x1 * share).round(), (canvas.y1 * share).round());
        let (right, bottom) = (canvas.x1 - across, canvas.y1 - down);
        match self.is_side_by_side() {
            true if self.is_flipped => (Rect { x1: across, ..canvas }, Rect { x0: across + safe.x0, ..safe }),
            true => (Rect { x0: right, ..canvas }, Rect { x1: right - GUTTER, ..safe }),
            false if self.is_flipped && self.photo.is_some() && !self.design.is_tall() => {
                (Rect { y1: down, ..canvas }, Rect { y0: down + GUTTER, ..safe })
            }
            false => (Rect { y0: bottom, ..canvas }, Rect { y1: safe.y1.min(bottom - GUTTER), ..safe }),
        }
    }

    /// Between its first scene and its last, a piece gives a photo the masthead's room.
    pub(crate) fn is_headed(&self) -> bool {
        self.photo.is_none() || self.is_side_by_side() || self.signs()
    }

    /// Halves with as much for the picture as the words can spare.
    pub(crate) fn shared(&self) -> (Rect, Rect) {
        let (shares, worth) = match self.photo {
            _ if self.design.request.recipe == Recipe::Thumbnail
                && (self.design.is_wide() || !self.is_side_by_side()) =>
            {
                ([0.5, 0.45, 0.4], 0.75)
            }
            Some(_) if !self.scene.figure.is_empty() || self.scene.is_quote => ([0.48, 0.42, 0.35], 0.8),
            Some(_) if self.is_side_by_side() && !self.design.is_wide() => ([0.46, 0.42, 0.38], 0.85),
            Some(_) if self.design.is_wide() => ([0.56, 0.5, 0.44], 0.7),
            Some(_) => ([0.58, 0.51, 0.44], 0.8),
            None if self.design.is_wide() => ([0.46, 0.41, 0.36], 0.7),
            None => ([0.48, 0.42, 0.34], 0.72),
        };
        let blocks =
            shares.map(|share| self.written(Vec::new(), self.halves(share).1, Seat::Middle, self.is_headed()).block);
        let first = blocks.iter().position(|block| block.is_roomy && block.weight >= blocks[2].weight * worth);
        self.halves(shares[first.unwrap_or(2)])
    }

    /// The widest part of the safe area that is in the middle of the canvas.
    pub(crate) fn middle(&self) -> Rect {
        let Design { canvas, safe, .. } = *self.design;
        let margin = safe.x0.max(canvas.x1 - safe.x1).max(canvas.x1 * if self.design.is_wide() { 0.14 } else { 0.1 });
        Rect { x0: margin, x1: canvas.x1 - margin, y0: safe.y0.max(11.0), y1: (safe.y1 - 5.0).min(canvas.y1 - 13.0) }
    }

    fn draft(&self, layout: Layout) -> Draft {
        let (design, Design { canvas, safe, style, .. }) = (self.design, self.design);
        let (canvas, safe, backdrop) = (*canvas, *safe, self.backdrop());
        let is_scenery = self.photo.as_ref().map_or(style.bleeds && !design.is_tall(), |photo| !photo.is_clear);
        let has_photo = self.photo.is_some();
        match layout {
            Layout::Split if is_scenery && has_photo && self.scene.has_price() => self.badged(),
            Layout::Collage => {
                let (area, rect) = self.shared();
                let tiles = self.collage(area.inset(-3.0).intersect(canvas.inset(-5.0)));
                self.written([backdrop].into_iter().chain(tiles).collect(), rect, self.seat(), true)
            }
            Layout::LowerThird if is_scenery => self.over_picture(layout),
            Layout::Centered | Layout::FullType if is_scenery && has_photo => self.over_picture(layout),
            Layout::Split if is_scenery && !has_photo => self.over_picture(Layout::LowerThird),
            Layout::Centered if !has_photo => self.centered(),
            // A night sky runs into the dark above it.
            _ if style.bleeds && design.is_tall() && !has_photo => {
                let art = with(self.panel(Rect { y0: canvas.y1 * 0.46, ..canvas }), json!({ "clip": null }));
                let seat = if layout == Layout::FullType { Seat::Middle } else { Seat::Center };
                self.written(vec![art, backdrop], Rect { y1: canvas.y1 * 0.51, ..self.middle() }, seat, true)
            }
            Layout::FullType
                if !has_photo
                    && style.closings.contains(&layout)
                    && self.index > 0
                    && !self.scene.button.is_empty() =>
            {
                self.banded()
            }
            Layout::FullType if !has_photo => self.poster(),
            Layout::LowerThird if !design.is_tall() => {
                let edge = (canvas.y1 * 0.48).round();
                self.written(
                    vec![backdrop, self.panel(Rect { y1: edge, ..canvas })],
                    Rect { y0: edge + GUTTER, ..safe },
                    Seat::Bottom,
                    false,
                )
            }
            _ => {
                let (area, rect) = self.shared();
                self.written(vec![backdrop, self.panel(area)], rect, self.seat(), self.is_headed())
            }
        }
    }

    /// With nothing but words, for those that fit nowhere else.
    fn bare(&self) -> Draft {
        match self.photo {
            Some(_) => self.over_picture(Layout::FullType),
            None => self.written(vec![self.backdrop()], self.design.safe, Seat::Middle, true),
        }
    }

    /// The scene as a group. Words that are cramped in a layout take one that has more room.
    pub(crate) fn group(&self, layout: Layout) -> Result<Json, String> {
        let last = if self.photo.is_some() { Layout::Split } else { Layout::FullType };
        let draft = match self.scene.data.is_empty() {
            true => {
                let mut drafts = [layout, last].into_iter().map(|layout| self.draft(layout));
                let roomiest = || Some(self.draft(last)).filter(|draft| draft.block.is_legible);
                drafts.find(|draft| draft.block.is_roomy).or_else(roomiest).unwrap_or_else(|| self.bare())
            }
            false => self.charted(),
        };
        if !draft.block.is_legible {
            return Err(format!(
                "`brief.scenes[{}]` says too much to be read at this size; make two scenes of it",
                self.index
            ));
        }
        let (ground, text) = (draft.scheme.ground.paint(), draft.scheme.text.paint());
        let keys = json!({ "type": "group", "id": format!("scene-{}", self.index + 1), "duration": self.design.duration(self.scene), "background": ground, "fill": text, "clip": true });
        Ok(holding(keys, draft.elements.into_iter().chain(draft.block.elements)))
    }
}
