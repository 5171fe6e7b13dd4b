//! One font file, ready to shape with.

use std::sync::Arc;

use frame::{Hash, Hasher};
use peniko::Blob;
use skrifa::{FontRef, MetadataProvider, Tag, string::StringId};

#[derive(Debug, Clone)]
pub(super) struct Face {
    /// The name that the shaper knows it by. Files that differ only in weight or style share one.
    pub(super) key: String,
    pub(super) data: Blob<u8>,
    pub(super) hash: Hash,
    pub(super) weight: Option<f64>,
    pub(super) italic: Option<bool>,
}

/// A family's name without the differences that people make in writing it.
pub(super) fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, ' ' | '-' | '_')).flat_map(char::to_lowercase).collect()
}

fn family_of(font: &FontRef<'_>) -> Option<String> {
    let names = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME];
    names.into_iter().find_map(|id| font.localized_strings(id).english_or_first().map(|name| fold(&name.to_string())))
}

/// Makes a collection list only one of its families: the one with a name, or else the first.
fn keep_family(collection: &mut [u8], name: &str) {
    // The count of fonts is at byte 8, and the offset of each follows.
    let fonts = (0..)
        .map_while(|index| Some((family_of(&FontRef::from_index(collection, index).ok()?), 12 + 4 * index as usize)));
    let fonts: Vec<_> = fonts.collect();
    let chosen = fonts.iter().find(|(own, _)| own.as_deref() == Some(name)).or(fonts.first()).map(|(own, _)| own);
    for ((_, from), count) in fonts.iter().filter(|(own, _)| Some(own) == chosen).zip(1u32..) {
        collection.copy_within(*from..from + 4, 8 + 4 * count as usize);
        collection[8..12].copy_from_slice(&count.to_be_bytes());
    }
}

impl Face {
    /// Without a `key` it takes the name of its own family.
    pub(super) fn new(key: Option<String>, bytes: &[u8]) -> Result<Self, String> {
        let unpacked = match bytes.first_chunk() {
            Some(b"wOF2") => wuff::decompress_woff2(bytes),
            Some(b"wOFF") => wuff::decompress_woff1(bytes),
            _ => Ok(bytes.to_vec()),
        };
        let mut unpacked = unpacked.map_err(|_| "it cannot be unpacked")?;
        if unpacked.starts_with(b"ttcf") {
            keep_family(&mut unpacked, key.as_deref().unwrap_or_default());
        }
        let hash = Hasher::default().bytes(&unpacked).finish();
        let data = Blob::new(Arc::new(unpacked));
        let font = FontRef::from_index(data.data(), 0).map_err(|error| error.to_string())?;
        let whole = font.table_directory().table_records().iter().all(|table| font.table_data(table.tag()).is_some());
        if !whole || !font.charmap().has_map() {
            return Err("it is cut short, or maps no characters".into());
        }
        if has_table(&font, &[b"SVG "]) && !is_colored(&font) {
            return Err("its glyphs are SVG pictures, which cannot be drawn; use its COLR or bitmap form".into());
        }
        Ok(Self { key: key.or_else(|| family_of(&font)).unwrap_or_default(), hash, data, weight: None, italic: None })
    }

    pub(super) fn font(&self) -> FontRef<'_> {
        FontRef::from_index(self.data.data(), 0).expect("a face is read when it is made")
    }
}

fn has_table(font: &FontRef<'_>, tags: &[&[u8; 4]]) -> bool {
    tags.iter().any(|tag| font.table_data(Tag::new(tag)).is_some())
}

/// Whether a font's glyphs have colours of their own.
pub(super) fn is_colored(font: &FontRef<'_>) -> bool {
    has_table(font, &[b"COLR", b"CBDT", b"sbix"])
}
