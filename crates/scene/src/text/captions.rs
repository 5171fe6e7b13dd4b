//! Which timed words show together.

use std::ops::Range;

use document::{Time, model::Speech};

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
