//! From an element's words to glyphs in their places.

mod block;
mod built_in;
mod captions;
mod check;
mod count;
mod face;
mod fonts;
mod google;
pub mod lookup;
mod shaper;

use std::{ops::Range, sync::Arc};

pub(crate) use block::{Block, Part, UNITS};
pub use built_in::{FAMILIES, Family, LOOK_ALIKES};
pub(crate) use captions::take_subtitles;
use document::{
    model::{Content, Node, Paragraph, TextDirection, TextOverflow},
    value::{Clock, Length},
};
pub(crate) use fonts::Fonts;
pub use google::FontFile;
use kurbo::Size;
use shaper::{Room, Stretch};

use crate::{
    Scene,
    motion::{self, Piece},
    style::Style,
};

/// `fit` goes no larger than this share of the canvas's shorter side, unless the box has a height.
const LARGEST_FIT: f64 = 0.18;

/// What a text or captions element says at one time.
pub(crate) struct Words<'s> {
    pub(crate) text: String,
    /// The stretches that make up the text, each with its style.
    pub(crate) spans: Vec<(Range<usize>, Style<'s>)>,
    pub(crate) paragraph: &'s Paragraph,
    /// For captions, where each word starts in the text, and its place among all the words.
    pub(crate) timed: Vec<(usize, usize)>,
    direction: TextDirection,
}

impl<'s> Words<'s> {
    fn push(&mut self, text: &str, style: Style<'s>) {
        let start = self.text.len();
        // A break at a soft hyphen would show no hyphen.
        let text = text.replace("\r\n", "\n").replace('\t', " ").replace('\u{ad}', "");
        self.text += &style.cased(&text, self.text.ends_with(|c: char| !c.is_whitespace()));
        self.spans.push((start..self.text.len(), style));
    }
}

pub(crate) fn words<'s>(node: &'s Node, clock: &Clock<'s>, style: &Style<'s>) -> Option<Words<'s>> {
    let mut words = written(node, clock, style)?;
    // The shaper gives all paragraphs the direction of the first, so each later one is set apart.
    if words.direction == TextDirection::Auto
        && words.text.contains('\n')
        && words.text.chars().any(|c| captions::is_rtl(c) == Some(true))
    {
        let text = std::mem::take(&mut words.text);
        for (range, _) in &mut words.spans {
            let start = words.text.len();
            words.text += &text[range.clone()].replace('\n', "\u{2069}\n\u{2068}");
            *range = start..words.text.len();
        }
    }
    Some(words)
}

fn written<'s>(node: &'s Node, clock: &Clock<'s>, style: &Style<'s>) -> Option<Words<'s>> {
    let empty = |paragraph| Words {
        text: String::new(),
        spans: Vec::new(),
        paragraph,
        timed: Vec::new(),
        direction: style.direction,
    };
    match &node.content {
        Content::Text(written, paragraph) => {
            let (mut words, tabular) = (empty(paragraph), motion::moves(node).any(|step| step.counts()));
            let share = if tabular { motion::pose(motion::moves(node), clock, &Piece::default()).count } else { 1.0 };
            for run in &written.text.0 {
                let text = run.words.text.0.text(&clock.slots()).unwrap_or_default();
                let mut style = style.with(&run.typography, &run.ink, clock);
                style.tabular = tabular;
                words.push(&if share < 1.0 { count::counted(&text, share) } else { text }, style);
            }
            Some(words)
        }
        Content::Captions(captions) if !captions.cues.is_empty() => {
            let begun = &captions.cues[..captions.cues.partition_point(|cue| cue.start <= clock.now)];
            let lines: Vec<_> = begun.iter().filter(|cue| clock.now < cue.end).map(|cue| cue.text.as_str()).collect();
            let mut words = empty(&captions.paragraph);
            words.push(&lines.join("\n"), *style);
            (!lines.is_empty()).then_some(words)
        }
        Content::Captions(captions) => {
            let (mut words, all) = (empty(&captions.paragraph), &captions.speech.words);
            let group = captions::group_at(&captions.speech, clock.now)?;
            if words.direction == TextDirection::Auto {
                words.direction = captions::direction(all, &group);
            }
            for index in group {
                let word = style.cased(all[index].text.trim(), false);
                words.text += if captions::needs_space(&words.text, &word) { " " } else { "" };
                words.timed.push((words.text.len(), index));
                words.text += &word;
            }
            words.spans.push((0..words.text.len(), *style));
            Some(words)
        }
        _ => None,
    }
}

impl Scene {
    /// Sets a node's words in a space whose sides may be infinite.
    pub(crate) fn set(&self, index: usize, words: &Words<'_>, style: &Style<'_>, space: Size) -> Arc<Block> {
        let (place, canvas, paragraph) = (&self.node(index).placement, self.composition.size(), words.paragraph);
        let has_height = place.height.is_some() || place.top.is_some() && place.bottom.is_some();
        let usual = if has_height { canvas.max_side() } else { canvas.min_side() * LARGEST_FIT };
        let pixels = |size: Length| size.resolve(style.em, style.em).min(1e5);
        let cuts = paragraph.text_overflow == TextOverflow::Ellipsis;
        let shrinks = style.fit || paragraph.min_font_size.is_some() || paragraph.max_lines.is_some() && !cuts;
        let largest = if style.fit { paragraph.max_font_size.map_or(usual, pixels) } else { style.em }.max(0.01);
        let bounded = style.fit || has_height && (cuts || paragraph.min_font_size.is_some());
        let room = Room {
            size: Size::new(space.width, if bounded { space.height } else { f64::INFINITY }),
            smallest: if shrinks && space.width > 0.0 {
                paragraph.min_font_size.map_or(1.0, pixels).max(0.01).min(largest)
            } else {
                largest
            },
            largest,
        };
        let mut hasher = style.hasher();
        hasher
            .numbers(&[room.size.width, room.size.height])
            .bytes(&[words.direction as u8])
            .bytes(words.text.as_bytes());
        for (range, style) in &words.spans {
            hasher.numbers(&[range.end as f64]).hash(style.hasher().finish());
        }
        self.layouts.texts[index].get(hasher.finish(), || {
            let mut stretches = Vec::new();
            for (span, (range, style)) in words.spans.iter().enumerate() {
                let text = &words.text[range.clone()];
                stretches.extend(fonts::stretches(text).into_iter().map(|(part, is_emoji)| {
                    let needed = format!("{}{}", &text[part.clone()], if cuts { "…" } else { "" });
                    let faces = self.fonts.choose(style, &needed, is_emoji, text).faces;
                    Stretch { range: range.start + part.start..range.start + part.end, span, style, faces }
                }));
            }
            let strut = Stretch { range: 0..0, span: 0, style, faces: self.fonts.choose(style, "", false, "").faces };
            self.fonts.shaper.lock().set(words, &strut, &stretches, room)
        })
    }
}
