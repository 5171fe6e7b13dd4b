//! Letters that are placed one by one: along a path, and by animators.

use std::f64::consts::TAU;

use document::{
    model::{Animator, Counted, Grouping, RangeShape, TextAlign, TextPath, Words},
    value::{Animated, Clock, Easing, Length, Lerp, Paint, Point},
};
use kurbo::{Affine, Size, Vec2};
use peniko::Color;

use super::{brush, text::Setting, travel};
use crate::{layout::Subject, text::Part};

/// What is done to one letter.
#[derive(Clone)]
pub(super) struct Letter {
    /// From its place at rest in the block.
    pub(super) matrix: Affine,
    pub(super) opacity: f64,
    pub(super) blur: f64,
    /// The colours that its fill goes towards, each with how far.
    pub(super) fills: Vec<(Color, f64)>,
    /// The same for its outline.
    pub(super) strokes: Vec<(Color, f64)>,
    pub(super) widening: f64,
    shift: Vec2,
    anchor: Vec2,
    scale: Vec2,
    degrees: f64,
    skew: f64,
    /// How far the letter spacing before it has moved it.
    spaced: f64,
}

impl Letter {
    const REST: Self = Self {
        matrix: Affine::IDENTITY,
        opacity: 1.0,
        blur: 0.0,
        fills: Vec::new(),
        strokes: Vec::new(),
        widening: 0.0,
        shift: Vec2::ZERO,
        anchor: Vec2::ZERO,
        scale: Vec2::new(1.0, 1.0),
        degrees: 0.0,
        skew: 0.0,
        spaced: 0.0,
    };
}

/// How strongly an animator takes each of `count` pieces.
fn strengths(animator: &Animator, clock: &Clock<'_>, count: usize) -> Vec<f64> {
    let (unit, offset) = (if animator.indexed { 1.0 } else { count as f64 }, animator.offset.get(clock));
    let end = animator.end.as_ref().map_or(count as f64 / unit, |end| end.get(clock));
    let [a, b] = [animator.start.get(clock), end].map(|edge| (edge + offset) * unit);
    let (start, end) = (a.min(b), a.max(b));
    let smoothness = animator.smoothness.at(clock, |share| share.0).max(1e-9);
    let [low, high] = [&animator.ease_low, &animator.ease_high].map(|ease| ease.get(clock).clamp(-1.0, 1.0));
    let easing = Easing::Bezier([low.max(0.0), (-low).max(0.0), 1.0 - high.max(0.0), 1.0 + high.min(0.0)]);
    let strength = |index: usize| {
        let at = index as f64;
        let u = if end > start { ((at + 0.5 - start) / (end - start)).clamp(0.0, 1.0) } else { f64::from(at >= end) };
        let strength = match animator.shape {
            RangeShape::Square => ((end.min(at + 1.0) - start.max(at)).max(0.0) - 0.5) / smoothness + 0.5,
            RangeShape::RampUp => u,
            RangeShape::RampDown => 1.0 - u,
            RangeShape::Triangle => 1.0 - (2.0 * u - 1.0).abs(),
            RangeShape::Round => (1.0 - (2.0 * u - 1.0).powi(2)).sqrt(),
            RangeShape::Smooth => (1.0 - (TAU * u).cos()) / 2.0,
        };
        easing.at(strength) * animator.amount.get(clock)
    };
    let mut order: Vec<_> = (0..count).collect();
    if animator.random {
        order.sort_by_key(|index| (*index as u32 + 1).wrapping_mul(0x9e37_79b1));
    }
    order.into_iter().map(strength).collect()
}

/// The number of the piece that each letter is in, and how many pieces there are.
fn pieces(by: Counted, setting: &Setting<'_>) -> (Vec<usize>, usize) {
    let (letters, text) = (setting.block.parts(3), &setting.words.text);
    let level = match by {
        Counted::Line => 1,
        Counted::Word => 2,
        Counted::Letter => 3,
        Counted::Character => {
            let spaces = |from: usize, to: usize| {
                let between = text.get(from..to).unwrap_or_default();
                between.chars().filter(|c| c.is_whitespace() && *c != '\n').count()
            };
            let (mut before, mut byte) = (0, 0);
            let number = |(index, letter): (usize, &Part)| {
                before += spaces(std::mem::replace(&mut byte, letter.byte), letter.byte);
                index + before
            };
            let numbers = letters.iter().enumerate().map(number).collect();
            return (numbers, letters.len() + before + spaces(byte, text.len()));
        }
    };
    (letters.iter().map(|letter| letter.within[level]).collect(), setting.block.parts(level).len())
}

/// How far along its line a text's alignment puts it, from 0 to 1.
fn lean(subject: &Subject<'_>, is_rtl: bool) -> f64 {
    match subject.style.align() {
        TextAlign::Left => 0.0,
        TextAlign::Center => 0.5,
        TextAlign::Right => 1.0,
        TextAlign::End => f64::from(!is_rtl),
        TextAlign::Start | TextAlign::Justify => f64::from(is_rtl),
    }
}

fn animate(letters: &mut [Letter], animator: &Animator, subject: &Subject<'_>, setting: &Setting<'_>) {
    let (clock, em, parts) = (&subject.clock, setting.block.font_size, setting.block.parts(3));
    let (numbers, count) = pieces(animator.by, setting);
    let strengths = strengths(animator, clock, count);
    let point = |point: &Animated<Point>| point.at(clock, |point| point.resolve(Size::new(em, em), em));
    let length = |length: &Animated<Length>| length.at(clock, |length| length.resolve(em, em));
    let color = |paint: &Option<Animated<Paint>>| paint.as_ref().map(|paint| brush::color(paint, clock));
    let [shift, anchor] = [&animator.translate, &animator.anchor].map(point);
    let [widening, spacing, blur] = [&animator.stroke_width, &animator.letter_spacing, &animator.blur].map(length);
    let [fill, stroke] = [&animator.fill, &animator.stroke].map(color);
    let (scale, opacity) = (animator.scale.at(clock, |scale| scale.0), animator.opacity.at(clock, |share| share.0));
    let [degrees, skew] = [&animator.rotation, &animator.skew].map(|degrees| degrees.get(clock));
    for (letter, strength) in letters.iter_mut().zip(numbers.iter().map(|number| strengths[*number])) {
        letter.shift += shift * strength;
        letter.anchor += anchor * strength;
        letter.scale.x *= 1.0.lerp(scale.x, strength);
        letter.scale.y *= 1.0.lerp(scale.y, strength);
        letter.degrees += degrees * strength;
        letter.skew += skew * strength;
        letter.opacity *= 1.0.lerp(opacity, strength).clamp(0.0, 1.0);
        letter.blur += blur * strength;
        letter.widening += widening * strength;
        letter.fills.extend(fill.map(|color| (color, strength)).filter(|_| strength > 0.0));
        letter.strokes.extend(stroke.map(|color| (color, strength)).filter(|_| strength > 0.0));
    }
    let mut first = 0;
    for line in parts.chunk_by(|a, b| a.within[1] == b.within[1]).filter(|_| spacing != 0.0) {
        let (places, is_rtl) = (first..first + line.len(), line[0].is_rtl);
        let mut gone = 0.0;
        let steps = places.clone().map(|at| {
            // Spaces are pieces too, where they are counted.
            let passed = if animator.by == Counted::Character { numbers[at.max(first + 1) - 1] } else { numbers[at] };
            let gaps = if at > first { &strengths[passed..numbers[at].max(passed + 1)] } else { &[] };
            gone += gaps.iter().sum::<f64>() * if is_rtl { -spacing } else { spacing };
            gone
        });
        let steps: Vec<_> = steps.collect();
        let back = gone * (lean(subject, is_rtl) - f64::from(is_rtl)).abs();
        letters[places].iter_mut().zip(steps).for_each(|(letter, step)| letter.spaced += step - back);
        first += line.len();
    }
}

/// What takes each letter from its line to a path, given the middle of its baseline.
fn bending(keys: &TextPath, subject: &Subject<'_>, setting: &Setting<'_>) -> Option<impl Fn(&Part, Vec2) -> Affine> {
    let curve = travel::measured(&keys.d.get(&subject.clock))?;
    let curve = if keys.reverse { curve.reversed() } else { curve };
    let length = |length| subject.length(length, curve.length());
    let (offset, margin) = (length(&keys.offset), keys.spread_to.as_ref().map(length));
    Some(move |part: &Part, at: Vec2| {
        let (line, lean) = (setting.block.parts(1)[part.within[1]].rect, lean(subject, part.is_rtl));
        let along = match margin {
            Some(margin) => offset.lerp(curve.length() - margin, (at.x - line.x0) / line.width().max(1e-9)),
            None => offset + (curve.length() - line.width()) * lean + at.x - line.x0,
        };
        let frame = curve.frame(along);
        let placed = if keys.upright { Affine::translate(frame.point.to_vec2()) } else { frame.to_affine() };
        placed.pre_translate(Vec2::new(-at.x, -setting.block.baseline)).then_translate(-setting.offset)
    })
}

/// What is done to each letter of a text, in reading order. Nothing if they all stay in their lines.
pub(super) fn letters(keys: &Words, subject: &Subject<'_>, setting: &Setting<'_>) -> Option<Vec<Letter>> {
    if !keys.is_loose() {
        return None;
    }
    let (block, parts) = (&setting.block, setting.block.parts(3));
    let mut letters = vec![Letter::REST; parts.len()];
    keys.animators.iter().for_each(|animator| animate(&mut letters, animator, subject, setting));
    let bend = keys.text_path.as_ref().and_then(|path| bending(path, subject, setting));
    let level = match keys.animators.last().map_or(Grouping::Letter, |animator| animator.grouping) {
        Grouping::Whole => 0,
        Grouping::Line => 1,
        Grouping::Word => 2,
        Grouping::Letter => 3,
    };
    for (letter, part) in letters.iter_mut().zip(parts) {
        let group = &block.parts(level)[part.within[level]];
        let size = Size::new(group.rect.width(), block.font_size);
        let nudge = keys.animators.last().map_or(Vec2::ZERO, |animator| {
            animator.pivot.at(&subject.clock, |pivot| pivot.resolve(size, block.font_size))
        });
        let pivot = Vec2::new(group.rect.center().x, group.baseline) + nudge;
        let slant = Affine::skew(letter.skew.to_radians().tan(), 0.0);
        let turn =
            Affine::rotate(letter.degrees.to_radians()) * slant.pre_scale_non_uniform(letter.scale.x, letter.scale.y);
        let moved = letter.shift + Vec2::new(letter.spaced, 0.0);
        letter.matrix = turn.pre_translate(-pivot - letter.anchor).then_translate(pivot + moved);
        if let Some(bend) = &bend {
            letter.matrix = bend(part, Vec2::new(part.rect.center().x + moved.x, part.baseline)) * letter.matrix;
        }
    }
    Some(letters)
}
