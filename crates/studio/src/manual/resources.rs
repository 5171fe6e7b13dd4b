//! The manual at `reelwright://` addresses.

use super::{EXAMPLES, WRITTEN, page, reference::PAGES};

/// Addresses that differ in their last part.
#[derive(Debug)]
pub struct Shelf {
    /// Their first part.
    pub name: &'static str,
    /// What is there.
    pub about: &'static str,
    /// Its media type.
    pub media_type: &'static str,
    /// Their last parts.
    pub entries: Vec<&'static str>,
}

impl Shelf {
    /// The address of an entry.
    pub fn uri(&self, entry: &str) -> String {
        format!("reelwright://{}/{entry}", self.name)
    }

    /// Its addresses as an RFC 6570 template.
    pub fn template(&self) -> String {
        self.uri("{name}")
    }
}

/// All that has an address.
pub fn shelves() -> [Shelf; 3] {
    [
        (
            "docs",
            "A page of the manual. Start with the guide.",
            "text/markdown",
            WRITTEN.map(|(name, _)| name).to_vec(),
        ),
        ("catalog", "All that there is of one kind.", "text/markdown", PAGES.map(|(name, _)| name).to_vec()),
        ("examples", "A finished document to start from.", "application/json", EXAMPLES.map(|(name, _)| name).to_vec()),
    ]
    .map(|(name, about, media_type, entries)| Shelf { name, about, media_type, entries })
}

/// What is at an address, and its media type.
pub fn read(uri: &str) -> Option<(String, &'static str)> {
    shelves().iter().find_map(|shelf| {
        let entry = shelf.entries.iter().find(|entry| shelf.uri(entry) == uri)?;
        let example = EXAMPLES.iter().find(|(name, _)| name == entry).map(|(_, json)| (*json).into());
        Some((example.or_else(|| page(entry))?, shelf.media_type))
    })
}
