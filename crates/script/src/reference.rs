//! The API's reference, read from its declarations in `js/api.d.ts`.

use std::sync::LazyLock;

use document::{Json, Object};

use crate::types;

const API: &str = include_str!("../js/api.d.ts");
/// The area that has types, and nothing to call.
const TYPES: &str = "Types";

/// One declaration.
#[derive(Debug)]
pub struct Entry {
    /// What it is called. The comment on a group of methods has no name.
    pub name: &'static str,
    area: &'static str,
    /// `el.` for a member of an element.
    owner: &'static str,
    declaration: &'static str,
    about: &'static str,
}

impl Entry {
    /// It as a line of Markdown.
    pub fn line(&self) -> String {
        let marks = if self.declaration.contains('`') { "``" } else { "`" };
        match self.name {
            "" => format!("\n{}\n\n", self.about),
            _ => format!("- {marks}{}{}{marks}: {}\n", self.owner, self.declaration, self.about),
        }
    }
}

/// Every declaration, in order.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let (mut entries, mut area, mut comment) = (Vec::new(), "", None);
        for line in API.lines() {
            let text = line.trim();
            area = text.strip_prefix("// ## ").unwrap_or(area);
            let next = text.strip_prefix("/** ").and_then(|text| text.strip_suffix(" */"));
            let Some(about) = std::mem::replace(&mut comment, next) else { continue };
            let words = ["declare function ", "declare var ", "interface ", "type ", "readonly "];
            let declaration = words.iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
            let declaration = declaration.trim_end_matches(';').trim_end_matches(" {}");
            let name = declaration.split(['(', ':', '<', ' ']).next().filter(|_| !text.ends_with('{'));
            let owner = if line.starts_with(' ') { "el." } else { "" };
            entries.push(Entry { name: name.unwrap_or_default(), area, owner, declaration, about });
        }
        entries
    });
    &ENTRIES
}

fn areas() -> impl Iterator<Item = &'static [Entry]> {
    entries().chunk_by(|a, b| a.area == b.area)
}

/// All of it, as Markdown.
pub fn page() -> String {
    let area = |entries: &[Entry]| {
        format!("\n### {}\n\n{}", entries[0].area, entries.iter().map(Entry::line).collect::<String>())
    };
    let areas = areas().map(area).collect::<String>().replace("\n\n\n", "\n\n");
    format!(
        "## Script API\n\nThis is for [`run_script`](scripts.md). `el` is an element. A `Source` is one as a document has it.\n{areas}"
    )
}

/// What is declared under a name, with the types that it takes.
pub fn lookup(name: &str) -> Option<String> {
    let name = name.trim().trim_end_matches("()").rsplit('.').next()?;
    if name.is_empty() {
        return Some(page());
    }
    let found: Vec<_> = entries().iter().filter(|entry| entry.name == name).collect();
    let is_named = |kind: &&Entry| {
        let names = |entry: &&Entry| {
            entry.declaration.split(|c: char| !c.is_alphanumeric()).skip(1).any(|word| word == kind.name)
        };
        kind.area == TYPES && !["Handle", "Part", "Changes"].contains(&kind.name) && found.iter().any(names)
    };
    let kinds = entries().iter().filter(is_named);
    (!found.is_empty()).then(|| found.iter().copied().chain(kinds).map(Entry::line).collect())
}

/// The names of all that can be called, by area.
pub(crate) fn methods() -> Json {
    let names = |entries: &[Entry]| {
        entries
            .iter()
            .filter(|entry| !entry.name.is_empty())
            .map(|entry| format!("{}{}", entry.owner, entry.name))
            .collect()
    };
    let areas = areas().filter(|entries| entries[0].area != TYPES);
    areas.map(|entries| (entries[0].area.into(), names(entries))).collect::<Object>().into()
}

/// Advice for a script that uses a global that is not there.
pub(crate) fn instead_of(name: &str) -> String {
    const OUTSIDE: [&str; 10] = [
        "fetch",
        "XMLHttpRequest",
        "require",
        "process",
        "setTimeout",
        "setInterval",
        "window",
        "performance",
        "std",
        "os",
    ];
    let callable = || entries().iter().filter(|entry| entry.area != TYPES);
    match expr::did_you_mean(name, callable().filter(|entry| entry.owner.is_empty()).map(|entry| entry.name)) {
        _ if OUTSIDE.contains(&name) => "; a script has no network, files, timers or imports".into(),
        _ if name == "document" => "; the document is `doc`".into(),
        _ if callable().any(|entry| entry.name == name) => format!("; it belongs to an element, as in `el.{name}`"),
        near if near.is_empty() => "; `methods()` lists what there is".into(),
        near => near,
    }
}

/// The API and the document's keys, as a `.d.ts` file.
pub fn declarations() -> String {
    let head = "// The API of Reelwright's `run_script`. This file is written from the code by `UPDATE_DOCS=1 cargo test the_reference`.";
    format!("{head}\n{}\n{}", API.split_once('\n').map_or(API, |(_, rest)| rest), types::declarations())
}
