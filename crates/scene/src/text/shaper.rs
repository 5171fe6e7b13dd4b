//! Shaping and line breaking. This is the only module that knows parley.

use std::{collections::HashMap, ops::Range};

use document::model::{Tags, TextAlign, TextDecoration, TextDirection, TextOverflow, TextWrap};
use frame::{Glyph, Hash, Typeface};
use kurbo::{Insets, Rect, Size, Vec2};
use parley::{
    Alignment, AlignmentOptions, BaseDirection, FontContext, FontFamily, FontFamilyName, FontFeature, FontFeatures,
    FontStyle, FontVariation, FontVariations, FontWeight, LayoutContext, LineHeight, OverflowWrap, StyleProperty,
    fontique::FontInfoOverride, setting::Tag,
};
use skrifa::{FontRef, MetadataProvider, instance::LocationRef};

use super::{
    Words,
    block::{Block, Cluster, Run},
    face::{Face, is_colored},
};
use crate::style::Style;

/// Text is shaped at this size and scaled, so that trying another size only breaks the lines anew.
const SHAPED_AT: f64 = 100.0;
/// Rounding must not push the last word out of a box that was measured from the text.
const SLACK: f64 = 0.02;

/// Each letter's brush is the number of its stretch.
type Layout = parley::Layout<usize>;

/// The room that a text has.
#[derive(Debug, Clone, Copy)]
pub(super) struct Room {
    pub(super) size: Size,
    /// The font size to use if the text fits.
    pub(super) largest: f64,
    pub(super) smallest: f64,
}

/// Some of a text, in one style and one list of fonts.
pub(super) struct Stretch<'a> {
    pub(super) range: Range<usize>,
    /// The span of the words that it is in.
    pub(super) span: usize,
    pub(super) style: &'a Style<'a>,
    pub(super) faces: Vec<&'a Face>,
}

#[derive(Default)]
pub(super) struct Shaper {
    fonts: FontContext,
    layouts: LayoutContext<usize>,
    /// The hash of each registered file, by the id of its bytes.
    registered: HashMap<u64, Hash>,
}

impl std::fmt::Debug for Shaper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Shaper({} fonts)", self.registered.len())
    }
}

fn slant(italic: bool) -> FontStyle {
    if italic { FontStyle::Italic } else { FontStyle::Normal }
}

/// A text on its way to fitting its room.
struct Fitting<'a> {
    shaper: &'a mut Shaper,
    words: &'a Words<'a>,
    /// The element's own style and font, which the others are sized by.
    strut: &'a Stretch<'a>,
    stretches: &'a [Stretch<'a>],
    room: Size,
    /// The words, or the start of them with an ellipsis.
    text: String,
    overflow: OverflowWrap,
    font_size: f64,
    layout: Layout,
}

impl Shaper {
    pub(super) fn set(
        &mut self,
        words: &Words<'_>,
        strut: &Stretch<'_>,
        stretches: &[Stretch<'_>],
        room: Room,
    ) -> Block {
        for face in stretches.iter().chain([strut]).flat_map(|stretch| &stretch.faces) {
            if self.registered.insert(face.data.id(), face.hash).is_none() {
                let (weight, style) =
                    (face.weight.map(|weight| FontWeight::new(weight as f32)), face.italic.map(slant));
                let info = FontInfoOverride { family_name: Some(&face.key), weight, style, ..Default::default() };
                self.fonts.collection.register_fonts(face.data.clone(), Some(info));
            }
        }
        let (text, overflow, layout) = (words.text.clone(), OverflowWrap::Normal, Layout::new());
        let mut fitting = Fitting {
            shaper: self,
            words,
            strut,
            stretches,
            room: room.size,
            text,
            overflow,
            font_size: room.largest,
            layout,
        };
        fitting.shape();
        if !fitting.fits() && room.smallest < room.largest {
            // Whole sizes only, so that the search ends alike in a box and in the tighter box measured from its result.
            let size = last_that(room.smallest as usize..room.largest.ceil() as usize, |size| {
                fitting.resize(size as f64).fits()
            });
            fitting.resize((size as f64).max(room.smallest));
        }
        if fitting.break_lines().0 && room.size.width > 0.0 {
            fitting.overflow = OverflowWrap::BreakWord;
            fitting.shape();
        }
        if words.paragraph.text_overflow == TextOverflow::Ellipsis && !fitting.fits() {
            let runs = fitting.layout.lines().flat_map(|line| line.runs());
            let mut starts: Vec<_> =
                runs.flat_map(|run| run.clusters().map(|cluster| cluster.text_range().start)).collect();
            starts.sort_unstable();
            let count = last_that(0..starts.len(), |count| fitting.cut(starts[count]).fits());
            fitting.cut(starts.get(count).copied().unwrap_or_default());
        }
        let is_shortened = fitting.text != words.text;
        let breaks_word = fitting.overflow == OverflowWrap::BreakWord && words.paragraph.text_wrap != TextWrap::Nowrap;
        let mut block = fitting.block();
        (block.is_shortened, block.breaks_word) = (is_shortened, breaks_word);
        block
    }
}

/// The last number that passes a test which the early ones pass and the late ones fail, or else the first.
fn last_that(Range { mut start, mut end }: Range<usize>, mut passes: impl FnMut(usize) -> bool) -> usize {
    while end > start + 1 {
        let middle = start.midpoint(end);
        *if passes(middle) { &mut start } else { &mut end } = middle;
    }
    start
}

impl Fitting<'_> {
    fn scale(&self) -> f64 {
        self.font_size / SHAPED_AT
    }

    fn resize(&mut self, font_size: f64) -> &mut Self {
        self.font_size = font_size;
        if self.stretches.iter().any(|stretch| stretch.style.spacing.px != 0.0 || stretch.style.word_spacing.px != 0.0)
        {
            self.shape();
        }
        self
    }

    fn cut(&mut self, end: usize) -> &mut Self {
        self.text =
            self.words.text[..end].trim_end_matches(|c: char| c.is_whitespace() || ",;:".contains(c)).to_owned() + "…";
        self.shape();
        self
    }

    fn shape(&mut self) {
        let (scale, Shaper { fonts, layouts, .. }) = (self.scale(), &mut *self.shaper);
        let mut builder = layouts.ranged_builder(fonts, &self.text, 1.0, false);
        builder.set_base_direction(match self.words.direction {
            TextDirection::Auto => BaseDirection::Auto,
            TextDirection::Ltr => BaseDirection::Ltr,
            TextDirection::Rtl => BaseDirection::Rtl,
        });
        builder.push_default(StyleProperty::OverflowWrap(self.overflow));
        let em = self.strut.style.em;
        properties(self.strut, "", em, scale).into_iter().for_each(|property| builder.push_default(property));
        // An ellipsis is in the style of what it follows.
        let kept = self.text.len() - if self.text == self.words.text { 0 } else { '…'.len_utf8() };
        for (number, stretch) in
            self.stretches.iter().enumerate().take_while(|(number, own)| *number == 0 || own.range.start < kept)
        {
            let range = stretch.range.start..if stretch.range.end < kept { stretch.range.end } else { self.text.len() };
            for property in properties(stretch, &self.text[range.clone()], em, scale)
                .into_iter()
                .chain([StyleProperty::Brush(number)])
            {
                builder.push(property, range.clone());
            }
        }
        builder.build_into(&mut self.layout, &self.text);
    }

    /// How far the element's own font reaches above and below the baseline, in font sizes.
    fn reach(&self) -> (f64, f64) {
        let metrics = self.strut.faces[0].font().metrics(skrifa::instance::Size::new(1.0), LocationRef::default());
        (metrics.ascent.into(), (-metrics.descent).into())
    }

    fn padding(&self) -> Option<Insets> {
        let plates = self.words.paragraph.line_background.as_ref()?;
        Some(plates.padding.resolve(Size::new(self.font_size, self.font_size), self.font_size, Insets::ZERO))
    }

    /// How far the plates behind the lines reach past them.
    fn margin(&self) -> Insets {
        self.padding().map_or(Insets::ZERO, |padding| {
            let (above, below) = self.reach();
            padding + Insets::uniform_xy(0.0, (above + below - self.strut.style.line_height) / 2.0 * self.font_size)
        })
    }

    /// The room for the lines, at the size that they are shaped in.
    fn space(&self) -> Size {
        let margin = self.margin();
        Size::new(self.room.width - margin.x_value() + SLACK, self.room.height - margin.y_value() + SLACK)
            .max(Size::ZERO)
            / self.scale()
    }

    /// Says whether the lines are too wide, and whether they are too many.
    fn break_lines(&mut self) -> (bool, bool) {
        let (space, paragraph) = (self.space(), self.words.paragraph);
        let wraps = space.width.is_finite() && paragraph.text_wrap != TextWrap::Nowrap;
        self.layout.break_all_lines(wraps.then_some(space.width as f32));
        let many = paragraph.max_lines.is_some_and(|lines| self.layout.len() > lines as usize);
        // No cut can make one line less tall.
        let tall =
            f64::from(self.layout.height()) > space.height && (self.layout.len() > 1 || self.text == self.words.text);
        (f64::from(self.layout.width()) > space.width, many || tall)
    }

    fn fits(&mut self) -> bool {
        self.break_lines() == (false, false)
    }

    /// Breaks and aligns the lines for good, and says how far they are then to be moved to the right.
    fn align(&mut self) -> f64 {
        self.break_lines();
        let (space, count, widest) = (self.space().width, self.layout.len(), f64::from(self.layout.width()) + 0.01);
        let width = match self.words.paragraph.text_wrap {
            TextWrap::Balance if count > 1 => {
                // Measured before, since a word that sticks out of a narrower box would save a line.
                let longest = f64::from(self.layout.calculate_content_widths().min).min(widest);
                let saved = last_that(0..(widest - longest) as usize, |saved| {
                    self.layout.break_all_lines(Some((widest - saved as f64) as f32));
                    self.layout.len() == count
                });
                widest - saved as f64
            }
            TextWrap::Wrap if space.is_finite() => space,
            _ => widest,
        };
        let start = f64::from(self.layout.is_rtl());
        let (alignment, share) = match self.strut.style.align() {
            TextAlign::Start => (Alignment::Start, start),
            TextAlign::Left => (Alignment::Left, 0.0),
            TextAlign::Center => (Alignment::Center, 0.5),
            TextAlign::Right => (Alignment::Right, 1.0),
            TextAlign::End => (Alignment::End, 1.0 - start),
            TextAlign::Justify => (Alignment::Justify, start),
        };
        self.layout.set_alignment(alignment, AlignmentOptions::default());
        self.layout.break_all_lines(Some(width as f32));
        if space.is_finite() { (space - width) * share * self.scale() } else { 0.0 }
    }

    fn block(mut self) -> Block {
        let (margin, scale, (above, below)) = (self.margin(), self.scale(), self.reach());
        let origin = Vec2::new(self.align() + margin.x0, margin.y0);
        let px = |value: f32| f64::from(value) * scale;
        let (mut runs, mut clusters, mut plates) = (Vec::new(), Vec::new(), Vec::new());
        for (number, line) in self.layout.lines().enumerate() {
            let (metrics, first) = (line.metrics(), clusters.len());
            let (mut x, baseline) =
                (origin.x + px(metrics.offset + metrics.inline_min_coord), origin.y + px(metrics.baseline));
            let (top, bottom) = (origin.y + px(metrics.block_min_coord), origin.y + px(metrics.block_max_coord));
            for run in line.runs() {
                runs.push(self.run(&run));
                // The letters of a ligature share its width, and any one of them may have its glyph.
                let mut pen = x;
                for cluster in run.visual_clusters() {
                    let end = x + px(cluster.advance());
                    let glyphs = cluster.glyphs().map(|glyph| {
                        let at = pen + px(glyph.x);
                        pen += px(glyph.advance);
                        Glyph { id: glyph.id, x: at as f32, y: (baseline + px(glyph.y)) as f32 }
                    });
                    let (range, stretch) =
                        (cluster.text_range(), self.stretches.get(cluster.style().brush).unwrap_or(self.strut));
                    let (letter, font) = (&self.text[range.clone()], run.font_metrics());
                    let rule = match stretch.style.decoration {
                        TextDecoration::None => None,
                        TextDecoration::Underline => Some((font.underline_offset, font.underline_size)),
                        TextDecoration::LineThrough => Some((font.strikethrough_offset, font.strikethrough_size)),
                    };
                    // Scripts without spaces have words all the same.
                    let unspaced =
                        |c: char| c >= '\u{e00}' && c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
                    clusters.push(Cluster {
                        glyphs: glyphs.collect(),
                        rect: Rect::new(x, top, end, bottom),
                        baseline,
                        rule: rule
                            .map(|(up, thickness)| Rect::new(x, baseline - px(up), end, baseline - px(up - thickness))),
                        is_space: letter.chars().all(|c| c.is_whitespace() || matches!(c, '\u{2066}'..='\u{2069}')),
                        is_rtl: cluster.is_rtl(),
                        starts_word: match &self.words.timed[..] {
                            [] => cluster.is_word_boundary() && letter.starts_with(unspaced),
                            timed => timed.iter().any(|(byte, _)| *byte == range.start),
                        },
                        byte: range.start,
                        line: number,
                        run: runs.len() - 1,
                        span: stretch.span,
                    });
                    x = end;
                }
            }
            let size = px(line.runs().map(|run| run.font_size()).fold(0.0, f32::max));
            let seen = clusters[first..]
                .iter()
                .filter(|cluster| !cluster.is_space)
                .map(|cluster| cluster.rect)
                .reduce(|a, b| a.union(b));
            plates.extend(seen.zip(self.padding()).map(|(seen, padding)| {
                Rect { y0: baseline - above * size, y1: baseline + below * size, ..seen } + padding
            }));
        }
        let size = Size::new(px(self.layout.width()) + margin.x_value(), px(self.layout.height()) + margin.y_value());
        Block::new(
            size,
            self.font_size,
            origin.y + px(self.layout.first_baseline().unwrap_or_default()),
            plates,
            runs,
            clusters,
        )
    }

    fn run(&self, run: &parley::Run<'_, usize>) -> Run {
        let (size, font) = (
            f64::from(run.font_size()) * self.scale(),
            FontRef::from_index(run.font().data.data(), run.font().index).ok(),
        );
        let ink = font
            .as_ref()
            .and_then(|font| font.metrics(skrifa::instance::Size::new(size as f32), LocationRef::default()).bounds);
        let ink = ink.map_or(Rect::ZERO, |ink| {
            Rect::new(ink.x_min.into(), (-ink.y_max).into(), ink.x_max.into(), (-ink.y_min).into())
        });
        let face = Typeface {
            font: run.font().clone(),
            hash: self.shaper.registered[&run.font().data.id()],
            size: size as f32,
            coords: run.normalized_coords().iter().map(|coord| coord.to_bits()).collect(),
            slant: run.synthesis().skew().map_or(0.0, |degrees| f64::from(degrees).to_radians().tan()),
            colored: font.as_ref().is_some_and(is_colored),
        };
        // A variable font's box is that of its default weight, and upright.
        Run { face, ink: ink.union(Rect::new(0.0, -size, size, size * 0.2)).inflate(size * 0.4, size * 0.1) }
    }
}

/// `em` is the font size that is shaped at [`SHAPED_AT`], and `scale` is from there to pixels.
fn properties<'a>(stretch: &Stretch<'a>, text: &str, em: f64, scale: f64) -> [StyleProperty<'a, usize>; 9] {
    let style = stretch.style;
    let size = if style.em == em { SHAPED_AT } else { (SHAPED_AT * style.em / em).clamp(0.01, 1e5) };
    // As in browsers, letters that join are not pulled apart.
    let joins = text.contains(|c| matches!(c, '\u{600}'..='\u{8ff}'));
    let spacing = if joins { 0.0 } else { style.spacing.em * size + style.spacing.px / scale };
    let tags = |tags: Option<(&'a Tags, _)>| {
        tags.into_iter()
            .flat_map(|(tags, clock)| tags.0.iter().map(move |(tag, value)| (Tag::new(tag), value.get(&clock))))
    };
    let features = style.tabular.then_some((Tag::new(b"tnum"), 1.0)).into_iter().chain(tags(style.features));
    [
        StyleProperty::FontFamily(FontFamily::List(
            stretch.faces.iter().map(|face| FontFamilyName::Named(face.key.as_str().into())).collect(),
        )),
        StyleProperty::FontSize(size as f32),
        StyleProperty::FontWeight(FontWeight::new(style.weight.clamp(1.0, 1000.0) as f32)),
        StyleProperty::FontStyle(slant(style.italic)),
        StyleProperty::FontVariations(FontVariations::List(
            tags(style.axes).map(|(tag, value)| FontVariation::new(tag, value as f32)).collect(),
        )),
        StyleProperty::FontFeatures(FontFeatures::List(
            features.map(|(tag, value)| FontFeature::new(tag, value as u16)).collect(),
        )),
        StyleProperty::LineHeight(LineHeight::FontSizeRelative(style.line_height as f32)),
        StyleProperty::LetterSpacing(spacing.clamp(-1e5, 1e5) as f32),
        StyleProperty::WordSpacing(
            (style.word_spacing.em * size + style.word_spacing.px / scale).clamp(-1e5, 1e5) as f32
        ),
    ]
}
