//! The list of Google's fonts. It names one version of each file, so that a text is set alike wherever it is fetched.

use std::sync::LazyLock;

use icu_properties::{CodePointMapData, PropertyNamesLong, props::Script};

use super::{built_in::FOLDER, face::fold};

/// One weight and style of a family.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FontFile {
    /// Its family, without spaces.
    pub family: &'static str,
    /// Its weight, with an `i` if it is italic.
    pub variant: &'static str,
    /// Where it lies on the server.
    pub path: &'static str,
}

static FILES: LazyLock<Vec<FontFile>> = LazyLock::new(|| {
    let lines = FOLDER.get_file("google.txt").and_then(|list| list.contents_utf8()).unwrap_or_default().lines();
    let file = |line: &'static str| {
        let (family, rest) = line.split_once(' ')?;
        rest.split_once(' ').map(|(variant, path)| FontFile { family, variant, path })
    };
    lines.filter_map(file).collect()
});

impl FontFile {
    /// The `src` that it is pinned under.
    pub fn src(&self) -> String {
        format!("font:{}:{}", self.family, self.variant)
    }

    pub(super) fn weight(&self) -> f64 {
        self.variant.trim_end_matches('i').parse().unwrap_or(400.0)
    }

    pub(super) fn is_italic(&self) -> bool {
        self.variant.ends_with('i')
    }
}

pub(super) fn families() -> impl Iterator<Item = &'static str> {
    FILES.chunk_by(|a, b| a.family == b.family).map(|files| files[0].family)
}

/// The file of a family that CSS would choose.
pub(super) fn find(name: &str, weight: f64, italic: bool) -> Option<FontFile> {
    let name = fold(name);
    let order = |file: &&FontFile| {
        let (own, lighter) = (file.weight(), file.weight() < weight);
        let turn = match weight {
            ..400.0 => u8::from(own > weight),
            400.0..=500.0 => {
                if own > 500.0 {
                    2
                } else {
                    u8::from(lighter)
                }
            }
            _ => u8::from(lighter),
        };
        (file.is_italic() != italic, turn, (own - weight).abs() as u32)
    };
    FILES.iter().filter(|file| file.family.eq_ignore_ascii_case(&name)).min_by_key(order).copied()
}

/// The Noto families that may have a character of a text, the likeliest first.
pub(super) fn noto(character: char, text: &str) -> Vec<String> {
    let script = |c: char| CodePointMapData::<Script>::new().get(c);
    let names: &[&str] = match (script(character), character) {
        (Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul | Script::Bopomofo, _)
        | (_, '\u{3000}'..='\u{33ff}' | '\u{fe30}'..='\u{fe4f}' | '\u{ff00}'..='\u{ffef}') => {
            // The four draw the characters that they share each in its own way.
            let has = |scripts: &[Script]| text.chars().any(|c| scripts.contains(&script(c)));
            let is_traditional = |c: char| {
                // The simplified characters of GB 2312 are those with both bytes high.
                script(c) == Script::Han
                    && !encoding_rs::GBK.encode(c.encode_utf8(&mut [0; 4])).0.iter().all(|byte| *byte > 0xa0)
            };
            match () {
                () if has(&[Script::Hiragana, Script::Katakana]) => &["JP", "SC", "TC", "KR"],
                () if has(&[Script::Hangul]) => &["KR", "SC", "TC", "JP"],
                () if text.chars().any(is_traditional) => &["TC", "SC", "JP", "KR"],
                () => &["SC", "TC", "JP", "KR"],
            }
        }
        (Script::Latin | Script::Greek | Script::Cyrillic | Script::Inherited, _) => &[""],
        (Script::Common | Script::Braille, _) => &["Symbols2", "Symbols", "Math", ""],
        (own, _) => {
            let name = PropertyNamesLong::new().get(own).unwrap_or_default();
            return vec![format!("NotoSans{name}"), format!("NotoSerif{name}")];
        }
    };
    names.iter().map(|name| format!("NotoSans{name}")).collect()
}
