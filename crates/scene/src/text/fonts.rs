//! Which fonts a text needs, of a document's own, the built-in ones and Google's.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use document::{
    Diagnostic, Severity,
    model::{FontFace, FontStyle},
};
use icu_properties::{
    CodePointSetData,
    props::{DefaultIgnorableCodePoint, EmojiModifier, EmojiPresentation},
};
use parking_lot::Mutex;
use skrifa::MetadataProvider;

use super::{
    built_in::{self, EMOJI, FALLBACKS, FAMILIES, GENERIC, LOOK_ALIKES},
    face::{Face, fold, is_colored},
    google::{self, FontFile},
    shaper::Shaper,
};
use crate::{Pin, Pins, style::Style};

/// The fonts of one scene.
#[derive(Debug)]
pub(crate) struct Fonts {
    own: Vec<Face>,
    /// Whether one of the document's own could not be had, so that its name may be unknown.
    pub(super) incomplete: bool,
    /// Each of Google's that was asked for, or why it cannot be had.
    fetched: BTreeMap<FontFile, Result<Face, String>>,
    pub(super) shaper: Mutex<Shaper>,
}

/// What a name in `font_family` comes to.
enum Meaning {
    Own,
    BuiltIn(String),
    LookAlike(&'static str),
    Google,
}

/// The fonts for some characters.
#[derive(Default)]
pub(super) struct Choice<'f> {
    /// In order of preference.
    pub(super) faces: Vec<&'f Face>,
    pub(super) missing: BTreeSet<char>,
    /// The first file that would be used if it had been fetched.
    pub(super) wanted: Option<FontFile>,
    /// The first that could not be, and why.
    pub(super) failed: Option<(FontFile, &'f str)>,
}

impl<'f> Choice<'f> {
    fn is_done(&self) -> bool {
        !self.faces.is_empty() && self.missing.is_empty()
    }

    /// Takes the faces of one family, if they add anything.
    fn offer(&mut self, family: impl IntoIterator<Item = &'f Face>) {
        let (before, family) = (self.missing.len(), Vec::from_iter(family));
        for charmap in family.iter().map(|face| face.font().charmap()) {
            self.missing.retain(|c| charmap.map(*c).is_none());
        }
        if self.faces.is_empty() || self.missing.len() < before {
            self.faces.extend(family);
        }
    }

    /// No file is unpacked once every character has a glyph.
    fn offer_built_in(&mut self, name: &str, italic: bool) {
        for subset in built_in::subsets(name, italic) {
            if !self.is_done() {
                self.offer(subset.faces());
            }
        }
    }
}

fn names(families: &str) -> impl Iterator<Item = &str> {
    families.split(',').map(|name| name.trim().trim_matches(['"', '\''])).filter(|name| !name.is_empty())
}

/// Whether a character is drawn, rather than steering how its neighbours are.
fn needs_glyph(c: char) -> bool {
    !c.is_control() && !c.is_whitespace() && !CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// A text in stretches, each with whether it is emoji. Fonts for text have some of those too, but as plain signs.
pub(super) fn stretches(text: &str) -> Vec<(Range<usize>, bool)> {
    let mut stretches: Vec<(Range<usize>, bool)> = Vec::new();
    for (at, c) in text.char_indices() {
        let (end, follows) = (at + c.len_utf8(), stretches.last().is_some_and(|last| last.1));
        let is_emoji = match text[end..].chars().next() {
            Some('\u{fe0e}') => false,
            Some('\u{fe0f}' | '\u{20e3}') => true,
            Some(next) if CodePointSetData::new::<EmojiModifier>().contains(next) => true,
            _ if follows
                && (matches!(c, '\u{200d}' | '\u{20e3}' | '\u{fe0f}' | '\u{e0020}'..='\u{e007f}')
                    || text[..at].ends_with('\u{200d}')) =>
            {
                true
            }
            _ => CodePointSetData::new::<EmojiPresentation>().contains(c),
        };
        match stretches.last_mut() {
            Some((range, kind)) if *kind == is_emoji => range.end = end,
            _ => stretches.push((at..end, is_emoji)),
        }
    }
    stretches
}

fn read(key: Option<String>, pin: &Pin) -> Result<Face, String> {
    pin.font.as_ref().ok_or("it is another kind of file".into()).and_then(|bytes| Face::new(key, bytes))
}

impl Fonts {
    pub(crate) fn new(listed: &[FontFace], pins: &Pins, findings: &mut Vec<Diagnostic>) -> Self {
        let mut own = Vec::new();
        for (index, font) in listed.iter().enumerate() {
            match pins.get(&font.src).map(|pin| read(font.family.as_deref().map(fold), pin)) {
                Some(Ok(face)) => {
                    let (weight, italic) =
                        (font.weight.map(|weight| weight.0), font.style.map(|style| style == FontStyle::Italic));
                    own.push(Face { weight, italic, ..face });
                }
                Some(Err(why)) => {
                    let message = format!("this is not a font that can be used: {why}");
                    findings.push(Diagnostic::error("bad-media", format!("fonts[{index}].src"), message));
                }
                None => {}
            }
        }
        Self { incomplete: own.len() < listed.len(), own, fetched: BTreeMap::new(), shaper: Mutex::default() }
    }

    pub(super) fn add(&mut self, file: FontFile, pin: Result<&Pin, String>) {
        let face = pin.and_then(|pin| read(Some(format!("google/{}", file.family)), pin));
        self.fetched.insert(
            file,
            face.map(|face| Face { weight: Some(file.weight()), italic: Some(file.is_italic()), ..face }),
        );
    }

    fn own_family(&self, name: &str) -> impl Iterator<Item = &Face> {
        let key = fold(name);
        self.own.iter().filter(move |face| face.key == key)
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        let built =
            || built_in::subsets(name, false).next().map(|_| name).or_else(|| built_in::stand_in(&GENERIC, name));
        (self.own_family(name).next().map(|_| Meaning::Own))
            .or_else(|| built().map(|name| Meaning::BuiltIn(name.into())))
            .or_else(|| built_in::stand_in(&LOOK_ALIKES, name).map(Meaning::LookAlike))
            .or_else(|| google::find(name, 400.0, false).map(|_| Meaning::Google))
    }

    /// What there is to say if the first family of a list, which is the one that was wanted, is not the one that is used.
    pub(super) fn check(&self, families: &str) -> Option<(Severity, &'static str, String)> {
        let first = names(families).next().filter(|_| !self.incomplete)?;
        let near = || {
            let known = self.own.iter().map(|face| &*face.key).chain(FAMILIES.iter().map(|family| family.name));
            let known: Vec<_> = known.chain(google::families().map(|name| name as &str)).collect();
            expr::did_you_mean(&first.replace(' ', ""), known)
        };
        let advice = "list its file under `fonts`";
        match names(families).find_map(|name| Some((name, self.meaning(name)?))) {
            Some((name, Meaning::LookAlike(other))) if name == first => Some((
                Severity::Note,
                "font-substituted",
                format!("{other} stands in for `{first}`; to have the font itself, {advice}"),
            )),
            Some((name, _)) if name == first => None,
            Some((name, _)) => Some((
                Severity::Warning,
                "font-substituted",
                format!("there is no font called `{first}`, so {name} is used; {advice}{}", near()),
            )),
            None => {
                let message = format!(
                    "there is no font called `{first}`; {advice}, or use one of Google Fonts or a built-in one (`docs` has them){}",
                    near()
                );
                Some((Severity::Error, "missing-font", message))
            }
        }
    }

    fn offer_google<'f>(&'f self, name: &str, style: &Style<'_>, choice: &mut Choice<'f>) {
        let Some(file) = google::find(name, style.weight, style.italic).filter(|_| !choice.is_done()) else { return };
        match self.fetched.get(&file) {
            None if choice.failed.is_none() => _ = choice.wanted.get_or_insert(file),
            Some(Err(why)) => _ = choice.failed.get_or_insert((file, why)),
            _ => {}
        }
        // With its other weights, between which an animated one moves.
        let family = self.fetched.iter().filter(|(other, _)| other.family == file.family);
        choice.offer(family.filter_map(|(_, face)| face.as_ref().ok()));
    }

    /// The fonts for a stretch of a text.
    pub(super) fn choose(&self, style: &Style<'_>, stretch: &str, is_emoji: bool, text: &str) -> Choice<'_> {
        let mut choice = Choice { missing: stretch.chars().filter(|c| needs_glyph(*c)).collect(), ..Choice::default() };
        if is_emoji {
            choice.offer(self.own.iter().filter(|face| is_colored(&face.font())));
            choice.offer_built_in(EMOJI, false);
        }
        for name in names(style.family) {
            match self.meaning(name) {
                Some(Meaning::Own) => choice.offer(self.own_family(name)),
                Some(Meaning::BuiltIn(name)) => choice.offer_built_in(&name, style.italic),
                Some(Meaning::LookAlike(name)) => choice.offer_built_in(name, style.italic),
                Some(Meaning::Google) => self.offer_google(name, style, &mut choice),
                None => {}
            }
        }
        choice.offer_built_in(FALLBACKS[0], style.italic);
        self.own.iter().for_each(|face| choice.offer(self.own_family(&face.key)));
        FALLBACKS[1..].iter().for_each(|name| choice.offer_built_in(name, style.italic));
        let mut tried = BTreeSet::new();
        for character in choice.missing.clone() {
            for name in google::noto(character, text) {
                if choice.missing.contains(&character) && tried.insert(name.clone()) {
                    self.offer_google(&name, style, &mut choice);
                }
            }
        }
        choice
    }
}
