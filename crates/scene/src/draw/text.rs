//! Text and captions: outlines and fills, whole or in moving pieces.

use std::sync::Arc;

use document::{
    model::{Content, Unit, VerticalAlign},
    value::Lerp,
};
use frame::{Blend, Brush, Effect, Geometry, MatteMode, Op, Style};
use kurbo::{Affine, Join, Rect, Shape, Stroke, Vec2};
use peniko::{Color, Fill};

use super::{
    Drawer, Located, Posed, brush,
    letters::{self, Letter},
    plates, zoom,
};
use crate::{
    motion,
    pose::Pose,
    text::{self, Block, Part, UNITS},
};

pub(super) const INSIDE: Style = Style::Fill(Fill::NonZero);
/// For how many seconds a cursor blinks when the typing is done.
const BLINKING: f64 = 2.0;

/// An element's words, set in its box.
#[derive(Clone)]
pub(super) struct Setting<'s> {
    pub(super) block: Arc<Block>,
    pub(super) words: std::rc::Rc<text::Words<'s>>,
    /// From the top left of the box to that of the block.
    pub(super) offset: Vec2,
    /// For text on a path, a box around wherever on that it may be.
    track: Option<Rect>,
}

impl Setting<'_> {
    /// The box around its lines.
    pub(super) fn rect(&self) -> Option<Rect> {
        let lines = self.block.plates.iter().copied().reduce(|a, b| a.union(b));
        self.track.or(lines.or_else(|| Some(self.block.parts(0).first()?.rect)).map(|rect| rect + self.offset))
    }

    /// How far letters may reach outside their line.
    pub(super) fn bleed(&self) -> f64 {
        self.block.font_size * 0.12
    }
}

/// The pose of each piece, at each of the places in [`UNITS`] at which some piece is not at rest.
pub(super) type Levels = Vec<(usize, Vec<Pose>)>;

/// Paints the parts of one text.
pub(super) struct Pen<'a> {
    pub(super) setting: &'a Setting<'a>,
    /// From the block to the frame.
    pub(super) matrix: Affine,
    outline: Option<(Arc<Stroke>, Brush)>,
    /// Whether the outline lies over the letters, and not only outside them.
    is_over: bool,
    /// One for each span.
    fills: Vec<Brush>,
    /// All outlines go under all fills, so that none bites into the letter before it.
    pub(super) passes: [Vec<Op>; 2],
}

impl Pen<'_> {
    /// A part's letters in a brush, or else in their own.
    pub(super) fn fill(&self, part: &Part, matrix: Affine, brush: Option<&Brush>) -> Vec<Op> {
        let fill = |(glyphs, span): &(Geometry, usize)| {
            Op::vector(glyphs.clone(), matrix, INSIDE, brush.unwrap_or(&self.fills[*span]).clone())
        };
        part.glyphs.iter().filter_map(fill).collect()
    }

    fn outline(&self, part: &Part, matrix: Affine) -> Vec<Op> {
        let Some((line, brush)) = &self.outline else { return Vec::new() };
        let style = Style::Stroke(line.clone());
        let letters = part.glyphs.iter().filter(|(glyphs, _)| !glyphs.has_own_colors());
        let line = letters
            .filter_map(|(glyphs, _)| Op::vector(glyphs.clone(), matrix, style.clone(), brush.clone()))
            .collect();
        if self.is_over || self.fills.iter().all(Brush::is_opaque) {
            return line;
        }
        let letters = self.fill(part, matrix, Some(&Brush::Solid(Color::WHITE))).into();
        Op::apply(line, Effect::Matte { ops: letters, mode: MatteMode { luma: false, invert: true } })
    }

    /// Adds a part under the poses of the pieces that hold it. `fill` paints its letters with a matrix.
    pub(super) fn add(&mut self, part: &Part, levels: &Levels, fill: impl Fn(&Self, Affine) -> Vec<Op>) {
        let mut matrix = self.matrix;
        let steps = levels.iter().map(|(level, poses)| {
            (poses[part.within[*level]], self.setting.block.parts(*level)[part.within[*level]].rect)
        });
        let steps = steps.filter(|(pose, _)| *pose != Pose::REST).map(|(pose, rect)| {
            let rest = matrix;
            matrix = rest * pose.transform(rect, rect.center());
            Posed(pose, rect, [rest, matrix])
        });
        let steps: Vec<_> = steps.collect();
        if steps.iter().any(|step| step.0.is_hidden()) {
            return;
        }
        let mut layers = [self.outline(part, matrix), fill(self, matrix)];
        layers.rotate_left(self.is_over.into());
        let [below, above] = layers;
        if steps.iter().all(|step| step.0.only_moves()) {
            self.passes[0].extend(below);
            return self.passes[1].extend(above);
        }
        let finish =
            |ops, Posed(pose, rect, matrices): &Posed| pose.finish(ops, *rect, *matrices, self.setting.bleed());
        self.passes[1].extend(steps.iter().rev().fold([below, above].concat(), finish));
    }

    /// Adds a letter that is placed and dressed by itself.
    fn add_loose(&mut self, part: &Part, levels: &Levels, letter: &Letter) {
        let towards = |brush: &Brush, colors: &[(Color, f64)]| {
            colors.iter().fold(brush.clone(), |brush, (to, share)| match brush {
                Brush::Solid(from) => Brush::Solid(Lerp::lerp(from, *to, *share)),
                _ if *share >= 0.5 => Brush::Solid(*to),
                gradient => gradient,
            })
        };
        let widening = letter.widening * if self.is_over { 1.0 } else { 2.0 };
        let outline = self.outline.as_ref().map(|(line, brush)| {
            (Arc::new(Stroke { width: line.width + widening, ..(**line).clone() }), towards(brush, &letter.strokes))
        });
        let fills = self.fills.iter().map(|brush| towards(brush, &letter.fills)).collect();
        let mut pen = Self { matrix: self.matrix * letter.matrix, outline, fills, passes: Default::default(), ..*self };
        pen.add(part, levels, |pen, matrix| pen.fill(part, matrix, None));
        let sigma = Vec2::splat(letter.blur.max(0.0) * zoom(self.matrix));
        for (pass, ops) in self.passes.iter_mut().zip(pen.passes) {
            let fade = Effect::Composite { opacity: letter.opacity as f32, blend: Blend::NORMAL };
            pass.extend(Op::apply(Op::apply(ops, Effect::Blur { sigma }), fade));
        }
    }
}

impl<'s> Drawer<'s> {
    pub(super) fn setting(&self, located: &Located<'s>) -> Option<Setting<'s>> {
        let (subject, area) = (&located.subject, located.content_box());
        let words = text::words(subject.node, &subject.clock, &subject.style)?;
        let block = self.scene.set(subject.index, &words, &subject.style, area.size());
        let down = match words.paragraph.vertical_align {
            VerticalAlign::Top => 0.0,
            VerticalAlign::Middle => (area.height() - block.size.height) / 2.0,
            VerticalAlign::Bottom => area.height() - block.size.height,
            VerticalAlign::Baseline => -block.baseline,
        };
        let offset = Vec2::new(area.x0, area.y0 + down);
        let path = if let Content::Text(words, _) = &subject.node.content { words.text_path.as_ref() } else { None };
        let track =
            path.map(|path| path.d.get(&subject.clock).0.bounding_box().inflate(block.font_size, block.font_size));
        Some(Setting { block, words: words.into(), offset, track })
    }

    pub(super) fn text(&mut self, located: &Located<'_>, setting: &Setting<'_>) -> Vec<Op> {
        let (subject, block) = (&located.subject, &setting.block);
        let Some(whole) = block.parts(0).first() else { return Vec::new() };
        // The inner half of the line is covered or cut away, and mitres would make spikes of sharp letters.
        let is_over = matches!(&subject.node.content, Content::Text(words, _) if words.stroke_over);
        let outline =
            brush::stroke(&subject.node.stroke, subject, whole.rect, Some(block.font_size)).map(|(line, brush)| {
                let width = line.width * if is_over { 1.0 } else { 2.0 };
                (Arc::new(Stroke { width, ..line.with_join(Join::Round) }), brush)
            });
        let forced = self.letters.filter(|_| !self.ambient.is_matte).map(Brush::Solid);
        let fills = setting
            .words
            .spans
            .iter()
            .map(|(_, style)| forced.clone().unwrap_or_else(|| brush::ink(style, whole.rect)))
            .collect();
        let mut pen = Pen {
            setting,
            matrix: located.matrix.pre_translate(setting.offset),
            outline,
            is_over,
            fills,
            passes: Default::default(),
        };

        let levels = self.moving_levels(located, block);
        self.ambient.is_passing |= levels.iter().flat_map(|(_, poses)| poses).any(|pose| pose.is_passing);
        pen.passes[0] = plates::draw(subject, &pen, &levels);
        match &subject.node.content {
            Content::Captions(captions) if captions.cues.is_empty() => {
                self.captions(subject, &captions.speech, &mut pen)
            }
            Content::Text(words, _) if let Some(letters) = letters::letters(words, subject, setting) => {
                block.parts(3).iter().zip(&letters).for_each(|(part, letter)| pen.add_loose(part, &levels, letter));
            }
            _ => {
                for part in block.parts(levels.last().map_or(0, |(level, _)| *level)) {
                    pen.add(part, &levels, |pen, matrix| pen.fill(part, matrix, None));
                }
                let cursor = cursor(located, &pen, &levels);
                pen.passes[1].extend(cursor.into_iter().flatten());
            }
        }
        pen.passes.concat()
    }

    fn moving_levels(&self, located: &Located<'_>, block: &Block) -> Levels {
        let subject = &located.subject;
        let moves: Vec<_> = motion::moves(subject.node).filter(|step| step.unit != Unit::Whole).collect();
        let used = (1..UNITS.len()).filter(|level| moves.iter().any(|step| step.unit == UNITS[*level]));
        let levels = used.map(|level| {
            let parts = block.parts(level);
            let pose = |(index, part): (usize, &Part)| {
                motion::pose(
                    moves.iter().copied(),
                    &subject.clock,
                    &self.piece(UNITS[level], (index, parts.len()), part.rect.size(), block.font_size),
                )
            };
            (level, parts.iter().enumerate().map(pose).collect::<Vec<_>>())
        });
        // Baked pieces stay apart at rest too, so that each is written once.
        levels.filter(|(_, poses)| self.baker.is_some() || poses.iter().any(|pose| *pose != Pose::REST)).collect()
    }
}

/// The bar after the last letter that has been typed.
fn cursor(located: &Located<'_>, pen: &Pen<'_>, levels: &Levels) -> Option<Vec<Op>> {
    let (subject, block) = (&located.subject, &pen.setting.block);
    let since =
        motion::moves(subject.node).find_map(|step| step.since_typed(&subject.clock, block.parts(3).len()))?.seconds();
    let is_typed = |part: &&Part| levels.iter().all(|(level, poses)| !poses[part.within[*level]].is_hidden());
    let Part { rect, is_rtl, glyphs, .. } = block.parts(3).iter().rfind(is_typed).filter(|_| since < BLINKING)?;
    let x = if *is_rtl { rect.x0 - block.font_size * 0.08 } else { rect.x1 + block.font_size * 0.08 };
    let bar = Rect::from_center_size((x, rect.center().y), (block.font_size * 0.06, block.font_size));
    let bar = Op::vector(
        Geometry::Rect(bar),
        pen.matrix,
        INSIDE,
        pen.fills[glyphs.first().map_or(0, |(_, span)| *span)].clone(),
    );
    Some(Op::apply(
        Vec::from_iter(bar),
        Effect::Composite { opacity: f32::from(since.fract() < 0.5), blend: Blend::NORMAL },
    ))
}
