//! The built-in fonts and a document's own, and which of them a text needs.

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use document::{
    Diagnostic,
    model::{FontFace, FontStyle},
};
use frame::{Hash, Hasher};
use parking_lot::Mutex;
use peniko::Blob;
use skrifa::{FontRef, MetadataProvider, string::StringId};

use super::shaper::Shaper;
use crate::{Pins, style::Style};

/// A built-in family.
#[derive(Debug)]
pub struct Family {
    /// Its name in `font_family`.
    pub name: &'static str,
    /// What it is good for.
    pub about: &'static str,
    /// Its subsets, the commonest first.
    upright: &'static [Packed],
    italic: &'static [Packed],
}

/// A built-in file, unpacked when it is first needed.
#[derive(Debug)]
struct Packed {
    name: &'static str,
    bytes: &'static [u8],
    face: OnceLock<Face>,
}

macro_rules! packed {
    ($folder:literal, $style:literal, $($subset:literal),*) => {{
        static FILES: [Packed; [$($subset),*].len()] = [$(Packed {
            name: concat!($folder, "/", $subset, "-", $style),
            bytes: include_bytes!(concat!("../../fonts/", $folder, "/", $subset, "-", $style, ".woff2")),
            face: OnceLock::new(),
        }),*];
        &FILES
    }};
}

macro_rules! family {
    ($name:literal, $folder:literal, $about:literal) => {
        Family { name: $name, about: $about, upright: packed!($folder, "normal", "latin", "latin-ext"), italic: &[] }
    };
    ($name:literal, $folder:literal, $about:literal, italic) => {
        Family { italic: packed!($folder, "italic", "latin", "latin-ext"), ..family!($name, $folder, $about) }
    };
}

/// The built-in families. The first is the default, and fills in what another lacks.
pub static FAMILIES: [Family; 12] = [
    Family {
        name: "Inter",
        about: "Neutral sans, 100 to 900. Also Greek, Cyrillic, Vietnamese, arrows and marks.",
        upright: packed!(
            "inter",
            "normal",
            "latin",
            "latin-ext",
            "vietnamese",
            "cyrillic",
            "greek",
            "extra",
            "cyrillic-ext",
            "greek-ext"
        ),
        italic: &[],
    },
    family!("DM Sans", "dm-sans", "Soft geometric sans for supporting text, 100 to 900."),
    family!("Bricolage Grotesque", "bricolage-grotesque", "Headline sans with character, 200 to 800."),
    family!("Space Grotesk", "space-grotesk", "Technical sans, 300 to 700."),
    family!("Montserrat", "montserrat", "Wide geometric sans, good for captions, 100 to 900."),
    family!("Anton", "anton", "Tall, heavy poster capitals, one weight."),
    family!("Fredoka", "fredoka", "Rounded and playful, 300 to 700."),
    family!("Fraunces", "fraunces", "Warm display serif, 100 to 900, with italics.", italic),
    family!("Playfair Display", "playfair-display", "High-contrast serif, 400 to 900, with italics.", italic),
    family!("Instrument Serif", "instrument-serif", "Narrow editorial serif, one weight, with italics.", italic),
    family!("JetBrains Mono", "jetbrains-mono", "Monospace, 100 to 800."),
    family!("Caveat", "caveat", "Handwriting, 400 to 700."),
];

/// The generic families of CSS.
const GENERIC: [(&str, &str); 5] = [
    ("sans-serif", "Inter"),
    ("system-ui", "Inter"),
    ("serif", "Fraunces"),
    ("monospace", "JetBrains Mono"),
    ("cursive", "Caveat"),
];

/// One font file, ready to shape with.
#[derive(Debug, Clone)]
pub(super) struct Face {
    /// The name that the shaper knows it by. Files that differ only in weight or style share one.
    pub(super) key: String,
    pub(super) data: Blob<u8>,
    pub(super) hash: Hash,
    pub(super) weight: Option<f64>,
    pub(super) italic: Option<bool>,
}

impl Face {
    fn new(key: String, bytes: &[u8]) -> Result<Self, String> {
        let unpacked = match bytes.first_chunk() {
            Some(b"wOF2") => wuff::decompress_woff2(bytes),
            Some(b"wOFF") => wuff::decompress_woff1(bytes),
            _ => Ok(bytes.to_vec()),
        };
        let data = Blob::new(Arc::new(unpacked.map_err(|_| "it cannot be unpacked")?));
        let font = FontRef::from_index(data.data(), 0).map_err(|error| error.to_string())?;
        let whole = font.table_directory().table_records().iter().all(|table| font.table_data(table.tag()).is_some());
        if !whole || !font.charmap().has_map() {
            return Err("it is cut short, or maps no characters".into());
        }
        Ok(Self { key, hash: Hasher::default().bytes(bytes).finish(), data, weight: None, italic: None })
    }

    fn font(&self) -> FontRef<'_> {
        FontRef::from_index(self.data.data(), 0).expect("a face is read when it is made")
    }

    fn own_name(&self) -> Option<String> {
        let names = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME];
        names
            .into_iter()
            .find_map(|id| self.font().localized_strings(id).english_or_first().map(|name| name.to_string()))
    }
}

impl Packed {
    fn face(&self) -> &Face {
        self.face.get_or_init(|| Face::new(self.name.into(), self.bytes).expect("the built-in fonts are whole"))
    }
}

/// The fonts of one scene.
#[derive(Debug)]
pub(crate) struct Fonts {
    /// The document's own, keyed by their family's name in lower case.
    own: Vec<Face>,
    /// Whether one of those could not be had, so that its name may be unknown.
    incomplete: bool,
    pub(super) shaper: Mutex<Shaper>,
}

fn names(families: &str) -> impl Iterator<Item = &str> {
    families.split(',').map(|name| name.trim().trim_matches(['"', '\''])).filter(|name| !name.is_empty())
}

fn built_in(name: &str) -> Option<&'static Family> {
    let name = GENERIC.iter().find(|(generic, _)| *generic == name).map_or(name, |(_, family)| family);
    FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name))
}

/// Whether a character is drawn, rather than steering how its neighbours are.
fn needs_glyph(c: char) -> bool {
    let steers = matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}');
    !c.is_control() && !c.is_whitespace() && !steers
}

impl Fonts {
    pub(crate) fn new(listed: &[FontFace], pins: &Pins, findings: &mut Vec<Diagnostic>) -> Self {
        let mut own = Vec::new();
        for (index, font) in listed.iter().enumerate() {
            let Some(pin) = pins.get(&font.src) else { continue };
            match pin
                .font
                .as_ref()
                .ok_or("it is another kind of file".into())
                .and_then(|bytes| Face::new(String::new(), bytes))
            {
                Ok(face) => own.push(Face {
                    key: font.family.clone().or_else(|| face.own_name()).unwrap_or_default().to_lowercase(),
                    weight: font.weight.map(|weight| weight.0),
                    italic: font.style.map(|style| style == FontStyle::Italic),
                    ..face
                }),
                Err(why) => findings.push(Diagnostic::error(
                    "bad-media",
                    format!("fonts[{index}].src"),
                    format!("this is not a font that can be used: {why}"),
                )),
            }
        }
        Self { incomplete: own.len() < listed.len(), own, shaper: Mutex::default() }
    }

    fn own_family(&self, name: &str) -> impl Iterator<Item = &Face> {
        self.own.iter().filter(move |face| face.key == name.to_lowercase())
    }

    /// Checks that the first family of a list can be had, since that is the one that was wanted.
    pub(crate) fn check(&self, families: &str) -> Result<(), String> {
        let Some(name) = names(families).next() else { return Ok(()) };
        if self.incomplete || built_in(name).is_some() || self.own_family(name).next().is_some() {
            return Ok(());
        }
        let mut known: Vec<_> =
            self.own.iter().map(|face| &*face.key).chain(FAMILIES.iter().map(|family| family.name)).collect();
        known.dedup();
        Err(format!(
            "there is no font called `{name}`; list its file under `fonts`, or use one of {}",
            known.join(", ")
        ))
    }

    /// The faces that a text needs, in order of preference, and the characters that none has.
    pub(super) fn faces(&self, style: &Style<'_>, text: &str) -> (Vec<&Face>, BTreeSet<char>) {
        let files = |family: &'static Family| {
            let files = if style.italic && !family.italic.is_empty() { family.italic } else { family.upright };
            files.iter().map(|file| vec![file.face()])
        };
        let family = |name| {
            let own: Vec<_> = self.own_family(name).collect();
            let built_in = built_in(name).filter(|_| own.is_empty()).into_iter().flat_map(files);
            Some(own).filter(|own| !own.is_empty()).into_iter().chain(built_in)
        };
        let others = self.own.iter().map(|face| &*face.key);
        let mut candidates =
            names(style.family).chain([FAMILIES[0].name]).chain(others).flat_map(family).chain(files(&FAMILIES[0]));
        let mut missing: BTreeSet<_> = text.chars().filter(|c| needs_glyph(*c)).collect();
        let mut faces = Vec::new();
        // The iterator is lazy, so no file is unpacked once every character has a glyph.
        while (faces.is_empty() || !missing.is_empty())
            && let Some(family) = candidates.next()
        {
            let before = missing.len();
            for charmap in family.iter().map(|face| face.font().charmap()) {
                missing.retain(|c| charmap.map(*c).is_none());
            }
            if faces.is_empty() || missing.len() < before {
                faces.extend(family);
            }
        }
        (faces, missing)
    }

    pub(crate) fn missing(&self, style: &Style<'_>, text: &str) -> BTreeSet<char> {
        if self.incomplete { BTreeSet::new() } else { self.faces(style, text).1 }
    }
}
