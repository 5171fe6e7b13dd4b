//! Which font a text is set in. The machine's own fonts are never used.

use std::sync::Mutex;

use document::{Diagnostic, Json, Probe, Severity};
use usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontStyle};

use super::Importer;
use crate::import::{literal, object};

const SANS: &str = "Arimo";
/// The ends of PostScript names, as Illustrator writes them for families. Longer ones come first.
const WEIGHTS: [(&str, u16); 10] = [
    ("extrabold", 800),
    ("semibold", 600),
    ("demi", 600),
    ("extralight", 200),
    ("bold", 700),
    ("black", 900),
    ("heavy", 900),
    ("medium", 500),
    ("light", 300),
    ("thin", 100),
];

#[derive(Clone)]
pub(super) struct Choice {
    pub(super) family: String,
    pub(super) weight: u16,
    pub(super) is_italic: bool,
}

/// What a font may be taken for, best first. The generic families have the widths that browsers give them.
fn candidates(font: &Font) -> impl Iterator<Item = Choice> {
    let plain = |family: &str| Choice {
        family: family.into(),
        weight: font.weight(),
        is_italic: font.style() != FontStyle::Normal,
    };
    let listed = font.families().iter().flat_map(move |family| match family {
        FontFamily::Serif => vec![plain("Tinos")],
        FontFamily::SansSerif | FontFamily::Fantasy => vec![plain(SANS)],
        FontFamily::Cursive => vec![plain("cursive")],
        FontFamily::Monospace => vec![plain("monospace")],
        FontFamily::Named(name) => {
            let (stem, style) = name.rsplit_once('-').unwrap_or((name, ""));
            let (stem, style) = (plain(stem.trim_end_matches("MT").trim_end_matches("PS")), style.to_lowercase());
            let weight =
                WEIGHTS.iter().find(|(word, _)| style.contains(word)).map_or(stem.weight, |(_, weight)| *weight);
            let is_italic = stem.is_italic || style.contains("italic") || style.contains("oblique");
            vec![plain(name), Choice { weight, is_italic, ..stem }]
        }
    });
    listed.chain([plain(SANS)])
}

/// The built-in family for a font.
pub(super) fn built_in(font: &Font) -> Choice {
    let known = |choice: Choice| Some(Choice { family: scene::fonts::built_in(&choice.family)?.into(), ..choice });
    candidates(font).find_map(known).expect("the last of them is built in")
}

/// The fonts that usvg lays text out in, and makes outlines from.
#[derive(Default)]
pub(super) struct BuiltIn(Mutex<Vec<(u64, FontData)>>);

impl BuiltIn {
    fn find(&self, font: &Font, character: char) -> Option<FontKey> {
        let choice = built_in(font);
        let face = scene::fonts::face(&choice.family, choice.weight.into(), choice.is_italic, character)?;
        let (id, mut known) = (face.id(), self.0.lock().ok()?);
        if known.iter().all(|(other, _)| *other != id) {
            known.push((id, FontData::new(face, 0)));
        }
        Some(FontKey(id))
    }
}

impl FontResolver for BuiltIn {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        self.find(font, 'a')
    }

    fn select_fallback(&self, character: char, font: &Font, _: &[FontKey]) -> Option<FontKey> {
        self.find(font, character)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.0.lock().ok()?.iter().find(|(id, _)| *id == key.0).map(|(_, data)| data.clone())
    }
}

impl Importer<'_> {
    /// The first of a font's families that the file holds, or that a document can have.
    pub(super) fn family(&mut self, font: &Font) -> Choice {
        if let Some(known) = self.families.get(font) {
            return known.clone();
        }
        let is_font = |src: &str| (self.probe)(&[src]) == [Some(Probe::Font)];
        let faces = &mut self.faces;
        let usable = candidates(font).find_map(|choice| {
            let own =
                faces.iter_mut().filter(|face| face.family.eq_ignore_ascii_case(&choice.family) && is_font(&face.src));
            if own.fold(false, |_, face| {
                face.is_used = true;
                true
            }) {
                return Some(choice);
            }
            if let Some(family) = scene::fonts::built_in(&choice.family) {
                return Some(Choice { family: family.into(), ..choice });
            }
            let file = scene::fonts::google(&choice.family, choice.weight.into(), choice.is_italic)?;
            is_font(&file.src()).then_some(choice)
        });
        let choice = usable.unwrap_or_else(|| built_in(font));
        self.report_stand_in(
            font,
            &choice,
            "to have the font itself, list its file under `fonts` and name it in `font_family`",
        );
        self.families.insert(font.clone(), choice.clone());
        choice
    }

    pub(super) fn report_stand_in(&mut self, font: &Font, choice: &Choice, advice: &str) {
        let Some(FontFamily::Named(wanted)) = font.families().first() else { return };
        if candidates(font).take(2).any(|own| own.family == choice.family) {
            return;
        }
        let is_alike = candidates(font).take(2).any(|own| scene::fonts::built_in(&own.family) == Some(&choice.family));
        let message = format!("{} stands in for `{wanted}`; {advice}", choice.family);
        self.import.report(Diagnostic::new(
            if is_alike { Severity::Note } else { Severity::Warning },
            "font-substituted",
            "",
            message,
        ));
    }

    /// The document's `fonts`.
    pub(super) fn font_files(&self) -> Json {
        let files = self.faces.iter().filter(|face| face.is_used).map(|face| {
            Json::from(object([
                ("family", literal(&face.family).into()),
                ("weight", face.weight.clone()),
                ("style", face.is_italic.then_some("italic").into()),
                ("src", literal(&face.src).into()),
            ]))
        });
        Some(files.collect::<Vec<_>>()).filter(|files| !files.is_empty()).into()
    }
}
