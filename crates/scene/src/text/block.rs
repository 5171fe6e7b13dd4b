//! Text that has been set, and the lines, words and letters that it can be taken apart into.

use std::sync::{Arc, OnceLock};

use document::model::Unit;
use frame::{Geometry, Glyph, GlyphRun, Hash};
use kurbo::{Rect, Size, Vec2};
use peniko::FontData;

/// The units of text, from the largest to the smallest.
pub(crate) const UNITS: [Unit; 4] = [Unit::Whole, Unit::Line, Unit::Word, Unit::Letter];

/// What the glyphs of one stretch of text share.
#[derive(Debug)]
pub(super) struct Run {
    pub(super) font: (FontData, Hash),
    pub(super) coords: Vec<i16>,
    pub(super) slant: f64,
    /// A box around any of its glyphs, from the glyph's origin.
    pub(super) ink: Rect,
}

/// One letter as a reader sees it.
#[derive(Debug)]
pub(super) struct Cluster {
    pub(super) glyphs: Vec<Glyph>,
    pub(super) rect: Rect,
    pub(super) is_space: bool,
    pub(super) starts_word: bool,
    pub(super) byte: usize,
    pub(super) line: usize,
    pub(super) run: usize,
}

/// A line, a word, a letter, or the whole text.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) rect: Rect,
    /// Where it starts in the text.
    pub(crate) byte: usize,
    /// For each of [`UNITS`], the number of the part that holds this one's first letter.
    pub(crate) within: [usize; 4],
    pub(crate) glyphs: Vec<Geometry>,
}

#[derive(Debug)]
pub(crate) struct Block {
    /// The widest line, and the height of them all.
    pub(crate) size: Size,
    pub(crate) font_size: f64,
    pub(crate) baseline: f64,
    runs: Vec<Run>,
    /// Without spaces and in reading order, each with its numbers for [`UNITS`].
    letters: Vec<(Cluster, [usize; 4])>,
    parts: [OnceLock<Vec<Part>>; 4],
}

impl Block {
    pub(super) fn new(size: Size, font_size: f64, baseline: f64, runs: Vec<Run>, mut clusters: Vec<Cluster>) -> Self {
        clusters.sort_by_key(|cluster| cluster.byte);
        let mut letters: Vec<(Cluster, [usize; 4])> = Vec::with_capacity(clusters.len());
        let mut after_space = false;
        for cluster in clusters {
            if cluster.is_space {
                after_space = true;
                continue;
            }
            let numbers = letters.last().map_or([0; 4], |(last, [_, line, word, letter])| {
                let new_line = last.line != cluster.line;
                [
                    0,
                    line + usize::from(new_line),
                    word + usize::from(new_line || after_space || cluster.starts_word),
                    letter + 1,
                ]
            });
            letters.push((cluster, numbers));
            after_space = false;
        }
        Self { size, font_size, baseline, runs, letters, parts: Default::default() }
    }

    /// Its parts of the unit at a place in [`UNITS`], in reading order.
    pub(crate) fn parts(&self, level: usize) -> &[Part] {
        self.parts[level].get_or_init(|| {
            self.letters.chunk_by(|a, b| a.1[level] == b.1[level]).map(|letters| self.part(letters)).collect()
        })
    }

    fn part(&self, letters: &[(Cluster, [usize; 4])]) -> Part {
        let glyphs = letters.chunk_by(|a, b| a.0.run == b.0.run).filter_map(|letters| {
            let run = &self.runs[letters[0].0.run];
            let glyphs: Vec<_> = letters.iter().flat_map(|(cluster, _)| &cluster.glyphs).copied().collect();
            let bounds = glyphs
                .iter()
                .map(|glyph| run.ink + Vec2::new(glyph.x.into(), glyph.y.into()))
                .reduce(|a, b| a.union(b))?;
            let run =
                GlyphRun::new(run.font.clone(), self.font_size as f32, run.coords.clone(), run.slant, glyphs, bounds);
            Some(Geometry::Glyphs(Arc::new(run)))
        });
        let (first, within) = &letters[0];
        let rect = letters.iter().fold(first.rect, |rect, (cluster, _)| rect.union(cluster.rect));
        Part { rect, byte: first.byte, within: *within, glyphs: glyphs.collect() }
    }
}
