//! Shaping and line breaking. This is the only module that knows parley.

use std::collections::HashMap;

use document::model::TextAlign;
use frame::{Glyph, Hash};
use kurbo::{Rect, Size};
use parley::{
    Alignment, AlignmentOptions, FontContext, FontFamily, FontFamilyName, FontStyle, FontWeight, Layout, LayoutContext,
    LineHeight, OverflowWrap, StyleProperty, fontique::FontInfoOverride,
};
use skrifa::{FontRef, MetadataProvider, instance::LocationRef};

use super::{
    block::{Block, Cluster, Run},
    fonts::Face,
};
use crate::style::Style;

/// Text is shaped at this size and scaled, so that trying another size only breaks the lines anew.
const SHAPED_AT: f64 = 100.0;
/// Rounding must not push the last word out of a box that was measured from the text.
const SLACK: f64 = 0.02;

/// The room that a text has.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Room {
    pub(crate) size: Size,
    pub(crate) lines: Option<u32>,
    /// The font size to use, or to start from.
    pub(crate) font_size: f64,
    /// Whether the font may be made smaller until the text fits.
    pub(crate) shrinks: bool,
}

#[derive(Default)]
pub(super) struct Shaper {
    fonts: FontContext,
    layouts: LayoutContext<()>,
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

impl Shaper {
    pub(super) fn set(&mut self, text: &str, style: &Style<'_>, faces: &[&Face], room: Room) -> Block {
        for face in faces {
            if self.registered.insert(face.data.id(), face.hash).is_none() {
                let weight = face.weight.map(|weight| FontWeight::new(weight as f32));
                let info = FontInfoOverride {
                    family_name: Some(&face.key),
                    weight,
                    style: face.italic.map(slant),
                    ..Default::default()
                };
                self.fonts.collection.register_fonts(face.data.clone(), Some(info));
            }
        }
        let mut shaped: Option<(f64, Layout<()>)> = None;
        // Breaks the lines at a font size, and says whether they fit.
        let mut attempt = |font_size: f64, wrap: OverflowWrap, fresh: bool| {
            let scale = font_size / SHAPED_AT;
            let spacing = style.spacing.em * SHAPED_AT + style.spacing.px / scale;
            shaped.take_if(|(known, _)| fresh || *known != spacing);
            let layout = &mut shaped.get_or_insert_with(|| (spacing, self.shape(text, style, faces, spacing, wrap))).1;
            let width = (room.size.width + SLACK) / scale;
            layout.break_all_lines(width.is_finite().then_some(width as f32));
            let wide = f64::from(layout.width()) > width;
            let tall = f64::from(layout.height()) * scale > room.size.height + SLACK
                || room.lines.is_some_and(|lines| layout.len() > lines as usize);
            (wide, tall)
        };
        let mut font_size = room.font_size.max(0.01);
        if room.shrinks && attempt(font_size, OverflowWrap::Normal, false) != (false, false) {
            // Whole sizes only, so that the search ends alike in a box and in the tighter box measured from its result.
            let (mut fits, mut fails) = (1.0, font_size.ceil());
            while fails - fits > 1.0 {
                let middle = f64::midpoint(fits, fails).floor();
                *if attempt(middle, OverflowWrap::Normal, false) == (false, false) { &mut fits } else { &mut fails } =
                    middle;
            }
            font_size = font_size.min(fits);
        }
        if attempt(font_size, OverflowWrap::Normal, false).0 && room.size.width > 0.0 {
            attempt(font_size, OverflowWrap::BreakWord, true);
        }
        let mut layout = shaped.expect("an attempt leaves a layout").1;
        let alignment = match style.align() {
            TextAlign::Start => Alignment::Start,
            TextAlign::Left => Alignment::Left,
            TextAlign::Center => Alignment::Center,
            TextAlign::Right => Alignment::Right,
            TextAlign::End => Alignment::End,
            TextAlign::Justify => Alignment::Justify,
        };
        layout.set_alignment(alignment, AlignmentOptions::default());
        layout.break_all_lines(
            room.size.width.is_finite().then_some(((room.size.width + SLACK) * SHAPED_AT / font_size) as f32),
        );
        self.block(&layout, text, font_size)
    }

    fn shape(
        &mut self,
        text: &str,
        style: &Style<'_>,
        faces: &[&Face],
        spacing: f64,
        wrap: OverflowWrap,
    ) -> Layout<()> {
        let families: Vec<_> = faces.iter().map(|face| FontFamilyName::Named(face.key.as_str().into())).collect();
        let mut builder = self.layouts.ranged_builder(&mut self.fonts, text, 1.0, false);
        for property in [
            StyleProperty::FontFamily(FontFamily::List(families.into())),
            StyleProperty::FontSize(SHAPED_AT as f32),
            StyleProperty::FontWeight(FontWeight::new(style.weight.clamp(1.0, 1000.0) as f32)),
            StyleProperty::FontStyle(slant(style.italic)),
            StyleProperty::LineHeight(LineHeight::FontSizeRelative(style.line_height as f32)),
            StyleProperty::LetterSpacing(spacing.clamp(-1e5, 1e5) as f32),
            StyleProperty::OverflowWrap(wrap),
        ] {
            builder.push_default(property);
        }
        builder.build(text)
    }

    fn block(&self, layout: &Layout<()>, text: &str, font_size: f64) -> Block {
        let scale = font_size / SHAPED_AT;
        let px = |value: f32| f64::from(value) * scale;
        let (mut runs, mut clusters) = (Vec::new(), Vec::new());
        for (number, line) in layout.lines().enumerate() {
            let metrics = line.metrics();
            let mut x = metrics.offset + metrics.inline_min_coord;
            for run in line.runs() {
                let font = FontRef::from_index(run.font().data.data(), run.font().index).ok();
                let ink = font.and_then(|font| {
                    font.metrics(skrifa::instance::Size::new(font_size as f32), LocationRef::default()).bounds
                });
                let ink = ink.map_or(Rect::ZERO, |ink| {
                    Rect::new(ink.x_min.into(), (-ink.y_max).into(), ink.x_max.into(), (-ink.y_min).into())
                });
                runs.push(Run {
                    font: (run.font().clone(), self.registered[&run.font().data.id()]),
                    coords: run.normalized_coords().iter().map(|coord| coord.to_bits()).collect(),
                    slant: run.synthesis().skew().map_or(0.0, |degrees| f64::from(degrees).to_radians().tan()),
                    // A variable font's box is that of its default weight, and upright.
                    ink: ink
                        .union(Rect::new(0.0, -font_size, font_size, 0.0))
                        .inflate(font_size * 0.4, font_size * 0.1),
                });
                for cluster in run.visual_clusters() {
                    let mut pen = x;
                    let glyphs = cluster.glyphs().map(|glyph| {
                        pen += glyph.advance;
                        Glyph {
                            id: glyph.id,
                            x: px(pen - glyph.advance + glyph.x) as f32,
                            y: px(metrics.baseline + glyph.y) as f32,
                        }
                    });
                    let range = cluster.text_range();
                    clusters.push(Cluster {
                        glyphs: glyphs.collect(),
                        rect: Rect::new(
                            px(x),
                            px(metrics.block_min_coord),
                            px(x + cluster.advance()),
                            px(metrics.block_max_coord),
                        ),
                        is_space: text[range.clone()].chars().all(char::is_whitespace),
                        // Scripts without spaces have words all the same.
                        starts_word: cluster.is_word_boundary()
                            && text[range.clone()].starts_with(|c: char| {
                                c >= '\u{e00}' && c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()
                            }),
                        byte: range.start,
                        line: number,
                        run: runs.len() - 1,
                    });
                    x += cluster.advance();
                }
            }
        }
        Block::new(
            Size::new(px(layout.width()), px(layout.height())),
            font_size,
            px(layout.first_baseline().unwrap_or_default()),
            runs,
            clusters,
        )
    }
}
