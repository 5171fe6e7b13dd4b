//! The words of captions, and which of them show together.

use std::ops::Range;

use document::{
    Cue, Diagnostic, Probe, Severity, Time,
    model::{Content, Node, Speech, TextDirection, Word},
};
use icu_properties::{
    CodePointMapData,
    props::{BidiClass, Script},
};

use crate::Pins;

/// Gives captions that name a file its cues, or its words if they ask for what only words can do.
pub(crate) fn take_subtitles(node: &mut Node, pins: &Pins) -> Option<Diagnostic> {
    let Content::Captions(captions) = &mut node.content else { return None };
    let speech = &mut captions.speech;
    let Probe::Subtitles { cues } = &pins.get(speech.src.as_ref()?)?.probe else {
        return Some(node.finding(
            Severity::Error,
            "bad-media",
            "src",
            "this file is not subtitles (SRT or VTT)".into(),
        ));
    };
    if speech.style.is_none() && speech.max_words.is_none() && speech.max_chars.is_none() {
        captions.cues = cues.to_vec();
    } else {
        speech.words = cues.iter().flat_map(words_of).collect();
        speech.words.sort_by_key(|word| word.start);
    }
    None
}

/// A cue's words, each with a share of its time that goes by its length.
fn words_of(cue: &Cue) -> impl Iterator<Item = Word> {
    let weight = |word: &str| word.chars().count() as f64 + 1.0;
    let total: f64 = cue.text.split_whitespace().map(weight).sum();
    let at = move |before: f64| cue.start + (cue.end - cue.start) * (before / total);
    cue.text.split_whitespace().scan(0.0, move |before, word| {
        let start = at(*before);
        *before += weight(word);
        Some(Word { text: word.into(), start, end: at(*before) })
    })
}

/// The words that show at a time.
pub(super) fn group_at(speech: &Speech, now: Time) -> Option<Range<usize>> {
    let words = &speech.words;
    let pauses = speech.pause > Time::ZERO;
    let max_words =
        speech.max_words.or(speech.max_chars.is_none().then_some(4)).map_or(usize::MAX, |count| count as usize);
    let max_chars = speech.max_chars.map_or(usize::MAX, |count| count as usize);
    let is_break = |next: usize| {
        let ends_sentence = words[next - 1]
            .text
            .trim_end_matches([' ', '"', '”', ')'])
            .ends_with(['.', '!', '?', '…', '。', '！', '？']);
        pauses && (ends_sentence || words[next].start - words[next - 1].end > speech.pause)
    };
    let spoken = words.partition_point(|word| word.start <= now).checked_sub(1)?;
    // Groups are counted from the last sure break, so a long transcript is not read from its start for each frame.
    let mut start = (1..=spoken).rfind(|next| is_break(*next)).unwrap_or(0);
    loop {
        let mut chars = words[start].text.trim().chars().count();
        let fits = |next: &usize| {
            chars += 1 + words[*next].text.trim().chars().count();
            next - start < max_words && chars <= max_chars && !is_break(*next)
        };
        let end = start + 1 + (start + 1..words.len()).take_while(fits).count();
        if end > spoken {
            return (!pauses || now < words[end - 1].end + speech.pause).then_some(start..end);
        }
        start = end;
    }
}

/// The way that most of the words around a group are read. Its own first word may be a foreign name.
pub(super) fn direction(words: &[Word], group: &Range<usize>) -> TextDirection {
    let around = &words[group.start.saturating_sub(8)..words.len().min(group.end + 8)];
    let way = |c| match CodePointMapData::<BidiClass>::new().get(c) {
        BidiClass::RightToLeft | BidiClass::ArabicLetter => Some(1),
        BidiClass::LeftToRight => Some(-1),
        _ => None,
    };
    let votes: i32 = around.iter().filter_map(|word| word.text.chars().find_map(way)).sum();
    if votes > 0 { TextDirection::Rtl } else { TextDirection::Auto }
}

/// Whether a space goes between two words. Some scripts have none.
pub(super) fn needs_space(before: &str, word: &str) -> bool {
    let unspaced = |c: char| {
        let scripts = [
            Script::Han,
            Script::Hiragana,
            Script::Katakana,
            Script::Thai,
            Script::Lao,
            Script::Khmer,
            Script::Myanmar,
        ];
        scripts.contains(&CodePointMapData::<Script>::new().get(c))
            || matches!(c, '\u{3000}'..='\u{30ff}' | '\u{ff00}'..='\u{ff65}')
    };
    !(before.is_empty() || before.ends_with(unspaced) && word.starts_with(unspaced))
}
