//! Changes of colour as matrices: tints, and the filters of CSS from the W3C's Filter Effects, level 1.

use std::array::from_fn;

use document::model::FilterType;
use frame::{Blend, Effect, Op};
use peniko::Color;

type Matrix = [[f64; 3]; 3];

const GREY: Matrix = [[0.2126, 0.7152, 0.0722]; 3];
const SEPIA: Matrix = [[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]];
/// What a quarter turn of hue adds to grey.
const QUARTER_TURN: Matrix = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];

/// Nothing if it changes nothing.
pub(super) fn effect(kind: FilterType, amount: f64) -> Option<Effect> {
    let (factor, share, (sin, cos)) = (amount.max(0.0), amount.clamp(0.0, 1.0), amount.to_radians().sin_cos());
    // How much a colour keeps of itself, what it takes of two matrices, and what is added.
    let (own, [(a, first), (b, second)], constant) = match kind {
        FilterType::Brightness => (factor, [(0.0, GREY); 2], 0.0),
        FilterType::Contrast => (factor, [(0.0, GREY); 2], (1.0 - factor) / 2.0),
        FilterType::Invert => (1.0 - 2.0 * share, [(0.0, GREY); 2], share),
        FilterType::Saturate => (factor, [(1.0 - factor, GREY), (0.0, GREY)], 0.0),
        FilterType::Grayscale => (1.0 - share, [(share, GREY), (0.0, GREY)], 0.0),
        FilterType::Sepia => (1.0 - share, [(share, SEPIA), (0.0, GREY)], 0.0),
        FilterType::HueRotate => (cos, [(1.0 - cos, GREY), (sin, QUARTER_TURN)], 0.0),
    };
    let entry = |row: usize, column: usize| match column {
        3 => constant,
        _ => own * f64::from(row == column) + a * first[row][column] + b * second[row][column],
    };
    (own != 1.0).then(|| Effect::Recolor(from_fn(|row| from_fn(|column| entry(row, column) as f32))))
}

/// A picture with `amount` of its colours replaced by one to four others, which stand for black up to white.
pub(super) fn tinted(ops: Vec<Op>, colors: &[Color], amount: f32) -> Vec<Op> {
    let Some(first) = colors.first().filter(|_| amount > 0.0) else { return ops };
    let luma = GREY[0].map(|weight| weight as f32);
    // How much of a channel the stretch from one colour to the next adds.
    let rise = |stretch: usize, channel: usize| {
        colors.get(stretch + 1).map_or(0.0, |to| to.components[channel] - colors[stretch].components[channel])
    };
    let matrix = |entry: &dyn Fn(usize, usize) -> f32| Effect::Recolor(from_fn(|row| from_fn(|part| entry(row, part))));
    if colors.len() <= 2 {
        let entry = |row: usize, column: usize| match column {
            3 => first.components[row] * amount,
            _ => rise(0, row) * luma[column] * amount + (1.0 - amount) * f32::from(row == column),
        };
        return Op::apply(ops, matrix(&entry));
    }
    // Channels are clamped, so each can first hold how far along one stretch the brightness is.
    let stretches = (colors.len() - 1) as f32;
    let along = matrix(&|row, column| if column == 3 { -(row as f32) } else { luma[column] * stretches });
    let colored = matrix(&|row, column| if column == 3 { first.components[row] } else { rise(column, row) });
    let changed = Op::apply(Op::apply(ops.clone(), along), colored);
    if amount >= 1.0 {
        return changed;
    }
    let layer = |ops, opacity, blend| Op::apply(ops, Effect::Composite { opacity, blend });
    layer([layer(ops, 1.0 - amount, Blend::NORMAL), layer(changed, amount, Blend::Plus)].concat(), 1.0, Blend::NORMAL)
}
