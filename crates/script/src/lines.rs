//! What a script says, kept within a limit.

/// The most characters in a result, and in all the logs or all the warnings together.
pub(crate) const OUTPUT: usize = 20_000;

/// Lines of text, up to a limit.
#[derive(Default)]
pub(crate) struct Lines {
    kept: Vec<String>,
    length: usize,
    dropped: usize,
}

impl Lines {
    pub(crate) fn push(&mut self, line: &str) {
        let room = OUTPUT.saturating_sub(self.length);
        self.length += line.chars().count() + 4;
        match room {
            0 => self.dropped += 1,
            _ => self.kept.push(shortened(line, room)),
        }
    }

    pub(crate) fn finish(&mut self) -> Vec<String> {
        let rest =
            (self.dropped > 0).then(|| format!("… and {} more, past the limit of {OUTPUT} characters", self.dropped));
        self.kept.drain(..).chain(rest).collect()
    }
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
