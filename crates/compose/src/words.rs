//! A user's words as a document's text, and about how much room they take.

use document::Json;
use kurbo::Size;
use serde_json::json;

use crate::with;

/// Text that shows as it is written.
pub(crate) fn literal(text: &str) -> String {
    text.replace("{{", "{{'{{'}}")
}

/// A text cut at the stars around its stressed parts, which are every second one. Stars that enclose nothing are kept.
fn parts(text: &str) -> Vec<&str> {
    let parts: Vec<_> = text.split('*').collect();
    let is_marked = parts.len() % 2 == 1
        && parts.iter().skip(1).step_by(2).all(|part| !part.is_empty() && part.trim() == *part)
        && parts
            .iter()
            .step_by(2)
            .take(parts.len() / 2)
            .all(|before| !before.ends_with(|c: char| c.is_ascii_alphanumeric()));
    if is_marked { parts } else { vec![text] }
}

pub(crate) fn plain(text: &str) -> String {
    parts(text).concat()
}

/// Each character, and whether it is stressed. An apostrophe in a word is curled.
pub(crate) fn marked(text: &str) -> Vec<(char, bool)> {
    let mut marked: Vec<_> = parts(text)
        .iter()
        .enumerate()
        .flat_map(|(index, part)| part.chars().map(move |c| (c, index % 2 == 1)))
        .collect();
    for at in 1..marked.len().saturating_sub(1) {
        if marked[at].0 == '\'' && marked[at - 1].0.is_alphabetic() && marked[at + 1].0.is_alphabetic() {
            marked[at].0 = '’';
        }
    }
    marked
}

/// A text or its runs, from characters that may be stressed and have a percentage of the size.
pub(crate) fn runs(letters: &[(char, bool, u32)], stress: &Json) -> Json {
    let run = |letters: &[(char, bool, u32)]| {
        let (text, (_, is_stressed, size)) =
            (literal(&letters.iter().map(|letter| letter.0).collect::<String>()), letters[0]);
        let run = with(json!({ "text": text }), json!({ "font_size": (size > 101).then(|| format!("{size}%")) }));
        if is_stressed {
            with(run, stress.clone())
        } else if size > 101 {
            run
        } else {
            text.into()
        }
    };
    let mut runs: Vec<Json> = letters.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)).map(run).collect();
    if let [Json::String(_)] = runs[..] { runs.swap_remove(0) } else { runs.into() }
}

/// Whether its script puts spaces between words.
pub(crate) fn has_spaces(text: &str) -> bool {
    !text.chars().any(|c| c.is_alphabetic() && (is_wide(c) || ('\u{e00}'..='\u{eff}').contains(&c)))
}

pub(crate) fn is_right_to_left(text: &str) -> bool {
    text.chars().find(|c| c.is_alphabetic()).is_some_and(|c| ('\u{590}'..='\u{8ff}').contains(&c))
}

/// Whether a font of another script will set it, whose letters are taller and have no italics.
pub(crate) fn is_foreign(text: &str) -> bool {
    text.chars().any(|c| c.is_alphabetic() && c >= '\u{590}' && !('\u{1e00}'..='\u{1fff}').contains(&c))
}

fn is_wide(c: char) -> bool {
    c >= '\u{2e80}'
}

/// About the seconds that it takes to read at ease.
pub(crate) fn reading(text: &str) -> f64 {
    text.chars().map(|c| if is_wide(c) { 3.0 } else { 1.0 }).sum::<f64>() / 17.0
}

/// About how many lines it takes in a measure, in font sizes; or none if a word is wider.
pub(crate) fn lines(text: &str, advance: f64, measure: f64) -> Option<u32> {
    let width = |c: char| match c {
        _ if is_wide(c) => 1.0,
        '\u{590}'.. => 0.52,
        ' ' | ',' | '.' | '\'' | 'i' | 'l' | 'I' | '!' => advance * 0.55,
        'm' | 'w' | 'M' | 'W' | '%' => advance * 1.5,
        _ => advance * 1.1,
    };
    let ends_word = |c: char| c == ' ' || c == '-' || is_wide(c) || ('\u{e00}'..='\u{eff}').contains(&c);
    let mut count = 0;
    for paragraph in text.lines() {
        let mut used = f64::INFINITY;
        for word in paragraph.split_inclusive(ends_word) {
            let [seen, whole] = [word.trim_end(), word].map(|word| word.chars().map(width).sum::<f64>());
            if seen > measure {
                return None;
            }
            (count, used) = if used + seen > measure { (count + 1, whole) } else { (count, used + whole) };
        }
        count += u32::from(paragraph.is_empty());
    }
    Some(count.max(1))
}

/// How a text fills a box.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Setting {
    pub(crate) size: f64,
    pub(crate) lines: u32,
    pub(crate) leading: f64,
}

impl Setting {
    /// At about the largest size up to `most`. The renderer knows the real widths, and shrinks what this gets wrong.
    pub(crate) fn new(text: &str, room: Size, advance: f64, leading: f64, most: f64) -> Self {
        let sizes = std::iter::successors(Some(most), |size| Some(size * 0.97)).take_while(|size| *size > 1.0);
        let mut settings =
            sizes.filter_map(|size| Some(Self { size, lines: lines(text, advance, room.width / size)?, leading }));
        settings.find(|setting| setting.height() <= room.height).unwrap_or(Self { size: 1.0, lines: 1, leading })
    }

    pub(crate) fn height(self) -> f64 {
        self.size * self.leading * f64::from(self.lines)
    }

    pub(crate) fn keys(self) -> Json {
        json!({ "font_size": "fit", "max_font_size": crate::vmin(self.size), "max_lines": self.lines, "line_height": self.leading })
    }
}
