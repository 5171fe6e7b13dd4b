//! Words that follow speech.

use document::{Time, model::Speech, presets::Mark, value::Lerp};
use frame::{Brush, Effect, Geometry, Op};
use kurbo::Rect;
use peniko::Color;

use super::{
    Drawer, brush, paths,
    text::{INSIDE, Pen},
};
use crate::{
    layout::Subject,
    motion,
    text::{Part, UNITS},
};

const YELLOW: Color = Color::from_rgb8(0xff, 0xd6, 0x0a);
/// White letters can be read on it.
const RED: Color = Color::from_rgb8(0xe8, 0x1f, 0x4b);

impl Drawer<'_> {
    pub(super) fn captions(&mut self, subject: &Subject<'_>, speech: &Speech, pen: &mut Pen<'_>) {
        let (setting, style, now) = (pen.setting, speech.style.unwrap_or_default().0, subject.clock.now);
        let (block, em) = (&setting.block, setting.block.font_size);
        let spoken = speech.words.partition_point(|word| word.start <= now).saturating_sub(1);
        let usual = Brush::Solid(if style.mark == Mark::Plate { RED } else { YELLOW });
        let highlight = speech
            .highlight
            .as_ref()
            .map_or(usual, |paint| brush::brush(paint, &subject.clock, block.parts(0)[0].rect, em));

        let level = UNITS.iter().position(|unit| *unit == style.by).unwrap_or_default().max(2);
        let word_of =
            |part: &Part| setting.words.timed.iter().rfind(|(byte, _)| *byte <= part.byte).map_or(0, |(_, word)| *word);
        // Each piece with its word, and its share of that word's time.
        let pieces = block.parts(level).chunk_by(|a, b| word_of(a) == word_of(b)).flat_map(|parts| {
            let (number, word) = (word_of(&parts[0]), &speech.words[word_of(&parts[0])]);
            let length = (word.end - word.start) * (parts.len() as f64).recip();
            parts
                .iter()
                .zip(0..)
                .map(move |(part, place)| (part, number, word.start + length * f64::from(place), length))
        });
        let pieces: Vec<(&Part, usize, Time, Time)> = pieces.collect();
        let pose = |(index, (part, word, start, _)): (usize, &(&Part, usize, Time, Time))| {
            let after = speech.words.get(word + 1).map(|next| now - next.start).filter(|after| *after >= Time::ZERO);
            motion::caption_pose(
                style,
                now - *start,
                after,
                &self.piece(UNITS[level], (index, pieces.len()), part.rect.size(), em),
            )
        };
        let poses: Vec<_> = pieces.iter().enumerate().map(pose).collect();
        let arrived = pieces.iter().zip(&poses).filter(|(_, pose)| pose.fade().is_some_and(|opacity| opacity > 0.99));
        self.survey_parts(arrived.map(|(piece, _)| piece.0), pen.matrix);
        let levels = vec![(level, poses)];

        if style.mark == Mark::Plate
            && let Some(at) = pieces.iter().rposition(|(_, word, start, _)| *word == spoken && *start <= now)
        {
            let (to, from) = (pieces[at].0, pieces[at.saturating_sub(1)].0);
            let u = if from.within[1] == to.within[1] {
                style.easing.at((now - pieces[at].2).ratio(style.duration))
            } else {
                1.0
            };
            let rect = Rect { x0: from.rect.x0.lerp(to.rect.x0, u), x1: from.rect.x1.lerp(to.rect.x1, u), ..to.rect };
            let rect = Rect::from_center_size(rect.center(), (rect.width() + em * 0.3, em * 1.25));
            pen.passes[0].extend(Op::vector(
                paths::rounded(rect, (em * 0.2).into()),
                pen.matrix,
                INSIDE,
                highlight.clone(),
            ));
        }
        for (part, word, start, length) in pieces {
            let said = match style.mark {
                _ if self.letters.is_some() => 0.0,
                Mark::Color => f64::from(word == spoken),
                Mark::Sweep if now < start + length => (now - start).ratio(length).max(0.0),
                Mark::Sweep => 1.0,
                _ => 0.0,
            };
            pen.add(part, &levels, |pen, transform| {
                let whole = pen.fill(part, transform, (said >= 1.0).then_some(&highlight));
                if said <= 0.0 || said >= 1.0 {
                    return whole;
                }
                let (rect, open) = (part.rect, part.rect.inflate(em, em));
                let swept = if part.is_rtl {
                    Rect { x0: rect.x1 - rect.width() * said, ..open }
                } else {
                    Rect { x1: rect.x0 + rect.width() * said, ..open }
                };
                [
                    whole,
                    Op::apply(
                        pen.fill(part, transform, Some(&highlight)),
                        Effect::Clip { geometry: Geometry::Rect(swept), transform },
                    ),
                ]
                .concat()
            });
        }
    }
}
