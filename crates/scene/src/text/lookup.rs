//! The fonts that there are, for importers that set text themselves.

use peniko::Blob;
use skrifa::{
    MetadataProvider, Tag,
    instance::{LocationRef, Size},
};

use super::{
    FontFile,
    built_in::{self, FALLBACKS, GENERIC, LOOK_ALIKES},
    face::Face,
    google,
};

/// The built-in family that is used for a name: itself, or its stand-in.
pub fn built_in(name: &str) -> Option<&str> {
    let own = built_in::subsets(name, false).next().map(|_| name);
    own.or_else(|| built_in::stand_in(&GENERIC, name)).or_else(|| built_in::stand_in(&LOOK_ALIKES, name))
}

/// The file of Google's that is used for a name.
pub fn google(name: &str, weight: f64, italic: bool) -> Option<FontFile> {
    google::find(name, weight, italic)
}

/// The file that is pinned under a `src`.
pub fn pinned_as(src: &str) -> Option<FontFile> {
    let (family, variant) = src.strip_prefix("font:")?.split_once(':')?;
    google::find(family, variant.trim_end_matches('i').parse().ok()?, variant.ends_with('i'))
}

/// The built-in font with a character, of a family if it can be, and as near to a weight as it can be.
pub fn face(family: &str, weight: f64, italic: bool, character: char) -> Option<Blob<u8>> {
    let mut subsets = [family].into_iter().chain(FALLBACKS).flat_map(|name| built_in::subsets(name, italic));
    subsets.find_map(|subset| {
        let faces = subset.faces().iter().filter(|face| face.font().charmap().map(character).is_some());
        faces.min_by_key(|face| (face.weight.unwrap_or(weight) - weight).abs() as u32).map(|face| face.data.clone())
    })
}

/// What a font says of itself. Lengths are in font sizes.
#[derive(Debug, Clone, Copy)]
pub struct Metrics {
    /// How far it reaches above the baseline.
    pub ascent: f64,
    /// And below.
    pub descent: f64,
    /// Its weight, or its usual one.
    pub weight: f64,
    /// Whether it has a `GPOS` table.
    pub has_positions: bool,
}

/// Those of a file, if it is a font that can be used.
pub fn metrics(bytes: &[u8]) -> Option<Metrics> {
    let face = Face::new(None, bytes).ok()?;
    let own = face.font().metrics(Size::new(1.0), LocationRef::default());
    let weight = face.font().attributes().weight.value().into();
    let has_positions = face.font().table_data(Tag::new(b"GPOS")).is_some();
    (own.ascent > own.descent).then_some(Metrics {
        ascent: own.ascent.into(),
        descent: (-own.descent).into(),
        weight,
        has_positions,
    })
}
