//! Seeded noise that is the same on every machine.

/// The PCG hash (Jarzynski and Olano, 2020).
fn pcg(value: u32) -> u32 {
    let state = value.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// From 0 up to 1. Seeds that differ by a fraction give different numbers.
pub(crate) fn random(seed: f64) -> f64 {
    let bits = (seed + 0.0).to_bits();
    f64::from(pcg(bits as u32 ^ pcg((bits >> 32) as u32))) / 2f64.powi(32)
}

/// Value noise from -1 to 1, with one random value at each whole `x`.
pub(crate) fn smooth(x: f64, seed: f64) -> f64 {
    let at = |cell: f64| f64::from(pcg(cell as i64 as u32 ^ pcg(seed as i64 as u32))) / f64::from(u32::MAX);
    let (cell, u) = (x.floor(), x - x.floor());
    let fade = u * u * u * (u * (u * 6.0 - 15.0) + 10.0);
    (at(cell) + (at(cell + 1.0) - at(cell)) * fade) * 2.0 - 1.0
}

/// Two octaves of [`smooth`], still from -1 to 1.
pub(crate) fn fractal(x: f64, seed: f64) -> f64 {
    (smooth(x, seed) * 2.0 + smooth(x * 2.0, seed + 1.0)) / 3.0
}
