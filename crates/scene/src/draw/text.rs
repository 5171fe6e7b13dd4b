//! Text and captions: outlines and fills, whole or in moving pieces.

use std::sync::Arc;

use document::model::{CaptionStyle, Content, Unit, VerticalAlign};
use frame::{Brush, Effect, MatteMode, Op, Style};
use kurbo::{Affine, Join, Rect, Vec2};
use peniko::{Color, Fill};

use super::{Drawer, Located, brush};
use crate::{
    motion::{self, Pose},
    text::{self, Block, Part, UNITS},
};

/// How much `pop` enlarges the spoken word, and how many seconds it takes to.
const POP: (f64, f64) = (0.1, 0.08);
/// A long word grows by no more than this many font sizes, so that the spaces beside it stay.
const POP_ROOM: f64 = 0.16;

/// An element's words, set in its box.
#[derive(Clone)]
pub(super) struct Setting<'s> {
    pub(super) block: Arc<Block>,
    words: std::rc::Rc<text::Words<'s>>,
    /// From the top left of the box to that of the block.
    offset: Vec2,
}

impl Setting<'_> {
    /// The box around its lines.
    pub(super) fn rect(&self) -> Option<Rect> {
        self.block.parts(0).first().map(|whole| whole.rect + self.offset)
    }

    /// How far letters may reach outside their line.
    pub(super) fn bleed(&self) -> f64 {
        self.block.font_size * 0.12
    }
}

impl<'s> Drawer<'s> {
    pub(super) fn setting(&self, located: &Located<'s>) -> Option<Setting<'s>> {
        let (subject, area) = (&located.subject, located.content_box());
        let words = text::words(subject.node, &subject.clock, &subject.style)?;
        let block = self.scene.set(subject.index, &words, &subject.style, area.size());
        let down = match words.paragraph.vertical_align {
            VerticalAlign::Top => 0.0,
            VerticalAlign::Middle => 0.5,
            VerticalAlign::Bottom => 1.0,
        };
        let offset = Vec2::new(area.x0, area.y0 + (area.height() - block.size.height) * down);
        Some(Setting { block, words: words.into(), offset })
    }

    pub(super) fn text(&self, located: &Located<'_>, setting: &Setting<'_>) -> Vec<Op> {
        let (subject, block) = (&located.subject, &setting.block);
        let Some(whole) = block.parts(0).first() else { return Vec::new() };
        let matrix = located.matrix.pre_translate(setting.offset);
        let fill = brush::ink(subject, whole.rect);
        // The inner half of the line is covered or cut away, and mitres would make spikes of sharp letters.
        let outline =
            brush::stroke(&subject.node.stroke, subject, whole.rect, Some(block.font_size)).map(|(line, brush)| {
                (
                    Style::Stroke(Arc::new(kurbo::Stroke { width: line.width * 2.0, ..line.with_join(Join::Round) })),
                    brush,
                )
            });
        let paint = |part: &Part, matrix: Affine, fill: &Brush| -> [Vec<Op>; 2] {
            let pass = |style: &Style, brush: &Brush| -> Vec<Op> {
                part.glyphs
                    .iter()
                    .filter_map(|glyphs| Op::vector(glyphs.clone(), matrix, style.clone(), brush.clone()))
                    .collect()
            };
            let (mut line, inside) = (
                outline.as_ref().map(|(style, brush)| pass(style, brush)).unwrap_or_default(),
                Style::Fill(Fill::NonZero),
            );
            if !fill.is_opaque() {
                let letters = pass(&inside, &Brush::Solid(Color::WHITE)).into();
                line = Op::apply(line, Effect::Matte { ops: letters, mode: MatteMode { luma: false, invert: true } });
            }
            [line, pass(&inside, fill)]
        };

        // All outlines go under all fills, so that none bites into the letter before it.
        let mut passes = [Vec::new(), Vec::new()];
        let mut add = |ops: [Vec<Op>; 2]| passes.iter_mut().zip(ops).for_each(|(pass, ops)| pass.extend(ops));
        if let Content::Captions(captions) = &subject.node.content
            && captions.cues.is_empty()
        {
            let speech = &captions.speech;
            let spoken = speech.words.partition_point(|word| word.start <= subject.clock.now).saturating_sub(1);
            let highlight = brush::brush(&speech.highlight, &subject.clock, whole.rect, block.font_size);
            for part in block.parts(2) {
                let word =
                    setting.words.timed.iter().rfind(|(byte, _)| *byte <= part.byte).map_or(0, |(_, word)| *word);
                let popped = ((subject.clock.now - speech.words[word].start).seconds() / POP.1).min(1.0);
                match speech.style.unwrap_or_default() {
                    CaptionStyle::Reveal if word > spoken => {}
                    CaptionStyle::Pop if word == spoken => add(paint(
                        part,
                        matrix
                            * Pose::scaled(1.0 + POP.0.min(POP_ROOM * block.font_size / part.rect.width()) * popped)
                                .transform(part.rect.center()),
                        &highlight,
                    )),
                    CaptionStyle::Highlight | CaptionStyle::Reveal if word == spoken => {
                        add(paint(part, matrix, &highlight))
                    }
                    _ => add(paint(part, matrix, &fill)),
                }
            }
            return passes.concat();
        }

        let levels = self.moving_levels(located, block);
        for part in block.parts(levels.last().map_or(0, |(level, _)| *level)) {
            let mut posed = matrix;
            let steps = levels.iter().filter(|(level, poses)| poses[part.within[*level]] != Pose::REST).map(
                |(level, poses)| {
                    let (pose, rect, rest) =
                        (poses[part.within[*level]], block.parts(*level)[part.within[*level]].rect, posed);
                    posed = rest * pose.transform(rect.center());
                    (pose, rect, [rest, posed])
                },
            );
            let steps: Vec<_> = steps.collect();
            let ops = paint(part, posed, &fill);
            if steps.is_empty() {
                add(ops);
            } else {
                let finish =
                    |ops, (pose, rect, matrices): &(Pose, Rect, _)| pose.finish(ops, *rect, *matrices, setting.bleed());
                add([Vec::new(), steps.iter().rev().fold(ops.concat(), finish)]);
            }
        }
        passes.concat()
    }

    /// The places in [`UNITS`] at which some piece is not at rest, with the pose of each piece.
    fn moving_levels(&self, located: &Located<'_>, block: &Block) -> Vec<(usize, Vec<Pose>)> {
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
        levels.filter(|(_, poses)| poses.iter().any(|pose| *pose != Pose::REST)).collect()
    }
}
