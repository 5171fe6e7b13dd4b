//! The words of captions, and which of them show together.

use std::ops::Range;

use document::{
    Cue, Diagnostic, Probe, Severity, Time,
    model::{Content, Node, Speech, TextDirection, Word},
    phrase,
};
use icu_properties::{
    CodePointMapData,
    props::{BidiClass, Script},
};

use icu_segmenter::WordSegmenter;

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
    let words = split(&cue.text);
    let total: f64 = words.iter().copied().map(weight).sum();
    let at = move |before: f64| cue.start + (cue.end - cue.start) * (before / total);
    words.into_iter().scan(0.0, move |before, word| {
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
        let mut end = start + 1 + (start + 1..words.len()).take_while(fits).count();
        // Unless its words are counted, a group that stops within a sentence stops where a phrase does.
        if speech.max_words.is_none() && pauses && end < words.len() && !is_break(end) {
            let (fullest, is_last) = (end, |next: usize| next == words.len() || is_break(next));
            let grade = |next: usize| {
                let (before, after) = (words[next - 1].text.trim(), &words[next].text);
                let marks = [
                    (before.ends_with([',', ';', ':', '،', '，', '、']), 4),
                    (phrase::opens(after), 3),
                    (phrase::leads(after) && !phrase::opens(after), 2),
                    (phrase::leads(before), -6),
                    (is_last(next + 1) || after.trim_end().ends_with(','), -4),
                    (next == start + 1, -9),
                ];
                marks.iter().filter(|(has, _)| *has).map(|(_, worth)| worth).sum::<i64>() - (fullest - next) as i64
            };
            end = (start + 1..=fullest).max_by_key(|next| grade(*next)).unwrap_or(end);
        }
        if end > spoken {
            return (!pauses || now < words[end - 1].end + speech.pause).then_some(start..end);
        }
        start = end;
    }
}

/// Whether a letter is of a script that runs from the right. Nothing for what goes either way.
pub(super) fn is_rtl(c: char) -> Option<bool> {
    match CodePointMapData::<BidiClass>::new().get(c) {
        BidiClass::RightToLeft | BidiClass::ArabicLetter => Some(true),
        class => (class == BidiClass::LeftToRight).then_some(false),
    }
}

/// The way that most of the words around a group are read. Its own first word may be a foreign name.
pub(super) fn direction(words: &[Word], group: &Range<usize>) -> TextDirection {
    let around = &words[group.start.saturating_sub(8)..words.len().min(group.end + 8)];
    let votes: i32 =
        around.iter().filter_map(|word| word.text.chars().find_map(is_rtl)).map(|rtl| if rtl { 1 } else { -1 }).sum();
    if votes > 0 { TextDirection::Rtl } else { TextDirection::Auto }
}

/// Whether a character is of a script that has no spaces between its words.
fn is_unspaced(c: char) -> bool {
    let scripts =
        [Script::Han, Script::Hiragana, Script::Katakana, Script::Thai, Script::Lao, Script::Khmer, Script::Myanmar];
    scripts.contains(&CodePointMapData::<Script>::new().get(c))
        || matches!(c, '\u{3000}'..='\u{30ff}' | '\u{ff00}'..='\u{ff65}')
}

/// Whether a space goes between two words.
pub(super) fn needs_space(before: &str, word: &str) -> bool {
    !(before.is_empty()
        || before.ends_with(is_unspaced) && word.starts_with(is_unspaced)
        || word.chars().all(|c| ",.!?;:…".contains(c)))
}

/// The words of a text, each with the marks after it.
fn split(text: &str) -> Vec<&str> {
    let segmenter = WordSegmenter::new_dictionary(Default::default());
    let parts = text.split_whitespace().flat_map(|part| {
        let starts_word = |at: &usize| {
            part[..*at].ends_with(is_unspaced) && part[*at..].starts_with(|c: char| is_unspaced(c) && c.is_alphabetic())
        };
        let ends: Vec<_> =
            [0].into_iter().chain(segmenter.segment_str(part).filter(starts_word)).chain([part.len()]).collect();
        ends.windows(2).map(|ends| &part[ends[0]..ends[1]]).collect::<Vec<_>>()
    });
    parts.collect()
}
