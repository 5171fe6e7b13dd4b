//! Identities: of files by their bytes, and of drawing by what it would paint.

use std::{fmt, str::FromStr};

use kurbo::{Affine, Rect};
use peniko::Color;
use xxhash_rust::xxh3::xxh3_128;

use crate::Op;

/// The identity of a file's bytes: their BLAKE3 hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContentId(pub [u8; 32]);

impl fmt::Display for ContentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl FromStr for ContentId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let byte = |at| text.get(at..at + 2).and_then(|pair| u8::from_str_radix(pair, 16).ok());
        let bytes: Option<Vec<u8>> = (0..text.len()).step_by(2).map(byte).collect();
        bytes.and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or("expected 64 hexadecimal digits")
    }
}

/// The identity of some drawing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hash(pub u128);

/// Builds a [`Hash`] that is the same in every process.
#[derive(Debug)]
pub struct Hasher(Vec<u8>);

impl Default for Hasher {
    fn default() -> Self {
        Self(Vec::with_capacity(256))
    }
}

impl Hasher {
    /// Adds bytes.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Adds numbers.
    pub fn numbers(&mut self, numbers: &[f64]) -> &mut Self {
        // Adding zero makes -0 and 0 one value.
        numbers.iter().fold(self, |hasher, number| hasher.bytes(&(number + 0.0).to_le_bytes()))
    }

    /// Adds another hash.
    pub fn hash(&mut self, hash: Hash) -> &mut Self {
        self.bytes(&hash.0.to_le_bytes())
    }

    pub(crate) fn tag(&mut self, tag: u8) -> &mut Self {
        self.bytes(&[tag])
    }

    pub(crate) fn affine(&mut self, affine: Affine) -> &mut Self {
        self.numbers(&affine.as_coeffs())
    }

    pub(crate) fn rect(&mut self, rect: Rect) -> &mut Self {
        self.numbers(&[rect.x0, rect.y0, rect.x1, rect.y1])
    }

    pub(crate) fn color(&mut self, color: Color) -> &mut Self {
        self.numbers(&color.components.map(f64::from))
    }

    pub(crate) fn ops(&mut self, ops: &[Op]) -> &mut Self {
        ops.iter().fold(self.numbers(&[ops.len() as f64]), |hasher, op| hasher.hash(op.hash()))
    }

    /// The hash of all that was added.
    pub fn finish(&self) -> Hash {
        Hash(xxh3_128(&self.0))
    }
}
