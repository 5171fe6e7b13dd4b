//! What there is to know about each element as it is drawn, for those who judge a picture rather than paint it.

use document::{
    Time,
    model::{Content, ElementType},
};
use frame::{Brush, Kind, Op};
use kurbo::{Affine, Rect, Vec2};
use peniko::Color;

use super::{Drawer, Located, text::Setting, zoom};
use crate::{Scene, layout::is_in_flow, text::Part};

/// What an element has from those around it, and from its own keys. All is in pixels of the picture.
#[derive(Debug, Clone, Copy)]
pub struct Ambient {
    /// From 0 to 1.
    pub opacity: f64,
    /// The box that clips leave of it.
    pub window: Rect,
    /// The standard deviation of its blur.
    pub blur: f64,
    /// Whether it is coming in, going out or in a transition.
    pub is_passing: bool,
    /// Whether it is warped, tiled, turned in space or set letter by letter, so that its bounds are not where it shows.
    pub is_bent: bool,
    /// Whether it is masked or blended, so that more or less of it may show.
    pub is_mixed: bool,
    /// Whether it is a matte, and so is not seen itself.
    pub is_matte: bool,
}

impl Default for Ambient {
    fn default() -> Self {
        let window = Rect::new(f64::MIN, f64::MIN, f64::MAX, f64::MAX);
        Self { opacity: 1.0, window, blur: 0.0, is_passing: false, is_bent: false, is_mixed: false, is_matte: false }
    }
}

/// Where an element lies, and how it shows.
#[derive(Debug, Clone)]
pub struct Placed {
    /// Its place among the composition's nodes.
    pub node: usize,
    /// Its box in its parent's, before any transform.
    pub layout: Rect,
    /// The upright box around it on the canvas.
    pub bounds: Rect,
    /// What `bounds` is around, in its own box: that box, or the lines of a bare text.
    pub body: Rect,
    /// Whether its box is only what its content is placed in, and says nothing of where that is.
    pub is_frame: bool,
    /// The size of its text, or else of an `em`, before any transform.
    pub font_size: f64,
    /// From its parent's box to the picture.
    pub outer: Affine,
    /// From its own box to the picture.
    pub matrix: Affine,
    /// How much it is enlarged in all.
    pub zoom: f64,
    /// What it has from around it.
    pub ambient: Ambient,
    /// A loose box around what it paints, if it paints anything.
    pub ink: Option<Rect>,
    /// What it paints. Only [`Scene::pictures`] fills this in.
    pub picture: Vec<Op>,
    /// Whether nothing shows through its bounds.
    pub is_solid: bool,
    /// For a picture, how large each of its pixels is drawn, across and down.
    pub grain: Option<Vec2>,
    /// Its words.
    pub text: Option<Lettering>,
}

/// A text as it is set.
#[derive(Debug, Clone)]
pub struct Lettering {
    /// What it says.
    pub words: String,
    /// A box around the body of each line's letters.
    pub lines: Vec<Rect>,
    /// The same before any transform, and the transform.
    pub own_lines: (Vec<Rect>, Affine),
    /// Its letters at rest in white, without their emoji.
    pub letters: Vec<Op>,
    /// The colour of its letters, if they have one.
    pub color: Option<Color>,
    /// How much larger it is than its box, across and down, before any transform.
    pub excess: Vec2,
    /// Whether it ends in an ellipsis.
    pub is_shortened: bool,
    /// Whether a word is too long for a line.
    pub breaks_word: bool,
}

fn letters<'p>(parts: impl Iterator<Item = &'p Part>, matrix: Affine) -> Vec<Op> {
    let glyphs = parts.flat_map(|part| &part.glyphs).filter(|(glyphs, _)| !glyphs.has_own_colors());
    let white = Brush::Solid(Color::WHITE);
    glyphs.filter_map(|(glyphs, _)| Op::vector(glyphs.clone(), matrix, super::text::INSIDE, white.clone())).collect()
}

fn lettering(located: &Located<'_>, setting: &Setting<'_>) -> Lettering {
    let (block, matrix) = (&setting.block, located.matrix.pre_translate(setting.offset));
    let body =
        |line: Rect| Rect::from_center_size(line.center(), (line.width(), line.height().min(block.font_size * 0.8)));
    let ink = setting.words.spans.first().map(|(_, style)| super::brush::ink(style, located.own_box()));
    let lines: Vec<_> = block.parts(1).iter().map(|line| body(line.rect)).collect();
    Lettering {
        words: setting.words.text.clone(),
        lines: lines.iter().map(|line| matrix.transform_rect_bbox(*line)).collect(),
        own_lines: (lines, matrix),
        letters: letters(block.parts(0).iter(), matrix),
        color: if let Some(Brush::Solid(color)) = ink { Some(color) } else { None },
        excess: (block.size - located.content_box().size()).to_vec2(),
        is_shortened: block.is_shortened,
        breaks_word: block.breaks_word,
    }
}

impl Scene {
    /// The same as [`boxes`](Self::boxes), each with its picture.
    pub fn pictures(&self, time: Time) -> Vec<Placed> {
        let mut all = Vec::new();
        let mut drawer = Drawer { placed: Some(&mut all), keeps_pictures: true, ..Drawer::new(self) };
        drawer.element(&super::root(self, time, Affine::IDENTITY), None);
        all
    }

    /// Whether a drawing or a group takes its parent's size only for want of one, and nothing shows its edges.
    fn is_frame(&self, index: usize) -> bool {
        let (node, place) = (self.node(index), &self.node(index).placement);
        let Some(container) = node.container else { return false };
        let is_open = match &node.content {
            Content::Drawing(drawing) => {
                matches!(node.kind, ElementType::Shape | ElementType::Path) && drawing.view.view_box.is_none()
            }
            Content::Group | Content::Sequence => node.view.view_box.is_none() && !node.children.is_empty(),
            _ => false,
        };
        let is_sized = place.width.is_some()
            || place.height.is_some()
            || place.aspect_ratio.is_some()
            || place.left.is_some() && place.right.is_some()
            || place.top.is_some() && place.bottom.is_some()
            || matches!(self.node(container).content, Content::Stack(_)) && is_in_flow(node);
        let is_edged = node.surface.background.is_some() || node.stroke.stroke.is_some() || super::look::clips(node);
        is_open && !is_sized && !is_edged
    }
}

impl Drawer<'_> {
    /// Lists an element, makes what it has that of its children, and returns its place in the list.
    pub(super) fn survey(&mut self, located: &Located<'_>, opacity: f64) -> Option<usize> {
        let (subject, node, placed) = (&located.subject, located.subject.node, self.placed.as_mut()?);
        let (look, keys, ambient) = (&node.look, &node.projection, &mut self.ambient);
        let poses = located.poses.iter().map(|posed| posed.0);
        ambient.opacity *=
            poses.clone().map(|pose| if pose.is_hidden() { 0.0 } else { pose.opacity }).product::<f64>() * opacity;
        ambient.is_passing |= poses.clone().any(|pose| pose.is_passing);
        ambient.is_bent |= keys.tile || keys.warp.is_some() || keys.rotation_x.is_some() || keys.rotation_y.is_some();
        ambient.is_bent |= matches!(&node.content, Content::Text(words, _) if words.is_loose());
        ambient.is_mixed |= !look.masks.is_empty() || look.matte.is_some() || look.blend_mode != Default::default();
        ambient.blur += look.blur.as_ref().map_or(0.0, |blur| subject.length(blur, located.rect.size().min_side()))
            * zoom(located.matrix);
        if super::look::clips(node) {
            ambient.window = ambient.window.intersect(located.matrix.transform_rect_bbox(located.own_box()));
        }
        let rect = located.text.as_ref().filter(|_| node.surface.background.is_none()).and_then(Setting::rect);
        let body = rect.unwrap_or(located.own_box());
        placed.push(Placed {
            node: subject.index,
            layout: located.rect,
            bounds: located.matrix.transform_rect_bbox(body),
            body,
            is_frame: self.scene.is_frame(subject.index),
            font_size: located.text.as_ref().map_or(subject.style.em, |text| text.block.font_size),
            outer: located.outer,
            matrix: located.matrix,
            zoom: zoom(located.matrix),
            ambient: *ambient,
            ink: None,
            picture: Vec::new(),
            is_solid: false,
            grain: None,
            text: located.text.as_ref().map(|setting| lettering(located, setting)),
        });
        Some(placed.len() - 1)
    }

    /// Says that of the text being drawn, only some parts have arrived.
    pub(super) fn survey_parts<'p>(&mut self, parts: impl Iterator<Item = &'p Part>, matrix: Affine) {
        if let Some(text) = self.placed.as_mut().and_then(|placed| placed.last_mut()?.text.as_mut()) {
            text.letters = letters(parts, matrix);
        }
    }

    /// Adds what only shows once an element has been drawn flat.
    pub(super) fn complete(&mut self, place: Option<usize>, ops: &[Op]) {
        fn grain(op: &Op) -> Option<Vec2> {
            match op.kind() {
                Kind::Image { transform, .. } => {
                    Some(transform.as_coeffs()).map(|[a, b, c, d, ..]| Vec2::new(a.hypot(b), c.hypot(d)))
                }
                Kind::Group { ops, .. } => ops.iter().find_map(grain),
                Kind::Vector { .. } => None,
            }
        }
        let Some(placed) = self.placed.as_mut().zip(place).map(|(placed, place)| &mut placed[place]) else { return };
        placed.ambient.is_passing |= self.ambient.is_passing && placed.text.is_some();
        placed.ink = (!ops.is_empty()).then(|| Op::union(ops));
        if self.keeps_pictures {
            placed.picture = ops.to_vec();
        }
        placed.is_solid = ops.iter().any(|op| op.covers(placed.bounds));
        placed.grain = ops.iter().filter(|_| !self.scene.node(placed.node).kind.is_container()).find_map(grain);
    }
}
