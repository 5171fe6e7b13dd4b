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

/// A text, or its runs with some keys on the stressed ones.
pub(crate) fn runs(text: &str, stress: &Json) -> Json {
    match &parts(text)[..] {
        [whole] => literal(whole).into(),
        parts => {
            let run = |(index, part): (usize, &&str)| match index % 2 {
                0 => literal(part).into(),
                _ => with(json!({ "text": literal(part) }), stress.clone()),
            };
            parts.iter().enumerate().filter(|(_, part)| !part.is_empty()).map(run).collect::<Json>()
        }
    }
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
