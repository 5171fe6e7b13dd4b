//! From an element's words to glyphs in their places.

mod block;
mod captions;
mod fonts;
mod shaper;

use std::sync::Arc;

pub(crate) use block::{Block, Part, UNITS};
pub(crate) use captions::take_subtitles;
use document::{
    model::{Content, Node, Paragraph},
    value::Clock,
};
pub(crate) use fonts::Fonts;
pub use fonts::{FAMILIES, Family};
use kurbo::Size;
use shaper::Room;

use crate::{Scene, style::Style};

/// `fit` goes no larger than this share of the canvas's shorter side, unless the box has a height.
const LARGEST_FIT: f64 = 0.18;

/// What a text or captions element says at one time.
pub(crate) struct Words<'s> {
    pub(crate) text: String,
    pub(crate) paragraph: &'s Paragraph,
    /// For captions, where each word starts in the text, and its place among all the words.
    pub(crate) timed: Vec<(usize, usize)>,
}

pub(crate) fn words<'s>(node: &'s Node, clock: &Clock<'_>, style: &Style<'_>) -> Option<Words<'s>> {
    match &node.content {
        Content::Text(words, paragraph) => {
            let text = words.text.0.text(&clock.slots()).unwrap_or_default();
            Some(Words {
                text: style.cased(text.replace("\r\n", "\n").replace('\t', " ")),
                paragraph,
                timed: Vec::new(),
            })
        }
        Content::Captions(captions) if !captions.cues.is_empty() => {
            let begun = &captions.cues[..captions.cues.partition_point(|cue| cue.start <= clock.now)];
            let lines: Vec<_> = begun.iter().filter(|cue| clock.now < cue.end).map(|cue| cue.text.as_str()).collect();
            (!lines.is_empty()).then(|| Words {
                text: style.cased(lines.join("\n")),
                paragraph: &captions.paragraph,
                timed: Vec::new(),
            })
        }
        Content::Captions(captions) => {
            let mut words = Words { text: String::new(), paragraph: &captions.paragraph, timed: Vec::new() };
            for index in captions::group_at(&captions.speech, clock.now)? {
                words.text += if words.timed.is_empty() { "" } else { " " };
                words.timed.push((words.text.len(), index));
                words.text += &style.cased(captions.speech.words[index].text.trim().into());
            }
            Some(words)
        }
        _ => None,
    }
}

impl Scene {
    /// Sets a node's words in a space whose sides may be infinite.
    pub(crate) fn set(&self, index: usize, words: &Words<'_>, style: &Style<'_>, space: Size) -> Arc<Block> {
        let (place, canvas) = (&self.node(index).placement, self.composition.size());
        let has_height = place.height.is_some() || place.top.is_some() && place.bottom.is_some();
        let usual = if has_height { canvas.max_side() } else { canvas.min_side() * LARGEST_FIT };
        let largest = words.paragraph.max_font_size.map_or(usual, |size| size.resolve(style.em, style.em).min(1e5));
        let room = Room {
            size: Size::new(space.width, if style.fit { space.height } else { f64::INFINITY }),
            lines: words.paragraph.max_lines,
            font_size: if style.fit { largest } else { style.em },
            shrinks: (style.fit || words.paragraph.max_lines.is_some()) && space.width > 0.0,
        };
        let key = style.hasher().numbers(&[room.size.width, room.size.height]).bytes(words.text.as_bytes()).finish();
        self.layouts.texts[index].get(key, || {
            self.fonts.shaper.lock().set(&words.text, style, &self.fonts.faces(style, &words.text).0, room)
        })
    }
}
