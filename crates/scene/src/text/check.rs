//! Fetching the fonts that texts need, and saying what they still lack.

use std::collections::BTreeSet;

use document::{
    Diagnostic, Severity, Time,
    model::{Content, Node},
    value::Clock,
};

use super::{FontFile, fonts::stretches, words};
use crate::{Pin, Scene, style::Style};

/// The most files that one document has fetched.
const MOST: usize = 100;

/// All that an element says, with the key that it is written under.
fn sayings<'s>(node: &'s Node, clocks: [Clock<'s>; 2], outer: &Style<'s>) -> (&'static str, Vec<(String, Style<'s>)>) {
    let style = outer.within(node, &clocks[0]);
    match &node.content {
        Content::Text(..) => {
            let said = clocks.iter().filter_map(|clock| words(node, clock, &outer.within(node, clock)));
            let runs = said
                .flat_map(|words| words.spans.into_iter().map(move |(range, style)| (words.text[range].into(), style)));
            let mut runs: Vec<(String, Style<'_>)> = runs.collect();
            runs.dedup_by(|a, b| {
                a.0 == b.0 && (a.1.family, a.1.weight, a.1.italic) == (b.1.family, b.1.weight, b.1.italic)
            });
            ("text", runs)
        }
        Content::Captions(captions) => {
            let said =
                captions.cues.iter().map(|cue| &*cue.text).chain(captions.speech.words.iter().map(|word| &*word.text));
            (
                if captions.speech.src.is_some() { "src" } else { "words" },
                vec![(style.cased(&said.collect::<Vec<_>>().join(" "), false), style)],
            )
        }
        _ => ("", Vec::new()),
    }
}

impl Scene {
    pub(crate) fn gather_fonts(
        &mut self,
        fetch: &mut dyn FnMut(&FontFile) -> Result<Pin, String>,
        findings: &mut Vec<Diagnostic>,
    ) {
        // Only once a font is here is it known what it lacks.
        let mut count = 0..;
        loop {
            let (wanted, faults) = self.check_text();
            if wanted.is_empty() {
                return findings.extend(faults);
            }
            for (file, number) in wanted.into_iter().zip(&mut count) {
                let pin = if number < MOST {
                    fetch(&file)
                } else {
                    Err(format!("a document fetches at most {MOST} font files"))
                };
                self.fonts.add(file, pin.map(|pin| &*self.pins.entry(file.src()).or_insert(pin)));
            }
        }
    }

    /// The files to fetch next, and the faults if there are none.
    fn check_text(&self) -> (BTreeSet<FontFile>, Vec<Diagnostic>) {
        let (mut wanted, mut findings) = (BTreeSet::new(), Vec::new());
        let mut styles: Vec<Style<'_>> = Vec::with_capacity(self.spans.len());
        let mut families = BTreeSet::new();
        for (index, node) in self.composition.nodes.iter().enumerate() {
            let clock = self.clock(index, self.spans[index].start);
            let outer = node.container.map_or_else(|| Style::new(self), |container| styles[container]);
            styles.push(outer.within(node, &clock));
            let (key, sayings) = sayings(node, [clock, Clock { now: clock.duration - Time::TICK, ..clock }], &outer);

            let runs = sayings
                .iter()
                .map(|(_, style)| (key, style.family))
                .filter(|(_, family)| *family != styles[index].family);
            for (key, family) in
                node.typography.font_family.as_deref().map(|own| ("font_family", own)).into_iter().chain(runs)
            {
                let fault = families.insert(family).then(|| self.fonts.check(family)).flatten();
                findings.extend(fault.map(|(severity, rule, message)| node.finding(severity, rule, key, message)));
            }
            for (text, style) in sayings.iter().filter(|_| !self.fonts.incomplete) {
                for (range, is_emoji) in stretches(text) {
                    let choice = self.fonts.choose(style, &text[range], is_emoji, text);
                    wanted.extend(choice.wanted);
                    let listed = choice.missing.iter().take(8).map(|c| format!("{c} (U+{:04X})", u32::from(*c)));
                    let listed = listed.collect::<Vec<_>>().join(", ");
                    let (rule, message) = match choice.failed {
                        None if listed.is_empty() => continue,
                        None => ("missing-glyph", format!("no font has {listed}; add one that does under `fonts`")),
                        Some((file, why)) => {
                            let (rule, need) = match listed.is_empty() || !file.family.starts_with("Noto") {
                                true => ("missing-font", String::new()),
                                false => ("missing-glyph", format!(", which is needed for {listed},")),
                            };
                            let name = file.family;
                            (
                                rule,
                                format!(
                                    "the font {name}{need} cannot be fetched ({why}); try again, or list a file under `fonts`"
                                ),
                            )
                        }
                    };
                    findings.push(node.finding(Severity::Error, rule, key, message));
                }
            }
        }
        (wanted, findings)
    }
}
