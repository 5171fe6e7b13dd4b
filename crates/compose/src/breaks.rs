//! Where a headline's lines break, and how large each is.

use kurbo::Size;

/// The most words that are broken here, and the most for which every way is tried.
pub(crate) const MOST_WORDS: usize = 48;
const FEW_WORDS: usize = 10;

pub(crate) struct Word {
    pub(crate) text: String,
    pub(crate) is_stressed: bool,
    /// In font sizes.
    pub(crate) width: f64,
}

/// One line: where it ends among the words, its width in font sizes, and its size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Line {
    pub(crate) end: usize,
    pub(crate) width: f64,
    pub(crate) size: f64,
}

/// How well lines keep phrases together, as a factor on the size that they are worth.
fn phrasing(words: &[Word], lines: &[Line]) -> f64 {
    let grade = |line: &Line| {
        let (before, after) = (&words[line.end - 1], &words[line.end]);
        match before.text.to_lowercase() {
            text if text.ends_with(['.', ',', ':', '?', '!', '،']) => 1.1,
            text if document::phrase::opens(&text) => 0.88,
            text if document::phrase::leads(&text) => 0.7,
            _ if before.is_stressed && after.is_stressed => {
                if before.width + after.width < 5.5 {
                    0.66
                } else {
                    0.82
                }
            }
            _ if after.text.starts_with(|c: char| c.is_ascii_digit()) && before.is_stressed == after.is_stressed => {
                0.75
            }
            _ if before.is_stressed != after.is_stressed => 1.02,
            _ => 0.98,
        }
    };
    lines[..lines.len() - 1].iter().map(grade).product()
}

/// Ways to break some words, each with a bit set for the last word of a line.
fn ways(words: &[Word], space: f64) -> Vec<u64> {
    if words.len() <= FEW_WORDS {
        return (0..1 << (words.len() - 1)).collect();
    }
    let filled = |measure: f64| {
        let mut used = 0.0;
        let is_new = |(_, word): &(usize, &Word)| {
            let is_new = used > 0.0 && used + word.width > measure;
            used = if is_new { 0.0 } else { used } + word.width + space;
            is_new
        };
        words.iter().enumerate().filter(is_new).map(|(index, _)| 1u64 << (index - 1)).sum::<u64>()
    };
    let mut ways: Vec<_> = (12..90).map(|step| filled(f64::from(step) / 3.0)).collect();
    ways.dedup();
    // Any one break may also come a word sooner.
    let sooner = |way: u64| {
        (1..words.len()).filter(move |at| way >> at & 1 == 1).map(move |at| way & !(1 << at) | 1 << (at - 1))
    };
    ways.iter().flat_map(|way| sooner(*way).chain([*way])).collect()
}

/// The best lines for a box. With `may_stack`, each may have a size of its own, so that all are as wide as the box.
pub(crate) fn lines(words: &[Word], space: f64, room: Size, leading: f64, most: f64, may_stack: bool) -> Vec<Line> {
    let (mut best, mut lines) = ((f64::MIN, Vec::new()), Vec::new());
    for breaks in ways(words, space) {
        lines.clear();
        let mut width = -space;
        for (index, word) in words.iter().enumerate() {
            width += space + word.width;
            if breaks >> index & 1 == 1 || index + 1 == words.len() {
                lines.push(Line { end: index + 1, width: std::mem::replace(&mut width, -space), size: 0.0 });
            }
        }
        let widths = || lines.iter().map(|line| line.width);
        let (shortest, longest) = (widths().fold(f64::MAX, f64::min), widths().fold(0.0, f64::max));
        let stacked = widths().map(|width| room.width / width * leading).sum::<f64>();
        let is_stacked = may_stack
            && lines.len() > 1
            && longest < shortest * 2.7
            && room.width / shortest < most * 1.4
            && stacked < room.height * 1.15;
        let even = (room.width / longest).min(room.height / leading / lines.len() as f64).min(most);
        for line in &mut lines {
            line.size = if is_stacked { room.width / line.width * (room.height / stacked).min(1.0) } else { even };
        }
        let area = lines.iter().map(|line| line.width * line.size * line.size).sum::<f64>();
        let size = (area / lines.iter().map(|line| line.width).sum::<f64>()).sqrt();
        // What is stressed should not be the small print of a stack.
        let is_slighted = words.iter().enumerate().any(|(index, word)| {
            word.is_stressed && lines.iter().find(|line| index < line.end).is_some_and(|line| line.size < size * 0.97)
        });
        let shape = if is_slighted {
            0.62
        } else if is_stacked {
            1.08
        } else {
            // A short line before a long one leaves a hole.
            let has_hole = lines.windows(3).any(|three| three[1].width < three[0].width.min(three[2].width) * 0.55)
                || lines[0].width < longest * 0.42
                || shortest < longest * 0.3;
            (shortest / longest).powf(0.17) * if has_hole { 0.8 } else { 1.0 }
        };
        // Lines that fill their box look meant.
        let filled = (lines.iter().map(|line| line.size * leading).sum::<f64>() / room.height).powf(0.07);
        let worth = size * shape * filled * phrasing(words, &lines).max(0.56);
        if worth > best.0 {
            best = (worth, lines.clone());
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str, may_stack: bool) -> Vec<(usize, f64)> {
        let word = |text: &str| Word { text: text.into(), is_stressed: false, width: text.len() as f64 };
        let lines = lines(
            &text.split(' ').map(word).collect::<Vec<_>>(),
            1.0,
            Size::new(120.0, if may_stack { 40.0 } else { 24.0 }),
            1.0,
            30.0,
            may_stack,
        );
        lines.iter().map(|line| (line.end, line.size)).collect()
    }

    #[test]
    fn an_article_stays_with_its_noun() {
        assert_eq!(set("Crossing the wetlands", false), [(1, 10.0), (3, 10.0)]);
    }

    #[test]
    fn stacked_lines_are_as_wide_as_the_box() {
        assert_eq!(set("Remarkable offer", true), [(1, 12.0), (2, 24.0)]);
    }
}
