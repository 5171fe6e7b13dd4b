//! The manual that is built in: the written pages of `docs/`, and the reference, which comes from the format's own types.

mod reference;
pub mod resources;

use document::{art, icons};
pub use reference::reference;
pub use script::reference::declarations;

const WRITTEN: [(&str, &str); 17] = [
    ("guide", include_str!("../../../../docs/guide.md")),
    ("compose", include_str!("../../../../docs/compose.md")),
    ("design", include_str!("../../../../docs/design.md")),
    ("layout", include_str!("../../../../docs/layout.md")),
    ("text", include_str!("../../../../docs/text.md")),
    ("effects", include_str!("../../../../docs/effects.md")),
    ("vectors", include_str!("../../../../docs/vectors.md")),
    ("lottie", include_str!("../../../../docs/lottie.md")),
    ("timing", include_str!("../../../../docs/timing.md")),
    ("data", include_str!("../../../../docs/data.md")),
    ("media", include_str!("../../../../docs/media.md")),
    ("svg-rive", include_str!("../../../../docs/svg-rive.md")),
    ("renderscript", include_str!("../../../../docs/renderscript.md")),
    ("checker", include_str!("../../../../docs/checker.md")),
    ("editing", include_str!("../../../../docs/editing.md")),
    ("scripts", include_str!("../../../../docs/scripts.md")),
    ("tools", include_str!("../../../../docs/tools.md")),
];

const EXAMPLES: [(&str, &str); 8] = [
    ("launch", include_str!("../../../../examples/launch.json")),
    ("reel", include_str!("../../../../examples/reel.json")),
    ("listing", include_str!("../../../../examples/listing.json")),
    ("app", include_str!("../../../../examples/app.json")),
    ("kinetic", include_str!("../../../../examples/kinetic.json")),
    ("loader", include_str!("../../../../examples/loader.json")),
    ("lower-third", include_str!("../../../../examples/lower-third.json")),
    ("postcard", include_str!("../../../../examples/postcard.json")),
];

/// The name of each page.
pub fn topics() -> Vec<&'static str> {
    WRITTEN
        .iter()
        .map(|(name, _)| *name)
        .chain(reference::PAGES.iter().map(|(name, _)| *name))
        .chain(["examples"])
        .collect()
}

/// One page, as Markdown.
pub fn page(topic: &str) -> Option<String> {
    let written = WRITTEN.iter().find(|(name, _)| *name == topic).map(|(_, text)| (*text).into());
    let examples = || {
        format!(
            "`lookup` one of these for its JSON.\n\n{}",
            EXAMPLES.map(|(name, json)| format!("- `{name}`: {}\n", title(json))).concat()
        )
    };
    written
        .or_else(|| reference::PAGES.iter().find(|(name, _)| *name == topic).map(|(_, page)| page()))
        .or_else(|| (topic == "examples").then(examples))
        .or_else(|| EXAMPLES.iter().find(|(name, _)| *name == topic).map(|(_, json)| format!("```json\n{json}```\n")))
}

/// What an example calls itself.
fn title(json: &str) -> String {
    json.parse::<document::Json>().unwrap_or_default()["name"].as_str().unwrap_or_default().into()
}

/// All that the reference has under a name, or else what a search finds.
pub fn lookup(name: &str) -> String {
    if name.contains(',') {
        return name.split(',').take(32).map(lookup).collect::<Vec<_>>().join("\n\n");
    }
    let name = name.trim().trim_start_matches("icon:").trim_start_matches("art:");
    let entries = reference::entries();
    let found = entries.iter().filter(|entry| entry.name.eq_ignore_ascii_case(name)).map(|entry| entry.text.clone());
    let call = script::reference::lookup(name).map(|lines| format!("In a script:\n\n{lines}"));
    let found: Vec<_> =
        reference::element(name).or_else(|| reference::tool(name)).into_iter().chain(found).chain(call).collect();
    if found.is_empty() { page(name).unwrap_or_else(|| search(name)) } else { found.join("\n") }
}

/// The sections, entries, icons and illustrations that best match some words.
pub fn search(query: &str) -> String {
    let query = query.to_lowercase();
    let words = query.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 1);
    let is_kind = |word: &&str| ["icon", "icons", "art", "illustration", "illustrations"].contains(word);
    let (kinds, words): (Vec<_>, Vec<_>) = words.partition(is_kind);
    let list = |title: &str, kind: &str, found: Vec<&str>| {
        let usage = format!("Use one as `{{\"type\": \"image\", \"src\": \"{kind}:{}\"}}`", found.first()?);
        Some(format!("## {title}\n\n{usage}: {}", found[..found.len().min(24)].join(", ")))
    };
    let subject = words.join(" ");
    let lists = [list("Illustrations", "art", art::search(&subject)), list("Icons", "icon", icons::search(&subject))];
    let icons = lists.into_iter().flatten().reduce(|art, icons| format!("{art}\n\n{icons}"));
    if let Some(icons) = icons.as_ref().filter(|_| !kinds.is_empty()) {
        return icons.clone();
    }
    let words: Vec<_> = words
        .into_iter()
        .chain(kinds)
        .map(|word| word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word))
        .collect();
    let sections = WRITTEN.iter().flat_map(|(topic, text)| {
        text.split("\n## ").skip(1).map(move |section| format!("## {topic}: {}", section.trim()))
    });
    let calls = script::reference::entries().iter().filter(|entry| !entry.name.is_empty());
    let calls = calls.map(|entry| format!("{} [in a script]", entry.line().trim_end()));
    let entries = reference::entries().into_iter().map(|entry| entry.text).chain(calls);
    let parts = [
        Some(best(sections.collect(), &words, 2).join("\n\n")),
        Some(best(entries.collect(), &words, 8).join("\n")),
        icons,
    ];
    let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    if parts.is_empty() {
        format!("Nothing matches. The topics are {}.", topics().join(", "))
    } else {
        parts.join("\n\n")
    }
}

/// The texts that have most of the rarest words. A word at the start, in a title or a name, counts double.
fn best(texts: Vec<String>, words: &[&str], count: usize) -> Vec<String> {
    let lower: Vec<_> = texts.iter().map(|text| text.to_lowercase()).collect();
    let rarity: Vec<_> = words
        .iter()
        .map(|word| (lower.len() as f64 / lower.iter().filter(|text| text.contains(word)).count().max(1) as f64).ln())
        .collect();
    let score = |text: &String| {
        words
            .iter()
            .zip(&rarity)
            .filter_map(|(word, rarity)| Some(rarity * if text.find(word)? < 32 { 2.0 } else { 1.0 }))
            .sum::<f64>()
    };
    let mut scored: Vec<_> = lower.iter().map(score).zip(texts).filter(|(score, _)| *score > 0.0).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(count).map(|(_, text)| text).collect()
}
