//! The fonts that are in the program.

use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, File, include_dir};

use super::face::{Face, fold};

/// A folder for each family, whose files are called `subset.weight.style.woff2`.
pub(super) static FOLDER: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/fonts");

/// A built-in family.
#[derive(Debug)]
pub struct Family {
    /// Its name in `font_family`.
    pub name: &'static str,
    /// What it is good for.
    pub about: &'static str,
}

const fn family(name: &'static str, about: &'static str) -> Family {
    Family { name, about }
}

/// The built-in families. The first is the default.
pub static FAMILIES: [Family; 15] = [
    family("Inter", "Neutral sans, 100 to 900. Also Greek, Cyrillic, arrows and marks."),
    family("DM Sans", "Soft geometric sans for supporting text, 100 to 900."),
    family("Bricolage Grotesque", "Headline sans with character, 200 to 800."),
    family("Space Grotesk", "Technical sans, 300 to 700."),
    family("Montserrat", "Wide geometric sans, good for captions, 100 to 900. Also Cyrillic."),
    family("Anton", "Tall, heavy poster capitals, one weight."),
    family("Fredoka", "Rounded and playful, 300 to 700."),
    family("Fraunces", "Warm display serif, 100 to 900, with italics."),
    family("Playfair Display", "High-contrast serif, 400 to 900, with italics. Also Cyrillic."),
    family("Instrument Serif", "Narrow editorial serif, one weight, with italics."),
    family("JetBrains Mono", "Monospace, 100 to 800. Also Greek and Cyrillic."),
    family("Caveat", "Handwriting, 400 to 700. Also Cyrillic."),
    family("Aileron", "Plain sans, 100 to 800, which is RenderScript's default."),
    family("Arimo", "Sans with the widths of Arial, 400 to 700. Also Greek and Cyrillic."),
    family("Tinos", "Serif with the widths of Times New Roman, 400 and 700. Also Greek and Cyrillic."),
];

pub(super) const EMOJI: &str = "Noto Color Emoji";
/// What fills in for any family, in order.
pub(super) const FALLBACKS: [&str; 4] = ["Inter", "Noto Sans Arabic", "Noto Sans Hebrew", EMOJI];

/// The generic families of CSS.
pub(super) const GENERIC: [(&str, &[&str]); 4] = [
    ("Inter", &["sans-serif", "system-ui", "ui-sans-serif"]),
    ("Fraunces", &["serif", "ui-serif"]),
    ("JetBrains Mono", &["monospace", "ui-monospace"]),
    ("Caveat", &["cursive"]),
];

/// Built-in families, each with the fonts of operating systems that it stands in for.
pub const LOOK_ALIKES: [(&str, &[&str]); 8] = [
    ("Arimo", &["Arial", "Helvetica", "Helvetica Neue", "Liberation Sans"]),
    ("Tinos", &["Times New Roman", "Times", "Liberation Serif", "Cambria"]),
    (
        "Inter",
        &[
            "Segoe UI",
            "San Francisco",
            "SF Pro",
            "SF Pro Display",
            "SF Pro Text",
            "-apple-system",
            "Verdana",
            "Tahoma",
            "Calibri",
            "Aptos",
            "Trebuchet MS",
        ],
    ),
    ("Montserrat", &["Gotham", "Proxima Nova", "Futura", "Avenir", "Avenir Next", "Century Gothic"]),
    ("Fraunces", &["Georgia", "Palatino", "Garamond", "Baskerville"]),
    ("Anton", &["Impact", "Haettenschweiler"]),
    ("JetBrains Mono", &["Courier", "Courier New", "Consolas", "Menlo", "Monaco", "SF Mono"]),
    ("Fredoka", &["Comic Sans MS", "Comic Sans", "Arial Rounded MT Bold"]),
];

/// The family that a table has for a name.
pub(super) fn stand_in(table: &[(&'static str, &[&str])], name: &str) -> Option<&'static str> {
    let name = fold(name);
    table.iter().find(|(_, others)| others.iter().any(|other| fold(other) == name)).map(|(family, _)| *family)
}

/// The files of one family for some characters in one style. They are unpacked when they are first needed.
pub(super) struct Subset {
    family: String,
    italic: bool,
    files: Vec<&'static File<'static>>,
    faces: OnceLock<Vec<Face>>,
}

static SUBSETS: LazyLock<Vec<Subset>> = LazyLock::new(|| {
    let part = |file: &File<'static>, index| file.path().file_name()?.to_str()?.split('.').nth(index);
    let mut subsets = Vec::new();
    for folder in FOLDER.dirs() {
        let mut files: Vec<_> = folder.files().filter(|file| part(file, 3) == Some("woff2")).collect();
        // The commonest first.
        let rank =
            |file| ["latin", "latin-ext", "vietnamese", "cyrillic", "greek"].map(|name| part(file, 0) != Some(name));
        files.sort_by_key(|file| (rank(file), part(file, 0), part(file, 2)));
        subsets.extend(files.chunk_by(|a, b| [0, 2].map(|at| part(a, at)) == [0, 2].map(|at| part(b, at))).map(
            |files| Subset {
                family: fold(&folder.path().to_string_lossy()),
                italic: part(files[0], 2) == Some("italic"),
                files: files.to_vec(),
                faces: OnceLock::new(),
            },
        ));
    }
    subsets
});

/// A family's subsets in a style, or upright if it has no such style. None if it is not built in.
pub(super) fn subsets(name: &str, italic: bool) -> impl Iterator<Item = &'static Subset> + use<> {
    let name = fold(name);
    let italic = italic && SUBSETS.iter().any(|subset| subset.italic && subset.family == name);
    SUBSETS.iter().filter(move |subset| subset.italic == italic && subset.family == name)
}

impl Subset {
    pub(super) fn faces(&self) -> &[Face] {
        self.faces.get_or_init(|| {
            let key = self.files[0].path().to_string_lossy();
            let face = |file: &&File<'_>| Face {
                // Some files misstate theirs.
                weight: file.path().to_string_lossy().split('.').nth(1).and_then(|weight| weight.parse().ok()),
                ..Face::new(Some(key.to_string()), file.contents()).expect("the built-in fonts are whole")
            };
            self.files.iter().map(face).collect()
        })
    }
}
