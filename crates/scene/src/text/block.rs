//! Text that has been set, and the lines, words and letters that it can be taken apart into.

use std::sync::{Arc, OnceLock};

use document::model::Unit;
use frame::{Geometry, Glyph, GlyphRun, Typeface};
use kurbo::{Rect, Size, Vec2};

/// The units of text, from the largest to the smallest.
pub(crate) const UNITS: [Unit; 4] = [Unit::Whole, Unit::Line, Unit::Word, Unit::Letter];

/// What the glyphs of one stretch of text share.
#[derive(Debug)]
pub(super) struct Run {
    pub(super) face: Typeface,
    /// A box around any of its glyphs, from the glyph's origin.
    pub(super) ink: Rect,
}

/// One letter as a reader sees it.
#[derive(Debug)]
pub(super) struct Cluster {
    pub(super) glyphs: Vec<Glyph>,
    pub(super) rect: Rect,
    pub(super) baseline: f64,
    /// Its stretch of a line under or through the text.
    pub(super) rule: Option<Rect>,
    pub(super) is_space: bool,
    pub(super) is_rtl: bool,
    pub(super) starts_word: bool,
    pub(super) byte: usize,
    pub(super) line: usize,
    pub(super) run: usize,
    pub(super) span: usize,
}

/// A line, a word, a letter, or the whole text.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) rect: Rect,
    /// That of its first letter.
    pub(crate) baseline: f64,
    /// Where it starts in the text.
    pub(crate) byte: usize,
    /// For each of [`UNITS`], the number of the part that holds this one's first letter.
    pub(crate) within: [usize; 4],
    pub(crate) is_rtl: bool,
    /// Each with the number of its span.
    pub(crate) glyphs: Vec<(Geometry, usize)>,
}

#[derive(Debug)]
pub(crate) struct Block {
    /// The widest line, and the height of them all.
    pub(crate) size: Size,
    pub(crate) font_size: f64,
    pub(crate) baseline: f64,
    /// The box behind each line that has letters, if it has `line_background`.
    pub(crate) plates: Vec<Rect>,
    /// Whether it ends in an ellipsis.
    pub(crate) is_shortened: bool,
    /// Whether a word is too long for a line.
    pub(crate) breaks_word: bool,
    runs: Vec<Run>,
    /// Without spaces and in reading order, each with its numbers for [`UNITS`].
    letters: Vec<(Cluster, [usize; 4])>,
    parts: [OnceLock<Vec<Part>>; 4],
}

impl Block {
    pub(super) fn new(
        size: Size,
        font_size: f64,
        baseline: f64,
        plates: Vec<Rect>,
        runs: Vec<Run>,
        mut clusters: Vec<Cluster>,
    ) -> Self {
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
        Self {
            size,
            font_size,
            baseline,
            plates,
            is_shortened: false,
            breaks_word: false,
            runs,
            letters,
            parts: Default::default(),
        }
    }

    /// Its parts of the unit at a place in [`UNITS`], in reading order.
    pub(crate) fn parts(&self, level: usize) -> &[Part] {
        self.parts[level].get_or_init(|| {
            self.letters.chunk_by(|a, b| a.1[level] == b.1[level]).map(|letters| self.part(letters)).collect()
        })
    }

    fn part(&self, letters: &[(Cluster, [usize; 4])]) -> Part {
        let mut glyphs = Vec::new();
        for letters in letters.chunk_by(|a, b| (a.0.run, a.0.span) == (b.0.run, b.0.span)) {
            let (&Cluster { run, span, .. }, clusters) = (&letters[0].0, letters.iter().map(|(cluster, _)| cluster));
            let (Run { face, ink }, own) =
                (&self.runs[run], Vec::from_iter(clusters.clone().flat_map(|cluster| cluster.glyphs.clone())));
            let bounds =
                own.iter().map(|glyph| *ink + Vec2::new(glyph.x.into(), glyph.y.into())).reduce(|a, b| a.union(b));
            let shapes = bounds.map(|bounds| Geometry::Glyphs(Arc::new(GlyphRun::new(face.clone(), own, bounds))));
            let rule = clusters.filter_map(|cluster| cluster.rule).reduce(|a, b| a.union(b)).map(Geometry::Rect);
            glyphs.extend(shapes.into_iter().chain(rule).map(|geometry| (geometry, span)));
        }
        let (first, within) = &letters[0];
        let rect = letters.iter().fold(first.rect, |rect, (cluster, _)| rect.union(cluster.rect));
        Part { rect, baseline: first.baseline, byte: first.byte, within: *within, is_rtl: first.is_rtl, glyphs }
    }
}
