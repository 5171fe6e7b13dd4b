//! The colour filters of CSS as matrices, from the W3C's Filter Effects, level 1.

use std::array::from_fn;

use document::model::FilterType;
use frame::Effect;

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
